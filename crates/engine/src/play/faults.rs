//! Raising faults. A fault is a code, a rule and its subjects; its words are rendered late.

use std::panic::Location;

use super::{Cx, Ending, Excuse, Flow, Lack, Mode, NoteKind, Stop, Why};
use crate::muster::{PlayerId, UnitId};
use crate::problem::Place;
use crate::report::StepKind;
use crate::rule::RuleId;
use crate::say::Say;
use crate::schema::{Key, Roll};

/// The kind of a fault, which settles what could excuse it and what it is if no branch avoids it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    /// The action may not be made.
    Declaration,
    /// It is made once too often in a turn.
    Repeat,
    /// A pool has the wrong number of dice.
    Size(Roll),
    /// Something goes against a rule once the action is declared.
    Resolution,
    /// The outcome doesn't follow.
    Claim,
    /// It is out of its turn or its phase. No rule excuses that.
    Order,
    /// It is impossible under any rule, as acting with the other side's unit is.
    Foul,
    /// No known rule provides for it, but much that Provost doesn't model could. It is a query.
    Unfounded,
    /// A complete log lacks something that may have been agreed away. It is a query.
    Omitted,
    /// It can't be read.
    Input,
}

impl Code {
    fn is_excused_by(self, excuse: Excuse) -> bool {
        match self {
            Code::Foul | Code::Input | Code::Unfounded => false,
            // No rule changes the order of play, but it may hang on something unknown.
            Code::Order => matches!(excuse, Excuse::Field(..)),
            // It is a query already, and a rule would make it no less of one.
            Code::Omitted => matches!(excuse, Excuse::Field(..)),
            _ => true,
        }
    }

    pub fn is_question(self) -> bool {
        matches!(self, Code::Unfounded | Code::Omitted)
    }

    /// Whether it is what forgetting to log a turn would look like.
    pub fn suggests_a_turn(self) -> bool {
        matches!(self, Code::Order | Code::Repeat)
    }
}

/// What makes two branches' faults the same fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FaultKey(Place, Option<(RuleId, &'static Location<'static>)>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault {
    pub key: FaultKey,
    pub code: Code,
    pub excuse: Option<Excuse>,
    pub rule: RuleId,
    pub say: Say,
    pub place: Place,
    pub player: Option<PlayerId>,
    pub hint: Option<&'static str>,
    /// The number of steps before it.
    pub steps: usize,
    /// Whether it comes after dice that nobody wrote down.
    pub is_invented: bool,
}

impl Fault {
    /// Whether it is a breach, if no branch avoids it.
    pub fn accuses(&self) -> bool {
        self.excuse.is_none() && !self.code.is_question()
    }
}

/// A fault that no branch avoids.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Established {
    pub key: FaultKey,
    /// What excuses it on some branch. That branch may be the true one, so this holds for all.
    pub excuse: Option<Excuse>,
    /// Whether branches disagree on its figures, so that those of any one are a guess.
    pub varies: bool,
}

/// How a procedure objects to an action, or says that it can't be checked.
pub struct Faults<'c, 'a> {
    pub(crate) cx: &'c mut Cx<'a>,
}

impl<'a> Cx<'a> {
    #[inline]
    pub fn faults(&mut self) -> Faults<'_, 'a> {
        Faults { cx: self }
    }
}

impl Faults<'_, '_> {
    /// Adds advice to the next fault or unchecked note.
    #[inline]
    pub fn hint(&mut self, advice: &'static str) {
        self.cx.run.marks.hint = Some(advice);
    }

    /// Faults the action. If no branch avoids the fault this returns `Ok`, and the procedure goes
    /// on with the game as it was played.
    #[cold]
    pub fn breach(&mut self, rule: RuleId, say: Say) -> Flow {
        self.breach_at(self.cx.here(), rule, say)
    }

    #[cold]
    pub fn breach_at(&mut self, place: Place, rule: RuleId, say: Say) -> Flow {
        self.cx.fault(self.cx.stage(), place, rule, say)
    }

    /// As [`Faults::breach`], for something that may be done only so often in a turn.
    #[cold]
    pub fn repeated(&mut self, rule: RuleId, say: Say) -> Flow {
        self.cx.fault(Code::Repeat, self.cx.here(), rule, say)
    }

    /// As [`Faults::breach`], for too many dice of a kind.
    #[cold]
    pub fn too_many(&mut self, key: &Key, rule: RuleId, say: Say) -> Flow {
        self.cx.fault(Code::Size(key.roll), self.cx.here(), rule, say)
    }

    /// As [`Faults::gap`], for too few dice of a kind.
    #[cold]
    pub fn too_few(&mut self, key: &Key, rule: RuleId, say: Say) -> Flow {
        self.cx.gap_at(Code::Size(key.roll), self.cx.here(), rule, say)
    }

    /// As [`Faults::breach`], for the order of play, which no unknown rule excuses.
    #[cold]
    pub fn out_of_order(&mut self, rule: RuleId, say: Say) -> Flow {
        self.cx.fault(Code::Order, self.cx.here(), rule, say)
    }

    /// As [`Faults::breach`], for what no rule could allow, such as attacking a friend.
    #[cold]
    pub fn foul(&mut self, rule: RuleId, say: Say) -> Flow {
        self.cx.fault(Code::Foul, self.cx.here(), rule, say)
    }

