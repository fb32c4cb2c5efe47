//! Which table each game is played at.

use crate::matching::{blocks, cheapest, joint_lot};
use crate::{Match, Player};

const BLOCK: usize = 32;

/// Puts matches in the order of their tables, with byes last and the better player of a game first.
/// The best players have the first tables, but for moves that keep anyone from a table twice.
pub fn seat(players: &[Player], matches: &[Match]) -> Vec<Match> {
    let standing = |player: usize| players[player].standing();
    let (mut games, mut byes) = (Vec::new(), Vec::new());
    for &made in matches {
        match made {
            Match::Game(one, other) if standing(other) < standing(one) => games.push([other, one]),
            Match::Game(one, other) => games.push([one, other]),
            Match::Bye(alone) => byes.push(alone),
        }
    }
    games.sort_by_key(|game| standing(game[0]));
    byes.sort_by_key(|&alone| standing(alone));
    let most_used = players.iter().map(|player| player.tables.len()).max().unwrap_or(0);
    if most_used > 0 {
        // In a block of this size every game is new to half of the tables.
        for block in blocks(games.len(), BLOCK.max(4 * most_used)) {
            move_to_fresh_tables(players, block.start, &mut games[block]);
        }
    }
    let games = games.into_iter().map(|[one, other]| Match::Game(one, other));
    games.chain(byes.into_iter().map(Match::Bye)).collect()
}

/// Matches games with tables, of which `before` come before these.
fn move_to_fresh_tables(players: &[Player], before: usize, games: &mut [[usize; 2]]) {
    let (count, in_order) = (games.len(), games.to_vec());
    let costs = |game: usize, other: usize| {
        let Some(table) = other.checked_sub(count).filter(|_| game < count) else {
            return [1, 0, 0, 0];
        };
        let (number, seated) = ((before + table + 1) as u32, in_order[game].map(|at| &players[at]));
        let repeats = seated.iter().filter(|player| player.tables.contains(&number)).count();
        let distance = game.abs_diff(table) as u64;
        [0, repeats as u64, distance * distance, joint_lot(seated[0].lot, number.into())]
    };
    for (game, table) in cheapest(2 * count, costs) {
        games[table - count] = in_order[game];
    }
}
