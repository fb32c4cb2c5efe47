//! Ranks, files and Unit Strength.

use super::allocation::Counts;
use provost_engine::{Cx, Flow, UnitId, say};

use crate::Fantasy;
use crate::core_rules::FORMATION;
use crate::troop::{Figure, Troop};

/// The Unit Strength from which a unit hinders enemies nearby and its fall frightens friends.
pub const STRONG: i32 = 10;

/// The most places in the ranks that one character's base is taken to fill.
const MOST_PLACES: i32 = 4;

/// The least frontage at which there are no more ranks than files.
pub fn narrowest(models: i32) -> i32 {
    (models - 1).max(0).isqrt() + 1
}

impl Fantasy {
    pub(crate) fn unit_strength(&self, cx: &mut Cx, unit: UnitId) -> i32 {
        let band = self.band(cx, unit).into_iter();
        band.map(|member| self.strength_of(member, cx.row(cx.wounds(member)))).sum()
    }

    /// The Unit Strength of the models that have wounds left in this row.
    pub(crate) fn strength_of(&self, unit: UnitId, wounds: &[i32]) -> i32 {
        if self[unit].is_uniform() && !self.is_machine(unit) {
            return self[unit].model(0).unit_strength
                * wounds.iter().map(|&left| i32::from(left > 0)).sum::<i32>();
        }
        let living = wounds.iter().enumerate().filter(|it| *it.1 > 0);
        let strength = |(index, &left): (usize, &i32)| match self[unit].model(index) {
            // Its Wounds are its crew.
            model if model.troop == Troop::WarMachine => left,
            model => model.unit_strength,
        };
        living.map(strength).sum()
    }

    pub(crate) fn is_machine(&self, unit: UnitId) -> bool {
        self[unit].model(0).troop == Troop::WarMachine
    }

    /// The width of the front rank, if the log has given it.
    pub(crate) fn frontage(&self, cx: &mut Cx, unit: UnitId) -> Option<i32> {
        Some(cx.get(self[unit].frontage))
            .filter(|&it| it > 0)
            .inspect(|_| self.after_reading_formation(cx, unit))
    }

    /// Each number of full ranks that the unit may have, the most first.
    pub(crate) fn full_ranks(&self, cx: &mut Cx, unit: UnitId) -> Counts {
        let (models, trooper) = (self.models_left(cx, unit), self.trooper(cx, unit));
        // A character on a larger base fills several places, or stands beside the ranks and fills none.
        let mut odd = self.kinds(cx, unit);
        odd.retain(|kind| self[kind.0].is_character && self[kind.0].troop != self[trooper].troop);
        let odd: i32 = odd.iter().map(|kind| kind.1).sum();
        let Some(full) = Some(self[trooper].troop.figure(cx.muster, Figure::Rank))
            .filter(|full| (1..=models + odd * (MOST_PLACES - 1)).contains(full))
        else {
            return smallvec::smallvec![0];
        };
        let ranks = |places: i32, files: i32| match files < full {
            true => 0,
            // A short rear rank counts while it is as wide as a full one has to be.
            false => places / files + i32::from(places % files >= full),
        };
        let (files, mut all) = (self.frontage(cx, unit), Counts::new());
        for places in (models - odd).max(1)..=models + odd * (MOST_PLACES - 1) {
            let widths = files.map_or(narrowest(places)..=places, |files| files..=files);
            all.extend(widths.map(|files| ranks(places, files)));
        }
        all.sort_unstable_by_key(|&it| -it);
        all.dedup();
        all
    }

    pub(crate) fn set_frontage(&self, cx: &mut Cx, unit: UnitId, files: i32) -> Flow {
        let models = self.models_left(cx, unit);
        if files < narrowest(models) {
            let say = say!("{} models standing {} wide have more ranks than files", models, files);
            cx.faults().gap(FORMATION, say)?;
        } else if files > models {
            cx.faults().breach(FORMATION, say!("{} models can't stand {} wide", models, files))?;
        }
        cx.working().step(FORMATION, say!("{} now stands {} wide", unit, files));
        cx.reset(self[unit].frontage, files.clamp(1, models.clamp(1, self[unit].size() as i32)));
        Ok(())
    }
}
