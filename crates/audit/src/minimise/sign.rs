//! What an incident has to go on showing.

use std::path::Path;

use provost_engine::study::{self, Focus, Mark, Trace};
use provost_engine::{Cause, Finding, FindingKind, Place, RuleId, Ruleset, StepKind, Watch};

use crate::{Diagnostic, Game, NoFiles, Refusal, load};

/// A finding with its working, or the steps that differ.
pub(super) struct Sign<'a> {
    /// Its action's line in the whole game.
    pub line: u32,
    pub words: String,
    shown: Shown<'a>,
}

enum Shown<'a> {
    Finding(Likeness),
    /// The steps that differ under these rules.
    Difference(&'a Ruleset, Vec<String>),
}

/// What two findings must share to be the same one, wherever their actions stand.
#[derive(PartialEq, Eq)]
struct Likeness {
    kind: FindingKind,
    rule: RuleId,
    cause: Cause,
    /// The run of words that it points at, on whichever line.
    words: Place,
    working: Vec<(StepKind, RuleId)>,
    /// Only where a cut could bring about another finding of the same rule and cause.
    message: Option<String>,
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
            let shown = Shown::Difference(rules, of_traces([&action.old, &action.new]));
            return Ok(Sign { line: action.old.line, words, shown });
        }
        let (source, findings) = (game.source(), game.replay(&Watch::default())?.findings);
        let is_wanted =
            |it: &&Finding| line.is_none_or(|line| source.action(it.action).contains(&line));
        let rank = |finding: &&Finding| {
            let gravity = match finding.kind {
                FindingKind::Breach => 0,
                FindingKind::Query => 1,
                FindingKind::Unchecked | FindingKind::Waived => 2,
            };
            (Some(finding.place.line) != line, gravity)
        };
        let finding = findings.iter().filter(is_wanted).min_by_key(rank);
        let finding =
            finding.ok_or_else(|| none("finding").help("for a difference, add --to R"))?;
        let words = finding.message.clone();
        Ok(Sign { line: finding.action, words, shown: Shown::Finding(Likeness::of(finding)) })
    }

    /// The number of findings in other actions, if the action on this line shows the sign.
    pub fn others_in(&self, text: &str, line: u32) -> Option<usize> {
        let Game { log, ruleset, .. } = load(text.as_bytes(), Path::new(""), &NoFiles).ok()?;
        let findings = provost_engine::replay(&log, &ruleset, &Watch::default()).ok()?.findings;
        match &self.shown {
            Shown::Difference(to, steps) => {
                let shift = study::shift(&log, &ruleset, to, line).ok()??;
                (of_traces([&shift.old, &shift.new]) == *steps).then_some(findings.len())
            }
            Shown::Finding(wanted) => {
                // A finding that the action didn't have would be of the cutting's making.
                let is_sign =
                    |finding: &&Finding| finding.action == line && Likeness::of(finding) == *wanted;
                let signs = findings.iter().filter(is_sign).count();
                (signs > 0).then(|| findings.len() - signs)
            }
        }
    }
}

impl Likeness {
    fn of(finding: &Finding) -> Likeness {
        let kind = match (finding.kind, &finding.cause) {
            // A ruling may be cut, so what it waived counts as what it was.
            (FindingKind::Waived, Cause::Broken) => FindingKind::Breach,
            (FindingKind::Waived, _) => FindingKind::Query,
            (kind, _) => kind,
        };
        // These come of the action's own lines. Others hang on the table or the profiles, and only
        // the message has the units and the numbers: 8 models left, and not 9, is another breach.
        let is_of_the_action = match finding.cause {
            Cause::NoDice | Cause::NoFaces | Cause::Unread | Cause::TooMany => true,
            Cause::Unimplemented(_) | Cause::NotModelled => kind == FindingKind::Unchecked,
            _ => false,
        };
        Likeness {
            kind,
            rule: finding.rule,
            cause: finding.cause.clone(),
            words: Place { line: 0, ..finding.place },
            working: finding.working.iter().map(|step| (step.kind, step.rule)).collect(),
            message: (!is_of_the_action).then(|| unnumbered(&finding.message)),
        }
    }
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
