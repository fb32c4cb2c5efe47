//! Which models fight, and how many attacks they make.

use provost_engine::{Arg, Cell, Cx, Flow, ModelId, Rolled, say};

use super::contact::FRONT;
use super::pools::{open_pool, roll_each};
use super::turn::dead_end;
use crate::Fantasy;
use crate::action::Attack;
use crate::bookkeeping::Feat;
use crate::core_rules::{COMBAT, TROOP_TYPES};
use crate::keys::{ATTACKS, CONTACT, HIT};
use crate::profile::Stat;
use crate::scene::Scene;
use crate::troop::{Figure, Troop};
use crate::vocabulary::Value;

/// The Unit Strength that can get at a war machine's crew.
const STORMING_PARTY: i32 = 10;

/// The models that roll one pool.
struct Strikers {
    /// The one whose profile they share.
    leader: ModelId,
    by_mounts: bool,
    /// The attacks of each, the most first, besides any that it rolls for.
    attacks: Vec<i32>,
    random: Option<Rolled>,
    /// The attacks that they have made already.
    made: Cell,
}

impl Fantasy {
    /// Declares the attacks of an action, and gives their number.
    pub(super) fn attacks_made(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        scene: &Scene,
        leader: ModelId,
    ) -> Flow<i32> {
        let mut strikers = self.strikers(cx, attack, scene, leader)?;
        if let Some(each) = strikers.random {
            self.roll_for_attacks(cx, attack, &mut strikers, each)?;
        }
        let dice = self.attacks_due(cx, attack, scene, &strikers)?;
        cx.declared().map(|()| dice)
    }

    pub(crate) fn fights_like(&self, cx: &Cx, one: ModelId, other: ModelId) -> bool {
        let muster = cx.muster;
        let is_alike = || {
            self[one].is_like(&self[other], &[Stat::Ws, Stat::S, Stat::I])
                && muster.attack_alike(one.unit, muster.kind_of(one), muster.kind_of(other))
        };
        one.unit == other.unit && (self[one].group == self[other].group || is_alike())
    }

    fn has_acted_alone(&self, cx: &mut Cx, model: ModelId) -> bool {
        cx.is(self[model.unit].turn.own_attacks.cell(model.index))
            || self.has_done(cx, model, Feat::BreathedInCombat)
    }

    /// Whether the model has made ordinary attacks, alone or with its unit.
    pub(crate) fn has_attacked(&self, cx: &mut Cx, model: ModelId) -> bool {
        let turn = &self[model.unit].turn;
        if cx.is(turn.own_attacks.cell(model.index)) {
            return true;
        }
        let made = cx.get(turn.attacks);
        let leader = self.front_ranker(cx, model.unit, None);
        if made == 0 || !self.fights_like(cx, model, leader) {
            return false;
        }
        let mut others = self.standing(cx, model.unit);
        others.retain(|&other| {
            other != model
                && self.fights_like(cx, other, leader)
                && !self.has_acted_alone(cx, other)
        });
        let weapon = self.in_hand(cx, leader);
        let scene = self.scene(self.attacker(leader, weapon, crate::vocabulary::Moment::Fighting));
        made > others.iter().map(|&other| self.attacks_of(cx, &scene, other).unwrap_or(made)).sum()
    }

    /// `scene` is that of a model that fights like this one.
    fn attacks_of(&self, cx: &mut Cx, scene: &Scene, model: ModelId) -> Option<i32> {
        let scene = scene.of_kind(model);
        let base = self.wielded(cx, &scene, model, Stat::A)?;
        let crew =
            if self[model].troop == Troop::WarMachine { cx.wounds_of(model).max(1) } else { 1 };
        Some(crew * scene.value(cx, Value::A, base))
    }

