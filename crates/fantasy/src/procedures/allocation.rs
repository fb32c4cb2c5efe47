//! Which models are hit, and which are removed.

use std::hash::Hash;

use provost_engine::{Cx, Flow, ModelId, UnitId, say};

use super::damage::Hits;
use crate::Fantasy;
use crate::bookkeeping::Feat;
use crate::core_rules::ALLOCATION;
use crate::profile::Stat;
use crate::vocabulary::{Moment, Value};
use smallvec::{SmallVec, smallvec};

/// This many rank and file take every hit meant for their characters.
pub const SHIELD: usize = 5;

pub type Counts = SmallVec<[i32; 4]>;
pub type Shares = SmallVec<[Share; 1]>;

/// Models that defend alike, and the hits or wounds that fall on them.
#[derive(Hash)]
pub struct Share {
    /// Never empty.
    pub models: Vec<ModelId>,
    pub count: i32,
}

impl Fantasy {
    pub(crate) fn defends_like(&self, cx: &Cx, one: ModelId, other: ModelId) -> bool {
        let is_alike = || {
            self[one].is_like(&self[other], &[Stat::T, Stat::W, Stat::Sv, Stat::Ward])
                && cx.muster.defend_alike(cx.muster.kind_of(one), cx.muster.kind_of(other))
        };
        one.unit == other.unit && (self[one].group == self[other].group || is_alike())
    }

    /// The groups of a unit that a hit can fall on, the rank and file first. Blows that are
    /// aimed at them never stray to a character.
    pub(crate) fn exposed(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        spared: &[Option<ModelId>],
        is_aimed: bool,
    ) -> SmallVec<[Vec<ModelId>; 2]> {
        let (mut groups, mut living) =
            (SmallVec::<[Vec<ModelId>; 2]>::new(), self.everyone(cx, unit));
        let is_uniform = living
            .first()
            .zip(living.last())
            .is_some_and(|(first, last)| first.unit == last.unit && self[first.unit].is_uniform());
        if is_uniform && spared.iter().all(Option::is_none) {
            return smallvec![living];
        }
        if is_aimed && living.iter().any(|&model| !self[model].is_character) {
            living.retain(|&model| !self[model].is_character);
        }
        if spared.iter().any(Option::is_some)
            && living.iter().any(|&model| !spared.contains(&Some(model)))
        {
            living.retain(|&model| !spared.contains(&Some(model)));
        }
        for like in living
            .chunk_by(|&one, &other| one.unit == other.unit && self[one].group == self[other].group)
        {
            match groups.iter_mut().find(|group| self.defends_like(cx, group[0], like[0])) {
                Some(group) => group.extend_from_slice(like),
                None => groups.push(like.to_vec()),
            }
        }
        groups.sort_by_key(|group| (self[group[0]].is_character, std::cmp::Reverse(group.len())));
        if let [first, _, ..] = &groups[..] {
            let is_herded = self.unit_when(unit, Moment::Shot).has(cx, Value::Herded);
            let each = if is_herded { self[first[0]].unit_strength.max(1) as usize } else { 1 };
            if first.len() * each >= SHIELD {
                groups.truncate(1);
            }
        }
        groups
    }

    /// Shares out hits so that no model takes a second before each has one.
    pub(crate) fn allocate(&self, cx: &mut Cx, hits: &Hits) -> Flow<Shares> {
        let groups = match hits.victim {
            Some(victim)
                if cx.wounds_of(victim) == 0
                    && !self.is_duel(cx, hits)
                    && !(hits.manner.has(Moment::Fought)
                        && self.standing(cx, victim.unit).contains(&victim))
                    && cx.before(cx.wounds(victim.unit).cell(victim.index)) == 0 =>
            {
                cx.faults().breach(ALLOCATION, say!("{} is already dead", victim))?;
                return Err(cx.halt());
            }
            Some(victim) => smallvec![vec![victim]],
            None if hits.attacker.moments.has(Moment::Fighting) => {
                let aside = self.aside(cx, hits.unit);
                self.exposed(cx, hits.unit, &aside, true)
            }
            None => {
                let spared = hits.spared.map_or(Vec::new(), |property| {
                    let mut all = self.everyone(cx, hits.unit);
                    all.retain(|&model| {
                        self[model].is_character && self.scene(self.party(model)).has(cx, property)
                    });
                    all.into_iter().map(Some).collect()
                });
                self.exposed(cx, hits.unit, &spared, false)
            }
        };
        let sizes: Counts = groups.iter().map(|it| it.len() as i32).collect();
        let models = sizes.iter().sum::<i32>().max(1);
        let odd = deal(cx, hits.count % models, &sizes);
        let share = |(group, odd): (Vec<ModelId>, i32)| Share {
            count: hits.count / models * group.len() as i32 + odd,
            models: group,
        };
        Ok(groups.into_iter().zip(odd).map(share).collect())
    }

