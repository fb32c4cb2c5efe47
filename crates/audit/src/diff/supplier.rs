//! Blame between two builds, which goes to the rule that supplied the value that differs.

use provost_engine::Ruleset;
use provost_engine::study::{Entry, Mark, Trace};

use super::Differing;

/// The entries of one trace that another lacks.
fn only<'t>(one: &'t Trace, other: &'t Trace) -> impl Iterator<Item = &'t Entry> + Clone {
    one.entries.iter().filter(|entry| !other.entries.contains(entry))
}

fn either<'t>(old: &'t Trace, new: &'t Trace) -> impl Iterator<Item = &'t Entry> + Clone {
    only(old, new).chain(only(new, old))
}

fn is_special(ruleset: &Ruleset, entry: &Entry) -> bool {
    ruleset.rule(&entry.rule).is_some_and(|rule| rule.is_special() || rule.is_house)
}

/// A rule that has made something else of the set-up lines, which shows in no step of its own.
pub(super) fn of_the_set_up(old: &Trace, new: &Trace) -> Option<String> {
    either(old, new).find(|entry| entry.mark == Mark::Makes).map(|entry| entry.rule.to_string())
}

pub(super) fn in_action(action: &Differing, ruleset: &Ruleset) -> Option<String> {
    let Differing { old, new, .. } = action;
    let is_limit = |entry: &&Entry| entry.mark == Mark::Limit && !entry.rule.is_empty();
    // A limit that has only come or gone may follow from an earlier difference.
    let mut moved = only(old, new)
        .filter(is_limit)
        .filter(|was| only(new, old).filter(is_limit).any(|now| now.rule == was.rule));
    let played = |trace: &Trace| Trace {
        line: trace.line,
        entries: trace.entries.iter().filter(|entry| !entry.mark.is_allowance()).cloned().collect(),
    };
    let played = Differing { old: played(old), new: played(new), ..action.clone() };
    if let Some(limit) = moved.clone().find(|entry| is_special(ruleset, entry)) {
        return Some(limit.rule.to_string());
    }
    if played.old != played.new {
        return played.first_rule(ruleset).map(str::to_owned);
    }
    let of_the_game =
        |entry: &&Entry| ruleset.rule(&entry.rule).is_some_and(|rule| !rule.is_keeping());
    let digest = || either(old, new).filter(of_the_game).find(|entry| entry.mark == Mark::Digest);
    let special = either(old, new).filter(is_limit).find(|entry| is_special(ruleset, entry));
    let found = special
        .or_else(digest)
        .or_else(|| moved.next())
        .or_else(|| either(old, new).find(of_the_game));
    // What the cases leave is all that differs, so it is the action's last rule that left it.
    let found = found.or_else(|| new.entries.iter().rfind(of_the_game));
    found.map(|entry| entry.rule.to_string())
}

/// Among the tests beside the rule `own`.
pub(super) fn in_tests<'a>(action: &'a Differing, own: &'a str, ruleset: &Ruleset) -> &'a str {
    let all = || either(&action.old, &action.new);
    let digests =
        || all().filter(|entry| entry.mark == Mark::Digest && !entry.rule.starts_with("log."));
    let found = all().find(|entry| entry.mark != Mark::Digest && entry.rule == own);
    let other = || digests().find(|entry| is_special(ruleset, entry) && entry.rule != own);
    let own_steps = || digests().find(|entry| entry.rule == own);
    found
        .or_else(other)
        .or_else(own_steps)
        .or_else(|| digests().next())
        .map_or(own, |entry| &entry.rule)
}

/// Reports show the first entries that differ. Where those aren't the blamed rule's, this brings
/// forward what that rule allows differently.
pub(super) fn lead_with(action: &mut Differing, rule: &str) {
    let parting = action.parting();
    if parting.old.into_iter().chain(parting.new).all(|entry| entry.rule != rule) {
        let is_its = |entry: &&Entry| entry.mark.is_allowance() && entry.rule == rule;
        let leading: Vec<Entry> =
            either(&action.old, &action.new).filter(is_its).cloned().collect();
        for trace in [&mut action.old, &mut action.new] {
            trace.entries.sort_by_key(|entry| !leading.contains(entry));
        }
    }
}
