//! Fleeing and rallying.

use provost_engine::{Ask, Cx, Flow, UnitId, say};

use super::distances::{self, Counting};
use super::formation::STRONG;
use super::leadership::Test;
use super::movement::Moved;
use super::turn::{Phase, are_friends};
use crate::Fantasy;
use crate::core_rules::{FLIGHT, RALLY};
use crate::keys::{self, EDGE, FLEE, FRONTAGE, ROLL, THROUGH};
use crate::vocabulary::{Moment, Value};

impl Fantasy {
    pub(crate) fn take_flight(&self, cx: &mut Cx, unit: UnitId) {
        if !cx.is(self[unit].fleeing) {
            cx.set(self[unit].turn.began_flight, true);
        }
        self.set_fleeing(cx, unit, true);
        self.disengage(cx, unit);
    }

    /// Its characters run and rally with it.
    pub(super) fn set_fleeing(&self, cx: &mut Cx, unit: UnitId, is_fleeing: bool) {
        for member in self.leaders(cx, unit).into_iter().chain([unit]) {
            cx.set(self[member].fleeing, is_fleeing);
        }
    }

    /// Sends a unit running after a failed test.
    pub(crate) fn bolt(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        cx.forget(self[unit].feigning);
        self.take_flight(cx, unit);
        if self.in_full || cx.facts().mentions(&FLEE) {
            self.run(cx, unit, FLEE.by(FLIGHT), true)?;
        } else {
            self.run_past(cx, unit, true)?;
        }
        Ok(())
    }

    /// Rolls how far a unit flees or pursues. With that comes what a re-roll of a failure replaced.
    pub(super) fn dash(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        how: Moment,
        ask: Ask,
    ) -> Flow<(i32, Option<i32>)> {
        let scene = self.unit_when(unit, how);
        if let Some((dice, _)) = self.random_move(cx, &scene) {
            return Ok((cx.rules().roll(ask, dice)?, None));
        }
        let pace = if scene.has(cx, Value::DiceAlone) { 0 } else { self.pace(cx, unit, FLIGHT)? };
        let (bonus, dice) =
            (scene.value(cx, Value::Flight, 0), scene.value(cx, Value::FlightDice, 1));
        let rolled = distances::roll(
            cx,
            &scene,
            Value::FlightRolls,
            ask,
            Counting { dice, best: 2, needs_faces: false },
        )?;
        let inches = |total: i32| (pace + bonus + total).max(1);
        Ok((inches(rolled.total), rolled.first.map(inches)))
    }

    /// Rolls a flight and gives its inches.
    pub(crate) fn run(&self, cx: &mut Cx, unit: UnitId, ask: Ask, is_actor: bool) -> Flow<i32> {
        let (inches, _) = self.dash(cx, unit, Moment::Fleeing, ask)?;
        cx.working().step(FLIGHT, say!("{} flees {}\"", unit, inches));
        cx.reset(self[unit].turn.flight, inches);
        let edge = EDGE.by(FLIGHT).about(unit, true);
        if cx.facts().number(edge).is_none() {
            cx.forks().ask_the_table(edge, inches)?;
        }
        self.run_past(cx, unit, is_actor)?;
        Ok(inches)
    }

    /// Applies what the flight met: friends, enemies, or the table's edge.
    fn run_past(&self, cx: &mut Cx, unit: UnitId, is_actor: bool) -> Flow {
        let crossed = keys::listed(cx, THROUGH.by(FLIGHT).about(unit, true));
        for &enemy in &crossed {
            if !are_friends(cx, unit, enemy) && !cx.is(self[enemy].fleeing) {
                self.run_down(cx, enemy, unit, FLIGHT)?;
            }
        }
        if self.unit_strength(cx, unit) >= STRONG && !cx.is(self[unit].feigning) {
            for friend in cx.muster.units().filter(|&it| it != unit) {
                let is_crossed = crossed.contains(&friend);
                if are_friends(cx, unit, friend) && (is_crossed || !self.in_full) {
                    self.alarm_by(cx, unit, friend, is_crossed);
                }
            }
        }
        if cx.facts().number(EDGE.by(FLIGHT).about(unit, true)) == Some(1) {
            cx.working().step(FLIGHT, say!("{} reaches the table's edge and is lost", unit));
            for model in self.everyone(cx, unit) {
                cx.set(cx.wounds(model.unit).cell(model.index), 0);
            }
            cx.positions().unplace(unit);
            return Ok(());
        }
        self.relocate(cx, unit, is_actor)
    }

