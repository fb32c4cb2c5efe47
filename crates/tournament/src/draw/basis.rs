//! What a round is paired from, and the tables that follow.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use provost_pairing::{Match, Player, knock_out, seat, swiss};

use super::{Basis, Seat, Table};
use crate::roll::folded;
use crate::{Event, Fraction, Pairing};

/// The first eight bytes, big-endian, of the BLAKE3 hash of three lines.
pub(super) fn lot(seed: &str, round: u32, id: &str) -> u64 {
    let hash = blake3::hash(format!("{seed}\n{round}\n{}\n", folded(id)).as_bytes());
    u64::from_be_bytes(std::array::from_fn(|at| hash.as_bytes()[at]))
}

pub(super) struct Made {
    pub tables: Vec<Table>,
    /// The rematches and second byes, but for any that the organiser chose.
    pub repeats: Vec<Vec<String>>,
}

impl Event {
    fn pairings_before(&self, round: u32) -> &[Pairing] {
        &self.pairings[..self.pairings.partition_point(|pairing| pairing.round < round)]
    }

    /// By the results as they are now.
    pub(super) fn basis(&self, round: u32) -> Basis {
        let plan = &self.setup.plan;
        let field = match self.setup.calendar.stage(round) {
            Some(_) => self.cut_field(round),
            None => self.swiss_field(round),
        };
        Basis { seed: plan.seed().to_owned(), fresh_tables: plan.pairing.fresh_tables, field }
    }

    fn swiss_field(&self, round: u32) -> Vec<Seat> {
        let (cards, plan, downs) = (self.cards.before(round), &self.setup.plan, self.downs(round));
        let ranks: BTreeMap<String, usize> =
            cards.standings(&self.setup).into_iter().map(|row| (row.player, row.rank)).collect();
        let due = self.setup.roll.all().enumerate().filter(|(_, entrant)| entrant.is_due(round));
        let seats = due.map(|(place, entrant)| {
            let letter = |earlier: u32| {
                let outing = cards.all[place].outings.iter().find(|outing| outing.round == earlier);
                match outing.map(|outing| outing.earned.result) {
                    Some(Ordering::Greater) => 'W',
                    Some(Ordering::Equal) => 'D',
                    _ => 'L',
                }
            };
            let clubs_apart = round == 1 && plan.pairing.clubs_apart != Some(false);
            Seat {
                id: entrant.id.clone(),
                thousandths: cards.game_points(plan, place).thousandths(),
                rank: ranks[&entrant.id],
                downs: downs[place],
                path: (1..round).filter(|_| plan.pairing.win_path).map(letter).collect(),
                side: entrant.side.as_deref().filter(|_| plan.pairing.opposing_sides).map(folded),
                club: entrant.club.as_deref().filter(|_| clubs_apart).map(folded),
            }
        });
        seats.collect()
    }

    /// For each card, how often its player had met someone whose games had earned less.
    fn downs(&self, round: u32) -> Vec<u32> {
        let count = self.cards.all.len();
        let (mut downs, mut points) = (vec![0; count], vec![Fraction::default(); count]);
        for pairing in self.pairings_before(round) {
            let places: Vec<usize> = pairing.players().map(|id| self.cards.place(id)).collect();
            if let [one, other] = places[..] {
                downs[one] += u32::from(points[one] > points[other]);
                downs[other] += u32::from(points[other] > points[one]);
            }
            for (place, side) in places.into_iter().zip(&pairing.sides) {
                points[place] = points[place].clone() + side.points.clone().unwrap_or_default();
            }
        }
        downs
    }

    /// Pairs the field, but for the games and byes that are fixed, which must be of the field.
    pub(super) fn make(&self, round: u32, basis: &Basis, fixed: &[Vec<String>]) -> Made {
        let places: BTreeMap<&str, usize> =
            basis.field.iter().enumerate().map(|(at, seat)| (&*seat.id, at)).collect();
        let players = self.players(round, basis, &places);
        let chosen = fixed.iter().map(|ids| match ids.get(1) {
            Some(other) => Match::Game(places[&*ids[0]], places[&**other]),
            None => Match::Bye(places[&*ids[0]]),
        });
        let taken: BTreeSet<usize> = chosen.clone().flat_map(Match::players).collect();
        let free: Vec<usize> = (0..players.len()).filter(|at| !taken.contains(at)).collect();
        let stage = self.setup.calendar.stage(round);
        let mut matches = match stage {
            Some(places) => knock_out(&players, &free, places as usize),
            None => swiss(&players, &free),
        };
        let ids =
            |made: Match| made.players().into_iter().map(|at| basis.field[at].id.clone()).collect();
        let repeats =
            matches.iter().copied().filter(|made| stage.is_none() && made.is_repeat(&players));
        let repeats = repeats.map(ids).collect();
        matches.extend(chosen);
        let tables = (1..)
            .zip(seat(&players, &matches))
            .map(|(table, made)| Table { table, players: ids(made) });
        Made { tables: tables.collect(), repeats }
    }

    fn players(&self, round: u32, basis: &Basis, places: &BTreeMap<&str, usize>) -> Vec<Player> {
        let player = |seat: &Seat| Player {
            lot: lot(&basis.seed, round, &seat.id),
            points: seat.thousandths,
            rank: seat.rank,
            path: seat.path.clone(),
            downs: seat.downs,
            side: seat.side.clone(),
            club: seat.club.clone(),
            ..Player::default()
        };
        let mut players: Vec<Player> = basis.field.iter().map(player).collect();
        for pairing in self.pairings_before(round) {
            let seated: Vec<Option<usize>> =
                pairing.players().map(|id| places.get(id).copied()).collect();
            for (side, own) in seated.iter().enumerate() {
                let Some(player) = own.map(|at| &mut players[at]) else { continue };
                player.had_bye |= pairing.is_bye();
                player.met.extend(seated.get(1 - side).copied().flatten());
                player.tables.extend(pairing.table.filter(|_| basis.fresh_tables));
            }
        }
        players
    }
}
