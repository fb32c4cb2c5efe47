//! What follows from the table as it was played.

use super::contact::Units;
use crate::bookkeeping::{Feat, SEVERAL, note_unit};
use crate::vocabulary::Value;
use provost_engine::{Cx, ModelId, UnitId};

use super::turn::in_combat_phase;
use crate::Fantasy;
use crate::action::Action;
use crate::positions::seems_placed;

impl Fantasy {
    pub(crate) fn settle_action(&self, cx: &mut Cx, action: &Action) {
        let striker = match action {
            Action::Fight(attack)
            | Action::Breathe(attack)
            | Action::Stomp(attack)
            | Action::Impact(attack) => Some(attack.unit),
            _ => None,
        };
        let striker = striker.map(|striker| self.host(cx, striker));
        let cause = match action {
            Action::Shoot(attack) | Action::Breathe(attack) => Some(attack.unit),
            _ => None,
        };
        for unit in self.shaken(cx) {
            let (regiment, band) = (&self[unit], self.band(cx, unit));
            let is_hurt = band.iter().any(|&member| cx.has_changed(cx.wounds(member).whole()));
            if is_hurt {
                if let Some(striker) = striker
                    && in_combat_phase(cx)
                {
                    band.iter().for_each(|&member| {
                        self.count_wounds(cx, striker, member, matches!(action, Action::Fight(_)))
                    });
                }
                match cause {
                    Some(cause) => note_unit(cx, regiment.turn.hurt_by, cause),
                    None => cx.reset(regiment.turn.hurt_by, SEVERAL),
                }
                if cx.muster.could_change(Value::OwesUseNow) {
                    self.mourn(cx, unit);
                }
                if matches!(action, Action::Breathe(_)) {
                    cx.reset(regiment.turn.breathed_on, true);
                }
                self.count_losses(cx, unit, !matches!(action, Action::Animosity(_)));
            }
            if cx.has_changed(regiment.fleeing) && cx.is(regiment.fleeing) {
                cx.reset(regiment.turn.began_flight, true);
                cx.reset(regiment.turn.owes_panic, 0);
                if matches!(action, Action::Break(_) | Action::Morale(_))
                    && cx.has_changed(regiment.turn.tested_break)
                {
                    self.alarm_friends(cx, unit, true);
                    self.owe_pursuits(cx, unit);
                }
                // The players ran it off, though the dice didn't.
                if seems_placed(cx, unit) && !self.has_left(cx, unit) {
                    cx.positions().unplace(unit);
                }
            }
            if is_hurt {
                self.close_ranks(cx, unit);
            }
        }
    }

    /// The hosts of the units that this action has hurt, set running or stopped.
    fn shaken(&self, cx: &mut Cx) -> Units {
        let is_changed = |&unit: &UnitId| {
            cx.has_changed(cx.wounds(unit).whole()) || cx.has_changed(self[unit].fleeing)
        };
        let mut all = Units::new();
        cx.units_changed().filter(is_changed).for_each(|unit| all.push(unit));
        all.sort_unstable();
        all.iter_mut().for_each(|unit| *unit = self.host(cx, *unit));
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Notes it if this action has slain the general of a unit's army.
    fn mourn(&self, cx: &mut Cx, unit: UnitId) {
        if let Some(general) = self.general(unit)
            && let wounds = cx.wounds(general.unit)
            && cx.has_changed(wounds.whole())
            && cx.before(wounds.cell(general.index)) > 0
            && cx.wounds_of(general) == 0
        {
            self.mark(cx, general, Feat::Fell);
        }
    }

    /// Adds a blow's wounds to the combat result, and notes when its victims fell, and to whom.
    fn count_wounds(&self, cx: &mut Cx, striker: UnitId, unit: UnitId, is_ordinary: bool) {
        let (turn, wounds) = (&self[self.host(cx, unit)].turn, cx.wounds(unit));
        let (mut taken, step) = (cx.wounds_taken(unit).max(0), cx.get(turn.step));
        let mut next = 0;
        while let Some(found) = cx.row(wounds)[next..].iter().position(|&left| left == 0) {
            let index = next + found;
            next = index + 1;
            let had = cx.before(wounds.cell(index));
            if had == 0 {
                continue;
            }
            cx.set(self[unit].turn.fell.cell(index), step);
            if let Some(slayers) = self[unit].slayers {
                cx.set(slayers.cell(index), if is_ordinary { striker.stored() } else { 0 });
            }
            taken -= i32::from(had > 1 && self.has_done(cx, ModelId { unit, index }, Feat::Mended));
        }
        cx.add(turn.suffered, taken);
        cx.add(self[striker].turn.inflicted, taken);
    }
}
