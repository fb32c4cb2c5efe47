//! Dice for one sample of an action.
//!
//! Each pool has a stream of its own. So two rulesets that are given one seed roll the same dice
//! for as long as they ask for the same ones, and the difference between them is sampled closely.

use smallvec::SmallVec;

use super::Ask;
use super::chance::Chance;
use crate::digest::{digest, mix};
use crate::schema::Roll;

/// Only fair dice give figures. The others look for the steps that an action can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lean {
    Fair,
    /// Every band of faces is as likely as any other.
    Even,
    /// The attacker's dice pass and the defender's fail, so that the last steps are reached.
    Deadly,
}

#[derive(Debug)]
pub(crate) struct Roller {
    seed: u64,
    lean: Lean,
    /// Each pool's stream and the number of dice drawn from it. The last is being rolled.
    streams: SmallVec<[(u64, u64); 8]>,
    is_defence: bool,
    /// A digest of every fork's chances.
    pub chances: u64,
    pub forks: usize,
    pub dice: usize,
    /// The number of branches that were passed by.
    pub breadth: usize,
}

impl Roller {
    pub fn new(seed: u64, lean: Lean) -> Roller {
        let streams = SmallVec::from_elem((seed, 0), 1);
        Roller { seed, lean, streams, is_defence: false, chances: 0, forks: 0, dice: 0, breadth: 0 }
    }

    pub(super) fn begin_pool(&mut self, ask: Ask, section: usize) {
        let stream = mix(self.seed, digest((ask.key.name, ask.labels, section)));
        let earlier = self.streams.iter().position(|known| known.0 == stream);
        let current = earlier.map_or((stream, 0), |at| self.streams.swap_remove(at));
        self.streams.push(current);
        self.is_defence = ask.key.roll == Roll::Defence;
    }

    /// Rolls for one of a fork's branches.
    pub(super) fn pick(&mut self, branches: usize, chance: Chance) -> usize {
        self.chances = mix(self.chances, digest(chance));
        self.forks += 1;
        self.dice += chance.dice() as usize;
        self.breadth += branches - 1;
        match (self.lean, chance) {
            (Lean::Fair, _) | (_, Chance::Pass(1 | 7)) => self.fairly(chance),
            (Lean::Deadly, Chance::Pass(_)) => usize::from(self.is_defence),
            (Lean::Deadly, _) if self.is_defence => 0,
            (Lean::Deadly, Chance::Share { dice, is_highest: true, .. }) => dice as usize,
            (Lean::Deadly, Chance::Band(_)) => 1 + self.below(branches - 1),
            (_, Chance::Share { dice, .. }) => self.count(dice, 1, 2),
            _ => self.below(branches),
        }
    }

    fn fairly(&mut self, chance: Chance) -> usize {
        match chance {
            Chance::Pass(need) => usize::from(self.below(6) + 1 < need.into()),
            Chance::Band(widths) => {
                let (face, mut top) = (self.below(6), 0);
                let reaches = |&width: &u8| {
                    top += usize::from(width);
                    top > face
                };
                widths.iter().position(reaches).unwrap_or(0)
            }
            Chance::Share { dice, faces, among, .. } => self.count(dice, faces, among),
            Chance::Total(dice) => (0..dice).map(|_| self.below(6)).sum(),
        }
    }

    fn count(&mut self, dice: u32, faces: u8, among: u8) -> usize {
        (0..dice).filter(|_| self.below(among.into()) < faces.into()).count()
    }

    /// Scaled and not reduced, so that a low draw is low whatever the count.
    fn below(&mut self, count: usize) -> usize {
        let last = self.streams.len() - 1;
        let (stream, drawn) = &mut self.streams[last];
        *drawn += 1;
        let bits = mix(*stream, drawn.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        ((u128::from(bits) * count as u128) >> 64) as usize
    }
}
