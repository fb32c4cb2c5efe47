//! The scores that dice need.

use provost_engine::Cx;

use crate::profile::NO_SAVE;
use crate::vocabulary::{NEVER_WOUNDS, Table};

/// What a die needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Plain(u8),
    /// A 6, and then this on a second die.
    SixThen(u8),
    Never,
}

/// A characteristic's row or column in a chart.
fn place(value: i32) -> usize {
    value.clamp(1, 10) as usize - 1
}

pub fn combat_to_hit(cx: &mut Cx, attacker: i32, defender: i32) -> i32 {
    cx.rules().look_up(Table::ToHit, place(attacker), place(defender))
}

pub fn shooting_to_hit(cx: &mut Cx, needed: i32) -> Score {
    if needed <= 6 {
        return Score::Plain(needed.max(2) as u8);
    }
    match cx.rules().look_up(Table::LongShots, needed.min(10) as usize - 7, 0) {
        NO_SAVE.. => Score::Never,
        second => Score::SixThen(second.max(1) as u8),
    }
}

/// A cell of the wound table. Past its edge, the difference is what counts.
pub fn to_wound(cx: &mut Cx, strength: i32, toughness: i32) -> i32 {
    let excess = (strength.max(toughness) - 10).max(0);
    cx.rules().look_up(Table::ToWound, place(strength - excess), place(toughness - excess))
}

/// A modifier moves along the chart, so +1 turns a 6 and then a 2+ into a plain 6.
pub fn wound_score(cell: i32) -> Score {
    match cell {
        ..=6 => Score::Plain(cell.max(2) as u8),
        NEVER_WOUNDS.. => Score::Never,
        _ => Score::SixThen(cell as u8 - 5),
    }
}

/// The points that a save of this score is worth.
pub fn points(score: i32) -> i32 {
    (NO_SAVE - score).max(0)
}

pub fn armour_save(unmodified: i32, strength: i32, piercing: i32) -> i32 {
    (unmodified + (strength - 3).max(0) + piercing).clamp(2, NO_SAVE)
}

pub fn ward_save(wards: &[i32]) -> i32 {
    let combined = NO_SAVE - wards.iter().copied().map(points).sum::<i32>();
    wards.iter().copied().fold(combined.max(4), i32::min).max(2)
}

#[test]
fn the_printed_examples_of_saves() {
    assert_eq!(armour_save(3, 5, 0), 5);
    assert_eq!(armour_save(1, 3, 0), 2);
    assert_eq!(ward_save(&[6, 6, 5]), 4);
    assert_eq!(ward_save(&[3, 6]), 3);
    assert_eq!(ward_save(&[NO_SAVE]), NO_SAVE);
}
