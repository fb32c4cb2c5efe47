//! The Movement phase: moving, standing still, and the moves that are owed.

use provost_engine::{Cx, Flow, Inches, Party, UnitId, say};

use super::extras::Extra;
use super::travel::{Pace, Way};
use super::turn::Phase;
use crate::Heresy;
use crate::action::Gait;
use crate::core_rules::{MOVEMENT, RESERVES, STATUSES, TRANSPORTS};
use crate::model::Is;
use crate::squad::moved;
use crate::status::Status;
use crate::vocabulary::{Fact, Moment, Value};
use crate::witness::Context;

impl Heresy {
    /// It only says what didn't happen, so it belongs to no phase.
    pub(crate) fn hold(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.own_turn(cx, unit)?;
        cx.take_as_logged(unit);
        self.on_the_table(cx, unit, MOVEMENT)?;
        if cx.get(self[unit].turn.moved) > moved::HELD || cx.is(self[unit].turn.arrived) {
            return cx.faults().repeated(MOVEMENT, say!("{} has already moved this turn", unit));
        }
        cx.working().step(MOVEMENT, say!("{} stays where it is", unit));
        cx.set(self[unit].turn.moved, moved::HELD);
        Ok(())
    }

    pub(crate) fn advance(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        inches: Option<Inches>,
        rush: bool,
    ) -> Flow {
        if !rush && let Some(most) = self.take_extra(cx, unit, Extra::Move) {
            return self.move_again(cx, unit, inches, most);
        }
        let is_extra = !rush && self.take_extra(cx, unit, Extra::NormalMove).is_some();
        if is_extra {
            self.exposed(cx, unit, MOVEMENT)?;
        } else {
            self.begin_move(cx, unit, Phase::Move)?;
        }
        let (stays, gait) =
            (inches == Some(Inches(0)) && !rush, if rush { Gait::Rush } else { Gait::Move });
        let moving = Party::unit(unit).during(gait.moments());
        if !stays {
            let mover = moving.during(gait.moments().and_if(is_extra, Moment::Sidestepping));
            self.forbid(cx, Value::Move, mover, None, "move")?;
        }
        if rush {
            self.forbid(cx, Value::Rush, moving, None, "Rush")?;
        }
        let is_held_back =
            rush && cx.rules().given(Value::Rush, &self.context().of(moving)).is_none();
        for status in [Status::Pinned, Status::Routed] {
            if !stays && self.has(cx, unit, status) {
                if status == Status::Routed {
                    cx.faults().hint("a routed unit moves by `fall-back UNIT`, with a `roll:`");
                }
                cx.faults()
                    .breach(STATUSES, say!("{} is {} and can't move", unit, status.name()))?;
            }
        }
        if cx.get(self[unit].turn.arrived) == super::reserves::DROPPED {
            cx.faults().breach(RESERVES, say!("{} made a Deep Strike and can't move", unit))?;
        }
        if is_held_back
            && self.band(cx, unit).into_iter().any(|member| self.any(cx, member, Is::HEAVY))
        {
            let say = say!("{} has Heavy models and can't Rush", unit);
            if self.any(cx, unit, Is::HEAVY) {
                cx.faults().breach(MOVEMENT, say)?
            } else {
                cx.faults().gap(MOVEMENT, say)?
            }
        }
        if is_held_back && self.is_a_hull(cx, unit) && !self.any(cx, unit, Is::RAPID) {
            cx.faults().breach(MOVEMENT, say!("{} isn't Rapid and can't Rush", unit))?;
        }
        if rush && cx.is(self[unit].turn.unloaded) {
            cx.faults()
                .breach(TRANSPORTS, say!("a unit has left {} this turn, so it can't Rush", unit))?;
        }
        let how = if stays {
            moved::HELD
        } else if rush {
            moved::RUSHED
        } else {
            moved::MOVED
        };
        if !is_extra {
            cx.set(self[unit].turn.moved, how);
        }
        if let Some(inches) = inches.filter(|_| !is_extra && self[unit].last_move.is_some()) {
            cx.reset(self[unit].turn.inches, inches.rounded_up() + 1);
        }
        if !stays && !is_extra {
            cx.reset(self.provoker, unit.stored());
        }
        cx.declared()?;
        let allowance = |pace: Pace| match rush {
            false => pace.movement,
            true if pace.is.meets(Is::VEHICLE) && !self[unit].strides => Some(pace.movement? + 6),
            true => Some(
                pace.movement? + pace.initiative? + if pace.is.meets(Is::LIGHT) { 2 } else { 0 },
            ),
        };
        self.travel(cx, unit, Way { rule: MOVEMENT, gait, inches, is_slowed: true }, allowance)?;
        // A move that a rule has given is made even if it goes nowhere.
        if is_extra && stays {
            self.after_moving(cx, moving, Some(Fact::StoppedShort))
        } else {
            Ok(())
        }
    }

