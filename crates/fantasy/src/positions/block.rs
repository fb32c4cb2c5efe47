//! The rectangle that a unit stands in.

use provost_engine::geometry::{Answer, Corners, Footprint, Outline, Point, Side};

/// The length of a direction when it is used as a unit.
const SCALE: i32 = 1 << 28;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    /// The middle of its front edge.
    pub front: Point,
    pub bearing: i32,
    pub width: i32,
    pub depth: i32,
}

/// A base's width and depth.
pub fn size(base: Outline) -> (i32, i32) {
    match base {
        Outline::Round { across } => (across, across),
        Outline::Oval { width, depth } | Outline::Rectangle { width, depth } => (width, depth),
        Outline::Flame { length, end, .. } => (end, length),
    }
}

impl Block {
    /// The least block around bases that all face one way.
    pub fn around(bases: &[Footprint]) -> Option<Block> {
        let first = bases.first()?;
        let origin = Block { front: first.point(), bearing: first.bearing(), width: 0, depth: 0 };
        let (mut left, mut right, mut back, mut ahead) = (0, 0, 0, 0);
        for base in bases {
            let ((x, y), (width, depth)) = (origin.offset_of(base.point()), size(base.outline()));
            (left, right) = (left.min(x - width / 2), right.max(x + width / 2));
            (back, ahead) = (back.min(y - depth / 2), ahead.max(y + depth / 2));
        }
        let front = origin.at(left.midpoint(right), ahead);
        Some(Block { front, width: right - left, depth: ahead - back, ..origin })
    }

    /// The point so far to the right of its front, and so far ahead.
    pub fn at(&self, right: i32, ahead: i32) -> Point {
        self.front.moved(self.bearing + 90, right).moved(self.bearing, ahead)
    }

    /// The inverse of [`Block::at`].
    pub fn offset_of(&self, point: Point) -> (i32, i32) {
        let way = Point::default().moved(self.bearing, SCALE);
        let (sin, cos) = (i64::from(way.x), i64::from(way.y));
        let x = i64::from(point.x) - i64::from(self.front.x);
        let y = i64::from(point.y) - i64::from(self.front.y);
        let length = |it: i64| (it / i64::from(SCALE)).clamp(-1 << 28, 1 << 28) as i32;
        (length(x * cos - y * sin), length(x * sin + y * cos))
    }

    pub fn centre(&self) -> Point {
        self.at(0, -self.depth / 2)
    }

    pub fn front_corners(&self) -> [Point; 2] {
        [-1, 1].map(|side| self.at(side * self.width / 2, 0))
    }

    pub fn footprint(&self) -> Footprint {
        Outline::Rectangle { width: self.width, depth: self.depth }.at(self.centre(), self.bearing)
    }

    /// Whether any part of any of the shapes is in its front arc.
    pub fn faces(&self, shapes: &[Footprint], tolerance: i32) -> Answer {
        let arc = self.footprint().zone(Side::Front, Corners::Mitred);
        let gap = shapes.iter().map(|it| arc.gap(it)).min();
        gap.map_or(Answer::No, |gap| Answer::at_most(gap, 0, tolerance))
    }

    /// Those of its bases that are in the front rank.
    pub fn front_rank(&self, bases: &[Footprint]) -> Vec<Footprint> {
        let leads = |it: &&Footprint| -self.offset_of(it.point()).1 < size(it.outline()).1;
        bases.iter().filter(leads).cloned().collect()
    }

    /// Its sides whose zones may hold most of a charger's front rank, the likeliest first.
    pub fn sides_open_to(&self, rank: &[Footprint], tolerance: i32) -> Vec<Side> {
        let own = self.footprint();
        let zones: Vec<_> =
            rank.iter().map(|it| own.sides(it, Corners::Mitred, tolerance)).collect();
        let touching = |side: Side| zones.iter().filter(move |it| it.iter().any(|it| it.0 == side));
        let wholly = Side::ALL.map(|side| touching(side).filter(|it| it.len() == 1).count());
        let most = wholly.into_iter().fold(1, usize::max);
        let mut sides = Side::ALL.to_vec();
        sides.retain(|&side| touching(side).count() >= most);
        sides.sort_by_cached_key(|&side| {
            let zone = own.zone(side, Corners::Mitred);
            rank.iter().filter(|it| !zone.contains(it.point())).count()
        });
        sides
    }
}

/// Models on like bases, side by side, with a short rear rank centred.
#[derive(Clone, Copy, Debug)]
pub struct Ranks {
    pub base: Outline,
    pub files: i32,
    pub models: i32,
}

impl Ranks {
    pub fn block(&self, front: Point, bearing: i32) -> Block {
        let ((width, depth), files) = (size(self.base), self.files.min(self.models).max(1));
        let ranks = (self.models + files - 1) / files;
        let times = |length: i32, count: i32| length.saturating_mul(count).min(SCALE);
        Block { front, bearing, width: times(width, files), depth: times(depth, ranks) }
    }

    /// Each model's base, rank by rank from the left.
    pub fn bases(&self, front: Point, bearing: i32) -> Vec<Footprint> {
        let (block, files) = (self.block(front, bearing), self.files.max(1));
        let (width, depth) = size(self.base);
        let halves = |length: i32, count: i32| length.saturating_mul(count) / 2;
        let base = |place: i32| {
            let (rank, file) = (place / files, place % files);
            let abreast = files.min(self.models - rank * files);
            let (right, back) =
                (halves(width, 2 * file + 1 - abreast), halves(depth, 2 * rank + 1));
            self.base.at(block.at(right, -back), bearing)
        };
        (0..self.models).map(base).collect()
    }
}
