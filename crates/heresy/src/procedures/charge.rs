//! Declaring a charge, and what comes of it.

use provost_engine::{Cx, Flow, Held, Inches, Part, Party, Situation, UnitId, say};

use super::charge_steps::{BARRED, FELL_SHORT, MET_AT_ONCE, ROLLED, ROLLED_ON_RESUMING};
use super::extras::Extra;
use super::measure::Gap;
use super::reserves::OUTFLANKED;

use super::turn::Phase;
use crate::Heresy;

use crate::core_rules::{CHARGES, STATUSES};
use crate::keys::{GAP, RANGE, ROLL, SIGHT};
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Quantity, Value};

const FARTHEST: i32 = 12;

/// In `measured`, that the charge has ended with no roll.
pub const ENDED: i32 = -1;

pub fn parties(unit: UnitId, target: UnitId) -> (Party, Party) {
    (Party::unit(unit).when(Moment::Charging), Party::unit(target).when(Moment::Charged))
}

impl Heresy {
    pub(crate) fn charge(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow {
        if cx.part() != Part::Rest {
            self.suppose_left(cx, unit);
        }
        let (unit, target) = (self.host_before(cx, unit), self.host_before(cx, target));
        if cx.part() != Part::Rest {
            self.declare_charge(cx, unit, target)?;
        }
        cx.declared()?;
        if self.band_size(cx, unit) == 0 || self.band_size(cx, target) == 0 {
            cx.rolls().allow(ROLL.by(CHARGES));
            cx.working().step(CHARGES, say!("one side is gone, so the charge ends"));
            return Ok(());
        }
        if cx.part() != Part::Rest && cx.awaits(Moment::Threatened, target) {
            let (own, theirs) = parties(unit, target);
            self.happen(cx, Moment::Threatened, &self.context().of(theirs).against(own))?;
        }
        let is_over = cx.get(self[unit].turn.measured) == ENDED;
        if is_over || cx.part() != Part::Opening && self.declines_to_roll(cx, unit, target) {
            cx.reset(self[unit].turn.measured, ENDED);
            cx.working().step(CHARGES, say!("{}'s charge ends with no roll", unit));
            return Ok(());
        }
        let gap = self.gap_after_set_up(cx, unit, target)?;
        let in_contact = gap.is_some_and(|gap| gap <= Inches(0));
        if in_contact && cx.part() != Part::Rest {
            cx.working().step(CHARGES, say!("the set-up move reaches {}", target));
            [unit, target].into_iter().for_each(|it| cx.reset(self[it].turn.volleyed, BARRED));
            cx.reset(self[unit].turn.charge_end, MET_AT_ONCE);
            let (own, theirs) = parties(unit, target);
            self.fault_a_skipped_step(cx, own, theirs, unit)?;
            self.fault_a_skipped_step(cx, theirs, own, unit)?;
        }
        if cx.part() == Part::Opening {
            // Where the set-up move ends isn't logged, so the volleys can't be measured.
            self.take_off_the_table(cx, unit);
            return Ok(());
        }
        let made = in_contact || self.roll_charge(cx, unit, target, gap)?;
        if made {
            self.engage(cx, unit, target, true);
        }
        self.close_in(cx, unit, target, made)?;
        cx.working().step(
            CHARGES,
            say!("{} {} {}", unit, if made { "reaches" } else { "falls short of" }, target),
        );
        let (context, (own, theirs)) = (self.context(), parties(unit, target));
        if !made {
            return self.happen(cx, Moment::ChargeFails, &context.of(own).against(theirs));
        }
        self.happen(cx, Moment::ChargeSucceeds, &context.of(own).against(theirs))?;
        self.happen(cx, Moment::Reached, &context.of(theirs).against(own))
    }

    fn declines_to_roll(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> bool {
        let (own, theirs) = parties(unit, target);
        cx.muster.could_change(Value::DeclineChargeRoll)
            && cx.facts().pool_size(ROLL.by(CHARGES)).is_none_or(|size| size == 0)
            && cx
                .rules()
                .given(Value::DeclineChargeRoll, &self.context().of(own).against(theirs))
                .is_some()
            && cx.forks().option(2) == 0
    }

    /// A charge that a rule has a unit make at once: the roll alone, or the set-up move alone.
    pub(super) fn charge_at_once(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        target: UnitId,
        is_rolled: bool,
        by: Held,
    ) -> Flow {
        let (unit, target) = (self.host(cx, unit), self.host(cx, target));
        self.free_to_move(cx, unit)?;
        self.forbid(cx, Value::Move, Party::unit(unit).when(Moment::Sidestepping), None, "move")?;
        let stated = [&GAP, &RANGE]
            .into_iter()
            .find_map(|key| cx.facts().length(key.by(by.id)))
            .map(|stated| stated.0);
        let gap = stated
            .or_else(|| self.measured(cx, unit, target).map(|measured| measured.either_way(cx)));
        let made = match gap {
            _ if is_rolled => self.roll_charge(cx, unit, target, gap)?,
            Some(gap) => gap <= Inches::whole(self.set_up_inches(cx, unit, target)?),
            None => {
                cx.forks().trust();
                cx.forks().option(2) == 0
            }
        };
        cx.working().fired(
            by.id,
            say!(
                "with {}, {} {} {}",
                by.printed,
                unit,
                if made { "reaches" } else { "falls short of" },
                target
            ),
        );
        self.take_off_the_table(cx, unit);
        if !made {
            return Ok(());
        }
        self.engage(cx, unit, target, true);
        cx.reset(self[unit].turn.charging, target.stored());
        cx.reset(self[target].turn.measured, ENDED);
        let in_order = !self.is_disordered(cx, unit, target);
        self.band(cx, unit)
            .into_iter()
            .for_each(|member| cx.reset(self[member].turn.impetus, in_order));
        let (own, theirs) = parties(unit, target);
        self.happen(cx, Moment::ChargeSucceeds, &self.context().of(own).against(theirs))
    }

    fn declare_charge(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow {
        let is_extra = self.take_extra(cx, unit, Extra::Charge).is_some();
        if !is_extra {
            self.own_turn(cx, unit)?;
            self.enter(cx, Phase::Charge)?;
        }
        if cx.muster[unit].player == cx.muster[target].player {
            cx.faults().foul(CHARGES, say!("{} and {} are on the same side", unit, target))?;
        }
        self.exposed(cx, unit, CHARGES)?;
        self.exposed(cx, target, CHARGES)?;
        self.out_of_combat(cx, unit, CHARGES)?;
        let (turn, context, (own, theirs)) =
            (&self[unit].turn, self.context(), parties(unit, target));
        let charging = context.of(own).against(theirs);
        self.forbid(cx, Value::Charge, own, Some(theirs), "make this charge")?;
        let bar = match () {
            () if self.is_a_hull(cx, unit) => Some("is a vehicle"),
            () if self.any(cx, target, Is::FLYER) => Some("has picked a flyer"),
            () if is_extra => None,
            () if cx.is(turn.charging) => Some("has already charged"),
            () => self.bar_to_a_charge(cx, &charging),
        };
        if let Some(why) = bar {
            cx.faults().breach(CHARGES, say!("{} {} and can't charge", unit, why))?;
        }
        for status in [Status::Pinned, Status::Routed] {
            if self.has(cx, unit, status) {
                cx.faults()
                    .breach(STATUSES, say!("{} is {} and can't charge", unit, status.name()))?;
            }
        }
        if cx.facts().number(SIGHT.by(CHARGES)) == Some(0)
            || self.is_surely_hidden(cx, unit, target)
        {
            cx.faults().breach(CHARGES, say!("{} can't see {}", unit, target))?;
        }
        let range = self.distance(cx, RANGE.by(CHARGES), unit, target)?;
        match range.map(|gap| Gap { inches: self.apparent(cx, gap.inches, theirs, own), ..gap }) {
            // A charge that a rule gives is rolled for at any distance.
            Some(range) if !is_extra && range.is_over(cx, FARTHEST) => {
                cx.faults().breach(
                    CHARGES,
                    say!("{} is {} away, and a charge reaches 12\"", target, range.inches),
                )?;
            }
            Some(_) => {}
            None => cx.forks().trust(),
        }
        cx.reset(turn.charging, target.stored());
        cx.reset(turn.measured, 0);
        cx.reset(turn.charge_end, 0);
        if cx.muster.could_read(Quantity::ModelsJustLost)
            || cx.muster.could_read(Quantity::WoundsJustLost)
        {
            for member in self.band(cx, unit).into_iter().chain(self.band(cx, target)) {
                cx.copy(cx.wounds(member), self[member].standing);
            }
        }
        cx.reset(self.provoker, unit.stored());
        let is_locked = self.locked_with(cx, target).is_some();
        let is_disordered = self.would_be_disordered(cx, unit, target);
        if cx.part() == Part::Opening {
            cx.reset(turn.disordered, is_disordered);
        }
        for member in self.band(cx, unit) {
            cx.reset(
                self[member].turn.volleyed,
                if is_locked || is_disordered { BARRED } else { 0 },
            );
        }
        for member in self.band(cx, target) {
            cx.reset(self[member].turn.attacked_by, unit.stored());
            cx.reset(self[member].turn.volleyed, if is_locked { BARRED } else { 0 });
        }
        Ok(())
    }

    /// How the way that a unit has moved this turn keeps it from charging.
    pub(crate) fn bar_to_a_charge(
        &self,
        cx: &mut Cx,
        charging: &Situation,
    ) -> Option<&'static str> {
        let unit = charging.own.unit;
        if self.has_rushed(cx, unit)
            && cx.rules().given(Value::ChargeAfterRushing, charging).is_none()
        {
            return Some("rushed");
        }
        let is_behind = cx.get(self[unit].turn.arrived) >= OUTFLANKED
            && cx.rules().given(Value::ChargeAfterArriving, charging).is_none();
        is_behind.then_some("came on behind the lines this turn")
    }

    /// A status that it gains in the volleys comes too late for that.
    pub(crate) fn is_disordered(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> bool {
        if cx.part() == Part::Rest {
            cx.get(self[unit].turn.disordered) == 1
        } else {
            self.would_be_disordered(cx, unit, target)
        }
    }

    fn would_be_disordered(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> bool {
        let usual = cx.get(self[unit].turn.disembarked) == 2 || self.has_any_status(cx, unit);
        let (own, theirs) = parties(unit, target);
        cx.rules().is_on(Value::Disordered, usual, &self.context().of(own).against(theirs)).0
    }

    pub(crate) fn has_anyone_charged(&self, cx: &mut Cx) -> bool {
        self.squads.iter().any(|squad| cx.is(squad.turn.charging))
    }

    /// Whether an enemy that a unit is engaged with has charged it this turn.
    pub(crate) fn was_charged(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let host = self.host(cx, unit);
        let has_charged = |cx: &mut Cx, enemy: UnitId| {
            cx.get(self[enemy].turn.charging) == host.stored()
                || cx.peek(self[enemy].turn.charging) == 0 && cx.is(self[enemy].turn.impetus)
        };
        self.opponents(cx, unit).into_iter().any(|enemy| has_charged(cx, enemy))
    }

    pub(crate) fn settle_charge(&self, cx: &mut Cx, unit: UnitId, target: UnitId) {
        let (unit, target) = (self.host_before(cx, unit), self.host_before(cx, target));
        if cx.part() == Part::Opening
            || cx.peek(self[unit].turn.measured) == ENDED
            || !cx.survives(unit)
            || !cx.survives(target)
        {
            return;
        }
        if cx.is(self[unit].engaged.cell(target.index())) {
            let in_order =
                !self.is_disordered(cx, unit, target) && cx.peek(self[unit].turn.disordered) != 2;
            self.band(cx, unit)
                .into_iter()
                .for_each(|member| cx.reset(self[member].turn.impetus, in_order));
            if cx.facts().mentions(&ROLL) && cx.peek(self[unit].turn.charge_end) != MET_AT_ONCE {
                let end = if cx.part() == Part::Rest { ROLLED_ON_RESUMING } else { ROLLED };
                cx.reset(self[unit].turn.charge_end, end);
            }
        } else {
            self.owe_at_once(cx, unit, Status::Stunned, CHARGES);
            cx.reset(self[unit].turn.charge_end, FELL_SHORT);
            // Shots may be written after a charge that is logged whole, but not after `resume`.
            if cx.part() == Part::Rest {
                cx.reset(self.provoker, 0);
            }
        }
    }
}

#[cfg(test)]
#[path = "charge_tests.rs"]
mod tests;
