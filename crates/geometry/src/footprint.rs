//! Bases, hulls and templates, and the gaps between them.

use std::hash::{Hash, Hasher};

use crate::Point;
use crate::convex::{self, Ring, hull};
use crate::vector::{Vector, narrow};

/// A convex shape that isn't yet anywhere. Width is side to side and depth is front to back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outline {
    /// A round base or a blast marker. With `across` 0 it is a point.
    Round {
        across: i32,
    },
    /// An ellipse.
    Oval {
        width: i32,
        depth: i32,
    },
    Rectangle {
        width: i32,
        depth: i32,
    },
    /// A teardrop with round ends, which are `tip` and `end` across.
    Flame {
        length: i32,
        tip: i32,
        end: i32,
    },
}

impl Outline {
    /// Puts its centre at a point, facing a bearing. A flame starts at the point and runs along
    /// the bearing.
    pub fn at(self, point: Point, bearing: i32) -> Footprint {
        let (origin, bearing) = (Vector::from(point), bearing.rem_euclid(360));
        let placed = |local: Vector| origin + local.turned(bearing);
        let half = self.half();
        let (mut middle, inner) = (origin, half.x.min(half.y));
        let (core, radius) = match self {
            Outline::Round { .. } => (Ring::from_slice(&[origin]), half.x),
            Outline::Oval { .. } => (hull(ellipse(half, 5).map(placed)), 0),
            Outline::Rectangle { .. } => {
                let corner = |(x, y)| placed(Vector::new(x * half.x, y * half.y));
                (hull([(1, 1), (1, -1), (-1, -1), (-1, 1)].map(corner)), 0)
            }
            Outline::Flame { length, tip, .. } => {
                let radius = halved(tip).min(inner);
                middle = placed(Vector::new(0, i64::from(length) - inner));
                let end = ellipse(Vector::new(inner - radius, inner - radius), 5);
                let tip = placed(Vector::new(0, radius));
                (hull(end.map(|it| middle + it).chain([tip])), radius)
            }
        };
        let farthest = core.iter().map(|&it| it - middle).max_by_key(|it| it.dot(*it));
        let reach = farthest.map_or(0, Vector::length) + radius + 1;
        Footprint { outline: self, point, bearing, core, radius, middle, inner, reach }
    }

    /// Half its width and depth.
    pub(crate) fn half(self) -> Vector {
        let (width, depth) = match self {
            Outline::Round { across } => (across, across),
            Outline::Oval { width, depth } | Outline::Rectangle { width, depth } => (width, depth),
            Outline::Flame { length, end, .. } => (end, length),
        };
        Vector::new(halved(width), halved(depth))
    }
}

fn halved(length: i32) -> i64 {
    (i64::from(length.max(0)) + 1) / 2
}

/// Points on an ellipse about the origin, one every `step` degrees.
fn ellipse(half: Vector, step: usize) -> impl Iterator<Item = Vector> {
    let point = move |at| Vector::new(Vector::along(at, half.x).x, Vector::along(at, half.y).y);
    (0..360).step_by(step).map(point)
}

/// A shape on the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Footprint {
    outline: Outline,
    point: Point,
    bearing: i32,
    /// The shape is everything within `radius` of this ring.
    pub(crate) core: Ring,
    pub(crate) radius: i64,
    /// The centre of a circle of radius `inner` inside it, and of one of radius `reach` around it.
    pub(crate) middle: Vector,
    pub(crate) inner: i64,
    pub(crate) reach: i64,
}

impl Hash for Footprint {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.outline, self.point, self.bearing).hash(state);
    }
}

impl Footprint {
    /// The same shape with the same bearing, at another point. It is quicker than [`Outline::at`].
    pub fn shifted_to(&self, point: Point) -> Footprint {
        let step = Vector::from(point) - self.point.into();
        let core = self.core.iter().map(|&corner| corner + step).collect();
        Footprint { point, core, middle: self.middle + step, ..*self }
    }

    pub fn outline(&self) -> Outline {
        self.outline
    }

    /// Its centre, or a flame's tip.
    pub fn point(&self) -> Point {
        self.point
    }

    /// From 0 to 359.
    pub fn bearing(&self) -> i32 {
        self.bearing
    }

