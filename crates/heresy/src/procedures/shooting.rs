//! A shooting attack from start to finish.

use std::borrow::Cow;

use provost_engine::{Cell, Cx, Flow, Lack, Party, UnitId, say};
use smallvec::SmallVec;

use super::extras::Extra;
use super::markers::{bystanders, is_said_to_be_hit};
use super::scene::{Batch, Martyr, Progress, Scene, Shot, Struck};
use super::turn::Phase;
use crate::action::{Attack, Occasion};
use crate::core_rules::SHOOTING;
use crate::keys::{COVERED, HIT, SCATTERED};
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Quantity, Value};
use crate::{Heresy, native};

impl Heresy {
    pub(crate) fn shoot(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        let named = attack.target;
        self.suppose_left(cx, named);
        let mut attack = self.aimed_at_hosts(cx, attack);
        let is_extra = self.is_an_extra_attack(cx, &attack);
        if is_extra
            && attack.occasion == Occasion::Shooting
            && cx.turns().active() != Some(cx.muster[attack.unit].player)
        {
            let was_shot = cx.turns().phase() == Phase::Attack as usize
                && cx.get(self[attack.unit].turn.attacked_by) == attack.target.stored();
            attack.to_mut().occasion = if was_shot { Occasion::Answer } else { Occasion::Reaction };
        }
        let (attack, occasion) = (&*attack, attack.occasion);
        match occasion {
            _ if is_extra => self.begin_extra_attack(cx, attack)?,
            Occasion::Shooting => self.begin_attack(cx, attack.unit, attack.target)?,
            Occasion::Volley => self.begin_volley(cx, attack)?,
            Occasion::GunDown => self.begin_gun_down(cx, attack)?,
            _ => self.begin_reaction(cx, attack)?,
        }
        let progress = &mut Progress::default();
        let shots = self.declare(cx, attack, progress)?;
        self.still_leads(cx, named, attack.target)?;
        cx.declared()?;
        if cx.is_searching() {
            progress.plan = shots.iter().map(Shot::planned).collect();
        }
        self.check_pooled_skills(cx, &shots)?;
        for shot in shots {
            cx.enter(shot.section);
            if self.band_size(cx, shot.target) == 0 {
                cx.working().step(
                    SHOOTING,
                    say!("{} is wiped out before {} is fired", shot.target, shot.weapon),
                );
                cx.rolls().allow_section();
                continue;
            }
            let victim = shot.target;
            let mut scene = Scene { game: self, cx, occasion, shot, victim, progress };
            scene.make_hits()?;
            scene.resolve_batches()?;
        }
        self.finish_attack(cx, attack.target, occasion, progress)?;
        self.end_attack(cx, attack.unit, attack.target, occasion)
    }

    /// Uses up an attack that a rule has given the unit, unless it has its own still to make.
    fn is_an_extra_attack(&self, cx: &mut Cx, attack: &Attack) -> bool {
        let unit = attack.unit;
        if !self.has_extra(cx, unit, Extra::Shot) {
            return false;
        }
        let has_its_own = cx.turns().active() == Some(cx.muster[unit].player)
            && cx.turns().phase() == Phase::Attack as usize
            && !cx.is(self[unit].turn.shot);
        !has_its_own && self.take_extra(cx, unit, Extra::Shot).is_some()
    }

    fn begin_extra_attack(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        // A flyer may be called from reserve for it.
        if self.firing_models(cx, attack) != cx.wounds(attack.unit)
            || self.any(cx, attack.unit, Is::FLYER)
        {
            return Ok(());
        }
        cx.take_as_logged(attack.unit);
        self.on_the_table(cx, attack.unit, SHOOTING)
    }

