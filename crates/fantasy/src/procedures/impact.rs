//! The automatic hits that open and close a round of combat.

use provost_engine::{Arg, Cx, Flow, ModelId, Rolled, RuleId, WeaponId, say};

use super::damage::Hits;
use super::initiative::{IMPACT_STEP, LAST_STEP, Order, Timing};
use super::pools::roll_each;
use super::turn::dead_end;
use crate::Fantasy;
use crate::action::Attack;
use crate::bookkeeping::Feat;
use crate::core_rules::COMBAT;
use crate::keys::{CONTACT, HITS, WOUND};
use crate::scene::Scene;
use crate::troop::Troop;
use crate::vocabulary::{Moment, Value};

/// What a chariot in the second rank adds.
const D3: Rolled = Rolled { dice: 1, halved: true, plus: 0 };

impl Fantasy {
    pub(crate) fn stomp(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        let (model, target) = (
            cx.faults().require(attack.model, COMBAT, say!("the model isn't named"))?,
            attack.target,
        );
        let scene = self.trampling(cx, model, attack, Moment::Stomping);
        let Some((each, rule)) = scene.dice(cx, Value::Stomp) else {
            return dead_end(cx, COMBAT, say!("this model of {} has no Stomp", attack.unit));
        };
        // It strikes last, and players take that to be among others that do, or after them.
        let step =
            |cx: &mut Cx| match cx.muster.could_change(Value::Last) && cx.forks().option(2) == 1 {
                true => self
                    .timing(cx, model, None, None)
                    .map(|own| Timing { order: Order::Last, ..own }.step()),
                false => Some(LAST_STEP),
            };
        self.join_combat(cx, attack.unit, target, step, rule.id)?;
        if !self.standing(cx, model.unit).contains(&model) {
            return dead_end(cx, rule.id, say!("{} fell before its turn to strike", model));
        }
        if self.has_done(cx, model, Feat::Stomped) {
            cx.faults().repeated(rule.id, say!("{} has already stomped this turn", model))?;
        }
        let height = self[self.trooper(cx, target)].height;
        if height > scene.value(cx, Value::StompHeight, 1) {
            cx.faults().breach(rule.id, say!("{} is too tall for {} to stomp", target, model))?;
        }
        self.mark(cx, model, Feat::Stomped);
        cx.declared()?;
        if self.is_overkill(cx, target, rule.id)? {
            return Ok(());
        }
        let count = roll_each(cx, HITS.by(rule.id), each, 1, i32::MAX)?;
        cx.working().fired(rule.id, say!("{}: {}", rule.printed, Arg::Count(count, "hit")));
        let strength = self.weight(cx, &scene, model, self[model].ridden_monster(), rule.id)?;
        self.wound(cx, &Hits { count, strength, ..automatic(&scene, attack) })
    }

    pub(crate) fn impact(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        let (unit, target) = (attack.unit, attack.target);
        let leader = attack.model.unwrap_or_else(|| self.trooper(cx, unit));
        let scene = self.trampling(cx, leader, attack, Moment::Impacting);
        let Some((each, rule)) = scene.dice(cx, Value::Impact) else {
            return dead_end(cx, COMBAT, say!("{} has no Impact Hits", unit));
        };
        self.join_combat(cx, unit, target, |_| Some(IMPACT_STEP), rule.id)?;
        if !self.has_charged(cx, unit) {
            cx.faults().gap(rule.id, say!("{} made no charge that counts this turn", unit))?;
        } else if !self.is_quarry_of(cx, target, unit) {
            cx.faults().gap(rule.id, say!("{} didn't charge {}", unit, target))?;
        }
        let mut models = self.standing(cx, leader.unit);
        models.retain(|&model| {
            attack.model.map_or_else(|| self.fights_like(cx, model, leader), |one| one == model)
        });
        let all = models.len() as i32;
        models.retain(|&model| !self.has_done(cx, model, Feat::Impacted));
        if models.is_empty() {
            cx.faults().repeated(rule.id, say!("{} has already made its impact hits", unit))?;
        }
        let front = self.models_that_crash(cx, attack, all, each)?;
        // Against several enemies, the others may be logged on a line of their own.
        let spent = if self.opponents(cx, unit).len() > 1 { front as usize } else { models.len() };
        models.iter().take(spent).for_each(|&model| self.mark(cx, model, Feat::Impacted));
        cx.declared()?;
        if self.is_overkill(cx, target, rule.id)? {
            return Ok(());
        }
        let each = Rolled { plus: each.plus + scene.value(cx, Value::MoreImpact, 0), ..each };
        let mut count = roll_each(cx, HITS.by(rule.id), each, front, i32::MAX)?;
        if self[leader].troop == Troop::Chariot
            && attack.model.is_none()
            && let Some(files) = self.frontage(cx, unit)
        {
            count += roll_each(cx, HITS.by(rule.id), D3, (all - files).clamp(0, front), i32::MAX)?;
        }
        cx.working().fired(rule.id, say!("{}: {}", rule.printed, Arg::Count(count, "hit")));
        let mount = self[leader]
            .mount
            .filter(|_| !matches!(self[leader].troop, Troop::Chariot | Troop::Shrine));
        let strength = self.weight(cx, &scene, leader, mount, rule.id)?;
        self.wound(cx, &Hits { count, strength, ..automatic(&scene, attack) })
    }

    /// The Strength of a model's automatic hits, which are its mount's if it is given.
    fn weight(
        &self,
        cx: &mut Cx,
        scene: &Scene,
        model: ModelId,
        mount: Option<WeaponId>,
        rule: RuleId,
    ) -> Flow<i32> {
        let mount = mount.filter(|&mount| self[mount].strength.fixed().is_some());
        self.strength(cx, &Scene { own: scene.own.with(mount), ..*scene }, model, rule)
    }

    /// The models in base contact: as the log says, or else as its dice show.
    fn models_that_crash(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        models: i32,
        each: Rolled,
    ) -> Flow<i32> {
        let widest =
            self.frontage(cx, attack.unit).map_or(models, |files| files.min(models)).max(1);
        if let Some(stated) = cx.facts().number(CONTACT.by(COMBAT)) {
            if stated > widest {
                cx.faults().breach(
                    COMBAT,
                    say!("{} has {} in its front rank", attack.unit, Arg::Count(widest, "model")),
                )?;
            }
            return Ok(stated);
        }
        if widest > 1 {
            cx.forks().trust();
        }
        let shown = match each.dice {
            0 => cx
                .facts()
                .pool_size(WOUND.by(COMBAT).about(attack.target, true))
                .map(|hits| hits / each.plus.max(1)),
            dice => cx.facts().pool_size(HITS.by(COMBAT)).map(|rolled| rolled / dice),
        };
        Ok(cx.forks().option_in(1..=widest, shown.map_or(widest, |shown| shown.clamp(1, widest))))
    }

    fn trampling(&self, cx: &mut Cx, model: ModelId, attack: &Attack, how: Moment) -> Scene<'_> {
        let trooper = self.trooper(cx, attack.target);
        let enemy = self.defender(cx, trooper, Moment::Fought.and(Moment::Automatic));
        self.scene(self.attacker(model, None, how)).against(enemy)
    }
}

/// Hits that carry none of the model's rules.
fn automatic(scene: &Scene, attack: &Attack) -> Hits {
    Hits::new(scene.own.apart_if(true), attack.target, Moment::Fought.and(Moment::Automatic))
}
