//! What is measured where units have positions.

pub mod block;
mod placing;
mod sight;
pub mod template;
mod travel;

use provost_engine::geometry::{Answer, Footprint};
use provost_engine::{Cx, Footprints, Inches, ModelId, RuleId, UnitId, say};

use crate::Fantasy;
use block::Block;

pub use travel::Journey;

/// How near a unit has to be to hinder an enemy or to panic a friend.
pub const NEARBY: Inches = Inches::whole(6);

/// Where a unit stands.
#[derive(Hash)]
pub struct Footing {
    /// Never empty.
    pub bases: Vec<Footprint>,
    /// `None` unless its models are known to face one way.
    pub block: Option<Block>,
}

impl Footing {
    fn of(cx: &mut Cx, unit: UnitId, models: Footprints) -> Option<Footing> {
        let mut facings =
            models.iter().map(|it| cx.positions().facing(ModelId { unit, index: it.0 }));
        let first = facings.next()?;
        let is_dressed = first.is_some() && facings.all(|it| it == first);
        let bases: Vec<Footprint> = models.into_iter().map(|it| it.1).collect();
        Some(Footing { block: Block::around(&bases).filter(|_| is_dressed), bases })
    }

    /// Shapes that between them cover the unit.
    fn hulls(&self) -> Vec<Footprint> {
        self.block.map_or_else(|| self.bases.clone(), |it| vec![it.footprint()])
    }

    pub fn gap(&self, other: &Footing) -> Inches {
        gap(&self.bases, &other.bases)
    }

    /// As [`Footing::gap`], with any hollow in a short rank filled.
    pub fn hull_gap(&self, other: &Footing) -> Inches {
        gap(&self.hulls(), &other.hulls())
    }
}

fn gap(ours: &[Footprint], theirs: &[Footprint]) -> Inches {
    let pairs = || ours.iter().flat_map(|one| theirs.iter().map(move |other| (one, other)));
    let apart = |(one, other): &(&Footprint, &Footprint)| {
        let (one, other) = (one.point(), other.point());
        u64::from(one.x.abs_diff(other.x))
            .pow(2)
            .saturating_add(u64::from(one.y.abs_diff(other.y)).pow(2))
    };
    // Starting from the nearest centres lets most pairs be passed over unmeasured.
    let first = pairs().min_by_key(apart).map_or(0, |(one, other)| one.gap(other));
    let nearer = |least: i32, (one, other): (&Footprint, &Footprint)| {
        if least > 0 && one.is_within(other, least) { one.gap(other) } else { least }
    };
    Inches(pairs().fold(first, nearer).max(0))
}

pub fn footing(cx: &mut Cx, unit: UnitId) -> Option<Footing> {
    let models = cx.positions().footprints(unit).filter(|_| seems_placed(cx, unit))?;
    Footing::of(cx, unit, models)
}

/// Whether the unit is likely to be placed. It opens no doubt.
pub fn seems_placed(cx: &Cx, unit: UnitId) -> bool {
    cx.placed_cell(unit).is_some_and(|it| cx.peek(it) != 0)
}

/// Whether to measure. In a partial log any number of units may have moved unseen.
pub fn is_current(cx: &mut Cx, rule: RuleId) -> bool {
    cx.forks().suppose_if_partial(
        2,
        rule,
        say!("this fits the positions only after an unlogged move"),
    ) == 0
}

/// Where two units stand, if both are placed.
pub fn footings(cx: &mut Cx, units: [UnitId; 2], rule: RuleId) -> Option<[Footing; 2]> {
    if !units.iter().all(|&it| seems_placed(cx, it)) || !is_current(cx, rule) {
        return None;
    }
    Some([footing(cx, units[0])?, footing(cx, units[1])?])
}

impl Fantasy {
    /// Whether a friend is within 6" of where a unit stood when it broke or was destroyed.
    pub(crate) fn sees_fall(
        &self,
        cx: &mut Cx,
        friend: UnitId,
        fallen: &Footing,
    ) -> Option<Answer> {
        let theirs = footing(cx, friend)?;
        let near = cx.at_most(fallen.gap(&theirs), NEARBY);
        Some(if self.is_ragged(cx, friend, &theirs) { Answer::Borderline } else { near })
    }

    /// Where a unit stood before this action, unless its losses leave that unclear.
    pub(crate) fn last_stand(&self, cx: &mut Cx, unit: UnitId) -> Option<Footing> {
        let bases: Vec<Footprint> =
            cx.positions().footprints_before(unit)?.into_iter().map(|it| it.1).collect();
        let footing = Footing { block: Some(Block::around(&bases)?), bases };
        (!self.is_ragged(cx, unit, &footing)).then_some(footing)
    }
}
