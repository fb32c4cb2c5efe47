//! Steps 7 to 10 of an attack: the order in which a group's hits and wounds are resolved.

use provost_engine::{Flow, UnitId};
use smallvec::SmallVec;

use super::joining::Band;
use super::scene::{Batch, Martyr, Progress, Scene, Struck};
use crate::action::Occasion;
use crate::model::Is;
use crate::vocabulary::{Moment, Quantity, Value};

impl Scene<'_, '_> {
    /// Steps 7 to 10 for the hits that a fire group has made.
    pub(super) fn resolve_batches(&mut self) -> Flow {
        self.progress.begun += 1;
        self.progress.struck.clear();
        for batch in &self.progress.batches {
            if batch.bare.is_none()
                && self.progress.struck.iter().all(|struck| struck.unit != batch.unit)
            {
                self.progress.struck.push(Struck { unit: batch.unit, ..Struck::default() });
            }
        }
        if self.cx.muster.could_read(Quantity::Hits) {
            let Progress { struck, batches, .. } = &mut *self.progress;
            for struck in struck {
                struck.hits = batches
                    .iter()
                    .filter(|batch| batch.unit == struck.unit)
                    .map(|batch| batch.hits + batch.sure_hits)
                    .sum();
            }
        }
        // The group may be one that has missed, and the last is the only one left to pick.
        let is_last = self.progress.begun >= self.progress.plan.len();
        if self.progress.martyr == Martyr::NotYet
            && self.defender_has(Value::Martyr)
            && (is_last || self.cx.forks().option(2) == 0)
        {
            self.progress.martyr = Martyr::Now(None);
        }
        self.resolve_the_queue()?;
        self.progress.has_wounded = self.occasion == Occasion::Challenge
            && self.progress.struck.iter().any(|struck| struck.is_wounded);
        if let Martyr::Now(_) = self.progress.martyr {
            self.progress.martyr = Martyr::Spent;
        }
        self.end_group()?;
        // A rule may have added hits at the group's end.
        self.resolve_the_queue()?;
        let progress = &mut *self.progress;
        progress.struck.clear();
        progress.allocated.clear();
        progress.facings.clear();
        (progress.fired, progress.dice_counted) = (0, 0);
        self.join("group done")
    }

    fn resolve_the_queue(&mut self) -> Flow {
        let mut cut_off = false;
        while let Some(batch) = self.next_batch() {
            self.victim = batch.unit;
            self.join((batch, cut_off))?;
            if self.is_gone(batch.unit) && !self.spills() {
                cut_off = true;
                self.spare_saves(&batch);
            } else if batch.wounds > 0 {
                self.suffer(batch, cut_off)?;
            } else if self.target_is(Is::VEHICLE) {
                self.penetrate(batch)?;
            } else {
                self.wound(batch)?;
            }
            if self.occasion == Occasion::Explosion && self.is_past_the_blast(batch.unit) {
                self.cx.done_with(batch.unit)?;
            }
        }
        if cut_off {
            self.cx.rolls().allow_section();
        }
        Ok(())
    }

    /// Whether an explosion has done all that it can to a unit. Glancing hits come later, and so
    /// do the unit's own rules for a mishap, and the others' answers to the unit that exploded.
    fn is_past_the_blast(&self, unit: UnitId) -> bool {
        self.progress.batches.iter().all(|batch| batch.unit != unit)
            && self.progress.glances.iter().all(|glances| glances.0 != unit)
            && !self.cx.awaits(Moment::Mishap, unit)
            && unit != self.shot.unit
    }

    /// Whether wounds that are left when a duellist dies go to other enemies in the combat.
    pub(super) fn spills(&mut self) -> bool {
        self.shot.duellist.is_some()
            && self.overruled(Value::SpillsWounds, false).is_some()
            && self.enemies_to_spill_on().into_iter().any(|unit| self.cx.survives(unit))
    }

    /// The slain duellist's own unit comes first.
    pub(super) fn enemies_to_spill_on(&mut self) -> Band {
        let mut all = self.game.band(self.cx, self.victim);
        for unit in self.game.enemies_in_combat(self.cx, self.shot.unit) {
            if !all.contains(&unit) && !self.game[unit].can_be(Is::VEHICLE) {
                all.push(unit);
            }
        }
        all
    }

    pub(super) fn is_gone(&mut self, unit: UnitId) -> bool {
        match self.shot.duellist.filter(|_| unit == self.shot.target) {
            Some(index) => self.cx.wounds_of(provost_engine::ModelId { unit, index }) == 0,
            None => self.game.is_wiped_out(self.cx, unit),
        }
    }

