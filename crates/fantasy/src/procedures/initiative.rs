//! The order of blows in a combat. Its steps count up as Initiative counts down.

use provost_engine::terms::Moments;
use provost_engine::{Arg, Cx, Flow, Lack, ModelId, Party, RuleId, UnitId, WeaponId, say};

use super::contact::FRONT;
use super::turn::Phase;
use crate::Fantasy;
use crate::core_rules::{COMBAT, INITIATIVE};
use crate::profile::Stat;
use crate::vocabulary::{Moment, Value};

pub const IMPACT_STEP: i32 = 1;
pub const CHALLENGE_STEP: i32 = 2;
/// The steps for those that strike first, those that go by Initiative, and those that strike last.
const BAND: i32 = 200;
/// The step of blows that follow all others.
pub const LAST_STEP: i32 = 3 * BAND + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    First = 1,
    Usual,
    Last,
}

/// When a model strikes.
#[derive(Clone, Copy)]
pub struct Timing {
    pub initiative: i32,
    pub order: Order,
}

impl Timing {
    pub fn step(self) -> i32 {
        self.order as i32 * BAND - self.initiative.clamp(0, BAND - 10)
    }

    /// How it stands to an enemy.
    pub fn moments(own: Option<Timing>, enemy: Option<Timing>) -> Moments {
        let Some(own) = own else { return Moments::NONE };
        let is = |so: fn(Timing, Timing) -> bool| enemy.is_some_and(|enemy| so(own, enemy));
        Moments::NONE
            .and_if(own.order == Order::First, Moment::First)
            .and_if(own.order == Order::Last, Moment::Last)
            .and_if(is(|own, enemy| own.initiative > enemy.initiative), Moment::Quicker)
            .and_if(is(|own, enemy| own.initiative < enemy.initiative), Moment::Slower)
    }
}

fn described(step: i32) -> Arg {
    match step {
        IMPACT_STEP => Arg::Text("its impact hits"),
        CHALLENGE_STEP => Arg::Text("its challenges"),
        LAST_STEP => Arg::Text("its stomps"),
        _ if step <= BAND => Arg::Text("those that strike first"),
        _ if step > 2 * BAND => Arg::Text("those that strike last"),
        _ => Arg::Number(2 * BAND - step),
    }
}

impl Fantasy {
    /// When a model strikes at an enemy, if its Initiative is known.
    pub(crate) fn timing(
        &self,
        cx: &mut Cx,
        model: ModelId,
        weapon: Option<WeaponId>,
        enemy: Option<Party>,
    ) -> Option<Timing> {
        let scene = crate::scene::Scene {
            other: enemy,
            ..self.scene(self.attacker(model, weapon, Moment::Fighting))
        };
        let base =
            self.wielded(cx, &scene, model, Stat::I)? + i32::from(self.has_charged(cx, model.unit));
        // A rider that strikes last holds its mount back too.
        let whole = crate::scene::Scene { own: scene.own.apart_if(false), ..scene };
        let order = match (scene.has(cx, Value::First), whole.has(cx, Value::Last)) {
            (true, false) => Order::First,
            (false, true) => Order::Last,
            _ => Order::Usual,
        };
        Some(Timing { initiative: scene.value(cx, Value::I, base), order })
    }

    /// The step at which a model strikes at a unit.
    pub(crate) fn step_of(
        &self,
        cx: &mut Cx,
        model: ModelId,
        weapon: Option<WeaponId>,
        target: UnitId,
    ) -> Option<i32> {
        let trooper = self.trooper(cx, target);
        let enemy = self.defender(cx, trooper, Moment::Fought.alone());
        let timing = self.timing(cx, model, weapon, Some(enemy));
        self.known_step(cx, model, timing)
    }

    pub(super) fn known_step(
        &self,
        cx: &mut Cx,
        model: ModelId,
        timing: Option<Timing>,
    ) -> Option<i32> {
        if timing.is_none() {
            cx.faults().unchecked(
                Lack::Characteristic,
                INITIATIVE,
                say!("{} has no Initiative", model),
            );
        }
        timing.map(Timing::step)
    }

