//! What positions show of a move, an explosion or an objective.

use provost_engine::geometry::{Answer, Footprint, Point, Vicinity, connected};
use provost_engine::{Cx, Flow, Inches, ModelId, Moved, Muster, RuleId, UnitId, say};

use super::measure::is_difficult;
use super::scene::Batch;
use crate::Heresy;
use crate::core_rules::{CHARGES, MOVEMENT, OBJECTIVES, RESERVES, TERRAIN};
use crate::model::Is;
use crate::status::Status;

/// Where `meta marker N: (x, y)` puts an objective.
pub fn marker_at(muster: &Muster, marker: i32) -> Option<Point> {
    let (text, _) = muster.meta(&format!("marker {marker}"))?;
    let (x, y) = text.trim_matches(['(', ')', ' ']).split_once(',')?;
    Some(Point::new(Inches::parse(x.trim())?.0, Inches::parse(y.trim())?.0))
}

/// The fewest and the most of some models that are within a distance, allowing the tolerance.
pub fn count_within(
    cx: &Cx,
    models: &[Footprint],
    limit: Inches,
    gap: impl Fn(&Footprint) -> i32,
) -> (i32, i32) {
    models.iter().map(|model| cx.at_most(Inches(gap(model)), limit)).fold(
        (0, 0),
        |(least, most), answer| {
            (least + i32::from(answer == Answer::Yes), most + i32::from(answer != Answer::No))
        },
    )
}

impl Heresy {
    /// Applies a unit's `to:` line and its leaders' `to LEADER:` lines, and gives the longest move.
    pub(super) fn relocate(&self, cx: &mut Cx, unit: UnitId) -> Flow<Option<Moved>> {
        if cx.placed_cell(unit).is_none()
            && self.joiners.iter().all(|&it| cx.placed_cell(it).is_none())
        {
            return Ok(None);
        }
        let (leaders, mut longest) = (self.band_of_host(cx, unit), None::<Moved>);
        // A leader with no line of his own is lifted first, so that nobody overlaps where he was.
        for &leader in &leaders[1..] {
            if cx.facts().units_under(&provost_engine::TO).all(|named| named != leader) {
                cx.positions().unplace(leader);
            }
        }
        for member in leaders {
            let moved = if member == unit {
                cx.positions().move_to(unit)?
            } else {
                cx.positions().move_other(member)?
            };
            longest = longest.into_iter().chain(moved).max_by_key(|it| it.farthest);
        }
        Ok(longest)
    }

    /// Whether a model surely began or ended its move in difficult ground.
    pub(super) fn crossed_difficult_ground(&self, cx: &Cx, moved: &Moved) -> bool {
        let at = moved.before.iter().position(|it| it.0 == moved.model.index).unwrap_or(0);
        let ends = [&moved.before[at].1, &moved.after[at].1];
        let mut pieces = cx.muster.terrain().iter().filter(|piece| is_difficult(piece));
        pieces.any(|piece| {
            ends.iter().any(|model| piece.outline.gap(model) < -cx.muster.tolerance().0)
        })
    }

    /// Where a unit may end a move that isn't into combat.
    pub(super) fn check_standing(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        rule: RuleId,
        keep: i32,
    ) -> Flow {
        let Some(own) = cx.positions().footprints(unit).filter(|_| !self.any(cx, unit, Is::FLYER))
        else {
            return Ok(());
        };
        let (muster, tolerance) = (cx.muster, cx.muster.tolerance().0);
        let is_stuck = |model: &Footprint| {
            muster
                .terrain()
                .iter()
                .any(|it| it.is("impassable") && it.outline.gap(model) < -tolerance)
        };
        if let Some(&(index, _)) = own.iter().find(|it| is_stuck(&it.1)) {
            cx.faults()
                .breach(TERRAIN, say!("{} ends in impassable terrain", ModelId { unit, index }))?;
        }
        let vicinity = Vicinity::of(own.iter().map(|it| &it.1), Inches::whole(keep).0);
        let too_near = |theirs: provost_engine::Footprints| {
            own.iter().any(|ours| {
                theirs
                    .iter()
                    .any(|it| ours.1.is_within(&it.1, Inches::whole(keep).0 - tolerance - 1))
            })
        };
        for enemy in muster
            .units()
            .filter(|&it| muster[it].player != muster[unit].player && !self[it].can_be(Is::FLYER))
        {
            if cx.peek_near(enemy, vicinity).is_some_and(too_near)
                && cx.positions().footprints(enemy).is_some_and(too_near)
            {
                return cx
                    .faults()
                    .breach(rule, say!("{} ends within {}\" of {}", unit, keep, enemy));
            }
        }
        self.check_coherency(cx, unit)
    }

