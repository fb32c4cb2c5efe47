//! The bot's Assault phase.

use provost_engine::{DeadEnd, ModelId, PlayerId, UnitId, WeaponId};

use super::Battle;
use crate::action::Occasion;
use crate::model::Is;

use crate::status::Status;
use crate::vocabulary::{Moment, Value};

impl Battle<'_, '_> {
    pub(super) fn assault_phase(&mut self, player: PlayerId) -> Result<(), DeadEnd> {
        for unit in self.hosts(|own| own == player) {
            self.use_powers(unit, Moment::AssaultPhase);
            self.charge(unit);
        }
        let mut combats: Vec<Vec<UnitId>> = Vec::new();
        for unit in self.hosts(|it| it == player) {
            let combat = self.sim.look(|game, cx| game.combat(cx, unit));
            if combat.len() > 1 && combats.iter().all(|known| !known.contains(&unit)) {
                combats.push(combat.to_vec());
            }
        }
        let duels: Vec<bool> =
            combats.iter().map(|combat| self.challenge(combat, player)).collect();
        for (combat, has_duel) in combats.iter().zip(duels) {
            if !self.fight(combat) && !has_duel && self.has_two_sides(combat) {
                return Err(self.sim.dead_end(&format!("{}'s combat", self.name(combat[0]))));
            }
        }
        combats.iter().for_each(|combat| self.resolve(combat[0]));
        Ok(())
    }

    /// A volley or a collision may have left one side with nobody to fight.
    fn has_two_sides(&mut self, combat: &[UnitId]) -> bool {
        let (muster, models) = (self.sim.muster, self.fighters(combat));
        models.windows(2).any(|pair| muster[pair[0].unit].player != muster[pair[1].unit].player)
    }

    fn charge(&mut self, unit: UnitId) {
        let Some(&target) = self.enemies_of(unit).first() else { return };
        let (muster, game) = (self.sim.muster, self.sim.game);
        let is_armed =
            muster[unit].carried().any(|family| game[muster[family].profiles[0]].is_melee);
        if self.apart(unit, target).0 > 9 || !self.sim.dice.chance(if is_armed { 85 } else { 25 }) {
            return;
        }
        let range = self.range_line(unit, target);
        if !self.act_alone(&format!("charge {} at {}{range}", self.name(unit), self.name(target))) {
            return;
        }
        self.fire(Occasion::Volley, unit, target);
        self.pay_debts(false);
        let evades =
            self.sim.dice.chance(30) && self.act(&format!("evade {} 2", self.name(target)));
        let _ = evades
            || self.react(target, unit)
            || self.sim.dice.chance(50) && self.fire(Occasion::Overwatch, target, unit)
            || self.fire(Occasion::Volley, target, unit);
        self.pay_debts(false);
        if self.sim.look(|game, cx| !game.opponents(cx, unit).is_empty()) {
            self.spots[unit.index()] =
                super::field::tidy(self.spots[target.index()].moved(self.forwards(target), 3000));
        }
    }

    /// The living models of a combat's units and their leaders.
    fn fighters(&mut self, combat: &[UnitId]) -> Vec<ModelId> {
        self.sim.look(|game, cx| {
            let mut units: Vec<UnitId> =
                combat.iter().flat_map(|&unit| game.band(cx, unit)).collect();
            units.sort();
            units.dedup();
            let muster = cx.muster;
            let models = units.into_iter().flat_map(|unit| {
                (0..muster[unit].size()).map(move |index| ModelId { unit, index })
            });
            models.filter(|&model| cx.wounds_of(model) > 0).collect()
        })
    }

    /// A model's melee weapon. One that is for vehicles is kept for them.
    pub(super) fn melee_weapon(
        &self,
        unit: UnitId,
        model: usize,
        against_vehicles: bool,
    ) -> Option<WeaponId> {
        let (muster, game) = (self.sim.muster, self.sim.game);
        let profiles =
            muster[unit].group(model).carries.iter().flat_map(|it| &muster[it.0].profiles);
        let is_bomb =
            |weapon: WeaponId| muster[weapon].profile.rules.could_change(Value::UseWeapon);
        let usable =
            profiles.copied().filter(|&it| game[it].is_melee && (against_vehicles || !is_bomb(it)));
        usable.min_by_key(|&it| !is_bomb(it))
    }