    /// A move that a rule has given, of up to `most` inches if that has been kept.
    fn move_again(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        inches: Option<Inches>,
        most: Option<i32>,
    ) -> Flow {
        self.exposed(cx, unit, MOVEMENT)?;
        let sidestepping = Party::unit(unit).when(Moment::Sidestepping);
        if inches != Some(Inches(0)) {
            self.free_to_move(cx, unit)?;
            self.forbid(cx, Value::Move, sidestepping, None, "move")?;
        }
        self.break_off(cx, unit);
        cx.declared()?;
        let way = Way { rule: MOVEMENT, gait: Gait::Reposition, inches, is_slowed: false };
        self.travel(cx, unit, way, |_| most)
    }

    /// `The enemy` is then any whose action the move answers.
    pub(super) fn after_moving(&self, cx: &mut Cx, party: Party, fact: Option<Fact>) -> Flow {
        if !cx.awaits(Moment::AfterMoving, party.unit) {
            return Ok(());
        }
        let enemy = UnitId::from_stored(cx.get(self.provoker))
            .filter(|&other| cx.muster[other].player != cx.muster[party.unit].player);
        self.happen(
            cx,
            Moment::AfterMoving,
            &Context { fact, ..self.context() }.of(party).against(enemy.map(Party::unit)),
        )
    }

    pub(super) fn destroy(&self, cx: &mut Cx, unit: UnitId) {
        (0..cx.muster[unit].size()).for_each(|index| cx.set(cx.wounds(unit).cell(index), 0));
    }

    pub(super) fn begin_move(&self, cx: &mut Cx, unit: UnitId, phase: Phase) -> Flow {
        self.own_turn(cx, unit)?;
        // Coming on from the table's edge is part of arriving.
        let is_arriving = cx.get(self.provoker) == unit.stored() && cx.is(self[unit].turn.arrived);
        if !is_arriving || cx.turns().phase() > Phase::Move as usize {
            self.enter(cx, phase)?;
        }
        self.exposed(cx, unit, MOVEMENT)?;
        match cx.get(self[unit].turn.moved) {
            moved::NOT_SAID => {}
            moved::HELD if phase == Phase::Rout => {}
            moved::HELD => {
                let say = say!("{} gave up its move, by holding or for a rule that it used", unit);
                cx.faults().breach(MOVEMENT, say)?
            }
            _ => cx.faults().repeated(MOVEMENT, say!("{} has already moved this turn", unit))?,
        }
        self.out_of_combat(cx, unit, MOVEMENT)
    }

    pub(crate) fn has_rushed(&self, cx: &mut Cx, unit: UnitId) -> bool {
        self.how_it_moved(cx, unit) == moved::RUSHED
    }

    /// A leader moves with its unit, unless it has a line of its own.
    fn how_it_moved(&self, cx: &mut Cx, unit: UnitId) -> i32 {
        match (cx.get(self[unit].turn.moved), self.host(cx, unit)) {
            (moved::NOT_SAID, host) if host != unit && cx.is_complete() => {
                cx.get(self[host].turn.moved)
            }
            (own, _) => own,
        }
    }

    /// In a mission, a routed unit has to fall back in its own turn, as a called flyer has to come.
    pub(super) fn fault_owed_moves(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let squad = &self[unit];
        if cx.peek(squad.turn.called) > super::reserves::FAILED
            && cx.is(squad.in_reserve)
            && self.any(cx, unit, Is::FLYER)
            && cx
                .rules()
                .denied(Value::ArriveByEdge, &self.context().unit(unit, Moment::Arriving))
                .is_none()
        {
            cx.faults().gap(
                RESERVES,
                say!("{} passed its reserves roll, and a flyer must then arrive", unit),
            )?;
        }
        let is_due = cx.peek(squad.must_flee) != 0 && cx.is(squad.must_flee);
        if is_due
            && cx.get(squad.turn.moved) <= moved::HELD
            && self.is_free_to_flee(cx, unit)
            // A reaction may have caught it in combat first.
            && !cx.is(squad.turn.outcome)
            && cx.get(squad.turn.rallied) < super::rally::EARLY
        {
            cx.faults()
                .gap(STATUSES, say!("{} began the turn routed and never fell back", unit))?;
        }
        cx.forget(squad.must_flee);
        let is_next = cx.turns().active().is_some_and(|active| active != cx.muster[unit].player);
        if self.mission.is_named() && is_next && cx.peek(squad.statuses[0]) != 0 && cx.is_complete()
        {
            let must = self.has(cx, unit, Status::Routed) && self.is_free_to_flee(cx, unit);
            cx.reset(squad.must_flee, must);
        }
        Ok(())
    }

