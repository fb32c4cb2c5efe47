//! What a charged unit does, and the tests that Terror calls for.

use provost_engine::{Cx, Flow, Held, Inches, Party, Say, UnitId, say};

use super::charge::Charge;
use super::contact::FRONT;
use super::leadership::Test;
use super::presence::measured;
use crate::Fantasy;
use crate::core_rules::{CHARGE, COUNTER_CHARGE, REACTIONS, STAND_AND_SHOOT};
use crate::keys::{self, COUNTER, FLEE, RANGE, REACTION, TERROR, TEST};
use crate::scene::Scene;
use crate::vocabulary::{Moment, Value};

const HOLDS: i32 = 0;
const FLEES: i32 = 1;
const COUNTERS: i32 = 2;

const SUPPORTING_REACH: i32 = 3;

impl Fantasy {
    /// The rule by which one unit terrifies another.
    fn terrifies(&self, cx: &mut Cx, scene: Scene) -> Option<Held> {
        let (rule, victim) = (scene.given(cx, Value::Terror)?, scene.turned());
        let is_immune = [Value::NoTerror, Value::NoFear]
            .into_iter()
            .any(|immunity| victim.most(cx, immunity).is_some());
        (!is_immune).then_some(rule)
    }

    /// Whether a unit finds the nerve to charge its target.
    pub(super) fn dares(&self, cx: &mut Cx, charge: &Charge) -> Flow<bool> {
        let (unit, target) = (charge.unit, charge.target);
        let Some(rule) = self.terrifies(cx, self.charging(unit, target).turned()) else {
            return Ok(true);
        };
        let is_own =
            cx.facts().mentions(&TERROR) && !self.charging(unit, target).has(cx, Value::Terror);
        let ask = if is_own { &TERROR } else { &TEST }.by(rule.id).about(unit, true);
        // A charge that has no dice of its own may have stopped at this test.
        let why = say!("this fits only if {} failed its test to charge {}", unit, target);
        let is_unrolled = !cx.facts().mentions(&keys::ROLL);
        if !self.in_full && cx.facts().pools_left(ask) == 0 {
            return Ok(cx.forks().suppose(1 + usize::from(is_unrolled), rule.id, why) == 0);
        }
        cx.working().fired(
            rule.id,
            say!("{}: {} has to pass a test to charge {}", rule.printed, unit, target),
        );
        self.tests(cx, Test::new(unit, Moment::Terror, ask).about(target))
    }

    /// Whether the charger's Terror makes its target run.
    fn is_terrified(&self, cx: &mut Cx, charge: &Charge) -> Flow<bool> {
        let (target, scene) = (charge.target, self.charging(charge.unit, charge.target));
        let Some(cause) = scene.given(cx, Value::Terror) else { return Ok(false) };
        let ask = TERROR.by(cause.id).about(target, true);
        let Some(rule) = self.terrifies(cx, scene) else {
            cx.rolls().allow(ask);
            return Ok(false);
        };
        if !self.in_full && cx.facts().pools_left(ask) == 0 {
            // The test may follow as `check UNIT panic`.
            cx.forks().trust();
            self.alarm(cx, target, false);
            return Ok(false);
        }
        cx.working().fired(rule.id, say!("{}: {} has to test or flee", rule.printed, target));
        let passes =
            self.tests(cx, Test::new(target, Moment::Terror, ask).by_another().about(charge.unit))?;
        if !passes && self.is_machine(target) {
            self.silence(cx, target);
            return Ok(false);
        }
        Ok(!passes)
    }

