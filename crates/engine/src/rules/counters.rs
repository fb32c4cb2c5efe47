//! Where marks and counters are on the table, and when they run out.

use super::in_play::Counted;
use super::terms::Duration;
use crate::digest::{digest, mix};
use crate::muster::{Muster, UnitId};
use crate::play::Cx;
use crate::table::{Cell, Field, Layout, Unlogged};

/// A counter stays between 0 and this.
pub(crate) const MOST: i32 = 15;

/// The cells of each counter in play.
#[derive(Debug, Default)]
pub(crate) struct Counters(Vec<Laid>);

#[derive(Debug, Default)]
struct Laid {
    /// One for each unit, unless it lasts only an action.
    cells: Vec<Cell>,
    /// For one that lasts two turns, what it was set to in the last.
    older: Vec<Cell>,
    /// What one that has no cells starts each action at.
    start: i32,
}

impl Counters {
    pub fn lay_out(muster: &Muster, layout: &mut Layout) -> Counters {
        let rules = &muster.rules;
        let lay = |(index, counted): (usize, &Counted)| {
            let (counter, first) = (&counted.counter, &rules[counted.rules[0]]);
            if counter.lasts == Duration::Action {
                return Laid {
                    start: counter.start.unwrap_or(first.variants[0].x).clamp(0, MOST),
                    ..Laid::default()
                };
            }
            let using = first.body().using.as_ref();
            let is = |own: usize| first.counters[own] == index;
            let is_a_limit =
                using.and_then(|using| using.limit).is_some_and(|limit| is(limit.counter));
            let of_use = using.filter(|using| is(using.mark));
            let is_always_named = of_use
                .is_some_and(|using| muster.vocabulary().uses[using.kind.index()].kind.is_replaced);
            let most = match of_use {
                Some(using) => using.choices.len().max(1) as i32,
                None if counter.is_mark => first.variants.len().max(1) as i32,
                None => MOST,
            };
            let mut players: Vec<bool> =
                vec![rules.is_put_on_others(index); muster.players().len().max(1)];
            let mut starts = vec![0; muster.units().len()];
            for unit in muster.units() {
                for held in muster.lines_of(unit).flat_map(|line| &line.0.held) {
                    let is_named =
                        |rule: &u16| held.rule == *rule || rules[held.rule].gives.contains(rule);
                    players[muster[unit].player.index()] |= counted.rules.iter().any(is_named);
                    if rules[held.rule].rule.counters.iter().any(|own| own.name == counter.name) {
                        starts[unit.index()] =
                            counter.start.unwrap_or(held.x).clamp(starts[unit.index()], MOST);
                    }
                }
            }
            let mut cell = |unit: UnitId, is_older: bool| {
                let may_be_unlogged = players[muster[unit].player.index()]
                    && !is_a_limit
                    && !is_always_named
                    && !is_older;
                let field = Field::control("mark")
                    .of(unit)
                    .about(first.variants[0].printed)
                    .up_to(most.min(MOST));
                let cell = layout.cell(field.unlogged(if may_be_unlogged {
                    Unlogged::Any
                } else {
                    Unlogged::Never
                }));
                layout.start_at(cell, if is_older { 0 } else { starts[unit.index()] });
                cell
            };
            let cells = muster.units().map(|unit| cell(unit, false)).collect();
            let older = muster.units().filter(|_| counter.lasts == Duration::TwoTurns);
            Laid { cells, older: older.map(|unit| cell(unit, true)).collect(), start: 0 }
        };
        Counters(rules.counters.iter().enumerate().map(lay).collect())
    }

    pub fn cell(&self, counter: usize, unit: UnitId) -> Option<Cell> {
        self.0[counter].cells.get(unit.index()).copied()
    }
}

impl Cx<'_> {
    pub(super) fn counted_on(&mut self, counter: usize, unit: UnitId) -> i32 {
        let laid = &self.layout.counters.0[counter];
        let mut of_action = self.run.asked.counts.iter().rev();
        if let Some(set) = of_action.find(|set| (set.0, set.1) == (counter, unit)) {
            return set.2;
        }
        let cells = laid.cells.get(unit.index()).into_iter().chain(laid.older.get(unit.index()));
        cells.map(|&cell| self.get(cell)).find(|&count| count != 0).unwrap_or(laid.start)
    }

    pub(super) fn set_count(&mut self, counter: usize, unit: UnitId, count: i32) {
        let (laid, count) = (&self.layout.counters.0[counter], count.clamp(0, MOST));
        laid.older.get(unit.index()).into_iter().for_each(|&cell| self.forget(cell));
        match laid.cells.get(unit.index()) {
            Some(&cell) => self.reset(cell, count),
            None => self.set_count_for_the_action(counter, unit, count),
        }
    }

    pub(super) fn set_count_for_the_action(&mut self, counter: usize, unit: UnitId, count: i32) {
        self.run.asked.counts.retain(|set| (set.0, set.1) != (counter, unit));
        self.run.asked.counts.push((counter, unit, count));
        self.run.marks.supposed = mix(self.run.marks.supposed, digest((counter, unit, count)));
    }

    /// Ends what lasts for one of these stretches, and for [`Duration::Turn`] ages what lasts longer.
    #[inline]
    pub(crate) fn expire(&mut self, stretch: Duration) {
        if !self.layout.counters.0.is_empty() {
            self.expire_counters(stretch);
        }
    }

    fn expire_counters(&mut self, stretch: Duration) {
        let (muster, layout) = (self.muster, self.layout);
        for (laid, counted) in layout.counters.0.iter().zip(&muster.rules.counters) {
            let (Some(&first), Some(&last)) = (laid.cells.first(), laid.cells.last()) else {
                continue;
            };
            let cells = || muster.units().zip(laid.cells.iter().copied());
            match (counted.counter.lasts, stretch) {
                (Duration::TwoTurns, Duration::Turn) => {
                    for (unit, cell) in cells() {
                        let count = if self.may_be_set(cell) { self.get(cell) } else { 0 };
                        self.reset(laid.older[unit.index()], count);
                        self.forget(cell);
                    }
                }
                (Duration::UntilOwnTurn, Duration::Turn) => {
                    for (unit, cell) in cells() {
                        if self.may_be_set(cell)
                            && self.turns().active() != Some(muster[unit].player)
                        {
                            self.forget(cell);
                        }
                    }
                }
                (lasts, _) => {
                    let is_within = lasts as u8 <= (stretch as u8).min(Duration::Turn as u8);
                    if is_within || lasts == stretch {
                        self.forget_all(first, last);
                    }
                }
            }
        }
    }
}
