//! Hits that no weapon makes: collisions, dangerous ground and explosions.

use provost_engine::{Arg, Cuts, Cx, Flow, Held, ModelId, Party, UnitId, Value, say};

use super::scene::{Batch, Progress, Protection, Scene, Shot};
use super::turn::Phase;
use crate::Heresy;
use crate::action::Occasion;
use crate::core_rules::{ALLOCATION, COLLISIONS, TERRAIN};
use crate::keys::{CAUGHT, DANGEROUS, HITS, ROLL};
use crate::model::{Is, NONE};
use crate::squad::moved;
use crate::vocabulary::{self, Moment};
use crate::weapon::Stats;

/// The units that an explosion reaches.
pub fn caught<'a>(cx: &Cx<'a>) -> impl Iterator<Item = UnitId> + use<'a> {
    let values = cx.facts().get(CAUGHT.by(COLLISIONS)).map_or(&[][..], |it| it.0);
    values.iter().filter_map(|value| if let Value::Unit(unit) = value { Some(*unit) } else { None })
}

impl Heresy {
    /// Resolves hits or wounds that no model makes.
    pub(super) fn batter(
        &self,
        cx: &mut Cx,
        occasion: Occasion,
        shot: Shot,
        batches: &[Batch],
    ) -> Flow {
        let (progress, target) = (&mut Progress::default(), shot.target);
        let mut scene = Scene { game: self, cx, occasion, shot, victim: target, progress };
        for &batch in batches {
            scene.queue(batch);
        }
        scene.resolve_batches()?;
        self.finish_attack(cx, target, occasion, progress)?;
        batches.iter().try_for_each(|batch| self.after_a_mishap(cx, batch.unit))
    }

    pub(super) fn after_a_mishap(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        if !cx.awaits(Moment::Mishap, unit) || self.band_size(cx, unit) == 0 {
            return Ok(());
        }
        self.happen(cx, Moment::Mishap, &self.context().of(Party::unit(unit)))
    }

    pub(crate) fn drive_through(&self, cx: &mut Cx, vehicle: UnitId, unit: UnitId) -> Flow {
        self.own_turn(cx, vehicle)?;
        self.enter(cx, Phase::Move)?;
        self.on_the_table(cx, vehicle, COLLISIONS)?;
        let unit = self.host(cx, unit);
        self.suppose_joined(cx, unit);
        self.exposed(cx, unit, COLLISIONS)?;
        if cx.muster[unit].player == cx.muster[vehicle].player || !self.is_a_hull(cx, vehicle) {
            cx.faults().foul(
                COLLISIONS,
                say!("only a vehicle drives through a unit, and only through an enemy"),
            )?;
        }
        if self.any(cx, vehicle, Is::FLYER) {
            cx.faults().breach(
                COLLISIONS,
                say!("{} is a flyer, and passes over the units below", vehicle),
            )?;
        }
        if cx.get(self[vehicle].turn.moved) <= moved::HELD && !cx.is(self[vehicle].turn.arrived) {
            cx.faults().gap(COLLISIONS, say!("{} hasn't moved this turn", vehicle))?;
        }
        if cx.get(self[unit].turn.attacked_by) == vehicle.stored() {
            cx.faults()
                .repeated(COLLISIONS, say!("{} has already driven through {}", vehicle, unit))?;
        }
        cx.reset(self[unit].turn.attacked_by, vehicle.stored());
        cx.reset(self.provoker, vehicle.stored());
        cx.declared()?;
        let hits = cx.rolls().total(HITS.by(COLLISIONS), 1)?;
        let run_over = Party::unit(unit).when(Moment::Attacked);
        let hits = cx.rules().value(
            vocabulary::Value::CollisionHits,
            hits,
            &self.context().unit(vehicle, Moment::Driving).against(run_over),
        );
        let shot = Shot::plain("the collision", vehicle, unit, blunt(6));
        self.batter(cx, Occasion::Hazard, shot, &[Batch { unit, hits, ..Batch::default() }])
    }

    /// The log's pool says how many models were in it.
    pub(super) fn brave_dangerous_ground(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.suppose_joined(cx, unit);
        let (ask, most) = (DANGEROUS.by(TERRAIN), self.band_size(cx, unit));
        if cx
            .rules()
            .denied(vocabulary::Value::DangerousTests, &self.context().unit(unit, Moment::Moving))
            .is_some()
        {
            cx.rolls().allow(ask);
            return Ok(());
        }
        // A partial log may leave out that a leader has joined it.
        let unlogged = if cx.is_complete() { 0 } else { self.joiners.len() as i32 };
        let models =
            cx.facts().pool_size(ask).map_or(most, |size| size.clamp(1, most.max(1) + unlogged));
        let wounds = cx.rolls().test(ask, models, 2, Cuts::NONE)?.showing(1);
        if self.any(cx, unit, Is::VEHICLE) {
            if let Some(index) = cx.pick_model(unit, |_| wounds > 0) {
                cx.hurt(ModelId { unit, index }, wounds);
                cx.working().step(TERRAIN, say!("{} loses a hull point to the ground", unit));
            }
            return Ok(());
        }
        let shot = Shot { firers: -1, ..Shot::plain("the ground", unit, unit, blunt(0)) };
        self.batter(
            cx,
            Occasion::Hazard,
            shot,
            &[Batch { unit, wounds, protection: Protection::Invulnerable, ..Batch::default() }],
        )
    }

