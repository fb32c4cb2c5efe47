//! Each player's dice against what fair dice would give.

use std::collections::BTreeMap;

use provost_engine::study;

use crate::odds::Z95;
use crate::{Game, Refusal};

/// Past this many dice, the usual range comes from the normal curve.
const MOST_EXACT_DICE: u64 = 2_000;

/// For each score from 2+ to 6+, the dice rolled; and how many passed in all.
#[derive(Clone, Copy, Debug, Default)]
struct Tests {
    dice: [u64; 5],
    passed: u64,
}

/// The tests that players rolled and hoped to pass, in any number of games.
#[derive(Clone, Debug, Default)]
pub struct Luck(BTreeMap<String, BTreeMap<&'static str, Tests>>);

/// How some dice fell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fortune {
    pub dice: u64,
    pub passed: u64,
    pub expected: f64,
    /// The fewest and the most that pass with fair dice, at least 95 times in 100.
    pub usual: (u64, u64),
}

/// One player's dice.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayerLuck {
    pub player: String,
    pub all: Fortune,
    /// By the key of the pools: `hit`, `save` and so on.
    pub kinds: Vec<(&'static str, Fortune)>,
}

impl Game {
    pub fn luck(&self) -> Result<Luck, Refusal> {
        let mut luck = Luck::default();
        for ((player, key, need), rolls) in
            self.study(|log| study::usage(log, &self.ruleset))?.rolls
        {
            let tests = luck.0.entry(player).or_default().entry(key).or_default();
            tests.dice[usize::from(need - 2)] += rolls.dice;
            tests.passed += rolls.passed;
        }
        Ok(luck)
    }
}

impl Luck {
    /// Players of one name are taken for one player.
    pub fn add(&mut self, other: Luck) {
        for (player, kinds) in other.0 {
            let own = self.0.entry(player).or_default();
            kinds.into_iter().for_each(|(key, tests)| own.entry(key).or_default().add(&tests));
        }
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerLuck> {
        self.0.iter().map(|(player, kinds)| {
            let mut all = Tests::default();
            kinds.values().for_each(|tests| all.add(tests));
            let kinds = kinds.iter().map(|(&key, tests)| (key, tests.fortune())).collect();
            PlayerLuck { player: player.clone(), all: all.fortune(), kinds }
        })
    }
}

impl Tests {
    fn add(&mut self, other: &Tests) {
        self.dice.iter_mut().zip(other.dice).for_each(|(own, more)| *own += more);
        self.passed += other.passed;
    }

    /// Each number of dice, with the chance that one passes.
    fn chances(&self) -> impl Iterator<Item = (u64, f64)> {
        self.dice.into_iter().zip([5.0, 4.0, 3.0, 2.0, 1.0].map(|faces| faces / 6.0))
    }

    fn fortune(&self) -> Fortune {
        let dice = self.dice.iter().sum();
        let expected: f64 = self.chances().map(|(dice, p)| dice as f64 * p).sum();
        let usual = if dice <= MOST_EXACT_DICE {
            self.usual_range()
        } else {
            let variance: f64 = self.chances().map(|(dice, p)| dice as f64 * p * (1.0 - p)).sum();
            let half = Z95 * variance.sqrt();
            ((expected - half).floor() as u64, (expected + half).ceil() as u64)
        };
        Fortune { dice, passed: self.passed, expected, usual }
    }

    /// Leaves out at most 2.5% at each end.
    fn usual_range(&self) -> (u64, u64) {
        let mut chance_of = vec![1.0];
        for p in self.chances().flat_map(|(dice, p)| std::iter::repeat_n(p, dice as usize)) {
            chance_of.push(0.0);
            for passes in (0..chance_of.len()).rev() {
                let fewer = passes.checked_sub(1).map_or(0.0, |it| chance_of[it]);
                chance_of[passes] = chance_of[passes] * (1.0 - p) + fewer * p;
            }
        }
        let in_the_tail = |chances: &mut dyn Iterator<Item = &f64>| {
            let mut sum = 0.0;
            let within = |chance: &&f64| {
                sum += **chance;
                sum <= 0.025
            };
            chances.take_while(within).count() as u64
        };
        let most = chance_of.len() as u64 - 1;
        (in_the_tail(&mut chance_of.iter()), most - in_the_tail(&mut chance_of.iter().rev()))
    }
}

#[test]
fn a_hundred_even_chances_usually_give_forty_to_sixty() {
    // Fewer than 40 has the chance 0.0176, and fewer than 41 has 0.0284.
    let fortune = Tests { dice: [0, 0, 100, 0, 0], passed: 58 }.fortune();
    assert_eq!((fortune.expected, fortune.usual), (50.0, (40, 60)));
    // The standard deviation of 10,000 is 50.
    assert_eq!(Tests { dice: [0, 0, 10_000, 0, 0], passed: 0 }.fortune().usual, (4_902, 5_098));
}
