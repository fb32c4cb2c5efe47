//! Moves, marches and reforms.

use provost_engine::geometry::Answer;
use provost_engine::terms::Moments;
use provost_engine::{Cx, Flow, Held, Inches, ModelId, Party, Rolled, RuleId, UnitId, say};

use super::band::Kinds;
use super::leadership::Test;
use super::turn::Phase;
use crate::Fantasy;
use crate::bookkeeping::Chore;
use crate::core_rules::{MARCH, MOVEMENT};
use crate::keys::{DIRECTION, FRONTAGE, MANOEUVRE, TEST, WHEEL};
use crate::positions::Journey;
use crate::profile::Stat;
use crate::scene::Scene;
use crate::vocabulary::{Moment, Value};

/// How a unit has spent its Movement phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moved {
    Not,
    Normally,
    Marched,
    Reformed,
    Charged,
    Rallied,
    /// A rule has cost it the turn.
    Stalled,
    /// It failed to come on to the table.
    Absent,
}

impl Moved {
    pub fn words(self) -> &'static str {
        [
            "stood still",
            "moved",
            "marched",
            "reformed",
            "declared a charge",
            "rallied",
            "brawled",
            "failed to arrive",
        ][self as usize]
    }
}

const MOST_FILES_CHANGED: i32 = 5;

impl Fantasy {
    pub(crate) fn moved(&self, cx: &mut Cx, unit: UnitId) -> Moved {
        use Moved::*;
        let all = [Not, Normally, Marched, Reformed, Charged, Rallied, Stalled, Absent];
        let own = all.get(cx.get(self[unit].turn.moved) as usize).copied().unwrap_or(Not);
        match self.host(cx, unit) {
            // A character that walked into a unit has moved, though the unit hasn't.
            host if host != unit && own != Marched => {
                let theirs = all.get(cx.get(self[host].turn.moved) as usize).copied();
                theirs.filter(|&theirs| theirs != Not).unwrap_or(own)
            }
            _ => own,
        }
    }

    /// Whether it counts as having moved, as a partial log may have left out.
    pub(crate) fn has_moved(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let why = say!("this fits only if {} had moved", unit);
        let host = self.host(cx, unit);
        self.moved(cx, unit) != Moved::Not
            || cx.is(self[host].turn.regrouped)
            || !cx.is_complete()
                && cx.forks().once(("moved", host), |cx| cx.forks().suppose(2, MOVEMENT, why)) == 1
    }

    /// The kinds of model that a unit waits for: all but a herd's handlers, while the herd lives.
    #[inline]
    pub(crate) fn pacesetters(&self, cx: &mut Cx, unit: UnitId) -> Kinds {
        let mut kinds = self.kinds(cx, unit);
        if kinds.len() > 1 && self.scene(Party::unit(unit)).has(cx, Value::Herded) {
            let is_handler = |model: ModelId| {
                self[model.unit].handlers().any(|group| group == self[model].group)
            };
            if kinds.iter().any(|kind| !is_handler(kind.0) && !self[kind.0].is_character) {
                kinds.retain(|kind| !is_handler(kind.0));
            }
        }
        kinds
    }

    /// The dice that a unit moves by, which are the least of any of its models'.
    pub(crate) fn random_move(&self, cx: &mut Cx, scene: &Scene) -> Option<(Rolled, Held)> {
        let best = scene.dice(cx, Value::RandomMove)?;
        let kinds = self.pacesetters(cx, scene.own.unit).into_iter();
        let each = kinds.filter_map(|kind| scene.of_kind(kind.0).dice(cx, Value::RandomMove));
        each.min_by_key(|random| random.0.weight()).or(Some(best))
    }

