//! The checks that unruly units owe in each of their turns.

use crate::procedures::movement::Moved;
use provost_engine::{PlayerId, UnitId};

use super::field::{Battle, INCH};
use crate::vocabulary::{Moment, Value};

impl Battle<'_, '_> {
    pub fn animosity(&mut self, player: PlayerId) {
        for unit in self.units_of(player) {
            if self.is_free(unit)
                && self.sim.look(|game, cx| {
                    game.moved(cx, unit) == Moved::Not
                        && game.owed_before_moving(cx, unit).is_some()
                })
            {
                self.act(&format!("check {} animosity", self.name(unit)));
                self.panic_tests();
                if self.sim.look(|game, cx| cx.is(game[unit].turn.surging)) {
                    self.surge(unit);
                }
            }
        }
    }

    fn surge(&mut self, unit: UnitId) {
        let (block, pace) = (self.field[unit].block, self.field[unit].pace);
        let end =
            block.shifted(block.bearing, self.field.clear_run(unit, block, block.bearing, pace));
        if !self.go(unit, "move", end, "") {
            self.act(&format!("move {}", self.name(unit)));
        }
    }

    pub fn stupidity(&mut self, player: PlayerId) {
        for unit in self.units_of(player) {
            let scene = self.game.unit_when(unit, Moment::Moving);
            if !self.is_free(unit) {
                continue;
            }
            if self.sim.look(|_, cx| scene.has(cx, Value::StupidityCheck)) {
                self.act(&format!("check {} stupidity", self.name(unit)));
            }
            if self.sim.look(|_, cx| scene.dice(cx, Value::RandomMove).is_some()) {
                let ahead = self.field[unit].block.at(0, 10 * INCH);
                let text = format!("move {}", self.name(unit));
                self.insist(unit, &text, |field, question| {
                    Some(field.put(unit, field.follow(unit, ahead, question.clue * INCH), ""))
                });
            }
        }
    }
}
