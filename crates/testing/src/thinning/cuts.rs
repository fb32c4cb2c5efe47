//! The parts of an action that a log can leave out and still be true.

use std::collections::BTreeMap;

use provost_engine::Remark;

use super::counts::count;
use crate::transcript::{Action, Detail};

/// The keys of what is seen or measured on the table.
const FACTS: &str = "apart arc assist bearing behind blocked caught closer coherency contact cover \
    covered direct disordered edge faces facing friends front gap general ground helpers into marker moved \
    near points range risk scattered side sight support template terrain through to turned water wheel";

/// The keys of what a player decides. Every other key is for dice.
const CHOICES: &str = "allocate assignment bars by direction drop fire follow frontage gambit leads \
    manoeuvre reaction redirect refused retires select set-up split strike using";

/// The verbs whose last word may be a distance.
const MOVES: &str = "arrive consolidate crawl disembark disengage evade fall-back march move \
    reposition retreat run rush take-cover";

/// One thing that a log leaves out.
#[derive(Clone)]
pub(super) struct Cut {
    pub lines: Vec<usize>,
    /// What the lines become; empty for nothing.
    pub text: String,
}

fn dropping(lines: impl IntoIterator<Item = usize>) -> Cut {
    Cut { lines: lines.into_iter().collect(), text: String::new() }
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// Whether the action does nothing but give a position.
fn is_placing(action: Action) -> bool {
    action.is("place") || action.is("deploy")
}

fn starts_a_group(detail: Detail) -> bool {
    matches!(detail.key(), "fire" | "strike")
}

/// The whole action. A `resume` is the rest of the charge before it, and goes too.
pub(super) fn action(action: Action) -> Cut {
    let rest = action.rest_of_turn().take_while(|next| action.is("charge") && !next.is("charge"));
    dropping(action.span().chain(rest.filter(|next| next.is("resume")).flat_map(Action::span)))
}

/// Everything between the action's first line and its outcome. A Necromunda attack has to name its
/// weapons.
pub(super) fn details(whole: Action) -> Option<Cut> {
    if is_placing(whole) {
        return Some(action(whole));
    }
    let optional =
        || whole.details().filter(|&detail| !(whole.is_in("necromunda") && starts_a_group(detail)));
    optional().next().map(|_| dropping(optional().map(|detail| detail.line)))
}

pub(super) fn outcome(action: Action) -> Option<Cut> {
    action.outcome().map(|line| dropping([line]))
}

/// A repeated key is read in order, so a line kept after its forerunner is dropped would lie.
fn with_repeats(action: Action, first: Detail) -> Cut {
    let rest = action.details().skip_while(|detail| detail.line < first.line);
    let group = rest.take_while(|&detail| !starts_a_group(detail));
    dropping(group.filter(|detail| detail.heading == first.heading).map(|detail| detail.line))
}

fn dice_lines(action: Action<'_>) -> impl Iterator<Item = Detail<'_>> {
    action
        .details()
        .filter(|detail| !is_among(detail.key(), FACTS) && !is_among(detail.key(), CHOICES))
}

/// Each line of dice.
pub(super) fn pools(action: Action) -> Vec<Cut> {
    dice_lines(action).map(|pool| with_repeats(action, pool)).collect()
}

pub(super) fn dice_and_outcome(action: Action) -> Option<Cut> {
    dice_lines(action).next()?;
    Some(dropping(dice_lines(action).map(|pool| pool.line).chain(action.outcome())))
}

/// Each table fact, positions and the length of a move included.
pub(super) fn facts(whole: Action) -> Vec<Cut> {
    if is_placing(whole) {
        return vec![action(whole)];
    }
    let has_length = is_among(whole.word(0), MOVES) && whole.word(2).parse::<f64>().is_ok();
    let unmeasured = has_length.then(|| Cut {
        lines: vec![whole.line()],
        text: format!("{} {}", whole.word(0), whole.word(1)),
    });
    let stated = whole.details().filter(|detail| is_among(detail.key(), FACTS));
    stated.map(|fact| with_repeats(whole, fact)).chain(unmeasured).collect()
}

/// Each pool that can be written as a count.
pub(super) fn counts(action: Action, remarks: &BTreeMap<usize, Vec<&Remark>>) -> Vec<Cut> {
    let as_count = |pool: Detail| {
        let count = count(pool, remarks.get(&pool.line)?)?;
        Some(Cut { lines: vec![pool.line], text: format!("  {}: {count}", pool.heading) })
    };
    dice_lines(action).filter_map(as_count).collect()
}
