//! What a run may suppose before its action starts: unlogged turns, unstated facts, and which of
//! several identical models a new name stands for.

use super::{Cx, Lack, NoteKind, Supposed};
use crate::digest::{digest, mix};
use crate::evidence::Value;
use crate::game::Game;
use crate::muster::ModelId;
use crate::rule::log_rules;
use crate::say;
use crate::schema::{Shape, Unstated};
use crate::table::Row;

/// The values that an unstated fact can be given.
static NUMBERS: [Value; 8] = {
    let (mut all, mut number) = ([Value::Number(0); 8], 0);
    while number < all.len() {
        all[number] = Value::Number(number as i32);
        number += 1;
    }
    all
};

impl Cx<'_> {
    pub(crate) fn suppose_the_unwritten<G: Game>(&mut self, game: &G) {
        self.run.marks.is_as_partial = self.search.is_alone;
        if self.search.latitude.turns > 0 {
            self.suppose_turns(game);
        }
        if let Some(unit) = self.search.latitude.lost {
            self.run.marks.is_as_partial = true;
            let why = say!("this hangs on where the models of {} stand, which isn't known", unit);
            self.faults()
                .hint("name each model that falls, and give a point for each that is left");
            self.note(NoteKind::Assumed(Lack::Fact), log_rules::POSITIONS, why, self.here());
        }
        if !self.is_complete() {
            self.suppose_facts();
        }
        for index in 0..self.header.first_named.len() {
            self.renumber(&self.header.first_named[index..]);
        }
    }

    /// The most unlogged turns that are supposed without a query. Where a log keeps its turns, a
    /// second in a row would explain any second move or attack.
    pub(crate) fn likely_unlogged_turns<G: Game>(&self) -> u32 {
        let keeps_turns = self.peek(self.layout.common.turns_seen) > 0;
        if G::PLAYER_TURNS && !keeps_turns { 2 } else { 1 }
    }

    fn suppose_turns<G: Game>(&mut self, game: &G) {
        let (turns, likely) = (self.search.latitude.turns, self.likely_unlogged_turns::<G>());
        let latitude = std::mem::take(&mut self.search.latitude);
        for _ in 0..turns {
            self.close_turn(game);
            self.pass_the_turn(G::PLAYER_TURNS);
        }
        self.search.latitude = latitude;
        // The action starts from the table as those turns left it, and is free to read it afresh.
        for index in 0..self.run.touches.len() {
            let touch = self.run.touches[index];
            if touch.fixed || touch.unknown.is_none() {
                self.table.set_doubt(touch.field, None);
                self.run.turned.push(touch.field);
            }
            if touch.fixed {
                self.table.set_caveat(touch.field, None);
            }
        }
        self.run.forget_touches(0);
        self.run.steps.clear();
        self.run.notes.clear();
        self.run.marks.open = 0;
        let line = if G::PLAYER_TURNS { "turn" } else { "round" };
        let (kind, why) = match turns {
            1 => (
                NoteKind::Assumed(Lack::Action),
                say!("this fits if a `{}` line is missing above it, and not as it stands", line),
            ),
            _ if turns <= likely => (
                NoteKind::Assumed(Lack::Action),
                say!("this fits if `{}` lines are missing above it, and not as it stands", line),
            ),
            _ => (
                NoteKind::FarFetched,
                say!(
                    "this fits only if a whole turn and both its `turn` lines are missing above it"
                ),
            ),
        };
        self.faults().hint("if the log leaves nothing out, add the line `complete`");
        self.note(kind, log_rules::TURNS, why, self.here());
    }

    /// Counts what the unlogged turns changed among what this run leaves.
    pub(crate) fn own_the_turns(&mut self) {
        for index in 0..self.run.turned.len() {
            let field = self.run.turned[index];
            if self.touch_of(field).is_none() {
                self.begin_touch(field, None, false).fixed = true;
            }
        }
    }

    fn suppose_facts(&mut self) {
        let has_bystanders = !self.header.bystanders.is_empty();
        for key in self.header.signature.into_iter().flat_map(|signature| signature.details()) {
            let values = match key.unstated {
                Unstated::OneOf(values) => values,
                Unstated::Bystanders if has_bystanders => &[][..],
                _ => continue,
            };
            let is_unstated = !self.facts().mentions(key);
            let pick = is_unstated.then(|| self.suppose_one_of(values.len().max(1))).flatten();
            let Some(pick) = pick else { continue };
            let number = values.get(pick).copied();
            self.run.supposed.push(Supposed { key, value: number.map(|n| &NUMBERS[n as usize]) });
            self.run.marks.supposed = mix(self.run.marks.supposed, digest((key.name, pick)));
            let why = match (&key.shape, number) {
                (Shape::Choice(words), Some(index)) => {
                    say!("this fits only with `{}: {}`", key.name, words[index as usize])
                }
                (Shape::YesNo, Some(yes)) => {
                    say!("this fits only with `{}: {}`", key.name, ["no", "yes"][yes as usize])
                }
                _ => say!("this fits only with `{}:`, which the log doesn't give", key.name),
            };
            self.note(NoteKind::Assumed(Lack::Fact), log_rules::FACTS, why, self.here());
        }
    }

    /// Earlier actions took identical models in a set order, since nothing told them apart. So the
    /// first of `named` may be any of its like. The rest of `named` are still to be placed.
    fn renumber(&mut self, named: &[ModelId]) {
        let (model @ ModelId { unit, index }, layout) = (named[0], self.layout);
        let rows = || {
            [layout.wounds(unit)].into_iter().chain(layout.telling[unit.index()].iter().copied())
        };
        let kin = self.kin_so_far(unit);
        let (groups, group) = (&self.muster[unit].models, self.muster[unit].models[index]);
        let is_free = |other: usize| {
            kin[other] == group
                || groups[other] == group && named.contains(&ModelId { unit, index: other })
        };
        let mates: Vec<usize> =
            (0..kin.len()).filter(|&other| other != index && is_free(other)).collect();
        let may_differ = |row: Row| {
            self.table.doubt(row.first.field).is_some()
                || mates.iter().any(|&mate| self.peek(row.cell(mate)) != self.peek(row.cell(index)))
        };
        if mates.is_empty() || self.stands_apart(model.unit) || !rows().any(may_differ) {
            return;
        }
        let mut unlike = vec![index];
        for mate in mates {
            if !unlike.iter().any(|&other| self.look_alike(unit, mate, other)) {
                unlike.push(mate);
            }
        }
        let mate = unlike[self.forks().option(unlike.len())];
        rows().filter(|_| mate != index).for_each(|row| self.swap_from_the_start(row, index, mate));
    }

    /// Models with positions are told apart by where they stand.
    fn stands_apart(&self, unit: crate::UnitId) -> bool {
        self.layout.position(unit).is_some_and(|position| self.peek(position.placed) != 0)
    }
}