    /// An attack on a model that has joined a unit is an attack on that unit.
    pub(super) fn aimed_at_hosts<'a>(&self, cx: &mut Cx, attack: &'a Attack) -> Cow<'a, Attack> {
        if attack.targets().all(|target| self[target].joined.is_none()) {
            return Cow::Borrowed(attack);
        }
        let mut attack = attack.clone();
        attack.target = self.host(cx, attack.target);
        attack.lines.iter_mut().for_each(|line| line.target = self.host(cx, line.target));
        Cow::Owned(attack)
    }

    fn begin_attack(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow {
        self.own_turn(cx, unit)?;
        self.enter(cx, Phase::Attack)?;
        let host = self.host(cx, unit);
        cx.reset(self.provoker, host.stored());
        cx.take_as_logged(unit);
        self.exposed(cx, unit, SHOOTING)?;
        if cx.is(self[unit].turn.shot) {
            cx.faults().repeated(SHOOTING, say!("{} has already shot this turn", unit))?;
        }
        cx.reset(self[unit].turn.shot, target.stored());
        for member in self.band(cx, unit) {
            if let Some(other) = UnitId::from_stored(cx.get(self[member].turn.shot))
                .filter(|&it| it != target && cx.survives(it))
            {
                cx.faults().gap(
                    SHOOTING,
                    say!("{} is one unit with {}, which shot at {}", unit, member, other),
                )?;
            }
        }
        let shooting = Party::unit(unit).during(Occasion::Shooting.moments()[0]);
        self.forbid(cx, Value::Shoot, shooting, Some(Party::unit(target)), "shoot")?;
        if self.has_rushed(cx, unit) && !self.may_rush_and_shoot(cx, unit) {
            cx.faults().breach(SHOOTING, say!("{} rushed and can't shoot", unit))?;
        }
        if let Some(enemy) = self.locked_with(cx, unit) {
            cx.faults().gap(SHOOTING, say!("{} is locked in combat with {}", unit, enemy))?;
        }
        Ok(())
    }

    pub(super) fn may_rush_and_shoot(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let usual = self.all(cx, unit, Is::LIGHT.or(Is::RAPID));
        cx.rules()
            .is_on(Value::ShootAfterRushing, usual, &self.context().unit(unit, Moment::Shooting))
            .0
    }

    /// Dice of two skills that were written as one pool can't be told apart.
    fn check_pooled_skills(&self, cx: &mut Cx, shots: &[Shot]) -> Flow {
        for groups in
            shots.chunk_by(|one, other| one.section == other.section).filter(|it| it.len() > 1)
        {
            cx.enter(groups[0].section);
            let dice = |shot: &Shot| {
                shot.count.saturating_mul(shot.stats.firepower.map_or(0, |it| it.plus))
            };
            if cx.facts().pool_size(HIT.by(SHOOTING))
                == Some(groups.iter().map(dice).fold(0, i32::saturating_add))
            {
                cx.faults().hint("give each its own `hit:`, `wound:` and `save:` lines");
                let why = say!(
                    "these {} are {} fire groups, written as one",
                    groups[0].weapon,
                    groups.len() as i32
                );
                return Err(cx.faults().need(Lack::Fact, SHOOTING, why));
            }
        }
        Ok(())
    }

    /// Step 11.
    pub(super) fn finish_attack(
        &self,
        cx: &mut Cx,
        target: UnitId,
        occasion: Occasion,
        progress: &mut Progress,
    ) -> Flow {
        self.roll_recoveries(cx, &progress.patients)?;
        for (unit, count) in std::mem::take(&mut progress.glances) {
            self.roll_glances(cx, unit, unit == target, count, occasion)?;
        }
        for &(unit, status) in &progress.shocks {
            if cx.survives(unit) {
                self.gain(cx, unit, status)?;
            }
        }
        progress.withered.iter().for_each(|&(unit, stats)| self.wither(cx, unit, stats));
        progress.threats.iter().for_each(|threat| self.owe_check(cx, threat));
        self.empty_wreck(cx, target);
        Ok(())
    }

    /// The units that an action's lines name, with the models that have joined them.
    pub(super) fn victims(
        &self,
        cx: &Cx,
        targets: impl Iterator<Item = UnitId>,
    ) -> SmallVec<[UnitId; 4]> {
        let mut units: SmallVec<[UnitId; 4]> = SmallVec::new();
        let named = targets
            .chain(cx.facts().units_under(&COVERED))
            .chain(cx.facts().units_under(&SCATTERED));
        named.chain(self.hurt_by_rules(cx)).for_each(|unit| units.push(unit));
        if cx.facts().mentions(&crate::keys::MARKER) || cx.facts().mentions(&crate::keys::TEMPLATE)
        {
            let is_hurt = |&it: &UnitId| cx.has_changed(cx.wounds(it).whole());
            units.extend(cx.muster.units().filter(|it| is_hurt(it) || is_said_to_be_hit(cx, *it)));
        }
        for &joiner in &self.joiners {
            let host = self[joiner].joined.and_then(|cell| UnitId::from_stored(cx.peek(cell)));
            if host.is_some_and(|host| units.contains(&host) || units.contains(&joiner))
                || cx.claims_wounds_of(joiner)
                || cx.has_changed(cx.wounds(joiner).whole())
            {
                units.extend(host.into_iter().chain([joiner]));
            }
        }
        units.sort();
        units.dedup();
        units
    }

    /// As [`Heresy::victims`], on any branch.
    pub(crate) fn possible_victims(
        &self,
        cx: &Cx,
        targets: impl Iterator<Item = UnitId>,
    ) -> SmallVec<[UnitId; 4]> {
        // A partial log may show who was under a marker only by their dice or their losses.
        let unlisted =
            cx.muster.units().filter(|&it| !cx.is_complete() && is_said_to_be_hit(cx, it));
        let mut units = self.victims(cx, targets.chain(unlisted));
        units.extend(units.clone().into_iter().flat_map(|unit| cx.companions(unit)));
        units.sort();
        units.dedup();
        units
    }

    pub(crate) fn settle_attack(&self, cx: &mut Cx, attack: &Attack) {
        for unit in self.victims(cx, attack.targets()) {
            let gained = Status::ALL
                .into_iter()
                .filter(|&it| cx.has_changed(self[unit].statuses[it as usize]));
            let gained: i32 = gained.map(Status::bit).sum();
            let is_own_turn = self[attack.unit].extras.cell(Extra::Shot).is_none()
                || cx.turns().active().is_none_or(|active| active == cx.muster[attack.unit].player);
            if attack.occasion == Occasion::Shooting && is_own_turn && unit != attack.unit {
                if gained != 0 {
                    cx.reset(self[unit].turn.just_gained, gained);
                }
                self.owe_for_casualties(cx, unit, attack);
            }
            self.settle_losses(cx, unit, Some(attack.unit));
        }
    }

    pub(crate) fn writes_of_attack(&self, cx: &Cx, attack: &Attack) -> Vec<Cell> {
        let mut cells: Vec<Cell> =
            self[attack.unit].misfires.iter().flat_map(|it| [it.owed, it.firers]).collect();
        cells.extend(native::writes_of_attacker(self, cx, attack.unit, false));
        // A marker may shake a unit that it doesn't hurt.
        let is_shaken = |&unit: &UnitId| self[unit].checks.iter().any(|&it| cx.has_changed(it));
        let caught = bystanders(cx, attack).into_iter().chain(cx.muster.units().filter(is_shaken));
        for unit in self.possible_victims(cx, attack.targets().chain(caught)) {
            cells.extend(self.writes_of_victim(cx, unit, attack.occasion));
        }
        cells
    }

    /// What an attack can change in a unit that it hits.
    pub(super) fn writes_of_victim(&self, cx: &Cx, unit: UnitId, occasion: Occasion) -> Vec<Cell> {
        let mut cells = self.writes_of_hits(cx, unit);
        cells.extend(self[unit].withered);
        // A leader owes a check of his own only once his unit is gone.
        let host = self[unit].joined.filter(|&cell| cx.is_certain(cell));
        let host = host.and_then(|cell| UnitId::from_stored(cx.peek(cell)));
        let is_led = host.is_some_and(|host| host != unit && cx.is_sure_to_stand(host));
        if occasion.causes_checks() && !is_led {
            cells.extend(self[unit].checks);
        }
        cells
    }

    /// What hits alone can change in a unit. A status comes at once only to a machine.
    pub(crate) fn writes_of_hits(&self, cx: &Cx, unit: UnitId) -> Vec<Cell> {
        let statuses = if self[unit].can_be(Is::VEHICLE.or(Is::WALKER)) {
            &self[unit].statuses[1..]
        } else {
            &[]
        };
        let mut cells = [&[cx.wounds(unit).whole()], statuses].concat();
        if !cx.claims_survivors_of(unit) {
            cells.extend(self.writes_of_its_loss(cx, unit));
        }
        cells
    }
}

