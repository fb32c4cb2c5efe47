//! Distances and sight, as the log declares them or as the positions give them.

use provost_engine::geometry::{Answer, Footprint, Obstacle, Polygon, sight};
use provost_engine::{Ask, Cx, Flow, Inches, Muster, Party, Terrain, UnitId};

use crate::Heresy;
use crate::core_rules::SHOOTING;
use crate::model::{Is, NONE};
use crate::vocabulary::Value;

/// A distance between two units.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub inches: Inches,
    /// Whether it comes from the positions, and so has their tolerance.
    pub is_measured: bool,
}

impl Gap {
    /// A declared length is rounded up to whole inches; a borderline measured one is either.
    pub fn is_over(self, cx: &mut Cx, limit: i32) -> bool {
        match self.is_measured {
            true => !cx.positions().within(self.inches, Inches::whole(limit)),
            false => self.inches.rounded_up() > limit,
        }
    }

    /// The length, or for a measured one either end of its tolerance.
    pub fn either_way(self, cx: &mut Cx) -> Inches {
        let slack = if self.is_measured { cx.muster.tolerance().0 } else { 0 };
        let ends = [0, -slack, slack].map(|by| Inches(self.inches.0 + by));
        let is_plain = ends[1].rounded_up() == ends[2].rounded_up();
        ends[if is_plain { 0 } else { cx.forks().option(3) }]
    }
}

/// The cover save that a piece of terrain gives.
pub fn cover_of(piece: &Terrain) -> i32 {
    [("heavy", 4), ("medium", 5), ("light", 6)]
        .into_iter()
        .find(|it| piece.is(it.0))
        .map_or(NONE, |it| it.1)
}

pub fn is_difficult(piece: &Terrain) -> bool {
    cover_of(piece) < NONE || piece.is("difficult") || piece.is("dangerous")
}

/// Whether one model sees another. A model in heavy terrain sees out of it, and is seen.
pub fn sees(muster: &Muster, from: &Footprint, to: &Footprint, hulls: &[Polygon]) -> Answer {
    let tolerance = muster.tolerance().0;
    let touches =
        |piece: &Terrain| [from, to].into_iter().any(|model| piece.outline.gap(model) <= tolerance);
    let terrain = muster.terrain().iter().filter_map(|piece| {
        let depth = match () {
            () if piece.is("medium") => Inches::whole(3).0,
            () if piece.is("blocking") || piece.is("heavy") && !touches(piece) => 0,
            () => return None,
        };
        Some(Obstacle { outline: &piece.outline, depth })
    });
    let obstacles: Vec<Obstacle> =
        terrain.chain(hulls.iter().map(|outline| Obstacle { outline, depth: 0 })).collect();
    if obstacles.is_empty() { Answer::Yes } else { sight(from, to, &obstacles, tolerance) }
}

/// The best answer for any of some models; it stops at the first that is `enough`.
pub fn any_of<'a>(
    models: impl IntoIterator<Item = &'a Footprint>,
    enough: Answer,
    ask: impl Fn(&Footprint) -> Answer,
) -> Answer {
    let mut best = Answer::No;
    for model in models {
        best = best.max(ask(model));
        if best >= enough {
            break;
        }
    }
    best
}

impl Heresy {
    /// Where the models of a unit and of its leaders stood when the action began, if all are placed.
    pub(crate) fn whereabouts(&self, cx: &mut Cx, unit: UnitId) -> Option<Vec<Footprint>> {
        cx.placed_cell(unit)?;
        let mut all = Vec::new();
        for member in self.band(cx, unit) {
            all.extend(cx.positions().footprints_before(member)?.into_iter().map(|it| it.1));
        }
        Some(all)
    }

