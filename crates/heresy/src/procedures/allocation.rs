//! Step 8: which model a wound goes to.

use provost_engine::{Flow, Held, ModelId, Party, Place, UnitId, Value, say};
use smallvec::SmallVec;

use super::joining::Band;
use super::scene::{Batch, Martyr, Protection, Scene};
use crate::action::Occasion;
use crate::core_rules::{ALLOCATION, CHALLENGES};
use crate::keys::ALLOCATE;
use crate::model::Is;
use crate::vocabulary;

impl Scene<'_, '_> {
    /// The next model to take a group's wounds; `None` if no model can.
    pub(super) fn next_model(&mut self, batch: &Batch) -> Flow<Option<ModelId>> {
        match self.progress.martyr {
            Martyr::Now(Some(model)) if batch.unit == self.shot.target => {
                Ok(Some(model).filter(|&model| self.cx.wounds_of(model) > 0))
            }
            Martyr::Now(None) if batch.unit == self.shot.target => {
                let model = self.pick_model(batch, true)?;
                self.progress.martyr = Martyr::Now(model);
                Ok(model)
            }
            _ => self.pick_model(batch, false),
        }
    }

    fn pick_model(&mut self, batch: &Batch, is_any: bool) -> Flow<Option<ModelId>> {
        let is_own = batch.unit == self.shot.unit
            && (self.occasion == Occasion::Misfire
                || batch.protection == Protection::Invulnerable && self.shot.firers != 0);
        let band = if is_own {
            Band::from_elem(batch.unit, 1)
        } else {
            self.game.band(self.cx, batch.unit)
        };
        let own_size = band.len();
        let band = if !is_own && self.spills() { self.enemies_to_spill_on() } else { band };
        // A hurt model of one unit has no claim on the wounds that go to another.
        let is_any = is_any || band.len() > own_size;
        let named = self.named_model(batch, &band)?;
        if let Some(index) =
            self.shot.duellist.filter(|_| !(is_own || self.is_gone(batch.unit) && self.spills()))
        {
            let foe = ModelId { unit: batch.unit, index };
            if let Some((other, place)) = named.filter(|it| it.0 != foe && !self.spills()) {
                self.cx.faults().breach_at(
                    place,
                    CHALLENGES,
                    say!("a duellist can hurt only {}, not {}", foe, other),
                )?;
            }
            return Ok(Some(foe).filter(|&foe| self.cx.wounds_of(foe) > 0));
        }
        let is_aimed = self.is_aimed(batch);
        let is_free = is_any || is_aimed || !is_own && self.is_aimed_by_a_paragon();
        let mut hurt: SmallVec<[ModelId; 2]> = SmallVec::new();
        for &unit in band.iter().filter(|_| !is_free) {
            hurt.extend(self.first_in_line(unit, is_own));
        }
        let mut compelled = None;
        if !is_free
            && !is_own
            && let Some((held, first)) = self.compelled(batch, &band)
        {
            hurt.retain(|model| first.contains(model));
            (hurt, compelled) = (if hurt.is_empty() { first } else { hurt }, Some(held));
        }
        if let Some((model, place)) = named {
            if let Some(held) = compelled.filter(|_| !hurt.contains(&model)) {
                self.cx.faults().breach_at(
                    place,
                    held.id,
                    say!("with {}, {} takes wounds before {}", held.printed, hurt[0], model),
                )?;
                return Ok(Some(model));
            }
            self.check_named(
                batch,
                model,
                place,
                is_own,
                hurt.first().copied().filter(|_| !hurt.contains(&model)),
            )?;
            return Ok(Some(model));
        }
        let mut able: SmallVec<[(UnitId, Option<usize>, i32); 3]> = SmallVec::new();
        for &unit in &band {
            let away = self.away(unit);
            let is_open = hurt.is_empty() || hurt.iter().any(|model| model.unit == unit);
            let has_any = band.len() == 1
                || self.cx.alive(unit)
                    > i32::from(
                        away.is_some_and(|index| self.cx.wounds_of(ModelId { unit, index }) > 0),
                    );
            let mut shielded = 0;
            let groups = is_aimed.then(|| self.game.living(self.cx, unit));
            for &(group, _, _) in groups.iter().flatten() {
                shielded |= i32::from(self.shield(batch, Party::group(unit, group)).is_some())
                    << group.min(30);
            }
            let has_any = has_any
                && (shielded == 0
                    || self
                        .game
                        .living(self.cx, unit)
                        .iter()
                        .any(|group| !fired(shielded, group.0)));
            if is_open && has_any {
                able.push((unit, away, shielded));
            }
        }
        let Some(&(unit, away, shielded)) = able.get(self.cx.forks().option(able.len())) else {
            return Ok(None);
        };
        let (firers, groups) = (self.shot.firers, &self.cx.muster[unit].models);
        let may = |index: usize| {
            (!is_own || fired(firers, groups[index]))
                && !fired(shielded, groups[index])
                && away != Some(index)
                && (hurt.is_empty() || hurt.contains(&ModelId { unit, index }))
        };
        Ok(self.cx.pick_model(unit, may).map(|index| ModelId { unit, index }))
    }