    /// Plays any reaction but shooting, and gives whether the target is running away.
    pub(super) fn react(&self, cx: &mut Cx, charge: &mut Charge) -> Flow<bool> {
        let (target, is_first) = (charge.target, charge.is_first);
        let flight = FLEE.by(REACTIONS).about(target, is_first);
        let stated = cx.facts().number(REACTION.by(REACTIONS).about(target, is_first));
        let mut reaction = stated.unwrap_or(i32::from(cx.facts().pools_left(flight) > 0));
        let why = say!("this fits only if an unlogged action began or ended a combat");
        if self.was_engaged(cx, target) != (cx.forks().suppose_if_partial(2, REACTIONS, why) == 1) {
            if reaction == HOLDS {
                return Ok(false);
            }
            cx.faults()
                .gap(REACTIONS, say!("{} is in close combat, so it can only hold", target))?;
        }
        let scene = self.charging(charge.unit, target).turned();
        if cx.is(self[target].fleeing) {
            if reaction == COUNTERS {
                cx.faults().breach(REACTIONS, say!("{} is fleeing", target))?;
            }
            if reaction != FLEES {
                return Ok(true);
            }
            if cx.is(self[target].turn.flight) {
                cx.faults().repeated(REACTIONS, say!("{} has already run this turn", target))?;
            }
        } else if (reaction != FLEES || cx.facts().mentions(&keys::TERROR))
            && self.is_terrified(cx, charge)?
        {
            reaction = FLEES;
        } else if reaction == HOLDS {
            self.hold_back(cx, charge, &scene)?;
        } else {
            self.choose(cx, &scene, reaction)?;
        }
        match reaction {
            FLEES => {
                cx.working().step(REACTIONS, say!("{} flees from the charge", target));
                self.take_flight(cx, target);
                let inches = self.run(cx, target, flight, false)?;
                if let Some(cell) = self.last_charge.flight_dice {
                    let dice =
                        self.unit_when(target, Moment::Fleeing).value(cx, Value::FlightDice, 1);
                    cx.reset(cell, dice);
                }
                charge.widen(inches);
                charge.fled = inches;
                if cx.facts().get(RANGE.by(CHARGE).about(target, is_first)).is_none() {
                    // Turning to run changes the gap by an amount that the positions don't give.
                    charge.distance = None;
                }
            }
            COUNTERS => self.counter_charge(cx, charge, &scene)?,
            _ => {}
        }
        Ok(reaction == FLEES)
    }

    /// Requires that a unit may choose to flee or to counter-charge.
    fn choose(&self, cx: &mut Cx, scene: &Scene, reaction: i32) -> Flow {
        let (unit, permission) =
            (scene.own.unit, if reaction == FLEES { Value::Flee } else { Value::Counter });
        // A flight that Terror forced may be logged without its test.
        let is_forced =
            reaction == FLEES && !self.in_full && self.terrifies(cx, scene.turned()).is_some();
        if let Some(rule) = scene
            .denied(cx, Value::React)
            .or_else(|| scene.denied(cx, permission))
            .filter(|_| !is_forced)
        {
            cx.faults().breach(rule.id, say!("{} can't answer a charge in this way", unit))?;
        } else if self.is_machine(unit) {
            cx.faults()
                .breach(REACTIONS, say!("{} is a war machine, so it can only hold", unit))?;
        }
        if reaction == FLEES && scene.has(cx, Value::Feign) {
            cx.reset(self[unit].feigning, true);
        }
        Ok(())
    }

    /// A unit that is eager to meet a charge does so unless it passes a test.
    fn hold_back(&self, cx: &mut Cx, charge: &mut Charge, scene: &Scene) -> Flow {
        let target = charge.target;
        let Some(rule) = scene.given(cx, Value::CounterTest) else { return Ok(()) };
        let ask = TEST.by(rule.id).about(target, charge.is_first);
        let could = cx.reading(Value::CounterCharges)
            && charge.side == FRONT
            && !charge.is_sudden()
            && !cx.is(self[target].turn.reacted);
        if !could || (!self.in_full || charge.distance.is_none()) && cx.facts().pools_left(ask) == 0
        {
            return Ok(());
        }
        if !self.tests(cx, Test::new(target, Moment::Raging, ask).by_another())? {
            cx.working().fired(rule.id, say!("{}: {} has to counter-charge", rule.printed, target));
            self.counter_charge(cx, charge, scene)?;
        }
        Ok(())
    }

    fn counter_charge(&self, cx: &mut Cx, charge: &mut Charge, scene: &Scene) -> Flow {
        let (target, rule) = (scene.own.unit, COUNTER_CHARGE);
        if !cx.reading(Value::CounterCharges) {
            cx.faults().breach(rule, say!("this version has no counter-charge"))?;
        } else if charge.side != FRONT {
            cx.faults().breach(rule, say!("only a charge to the front can be counter-charged"))?;
        } else if charge.is_sudden() {
            cx.faults()
                .breach(rule, say!("{} starts too close to be counter-charged", charge.unit))?;
        }
        self.spend_reaction(cx, target)?;
        let ask = TEST.by(rule).about(target, charge.is_first);
        if self.tests(cx, Test::new(target, Moment::Countering, ask).by_another())? {
            let inches = cx.rolls().total(COUNTER.by(rule).about(target, charge.is_first), 1)?;
            cx.working()
                .step(rule, say!("{} advances {}\" and counts as charging", target, inches));
            self.note_charge(cx, target, charge.unit);
            charge.widen(-inches);
            self.displace(cx, target, false, inches)?;
        }
        Ok(())
    }

