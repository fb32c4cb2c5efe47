//! The knock-out after the Swiss rounds.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::Seat;
use super::basis::lot;
use crate::{Event, Pairing};

/// How far a player has come in the cut.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placing {
    /// `None` while they are still in. Those who go out at one stage share a place.
    pub place: Option<u32>,
    pub player: String,
    pub seed: usize,
    /// The last stage that they were paired in.
    pub reached: String,
}

impl Event {
    /// Those who could be in the cut, best first, and then the rest. Soft scores play no part.
    fn order_for_the_cut(&self) -> Vec<(bool, String)> {
        let (round, seed) = (self.setup.calendar.swiss + 1, self.setup.plan.seed());
        let is_out =
            |id: &str| self.setup.roll.get(id).is_none_or(|entrant| !entrant.is_due(round));
        let mut rows = self.cards.before(round).standings(&self.setup);
        rows.sort_by_cached_key(|row| {
            (is_out(&row.player), row.rank, lot(seed, round, &row.player))
        });
        rows.into_iter().map(|row| (!is_out(&row.player), row.player)).collect()
    }

    /// Everyone's seed. Once the cut is saved, no ruling on a Swiss round changes them.
    pub(crate) fn seeding(&self) -> BTreeMap<String, usize> {
        let calendar = self.setup.calendar;
        if calendar.cut == 0 {
            return BTreeMap::new();
        }
        let saved = self
            .setup
            .draws
            .get(&(calendar.swiss + 1))
            .into_iter()
            .flat_map(|draw| &draw.basis.field);
        let mut seeds: BTreeMap<String, usize> =
            saved.map(|seat| (seat.id.clone(), seat.rank)).collect();
        for (_, id) in self.order_for_the_cut() {
            let next = seeds.len() + 1;
            seeds.entry(id).or_insert(next);
        }
        seeds
    }

    /// How the first side did, by the scores themselves and not by bands.
    fn lead(&self, game: &Pairing) -> Ordering {
        match (game.sides[0].declared, game.sides[0].conceded, game.sides[1].conceded) {
            (_, true, _) => Ordering::Less,
            (_, _, true) => Ordering::Greater,
            (Some(outcome), ..) => outcome.ordering(),
            _ => self.cards.score(game, 0).cmp(&self.cards.score(game, 1)),
        }
    }

    pub(crate) fn is_level(&self, pairing: &Pairing) -> bool {
        pairing.has_result() && !pairing.is_bye() && self.lead(pairing).is_eq()
    }

    /// Who comes out of a pairing of the cut: nobody, with no result or after a double forfeit.
    pub fn goes_through<'p>(&self, pairing: &'p Pairing) -> Option<&'p str> {
        if !pairing.has_result() || pairing.sides.iter().all(|side| side.conceded) {
            return None;
        }
        match if pairing.is_bye() { Ordering::Greater } else { self.lead(pairing) } {
            Ordering::Greater => pairing.players().next(),
            Ordering::Less => pairing.players().last(),
            Ordering::Equal => pairing.players().min_by_key(|id| self.seeds.get(*id)),
        }
    }

    /// Each player's place in the bracket as a round of the cut starts. A winner takes the better
    /// place of the two, so the bracket is fixed.
    fn bracket(&self, round: u32) -> BTreeMap<String, usize> {
        if round == self.setup.calendar.swiss + 1 {
            return self.seeds.clone();
        }
        let before = self.bracket(round - 1);
        let place = |id| before.get(id).or(self.seeds.get(id)).copied();
        let games = self.round(round - 1).iter();
        let mut games: Vec<_> = games
            .filter_map(|game| Some((game.players().filter_map(place).min()?, game)))
            .collect();
        games.sort_by_key(|game| game.0);
        // Pairings that were made by hand may fit no bracket.
        let places = self.setup.calendar.stage(round).unwrap_or(1) as usize;
        let taken: BTreeSet<usize> =
            games.iter().map(|game| game.0).filter(|&own| own <= places).collect();
        let through = (1..).zip(&games).filter_map(|(order, &(own, game))| {
            Some((
                self.goes_through(game)?.to_owned(),
                if taken.len() == games.len() { own } else { order },
            ))
        });
        through.collect()
    }

    pub(super) fn cut_field(&self, round: u32) -> Vec<Seat> {
        let calendar = self.setup.calendar;
        let mut places: Vec<(String, usize)> = match round == calendar.swiss + 1 {
            true => {
                let due = self.order_for_the_cut().into_iter().filter(|player| player.0);
                due.map(|player| player.1).zip(1..).take(calendar.cut as usize).collect()
            }
            false => self.bracket(round).into_iter().collect(),
        };
        places
            .retain(|(id, _)| self.setup.roll.get(id).is_some_and(|entrant| entrant.is_due(round)));
        places.sort_by_key(|place| place.1);
        places.into_iter().map(|(id, rank)| Seat { id, rank, ..Seat::default() }).collect()
    }

    /// Everyone in the cut, with those who went furthest first.
    pub fn placings(&self) -> Vec<Placing> {
        let mut latest = BTreeMap::new();
        for pairing in self.pairings.iter().filter(|pairing| pairing.stage.is_some()) {
            latest.extend(pairing.players().map(|id| (id, pairing)));
        }
        let placings = latest.into_iter().map(|(id, pairing)| {
            let half = pairing.stage.unwrap_or(2) / 2;
            let place = match self.goes_through(pairing) == Some(id) {
                true if half == 1 => Some(1),
                // They left before the next stage.
                true if pairing.round < self.last_round() => Some(half / 2 + 1),
                true => None,
                false => pairing.has_result().then_some(half + 1),
            };
            Placing { place, player: id.to_owned(), seed: self.seeds[id], reached: pairing.title() }
        });
        let mut placings: Vec<Placing> = placings.collect();
        placings.sort_by_key(|placing| (placing.place, placing.seed));
        placings
    }
}
