//! The checks and the dice that can take a unit's move out of its player's hands.

use crate::positions::{Journey, footing};
use provost_engine::{Cuts, Cx, Flow, Held, Inches, Lack, Rolled, RuleId, UnitId, say};

use super::contact::FRONT;
use super::leadership::Test;
use super::movement::{Moved, is_crabwise};
use super::turn::{Phase, dead_end};
use crate::Fantasy;
use crate::bookkeeping::Chore;
use crate::core_rules::{CHARGE, LEADERSHIP, MOVEMENT};
use crate::keys::{FRONTAGE, INTO, MANOEUVRE, NEAR, ROLL, SIDE, WHEEL};
use crate::vocabulary::{Moment, Value};

/// The least face that passes a check for stupidity that is one die.
const CLEAR_HEADED: u8 = 4;

/// Notes a compulsory move that is less than was due, unless the log says what stopped it.
pub fn stop_short(cx: &mut Cx, unit: UnitId, rule: RuleId) {
    if !cx.facts().mentions(&INTO) && !cx.facts().mentions(&NEAR) {
        cx.faults().hint("name a friend that was in its way with `near:`");
        let why = say!("{} stops short, which fits only if something was in its way", unit);
        cx.faults().unchecked(Lack::Fact, rule, why);
    }
}

impl Fantasy {
    /// Starts a check that a free unit takes once in its own turn, before the remaining moves.
    pub(crate) fn begin_check(&self, cx: &mut Cx, unit: UnitId, rule: Held, chore: Chore) -> Flow {
        let phase = if cx.turns().phase() == Phase::Charges as usize {
            Phase::Charges
        } else {
            Phase::CompulsoryMoves
        };
        self.act(cx, unit, phase, rule.id)?;
        // A character that goes on to leave it has had its check too.
        for leader in self.leaders(cx, unit) {
            self.note(cx, leader, chore);
        }
        if !self.note(cx, unit, chore) {
            cx.faults().repeated(rule.id, say!("{} has already made this check", unit))?;
        } else if self.is_engaged(cx, unit) {
            cx.faults()
                .gap(rule.id, say!("{} is in close combat, so it makes no such check", unit))?;
        }
        cx.declared()
    }

    pub(crate) fn check_stupidity(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let scene = self.unit_when(unit, Moment::Testing);
        let Some(rule) = scene.given(cx, Value::StupidityCheck) else {
            return dead_end(cx, LEADERSHIP, say!("no rule has {} check for stupidity", unit));
        };
        self.begin_check(cx, unit, rule, Chore::CheckedStupidity)?;
        let mut scene = scene.during(Moment::Dull.alone());
        if scene.has(cx, Value::StupidityDie) {
            let reroll = self.unit_when(unit, Moment::Dull).reroll(cx, Value::Tests);
            let tally = cx.rolls().test(
                ROLL.by(rule.id).rerolled(reroll),
                1,
                CLEAR_HEADED,
                Cuts::EVERY_FACE,
            )?;
            scene.die =
                Some((1..=6).find(|&face| tally.showing(face) > 0).ok_or_else(|| cx.halt())?);
        }
        scene.happen(cx, Moment::Stupidity)
    }

    pub(crate) fn check_rage(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let Some(rule) = self.unit_when(unit, Moment::Raging).given(cx, Value::RageTest) else {
            return dead_end(
                cx,
                LEADERSHIP,
                say!("no rule has {} test to keep from charging", unit),
            );
        };
        self.begin_check(cx, unit, rule, Chore::CheckedRage)?;
        if !self.tests(cx, Test::new(unit, Moment::Raging, ROLL.by(rule.id)))? {
            cx.working().fired(rule.id, say!("{}: {} has to charge if it can", rule.printed, unit));
            cx.reset(self[unit].turn.goaded, true);
        }
        Ok(())
    }

