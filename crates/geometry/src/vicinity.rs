//! Passing over far shapes without drawing them.

use crate::vector::Vector;
use crate::{Footprint, Outline, Point};

/// A box that holds everything within some distance of some shapes.
#[derive(Clone, Copy, Debug)]
pub struct Vicinity {
    low: Vector,
    high: Vector,
}

impl Vicinity {
    /// `None` if there are no shapes.
    pub fn of<'a>(
        shapes: impl IntoIterator<Item = &'a Footprint>,
        distance: i32,
    ) -> Option<Vicinity> {
        let around = |shape: &Footprint| {
            let reach = shape.reach + i64::from(distance.max(0));
            let corner = Vector::new(reach, reach);
            Vicinity { low: shape.middle - corner, high: shape.middle + corner }
        };
        shapes.into_iter().map(around).reduce(|one, other| Vicinity {
            low: Vector::new(one.low.x.min(other.low.x), one.low.y.min(other.low.y)),
            high: Vector::new(one.high.x.max(other.high.x), one.high.y.max(other.high.y)),
        })
    }

    /// False only if the outline, put at the point with any bearing, is surely outside.
    pub fn may_touch(&self, outline: Outline, point: Point) -> bool {
        // A flame starts at its point, so all of its length may lie to one side. The rest is rounding.
        let (half, point) = (outline.half(), Vector::from(point));
        let reach = half.x + 2 * half.y + 4;
        (self.low.x - reach..=self.high.x + reach).contains(&point.x)
            && (self.low.y - reach..=self.high.y + reach).contains(&point.y)
    }
}
