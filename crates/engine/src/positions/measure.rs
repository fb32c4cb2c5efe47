//! Reading positions, and judging measurements with the tolerance.

use provost_geometry::{Answer, Footprint, Point, Vicinity};

use super::{Footprints, Stance};
use crate::evidence::Value;
use crate::muster::{ModelId, UnitId};
use crate::number::Inches;
use crate::play::{Ask, Cx, Flow};
use crate::problem::Place;
use crate::rule::RuleId;
use crate::say;
use crate::table::{Cell, Row};

/// Where the models stand, and how a procedure measures and moves them.
pub struct Positions<'c, 'a> {
    pub(crate) cx: &'c mut Cx<'a>,
}

impl<'a> Cx<'a> {
    #[inline]
    pub fn positions(&mut self) -> Positions<'_, 'a> {
        Positions { cx: self }
    }
}

impl Positions<'_, '_> {
    /// Whether the unit has a position. In a partial log an unlogged move may have ended that.
    pub fn is_placed(&mut self, unit: UnitId) -> bool {
        let Some(position) = self.cx.layout.position(unit) else { return false };
        // Where it may stand anywhere, nothing can be measured from it.
        self.cx.is(position.placed) && !self.cx.is_anywhere(position)
    }

    /// The unit's living models; `None` if it isn't placed. Where the game doesn't remove models at
    /// 0 wounds, they stay until [`Positions::unplace`].
    pub fn footprints(&mut self, unit: UnitId) -> Option<Footprints> {
        let stances = self.cx.layout.position(unit).filter(|_| self.is_placed(unit))?.stances;
        let standing = self.cx.standing(unit);
        self.cx.row(stances);
        self.cx.drawn(unit, &standing, self.cx.peek_row(stances))
    }

    /// The models that stood before this action, where they stood.
    pub fn footprints_before(&mut self, unit: UnitId) -> Option<Footprints> {
        let stances =
            self.cx.layout.position(unit).filter(|it| self.cx.before(it.placed) != 0)?.stances;
        if self.cx.is_unknown(stances.first) {
            return None;
        }
        let wounds = self.cx.row_before(self.cx.wounds(unit)).to_vec();
        let stances = self.cx.row_before(stances).to_vec();
        self.cx.drawn(unit, &self.cx.standing_with(&wounds), &stances)
    }

    /// Where one model stands, or stood when it fell.
    pub fn footprint(&mut self, model: ModelId) -> Option<Footprint> {
        let Stance { point, bearing } = self.cx.stance(model)?;
        Some(self.cx.muster.draw(self.cx.muster.base(model)?, point, bearing.unwrap_or(0)))
    }

    /// The model's bearing, if the log gives one. Without one its footprint faces 0, which is good
    /// for gaps, but no arc may rest on it.
    pub fn facing(&mut self, model: ModelId) -> Option<i32> {
        self.cx.stance(model)?.bearing
    }

    /// The gap between the nearest living models of two units; 0 if they touch or overlap.
    pub fn distance(&mut self, one: UnitId, other: UnitId) -> Option<Inches> {
        self.cx.layout.position(other)?;
        let (ours, theirs) = (self.footprints(one)?, self.footprints(other)?);
        let gaps = ours.iter().filter_map(|it| it.1.nearest(theirs.iter().map(|it| &it.1)));
        Some(Inches(gaps.min()?.max(0)))
    }

    /// Settles an answer. A borderline one is the players' call, and `usual` is tried first.
    pub fn decide(&mut self, answer: Answer, usual: bool) -> bool {
        match answer {
            Answer::Borderline => usual == (self.cx.forks().option(2) == 0),
            sure => sure == Answer::Yes,
        }
    }

    /// [`Cx::at_most`] and [`Positions::decide`] together, for a measurement that changes the dice. For a
    /// plain limit, fault only `Answer::No`, which needs no fork.
    pub fn within(&mut self, measured: Inches, limit: Inches) -> bool {
        self.decide(self.cx.at_most(measured, limit), measured <= limit)
    }

