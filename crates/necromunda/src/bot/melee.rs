//! Charges, fights and reactions.

use super::Play;
use super::map::rounded;
use crate::fighter::Combat;
use crate::prelude::*;
use crate::survey::INCH;

impl Play<'_, '_> {
    pub(super) fn charge(&mut self, who: UnitId) -> bool {
        let Some(Inches(full)) = self.game[who].stats.movement else { return false };
        let armed = self.loaded(who).iter().any(|it| self.game.arm(it.weapon).is(Quality::Melee));
        let target = self.map.enemies(who).into_iter().find(|&it| !self.map[it].down);
        let Some(target) = target.filter(|&it| self.map.gap(who, it) <= full + 2 * INCH) else {
            return false;
        };
        let (bearing, base) = (self.map.bearing(who, target), &self.map[who].base);
        let length = base.slide(bearing, full + 3 * INCH, [&self.map[target].base], 20);
        let contact = rounded(base.point().moved(bearing, length), 10);
        let open = self.map.has_room(who, contact, 0) && !self.map.is_walled_off(who, contact);
        if !open || !self.chance(if armed { 85 } else { 20 }) {
            return false;
        }
        let d3 = (i32::from(self.sim.dice.d6()) + 1) / 2;
        let (most, gap) = (full + d3 * INCH, self.map.gap(who, target));
        let point =
            if gap / 100 * 100 <= most { contact } else { self.map.stride(who, bearing, most) };
        let (range, to) =
            (self.map.declared("range", who, target), self.map.to(who, point, bearing));
        if !self.act(&format!(
            "charge {} at {}\n{range}d3: {d3}\n{to}",
            self.name(who),
            self.name(target)
        )) {
            return false;
        }
        self.map.put(who, point);
        if self.map[who].opponents.contains(&target) {
            self.fight(who, target, true);
        }
        true
    }

    pub(super) fn fight(&mut self, who: UnitId, target: UnitId, charged: bool) {
        let opponents = self.map[who].opponents.clone();
        if self.attack("fight", who, target, charged) {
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
        held.retain(|it| arm(it).is(Quality::Melee) || arm(it).is(Quality::Sidearm));
        held.sort_by_key(|it| arm(it).is(Quality::Sidearm));
        held.dedup_by_key(|it| self.map.muster[it.weapon].family);
        let disarmed =
            |cx: &mut Cx| game[who].is_marked(cx, Combat::Disarmed) || cx.is(game[who].disarmed);
        let hands = match () {
            _ if verb == "react" && self.sim.look(|_, cx| disarmed(cx)) => 0,
            _ if held.iter().any(|it| arm(it).is(Quality::TwoHanded)) => 1,
            _ => 2,
        };
        held.truncate(hands);
        let head = format!("{verb} {} at {}", self.name(who), self.name(target));
        let facts = self.near(target);
        let text = match &held[..] {
            [first, second] if !arm(first).is(Quality::Sidearm) => {
                let total = game[who].stats.attacks.unwrap_or(0) + 1 + i32::from(charged);
                let off = if arm(second).is(Quality::Sidearm) { 1 } else { total / 2 };
                let (main, other) = (self.weapon(first.weapon), self.weapon(second.weapon));
                format!("{head}\n{facts}strike: {} {main}\nstrike: {off} {other}", total - off)
            }
            [first, ..] => format!("{head} with {}\n{facts}", self.weapon(first.weapon)),
            [] => format!("{head} with unarmed\n{facts}"),
        };
        [text, format!("{head} with unarmed\n{facts}")]
            .iter()
            .any(|text| self.act_with(text, Some(who), |_, _, _| None))
    }
}
