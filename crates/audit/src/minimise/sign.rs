//! What an incident has to go on showing.

use std::path::Path;

use provost_engine::study::{self, Focus, Mark, Trace};
use provost_engine::{Finding, FindingKind, Ruleset, Watch};

use crate::{Diagnostic, Game, NoFiles, Refusal, load};

/// A finding with its working, or the steps that differ.
pub(super) struct Sign<'a> {
    /// Its action's line in the whole game.
    pub line: u32,
    pub words: String,
    to: Option<&'a Ruleset>,
    sentences: Vec<String>,
}

impl<'a> Sign<'a> {
    pub fn find(game: &Game, line: Option<u32>, to: Option<&'a Ruleset>) -> Result<Self, Refusal> {
        let none = |what: &str| {
            let place = line.map_or("in this log".to_owned(), |line| format!("at line {line}"));
            Diagnostic::new(format!("there is no {what} {place} to cut it down to"))
        };
        if let Some(rules) = to {
            let difference = game.diff(rules, Focus::on(line))?;
            let action = difference.action.ok_or_else(|| none("difference"))?;
            let words = format!("a difference of the class `{}`", difference.class);
            let sentences = of_traces([&action.old, &action.new]);
            return Ok(Sign { line: action.old.line, words, to, sentences });
        }
        let (source, findings) = (game.source(), game.replay(&Watch::default())?.findings);
        let is_wanted =
            |it: &&Finding| line.is_none_or(|line| source.action(it.action).contains(&line));
        let rank = |it: &&Finding| (Some(it.place.line) != line, it.kind != FindingKind::Breach);
        let finding = findings.iter().filter(is_wanted).min_by_key(rank);
        let finding =
            finding.ok_or_else(|| none("finding").help("for a difference, add --to R"))?;
        let words = finding.message.clone();
        Ok(Sign { line: finding.action, words, to, sentences: of_finding(finding) })
    }

    /// The number of findings in other actions, if the action on this line shows the sign.
    pub fn others_in(&self, text: &str, line: u32) -> Option<usize> {
        let Game { log, ruleset, .. } = load(text.as_bytes(), Path::new(""), &NoFiles).ok()?;
        let findings = provost_engine::replay(&log, &ruleset, &Watch::default()).ok()?.findings;
        let shows = match self.to {
            Some(to) => {
                let focus = Focus::on(Some(line));
                let shift = study::contrast(&log, &ruleset, to, focus).ok()?.shifts.pop()?;
                of_traces([&shift.old, &shift.new]) == self.sentences
            }
            None => findings.iter().any(|it| it.action == line && of_finding(it) == self.sentences),
        };
        // A finding that the action didn't have would be of the cutting's making.
        let is_sign = |it: &&Finding| {
            self.to.is_none() && it.action == line && of_finding(it) == self.sentences
        };
        shows.then(|| findings.iter().filter(|it| !is_sign(it)).count())
    }
}

/// A ruling may be cut, so a waived breach counts as a breach.
fn of_finding(finding: &Finding) -> Vec<String> {
    let kind = if finding.kind == FindingKind::Unchecked { "unchecked" } else { "breach" };
    let working = finding.working.iter().map(|it| it.text.as_str());
    [kind, finding.rule, &finding.message].into_iter().chain(working).map(unnumbered).collect()
}

/// The entries that only one of the traces has. What the action leaves counts only if both can say.
fn of_traces([old, new]: [&Trace; 2]) -> Vec<String> {
    let is_cut_short = old.has(Mark::Lacks) || new.has(Mark::Lacks);
    let mut sentences = Vec::new();
    for (side, trace, other) in [("old", old, new), ("new", new, old)] {
        let own = trace.entries.iter().filter(|it| !other.entries.contains(it));
        let own = own.filter(|it| it.mark != Mark::Leaves || !is_cut_short);
        sentences
            .extend(own.map(|it| unnumbered(&format!("{side} {} {}", it.mark.word(), it.text))));
    }
    sentences
}

/// The text without the numbers of lines, which cutting changes.
fn unnumbered(text: &str) -> String {
    let parts = text.split("line ").enumerate();
    let digits = |c: char| c.is_ascii_digit();
    parts
        .map(|(index, part)| if index == 0 { part } else { part.trim_start_matches(digits) })
        .collect()
}
