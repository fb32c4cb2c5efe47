//! Fire that is divided between targets, and logs that write it as a `shoot` for each.

use provost_engine::{Cx, Flow, Lack, UnitId, say};

use crate::Heresy;
use crate::action::{Attack, FireLine, Occasion};
use crate::core_rules::SHOOTING;
use crate::model::Is;
use crate::vocabulary::{Moment, Value};

const ONE_LINE: &str =
    "write the attack as one `shoot`, with `fire: WEAPON at UNIT` for each target";

impl Heresy {
    pub(super) fn is_free_to_split(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.rules().given(Value::SplitFire, &self.context().unit(unit, Moment::Shooting)).is_some()
    }

    pub(super) fn splits_as_a_vehicle(&self, cx: &mut Cx, attack: &Attack) -> bool {
        attack.occasion == Occasion::Shooting
            && self.any(cx, attack.unit, Is::VEHICLE)
            && !self.has_rushed(cx, attack.unit)
    }

    /// How many ranged weapons the unit started with.
    fn guns(&self, cx: &Cx, unit: UnitId) -> i32 {
        let listed = &cx.muster[unit];
        let own = (0..listed.size()).flat_map(|index| &listed.group(index).carries);
        let guns = own.chain(&listed.shared).filter(|carried| {
            cx.muster[carried.0].profiles.iter().any(|&profile| !self[profile].is_melee)
        });
        guns.map(|carried| carried.1).fold(0, i32::saturating_add)
    }

    /// Whether a vehicle's attack is read as the first of several, and so may be Snap Shots.
    pub(super) fn may_be_part_of_a_split(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        lines: &[FireLine],
    ) -> bool {
        let unit = attack.unit;
        if !cx.is_searching() || !self[unit].can_be(Is::VEHICLE) {
            return false;
        }
        let named = lines.iter().map(|line| line.count.unwrap_or(1)).fold(0, i32::saturating_add);
        let is_part = named < self.guns(cx, unit)
            && self.splits_as_a_vehicle(cx, attack)
            && cx.forks().option(2) == 1;
        if is_part {
            cx.faults().hint(ONE_LINE);
            let why = say!("this fits only if {} split its fire, and so made Snap Shots", unit);
            cx.faults().unchecked(Lack::Fact, SHOOTING, why);
        }
        is_part
    }

    /// Whether a unit that may split its fire has shot at another target this turn.
    pub(super) fn goes_on_with_a_split(&self, cx: &mut Cx, attack: &Attack) -> bool {
        let unit = attack.unit;
        attack.occasion == Occasion::Shooting
            && UnitId::from_stored(cx.get(self[unit].turn.shot))
                .is_some_and(|last| last != attack.target)
            && self.guns(cx, unit) > 1
            && (self.splits_as_a_vehicle(cx, attack) || self.is_free_to_split(cx, unit))
    }

    /// The weapons and the aim of the earlier lines aren't kept, so such an attack isn't resolved.
    pub(super) fn stop_at_a_split(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        cx.declared()?;
        if !cx.is_complete() {
            cx.faults().hint(ONE_LINE);
            let why = say!("{} has shot at another unit, so it seems to split its fire", unit);
            return Err(cx.faults().need(Lack::Fact, SHOOTING, why));
        }
        let why =
            say!("{} shoots again, at another unit; if it split its fire, {}", unit, ONE_LINE);
        cx.faults().omitted(SHOOTING, why)?;
        Err(cx.halt())
    }
}
