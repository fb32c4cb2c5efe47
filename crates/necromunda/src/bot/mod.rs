//! A bot that plays whole games. It always keeps a map: with positions it logs the map, and
//! without them it declares what it measures there.

mod activation;
mod answers;
mod map;
mod melee;
mod rounds;
mod shooting;
mod skills;

use provost_engine::{Bot, DeadEnd, Dice, Muster, Question, Sim, WeaponId};

use crate::prelude::*;
use map::Map;

/// Invented gangs, which between them carry every trait that is native code.
const GANGS: [&str; 2] = [include_str!("first-gang.game"), include_str!("second-gang.game")];

/// The side of the table in inches.
const TABLE: i32 = 36;

impl Bot for Necromunda {
    fn set_up_lines(players: &[&str], positions: bool, dice: &mut Dice) -> String {
        let mut text = if positions { scenery(dice) } else { String::new() };
        if dice.chance(20) {
            text += &format!("meta visibility: {}\n", 6 << dice.below(3));
        }
        for (player, gang) in players.iter().zip(GANGS.iter().cycle()) {
            for line in gang.lines() {
                let based = line.split_once(", base ").filter(|_| !positions);
                text += &based.map_or(line, |it| it.0).replace("PLAYER", player);
                text.push('\n');
            }
        }
        text
    }

    fn battle(sim: &mut Sim<Self>) -> Result<(), DeadEnd> {
        let (game, map) = (sim.game, Map::new(sim.muster));
        Play { game, map, sim }.battle()
    }

    fn claims(&self, cx: &mut Cx) -> Vec<String> {
        let (muster, mut claims) = (cx.muster, Vec::new());
        for fighter in &self.fighters {
            let name = &muster[fighter.id].name;
            if cx.has_changed(fighter.flesh) {
                claims.push(format!("{name} flesh {}", cx.get(fighter.flesh)));
            }
            if cx.has_changed(fighter.hidden) {
                let state = if cx.is(fighter.hidden) { "hidden" } else { "revealed" };
                claims.push(format!("{name} {state}"));
            }
            for gun in &fighter.guns {
                if cx.has_changed(gun.empty) {
                    let second = if gun.copy > 0 { "second " } else { "" };
                    let state = match () {
                        _ if cx.is(gun.jammed) => "jammed",
                        _ if cx.is(gun.empty) => "empty",
                        _ => "not empty",
                    };
                    claims.push(format!("{name} {second}{} {state}", muster[gun.weapon].short));
                }
            }
        }
        for player in muster.players().filter(|it| cx.has_changed(self.gangs[it.index()].bottled)) {
            claims.extend(
                self.gang(player).take(1).map(|it| format!("{} bottled", muster[it.id].name)),
            );
        }
        claims
    }
}

/// A piece of terrain in each square of a grid between the deployment zones.
fn scenery(dice: &mut Dice) -> String {
    let mut text = format!("meta battlefield: {TABLE}x{TABLE}\n");
    let kinds = [("bulkhead", "wall"), ("barricade", "partial cover"), ("crates", "full cover")];
    for square in 0..8 {
        let (name, kind) = kinds[dice.below(kinds.len())];
        let x = 9 * (square % 4) + dice.between(1, 4);
        let y = 11 + 8 * (square / 4) + dice.between(0, 4);
        let (right, top) = (x + dice.between(2, 4), y + 1);
        let corners = format!("({x}, {y}) ({right}, {y}) ({right}, {top}) ({x}, {top})");
        text += &format!("terrain {name}-{}: {kind}, {corners}\n", square + 1);
    }
    text
}

/// The rule on a weapon's own line that has a native part.
fn native(muster: &Muster, arm: &Arm, native: Native) -> Option<Held> {
    muster
        .natives_on(&muster[arm.id?].profile.rules)
        .find(|own| own.0 == native.id())
        .map(|own| own.1)
}

/// A game in progress.
struct Play<'a, 'b> {
    sim: &'a mut Sim<'b, Necromunda>,
    game: &'b Necromunda,
    map: Map<'b>,
}

impl<'b> Play<'_, 'b> {
    fn name(&self, who: UnitId) -> &'b str {
        self.map.name(who)
    }

    fn weapon(&self, weapon: WeaponId) -> &'b str {
        &self.map.muster[weapon].short
    }

    /// Asks the rules about a fighter as things stand.
    fn ask<T>(&mut self, who: UnitId, read: impl FnOnce(&mut Cx, Scene) -> T) -> T {
        self.sim.look(|game, cx| read(cx, game.scene(&game[who])))
    }

    /// Whether a fighter's weapon has a property when it is fired.
    fn fires_with(&mut self, who: UnitId, gun: &Gun, value: Value) -> bool {
        self.ask(who, |cx, scene| scene.shooting(Some(gun.weapon)).has(cx, value))
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.sim.dice.chance(percent)
    }

    /// Plays an action, and then any Nerve tests that it calls for.
    fn act(&mut self, text: &str) -> bool {
        self.act_with(text, None, |_, _, _| None)
    }

    /// Plays an action that the game can't go on without.
    fn require(&mut self, text: &str) -> Result<(), DeadEnd> {
        self.sim.require(text)?;
        self.sim.look(|game, cx| self.map.refresh(game, cx));
        Ok(())
    }

    /// As [`Play::act`], where `answer` has the first say on each question.
    fn act_with(
        &mut self,
        text: &str,
        attacker: Option<UnitId>,
        answer: impl Fn(&Map, Question, &mut Dice) -> Option<String>,
    ) -> bool {
        let mut draft = self.map.clone();
        let played = self.sim.act_answering(text, |question, dice| {
            answer(&self.map, question, dice)
                .or_else(|| answers::usual(&mut draft, attacker, question, dice))
        });
        if played {
            let fallen = self.sim.look(|game, cx| self.map.refresh(game, cx));
            self.test_nerves(&fallen);
        }
        played
    }

    fn test_nerves(&mut self, fallen: &[UnitId]) {
        let game = self.game;
        for &casualty in fallen {
            for friend in game.friends(&game[casualty]) {
                let near = self.map.gap(friend.id, casualty) <= 3 * crate::survey::INCH;
                let due =
                    self.sim.look(|_, cx| cx.is(friend.nerve_owed) || near && cx.is(friend.shaken));
                if due && !self.map[friend.id].is_casualty() {
                    let friends = self.map.steady_friends(friend.id);
                    self.act(&format!("nerve {}\n{friends}", self.name(friend.id)));
                }
            }
        }
    }
}
