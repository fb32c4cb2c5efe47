//! Answers that allow for a tape measure's error.

use std::ops::Not;

/// Ordered from `No` to `Yes`, so `min` is "and" and `max` is "or".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Answer {
    No,
    /// Players could fairly have called it either way.
    Borderline,
    Yes,
}

impl Answer {
    /// Whether a length is within a limit; borderline if they differ by the tolerance or less.
    pub fn at_most(length: i32, limit: i32, tolerance: i32) -> Answer {
        match i64::from(length) - i64::from(limit) {
            over if over.abs() <= i64::from(tolerance) => Answer::Borderline,
            ..0 => Answer::Yes,
            _ => Answer::No,
        }
    }
}

impl Not for Answer {
    type Output = Answer;

    fn not(self) -> Answer {
        match self {
            Answer::No => Answer::Yes,
            Answer::Borderline => Answer::Borderline,
            Answer::Yes => Answer::No,
        }
    }
}
