//! Break tests.
//!
//! A log without formations leaves standards, flanks and ground untold as well. It is faulted for
//! taking or skipping a test only where the wounds alone point the same way.

use provost_engine::{Cx, Flow, Party, UnitId, say};

use super::leadership::Test;
use super::turn::{Phase, on_the_table};
use crate::Fantasy;
use crate::core_rules::{BREAK, STEADFAST};
use crate::keys::ROLL;
use crate::vocabulary::{Moment, Value};

/// No Leadership survives a defeat by this much.
pub const ROUT: usize = 12;

impl Fantasy {
    pub(crate) fn break_test(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let (turn, ask) = (&self[unit].turn, ROLL.by(BREAK));
        self.enter(cx, Phase::Combat)?;
        on_the_table(cx, unit, BREAK)?;
        if cx.is(turn.tested_break) {
            cx.faults().repeated(BREAK, say!("{} has already taken its break test", unit))?;
        }
        self.name_causes(cx, unit);
        let (margin, steadfast) = self.defeat(cx, unit)?;
        cx.set(turn.tested_break, true);
        cx.reset(turn.owes_break, false);
        cx.declared()?;
        if self.crumble(cx, unit, margin, steadfast)? {
            return Ok(());
        }
        let mut test = Test::new(unit, Moment::Break, ask);
        test.enemy = self.opponents(cx, unit).first().copied().map(Party::unit);
        if self.testing(&test).most(cx, Value::Holds).is_some() {
            cx.rolls().allow(ask);
            return Ok(());
        }
        let mut leadership = self.beaten_leadership(cx, &test, margin, steadfast)?;
        if cx.reading(Value::DoubleOne) {
            leadership = leadership.max(2);
        }
        if self.passes(cx, test, leadership)? {
            return Ok(());
        }
        cx.working().step(BREAK, say!("{} breaks", unit));
        if self.is_machine(unit) {
            return self.cut_down(cx, unit, i32::MAX);
        }
        if cx.awaits(Moment::Broken, unit) {
            for (model, _) in self.kinds(cx, unit) {
                self.scene(Party::group(model.unit, self[model].group))
                    .happen(cx, Moment::Broken)?;
            }
            if self.models_left(cx, unit) == 0 {
                return Ok(());
            }
        }
        self.bolt(cx, unit)
    }

    /// What a unit tests on after a defeat.
    pub(super) fn beaten_leadership(
        &self,
        cx: &mut Cx,
        test: &Test,
        margin: i32,
        is_steadfast: bool,
    ) -> Flow<i32> {
        let (unit, margin) = (test.unit, self.testing(test).value(cx, Value::Margin, margin));
        let leadership = self.leadership(cx, test)? - margin;
        cx.working().step(BREAK, say!("{} tests at -{}", unit, margin));
        if !is_steadfast {
            return Ok(leadership);
        }
        if self.scoring(unit).most(cx, Value::Steadfast).is_none() {
            cx.working().step(STEADFAST, say!("{} is steadfast", unit));
        }
        Ok(leadership.max(self.unaided_leadership(cx, test)?))
    }

    /// Whether a defeat costs the unit a test or wounds.
    pub(super) fn must_answer_for_defeat(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let scene = self.scoring(unit).during(Moment::Break.alone());
        scene.most(cx, Value::Crumbles).is_some() || scene.most(cx, Value::Holds).is_none()
    }

    /// Whether a rule may give the unit wounds in place of a break test.
    pub(crate) fn may_crumble(&self, cx: &Cx, unit: UnitId) -> bool {
        self.could_have(cx, unit, Value::Crumbles)
    }

