//! Panic tests, and what calls for them.

use super::contact::Units;
use crate::bookkeeping::SEVERAL;
use provost_engine::geometry::Answer;
use provost_engine::{Cx, Flow, Party, UnitId, say};

use super::formation::STRONG;
use super::leadership::Test;
use super::turn::{are_friends, in_combat_phase, on_the_table, whole_phase};
use crate::Fantasy;
use crate::core_rules::PANIC;
use crate::keys::{self, NEAR, ROLL};
use crate::vocabulary::{Moment, Value};

impl Fantasy {
    pub(crate) fn panic_test(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let (turn, ask) = (&self[unit].turn, ROLL.by(PANIC));
        self.name_causes(cx, unit);
        on_the_table(cx, unit, PANIC)?;
        if cx.is(self[unit].fleeing) {
            cx.faults()
                .breach(PANIC, say!("{} is already fleeing, so it takes no panic test", unit))?;
        } else if cx.is(turn.owes_panic) {
            cx.add(turn.owes_panic, -1);
        } else if cx.is(turn.may_panic) || cx.turns().opened_mid_turn() && !cx.turns().has_begun() {
            cx.forks().trust();
            let phase = whole_phase(cx);
            cx.set(turn.panic_phase, phase);
        } else if self.is_engaged(cx, unit) {
            cx.faults()
                .gap(PANIC, say!("{} is in close combat, so it takes no panic test", unit))?;
        } else {
            cx.faults().gap(PANIC, say!("nothing calls for a panic test by {} now", unit))?;
        }
        cx.reset(turn.may_panic, false);
        cx.declared()?;
        let mut test = Test::new(unit, Moment::Panic, ask);
        test.enemy = self.cause_of_panic(cx, unit).map(Party::unit);
        if self.testing(&test).most(cx, Value::NoPanic).is_some() {
            cx.rolls().allow(ask);
            return Ok(());
        }
        let mut penalty = cx.get(turn.scorched);
        if penalty == 0 && cx.muster.could_change(Value::Scorches) {
            let why = say!("this fits only if an unlogged attack was flaming");
            penalty = cx.forks().suppose_if_partial(2, PANIC, why) as i32;
        }
        let leadership = self.leadership(cx, &test)? - penalty;
        if self.passes(cx, test, leadership)? {
            return Ok(());
        }
        cx.working().step(PANIC, say!("{} panics", unit));
        if self.is_machine(unit) {
            self.silence(cx, unit);
            return Ok(());
        }
        self.bolt(cx, unit)
    }

    /// The one enemy that has hurt a unit this turn, or else any: one of each race is tried.
    fn cause_of_panic(&self, cx: &mut Cx, unit: UnitId) -> Option<UnitId> {
        let known = UnitId::from_stored(cx.peek(self[unit].turn.hurt_by));
        let is_sure = cx.is_complete() && cx.is_certain(self[unit].turn.hurt_by);
        if known.is_some() && is_sure {
            return known;
        }
        let mut enemies = Units::from_iter(known);
        for other in cx.muster.units().filter(|&other| !are_friends(cx, unit, other)) {
            if enemies.iter().all(|&listed| self[listed].model(0).race != self[other].model(0).race)
            {
                enemies.push(other);
            }
        }
        enemies.get(cx.forks().option(enemies.len())).copied()
    }

    /// Costs a war machine its next Shooting phase.
    pub(crate) fn silence(&self, cx: &mut Cx, unit: UnitId) {
        let has_fired = cx.turns().active() == Some(cx.muster[unit].player)
            && cx.turns().phase() >= super::turn::Phase::Shooting as usize;
        cx.reset(self[unit].silenced, 1 + i32::from(has_fired));
    }

    /// As [`Fantasy::alarm`], for what happens to a friend.
    pub(crate) fn alarm_by(&self, cx: &mut Cx, friend: UnitId, unit: UnitId, certain: bool) {
        if self.has_joined(cx, unit) {
            return;
        }
        let scene = self
            .unit_when(friend, Moment::Alarming)
            .against(Party::unit(unit).when(Moment::Alarmed));
        if !scene.has(cx, Value::Unmissed) && scene.turned().most(cx, Value::Calm).is_none() {
            cx.reset(self[unit].turn.hurt_by, SEVERAL);
            self.alarm(cx, unit, certain);
        }
    }

