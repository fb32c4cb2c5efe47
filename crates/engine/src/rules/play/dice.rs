//! Clauses that wait on a natural die.

use crate::Dispatcher;
use smallvec::SmallVec;

use super::Situation;
use super::conditions::Reading;
use super::found::{Goal, Wanted};
use crate::play::{Cuts, Cx, Spot, Tally};
use crate::report::StepKind;
use crate::rules::in_play::Held;
use crate::rules::mask::Slot;
use crate::rules::terms::{Id, ValueKind};
use crate::rules::tree::{Clause, Effect};
use crate::say;
use crate::say::Arg;

/// A clause whose conditions all hold, and which applies to the dice that show certain faces. The
/// procedure passes its bit on with [`Situation::firing`].
#[derive(Clone, Copy, Debug)]
pub struct Trigger<'a> {
    pub held: Held,
    pub bit: u64,
    /// The label that a pool of its own would have.
    pub label: u32,
    /// A bit for each face.
    faces: u8,
    clause: &'a Clause,
}

impl Trigger<'_> {
    #[inline]
    pub fn fires_on(&self, face: u8) -> bool {
        self.faces >> face & 1 == 1
    }

    /// The lowest face that sets it off; 7 if none does.
    pub fn lowest(&self) -> u8 {
        (1..7).find(|&face| self.fires_on(face)).unwrap_or(7)
    }

    /// Adds the places at which it tells apart the faces from `least` up.
    pub fn cuts(&self, cuts: Cuts, least: u8) -> Cuts {
        (least + 1..7)
            .filter(|&face| self.fires_on(face) != self.fires_on(face - 1))
            .fold(cuts, Cuts::at)
    }

    /// How many of the dice that show `least` or more set it off.
    pub fn count(&self, tally: &Tally, least: u8) -> i32 {
        (least..7).filter(|&face| self.fires_on(face)).map(|face| tally.showing(face)).sum()
    }

    pub fn touches(&self, value: impl Into<Id<ValueKind>>) -> bool {
        let value = Some(value.into());
        self.clause.effects.iter().any(|effect| effect.kind.value() == value)
    }

    /// Whether it changes anything for a hit or a wound besides these values.
    pub fn touches_more_than(&self, values: &[Id<ValueKind>]) -> bool {
        let is_listed =
            |effect: &Effect| effect.kind.value().is_some_and(|value| values.contains(&value));
        self.clause.effects.iter().any(|effect| !effect.kind.is_done() && !is_listed(effect))
    }
}

impl<'a> Dispatcher<'_, 'a> {
    /// The clauses of both parties that wait on a die.
    #[inline]
    pub fn triggers(
        &mut self,
        die: impl Into<Id<()>>,
        situation: &Situation,
    ) -> SmallVec<[Trigger<'a>; 2]> {
        let (die, mut all) = (die.into(), SmallVec::new());
        let wanted = Wanted::new(Slot::Die(die), Goal::Triggers(die));
        if self.cx.could_answer(&situation.own, wanted) {
            self.cx.add_triggers(wanted, situation, &mut all);
        }
        if situation.other.as_ref().is_some_and(|other| self.cx.could_answer(other, wanted))
            && let Some(turned) = situation.turned()
        {
            self.cx.add_triggers(wanted, &turned, &mut all);
        }
        all
    }

    /// Traces how many dice of the last pool set a trigger off, of those that show `least` or more.
    pub fn triggered(&mut self, trigger: &Trigger, dice: i32, least: u8) {
        let held = trigger.held;
        if dice == 0 {
            return self
                .cx
                .working()
                .idle(held.id, say!("{} does nothing: no die sets it off", held.printed));
        }
        let spot = match self.cx.run.marks.last_pool {
            Some(pool) if trigger.fires_on(6) => Spot::AtLeast(pool, trigger.lowest().max(least)),
            Some(pool) => {
                Spot::AtMost(pool, (1..7).rfind(|&face| trigger.fires_on(face)).unwrap_or(1))
            }
            None => Spot::Nowhere,
        };
        let say = say!("{} is set off by {}", held.printed, Arg::Count(dice, "die"));
        self.cx.trace(StepKind::Fired, held.id, say, spot);
    }
}

impl<'a> Cx<'a> {
    fn add_triggers(
        &mut self,
        wanted: Wanted,
        situation: &Situation,
        all: &mut SmallVec<[Trigger<'a>; 2]>,
    ) {
        let found = self.gather(situation, wanted);
        self.trace_missed(&found);
        for applied in &found.applied {
            let (held, clause) = (applied.held, applied.clause);
            let reading = Reading { situation, held, origin: applied.origin };
            let Some((test, against)) = clause
                .die
                .as_ref()
                .and_then(|test| Some((test, self.amount(&reading, &test.face)?)))
            else {
                continue;
            };
            let faces = (1..7)
                .filter(|&face| test.comparison.holds(face, against))
                .fold(0, |all, face| all | 1 << face);
            if self.is_heeding() {
                self.heed_trigger(held, test.die, faces);
            }
            let new = Trigger {
                held,
                bit: applied.die,
                label: self.muster.rules[held.rule].label,
                faces,
                clause,
            };
            match all.iter_mut().find(|old| old.bit == new.bit) {
                Some(old) if old.faces.count_ones() < faces.count_ones() => *old = new,
                Some(_) => {}
                None => all.push(new),
            }
        }
    }
}
