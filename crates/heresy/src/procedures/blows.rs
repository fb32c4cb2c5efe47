//! What a melee weapon makes of its wielder, and the roll to hit with it.

use super::hits::NEVER;
use super::scene::{Scene, Shot};
use crate::Heresy;
use crate::action::Occasion;
use crate::core_rules::FIGHT;
use crate::model::{NONE, withered};
use crate::vocabulary::{Table, Value};
use crate::weapon::{Amount, Modifier, Stats};
use provost_engine::{Arg, Cx, Flow, ModelId, UnitId, WeaponId, say};

/// The row of the table to hit in melee.
fn row_for(skill: i32, against: i32) -> usize {
    match skill.cmp(&against) {
        _ if skill >= 2 * against => 0,
        std::cmp::Ordering::Greater => 1,
        std::cmp::Ordering::Equal => 2,
        _ if against < 2 * skill => 3,
        _ => 4,
    }
}

fn fixed(amount: Option<Amount>) -> Option<i32> {
    amount.filter(|amount| amount.dice == 0).map(|amount| amount.plus)
}

impl Heresy {
    /// A model's Initiative, Attacks and Strength, less any that it has lost for good.
    fn own_values(&self, cx: &mut Cx, model: ModelId) -> [Option<i32>; 3] {
        let own = self.model(cx, model);
        let mut lowered = |value: Option<i32>, stat: i32| {
            value.map(|value| (value - i32::from(self.is_withered(cx, model.unit, stat))).max(0))
        };
        [
            lowered(own.initiative, withered::INITIATIVE),
            own.attacks,
            lowered(own.strength, withered::STRENGTH),
        ]
    }

    /// What a weapon makes of those.
    fn wielding(&self, weapon: Option<WeaponId>, values: [Option<i32>; 3]) -> [Option<Amount>; 3] {
        let modifiers =
            weapon.map_or([Some(Modifier::Plus(0)); 3], |weapon| self[weapon].modifiers);
        [0, 1, 2].map(|at| modifiers[at].and_then(|modifier| modifier.apply(values[at])))
    }

    /// One model's blows with a weapon, or with none, before any rule changes them.
    pub(super) fn blow(
        &self,
        cx: &mut Cx,
        model: ModelId,
        weapon: Option<WeaponId>,
        target: UnitId,
    ) -> Shot {
        let (unit, values) = (model.unit, self.own_values(cx, model));
        let [initiative, attacks, strength] = self.wielding(weapon, values);

        let bare = Stats { ap: Some(NONE), damage: Some(1), ..Stats::default() };
        let stats = Stats {
            firepower: attacks,
            strength: fixed(strength),
            initiative: fixed(initiative).map(|it| it.max(1)),
            ..weapon.map_or(bare, |it| self[it].stats)
        };
        Shot {
            profile: weapon,
            group: Some(cx.muster[unit].models[model.index]),
            model: Some(model.index),
            firers: 1 << cx.muster[unit].models[model.index].min(30),

            skill: self.skill_of(cx, model),
            ..Shot::plain(weapon.map_or(Arg::Text("bare hands"), Arg::Weapon), unit, target, stats)
        }
    }
}

impl Scene<'_, '_> {
    /// One of the striker's Initiative, Attacks and Strength, with its rules and then its weapon.
    fn wielded_value(&mut self, at: usize) -> Option<Option<Amount>> {
        let (value, Shot { unit, group, profile, .. }) =
            ([Value::Initiative, Value::ModelAttacks, Value::ModelStrength][at], self.shot);
        self.cx.muster.could_change(value).then_some(())?;
        let index = self.cx.muster[unit].models.iter().position(|&own| Some(own) == group)?;
        let mut values = self.game.own_values(self.cx, ModelId { unit, index });
        values[at] = values[at].map(|own| self.value(value, own));
        Some(self.game.wielding(profile, values)[at])
    }

    pub(super) fn settle_step(&mut self) -> Option<i32> {
        let step = self.wielded_value(0).map_or(self.shot.stats.initiative, fixed)?;
        Some(self.value(Value::CombatInitiative, step.max(1)))
    }

    /// Settles what has to be known of a strike group before its dice.
    pub(super) fn settle_blows(&mut self) {
        let Shot { stats, skill, .. } = self.shot;
        self.shot.stats.initiative = self.settle_step();
        self.shot.stats.firepower = self.wielded_value(1).unwrap_or(stats.firepower);
        self.shot.stats.strength = self.wielded_value(2).map_or(stats.strength, fixed);
        self.shot.skill = skill.map(|skill| self.value(Value::WeaponSkill, skill));
        self.settle_attacks(Value::Attacks);
    }

    /// The Weapon Skill of a strike group's target.
    pub(super) fn skill_against(&mut self) -> Option<i32> {
        if self.game.is_a_hull(self.cx, self.victim) {
            return Some(1);
        }
        self.target_value(Value::WeaponSkill, |model| model.weapon_skill)
    }

    pub(super) fn score_to_strike(&mut self, skill: i32, against: i32) -> u8 {
        let score = self.cx.rules().look_up(Table::ToStrike, row_for(skill, against), 0);
        score.clamp(1, NEVER.into()) as u8
    }

    /// Rolls and resolves a strike group.
    pub(super) fn strike_blows(&mut self, against: Option<i32>) -> Flow {
        crate::native::before_dice(self)?;
        let skills = self.shot.skill.zip(against);
        let (skill, against) =
            self.cx.faults().require(skills, FIGHT, say!("a WS that can be read is missing"))?;
        let attacks = self.attacks()?;
        let need = self.score_to_strike(skill, against);
        self.step(FIGHT, say!("WS {} hits WS {} on {}+", skill, against, need));
        let dice = self.roll_to_hit(attacks, need, NEVER)?;
        self.land(&dice, self.shot.target, 1);
        self.progress.misses +=
            if self.occasion == Occasion::Challenge { dice.misses() } else { 0 };
        self.resolve_batches()?;
        Ok(())
    }
}