    /// The target comes before other units, further hits come at once, and the plain remainder
    /// comes before what was split from it. The rest is the attacker's choice.
    fn next_batch(&mut self) -> Option<Batch> {
        if self.progress.batches.len() < 2 {
            return self.progress.batches.pop();
        }
        let pooled = self.overruled(Value::PoolsFurtherHits, false).is_some();
        let (target, batches) = (self.shot.target, &self.progress.batches);
        let turn = |it: &Batch| {
            let stage = match it.bare {
                Some(_) if pooled && it.wounds == 0 => 3,
                Some(_) => 0,
                None if it.labels == 0 => 1,
                None => 2,
            };
            (it.unit != target, it.unit, stage, it.is_glancing)
        };
        let first = batches.iter().map(turn).min()?;
        let mut level: SmallVec<[usize; 4]> =
            (0..batches.len()).filter(|&it| turn(&batches[it]) == first).collect();
        let written = |index: &usize| self.cx.facts().line_labelled(batches[*index].labels);
        level.sort_by_key(|index| {
            (written(index).unwrap_or(u32::MAX), batches[*index].labels.count_ones())
        });
        let free = if level.iter().all(|index| written(index).is_some()) { 1 } else { level.len() };
        Some(self.progress.batches.remove(level[self.cx.forks().option(free)]))
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    const PAIR: &str = "unit pair: ada, 2 legionary with bolter\nturn 1 ada";

    #[test]
    fn a_unit_shoots_once_and_not_after_a_rush() {
        let miss = "shoot pair at tactical with bolter";
        check(&format!(
            "{PAIR}\n{miss}\nhit: 1 1 2 2\n{miss}  # breach: heresy.shooting\nhit: 1 1 2 2"
        ));
        check(&format!("{PAIR}\nrush pair 9\n{miss}  # breach: heresy.shooting\nhit: 1 1 2 2"));
    }

    #[test]
    fn the_target_is_an_enemy_in_range_in_sight_and_out_of_combat() {
        let shot = "shoot pair at tactical with bolter";
        check(&format!("{PAIR}\n{shot}\nrange: 24\nhit: 1 1 2 2"));
        check(&format!("{PAIR}\n{shot}  # breach\nrange: 24.1\nhit: 1 1 2 2"));
        check(&format!("{PAIR}\n{shot}  # breach\nsight: no\nhit: 1 1 2 2"));
        check(&format!("{PAIR}\nshoot pair at pair with bolter  # breach\nhit: 1 1 2 2"));
        check(&format!(
            "unit knives: ada, 1 legionary\nstate knives engaged tactical\n{PAIR}\n{shot}  # breach\nhit: 1 1 2 2"
        ));
        check(&format!("state pair engaged guard\n{PAIR}\n{shot}  # breach\nhit: 1 1 2 2"));
    }

    #[test]
    fn each_ballistic_skill_is_its_own_group_in_either_order() {
        let led = "unit led: ada, 1 centurion with bolter, 2 legionary with bolter\nturn 1 ada";
        check(&format!(
            "{led}\nshoot led at tactical with bolter\nhit: 2 1\nwound: 4\nsave: 1\nhit: 2 2 1 1\n=> tactical lost 1"
        ));
        check(&format!(
            "{led}\nshoot led at tactical with bolter\nhit: 2 2 1 1\nhit: 2 1\nwound: 4\nsave: 1\n=> tactical lost 1"
        ));
        check(&format!(
            "{led}\nshoot led at tactical with bolter  # unchecked\nhit: 2 2 2 1 1 1\nwound: 4\nsave: 1"
        ));
    }

    #[test]
    fn groups_after_a_wipe_out_may_be_rolled_or_not() {
        let attack = "unit ancient: ada, 1 dreadnought with krak and bolter
                      unit lone: bo, 1 legionary
                      turn 1 ada
                      shoot ancient at lone
                        fire: krak
                        hit: 3
                        wound: 2
                        fire: bolter";
        check(&format!("{attack}\n=> lone lost 1"));
        check(&format!("{attack}\nhit: 5 5\nwound: 4 1\n=> lone lost 1"));
    }

    #[test]
    fn only_a_vehicle_splits_its_fire_and_its_battle_weapons_then_snap() {
        let split = |unit: &str, mark: &str, lascannon: &str| {
            format!(
                "weapon lascannon: R 48, FP 1, RS 9, AP 2, D 1
                 model bastion: Vehicle (Stable), M 8, BS 4, Front 13, Side 13, Rear 13, HP 6
                 unit tank: ada, 1 {unit} with lascannon and bolter
                 turn 1 ada
                 shoot tank at tactical {mark}
                   fire: bolter
                   hit: 3 1
                   wound: 1
                   fire: lascannon at guard
                   {lascannon}"
            )
        };
        check(&split("rhino", "", "hit: 4\n=> nothing"));
        check(&split("bastion", "", "hit: 4\nwound: 2\nsave: 3\n=> guard took 1"));
        check(&split("dreadnought", "# breach: heresy.shooting", "hit: 1"));
    }
}
