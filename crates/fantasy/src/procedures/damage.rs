//! From hits to wounds.

use provost_engine::terms::Moments;
use provost_engine::{Ask, Cx, Flow, Key, ModelId, Party, RuleId, Stream, UnitId, say};
use smallvec::{SmallVec, smallvec};

use super::allocation::{Counts, Shares, deal};
use super::pools::{self, Batch, Batches, roll};
use crate::Fantasy;
use crate::charts::{Score, to_wound, wound_score};
use crate::core_rules::TO_WOUND;
use crate::keys::WOUND;
use crate::profile::Stat;
use crate::scene::Scene;
use crate::vocabulary::{Die, Moment, Value};

/// Hits on one unit.
#[derive(Clone, Copy, Hash)]
pub struct Hits {
    pub unit: UnitId,
    /// False for a unit that details have to name.
    pub is_target: bool,
    pub victim: Option<ModelId>,
    /// None of them falls on a character with this property.
    pub spared: Option<Value>,
    /// The character whose name their dice have, where its unit takes them for it.
    pub logged_as: Option<UnitId>,
    pub count: i32,
    pub strength: i32,
    pub attacker: Party,
    /// How the unit meets them.
    pub manner: Moments,
    /// What their dice to hit set off, and the labels that those rules give their pools.
    pub fired: u64,
    pub label: u32,
    /// Whether its one wound die may share a line with those of the hits that follow.
    pub is_one_of_a_run: bool,
    /// Numbers that the action still needs afterwards, which keep its branches apart.
    pub later: [i32; 2],
}

impl Hits {
    pub fn new(attacker: Party, unit: UnitId, manner: Moments) -> Hits {
        Hits {
            unit,
            is_target: true,
            victim: None,
            spared: None,
            logged_as: None,
            count: 0,
            strength: 0,
            attacker,
            manner: manner.and(Moment::Attacked),
            fired: 0,
            label: 0,
            is_one_of_a_run: false,
            later: [0; 2],
        }
    }

    pub(super) fn ask(&self, key: &'static Key, rule: RuleId) -> Ask {
        let named = self.logged_as.or(self.victim.map(|victim| victim.unit));
        key.by(rule).about(named.unwrap_or(self.unit), self.is_target).labelled(self.label)
    }
}

impl Fantasy {
    /// A model as it is attacked, with the weapon that it holds in close combat.
    pub(crate) fn defender(&self, cx: &mut Cx, model: ModelId, manner: Moments) -> Party {
        let weapon = manner.has(Moment::Fought).then(|| self.in_hand(cx, model)).flatten();
        self.party(model).with(weapon).during(manner.and(Moment::Attacked))
    }

