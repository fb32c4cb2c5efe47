//! Seeded random shapes, drawn again in floating point and measured by `geo`.
#![allow(clippy::disallowed_types)]

use geo::{BooleanOps, Contains, ConvexHull, Distance, Euclidean, Intersects, Length, Translate};
use provost_geometry::*;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// In thousandths of an inch, for shapes up to 7" across.
const BOUND: f64 = 10.0;

struct Random(Pcg32);

fn float(point: Point) -> geo::Coord {
    (f64::from(point.x), f64::from(point.y)).into()
}

fn ellipse(width: i32, depth: i32, ahead: i32) -> Vec<(f64, f64)> {
    let angles = (0..180).map(|step| f64::from(step * 2).to_radians());
    let (a, b) = (f64::from(width) / 2.0, f64::from(depth) / 2.0);
    angles.map(|it| (a * it.cos(), b * it.sin() + f64::from(ahead))).collect()
}

impl Random {
    fn new(seed: u64) -> Random {
        Random(Pcg32::new(seed, 1))
    }

    fn between(&mut self, low: i32, high: i32) -> i32 {
        low + (self.0.next_u32() % (high - low) as u32) as i32
    }

    fn point(&mut self, spread: i32) -> Point {
        Point::new(self.between(-spread, spread), self.between(-spread, spread))
    }

    fn shape(&mut self, spread: i32, largest: i32) -> (Footprint, geo::Polygon) {
        let (width, depth) = (self.between(800, largest), self.between(800, largest));
        let (x, y) = (f64::from(width) / 2.0, f64::from(depth) / 2.0);
        let (outline, corners) = match self.between(0, 4) {
            0 => (Outline::Round { across: width }, ellipse(width, width, 0)),
            1 => (Outline::Oval { width, depth }, ellipse(width, depth, 0)),
            2 => (Outline::Rectangle { width, depth }, vec![(x, y), (x, -y), (-x, -y), (-x, y)]),
            _ => (
                Outline::Flame { length: width + depth, tip: 250, end: width },
                [ellipse(250, 250, 125), ellipse(width, width, depth + width / 2)].concat(),
            ),
        };
        let (point, bearing) = (self.point(spread), self.between(0, 360));
        let (sin, cos) = f64::from(bearing).to_radians().sin_cos();
        let placed =
            |&(x, y): &(f64, f64)| float(point) + (x * cos + y * sin, y * cos - x * sin).into();
        let corners: geo::LineString = corners.iter().map(placed).collect();
        (outline.at(point, bearing), corners.convex_hull())
    }

    /// A star, which is usually concave.
    fn terrain(&mut self, spread: i32) -> (Polygon, geo::Polygon) {
        let centre = self.point(spread);
        let corners: Vec<Point> =
            (0..9).map(|it| centre.moved(it * 40, self.between(1_500, 8_000))).collect();
        let ring = corners.iter().map(|&it| float(it)).collect();
        (Polygon::new(&corners).unwrap(), geo::Polygon::new(ring, Vec::new()))
    }
}

#[track_caller]
fn assert_near(ours: i32, theirs: f64) {
    assert!((f64::from(ours) - theirs).abs() <= BOUND, "{ours} against {theirs}");
}

fn inside(area: &geo::Polygon, from: geo::Coord, to: geo::Coord) -> f64 {
    Euclidean.length(&area.clip(&geo::LineString::new(vec![from, to]).into(), false))
}

/// The least overlap of two convex shapes' shadows, over the normals of their edges.
fn depth(one: &geo::Polygon, other: &geo::Polygon) -> f64 {
    let overlap = |edge: geo::Line| {
        let along =
            |it: &geo::Coord| (it.x * edge.dy() - it.y * edge.dx()) / edge.dx().hypot(edge.dy());
        let ends = |shape: &geo::Polygon| {
            let all = shape.exterior().coords().map(along);
            all.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)))
        };
        let (one, other) = (ends(one), ends(other));
        (one.1 - other.0).min(other.1 - one.0)
    };
    one.exterior().lines().chain(other.exterior().lines()).map(overlap).fold(f64::MAX, f64::min)
}

