//! Small fields against trying every pairing, and large ones against what is promised of them.

use crate::{Match, Player, knock_out, seat, swiss};

/// Knuth's linear congruential generator.
struct Dice(u64);

impl Dice {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.0
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.next() >> 33) as usize % bound
    }
}

fn every_pairing(field: &[usize], has_bye: bool) -> Vec<Vec<Match>> {
    let Some((&first, rest)) = field.split_first() else { return vec![Vec::new()] };
    let with = |made: Match, left: &[usize], has_bye| {
        every_pairing(left, has_bye).into_iter().map(move |others| [vec![made], others].concat())
    };
    let mut all: Vec<_> =
        has_bye.then(|| with(Match::Bye(first), rest, false)).into_iter().flatten().collect();
    for (at, &other) in rest.iter().enumerate() {
        all.extend(with(
            Match::Game(first, other),
            &[&rest[..at], &rest[at + 1..]].concat(),
            has_bye,
        ));
    }
    all
}

/// The manual's list of what a pairing avoids, in its order.
fn faults(players: &[Player], matches: &[Match]) -> [i64; 7] {
    let mut sums = [0; 7];
    for &made in matches {
        sums[0] += i64::from(made.is_repeat(players));
        let [one, other] = match made {
            Match::Game(one, other) => [&players[one], &players[other]],
            Match::Bye(alone) => {
                let key = |player: &Player| (-player.points, player.rank, player.lot);
                sums[3] =
                    players.iter().filter(|low| key(low) > key(&players[alone])).count() as i64;
                continue;
            }
        };
        sums[1] += i64::from(one.side.is_some() && one.side == other.side);
        sums[2] += i64::from(one.club.is_some() && one.club == other.club);
        sums[4] += (one.points - other.points).pow(2);
        sums[5] += one.path.chars().zip(other.path.chars()).filter(|(a, b)| a != b).count() as i64;
        if one.points != other.points {
            sums[6] += i64::from(if one.points > other.points { one.downs } else { other.downs });
        }
    }
    sums
}

fn meet(players: &mut [Player], one: usize, other: usize) {
    players[one].met.insert(other);
    players[other].met.insert(one);
}

fn any_field(dice: &mut Dice) -> Vec<Player> {
    let (count, options) = (1 + dice.below(10), dice.below(8));
    let player = |_| Player {
        lot: dice.next(),
        points: 500 * dice.below(10) as i64 - 1000,
        rank: dice.below(4),
        path: (0..3 * (options & 1)).map(|_| ['W', 'D', 'L'][dice.below(3)]).collect(),
        downs: dice.below(3) as u32,
        side: Some(dice.below(3))
            .filter(|side| options & 2 > 0 && *side > 0)
            .map(|side| side.to_string()),
        club: Some(dice.below(4))
            .filter(|club| options & 4 > 0 && *club > 0)
            .map(|club| club.to_string()),
        had_bye: dice.below(2) == 0,
        ..Player::default()
    };
    let mut players: Vec<Player> = (0..count).map(player).collect();
    for _ in 0..dice.below(count * count) {
        meet(&mut players, dice.below(count), dice.below(count));
    }
    players
}

fn everyone(players: &[Player]) -> Vec<usize> {
    (0..players.len()).collect()
}

fn assert_seats_everyone(players: &[Player], matches: &[Match]) {
    let mut seated: Vec<usize> = matches.iter().flat_map(|made| made.players()).collect();
    seated.sort_unstable();
    assert_eq!((seated, matches.len()), (everyone(players), players.len().div_ceil(2)));
}

#[test]
fn no_pairing_of_a_small_field_is_better() {
    let (mut dice, mut forced) = (Dice(1), 0);
    for _ in 0..3000 {
        let players = any_field(&mut dice);
        let matches = swiss(&players, &everyone(&players));
        assert_seats_everyone(&players, &matches);
        let all = every_pairing(&everyone(&players), players.len() % 2 == 1);
        let best = all.iter().map(|other| faults(&players, other)).min().unwrap();
        assert_eq!(faults(&players, &matches), best, "{players:?}");
        forced += usize::from(best[0] > 0);
    }
    assert!((300..2700).contains(&forced), "{forced} fields had to have a repeat");
}

#[test]
fn no_order_of_tables_has_fewer_repeats() {
    let mut dice = Dice(2);
    for _ in 0..300 {
        let mut players = any_field(&mut dice);
        let games = players.len() / 2;
        for player in players.iter_mut().filter(|_| games > 0) {
            player.tables = (0..dice.below(3)).map(|_| 1 + dice.below(games) as u32).collect();
        }
        let seated = seat(&players, &swiss(&players, &everyone(&players)));
        assert_seats_everyone(&players, &seated);
        let repeats = |tables: &[usize]| -> usize {
            let at = |(made, table): (&Match, &usize)| {
                let was_there = |&at: &usize| players[at].tables.contains(&(*table as u32 + 1));
                made.players().into_iter().filter(was_there).count()
            };
            seated.iter().zip(tables).map(at).sum()
        };
        let choices = (0..games.pow(games as u32)).map(|number| {
            (0..games).map(|at| number / games.pow(at as u32) % games).collect::<Vec<_>>()
        });
        let orders = choices.filter(|tables| (0..games).all(|table| tables.contains(&table)));
        let fewest = orders.map(|tables| repeats(&tables)).min().unwrap();
        assert_eq!(repeats(&Vec::from_iter(0..games)), fewest);
    }
}

#[test]
fn a_large_field_has_no_repeat_of_any_kind_and_its_sides_opposed() {
    let mut dice = Dice(3);
    let player = |at: usize| Player { side: Some((at % 2).to_string()), ..Player::default() };
    let mut players: Vec<Player> = (0..701).map(player).collect();
    for _ in 0..6 {
        players.iter_mut().for_each(|player| player.lot = dice.next());
        let matches = seat(&players, &swiss(&players, &everyone(&players)));
        assert_seats_everyone(&players, &matches);
        assert_eq!(faults(&players, &matches)[..2], [0, 0]);
        for (table, made) in (1..).zip(matches) {
            let seated = made.players();
            players[seated[dice.below(seated.len())]].points += 3;
            match made {
                Match::Bye(alone) => players[alone].had_bye = true,
                Match::Game(one, other) => {
                    meet(&mut players, one, other);
                    assert!(seated.iter().all(|&at| players[at].tables.insert(table)));
                }
            }
        }
    }
}

#[test]
fn the_greatest_costs_fit_their_bits() {
    let mut dice = Dice(4);
    let player = |at: usize| Player {
        lot: dice.next(),
        points: [i64::MIN, i64::MAX, 1][at % 3],
        path: ["W", "L"][at % 2].repeat(40),
        downs: u32::MAX,
        side: Some((at % 2).to_string()),
        club: Some((at % 5).to_string()),
        had_bye: at > 0,
        ..Player::default()
    };
    let players: Vec<Player> = (0..511).map(player).collect();
    let matches = swiss(&players, &everyone(&players));
    assert_seats_everyone(&players, &matches);
    assert!(matches.contains(&Match::Bye(0)));
}

#[test]
fn a_bracket_gives_its_byes_to_the_best() {
    let players: Vec<Player> = (1..=6).map(|rank| Player { rank, ..Player::default() }).collect();
    let due = [Match::Bye(0), Match::Bye(1), Match::Game(2, 5), Match::Game(3, 4)];
    assert_eq!(knock_out(&players, &everyone(&players), 8), due);
}
