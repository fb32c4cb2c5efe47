//! The automatic hits that open and close a round of combat.

use provost_engine::{Arg, Ask, Cuts, Cx, Flow, ModelId, Rolled, RuleId, UnitId, WeaponId, say};

use super::damage::Hits;
use super::initiative::{IMPACT_STEP, LAST_STEP, Order, Timing};
use super::pools::{roll_each, sum_of};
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
        self.trample(cx, &scene, model, target, count, rule.id)
    }

    pub(crate) fn impact(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        let (unit, target) = (attack.unit, attack.target);
        let leader = attack.model.unwrap_or_else(|| self.trooper(cx, unit));
        let scene = self.trampling(cx, leader, attack, Moment::Impacting);
        let adds_impact =
            |&weapon: &WeaponId| cx.muster[weapon].profile.rules.could_change(Value::Impact);
        let weapon = self[leader].weapons.iter().copied().find(adds_impact);
        let Some((each, rule)) = scene.with(weapon).dice(cx, Value::Impact) else {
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
        let is_a_squadron = self[leader].troop == Troop::Chariot && attack.model.is_none();
        let files = is_a_squadron.then(|| self.frontage(cx, unit)).flatten();
        let behind = files.map_or(0, |files| (all - files).clamp(0, front));
        let count = roll_impact(cx, HITS.by(rule.id), each, [front, behind])?;
        cx.working().fired(rule.id, say!("{}: {}", rule.printed, Arg::Count(count, "hit")));

        self.trample(cx, &scene, leader, target, count, rule.id)
    }

    /// Resolves hits that carry none of a model's rules. They are its mount's, unless that is in harness.
    fn trample(
        &self,
        cx: &mut Cx,
        scene: &Scene,
        model: ModelId,
        target: UnitId,
        count: i32,
        rule: RuleId,
    ) -> Flow {
        let is_ridden = !matches!(self[model].troop, Troop::Chariot | Troop::Shrine);
        let mount =
            self[model].mount.filter(|&mount| is_ridden && self[mount].strength.fixed().is_some());
        let strength = self.strength(cx, &scene.with(mount), model, rule)?;
        let apart = Scene { own: scene.own.apart_if(true), ..*scene };
        let hits = Hits::new(apart.own, target, Moment::Fought.and(Moment::Automatic));
        self.wound(cx, &Hits { count, strength, ..hits })?;
        if mount.is_some_and(|mount| cx.muster[mount].profile.rules.awaits(Moment::Wounded))
            && self.is_hurt(cx, target)
        {
            apart.with(mount).happen(cx, Moment::Wounded)?;
        }
        Ok(())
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

/// The hits of a front rank and of the chariots behind it, whose dice may share its line.
fn roll_impact(cx: &mut Cx, ask: Ask, each: Rolled, [front, behind]: [i32; 2]) -> Flow<i32> {
    let first = front.saturating_mul(each.dice);
    if behind == 0 || first <= 0 || cx.facts().pool_size(ask) != first.checked_add(behind) {
        let count = roll_each(cx, ask, each, front, i32::MAX)?;
        return Ok(count.saturating_add(roll_each(cx, ask, D3, behind, i32::MAX)?));
    }
    let faces = cx.rolls().faces(ask, first + behind, Cuts::EVERY_FACE)?;
    let (own, added) = faces.split_at(first as usize);
    Ok(sum_of(own, each, i32::MAX).saturating_add(sum_of(added, D3, i32::MAX)))
}
