//! From wounds to casualties: armour, wards and Multiple Wounds.

use smallvec::SmallVec;
use std::hash::Hash;

use provost_engine::{Ask, Cx, Flow, ModelId, Reroll, Rolled, Stream, say};

use super::damage::Hits;
use super::pools::{Batch, Batches, roll_each};
use crate::Fantasy;
use crate::charts::{armour_save, points, ward_save};
use crate::core_rules::{ALLOCATION, ARMOUR, WARDS};
use crate::keys::{DAMAGE, SAVE, WARD};
use crate::profile::{NO_SAVE, Stat};
use crate::scene::Scene;
use crate::vocabulary::{Moment, Value};

/// What the rules of both sides make of some wounds on one kind of model.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Defence {
    /// The armour save and then the ward.
    saves: [(i32, Option<Reroll>); 2],
    slays: bool,
    damage: Option<(Rolled, Option<Reroll>)>,
    scorches: bool,
}

impl Fantasy {
    /// A model's armour save before any attack's modifiers.
    pub(crate) fn armour(&self, cx: &mut Cx, scene: &Scene, model: ModelId) -> Option<i32> {
        let printed = scene.value(cx, Value::Sv, self[model].stats.get(Stat::Sv)?);
        let suit = scene.value(cx, Value::BodyArmour, NO_SAVE);
        // A line that names every piece may give their total as its Sv.
        let body = if suit < NO_SAVE && self[model].wears_more { suit } else { suit.min(printed) };
        let worn = (points(body) + scene.value(cx, Value::Armour, 0)).max(0);
        let worn = if worn > 0 && scene.allows(cx, Value::UseWorn) { worn } else { 0 };
        Some(NO_SAVE - worn - points(scene.value(cx, Value::Hide, NO_SAVE)))
    }

    fn ward(&self, cx: &mut Cx, scene: &Scene, model: ModelId) -> Flow<i32> {
        let printed = self.stat(cx, model, Stat::Ward, WARDS)?;
        let mut wards =
            [scene.value(cx, Value::Ward, printed), NO_SAVE, NO_SAVE, NO_SAVE, NO_SAVE, NO_SAVE];
        let others = [
            Value::Regeneration,
            Value::Invulnerable,
            Value::MagicalWard,
            Value::Parry,
            Value::Dodge,
        ];
        for (ward, value) in wards[1..].iter_mut().zip(others) {
            *ward = scene.value(cx, value, NO_SAVE);
            if value == Value::Regeneration
                && *ward < NO_SAVE
                && !scene.allows(cx, Value::Regenerate)
            {
                *ward = NO_SAVE;
            }
        }
        Ok(Some(ward_save(&wards))
            .filter(|&ward| ward < NO_SAVE && scene.allows(cx, Value::TakeWards))
            .unwrap_or(NO_SAVE))
    }

    fn defence(&self, cx: &mut Cx, hits: &Hits, model: ModelId, fired: u64) -> Flow<Defence> {
        let scene = self.under(cx, hits, model).firing(hits.fired | fired);
        let attack = scene.turned();
        self.stat(cx, model, Stat::Sv, ARMOUR)?;
        let mut armour = self.armour(cx, &scene, model).unwrap_or(NO_SAVE);
        if armour < NO_SAVE {
            let modified = armour_save(armour, hits.strength, attack.value(cx, Value::Piercing, 0));
            armour = scene.value(cx, Value::Save, modified).max(2);
        }
        if armour < NO_SAVE && !scene.allows(cx, Value::TakeArmour) {
            armour = NO_SAVE;
        }
        let ward = self.ward(cx, &scene, model)?;
        let mut with_reroll = |need: i32, pool: Value| {
            (need, (need < NO_SAVE).then(|| scene.reroll(cx, pool)).flatten())
        };
        let saves = [with_reroll(armour, Value::SaveRolls), with_reroll(ward, Value::WardRolls)];
        let damage = attack
            .dice(cx, Value::Damage)
            .map(|damage| (damage.0, attack.reroll(cx, Value::DamageRolls)));
        Ok(Defence {
            saves,
            slays: attack.has(cx, Value::Slays),
            damage,
            scorches: attack.has(cx, Value::Scorches),
        })
    }

