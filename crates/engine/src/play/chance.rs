//! How likely each branch of a fork over dice is.

use num_bigint::BigUint;

/// Every number of faces from 1 to 6 divides it, so a power of it is a common denominator.
pub(crate) const COMMON: u32 = 60;

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Chance {
    /// How many of `dice`, each showing one of `among` faces, show one of `faces` of those.
    Share { dice: u32, faces: u8, among: u8, is_highest: bool },
    /// Whether one die shows this face or more, which is branch 0.
    Pass(u8),
    /// Which band of faces one die falls in, with the width of each.
    Band([u8; 6]),
    /// By how much the total of this many dice is above the least.
    Total(u32),
}

impl Chance {
    /// One die, whose bands start at these faces.
    pub fn band(starts: &[u8]) -> Chance {
        let mut widths = [0; 6];
        for (index, &start) in starts.iter().enumerate() {
            widths[index] = starts.get(index + 1).unwrap_or(&7) - start;
        }
        Chance::Band(widths)
    }

    /// One die, which passes on branch 0.
    pub fn pass(need: u8) -> Chance {
        Chance::Pass(need.clamp(1, 7))
    }

    pub fn dice(self) -> u32 {
        match self {
            Chance::Share { dice, .. } | Chance::Total(dice) => dice,
            Chance::Band(_) | Chance::Pass(_) => 1,
        }
    }

    /// The chance of one branch, times [`COMMON`] to the power of [`Chance::dice`].
    pub fn weight(self, pick: usize) -> BigUint {
        let power = |base: u32, times: u32| BigUint::from(base).pow(times);
        match self {
            Chance::Band(widths) => BigUint::from(u32::from(widths[pick]) * (COMMON / 6)),
            Chance::Pass(need) => Chance::Band([7 - need, need - 1, 0, 0, 0, 0]).weight(pick),
            Chance::Share { dice, faces, among, .. } => {
                let (some, face) = (pick as u32, COMMON / u32::from(among));
                choose(dice, some)
                    * power(face * u32::from(faces), some)
                    * power(face * u32::from(among - faces), dice - some)
            }
            Chance::Total(dice) => ways_to_total(dice, pick as u32) * power(COMMON / 6, dice),
        }
    }
}

fn choose(of: u32, some: u32) -> BigUint {
    (0..some.min(of - some)).fold(BigUint::from(1_u8), |ways, done| ways * (of - done) / (done + 1))
}

/// By inclusion and exclusion over the dice that would have to show more than 6.
fn ways_to_total(dice: u32, above: u32) -> BigUint {
    if dice == 0 {
        return 1_u8.into();
    }
    let term = |over: u32| choose(dice, over) * choose(above - 6 * over + dice - 1, dice - 1);
    let terms = |first: u32| (first..=above / 6).step_by(2).map(term).sum::<BigUint>();
    terms(0) - terms(1)
}

#[test]
fn three_dice_make_each_total_in_the_known_number_of_ways() {
    let ways = [1_u32, 3, 6, 10, 15, 21, 25, 27, 27, 25, 21, 15, 10, 6, 3, 1];
    let found: Vec<BigUint> = (0..16).map(|above| Chance::Total(3).weight(above)).collect();
    assert_eq!(found, ways.map(|it| BigUint::from(it * 1_000)));
}

#[test]
fn two_sixes_among_three_dice_that_passed_a_two_are_twelve_in_a_hundred_and_twenty_five() {
    let weight = Chance::Share { dice: 3, faces: 1, among: 5, is_highest: true }.weight(2);
    assert_eq!(weight * 125_u32, BigUint::from(12 * COMMON.pow(3)));
}
