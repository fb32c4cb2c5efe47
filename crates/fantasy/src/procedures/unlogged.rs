//! What an action that a partial log leaves out may have done to the game's own bookkeeping.

use std::hash::Hash;

use provost_engine::{Cx, Lack, RuleId, Say};

/// One of `count` other ways that things may stand. It is tried only once an action has failed to
/// fit the log as it is, and holds for the rest of that action.
pub fn otherwise(
    cx: &mut Cx,
    question: impl Hash,
    count: usize,
    rule: RuleId,
    why: Say,
) -> Option<usize> {
    if count == 0 || cx.is_complete() || !cx.is_searching() {
        return None;
    }
    let suppose = |cx: &mut Cx| {
        if !cx.forks().may_suppose() {
            return 0;
        }
        cx.faults().hint("if the log leaves nothing out, add the line `complete`");
        cx.faults().unchecked(Lack::Action, rule, why);
        1 + cx.forks().option(count)
    };
    cx.forks().once(question, suppose).checked_sub(1)
}

/// As [`otherwise`], for something that happened or didn't.
pub fn happened(cx: &mut Cx, question: impl Hash, rule: RuleId, why: Say) -> bool {
    otherwise(cx, question, 1, rule, why).is_some()
}
