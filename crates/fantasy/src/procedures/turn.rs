//! The order of a turn, and its end.

use provost_engine::{Cx, Flow, Held, Party, RuleId, Say, UnitId, say};

use crate::Fantasy;
use crate::core_rules::{COMBAT, PANIC, PURSUIT};
use crate::vocabulary::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Charges,
    CompulsoryMoves,
    RemainingMoves,
    Magic,
    Shooting,
    Combat,
}

const PHASES: &[&str] = &[
    "the charges",
    "the compulsory moves",
    "the remaining moves",
    "the Magic phase",
    "the Shooting phase",
    "the Close Combat phase",
];

/// A number above 0 for the current phase, the parts of Movement counting as one.
pub fn whole_phase(cx: &mut Cx) -> i32 {
    cx.turns().phase().max(Phase::RemainingMoves as usize) as i32
}

pub fn in_combat_phase(cx: &mut Cx) -> bool {
    cx.turns().phase() == Phase::Combat as usize
}

/// Faults an action after which the rules give no way on.
pub fn dead_end<T>(cx: &mut Cx, rule: RuleId, say: Say) -> Flow<T> {
    cx.faults().breach(rule, say)?;
    cx.declared()?;
    Err(cx.halt())
}

/// Requires a unit that acts, or is attacked, to be on the table.
pub fn on_the_table(cx: &mut Cx, unit: UnitId, rule: RuleId) -> Flow {
    if cx.alive(unit) > 0 {
        Ok(())
    } else {
        dead_end(cx, rule, say!("{} has been destroyed", unit))
    }
}

pub fn are_friends(cx: &Cx, one: UnitId, other: UnitId) -> bool {
    cx.muster[one].player == cx.muster[other].player
}

impl Fantasy {
    /// The rule by which a unit has yet to come on to the table.
    #[inline]
    pub(crate) fn away(&self, cx: &mut Cx, unit: UnitId) -> Option<Held> {
        let could_be = cx.muster.could_change(Value::Away);
        could_be.then(|| self.scene(Party::unit(unit)).given(cx, Value::Away)).flatten()
    }

    pub(crate) fn must_have_arrived(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        match self.away(cx, unit) {
            Some(rule) => cx.faults().gap(rule.id, say!("{} hasn't come on to the table", unit)),
            None => Ok(()),
        }
    }

    /// Requires the target of an attack or a charge to be an enemy that has arrived.
    pub(crate) fn must_be_a_target(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        target: UnitId,
        rule: RuleId,
    ) -> Flow {
        if are_friends(cx, unit, target) {
            cx.faults().foul(rule, say!("{} is on the same side as {}", target, unit))?;
        }
        self.must_have_arrived(cx, target)
    }

    pub(crate) fn enter(&self, cx: &mut Cx, phase: Phase) -> Flow {
        self.last_charge.forget(cx);
        cx.turns().enter_phase(phase as usize, PHASES)
    }

    /// Starts an action that belongs to the unit's own turn.
    pub(crate) fn act(&self, cx: &mut Cx, unit: UnitId, phase: Phase, rule: RuleId) -> Flow {
        cx.turns().own_turn(unit)?;
        // An action in the wrong turn says nothing of how far the right one has got.
        if cx.turns().active() == Some(cx.muster[unit].player) {
            self.enter(cx, phase)?;
        }
        on_the_table(cx, unit, rule)
    }

    pub(crate) fn fault_what_is_owed(&self, cx: &mut Cx) -> Flow {
        for unit in cx.muster.units() {
            if self.has_joined(cx, unit) {
                continue;
            }
            let turn = &self[unit].turn;
            if cx.is(turn.owes_panic) && !cx.is(self[unit].fleeing) {
                self.name_causes(cx, unit);
                match cx.alive(unit) {
                    0 => cx.faults().omitted(
                        PANIC,
                        say!("{} was destroyed with a panic test still owed", unit),
                    )?,
                    _ => cx.faults().gap(PANIC, say!("{} owes a panic test", unit))?,
                }
            }
            self.fault_idle_combat(cx, unit)?;
            self.fault_owed_break_test(cx, unit)?;
            if cx.is(turn.owes_pursuit) {
                cx.faults()
                    .gap(PURSUIT, say!("{} has to pursue, or pass a test to hold back", unit))?;
            }
            self.fault_owed_flight(cx, unit)?;
            self.fault_owed_checks(cx, unit)?;
        }
        Ok(())
    }

    /// Questions a combat that a whole logged turn passed by.
    fn fault_idle_combat(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        if !cx.is_complete() || cx.peeks_clear(self[unit].engaged) || cx.alive(unit) == 0 {
            return Ok(());
        }
        if !cx.is_searching() && cx.is(self[unit].turn.step) {
            return Ok(());
        }
        let (combat, enemies) = (self.combat(cx, unit), self.opponents(cx, unit));
        let Some(&enemy) = enemies.first() else { return Ok(()) };
        let is_logged = !cx.turns().opened_mid_turn()
            || combat.iter().any(|&member| cx.is(self[member].turn.charged));
        let is_idle = combat.iter().all(|&member| member >= unit && !cx.is(self[member].turn.step));
        if is_logged && is_idle {
            cx.faults().omitted(
                COMBAT,
                say!("no blow was struck in the combat between {} and {}", unit, enemy),
            )?;
        }
        Ok(())
    }

    pub(crate) fn end_turn(&self, cx: &mut Cx) {
        self.joiners.iter().for_each(|&character| self.review_joining(cx, character));
        for unit in cx.muster.units() {
            let regiment = &self[unit];
            self.end_bout(cx, unit);
            if cx.may_be_set(regiment.duellist) {
                self.end_challenge(cx, unit);
            }
            if cx.may_be_set(regiment.silenced)
                && cx.turns().active() == Some(cx.muster[unit].player)
            {
                let left = (cx.get(regiment.silenced) - 1).max(0);
                cx.reset(regiment.silenced, left);
            }

            let quarry =
                if cx.may_be_set(regiment.charges_on) { cx.get(regiment.turn.quarry) } else { 0 };
            regiment.turn.forget(cx);
            regiment.forget_mounts(cx);
            if cx.may_be_set(regiment.charges_on) {
                let charges = cx.is(regiment.charges_on);
                cx.reset(regiment.turn.quarry, if charges { quarry } else { 0 });
                cx.reset(regiment.turn.charged, charges);
                cx.reset(regiment.charges_on, false);
            }
        }
        if cx.peek_round() > 0 {
            cx.reset(self.turns_played, true);
        }
        self.last_charge.forget(cx);
    }
}
