//! Adding up the chances of all the ways to each outcome.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;

use crate::play::{COMMON, Scales};

/// Each ending's share of a total, which isn't 0.
#[derive(Clone, Debug)]
pub struct Shares<T> {
    pub each: Vec<(T, BigUint)>,
    pub total: BigUint,
}

/// The shares are in lowest terms. `None` unless they come to a certainty,
/// which they wouldn't if branches had joined in a loop.
pub(super) fn shares<T>(scales: &Scales, leaves: BTreeMap<T, usize>) -> Option<Shares<T>> {
    let (mut leaving, mut waiting) = (vec![Vec::new(); scales.nodes], vec![0_usize; scales.nodes]);
    for edge in &scales.edges {
        leaving[edge.from].push(edge);
        waiting[edge.to] += 1;
    }
    let mut chances = vec![Share::default(); scales.nodes];
    chances[0].weight = 1_u8.into();
    let mut ready = vec![0];
    while let Some(node) = ready.pop() {
        let here = chances[node].clone();
        for edge in &leaving[node] {
            let weight = &here.weight * &edge.weight;
            chances[edge.to].add(Share { weight, dice: here.dice + edge.dice });
            waiting[edge.to] -= 1;
            ready.extend((waiting[edge.to] == 0).then_some(edge.to));
        }
    }
    let dice = leaves.values().map(|&leaf| chances[leaf].dice).max()?;
    let mut all: Vec<(T, BigUint)> =
        leaves.into_iter().map(|(outcome, leaf)| (outcome, chances[leaf].over(dice))).collect();
    all.retain(|it| it.1 != BigUint::ZERO);
    let total = BigUint::from(COMMON).pow(dice);
    if all.iter().map(|it| &it.1).sum::<BigUint>() != total {
        return None;
    }
    let shared = all.iter().fold(total.clone(), |shared, it| shared.gcd(&it.1));
    all.iter_mut().for_each(|it| it.1 /= &shared);
    Some(Shares { each: all, total: total / shared })
}

/// `weight` over [`COMMON`] to the power of `dice`, which adds up with no division.
#[derive(Clone, Default)]
struct Share {
    weight: BigUint,
    dice: u32,
}

impl Share {
    fn over(&self, dice: u32) -> BigUint {
        &self.weight * BigUint::from(COMMON).pow(dice - self.dice)
    }

    fn add(&mut self, other: Share) {
        let dice = self.dice.max(other.dice);
        *self = Share { weight: self.over(dice) + other.over(dice), dice };
    }
}
