//! Losing a status by a check or a repair.

use provost_engine::{Cx, Flow, Party, Possible, UnitId, say};
use smallvec::SmallVec;

use super::checks::{Basis, Check};
use super::turn::Phase;
use crate::Heresy;
use crate::core_rules::RALLY;
use crate::keys::ROLL;
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};
use crate::witness::Context;

/// In `rallied`, the bit of a rally made in the Start phase.
pub const EARLY: i32 = 16;

/// The score on which a vehicle loses a status, unless a rule lowers it.
pub const REPAIR: i32 = 6;

impl Heresy {
    pub(crate) fn rally(&self, cx: &mut Cx, unit: UnitId, status: Status) -> Flow {
        self.own_turn(cx, unit)?;
        self.exposed(cx, unit, RALLY)?;
        let unit = self.host(cx, unit);
        let early = self.can_rally_early(cx, unit, status);
        let is_wrong = !early && self.is_wrongly_early(cx, unit);
        self.enter(cx, if early || is_wrong { Phase::Start } else { Phase::Statuses })?;
        if !self.has(cx, unit, status) {
            cx.faults().breach(RALLY, say!("{} isn't {}", unit, status.name()))?;
        }
        let is_vehicle = self.any(cx, unit, Is::VEHICLE);
        let (tried, this) =
            (cx.get(self[unit].turn.rallied), if early { EARLY } else { status.bit() });
        let (made, context) = ((tried & !EARLY).count_ones() as i32, self.context());
        if tried & this != 0
            || is_vehicle
                && !early
                && made > 0
                && made
                    >= cx.rules().value(Value::Repairs, 1, &context.unit(unit, Moment::Rallying))
        {
            cx.faults().repeated(RALLY, say!("{} has already tried that this turn", unit))?;
        }
        cx.set(self[unit].turn.rallied, tried | this);
        if early {
            self.hail_a_commander(cx, unit, status)?;
        }
        cx.declared()?;
        let check = Check::against(unit, status, RALLY).when(Moment::Rallying);
        let passed = match early {
            true => self.passes_early(cx, check, is_vehicle)?,
            _ if is_vehicle => self.repairs(cx, check)?,
            _ => self.passes_check(cx, check)?,
        };
        if passed && is_wrong {
            cx.faults()
                .breach(RALLY, say!("no rule lets {} rally in the Start phase here", unit))?;
        }
        if passed {
            self.lose(cx, unit, status);
        }
        Ok(())
    }

    /// A rally before anything else in the turn may be one that a rule allows then, or the End
    /// phase's own in a turn with nothing else to log.
    pub(crate) fn can_rally_early(&self, cx: &mut Cx, unit: UnitId, status: Status) -> bool {
        let context = Context { status: Some(status), ..self.context() };
        cx.muster.could_change(Value::RallyEarly)
            && cx.turns().phase() == Phase::Start as usize
            && !cx.is(self[unit].turn.rallied)
            && cx.rules().given(Value::RallyEarly, &context.unit(unit, Moment::Rallying)).is_some()
            && cx.forks().option(2) == 0
    }

    /// Whether a rally may be meant as an early one, which the unit's rule doesn't allow here. That
    /// is one mistake, and doesn't also take the turn on to its End phase.
    fn is_wrongly_early(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let has_a_way = |(_, possible)| matches!(possible, Possible::Change(value, _) if value == Value::RallyEarly.id());
        cx.muster.could_change(Value::RallyEarly)
            && cx.turns().phase() == Phase::Start as usize
            && cx.muster.possible(unit).into_iter().any(has_a_way)
            && cx
                .rules()
                .given(Value::RallyEarly, &self.context().unit(unit, Moment::Rallying))
                .is_none()
            && cx.forks().option(2) == 0
    }

    /// Each commander lends its value once a turn. A log doesn't say which does, so they are counted.
    fn hail_a_commander(&self, cx: &mut Cx, unit: UnitId, status: Status) -> Flow {
        let context = Context { status: Some(status), ..self.context() };
        let rallying = context.unit(unit, Moment::Rallying);
        let Some(by) = cx.rules().given(Value::RalliesOnCommander, &rallying) else {
            return Ok(());
        };
        if cx.rules().given(Value::RalliesOnVox, &rallying).is_some() {
            return Ok(());
        }
        let muster = cx.muster;
        let friends =
            || muster.units().filter(|&other| muster[other].player == muster[unit].player);
        let hailed = friends().filter(|&friend| cx.is(self[friend].turn.hailed)).count() as i32;
        cx.reset(self[unit].turn.hailed, true);
        let mut commanders = 0;
        for friend in friends().filter(|&friend| hailed > 0 && self[friend].can_be(Is::COMMAND)) {
            if !cx.is(self[friend].in_reserve) {
                let groups = self.living(cx, friend).into_iter();
                commanders += groups
                    .filter(|group| group.1.is.meets(Is::COMMAND))
                    .map(|group| group.2)
                    .sum::<i32>();
            }
        }
        if hailed > 0 && hailed >= commanders {
            cx.faults().repeated(
                by.id,
                say!("every commander has already answered a {} this turn", by.printed),
            )?;
        }
        Ok(())
    }

    fn passes_early(&self, cx: &mut Cx, check: Check, is_vehicle: bool) -> Flow<bool> {
        let (muster, context, unit) = (cx.muster, self.context(), check.unit.unit);
        let [on_commander, on_vox] = [Value::RalliesOnCommander, Value::RalliesOnVox]
            .map(|value| cx.rules().given(value, &context.of(check.unit)).is_some());
        if !on_commander && !on_vox {
            return if is_vehicle { self.repairs(cx, check) } else { self.passes_check(cx, check) };
        }
        let mut all: SmallVec<[Basis; 4]> = SmallVec::new();
        for friend in muster.units().filter(|&other| muster[other].player == muster[unit].player) {
            let answers = on_vox
                && cx.rules().given(Value::AnswersVox, &context.of(Party::unit(friend))).is_some();
            if (answers || on_commander && self.any(cx, friend, Is::COMMAND))
                && !cx.is(self[friend].in_reserve)
            {
                let commanders = self
                    .living(cx, friend)
                    .into_iter()
                    .filter(|group| answers || group.1.is.meets(Is::COMMAND));
                all.extend(commanders.filter_map(|group| {
                    Some((Party::group(friend, group.0), check.nerve.of(group.1)?))
                }));
            }
        }
        let all = self.distinct(cx, check.nerve, all);
        let basis = all.get(cx.forks().option(all.len())).copied();
        let basis = cx.faults().require(
            basis,
            RALLY,
            say!("no model that could answer has a {} that can be read", check.nerve.name()),
        )?;
        self.passes_on(cx, check, basis)
    }

    fn repairs(&self, cx: &mut Cx, check: Check) -> Flow<bool> {
        let context = Context { status: check.status, ..self.context() };
        let need = cx.rules().value(Value::RepairScore, REPAIR, &context.of(check.unit));
        cx.rolls().passes(ROLL.by(RALLY), need as u8)
    }
}