    /// Takes the wounds that stand in for a unit's test, and says whether any rule calls for them.
    pub(crate) fn crumble(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        margin: i32,
        is_steadfast: bool,
    ) -> Flow<bool> {
        let scene = self.scoring(unit);
        let Some(rule) = scene.most(cx, Value::Crumbles) else { return Ok(false) };
        scene.happen(cx, Moment::Crumbling)?;
        let wounds = scene.value(cx, Value::Crumble, (margin - i32::from(is_steadfast)).max(0));
        cx.working()
            .fired(rule.id, say!("{}: {} takes {} more in wounds", rule.printed, unit, wounds));
        let mut frail = self.everyone(cx, unit);
        frail.retain(|&model| scene.of_kind(model).has(cx, Value::Crumbles));
        self.cut_down_among(cx, &frail, wounds)?;
        // Characters that don't crumble test for themselves once the rest are gone.
        let is_left =
            frail.iter().all(|&model| cx.wounds_of(model) == 0) && self.models_left(cx, unit) > 0;
        cx.reset(self[unit].turn.owes_break, is_left);
        if is_left {
            cx.reset(self[unit].turn.tested_break, false);
        }
        Ok(true)
    }

    /// The margin that a unit lost by, and whether it is steadfast.
    fn defeat(&self, cx: &mut Cx, unit: UnitId) -> Flow<(i32, bool)> {
        let turn = &self[unit].turn;
        let untold = cx.turns().opened_mid_turn() && !cx.is(turn.step) && !cx.is(turn.decided);
        let why = say!("this fits only if part of the combat is unlogged");
        if untold || cx.forks().suppose_if_partial(2, BREAK, why) == 1 {
            cx.forks().trust();
            return Ok((1 + cx.forks().option(ROUT) as i32, cx.forks().option(2) == 1));
        }
        if self.opponents(cx, unit).is_empty() {
            cx.faults().gap(BREAK, say!("{} isn't in close combat", unit))?;
            return Ok((cx.forks().option(ROUT) as i32, false));
        }
        let mut bled_more = false;
        if !cx.is(turn.decided) {
            let sides = self.decide(cx, unit)?;
            bled_more = self.suffered(cx, &sides.own) > self.suffered(cx, &sides.enemy)
                && self.side_strength(cx, &sides.enemy) > 0;
            if !cx.is(turn.beaten) {
                // Whatever this test was for, it is no reason to ask the other side for one.
                sides.enemy.iter().for_each(|it| cx.reset(self[it.0].turn.owes_break, false));
            }
        }
        let mut margin = cx.get(turn.beaten);
        if margin == 0 {
            let could_lose = bled_more && !self.in_full && self.never_loses(cx, unit);
            if could_lose {
                cx.forks().trust();
                margin = 1;
            } else {
                cx.faults().gap(
                    BREAK,
                    say!("{} didn't lose the combat, so it takes no break test", unit),
                )?;
            }
        }
        Ok((margin, cx.is(turn.steadfast)))
    }

    /// Whether the unit's side holds its own even at its shallowest, against the deepest enemy.
    fn never_loses(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let sides = self.sides(cx, unit, |_, is_own, depths| if is_own { depths - 1 } else { 0 });
        self.total(cx, &sides.own, &sides.enemy) >= self.total(cx, &sides.enemy, &sides.own)
    }

    pub(crate) fn fault_owed_break_test(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let turn = &self[unit].turn;
        let owes = match cx.is(turn.decided) {
            true => cx.is(turn.owes_break),
            false => cx.is(turn.step) && !cx.is(turn.tested_break) && self.surely_lost(cx, unit),
        };
        if owes && cx.alive(unit) > 0 && !cx.is(self[unit].fleeing) {
            self.name_causes(cx, unit);
            cx.faults().gap(BREAK, say!("{} lost its combat and owes a break test", unit))?;
        }
        Ok(())
    }

    /// Whether the unit's side loses even at its deepest, against the shallowest enemy.
    fn surely_lost(&self, cx: &mut Cx, unit: UnitId) -> bool {
        if !self.is_engaged(cx, unit) || !self.must_answer_for_defeat(cx, unit) {
            return false;
        }
        let sides = self.sides(cx, unit, |_, is_own, depths| if is_own { 0 } else { depths - 1 });
        if !self.in_full && self.suffered(cx, &sides.own) <= self.suffered(cx, &sides.enemy) {
            return false;
        }
        let totals =
            [self.total(cx, &sides.own, &sides.enemy), self.total(cx, &sides.enemy, &sides.own)];
        let overall = (-self.lead(cx, &sides, totals)).max(0);
        self.own_margin(cx, sides.own[0], &sides.own, &sides.enemy, overall) > 0
    }
}