    fn is_aimed_by_a_paragon(&mut self) -> bool {
        !matches!(self.occasion, Occasion::Hazard | Occasion::Explosion)
            && self.game.all(self.cx, self.shot.unit, Is::PARAGON)
    }

    /// A duellist is out of the fight.
    fn away(&mut self, unit: UnitId) -> Option<usize> {
        if self.occasion == Occasion::Melee { self.game.duellist(self.cx, unit) } else { None }
    }

    /// The models of a unit that are already hurt, and so have to be picked first.
    fn first_in_line(&mut self, unit: UnitId, is_own: bool) -> SmallVec<[ModelId; 2]> {
        let away = self.away(unit);
        if !self.cx.has_wounded(unit) {
            return SmallVec::new();
        }
        let wounds: SmallVec<[i32; 32]> = SmallVec::from_slice(self.cx.row(self.cx.wounds(unit)));
        let comes_first = |model: &ModelId| {
            (1..self.cx.full_wounds(*model)).contains(&wounds[model.index])
                && away != Some(model.index)
                && (!is_own || fired(self.shot.firers, self.cx.muster[unit].models[model.index]))
                && !self.game.model(self.cx, *model).is.meets(Is::PARAGON.or(Is::COMMAND))
        };
        (0..wounds.len()).map(|index| ModelId { unit, index }).filter(comes_first).collect()
    }

    /// Whether a rule lets the attacker allocate these wounds.
    fn is_aimed(&mut self, batch: &Batch) -> bool {
        let context = self.context();
        let aim = self.hitting(&context, batch, self.defender());
        self.cx.rules().given(vocabulary::Value::AttackerAllocates, &aim).is_some()
    }

    /// The rule that keeps the wounds that the attacker allocates off some models.
    fn shield(&mut self, batch: &Batch, models: Party) -> Option<Held> {
        let context = self.context();
        let hit = self.hit_by(&context, batch, models.during(self.occasion.moments()[1]));
        self.cx.rules().denied(vocabulary::Value::BePicked, &hit)
    }

    /// The living models that a rule puts first in line, and that rule.
    fn compelled(&mut self, batch: &Batch, band: &Band) -> Option<(Held, SmallVec<[ModelId; 2]>)> {
        let (muster, mut by, mut first) = (self.cx.muster, None, SmallVec::new());
        for &unit in
            band.iter().filter(|_| muster.could_change(vocabulary::Value::TakesWoundsFirst))
        {
            for model in (0..muster[unit].size()).map(|index| ModelId { unit, index }) {
                let context = self.context();
                let hit = self.hit_by(&context, batch, self.defending(model));
                if self.cx.wounds_of(model) > 0
                    && self.away(unit) != Some(model.index)
                    && let Some(held) =
                        self.cx.rules().given(vocabulary::Value::TakesWoundsFirst, &hit)
                {
                    by = Some(held);
                    first.push(model);
                }
            }
        }
        Some((by?, first))
    }

    fn check_named(
        &mut self,
        batch: &Batch,
        model: ModelId,
        place: Place,
        is_own: bool,
        first: Option<ModelId>,
    ) -> Flow {
        if is_own && !fired(self.shot.firers, self.cx.muster[model.unit].models[model.index]) {
            let misfires = self.game[model.unit]
                .misfires
                .iter()
                .find(|group| Some(group.weapon) == self.shot.profile);
            let rule = misfires.map_or(ALLOCATION, |group| group.rule);
            self.cx.faults().breach_at(
                place,
                rule,
                say!("{} didn't use the weapon that turned on its unit", model),
            )
        } else if self.away(model.unit) == Some(model.index) {
            self.cx.faults().breach_at(place, CHALLENGES, say!("{} is away in a challenge", model))
        } else if let Some(held) =
            self.is_aimed(batch).then(|| self.shield(batch, self.defending(model))).flatten()
        {
            self.cx.faults().breach_at(
                place,
                held.id,
                say!("{} keeps the attacker from picking {}", held.printed, model),
            )
        } else if let Some(first) = first {
            self.cx.faults().breach_at(
                place,
                ALLOCATION,
                say!("{} is already hurt, so it comes before {}", first, model),
            )
        } else {
            Ok(())
        }
    }

