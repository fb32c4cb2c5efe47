//! A Swiss round, as a matching.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::matching::{blocks, cheapest, joint_lot};
use crate::{Match, Player};

/// The most players who are matched all at once, which takes time with the cube of their number.
const MOST_AT_ONCE: usize = 512;
const BLOCK: usize = 64;
/// These keep the costs within their bits.
const POINT_STEPS: u64 = 1023;
const MOST_COUNTED: u64 = 15;

/// Pairs the players whose places are in `field`. There is a rematch or a second bye only if every
/// pairing has one, and then there are as few as can be.
pub fn swiss(players: &[Player], field: &[usize]) -> Vec<Match> {
    let mut field = field.to_vec();
    field.sort_by_key(|&player| players[player].standing());
    if field.len() <= MOST_AT_ONCE { at_once(players, &field) } else { in_blocks(players, field) }
}

/// `field` has the best first. If it is odd, the bye is one more thing to match.
fn at_once(players: &[Player], field: &[usize]) -> Vec<Match> {
    let steps = point_steps(players, field);
    let is_shared = |one: &Option<String>, other| u64::from(one.is_some() && one == other);
    let costs = |high: usize, low: usize| {
        let one = &players[field[high]];
        let Some(&opponent) = field.get(low) else {
            let from_the_bottom = (field.len() - 1 - high) as u64;
            return [one.had_bye.into(), 0, 0, from_the_bottom, 0, 0, 0, 0];
        };
        let (other, gap) = (&players[opponent], steps[high] - steps[low]);
        let unlike = one.path.bytes().zip(other.path.bytes()).filter(|(one, other)| one != other);
        [
            one.met.contains(&opponent).into(),
            is_shared(&one.side, &other.side),
            is_shared(&one.club, &other.club),
            0,
            gap * gap,
            (unlike.count() as u64).min(MOST_COUNTED),
            if gap > 0 { u64::from(one.downs).min(MOST_COUNTED) } else { 0 },
            joint_lot(one.lot, other.lot),
        ]
    };
    let pairs = cheapest(field.len().next_multiple_of(2), costs).into_iter();
    let matches = pairs.map(|(high, low)| match field.get(low) {
        Some(&opponent) => Match::Game(field[high], opponent),
        None => Match::Bye(field[high]),
    });
    matches.collect()
}

/// Each player's points above the lowest, in the largest step that measures them all. If that
/// makes too many steps, they are rounded.
fn point_steps(players: &[Player], field: &[usize]) -> Vec<u64> {
    let least = field.last().map_or(0, |&player| players[player].points);
    let leads = field.iter().map(|&player| players[player].points.abs_diff(least));
    let common = leads.clone().fold(0, greatest_common_divisor);
    let step = common.max(leads.clone().max().unwrap_or(0).div_ceil(POINT_STEPS)).max(1);
    leads.map(|lead| lead / step).collect()
}

fn greatest_common_divisor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}

/// A large field is matched in blocks of neighbours. Everyone in a block is new to at least half
/// of it, so by Dirac's theorem it can be paired with no rematch.
fn in_blocks(players: &[Player], mut field: Vec<usize>) -> Vec<Match> {
    let mut sides: BTreeMap<&Option<String>, Vec<usize>> = BTreeMap::new();
    field.iter().for_each(|&player| sides.entry(&players[player].side).or_default().push(player));
    let claim = |&player: &usize| (!players[player].had_bye, sides[&players[player].side].len());
    let bye = field.iter().copied().max_by_key(claim).filter(|_| field.len() % 2 == 1);

    // Each side is spread evenly down the order, so that every block has its share.
    let mut depths = vec![0; players.len()];
    for side in sides.values_mut() {
        side.sort_by_key(|&at| (Reverse(players[at].points), &players[at].path, players[at].lot));
        for (place, &player) in (0_u64..).zip(&*side) {
            depths[player] = ((2 * place + 1) << 32) / side.len() as u64;
        }
    }
    field.retain(|&player| Some(player) != bye);
    field.sort_by_key(|&player| depths[player]);
    let most_met = field.iter().map(|&player| players[player].met.len()).max().unwrap_or(0);
    let games = blocks(field.len(), BLOCK.max(2 * most_met + 2)).flat_map(|block| {
        let mut block = field[block].to_vec();
        block.sort_by_key(|&player| players[player].standing());
        at_once(players, &block)
    });
    games.chain(bye.map(Match::Bye)).collect()
}
