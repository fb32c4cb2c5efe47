//! Where the bot's units stand.

use provost_engine::geometry::{Outline, Point};
use provost_engine::{Inches, ModelId, UnitId};

use super::Battle;
use crate::model::Is;
use crate::vocabulary::Value;

const WIDTH: i32 = 72_000;
const DEPTH: i32 = 48_000;

/// The objectives of a mission that has this many.
pub fn markers(count: usize) -> Vec<Point> {
    let spots: &[(i32, i32)] = match count {
        2 => &[(24, 24), (44, 24)],
        3 => &[(36, 24), (10, 24), (62, 24)],
        _ => &[(26, 18), (44, 18), (26, 30), (44, 30)],
    };
    spots.iter().map(|&(x, y)| Point::new(x * 1000, y * 1000)).collect()
}

/// A point as a player would measure it, to a twentieth of an inch, and on the table.
pub fn tidy(point: Point) -> Point {
    Point::new(point.x.clamp(0, WIDTH) / 50 * 50, point.y.clamp(0, DEPTH) / 50 * 50)
}

impl Battle<'_, '_> {
    /// The bearing in which a unit's side advances.
    pub(super) fn forwards(&self, unit: UnitId) -> i32 {
        if self.sim.muster[unit].player.index().is_multiple_of(2) { 0 } else { 180 }
    }

    /// A spot this far in from the unit's own table edge.
    pub(super) fn spot_at(&mut self, unit: UnitId, least: i32, most: i32) -> Point {
        let depth = self.sim.dice.between(least, most) * 1000;
        Point::new(
            self.sim.dice.between(5, 67) * 1000,
            if self.forwards(unit) == 0 { depth } else { DEPTH - depth },
        )
    }

    pub(super) fn deploy(&mut self) {
        let (game, muster) = (self.sim.game, self.sim.muster);
        for unit in muster.units() {
            let name = self.name(unit);
            let friends = || {
                muster
                    .units()
                    .filter(move |&it| it != unit && muster[it].player == muster[unit].player)
            };
            let waits = game[unit].can_be(Is::FLYER)
                || [Value::DeepStrike, Value::Outflank]
                    .into_iter()
                    .any(|way| self.may_arrive(unit, way));
            if waits {
                self.sim.act(&format!("state {name} reserve"));
            } else if game[unit].joined.is_some() {
                let hosts: Vec<UnitId> = friends()
                    .filter(|&it| {
                        game[it].joined.is_none()
                            && game[it].can_be(Is::INFANTRY)
                            && !game[it].can_be(Is::ANTIGRAV.or(Is::LIGHT))
                    })
                    .collect();
                let host = self
                    .sim
                    .dice
                    .pick(&hosts)
                    .filter(|&host| !self.may_arrive(host, Value::DeepStrike));
                if let Some(host) = host {
                    self.sim.act(&format!("state {name} joined {}", muster[host].name));
                }
            }
        }
        for transport in muster
            .units()
            .filter(|&it| game[it].can_be(Is::TRANSPORT) && !game[it].can_be(Is::FLYER))
        {
            let mut riders = self.hosts(|player| player == muster[transport].player);
            self.sim.look(|game, cx| riders.retain(|&unit| game.fits_aboard(cx, unit, transport)));
            if let Some(unit) = self.sim.dice.pick(&riders) {
                self.sim.act(&format!(
                    "state {} embarked {}",
                    self.name(unit),
                    self.name(transport)
                ));
            }
        }
        for unit in self.hosts(|_| true) {
            for _ in 0..40 {
                self.spots[unit.index()] = self.spot_at(unit, 4, 13);
                if self.place(unit) {
                    break;
                }
            }
        }
    }

    /// Whether the log is to say where this unit's models are.
    pub(super) fn is_tracked(&mut self, unit: UnitId) -> bool {
        self.sim.positions
            && self.sim.look(|game, cx| {
                game.band(cx, unit).into_iter().all(|it| cx.placed_cell(it).is_some())
            })
    }

    /// Puts a unit that has no position at its spot. False if there is no room.
    pub(super) fn place(&mut self, unit: UnitId) -> bool {
        if !self.is_tracked(unit) {
            return true;
        }
        let block = self.block(unit, self.spots[unit.index()]);
        block.into_iter().all(|(member, points)| {
            self.sim.look(|_, cx| cx.positions().is_placed(member))
                || self.sim.act(&format!("place {}\nto: {points}", self.name(member)))
        })
    }

