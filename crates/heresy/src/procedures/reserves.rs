//! Reserves, Deep Strike and flyers.

use provost_engine::{Cuts, Cx, Flow, Inches, Party, UnitId, say};

use super::hits::modified;
use super::travel::Way;
use super::turn::Phase;
use crate::Heresy;
use crate::action::Gait;
use crate::core_rules::{FLYERS, RESERVES};
use crate::keys::{ASSIGNMENT, BY, ROLL};
use crate::model::Is;
use crate::squad::moved;
use crate::vocabulary::{Fact, Moment, Value};
use crate::witness::Context;

/// Values of `arrived`.
pub const OUTFLANKED: i32 = 2;
pub const DROPPED: i32 = 3;

/// Values of `called`.
pub const FAILED: i32 = 1;
const PASSED: i32 = 2;
const PASSED_UNLESS_OUTFLANKING: i32 = 3;
/// Values of `assignment`.
pub const STRIKE: i32 = 3;
pub const STRAFING: i32 = 4;

impl Heresy {
    /// A reserves roll by itself, which may fail.
    pub(crate) fn call_reserve(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.begin_reserves(cx, unit)?;
        if !cx.is(self[unit].in_reserve) {
            cx.faults().gap(RESERVES, say!("{} isn't in reserve", unit))?;
        }
        if cx.is(self[unit].turn.called) {
            cx.faults().repeated(RESERVES, say!("{} has already rolled this turn", unit))?;
        }
        cx.declared()?;
        let called = self.roll_for_reserves(cx, unit, None)?;
        let passed = called != FAILED;
        cx.reset(self[unit].turn.called, called);
        cx.working().result(
            RESERVES,
            if passed { say!("{} may arrive", unit) } else { say!("{} stays in reserve", unit) },
        );
        Ok(())
    }

    pub(crate) fn arrive(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        self.begin_reserves(cx, unit)?;
        let (squad, is_flyer) = (&self[unit], self.any(cx, unit, Is::FLYER));
        let waiting = cx.is(squad.in_reserve);
        // A flyer leaves the table again after each sortie.
        if !waiting && cx.is(squad.seen) && (!is_flyer || cx.is(squad.turn.arrived)) {
            cx.faults().breach(RESERVES, say!("{} is already on the table", unit))?;
        }
        let how = 1 + cx.facts().number(BY.by(RESERVES)).unwrap_or(0);
        self.check_entry(cx, unit, how)?;
        let passengers = self
            .passengers(cx, unit)
            .map(|passengers| self.band(cx, passengers))
            .unwrap_or_default();
        for member in self.band(cx, unit).into_iter().chain(passengers) {
            cx.reset(self[member].in_reserve, false);
            cx.reset(self[member].turn.arrived, how);
        }
        self.on_the_table(cx, unit, RESERVES)?;
        self.take_off_the_table(cx, unit);
        cx.reset(self.provoker, unit.stored());
        let assignment = cx.facts().number(ASSIGNMENT.by(FLYERS)).map_or(0, |index| index + 1);
        if assignment > 0 && !is_flyer {
            cx.faults().breach(FLYERS, say!("{} isn't a flyer, so it has no assignment", unit))?;
        }
        cx.reset(squad.turn.assignment, if is_flyer { assignment } else { 0 });
        cx.declared()?;
        let passed = match cx.get(squad.turn.called) {
            0 if !cx.facts().mentions(&ROLL) && (!waiting || !cx.is_complete()) => {
                cx.forks().trust();
                true
            }
            0 => self.roll_for_reserves(cx, unit, Some(how))? != FAILED,
            called => called == PASSED || called == PASSED_UNLESS_OUTFLANKING && how != OUTFLANKED,
        };
        if !passed {
            cx.faults()
                .breach(RESERVES, say!("{} failed its reserves roll and can't arrive", unit))?;
        }
        if is_flyer && (waiting || assignment > 0) {
            let sorties = cx.get(squad.sorties);
            cx.set(squad.sorties, (sorties + 1).min(3));
        }
        cx.working().step(RESERVES, say!("{} arrives, and counts as having moved", unit));
        if inches.is_some() {
            cx.set(squad.turn.moved, moved::MOVED);
        }
        let share = if assignment == STRAFING { 2 } else { 1 };
        self.travel(
            cx,
            unit,
            Way { rule: RESERVES, gait: Gait::Move, inches, is_slowed: true },
            |pace| Some((pace.movement? + share - 1) / share),
        )?;
        if how == DROPPED { self.check_deep_strike(cx, unit) } else { Ok(()) }
    }

