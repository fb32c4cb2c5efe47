//! The bot's map of the table.

use std::ops::Index;

use provost_engine::geometry::{Battlefield, Footprint, Outline, Point};
use provost_engine::{DeadEnd, Inches, ModelId, Muster, PlayerId, Question, Sim, UnitId};

use crate::Fantasy;
use crate::core_rules::MOVEMENT;
use crate::positions::block::{Block, Ranks};
use crate::positions::footing;
use crate::procedures::formation::narrowest;

pub const INCH: i32 = 1000;
/// The gap that the bot leaves between units: the 1" rule, and a little for rounding.
pub const ELBOW_ROOM: i32 = 1050;
const USUAL_TABLE: Battlefield = Battlefield { width: 72 * INCH, depth: 48 * INCH };
const USUAL_BASE: Outline = Outline::Rectangle { width: INCH, depth: INCH };

/// What the bot knows of a unit.
#[derive(Clone)]
pub struct Piece {
    pub name: String,
    pub ranks: Ranks,
    pub block: Block,
    /// Whether the log gives its position.
    pub is_logged: bool,
    /// Whether one point can place it, as it can't once a character stands at a corner.
    pub has_front: bool,
    pub pace: i32,
    pub strength: i32,
    pub is_fleeing: bool,
    pub is_engaged: bool,
}

#[derive(Clone)]
pub struct Field<'a> {
    pub muster: &'a Muster,
    pub table: Battlefield,
    pub pieces: Vec<Piece>,
}

pub struct Battle<'s, 'a> {
    pub sim: &'s mut Sim<'a, Fantasy>,
    pub game: &'a Fantasy,
    pub muster: &'a Muster,
    pub field: Field<'a>,
}

impl Index<UnitId> for Field<'_> {
    type Output = Piece;

    fn index(&self, unit: UnitId) -> &Piece {
        &self.pieces[unit.index()]
    }
}

/// A length to a tenth of an inch, as a player would read it off a tape.
pub fn taped(length: i32) -> String {
    Inches((length + 50) / 100 * 100).to_string().replace('"', "")
}

/// A point to a hundredth of an inch.
pub fn rounded(point: Point) -> Point {
    Point::new((point.x + 5) / 10 * 10, (point.y + 5) / 10 * 10)
}

pub fn stance(point: Point, bearing: i32) -> String {
    format!("{}, {})", point.to_string().trim_end_matches(')'), bearing.rem_euclid(360))
}

/// The least turn, clockwise, from one bearing to another.
pub fn turn_between(from: i32, to: i32) -> i32 {
    (to - from + 180).rem_euclid(360) - 180
}

impl Block {
    pub fn shifted(self, bearing: i32, distance: i32) -> Block {
        Block { front: self.front.moved(bearing, distance), ..self }
    }

    pub fn pivoted(self, bearing: i32) -> Block {
        Block { front: self.centre().moved(bearing, self.depth / 2), bearing, ..self }
    }
}