    /// A fault that an unlogged action could explain: a breach only in a complete log.
    #[cold]
    pub fn gap(&mut self, rule: RuleId, say: Say) -> Flow {
        self.cx.gap_at(self.cx.stage(), self.cx.here(), rule, say)
    }

    /// As [`Faults::gap`], for what players often pass over by agreement. It is at worst a query.
    #[cold]
    pub fn omitted(&mut self, rule: RuleId, say: Say) -> Flow {
        self.cx.gap_at(Code::Omitted, self.cx.here(), rule, say)
    }

    /// Stops at input that only play shows to be unreadable.
    #[cold]
    pub fn reject(&mut self, place: Place, rule: RuleId, say: Say) -> Stop {
        self.cx.fault(Code::Input, place, rule, say).err().unwrap_or(Stop(Why::Halt))
    }
}

impl Cx<'_> {
    /// The action's own line.
    #[inline]
    pub fn here(&self) -> Place {
        Place::line(self.header.line)
    }

    fn stage(&self) -> Code {
        if self.run.marks.declared.is_some() { Code::Resolution } else { Code::Declaration }
    }

    pub(crate) fn gap_at(&mut self, code: Code, place: Place, rule: RuleId, say: Say) -> Flow {
        let is_disturbed =
            |unit: UnitId| self.peek(self.layout.common.disturbed[unit.index()]) != 0;
        let ending = self.run.marks.ending;
        // What an action that wasn't worked out has led to is as unknown as an unlogged one's.
        let follows_a_guess = self.peek(self.layout.common.guessed) != 0
            && self.header.signature.is_some()
            && !self.header.is_boundary
            && place == self.here();
        let hint = match () {
            () if self.search.is_deriving() => None,
            () if !self.is_complete() => {
                Some("the log isn't `complete`, so an unlogged action might explain it")
            }
            () if ending == Some(Ending::Called) => Some("the game was called first"),
            () if follows_a_guess => {
                self.faults().hint(
                    "an earlier action of this turn couldn't be worked out, and might explain it",
                );
                self.note(NoteKind::Assumed(Lack::Outcome), rule, say, place);
                return Ok(());
            }
            () if say.units().any(is_disturbed) => {
                Some("an action that can't be read might explain it")
            }
            () => None,
        };
        let Some(hint) = hint else {
            return self.fault(
                if ending.is_some() { Code::Omitted } else { code },
                place,
                rule,
                say,
            );
        };
        self.faults().hint(hint);
        self.note(NoteKind::Assumed(Lack::Action), rule, say, place);
        Ok(())
    }

    /// Stops after a breach from which the rules give no way on. The claims are applied.
    #[inline]
    pub fn halt(&self) -> Stop {
        Stop(Why::Halt)
    }

    pub(crate) fn fault(&mut self, code: Code, place: Place, rule: RuleId, say: Say) -> Flow {
        // A pool or a claim can be wrong in only one way, whatever the branch says of it.
        let key = FaultKey(place, (place.line == self.header.line).then_some((rule, say.site)));
        let known = self.search.established.iter().find(|fault| fault.key == key).copied();
        let is_established = self.search.is_deriving() || known.is_some();
        let is_passed_over = matches!(self.search.mode, Mode::Salvaging | Mode::Asking(_));
        let (hint, answerer) = (self.run.marks.hint.take(), self.run.marks.answerer.take());
        if is_established || !is_passed_over {
            let excuse = self
                .excuse(code, &say)
                .filter(|&own| code.is_excused_by(own))
                .or(known.and_then(|fault| fault.excuse));
            let fault = Fault {
                key,
                code,
                excuse,
                rule,
                say,
                place,
                player: answerer.or_else(|| self.answerer(place, &say)),
                hint,
                steps: self.run.steps.len(),
                is_invented: self.run.marks.invented.is_some(),
            };
            self.run.faults.push(fault);
        }
        if is_established || is_passed_over { Ok(()) } else { Err(Stop(Why::Fault)) }
    }

    /// Whoever rolled the dice at a place, or else made the action, or else is spoken of.
    pub(crate) fn answerer(&self, place: Place, say: &Say) -> Option<PlayerId> {
        let owner = |unit: UnitId| self.muster[unit].player;
        let spoken_of = || say.units().next().map(owner).or(say.player());
        self.stated_by(place).or(self.header.player).or_else(spoken_of)
    }

    /// The player whose dice or choice a line gives, if that isn't the one who acts.
    pub(crate) fn stated_by(&self, place: Place) -> Option<PlayerId> {
        let detail = self.details.iter().find(|detail| detail.place.line == place.line)?;
        match (detail.subject, detail.key.roll) {
            (crate::evidence::Subject::Player(player), _) => Some(player),
            (_, Roll::Hit | Roll::Wound) => None,
            (crate::evidence::Subject::Unit(unit), _) => Some(self.muster[unit].player),
            (_, Roll::Defence) => self.header.target().map(|unit| self.muster[unit].player),
            _ => None,
        }
    }

    /// The special rule that last took effect from step `since` on, or else `otherwise`.
    pub(crate) fn blame(&self, since: usize, otherwise: RuleId) -> RuleId {
        let steps = &self.run.steps[since.min(self.run.steps.len())..];
        steps.iter().rfind(|step| step.kind == StepKind::Fired).map_or(otherwise, |step| step.rule)
    }
}