    fn strikers(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        scene: &Scene,
        leader: ModelId,
    ) -> Flow<Strikers> {
        let (unit, turn) = (leader.unit, &self[leader.unit].turn);
        let mount = scene.own.weapon.filter(|&weapon| self[weapon].is_mount);
        let mut models = self.standing(cx, unit);
        let aside = if attack.model.is_none() { self.aside(cx, unit) } else { [None; 2] };
        let are_all_alike = attack.model.is_none()
            && self[unit].is_uniform()
            && aside == [None; 2]
            && mount.is_none();
        models.retain(|&model| {
            are_all_alike
                || match (attack.model, mount) {
                    (Some(one), _) => model == one,
                    _ if aside.contains(&Some(model)) => false,
                    (None, Some(mount)) => self[model].weapons.contains(&mount),
                    (None, None) => self.fights_like(cx, model, leader),
                }
        });
        if models.is_empty() {
            let who = attack.model.map_or(Arg::Unit(unit), Arg::Model);
            return dead_end(cx, COMBAT, say!("{} fell before its turn to strike", who));
        }
        let mut made =
            mount.and_then(|mount| self[unit].mount_attacks(mount)).unwrap_or(turn.attacks);
        self.before_attacks_are_counted(cx, &mut models, mount.is_some())?;
        if mount.is_none() {
            match attack.model {
                None => models.retain(|model| !cx.is(turn.own_attacks.cell(model.index))),
                Some(one) => {
                    made = turn.own_attacks.cell(one.index);
                    if !cx.is(made) && self.has_attacked(cx, one) {
                        cx.faults()
                            .repeated(COMBAT, say!("{} has already attacked with its unit", one))?;
                    }
                }
            }
        }
        let random = scene.dice(cx, Value::RandomAttacks).map(|random| random.0);
        let mut attacks = Vec::with_capacity(models.len());
        for like in models.chunk_by(|one, other| {
            self[*one].group == self[*other].group && self[*one].troop != Troop::WarMachine
        }) {
            let each = match (random, self.attacks_of(cx, scene, like[0])) {
                (Some(_), _) => {
                    scene.value(cx, Value::AttacksBonus, 0) + scene.value(cx, Value::A, 0)
                }
                (None, Some(each)) => each,
                (None, None) => self.stat(cx, like[0], Stat::A, COMBAT)?,
            };
            attacks.extend(like.iter().map(|_| each.max(0)));
        }
        attacks.sort_unstable_by_key(|&each| -each);
        Ok(Strikers { leader, by_mounts: mount.is_some(), attacks, random, made })
    }

    /// Each model in contact rolls for its own. One behind it counts as many as it could roll.
    fn roll_for_attacks(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        strikers: &mut Strikers,
        each: Rolled,
    ) -> Flow {
        let (ask, models) = (ATTACKS.by(COMBAT), strikers.attacks.len() as i32);
        let stated = cx.facts().number(CONTACT.by(COMBAT));
        let widest = stated
            .or_else(|| self.frontage(cx, attack.unit))
            .unwrap_or(models)
            .clamp(1, models.max(1));
        let rolled = cx
            .facts()
            .pool_size(ask)
            .filter(|_| stated.is_none())
            .map(|dice| dice / each.dice.max(1));
        let front = rolled.map_or(widest, |rolled| rolled.clamp(1, widest));
        let total = roll_each(cx, ask, each, front, i32::MAX)?;
        for (attacks, place) in strikers.attacks.iter_mut().zip(0..) {
            *attacks += match place < front {
                true => total / front + i32::from(place < total % front),
                false => each.dice + each.plus,
            };
        }
        Ok(())
    }

    /// The least and the most attacks of a model that isn't in contact.
    fn support(&self, cx: &mut Cx, scene: &Scene, strikers: &Strikers) -> [i32; 2] {
        let model = &self[strikers.leader];
        let is_split = model.weapons.iter().any(|&weapon| self[weapon].is_mount);
        // A log may leave the mounts out, so a model without one may be either.
        let figures = match (strikers.by_mounts, is_split) {
            (true, _) => [Figure::MountSupport; 2],
            (false, true) => [Figure::RiderSupport; 2],
            (false, false) => [Figure::RiderSupport, Figure::Support],
        };
        let [least, most] = figures.map(|figure| model.troop.figure(cx.muster, figure));
        if most > 1 {
            cx.working().step(
                TROOP_TYPES,
                say!("its troop type supports with up to {} attacks each", most),
            );
        }
        [least, most].map(|own| scene.value(cx, Value::Support, own))
    }