impl Scene<'_, '_> {
    /// Steps 7 to 10 for the hits that a fire group has made.
    pub(super) fn resolve_batches(&mut self) -> Flow {
        self.progress.begun += 1;
        self.progress.struck.clear();
        for batch in &self.progress.batches {
            if batch.bare.is_none()
                && self.progress.struck.iter().all(|struck| struck.unit != batch.unit)
            {
                self.progress.struck.push(Struck { unit: batch.unit, ..Struck::default() });
            }
        }
        if self.cx.muster.could_read(Quantity::Hits) {
            let Progress { struck, batches, .. } = &mut *self.progress;
            for struck in struck {
                struck.hits = batches
                    .iter()
                    .filter(|batch| batch.unit == struck.unit)
                    .map(|batch| batch.hits + batch.sure_hits)
                    .sum();
            }
        }
        if self.progress.martyr == Martyr::NotYet
            && !self.progress.batches.is_empty()
            && self.defender_has(Value::Martyr)
            && self.cx.forks().option(2) == 0
        {
            self.progress.martyr = Martyr::Now(None);
        }
        let mut cut_off = false;
        while let Some(batch) = self.next_batch() {
            if batch.unit != self.victim {
                self.victim = batch.unit;
            }
            self.join((batch, cut_off))?;
            if self.is_gone(batch.unit) && !self.spills() {
                cut_off = true;
                self.spare_saves(&batch);
            } else if batch.wounds > 0 {
                self.suffer(batch, cut_off)?;
            } else if self.target_is(Is::VEHICLE) {
                self.penetrate(batch)?;
            } else {
                self.wound(batch)?;
            }
        }
        if cut_off {
            self.cx.rolls().allow_section();
        }
        self.progress.has_wounded = self.occasion == Occasion::Challenge
            && self.progress.struck.iter().any(|struck| struck.is_wounded);
        if let Martyr::Now(_) = self.progress.martyr {
            self.progress.martyr = Martyr::Spent;
        }
        self.end_group()?;
        let progress = &mut *self.progress;
        progress.struck.clear();
        progress.allocated.clear();
        progress.facings.clear();
        (progress.fired, progress.dice_counted) = (0, 0);
        self.join("group done")
    }

