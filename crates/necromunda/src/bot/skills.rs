//! The skills that a player has to choose to use. The rest apply by themselves.

use super::Play;
use crate::prelude::*;
use crate::procedures::movement::{self, Gait};
use crate::survey::INCH;

impl Play<'_, '_> {
    /// `rule` is the end of an id, which a log may name it by.
    pub(super) fn has_rule(&self, who: UnitId, rule: &str) -> bool {
        let is_it = |held: &Held| held.id.strip_prefix("necromunda.") == Some(rule);
        self.map.muster.possible(who).iter().any(|(held, _)| is_it(held))
    }

    /// The first of these rules that a fighter has and that its player cares to use.
    fn picks(
        &mut self,
        who: UnitId,
        rules: &[&'static str],
        percent: usize,
    ) -> Option<&'static str> {
        rules.iter().copied().find(|rule| self.has_rule(who, rule) && self.chance(percent))
    }

    /// Tries a `use` line, which the rules refuse if it isn't the time for it.
    fn tries(&mut self, who: UnitId, rules: &[&'static str], on: Option<UnitId>) -> bool {
        let Some(rule) = self.picks(who, rules, 50) else { return false };
        let aimed = on.map_or(String::new(), |other| {
            let name = self.name(other);
            let apart = self.map.declared(&format!("apart {name}"), who, other);
            format!(" on {name}\n{apart}{}", self.near(other))
        });
        self.act_with(&format!("use {} {rule}{aimed}", self.name(who)), Some(who), |_, _, _| None)
    }

    /// What comes before a fighter's first action.
    pub(super) fn prepare(&mut self, who: UnitId) {
        self.tries(who, &["stimm-slug-stash", "chem-synth"], None);
    }

    /// What comes after its last.
    pub(super) fn wind_down(&mut self, who: UnitId) {
        if self.map[who].is_active() && !self.map[who].ready {
            self.tries(who, &["walk-it-off"], None);
        }
    }

    /// Spends both actions on staying out of harm's way.
    pub(super) fn lie_in_wait(&mut self, who: UnitId) -> bool {
        let is_far = |enemy: &UnitId| self.map.gap(who, *enemy) > 13 * INCH;
        let is_clear = self.map.enemies(who).first().is_some_and(is_far);
        is_clear && !self.map[who].hidden && self.tries(who, &["hide-in-the-wastes"], None)
            || self.tries(who, &["immovable-stance"], None)
    }

    /// Spends an action on a friend's wounds, or on picking out an enemy.
    pub(super) fn lend_a_hand(&mut self, who: UnitId) -> bool {
        let friend = self.map.friends(who, 1, |_| true).first().copied();
        let (enemy, seen) = (self.map.enemies(who).first().copied(), self.targets(who).next());
        friend.is_some() && self.tries(who, &["medicae"], friend)
            || seen.is_some() && self.tries(who, &["bring-it-down"], seen)
            || enemy.is_some_and(|enemy| self.map[enemy].hidden)
                && self.tries(who, &["proximity-auspex"], enemy)
    }

    /// Says whether the fighter has done something in place of its Fight, or has nobody left to fight.
    pub(super) fn brawl(&mut self, who: UnitId, enemy: UnitId, charged: bool) -> bool {
        !charged
            && self.tries(who, &["headbutt"], Some(enemy))
            && !self.map[who].opponents.contains(&enemy)
            || self.tries(who, &["hurl"], Some(enemy))
    }

    /// A weapon and a rule for one blow in place of all the fighter's attacks.
    pub(super) fn single_blow(&mut self, who: UnitId, blade: Option<&Gun>) -> Option<(&str, &str)> {
        let armed = blade.and_then(|gun| {
            Some((self.weapon(gun.weapon), self.picks(who, &["killing-blow"], 30)?))
        });
        armed.or_else(|| Some(("unarmed", self.picks(who, &["one-punch", "king-hit"], 30)?)))
    }

    /// A rule that either side brings to a shot.
    pub(super) fn shooting_rule(
        &mut self,
        who: UnitId,
        target: Option<UnitId>,
        arm: &Arm,
    ) -> Option<&'static str> {
        let own = self.has(arm, Native::Burst).then(|| self.picks(who, &["bullet-lord"], 20));
        own.flatten().or_else(|| self.picks(target?, &["bullet-dodger"], 20))
    }

