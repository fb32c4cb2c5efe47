//! Areas of the table: terrain outlines and arcs.

use smallvec::SmallVec;

use crate::vector::{Vector, divide, edges, narrow};
use crate::{Footprint, Point, convex};

/// An area whose boundary doesn't cross itself. It may be concave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polygon {
    pub(crate) corners: Vec<Vector>,
    /// The corners of the box around it.
    low: Vector,
    high: Vector,
}

impl Polygon {
    /// `None` if the corners enclose nothing or the boundary crosses itself. They may run either
    /// way round, and the first may be repeated at the end.
    pub fn new(corners: &[Point]) -> Option<Polygon> {
        let corners: Vec<Vector> = corners.iter().map(|&it| it.into()).collect();
        let parts = |(from, to): (Vector, Vector), (one, other): (Vector, Vector)| {
            (to - from).cross(one - from).signum() * (to - from).cross(other - from).signum() < 0
        };
        let crosses = edges(&corners).any(|a| edges(&corners).any(|b| parts(a, b) && parts(b, a)));
        let area: i128 = edges(&corners).map(|(from, to)| from.cross(to)).sum();
        (area != 0 && !crosses).then(|| Polygon::of(corners))
    }

    pub fn corners(&self) -> impl Iterator<Item = Point> {
        self.corners.iter().map(|&it| it.into())
    }

    pub(crate) fn of(corners: Vec<Vector>) -> Polygon {
        let bound = |pick: fn(i64, i64) -> i64| {
            let both = |a: Vector, b: Vector| Vector::new(pick(a.x, b.x), pick(a.y, b.y));
            corners.iter().copied().reduce(both).unwrap_or_default()
        };
        Polygon { low: bound(i64::min), high: bound(i64::max), corners }
    }

    /// A point on the boundary may count as either in or out.
    pub fn contains(&self, point: Point) -> bool {
        self.holds(point.into())
    }

    pub(crate) fn holds(&self, point: Vector) -> bool {
        encloses(&self.corners, point)
    }

    /// The distance to a shape outside it. It is negative if any of the shape is inside, by no
    /// more than the move that would take it out.
    pub fn gap(&self, shape: &Footprint) -> i32 {
        self.margin(shape, false)
    }

    /// The distance from a shape wholly inside it to its boundary. It is negative if any of the
    /// shape is outside, by no more than the move that would bring it in.
    pub fn inset(&self, shape: &Footprint) -> i32 {
        self.margin(shape, true)
    }

    fn margin(&self, shape: &Footprint, inside: bool) -> i32 {
        let from_middle = |(from, to)| shape.middle.distance_to_segment(from, to);
        let nearest = edges(&self.corners).map(from_middle).min().unwrap_or(0);
        if self.holds(shape.middle) != inside {
            return narrow(-nearest - shape.inner);
        }
        let near = edges(&self.corners).filter(|&edge| from_middle(edge) <= nearest + shape.reach);
        narrow(near.map(|(from, to)| shape.gap_to_edge(from, to)).min().unwrap_or(0))
    }

    /// As [`Polygon::gap`], for all the ground that a shape covers on a straight move to a point.
    pub fn gap_to_path(&self, shape: &Footprint, to: Point) -> i32 {
        let step = Vector::from(to) - shape.point().into();
        let swept = convex::difference(&shape.core, &[Vector::default(), -step]);
        let gaps = edges(&self.corners).map(|(from, to)| convex::gap(&swept, &[from, to]));
        let ends = self.gap(shape).min(self.gap(&shape.outline().at(to, shape.bearing())));
        narrow(gaps.min().unwrap_or(0) - shape.radius).min(ends)
    }

    /// How much of the line between two points lies inside it.
    pub fn length_inside(&self, from: Point, to: Point) -> i32 {
        narrow(self.depths(from.into(), to.into(), 0).0)
    }

    /// Whether its box comes within `margin` of the box around two points.
    pub(crate) fn is_near(&self, from: Vector, to: Vector, margin: i64) -> bool {
        from.x.min(to.x) - margin <= self.high.x
            && from.x.max(to.x) + margin >= self.low.x
            && from.y.min(to.y) - margin <= self.high.y
            && from.y.max(to.y) + margin >= self.low.y
    }

    /// For lines whose ends are within `slack` of these: the length that all of them have inside
    /// it, and about the most that any has.
    ///
    /// Such lines keep to a strip. Wherever no edge enters the strip, it is all in or all out.
    pub(crate) fn depths(&self, from: Vector, to: Vector, slack: i64) -> (i64, i64) {
        if !self.is_near(from, to, slack) {
            return (0, 0);
        }
        let way = if from == to { Vector::new(0, 1) } else { to - from };
        let (length, per_length) = ((to - from).length(), way.per_length());
        let seen = |&corner: &Vector| {
            Vector::new(per_length(way.dot(corner - from)), per_length(way.cross(corner - from)))
        };
        let turned: SmallVec<[Vector; 8]> = self.corners.iter().map(seen).collect();
        let entered = |(one, other): (Vector, Vector)| {
            let (low, high) = if one.y <= other.y { (one, other) } else { (other, one) };
            let (run, rise) = (i128::from(high.x - low.x), i128::from(high.y - low.y));
            let at = |y: i64| low.x + divide(run * i128::from(y - low.y), rise);
            (low.y <= slack && high.y >= -slack).then(|| {
                let start = if low.y < -slack { at(-slack) } else { low.x };
                let end = if high.y > slack { at(slack) } else { high.x };
                (start.min(end), start.max(end))
            })
        };
        let mut mixed: SmallVec<[(i64, i64); 8]> = edges(&turned).filter_map(entered).collect();
        mixed.sort_unstable();
        let within =
            |start: i64, end: i64, trim: i64| (end.min(length - trim) - start.max(trim)).max(0);
        let (mut all, mut any, mut reached) = (0, 0, mixed.first().map_or(0, |it| it.0));
        for (start, end) in mixed {
            if start > reached && encloses(&turned, Vector::new(reached.midpoint(start), 0)) {
                all += within(reached, start, slack);
                any += within(reached, start, -slack);
            }
            any += within(start.max(reached), end, -slack);
            reached = reached.max(end);
        }
        (all, any)
    }
}

fn encloses(corners: &[Vector], point: Vector) -> bool {
    let passes = |&(from, to): &(Vector, Vector)| {
        (from.y > point.y) != (to.y > point.y)
            && ((to - from).cross(point - from) > 0) == (to.y > from.y)
    };
    edges(corners).filter(passes).count() % 2 == 1
}

impl From<&Footprint> for Polygon {
    /// A model as an obstacle.
    fn from(shape: &Footprint) -> Polygon {
        Polygon::of(shape.ring(0).into_vec())
    }
}
