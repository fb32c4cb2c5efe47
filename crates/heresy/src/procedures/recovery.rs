//! Recovery rolls, which undo some of an attack's Damage once it has ended.

use provost_engine::{Cx, Flow, Held, ModelId, Situation, Stream, say};

use super::scene::Scene;
use crate::Heresy;
use crate::vocabulary::Value;

/// A model that an attack has hurt, and that gets a roll.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Patient {
    model: ModelId,
    rule: Held,
    need: u8,
    /// Its wounds, which go below 0 for Damage that was more than it had.
    left: i32,
}

impl Scene<'_, '_> {
    /// Notes Damage that a model is about to take.
    pub(super) fn note_patient(&mut self, model: ModelId, damage: i32, hit: &Situation) {
        if let Some(patient) =
            self.progress.patients.iter_mut().find(|patient| patient.model == model)
        {
            patient.left -= damage;
            return;
        }
        let changes = self.cx.rules().changes(Value::Recovery, hit);
        if let Some(rule) = changes.by().filter(|_| damage > 0) {
            let left = self.cx.wounds_of(model) - damage;
            self.progress.patients.push(Patient { model, rule, need: changes.on(7) as u8, left });
        }
    }
}

impl Heresy {
    pub(super) fn roll_recoveries(&self, cx: &mut Cx, patients: &[Patient]) -> Flow {
        let Some(first) = patients.first() else { return Ok(()) };
        let ask = cx.dice_of(first.rule, first.model.unit);
        if cx.facts().is_declined(ask) {
            return Ok(());
        }
        // These joins can't see what else the attack has left to do.
        cx.forks().keep_apart();
        let mut dice = Stream::new(ask, patients.len() as i32, false);
        let mut left = patients.to_vec();
        while !left.is_empty() {
            // The order is its owner's, and matters only between models that differ.
            left.sort_by_key(|patient| {
                (
                    patient.model.unit,
                    cx.muster[patient.model.unit].models[patient.model.index],
                    patient.left,
                )
            });
            let kind = |patient: &Patient| {
                (
                    patient.model.unit,
                    cx.muster[patient.model.unit].models[patient.model.index],
                    patient.left,
                )
            };
            let firsts: Vec<usize> = (0..left.len())
                .filter(|&at| at == 0 || kind(&left[at]) != kind(&left[at - 1]))
                .collect();
            let Patient { model, rule, need, left: wounds } =
                left.remove(firsts[cx.forks().option(firsts.len())]);
            if cx.rolls().next(&mut dice, need)? && wounds >= 0 {
                cx.set(cx.wounds(model.unit).cell(model.index), wounds + 1);
                cx.working().fired(rule.id, say!("{} gives {} back a wound", rule.printed, model));
            }
            cx.forks().join((&left, dice))?;
        }
        cx.rolls().close(dice, 0);
        Ok(())
    }
}
