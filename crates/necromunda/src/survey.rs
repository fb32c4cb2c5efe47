//! What a flat table shows. Whatever hangs on a height or a model's pose is borderline.

use provost_engine::geometry::{
    self, Answer, Footprint, Hidden, Obstacle, Outline, Point, Polygon,
};
use provost_engine::{Muster, Terrain};

/// In the thousandths that positions are kept in.
pub const INCH: i32 = 1_000;

/// Whether it is too tall to see over, and too solid to stand in.
fn is_solid(terrain: &Terrain) -> bool {
    (terrain.is("wall") || terrain.is("solid"))
        && !["low", "partial", "full", "cover"].iter().any(|word| terrain.is(word))
}

pub fn walls(muster: &Muster) -> impl Iterator<Item = &Terrain> {
    muster.terrain().iter().filter(|it| is_solid(it))
}

fn obstacles<'a>(terrain: impl IntoIterator<Item = &'a Terrain>) -> Vec<Obstacle<'a>> {
    terrain.into_iter().map(|it| Obstacle { outline: &it.outline, depth: 0 }).collect()
}

/// Whether a piece may touch some line between two bases. It spares most of the work of sight.
fn is_near(muster: &Muster, piece: &Terrain, from: &Footprint, to: &Footprint) -> bool {
    let width = radius(from).max(radius(to)) + 2 * muster.tolerance().0 + INCH / 10;
    piece.outline.gap_to_path(&dot(from.point()), to.point()) <= width
}

pub fn dot(point: Point) -> Footprint {
    Outline::Round { across: 0 }.at(point, 0)
}

/// The distance from a base's centre to its farthest edge, or a little more.
pub fn radius(base: &Footprint) -> i32 {
    match base.outline() {
        Outline::Round { across } => across / 2,
        Outline::Oval { width, depth } => width.max(depth) / 2,
        Outline::Rectangle { width, depth } => width / 2 + depth / 2,
        Outline::Flame { length, .. } => length,
    }
}

pub fn within(muster: &Muster, one: &Footprint, other: &Footprint, limit: i32) -> Answer {
    Answer::at_most(one.gap(other), limit, muster.tolerance().0)
}

pub fn sight(muster: &Muster, from: &Footprint, to: &Footprint) -> Answer {
    muster.measure_once(("sight", from, to), || {
        let walls = obstacles(walls(muster).filter(|it| is_near(muster, it, from, to)));
        geometry::sight(from, to, &walls, muster.tolerance().0)
    })
}

/// Whether any of a base is in the 90 degrees that a fighter faces.
pub fn in_arc(muster: &Muster, from: &Footprint, bearing: i32, to: &Footprint) -> Answer {
    Answer::at_most(Polygon::arc(from.point(), bearing, 45).gap(to), 0, muster.tolerance().0)
}

/// The least and the most cover that terrain could give: 0 for none, 1 partial and 2 full.
pub fn cover(muster: &Muster, from: &Footprint, to: &Footprint) -> (i32, i32) {
    muster.measure_once(("cover", from, to), || measure_cover(muster, from, to))
}

fn measure_cover(muster: &Muster, from: &Footprint, to: &Footprint) -> (i32, i32) {
    let tolerance = muster.tolerance().0;
    let hides = |it: &[Obstacle]| {
        let grade = |share| i32::from(share > Hidden::None) + i32::from(share > Hidden::UnderHalf);
        let (least, most) = geometry::hidden(from, to, it, tolerance);
        (grade(least), grade(most))
    };
    let near = muster.terrain().iter().filter(|it| is_near(muster, it, from, to));
    let (solid, low): (Vec<_>, Vec<_>) = near.partition(|it| is_solid(it));
    let (mut least, mut most) = if solid.is_empty() { (0, 0) } else { hides(&obstacles(solid)) };
    for piece in low.into_iter().filter(|it| !it.is("open")) {
        let (surely, maybe) = hides(&obstacles([piece]));
        let height = if piece.is("full") { 2 } else { i32::from(piece.is("partial")) };
        // A fighter may shoot over what it stands at, and over a low thing far from the target.
        if piece.outline.gap(from) > INCH + tolerance && piece.outline.gap(to) < INCH {
            least = least.max(surely.min(height));
        }
        most = (most + if height == 0 { 2 * maybe } else { maybe.min(height) }).min(2);
    }
    (least, most)
}

