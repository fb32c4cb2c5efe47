//! A duellist's strike, or shot, in a challenge.

use super::combat::Units;
use super::extras::Extra;
use super::scene::{Progress, Scene, Shot};
use super::turn::Phase;
use crate::Heresy;
use crate::action::{Attack, Occasion};
use crate::core_rules::CHALLENGES;
use crate::keys::HIT;

use crate::vocabulary::{Moment, Value};
use crate::weapon::Amount;
use provost_engine::{Cx, Flow, ModelId, Party, UnitId, WeaponId, say};

impl Heresy {
    /// A duellist's blows, as the weapon's rules leave them.
    pub(super) fn duelling_blow(
        &self,
        cx: &mut Cx,
        model: ModelId,
        weapon: Option<WeaponId>,
        foe: ModelId,
        is_struck: bool,
    ) -> Flow<Shot> {
        let shot = Shot { duellist: Some(foe.index), ..self.blow(cx, model, weapon, foe.unit) };
        let (occasion, progress) = (Occasion::Challenge, &mut Progress::default());
        let mut scene = Scene { game: self, cx, occasion, shot, victim: foe.unit, progress };
        if is_struck {
            scene.check_own_rules()?;
        } else if let Some(by) = scene.overruled(Value::UseWeapon, true) {
            scene.cx.faults().breach(
                by.id,
                say!("with {}, {} can't be used against {}", by.printed, shot.weapon, foe),
            )?;
        }
        scene.settle_blows();
        Ok(scene.shot)
    }

    pub(crate) fn strike(&self, cx: &mut Cx, model: ModelId, foe: ModelId) -> Flow {
        self.begin_duelling(cx, model, foe)?;
        let (turn, other) = (&self[model.unit].turn, &self[foe.unit].turn);
        let order = cx.get(turn.to_strike);
        if order == 0 {
            cx.faults()
                .gap(CHALLENGES, say!("{} has no strike to make without a new face-off", model))?;
        } else if cx.get(other.to_strike) > order {
            cx.faults().gap(CHALLENGES, say!("{} won the Focus roll and strikes first", foe))?;
        }
        cx.reset(turn.to_strike, 0);
        cx.declared()?;
        cx.forks().unless_unlogged(CHALLENGES)?;

        let weapon = WeaponId::from_stored(cx.get(turn.duel_weapon));
        let mut shot = self.duelling_blow(cx, model, weapon, foe, true)?;
        let more = i32::from(order == 2) + cx.get(turn.cheered);
        shot.stats.firepower = shot
            .stats
            .firepower
            .map(|own| Amount { plus: own.plus.saturating_add(more).max(1), ..own });

        let (occasion, progress) = (Occasion::Challenge, &mut Progress::default());
        let mut scene = Scene { game: self, cx, occasion, shot, victim: foe.unit, progress };
        let against = scene.target_value(Value::WeaponSkill, |model| model.weapon_skill);
        scene.strike_in_a_duel(against)?;
        scene.strike_further_blows(against)?;
        scene.reward_misses();
        self.finish_attack(cx, foe.unit, occasion, progress)?;
        for (own, other) in [(model, foe), (foe, model)] {
            if cx.awaits(Moment::StrikesOver, own.unit) && !self.has_a_strike_left(cx, foe, model) {
                let [own, other] = [own, other].map(|model| {
                    let weapon = WeaponId::from_stored(cx.get(self[model.unit].turn.duel_weapon));
                    Party::model(cx.muster, model).with(weapon).when(Moment::Duelling)
                });
                self.happen(cx, Moment::StrikesOver, &self.context().of(own).against(other))?;
            }
        }
        Ok(())
    }

    /// The firer's duellist and the other, for a shot that a rule may have given in their challenge.
    pub(super) fn duel_of_a_shot(&self, cx: &mut Cx, attack: &Attack) -> Option<[ModelId; 2]> {
        self[attack.unit].extras.cell(Extra::Shot)?;
        let is_timely = attack.occasion == Occasion::Shooting
            && cx.turns().phase() == Phase::Challenge as usize;
        is_timely.then(|| self.duel(cx, attack.unit)).flatten()
    }