    /// The distance between the nearest edges. If they overlap it is negative, by the least move
    /// that would part them.
    pub fn gap(&self, other: &Footprint) -> i32 {
        narrow(convex::gap(&self.core, &other.core) - self.radius - other.radius)
    }

    /// Whether the gap is `distance` or less. It is quicker than [`Footprint::gap`] for far shapes.
    pub fn is_within(&self, other: &Footprint, distance: i32) -> bool {
        let apart = self.middle - other.middle;
        let most = i128::from(self.reach + other.reach + i64::from(distance));
        apart.dot(apart) <= most * most && self.gap(other) <= distance
    }

    /// The least gap to any of the others; `None` if there are none.
    pub fn nearest<'a>(&self, others: impl IntoIterator<Item = &'a Footprint>) -> Option<i32> {
        others.into_iter().fold(None, |least, other| match least {
            Some(least) if !self.is_within(other, least) => Some(least),
            _ => Some(self.gap(other)),
        })
    }

    /// The distance from its edge to a point, negative inside.
    pub fn gap_to_point(&self, point: Point) -> i32 {
        narrow(convex::signed_distance(&self.core, point.into()) - self.radius)
    }

    pub fn contains(&self, point: Point) -> bool {
        self.gap_to_point(point) <= 0
    }

    /// The distance from its edge to a line between two points, negative if the line cuts it.
    pub fn gap_to_segment(&self, from: Point, to: Point) -> i32 {
        narrow(self.gap_to_edge(from.into(), to.into()))
    }

    pub(crate) fn gap_to_edge(&self, from: Vector, to: Vector) -> i64 {
        convex::gap(&self.core, &[from, to]) - self.radius
    }

    /// Where a line from its centre along a bearing leaves it: the place for a flame's tip.
    pub fn edge_point(&self, bearing: i32) -> Point {
        let at = |distance| Point::from(self.middle + Vector::along(bearing, distance));
        at(last_true(self.reach, |distance| self.contains(at(distance))))
    }

    /// How far it can go along a bearing, up to `most`, before it would come nearer than `keep` to
    /// one of the others. It may move away from one that is already nearer.
    pub fn slide<'a>(
        &self,
        bearing: i32,
        most: i32,
        others: impl IntoIterator<Item = &'a Footprint>,
        keep: i32,
    ) -> i32 {
        let mut most = most.max(0);
        for other in others {
            if !self.is_within(other, most.saturating_add(keep)) {
                continue;
            }
            // The slack keeps rounding from halting a shape that runs alongside another.
            let least = i64::from(keep.min(self.gap(other).saturating_sub(2)));
            let (ring, radii) =
                (convex::difference(&other.core, &self.core), self.radius + other.radius);
            let clear = |distance| {
                let path = [Vector::default(), Vector::along(bearing, distance)];
                convex::gap(&ring, &path) - radii >= least
            };
            most = narrow(last_true(most.into(), clear));
        }
        most
    }

    /// Its boundary as corners, pushed out by `margin`. Curves are cut by under 0.4% of their radius.
    pub(crate) fn ring(&self, margin: i64) -> Ring {
        let radius = self.radius + margin;
        convex::difference(&self.core, &hull(ellipse(Vector::new(radius, radius), 10)))
    }

    /// Its farthest point in a direction.
    pub(crate) fn extreme(&self, way: Vector) -> Vector {
        let corner = self.core.iter().max_by_key(|it| it.dot(way)).unwrap_or(&self.middle);
        *corner + way.scaled(self.radius, way.length())
    }
}

/// The greatest number up to `most` that passes a test which only ever turns from true to false.
fn last_true(most: i64, test: impl Fn(i64) -> bool) -> i64 {
    if test(most) {
        return most;
    }
    let (mut good, mut bad) = (0, most);
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        *(if test(middle) { &mut good } else { &mut bad }) = middle;
    }
    good
}

/// Whether the shapes form one group, linked by gaps of `distance` or less.
pub fn connected<'a>(shapes: impl IntoIterator<Item = &'a Footprint>, distance: i32) -> bool {
    let mut apart: Vec<&Footprint> = shapes.into_iter().collect();
    let mut reached: Vec<&Footprint> = apart.pop().into_iter().collect();
    while let Some(shape) = reached.pop() {
        reached.extend(apart.extract_if(.., |other| shape.is_within(other, distance)));
    }
    apart.is_empty()
}
