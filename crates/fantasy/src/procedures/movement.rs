//! Moves, marches and reforms.

use provost_engine::{Bearing, Cx, Flow, Inches, RuleId, Scope, UnitId, say};

use super::formation::STRONG;
use super::turn::{Phase, are_friends, repeated};
use crate::Fantasy;
use crate::core_rules::{MARCH, MOVEMENT};
use crate::keys::{self, DIRECTION, FRONTAGE, MANOEUVRE, NEAR, TEST, WHEEL};
use crate::profile::Stat;

/// How a unit has spent its Movement phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moved {
    Not,
    Normally,
    Marched,
    Reformed,
    Charged,
    Rallied,
}

impl Moved {
    pub fn words(self) -> &'static str {
        ["stood still", "moved", "marched", "reformed", "declared a charge", "rallied"]
            [self as usize]
    }
}

const MOST_FILES_CHANGED: i32 = 5;

impl Fantasy {
    pub(crate) fn moved(&self, cx: &mut Cx, unit: UnitId) -> Moved {
        use Moved::*;
        let all = [Not, Normally, Marched, Reformed, Charged, Rallied];
        all.get(cx.get(self[unit].turn.moved) as usize).copied().unwrap_or(Not)
    }

    /// The M of the unit's slowest model.
    pub(crate) fn pace(&self, cx: &mut Cx, unit: UnitId, rule: RuleId) -> Flow<i32> {
        cx.involve(Scope::Unit(unit), Bearing::MOVEMENT);
        let living = self.living(cx, unit);
        let all: Flow<Vec<i32>> =
            living.iter().map(|&it| self.stat(cx, it, Stat::M, rule)).collect();
        Ok(all?.into_iter().min().unwrap_or(0))
    }

    /// Spends the move of a unit that has to be free to make it.
    pub(crate) fn set_off(&self, cx: &mut Cx, unit: UnitId, how: Moved, rule: RuleId) -> Flow {
        cx.involve(Scope::Unit(unit), Bearing::MOVEMENT);
        let phase = if how == Moved::Charged { Phase::Charges } else { Phase::RemainingMoves };
        self.act(cx, unit, phase, rule)?;
        let before = self.moved(cx, unit);
        if before != Moved::Not {
            repeated(cx, rule, say!("{} has already {} this turn", unit, before.words()))?;
        } else if self.is_engaged(cx, unit) {
            cx.gap(rule, say!("{} is in close combat", unit))?;
            self.disengage(cx, unit);
        } else if cx.is(self[unit].fleeing) {
            cx.breach(rule, say!("{} is fleeing", unit))?;
            cx.set(self[unit].fleeing, false);
        }
        cx.set(self[unit].turn.moved, how as i32);
        Ok(())
    }

    pub(crate) fn advance(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        self.set_off(cx, unit, Moved::Normally, MOVEMENT.id)?;
        let turns = cx.mentions(&MANOEUVRE);
        let files = cx.number(FRONTAGE.by(MOVEMENT.id));
        if let Some(files) = files {
            let was = self.frontage(cx, unit).unwrap_or(files).min(cx.alive(unit));
            if turns {
                cx.breach(MOVEMENT.id, say!("a move has one manoeuvre at most"))?;
            } else if (files - was).abs() > MOST_FILES_CHANGED && cx.peek(self[unit].frontage) > 0 {
                let say = say!("going from {} wide to {} takes a reform", was, files);
                cx.gap(MOVEMENT.id, say)?;
            }
            self.set_frontage(cx, unit, files)?;
        }
        cx.declared()?;
        let quarters = match () {
            _ if files.is_some() => 2,
            _ if turns && cx.alive(unit) > 1 => 3,
            _ => 4,
        };
        self.within_reach(cx, unit, inches, quarters, MOVEMENT.id)
    }

    pub(crate) fn march(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        self.set_off(cx, unit, Moved::Marched, MARCH.id)?;
        let files = cx.number(FRONTAGE.by(MARCH.id));
        let manoeuvres = files.is_some() || cx.mentions(&MANOEUVRE) || is_crabwise(cx);
        if manoeuvres && cx.alive(unit) > 1 {
            cx.breach(MARCH.id, say!("a march goes forward, with no manoeuvre but a wheel"))?;
        }
        files.map_or(Ok(()), |files| self.set_frontage(cx, unit, files))?;
        cx.declared()?;
        let hindered = match cx.mentions(&NEAR) && cx.is_complete() {
            true => self.strong_enemy_near(cx, unit).is_some(),
            false => cx.mentions(&TEST) || self.strong_enemy_near(cx, unit).is_some(),
        };
        let free = !hindered || self.tests(cx, unit, TEST.by(MARCH.id), true)?;
        self.within_reach(cx, unit, inches, if free { 8 } else { 4 }, MARCH.id)
    }

    pub(crate) fn reform(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        self.set_off(cx, unit, Moved::Reformed, MOVEMENT.id)?;
        cx.step(MOVEMENT.id, say!("{} reforms", unit));
        if let Some(files) = cx.number(FRONTAGE.by(MOVEMENT.id)) {
            self.set_frontage(cx, unit, files)?;
        }
        cx.declared()
    }

    /// An enemy within 6" that is strong, steady and unengaged.
    pub(crate) fn strong_enemy_near(&self, cx: &mut Cx, unit: UnitId) -> Option<UnitId> {
        if !cx.mentions(&NEAR) {
            cx.trust();
        }
        keys::units(cx, &NEAR, MARCH.id).into_iter().find(|&it| {
            !are_friends(cx, unit, it)
                && self.unit_strength(cx, it) >= STRONG
                && !cx.is(self[it].fleeing)
                && !self.is_engaged(cx, it)
        })
    }

    /// Holds a move to so many quarters of M.
    fn within_reach(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        inches: Option<Inches>,
        quarters: i32,
        rule: RuleId,
    ) -> Flow {
        let Some(inches) = inches else {
            cx.trust();
            return Ok(());
        };
        let most = Inches(self.pace(cx, unit, rule)? * 250 * quarters);
        let in_ranks = cx.alive(unit) > 1;
        let wheel = cx.length(WHEEL.by(rule)).filter(|_| in_ranks).map_or(0, |it| it.0.0);
        let rate = if in_ranks && is_crabwise(cx) { 2 } else { 1 };
        let cost = Inches(inches.0.saturating_mul(rate).saturating_add(wheel));
        cx.step(rule, say!("{} spends {} of {}", unit, cost, most));
        if rate == 2 && wheel > 0 {
            cx.breach(rule, say!("a move back or sideways can't include a wheel"))?;
        } else if cost > most {
            cx.breach(rule, say!("{} has {} of movement, and this takes {}", unit, most, cost))?;
        }
        Ok(())
    }
}

fn is_crabwise(cx: &Cx) -> bool {
    cx.number(DIRECTION.by(MOVEMENT.id)).is_some_and(|it| it > 0)
}
