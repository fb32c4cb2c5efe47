//! Pursuit, overruns and holding back.

use super::break_test::ROUT;
use provost_engine::{Cx, Flow, RuleId, UnitId, WeaponId, say};

use super::contact::FRONT;
use super::leadership::Test;
use super::turn::{Phase, on_the_table};
use crate::Fantasy;
use crate::core_rules::PURSUIT;
use crate::keys::{self, FLEE, INTO, ROLL, SIDE};
use crate::positions::{Journey, footing};
use crate::vocabulary::{Moment, Value};

/// How far a winner has got with its pursuit.
pub enum Chase {
    Open,
    Unrestrained,
    Restrained,
    Pursued,
}

impl Fantasy {
    pub(crate) fn pursue(&self, cx: &mut Cx, unit: UnitId, quarry: Option<UnitId>) -> Flow {
        let (turn, rule) = (&self[unit].turn, PURSUIT);
        self.after_victory(cx, unit, Chase::Unrestrained)?;
        let opponents = self.opponents(cx, unit);
        match quarry {
            Some(quarry) if !opponents.contains(&quarry) || !cx.is(self[quarry].fleeing) => {
                cx.faults()
                    .gap(rule, say!("{} hasn't broken from a combat with {}", quarry, unit))?;
            }
            None if opponents.iter().any(|&it| cx.alive(it) > 0) => {
                cx.faults().gap(rule, say!("{} hasn't wiped out its enemies", unit))?;
            }
            None if !cx.is(turn.charged) && !cx.turns().opened_mid_turn() => {
                cx.faults()
                    .gap(rule, say!("{} didn't charge this turn, so it can't overrun", unit))?;
            }
            _ if !self.may_pursue(cx, unit) => {
                cx.faults().breach(rule, say!("{} has to hold its ground", unit))?
            }
            _ => {}
        }
        cx.set(turn.chase, Chase::Pursued as i32);
        cx.declared()?;
        let (inches, first) = self.dash(cx, unit, Moment::Pursuing, ROLL.by(rule))?;
        if first.is_some() && quarry.is_none() {
            cx.faults().breach(rule, say!("an overrun can't fail, so it isn't re-rolled"))?;
        }
        cx.working().step(rule, say!("{} follows up {}\"", unit, inches));
        if let Some(quarry) = quarry.filter(|&it| cx.alive(it) > 0) {
            let flight = match cx.get(self[quarry].turn.flight) {
                0 => self.run(cx, quarry, FLEE.by(rule), false)?,
                flight => flight,
            };
            if first >= Some(flight) {
                cx.faults().breach(
                    rule,
                    say!("the first roll caught {}, so it isn't re-rolled", quarry),
                )?;
            }
            if inches >= flight {
                self.run_down(cx, unit, quarry, rule)?;
            }
        }
        let start = footing(cx, unit);
        self.displace(cx, unit, true, inches)?;
        if let Some(journey) =
            Journey::since(cx, unit, start).filter(|_| !cx.facts().mentions(&INTO))
        {
            journey.keep_to(cx, unit, inches, rule)?;
        }
        for named in keys::units(cx, &INTO, rule) {
            let enemy = self.host(cx, named);
            self.must_be_a_target(cx, unit, enemy, rule)?;
            on_the_table(cx, enemy, rule)?;
            self.crash_into(cx, unit, enemy)?;
        }
        Ok(())
    }

    /// A war machine never does, nor a unit that has won its second combat of the turn.
    fn may_pursue(&self, cx: &mut Cx, unit: UnitId) -> bool {
        !self.is_machine(unit) && !cx.is(self[unit].turn.fought_twice)
    }

    /// A pursuer charges the enemy in its way, and fights in that unit's next round.
    fn crash_into(&self, cx: &mut Cx, unit: UnitId, enemy: UnitId) -> Flow {
        if cx.is(self[enemy].fleeing) {
            return self.run_down(cx, unit, enemy, PURSUIT);
        }
        let is_yet_to_fight = self.is_engaged(cx, enemy)
            && !cx.is(self[enemy].turn.decided)
            && !cx.is(self[enemy].turn.step)
            && cx.get(self[enemy].charges_on) == 0;
        cx.reset(self[unit].turn.quarry, enemy.stored());
        if is_yet_to_fight {
            for beaten in self.opponents(cx, unit) {
                cx.set(self[beaten].turn.parted.cell(unit.index()), false);
            }
            self[unit].forget_combat(cx);
            cx.set(self[unit].turn.charged, true);
            cx.reset(self[unit].turn.fought_twice, true);
        } else {
            cx.reset(self[unit].charges_on, true);
        }
        self.engage(cx, unit, enemy, cx.facts().number(SIDE.by(PURSUIT)).unwrap_or(FRONT));
        Ok(())
    }