    /// Takes pooled wounds from some models, finishing one before starting the next. `locals` is
    /// whatever the rest of the action reads.
    pub(crate) fn remove(
        &self,
        cx: &mut Cx,
        models: &[ModelId],
        mut wounds: i32,
        locals: impl Hash,
    ) -> Flow {
        let Some(&ModelId { unit, .. }) = models.first() else { return Ok(()) };
        // Any of a uniform unit's one-Wound models may be the next.
        let is_simple = self[unit].is_uniform() && cx.full_wounds(models[0]) == 1;
        while wounds > 0 {
            let narrowed = (!is_simple).then(|| self.next_to_fall(cx, models));
            let next = narrowed.as_deref().unwrap_or(models);
            let may = |index| next.binary_search(&ModelId { unit, index }).is_ok();
            let Some(index) = cx.pick_model(unit, may) else { break };
            let model = ModelId { unit, index };
            let left = cx.wounds_of(model);
            // A Wound that is regained at the end of the round doesn't keep it alive until then.
            let is_early = left > 1
                && cx.may_be_set(self[unit].turn.feats.cell(index))
                && self.has_done(cx, model, Feat::Mended)
                && {
                    let host = self.host(cx, unit);
                    !cx.is(self[host].turn.decided)
                };
            let taken = wounds.min(left - i32::from(is_early));
            let falls = taken == left - i32::from(is_early);
            // With wounds to spare, players may count the regained one among those that it took.
            if is_early && falls && (wounds == taken || cx.forks().option(2) == 0) {
                self.unmend(cx, model);
            }
            cx.hurt(model, if falls { left } else { taken });
            wounds -= taken;
            cx.forks().join(("remove", unit, wounds, &locals))?;
        }
        if cx.alive(unit) == 0 && self.models_left(cx, unit) == 0 {
            let host = self.host(cx, unit);
            self.disengage(cx, host);
        }
        Ok(())
    }

    /// Takes back a Wound that was regained too soon, as if the model had never had it.
    fn unmend(&self, cx: &mut Cx, model: ModelId) {
        let cell = cx.wounds(model.unit).cell(model.index);
        let (before, now) = (cx.before(cell), cx.get(cell));
        cx.suppose_was(cell, (before - 1).max(1));
        cx.set(cell, now - 1);
        cx.add(self[model.unit].turn.feats.cell(model.index), -(Feat::Mended as i32));
    }

    /// Those that are hurt, or else the commonest kind.
    fn next_to_fall(&self, cx: &mut Cx, models: &[ModelId]) -> Vec<ModelId> {
        let mut living = models.to_vec();
        living.retain(|&model| cx.wounds_of(model) > 0);
        let Some(usual) = self[models[0].unit].commonest(&living) else { return living };
        if cx.has_wounded(usual.unit)
            && living.iter().any(|&model| cx.wounds_of(model) < cx.full_wounds(model))
        {
            living.retain(|&model| cx.wounds_of(model) < cx.full_wounds(model));
        } else if !self[usual.unit].is_uniform() {
            living.retain(|&model| cx.muster.kind_of(model) == cx.muster.kind_of(usual));
        }
        living
    }

    /// Takes wounds that allow no save, from the rank and file first.
    pub(crate) fn cut_down(&self, cx: &mut Cx, unit: UnitId, wounds: i32) -> Flow {
        let models = self.everyone(cx, unit);
        self.cut_down_among(cx, &models, wounds)
    }

    pub(crate) fn cut_down_among(&self, cx: &mut Cx, models: &[ModelId], mut wounds: i32) -> Flow {
        let (mut characters, troops): (Vec<ModelId>, Vec<_>) =
            models.iter().partition(|&&model| self[model].is_character);
        let taken = wounds.min(troops.iter().map(|&model| cx.wounds_of(model)).sum());
        wounds -= taken;
        self.remove(cx, &troops, taken, wounds)?;
        // What is left is shared among the characters as evenly as it goes.
        while wounds > 0 && !characters.is_empty() {
            let odd = deal(cx, wounds.min(characters.len() as i32), &vec![1; characters.len()]);
            for (index, &character) in characters.iter().enumerate() {
                wounds -= odd[index];
                self.remove(cx, &[character], odd[index], (wounds, &odd[index..]))?;
            }
            characters.retain(|&character| cx.wounds_of(character) > 0);
        }
        Ok(())
    }

    /// How many models a template over a unit can cover: a character's own, or the whole band.
    pub(crate) fn models_under(&self, cx: &mut Cx, unit: UnitId) -> i32 {
        if self.has_joined(cx, unit) { cx.alive(unit) } else { self.models_left(cx, unit) }
    }

    /// A template's hits on a character that has joined a unit. Enough troops of its own size take
    /// them in its place.
    pub(super) fn looked_out_for(&self, cx: &mut Cx, hits: &Hits) -> Hits {
        let (character, unit) = (ModelId { unit: hits.unit, index: 0 }, self.host(cx, hits.unit));
        if unit == hits.unit {
            return *hits;
        }
        let trooper = self.trooper(cx, unit);
        let is_shielded =
            cx.alive(unit) >= SHIELD as i32 && !self[character].stands_out_from(&self[trooper]);
        if is_shielded {
            cx.working()
                .step(ALLOCATION, say!("a model of {} takes the hit for {}", unit, character));
        }
        Hits {
            unit,
            victim: (!is_shielded).then_some(character),
            logged_as: Some(hits.unit),
            ..*hits
        }
    }
}

/// The owner's way of dealing `count` things into places that each have so much room.
pub fn deal(cx: &mut Cx, mut count: i32, room: &[i32]) -> Counts {
    let mut later: i32 = room.iter().sum();
    let mut take = |&room: &i32| {
        later -= room;
        let most = room.min(count);
        let some =
            most - cx.forks().option((most - (count - later).clamp(0, most)) as usize + 1) as i32;
        count -= some;
        some
    };
    room.iter().map(&mut take).collect()
}
