//! The remaining moves.

use crate::vocabulary::{Moment, Value};
use provost_engine::{PlayerId, UnitId};

use super::field::{Battle, ELBOW_ROOM, INCH, taped, turn_between};
use crate::positions::block::{Block, Ranks};
use crate::procedures::formation::narrowest;
use crate::procedures::movement::Moved;

/// The arc, in thousandths, of one degree at a radius of 1,000.
const DEGREE: i32 = 17_454;

impl Battle<'_, '_> {
    pub fn remaining_moves(&mut self, player: PlayerId) {
        for unit in self.units_of(player) {
            let scene = self.game.unit_when(unit, Moment::Moving);
            let may_choose = self.sim.look(|game, cx| {
                game.moved(cx, unit) == Moved::Not && scene.dice(cx, Value::RandomMove).is_none()
            });
            if self.is_free(unit) && may_choose && !self.waits_to_join(unit) {
                self.manoeuvre(unit);
            }
        }
    }

    fn manoeuvre(&mut self, unit: UnitId) {
        let Some(&enemy) = self.field.enemies(unit).first() else { return };
        let (block, gap) = (self.field[unit].block, self.field.gap(unit, enemy));
        let bearing = block.centre().bearing_to(self.field[enemy].block.centre());
        let (turn, in_ranks) =
            (turn_between(block.bearing, bearing), self.field[unit].ranks.models > 1);
        let range = self.missiles(unit).into_iter().map(|weapon| self.reach(unit, weapon)).max();
        if in_ranks && turn.abs() > 150 {
            self.go(unit, "move", block.pivoted(block.bearing + 180), "\nmanoeuvre: turn");
        } else if in_ranks && turn.abs() > 50 {
            self.reform(unit, bearing);
        } else if range.is_some_and(|range| gap < range) {
            if gap < 10 * INCH && self.sim.dice.chance(30) {
                self.give_ground(unit);
            }
        } else if !(in_ranks && self.sim.dice.chance(4) && self.widen(unit)) {
            let hurries =
                range.is_none() && self.sim.dice.chance(if gap > 12 * INCH { 85 } else { 35 });
            // Swerving finds a way round whatever stands in front.
            let _ =
                [turn, 0, turn + 40, turn - 40].iter().any(|&it| self.advance(unit, it, hurries));
        }
    }

    /// Plays a move that ends in this block, if there is room. `rest` follows the unit's name.
    pub fn go(&mut self, unit: UnitId, verb: &str, end: Block, rest: &str) -> bool {
        let mut field = self.field.clone();
        let text = format!("{verb} {} {rest}\n{}", self.name(unit), field.put(unit, end, ""));
        self.field.has_room(end, &[unit], ELBOW_ROOM)
            && self.act_moving(field, &text.replace(" \n", "\n"), |_, _| None)
    }

    fn advance(&mut self, unit: UnitId, turn: i32, marches: bool) -> bool {
        let (piece, threats) = (&self.field[unit], self.field.threats(unit));
        // Near the enemy it marches no farther than a failed test would let it.
        let most = piece.pace * if marches && threats.is_empty() { 2 } else { 1 };
        let (start, wheel) = match piece.ranks.models {
            1 => (piece.block.pivoted(piece.block.bearing + turn), 0),
            _ => wheeled(piece.block, turn, most / 2),
        };
        let inches = self.field.clear_run(unit, start, start.bearing, most - wheel);
        let mut rest = taped(inches) + "\n";
        if wheel > 0 {
            rest += &format!("wheel: {}\n", taped(wheel));
        }
        if marches {
            rest += &self.near_line(unit, threats);
        }
        let verb = if marches { "march" } else { "move" };
        inches > 0 && self.go(unit, verb, start.shifted(start.bearing, inches), &rest)
    }

    fn give_ground(&mut self, unit: UnitId) {
        let (block, most) = (self.field[unit].block, self.field[unit].pace / 2);
        let ways = [(180, "back"), (90, "sideways"), (270, "sideways")];
        let (turn, word) = ways[self.sim.dice.below(ways.len())];
        let inches = self.field.clear_run(unit, block, block.bearing + turn, most);
        if inches > 0 {
            let end = block.shifted(block.bearing + turn, inches);
            self.go(unit, "move", end, &format!("{}\ndirection: {word}", taped(inches)));
        }
    }

    fn widen(&mut self, unit: UnitId) -> bool {
        let (ranks, block) = (self.field[unit].ranks, self.field[unit].block);
        let files = ranks.files + 1;
        let end = Ranks { files, ..ranks }.block(block.front, block.bearing);
        files <= ranks.models && self.go(unit, "move", end, &format!("0\nfrontage: {files}"))
    }

    fn reform(&mut self, unit: UnitId, bearing: i32) {
        let (ranks, centre) = (self.field[unit].ranks, self.field[unit].block.centre());
        let files = ranks.files.max(narrowest(ranks.models)).min(ranks.models);
        let shape = Ranks { files, ..ranks }.block(centre, bearing);
        let end = shape.shifted(bearing, shape.depth / 2);
        self.go(unit, "reform", end, &format!("\nfrontage: {files}"));
    }
}

/// Swings a block about a front corner, as far towards `turn` as `most` pays for. Gives the cost too.
fn wheeled(block: Block, turn: i32, most: i32) -> (Block, i32) {
    let degree = (i64::from(block.width) * i64::from(DEGREE) / 1_000_000) as i32 + 1;
    let turn = turn.signum() * turn.abs().min(most / degree);
    if turn.abs() < 5 {
        return (block, 0);
    }
    let (pivot, bearing) = (block.front_corners()[usize::from(turn > 0)], block.bearing + turn);
    let front = pivot.moved(bearing - 90 * turn.signum(), block.width / 2);
    (Block { front, bearing, ..block }, (turn.abs() * degree + 99) / 100 * 100)
}
