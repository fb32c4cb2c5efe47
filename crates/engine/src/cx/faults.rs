//! Raising faults, and what excuses them.

use super::{Cx, Flow, Scope, Stop, Why};
use crate::muster::{NameId, Rules, UnitId};
use crate::problem::Place;
use crate::report::StepKind;
use crate::rule::{Bearing, RuleId};
use crate::say::Say;

/// What a fault amounts to if no branch avoids it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gravity {
    /// A breach, unless something unknown is in play.
    Mismatch,
    /// A breach that no rule could excuse.
    Foul,
    /// Unreadable input.
    Input,
}

/// Something unknown that might explain a mismatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excuse {
    Rule(NameId),
    /// One of the action's outsiders.
    Outsider(usize),
    /// A field, and the line since which it is unknown.
    Field(u32, u32),
}

/// What makes two branches' faults the same fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FaultKey(Place, Option<(RuleId, &'static str)>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault {
    pub key: FaultKey,
    pub gravity: Gravity,
    pub excuse: Option<Excuse>,
    pub rule: RuleId,
    pub say: Say,
    pub place: Place,
    pub hint: Option<&'static str>,
    /// The number of steps before it.
    pub steps: usize,
    /// Whether it comes after dice that nobody wrote down.
    pub is_invented: bool,
}

/// Why a branch proves less than it seems to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoteKind {
    /// It took one of the values that an unchecked action left.
    Open,
    /// It took one of the values of a fact that has no usual one.
    Unstated,
    /// It supposed something unusual that the log doesn't say.
    Assumed,
    /// It supposed dice, or stopped for want of something.
    Invented,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    pub kind: NoteKind,
    pub rule: RuleId,
    pub say: Say,
    pub place: Place,
    pub hint: Option<&'static str>,
}

