//! The checks that a unit owes against statuses.

use provost_engine::{Cx, Flow, Held, Lack, Party, RuleId, UnitId, WeaponId, say};
use smallvec::SmallVec;

use super::checks::Check;
use super::turn::Phase;
use crate::Heresy;
use crate::action::Attack;
use crate::core_rules::MORALE;
use crate::keys::COHERENCY;
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};
use crate::witness::Context;

/// A check that a rule has caused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Threat {
    pub unit: UnitId,
    pub status: Status,
    pub modifier: i32,
    pub by: Held,
}

/// An owed check, packed into a cell.
#[derive(Clone, Copy, Default)]
struct Owed(i32);

impl Owed {
    /// A bit for the modifier of each rival cause.
    const MODIFIERS: i32 = 0x3fff;
    /// It may be taken outside the Morale sub-phase.
    const AT_ONCE: i32 = 0x4000;
    /// The check could change nothing, so leaving it out is no fault.
    const NEEDLESS: i32 = 0x8000;
    const CAUSE: i32 = 16;

    fn with(self, modifier: i32, cause: Option<Held>) -> Owed {
        let cause = cause.map_or(self.0 >> Owed::CAUSE, |held| held.stored());
        Owed(
            self.0 & (Owed::MODIFIERS | Owed::AT_ONCE)
                | 1 << modifier.clamp(0, 13)
                | cause << Owed::CAUSE,
        )
    }

    fn cause(self, cx: &Cx) -> RuleId {
        cx.muster.rule_stored(self.0 >> Owed::CAUSE).map_or(MORALE, |held| held.id)
    }

    fn is_due(self) -> bool {
        self.0 != 0 && self.0 & Owed::NEEDLESS == 0
    }
}

/// The modifiers in a set, worst first.
fn modifiers(set: i32) -> SmallVec<[i32; 4]> {
    (0..14).rev().filter(|modifier| set >> modifier & 1 == 1).collect()
}

impl Heresy {
    pub(super) fn owe_check(&self, cx: &mut Cx, threat: &Threat) {
        let (Threat { unit, status, modifier, by }, rule) = (*threat, threat.by.id);
        if self.owe(cx, unit, status, modifier, Some(by)) {
            cx.working().fired(
                rule,
                say!(
                    "{} owes a {} check at -{} against being {}",
                    unit,
                    status.nerve().name(),
                    modifier,
                    status.name()
                ),
            );
        } else {
            cx.working()
                .idle(rule, say!("{} takes no check against being {}", unit, status.name()));
        }
    }

    pub(super) fn owe_for_casualties(&self, cx: &mut Cx, unit: UnitId, attack: &Attack) {
        if !cx.has_changed(cx.wounds(unit).whole()) {
            return;
        }
        let (mut had, mut left, is_target) = (0, 0, unit == attack.target);
        let host = self.host_before(cx, unit);
        let is_one_attack =
            self.band(cx, attack.unit).len() > 1 && attack.targets().any(|it| it == host);
        for member in self.band_of_host(cx, host) {
            let standing = |cx: &mut Cx| {
                cx.row(self[member].standing).iter().filter(|&&it| it > 0).count() as i32
            };
            had += if is_one_attack { standing(cx) } else { cx.alive_before(member) };
            left += cx.alive(member);
        }
        let shot_at = Party::unit(unit).during(attack.occasion.moments()[1]);
        if had > left
            && 4 * (had - left) >= had
            && cx.rules().denied(Value::CheckForCasualties, &self.context().of(shot_at)).is_none()
            && self.owe(cx, unit, Status::Routed, 0, None)
        {
            cx.working().step(
                MORALE,
                say!(
                    "{} lost {} of {} models, so it owes a Leadership check",
                    unit,
                    had - left,
                    had
                ),
            );
        }
        let broken =
            cx.facts().number(COHERENCY.by(MORALE).about(unit, is_target).anywhere()) == Some(1);
        if had > left && broken && self.owe(cx, unit, Status::Suppressed, 0, None) {
            cx.working().step(
                MORALE,
                say!("its losses broke {}'s coherency, so it owes a Cool check", unit),
            );
        }
    }

    /// False if the unit takes no such check.
    pub(super) fn owe(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        status: Status,
        modifier: i32,
        cause: Option<Held>,
    ) -> bool {
        let unit = self.survivor(cx, unit);
        if !cx.survives(unit) || self.any(cx, unit, Is::VEHICLE) || self.is_immune(cx, unit, status)
        {
            return false;
        }
        let cell = self[unit].checks[status as usize];
        let needless = self.has(cx, unit, status)
            || self.has(cx, unit, Status::Routed)
            || self.has_nothing_to_fear(cx, unit, status);
        let owed = Owed(cx.get(cell)).with(modifier, cause);
        cx.set(cell, owed.0 | if needless { Owed::NEEDLESS } else { 0 });
        true
    }