    /// Requires contact, and that the combat hasn't gone past this step.
    pub(crate) fn join_combat(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        target: UnitId,
        step: impl FnOnce(&mut Cx) -> Option<i32>,
        rule: RuleId,
    ) -> Flow {
        self.enter(cx, Phase::Combat)?;
        self.must_be_a_target(cx, unit, target, rule)?;
        if !self.opponents(cx, unit).contains(&target) {
            cx.faults().gap(rule, say!("{} isn't in base contact with {}", unit, target))?;
            // A unit that is fighting someone else may just have named the wrong enemy.
            if !cx.is_complete() || !self.is_engaged(cx, unit) {
                self.set_engaged(cx, unit, target, FRONT);
            }
        }
        let combat = self.combat(cx, unit);
        let reached =
            combat.iter().map(|&member| cx.get(self[member].turn.step)).max().unwrap_or(0);
        let step = step(cx).unwrap_or(reached.max(1));
        if cx.is(self[unit].turn.decided) {
            cx.faults()
                .repeated(COMBAT, say!("the combat that {} is in has been decided", unit))?;
        } else if step < reached {
            let (own, now) = (described(step), described(reached));
            cx.faults().gap(
                INITIATIVE,
                match (own, now) {
                    (Arg::Number(_), _) => say!(
                        "{} strikes at Initiative {}, but the combat has reached {}",
                        unit,
                        own,
                        now
                    ),
                    (_, Arg::Number(_)) => say!(
                        "{} belongs with {}, but the combat has reached Initiative {}",
                        unit,
                        own,
                        now
                    ),
                    _ => say!("{} comes too late: the combat is further on among {}", unit, now),
                },
            )?;
        }
        for member in combat.into_iter().chain([target]) {
            cx.reset(self[member].turn.step, step);
        }
        Ok(())
    }

    /// The models that were slain in this round, from a step on.
    pub(crate) fn fallen(&self, cx: &mut Cx, unit: UnitId, since: i32) -> Vec<ModelId> {
        let fallen =
            cx.row(self[unit].turn.fell).iter().enumerate().filter(|fell| *fell.1 >= since);
        fallen.map(|(index, _)| ModelId { unit, index }).collect()
    }

    /// The models that live, or fell no earlier than the current step.
    pub(crate) fn standing(&self, cx: &mut Cx, unit: UnitId) -> Vec<ModelId> {
        let (mut all, turn) = (self.living(cx, unit), &self[unit].turn);
        let shared = &self[self.host(cx, unit)].turn;
        let mut step = cx.get(shared.step).max(1);
        if cx.is_complete() && cx.row(turn.fell).iter().fold(0, |any, step| any | step) == 0 {
            return all;
        }
        if cx.row(turn.fell).contains(&(step - 1).max(1)) {
            let why = say!("this fits only if an unlogged charge changed the order of blows");
            step -= cx.forks().suppose_if_partial(2, INITIATIVE, why) as i32;
        }
        all.extend(self.fallen(cx, unit, step.max(1)));
        let why = say!("this fits only if unlogged blows fell at the same Initiative");
        if !cx.is_complete()
            && cx.is(shared.suffered)
            && cx.forks().suppose(2, INITIATIVE, why) == 1
        {
            let untimed = cx.row(turn.fell).iter().enumerate().filter(|fell| *fell.1 == 0);
            all.extend(untimed.map(|(index, _)| ModelId { unit, index }));
        }
        all.sort();
        all.dedup();
        all
    }

    /// Whether blows of this same step have already wiped the target out, so the dice decide nothing.
    pub(crate) fn is_overkill(&self, cx: &mut Cx, target: UnitId, rule: RuleId) -> Flow<bool> {
        if self.models_left(cx, target) > 0 {
            return Ok(false);
        }
        if self.band(cx, target).into_iter().all(|member| self.standing(cx, member).is_empty()) {
            cx.faults().breach(rule, say!("{} has been destroyed", target))?;
        }
        cx.rolls().allow_section();
        Ok(true)
    }
}