    /// The first model on the group's `allocate:` lines that is still alive.
    fn named_model(&mut self, batch: &Batch, band: &Band) -> Flow<Option<(ModelId, Place)>> {
        let ask = self.ask(&ALLOCATE, ALLOCATION);
        let lines: SmallVec<[_; 2]> = self.cx.facts().lines(ask.labelled(batch.labels)).collect();
        let Some(&(_, place)) = lines.last() else { return Ok(None) };
        let values: SmallVec<[Value; 8]> = lines.iter().flat_map(|line| line.0).copied().collect();
        let drawn = self.progress.allocated.iter().position(|it| it.0 == place.line);
        let is_defenders = self.cx.facts().get(ask).is_some_and(|it| it.1 == place);
        if is_defenders && drawn.is_some() && self.is_aimed(batch) {
            return Ok(None);
        }
        let mut from = drawn.map_or(0, |it| self.progress.allocated[it].1);
        // A model that outlived one group may be passed over for the next, if it is unhurt.
        if let (Some(_), Some(&Value::Model(last))) = (drawn, values.get(from))
            && from + 1 < values.len()
            && self.cx.wounds_of(last) > 0
        {
            from += self.cx.forks().option(2);
        }
        for (index, value) in values.iter().enumerate().skip(from) {
            let &Value::Model(model) = value else { continue };
            if !band.contains(&model.unit) {
                self.cx.faults().breach_at(
                    place,
                    ALLOCATION,
                    say!("{} isn't part of {}", model, batch.unit),
                )?;
            } else if self.cx.wounds_of(model) > 0 {
                self.progress.allocated.retain(|it| it.0 != place.line);
                self.progress.allocated.push((place.line, index));
                return Ok(Some((model, place)));
            } else if self.cx.before(self.cx.wounds(model.unit).cell(model.index)) == 0 {
                self.cx.faults().breach_at(place, ALLOCATION, say!("{} is already dead", model))?;
            }
        }
        Ok(None)
    }
}

/// Whether a group of the unit is among those that made the attack.
fn fired(firers: i32, group: usize) -> bool {
    firers >> group.min(30) & 1 == 1
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    const GUNNER: &str = "weapon melta: R 12, FP 1, RS 8, AP 2, D 3\nunit gunner: ada, 1 legionary with krak and melta";

    #[test]
    fn a_hurt_model_comes_first_unless_it_is_a_commander() {
        let shot = "turn 1 ada\nshoot gunner at guard with krak";
        check(&format!(
            "{GUNNER}\nstate guard.2 wounds 1\n{shot}\nhit: 3\nwound: 3\nsave: 1\n=> guard.2 dead, guard lost 1"
        ));
        check(&format!(
            "{GUNNER}\nstate guard.2 wounds 1\n{shot}  # breach: heresy.allocation\nhit: 3\nwound: 3\nallocate: guard.5\nsave: 1"
        ));
        check(&format!(
            "{GUNNER}
             unit led: bo, 1 centurion, 9 legionary
             state led.1 wounds 2
             turn 1 ada
             shoot gunner at led with krak
               hit: 3
               wound: 2
               allocate: led.7
               => led.7 dead, led.1 wounds 2"
        ));
    }

    #[test]
    fn spare_damage_is_lost() {
        check(&format!(
            "{GUNNER}\nturn 1 ada\nshoot gunner at guard with melta\nhit: 3\nwound: 2\nsave: 3\n=> guard took 2, guard lost 1"
        ));
    }

    #[test]
    fn a_breach_that_another_allocation_removes_is_none() {
        let squad = format!(
            "{GUNNER}
             unit mixed: bo, 4 legionary with bolter, 1 legionary with krak
             turn 1 ada
             shoot gunner at mixed with krak
               hit: 3
               wound: 2
               => mixed lost 1
             turn 1 bo"
        );
        check(&format!("{squad}\nshoot mixed at gunner with krak\nhit: 1"));
        check(&format!("{squad}\nshoot mixed at gunner with bolter\nhit: 1 1 1 1 2 2"));
        check(&format!("{squad}\nshoot mixed at gunner with bolter\nhit: 1 1 1 1 2 2 2 2"));
        check(&format!(
            "{squad}\nshoot mixed at gunner  # breach\nfire: bolter\nhit: 1 1 1 1 2 2 2 2\nfire: krak\nhit: 1"
        ));
    }

    #[test]
    fn a_dead_model_cannot_be_picked() {
        check(&format!(
            "{GUNNER}
             state tactical.3 dead
             turn 1 ada
             shoot gunner at tactical with krak  # breach: heresy.allocation
               hit: 3
               wound: 2
               allocate: tactical.3"
        ));
    }
}