    /// The M of the unit's slowest model. A unit that can fly chooses which to use.
    pub(crate) fn pace(&self, cx: &mut Cx, unit: UnitId, rule: RuleId) -> Flow<i32> {
        let (scene, mut ground, mut air) = (self.scene(Party::unit(unit)), i32::MAX, i32::MAX);
        for (model, _) in self.pacesetters(cx, unit) {
            let scene = scene.of_kind(model);
            let (printed, flying) =
                (self.stat(cx, model, Stat::M, rule)?, scene.value(cx, Value::Fly, 0));
            ground = ground.min(scene.value(cx, Value::M, printed));
            air = air.min(if flying > 0 { scene.value(cx, Value::M, flying) } else { 0 });
        }
        Ok(match (ground, air) {
            (i32::MAX, _) => 0,
            (_, 0) => ground,
            _ => [ground.max(air), ground.min(air)]
                [cx.forks().once(("flying", unit), |cx| cx.forks().option(2))],
        })
    }

    /// Spends the move of a unit that has to be free to make it.
    pub(crate) fn set_off(&self, cx: &mut Cx, unit: UnitId, how: Moved, rule: RuleId) -> Flow {
        let phase = if how == Moved::Charged { Phase::Charges } else { Phase::RemainingMoves };
        self.spend_move(cx, unit, how, phase, rule)?;
        if how == Moved::Charged {
            return Ok(());
        }
        self.must_be_free(
            cx,
            unit,
            Moments::NONE.and_if(how == Moved::Absent, Moment::Arriving),
            rule,
        )
    }

    /// Requires that a unit may move by choice, in this way.
    pub(super) fn must_be_free(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        how: Moments,
        rule: RuleId,
    ) -> Flow {
        let moments = how.and(Moment::Moving);
        if let Some(by) = self.scene(Party::unit(unit).during(moments)).denied(cx, Value::Move) {
            cx.faults().breach(by.id, say!("{}: {} can't move by choice", by.printed, unit))?;
        } else if cx.is(self[unit].turn.squabbling) {
            cx.faults().breach(rule, say!("{} may do nothing but charge this turn", unit))?;
        } else if cx.is(self[unit].turn.goaded) {
            cx.faults().omitted(rule, say!("{} had to charge if it could", unit))?;
        }
        Ok(())
    }

    pub(super) fn spend_move(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        how: Moved,
        phase: Phase,
        rule: RuleId,
    ) -> Flow {
        self.act(cx, unit, phase, rule)?;
        self.step_out(cx, unit, how)?;
        let before = self.moved(cx, unit);
        let goes_on = before == Moved::Reformed
            && matches!(how, Moved::Normally | Moved::Marched)
            && self.cost(cx, unit, Value::ReformCost) < 4;
        if before != Moved::Not && !goes_on {
            cx.faults()
                .repeated(rule, say!("{} has already {} this turn", unit, before.words()))?;
        } else if self.is_engaged(cx, unit) {
            cx.faults().gap(rule, say!("{} is in close combat", unit))?;
            self.disengage(cx, unit);
        } else if cx.is(self[unit].fleeing) {
            cx.faults().breach(rule, say!("{} is fleeing", unit))?;
            self.set_fleeing(cx, unit, false);
        } else {
            self.unless_held_up(cx, unit, how)?;
        }
        cx.set(self[unit].turn.moved, how as i32);
        if how == Moved::Absent { Ok(()) } else { self.take_the_field(cx, unit) }
    }

    pub(crate) fn take_the_field(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        match cx.awaits(Moment::Fielded, unit) {
            true => self.scene(Party::unit(unit)).happen(cx, Moment::Fielded),
            false => Ok(()),
        }
    }

    /// The quarters of its Movement that a manoeuvre costs a unit.
    fn cost(&self, cx: &mut Cx, unit: UnitId, manoeuvre: Value) -> i32 {
        let usual = match manoeuvre {
            Value::TurnCost => 1,
            Value::RedressCost => 2,
            _ => 4,
        };
        self.unit_when(unit, Moment::Moving).value(cx, manoeuvre, usual)
    }

