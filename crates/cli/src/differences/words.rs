//! A difference, in sentences.

use std::collections::BTreeMap;

use provost_audit::{Blame, Difference, Differing, Side};
use provost_engine::study::{Class, Ending, Entry, Mark, Outcome, Switch, Trace};

use super::{Compared, Standing};
use crate::summary::count;

/// The first step that differs, or why the game wasn't compared.
pub fn headline(compared: &Compared) -> Option<String> {
    match &compared.result {
        Ok(Standing::Compared(_)) if compared.has_one_ruleset => Some(format!(
            "the log already has the rules of {}; to see what they change, give the old ones with --from",
            compared.sides[1]
        )),
        Ok(Standing::Compared(difference)) => difference.shown().map(parting),
        Ok(Standing::New(why)) => Some(why.clone()),
        Ok(Standing::Skipped) => Some("it is of another game".to_owned()),
        Err(refusal) => Some(refusal.to_string()),
    }
}

pub fn parting(action: &Differing) -> String {
    let [was, now] = both_partings(action);
    format!("was: {was}; now: {now}")
}

/// A [`parting`] as two lines.
pub fn was_and_now(headline: &str) -> impl Iterator<Item = &str> {
    let (was, now) = headline.split_at(headline.find("; now: ").unwrap_or(headline.len()));
    [was, now.trim_start_matches("; ")].into_iter().filter(|part| !part.is_empty())
}

/// The first step that differs, under the old rules and the new.
pub fn both_partings(action: &Differing) -> [String; 2] {
    let (parting, Differing { old, new, .. }) = (action.parting(), action);
    let shared = old.entries.iter().zip(&new.entries).take_while(|(was, now)| was == now).count();
    let told = |step: Option<&Entry>, own: &Trace, other: &Trace| {
        match (step, own.entries.get(shared)) {
            (Some(step), Some(next)) if step != next && Some(step) == other.entries.get(shared) => {
                format!("the same, but only after this: {}", said(next))
            }
            (Some(step), _) => said(step),
            // The step may only come later, past the point at which the log's dice run out.
            (None, Some(next))
                if next.mark != Mark::Lacks && own.has(Mark::Lacks) && !other.has(Mark::Lacks) =>
            {
                format!(
                    "first, {}; the log's dice run out before that step could follow",
                    said(next)
                )
            }
            (None, _) => "nothing at this point".to_owned(),
        }
    };
    [told(parting.old, old, new), told(parting.new, new, old)]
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

pub fn change(name: &str, was: &str, now: &str) -> String {
    // The name of a change that adds or removes a rule already has all but its brackets.
    let (rule, brackets) = now.split_at(now.find(" (").unwrap_or(now.len()));
    match was == Switch::AS_LISTED && name.ends_with(&format!(" {rule}")) {
        true => format!("{name}{brackets}"),
        false => format!("{name} ({was} → {now})"),
    }
}

/// A line of a rule, as a patch has it.
pub fn clause(side: Side, line: &str) -> String {
    let sign = match side {
        Side::Both => ' ',
        Side::Old => '-',
        Side::New => '+',
    };
    format!("{sign} {line}")
}

pub fn idle(changes: usize) -> String {
    let verb = if changes == 1 { "touches" } else { "touch" };
    format!("{} {verb} no action alone", count(changes, "change"))
}

pub fn by_class(actions: &[(u32, Class)]) -> BTreeMap<Class, usize> {
    let mut counts = BTreeMap::new();
    actions.iter().for_each(|(_, class)| *counts.entry(*class).or_default() += 1);
    counts
}

/// The actions of each class, and then the rest of those that are `touched`.
pub fn counts(classes: impl Iterator<Item = (Class, usize)>, mut touched: usize) -> String {
    let mut each = Vec::new();
    for (class, actions) in classes {
        touched = touched.saturating_sub(actions);
        each.push(format!("{actions} {class}"));
    }
    each.extend((touched > 0).then(|| format!("{touched} only on other dice")));
    each.join(", ")
}

pub fn blame(all: &[Blame]) -> String {
    let one = |it: &Blame| match &it.change {
        Some((was, now)) => change(&it.name, was, now),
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
