//! Points, and the table's edges.

use std::fmt;

use crate::Footprint;
use crate::vector::{Vector, narrow};

/// A place on the table. It is displayed in inches as a log writes it: `(10, 5.25)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Point {
        Point { x, y }
    }

    pub fn distance(self, other: Point) -> i32 {
        narrow((Vector::from(self) - other.into()).length())
    }

    pub fn moved(self, bearing: i32, distance: i32) -> Point {
        (Vector::from(self) + Vector::along(bearing, distance.into())).into()
    }

    /// The nearest whole bearing, 0 to 359, towards another point; 0 towards itself.
    pub fn bearing_to(self, other: Point) -> i32 {
        let way = Vector::from(other) - self.into();
        let fit = |bearing: &i32| -Vector::along(*bearing, 1 << 30).dot(way);
        let rough = (0..360).step_by(20).min_by_key(fit).filter(|_| self != other);
        rough.and_then(|it| (it - 10..=it + 10).min_by_key(fit)).unwrap_or(0).rem_euclid(360)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "({}, {})", InInches(self.x), InInches(self.y))
    }
}

/// Thousandths of an inch, shown in inches with no spare zero.
struct InInches(i32);

impl fmt::Display for InInches {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        match (size / 1000, size % 1000) {
            (whole, 0) => write!(out, "{sign}{whole}"),
            (whole, part) if part % 100 == 0 => write!(out, "{sign}{whole}.{}", part / 100),
            (whole, part) if part % 10 == 0 => write!(out, "{sign}{whole}.{:02}", part / 10),
            (whole, part) => write!(out, "{sign}{whole}.{part:03}"),
        }
    }
}

/// The table, from `(0, 0)` to `(width, depth)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Battlefield {
    pub width: i32,
    pub depth: i32,
}

impl Battlefield {
    /// The distance from a shape to the nearest edge; negative by how far it overhangs.
    pub fn inset(self, shape: &Footprint) -> i32 {
        let (width, depth) = (i64::from(self.width), i64::from(self.depth));
        let insets = shape.core.iter().map(|it| it.x.min(it.y).min(width - it.x).min(depth - it.y));
        narrow(insets.min().unwrap_or(0) - shape.radius)
    }

    /// Moves a point along a bearing, and stops it where it meets an edge.
    pub fn moved(self, from: Point, bearing: i32, distance: i32) -> Point {
        let (from, mut step) = (Vector::from(from), Vector::along(bearing, distance.into()));
        let room = |at: i64, step: i64, size: i32| match step {
            ..0 => at.max(0),
            _ => (i64::from(size) - at).max(0),
        };
        let across = room(from.x, step.x, self.width);
        if step.x.abs() > across {
            step = step.scaled(across, step.x.abs());
        }
        let up = room(from.y, step.y, self.depth);
        if step.y.abs() > up {
            step = step.scaled(up, step.y.abs());
        }
        (from + step).into()
    }
}