    /// Takes the saves of models that defend alike, and removes the casualties.
    pub(super) fn save(
        &self,
        cx: &mut Cx,
        hits: &Hits,
        models: &[ModelId],
        batches: &[Batch],
        locals: impl Hash + Copy,
    ) -> Flow {
        let (mut groups, mut defences) = (Batches::new(), SmallVec::<[Defence; 2]>::new());
        for batch in batches.iter().filter(|batch| batch.count > 0) {
            let defence = self.defence(cx, hits, models[0], batch.fired)?;
            match defences.iter().position(|own| *own == defence) {
                Some(same) => groups[same].count += batch.count,
                None => {
                    groups.push(*batch);
                    defences.push(defence);
                }
            }
        }
        // Either kind of wound may have been saved first.
        if defences.iter().filter(|defence| defence.saves[1].0 < NO_SAVE).count() > 1
            && cx.forks().option(2) == 1
        {
            groups.reverse();
            defences.reverse();
        }
        for (index, defence) in defences.iter().enumerate() {
            let own = Hits {
                count: groups[index].count,
                label: hits.label | groups[index].label,
                ..*hits
            };
            self.take_saves(
                cx,
                &own,
                models,
                defence,
                (locals, groups[index].fired, &groups[index + 1..]),
            )?;
        }
        Ok(())
    }

    /// Wounds from a rule, which need no roll and allow no armour.
    pub(super) fn wound_past_armour(&self, cx: &mut Cx, hits: &Hits) -> Flow {
        let hits = Hits { manner: hits.manner.and(Moment::NonPhysical).and(Moment::Shot), ..*hits };
        let shares = self.harmed(cx, &hits)?;
        for (index, share) in shares.iter().enumerate() {
            let mut defence = self.defence(cx, &hits, share.models[0], 0)?;
            defence.saves[0] = (NO_SAVE, None);
            self.take_saves(
                cx,
                &Hits { count: share.count, ..hits },
                &share.models,
                &defence,
                &shares[index..],
            )?;
        }
        Ok(())
    }

    fn take_saves(
        &self,
        cx: &mut Cx,
        hits: &Hits,
        models: &[ModelId],
        defence: &Defence,
        locals: impl Hash + Copy,
    ) -> Flow {
        let (mut wounds, mut stopped) = (hits.count, false);
        for ((key, rule), (need, reroll)) in
            [(&SAVE, ARMOUR), (&WARD, WARDS)].into_iter().zip(defence.saves)
        {
            if need >= NO_SAVE || wounds == 0 {
                continue;
            }
            let ask = hits.ask(key, rule).rerolled(reroll);
            // The players may stop rolling once nobody is left to save.
            if let Some(size) = cx.facts().pool_size(ask).filter(|&size| 0 < size && size < wounds)
                && cx.forks().option(2) == 1
            {
                (wounds, stopped) = (size, true);
            }
            cx.working()
                .step(rule, say!("{} has a `{}` of {}+ against this", hits.unit, key.name, need));
            wounds = failures(cx, ask, wounds, need as u8, (locals, key.name, stopped))?;
        }
        let (full, is_duel) =
            (self.stat(cx, models[0], Stat::W, ALLOCATION)?, self.is_duel(cx, hits));
        if defence.slays {
            wounds = wounds.saturating_mul(full);
        } else if let Some((each, reroll)) = defence.damage {
            let ask = hits.ask(&DAMAGE, ALLOCATION).rerolled(reroll);
            if full > 1 || is_duel {
                wounds = roll_each(cx, ask, each, wounds, if is_duel { i32::MAX } else { full })?;
            } else {
                cx.rolls().allow(ask);
            }
        }
        if wounds > 0 && defence.scorches {
            cx.set(self[hits.unit].turn.scorched, true);
        }
        cx.working().step(ALLOCATION, say!("unsaved wounds on {}: {}", hits.unit, wounds));
        if is_duel {
            let excess = (wounds - cx.wounds_of(models[0])).max(0);
            let host = self.host(cx, hits.attacker.unit);
            cx.add(self[host].turn.overkill, excess);
        }
        self.remove(cx, models, wounds, (locals, stopped))?;
        if stopped && models.iter().any(|&model| cx.wounds_of(model) > 0) {
            return Err(cx.impossible());
        }
        Ok(())
    }
}

fn failures(cx: &mut Cx, ask: Ask, dice: i32, need: u8, locals: impl Hash) -> Flow<i32> {
    let (mut stream, mut failed) = (Stream::new(ask, dice, true), 0);
    for left in (0..dice).rev() {
        failed += i32::from(!cx.rolls().next(&mut stream, need)?);
        cx.forks().join((&locals, stream, left, failed))?;
    }
    cx.rolls().close(stream, 0);
    Ok(failed)
}
