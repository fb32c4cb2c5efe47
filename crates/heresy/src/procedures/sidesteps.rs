//! The core reactions that aren't a shooting attack.

use provost_engine::{Cx, Flow, Inches, Party, RuleId, UnitId, say};

use super::checks::{Check, Nerve};
use super::extras::Extra;
use super::measure::Gap;
use super::scene::{Progress, Scene, Shot};
use super::travel::Way;
use super::turn::Phase;
use crate::Heresy;
use crate::action::{Fighter, Gait, Occasion};
use crate::core_rules::{DEATH_OR_GLORY, EVADE, NULLIFY, REPOSITION, STATUSES};
use crate::keys::{RANGE, SIGHT};
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Use, Value};

impl Heresy {
    fn begin_sidestep(&self, cx: &mut Cx, unit: UnitId, rule: RuleId) -> Flow {
        self.exposed(cx, unit, rule)?;
        self.out_of_combat(cx, unit, rule)?;
        let enemy = UnitId::from_stored(cx.get(self.provoker));
        self.spend_reaction(
            cx,
            Party::unit(unit),
            enemy,
            if rule == DEATH_OR_GLORY { Occasion::DeathOrGlory } else { Occasion::Reaction },
        )
    }

    fn step_aside(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>, rule: RuleId) -> Flow {
        if self.has(cx, unit, Status::Pinned) {
            cx.faults().breach(STATUSES, say!("{} is pinned and can't move", unit))?;
        }
        self.forbid(cx, Value::Move, Party::unit(unit).when(Moment::Sidestepping), None, "move")?;
        if self.is_a_hull(cx, unit) {
            cx.faults().breach(rule, say!("{} has no Initiative to move by", unit))?;
            return Err(cx.halt());
        }
        cx.declared()?;
        // Reposition goes by the printed value, whatever has lowered it since.
        let printed = self
            .band(cx, unit)
            .into_iter()
            .flat_map(|it| self.living(cx, it))
            .map(|it| it.1.initiative)
            .max()
            .flatten();
        self.travel(
            cx,
            unit,
            Way { rule, gait: Gait::Reposition, inches, is_slowed: false },
            |_| printed,
        )
    }

    pub(crate) fn reposition(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        self.begin_sidestep(cx, unit, REPOSITION)?;
        let mover = UnitId::from_stored(cx.get(self.provoker))
            .filter(|_| cx.turns().phase() <= Phase::Move as usize);
        let mover = mover.filter(|&it| cx.get(self[it].turn.arrived) != super::reserves::DROPPED);
        match mover {
            None if cx.turns().opened_mid_turn() && !cx.turns().has_begun() => cx.forks().trust(),
            None => cx
                .faults()
                .gap(REPOSITION, say!("{} can do this only when an enemy has just moved", unit))?,
            Some(mover) => match self.distance(cx, RANGE.by(REPOSITION), unit, mover)?.map(|gap| {
                let (mover, own) = (
                    Party::unit(mover).when(Moment::Moving),
                    Party::unit(unit).when(Moment::Reacting),
                );
                Gap { inches: self.apparent(cx, gap.inches, mover, own), ..gap }
            }) {
                Some(range) if range.is_over(cx, 12) => {
                    cx.faults().gap(REPOSITION, say!("{} is over 12\" from {}", mover, unit))?
                }
                Some(_) => {}
                None => cx.forks().trust(),
            },
        }
        if cx.facts().number(SIGHT.by(REPOSITION)) == Some(0) {
            cx.faults().breach(REPOSITION, say!("{} can't see the enemy that moved", unit))?;
        }
        self.step_aside(cx, unit, inches, REPOSITION)
    }

    pub(crate) fn evade(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        self.begin_sidestep(cx, unit, EVADE)?;
        let charger = cx.get(self[unit].turn.attacked_by);
        if charger == 0
            || charger != cx.get(self.provoker)
            || cx.turns().phase() != Phase::Charge as usize
        {
            cx.faults().gap(EVADE, say!("{} can do this only when it is being charged", unit))?;
        }
        if let Some(charger) = UnitId::from_stored(charger) {
            self.fault_a_late_reaction(cx, charger, EVADE)?;
        }
        if !self.all(cx, unit, Is::LIGHT.or(Is::CAVALRY)) {
            cx.faults().breach(EVADE, say!("only Light models and Cavalry can Evade"))?;
        }
        self.step_aside(cx, unit, inches, EVADE)
    }

