//! Putting models on the table, moving them, and losing track of them.

use crate::Positions;
use provost_geometry::{Footprint, Outline, Point, Vicinity};

use super::{Footprints, Position, Stance, TO};
use crate::claim::Claim;
use crate::evidence::{Body, Value, slice};
use crate::muster::{ModelId, UnitId};
use crate::number::Inches;
use crate::play::{Ask, Code, Cx, Flow, Lack, NoteKind, Touch};
use crate::problem::Place;
use crate::rule::log_rules::{POSITIONS, STATE};
use crate::say;
use crate::say::Arg::Count;
use crate::table::{Basis, Cell, Row};

/// A move whose start and end are both known.
#[derive(Clone, Debug)]
pub struct Moved {
    /// The longest straight line that any model's centre went. A path may have been longer.
    pub farthest: Inches,
    /// The model that went that far.
    pub model: ModelId,
    /// The same models, in the same order, as `after`.
    pub before: Footprints,
    pub after: Footprints,
    /// The points of the `to:` line.
    pub place: Place,
}

impl Positions<'_, '_> {
    /// Moves the acting unit to its `to:` line, which has a point for each living model. It faults
    /// a base that is off the battlefield or on another; the game checks the rest.
    ///
    /// With no such line the unit is no longer placed. `None` also if it wasn't placed before, when
    /// [`Positions::footprints`] still gives where it ends.
    pub fn move_to(&mut self, unit: UnitId) -> Flow<Option<Moved>> {
        self.cx.move_by(unit, TO.by(POSITIONS).about(unit, true))
    }

    /// As [`Positions::move_to`], for another unit that the action moves. Its line is `to UNIT:`.
    pub fn move_other(&mut self, unit: UnitId) -> Flow<Option<Moved>> {
        self.cx.move_by(unit, TO.by(POSITIONS).about(unit, false))
    }

    /// Forgets where a unit is: it has left the table, or moved to nobody knows where.
    pub fn unplace(&mut self, unit: UnitId) {
        if let Some(position) = self.cx.layout.position(unit) {
            self.cx.reset(position.placed, false);
            self.cx.forget(position.lost);
            self.cx.clear(position.stances);
        }
    }

    /// As [`Positions::unplace`], where the players needn't know it. They then don't declare the facts
    /// that its position would show.
    pub fn lose_track_of(&mut self, unit: UnitId) {
        self.unplace(unit);
        self.cx
            .layout
            .position(unit)
            .into_iter()
            .for_each(|position| self.cx.reset(position.lost, true));
    }

    /// Puts a model where the rules say that it goes, unchecked. This places a unit of one; a
    /// larger unit has to be placed already.
    pub fn put(&mut self, model: ModelId, point: Point, bearing: Option<i32>) {
        let Some(position) = self.cx.layout.position(model.unit) else { return };
        if self.cx.muster[model.unit].size() == 1 {
            self.cx.reset(position.placed, true);
            self.cx.forget(position.lost);
            self.cx.clear(position.stances);
        }
        if self.cx.is(position.placed) {
            self.cx.stand(position.stances, model.index, Stance { point, bearing });
        }
    }
}

