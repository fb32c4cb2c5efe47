//! A shooting attack from start to finish.

use std::borrow::Cow;

use provost_engine::{Cell, Cx, Flow, Held, Party, UnitId, say};
use smallvec::SmallVec;

use super::declare::{Shots, check_pooled_groups};
use super::extras::Extra;
use super::markers::{bystanders, is_said_to_be_hit};
use super::scene::{Progress, Scene, Shot};
use super::turn::Phase;
use crate::action::{Attack, Occasion};
use crate::core_rules::SHOOTING;
use crate::keys::{COVERED, HIT, RANGE, SCATTER, SCATTERED, SIGHT};
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};
use crate::weapon::Range;
use crate::{Heresy, native};

impl Heresy {
    pub(crate) fn shoot(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        if let Some(duel) = self.duel_of_a_shot(cx, attack)
            && self.take_extra(cx, attack.unit, Extra::Shot).is_some()
        {
            return self.shoot_in_a_duel(cx, attack, duel);
        }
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
        let is_split = !is_extra && self.goes_on_with_a_split(cx, attack);
        match occasion {
            _ if is_extra => self.begin_extra_attack(cx, attack)?,
            Occasion::Shooting => self.begin_attack(cx, attack.unit, attack.target, is_split)?,
            Occasion::Volley => self.begin_volley(cx, attack)?,
            Occasion::GunDown => self.begin_gun_down(cx, attack)?,
            _ => self.begin_reaction(cx, attack)?,
        }
        if occasion == Occasion::Shooting
            && !is_extra
            && let Some((may_pick_again, by)) = self.said_of_picking_again(cx, attack)
            && self.has_lost_its_target(cx, attack)
        {
            cx.working()
                .fired(by.id, say!("with {}, {} loses its target", by.printed, attack.unit));
            if may_pick_again {
                cx.reset(self[attack.unit].turn.shot, 0);
            }
            cx.rolls().allow(HIT.by(SHOOTING).anywhere());
            return cx.declared();
        }
        let progress = &mut Progress::default();
        let shots = self.declare(cx, attack, progress)?;
        self.still_leads(cx, named, attack.target)?;
        if is_split {
            return self.stop_at_a_split(cx, attack.unit);
        }
        self.fire(cx, attack, shots, progress)
    }

    /// Resolves the fire groups of an attack that has been declared.
    pub(super) fn fire(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        shots: Shots,
        progress: &mut Progress,
    ) -> Flow {
        let occasion = attack.occasion;
        cx.declared()?;
        if cx.is_searching() {
            progress.plan = shots.iter().map(Shot::planned).collect();
        }
        check_pooled_groups(cx, &shots, SHOOTING, "fire")?;
        for shot in shots {
            cx.enter(shot.section);
            if self.is_wiped_out(cx, shot.target) {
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

    /// What a rule by which the target moves away says of picking another.
    fn said_of_picking_again(&self, cx: &mut Cx, attack: &Attack) -> Option<(bool, Held)> {
        let ([own, theirs], context) = (attack.occasion.moments(), self.context());
        let firing = context.of(Party::unit(attack.unit).during(own));
        cx.rules()
            .said(Value::PickAgain, &firing.against(Party::unit(attack.target).during(theirs)))
    }

    /// Whether the log has no dice for an attack, and puts its target out of sight or range.
    fn has_lost_its_target(&self, cx: &Cx, attack: &Attack) -> bool {
        let (muster, facts, hit) = (cx.muster, cx.facts(), HIT.by(SHOOTING).anywhere());
        let named = attack.lines.iter().map(|line| line.weapon.profiles[0]);
        let carried = muster[attack.unit].carried().flat_map(|family| &muster[family].profiles);
        let weapons = named.chain(carried.copied().filter(|_| attack.lines.is_empty()));
        let reach = weapons.filter_map(|weapon| match self[weapon].stats.range? {
            Range::Between(_, most) => Some(most),
            Range::Template => None,
        });
        let range = facts.length(RANGE.by(SHOOTING).anywhere()).map(|range| range.0.rounded_up());
        let has_dice =
            facts.pool_size(hit) > Some(0) || facts.mentions(&SCATTER) || facts.mentions(&COVERED);
        !has_dice
            && (facts.is_declined(hit)
                || facts.number(SIGHT.by(SHOOTING).anywhere()) == Some(0)
                || range > reach.max())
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
        self.check_trigger_range(cx, attack)?;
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

    fn begin_attack(&self, cx: &mut Cx, unit: UnitId, target: UnitId, is_split: bool) -> Flow {
        self.own_turn(cx, unit)?;
        self.enter(cx, Phase::Attack)?;
        let host = self.host(cx, unit);
        cx.reset(self.provoker, host.stored());
        cx.take_as_logged(unit);
        self.exposed(cx, unit, SHOOTING)?;
        if !is_split && cx.is(self[unit].turn.shot) {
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
        let turn = &self[attack.unit].turn;
        cells.extend((cx.peek(turn.to_strike) != 0).then_some(turn.dealt));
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