    /// It comes before either duellist strikes, and can hurt only the other.
    pub(super) fn shoot_in_a_duel(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        [model, foe]: [ModelId; 2],
    ) -> Flow {
        let band = self.band(cx, foe.unit);
        if attack.targets().any(|target| !band.contains(&target)) {
            cx.faults().breach(CHALLENGES, say!("{} can shoot only at {}", model, foe))?;
            return Err(cx.halt());
        }
        if ![model, foe].into_iter().all(|duellist| cx.is(self[duellist.unit].turn.to_strike)) {
            cx.faults().gap(CHALLENGES, say!("{} shoots before either duellist strikes", model))?;
        }
        let mut attack =
            Attack { occasion: Occasion::DuelShot, target: foe.unit, ..attack.clone() };
        attack.lines.iter_mut().for_each(|line| line.target = foe.unit);
        let progress = &mut Progress::default();
        let mut shots = self.declare(cx, &attack, progress)?;
        shots.iter_mut().for_each(|shot| shot.duellist = Some(foe.index));
        self.fire(cx, &attack, shots, progress)
    }

    pub(crate) fn settle_strike(&self, cx: &mut Cx, model: ModelId, foe: ModelId) {
        let before = cx.before(cx.wounds(foe.unit).cell(foe.index));
        let dealt = (before - cx.wounds_of(foe)).max(0);
        let may_spill = cx.muster.could_change(Value::SpillsWounds);
        let others = if may_spill { self.enemies_in_combat(cx, model.unit) } else { Units::new() };
        for &unit in &others {
            let is_foe = i32::from(unit == foe.unit && before > 0 && cx.wounds_of(foe) == 0);
            let (spilt, host) =
                (cx.alive_before(unit) - cx.alive(unit) - is_foe, self.host_before(cx, unit));
            cx.add(self[host].turn.slain, spilt);
        }
        cx.add(self[model.unit].turn.dealt, dealt);
        if cx.wounds_of(foe) == 0 && !self.has_a_strike_left(cx, foe, model) {
            cx.reset(self[foe.unit].turn.to_strike, 0);
        }
        self.settle_losses(cx, foe.unit, Some(model.unit));
        self.settle_losses(cx, model.unit, None);
        let is_hurt = |unit: &UnitId| {
            others.contains(unit) || self.hurt_by_rules(cx).any(|hurt| hurt == *unit)
        };
        let bystanders = cx.muster.units().filter(|other| ![model.unit, foe.unit].contains(other));
        for other in bystanders.filter(is_hurt).collect::<Vec<_>>() {
            self.settle_losses(cx, other, None);
        }
    }
}

impl Scene<'_, '_> {
    fn strike_in_a_duel(&mut self, against: Option<i32>) -> Flow {
        let all = self.shot.stats.firepower;
        let opens = self.overruled(Value::OpensWithOneBlow, false).is_some();
        let rest = all
            .map(|all| Amount { plus: all.plus - 1, ..all })
            .filter(|rest| opens && (rest.plus > 0 || rest.dice > 0));
        if opens || self.overruled(Value::SingleBlow, false).is_some() {
            self.shot.stats.firepower = Some(Amount::fixed(1));
        }
        let groups = if rest.is_some() { 2 } else { 1 };
        self.progress.plan.extend(std::iter::repeat_n(self.shot.planned(), groups));
        self.strike_blows(against)?;
        if rest.is_none()
            || !self.progress.has_wounded
            || self.is_gone(self.shot.target)
            || self.cx.facts().is_declined(self.ask(&HIT, CHALLENGES))
        {
            return Ok(());
        }
        self.shot.stats.firepower = rest;
        self.strike_blows(against)
    }

    /// These are a strike group of their own, whose Damage is 1 whatever the weapon.
    fn strike_further_blows(&mut self, against: Option<i32>) -> Flow {
        let context = self.context();
        let aim = self.aim(&context);
        if self.is_gone(self.shot.target) {
            // They may have been rolled with the rest.
            if self.cx.would_answer(Moment::BlowsOver, &aim) {
                self.cx.rolls().allow_section();
            }
            return Ok(());
        }
        let blows = self.settle(Moment::BlowsOver, 0, &aim)?;
        if blows <= 0 {
            return Ok(());
        }
        self.shot.stats.firepower = Some(Amount::fixed(blows));
        self.shot.fixed_damage = Some(1);
        self.progress.plan.push(self.shot.planned());
        self.strike_blows(against)
    }

    /// Keeps what the misses add to the other duellist's next Focus roll.
    fn reward_misses(&mut self) {
        let context = self.context();
        let struck = context.of(self.defender()).against(self.attacker());
        let each = self.cx.rules().value(Value::FocusPerMiss, 0, &struck);
        if each > 0 {
            let poised = self.game[self.shot.target].turn.poised;
            self.cx.reset(poised, self.progress.misses.saturating_mul(each));
        }
    }
}
