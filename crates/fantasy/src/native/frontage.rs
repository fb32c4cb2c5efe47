//! Frontage.

use provost_engine::{Cx, Held, Muster, UnitId};

use crate::Fantasy;
use crate::vocabulary::Native;

/// The rule that draws a unit up at the start, as wide as its brackets say.
pub fn first_formation(muster: &Muster, unit: UnitId) -> Option<Held> {
    super::on_unit(muster, unit, Native::Frontage)
}

impl Fantasy {
    /// Credits the rule that drew a unit up, when its formation has had a say.
    pub(crate) fn after_reading_formation(&self, cx: &mut Cx, unit: UnitId) {
        if let Some(rule) = self[unit].deployed_in_ranks {
            cx.played_native(rule.id, Native::Frontage);
        }
    }
}