impl Cx<'_> {
    /// After play that can't be followed, and may have moved the unit.
    pub(crate) fn may_have_moved(&mut self, unit: UnitId) {
        let Some(position) = self.layout.position(unit) else { return };
        if self.may_be_set(position.placed) {
            self.positions().lose_track_of(unit);
        }
    }

    /// A unit of a complete log whose position is lost, if the action names it or looked for it.
    pub(crate) fn lost_position_read(&self) -> Option<UnitId> {
        if !self.muster.complete || self.header.is_boundary {
            return None;
        }
        let bystanders = slice(&self.evidence.values, &self.header.bystanders);
        self.muster.units().find(|&unit| {
            let Some(position @ Position { placed, lost, .. }) = self.layout.position(unit) else {
                return false;
            };
            let is_read = self.touch_of(placed.field).is_some_and(|touch| touch.is_read)
                || self.header.parties.iter().any(|party| party.0 == unit)
                || bystanders.iter().any(|value| value.unit() == Some(unit));
            is_read
                && (self.was_perhaps_set(lost)
                    || self.was_perhaps_set(placed) && self.is_anywhere(position)
                    || self.table.doubt(placed.field).is_some()
                    || self.was_perhaps_set(placed) && self.is_unknown(self.wounds(unit).first))
        })
    }

    /// Whether an earlier action may have left a unit's models anywhere, and this one hasn't set them down.
    pub(super) fn is_anywhere(&self, Position { stances, .. }: Position) -> bool {
        self.is_unknown(stances.first)
            && self.touch_of(stances.first.field).is_none_or(|touch| !touch.fixed)
    }

    fn was_perhaps_set(&self, cell: Cell) -> bool {
        let was_set = |touch: Touch| self.run.befores[touch.before] != 0;
        self.may_be_set(cell) || self.touch_of(cell.field).is_some_and(was_set)
    }

    fn stand(&mut self, row: Row, model: usize, stance: Stance) {
        (3 * model..).zip(stance.cells()).for_each(|(at, value)| self.set(row.cell(at), value));
    }

    fn move_by(&mut self, unit: UnitId, ask: Ask) -> Flow<Option<Moved>> {
        let (Some(position), Some((points, place))) =
            (self.layout.position(unit), self.facts().get(ask))
        else {
            self.positions().unplace(unit);
            return Ok(None);
        };
        let wounds = self.wounds(unit);
        let fitted = self.standing_with(self.peek_row(wounds)).len() == points.len();
        let standing = self.standing(unit);
        let is_guess = self.is_unknown(wounds.first);
        if points.len() != standing.len() {
            // The points count the models, so unlogged losses can't be supposed against them.
            if fitted && self.touch_of(wounds.first.field).is_some_and(|it| it.is_supposed) {
                return Err(self.impossible());
            }
            let (models, given) = (standing.len() as i32, points.len() as i32);
            let (models, given) = (Count(models, "model"), Count(given, "point"));
            let why = match is_guess {
                true => say!("this gives {}, and which of {} are left isn't known", given, unit),
                false => say!("{} has {}, but this gives {}", unit, models, given),
            };
            self.note(NoteKind::Assumed(Lack::Fact), POSITIONS, why, place);
            self.positions().lose_track_of(unit);
            return Ok(None);
        }
        let (before, old) =
            (self.positions().footprints(unit), self.peek_row(position.stances).to_vec());
        self.reset(position.placed, true);
        // The points go to the models that are guessed to be left, which may be the wrong ones.
        self.reset(position.lost, is_guess && self.muster[unit].size() > 1);
        self.clear(position.stances);
        for (&index, value) in standing.iter().zip(points) {
            let &Value::Point(point, bearing) = value else { continue };
            // Nobody writes down the turning of a round base, so its old bearing says nothing.
            let round =
                matches!(self.muster.base(ModelId { unit, index }), Some(Outline::Round { .. }));
            let kept = Stance::of(&old, index).filter(|_| !round).and_then(|it| it.bearing);
            self.stand(position.stances, index, Stance { point, bearing: bearing.or(kept) });
        }
        let after =
            self.drawn(unit, &standing, self.peek_row(position.stances)).unwrap_or_default();
        self.check_room(unit, &after, place)?;
        Ok(before.and_then(|before| {
            let gone = |(old, new): (&(usize, Footprint), &(usize, Footprint))| {
                (Inches(old.1.point().distance(new.1.point())), ModelId { unit, index: old.0 })
            };
            let (farthest, model) = before.iter().zip(&after).map(gone).max()?;
            Some(Moved { farthest, model, before, after, place })
        }))
    }

    fn check_room(&mut self, unit: UnitId, ours: &Footprints, place: Place) -> Flow {
        let tolerance = self.muster.tolerance().0;
        let insets = self.muster.battlefield().into_iter().flat_map(|table| {
            ours.iter().map(move |it| (table.inset(&it.1), ModelId { unit, index: it.0 }))
        });
        if let Some((inset, model)) = insets.min().filter(|it| it.0 < -tolerance) {
            let say = say!("{} is {} over the edge of the battlefield", model, Inches(-inset));
            return self.faults().breach_at(place, POSITIONS, say);
        }
        let vicinity = Vicinity::of(ours.iter().map(|it| &it.1), 0);
        for other in self.muster.units() {
            let overlap = |theirs: Footprints| {
                let mut pairs = ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b)));
                let (a, b) = pairs.find(|(a, b)| {
                    (unit, a.0) != (other, b.0) && a.1.is_within(&b.1, -tolerance - 1)
                })?;
                let (one, two) =
                    (ModelId { unit, index: a.0 }, ModelId { unit: other, index: b.0 });
                Some(say!("{} overlaps {} by {}", one, two, Inches(-a.1.gap(&b.1))))
            };
            if self.peek_near(other, vicinity).and_then(overlap).is_none()
                || self.is_yet_to_move(other)
            {
                continue;
            }
            if let Some(say) = self.positions().footprints(other).and_then(overlap) {
                return self.faults().breach_at(place, POSITIONS, say);
            }
        }
        Ok(())
    }

    /// Whether this action has a `to UNIT:` line that hasn't been applied.
    fn is_yet_to_move(&self, unit: UnitId) -> bool {
        let moved = self.layout.position(unit).and_then(|it| self.touch_of(it.placed.field));
        self.facts().units_under(&TO).any(|it| it == unit) && !moved.is_some_and(|it| it.fixed)
    }

    /// Plays `place UNIT`.
    pub(crate) fn place(&mut self, unit: UnitId) -> Flow {
        if self.layout.position(unit).is_none() {
            self.faults().hint("give each of its models a size, as in `base 32mm`");
            self.faults().unchecked(
                Lack::Characteristic,
                POSITIONS,
                say!("{} has a model with no base, so it can't be placed", unit),
            );
        }
        if self.turns().has_begun() && self.positions().is_placed(unit) {
            let say = say!("{} is already on the table, and play has started", unit);
            self.gap_at(Code::Foul, self.here(), STATE, say)?;
        } else if self.turns().has_begun() {
            self.forks().trust();
        }
        self.positions().move_to(unit).map(drop)
    }

    /// Where a unit lost some models and the log doesn't say which, the survivors may not be those
    /// that the default allocation left. No fault may then rest on where the unit is.
    pub(crate) fn doubt_unnamed_losses(&mut self) {
        for unit in self.muster.units().filter(|_| self.muster.ruleset.game.removed_at_zero) {
            let Some(position) = self.layout.position(unit) else { continue };
            let Some(touch) = self.touch_of(self.wounds(unit).first.field) else { continue };
            let (now, before) =
                (self.peek_row(self.wounds(unit)), &self.run.befores[touch.before..]);
            let fell = |&index: &usize| before[index] > 0 && now[index] == 0;
            let mut fallen = (0..now.len()).filter(fell).map(|index| ModelId { unit, index });
            let unnamed = fallen.any(|model| !self.names(model));
            if unnamed && self.peek(position.placed) != 0 && now.iter().any(|&left| left > 0) {
                self.widen(position.placed, Basis::Derived);
                self.reset(position.lost, true);
            }
        }
    }

    fn names(&self, model: ModelId) -> bool {
        let lists = |body: &Body| matches!(body, Body::Values(range) if slice(&self.evidence.values, range).contains(&Value::Model(model)));
        self.header.claims.iter().any(|it| it.1 == Claim::Wounds(model, 0))
            || self.details.iter().any(|detail| lists(&detail.body))
    }
}
