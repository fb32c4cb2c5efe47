//! Step 8: which model a wound goes to.

use provost_engine::{Flow, ModelId, Value, say};
use smallvec::SmallVec;

use super::scene::{Batch, Scene};
use crate::action::Occasion;
use crate::core_rules::ALLOCATION;
use crate::keys::ALLOCATE;
use crate::model::Is;

impl Scene<'_, '_> {
    /// The next model to take a group's wounds; `None` if no model can.
    pub(super) fn next_model(&mut self, batch: &Batch) -> Flow<Option<ModelId>> {
        let (game, unit) = (self.game, batch.unit);
        let listed = &self.cx.muster[unit];
        let is_misfire = self.occasion == Occasion::Misfire;
        let firers = self.shot.firers;
        let fired = |index: usize| !is_misfire || firers >> listed.models[index].min(30) & 1 == 1;
        let free_choice = batch.attacker_allocates
            || !is_misfire && game.all(self.cx, self.shot.unit, Is::PARAGON);
        let wounds: SmallVec<[i32; 32]> = self.cx.row(self.cx.wounds(unit)).into();
        let comes_first = |index: usize| {
            let model = ModelId { unit, index };
            (1..self.cx.full_wounds(model)).contains(&wounds[index])
                && fired(index)
                && !game.model(self.cx, model).is.meets(Is::PARAGON.or(Is::COMMAND))
        };
        let hurt: SmallVec<[usize; 2]> =
            (0..wounds.len()).filter(|&it| !free_choice && comes_first(it)).collect();
        let may = |index: usize| fired(index) && (hurt.is_empty() || hurt.contains(&index));
        let Some((model, place)) = self.named_model(batch)? else {
            return Ok(self.cx.pick_model(unit, may).map(|index| ModelId { unit, index }));
        };
        if !fired(model.index) {
            let rule = crate::rules::overload::RULE.id;
            self.cx.breach_at(
                place,
                rule,
                say!("{} didn't fire the weapon that misfired", model),
            )?;
        } else if !may(model.index) {
            let first = ModelId { unit, index: hurt[0] };
            self.cx.breach_at(
                place,
                ALLOCATION.id,
                say!("{} is already hurt, so it comes before {}", first, model),
            )?;
        }
        Ok(Some(model))
    }

    /// The first model on the group's `allocate:` line that is still alive.
    fn named_model(&mut self, batch: &Batch) -> Flow<Option<(ModelId, provost_engine::Place)>> {
        let ask = self.ask(&ALLOCATE, ALLOCATION.id);
        let Some((values, place)) = self.cx.fact(ask.labelled(batch.labels)) else {
            return Ok(None);
        };
        let drawn = self.progress.allocated.iter().position(|it| it.0 == place.line);
        let is_defenders = self.cx.fact(ask).is_some_and(|it| it.1 == place);
        if batch.attacker_allocates && is_defenders && drawn.is_some() {
            return Ok(None);
        }
        let mut from = drawn.map_or(0, |it| self.progress.allocated[it].1);
        // A model that outlived one group may be passed over for the next, if it is unhurt.
        if let (Some(_), Some(&Value::Model(last))) = (drawn, values.get(from))
            && from + 1 < values.len()
            && self.cx.wounds_of(last) > 0
        {
            from += self.cx.option(2);
        }
        for (index, value) in values.iter().enumerate().skip(from) {
            let &Value::Model(model) = value else { continue };
            if model.unit != batch.unit {
                self.cx.breach_at(
                    place,
                    ALLOCATION.id,
                    say!("{} isn't part of {}", model, batch.unit),
                )?;
            } else if self.cx.wounds_of(model) > 0 {
                self.progress.allocated.retain(|it| it.0 != place.line);
                self.progress.allocated.push((place.line, index));
                return Ok(Some((model, place)));
            } else if self.cx.before(self.cx.wounds(model.unit).cell(model.index)) == 0 {
                self.cx.breach_at(place, ALLOCATION.id, say!("{} is already dead", model))?;
            }
        }
        Ok(None)
    }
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
