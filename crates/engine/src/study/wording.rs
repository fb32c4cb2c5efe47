//! What a rule says under one ruleset, for showing how it has changed.

use crate::rules::{Revision, Rule};
use crate::ruleset::Ruleset;

/// Lines that describe a rule, and don't say what it does.
const DESCRIPTIONS: [&str; 5] = ["about:", "source:", "id:", "also:", "replaces:"];

#[derive(Clone, Debug, Default)]
pub struct Wording {
    /// The heading and the clauses in force.
    pub lines: Vec<String>,
    /// The name and the note of the revision, and of each that such a note starts from.
    pub notes: Vec<(&'static str, String)>,
}

impl Wording {
    /// It is empty if the ruleset lacks the rule.
    pub(super) fn of(ruleset: &Ruleset, id: &str) -> Wording {
        let in_force = ruleset.rule(id).and_then(|rule| Some((rule, ruleset.revision_of(rule)?)));
        in_force.map_or_else(Wording::default, |(rule, revision)| Wording {
            lines: lines(rule, revision),
            notes: notes(&rule.revisions[..=revision]),
        })
    }
}

fn lines(rule: &Rule, revision: usize) -> Vec<String> {
    let (mut under, mut lines) = (None, Vec::new());
    for line in rule.sealed_lines() {
        let first = line.split(' ').next().unwrap_or_default().to_lowercase();
        if first == "revision" {
            under = Some(under.map_or(0, |last| last + 1));
        } else if under.is_none_or(|own| own == revision)
            && !DESCRIPTIONS.iter().any(|word| first.starts_with(word))
        {
            lines.push(line.replace('`', "\""));
        }
    }
    lines
}

/// Those of the last revision. "As 2018, but..." says little without the note of 2018.
fn notes(revisions: &[Revision]) -> Vec<(&'static str, String)> {
    let Some((own, earlier)) = revisions.split_last().filter(|(own, _)| !own.note.is_empty())
    else {
        return Vec::new();
    };
    let base = own.note.strip_prefix("As ").and_then(|rest| rest.split([',', ' ']).next());
    let base = earlier.iter().position(|revision| Some(revision.name) == base);
    let mut all = base.map_or_else(Vec::new, |at| notes(&earlier[..=at]));
    all.push((own.name, own.note.clone()));
    all
}
