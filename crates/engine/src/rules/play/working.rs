//! Putting what rules did, and why others didn't, into an action's working.

use super::found::{Found, Missed};
use crate::play::{Cx, Keep};
use crate::report::StepKind;
use crate::rules::in_play::Held;
use crate::rules::tree::Wording;
use crate::say;
use crate::say::{Arg, Say};

impl Cx<'_> {
    /// Traces why the rules that came near did nothing.
    #[inline]
    pub(super) fn trace_missed(&mut self, found: &Found) {
        if self.search.keep != Keep::Nothing && !found.missed.is_empty() {
            self.trace_each_miss(found);
        }
    }

    fn trace_each_miss(&mut self, found: &Found) {
        let has_applied = |missed: &&Missed| {
            found.applied.iter().any(|applied| applied.held.rule == missed.held.rule)
        };
        for missed in found.missed.iter().filter(|missed| !has_applied(missed)) {
            let rule = &self.muster.rules[missed.held.rule].rule;
            if rule.is_special() || rule.is_house {
                let (lead, words) = missed.reason();
                self.trace_once(
                    StepKind::Idle,
                    missed.held,
                    say!("{} does nothing: {} {}", missed.held.printed, lead, words),
                );
            }
        }
    }

    /// Traces a step, unless it has just been said, as it is of each model in turn.
    pub(super) fn trace_once(&mut self, kind: StepKind, held: Held, say: Say) {
        const RECENT: usize = 32;
        let steps = &self.run.steps;
        // Blame goes to what took effect since the last roll, so that is said again.
        let since =
            if kind == StepKind::Idle { 0 } else { self.run.marks.last_roll.min(steps.len()) };
        if !steps[since..].iter().rev().take(RECENT).any(|step| step.say == say) {
            self.trace(kind, held.id, say, crate::play::Spot::Nowhere);
        }
    }

    #[inline]
    pub(super) fn trace_effect(&mut self, held: Held, wording: Wording) {
        if self.search.keep == Keep::Nothing {
            return;
        }
        self.trace_once(
            StepKind::Fired,
            held,
            say!("{}: {}", held.printed, Arg::Wording(held.rule, wording)),
        );
    }
}
