//! Why a branch proves less than it seems to.

use super::{Cx, Flow, Source, Stop, Why};
use crate::Faults;
use crate::problem::Place;
use crate::rule::RuleId;
use crate::say::Say;

/// What a log or its profiles lack, so that an action is unchecked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lack {
    Dice,
    /// The faces of dice that are given as a count, or their order.
    Faces,
    /// A fact of the table, or a player's choice.
    Fact,
    Characteristic,
    /// An earlier action.
    Action,
    /// The certain outcome of an earlier action.
    Outcome,
    /// Enough to narrow the search.
    Detail,
    /// Provost has no procedure for it.
    Procedure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoteKind {
    /// It took one of the values that an unchecked action left.
    Open,
    /// It took one of the values of a fact that has no usual one.
    Unstated,
    /// It supposed something unusual that the log doesn't say.
    Assumed(Lack),
    /// It supposed dice, or stopped for want of something.
    Invented(Lack),
    /// It supposed that an unimplemented rule changed the table earlier. That is a query.
    Excused(Source),
    /// It supposed that a value which was worked out across the log's gaps is wrong. That is a query.
    Inferred,
    /// It supposed a history that could explain almost anything. That is a query.
    FarFetched,
}

impl NoteKind {
    pub fn is_question(self) -> bool {
        matches!(self, NoteKind::Excused(_) | NoteKind::Inferred | NoteKind::FarFetched)
    }

    pub fn is_assumed(self) -> bool {
        matches!(self, NoteKind::Assumed(_)) || self.is_question()
    }

    pub fn is_invented(self) -> bool {
        matches!(self, NoteKind::Invented(_))
    }

    /// Whether it only took one of several values, which may all do.
    pub fn is_open(self) -> bool {
        matches!(self, NoteKind::Open | NoteKind::Unstated)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    pub kind: NoteKind,
    pub rule: RuleId,
    pub say: Say,
    pub place: Place,
    pub hint: Option<&'static str>,
}

impl Faults<'_, '_> {
    /// Makes the action unchecked, and goes on.
    pub fn unchecked(&mut self, lack: Lack, rule: RuleId, why: Say) {
        self.cx.note(NoteKind::Assumed(lack), rule, why, self.cx.here());
    }

    /// Stops for want of something. The action is unchecked.
    pub fn need(&mut self, lack: Lack, rule: RuleId, why: Say) -> Stop {
        self.cx.note(NoteKind::Invented(lack), rule, why, self.cx.here());
        Stop(Why::Need)
    }

    /// A characteristic's value, or else [`Faults::need`].
    #[inline]
    pub fn require<T>(&mut self, value: Option<T>, rule: RuleId, why: Say) -> Flow<T> {
        value.ok_or_else(|| self.need(Lack::Characteristic, rule, why))
    }
}

impl Cx<'_> {
    pub(crate) fn note(&mut self, kind: NoteKind, rule: RuleId, say: Say, place: Place) {
        let hint = self.run.marks.hint.take();
        self.run.notes.push(Note { kind, rule, say, place, hint });
    }

    pub(crate) fn invent(&mut self, lack: Lack, rule: RuleId, why: Say, place: Place) {
        if self.run.marks.invented.is_none() {
            self.run.marks.invented = Some(self.run.steps.len());
            self.note(NoteKind::Invented(lack), rule, why, place);
        }
        self.run.marks.hint = None;
    }
}
