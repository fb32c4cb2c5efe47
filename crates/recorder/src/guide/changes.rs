//! The table in words, and how one table differs from another.

use std::ops::RangeInclusive;

use provost_engine::{Certainty, FactKind, FactView, TableView, UnitView, only};
use serde::Serialize;

use super::labels::Labels;

/// What became of one unit or player.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Change {
    pub who: String,
    pub what: String,
}

/// "7", or "6–8" where the log doesn't settle it.
pub(super) fn between(range: &RangeInclusive<i32>) -> String {
    only(range)
        .map_or_else(|| format!("{}–{}", range.start(), range.end()), |only| only.to_string())
}

/// The models and the wounds that a unit has left. Where only a player's choice could make them
/// otherwise, they are those of the usual choice.
pub(super) fn strength(unit: &UnitView) -> [RangeInclusive<i32>; 2] {
    if unit.strength.certainty == Certainty::Open {
        return [unit.strength.models.clone(), unit.strength.wounds.clone()];
    }
    let left = unit.wounds.iter().map(|model| model.0).filter(|&wounds| wounds > 0);
    [left.clone().count() as i32, left.fold(0, i32::saturating_add)].map(|number| number..=number)
}

/// The facts of one kind that hold. One that the log leaves open ends in a question mark.
pub(super) fn facts(all: &[FactView], kind: FactKind, labels: &Labels) -> Vec<String> {
    let holding = all.iter().filter(|fact| fact.holds && fact.kind == kind);
    let mark = |fact: &FactView| if fact.certainty == Certainty::Open { "?" } else { "" };
    holding.map(|fact| reworded(&fact.text, labels) + mark(fact)).collect()
}

/// "engaged - or foe" as "engaged Foe", and "ada.combi-melta uses 1 1" as "combi melta uses 1 each".
fn reworded(fact: &str, labels: &Labels) -> String {
    let fact = fact.replace(" - or ", " ");
    let mut words: Vec<&str> = fact.split(' ').collect();
    let numbers = words.iter().rev().take_while(|word| word.parse::<i32>().is_ok()).count();
    let start = words.len() - numbers;
    if numbers > 1 && words[start..].iter().all(|&number| number == words[start]) {
        words.splice(start + 1.., ["each"]);
    }
    words.into_iter().map(|word| labels.word(word)).collect::<Vec<_>>().join(" ")
}

/// Whether the log leaves open anything that players see of a unit.
pub(super) fn is_in_doubt(unit: &UnitView) -> bool {
    let shown = unit.facts.iter().filter(|fact| fact.holds && fact.kind == FactKind::State);
    let mut all = shown.map(|fact| fact.certainty).chain([unit.strength.certainty]);
    all.any(|certainty| certainty == Certainty::Open)
}

pub(super) fn changes(before: &TableView, after: &TableView, labels: &Labels) -> Vec<Change> {
    let mut all = Vec::new();
    let mut note = |name: &str, parts: Vec<String>| {
        let change = || Change { who: labels.prose(name), what: parts.join(", ") };
        all.extend((!parts.is_empty()).then(change));
    };
    for (old, new) in before.units.iter().zip(&after.units) {
        let parts = losses(old, new).into_iter().chain(new_facts(&old.facts, &new.facts, labels));
        note(&new.name, parts.collect());
    }
    for (old, new) in before.players.iter().zip(&after.players) {
        let gain = new.score.saturating_sub(old.score);
        let score = (gain != 0).then(|| format!("{gain:+} points, for {} in all", new.score));
        note(
            &new.name,
            score.into_iter().chain(new_facts(&old.facts, &new.facts, labels)).collect(),
        );
    }
    all
}

fn losses(old: &UnitView, new: &UnitView) -> Option<String> {
    let ([had_models, had_wounds], [models, wounds]) = (strength(old), strength(new));
    if (&had_models, &had_wounds) == (&models, &wounds) {
        return None;
    }
    let is_lone = new.wounds.len() == 1;
    let (noun, had, left) = match is_lone || had_models == models {
        true => ("wound", had_wounds, wounds),
        false => ("model", had_models, models),
    };
    let lost = only(&had).zip(only(&left)).map(|(had, left)| had - left).filter(|&lost| lost > 0);
    Some(match lost {
        _ if left == (0..=0) && new.removed_at_zero => "destroyed".to_owned(),
        Some(1) => format!("loses 1 {noun}, {} left", between(&left)),
        Some(lost) => format!("loses {lost} {noun}s, {} left", between(&left)),
        None => format!("{} {noun}s left", between(&left)),
    })
}

fn new_facts(old: &[FactView], new: &[FactView], labels: &Labels) -> Vec<String> {
    let [had, has] = [old, new].map(|all| facts(all, FactKind::State, labels));
    let [owed, owes] = [old, new].map(|all| facts(all, FactKind::Owed, labels));
    let is_kept = |fact: &&String| {
        has.iter().any(|own| own.split([' ', '?']).next() == fact.split([' ', '?']).next())
    };
    let lost = had.iter().filter(|fact| !is_kept(fact) && !fact.ends_with('?'));
    let gained = has.iter().chain(&owes).filter(|fact| !had.contains(fact) && !owed.contains(fact));
    gained.cloned().chain(lost.map(|fact| format!("no longer {fact}"))).collect()
}

#[test]
fn a_fact_is_put_in_plain_words() {
    let plain = |fact| reworded(fact, &Labels::default());
    assert_eq!(plain("engaged - or foe"), "engaged foe");
    assert_eq!(plain("hunter-killer uses 1 1 1"), "hunter killer uses 1 each");
    assert_eq!(plain("melta uses 1 0 -1"), "melta uses 1 0 -1");
}