    fn begin_reserves(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.own_turn(cx, unit)?;
        self.enter(cx, Phase::Reserves)
    }

    fn check_entry(&self, cx: &mut Cx, unit: UnitId, how: i32) -> Flow {
        let (context, arriving) = (self.arriving_by(how), Party::unit(unit).when(Moment::Arriving));
        let (value, way) = match how {
            OUTFLANKED => (Value::Outflank, "outflank"),
            DROPPED => (Value::DeepStrike, "make a Deep Strike"),
            _ => {
                return self.forbid(
                    cx,
                    Value::ArriveByEdge,
                    arriving,
                    None,
                    "come on from the table's edge",
                );
            }
        };
        let arriving = context.of(arriving);
        let Some(held) = cx.rules().given(value, &arriving) else {
            cx.rules()
                .nearest_rule(value, &arriving)
                .into_iter()
                .for_each(|near| cx.working().caused_by(near.id));
            return cx
                .faults()
                .breach(RESERVES, say!("no rule lets every model of {} {}", unit, way));
        };
        if how == DROPPED
            && cx.turns().round() == 1
            && cx.rules().given(Value::DeepStrikeEarly, &arriving).is_none()
        {
            cx.faults()
                .breach(held.id, say!("there is no Deep Strike in the first Battle Turn"))?;
        }
        if how == DROPPED
            && cx.muster.units().any(|other| cx.get(self[other].turn.arrived) == DROPPED)
            && cx.rules().given(Value::DeepStrikeAgain, &arriving).is_none()
        {
            cx.faults().breach(held.id, say!("only one unit makes a Deep Strike in a turn"))?;
        }
        Ok(())
    }

