//! The cheapest way to pair everything off, where some costs matter more than others.

use std::ops::Range;

use integer_blossom::min_weight_perfect_matching;

/// A number below 2^24 for two lots, whichever comes first. The steps are SplitMix64's.
pub(crate) fn joint_lot(one: u64, other: u64) -> u64 {
    let mut mixed = one.wrapping_add(other);
    mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed >> 40
}

/// Pairs off an even number of things, each pair with the lower number first. The sum of the first
/// of the costs is the least that it can be; given that, so is the sum of the second; and so on.
///
/// The costs are packed into 124 bits, so their greatest values have to be small.
pub(crate) fn cheapest<const N: usize>(
    count: usize,
    costs: impl Fn(usize, usize) -> [u64; N],
) -> Vec<(usize, usize)> {
    let pairs = || (0..count).flat_map(|one| (one + 1..count).map(move |other| (one, other)));
    let mut greatest = [0; N];
    for (one, other) in pairs() {
        let own = costs(one, other);
        greatest = std::array::from_fn(|at| own[at].max(greatest[at]));
    }
    // One unit of a cost outweighs all that a whole matching can have of those after it.
    let bases = greatest.map(|most| i128::from(most) * (count / 2) as i128 + 1);
    let mut packed = vec![0; count * count];
    for (one, other) in pairs() {
        let digits = costs(one, other).into_iter().zip(bases);
        packed[one * count + other] =
            digits.fold(0, |sum, (cost, base)| sum * base + i128::from(cost));
    }
    let partners = min_weight_perfect_matching(&packed, count);
    partners.into_iter().enumerate().filter(|(one, other)| one < other).collect()
}

/// Runs of `size` things. The last takes what is left over too, so none is short unless all are.
pub(crate) fn blocks(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    let last = (count / size).max(1) - 1;
    (0..=last).map(move |at| at * size..if at == last { count } else { (at + 1) * size })
}
