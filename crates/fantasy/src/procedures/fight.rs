//! Ordinary attacks in close combat.

use provost_engine::{Cx, Flow, ModelId, Trigger, UnitId, WeaponId, say};

use super::damage::Hits;
use super::initiative::Timing;
use super::pools::{self, Batch, Batches, roll};
use crate::Fantasy;
use crate::action::Attack;
use crate::charts::{Score, combat_to_hit};
use crate::core_rules::{COMBAT, COMBAT_TO_HIT};
use crate::keys::{AGAIN, HIT};
use crate::profile::Stat;
use crate::scene::Scene;
use crate::vocabulary::{Die, Moment, Value};

impl Fantasy {
    pub(crate) fn fight(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        let (unit, target) = (attack.unit, attack.target);
        let leader = attack.model.unwrap_or_else(|| self.front_ranker(cx, unit, attack.weapon));
        let weapon = self.weapon_used(cx, leader, attack)?;
        let victim = self.victim_of(cx, attack)?;
        let defender = victim.unwrap_or_else(|| self.trooper(cx, target));
        let enemy = self.defender(cx, defender, Moment::Fought.alone());
        let attacker = self.attacker(leader, weapon, Moment::Fighting);
        let (mut own, untimely) = (None, self.out_of_order(cx, &self.scene(attacker)));
        let step = |cx: &mut Cx| {
            own = self.timing(cx, leader, weapon, Some(enemy));
            untimely.map_or_else(|| self.known_step(cx, leader, own), |_| None)
        };
        self.join_combat(cx, unit, target, step, COMBAT)?;
        let struck_back =
            self.party(leader).with(weapon).during(Moment::Fought.and(Moment::Attacked));
        let theirs = self.timing(cx, defender, enemy.weapon, Some(struck_back));
        let is_outpaced = own.zip(theirs).is_some_and(|(own, theirs)| own.step() < theirs.step());
        let manner =
            Timing::moments(theirs, own).and(Moment::Fought).and_if(is_outpaced, Moment::Outpaced);
        let scene = self.scene(attacker).against(enemy.during(manner));
        let scene = scene.during(Timing::moments(own, theirs));
        self.before_striking(cx, attack, leader, weapon)?;
        let dice = match untimely {
            Some(rule) => self.attacks_out_of_order(cx, attack, rule)?,
            None => self.attacks_made(cx, attack, &scene, leader)?,
        };
        let mut hits = Hits { victim, ..Hits::new(scene.own, target, manner) };
        if !self.is_duel(cx, &hits) && self.is_overkill(cx, target, COMBAT)? {
            return Ok(());
        }
        let need = self.score_to_hit(cx, &scene, leader, defender)?;
        hits.strength = self.strength(cx, &scene, leader, COMBAT)?;
        let batches = match need {
            Some(need) => roll_to_hit(cx, &scene, dice, need)?,
            None => {
                cx.rolls().allow(HIT.by(COMBAT));
                hits.manner = hits.manner.and(Moment::Automatic);
                Batches::from_slice(&[Batch { count: dice, ..Batch::default() }])
            }
        };
        self.wound_each(cx, &hits, &batches, &scene, leader)
    }

    /// `None` where it takes no roll.
    fn score_to_hit(
        &self,
        cx: &mut Cx,
        scene: &Scene,
        model: ModelId,
        defender: ModelId,
    ) -> Flow<Option<u8>> {
        let skill = self.wielded(cx, scene, model, Stat::Ws);
        let skill = skill.map_or_else(|| self.stat(cx, model, Stat::Ws, COMBAT), Ok)?;
        let against = self.stat(cx, defender, Stat::Ws, COMBAT)?;
        // A rider is attacked at the better of its own skill and its mount's.
        let mounts = self[defender].weapons.iter().filter(|&&weapon| self[weapon].is_mount);
        let against = mounts.filter_map(|&mount| self[mount].skill.fixed()).fold(against, i32::max);
        let (skill, against) =
            (scene.value(cx, Value::Ws, skill), scene.turned().value(cx, Value::Ws, against));
        if against == 0 {
            cx.working().step(COMBAT_TO_HIT, say!("WS 0 is hit without a roll"));
        }
        if against == 0 || scene.has(cx, Value::AlwaysHits) {
            return Ok(None);
        }
        let need = combat_to_hit(cx, skill, against) - scene.value(cx, Value::HitRoll, 0);
        let need = scene.value(cx, Value::HitScore, need).clamp(2, 6);
        cx.working().step(COMBAT_TO_HIT, say!("WS {} hits WS {} on {}+", skill, against, need));
        Ok(Some(need as u8))
    }

    /// A model that stands for the rank and file who carry a weapon.
    pub(super) fn front_ranker(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        weapon: Option<WeaponId>,
    ) -> ModelId {
        if self[unit].is_uniform()
            && weapon.is_none_or(|weapon| self[unit].model(0).weapons.contains(&weapon))
        {
            let living = self.trooper(cx, unit);
            let fallen = cx.row(self[unit].turn.fell).iter().rposition(|&step| step >= 1);
            return fallen.map_or(living, |index| ModelId { unit, index });
        }
        let mut all = self.living(cx, unit);
        all.extend(self.fallen(cx, unit, 1));
        all.retain(|&model| weapon.is_none_or(|weapon| self[model].weapons.contains(&weapon)));
        self[unit].commonest(&all).unwrap_or(ModelId { unit, index: 0 })
    }
}

fn roll_to_hit(cx: &mut Cx, scene: &Scene, dice: i32, need: u8) -> Flow<Batches> {
    let mut triggers = cx.rules().triggers(Die::Hit, &scene.situation());
    let breeds = |trigger: &Trigger| trigger.touches(Value::FurtherAttacks);
    let reroll = scene.reroll(cx, Value::HitRolls);
    let mut ask = HIT.by(COMBAT_TO_HIT).rerolled(reroll);
    if reroll.is_some() && cx.is_searching() {
        ask = ask.or_rerolled(scene.reroll_besides(cx, Value::HitRolls, reroll));
    }
    let first =
        roll(cx, ask.sole(!triggers.iter().any(breeds)), dice, Score::Plain(need), &triggers)?;
    if !triggers.iter().any(breeds) {
        return Ok(first);
    }
    triggers.retain(|trigger| trigger.touches_more_than(&[Value::FurtherAttacks.id()]));
    let (bits, labels) =
        triggers.iter().fold((0, 0), |all, trigger| (all.0 | trigger.bit, all.1 | trigger.label));
    let further = first
        .iter()
        .filter(|batch| batch.fired != 0)
        .map(|batch| batch.count * scene.firing(batch.fired).value(cx, Value::FurtherAttacks, 0));
    let further = further.sum();
    let mut all = roll(cx, ask.labelled(AGAIN), further, Score::Plain(need), &triggers)?;
    for batch in first {
        pools::add(
            &mut all,
            Batch { fired: batch.fired & bits, label: batch.label & labels, ..batch },
        );
    }
    Ok(all)
}
