//! The table's shapes as SVG paths, in hundredths of an inch and with y running up the page.

use provost_engine::geometry::{Outline, Point};

/// Provost's thousandths of an inch in one unit of a map.
const UNIT: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot(pub f64, pub f64);

impl From<Point> for Spot {
    fn from(point: Point) -> Spot {
        Spot(length(point.x), -length(point.y))
    }
}

impl std::fmt::Display for Spot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.0.round() as i64, self.1.round() as i64)
    }
}

impl Spot {
    fn moved(self, bearing: f64, distance: f64) -> Spot {
        let (sin, cos) = bearing.to_radians().sin_cos();
        Spot(self.0 + sin * distance, self.1 - cos * distance)
    }

    pub fn mean(all: impl ExactSizeIterator<Item = Spot>) -> Option<Spot> {
        let count = all.len() as f64;
        let sum = all.reduce(|sum, it| Spot(sum.0 + it.0, sum.1 + it.1))?;
        Some(Spot(sum.0 / count, sum.1 / count))
    }
}

pub fn length(thousandths: i32) -> f64 {
    f64::from(thousandths) / UNIT
}

pub fn line(from: impl Into<Spot>, to: impl Into<Spot>) -> String {
    format!("M{} {}", from.into(), to.into())
}

pub fn polygon(corners: impl IntoIterator<Item = Spot>) -> String {
    format!("M{}z", corners.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(" "))
}

pub fn cross(point: Point, size: f64) -> String {
    let at = Spot::from(point);
    [45.0, 135.0].map(|way| line(at.moved(way, size), at.moved(way, -size))).concat()
}

/// Half the width and the depth.
pub fn half(outline: Outline) -> Spot {
    let (width, depth) = match outline {
        Outline::Round { across } => (across, across),
        Outline::Oval { width, depth } | Outline::Rectangle { width, depth } => (width, depth),
        Outline::Flame { length, end, .. } => (end, length),
    };
    Spot(length(width) / 2.0, length(depth) / 2.0)
}

/// A base with a bearing has a line from its centre to its front.
pub fn path(outline: Outline, point: Point, bearing: Option<i32>) -> String {
    let (at, way, radii) = (Spot::from(point), f64::from(bearing.unwrap_or(0)), half(outline));
    let (front, back) = (at.moved(way, radii.1), at.moved(way, -radii.1));
    let shape = match outline {
        Outline::Flame { tip, .. } => return flame(at, way, radii, length(tip) / 2.0),
        // One arc that all but closes is the shortest way to write a circle.
        Outline::Round { .. } => format!("M{}a{radii} 0 1 0 1 0z", at.moved(0.0, radii.1)),
        Outline::Oval { .. } => {
            format!("M{front}A{radii} {way} 0 0 {back}A{radii} {way} 0 0 {front}")
        }
        Outline::Rectangle { .. } => {
            let corners = [(front, 90.0), (back, 90.0), (back, -90.0), (front, -90.0)];
            polygon(corners.map(|(middle, side)| middle.moved(way + side, radii.0)))
        }
    };
    if bearing.is_some() { shape + &line(at, front) } else { shape }
}

/// Two circles, and the tangents between them.
fn flame(from: Spot, way: f64, Spot(end, half_length): Spot, tip: f64) -> String {
    let tip = tip.min(end);
    let apart = (2.0 * half_length - end - tip).max(1.0);
    let side = 90.0 + ((end - tip) / apart).min(1.0).asin().to_degrees();
    let (near, far) = (from.moved(way, tip), from.moved(way, tip + apart));
    format!(
        "M{}L{}A{} 0 1 1 {}L{}z",
        near.moved(way - side, tip),
        far.moved(way - side, end),
        Spot(end, end),
        far.moved(way + side, end),
        near.moved(way + side, tip),
    )
}

#[test]
fn a_hull_that_faces_along_x_is_longer_across_the_page() {
    let hull = Outline::Rectangle { width: 2_000, depth: 4_000 };
    let drawn = path(hull, Point::new(10_000, 5_000), Some(90));
    assert_eq!(drawn, "M1200 -400 800 -400 800 -600 1200 -600zM1000 -500 1200 -500");
}