    /// Whether a winner whose enemies are gone has kept from following them.
    pub(super) fn stayed_behind(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let chase = cx.get(self[unit].turn.chase);
        let has_quarry = self.opponents(cx, unit).into_iter().any(|enemy| cx.alive(enemy) > 0);
        chase == Chase::Restrained as i32
            || chase == Chase::Open as i32
                && !(has_quarry && self.in_full && self.may_pursue(cx, unit))
    }

    pub(crate) fn restrain(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let turn = &self[unit].turn;
        self.after_victory(cx, unit, Chase::Open)?;
        let quarry = self.opponents(cx, unit).into_iter().find(|&enemy| cx.alive(enemy) > 0);
        let (test, is_sure) = (
            Test::new(unit, Moment::Restraining, ROLL.by(PURSUIT)),
            quarry.is_none() || !self.may_pursue(cx, unit),
        );
        let test = quarry.map_or(test, |quarry| test.about(quarry));
        let test = Test { mount: self.headstrong_mount(cx, unit), ..test };
        if let Some(rule) = self.testing(&test).denied(cx, Value::Restrain).filter(|_| !is_sure) {
            cx.faults().breach(rule.id, say!("{}: {} always pursues", rule.printed, unit))?;
        }
        cx.declared()?;
        if quarry.is_none() && cx.facts().mentions(&ROLL) {
            // The test binds nobody, as an overrun is the winner's choice.
            cx.rolls().allow(test.ask);
            return if self.is_sent(cx, unit, true) {
                self.relocate(cx, unit, true)
            } else {
                Ok(())
            };
        }
        let holds = if is_sure {
            cx.rolls().allow(test.ask);
            true
        } else {
            let is_hasty = self.testing(&test).has(cx, Value::Hasty);
            let why = say!("this fits only if part of the combat is unlogged");
            let penalty = match is_hasty.then(|| cx.forks().suppose_if_partial(ROUT, PURSUIT, why))
            {
                None => 0,
                Some(0) => cx.get(turn.won),
                Some(margin) => margin as i32,
            };
            let leadership = self.leadership(cx, &test)? - penalty;
            self.passes(cx, test, leadership)?
        };
        cx.working()
            .step(PURSUIT, say!("{} {}", unit, if holds { "holds back" } else { "has to pursue" }));
        cx.set(turn.chase, if holds { Chase::Restrained } else { Chase::Unrestrained } as i32);
        cx.set(turn.owes_pursuit, !holds);
        if self.is_sent(cx, unit, true) {
            self.relocate(cx, unit, true)?;
        }
        Ok(())
    }

    /// A mount in the unit whose own rules could make it harder to hold back.
    fn headstrong_mount(&self, cx: &mut Cx, unit: UnitId) -> Option<WeaponId> {
        let mut mounts = self.kinds(cx, unit).into_iter().filter_map(|kind| self[kind.0].mount);
        mounts.find(|&mount| {
            let rules = &cx.muster[mount].profile.rules;
            rules.could_change(Value::Hasty) || rules.could_change(Value::Restrain)
        })
    }

    /// Requires a unit whose enemies are all gone, and that has got no further than `latest`.
    fn after_victory(&self, cx: &mut Cx, unit: UnitId, latest: Chase) -> Flow {
        let (turn, rule) = (&self[unit].turn, PURSUIT);
        self.enter(cx, Phase::Combat)?;
        on_the_table(cx, unit, rule)?;
        if cx.get(turn.chase) > latest as i32 {
            cx.faults()
                .repeated(rule, say!("{} has already rolled to pursue or hold back", unit))?;
        } else if self.is_engaged(cx, unit) {
            cx.faults().gap(rule, say!("{} is still in close combat", unit))?;
            self.disengage(cx, unit);
        } else if self.opponents(cx, unit).is_empty() || cx.is(self[unit].fleeing) {
            cx.faults().gap(rule, say!("{} hasn't won a combat this turn", unit))?;
        }
        cx.reset(turn.owes_pursuit, false);
        Ok(())
    }

    pub(crate) fn run_down(&self, cx: &mut Cx, unit: UnitId, quarry: UnitId, rule: RuleId) -> Flow {
        let (strength, why) =
            (self.unit_strength(cx, unit), say!("this fits only if {} had unlogged losses", unit));
        let wounds = strength - cx.forks().suppose_if_partial(strength as usize, rule, why) as i32;
        cx.working()
            .step(rule, say!("{} catches {}, for {} in wounds and no saves", unit, quarry, wounds));
        self.cut_down(cx, quarry, wounds)
    }

    /// Notes that the enemies of a unit that has just broken owe a pursuit, if nobody holds them.
    pub(crate) fn owe_pursuits(&self, cx: &mut Cx, broken: UnitId) {
        for winner in self.opponents(cx, broken) {
            if self.in_full
                && cx.alive(broken) > 0
                && cx.alive(winner) > 0
                && !self.is_engaged(cx, winner)
                && self.may_pursue(cx, winner)
            {
                cx.reset(self[winner].turn.owes_pursuit, true);
            }
        }
    }
}
