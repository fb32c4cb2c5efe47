//! One Use.

use provost_engine::{Cx, Flow, ModelId, WeaponId, say};

use crate::Fantasy;
use crate::vocabulary::Native;

impl Fantasy {
    /// Spends a weapon that can be used only once, for each of these models.
    pub(crate) fn after_using_weapon(
        &self,
        cx: &mut Cx,
        models: &[ModelId],
        weapon: WeaponId,
    ) -> Flow {
        let Some(rule) = self[weapon].one_use else { return Ok(()) };
        cx.played_native(rule.id, Native::OneUse);
        let cells: Vec<_> =
            models.iter().filter_map(|model| self[model.unit].used(model.index, weapon)).collect();
        if cells.iter().all(|&cell| cx.is(cell)) {
            cx.faults().breach(rule.id, say!("{} has had its one use", weapon))?;
        }
        cx.working().fired(rule.id, say!("{} is now spent", weapon));
        cells.into_iter().for_each(|cell| cx.set(cell, true));
        Ok(())
    }
}