    fn arriving_by(&self, how: i32) -> Context<'_> {
        Context { fact: (how == OUTFLANKED).then_some(Fact::Outflanking), ..self.context() }
    }

    /// Gives a value of `called`. A flyer needs 1 more for each sortie that it has flown.
    fn roll_for_reserves(&self, cx: &mut Cx, unit: UnitId, how: Option<i32>) -> Flow<i32> {
        let (context, flanking) =
            (self.arriving_by(how.unwrap_or(0)), self.arriving_by(OUTFLANKED));
        let arriving = context.unit(unit, Moment::Arriving);
        let bonus = cx.rules().value(Value::ReservesRoll, 0, &arriving);
        let ask = ROLL.by(RESERVES).rerolled(cx.rules().reroll(Value::ReservesRolls, &arriving));
        if bonus >= 6 {
            cx.rolls().allow(ask);
            return Ok(PASSED);
        }
        let usual = 3 + cx.get(self[unit].sorties) as u8;
        let need = modified(usual, bonus);
        // A roll by itself doesn't say how the unit will come on.
        let to_outflank = match how {
            Some(_) => need,
            None => modified(
                usual,
                cx.rules()
                    .changes(Value::ReservesRoll, &flanking.unit(unit, Moment::Arriving))
                    .on(0),
            )
            .max(need),
        };
        let tally = cx.rolls().test(
            ask,
            1,
            need,
            if to_outflank > need { Cuts::NONE.at(to_outflank) } else { Cuts::NONE },
        )?;
        match [1, need, to_outflank].map(|face| tally.at_least(face) > 0) {
            [false, ..] => Err(cx.halt()),
            [_, false, _] => Ok(FAILED),
            [_, _, false] => Ok(PASSED_UNLESS_OUTFLANKING),
            _ => Ok(PASSED),
        }
    }

    /// Whether a unit that is marked as in reserve has come on inside, or as part of, another.
    pub(super) fn came_with_others(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let bearer = self.transport(cx, unit).unwrap_or_else(|| self.host(cx, unit));
        bearer != unit && !cx.is(self[bearer].in_reserve)
    }

    /// A flyer whose sorties the log follows leaves at the end of its turn.
    pub(super) fn recall_flyer(&self, cx: &mut Cx, unit: UnitId) {
        let squad = &self[unit];
        if cx.peek(squad.sorties) > 0 && cx.is(squad.turn.arrived) && cx.survives(unit) {
            cx.working().step(FLYERS, say!("{} returns to reserve", unit));
            cx.reset(squad.in_reserve, true);
            cx.positions().unplace(unit);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn a_roll_may_stand_apart_and_is_made_once() {
        let turn = "state tactical reserve\nturn 2 bo\nreserves tactical";
        check(&format!("{turn}\nroll: 3\narrive tactical 7"));
        check(&format!("{turn}\nroll: 3\narrive tactical 8  # breach"));
        check(&format!("{turn}\nroll: 2\narrive tactical  # breach: heresy.reserves"));
        check(&format!("{turn}\nroll: 2\nreserves tactical  # breach\nroll: 5"));
    }

    #[test]
    fn passengers_come_with_their_transport() {
        check(
            "state carrier reserve, tactical reserve, tactical embarked carrier\nturn 2 bo\narrive carrier\nroll: 4\ndisembark tactical 3",
        );
    }

    const RAPTOR: &str = "
        weapon cannon: R 48, FP 1, RS 8, AP 3, D 1, Mount (Centreline)
        unit raptor: ada, 1 gunship with cannon and bolter
        unit flak: bo, 1 legionary with krak
        state raptor reserve
        turn 1 ada";

    #[test]
    fn a_flyer_leaves_again_and_is_slower_to_return() {
        let sortie = format!("{RAPTOR}\narrive raptor 18\nassignment: strike\nroll: 3\nturn 1 bo");
        check(&format!("{sortie}\nshoot flak at raptor with krak  # breach\nhit: 1"));
        check(&format!("{sortie}\nturn 2 ada\narrive raptor  # breach\nroll: 3"));
        check(&format!("{sortie}\nturn 2 ada\nreserves raptor\nroll: 4\nturn 2 bo  # breach"));
    }

    #[test]
    fn a_flyer_that_may_not_come_on_is_not_faulted_for_staying_away() {
        check(&format!("player ada: No Fly Zone\n{RAPTOR}\nreserves raptor\nroll: 4\nturn 1 bo"));
    }

    #[test]
    fn its_assignment_sets_its_move_its_weapons_and_how_it_is_hit() {
        let sortie = |assignment: &str, rest: &str| {
            check(&format!("{RAPTOR}\narrive raptor 9\nassignment: {assignment}\nroll: 3\n{rest}"))
        };
        sortie("strike", "shoot raptor at tactical with cannon\nhit: 4\n=> nothing");
        sortie("drop", "shoot raptor at tactical with cannon  # breach: heresy.flyers\nhit: 1");
        sortie(
            "strafing",
            "shoot raptor at tactical with cannon\nhit: 3\nwound: 2\n=> tactical lost 1",
        );
        sortie("strafing", "intercept flak at raptor with krak\nhit: 3\npen: 1");
        sortie("drop", "intercept flak at raptor with krak\nhit: 4\n=> nothing");
        check(&format!("{RAPTOR}\narrive raptor 10  # breach\nassignment: strafing\nroll: 3"));
    }
}