    /// Makes the manoeuvres of a move, and gives what they and any earlier reform cost.
    fn make_manoeuvres(&self, cx: &mut Cx, unit: UnitId, rule: RuleId) -> Flow<i32> {
        let (named, files) =
            (cx.facts().number(MANOEUVRE.by(rule)), cx.facts().number(FRONTAGE.by(rule)));
        let (turns, reforms) = (named == Some(0), named == Some(1));
        let pivots_freely = self.models_left(cx, unit) == 1
            && self[unit].model(0).troop != crate::troop::Troop::Chariot;
        let made = [
            (turns && !pivots_freely, Value::TurnCost),
            (files.is_some() && !reforms, Value::RedressCost),
            (reforms, Value::ReformCost),
            (self.has_had(cx, unit, Chore::Reformed), Value::ReformCost),
        ];
        let count = made.iter().filter(|made| made.0).count() as i32;
        if count > 1 && count > self.unit_when(unit, Moment::Moving).value(cx, Value::Manoeuvres, 1)
        {
            cx.faults().breach(rule, say!("{} can't make {} manoeuvres in a move", unit, count))?;
        } else if reforms && self.cost(cx, unit, Value::ReformCost) >= 4 {
            cx.faults().breach(rule, say!("a reform takes the whole move of {}", unit))?;
        }
        if let Some(files) = files {
            let was = self.frontage(cx, unit).unwrap_or(files).min(self.models_left(cx, unit));
            if !reforms
                && (files - was).abs() > MOST_FILES_CHANGED
                && cx.peek(self[unit].frontage) > 0
            {
                cx.faults()
                    .gap(MOVEMENT, say!("going from {} wide to {} takes a reform", was, files))?;
            }
            self.set_frontage(cx, unit, files)?;
        }
        Ok(made.into_iter().filter(|made| made.0).map(|made| self.cost(cx, unit, made.1)).sum())
    }

    pub(crate) fn advance(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        if self.has_joined(cx, unit) {
            // Its own rules for moving count from here on.
            self.act(cx, unit, Phase::RemainingMoves, MOVEMENT)?;
            self.step_out(cx, unit, Moved::Normally)?;
        }
        if let Some(random) = self.random_move(cx, &self.unit_when(unit, Moment::Moving)) {
            return self.move_at_random(cx, unit, inches, random);
        }
        if self.has_free_move(cx, unit) && self.note(cx, unit, Chore::Surged) {
            return self.make_free_move(cx, unit, inches);
        }
        self.set_off(cx, unit, Moved::Normally, MOVEMENT)?;
        let quarters = (4 - self.make_manoeuvres(cx, unit, MOVEMENT)?).max(0);
        let journey = self.travel(cx, unit, MOVEMENT)?;
        cx.declared()?;
        self.within_reach(cx, unit, inches, quarters, MOVEMENT)?;
        journey.map_or(Ok(()), |journey| {
            self.measure_move(cx, unit, &journey, inches, quarters, MOVEMENT)
        })
    }

    pub(crate) fn march(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        self.set_off(cx, unit, Moved::Marched, MARCH)?;
        let scene = self.unit_when(unit, Moment::Moving).during(Moment::Marching.alone());
        let manoeuvres = cx.facts().mentions(&FRONTAGE)
            || cx.facts().mentions(&MANOEUVRE)
            || self.has_had(cx, unit, Chore::Reformed);
        if let Some(rule) = scene.denied(cx, Value::March) {
            cx.faults().breach(rule.id, say!("{}: {} can't march now", rule.printed, unit))?;
        } else if self.is_machine(unit) {
            cx.faults().breach(MARCH, say!("{} is a war machine, so it can't march", unit))?;
        } else if (manoeuvres && !scene.has(cx, Value::ManoeuvreMarching) || is_crabwise(cx))
            && self.models_left(cx, unit) > 1
        {
            cx.faults()
                .breach(MARCH, say!("a march goes forward, with no manoeuvre but a wheel"))?;
        }
        let cost = self.make_manoeuvres(cx, unit, MARCH)?;
        let (_, threat) = self.strong_enemy_near(cx, unit)?;
        let journey = self.travel(cx, unit, MARCH)?;
        cx.declared()?;
        let hindered =
            threat == Answer::Yes || threat == Answer::Borderline && cx.facts().mentions(&TEST);
        let free = !hindered
            || !scene.allows(cx, Value::MarchTest)
            || self.tests(cx, Test::new(unit, Moment::Marching, TEST.by(MARCH)))?;
        let quarters = (if free { 8 } else { 4 } - cost).max(0);
        self.within_reach(cx, unit, inches, quarters, MARCH)?;
        journey.map_or(Ok(()), |it| self.measure_move(cx, unit, &it, inches, quarters, MARCH))
    }