    /// Whether wounds that are left when a duellist dies go to its unit.
    pub(super) fn spills(&mut self) -> bool {
        self.shot.duellist.is_some()
            && self.overruled(Value::SpillsWounds, false).is_some()
            && self.game.band_size(self.cx, self.victim) > 0
    }

    pub(super) fn is_gone(&mut self, unit: UnitId) -> bool {
        match self.shot.duellist.filter(|_| unit == self.shot.target) {
            Some(index) => self.cx.wounds_of(provost_engine::ModelId { unit, index }) == 0,
            None => self.game.band_size(self.cx, unit) == 0,
        }
    }

    /// The target comes before other units, further hits come at once, and the plain remainder
    /// comes before what was split from it. The rest is the attacker's choice.
    fn next_batch(&mut self) -> Option<Batch> {
        if self.progress.batches.len() < 2 {
            return self.progress.batches.pop();
        }
        let pooled = self.overruled(Value::PoolsFurtherHits, false).is_some();
        let (target, batches) = (self.shot.target, &self.progress.batches);
        let turn = |it: &Batch| {
            let stage = match it.bare {
                Some(_) if pooled && it.wounds == 0 => 3,
                Some(_) => 0,
                None if it.labels == 0 => 1,
                None => 2,
            };
            (it.unit != target, it.unit, stage, it.is_glancing)
        };
        let first = batches.iter().map(turn).min()?;
        let mut level: SmallVec<[usize; 4]> =
            (0..batches.len()).filter(|&it| turn(&batches[it]) == first).collect();
        let written = |index: &usize| self.cx.facts().line_labelled(batches[*index].labels);
        level.sort_by_key(|index| {
            (written(index).unwrap_or(u32::MAX), batches[*index].labels.count_ones())
        });
        let free = if level.iter().all(|index| written(index).is_some()) { 1 } else { level.len() };
        Some(self.progress.batches.remove(level[self.cx.forks().option(free)]))
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    const PAIR: &str = "unit pair: ada, 2 legionary with bolter\nturn 1 ada";

    #[test]
    fn a_unit_shoots_once_and_not_after_a_rush() {
        let miss = "shoot pair at tactical with bolter";
        check(&format!(
            "{PAIR}\n{miss}\nhit: 1 1 2 2\n{miss}  # breach: heresy.shooting\nhit: 1 1 2 2"
        ));
        check(&format!("{PAIR}\nrush pair 9\n{miss}  # breach: heresy.shooting\nhit: 1 1 2 2"));
    }

    #[test]
    fn the_target_is_an_enemy_in_range_in_sight_and_out_of_combat() {
        let shot = "shoot pair at tactical with bolter";
        check(&format!("{PAIR}\n{shot}\nrange: 24\nhit: 1 1 2 2"));
        check(&format!("{PAIR}\n{shot}  # breach\nrange: 24.1\nhit: 1 1 2 2"));
        check(&format!("{PAIR}\n{shot}  # breach\nsight: no\nhit: 1 1 2 2"));
        check(&format!("{PAIR}\nshoot pair at pair with bolter  # breach\nhit: 1 1 2 2"));
        check(&format!(
            "unit knives: ada, 1 legionary\nstate knives engaged tactical\n{PAIR}\n{shot}  # breach\nhit: 1 1 2 2"
        ));
        check(&format!("state pair engaged guard\n{PAIR}\n{shot}  # breach\nhit: 1 1 2 2"));
    }

    #[test]
    fn each_ballistic_skill_is_its_own_group_in_either_order() {
        let led = "unit led: ada, 1 centurion with bolter, 2 legionary with bolter\nturn 1 ada";
        check(&format!(
            "{led}\nshoot led at tactical with bolter\nhit: 2 1\nwound: 4\nsave: 1\nhit: 2 2 1 1\n=> tactical lost 1"
        ));
        check(&format!(
            "{led}\nshoot led at tactical with bolter\nhit: 2 2 1 1\nhit: 2 1\nwound: 4\nsave: 1\n=> tactical lost 1"
        ));
        check(&format!(
            "{led}\nshoot led at tactical with bolter  # unchecked\nhit: 2 2 2 1 1 1\nwound: 4\nsave: 1"
        ));
    }

    #[test]
    fn groups_after_a_wipe_out_may_be_rolled_or_not() {
        let attack = "unit ancient: ada, 1 dreadnought with krak and bolter
                      unit lone: bo, 1 legionary
                      turn 1 ada
                      shoot ancient at lone
                        fire: krak
                        hit: 3
                        wound: 2
                        fire: bolter";
        check(&format!("{attack}\n=> lone lost 1"));
        check(&format!("{attack}\nhit: 5 5\nwound: 4 1\n=> lone lost 1"));
    }

    #[test]
    fn only_a_vehicle_splits_its_fire_and_its_battle_weapons_then_snap() {
        let split = |unit: &str, mark: &str, lascannon: &str| {
            format!(
                "weapon lascannon: R 48, FP 1, RS 9, AP 2, D 1
                 model bastion: Vehicle (Stable), M 8, BS 4, Front 13, Side 13, Rear 13, HP 6
                 unit tank: ada, 1 {unit} with lascannon and bolter
                 turn 1 ada
                 shoot tank at tactical {mark}
                   fire: bolter
                   hit: 3 1
                   wound: 1
                   fire: lascannon at guard
                   {lascannon}"
            )
        };
        check(&split("rhino", "", "hit: 4\n=> nothing"));
        check(&split("bastion", "", "hit: 4\nwound: 2\nsave: 3\n=> guard took 1"));
        check(&split("dreadnought", "# breach: heresy.shooting", "hit: 1"));
    }
}