    /// Questions a whole turn in which a free unit left out a check that it owed.
    pub(super) fn fault_owed_checks(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let duties = [Value::OwesUse, Value::OwesUseNow, Value::StupidityCheck, Value::RandomMove];
        let could_owe = duties.into_iter().any(|duty| self.could_have(cx, unit, duty));
        if !(could_owe || self.in_full && self.owed_before_moving(cx, unit).is_some())
            || !self.in_full && !self.has_had(cx, unit, Chore::CheckedStupidity)
            || cx.turns().opened_mid_turn()
        {
            return Ok(());
        }
        let is_own_turn = cx.turns().active() == Some(cx.muster[unit].player);
        let unused = self
            .unit_when(unit, Moment::Using)
            .given(cx, if is_own_turn { Value::OwesUse } else { Value::OwesUseNow });
        if let Some(rule) = unused.filter(|_| self.in_full && cx.alive(unit) > 0) {
            cx.faults().omitted(rule.id, say!("{} made no check for {}", unit, rule.printed))?;
        }
        self.fault_owed_free_move(cx, unit)?;
        let turn = &self[unit].turn;
        let was_free = is_own_turn
            && cx.alive(unit) > 0
            && !cx.is(turn.step)
            && !cx.is(turn.decided)
            && !self.is_engaged(cx, unit)
            && !cx.is(self[unit].fleeing)
            && !matches!(self.moved(cx, unit), Moved::Charged | Moved::Rallied | Moved::Absent)
            && !cx.is(self[unit].turn.regrouped);
        if !was_free {
            return Ok(());
        }
        // One that could have been held back may not be on the table yet.
        if self.moved(cx, unit) == Moved::Not
            && let Some((_, rule)) =
                self.unit_when(unit, Moment::Moving).dice(cx, Value::RandomMove)
            && (!self.could_have(cx, unit, Value::Arrival) || cx.positions().is_placed(unit))
            && !cx.is(turn.squabbling)
        {
            cx.faults().omitted(rule.id, say!("{}: {} made no random move", rule.printed, unit))?;
        }
        if !self.in_full {
            return Ok(());
        }
        let stupidity = self.unit_when(unit, Moment::Testing).given(cx, Value::StupidityCheck);
        let owed = [
            stupidity.map(|rule| (rule, Chore::CheckedStupidity)),
            self.owed_before_moving(cx, unit),
        ];
        for (rule, chore) in owed.into_iter().flatten() {
            // A character that walks in after the checks brings none with it.
            if !self.has_had(cx, unit, chore) && !self.has_had(cx, unit, Chore::Joined) {
                cx.faults()
                    .omitted(rule.id, say!("{} made no check for {}", unit, rule.printed))?;
            }
        }
        Ok(())
    }

    /// A move by the dice, which is a charge if it meets an enemy.
    pub(super) fn move_at_random(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        inches: Option<Inches>,
        (dice, rule): (Rolled, Held),
    ) -> Flow {
        self.spend_move(cx, unit, Moved::Normally, Phase::CompulsoryMoves, rule.id)?;
        let straight = self.unit_when(unit, Moment::Moving).denied(cx, Value::Veer);
        let turns = cx.facts().mentions(&WHEEL) || cx.facts().mentions(&MANOEUVRE);
        if is_crabwise(cx) || cx.facts().mentions(&FRONTAGE) || straight.is_some() && turns {
            cx.faults().breach(rule.id, say!("{}: {} goes straight ahead", rule.printed, unit))?;
        }
        cx.declared()?;
        let rolled = cx.rules().roll(ROLL.by(rule.id), dice)?;
        cx.working().fired(rule.id, say!("{}: {} moves {}\"", rule.printed, unit, rolled));
        if let Some(inches) = inches.filter(|&inches| inches > Inches::whole(rolled)) {
            cx.faults()
                .breach(rule.id, say!("{} rolled {}, and moves {}", unit, rolled, inches))?;
        } else if inches.is_some_and(|inches| inches < Inches::whole(rolled)) {
            stop_short(cx, unit, rule.id);
        }
        let start = footing(cx, unit);
        self.displace(cx, unit, true, rolled)?;
        if let Some(journey) =
            Journey::since(cx, unit, start).filter(|_| !cx.facts().mentions(&INTO))
        {
            journey.keep_to(cx, unit, rolled, rule.id)?;
            if journey.is_backward(cx.muster.tolerance()) {
                cx.faults().gap(
                    rule.id,
                    say!("{} has to go forwards, and ends behind where it began", unit),
                )?;
            }
        }
        let side = cx.facts().number(SIDE.by(CHARGE)).unwrap_or(FRONT);
        self.run_into_enemies(cx, unit, side)
    }

    /// Rolls for a unit that was held back, and moves it on if it comes.
    pub(crate) fn arrive(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        self.set_off(cx, unit, Moved::Absent, MOVEMENT)?;
        let scene = self.unit_when(unit, Moment::Arriving);
        let changes = cx.rules().changes(Value::Arrival, &scene.situation());
        let Some(rule) = changes.by() else {
            return dead_end(cx, MOVEMENT, say!("no rule brings {} on to the table now", unit));
        };
        self.note(cx, unit, Chore::CheckedStupidity);
        self.note(cx, unit, Chore::CheckedAnimosity);
        cx.declared()?;
        let need = cx.rules().changed(&changes, 7);
        if need > 1 && !cx.rolls().passes(ROLL.by(rule.id), need as u8)? {
            if inches.is_some() || self.is_sent(cx, unit, true) {
                cx.faults().breach(rule.id, say!("{} failed its roll to arrive", unit))?;
            } else {
                return scene.happen(cx, Moment::Delayed);
            }
        }
        scene.happen(cx, Moment::Fielded)?;
        cx.working().fired(rule.id, say!("{}: {} arrives", rule.printed, unit));
        cx.set(self[unit].turn.moved, Moved::Normally as i32);

        self.relocate(cx, unit, true)?;
        self.within_reach(cx, unit, inches, 8, MOVEMENT)
    }
}
