//! Bounds on a file, and on the lines made from it.

use provost_log::limits as log;

use crate::Error;

#[derive(Clone, Copy)]
pub struct Limit {
    pub most: usize,
    what: &'static str,
}

impl Limit {
    const fn of_logs(log::Limit { most, what }: log::Limit) -> Limit {
        Limit { most, what }
    }

    pub fn check(self, count: usize, place: impl FnOnce() -> String) -> Result<(), Error> {
        if count <= self.most {
            return Ok(());
        }
        Err(Error::at(place(), format!("past the limit of {} {}", self.most, self.what)))
    }
}

pub const ZIP_ENTRIES: Limit = Limit { most: 64, what: "zip entries" };
pub const BYTES: Limit = Limit { most: 32 << 20, what: "bytes (32 MiB) in an army list" };
pub const DEPTH: Limit = Limit { most: 64, what: "levels of nesting" };
/// An empty element takes far more room in memory than in the file.
pub const ELEMENTS: Limit = Limit { most: 1_000_000, what: "elements in an army list" };
// The lines have to fit in a log.
pub const UNITS: Limit = Limit::of_logs(log::UNITS);
pub const MODELS: Limit = Limit::of_logs(log::MODELS);
pub const NUMBER: Limit = Limit::of_logs(log::NUMBER);
pub const NAME: Limit = Limit::of_logs(log::NAME_BYTES);
pub const LINE: Limit = Limit::of_logs(log::LINE_BYTES);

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
    NUMBER.check(cost.abs() as usize, place)?;
    Ok(cost)
}
