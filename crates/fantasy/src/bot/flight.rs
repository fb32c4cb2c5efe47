//! Panic, flight and rallying.

use provost_engine::geometry::Point;
use provost_engine::{PlayerId, Question, UnitId};

use super::field::{Battle, ELBOW_ROOM, Field, INCH};
use crate::procedures::formation::STRONG;

impl Field<'_> {
    /// Runs a unit from a point, on past anything in its way, and gives the lines that log it.
    pub fn flee(&mut self, unit: UnitId, from: Point, inches: i32, label: &str) -> String {
        let bearing = from.bearing_to(self[unit].block.centre());
        let start = self[unit].block.pivoted(bearing);
        let mut distance = inches * INCH;
        while self.table.inset(&start.shifted(bearing, distance).footprint()) > 10 {
            let end = start.shifted(bearing, distance);
            if self.has_room(end, &[unit], ELBOW_ROOM) {
                let crossed = self.living().filter(|&it| {
                    let shape = self[it].block.footprint();
                    it != unit
                        && self.are_friends(unit, it)
                        && shape.gap_to_segment(start.centre(), end.centre()) < 0
                });
                let through = self.listing(&format!("through{label}"), crossed);
                return format!("edge{label}: no\n{through}{}", self.put(unit, end, label));
            }
            distance += 500;
        }
        format!("edge{label}: yes\n")
    }

    /// Answers for the acting unit's flight from the nearest enemy.
    fn bolt(&mut self, question: Question) -> Option<String> {
        let unit = question.unit?;
        let nearest = self.enemies(unit).first().map(|&it| self[it].block.centre());
        let from = nearest.filter(|_| !self[unit].is_fleeing);
        let behind = self[unit].block.at(0, -self[unit].block.depth - 100 * INCH);
        Some(self.flee(unit, from.unwrap_or(behind), question.clue, ""))
    }

    /// The enemies that hinder a march or a rally.
    pub fn threats(&self, unit: UnitId) -> Vec<UnitId> {
        let mut all = self.enemies(unit);
        all.retain(|&it| {
            let enemy = &self[it];
            enemy.strength >= STRONG
                && !enemy.is_fleeing
                && !enemy.is_engaged
                && self.gap(unit, it) <= 6 * INCH
        });
        all
    }
}

impl Battle<'_, '_> {
    /// Plays an action in which the unit may run.
    pub fn test_nerve(&mut self, unit: UnitId, text: &str) -> bool {
        self.insist(unit, text, |field, question| field.bolt(question))
    }

    /// A `near:` line for those of the units that the log's positions don't cover.
    pub fn near_line(&mut self, unit: UnitId, mut near: Vec<UnitId>) -> String {
        self.sim.look(|_, cx| {
            near.retain(|&it| !cx.positions().is_placed(unit) || !cx.positions().is_placed(it))
        });
        self.field.listing("near", near)
    }

    /// The lines for a general that is near, and for a battle standard where no positions show it.
    pub fn standard_line(&mut self, unit: UnitId) -> String {
        let (bearer, general) = self.sim.look(|game, cx| {
            let general = game.general(unit).filter(|&general| cx.wounds_of(general) > 0);
            let bearer = game.battle_standard(cx, unit);
            (
                bearer.map(|model| game.host(cx, model.unit)),
                general.map(|model| game.host(cx, model.unit)),
            )
        });
        let [bearer, general] = [bearer, general].map(|host| {
            host.filter(|&host| host != unit && self.distance(unit, host) <= 12 * INCH)
        });
        let lent = if general.is_some() { "general: yes\n" } else { "" };
        self.field.listing("within", bearer.filter(|_| !self.sim.positions)) + lent
    }

    /// Takes every panic test that is owed, and those that they set off.
    pub fn panic_tests(&mut self) {
        let mut refused = Vec::new();
        while let Some(unit) = self.sim.look(|game, cx| {
            cx.muster.units().filter(|it| !refused.contains(it)).find(|&it| {
                cx.is(game[it].turn.owes_panic) && cx.alive(it) > 0 && !cx.is(game[it].fleeing)
            })
        }) {
            let rallying_point = self.standard_line(unit);
            if !self.test_nerve(unit, &format!("check {} panic\n{rallying_point}", self.name(unit)))
            {
                refused.push(unit);
            }
        }
    }

    pub fn compulsory_moves(&mut self, player: PlayerId) {
        for unit in self.units_of(player) {
            if !self.field[unit].is_fleeing
                || self.sim.look(|game, cx| cx.is(game[unit].turn.began_flight))
            {
                continue;
            }
            if self.field.threats(unit).is_empty() {
                self.rally(unit);
            }
            if self.field[unit].is_fleeing {
                self.test_nerve(unit, &format!("flee {}", self.name(unit)));
                self.panic_tests();
            }
        }
    }

    fn rally(&mut self, unit: UnitId) {
        let block = self.field[unit].block;
        let turned = block.pivoted(block.bearing + 180);
        let text = format!("rally {}", self.name(unit));
        self.act_moving(self.field.clone(), &text, |field, _| Some(field.put(unit, turned, "")));
    }
}

/// A unit whose character stands at a corner of its front rank has no `front:`, and still has to flee.
#[test]
fn a_unit_that_one_point_cannot_place_still_flees() {
    use provost_engine::{Dice, Ruleset, Simulator};

    let set_up = "game fantasy-2.3\ncomplete\nmeta battlefield: 72x48\nplayer red\nplayer blue
weapon bow: R 60, S 10
model coward: M 4, WS 1, S 1, T 1, W 1, I 1, A 1, Ld 2, base 20mm square
model chief: Character, M 4, WS 1, S 1, T 1, W 9, I 1, A 1, Ld 2, base 20mm square
model archer: M 1, WS 3, BS 5, S 3, T 3, W 1, I 3, A 1, Ld 9, base 20mm square
unit mob: red, 4 coward, Frontage (3)
unit boss: red, 1 chief
unit archers: blue, 4 archer with bow, Frontage (4)
";
    let ruleset = Ruleset::built_in(crate::bench::BARE.game, "fantasy-2.3").unwrap();
    let (simulator, log) = (Simulator::of::<crate::Fantasy>(), provost_notation::parse(set_up).0);
    let games: Vec<String> = (0..20)
        .map(|seed| simulator.play(&log, &ruleset, true, &mut Dice::new(seed, 0)).unwrap())
        .collect();
    assert!(games.iter().any(|game| game.contains("boss fleeing") && game.contains("\nflee mob")));
}
