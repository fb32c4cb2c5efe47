//! Convex rings, anticlockwise from their least corner. One or two corners make a ring too.

use smallvec::SmallVec;

use crate::vector::{Vector, edges};

pub(crate) type Ring = SmallVec<[Vector; 4]>;

/// The convex hull, by Andrew's monotone chain.
pub(crate) fn hull(points: impl IntoIterator<Item = Vector>) -> Ring {
    let mut points: Ring = points.into_iter().collect();
    points.sort_unstable();
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut ring = Ring::new();
    for _ in 0..2 {
        let start = ring.len();
        for &point in &points {
            while let [.., one, two] = ring[start..]
                && (two - one).cross(point - one) <= 0
            {
                ring.pop();
            }
            ring.push(point);
        }
        ring.pop();
        points.reverse();
    }
    ring
}

/// Every point of `one` less every point of `other`. It holds the origin if they overlap.
pub(crate) fn difference(one: &[Vector], other: &[Vector]) -> Ring {
    let forwards = edges(one).map(|(from, to)| to - from);
    let mut steps: SmallVec<[Vector; 8]> =
        forwards.chain(edges(other).map(|(from, to)| from - to)).collect();
    let zero = Vector::default();
    steps.retain(|step| *step != zero);
    steps.sort_by(|a, b| (*a < zero).cmp(&(*b < zero)).then_with(|| b.cross(*a).cmp(&0)));
    steps.pop();
    let mut at = *one.iter().min().unwrap_or(&zero) - *other.iter().max().unwrap_or(&zero);
    let mut ring = Ring::from_slice(&[at]);
    for step in steps {
        at = at + step;
        ring.push(at);
    }
    ring
}

/// The distance from a point to a ring's boundary, negative inside.
pub(crate) fn signed_distance(ring: &[Vector], point: Vector) -> i64 {
    let facing = edges(ring).filter(|&(from, to)| (to - from).cross(point - from) <= 0);
    let distance = |(from, to)| point.distance_to_segment(from, to);
    let outside = facing.map(distance).min();
    outside.unwrap_or_else(|| -edges(ring).map(distance).min().unwrap_or(0))
}

/// The distance between two rings, or minus the least move that would part them.
pub(crate) fn gap(one: &[Vector], other: &[Vector]) -> i64 {
    match (one, other) {
        (&[one], &[other]) => (one - other).length(),
        (&[point], ring) | (ring, &[point]) => signed_distance(ring, point),
        _ => signed_distance(&difference(one, other), Vector::default()),
    }
}
