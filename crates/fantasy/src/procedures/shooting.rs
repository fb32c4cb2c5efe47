//! Missile fire: who may shoot, at whom, and with what.

use provost_engine::{Cx, Flow, Inches, ModelId, UnitId, WeaponId, say};

use super::leadership::Test;
use super::movement::Moved;
use super::turn::{Phase, are_friends, dead_end, on_the_table};
use crate::Fantasy;
use crate::action::Attack;
use crate::core_rules::{ALLOCATION, SHOOTING};
use crate::keys::{self, ARC, RANGE, SIGHT, TEST};

use crate::bookkeeping::Feat;
use crate::profile::{Range, Stat};
use crate::scene::Scene;
use crate::vocabulary::{Moment, Value};

/// How near a unit has to be to shoot into a combat, and how large its target.
const POINT_BLANK: Inches = Inches::whole(4);
const LARGE_ENOUGH: i32 = 5;

/// A shooting attack that has been declared.
pub struct Volley<'v> {
    pub attack: &'v Attack,
    pub scene: Scene<'v>,
    /// The model whose profile the shooters share.
    pub shooter: ModelId,
    pub armed: i32,
    /// The unit's models that have fired earlier this turn.
    pub earlier: i32,
    /// The friends that a stray shot hits, where the target is in combat.
    pub endangered: Option<UnitId>,
}

impl Fantasy {
    pub(crate) fn shoot(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        let (unit, target, rule) = (attack.unit, attack.target, SHOOTING);
        let carriers = self.carriers(cx, attack);
        let shooter = attack
            .model
            .or_else(|| self[unit].commonest(&carriers))
            .unwrap_or(ModelId { unit, index: 0 });
        let victim = attack.victim.unwrap_or_else(|| self.trooper(cx, target));
        let mut scene = self.scene(self.attacker(shooter, attack.weapon, Moment::Shooting));
        scene = scene.against(self.defender(cx, victim, Moment::Shot.alone()));
        let (mut support, mut endangered) = (None, None);
        let is_a_quick_shot = !attack.is_reaction && self.shoots_on_the_charge(cx, &scene, target);
        if !attack.is_reaction && !is_a_quick_shot {
            self.act(cx, unit, Phase::Shooting, rule)?;
        }
        if self.is_sniping(cx, &scene, attack)? {
            scene = scene.during(Moment::Sniping.alone());
        }
        if attack.is_reaction {
            scene = scene.during(Moment::Standing.alone());
            on_the_table(cx, unit, rule)?;
            let reach = self.range(cx, &scene).map_or(Inches(i32::MAX), |range| range.most);
            support = self.stand(cx, &scene, target, reach)?;
        } else if is_a_quick_shot {
            scene = scene.during(Moment::QuickShot.alone());
            if let Some(by) = scene.given(cx, Value::CloseIn)
                && let Some(range) = self.range(cx, &scene)
                && self.last_charge.is_by(cx, unit)
                && cx.get(self.last_charge.shortfall) > range.most.0
            {
                cx.faults().breach(
                    by.id,
                    say!("{} never comes within {} of {}", unit, range.most, target),
                )?;
            }
        } else {
            endangered = self.may_shoot(cx, &scene, attack)?;
        }
        if let Some(by) = scene.denied(cx, Value::Shoot) {
            cx.faults().breach(by.id, say!("{}: {} can't shoot now", by.printed, unit))?;
        }
        self.must_be_a_target(cx, unit, target, rule)?;
        on_the_table(cx, target, rule)?;
        let (armed, earlier) = self.spend_shots(cx, attack, carriers, shooter)?;
        cx.declared()?;
        if let Some(by) = support
            && !self.tests(cx, Test::new(unit, Moment::Supporting, TEST.by(by.id)))?
        {
            return Ok(());
        }
        let volley = Volley { attack, scene, shooter, armed, earlier, endangered };
        if self.instead_of_rolling_to_hit(cx, &volley)? {
            return Ok(());
        }
        self.fire(cx, volley)
    }

    fn shoots_on_the_charge(&self, cx: &mut Cx, scene: &Scene, target: UnitId) -> bool {
        let (unit, last) = (self.host(cx, scene.own.unit), &self.last_charge);
        if cx.turns().phase() != Phase::Charges as usize || !scene.has(cx, Value::ShootCharging) {
            return false;
        }
        let why = say!("this fits only if {} was making an unlogged charge", unit);
        last.is_by(cx, unit) && cx.get(last.target) == target.stored()
            || cx.forks().suppose_if_partial(2, SHOOTING, why) == 1
    }

    /// As the weapon's line gives it, or else its rules.
    pub(crate) fn range(&self, cx: &mut Cx, scene: &Scene) -> Option<Range> {
        let written = scene.own.weapon.and_then(|weapon| self[weapon].range);
        let mut range = written.or_else(|| {
            let [most, effective, least] = [Value::Reach, Value::ShortRange, Value::LeastRange]
                .map(|value| Inches::whole(scene.value(cx, value, 0)));
            (most.0 > 0).then_some(Range {
                least,
                effective: Some(effective).filter(|inches| inches.0 > 0),
                most,
            })
        })?;
        let whole = range.most.0 / 1000;
        range.most.0 += 1000 * (scene.value(cx, Value::Range, whole) - whole);
        Some(range)
    }

    fn carriers(&self, cx: &mut Cx, attack: &Attack) -> Vec<ModelId> {
        let carries = |model: ModelId, weapon: Option<WeaponId>| match weapon {
            Some(weapon) => self[model].weapons.contains(&weapon),
            None => self[model].names_a_missile(),
        };
        let mut all = self.living(cx, attack.model.map_or(attack.unit, |model| model.unit));
        all.retain(|&model| {
            attack.model.is_none_or(|one| one == model) && carries(model, attack.weapon)
        });
        all
    }

