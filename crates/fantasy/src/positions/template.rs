//! The flame template on the table.

use provost_engine::geometry::{Answer, Corners, Footprint, Side};
use provost_engine::{Cx, Inches, ModelId, RuleId, UnitId};

use super::{footing, seems_placed};
use crate::keys::TEMPLATE;

pub struct Template(Footprint);

/// How many of a unit's models are under a template.
#[derive(Clone, Copy)]
pub struct Covered {
    pub surely: i32,
    pub exactly: i32,
    /// With those that are borderline.
    pub perhaps: i32,
}

/// How a template sits against the model that breathes.
pub struct Mouth {
    /// From the narrow end to the edge of the base.
    pub gap: Inches,
    pub is_in_arc: Answer,
    /// Whether it surely covers another model of the same unit.
    pub scorches_own: bool,
}

impl Template {
    /// As `template:` gives its narrow end and its bearing.
    pub fn logged(cx: &Cx, rule: RuleId) -> Option<Template> {
        let (tip, bearing, _) = cx.point(TEMPLATE.by(rule))?;
        let flame = cx.muster.flame().at(tip, bearing?);
        cx.lay(&flame, None, true);
        Some(Template(flame))
    }

    /// The units that it may touch. It opens no doubt.
    pub fn near(&self, cx: &Cx) -> Vec<UnitId> {
        let tolerance = cx.muster.tolerance().0;
        let touches = |&unit: &UnitId| {
            cx.peek_footprints(unit)
                .is_some_and(|all| all.iter().any(|it| self.0.is_within(&it.1, tolerance)))
        };
        cx.muster.units().filter(touches).collect()
    }

    pub fn covers(&self, cx: &mut Cx, unit: UnitId) -> Option<Covered> {
        let (bases, tolerance) = (footing(cx, unit)?.bases, cx.muster.tolerance().0);
        let within = |gap: i32| bases.iter().filter(|it| self.0.is_within(it, gap)).count() as i32;
        Some(Covered {
            surely: within(-tolerance - 1),
            exactly: within(0),
            perhaps: within(tolerance),
        })
    }

    /// A block doesn't say which of its like bases a character has, so the best for it counts.
    pub fn mouth(&self, cx: &mut Cx, model: ModelId) -> Option<Mouth> {
        let own = cx.positions().footprint(model).filter(|_| seems_placed(cx, model.unit))?;
        let (bases, tolerance) = (footing(cx, model.unit)?.bases, cx.muster.tolerance().0);
        let is_facing = cx.positions().facing(model).is_some();
        let mouth = |base: &Footprint| {
            let outside = -base.zone(Side::Front, Corners::Mitred).inset(&self.0);
            Mouth {
                gap: Inches(base.gap_to_point(self.0.point()).abs()),
                is_in_arc: if is_facing {
                    Answer::at_most(outside, 0, tolerance)
                } else {
                    Answer::Borderline
                },
                scorches_own: bases
                    .iter()
                    .any(|it| it != base && self.0.is_within(it, -tolerance - 1)),
            }
        };
        let like = bases.iter().filter(|it| it.outline() == own.outline()).map(mouth);
        like.min_by_key(|it| {
            (it.gap.0 > tolerance, it.is_in_arc == Answer::No, it.scorches_own, it.gap)
        })
    }
}
