//! Losing a status by a check or a repair.

use provost_engine::{Cx, Flow, Held, Party, Possible, UnitId, Witness, say};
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

/// A unit that can lend a value to a friend's early rally.
struct Helper {
    unit: UnitId,
    /// How many it can answer in a turn.
    calls: i32,
    /// The groups whose values it can lend.
    groups: Vec<usize>,
}

impl Heresy {
    pub(crate) fn rally(&self, cx: &mut Cx, unit: UnitId, status: Status) -> Flow {
        let context = self.context();
        let is_out_of_turn = cx
            .rules()
            .given(Value::RallyOutOfTurn, &context.unit(unit, Moment::Rallying))
            .is_some()
            && cx.turns().active() != Some(cx.muster[unit].player);
        if !is_out_of_turn {
            self.own_turn(cx, unit)?;
        }
        self.exposed(cx, unit, RALLY)?;
        let unit = self.host(cx, unit);
        // It may be that, or the End phase's own in a turn with nothing else to log.
        let may_be_early = !is_out_of_turn && self.can_rally_early(cx, unit, status);
        let early = may_be_early && cx.forks().option(2) == 0;
        let is_wrong = !is_out_of_turn && !early && self.is_wrongly_early(cx, unit);
        if !is_out_of_turn {
            self.enter(cx, if early || is_wrong { Phase::Start } else { Phase::Statuses })?;
        }
        if !self.has(cx, unit, status) {
            cx.faults().breach(RALLY, say!("{} isn't {}", unit, status.name()))?;
        }
        let is_vehicle = self.any(cx, unit, Is::VEHICLE);
        let tried = cx.get(self[unit].turn.rallied);
        let made = (tried & !EARLY).count_ones() as i32;
        // A vehicle's tests are only counted, since they may all be for one status.
        let this = if early {
            EARLY
        } else if is_vehicle {
            1 << made.min(3)
        } else {
            status.bit()
        };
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
        if may_be_early {
            self.call_for_help(cx, unit, status, early)?;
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

    /// Whether a rule allows a rally before anything else in the turn.
    pub(crate) fn can_rally_early(&self, cx: &mut Cx, unit: UnitId, status: Status) -> bool {
        let context = Context { status: Some(status), ..self.context() };
        cx.muster.could_change(Value::RallyEarly)
            && cx.turns().phase() == Phase::Start as usize
            && !cx.is(self[unit].turn.rallied)
            && cx.rules().given(Value::RallyEarly, &context.unit(unit, Moment::Rallying)).is_some()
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

    /// The ways in which a unit's early rally borrows a value: from a commander, and from a vox.
    fn ways_to_call(&self, cx: &mut Cx, unit: UnitId, status: Option<Status>) -> [Option<Held>; 2] {
        let context = Context { status, ..self.context() };
        let rallying = context.of(Party::unit(unit).when(Moment::Rallying).when(Moment::Checking));
        [Value::RalliesOnCommander, Value::RalliesOnVox]
            .map(|value| cx.rules().given(value, &rallying))
    }

    /// The friends on the table that could answer such a call.
    fn helpers(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        [commander, vox]: [Option<Held>; 2],
    ) -> Vec<Helper> {
        let (muster, context, mut all) = (cx.muster, self.context(), Vec::new());
        for friend in muster.units().filter(|&other| muster[other].player == muster[unit].player) {
            let answers = |cx: &mut Cx, party: Party| {
                vox.is_some() && cx.rules().given(Value::AnswersVox, &context.of(party)).is_some()
            };
            let has_a_vox = answers(cx, Party::unit(friend));
            let may_command = commander.is_some() && self[friend].can_be(Is::COMMAND);
            if !has_a_vox && !may_command || !context.is_on_the_table(cx, friend) {
                continue;
            }
            let (mut helper, mut voxes) =
                (Helper { unit: friend, calls: 0, groups: Vec::new() }, 0);
            for (group, model, count) in self.living(cx, friend) {
                let commands = may_command && model.is.meets(Is::COMMAND);
                helper.calls += if commands { count } else { 0 };
                voxes += if answers(cx, Party::group(friend, group)) { count } else { 0 };
                helper.groups.extend((commands || has_a_vox).then_some(group));
            }
            // A vox on a unit's own line is one vox.
            helper.calls += if voxes == cx.alive(friend) { 1 } else { voxes };
            all.push(helper);
        }
        all
    }

    /// Each commander and each vox answers once a turn. A log doesn't say which does, so the calls
    /// are counted. So is a rally read as the End phase's: the next one may take the phase from one
    /// reading and the count from the other.
    fn call_for_help(&self, cx: &mut Cx, unit: UnitId, status: Status, early: bool) -> Flow {
        let ways = self.ways_to_call(cx, unit, Some(status));
        let (kind, by) = match ways {
            [Some(by), None] => (1, by),
            [None, Some(by)] => (2, by),
            _ => return Ok(()),
        };
        let muster = cx.muster;
        let friends = muster.units().filter(|&other| muster[other].player == muster[unit].player);
        let made =
            friends.filter(|&friend| cx.get(self[friend].turn.hailed) == kind).count() as i32;
        cx.reset(self[unit].turn.hailed, kind);
        if early
            && made > 0
            && made >= self.helpers(cx, unit, ways).iter().map(|helper| helper.calls).sum()
        {
            let say = say!("every model that could answer a {} has done so this turn", by.printed);
            cx.faults().repeated(by.id, say)?;
        }
        Ok(())
    }

    fn passes_early(&self, cx: &mut Cx, check: Check, is_vehicle: bool) -> Flow<bool> {
        let ways = self.ways_to_call(cx, check.unit.unit, check.status);
        if ways == [None; 2] {
            return if is_vehicle { self.repairs(cx, check) } else { self.passes_check(cx, check) };
        }
        let helpers = self.helpers(cx, check.unit.unit, ways);
        let is_free = |helper: &&Helper| cx.get(self[helper.unit].turn.answered) < helper.calls;
        let free: Vec<&Helper> = helpers.iter().filter(is_free).collect();
        // With none free, the call has been faulted already.
        let able = if free.is_empty() { helpers.iter().collect() } else { free };
        let mut all: SmallVec<[Basis; 4]> = SmallVec::new();
        for Helper { unit, groups, .. } in able {
            let basis = |&group: &usize| {
                Some((Party::group(*unit, group), check.nerve.of(&self[*unit].models[group])?))
            };
            all.extend(self.distinct(cx, check.nerve, groups.iter().filter_map(basis).collect()));
        }
        all.sort_by_key(|basis| std::cmp::Reverse(basis.1));
        let basis = all.get(cx.forks().option(all.len())).copied();
        let why = say!("no model that could answer has a {} that can be read", check.nerve.name());
        let basis = cx.faults().require(basis, RALLY, why)?;
        let answered = self[basis.0.unit].turn.answered;
        let calls = (cx.get(answered) + 1).min(3);
        cx.set(answered, calls);
        self.passes_on(cx, check, basis)
    }

    fn repairs(&self, cx: &mut Cx, check: Check) -> Flow<bool> {
        let context = Context { status: check.status, ..self.context() };
        let need = cx.rules().value(Value::RepairScore, REPAIR, &context.of(check.unit));
        cx.rolls().passes(ROLL.by(RALLY), need as u8)
    }
}