    pub(crate) fn newly_owed(&self, cx: &Cx, unit: UnitId) -> i32 {
        let changes = self[unit].checks.iter().filter_map(|&cell| cx.change_of(cell));
        changes.filter(|&(was, now)| !Owed(was).is_due() && Owed(now).is_due()).count() as i32
    }

    /// Whether a unit's rules leave a check nothing to decide.
    fn has_nothing_to_fear(&self, cx: &mut Cx, unit: UnitId, status: Status) -> bool {
        let context =
            Context { nerve: Some(status.nerve()), status: Some(status), ..self.context() };
        let (checking, plain) =
            (context.unit(unit, Moment::Checking), context.of(Party::unit(unit)));
        cx.rules().given(Value::PassesChecks, &checking).is_some()
            || cx.rules().denied(Value::GainStatuses, &plain).is_some()
                && !cx.would_answer(Moment::GainingStatus, &plain)
    }

    /// Lets a unit leave out the checks that a rule has just made needless.
    pub(super) fn waive_needless_checks(&self, cx: &mut Cx, unit: UnitId) {
        let unit = self.survivor(cx, unit);
        for status in Status::ALL {
            let cell = self[unit].checks[status as usize];
            if cx.may_be_set(cell)
                && Owed(cx.get(cell)).is_due()
                && self.has_nothing_to_fear(cx, unit, status)
            {
                cx.add(cell, Owed::NEEDLESS);
            }
        }
    }

    /// Lets a unit leave out a Leadership check that no rule has caused.
    pub(super) fn waive_the_check_for_casualties(&self, cx: &mut Cx, unit: UnitId) {
        let cell = self[unit].checks[Status::Routed as usize];
        let owed = Owed(cx.get(cell));
        if owed.is_due() && owed.cause(cx) == MORALE && owed.0 & Owed::AT_ONCE == 0 {
            cx.add(cell, Owed::NEEDLESS);
        }
    }

    /// Owes a check that is taken at once, and not in the Morale sub-phase.
    pub(super) fn owe_at_once(&self, cx: &mut Cx, unit: UnitId, status: Status, rule: RuleId) {
        if self.owe(cx, unit, status, 0, None) {
            let cell = self[self.survivor(cx, unit)].checks[status as usize];
            let owed = cx.get(cell) | Owed::AT_ONCE;
            cx.set(cell, owed);
            cx.working().step(
                rule,
                say!(
                    "{} owes a {} check against being {}",
                    unit,
                    status.nerve().name(),
                    status.name()
                ),
            );
        }
    }

    /// Whether a check is owed: at once, or with `morale` in the Morale sub-phase too.
    pub(crate) fn owes_check(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        status: Status,
        morale: bool,
    ) -> bool {
        let owed = Owed(cx.get(self[unit].checks[status as usize]));
        owed.is_due() && (morale || owed.0 & Owed::AT_ONCE != 0)
    }

    pub(super) fn fault_owed_checks(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        for status in Status::ALL {
            let owed = Owed(cx.get(self[unit].checks[status as usize]));
            // A unit that fell in the Fight sub-phase had lived through the Morale sub-phase.
            let fell_later =
                |cx: &mut Cx| owed.0 & Owed::AT_ONCE == 0 && cx.is(self[unit].turn.struck_at);
            if owed.is_due() {
                self.name_cause(cx, unit, owed);
                let say = say!(
                    "the log has no check by {}, which owes a {} check against being {}",
                    unit,
                    status.nerve().name(),
                    status.name()
                );
                let cause = owed.cause(cx);
                match cx.survives(unit) || fell_later(cx) {
                    true => cx.faults().gap(cause, say)?,
                    false => cx.faults().omitted(cause, say)?,
                }
            }
        }
        Ok(())
    }

    /// A unit that is destroyed takes none of the checks whose time hadn't yet come.
    pub(super) fn excuse_checks(&self, cx: &mut Cx, unit: UnitId) {
        for cell in self[unit].checks {
            let is_waiting =
                cx.turns().phase() <= Phase::Morale as usize && cx.peek(cell) & Owed::AT_ONCE == 0;
            if is_waiting || cx.has_changed(cell) {
                cx.forget(cell);
            }
        }
    }

    fn name_cause(&self, cx: &mut Cx, unit: UnitId, owed: Owed) {
        let (muster, weapon) = (cx.muster, WeaponId::from_stored(cx.peek(self[unit].last_weapon)));
        weapon
            .iter()
            .flat_map(|&weapon| muster[weapon].profile.rules.held())
            .for_each(|held| cx.working().caused_by(held.id));
        let cause = owed.cause(cx);
        if cause != MORALE {
            cx.working().caused_by(cause);
        }
    }

