//! Seeded randomness that is the same in every build.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;

/// A simulation's dice, which also make its bot's choices.
pub struct Dice(Pcg64);

impl Dice {
    /// The dice of one game of a run.
    pub fn new(seed: u64, game: u64) -> Dice {
        Dice::keyed(blake3::hash(&[seed.to_le_bytes(), game.to_le_bytes()].concat()).into())
    }

    /// The dice of a hash. Sealed logs depend on the faces that these give, which never change.
    pub fn keyed(hash: [u8; 32]) -> Dice {
        let half =
            |bytes: &[u8]| bytes.iter().rfold(0, |sum: u128, &byte| sum << 8 | u128::from(byte));
        Dice(Pcg64::new(half(&hash[..16]), half(&hash[16..])))
    }

    /// A number below `count`, each as likely; 0 if there is none. Only the generator's raw stream
    /// is stable between its releases, so the ranges are our own rejection sampling.
    pub fn below(&mut self, count: usize) -> usize {
        let count = count.max(1) as u64;
        loop {
            let bits = self.0.next_u64();
            if bits < u64::MAX - u64::MAX % count {
                return (bits % count) as usize;
            }
        }
    }

    /// A number from `least` to `most`.
    pub fn between(&mut self, least: i32, most: i32) -> i32 {
        least + self.below(most.saturating_sub(least).max(0) as usize + 1) as i32
    }

    pub fn d6(&mut self) -> u8 {
        1 + self.below(6) as u8
    }

    /// Rolls a pool, and writes its faces as that key's dice show them.
    pub fn faces(&mut self, key: &crate::Key, count: i32) -> String {
        super::draft::roll(key, count, self)
    }

    /// True this many times in a hundred.
    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}

#[test]
fn every_face_is_about_as_likely() {
    let (mut dice, mut counts) = (Dice::new(1, 0), [0; 6]);
    (0..60_000).for_each(|_| counts[usize::from(dice.d6()) - 1] += 1);
    // Four standard deviations of a count of 10,000 are 365.
    assert!(counts.iter().all(|count| (9_635..=10_365).contains(count)), "{counts:?}");
}
