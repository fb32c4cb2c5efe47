//! Reforms: as a move, and after a charge or a round of combat.

use provost_engine::{Cx, Flow, Inches, UnitId, say};

use super::leadership::Test;
use super::movement::Moved;
use super::turn::{in_combat_phase, on_the_table};
use crate::Fantasy;
use crate::bookkeeping::Chore;
use crate::core_rules::{COMBAT_REFORM, MOVEMENT};
use crate::keys::{FRONTAGE, ROLL, TEST};
use crate::vocabulary::{Moment, Value};

fn test(cx: &Cx, unit: UnitId, kind: Moment) -> Test {
    Test::new(unit, kind, if cx.facts().mentions(&ROLL) { &ROLL } else { &TEST }.by(COMBAT_REFORM))
}

pub(super) fn is_tested(cx: &Cx) -> bool {
    cx.facts().mentions(&TEST) || cx.facts().mentions(&ROLL)
}

impl Fantasy {
    pub(crate) fn reform(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let may_be_unlogged = |cx: &mut Cx| !cx.is_complete() && self.is_engaged(cx, unit);
        if in_combat_phase(cx) && !self.opponents(cx, unit).is_empty() || may_be_unlogged(cx) {
            return self.reform_after_combat(cx, unit);
        }
        let follows_a_charge = self.moved(cx, unit) == Moved::Charged
            || cx.turns().phase() == super::turn::Phase::Charges as usize && is_tested(cx);
        if follows_a_charge
            && cx.is(self[unit].turn.may_reform)
            && self.note(cx, unit, Chore::Reformed)
        {
            cx.declared()?;
            let test = test(cx, unit, Moment::Testing);
            return if self.tests(cx, test)? {
                self.redraw(cx, unit)
            } else {
                self.stay_put(cx, unit)
            };
        }
        let cost = self.unit_when(unit, Moment::Moving).value(cx, Value::ReformCost, 4);
        let before = self.moved(cx, unit);
        if cost < 4
            && matches!(before, Moved::Normally | Moved::Marched)
            && !self.has_had(cx, unit, Chore::Reformed)
        {
            self.act(cx, unit, super::turn::Phase::RemainingMoves, MOVEMENT)?;
            let quarters = if before == Moved::Marched { 8 } else { 4 } - cost;
            let (spent, most) =
                (cx.get(self[unit].turn.spent), self.pace(cx, unit, MOVEMENT)? * 250 * quarters);
            if spent > most {
                cx.faults().breach(
                    MOVEMENT,
                    say!("{} has spent {}, which leaves too little to reform", unit, Inches(spent)),
                )?;
            }
        } else {
            self.set_off(cx, unit, Moved::Reformed, MOVEMENT)?;
        }
        self.note(cx, unit, Chore::Reformed);
        cx.working().step(MOVEMENT, say!("{} reforms", unit));
        if let Some(files) = cx.facts().number(FRONTAGE.by(MOVEMENT)) {
            self.set_frontage(cx, unit, files)?;
        }
        if let Some(journey) = self.travel(cx, unit, MOVEMENT)? {
            journey.stay(cx, unit, MOVEMENT)?;
        }
        cx.declared()
    }

    fn reform_after_combat(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let (turn, rule) = (&self[unit].turn, COMBAT_REFORM);
        on_the_table(cx, unit, rule)?;
        let enemies = self.in_contact(cx, unit);
        let mut sides: Vec<i32> = enemies.iter().map(|&enemy| self.side(cx, enemy, unit)).collect();
        sides.dedup();
        if !self.note(cx, unit, Chore::ReformedInCombat) {
            cx.faults()
                .repeated(rule, say!("{} has already tried to reform after this round", unit))?;
        } else if cx.is(self[unit].fleeing) {
            cx.faults().breach(rule, say!("{} is fleeing", unit))?;
        } else if !cx.is(turn.step) && !cx.is(turn.decided) && !cx.turns().opened_mid_turn() {
            cx.faults().gap(rule, say!("{} hasn't fought its round of combat", unit))?;
        } else if sides.len() > 1 {
            cx.faults().gap(rule, say!("{} is engaged on more than one side", unit))?;
        } else if enemies.is_empty() && !self.stayed_behind(cx, unit) {
            cx.faults()
                .gap(rule, say!("{} may reform only if it holds back from pursuit", unit))?;
        } else if let Some(by) =
            self.unit_when(unit, Moment::Moving).denied(cx, Value::CombatReform)
        {
            cx.faults().breach(by.id, say!("{} can't reform in combat", unit))?;
        }
        cx.declared()?;
        let why = say!("this fits only if part of the combat is unlogged");
        if cx.forks().suppose_if_partial(2, rule, why) == 1 {
            cx.rolls().allow_section();
            return self.redraw(cx, unit);
        }
        if !cx.is(turn.decided) && cx.is(turn.step) {
            self.decide(cx, unit)?;
        }
        let (margin, is_steadfast) = (cx.get(turn.beaten), cx.is(turn.steadfast));
        if margin > 0 && !enemies.is_empty() {
            let test = test(cx, unit, Moment::Reforming);
            let leadership = self.beaten_leadership(cx, &test, margin, is_steadfast)?;
            if !self.passes(cx, test, leadership)? {
                return self.stay_put(cx, unit);
            }
        }
        // It has to end with its front in contact.
        if let Some(&side) = sides.first().filter(|&&side| side != super::contact::FRONT) {
            cx.working().step(
                rule,
                say!(
                    "{} brings its front to bear from its {}",
                    unit,
                    super::contact::SIDES[side as usize]
                ),
            );
            enemies.iter().for_each(|&enemy| {
                cx.set(self[enemy].sides.cell(unit.index()), super::contact::FRONT)
            });
        }
        self.redraw(cx, unit)
    }

    fn redraw(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        cx.working().step(COMBAT_REFORM, say!("{} reforms", unit));
        if let Some(files) = cx.facts().number(FRONTAGE.by(COMBAT_REFORM)) {
            self.set_frontage(cx, unit, files)?;
        }
        self.relocate(cx, unit, true)
    }

    /// Faults a new formation after a failed test.
    fn stay_put(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let files = cx.facts().number(FRONTAGE.by(COMBAT_REFORM));
        if files.is_some() && files != self.frontage(cx, unit) {
            cx.faults()
                .breach(COMBAT_REFORM, say!("{} failed its test, so it can't reform", unit))?;
            return self.redraw(cx, unit);
        }
        Ok(())
    }
}