    pub(crate) fn check(&self, cx: &mut Cx, unit: UnitId, status: Status) -> Flow {
        let unit = self.host(cx, unit);
        let cell = self[unit].checks[status as usize];
        // Reading it would excuse any fault, though all that it can change is the modifier.
        let is_unknown = cx.is_unknown(cell);
        let owed = if is_unknown { Owed(0) } else { Owed(cx.get(cell)) };
        let opens_here =
            cx.turns().opened_mid_turn() && cx.turns().phase() != Phase::Attack as usize;
        // A check that nothing logged has caused shows nothing about the phase.
        let in_order = owed.0 & Owed::AT_ONCE == 0 && owed.0 != 0;
        // A partial log may have left out the wreck or failed charge that called for it at once.
        if in_order
            && (status == Status::Routed
                || cx.forks().suppose_if_partial(
                    2,
                    MORALE,
                    say!("an unlogged action may have caused this check"),
                ) == 0)
            || opens_here
        {
            self.enter(cx, Phase::Morale)?;
        }
        self.name_cause(cx, unit, owed);
        self.on_the_table(cx, unit, MORALE)?;
        if status != Status::Routed && in_order && Owed(cx.get(self[unit].checks[0])).is_due() {
            cx.faults().gap(MORALE, say!("{} checks against being routed first", unit))?;
            // It is one mistake, whether that check comes late or never.
            cx.add(self[unit].checks[0], Owed::NEEDLESS);
        }
        cx.reset(cell, 0);
        cx.declared()?;
        let modifier = if is_unknown {
            let why = say!("an earlier action left it unknown which check {} owes", unit);
            cx.faults().unchecked(Lack::Outcome, MORALE, why);
            cx.forks().option(15) as i32
        } else {
            self.modifier(cx, unit, status, owed, opens_here)?
        };
        let steady = status != Status::Routed && self.all(cx, unit, Is::HEAVY);
        if steady {
            cx.working().step(MORALE, say!("Heavy models add 1 to Cool"));
        }
        let cause = owed.cause(cx);
        if modifier > 0 && cause != MORALE {
            cx.working().fired(cause, say!("the check is at -{}", modifier));
        }
        let check = Check {
            penalty: modifier,
            bonus: steady.into(),
            ..Check::against(unit, status, MORALE)
        };
        if !self.passes_check(cx, check)? {
            self.gain(cx, unit, status)?;
        }
        Ok(())
    }

    /// Between rival causes the Active player picks.
    fn modifier(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        status: Status,
        owed: Owed,
        opens_here: bool,
    ) -> Flow<i32> {
        let logged = modifiers(owed.0 & Owed::MODIFIERS);
        if logged.is_empty() {
            if opens_here {
                let why = say!(
                    "the attack that caused this check isn't in the log, and its modifier matters"
                );
                return Ok(cx.forks().unstated(5, MORALE, why) as i32);
            }
            if status == Status::Suppressed {
                cx.faults().hint(
                    "if its losses broke its coherency, add `coherency: broken` to the attack",
                );
            }
            cx.faults()
                .gap(MORALE, say!("{} owes no check against being {}", unit, status.name()))?;
            return if cx.is_complete() {
                Err(cx.halt())
            } else {
                Ok(cx.forks().option(15) as i32)
            };
        }
        if !cx.is_complete() {
            let others = modifiers(self.unlogged_modifiers(cx, unit, status) & !owed.0);
            let why = say!("this fits only if an unlogged attack caused the check");
            if let Some(pick) = cx.forks().suppose(1 + others.len(), MORALE, why).checked_sub(1) {
                return Ok(others[pick]);
            }
        }
        Ok(logged[cx.forks().option(logged.len())])
    }

    /// The modifiers that units which have no logged attack this turn could have caused.
    fn unlogged_modifiers(&self, cx: &mut Cx, unit: UnitId, status: Status) -> i32 {
        // A wreck, a failed charge or lost coherency gives a check with no modifier.
        let (muster, mut set) =
            (cx.muster, i32::from(status != Status::Routed && self.has_others(cx, unit)));
        let active = cx.turns().active();
        let may_have_shot = |it: &UnitId| {
            *it != unit
                && cx.peek(self[*it].turn.shot) == 0
                && active.is_none_or(|active| active == muster[*it].player)
        };
        for other in muster.units().filter(may_have_shot) {
            let mut weapons = muster[other].carried().flat_map(|family| &muster[family].profiles);
            set |= i32::from(
                status == Status::Routed && weapons.any(|&weapon| !self[weapon].is_melee),
            );
            set |= self[other].threats[status as usize];
        }
        set
    }

    /// Whether any unit that might have caused a check has done nothing that is logged this turn.
    fn has_others(&self, cx: &Cx, unit: UnitId) -> bool {
        cx.muster.units().any(|other| other != unit && cx.peek(self[other].turn.shot) == 0)
    }

    /// Being routed cancels the unit's other checks.
    pub(crate) fn settle_check(&self, cx: &mut Cx, unit: UnitId, status: Status) {
        if status == Status::Routed
            && self.has(cx, unit, Status::Routed)
            && cx.has_changed(self[unit].statuses[0])
        {
            self[unit].checks.iter().for_each(|&check| cx.reset(check, 0));
        }
    }
}

#[cfg(test)]
#[path = "morale_tests.rs"]
mod tests;