    fn is_free_to_flee(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.survives(unit)
            && self.host(cx, unit) == unit
            && self.locked_with(cx, unit).is_none()
            && self.transport(cx, unit).is_none()
    }

    /// Keeps how far a unit went in the turn that ends, where that is beyond doubt.
    pub(super) fn keep_the_last_move(&self, cx: &mut Cx, unit: UnitId) {
        let Some(cell) = self[unit].last_move else { return };
        let turn = &self[unit].turn;
        let is_sure = cx.is_complete()
            && !cx.turns().opened_mid_turn()
            && [turn.moved, turn.arrived, turn.inches].into_iter().all(|cell| cx.is_certain(cell));
        let inches = match cx.peek(turn.moved) {
            _ if !is_sure => 0,
            ..=moved::HELD if cx.peek(turn.arrived) == 0 => 1,
            _ => cx.peek(turn.inches),
        };
        cx.reset(cell, inches);
    }

    /// The inches that a unit moved in the turn before this one, if they are known.
    pub(crate) fn last_move(&self, cx: &mut Cx, unit: UnitId) -> Option<i32> {
        self[unit].last_move?;
        let (mut farthest, host) = (0, self.host(cx, unit));
        for member in [unit, host] {
            farthest = farthest
                .max(Some(cx.get(self[member].last_move?) - 1).filter(|&inches| inches >= 0)?);
        }
        Some(farthest)
    }

    /// Whether a unit gains the benefits of standing still in its own turn.
    pub(crate) fn stood_still(&self, cx: &mut Cx, unit: UnitId) -> bool {
        match self.all(cx, unit, Is::STABLE.or(Is::SUPER_HEAVY)) {
            true => !self.has_rushed(cx, unit),
            false => !cx.is(self[unit].turn.arrived) && self.movement_of(cx, unit) <= moved::HELD,
        }
    }

    /// How a unit has moved this turn. A partial log may have left a move out.
    pub(crate) fn movement_of(&self, cx: &mut Cx, unit: UnitId) -> i32 {
        let how = self.how_it_moved(cx, unit);
        if how != moved::NOT_SAID || cx.is_complete() {
            return how;
        }
        let why = say!("this fits only if {} moved, which the log doesn't say", unit);
        let how =
            if cx.forks().suppose(2, MOVEMENT, why) == 1 { moved::MOVED } else { moved::HELD };
        // Every weapon of the attack has to agree.
        cx.set(self[unit].turn.moved, how);
        how
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn a_move_is_up_to_m_and_a_rush_adds_initiative() {
        check("turn 1 bo\nmove tactical 7\nrush guard 10");
        check("turn 1 bo\nmove tactical 7.1  # breach: heresy.movement");
        check("turn 1 bo\nrush tactical 12  # breach: heresy.movement");
        check("turn 1 bo\nmove tactical 3\nmove tactical 3  # breach: heresy.movement");
    }

    #[test]
    fn heavy_models_and_ordinary_vehicles_do_not_rush() {
        check(
            "model brute: Infantry (Heavy), M 6, I 4, W 1
             model scout: Infantry (Light), M 7, I 4, W 1
             model racer: Vehicle (Rapid), M 14, HP 3
             unit brutes: bo, 2 brute
             unit scouts: bo, 2 scout
             unit speeder: bo, 1 racer
             turn 1 bo
             rush brutes 7    # breach
             rush carrier 13  # breach
             rush scouts 13
             rush speeder 20",
        );
    }

    #[test]
    fn pinned_and_routed_units_make_no_ordinary_move() {
        check("state tactical pinned\nturn 2 bo\nmove tactical 1  # breach: heresy.statuses");
        check("# partial\nstate tactical pinned\nturn 2 bo\nmove tactical 1  # unchecked");
        check("state tactical routed\nturn 2 bo\nmove tactical 1  # breach");
        check("state tactical routed\nturn 2 bo\nfall-back tactical 7\nroll: 3");
        check("state tactical routed\nturn 2 bo\nfall-back tactical 8  # breach\nroll: 3");
    }

    #[test]
    fn a_unit_that_the_log_put_in_reserve_rolls_to_arrive() {
        check("turn 2 bo\narrive tactical");
        check("state tactical reserve\nturn 2 bo\narrive tactical\nroll: 3\nmove tactical 6");
        check("state tactical reserve\nturn 2 bo\narrive tactical  # breach\nroll: 2");
        check("state tactical reserve\nturn 2 bo\narrive tactical  # unchecked");
        check("state tactical reserve\nturn 2 bo\nmove tactical 2  # breach: heresy.reserves");
        check("turn 1 bo\nmove tactical\nturn 2 ada\nturn 2 bo\narrive tactical  # breach");
    }
}
