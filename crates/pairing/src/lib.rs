//! Who meets whom in one round, and at which table. This crate knows nothing of files or scoring.
//!
//! It is internal to `provost`, and any release may change it. What it gives for an input never
//! changes, since published pairings are recomputed.
//!
//! ```
//! use provost_pairing::{Match, Player, swiss};
//!
//! let player = |lot, points| Player { lot, points, ..Player::default() };
//! let players = [player(1, 3), player(2, 0), player(3, 3)];
//! let matches = swiss(&players, &[0, 1, 2]);
//! assert!(matches.contains(&Match::Game(0, 2)) && matches.contains(&Match::Bye(1)));
//! ```

mod matching;
mod swiss;
mod tables;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeSet;

pub use swiss::swiss;
pub use tables::seat;

/// What is known of a player before the round. An option that is off leaves its field empty.
#[derive(Clone, Debug, Default)]
pub struct Player {
    /// Drawn afresh for each round. It settles whatever nothing else does.
    pub lot: u64,
    /// In any unit.
    pub points: i64,
    /// In the standings; in a knock-out, their place in the bracket. 1 is the best.
    pub rank: usize,
    /// A letter for their result in each round.
    pub path: String,
    /// How often they have met someone with fewer points.
    pub downs: u32,
    pub side: Option<String>,
    pub club: Option<String>,
    /// By their places in the list of players.
    pub met: BTreeSet<usize>,
    pub had_bye: bool,
    /// The tables that they have played at, counted from 1.
    pub tables: BTreeSet<u32>,
}

impl Player {
    /// The best sorts first.
    fn standing(&self) -> (Reverse<i64>, usize, u64) {
        (Reverse(self.points), self.rank, self.lot)
    }
}

/// Players by their places in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    Game(usize, usize),
    Bye(usize),
}

impl Match {
    pub fn players(self) -> Vec<usize> {
        match self {
            Match::Game(one, other) => vec![one, other],
            Match::Bye(alone) => vec![alone],
        }
    }

    /// Whether it is a rematch or a second bye.
    pub fn is_repeat(self, players: &[Player]) -> bool {
        match self {
            Match::Game(one, other) => players[one].met.contains(&other),
            Match::Bye(alone) => players[alone].had_bye,
        }
    }
}

/// In a bracket of `size` places the first meets the last, the second the last but one, and so on.
/// A player whose opposite place is empty has a bye.
pub fn knock_out(players: &[Player], field: &[usize], size: usize) -> Vec<Match> {
    let mut waiting = field.to_vec();
    waiting.sort_by_key(|&player| Reverse(players[player].rank));
    let mut matches = Vec::new();
    while let Some(best) = waiting.pop() {
        let opposite = (size + 1).checked_sub(players[best].rank);
        matches.push(
            match waiting.iter().position(|&other| Some(players[other].rank) == opposite) {
                Some(at) => Match::Game(best, waiting.remove(at)),
                None => Match::Bye(best),
            },
        );
    }
    matches
}
