//! The bot's Movement phase.

use provost_engine::geometry::Point;
use provost_engine::{PlayerId, UnitId};

use super::Battle;
use super::field::{markers, tidy};
use crate::action::{Gait, Occasion};
use crate::model::Is;
use crate::procedures::reserves::FAILED;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};

impl Battle<'_, '_> {
    pub(super) fn movement_phase(&mut self, player: PlayerId) {
        let muster = self.sim.muster;
        for unit in muster.units().filter(|&it| muster[it].player == player) {
            if self.sim.look(|game, cx| cx.is(game[unit].in_reserve) && cx.alive(unit) > 0) {
                self.call(unit);
            }
        }
        for unit in self.hosts(|it| it == player) {
            self.regain_position(unit);
            self.use_powers(unit, Moment::MovementPhase);
            self.regroup(unit);
            self.advance(unit);
            self.unload(unit);
        }
        for unit in self.hosts(|it| it == player) {
            if self.sim.look(|game, cx| {
                game.has(cx, unit, Status::Routed) && game.locked_with(cx, unit).is_none()
            }) {
                self.flee(unit);
            }
        }
    }

    pub(super) fn flee(&mut self, unit: UnitId) -> bool {
        self.spots[unit.index()] =
            tidy(self.spots[unit.index()].moved(self.forwards(unit) + 180, 7000));
        self.act(&format!("fall-back {}", self.name(unit)))
    }

    fn call(&mut self, unit: UnitId) {
        let name = self.name(unit);
        self.sim.act(&format!("reserves {name}"));
        if self.sim.look(|game, cx| cx.get(game[unit].turn.called)) <= FAILED {
            return;
        }

        let (how, depth) = match () {
            () if self.sim.game[unit].can_be(Is::FLYER) => {
                let assignment = self
                    .sim
                    .dice
                    .pick(&["drop", "strike", "strafing", "strafing"])
                    .unwrap_or_default();
                (format!(" 5\nassignment: {assignment}"), 5)
            }
            () if self.may_arrive(unit, Value::DeepStrike) => ("\nby: deep-strike".to_owned(), 26),
            () if self.may_arrive(unit, Value::Outflank) => ("\nby: outflank".to_owned(), 20),
            () => (String::new(), 4),
        };
        let arrived = (0..8).any(|_| {
            self.spots[unit.index()] = self.spot_at(unit, depth, depth + 2);
            let to = self.drawn_up(unit, self.spots[unit.index()]);
            self.act(&format!("arrive {name}{how}{to}"))
        });
        if arrived && self.sim.dice.chance(60) {
            self.enemies_of(unit)
                .into_iter()
                .take(4)
                .any(|enemy| self.fire(Occasion::Intercept, enemy, unit));
        }
    }

    /// A unit that a combat has left with no position is given one again.
    fn regain_position(&mut self, unit: UnitId) {
        let is_free = self.sim.look(|game, cx| {
            game.locked_with(cx, unit).is_none() && game.whereabouts(cx, unit).is_none()
        });
        let from = self.spots[unit.index()];
        for nudge in (0..8).filter(|_| is_free) {
            self.spots[unit.index()] =
                tidy(from.moved(self.sim.dice.below(360) as i32, nudge * 800));
            if self.place(unit) {
                return;
            }
        }
    }

    /// Now and then a leader strikes out alone, or joins a unit nearby.
    fn regroup(&mut self, unit: UnitId) {
        let band = self.sim.look(|game, cx| game.band(cx, unit));
        if let Some(&leader) = band.get(1).filter(|_| self.sim.dice.chance(5)) {
            self.spots[leader.index()] = self.spots[unit.index()];
            self.sim.act(&format!("leave {}", self.name(leader)));
        } else if self.sim.game[unit].joined.is_some() {
            let (player, game) = (self.sim.muster[unit].player, self.sim.game);
            let mut hosts = self.hosts(|it| it == player);
            hosts.retain(|&it| {
                game[it].joined.is_none()
                    && game[it].can_be(Is::INFANTRY)
                    && self.apart(unit, it).0 <= 2
            });
            if let Some(&host) = hosts.first() {
                self.sim.act(&format!("join {} to {}", self.name(unit), self.name(host)));
            }
        }
    }

    /// Where a unit is heading: an objective if it can hold one, and otherwise the nearest enemy.
    fn goal(&mut self, unit: UnitId) -> Point {
        let (from, game) = (self.spots[unit.index()], self.sim.game);
        let mut goals =
            game.mission.briefing.as_ref().map(|it| markers(it.markers.len())).unwrap_or_default();
        goals.retain(|_| !unit.index().is_multiple_of(3) && game[unit].can_be(Is::INFANTRY));
        let enemy = self.enemies_of(unit).first().map(|it| self.spots[it.index()]);
        goals.into_iter().min_by_key(|goal| goal.distance(from)).or(enemy).unwrap_or(from)
    }