    /// Moves twice as far as usual and shoots, if the fighter can.
    pub(super) fn run_and_gun(&mut self, who: UnitId) -> bool {
        let most = self.ask(who, |cx, scene| {
            let scene = scene.when(Moment::Moving);
            scene.given(cx, Value::RunAndGun)?;
            movement::allowance(cx, &scene, Gait::Move).ok()
        });
        let has_run =
            most.is_some_and(|most| self.chance(50) && self.advance(who, "move", true, 2 * most.0));
        if has_run {
            self.shoot(who, false, false);
        }
        has_run
    }

    /// The enemies of a fighter who could interrupt it by a rule, nearest first.
    fn watchers(&self, who: UnitId, rule: &str) -> Vec<UnitId> {
        let mut enemies = self.map.enemies(who);
        enemies.retain(|&enemy| {
            let piece = &self.map[enemy];
            piece.is_active() && !piece.broken && !piece.burning && self.has_rule(enemy, rule)
        });
        enemies
    }

    /// Lets an enemy shoot at a fighter who is about to charge, and says whether that stopped it.
    pub(super) fn shoot_the_charger(&mut self, who: UnitId) -> bool {
        let rule = "got-your-six";
        let has_shot = self.watchers(who, rule).into_iter().any(|enemy| {
            self.targets(enemy).next() == Some(who) && self.fire(enemy, "shoot", false, Some(rule))
        });
        has_shot && (!self.map[who].is_active() || self.map[who].burning)
    }

    /// Lets an enemy charge a fighter whose own charge has just arrived.
    pub(super) fn charge_the_charger(&mut self, who: UnitId) {
        let rule = "threat-response";
        self.watchers(who, rule).into_iter().any(|enemy| {
            self.map[enemy].ready
                && self.map.gap(enemy, who) < 6 * INCH
                && self.charge_at(enemy, who, 70, Some(rule))
        });
    }

    pub(super) fn has_both_actions(&mut self, who: UnitId) -> bool {
        self.map[who].is_active()
            && self
                .sim
                .look(|game, cx| game.is_acting(cx, &game[who]) && cx.get(game.turn.actions) == 0)
    }

    pub(super) fn shoots_fast(&mut self, who: UnitId) -> bool {
        let guns = self.loaded(who);
        guns.iter().any(|gun| self.fires_with(who, gun, Value::IsSimple))
    }

    /// Lets an enemy whose nearest target is this fighter shoot between its actions.
    pub(super) fn overwatch(&mut self, who: UnitId) {
        self.watchers(who, "overwatch").into_iter().any(|enemy| {
            self.map[enemy].ready
                && self.targets(enemy).next() == Some(who)
                && self.fire(enemy, "overwatch", false, None)
        });
    }

    /// Spends the activation on having a friend act, if the fighter is an Overseer.
    pub(super) fn give_an_order(&mut self, who: UnitId) -> bool {
        let friends = self
            .map
            .friends(who, 6, |friend| friend.is_active() && !friend.broken && !friend.burning);
        let Some(&friend) = friends.first() else { return false };
        if !self.has_rule(who, "overseer") || !self.chance(50) {
            return false;
        }
        let name = self.name(friend);
        let apart = self.map.declared(&format!("apart {name}"), who, friend);
        if !self.act(&format!("use {} overseer on {name}\n{apart}", self.name(who))) {
            return false;
        }
        if self.sim.look(|game, cx| cx.is(game.turn.order)) {
            self.choose(friend);
        }
        true
    }
}
