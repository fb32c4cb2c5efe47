//! Charges, fights and reactions.

use provost_engine::terms::Moments;

use super::Play;
use super::map::rounded;
use crate::fighter::Combat;
use crate::prelude::*;
use crate::procedures::{attack_dice, charge};
use crate::survey::INCH;

impl Play<'_, '_> {
    pub(super) fn charge(&mut self, who: UnitId) -> bool {
        let armed = self.loaded(who).iter().any(|it| self.game.arm(it.weapon).melee.is_some());
        let target = self.map.enemies(who).into_iter().find(|&it| !self.map[it].down);
        target.is_some_and(|target| self.charge_at(who, target, if armed { 85 } else { 20 }, None))
    }

    /// Charges with a chance of `percent`, if there is a way. `using` is a rule that interrupts.
    pub(super) fn charge_at(
        &mut self,
        who: UnitId,
        target: UnitId,
        percent: usize,
        using: Option<&str>,
    ) -> bool {
        let Ok(Inches(full)) =
            self.ask(who, |cx, scene| scene.when(Moment::Charging).movement(cx, charge::RULE))
        else {
            return false;
        };
        if self.map.gap(who, target) > full + 2 * INCH || !self.map.makes_out(who, target) {
            return false;
        }
        let (bearing, base) = (self.map.bearing(who, target), &self.map[who].base);
        let length = base.slide(bearing, full + 3 * INCH, [&self.map[target].base], 20);
        let contact = rounded(base.point().moved(bearing, length), 10);
        let open = self.map.has_room(who, contact, 0) && !self.map.is_walled_off(who, contact);
        if !open || !self.chance(percent) {
            return false;
        }
        if using.is_none() && self.shoot_the_charger(who) {
            return true;
        }
        let d3 = (i32::from(self.sim.dice.d6()) + 1) / 2;
        let is_hampered = self.ask(who, |cx, scene| {
            scene.when(Moment::Charging).denied(cx, Value::RollForCharge).is_some()
        });
        let (most, gap) =
            (full + if is_hampered { 0 } else { d3 * INCH }, self.map.gap(who, target));
        let point =
            if gap / 100 * 100 <= most { contact } else { self.map.stride(who, bearing, most) };
        let (range, to) =
            (self.map.declared("range", who, target), self.map.to(who, point, bearing));
        let head = format!("charge {} at {}\n{range}", self.name(who), self.name(target));
        let named = using.map_or(String::new(), |rule| format!("using: {rule}\n"));
        if !self.act(&format!("{head}{named}d3: {d3}\n{to}")) {
            return false;
        }
        // An enemy's rule may stop the charge before it moves.
        if self.sim.look(|game, cx| game.is_cut_short(cx)) {
            return true;
        }
        self.map.put(who, point);
        if using.is_none() && !self.map[who].opponents.is_empty() {
            self.charge_the_charger(who);
        }
        let opponents = &self.map[who].opponents;
        if let Some(&enemy) = opponents.iter().find(|&&enemy| enemy == target).or(opponents.first())
        {
            self.fight(who, enemy, true);
        }
        true
    }

    pub(super) fn fight(&mut self, who: UnitId, target: UnitId, charged: bool) {
        let opponents = self.map[who].opponents.clone();
        if self.brawl(who, target, charged) {
            return;
        }
        if self.attack("fight", who, target, charged) {
            if charged && self.has_rule(who, "hit-run") && !self.map[who].opponents.is_empty() {
                self.act(&format!("retreat {}", self.name(who)));
            }
            self.reactions(who, &opponents);
            if self.map[who].is_active() && !self.map[who].broken && self.map[target].is_casualty()
            {
                let _ =
                    self.chance(80) && self.finish_off(who) || self.walk(who, "consolidate", true);
            }
        }
    }

    pub(super) fn reactions(&mut self, against: UnitId, opponents: &[UnitId]) {
        for &who in opponents {
            let it = &self.map[who];
            let able = !it.out && !it.is_prone() && !it.burning && !self.map[against].is_casualty();
            let invited = self.sim.look(|game, cx| {
                let fighter = &game[who];
                fighter.is_marked(cx, Combat::MayReact)
                    && (fighter.is_marked(cx, Combat::Pursuing) || game.is_engaged(cx, fighter))
            });
            if able && invited {
                self.attack("react", who, against, false);
            }
        }
    }

    pub(super) fn finish_off(&mut self, who: UnitId) -> bool {
        let fallen = |it: &UnitId| self.map[*it].down && self.map.gap(who, *it) <= INCH;
        let Some(victim) = self.map.enemies(who).into_iter().find(fallen) else { return false };
        let (range, faces) = (self.map.declared("range", who, victim), self.faces(who, victim));
        let near = self.near(victim);
        self.act(&format!("coup {} at {}\n{range}{faces}{near}", self.name(who), self.name(victim)))
    }

    fn attack(&mut self, verb: &str, who: UnitId, target: UnitId, charged: bool) -> bool {
        let game = self.game;
        let arm = |gun: &Gun| game.arm(gun.weapon);
        let mut held = self.loaded(who);
        held.retain(|it| arm(it).melee.or(arm(it).sidearm).is_some());
        held.sort_by_key(|it| arm(it).sidearm.is_some());
        held.dedup_by_key(|it| self.map.muster[it.weapon].family);
        let moments = Moments::NONE
            .and_if(verb == "react", Moment::Reacting)
            .and_if(charged, Moment::Charging);
        let scene = |gun: &Gun| {
            game.scene(&game[who]).fighting(Some(gun.weapon)).during(moments).against(Some(target))
        };
        let hands = self.sim.look(|_, cx| match () {
            _ if held.iter().any(|gun| scene(gun).denied(cx, Value::UseWeapons).is_some()) => 0,
            _ if held.iter().any(|gun| scene(gun).has(cx, Value::TwoHanded)) => 1,
            _ => 2,
        });
        held.truncate(hands);
        let head = format!("{verb} {} at {}", self.name(who), self.name(target));
        let facts = self.near(target);
        let blow = self.single_blow(who, held.first().filter(|gun| arm(gun).sidearm.is_none()));
        let blow = blow.map(|(weapon, rule)| format!("{head} with {weapon}\n{facts}using: {rule}"));
        let text = match &held[..] {
            [first, second] if arm(first).sidearm.is_none() => {
                let total =
                    self.sim.look(|_, cx| attack_dice::count(cx, &scene(first), 2, 0)).unwrap_or(2);
                let off = if arm(second).sidearm.is_some() { 1 } else { total / 2 };
                let (main, other) = (self.weapon(first.weapon), self.weapon(second.weapon));
                format!("{head}\n{facts}strike: {} {main}\nstrike: {off} {other}", total - off)
            }
            [first, ..] => format!("{head} with {}\n{facts}", self.weapon(first.weapon)),
            [] => format!("{head} with unarmed\n{facts}"),
        };
        let mut tries = blow.into_iter().chain([text, format!("{head} with unarmed\n{facts}")]);
        tries.any(|text| self.act_with(&text, Some(who), |_, _, _| None))
    }
}