    /// Holds a move between two positions to its allowance, and to the inches that the log gives.
    fn measure_move(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        journey: &Journey,
        inches: Option<Inches>,
        quarters: i32,
        rule: RuleId,
    ) -> Flow {
        let (pace, in_ranks) = (self.pace(cx, unit, rule)?, self.models_left(cx, unit) > 1);
        if in_ranks && (cx.facts().mentions(&MANOEUVRE) || cx.facts().mentions(&FRONTAGE)) {
            let (shift, most) = (journey.shift(), Inches::whole(2 * pace));
            if cx.at_most(shift, most) == Answer::No {
                cx.faults().gap(
                    rule,
                    say!("{} goes {}, and in a manoeuvre no model goes over {}", unit, shift, most),
                )?;
            }
            return Ok(());
        }
        let (length, most) = (journey.length(), Inches(pace * 250 * quarters));
        let is_slow = in_ranks && (is_crabwise(cx) || journey.is_backward(cx.muster.tolerance()));
        let most = if is_slow { Inches(most.0.min(pace * 1000) / 2) } else { most };
        let wheel = cx.facts().length(WHEEL.by(rule)).map_or(0, |it| it.0.0);
        let stated = inches.map(|it| Inches(it.0.saturating_add(wheel)));
        if let Some(stated) = stated.filter(|&it| cx.at_most(length, it) == Answer::No) {
            cx.faults()
                .gap(rule, say!("the positions make this at least {}, not {}", length, stated))?;
        } else if cx.at_most(length, most) == Answer::No
            && (is_slow || stated.is_none_or(|it| it <= most))
        {
            cx.faults().gap(
                rule,
                say!("{} may go {} this way, and the positions make it {}", unit, most, length),
            )?;
        }
        Ok(())
    }

    /// Holds a move to so many quarters of M.
    pub(crate) fn within_reach(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        inches: Option<Inches>,
        quarters: i32,
        rule: RuleId,
    ) -> Flow {
        let Some(inches) = inches else {
            cx.forks().trust();
            return Ok(());
        };
        let most = Inches(self.pace(cx, unit, rule)? * 250 * quarters);
        let in_ranks = self.models_left(cx, unit) > 1;
        let wheel = cx.facts().length(WHEEL.by(rule)).filter(|_| in_ranks).map_or(0, |it| it.0.0);
        let rate = if in_ranks && is_crabwise(cx) { 2 } else { 1 };
        let cost = Inches(inches.0.saturating_mul(rate).saturating_add(wheel));
        cx.reset(self[unit].turn.spent, cost.0);
        cx.working().step(rule, say!("{} spends {} of {}", unit, cost, most));
        if rate == 2 && wheel > 0 {
            cx.faults().breach(rule, say!("a move back or sideways can't include a wheel"))?;
        } else if cost > most {
            cx.faults()
                .breach(rule, say!("{} has {} of movement, and this takes {}", unit, most, cost))?;
        }
        Ok(())
    }
}

pub fn is_crabwise(cx: &Cx) -> bool {
    cx.facts().number(DIRECTION.by(MOVEMENT)).is_some_and(|it| it > 0)
}