    /// The points of a unit, and then of each of its leaders, drawn up in ranks about a centre.
    pub(super) fn block(&mut self, unit: UnitId, centre: Point) -> Vec<(UnitId, String)> {
        let (muster, bearing) = (self.sim.muster, self.forwards(unit));
        let members: Vec<(UnitId, i32)> = self.sim.look(|game, cx| {
            game.band(cx, unit).into_iter().map(|it| (it, cx.alive(it))).collect()
        });
        let total: i32 = members.iter().map(|it| it.1).sum();
        let (width, depth) = match muster.base(ModelId { unit, index: 0 }) {
            Some(Outline::Round { across }) => (across, across),
            Some(Outline::Oval { width, depth } | Outline::Rectangle { width, depth }) => {
                (width, depth)
            }
            _ => (0, 0),
        };
        let (files, ranks) = (total.clamp(1, 5), (total + 4) / 5);
        let (mut slot, leaders) = (0, total - members[0].1);
        let mut lines: Vec<(UnitId, String)> = Vec::new();
        // Losses come from the back, so the leaders stand in front.
        for &(member, count) in members[1..].iter().chain(&members[..1]).filter(|it| it.1 > 0) {
            let mut points = Vec::new();
            for _ in 0..count {
                let across = (2 * (slot % files) - (files - 1)) * (width.max(1300) + 450) / 2;
                let along = ((ranks - 1) - 2 * (slot / files)) * (depth.max(1300) + 450) / 2;
                let at = tidy(Point::new(
                    centre.x + across,
                    centre.y + if bearing == 0 { along } else { -along },
                ));
                let facing = if width == depth { String::new() } else { format!(", {bearing}") };
                points.push(format!("{}{facing})", at.to_string().trim_end_matches(')')));
                slot += 1;
            }
            lines.push((member, points.join(" ")));
        }
        lines.rotate_right(usize::from(leaders > 0));
        lines
    }

    /// The `to:` lines that draw a unit up about a centre.
    pub(super) fn drawn_up(&mut self, unit: UnitId, centre: Point) -> String {
        let block = if self.is_tracked(unit) { self.block(unit, centre) } else { Vec::new() };
        block.into_iter().map(|(member, points)| self.to_line(unit, member, &points)).collect()
    }

    /// The `to:` lines that move every model of a placed unit alike.
    pub(super) fn shifted(&mut self, unit: UnitId, bearing: i32, distance: i32) -> String {
        let step = Point::new(0, 0).moved(bearing, distance);
        // Cutting each part towards 0 never lengthens the move.
        let (dx, dy) = (step.x / 50 * 50, step.y / 50 * 50);
        let members = self.sim.look(|game, cx| {
            game.band(cx, unit)
                .into_iter()
                .map(|it| Some((it, cx.positions().footprints(it)?)))
                .collect::<Option<Vec<_>>>()
        });
        let line = |(member, models): (UnitId, provost_engine::Footprints)| {
            let points: Vec<String> = models
                .iter()
                .map(|it| Point::new(it.1.point().x + dx, it.1.point().y + dy).to_string())
                .collect();
            if points.is_empty() {
                String::new()
            } else {
                self.to_line(unit, member, &points.join(" "))
            }
        };
        members.into_iter().flatten().map(line).collect()
    }

    fn to_line(&self, unit: UnitId, member: UnitId, points: &str) -> String {
        if member == unit {
            format!("\nto: {points}")
        } else {
            format!("\nto {}: {points}", self.name(member))
        }
    }

    pub(super) fn spot(&mut self, unit: UnitId) -> Point {
        let bearer = self
            .sim
            .look(|game, cx| game.transport(cx, unit).unwrap_or_else(|| game.host(cx, unit)));
        self.spots[bearer.index()]
    }

    /// The distance between two units in whole inches, and whether the positions give it.
    pub(super) fn apart(&mut self, one: UnitId, other: UnitId) -> (i32, bool) {
        match self.sim.look(|game, cx| game.measured(cx, one, other)) {
            Some(gap) => (gap.inches.rounded_up(), true),
            None => {
                ((Inches(self.spot(one).distance(self.spot(other))).rounded_up() - 4).max(1), false)
            }
        }
    }

    /// A `range:` line, unless the positions say it.
    pub(super) fn range_line(&mut self, one: UnitId, other: UnitId) -> String {
        match self.apart(one, other) {
            (inches, false) => format!("\nrange: {inches}"),
            _ => String::new(),
        }
    }

    /// The enemy units in the open, nearest first.
    pub(super) fn enemies_of(&mut self, unit: UnitId) -> Vec<UnitId> {
        let (player, from) = (self.sim.muster[unit].player, self.spot(unit));
        let mut enemies = self.hosts(|it| it != player);
        enemies.sort_by_key(|it| self.spots[it.index()].distance(from));
        enemies
    }

    /// The units within 6" of a wreck, as a `caught:` line lists them.
    pub(super) fn caught_by(&mut self, wreck: UnitId) -> String {
        let mut names = Vec::new();
        for unit in self
            .hosts(|_| true)
            .into_iter()
            .filter(|&it| it != wreck && !self.sim.game[it].can_be(Is::FLYER))
            .collect::<Vec<_>>()
        {
            let measured = self.sim.look(|game, cx| {
                cx.positions()
                    .footprint(ModelId { unit: wreck, index: 0 })?
                    .nearest(&game.whereabouts(cx, unit)?)
            });
            if measured.unwrap_or_else(|| {
                self.spots[unit.index()].distance(self.spots[wreck.index()]) - 2000
            }) <= 6000
            {
                names.push(self.name(unit));
            }
        }
        if names.is_empty() { "none".to_owned() } else { names.join(" ") }
    }
}
