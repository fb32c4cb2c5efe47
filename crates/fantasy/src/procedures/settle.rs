//! What follows from the table as it was played.

use provost_engine::{Cx, UnitId};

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
        for unit in self.shaken(cx) {
            let (regiment, band) = (&self[unit], self.band(cx, unit));
            let is_hurt = band.iter().any(|&member| cx.has_changed(cx.wounds(member).whole()));
            if is_hurt {
                if let Some(striker) = striker
                    && in_combat_phase(cx)
                {
                    band.iter().for_each(|&member| self.count_wounds(cx, striker, member));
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
    fn shaken(&self, cx: &mut Cx) -> Vec<UnitId> {
        let is_changed = |&unit: &UnitId| {
            cx.has_changed(cx.wounds(unit).whole()) || cx.has_changed(self[unit].fleeing)
        };
        let mut all: Vec<UnitId> = cx.muster.units().filter(is_changed).collect();
        all.iter_mut().for_each(|unit| *unit = self.host(cx, *unit));
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Adds a blow's wounds to the combat result, and notes when its victims fell.
    fn count_wounds(&self, cx: &mut Cx, striker: UnitId, unit: UnitId) {
        let (turn, wounds) = (&self[self.host(cx, unit)].turn, cx.wounds(unit));
        let (taken, step) = (cx.wounds_taken(unit).max(0), cx.get(turn.step));
        cx.add(turn.suffered, taken);
        cx.add(self[striker].turn.inflicted, taken);
        for index in 0..self[unit].size() {
            if cx.before(wounds.cell(index)) > 0 && cx.get(wounds.cell(index)) == 0 {
                cx.set(self[unit].turn.fell.cell(index), step);
            }
        }
    }
}