/// Whether something that starts at one shape reaches another, past the walls.
fn reaches(muster: &Muster, from: &Footprint, to: &Footprint) -> Answer {
    muster.measure_once(("reach", from, to), || measure_reach(muster, from, to))
}

fn measure_reach(muster: &Muster, from: &Footprint, to: &Footprint) -> Answer {
    let walls = obstacles(walls(muster).filter(|it| is_near(muster, it, from, to)));
    if walls.is_empty() {
        return Answer::Yes;
    }
    match geometry::hidden(from, to, &walls, muster.tolerance().0).1 {
        Hidden::None => Answer::Yes,
        _ => sight(muster, from, to).min(Answer::Borderline),
    }
}

/// The flame template, pointing straight out from a base.
pub fn flame(muster: &Muster, firer: &Footprint, bearing: i32) -> Footprint {
    muster.flame().at(firer.edge_point(bearing), bearing)
}

/// Whether a template or marker that spreads from `source` hits a base. It may lie `slack` away
/// from where it is drawn.
pub fn under(
    muster: &Muster,
    (shape, source): (&Footprint, &Footprint),
    slack: i32,
    base: &Footprint,
) -> Answer {
    match Answer::at_most(shape.gap(base), 0, muster.tolerance().0.saturating_add(slack)) {
        Answer::No => Answer::No,
        // A marker that may lie well off may also lie on the other side of a wall.
        touches if slack > INCH / 4 && walls(muster).any(|it| it.outline.gap(shape) <= slack) => {
            touches.min(Answer::Borderline)
        }
        touches => touches.min(reaches(muster, source, base)),
    }
}

/// How far off a line of this length may end, when its bearing is rounded to a degree.
pub fn sway(length: i32) -> i32 {
    length / 110
}

/// Where a marker stops; `None` if it meets a wall, which the players judge.
pub fn scattered(muster: &Muster, from: Point, bearing: i32, length: i32) -> Option<Point> {
    let to = match muster.battlefield() {
        Some(table) => table.moved(from, bearing, length),
        None => from.moved(bearing, length),
    };
    let clear = |it: &Terrain| it.outline.gap_to_path(&dot(from), to) > muster.tolerance().0;
    walls(muster).all(clear).then_some(to)
}

/// Whether a base is within 1" of the line of fire. The line may end anywhere on the two bases, and
/// the rules don't say whether it counts beside the shooter or past the target.
pub fn in_line(muster: &Muster, from: &Footprint, to: &Footprint, base: &Footprint) -> Answer {
    let (start, end) = (from.point(), to.point());
    let (length, gap) = (start.distance(end), base.gap_to_segment(start, end));
    let slack = radius(from).max(radius(to)) + muster.tolerance().0;
    let along = |point: Point| point.distance(base.point());
    if along(start) >= length && gap > INCH + slack {
        let on = |from: i32, to: i32| {
            let step = (i64::from(to) - i64::from(from)) * i64::from(along(end));
            to.saturating_add((step / i64::from(length.max(1))) as i32)
        };
        let onward = Point::new(on(start.x, end.x), on(start.y, end.y));
        let near = Answer::at_most(base.gap_to_segment(end, onward), INCH, 3 * slack);
        return near.min(Answer::Borderline);
    }
    let between = along(start).max(along(end)) < length && base.gap(from) > INCH;
    match Answer::at_most(gap, INCH, slack) {
        Answer::Yes if between => reaches(muster, from, base).max(Answer::Borderline),
        near => near.min(Answer::Borderline),
    }
}
