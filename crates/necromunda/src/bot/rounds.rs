//! Deployment, the order of activations, and the End phase.

use provost_engine::DeadEnd;
use provost_engine::geometry::Outline;

use super::Play;
use crate::fighter::Done;
use crate::prelude::*;
use crate::procedures::round;

const ROUNDS: i32 = 6;

impl Play<'_, '_> {
    pub(super) fn battle(&mut self) -> Result<(), DeadEnd> {
        let (game, muster) = (self.game, self.map.muster);
        for who in muster.units() {
            let point = self.map.deploy(who, self.sim.dice);
            if self.sim.positions && self.sim.look(|_, cx| cx.placed_cell(who).is_some()) {
                let turned = matches!(self.map[who].base.outline(), Outline::Round { .. });
                let bearing = if turned { game[who].player.index() % 2 * 180 } else { 0 };
                let point = point.to_string().replace(')', &format!(", {bearing})"));
                self.act(&format!("place {}\nto: {point}", self.name(who)));
            }
        }
        for round in 1..=ROUNDS {
            let order = self.roll_for_priority(round)?;
            self.action_phase(&order);
            self.end_phase(&order);
            let fights_on = |player| !self.map.all(|it| it.player == player && !it.down).is_empty();
            if muster.players().filter(|&it| fights_on(it)).count() < 2 {
                break;
            }
        }
        // A point for each enemy who is out of the battle.
        let score = |player| {
            let gone = game.fighters.iter().filter(|it| it.player != player && self.map[it.id].out);
            format!(" {} {}", muster[player].name, gone.count())
        };
        let scores: String = muster.players().map(score).collect();
        self.sim.remark("");
        self.require(&format!("result{scores}"))
    }

    /// Gives the players, with Priority first.
    fn roll_for_priority(&mut self, round: i32) -> Result<Vec<PlayerId>, DeadEnd> {
        let muster = self.map.muster;
        let mut order: Vec<PlayerId> = muster.players().collect();
        let (mut rolls, mut level) = (vec![String::new(); order.len()], order.clone());
        loop {
            let faces: Vec<(PlayerId, u8)> =
                level.iter().map(|&it| (it, self.sim.dice.d6())).collect();
            faces.iter().for_each(|(player, face)| rolls[player.index()] += &format!(" {face}"));
            let best = faces.iter().map(|it| it.1).max();
            level = faces.iter().filter(|it| Some(it.1) == best).map(|it| it.0).collect();
            if level.len() < 2 || round > 1 {
                break;
            }
        }
        let line = |it: &PlayerId| format!("\npriority {}:{}", muster[*it].name, rolls[it.index()]);
        self.sim.remark("");
        self.require(&format!("round {round}{}", order.iter().map(line).collect::<String>()))?;
        let first = self.sim.look(|game, cx| PlayerId::from_stored(cx.get(game.turn.priority)));
        order.rotate_left(first.map_or(0, PlayerId::index));
        Ok(order)
    }

    fn action_phase(&mut self, order: &[PlayerId]) {
        // Each pass uses up a Ready fighter, if there is one.
        for _ in 0..self.game.fighters.len() {
            for &player in order {
                let standing = self.map.all(|it| it.player == player && it.ready && !it.down);
                let any = self.map.all(|it| it.player == player && it.ready);
                if let Some(who) = self.sim.dice.pick(&standing).or(any.first().copied()) {
                    self.lead(who);
                }
            }
        }
    }

    /// Activates a fighter, with a group if it can lead one.
    fn lead(&mut self, leader: UnitId) {
        let most = self
            .ask(leader, |cx, scene| scene.when(Moment::Leading).value(cx, Value::GroupSize, 0))
            as usize;
        let mut led = self.map.friends(leader, 3, |it| it.ready && !it.down);
        let it = &self.map[leader];
        led.truncate(if it.is_active() && !it.broken && !it.burning { most } else { 0 });
        let names: Vec<&str> = led.iter().map(|&it| self.name(it)).collect();
        let apart =
            |&it: &UnitId| self.map.declared(&format!("apart {}", self.name(it)), leader, it);
        let apart: String = led.iter().map(apart).collect();
        let text = format!("group {} with {}\n{apart}", self.name(leader), names.join(" and "));
        if led.is_empty() || !self.act(&text) {
            led.clear();
        }
        for who in [leader].into_iter().chain(led) {
            for &member in [who].iter().chain(&self.game[who].pets) {
                if self.map[member].ready {
                    self.activate(member);
                }
            }
        }
    }

    fn end_phase(&mut self, order: &[PlayerId]) {
        let game = self.game;
        let bottled = |play: &mut Self, player: PlayerId| {
            play.sim.look(|_, cx| cx.is(game.gangs[player.index()].bottled))
        };
        for fighter in &game.fighters {
            if !self.map[fighter.id].out
                && self.sim.look(|_, cx| round::upkeep_due(game, cx, fighter).is_some())
            {
                self.act(&format!("upkeep {}\n{}", self.name(fighter.id), self.near(fighter.id)));
            }
        }
        if self.sim.look(|_, cx| cx.is(game.turn.clouds)) {
            self.act("smoke");
        }
        for &player in order {
            let lost = game.gang(player).filter(|it| self.map[it.id].is_casualty()).count();
            if lost > 0 && !bottled(self, player) {
                let beaten = 2 * lost > game.gang(player).count() && self.chance(10);
                let how = if beaten { " voluntarily" } else { "" };
                self.act(&format!("bottle {}{how}", self.map.muster[player].name));
            }
        }
        for &player in order {
            if bottled(self, player) {
                game.gang(player).for_each(|it| self.flee(it));
            }
        }
        let everyone = || order.iter().flat_map(|&it| game.gang(it));
        everyone().for_each(|it| self.recover(it.id));
        for who in everyone().map(|it| it.id) {
            if self.map[who].broken && !self.map[who].down {
                self.act(&format!("rally {}\n{}", self.name(who), self.map.steady_friends(who)));
            }
        }
    }

    fn has_done(&mut self, who: UnitId, step: Done) -> bool {
        self.sim.look(|game, cx| game[who].has_done(cx, step))
    }

    fn flee(&mut self, fighter: &Fighter) {
        let who = fighter.id;
        if self.map[who].out || self.has_done(who, Done::Flee) {
            return;
        }
        let reach =
            Some(self.ask(who, |cx, scene| {
                scene.when(Moment::Staying).value(cx, Value::SteadyingRange, 0)
            }))
            .filter(|&inches| inches > 0);
        let mut led = reach.map_or(Vec::new(), |inches| self.map.friends(who, inches, |_| true));
        led.retain(|&it| {
            !self.has_done(it, Done::Flee)
                && self.ask(it, |cx, scene| {
                    scene.when(Moment::Staying).denied(cx, Value::BeSteadied).is_none()
                })
        });
        let leads =
            if led.is_empty() { String::new() } else { format!("leads: {}", self.map.names(&led)) };
        self.act(&format!("flee {}\n{leads}", self.name(who)));
    }

    fn recover(&mut self, who: UnitId) {
        if self.map[who].down {
            let friends = self.map.friends(who, 1, |it| it.is_active());
            let helper = friends
                .into_iter()
                .find(|&it| self.game[it].pet.is_none() && !self.has_done(it, Done::Assist));
            let assist = helper.map_or(String::new(), |it| format!("assist: {}", self.name(it)));
            let head = format!("recover {}", self.name(who));
            let _ = self.act(&format!("{head}\n{assist}")) || self.act(&head);
        }
    }
}