    fn is_sniping(&self, cx: &mut Cx, scene: &Scene, attack: &Attack) -> Flow<bool> {
        let earlier = cx.get(self[attack.unit].turn.shot_at);
        let Some(victim) = attack.victim else {
            let strays =
                attack.model.is_some() && earlier != 0 && earlier != attack.target.stored();
            return Ok(strays && scene.has(cx, Value::Snipe));
        };
        let trooper = self.trooper(cx, attack.target);
        let stands_out = self[victim].stands_out_from(&self[trooper])
            || self.models_left(cx, attack.target) == 1;
        let may_snipe = scene.has(cx, Value::Snipe);
        if !stands_out && !may_snipe && !scene.has(cx, Value::Aim) {
            cx.faults()
                .gap(ALLOCATION, say!("{} doesn't stand out enough to be shot at", victim))?;
        }
        Ok(may_snipe && (!stands_out || cx.forks().option(2) == 1))
    }

    /// Gives the friends that are at risk, where it shoots into a combat.
    fn may_shoot(&self, cx: &mut Cx, scene: &Scene, attack: &Attack) -> Flow<Option<UnitId>> {
        let (unit, target, rule) = (attack.unit, attack.target, SHOOTING);
        let (moved, earlier) = (self.moved(cx, scene.own.unit), cx.get(self[unit].turn.shot_at));
        let is_sniping = scene.own.moments.has(Moment::Sniping);
        let is_free = match moved {
            Moved::Not | Moved::Normally => true,
            Moved::Marched => scene.has(cx, Value::ShootMarching),
            Moved::Reformed => scene.has(cx, Value::ShootReformed),
            Moved::Charged | Moved::Rallied | Moved::Stalled | Moved::Absent => false,
        };
        let mut endangered = None;
        if !is_free {
            cx.faults().breach(
                rule,
                say!("{} has {} this turn, so it can't shoot", unit, moved.words()),
            )?;
        } else if cx.is(self[unit].fleeing) {
            cx.faults().breach(rule, say!("{} is fleeing", unit))?;
        } else if cx.is(self[unit].silenced) || cx.is(self[unit].turn.squabbling) {
            cx.faults().gap(rule, say!("{} has lost its shot for this turn", unit))?;
        } else if self.is_engaged(cx, unit) {
            cx.faults().gap(rule, say!("{} is in close combat", unit))?;
        } else if self.is_engaged(cx, target) {
            endangered = self.fire_into_combat(cx, scene, attack)?;
        } else if earlier != 0 && earlier != target.stored() && !is_sniping {
            cx.faults()
                .repeated(rule, say!("{} has already shot at another unit this turn", unit))?;
        } else if keys::denied(cx, &ARC, rule) && !self.shoots_all_round(unit)
            || keys::denied(cx, &SIGHT, rule) && !scene.has(cx, Value::Indirect)
        {
            cx.faults().breach(rule, say!("{} can't see {}", unit, target))?;
        }
        if !is_sniping {
            cx.set(self[unit].turn.shot_at, target.stored());
        }
        Ok(endangered)
    }

    fn fire_into_combat(
        &self,
        cx: &mut Cx,
        scene: &Scene,
        attack: &Attack,
    ) -> Flow<Option<UnitId>> {
        let (unit, target) = (attack.unit, attack.target);
        let is_close =
            cx.facts().length(RANGE.by(SHOOTING)).is_some_and(|range| range.0 <= POINT_BLANK);
        if !is_close
            || self.unit_strength(cx, target) < LARGE_ENOUGH
            || !scene.allows(cx, Value::IntoCombat)
        {
            cx.faults().hint("a unit may shoot into a combat only with a `range:` of 4 or less");
            return cx.faults().gap(SHOOTING, say!("{} is in close combat", target)).map(|()| None);
        }
        let mut friends = self.in_contact(cx, target);
        friends.retain(|other| are_friends(cx, unit, *other));
        Ok(friends.get(cx.forks().option(friends.len())).copied())
    }

    /// Spends the shots of the models that fire together. Gives their number, and that of those
    /// that fired before.
    fn spend_shots(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        mut all: Vec<ModelId>,
        usual: ModelId,
    ) -> Flow<(i32, i32)> {
        let (unit, rule) = (attack.unit, SHOOTING);
        if all.is_empty() {
            return dead_end(
                cx,
                rule,
                match attack.weapon {
                    Some(weapon) => say!("no such model of {} has {}", unit, weapon),
                    None => say!("no such model of {} has a missile weapon", unit),
                },
            );
        }
        let (skill, muster) = (self[usual].stats.get(Stat::Bs), cx.muster);
        if !self[usual.unit].is_uniform() {
            all.retain(|&model| {
                self[model].stats.get(Stat::Bs) == skill
                    && muster.attack_alike(usual.unit, muster.kind_of(model), muster.kind_of(usual))
            });
        }
        let mut fresh = all.clone();
        fresh.retain(|&model| attack.is_reaction || !self.has_done(cx, model, Feat::Shot));
        let mut earlier = all.len() - fresh.len();
        if fresh.is_empty() {
            cx.faults().repeated(rule, say!("{} has already shot this turn", unit))?;
            (fresh, earlier) = (all, 0);
        }
        // The others may still fire, as when some are at long range.
        fresh.truncate(attack.count.map_or(usize::MAX, |count| count.max(1) as usize));
        fresh.iter().for_each(|&model| self.mark(cx, model, Feat::Shot));
        attack.weapon.map_or(Ok(()), |weapon| self.after_using_weapon(cx, &fresh, weapon))?;
        Ok((if self.is_machine(unit) { 1 } else { fresh.len() as i32 }, earlier as i32))
    }
}