    pub(super) fn spend_reaction(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        if cx.is(self[unit].turn.reacted) {
            cx.faults().repeated(
                REACTIONS,
                say!("{} has already shot or counter-charged this phase", unit),
            )?;
        }
        cx.set(self[unit].turn.reacted, true);
        Ok(())
    }

    /// The rule by which a unit may come to the aid of a friend that is charged.
    pub(super) fn supports(&self, cx: &mut Cx, unit: UnitId, friend: UnitId) -> Option<Held> {
        let is_friend = unit != friend
            && self[unit].player == self[friend].player
            && !cx.is(self[friend].fleeing);
        let is_supported =
            is_friend && self.scene(Party::unit(friend)).most(cx, Value::Supported).is_some();
        is_supported.then(|| self.scene(Party::unit(unit)).most(cx, Value::Aid)).flatten()
    }

    /// What keeps such a unit from it. The friend has to be near, and to have held or shot by choice.
    pub(super) fn bar_to_support(&self, cx: &mut Cx, unit: UnitId, friend: UnitId) -> Option<Say> {
        let turn = &self[friend].turn;
        if cx.is(turn.reacted) && cx.is(turn.charged) {
            Some(say!("{} has counter-charged, so nobody supports it", friend))
        } else if self.was_engaged(cx, friend)
            || !self.unit_when(friend, Moment::Charged).allows(cx, Value::React)
        {
            Some(say!("{} had no choice of reaction, so nobody supports it", friend))
        } else {
            (measured(cx, [unit, friend], SUPPORTING_REACH) == Some(false))
                .then(|| say!("{} isn't within 3\" of {}", unit, friend))
        }
    }

    /// Requires that a unit may shoot at its charger with a weapon of this range. Gives the rule
    /// by which it shoots for a friend, if it does.
    pub(crate) fn stand(
        &self,
        cx: &mut Cx,
        scene: &Scene,
        charger: UnitId,
        range: Inches,
    ) -> Flow<Option<Held>> {
        let (last, rule, unit) =
            (&self.last_charge, STAND_AND_SHOOT, self.host(cx, scene.own.unit));
        let charged = UnitId::from_stored(cx.get(last.target)).filter(|_| last.is_by(cx, charger));
        let support = match charged {
            Some(friend) => self.supports(cx, unit, friend),
            // Only the test shows for whom it shoots at a charge that isn't logged.
            None if cx.facts().mentions(&TEST) => {
                self.scene(Party::unit(unit)).given(cx, Value::Aid)
            }
            None => None,
        };
        if cx.turns().active() == Some(cx.muster[unit].player) && !cx.turns().opened_mid_turn() {
            cx.faults().foul(rule, say!("{} can't stand and shoot in its own turn", unit))?;
        } else if charged.is_none() || charged != Some(unit) && support.is_none() {
            if cx.turns().has_begun() || !cx.turns().opened_mid_turn() {
                cx.faults().gap(rule, say!("{} hasn't just charged {}", charger, unit))?;
            }
        } else if let Some((by, friend)) = support.zip(charged)
            && let Some(why) = self.bar_to_support(cx, unit, friend)
        {
            cx.faults().gap(by.id, why)?;
        } else if cx.get(last.sudden) > i32::from(support.is_some())
            && (support.is_some() || !scene.has(cx, Value::StandClose))
        {
            cx.faults().breach(rule, say!("{} starts too close to be shot at", charger))?;
        } else if support.is_none() && cx.get(last.nearest) > range.0 {
            cx.faults().breach(rule, say!("{} never comes within {}", charger, range))?;
        } else if self.was_engaged(cx, unit) {
            cx.faults().gap(rule, say!("{} is in close combat, so it can only hold", unit))?;
        }
        let barred = self.charging(charger, unit).turned().denied(cx, Value::React);
        if let Some(by) = scene.denied(cx, Value::Stand).or(barred) {
            cx.faults().breach(by.id, say!("{} can't stand and shoot", unit))?;
        } else if cx.is(self[unit].fleeing)
            && !(cx.is(self[unit].turn.began_flight) && scene.has(cx, Value::FireAndFlee))
        {
            cx.faults().breach(rule, say!("{} is fleeing", unit))?;
        }
        // A character that has joined it shoots on a line of its own.
        self.spend_reaction(cx, scene.own.unit).map(|()| support)
    }
}
