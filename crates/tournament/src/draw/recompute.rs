//! Pairing each round again, to show where the organiser had a hand in it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Basis, Draw, Seat, Table};
use crate::finding::abridged;
use crate::pairing::meeting;
use crate::{Event, Finding, Fraction, Gravity, Pairing, versus};

/// A round that wasn't saved was most likely paired by hand, so it isn't worth much work.
const MOST_UNSAVED_PLAYERS: usize = 256;
const MOST_UNSAVED_ROUNDS: u32 = 16;
const MOST_NAMED: usize = 5;

/// How a round compares with what the seed and the results give.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Recomputed {
    pub round: u32,
    /// Whether `event pair` saved it.
    pub saved: bool,
    /// The games and byes that aren't as they would be paired.
    pub overrides: Vec<Vec<String>>,
}

/// The tables that a pairing gives, by player.
struct Due<'a>(BTreeMap<&'a str, &'a Table>);

impl<'a> Due<'a> {
    fn of(tables: &'a [Table]) -> Due<'a> {
        Due(tables
            .iter()
            .flat_map(|table| table.players.iter().map(move |id| (id.as_str(), table)))
            .collect())
    }

    fn table_of(&self, pairing: &Pairing) -> Option<&Table> {
        let table = self.0.get(pairing.players().next()?)?;
        (meeting(&table.players) == pairing.meeting()).then_some(table)
    }

    /// What it gives these players.
    fn instead(&self, pairing: &Pairing) -> String {
        let mut tables: Vec<String> =
            pairing.players().filter_map(|id| Some(versus(&self.0.get(id)?.players))).collect();
        tables.dedup();
        if tables.is_empty() { "them no game".to_owned() } else { tables.join(" and ") }
    }
}

fn ids(pairing: &Pairing) -> Vec<String> {
    pairing.players().map(str::to_owned).collect()
}

impl Event {
    /// Pairs every saved round again, and adds to the findings whatever doesn't follow.
    pub fn recompute_pairings(&mut self) {
        let (mut found, mut recomputed) = (Vec::new(), Vec::new());
        for draw in self.setup.draws.values() {
            let (tables, remark) = self.tables_due(draw);
            found.extend(remark);
            let overrides = self.overrides(draw, &tables, &mut found);
            recomputed.push(Recomputed { round: draw.round, saved: true, overrides });
        }
        self.recomputed = recomputed;
        self.report(found);
    }

    /// The seed of a round that Provost paired.
    pub fn seed_of(&self, round: u32) -> Option<&str> {
        self.setup.draws.get(&round).map(|draw| draw.basis.seed.as_str())
    }

    /// After [`Event::recompute_pairings`]: the saved rounds, and those others that are small enough.
    pub fn recomputed(&self) -> Vec<Recomputed> {
        let unsaved = self.rounds().filter(|round| !self.setup.draws.contains_key(&round[0].round));
        let mut all = self.recomputed.clone();
        all.extend(unsaved.filter_map(|round| self.recompute_unsaved(round)));
        all.sort_by_key(|recomputed| recomputed.round);
        all
    }

    fn recompute_unsaved(&self, pairings: &[Pairing]) -> Option<Recomputed> {
        let round = pairings[0].round;
        if self.standings.len() > MOST_UNSAVED_PLAYERS || round > MOST_UNSAVED_ROUNDS {
            return None;
        }
        let seated: BTreeSet<&str> = pairings.iter().flat_map(Pairing::players).collect();
        let mut basis = self.basis(round);
        basis.field.retain(|seat| seated.contains(&*seat.id));
        let tables = self.make(round, &basis, &[]).tables;
        let due = Due::of(&tables);
        let overrides =
            pairings.iter().filter(|pairing| due.table_of(pairing).is_none()).map(ids).collect();
        Some(Recomputed { round, saved: false, overrides })
    }

    pub(crate) fn follows_unsaved(&self, pairings: &[Pairing]) -> bool {
        self.recompute_unsaved(pairings).is_some_and(|recomputed| recomputed.overrides.is_empty())
    }

    /// What the results give now, if that is what was saved. Otherwise what the saved basis gives,
    /// and a finding if that isn't the present one.
    fn tables_due(&self, draw: &Draw) -> (Vec<Table>, Option<Finding>) {
        let now = self.basis(draw.round);
        let field: BTreeSet<&String> = now.field.iter().map(|seat| &seat.id).collect();
        let is_still_due = now != draw.basis
            && draw.fixed.iter().flatten().all(|id| field.contains(id))
            && self.make(draw.round, &now, &draw.fixed).tables == draw.tables;
        if is_still_due {
            return (draw.tables.clone(), None);
        }
        let remark = (now != draw.basis).then(|| self.paired_otherwise(draw, &now));
        (self.make(draw.round, &draw.basis, &draw.fixed).tables, remark)
    }