    /// Faults a declared length that is further from the measured one than the tolerance.
    pub fn agree(
        &mut self,
        declared: Inches,
        measured: Inches,
        place: Place,
        rule: RuleId,
    ) -> Flow {
        if self.cx.at_most(declared, measured) == Answer::Borderline {
            return Ok(());
        }
        self.cx.faults().breach_at(
            place,
            rule,
            say!("the positions make this {}, not {}", measured, declared),
        )
    }
}

impl Cx<'_> {
    /// What [`Game::reach`](crate::Game::reach) must list for each unit that an action may move.
    pub fn placed_cell(&self, unit: UnitId) -> Option<Cell> {
        Some(self.layout.position(unit)?.placed)
    }

    /// As [`Positions::footprints`], at their likeliest and opening no doubt. Use it to pass over units
    /// that are far away. No fault may rest on it.
    pub fn peek_footprints(&self, unit: UnitId) -> Option<Footprints> {
        let stances = self.layout.position(unit).filter(|it| self.peek(it.placed) != 0)?.stances;
        let standing = self.standing_with(self.peek_row(self.wounds(unit)));
        self.drawn(unit, &standing, self.peek_row(stances))
    }

    /// As [`Cx::peek_footprints`], but also `None` for most units that are outside the vicinity.
    pub fn peek_near(&self, unit: UnitId, vicinity: Option<Vicinity>) -> Option<Footprints> {
        let (row, vicinity) = (self.peek_row(self.layout.position(unit)?.stances), vicinity?);
        let is_near = |index: usize| {
            let standing = Stance::of(row, index).zip(self.muster.base(ModelId { unit, index }));
            standing.is_some_and(|(stance, base)| vicinity.may_touch(base, stance.point))
        };
        (0..self.muster[unit].size()).any(is_near).then(|| self.peek_footprints(unit))?
    }

    /// Whether a measurement is within a limit, or borderline by the ruleset's tolerance.
    pub fn at_most(&self, measured: Inches, limit: Inches) -> Answer {
        Answer::at_most(measured.0, limit.0, self.muster.tolerance().0)
    }

    /// The first point of a detail such as a marker's centre, with any bearing.
    pub fn point(&self, ask: Ask) -> Option<(Point, Option<i32>, Place)> {
        match self.facts().get(ask)? {
            (&[Value::Point(point, bearing), ..], place) => Some((point, bearing, place)),
            _ => None,
        }
    }

    fn stance(&mut self, model: ModelId) -> Option<Stance> {
        let position =
            self.layout.position(model.unit).filter(|_| self.positions().is_placed(model.unit))?;
        Stance::of(self.row(position.stances), model.index)
    }

    pub(super) fn standing(&mut self, unit: UnitId) -> Vec<usize> {
        if self.muster.ruleset.game.removed_at_zero {
            self.row(self.wounds(unit));
        }
        self.standing_with(self.peek_row(self.wounds(unit)))
    }

    pub(super) fn standing_with(&self, wounds: &[i32]) -> Vec<usize> {
        let stays = !self.muster.ruleset.game.removed_at_zero;
        (0..wounds.len()).filter(|&index| stays || wounds[index] > 0).collect()
    }

    pub(super) fn peek_row(&self, row: Row) -> &[i32] {
        &self.table.values[row.first.at as usize..][..row.len as usize]
    }

    pub(super) fn drawn(&self, unit: UnitId, models: &[usize], row: &[i32]) -> Option<Footprints> {
        let mut drawn = Vec::with_capacity(models.len());
        for &index in models {
            let Stance { point, bearing } = Stance::of(row, index)?;
            let base = self.muster.base(ModelId { unit, index })?;
            drawn.push((index, self.muster.draw(base, point, bearing.unwrap_or(0))));
        }
        Some(drawn)
    }
}
