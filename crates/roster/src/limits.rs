//! Bounds on a file, and on the lines made from it.

use provost_log::Limit;
// The lines have to fit in a log.
pub use provost_log::limits::{LINE_BYTES, MODELS, NAME_BYTES, NUMBER, UNITS};

use crate::Error;

/// For the file, and for a zip's entries together as inflated.
pub const ARMY_BYTES: Limit = Limit { most: 32 << 20, what: "bytes in an army list" };
pub const ZIP_ENTRIES: Limit = Limit { most: 64, what: "zip entries" };
pub const DEPTH: Limit = Limit { most: 64, what: "levels of nesting" };
/// An empty element takes far more room in memory than in the file.
pub const ELEMENTS: Limit = Limit { most: 1_000_000, what: "elements in an army list" };
pub const COLUMNS: Limit = Limit { most: 64, what: "characteristics in a profile" };
pub const PROFILES: Limit = Limit { most: 1_000, what: "profiles in a selection" };
pub const RULES: Limit = Limit { most: 1_000, what: "rules in a selection" };

/// Fails at that place when `count` is past the limit.
pub fn check(limit: Limit, count: usize, place: impl FnOnce() -> String) -> Result<(), Error> {
    limit.check(count).map_err(|past| Error::at(place(), past))
}

/// A count as a file writes it. The caller bounds it.
pub fn count(text: &str, place: impl FnOnce() -> String) -> Result<usize, Error> {
    let digits = text.trim();
    let digits = digits.strip_suffix(".0").unwrap_or(digits);
    if digits.is_empty() || !digits.bytes().all(|b| b.is_ascii_digit()) {
        return Err(Error::at(place(), format!("{} is not a count", crate::text::cite(text))));
    }
    Ok(digits.parse().unwrap_or(usize::MAX))
}

/// Points or credits, which may be negative or fractional.
pub fn cost(text: &str, place: impl Fn() -> String) -> Result<f64, Error> {
    let cost = text.trim().parse::<f64>().ok().filter(|cost| cost.is_finite());
    let cost = cost
        .ok_or_else(|| Error::at(place(), format!("{} is not a cost", crate::text::cite(text))))?;
    check(NUMBER, cost.abs() as usize, place)?;
    Ok(cost)
}