    /// The scene of the model that is hit.
    pub(super) fn under(&self, cx: &mut Cx, hits: &Hits, model: ModelId) -> Scene<'_> {
        let scene = self.scene(self.defender(cx, model, hits.manner)).against(hits.attacker);
        Scene { strength: Some(hits.strength), ..scene.firing(hits.fired) }
    }

    /// Resolves each batch of hits, at the Strength that its dice give it.
    pub(crate) fn wound_each(
        &self,
        cx: &mut Cx,
        hits: &Hits,
        batches: &[Batch],
        scene: &Scene,
        model: ModelId,
    ) -> Flow {
        for (index, &Batch { count, fired, label }) in batches.iter().enumerate() {
            let strength = match fired {
                0 => hits.strength,
                _ => self.strength(cx, &scene.firing(fired), model, TO_WOUND)?,
            };
            let rest = batches[index + 1..]
                .iter()
                .fold(0_i32, |all, batch| all.wrapping_mul(1_009).wrapping_add(batch.count));
            self.wound(
                cx,
                &Hits { count, fired, label, strength, later: [hits.later[0], rest], ..*hits },
            )?;
        }
        Ok(())
    }

    /// Rolls to wound and to save, and removes the casualties.
    pub(crate) fn wound(&self, cx: &mut Cx, hits: &Hits) -> Flow {
        if hits.count == 0 {
            return Ok(());
        }
        let hits = &self.looked_out_for(cx, hits);
        cx.forks().join(("hits", hits))?;
        let shares = self.harmed(cx, hits)?;
        let Some(first) = shares.first() else { return Ok(()) };
        let attack = self.under(cx, hits, first.models[0]).turned();
        attack.happen(cx, Moment::Hit)?;
        let mut room: Counts = shares.iter().map(|share| share.count).collect();
        let batches = self.roll_to_wound(cx, hits, &attack, room.iter().sum())?;
        let mut dealt: SmallVec<[Batches; 1]> = shares.iter().map(|_| Batches::new()).collect();
        for batch in batches {
            // A pool of the wrong size is played as it was rolled.
            let counts =
                if room.len() == 1 { smallvec![batch.count] } else { deal(cx, batch.count, &room) };
            for ((own, room), count) in dealt.iter_mut().zip(&mut room).zip(counts) {
                *room -= count;
                pools::add(own, Batch { count, ..batch });
            }
        }
        let stage = Hits { count: 0, ..*hits };
        for (index, share) in shares.iter().enumerate() {
            let later: SmallVec<[ModelId; 2]> =
                shares[index..].iter().map(|share| share.models[0]).collect();
            let locals = (stage, &later, &dealt[index + 1..]);
            cx.forks().join(("wounds", locals, &dealt[index]))?;
            self.save(cx, hits, &share.models, &dealt[index], locals)?;
        }
        if cx.awaits(Moment::Wounded, hits.attacker.unit) && self.is_hurt(cx, hits.unit) {
            attack.happen(cx, Moment::Wounded)?;
        }
        Ok(())
    }

    /// Whether this action has wounded a unit or its characters.
    pub(super) fn is_hurt(&self, cx: &mut Cx, unit: UnitId) -> bool {
        self.band(cx, unit).into_iter().any(|member| cx.wounds_taken(member) > 0)
    }

    /// The shares of the hits that can do any harm.
    pub(super) fn harmed(&self, cx: &mut Cx, hits: &Hits) -> Flow<Shares> {
        let mut shares = self.allocate(cx, hits)?;
        let may_be_immune = cx.muster.could_change(Value::Unharmed);
        shares.retain(|share| {
            share.count > 0
                && !(may_be_immune
                    && self.under(cx, hits, share.models[0]).has(cx, Value::Unharmed))
        });
        Ok(shares)
    }

    fn roll_to_wound(&self, cx: &mut Cx, hits: &Hits, attack: &Scene, dice: i32) -> Flow<Batches> {
        let all = |count: i32| Batches::from_slice(&[Batch { count, ..Batch::default() }]);
        if attack.has(cx, Value::AlwaysWounds) {
            return Ok(all(dice));
        }
        let (strength, toughness) = (hits.strength, self.toughness(cx, hits)?);
        let mut cell = to_wound(cx, strength, toughness);
        let sixes_wound = cx.reading(Value::SixesWound);
        let cap = |cell: i32| if sixes_wound { cell.min(6) } else { cell };
        cell = cap(cap(cell) - attack.value(cx, Value::WoundRoll, 0));
        cell = attack.value(cx, Value::WoundScore, cell.max(2));
        let triggers = cx.rules().triggers(Die::Wound, &attack.situation());
        for trigger in triggers
            .iter()
            .filter(|trigger| trigger.touches(Value::AlwaysWounds) && trigger.fires_on(6))
        {
            cell = cell.min(trigger.lowest().into());
        }
        let score = wound_score(cell);
        cx.working().step(
            TO_WOUND,
            match score {
                Score::Plain(need) => say!("S {} wounds T {} on {}+", strength, toughness, need),
                Score::SixThen(need) => {
                    say!("S {} wounds T {} on a 6 and then {}+", strength, toughness, need)
                }
                Score::Never => say!("S {} can't wound T {}", strength, toughness),
            },
        );
        let ask = hits.ask(&WOUND, TO_WOUND).rerolled(attack.reroll(cx, Value::WoundRolls));
        if let Score::Plain(need) = score
            && hits.is_one_of_a_run
            && triggers.is_empty()
        {
            let mut stream = Stream::new(ask, 1, true);
            let wounds = cx.rolls().next(&mut stream, need)?;
            cx.rolls().close(stream, 0);
            return Ok(all(wounds.into()));
        }
        roll(cx, ask, dice, score, &triggers)
    }

    /// That of most of the models, or the best of those that tie.
    fn toughness(&self, cx: &mut Cx, hits: &Hits) -> Flow<i32> {
        let mut all = SmallVec::<[(i32, i32); 4]>::new();
        let mut models = match hits.victim {
            Some(victim) => smallvec![(victim, 1)],
            None => self.kinds(cx, hits.unit),
        };
        let is_troop = |kind: &(ModelId, i32)| !self[kind.0].is_character;
        if hits.attacker.moments.has(Moment::Fighting) && models.iter().any(is_troop) {
            models.retain(|kind| is_troop(kind));
        }
        for (model, count) in models {
            let printed = self.stat(cx, model, Stat::T, TO_WOUND)?;
            let toughness = match cx.muster.could_change(Value::T) {
                true => self.under(cx, hits, model).value(cx, Value::T, printed),
                false => printed,
            };
            match all.iter_mut().find(|known| known.1 == toughness) {
                Some(known) => known.0 += count,
                None => all.push((count, toughness)),
            }
        }
        Ok(all.into_iter().max().map_or(0, |most| most.1))
    }
}