    /// The rule by which a model blows up when it is destroyed, and the score for that.
    fn explosive(&self, cx: &mut Cx, model: ModelId) -> Option<(Held, u8)> {
        let party = Party::model(cx.muster, model);
        let changes = cx.rules().changes(vocabulary::Value::Explosion, &self.context().of(party));
        Some((changes.by()?, changes.on(7) as u8))
    }

    pub(super) fn owe_explosion(&self, cx: &mut Cx, unit: UnitId) {
        for index in (0..cx.muster[unit].size()).filter(|_| self[unit].explodes.is_some()) {
            let model = ModelId { unit, index };
            if cx.wounds_of(model) == 0
                && cx.before(cx.wounds(unit).cell(index)) > 0
                && let Some((held, _)) = self.explosive(cx, model)
            {
                cx.add(self[unit].explosion, 1);
                cx.working().fired(held.id, say!("{} owes a roll for {}", unit, held.printed));
            }
        }
    }

    pub(super) fn fault_owed_explosion(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        if let Some(held) = self[unit].explodes.filter(|_| cx.is(self[unit].explosion)) {
            cx.faults().gap(held.id, say!("{} never rolled for {}", unit, held.printed))?;
            cx.reset(self[unit].explosion, 0);
        }
        Ok(())
    }

    pub(crate) fn explode(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let mut models: Vec<ModelId> =
            (0..cx.muster[unit].size()).map(|index| ModelId { unit, index }).collect();
        models.sort_by_key(|model| cx.peek(cx.wounds(unit).cell(model.index)) > 0);
        let Some((model, (held, need))) =
            models.into_iter().find_map(|model| Some((model, self.explosive(cx, model)?)))
        else {
            cx.faults().breach(ALLOCATION, say!("no rule makes {} explode", unit))?;
            return Err(cx.halt());
        };
        let owed = cx.get(self[unit].explosion);
        if owed == 0 {
            cx.faults().gap(held.id, say!("no model of {} has just been destroyed", unit))?;
        }
        cx.set(self[unit].explosion, (owed - 1).max(0));
        cx.declared()?;
        if !cx.rolls().passes(ROLL.by(held.id), need)? {
            cx.working().idle(held.id, say!("{} doesn't explode", unit));
            return Ok(());
        }
        if !cx.facts().mentions(&CAUGHT) {
            cx.forks().ask_the_table(CAUGHT.by(held.id), 0)?;
            cx.forks().trust();
        }
        let hits = cx.full_wounds(model);
        cx.working().fired(
            held.id,
            say!("{} explodes: {} on each unit within 6\"", unit, Arg::Count(hits, "hit")),
        );
        let mut batches: Vec<Batch> = Vec::new();
        for other in caught(cx) {
            let other = self.host(cx, other);
            self.suppose_joined(cx, other);
            if batches.iter().all(|batch| batch.unit != other) {
                batches.push(Batch { unit: other, hits, ..Batch::default() });
            }
        }
        self.check_blast_radius(cx, unit, &batches, held.id)?;
        self.batter(
            cx,
            Occasion::Explosion,
            Shot::plain("the explosion", unit, unit, blunt(8)),
            &batches,
        )
    }
}

fn blunt(strength: i32) -> Stats {
    Stats { strength: Some(strength), ap: Some(NONE), damage: Some(1), ..Stats::default() }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn a_vehicle_gives_a_die_of_strength_six_hits() {
        let turn = "unit tank: ada, 1 rhino\nturn 1 ada";
        check(&format!(
            "{turn}\nmove tank 9\ndrive tank through tactical\nhits: 3\nwound: 2 2 1\nsave: 3 2\n=> tactical lost 1"
        ));
        check(&format!("{turn}\ndrive tank through tactical  # breach\nhits: 1\nwound: 1"));
    }

    #[test]
    fn dangerous_ground_slows_and_wounds_past_armour() {
        check(
            "turn 1 bo\nmove guard 4\nterrain: dangerous\ndangerous: 1 1 5\nsave: 4 3\n=> guard took 1",
        );
        check("turn 1 bo\nmove guard 5  # breach\nterrain: difficult");
        check("turn 1 bo\nmove carrier 10\nterrain: dangerous\ndangerous: 1\n=> carrier took 1");
    }
}