    pub(crate) fn measured(&self, cx: &mut Cx, one: UnitId, other: UnitId) -> Option<Gap> {
        let (ours, theirs) = (self.whereabouts(cx, one)?, self.whereabouts(cx, other)?);
        let nearest = || ours.iter().filter_map(|model| model.nearest(&theirs)).min();
        let nearest = cx.muster.measure_once(("nearest", &ours, &theirs), nearest)?;
        Some(Gap { inches: Inches(nearest.max(0)), is_measured: true })
    }

    /// The distance between two units' nearest models. A declared one has to agree with the positions.
    pub(crate) fn distance(
        &self,
        cx: &mut Cx,
        ask: Ask,
        one: UnitId,
        other: UnitId,
    ) -> Flow<Option<Gap>> {
        let (declared, measured) = (cx.facts().length(ask), self.measured(cx, one, other));
        if let (Some((declared, place)), Some(measured)) = (declared, measured) {
            // Players round a length up to whole inches, as the rules do.
            let rounded = [0, -1, 1]
                .map(|by| Inches(measured.inches.0 + by * cx.muster.tolerance().0).rounded_up());
            if !rounded.into_iter().any(|whole| declared == Inches::whole(whole)) {
                cx.positions().agree(declared, measured.inches, place, SHOOTING)?;
            }
        }
        Ok(measured.or(declared.map(|(inches, _)| Gap { inches, is_measured: false })))
    }

    /// A distance to a unit as its rules make it seem to an enemy.
    #[inline]
    pub(crate) fn apparent(
        &self,
        cx: &mut Cx,
        inches: Inches,
        unit: Party,
        enemy: Party,
    ) -> Inches {
        let more =
            cx.rules().value(Value::ApparentDistance, 0, &self.context().of(unit).against(enemy));
        Inches(inches.0.saturating_add(Inches::whole(more).0))
    }

    pub(crate) fn is_surely_hidden(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> bool {
        let muster = cx.muster;
        if muster.terrain().is_empty()
            || self.any(cx, unit, Is::FLYER)
            || self.any(cx, target, Is::FLYER)
        {
            return false;
        }
        let Some((ours, theirs)) = self.whereabouts(cx, unit).zip(self.whereabouts(cx, target))
        else {
            return false;
        };
        let looks = |from: &Footprint| {
            any_of(&theirs, Answer::Borderline, |to| sees(muster, from, to, &[]))
        };
        let is_hidden = || any_of(&ours, Answer::Borderline, looks) == Answer::No;
        muster.measure_once(("hidden", &ours, &theirs), is_hidden)
    }

    /// Whether some model has a clear line even past every other vehicle's hull.
    pub(crate) fn is_surely_seen(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> bool {
        let Some((ours, theirs)) = self.whereabouts(cx, unit).zip(self.whereabouts(cx, target))
        else {
            return false;
        };
        let (muster, mut hulls) = (cx.muster, Vec::new());
        let blocks = |other: UnitId| self[other].blocks_sight;
        for other in
            muster.units().filter(|&other| other != unit && other != target && blocks(other))
        {
            let is_about = cx.survives(other) && !cx.is(self[other].in_reserve);
            let Some(placed) = cx.positions().footprints(other).or((!is_about).then(Vec::new))
            else {
                return false;
            };
            hulls.extend(placed.into_iter().map(|it| it.1));
        }
        let is_seen = || {
            let hulls: Vec<Polygon> = hulls.iter().map(Polygon::from).collect();
            let looks = |from: &Footprint| {
                any_of(&theirs, Answer::Yes, |to| sees(muster, from, to, &hulls))
            };
            any_of(&ours, Answer::Yes, looks) == Answer::Yes
        };
        !muster.terrain().is_empty()
            && muster.measure_once(("seen", &ours, &theirs, &hulls), is_seen)
    }

    /// Forgets where a unit and its leaders are.
    pub(crate) fn take_off_the_table(&self, cx: &mut Cx, unit: UnitId) {
        if cx.placed_cell(unit).is_some() {
            self.band(cx, unit).into_iter().for_each(|member| cx.positions().unplace(member));
        }
    }
}
