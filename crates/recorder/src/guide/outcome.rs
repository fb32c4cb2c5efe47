//! What an action comes to: the changes to the table, the findings, and the working.

use std::ops::RangeInclusive;

use provost_audit::{Diagnostic, Finding, FindingKind};
use provost_engine::{Cause, Lines, StepKind, TableView};
use serde::Serialize;

use super::changes::{Change, changes};
use super::labels::Labels;
use crate::Recorder;
use crate::recorder::Judged;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Outcome {
    pub changes: Vec<Change>,
    pub findings: Vec<Remark>,
    pub working: Vec<String>,
}

/// A finding, for people to read.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Remark {
    /// `breach`, `query`, `unchecked`, `waived` or `drift`.
    pub kind: String,
    /// Whether the players should see it before they go on.
    pub is_pressing: bool,
    pub player: Option<String>,
    pub line: u32,
    /// The line of its action; 0 if it has none.
    pub action: u32,
    pub rule: String,
    pub message: String,
    pub notes: Vec<String>,
    pub working: Vec<String>,
}

impl Remark {
    pub fn of(finding: &Finding, labels: &Labels) -> Remark {
        let is_fault = matches!(finding.kind, FindingKind::Breach | FindingKind::Query);
        Remark {
            kind: finding.kind.to_string(),
            is_pressing: is_fault || finding.cause == Cause::LeftOut,
            player: finding.player.as_deref().map(|name| labels.prose(name)),
            line: finding.place.line,
            action: finding.action,
            rule: finding.rule.to_owned(),
            message: labels.prose(&finding.message),
            notes: finding.notes.iter().map(|note| labels.prose(note)).collect(),
            working: finding.working.iter().map(|step| labels.prose(&step.text)).collect(),
        }
    }
}

impl Recorder<'_> {
    pub fn labels(&self) -> Result<Labels, Box<Diagnostic>> {
        self.scene(None, |scene| std::mem::take(&mut scene.labels))
    }

    /// The steps of the action on a line of the log.
    pub fn working(&mut self, line: u32) -> Result<Vec<String>, Box<Diagnostic>> {
        let labels = self.labels()?;
        let Some(Judged { game, .. }) = &self.judged else { return Ok(Vec::new()) };
        let audit =
            game.verify_from(Lines::One(line), &mut self.memory).map_err(Diagnostic::new)?;
        Ok(working(&audit.replay, &labels))
    }

    /// Of the actions on these lines of a longer log.
    pub(super) fn outcome(
        &mut self,
        Judged { game, audit, .. }: &Judged,
        lines: RangeInclusive<u32>,
        before: &TableView,
        labels: &Labels,
    ) -> Result<Outcome, Box<Diagnostic>> {
        // A reaction is judged with a `resume` after it, which is no part of what it came to.
        let (after, explained) = match lines.end().checked_add(1) {
            None => (audit.replay.table.clone(), None),
            Some(resume) => {
                let own = game.verify_from(Lines::One(*lines.start()), &mut self.memory);
                let at = (game.log(), game.ruleset(), &self.memory.bookmark);
                let view = |prompter: provost_engine::Prompter| {
                    prompter.at_the_table(at, Some(resume), |table| table.view())
                };
                (self.prompter().and_then(view), Some(own.map_err(Diagnostic::new)?))
            }
        };
        let own = audit.findings.iter().filter(|finding| lines.contains(&finding.place.line));
        Ok(Outcome {
            changes: after.map_or_else(Vec::new, |after| changes(before, &after, labels)),
            findings: own.map(|finding| Remark::of(finding, labels)).collect(),
            working: working(&explained.as_ref().unwrap_or(audit).replay, labels),
        })
    }
}

fn working(replay: &provost_engine::Replay, labels: &Labels) -> Vec<String> {
    let steps = replay.explanations.iter().flat_map(|action| &action.steps);
    let told = steps.filter(|step| !matches!(step.kind, StepKind::Idle | StepKind::Die));
    told.map(|step| labels.sentence(&step.text)).collect()
}
