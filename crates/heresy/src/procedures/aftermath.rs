//! What units do once their combat is resolved. One that does nothing holds.

use provost_engine::{Cx, Flow, Inches, Party, UnitId, say};

use super::resolution::LOST;
use super::travel::Way;
use super::turn::Phase;
use crate::Heresy;
use crate::action::{Attack, Gait};
use crate::core_rules::{AFTERMATH, STATUSES};
use crate::keys::{RANGE, ROLL};
use crate::status::Status;
use crate::vocabulary::{Moment, Value};

/// Values of `aftermath`.
pub const FELL_BACK: i32 = 1;
pub const DISENGAGED: i32 = 2;
const FOLLOWED_UP: i32 = 3;

impl Heresy {
    pub(super) fn is_in_aftermath(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let is_late = cx.turns().phase() > Phase::Rout as usize;
        let is_waiting = cx.turns().active().is_some_and(|active| active != cx.muster[unit].player);
        // In a partial log, every other line of the combat may be missing.
        let may_be =
            || say!("this fits only if {} is leaving a combat that the log leaves out", unit);
        cx.turns().phase() >= Phase::Charge as usize
            || !cx.is_complete()
                && (is_late || is_waiting || cx.forks().suppose(2, AFTERMATH, may_be()) == 1)
    }

    fn begin_aftermath(&self, cx: &mut Cx, unit: UnitId, choice: i32) -> Flow {
        // A flight that is only supposed to be from a combat shows nothing about the phase.
        if cx.is_complete() || choice != FELL_BACK || cx.turns().phase() >= Phase::Charge as usize {
            self.enter(cx, Phase::Resolution)?;
        }
        self.on_the_table(cx, unit, AFTERMATH)?;
        let (host, turn) = (self.host(cx, unit), &self[unit].turn);
        let fought = cx.is(self[host].turn.step) || !self.opponents(cx, unit).is_empty();
        // Wiping the enemy out, or fighting only vehicles, leaves nothing to resolve.
        if !cx.is(self[host].turn.outcome) && (!fought || self.locked_with(cx, unit).is_some()) {
            cx.faults().gap(AFTERMATH, say!("{} has no resolved combat to act on", unit))?;
        }
        if cx.is(turn.aftermath) {
            cx.faults().repeated(AFTERMATH, say!("{} has already acted after its combat", unit))?;
        }
        if choice != FELL_BACK && self.has(cx, unit, Status::Routed) {
            cx.faults().breach(STATUSES, say!("{} is routed and has to fall back", unit))?;
        }
        cx.reset(turn.aftermath, choice);
        Ok(())
    }

    pub(super) fn begin_flight(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.begin_aftermath(cx, unit, FELL_BACK)?;
        if !self.has(cx, unit, Status::Routed) {
            self.forbid(
                cx,
                Value::FallBackByChoice,
                Party::unit(unit).when(Moment::FallingBack),
                None,
                "choose to fall back",
            )?;
            self.gain(cx, unit, Status::Routed)?;
        }
        for other in self.opponents(cx, unit) {
            self.band(cx, other)
                .into_iter()
                .for_each(|member| cx.reset(self[member].turn.broke, true));
            if self.counts_discounts(cx) {
                self.note_discount(cx, other, 0);
            }
        }
        self.break_off(cx, unit);
        Ok(())
    }

    pub(crate) fn disengage(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        self.begin_aftermath(cx, unit, DISENGAGED)?;
        if cx.get(self[unit].turn.outcome) != LOST
            && cx
                .rules()
                .given(Value::Disengage, &self.context().unit(unit, Moment::Sidestepping))
                .is_none()
        {
            cx.faults().gap(AFTERMATH, say!("only a unit that lost may disengage"))?;
        }
        self.unpinned(cx, unit)?;
        self.forbid(
            cx,
            Value::Disengage,
            Party::unit(unit).when(Moment::Sidestepping),
            None,
            "disengage",
        )?;
        self.break_off(cx, unit);
        cx.declared()?;
        self.travel(
            cx,
            unit,
            Way { rule: AFTERMATH, gait: Gait::Disengage, inches, is_slowed: true },
            |pace| pace.movement,
        )
    }

    pub(crate) fn consolidate(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        self.follow_up(cx, unit, None)?;
        self.forbid(
            cx,
            Value::Consolidate,
            Party::unit(unit).when(Moment::Sidestepping),
            None,
            "consolidate",
        )?;
        cx.declared()?;
        self.travel(
            cx,
            unit,
            Way { rule: AFTERMATH, gait: Gait::Consolidate, inches, is_slowed: false },
            |pace| pace.initiative,
        )
    }

    pub(crate) fn pursue(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow {
        let target = self.host(cx, target);
        self.follow_up(cx, unit, Some(target))?;
        self.unpinned(cx, unit)?;
        let (own, quarry) =
            (Party::unit(unit).when(Moment::Pursuing), Party::unit(target).when(Moment::Pursued));
        self.forbid(cx, Value::Pursue, own, Some(quarry), "pursue")?;
        cx.declared()?;
        let roll = cx.rolls().total(ROLL.by(AFTERMATH), 1)?;
        let initiative =
            self.paces(cx, unit, own.moments).iter().map(|pace| pace.initiative).max().flatten();
        let reach = roll
            + cx.faults().require(
                initiative,
                AFTERMATH,
                say!("{} has no I that can be read", unit),
            )?;
        let reach =
            reach + cx.rules().value(Value::Distance, 0, &self.context().of(own).against(quarry));
        let catches = match self.distance(cx, RANGE.by(AFTERMATH), unit, target)? {
            Some(range) => !range.is_over(cx, reach),
            None => {
                cx.forks().trust();
                cx.forks().option(2) == 1
            }
        };
        cx.working().step(
            AFTERMATH,
            say!(
                "{} runs {}\" and {} {}",
                unit,
                reach,
                if catches { "catches" } else { "loses" },
                target
            ),
        );
        if catches {
            self.engage(cx, unit, target, true);
        }
        self.relocate(cx, unit)?;
        match cx.rules().given(Value::DangerousTests, &self.context().of(own).against(quarry)) {
            Some(_) => self.brave_dangerous_ground(cx, unit),
            None => Ok(()),
        }
    }

    pub(super) fn begin_gun_down(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        cx.take_as_logged(attack.unit);
        let (own, quarry) = (
            Party::unit(attack.unit).when(Moment::Pursuing),
            Party::unit(attack.target).when(Moment::Pursued),
        );
        self.forbid(cx, Value::GunDown, own, Some(quarry), "gun down")?;
        self.follow_up(cx, attack.unit, Some(attack.target))
    }

    fn follow_up(&self, cx: &mut Cx, unit: UnitId, quarry: Option<UnitId>) -> Flow {
        self.begin_aftermath(cx, unit, FOLLOWED_UP)?;
        self.out_of_combat(cx, unit, AFTERMATH)?;
        if let Some(quarry) = quarry.filter(|&it| cx.get(self[it].turn.aftermath) != FELL_BACK) {
            cx.faults().gap(AFTERMATH, say!("{} didn't fall back from this combat", quarry))?;
        }
        Ok(())
    }

    fn unpinned(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        match self.has(cx, unit, Status::Pinned) {
            true => {
                cx.faults().breach(STATUSES, say!("{} is pinned and can't leave its place", unit))
            }
            false => Ok(()),
        }
    }
}