    pub(crate) fn death_or_glory(&self, cx: &mut Cx, hero: &Fighter, vehicle: UnitId) -> Flow {
        let (model, rule) = (hero.model, DEATH_OR_GLORY);
        self.begin_sidestep(cx, model.unit, rule)?;
        self.on_the_table(cx, vehicle, rule)?;
        let host = self.host(cx, model.unit);
        if cx.get(self[host].turn.attacked_by) != vehicle.stored()
            || cx.turns().phase() != Phase::Move as usize
        {
            cx.faults().gap(
                rule,
                say!("{} can do this only when {} has just driven through it", model.unit, vehicle),
            )?;
        }
        let weapon = self.wielded(cx, hero, false)?;
        let shot = match weapon.filter(|&weapon| !self[weapon].is_melee) {
            Some(weapon) => Shot {
                profile: Some(weapon),
                group: Some(cx.muster[model.unit].models[model.index]),
                model: Some(model.index),
                ..Shot::plain(weapon, model.unit, vehicle, self[weapon].stats)
            },
            None => self.blow(cx, model, weapon, vehicle),
        };
        cx.declared()?;
        let (progress, occasion) = (&mut Progress::default(), Occasion::DeathOrGlory);
        let mut scene = Scene { game: self, cx, occasion, shot, victim: vehicle, progress };
        if weapon.is_none_or(|weapon| self[weapon].is_melee) {
            scene.settle_blows();
        }
        scene.land_plain(vehicle, 1);
        scene.resolve_batches()?;
        self.finish_attack(cx, vehicle, occasion, progress)?;
        if cx.survives(vehicle) && !self.has(cx, vehicle, Status::Pinned) {
            cx.set(cx.wounds(model.unit).cell(model.index), 0);
            cx.working().step(rule, say!("{} rolls on, over {}", vehicle, model));
        }
        Ok(())
    }

    /// The check is helped or hindered by the difference between the two psykers' Willpower.
    pub(crate) fn nullify(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.begin_sidestep(cx, unit, NULLIFY)?;
        cx.forks().trust();
        cx.declared()?;
        let check = Check::of(Party::unit(unit), Nerve::Willpower, NULLIFY);
        let basis = self.best_basis(cx, &check)?;
        let (muster, player) = (cx.muster, cx.muster[unit].player);
        let casters = muster.units().filter(|&other| {
            muster[other].player != player && !muster.usable(other, Use::Power).is_empty()
        });
        let mut rivals: Vec<i32> = casters
            .flat_map(|other| &self[other].models)
            .filter_map(|model| model.willpower)
            .collect();
        rivals.sort_unstable();
        rivals.dedup();
        let bonus = rivals.get(cx.forks().option(rivals.len())).map_or(0, |rival| basis.1 - rival);
        if !self.roll_check(cx, Check { bonus, ..check }, basis, false)?.passed {
            return Ok(());
        }
        // A curse that the log doesn't aim may have been on any unit.
        let cursed = UnitId::from_stored(cx.get(self.cursed)).map(|cursed| self.band(cx, cursed));
        let is_spared = |other: &UnitId| {
            cursed.as_ref().map_or(muster[*other].player == player, |band| band.contains(other))
        };
        for friend in muster.units().filter(is_spared) {
            self[friend]
                .extras
                .cell(Extra::FallBack)
                .into_iter()
                .for_each(|cell| cx.reset(cell, 0));
            self.happen(cx, Moment::Nullified, &self.context().of(Party::unit(friend)))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn a_unit_repositions_by_its_initiative_when_an_enemy_moves_near() {
        let turn = "unit foe: ada, 5 legionary\nturn 1 ada";
        check(&format!("{turn}\nmove foe 6\nreposition tactical 4\nrange: 12"));
        check(&format!("{turn}\nmove foe 6\nreposition tactical 5  # breach: heresy.reposition"));
        check(&format!("{turn}\nmove foe 6\nreposition tactical 4  # breach\nrange: 13"));
        check(&format!("{turn}\nhold foe\nreposition tactical 4  # breach"));
        check(&format!("{turn}\nmove foe 6\nreposition carrier 1  # breach"));
    }

    #[test]
    fn only_light_troops_evade() {
        let turn = "model scout: Infantry (Light), I 4, W 1\nunit scouts: bo, 5 scout\nunit foe: ada, 5 legionary\nturn 1 ada";
        let failed = "resume\ngap: 7\nroll: 6 6\ncheck foe stunned\nroll: 2";
        check(&format!("{turn}\ncharge foe at scouts\nrange: 6\nevade scouts 4\n{failed}"));
        check(&format!(
            "{turn}\ncharge foe at tactical\nrange: 6\nevade tactical 4  # breach: heresy.evade\n{failed}"
        ));
    }

    #[test]
    fn death_or_glory_stops_the_vehicle_or_costs_the_model() {
        let stand = "weapon bomb: IM -3, AM 1, SM 9, AP 2, D 5
                     unit tank: ada, 1 rhino
                     unit brave: bo, 5 legionary with bomb
                     turn 1 ada
                     move tank 9
                     drive tank through brave
                       hits: 1
                       wound: 1
                     death-or-glory brave.2 at tank with bomb";
        check(&format!("{stand}\npen: 4\n=> tank took 5, brave lost 0"));
        check(&format!("{stand}\npen: 3\nglance: 3\n=> tank pinned, brave lost 0"));
        check(&format!("{stand}\npen: 2\n=> tank took 0, brave.2 dead"));
    }

    #[test]
    fn nullify_costs_the_units_reaction() {
        check(
            "turn 1 ada\nnullify tactical\nroll: 3 4\nnullify tactical  # breach: heresy.reactions\nroll: 3 4",
        );
    }
}
