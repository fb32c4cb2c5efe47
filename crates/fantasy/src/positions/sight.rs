//! Arcs, sight, range and cover between two placed units.

use std::ops::RangeInclusive;

use provost_engine::geometry::{Answer, Footprint, Hidden, Obstacle, Polygon, hidden, sight};
use provost_engine::{Cx, Flow, Inches, Muster, RuleId, Terrain, UnitId, say};

use super::Footing;

/// The penalties to hit that cover may give.
pub struct Cover {
    /// What the terrain surely gives, up to what it may.
    pub by_terrain: RangeInclusive<i32>,
    /// The most that the players could fairly agree on.
    pub most: i32,
}

const HARD: i32 = 2;

fn penalty(piece: &Terrain) -> i32 {
    if piece.is("hard") || piece.is("blocking") { HARD } else { i32::from(piece.is("soft")) }
}

impl Footing {
    /// Whether it is in a piece of terrain or right behind it, and so looks out of it.
    fn holds(&self, outline: &Polygon, tolerance: i32) -> bool {
        self.hulls().iter().any(|it| outline.gap(it) <= tolerance)
    }

    /// Faults a target that is surely outside the front arc or out of sight.
    pub fn must_see(
        &self,
        cx: &mut Cx,
        theirs: &Footing,
        units: [UnitId; 2],
        rule: RuleId,
    ) -> Flow {
        let ([unit, target], tolerance) = (units, cx.muster.tolerance().0);
        if self.block.is_some_and(|it| it.faces(&theirs.bases, tolerance) == Answer::No) {
            return cx
                .faults()
                .breach(rule, say!("{} is outside the front arc of {}", target, unit));
        }
        let walls = cx.muster.terrain().iter().filter(|it| it.is("blocking")).map(|it| &it.outline);
        let walls: Vec<Obstacle> = walls
            .filter(|it| !self.holds(it, -tolerance) && !theirs.holds(it, -tolerance))
            .map(|outline| Obstacle { outline, depth: 0 })
            .collect();
        let marks = theirs.hulls();
        let is_blind = |eye: &Footprint| {
            marks.iter().all(|it| sight(eye, it, &walls, tolerance) == Answer::No)
        };
        let is_hidden = || self.hulls().iter().all(is_blind);
        if !walls.is_empty() && cx.muster.measure_once(("hidden", self, theirs), is_hidden) {
            cx.faults().breach(rule, say!("terrain hides {} from {}", target, unit))?;
        }
        Ok(())
    }

    /// The range from its nearest model, up to that from its farthest.
    pub fn ranges(&self, theirs: &Footing) -> RangeInclusive<Inches> {
        let each: Vec<Inches> = self
            .bases
            .iter()
            .map(|it| super::gap(std::slice::from_ref(it), &theirs.bases))
            .collect();
        each.iter().copied().min().unwrap_or_default()
            ..=each.iter().copied().max().unwrap_or_default()
    }

    pub fn cover(&self, cx: &mut Cx, theirs: &Footing, units: [UnitId; 2]) -> Cover {
        let (muster, tolerance) = (cx.muster, cx.muster.tolerance().0);
        let (least, likely, mut most) =
            muster.measure_once(("cover", self, theirs), || self.cover_by_terrain(muster, theirs));
        let is_between = |outline: &Polygon| self.is_screened(theirs, outline, tolerance);
        let screens = |other: UnitId| {
            let stands = (0..muster[other].size()).any(|it| cx.peek(cx.wounds(other).cell(it)) > 0);
            stands
                && cx
                    .peek_footprints(other)
                    .is_none_or(|all| all.iter().any(|it| is_between(&Polygon::from(&it.1))))
        };
        let is_declared = cx.facts().mentions(&crate::keys::COVER);
        if is_declared
            && (muster.terrain().is_empty()
                || muster.units().filter(|it| !units.contains(it)).any(screens))
        {
            most = HARD;
        }
        Cover { by_terrain: least..=likely, most }
    }

    /// Whether an outline may touch a line of fire. Each of those stays within the target's own
    /// size of a path to its centre.
    fn is_screened(&self, theirs: &Footing, outline: &Polygon, tolerance: i32) -> bool {
        let (ours, marks) = (self.hulls(), theirs.hulls());
        let mut pairs = ours.iter().flat_map(|eye| marks.iter().map(move |mark| (eye, mark)));
        pairs.any(|(eye, mark)| {
            let (width, depth) = super::block::size(mark.outline());
            outline.gap_to_path(eye, mark.point()) <= width.midpoint(depth) + tolerance
        })
    }

    /// The least, the likely and the most penalty. A unit is surely in cover if most of its models
    /// are half hidden from every shooter.
    fn cover_by_terrain(&self, muster: &Muster, theirs: &Footing) -> (i32, i32, i32) {
        let tolerance = muster.tolerance().0;
        let (mut least, mut likely, mut most) = (0, 0, 0);
        for piece in
            muster.terrain().iter().filter(|it| self.is_screened(theirs, &it.outline, tolerance))
        {
            // The players know what a piece of an unknown kind gives.
            most = most.max(if penalty(piece) == 0 { HARD } else { penalty(piece) });
            if self.holds(&piece.outline, tolerance) {
                continue;
            }
            let screen = [Obstacle { outline: &piece.outline, depth: 0 }];
            let crosses = |eye: &Footprint, mark: &Footprint| {
                piece.outline.length_inside(eye.point(), mark.point()) > 0
            };
            let is_hidden = |mark: &&Footprint| {
                self.bases.iter().all(|eye| crosses(eye, mark))
                    && self
                        .bases
                        .iter()
                        .all(|eye| hidden(eye, mark, &screen, tolerance).0 == Hidden::HalfOrMore)
            };
            if theirs.bases.iter().any(|mark| self.bases.iter().any(|eye| crosses(eye, mark))) {
                likely = likely.max(penalty(piece));
            }
            // Height is unknown, and a large model may stand clear of what hides its base.
            let is_small = theirs.bases.iter().all(|it| super::block::size(it.outline()).0 < LARGE);
            if is_small
                && likely > least
                && 2 * theirs.bases.iter().filter(is_hidden).count() > theirs.bases.len()
            {
                least = least.max(penalty(piece));
            }
        }
        (least, likely, most)
    }
}

/// The width of base from which a model may be taller than a wall or a hedge: 35mm.
const LARGE: i32 = 1378;