impl Cx<'_> {
    /// The action's own line.
    #[inline]
    pub fn here(&self) -> Place {
        Place::line(self.header.line)
    }

    /// Adds advice to the next fault or unchecked note.
    #[inline]
    pub fn hint(&mut self, advice: &'static str) {
        self.run.marks.hint = Some(advice);
    }

    /// Faults the action. An unknown rule in play excuses it. If no branch avoids the fault this
    /// returns `Ok`, and the procedure goes on with the game as it was played.
    pub fn breach(&mut self, rule: RuleId, say: Say) -> Flow {
        self.breach_at(self.here(), rule, say)
    }

    pub fn breach_at(&mut self, place: Place, rule: RuleId, say: Say) -> Flow {
        self.fault(Gravity::Mismatch, place, rule, say)
    }

    /// As [`Cx::breach`], for turn order and ownership, which no unknown rule excuses.
    pub fn foul(&mut self, rule: RuleId, say: Say) -> Flow {
        self.fault(Gravity::Foul, self.here(), rule, say)
    }

    /// A fault that an unlogged action could explain: a breach only in a complete log.
    pub fn gap(&mut self, rule: RuleId, say: Say) -> Flow {
        self.gap_at(Gravity::Mismatch, self.here(), rule, say)
    }

    pub(crate) fn gap_at(
        &mut self,
        gravity: Gravity,
        place: Place,
        rule: RuleId,
        say: Say,
    ) -> Flow {
        let disturbed = |unit: UnitId| self.peek(self.layout.common.disturbed[unit.index()]) != 0;
        if self.search.deriving {
            return self.fault(gravity, place, rule, say);
        }
        if self.is_complete() && say.units().any(disturbed) {
            self.hint("an action that Provost doesn't know might explain it");
            self.note(NoteKind::Assumed, rule, say, place);
            return Ok(());
        }
        if self.is_complete() {
            return self.fault(gravity, place, rule, say);
        }
        self.hint("the log isn't `complete`, so an unlogged action might explain it");
        self.note(NoteKind::Assumed, rule, say, place);
        Ok(())
    }

    /// Makes the action unchecked, and goes on.
    pub fn unchecked(&mut self, rule: RuleId, why: Say) {
        self.note(NoteKind::Assumed, rule, why, self.here());
    }

    /// Stops for want of something, such as a characteristic. The action is unchecked.
    pub fn need(&mut self, rule: RuleId, why: Say) -> Stop {
        self.note(NoteKind::Invented, rule, why, self.here());
        Stop(Why::Need)
    }

    /// The value, or else [`Cx::need`].
    #[inline]
    pub fn require<T>(&mut self, value: Option<T>, rule: RuleId, why: Say) -> Flow<T> {
        value.ok_or_else(|| self.need(rule, why))
    }

    /// Stops after a breach from which the rules give no way on. The claims are applied.
    #[inline]
    pub fn halt(&self) -> Stop {
        Stop(Why::Halt)
    }

    /// Stops at input that only play shows to be unreadable.
    pub fn reject(&mut self, place: Place, rule: RuleId, say: Say) -> Stop {
        self.fault(Gravity::Input, place, rule, say).err().unwrap_or(Stop(Why::Halt))
    }

    pub(crate) fn note(&mut self, kind: NoteKind, rule: RuleId, say: Say, place: Place) {
        let hint = self.run.marks.hint.take();
        self.run.notes.push(Note { kind, rule, say, place, hint });
    }

    pub(crate) fn fault(&mut self, gravity: Gravity, place: Place, rule: RuleId, say: Say) -> Flow {
        // A pool or a claim can be wrong in only one way, whatever the branch says of it.
        let key = FaultKey(place, (place.line == self.header.line).then_some((rule, say.template)));
        let known = self.search.established.iter().find(|it| it.0 == key).copied();
        let established = self.search.deriving || known.is_some();
        let hint = self.run.marks.hint.take();
        if established || !self.search.forgive {
            let excuse = match gravity {
                Gravity::Mismatch => self.excuse().or(known.and_then(|it| it.1)),
                _ => None,
            };
            let (steps, is_invented) = (self.run.steps.len(), self.run.marks.invented.is_some());
            let fault = Fault { key, gravity, excuse, rule, say, place, hint, steps, is_invented };
            self.run.faults.push(fault);
        }
        if established || self.search.forgive { Ok(()) } else { Err(Stop(Why::Fault)) }
    }

    /// The special rule that last took effect from step `since` on, or else `otherwise`.
    pub(crate) fn blame(&self, since: usize, otherwise: RuleId) -> RuleId {
        let steps = &self.run.steps[since.min(self.run.steps.len())..];
        steps.iter().rfind(|step| step.kind == StepKind::Fired).map_or(otherwise, |step| step.rule)
    }

    fn excuse(&self) -> Option<Excuse> {
        let unknown = self.run.marks.unknown.map(|(field, since)| Excuse::Field(field, since));
        self.stranger_in_play().or(unknown)
    }

    /// An unknown rule that bears on what this action has done so far.
    pub(crate) fn stranger_in_play(&self) -> Option<Excuse> {
        let bears = |bears: Bearing| {
            bears == Bearing::ANYTHING || self.run.scopes.iter().any(|it| it.1.overlaps(bears))
        };
        let outsider = self.header.outsiders.iter().position(|it| {
            bears(it.bears) && !it.rule.is_some_and(|rule| self.run.used.contains(&rule))
        });
        outsider.map(Excuse::Outsider).or_else(|| {
            self.run.scopes.iter().find_map(|&(scope, on)| {
                let mut strangers = self.rules_of(scope).flat_map(|rules| &rules.strangers);
                strangers.find(|it| it.bears.overlaps(on)).map(|it| Excuse::Rule(it.printed))
            })
        })
    }

    /// The implemented special rules of everyone that the action has involved.
    pub(crate) fn rules_in_play(&self) -> impl Iterator<Item = RuleId> {
        let docs = &self.muster.ruleset.game.rules;
        let scopes = self.run.scopes.iter().flat_map(|&(scope, _)| self.rules_of(scope));
        scopes.flat_map(|rules| &rules.known).map(|known| docs[known.index].id)
    }

    pub(crate) fn rules_of(&self, scope: Scope) -> impl Iterator<Item = &Rules> {
        let muster = self.muster;
        let (own, unit) = match scope {
            Scope::Weapon(weapon) => (&muster[weapon].profile.rules, None),
            Scope::Kind(kind) => (&muster[kind].rules, None),
            Scope::Unit(unit) => (&muster[unit].rules, Some(&muster[unit])),
        };
        let models = unit.into_iter().flat_map(|it| &it.groups).map(|it| &muster[it.kind].rules);
        [own].into_iter().chain(models).chain(unit.map(|it| &muster[it.player].rules))
    }
}