    /// Whether any duellist struck.
    fn challenge(&mut self, combat: &[UnitId], active: PlayerId) -> bool {
        let (muster, game) = (self.sim.muster, self.sim.game);
        let mut leaders = self.fighters(combat);
        leaders.retain(|&it| {
            game[it.unit].models[muster[it.unit].models[it.index]].is.meets(Is::DUELLIST)
        });
        let side = |own: bool| {
            leaders.iter().copied().find(|it| (muster[it.unit].player == active) == own)
        };
        let (Some(mut first), Some(mut second)) = (side(true), side(false)) else { return false };
        let verb = if self.sim.dice.chance(75) { "challenge" } else { "heroic-intervention" };
        if verb != "challenge" {
            std::mem::swap(&mut first, &mut second);
        }
        let names = [first, second].map(|it| format!("{}.{}", muster[it.unit].name, it.index + 1));
        let refused = if self.sim.dice.chance(20) { "\nrefused: yes" } else { "" };
        if !self.sim.act(&format!("{verb} {} at {}{refused}", names[0], names[1]))
            || !refused.is_empty()
        {
            return false;
        }
        let weapons = [first, second].map(|it| {
            self.melee_weapon(it.unit, it.index, false).map_or("unarmed", |it| &muster[it].short)
        });
        let mut struck = false;
        let rounds = self.sim.dice.between(1, 3);
        // A gambit may keep the challenge going, but with none it ends.
        for round in 0..=rounds {
            if round == rounds && !self.has_a_duty(first.unit) && !self.has_a_duty(second.unit) {
                break;
            }
            // Two gambits may clash, so the last try has none.
            let faced = (0..4).rev().any(|tries_left| {
                let mut text = format!(
                    "face-off {} with {} against {} with {}",
                    names[0], weapons[0], names[1], weapons[1]
                );
                for model in [first, second] {
                    let gambit = self
                        .pick_gambit(model.unit)
                        .filter(|_| tries_left > 0 && round < rounds)
                        .unwrap_or("none".into());
                    text +=
                        &format!("\ngambit {0}: {gambit}\nsupport {0}: 0", muster[model.unit].name);
                }
                self.sim.act(&text)
            });
            let leads = self.sim.look(|game, cx| cx.is(game[first.unit].turn.advantage));
            for at in if leads { [0, 1] } else { [1, 0] }.into_iter().filter(|_| faced) {
                struck |= self.act(&format!("strike {} at {}", names[at], names[1 - at]));
            }
        }
        struck
    }

    /// Whether any blow was struck.
    fn fight(&mut self, combat: &[UnitId]) -> bool {
        let (muster, game) = (self.sim.muster, self.sim.game);
        let mut blows: Vec<(i32, bool, UnitId, Option<WeaponId>, usize)> = Vec::new();
        for model in self.fighters(combat) {
            let foes = self.sim.look(|game, cx| game.opponents(cx, model.unit));
            let weapon = self.melee_weapon(
                model.unit,
                model.index,
                foes.iter().all(|&it| game[it].can_be(Is::VEHICLE)),
            );
            let step = self
                .sim
                .look(|game, cx| {
                    game.step_of(cx, model, weapon, foes.first().copied().unwrap_or(model.unit))
                })
                .unwrap_or(1);
            blows.push((
                -step,
                weapon.is_none(),
                model.unit,
                weapon,
                muster[model.unit].models[model.index],
            ));
        }
        blows.sort();
        blows.dedup_by_key(|it| (it.0, it.2, it.3));
        let mut struck = false;
        for (_, _, unit, weapon, _) in blows {
            let mut foes = self.sim.look(|game, cx| game.opponents(cx, unit));
            self.sim.look(|_, cx| foes.sort_by_key(|&foe| cx.alive(foe) == 0));
            let with = weapon.map_or("unarmed", |it| &muster[it].short);
            // Bare hands are for the models that have nothing better, and would otherwise be everyone's.
            let unarmed = self
                .fighters(&[unit])
                .into_iter()
                .filter(|it| it.unit == unit && self.melee_weapon(unit, it.index, false).is_none())
                .count();
            let is_mixed =
                weapon.is_none() && unarmed < self.sim.look(|_, cx| cx.alive(unit)) as usize;
            let count = if is_mixed { format!("{unarmed} ") } else { String::new() };
            if let Some(&foe) = foes.first() {
                struck |= self.act(&format!(
                    "fight {} at {} with {count}{with}",
                    self.name(unit),
                    self.name(foe)
                ));
            }
        }
        struck
    }

    fn resolve(&mut self, unit: UnitId) {
        let combat = self.sim.look(|game, cx| game.combat(cx, unit));
        self.act(&format!("resolve {}", self.name(unit)));
        let mut fled = None;
        for &unit in &combat {
            let (is_alive, is_routed) =
                self.sim.look(|game, cx| (cx.alive(unit) > 0, game.has(cx, unit, Status::Routed)));
            if is_alive && is_routed {
                fled = self.flee(unit).then_some(unit).or(fled);
            } else if self.sim.dice.chance(25) {
                self.act(&format!("disengage {} 4", self.name(unit)));
            }
        }
        for &unit in &combat {
            let name = self.name(unit);
            let quarry =
                fled.filter(|&it| self.sim.muster[it].player != self.sim.muster[unit].player);
            let chased = quarry.is_some_and(|quarry| {
                self.claim_vanguard(unit, quarry);
                let gap = self.sim.dice.between(5, 10);
                match self.sim.dice.chance(50) {
                    true => {
                        self.act(&format!("pursue {name} at {}\nrange: {gap}", self.name(quarry)))
                    }
                    false => self.fire(Occasion::GunDown, unit, quarry),
                }
            });
            if !chased {
                self.act(&format!("consolidate {name} 2"));
            }
        }
    }
}
