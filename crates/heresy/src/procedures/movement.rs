//! Moving, standing still, arriving and falling back.

use provost_engine::{Bearing, Cx, Flow, Inches, Scope, UnitId, say};

use super::turn::Phase;
use crate::Heresy;
use crate::core_rules::{MOVEMENT, RESERVES, STATUSES};
use crate::keys::ROLL;
use crate::model::{Is, Model};
use crate::squad::moved;
use crate::status::Status;

impl Heresy {
    /// It only says what didn't happen, so it belongs to no phase.
    pub(crate) fn hold(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.own_turn(cx, unit)?;
        cx.take_as_logged(unit);
        self.on_the_table(cx, unit, MOVEMENT.id)?;
        if cx.get(self[unit].turn.moved) > moved::HELD || cx.is(self[unit].turn.arrived) {
            return cx.breach(MOVEMENT.id, say!("{} has already moved this turn", unit));
        }
        cx.step(MOVEMENT.id, say!("{} stays where it is", unit));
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
        self.begin_move(cx, unit, Phase::Move)?;
        let stays = inches == Some(Inches(0)) && !rush;
        for status in [Status::Pinned, Status::Routed] {
            if !stays && self.has(cx, unit, status) {
                if status == Status::Routed {
                    cx.hint("a routed unit moves by `fall-back UNIT`, with a `roll:`");
                }
                cx.breach(STATUSES.id, say!("{} is {} and can't move", unit, status.name()))?;
            }
        }
        if rush && self.any(cx, unit, Is::HEAVY) {
            cx.breach(MOVEMENT.id, say!("{} has Heavy models and can't Rush", unit))?;
        }
        if rush && self.any(cx, unit, Is::VEHICLE) && !self.any(cx, unit, Is::RAPID) {
            cx.breach(MOVEMENT.id, say!("{} isn't Rapid and can't Rush", unit))?;
        }
        let how = if stays {
            moved::HELD
        } else if rush {
            moved::RUSHED
        } else {
            moved::MOVED
        };
        cx.set(self[unit].turn.moved, how);
        cx.declared()?;
        let allowance = |model: &Model| match rush {
            false => model.movement,
            true if model.is.meets(Is::VEHICLE) => Some(model.movement? + 6),
            true => Some(
                model.movement? + model.initiative? + if model.is.meets(Is::LIGHT) { 2 } else { 0 },
            ),
        };
        self.check_distance(cx, unit, inches, allowance)
    }

    pub(crate) fn fall_back(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        self.begin_move(cx, unit, Phase::Rout)?;
        if !self.has(cx, unit, Status::Routed) {
            cx.breach(STATUSES.id, say!("{} isn't routed, so it doesn't fall back", unit))?;
        }
        cx.set(self[unit].turn.moved, moved::MOVED);
        cx.declared()?;
        let dice = if self.all(cx, unit, Is::CAVALRY) { 2 } else { 1 };
        let roll = cx.total(ROLL.by(STATUSES.id), dice)?;
        self.check_distance(cx, unit, inches, |model| Some(model.initiative? + roll))
    }

    pub(crate) fn arrive(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.own_turn(cx, unit)?;
        self.enter(cx, Phase::Reserves)?;
        cx.involve(Scope::Unit(unit), Bearing::MOVEMENT);
        let squad = &self[unit];
        let waiting = cx.is(squad.in_reserve);
        // A flyer leaves the table again after each sortie.
        let returns = self.any(cx, unit, Is::FLYER) && !cx.is(squad.turn.arrived);
        if !waiting && !returns && cx.is(squad.seen) {
            cx.breach(RESERVES.id, say!("{} is already on the table", unit))?;
        }
        cx.reset(squad.in_reserve, false);
        self.on_the_table(cx, unit, RESERVES.id)?;
        cx.reset(squad.turn.arrived, true);
        cx.reset(self.provoker, unit.stored());
        cx.declared()?;
        if !waiting && !cx.mentions(&ROLL) {
            cx.trust();
        } else if !cx.passes(ROLL.by(RESERVES.id), 3)? {
            cx.breach(RESERVES.id, say!("{} fails its reserves roll and can't arrive", unit))?;
        }
        cx.step(RESERVES.id, say!("{} arrives, and counts as having moved", unit));
        Ok(())
    }

    fn begin_move(&self, cx: &mut Cx, unit: UnitId, phase: Phase) -> Flow {
        self.own_turn(cx, unit)?;
        // Coming on from the table's edge is part of arriving.
        if cx.get(self.provoker) != unit.stored()
            || !cx.is(self[unit].turn.arrived)
            || cx.phase() > Phase::Move as usize
        {
            self.enter(cx, phase)?;
        }
        cx.involve(Scope::Unit(unit), Bearing::MOVEMENT);
        self.on_the_table(cx, unit, MOVEMENT.id)?;
        match cx.get(self[unit].turn.moved) {
            moved::NOT_SAID => {}
            moved::HELD if phase == Phase::Rout => {}
            moved::HELD => cx.breach(MOVEMENT.id, say!("{} was said to stay where it is", unit))?,
            _ => cx.breach(MOVEMENT.id, say!("{} has already moved this turn", unit))?,
        }
        if let Some(enemy) = self.locked_with(cx, unit) {
            cx.gap(MOVEMENT.id, say!("{} is locked in combat with {}", unit, enemy))?;
        }
        Ok(())
    }

    /// The stated distance is the farthest that any model went, so the fastest sets the limit.
    fn check_distance(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        inches: Option<Inches>,
        allowance: impl Fn(&Model) -> Option<i32>,
    ) -> Flow {
        let Some(inches) = inches else {
            cx.trust();
            cx.step(MOVEMENT.id, say!("{} moves", unit));
            return Ok(());
        };
        let most =
            self.living(cx, unit).iter().try_fold(0, |most, it| Some(allowance(it.1)?.max(most)));
        let most =
            cx.require(most, MOVEMENT.id, say!("{} lacks the M or I that sets its move", unit))?;
        if inches.rounded_up() > most {
            return cx.breach(MOVEMENT.id, say!("{} can move {}\", not {}", unit, most, inches));
        }
        cx.step(MOVEMENT.id, say!("{} moves {} of up to {}\"", unit, inches, most));
        Ok(())
    }

    /// Whether a unit gains the benefits of standing still in its own turn, or else why not.
    pub(crate) fn stood_still(&self, cx: &mut Cx, unit: UnitId) -> Result<(), &'static str> {
        let steady = self.all(cx, unit, Is::STABLE.or(Is::SUPER_HEAVY));
        match cx.get(self[unit].turn.moved) {
            moved::RUSHED => Err("the unit rushed"),
            _ if steady => Ok(()),
            _ if cx.is(self[unit].turn.arrived) => Err("the unit arrived this turn"),
            moved::MOVED => Err("the unit moved"),
            moved::NOT_SAID if !cx.is_complete() => {
                let why = say!("this fits only if {} moved, which the log doesn't say", unit);
                let moved = cx.suppose(2, MOVEMENT.id, why) == 1;
                // Every weapon of the attack has to agree.
                cx.set(self[unit].turn.moved, if moved { moved::MOVED } else { moved::HELD });
                if moved { Err("the unit moved") } else { Ok(()) }
            }
            _ => Ok(()),
        }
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