impl Field<'_> {
    pub fn living(&self) -> impl Iterator<Item = UnitId> {
        self.muster.units().filter(|&it| self[it].ranks.models > 0)
    }

    pub fn are_friends(&self, one: UnitId, other: UnitId) -> bool {
        self.muster[one].player == self.muster[other].player
    }

    pub fn gap(&self, one: UnitId, other: UnitId) -> i32 {
        self[one].block.footprint().gap(&self[other].block.footprint()).max(0)
    }

    /// The nearest first.
    pub fn enemies(&self, unit: UnitId) -> Vec<UnitId> {
        let mut all: Vec<_> = self.living().filter(|&it| !self.are_friends(unit, it)).collect();
        all.sort_by_cached_key(|&it| self.gap(unit, it));
        all
    }

    pub fn bases(&self, unit: UnitId) -> Vec<Footprint> {
        self[unit].ranks.bases(self[unit].block.front, self[unit].block.bearing)
    }

    /// A line that lists units, if there are any.
    pub fn listing(&self, key: &str, units: impl IntoIterator<Item = UnitId>) -> String {
        let names: String = units.into_iter().map(|it| format!(" {}", self[it].name)).collect();
        if names.is_empty() { names } else { format!("{key}:{names}\n") }
    }

    /// Whether a unit could stand somewhere, this far from every unit that isn't `excepted`.
    pub fn has_room(&self, block: Block, excepted: &[UnitId], keep: i32) -> bool {
        let shape = block.footprint();
        let mut walls = self.muster.terrain().iter().filter(|it| it.is("blocking"));
        let mut others = self.living().filter(|it| !excepted.contains(it));
        let is_near = |other: Block| {
            let reach = (block.width + block.depth + other.width + other.depth) + keep;
            block.front.distance(other.front) <= reach && shape.is_within(&other.footprint(), keep)
        };
        self.table.inset(&shape) > 10
            && walls.all(|it| it.outline.gap(&shape) > 0)
            && others.all(|it| !is_near(self[it].block))
    }

    /// How far a unit can go from `start`, in half inches, before it meets anything.
    pub fn clear_run(&self, unit: UnitId, start: Block, bearing: i32, most: i32) -> i32 {
        let steps = (1..=most / 500).map(|it| it * 500);
        let fits = |&it: &i32| self.has_room(start.shifted(bearing, it), &[unit], ELBOW_ROOM);
        steps.take_while(fits).last().unwrap_or(0)
    }

    /// Where a unit gets to when it makes for a point.
    pub fn follow(&self, unit: UnitId, mark: Point, most: i32) -> Block {
        let block = self[unit].block;
        let bearing = block.centre().bearing_to(mark);
        let turned =
            Some(block.pivoted(bearing)).filter(|&it| self.has_room(it, &[unit], ELBOW_ROOM));
        let start = turned.unwrap_or(block);
        start.shifted(start.bearing, self.clear_run(unit, start, start.bearing, most))
    }

    /// Moves a unit on the map, and gives the line that logs it. `label` is empty for the actor.
    pub fn put(&mut self, unit: UnitId, block: Block, label: &str) -> String {
        let piece = &mut self.pieces[unit.index()];
        piece.block = Block { front: rounded(block.front), ..block };
        match piece.is_logged && piece.has_front {
            true => format!("front{label}: {}\n", stance(piece.block.front, block.bearing)),
            false => String::new(),
        }
    }
}

impl<'s, 'a> Battle<'s, 'a> {
    /// Lines the armies up along the long edges.
    pub fn deploy(sim: &'s mut Sim<'a, Fantasy>) -> Battle<'s, 'a> {
        let (game, muster) = (sim.game, sim.muster);
        let table = muster.battlefield().unwrap_or(USUAL_TABLE);
        let piece = |unit: UnitId| Piece {
            name: muster[unit].name.clone(),
            ranks: Ranks {
                base: muster.base(ModelId { unit, index: 0 }).unwrap_or(USUAL_BASE),
                files: 1,
                models: 0,
            },
            block: Block::default(),
            is_logged: false,
            has_front: true,
            pace: 0,
            strength: 0,
            is_fleeing: false,
            is_engaged: false,
        };
        let field = Field { muster, table, pieces: muster.units().map(piece).collect() };
        let mut battle = Battle { sim, game, muster, field };
        battle.survey();
        for player in muster.players() {
            battle.line_up(player);
        }
        battle
    }

    fn line_up(&mut self, player: PlayerId) {
        let (table, is_far) = (self.field.table, player.index() % 2 == 1);
        let (mut x, mut y, mut deepest) = (0, table.depth / 4 - 500, 0);
        let (characters, others): (Vec<UnitId>, Vec<UnitId>) =
            self.units_of(player).into_iter().partition(|&unit| self.game[unit].joined.is_some());
        for unit in others.iter().copied().chain(characters) {
            if self.deploy_in_a_unit(unit, &others) {
                continue;
            }
            let (block, gap) = (self.field[unit].block, self.sim.dice.between(15, 45) * 100);
            if x + gap + block.width > table.width - INCH {
                (x, y, deepest) = (0, y - deepest - 1500, 0);
            }
            let front =
                Point::new(x + gap + block.width / 2, if is_far { table.depth - y } else { y });
            let block = Block { front, bearing: if is_far { 180 } else { 0 }, ..block };
            (x, deepest) = (x + gap + block.width, deepest.max(block.depth));
            self.field.pieces[unit.index()].is_logged = self.sim.positions;
            let text = format!("deploy {}\n{}", self.name(unit), self.field.put(unit, block, ""));
            self.field.pieces[unit.index()].is_logged = self.sim.positions && self.sim.act(&text);
        }
    }

