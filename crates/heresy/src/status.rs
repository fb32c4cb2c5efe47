//! The four tactical statuses.

use provost_engine::{Cx, Flow, Party, UnitId, say};

use crate::Heresy;
use crate::core_rules::STATUSES;
use crate::model::Is;
use crate::procedures::checks::Nerve;
use crate::vocabulary::{Moment, Value};
use crate::witness::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    Routed,
    Pinned,
    Stunned,
    Suppressed,
}

impl Status {
    /// In the order of their checks: Routed comes first.
    pub const ALL: [Status; 4] =
        [Status::Routed, Status::Pinned, Status::Stunned, Status::Suppressed];
    pub const NAMES: [&str; 4] = ["routed", "pinned", "stunned", "suppressed"];

    pub const fn bit(self) -> i32 {
        1 << self as i32
    }

    pub fn name(self) -> &'static str {
        Status::NAMES[self as usize]
    }

    /// The characteristic that is checked to avoid or lose it.
    pub fn nerve(self) -> Nerve {
        if self == Status::Routed { Nerve::Leadership } else { Nerve::Cool }
    }
}

impl Heresy {
    pub(crate) fn has(&self, cx: &mut Cx, unit: UnitId, status: Status) -> bool {
        cx.is(self[unit].statuses[status as usize])
    }

    pub(crate) fn has_any_status(&self, cx: &mut Cx, unit: UnitId) -> bool {
        Status::ALL.into_iter().any(|status| self.has(cx, unit, status))
    }

    pub(crate) fn is_immune(&self, cx: &mut Cx, unit: UnitId, status: Status) -> bool {
        self.all(cx, unit, Is::AUTOMATA)
            || self.any(cx, unit, Is::FLYER)
            || status == Status::Routed && self.any(cx, unit, Is::VEHICLE)
            || {
                let value =
                    [Value::BeRouted, Value::BePinned, Value::BeStunned, Value::BeSuppressed]
                        [status as usize];
                cx.rules().denied(value, &self.context().of(Party::unit(unit))).is_some()
            }
    }

    pub(crate) fn gain(&self, cx: &mut Cx, unit: UnitId, status: Status) -> Flow {
        let context = Context { status: Some(status), ..self.context() };
        let (situation, is_immune) =
            (context.of(Party::unit(unit)), self.is_immune(cx, unit, status));
        if !is_immune {
            self.happen(cx, Moment::GainingStatus, &situation)?;
        }
        if is_immune || cx.rules().denied(Value::GainStatuses, &situation).is_some() {
            cx.working().step(STATUSES, say!("{} can't be {}", unit, status.name()));
            return Ok(());
        }
        cx.working().step(STATUSES, say!("{} is {}", unit, status.name()));
        for member in self.band(cx, unit) {
            if status == Status::Routed {
                self[member].statuses.iter().for_each(|&other| cx.reset(other, false));
            }
            cx.reset(self[member].statuses[status as usize], true);
        }
        Ok(())
    }

    pub(crate) fn lose(&self, cx: &mut Cx, unit: UnitId, status: Status) {
        cx.working().step(STATUSES, say!("{} is no longer {}", unit, status.name()));
        for member in self.band(cx, unit) {
            cx.reset(self[member].statuses[status as usize], false);
        }
    }

    /// Being routed by a claim wipes the other statuses, as gaining it does.
    pub(crate) fn tidy_statuses(&self, cx: &mut Cx, unit: UnitId) {
        let [routed, others @ ..] = self[unit].statuses;
        if cx.is_claimed(routed, 1) && cx.has_changed(routed) {
            for other in others {
                if !cx.is_claimed(other, 1) {
                    cx.reset(other, false);
                }
            }
        }
    }
}
