//! The Shooting phase.

use crate::vocabulary::{Moment, Value};
use provost_engine::geometry::{Answer, Footprint};
use provost_engine::{Cx, ModelId, PlayerId, UnitId, WeaponId};

use super::field::{Battle, rounded, stance, taped, turn_between};
use crate::procedures::movement::Moved;

/// A flame aimed farther than this from straight ahead might leave the forward arc.
const WIDEST_AIM: i32 = 30;

impl Battle<'_, '_> {
    /// The missile weapons that a unit carries.
    pub fn missiles(&self, unit: UnitId) -> Vec<WeaponId> {
        let regiment = &self.game[unit];
        let carried = (0..regiment.size()).flat_map(|it| &regiment.model(it).weapons).copied();
        let mut all: Vec<_> =
            carried.filter(|&it| self.game[it].is_missile && !self.game[it].is_breath()).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    pub fn reach(&mut self, unit: UnitId, weapon: WeaponId) -> i32 {
        self.sim.look(|game, cx| {
            let party = game.attacker(game.trooper(cx, unit), Some(weapon), Moment::Shooting);
            game.range(cx, &game.scene(party)).map_or(0, |range| range.most.0)
        })
    }

    /// One of a model's breaths, if it has any.
    pub fn breath(&mut self, model: ModelId) -> Option<WeaponId> {
        let mut all = self.game[model].weapons.clone();
        if !all.iter().any(|&it| self.game[it].is_breath()) {
            return None;
        }
        self.sim.look(|game, cx| {
            let is_spent = |cx: &mut Cx, it: WeaponId| {
                game[it].one_use.is_some()
                    && game[model.unit].used(model.index, it).is_some_and(|it| cx.is(it))
            };
            all.retain(|&it| game[it].is_breath() && !is_spent(cx, it));
        });
        self.sim.dice.pick(&all)
    }

    pub fn model_name(&self, model: ModelId) -> String {
        match self.muster[model.unit].size() {
            1 => self.name(model.unit).to_owned(),
            _ => format!("{}.{}", self.name(model.unit), model.index + 1),
        }
    }

    pub fn shooting(&mut self, player: PlayerId) {
        for unit in self.units_of(player) {
            if !self.is_free(unit) {
                continue;
            }
            let (moved, models) =
                self.sim.look(|game, cx| (game.moved(cx, unit), game.everyone(cx, unit)));
            if matches!(moved, Moved::Not | Moved::Normally) {
                for weapon in self.missiles(unit) {
                    self.volley(unit, weapon);
                    self.panic_tests();
                }
            }
            for model in models {
                if let Some(weapon) = self.breath(model) {
                    let targets = self.field.enemies(unit);
                    let _ = targets.iter().take(3).any(|&it| self.breathe(model, weapon, it));
                    self.panic_tests();
                }
            }
        }
    }

    fn volley(&mut self, unit: UnitId, weapon: WeaponId) {
        let range = self.reach(unit, weapon);
        for target in self.field.enemies(unit) {
            if self.field.gap(unit, target) > range {
                return;
            }
            if self.field[target].is_engaged
                || self.field[unit].block.faces(&self.field.bases(target), 200) != Answer::Yes
            {
                continue;
            }
            let (name, distance) = (&self.muster[weapon].short, taped(self.distance(unit, target)));
            let mut text =
                format!("shoot {} at {} with {name}\n", self.name(unit), self.name(target));
            text += &format!("range: {distance}\n");
            // With no terrain on the map, the dice say where there would have been some.
            if !self.sim.positions && self.sim.dice.chance(20) {
                text += if self.sim.dice.chance(30) { "cover: hard\n" } else { "cover: soft\n" };
            }
            text += &self.fall_of_shot(unit, weapon, target);
            if self.act(&text) {
                return;
            }
        }
    }

    /// The lines that say where artillery's shot lands, as the scatter die would.
    fn fall_of_shot(&mut self, unit: UnitId, weapon: WeaponId, target: UnitId) -> String {
        let is_blind = self.sim.look(|game, cx| {
            let party = game.attacker(game.trooper(cx, unit), Some(weapon), Moment::Shooting);
            game.scene(party).has(cx, Value::Aim)
        });
        if !is_blind {
            return String::new();
        } else if self.sim.dice.chance(17) {
            return format!("misfire: {}\n", self.sim.dice.between(1, 6));
        }
        let covered = self.sim.dice.between(0, self.field[target].ranks.models.min(5));
        let direct = if covered > 0 && self.sim.dice.chance(50) { "direct: yes\n" } else { "" };
        format!("covered: {covered}\n{direct}")
    }

    fn breathe(&mut self, model: ModelId, weapon: WeaponId, target: UnitId) -> bool {
        let (unit, block) = (model.unit, self.field[model.unit].block);
        let tip = rounded(block.front);
        let turn = turn_between(block.bearing, tip.bearing_to(self.field[target].block.centre()));
        let aim = block.bearing + turn.clamp(-WIDEST_AIM, WIDEST_AIM);
        let flame = self.muster.flame().at(tip, aim);
        let (who, name) = (self.model_name(model), &self.muster[weapon].short);
        let mut text = format!("breathe {who} at {} with {name}\n", self.name(target));
        if self.field[unit].is_logged {
            text += &format!("template: {}\n", stance(tip, aim));
        }
        for other in self.field.living().filter(|&it| it != unit) {
            let covered = self.covered(other, &flame);
            let is_spared = self.field.are_friends(unit, other) || self.field[other].is_engaged;
            if other == target && covered == 0
                || is_spared && flame.is_within(&self.field[other].block.footprint(), 0)
            {
                return false;
            } else if other == target {
                text += &format!("covered: {covered}\n");
            } else if covered > 0 {
                text += &format!("covered {}: {covered}\n", self.name(other));
            }
        }
        self.act(&text)
    }

    fn covered(&self, unit: UnitId, flame: &Footprint) -> usize {
        if !flame.is_within(&self.field[unit].block.footprint(), 0) {
            return 0;
        }
        self.field.bases(unit).iter().filter(|it| flame.is_within(it, 0)).count()
    }
}