    /// Gives a unit cause to panic. Unless `certain`, the test is allowed but not owed.
    pub(crate) fn alarm(&self, cx: &mut Cx, unit: UnitId, certain: bool) {
        let (turn, phase) = (&self[unit].turn, whole_phase(cx));
        // A charge hasn't arrived yet when it is shot at, or when it terrifies its target.
        let arriving = phase == super::turn::Phase::RemainingMoves as i32
            && (cx.is(turn.charged) || !self.was_engaged(cx, unit));
        let engaged = self.is_engaged(cx, unit);
        if engaged && !arriving || cx.get(turn.panic_phase) == phase {
            return;
        }
        if !certain
            || engaged
            || self.unit_when(unit, Moment::Panic).most(cx, Value::NoPanic).is_some()
        {
            cx.reset(turn.may_panic, true);
        } else if cx.alive(unit) > 0 && !cx.is(self[unit].fleeing) {
            cx.working().step(PANIC, say!("{} owes a panic test", unit));
            let owed = (cx.get(turn.owes_panic) + 1).min(3);
            cx.set(turn.owes_panic, owed);
            cx.set(turn.panic_phase, phase);
        }
    }

    /// Counts this action's casualties towards a quarter of the strength that began the phase.
    pub(crate) fn count_losses(&self, cx: &mut Cx, unit: UnitId, can_panic: bool) {
        let (turn, phase) = (&self[unit].turn, whole_phase(cx));
        let now = self.unit_strength(cx, unit);
        let band = self.band(cx, unit).into_iter();
        let lost = band
            .map(|member| self.strength_of(member, cx.row_before(cx.wounds(member))))
            .sum::<i32>()
            - now;
        if lost <= 0 {
            return;
        }
        let losses = self.lost_this_phase(cx, unit) + lost;
        cx.reset(turn.losses, losses);
        cx.reset(turn.loss_phase, phase);
        if cx.alive(unit) == 0 {
            // A test may wait for the end of its phase, which the unit hasn't lived to see.
            if cx.get(turn.panic_phase) == phase {
                cx.forget(turn.owes_panic);
            }
            let in_place = !self.has_left(cx, unit);
            self.alarm_friends(cx, unit, in_place);
            if let Some(heir) = self.outlive_host(cx, unit).filter(|_| now + losses >= STRONG) {
                self.alarm_by(cx, unit, heir, true);
            }
        } else if 4 * losses >= now + losses && can_panic && !in_combat_phase(cx) {
            self.alarm(cx, unit, true);
        }
    }

    fn lost_this_phase(&self, cx: &mut Cx, unit: UnitId) -> i32 {
        let turn = &self[unit].turn;
        if cx.get(turn.loss_phase) == whole_phase(cx) { cx.get(turn.losses) } else { 0 }
    }

    /// Spreads panic from a strong unit that is destroyed or breaks. `near:` says to whom, and so do
    /// the positions if it fell `in_place`.
    pub(crate) fn alarm_friends(&self, cx: &mut Cx, unit: UnitId, in_place: bool) {
        if self.unit_strength(cx, unit) + self.lost_this_phase(cx, unit) < STRONG {
            return;
        }
        let mut near = keys::units(cx, &NEAR, PANIC);
        near.iter_mut().for_each(|friend| *friend = self.host(cx, *friend));
        let fallen = if in_place { self.last_stand(cx, unit) } else { None };
        let unlisted = if cx.facts().mentions(&NEAR) { Answer::No } else { Answer::Borderline };
        for friend in cx.muster.units().filter(|&it| it != unit) {
            if !are_friends(cx, unit, friend) {
                continue;
            }
            let sees = match fallen.as_ref().and_then(|it| self.sees_fall(cx, friend, it)) {
                Some(Answer::No) => Answer::No,
                _ if near.contains(&friend) => Answer::Yes,
                measured => measured.unwrap_or(unlisted),
            };
            if sees != Answer::No {
                self.alarm_by(cx, unit, friend, sees == Answer::Yes);
            }
        }
    }
}
