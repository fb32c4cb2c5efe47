//! Lines of sight, seen from above.

use crate::vector::{Vector, edges};
use crate::{Answer, Footprint, Polygon};

/// Something in the way. Make a model into one with `Polygon::from(&footprint)`.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle<'a> {
    pub outline: &'a Polygon,
    /// It blocks a line that has more than this length inside it; 0 if it is opaque.
    pub depth: i32,
}

/// How much of a target's width is out of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hidden {
    None,
    UnderHalf,
    HalfOrMore,
}

/// The most that rounding moves a line.
const ROUNDING: i64 = 3;
/// Past this many bundles of lines, whether all are blocked is left open.
const MOST_BUNDLES: usize = 4_000;

/// The obstacles near two shapes.
struct View<'a> {
    obstacles: Vec<Obstacle<'a>>,
    tolerance: i64,
}

impl<'a> View<'a> {
    fn new(from: &Footprint, to: &Footprint, all: &[Obstacle<'a>], tolerance: i32) -> View<'a> {
        let tolerance = i64::from(tolerance.max(0));
        let slack = from.reach.max(to.reach) + tolerance + ROUNDING;
        let near = |it: &&Obstacle| it.outline.depths(from.middle, to.middle, slack).1 > 0;
        View { obstacles: all.iter().filter(near).copied().collect(), tolerance }
    }

    /// Whether every line with its ends within `slack` of these is blocked.
    fn blocks(&self, from: Vector, to: Vector, slack: i64) -> bool {
        self.obstacles.iter().any(|it| {
            let most = if it.depth > 0 { i64::from(it.depth) + self.tolerance } else { 0 };
            it.outline.depths(from, to, slack + ROUNDING).0 > most
        })
    }

    /// Whether no line with its ends within `slack` of these is blocked.
    fn clears(&self, from: Vector, to: Vector, slack: i64) -> bool {
        self.obstacles.iter().all(|it| {
            let most = (i64::from(it.depth) - self.tolerance).max(0);
            it.outline.depths(from, to, slack + ROUNDING).1 <= most
        })
    }

    /// Whether every line between the shapes is blocked, even with both grown by the tolerance.
    /// It halves stretches of their rims until each pair's bundle of lines is blocked as a whole.
    fn blocks_all(&self, from: &Footprint, to: &Footprint) -> bool {
        let margin =
            |it: &Footprint| self.tolerance + (it.radius + self.tolerance) / 200 + ROUNDING;
        if i64::from(from.gap(to)) <= margin(from) + margin(to) {
            return false;
        }
        if self.blocks(from.middle, to.middle, from.reach.max(to.reach) + self.tolerance) {
            return true;
        }
        let rims = [from, to].map(|it| Rim::new(&it.ring(margin(it))));
        let mut bundles: Vec<[(i64, i64); 2]> = vec![[(0, rims[0].length), (0, rims[1].length)]];
        for _ in 0..MOST_BUNDLES {
            let Some(bundle) = bundles.pop() else { return true };
            let middles = bundle.map(|(start, end)| start.midpoint(end));
            let sizes = bundle.map(|(start, end)| end - start);
            let (one, other) = (rims[0].at(middles[0]), rims[1].at(middles[1]));
            let longer = usize::from(sizes[1] > sizes[0]);
            if self.blocks(one, other, sizes[longer] / 2 + 1) {
                continue;
            }
            if !self.blocks(one, other, 0) {
                return false;
            }
            let (mut first, mut second) = (bundle, bundle);
            (first[longer].1, second[longer].0) = (middles[longer], middles[longer]);
            bundles.extend([first, second]);
        }
        false
    }
}

/// A boundary, by the distance along it.
struct Rim {
    /// Each edge's start along the rim, its length and its ends.
    edges: Vec<(i64, i64, Vector, Vector)>,
    length: i64,
}

impl Rim {
    fn new(ring: &[Vector]) -> Rim {
        let mut rim = Rim { edges: Vec::new(), length: 0 };
        for (from, to) in edges(ring) {
            let length = (to - from).length() + 1;
            rim.edges.push((rim.length, length, from, to));
            rim.length += length;
        }
        rim
    }

    fn at(&self, along: i64) -> Vector {
        let index = self.edges.partition_point(|edge| edge.0 <= along).saturating_sub(1);
        let (start, length, from, to) = self.edges[index];
        from + (to - from).scaled(along - start, length)
    }
}

/// Whether any part of one shape sees any part of another.
///
/// `Yes` needs a line that is clear by the tolerance. `No` needs every line to be blocked, even
/// with both shapes grown by the tolerance. An obstacle that a shape stands in counts too, so leave
/// out any that the rules let it see out of.
pub fn sight(from: &Footprint, to: &Footprint, obstacles: &[Obstacle], tolerance: i32) -> Answer {
    let view = View::new(from, to, obstacles, tolerance);
    if view.clears(from.middle, to.middle, view.tolerance) {
        return Answer::Yes;
    }
    if view.blocks_all(from, to) {
        return Answer::No;
    }
    let facing = |shape: &Footprint, other: &Footprint| {
        [-90, 90, 0, -60, 60, -30, 30]
            .map(|turn| shape.extreme((other.middle - shape.middle).turned(turn)))
    };
    let (eyes, marks) = (facing(from, to), facing(to, from));
    let sees = |&eye: &Vector| marks.iter().any(|&mark| view.clears(eye, mark, view.tolerance));
    if eyes.iter().any(sees) { Answer::Yes } else { Answer::Borderline }
}

/// The least and the most of a target's width that is hidden from the centre of `from`. They
/// differ where it is borderline.
pub fn hidden(
    from: &Footprint,
    to: &Footprint,
    obstacles: &[Obstacle],
    tolerance: i32,
) -> (Hidden, Hidden) {
    const SLICES: i64 = 32;
    let view = View::new(from, to, obstacles, tolerance);
    let [left, right] = [-90, 90].map(|turn| to.extreme((to.middle - from.middle).turned(turn)));
    let slack = view.tolerance + (right - left).length() / (2 * SLICES);
    let marks = (0..SLICES).map(|slice| left + (right - left).scaled(2 * slice + 1, 2 * SLICES));
    let surely = marks.clone().filter(|&mark| view.blocks(from.middle, mark, slack)).count();
    let maybe = marks.filter(|&mark| !view.clears(from.middle, mark, slack)).count();
    let share = |slices: usize| match slices as i64 {
        0 => Hidden::None,
        some if some < SLICES / 2 => Hidden::UnderHalf,
        _ => Hidden::HalfOrMore,
    };
    (share(surely), share(maybe))
}