    fn overrides(
        &self,
        draw: &Draw,
        tables: &[Table],
        found: &mut Vec<Finding>,
    ) -> Vec<Vec<String>> {
        let unforced =
            (!draw.fixed.is_empty()).then(|| self.make(draw.round, &draw.basis, &[]).tables);
        let (due, unforced) = (Due::of(tables), Due::of(unforced.as_deref().unwrap_or_default()));
        let fixed: BTreeSet<Vec<String>> = draw.fixed.iter().map(meeting).collect();
        let mut overrides = Vec::new();
        for pairing in self.round(draw.round) {
            let what = versus(&ids(pairing));
            let (gravity, message) = match (due.table_of(pairing), &draw.reason) {
                (None, _) => (
                    Gravity::Warning,
                    format!(
                        "{what} is an override with no reason: the seed and the results give {}",
                        due.instead(pairing)
                    ),
                ),
                (Some(_), reason) if fixed.contains(&pairing.meeting()) => {
                    let reason = reason.as_deref().filter(|reason| !reason.trim().is_empty());
                    let (instead, why) =
                        (unforced.instead(pairing), reason.unwrap_or("no reason is given"));
                    let gravity = if reason.is_some() { Gravity::Note } else { Gravity::Warning };
                    (
                        gravity,
                        format!(
                            "the organiser chose {what}, where the seed and the results give {instead}: {why}"
                        ),
                    )
                }
                (Some(due), _) if !pairing.is_bye() && pairing.table != Some(due.table) => {
                    (Gravity::Warning, format!("{what} was moved from table {}", due.table))
                }
                _ => continue,
            };
            found.push(
                Finding::new(gravity, "override", message).about(draw.round, pairing.players()),
            );
            overrides.push(ids(pairing));
        }
        overrides
    }

    /// Whether something on record could have changed a player's results since a round was paired.
    fn is_amended(&self, id: &str, draw: &Draw) -> bool {
        let games = self.pairings_of(id).take_while(|pairing| pairing.round < draw.round);
        let is_changed = |pairing: &Pairing| {
            pairing.game.iter().flat_map(|game| &game.rulings).any(|ruling| ruling.counts)
                || pairing.players().any(|player| {
                    self.adjustments_of(player)
                        .iter()
                        .any(|adjustment| adjustment.round == Some(pairing.round))
                })
        };
        { games }.any(is_changed)
            || draw.unfinished.iter().any(|player| player == id)
            || self.adjustments_of(id).iter().any(|adjustment| adjustment.round < Some(draw.round))
            || self
                .corrections()
                .iter()
                .any(|correction| correction.players.is_empty() || correction.names(id))
    }

    /// It is a note if rulings, adjustments, corrections and drops can account for every difference.
    fn paired_otherwise(&self, draw: &Draw, now: &Basis) -> Finding {
        let mut seats: BTreeMap<&str, [Option<&Seat>; 2]> = BTreeMap::new();
        for (when, basis) in [&draw.basis, now].into_iter().enumerate() {
            basis
                .field
                .iter()
                .for_each(|seat| seats.entry(&seat.id).or_default()[when] = Some(seat));
        }
        // One player's result moves others' tie-breaks, and with them the edge of a cut.
        let is_any_amended = self.cards.all.iter().any(|card| self.is_amended(&card.id, draw));
        let has_left =
            |id: &str| self.setup.roll.get(id).is_some_and(|entrant| !entrant.is_due(draw.round));
        let is_reshuffled =
            is_any_amended || draw.stage.is_some() && seats.keys().any(|id| has_left(id));
        let is_corrected = !self.corrections().is_empty();
        let points = |seat: &Seat| Fraction::from(seat.thousandths).over(1000).decimal(3);
        let differences = seats.iter().filter_map(|(&id, seats)| {
            let (weight, is_explained, how) = match *seats {
                [Some(was), Some(is)] if was == is => return None,
                [Some(was), Some(is)] if was.thousandths != is.thousandths => (
                    0,
                    self.is_amended(id, draw),
                    format!("{id} had {} points, not {}", points(was), points(is)),
                ),
                [Some(was), Some(is)]
                    if (&was.side, &was.club, &was.path) != (&is.side, &is.club, &is.path) =>
                {
                    (
                        1,
                        is_corrected || self.is_amended(id, draw),
                        format!("{id} had another side, club or win path"),
                    )
                }
                [Some(was), Some(is)] if was.rank != is.rank => {
                    (2, is_reshuffled, format!("{id} was ranked {}, not {}", was.rank, is.rank))
                }
                [Some(_), Some(_)] => {
                    (3, is_reshuffled, format!("{id} had been paired down more or less often"))
                }
                [Some(_), None] => (
                    0,
                    has_left(id) || draw.stage.is_some() && is_reshuffled,
                    format!("{id} was in it"),
                ),
                [None, _] => (
                    0,
                    is_corrected || draw.stage.is_some() && is_reshuffled,
                    format!("{id} was left out"),
                ),
            };
            Some((is_explained, weight, how, Some(id)))
        });
        let mut differences: Vec<_> = differences.collect();
        if (&draw.basis.seed, draw.basis.fresh_tables) != (&now.seed, now.fresh_tables) {
            let how = format!(
                "the seed or the options were other than now, with the seed \"{}\"",
                draw.basis.seed
            );
            differences.push((is_corrected, 0, how, None));
        }
        differences.sort();
        let (gravity, when) = match differences.iter().all(|difference| difference.0) {
            true => (Gravity::Note, "before a later result, ruling, correction or drop"),
            false => (Gravity::Warning, "from other standings than the results give"),
        };
        let how = abridged(
            differences.iter().map(|difference| difference.2.clone()).collect(),
            MOST_NAMED,
        );
        let finding = Finding::new(
            gravity,
            "paired-otherwise",
            format!("it was paired {when}: {}", how.join("; ")),
        );
        let named = differences.iter().filter_map(|difference| difference.3);
        // An exception needs a player, even if only the seed differs.
        let anyone = seats.keys().copied().filter(|_| named.clone().next().is_none());
        finding.about(draw.round, named.clone().chain(anyone))
    }
}
