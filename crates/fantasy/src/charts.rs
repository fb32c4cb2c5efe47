//! The scores that dice need.

use crate::profile::NO_SAVE;

/// What a die needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Plain(u8),
    /// A 6, and then this on a second die.
    SixThen(u8),
    Never,
}

pub fn combat_to_hit(attacker: i32, defender: i32) -> u8 {
    match () {
        _ if attacker > 2 * defender => 2,
        _ if attacker > defender => 3,
        _ if defender >= 2 * attacker + 3 => 6,
        _ if defender > 2 * attacker => 5,
        _ => 4,
    }
}

pub fn shooting_to_hit(needed: i32, by_the_chart: bool) -> Score {
    match needed {
        ..=6 => Score::Plain(needed.max(2) as u8),
        _ if by_the_chart => Score::SixThen((needed - 5).min(5) as u8),
        7..=9 => Score::SixThen((needed - 3) as u8),
        _ => Score::Never,
    }
}

/// A `modifier` to the roll moves along the chart, so +1 turns a 6 and then a 2+ into a plain 6.
pub fn to_wound(strength: i32, toughness: i32, modifier: i32, second_rolls: bool) -> Score {
    let steps = (toughness - strength).max(-2);
    match if second_rolls { steps } else { steps.min(2) } - modifier {
        gap @ 3..=7 if second_rolls => Score::SixThen((gap - 1) as u8),
        8.. if second_rolls => Score::Never,
        gap => Score::Plain((4 + gap).clamp(2, 6) as u8),
    }
}

fn combined(scores: &[i32]) -> i32 {
    NO_SAVE - scores.iter().map(|score| (NO_SAVE - score).max(0)).sum::<i32>()
}

pub fn armour_save(layers: &[i32], strength: i32, piercing: i32) -> i32 {
    (combined(layers) + (strength - 3).max(0) + piercing).clamp(2, NO_SAVE)
}

pub fn ward_save(wards: &[i32]) -> i32 {
    wards.iter().copied().fold(combined(wards).max(4), i32::min).max(2)
}

#[cfg(test)]
mod tests {
    use super::Score::*;
    use super::*;

    #[test]
    fn the_printed_combat_chart() {
        let rows = "4455666666 3444556666 2344445566 2334444455 2233444444 \
                    2233344444 2223334444 2223333444 2222333344 2222333334";
        for (row, attacker) in rows.split(' ').zip(1..) {
            let derived: String =
                (1..=10).map(|it| combat_to_hit(attacker, it).to_string()).collect();
            assert_eq!(derived, row, "WS {attacker}");
        }
    }

    #[test]
    fn the_printed_wound_charts() {
        let row = |second| (2..=13).map(|it| to_wound(5, it, 0, second)).collect::<Vec<_>>();
        let plain = [2, 2, 3, 4, 5, 6].map(Plain);
        assert_eq!(row(true), [&plain[..], &[2, 3, 4, 5, 6].map(SixThen), &[Never]].concat());
        assert_eq!(row(false), [plain, [Plain(6); 6]].concat());
    }

    #[test]
    fn the_printed_example_of_a_modifier_to_wound() {
        assert_eq!(to_wound(2, 5, 0, true), SixThen(2));
        assert_eq!(to_wound(2, 5, 1, true), Plain(6));
        assert_eq!(to_wound(6, 3, 1, true), Plain(2));
        assert_eq!(to_wound(6, 3, -1, true), Plain(3));
    }

    #[test]
    fn the_printed_shooting_chart() {
        assert_eq!(
            [7, 8, 9, 10, 11].map(|it| shooting_to_hit(it, true)),
            [2, 3, 4, 5, 5].map(SixThen)
        );
        assert_eq!(shooting_to_hit(8, false), SixThen(5));
        assert_eq!(shooting_to_hit(0, true), Plain(2));
    }

    #[test]
    fn the_printed_examples_of_saves() {
        assert_eq!(armour_save(&[3], 5, 0), 5);
        assert_eq!(armour_save(&[6, 5], 3, 0), 4);
        assert_eq!(armour_save(&[1], 3, 0), 2);
        assert_eq!(ward_save(&[6, 6, 5]), 4);
        assert_eq!(ward_save(&[3, 6]), 3);
        assert_eq!(ward_save(&[NO_SAVE]), NO_SAVE);
    }
}