    pub(crate) fn keep_fleeing(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.act(cx, unit, Phase::CompulsoryMoves, FLIGHT)?;
        if !cx.is(self[unit].fleeing) {
            cx.faults().breach(FLIGHT, say!("{} isn't fleeing", unit))?;
        } else if cx.is(self[unit].turn.ran) {
            cx.faults().repeated(FLIGHT, say!("{} has already fled this turn", unit))?;
        }
        cx.set(self[unit].turn.ran, true);
        cx.declared()?;
        self.run(cx, unit, ROLL.by(FLIGHT), true).map(drop)
    }

    pub(crate) fn rally(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let turn = &self[unit].turn;
        self.act(cx, unit, Phase::CompulsoryMoves, RALLY)?;
        if !cx.is(self[unit].fleeing) {
            cx.faults().breach(RALLY, say!("{} isn't fleeing", unit))?;
        } else if cx.is(turn.began_flight) {
            cx.faults().breach(RALLY, say!("{} began to flee this turn", unit))?;
        } else if self.moved(cx, unit) == Moved::Rallied || cx.is(turn.ran) {
            cx.faults().repeated(RALLY, say!("{} has had its chance to rally this turn", unit))?;
        } else if let (Some(enemy), _) = self.strong_enemy_near(cx, unit)? {
            cx.faults().gap(RALLY, say!("{} can't rally within 6\" of {}", unit, enemy))?;
        }
        cx.set(turn.moved, Moved::Rallied as i32);
        cx.declared()?;
        let mut test = Test::new(unit, Moment::Rallying, ROLL.by(RALLY));
        let why =
            say!("this fits only if the flight of {} was feigned, from an unlogged charge", unit);
        let is_a_ruse = cx.is(self[unit].feigning)
            || self.unit_when(unit, Moment::Charged).has(cx, Value::Feign)
                && cx.forks().suppose_if_partial(2, RALLY, why) == 1;
        test.kind = test.kind.and_if(is_a_ruse, Moment::Feigning);
        cx.forget(self[unit].feigning);
        let mut leadership = self.leadership(cx, &test)?;
        if 4 * self.models_left(cx, unit) <= self[unit].size() as i32 {
            cx.working()
                .step(RALLY, say!("{} is down to a quarter, so its Leadership is halved", unit));
            leadership = (leadership + 1) / 2;
        }
        if self.passes(cx, test, leadership)? {
            if is_a_ruse {
                cx.set(turn.moved, Moved::Not as i32);
                cx.reset(self[unit].turn.regrouped, true);
            }
            cx.working().step(RALLY, say!("{} rallies", unit));
            self.set_fleeing(cx, unit, false);
            if let Some(files) = cx.facts().number(FRONTAGE.by(RALLY)) {
                self.set_frontage(cx, unit, files)?;
            }
            self.displace(cx, unit, true, 0)?;
        }
        Ok(())
    }

    pub(crate) fn fault_owed_flight(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let turn = &self[unit].turn;
        if self.in_full
            && !cx.turns().opened_mid_turn()
            && cx.turns().active() == Some(cx.muster[unit].player)
            && cx.is(self[unit].fleeing)
            && !cx.is(turn.began_flight)
            && !cx.is(turn.ran)
            && cx.alive(unit) > 0
        {
            cx.faults().gap(FLIGHT, say!("{} has to rally or keep fleeing", unit))?;
        }
        Ok(())
    }
}
