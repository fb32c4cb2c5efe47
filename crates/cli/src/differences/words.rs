//! A difference, in sentences.

use provost_audit::{Blame, Difference, Differing};
use provost_engine::study::{Ending, Entry, Mark, Outcome};

use super::{Compared, Standing};

/// The first step that differs, or why the game wasn't compared.
pub fn headline(compared: &Compared) -> Option<String> {
    match &compared.result {
        Ok(Standing::Compared(_)) if compared.has_one_ruleset => Some(format!(
            "the log already has the rules of {}; to see what they change, give the old ones with --from",
            compared.sides[1]
        )),
        Ok(Standing::Compared(difference)) => difference.action.as_ref().map(parting),
        Ok(Standing::New(why)) => Some(why.clone()),
        Ok(Standing::Skipped) => Some("it is of another game".to_owned()),
        Err(refusal) => Some(refusal.to_string()),
    }
}

fn parting(action: &Differing) -> String {
    let parting = action.parting();
    match (parting.old.map(said), parting.new.map(said)) {
        (Some(old), Some(new)) => format!("was: {old}; now: {new}"),
        (Some(old), None) => format!("no longer: {old}"),
        (None, new) => format!("now: {}", new.unwrap_or_default()),
    }
}

/// The first step that differs, under the old rules and the new.
pub fn both_partings(action: &Differing) -> [String; 2] {
    let parting = action.parting();
    [parting.old, parting.new].map(|it| it.map_or("no such step".to_owned(), said))
}

/// An entry as one line of a trace.
pub fn step(entry: &Entry) -> String {
    let kind = match entry.mark {
        Mark::Leaves => "=> ",
        Mark::Lacks => "can't go on: ",
        _ => "",
    };
    format!("{kind}{}", said(entry))
}

fn said(entry: &Entry) -> String {
    let kind = match entry.mark {
        Mark::Barred => "not allowed, as ",
        Mark::Breach => "a breach, as ",
        Mark::Query => "a query, as ",
        Mark::Waived => "a waived breach, as ",
        Mark::Unchecked => "unchecked, as ",
        _ => "",
    };
    format!("{kind}{}", entry.text)
}

pub fn blame(all: &[Blame]) -> String {
    let one = |it: &Blame| match &it.change {
        Some((was, now)) => format!("{} ({was} → {now})", it.name),
        None => it.name.clone(),
    };
    all.iter().map(one).collect::<Vec<_>>().join(", ")
}

/// `common` is what needn't be said, as every outcome has it.
pub fn outcome(outcome: &Outcome, target: Option<&str>, common: &[&String]) -> String {
    let Outcome { took, lost, changes } = outcome;
    let loss = target
        .filter(|_| (*took, *lost) != (0, 0))
        .map(|it| format!("{it} took {took}, lost {lost}"));
    let all: Vec<String> =
        loss.into_iter().chain(changes.iter().filter(|it| !common.contains(it)).cloned()).collect();
    if all.is_empty() { "nothing".to_owned() } else { all.join("; ") }
}

pub fn score(difference: &Difference) -> String {
    match &difference.ending {
        Ending::Unchanged => "unchanged".to_owned(),
        Ending::Unscored => "the log has none, and ends with another table".to_owned(),
        Ending::Unknown { line, why } => format!("can't be known past line {line}: {why}"),
        Ending::Changed(scores) => {
            let each: Vec<String> =
                scores.iter().map(|(player, old, new)| format!("{player} {old} → {new}")).collect();
            let winner = if difference.changes_the_winner() == Some(true) {
                "changes"
            } else {
                "is the same"
            };
            format!("{}, with the same actions and dice; the winner {winner}", each.join(", "))
        }
    }
}