    /// The fewest and the most attacks that the formation and the models in contact allow.
    fn attack_bounds(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        scene: &Scene,
        strikers: &Strikers,
    ) -> Flow<(i32, i32)> {
        let (unit, attacks, leader) = (attack.unit, &strikers.attacks, &self[strikers.leader]);
        let all: i32 = attacks.iter().sum();
        if attack.model.is_some() {
            let is_whole =
                self[strikers.leader.unit].size() == 1 || self.duellist(cx, unit) == attack.model;
            return Ok((if is_whole { all } else { all.min(1) }, all));
        }
        if leader.troop == Troop::WarMachine {
            return Ok((all, all));
        }
        if self.is_machine(attack.target) {
            let party = (STORMING_PARTY / leader.unit_strength.max(1)).max(1);
            return Ok((all.min(1), attacks.iter().take(party as usize).sum()));
        }
        let to_the_front = self.side(cx, attack.target, unit) == FRONT;
        let [least, most] = if to_the_front { self.support(cx, scene, strikers) } else { [0; 2] };
        let ranks = if most > 0 { 1 + scene.value(cx, Value::FightingRanks, 1) } else { 1 };
        let with = |front: i32, support: i32| -> i32 {
            let each = attacks.iter().zip(0..ranks.saturating_mul(front));
            each.map(|(&own, place)| if place < front { own } else { own.min(support) }).sum()
        };
        let files = self.frontage(cx, unit).filter(|_| to_the_front);
        let stated = cx.facts().number(CONTACT.by(COMBAT));
        if let Some((front, files)) = stated.zip(files).filter(|(front, files)| front > files) {
            cx.faults().breach(
                COMBAT,
                say!("{} stands {} wide, so {} can't be in contact", unit, files, front),
            )?;
        }
        // Characters take places in the front rank that the log doesn't show.
        let is_uniform =
            attacks.len() == self.standing(cx, unit).len() && self.band(cx, unit).len() == 1;
        let fighting_rank = leader.troop.figure(cx.muster, Figure::Rank).max(1);
        Ok(match (stated, files) {
            (Some(front), _) => (
                with(front, least),
                with(front, most) + if is_uniform { 0 } else { most * (ranks - 1) },
            ),
            (None, Some(files)) if is_uniform => {
                (with(files.min(fighting_rank), least), with(files, most))
            }
            (None, Some(files)) => (all.min(1), with(files, most)),
            (None, None) => (all.min(1), all),
        })
    }

    fn attacks_due(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        scene: &Scene,
        strikers: &Strikers,
    ) -> Flow<i32> {
        let (unit, ask) = (attack.unit, HIT.by(COMBAT));
        let (mut least, whole) = self.attack_bounds(cx, attack, scene, strikers)?;
        let made = cx.get(strikers.made);
        let is_duel = attack.model.is_some() && self.duellist(cx, unit) == attack.model;
        let is_split = !is_duel
            && (self.opponents(cx, unit).len() > 1
                || self.models_left(cx, attack.target) > 1 && {
                    let kinds = self.kinds(cx, attack.target);
                    kinds.windows(2).any(|pair| !self.defends_like(cx, pair[0].0, pair[1].0))
                });
        // The rank and file roll once for each weapon and enemy.
        let struck = self[unit].turn.struck.cell(attack.target.index());
        let bit = match attack.model.or(attack.victim) {
            Some(_) => 0,
            None => scene.own.weapon.map_or(1, |weapon| 2 << (weapon.index() % 30)),
        };
        let before = cx.get(struck);
        cx.set(struck, before | bit);
        let all: i32 = strikers.attacks.iter().sum();
        // One rider's mount shares its count with the unit's others.
        let shares =
            strikers.by_mounts && attack.model.is_some() && self[strikers.leader.unit].size() > 1;
        let mut most = if shares { whole } else { whole.min(all - made) };
        let again =
            shares && attack.model.is_some_and(|model| self.has_done(cx, model, Feat::Spurred));
        if again || before & bit != 0 || made > 0 && most <= 0 {
            cx.faults()
                .repeated(COMBAT, say!("{} has already made these attacks this turn", unit))?;
            most = whole;
        }
        if is_split || made > 0 {
            least = least.min(1);
        }
        let mut dice = open_pool(cx, ask, least, most);
        if cx.facts().pool_size(ask).is_none() && least < most {
            dice -= cx.forks().option((most - least) as usize + 1) as i32;
        }
        cx.working().step(COMBAT, say!("{} makes {}", unit, Arg::Count(dice, "attack")));
        match attack.model.filter(|_| shares) {
            Some(model) => self.mark(cx, model, Feat::Spurred),
            None => cx.add(strikers.made, dice),
        }
        Ok(dice)
    }
}
