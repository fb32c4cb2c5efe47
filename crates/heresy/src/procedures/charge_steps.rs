//! What comes between a charge's declaration and its roll: the volleys, and the reactions to it.

use provost_engine::{Cx, Flow, Party, RuleId, UnitId, say};

use super::turn::Phase;
use crate::Heresy;
use crate::action::Attack;
use crate::core_rules::VOLLEYS;
use crate::vocabulary::{Use, Value};

/// In `volleyed`, that this charge allows the unit no volley.
pub const BARRED: i32 = -1;
/// Values of `charge_end`.
pub const FELL_SHORT: i32 = 1;
pub const MET_AT_ONCE: i32 = 2;
pub const ROLLED: i32 = 3;
pub const ROLLED_ON_RESUMING: i32 = 4;

impl Heresy {
    /// Whether it is too late to react to a unit's charge.
    pub(super) fn has_fallen_short(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.get(self[unit].turn.charge_end) == FELL_SHORT
    }

    /// Whether a charger has reached a unit, and needed its roll to.
    pub(super) fn has_overrun(&self, cx: &mut Cx, charger: UnitId, unit: UnitId) -> bool {
        self.opponents(cx, unit).contains(&charger)
            && cx.get(self[charger].turn.charge_end) != MET_AT_ONCE
    }

    /// A set-up move that makes contact skips the volleys, and the rules that are used from then on.
    pub(super) fn fault_a_skipped_step(
        &self,
        cx: &mut Cx,
        own: Party,
        other: Party,
        charger: UnitId,
    ) -> Flow {
        let (charger, context) = (self.host_before(cx, charger), self.context());
        if Use::ALL.into_iter().any(|kind| cx.is_using(kind, own.unit))
            && cx.get(self[charger].turn.charge_end) == MET_AT_ONCE
            && let Some(by) =
                cx.rules().given(Value::ReactsAtVolleys, &context.of(own).against(other))
        {
            let say = say!(
                "{}'s set-up move made contact, which leaves no step for {}",
                charger,
                by.printed
            );
            cx.faults().gap(by.id, say)?;
        }
        Ok(())
    }

    /// Faults a reaction that belongs before a roll which has been made. After a charge that is
    /// logged as one action, it may only have been written down late.
    pub(super) fn fault_a_late_reaction(&self, cx: &mut Cx, charger: UnitId, rule: RuleId) -> Flow {
        let say = say!("this comes before {}'s charge roll, which has been made", charger);
        match cx.get(self[charger].turn.charge_end) {
            ROLLED => {
                cx.faults()
                    .hint("name it with `using:` under the charge, or put the roll under `resume`");
                cx.faults().omitted(rule, say)
            }
            ROLLED_ON_RESUMING => cx.faults().gap(rule, say),
            _ => Ok(()),
        }
    }

    pub(super) fn begin_volley(&self, cx: &mut Cx, attack: &Attack) -> Flow {
        let Attack { unit, target, .. } = *attack;
        cx.take_as_logged(unit);
        self.exposed(cx, unit, VOLLEYS)?;
        let own = Party::unit(unit).during(attack.occasion.moments()[0]);
        self.forbid(cx, Value::Volley, own, Some(Party::unit(target)), "fire a volley")?;
        let host = self.host(cx, unit);
        let charger = UnitId::from_stored(cx.get(self.provoker))
            .filter(|_| cx.turns().phase() == Phase::Charge as usize);
        let is_charging =
            charger == Some(host) && cx.get(self[host].turn.charging) == target.stored();
        let is_charged =
            charger == Some(target) && cx.get(self[unit].turn.attacked_by) == target.stored();
        if !is_charging && !is_charged {
            return cx
                .faults()
                .gap(VOLLEYS, say!("a volley is fired only between a charger and its target"));
        }
        if is_charging && cx.get(self[target].turn.volleyed) == host.stored() {
            cx.faults().foul(VOLLEYS, say!("the charger's volley comes first"))?;
        }
        self.use_volley(cx, unit, if is_charging { host } else { target })
    }

    /// Each side fires once in a charge, by a volley or by Overwatch.
    pub(super) fn use_volley(&self, cx: &mut Cx, unit: UnitId, charger: UnitId) -> Flow {
        if cx.get(self[charger].turn.charge_end) == ROLLED_ON_RESUMING {
            self.fault_a_late_reaction(cx, charger, VOLLEYS)?;
        }
        match cx.get(self[unit].turn.volleyed) {
            BARRED => cx
                .faults()
                .gap(VOLLEYS, say!("this charge allows {} no volley or Overwatch", unit))?,
            last if last == charger.stored() => {
                cx.faults().breach(VOLLEYS, say!("{} has already fired in this charge", unit))?
            }
            _ => {}
        }
        cx.reset(self[unit].turn.volleyed, charger.stored());
        Ok(())
    }
}
