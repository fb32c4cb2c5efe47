//! The least that a move between two positions can have cost.

use provost_engine::geometry::{Answer, Point, Vicinity};
use provost_engine::{Cx, Flow, Inches, RuleId, UnitId, say};

use super::block::size;
use super::{Footing, footing, seems_placed};
use crate::Fantasy;

const CLEARANCE: Inches = Inches::whole(1);

/// A move whose start and end are both known.
pub struct Journey {
    start: Footing,
    end: Footing,
}

impl Footing {
    /// The mean of its models' centres, which goes no farther than the model that goes farthest.
    fn middle(&self) -> Point {
        let mean = |part: fn(Point) -> i32| {
            let sum: i64 = self.bases.iter().map(|it| i64::from(part(it.point()))).sum();
            (sum / self.bases.len() as i64) as i32
        };
        Point::new(mean(|it| it.x), mean(|it| it.y))
    }
}

impl Journey {
    /// From `start` to where the unit is now.
    pub fn since(cx: &mut Cx, unit: UnitId, start: Option<Footing>) -> Option<Journey> {
        let journey = Journey { start: start?, end: footing(cx, unit)? };
        (journey.start.bases.len() == journey.end.bases.len()).then_some(journey)
    }

    /// How far the middle of the unit went.
    pub fn shift(&self) -> Inches {
        Inches(self.start.middle().distance(self.end.middle()))
    }

    /// The least cost with no manoeuvre but wheels, which are paid for at the outer front corner.
    pub fn length(&self) -> Inches {
        let blocks = self.start.block.zip(self.end.block).filter(|_| self.end.bases.len() > 1);
        let Some((start, end)) = blocks else {
            // An unseen wheel swings the rear ranks farther than it costs, so the shortest way counts.
            let ways = self.start.bases.iter().zip(&self.end.bases);
            return Inches(ways.map(|it| it.0.point().distance(it.1.point())).min().unwrap_or(0));
        };
        let ways = start.front_corners().into_iter().zip(end.front_corners());
        Inches(ways.map(|(from, to)| from.distance(to)).max().unwrap_or(0))
    }

    /// Whether a block ends behind where it began, facing the same way.
    pub fn is_backward(&self, tolerance: Inches) -> bool {
        self.start.block.zip(self.end.block).is_some_and(|(start, end)| {
            start.bearing == end.bearing && start.offset_of(end.front).1 < -tolerance.0
        })
    }

    /// Faults a reform that isn't about the centre. A short rear rank blurs that by up to a base.
    pub fn stay(&self, cx: &mut Cx, unit: UnitId, rule: RuleId) -> Flow {
        let (_, depth) = size(self.end.bases[0].outline());
        if cx.at_most(self.shift(), Inches(depth)) == Answer::No {
            cx.faults().gap(
                rule,
                say!("{} reforms about its centre, but that moves {}", unit, self.shift()),
            )?;
        }
        Ok(())
    }

    /// Faults a move of more than a roll gave, allowing for any free wheel or pivot.
    pub fn keep_to(&self, cx: &mut Cx, unit: UnitId, inches: i32, rule: RuleId) -> Flow {
        let Some(block) = self.start.block else { return Ok(()) };
        let most = Inches::whole(inches);
        if cx.at_most(self.shift(), Inches(most.0.saturating_add(block.width + block.depth)))
            == Answer::No
        {
            cx.faults().gap(
                rule,
                say!("{} may move {}, but the positions make it {}", unit, most, self.shift()),
            )?;
        }
        Ok(())
    }
}

impl Fantasy {
    /// Makes one of the remaining moves, which ends 1" clear of every other unit.
    pub(crate) fn travel(&self, cx: &mut Cx, unit: UnitId, rule: RuleId) -> Flow<Option<Journey>> {
        let start = footing(cx, unit);
        self.relocate(cx, unit, true)?;
        let Some(end) = footing(cx, unit) else { return Ok(None) };
        let hulls = end.hulls();
        let vicinity = Vicinity::of(&hulls, CLEARANCE.0);
        for other in cx.muster.units().filter(|&it| it != unit) {
            let is_near = |base: &_| hulls.iter().any(|it| it.is_within(base, CLEARANCE.0));
            // A character moves up to a friend to join it.
            let may_join = self[unit].joined.is_some() && self[unit].player == self[other].player;
            if may_join
                || !seems_placed(cx, other)
                || !cx
                    .peek_near(other, vicinity)
                    .is_some_and(|all| all.iter().any(|it| is_near(&it.1)))
            {
                continue;
            }
            let Some(theirs) = footing(cx, other) else { continue };
            // A unit that a combat left closer than that may stay so. An overlap is already faulted.
            let least = start.as_ref().map_or(CLEARANCE, |it| it.gap(&theirs).min(CLEARANCE));
            let (gap, tolerance) = (end.gap(&theirs), cx.muster.tolerance().0);
            let overlaps = end.bases.iter().any(|it| it.nearest(&theirs.bases) < Some(-tolerance));
            if !overlaps && cx.at_most(least, gap) == Answer::No {
                cx.faults().gap(
                    rule,
                    say!("{} ends {} from {}, and has to keep 1\" away", unit, gap, other),
                )?;
                break;
            }
        }
        Ok(Journey::since(cx, unit, start))
    }
}
