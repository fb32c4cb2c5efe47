//! An action's likeliest outcomes, under one ruleset or two.

use std::collections::BTreeSet;

use provost_audit::Distribution;
use provost_engine::study::Outcome;
use provost_report::{OddsRow, OddsTable};

use super::words;
use crate::histogram::{percent, precision};
use crate::summary::count;

const MOST_OUTCOMES: usize = 8;

/// `columns` has each distribution after its name.
pub fn table(
    columns: &[(String, &Distribution)],
    target: Option<&str>,
    happened: Option<&Outcome>,
) -> OddsTable {
    let all = || columns.iter().map(|it| it.1);
    let mut ranked: Vec<_> = all().flat_map(|it| &it.outcomes).collect();
    ranked.sort_by(|one, other| other.1.value.total_cmp(&one.1.value));
    let mut seen = BTreeSet::new();
    let outcomes: Vec<&Outcome> =
        ranked.iter().map(|it| &it.0).filter(|&it| seen.insert(it)).collect();
    let is_common = |change: &&String| {
        outcomes.iter().copied().chain(happened).all(|it| it.changes.contains(change))
    };
    let common: Vec<&String> =
        all().flat_map(|it| &it.changes).map(|it| &it.0).filter(is_common).collect();

    let row = |outcome: &Outcome| {
        let chance = |odds: &Distribution| match odds.outcomes.iter().find(|it| it.0 == *outcome) {
            Some((_, chance)) => (chance.value, percent(chance.value), precision(chance)),
            None if odds.samples.is_some() => (0.0, "unseen".to_owned(), String::new()),
            None => (0.0, percent(0.0), String::new()),
        };
        OddsRow {
            outcome: words::outcome(outcome, target, &common),
            is_as_played: Some(outcome) == happened,
            is_the_rest: false,
            chances: all().map(chance).collect(),
        }
    };
    let (first, rest) = outcomes.split_at(outcomes.len().min(MOST_OUTCOMES));
    let played = rest.iter().filter(|&&it| Some(it) == happened);
    let shown: Vec<&Outcome> = first.iter().chain(played).copied().collect();
    let mut rows: Vec<OddsRow> = shown.iter().map(|it| row(it)).collect();
    if shown.len() < outcomes.len() {
        let left_out = |odds: &Distribution| {
            let others = odds.outcomes.iter().filter(|it| !shown.contains(&&it.0));
            let sum = others.fold(0.0, |sum, it| sum + it.1.value);
            (sum, percent(sum), String::new())
        };
        let outcome = count(outcomes.len() - shown.len(), "other outcome");
        rows.push(OddsRow {
            outcome,
            is_as_played: false,
            is_the_rest: true,
            chances: all().map(left_out).collect(),
        });
    }
    rows.extend(happened.filter(|it| !seen.contains(it)).map(row));
    let mut notes: Vec<String> = Vec::new();
    for note in all().flat_map(|it| &it.assumes) {
        notes.extend((!notes.contains(note)).then(|| note.clone()));
    }
    let common = common.into_iter().cloned().collect::<BTreeSet<_>>().into_iter().collect();
    OddsTable { columns: columns.iter().map(|it| it.0.clone()).collect(), rows, common, notes }
}