    fn advance(&mut self, unit: UnitId) {
        let (name, from, goal) = (self.name(unit), self.spots[unit.index()], self.goal(unit));
        let (pace, is_busy) = self.sim.look(|game, cx| {
            let pace = game
                .paces(cx, unit, Gait::Move.moments())
                .iter()
                .map(|it| (it.movement.unwrap_or(0), it.initiative.unwrap_or(0)))
                .min();
            let is_stuck =
                [Status::Pinned, Status::Routed].into_iter().any(|it| game.has(cx, unit, it));
            let is_done = cx.is(game[unit].turn.arrived)
                || cx.is(game[unit].turn.moved)
                || game.host(cx, unit) != unit;
            (pace.unwrap_or_default(), is_stuck || is_done || game.locked_with(cx, unit).is_some())
        });
        if is_busy {
            return;
        }
        if from.distance(goal) < 2000 || self.sim.dice.chance(20) {
            self.sim.act(&format!("hold {name}"));
            return;
        }
        let rushes = from.distance(goal) > 16_000 && self.sim.dice.chance(15);
        for attempt in 0..6 {
            let (verb, most) =
                if rushes && attempt == 0 { ("rush", pace.0 + pace.1) } else { ("move", pace.0) };
            let ground = ["\nterrain: difficult", "\nterrain: dangerous"]
                .get(self.sim.dice.below(25))
                .copied();
            let slowed = if ground.is_some() || attempt > 1 { 2 } else { 0 };
            let inches = (most - slowed).min(from.distance(goal) / 1000).max(1);
            let bearing =
                from.bearing_to(goal) + self.sim.dice.between(-15 * attempt, 15 * attempt);
            let to = self.shifted(unit, bearing, inches * 1000);
            if self.act(&format!("{verb} {name} {inches}{}{to}", ground.unwrap_or_default())) {
                self.spots[unit.index()] = tidy(from.moved(bearing, inches * 1000));
                return self.after_moving(unit);
            }
        }
    }

    fn after_moving(&mut self, unit: UnitId) {
        let (name, game) = (self.name(unit), self.sim.game);
        let Some(&enemy) = self.enemies_of(unit).first() else { return };
        let (other, apart) = (self.name(enemy), self.apart(unit, enemy).0);
        if game[unit].can_be(Is::VEHICLE) && !game[enemy].can_be(Is::VEHICLE) && apart <= 2 {
            if self.act(&format!("drive {name} through {other}")) && self.sim.dice.chance(50) {
                let hero = self.sim.look(|_, cx| cx.pick_model(enemy, |_| true)).unwrap_or(0);
                let weapon = self
                    .melee_weapon(enemy, hero, true)
                    .map_or("unarmed", |it| &self.sim.muster[it].short);
                self.act(&format!("death-or-glory {other}.{} at {name} with {weapon}", hero + 1));
            }
        } else if apart <= 12 && !self.react(enemy, unit) && self.sim.dice.chance(10) {
            let (range, away) = (self.range_line(enemy, unit), self.forwards(enemy) + 180);
            let to = self.shifted(enemy, away, 2000);
            if self.act(&format!("reposition {other} 2{range}{to}")) {
                self.spots[enemy.index()] = tidy(self.spots[enemy.index()].moved(away, 2000));
            }
        } else if self.sim.dice.chance(30) {
            let player = self.sim.muster[unit].player;
            let mut rides = self.hosts(|it| it == player);
            rides.retain(|&it| game[it].can_be(Is::TRANSPORT) && self.apart(unit, it).0 <= 2);
            rides
                .into_iter()
                .any(|ride| self.sim.act(&format!("embark {name} in {}", self.name(ride))));
        }
    }

    fn unload(&mut self, transport: UnitId) {
        let Some(unit) = self.sim.look(|game, cx| game.passengers(cx, transport)) else { return };
        let from = self.spots[transport.index()];
        self.spots[unit.index()] = from;
        let is_near = self
            .enemies_of(transport)
            .first()
            .is_some_and(|&enemy| self.apart(transport, enemy).0 < 18);
        for _ in (0..6).filter(|_| is_near) {
            let spot = tidy(from.moved(self.sim.dice.below(4) as i32 * 90, 7500));
            let to = self.drawn_up(unit, spot);
            if self.act(&format!("disembark {}{to}", self.name(unit))) {
                self.spots[unit.index()] = spot;
                return;
            }
        }
    }
}