    pub fn name(&self, unit: UnitId) -> &'a str {
        &self.muster[unit].name
    }

    /// A player's living units, in no order.
    pub fn units_of(&mut self, player: PlayerId) -> Vec<UnitId> {
        let mut all: Vec<_> =
            self.field.living().filter(|&it| self.muster[it].player == player).collect();
        self.sim.dice.shuffle(&mut all);
        all
    }

    /// Whether a unit may choose what it does.
    pub fn is_free(&self, unit: UnitId) -> bool {
        let piece = &self.field[unit];
        piece.ranks.models > 0 && !piece.is_fleeing && !piece.is_engaged
    }

    pub fn is_placed(&mut self, unit: UnitId) -> bool {
        self.sim.look(|_, cx| cx.positions().is_placed(unit))
    }

    pub fn distance(&mut self, one: UnitId, other: UnitId) -> i32 {
        self.sim
            .look(|_, cx| Some(footing(cx, one)?.gap(&footing(cx, other)?)))
            .map_or(self.field.gap(one, other), |it| it.0)
    }

    pub fn act(&mut self, text: &str) -> bool {
        self.act_moving(self.field.clone(), text, |_, _| None)
    }

    /// Plays an action that the game can't go on without.
    pub fn require(&mut self, text: &str) -> Result<(), DeadEnd> {
        self.sim.require(text).map(|()| self.survey())
    }

    /// Plays an action that may move units. If it stands, `field` becomes the map.
    pub fn act_moving(
        &mut self,
        mut field: Field<'a>,
        text: &str,
        mut answer: impl FnMut(&mut Field, Question) -> Option<String>,
    ) -> bool {
        let stands = self.sim.act_answering(text, |question, _| answer(&mut field, question));
        if stands {
            self.field = field;
            self.survey();
        }
        stands
    }

    /// Plays an action that is owed. Where the map's answer isn't legal, the unit loses its position.
    pub fn insist(
        &mut self,
        unit: UnitId,
        text: &str,
        mut answer: impl FnMut(&mut Field, Question) -> Option<String>,
    ) -> bool {
        let mut unplaced = self.field.clone();
        unplaced.pieces[unit.index()].has_front = false;
        self.act_moving(self.field.clone(), text, &mut answer)
            || self.act_moving(unplaced, text, answer)
    }

    /// Brings the map up to date with the table.
    fn survey(&mut self) {
        let pieces = &mut self.field.pieces;
        self.sim.look(|game, cx| {
            for (unit, piece) in cx.muster.units().zip(pieces) {
                // A character that has joined a unit is part of that one's block.
                let models = if game.has_joined(cx, unit) { 0 } else { game.models_left(cx, unit) };
                let files = game.frontage(cx, unit);
                piece.has_front = !piece.is_logged || models == 0 || game.ranks(cx, unit).is_some();
                piece.is_fleeing = cx.is(game[unit].fleeing);
                piece.is_engaged = game.is_engaged(cx, unit);
                let files = files.unwrap_or(narrowest(game[unit].size() as i32));
                if (models, files) == (piece.ranks.models, piece.ranks.files) {
                    continue;
                }
                piece.pace = game.pace(cx, unit, MOVEMENT).unwrap_or(0) * INCH;
                piece.strength = game.unit_strength(cx, unit);
                piece.ranks = Ranks { models, files, ..piece.ranks };
                piece.block = piece.ranks.block(piece.block.front, piece.block.bearing);
                piece.block = footing(cx, unit).and_then(|it| it.block).unwrap_or(piece.block);
            }
        });
        for unit in self.muster.units() {
            let host = self.sim.look(|game, cx| game.host(cx, unit));
            let Block { front, bearing, .. } = self.field[host].block;
            if host != unit {
                let piece = &mut self.field.pieces[unit.index()];
                piece.block = Ranks { models: 1, ..piece.ranks }.block(front, bearing);
            }
        }
    }
}