    /// A unit that can't regain coherency is Suppressed, which the log has to say.
    fn check_coherency(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let mut all: Vec<Footprint> = Vec::new();
        if self.host(cx, unit) != unit || self.has(cx, unit, Status::Routed) {
            return Ok(());
        }
        for member in self.band_of_host(cx, unit) {
            let Some(placed) = cx.positions().footprints(member) else { return Ok(()) };
            all.extend(placed.into_iter().map(|it| it.1));
        }
        let inches = if self.any(cx, unit, Is::SKIRMISH) { 3 } else { 2 };
        if connected(&all, Inches::whole(inches).0 + cx.muster.tolerance().0) {
            return Ok(());
        }
        if !cx.is_claimed(self[unit].statuses[Status::Suppressed as usize], 1) {
            cx.faults().hint(
                "if it couldn't regain coherency, it is Suppressed: add `=> UNIT suppressed`",
            );
            return cx.faults().gap(
                MOVEMENT,
                say!("{} ends with a gap of over {}\" between its models", unit, inches),
            );
        }
        self.gain(cx, unit, Status::Suppressed)
    }

    pub(super) fn check_deep_strike(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let Some(models) = cx.positions().footprints(unit) else { return Ok(()) };
        let most = Inches::whole(6).0 + cx.muster.tolerance().0;
        if !models.iter().any(|first| models.iter().all(|it| first.1.is_within(&it.1, most))) {
            cx.faults()
                .breach(RESERVES, say!("a Deep Strike lands within 6\" of its first model"))?;
        }
        Ok(())
    }

    /// A charge that is made ends in base contact.
    pub(super) fn close_in(&self, cx: &mut Cx, unit: UnitId, target: UnitId, made: bool) -> Flow {
        let moved = self.relocate(cx, unit)?;
        if let Some(moved) =
            moved.filter(|it| cx.at_most(it.farthest, Inches::whole(12)) == Answer::No)
        {
            cx.faults().breach_at(
                moved.place,
                CHARGES,
                say!("{} moves {}, more than any charge", moved.model, moved.farthest),
            )?;
        }
        let (ours, theirs) = (self.band(cx, unit), self.band(cx, target));
        let gaps: Option<Vec<Inches>> = ours
            .iter()
            .flat_map(|&a| theirs.iter().map(move |&b| (a, b)))
            .map(|(a, b)| cx.positions().distance(a, b))
            .collect();
        match gaps.and_then(|gaps| gaps.into_iter().min()) {
            Some(gap) if made && cx.at_most(gap, Inches(0)) == Answer::No => cx
                .faults()
                .gap(CHARGES, say!("{} ends {} short of base contact with {}", unit, gap, target)),
            _ => Ok(()),
        }
    }

    pub(super) fn check_blast_radius(
        &self,
        cx: &mut Cx,
        wreck: UnitId,
        caught: &[Batch],
        rule: RuleId,
    ) -> Flow {
        let Some(centre) = cx
            .positions()
            .footprint(ModelId { unit: wreck, index: 0 })
            .filter(|_| cx.muster[wreck].size() == 1)
        else {
            return Ok(());
        };
        for unit in cx.muster.units().filter(|&it| it != wreck && !self[it].can_be(Is::FLYER)) {
            let is_host = self.host(cx, unit) == unit;
            let Some(models) = self.whereabouts(cx, unit).filter(|_| is_host) else { continue };
            let (least, most) =
                count_within(cx, &models, Inches::whole(6), |model| model.gap(&centre));
            match caught.iter().any(|batch| batch.unit == unit) {
                true if most == 0 => {
                    cx.faults().gap(rule, say!("{} is over 6\" from the explosion", unit))?
                }
                false if least > 0 => {
                    cx.faults().gap(rule, say!("{} is within 6\" of the explosion", unit))?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Checks and completes the declared counts of models within 3" of a marker.
    pub(super) fn measure_marker(
        &self,
        cx: &mut Cx,
        marker: i32,
        near: &mut Vec<(UnitId, i32)>,
    ) -> Flow {
        let Some(centre) = marker_at(cx.muster, marker) else { return Ok(()) };
        for unit in cx.muster.units() {
            let is_host = self.host(cx, unit) == unit;
            let Some(models) = self.whereabouts(cx, unit).filter(|_| is_host) else { continue };
            let (least, most) =
                count_within(cx, &models, Inches::whole(3), |model| model.gap_to_point(centre));
            match near.iter().find(|it| it.0 == unit) {
                Some(&(_, stated)) if !(least..=most).contains(&stated) => {
                    cx.faults().breach(
                        OBJECTIVES,
                        say!(
                            "the positions put {} of {} at the marker, not {}",
                            most,
                            unit,
                            stated
                        ),
                    )?;
                }
                None if most > 0 => {
                    near.push((unit, most - cx.forks().option((most - least + 1) as usize) as i32))
                }
                _ => {}
            }
        }
        Ok(())
    }
}
