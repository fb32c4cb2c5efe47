//! What one fighter does with its two actions.

use super::Play;
use super::map::tape;
use crate::prelude::*;
use crate::procedures::movement::{self, Gait};

impl Play<'_, '_> {
    pub(super) fn activate(&mut self, who: UnitId) {
        let name = self.name(who);
        if self.map[who].burning {
            self.burn(who);
        }
        if !self.map[who].burning
            && self.sim.look(|game, cx| !game.is_acting(cx, &game[who]) || !cx.is(game.turn.burnt))
        {
            self.prepare(who);
            self.choose(who);
            self.wind_down(who);
        }
        if self.map[who].ready {
            self.act(&format!("activate {name}"));
        }
    }

    fn burn(&mut self, who: UnitId) {
        let helpers = self.map.friends(who, 1, |it| it.is_active());
        let drops = self.map[who].opponents.is_empty() && !self.map[who].down && self.chance(50);
        let drop = if drops { "drop: yes\n" } else { "" };
        // Where the run comes first it leaves the helpers behind, so the unplaced go without.
        let stays = self.map[who].down || !self.map[who].opponents.is_empty();
        let helpers = self.map.counted("helpers", who, if stays { &helpers } else { &[] });
        self.act(&format!("activate {}\n{drop}{helpers}", self.name(who)));
    }

    pub(super) fn choose(&mut self, who: UnitId) {
        let (it, name) = (self.map[who].clone(), self.name(who));
        if it.out {
        } else if it.broken {
            if self.act(&format!("run {name}")) {
                self.reactions(who, &it.opponents);
            }
        } else if it.down {
            if self.chance(40) {
                self.walk(who, "crawl", false);
            }
        } else if it.pinned {
            self.get_up(who);
        } else if let Some(&enemy) = it.opponents.first() {
            if self.chance(40) && self.act(&format!("retreat {name}")) {
                self.reactions(who, &it.opponents);
            } else {
                self.fight(who, enemy, false);
            }
        } else if !self.give_an_order(who)
            && !self.lie_in_wait(who)
            && !self.charge(who)
            && !self.run_and_gun(who)
        {
            self.skirmish(who);
        }
    }

    fn get_up(&mut self, who: UnitId) {
        if self.chance(10) && self.shoot(who, true, true)
            || self.chance(5) && self.walk(who, "crawl", false)
        {
            return;
        }
        if !self.act(&format!("stand {}", self.name(who))) {
            return;
        }
        if self.has_both_actions(who) {
            self.skirmish(who);
        } else {
            let _ =
                self.shoot(who, false, false) || self.reload(who) || self.walk(who, "move", true);
        }
    }

    /// The two actions of an Active fighter who isn't charging.
    fn skirmish(&mut self, who: UnitId) {
        let name = self.name(who);
        let heavy = self.loaded(who).iter().any(|it| self.fires_with(who, it, Value::IsDouble));
        if heavy && self.shoot(who, false, true) {
            return;
        }
        let spot = self.map.to(who, self.map[who].base.point(), self.map[who].facing.unwrap_or(0));
        let _ = self.finish_off(who)
            || self.reload(who)
            || self.lend_a_hand(who)
            || self.shoots_fast(who) && self.shoot(who, false, false)
            || self.chance(3) && self.act(&format!("operate {name}\n{spot}"))
            || self.chance(35) && self.has_a_shot(who) && self.act(&format!("aim {name}"))
            || self.walk(who, "move", true);
        self.overwatch(who);
        if self.chance(1) && self.map[who].is_active() {
            let (spot, height) = (self.map[who].base.point(), self.sim.dice.between(2, 7));
            self.act(&format!("fall {name} {height}\n{}", self.map.to(who, spot, 0)));
        }
        if self.map[who].is_active() && !self.map[who].broken {
            let _ = self.finish_off(who)
                || self.shoot(who, false, false)
                || self.chance(10) && self.walk(who, "take-cover", false)
                || self.walk(who, "move", true);
        }
    }

    /// Moves towards the nearest enemy or away from it, as far as the verb allows.
    pub(super) fn walk(&mut self, who: UnitId, verb: &str, advancing: bool) -> bool {
        let gait = match verb {
            "move" => Gait::Move,
            "consolidate" => Gait::Consolidate,
            "crawl" => Gait::Crawl,
            _ => Gait::TakeCover,
        };
        let most = self
            .ask(who, |cx, scene| movement::allowance(cx, &scene.when(gait.moment()), gait))
            .map_or(0, |inches| inches.0);
        self.advance(who, verb, advancing, most)
    }

    /// The same, by up to `most`.
    pub(super) fn advance(&mut self, who: UnitId, verb: &str, advancing: bool, most: i32) -> bool {
        let Some(&enemy) = self.map.enemies(who).first() else { return false };
        let way = self.map.bearing(who, enemy) + self.sim.dice.between(-20, 20);
        let from = self.map[who].base.point();
        let point = self.map.stride(who, if advancing { way } else { way + 180 }, most);
        let to = self.map.to(who, point, point.bearing_to(self.map[enemy].base.point()));
        let inches = if to.is_empty() { tape(from.distance(point)) } else { String::new() };
        let moved = point != from && self.act(&format!("{verb} {} {inches}\n{to}", self.name(who)));
        if moved {
            self.map.put(who, point);
        }
        moved
    }

    fn reload(&mut self, who: UnitId) -> bool {
        let empty = self.sim.look(|game, cx| {
            let scene = game.scene(&game[who]).when(Moment::Reloading);
            let can = |gun: &&Gun| {
                cx.is(gun.empty)
                    && !cx.is(gun.jammed)
                    && !cx.is(gun.spent)
                    && scene.with(Some(gun.weapon)).denied(cx, Value::Reload).is_none()
            };
            game[who].guns.iter().find(can).copied()
        });
        empty.is_some_and(|it| {
            self.act(&format!("reload {} {}", self.name(who), self.weapon(it.weapon)))
        })
    }

    /// The weapons that can be used now.
    pub(super) fn loaded(&mut self, who: UnitId) -> Vec<Gun> {
        self.sim.look(|game, cx| {
            let usable = |it: &&Gun| !cx.is(it.empty) && !game.arm(it.weapon).blank;
            game[who].guns.iter().filter(usable).copied().collect()
        })
    }
}