#[test]
fn gaps_and_depths_agree() {
    let (mut random, mut overlaps) = (Random::new(1), 0);
    for _ in 0..400 {
        let ((one, a), (other, b)) = (random.shape(7_000, 7_000), random.shape(7_000, 7_000));
        let theirs = if a.intersects(&b) { -depth(&a, &b) } else { Euclidean.distance(&a, &b) };
        overlaps += usize::from(theirs < 0.0);
        assert_near(one.gap(&other), theirs);
        assert!(one.is_within(&other, one.gap(&other)));
        let (from, to) = (random.point(9_000), random.point(9_000));
        let point = geo::Point::from(float(from));
        let sign = if a.contains(&point) { -1.0 } else { 1.0 };
        assert_near(one.gap_to_point(from), sign * Euclidean.distance(&point, a.exterior()));
        let line = geo::Line::new(float(from), float(to));
        assert_near(one.gap_to_segment(from, to).max(0), Euclidean.distance(&line, &a));
    }
    assert!((50..350).contains(&overlaps), "{overlaps}");
}

#[test]
fn terrain_agrees() {
    let (mut random, mut within) = (Random::new(2), 0);
    for _ in 0..600 {
        let ((area, a), (shape, b)) = (random.terrain(1_000), random.shape(6_000, 2_500));
        assert_near(area.gap(&shape).max(0), Euclidean.distance(&a, &b));
        let inset =
            if a.contains(&b) { Euclidean.distance(a.exterior(), b.exterior()) } else { 0.0 };
        within += usize::from(inset > 0.0);
        assert_near(area.inset(&shape).max(0), inset);
        let (from, to) = (random.point(9_000), random.point(9_000));
        assert_eq!(area.contains(from), a.contains(&float(from)));
        assert_near(area.length_inside(from, to), inside(&a, float(from), float(to)));
    }
    assert!(within > 30, "{within}");
}

#[test]
fn a_slide_ends_at_the_distance_kept() {
    let (mut random, mut halted) = (Random::new(3), 0);
    for _ in 0..200 {
        let ((one, a), (other, b)) = (random.shape(9_000, 4_000), random.shape(9_000, 4_000));
        let bearing = one.point().bearing_to(other.point()) + random.between(-30, 30);
        let gone = one.slide(bearing, 12_000, [&other], 1_000);
        if one.gap(&other) > 1_100 && gone < 12_000 {
            let (sin, cos) = f64::from(bearing).to_radians().sin_cos();
            let moved = a.translate(f64::from(gone) * sin, f64::from(gone) * cos);
            assert_near(1_000, Euclidean.distance(&moved, &b));
            halted += 1;
        }
    }
    assert!(halted > 50, "{halted}");
}

#[test]
fn sure_answers_about_sight_are_right() {
    let (mut random, mut counts) = (Random::new(4), [0; 3]);
    for _ in 0..300 {
        let ((one, a), (other, b)) = (random.shape(16_000, 2_000), random.shape(16_000, 2_000));
        let areas = [random.terrain(8_000), random.terrain(8_000)];
        let obstacles =
            [0, 1].map(|it| Obstacle { outline: &areas[it].0, depth: 3_000 * it as i32 });
        let answer = sight(&one, &other, &obstacles, 125);
        counts[answer as usize] += 1;
        let rim = |shape: &geo::Polygon| -> Vec<geo::Coord> {
            let corners = &shape.exterior().0;
            corners.iter().copied().step_by(corners.len().div_ceil(30)).collect()
        };
        let open = |from: geo::Coord, to: geo::Coord| {
            !areas[0].1.intersects(&geo::Line::new(from, to))
                && inside(&areas[1].1, from, to) <= 3_000.0
        };
        let seen = rim(&a).iter().any(|&from| rim(&b).iter().any(|&to| open(from, to)));
        assert!(answer == Answer::Borderline || seen == (answer == Answer::Yes), "{answer:?}");
    }
    assert!(counts[0] > 50 && counts[1] < 25 && counts[2] > 50, "{counts:?}");
}
