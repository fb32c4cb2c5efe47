//! Events: the instants at which rules roll their own dice, set marks, and have the game do things.
//!
//! Every condition that needs no dice is read before anything is done.

use crate::Dispatcher;
use crate::terms::Stance;
use smallvec::SmallVec;

use super::conditions::Reading;
use super::found::{Applied, Goal, Wanted};
use super::values::Bearing;
use super::{Party, Situation};
use crate::play::{Cx, Flow, Lack};
use crate::report::StepKind;
use crate::rules::in_play::Held;
use crate::rules::limits::{EVENT_DEPTH, NESTED_EVENTS};
use crate::rules::mask::Slot;
use crate::rules::terms::{Id, MomentKind};
use crate::rules::tree::{Effect, EffectKind, Whose};
use crate::say;
use crate::say::Arg;

/// Something that a rule has the game do.
#[derive(Clone, Copy, Debug)]
pub struct Done {
    pub deed: Id<()>,
    /// Whom it is done to.
    pub to: Party,
    pub other: Option<Party>,
    /// Whether that is whose rule it is.
    pub is_own: bool,
    /// Those in its words, in order, and then 0.
    pub amounts: [i32; 4],
    pub by: Held,
}

/// A game's way of doing deeds.
pub(super) type Perform<'p> = &'p mut dyn FnMut(&mut Cx, Done) -> Flow;

impl Dispatcher<'_, '_> {
    /// Lets the party's rules answer to an event.
    #[inline]
    pub fn happen(
        &mut self,
        moment: impl Into<Id<MomentKind>>,
        situation: &Situation,
        perform: Perform,
    ) -> Flow {
        let moment = moment.into();
        if self.cx.could_answer(&situation.own, self.cx.wanted_at(moment, Goal::Clauses)) {
            self.cx.answer(moment, None, situation, perform).map(drop)
        } else {
            Ok(())
        }
    }

    /// As [`Dispatcher::happen`] for one rule alone, and says whether it answered.
    pub fn happen_for(
        &mut self,
        rule: Held,
        moment: impl Into<Id<MomentKind>>,
        situation: &Situation,
        perform: Perform,
    ) -> Flow<bool> {
        let moment = moment.into();
        Ok(self.cx.awaits(moment, situation.own.unit)
            && !self.cx.answer(moment, Some(rule), situation, perform)?.is_empty())
    }

    /// As [`Dispatcher::happen`], and gives the value that the event settles.
    pub fn settle(
        &mut self,
        moment: impl Into<Id<MomentKind>>,
        base: i32,
        situation: &Situation,
        perform: Perform,
    ) -> Flow<i32> {
        let moment = moment.into();
        let value = self.cx.muster.vocabulary().moments[moment.index()].kind.settles;
        let wanted = self.cx.wanted_at(moment, Goal::Clauses);
        let Some(value) = value.filter(|_| self.cx.could_answer(&situation.own, wanted)) else {
            return Ok(value.map_or(base, |value| self.value(value, base, situation)));
        };
        let mut effects = SmallVec::new();
        if let Some(question) = self.cx.question_on(value, situation) {
            self.cx.add_effects_on(question, situation, &mut effects);
        }
        for applied in self.cx.answer(moment, None, situation, perform)? {
            let own =
                applied.clause.effects.iter().filter(|effect| effect.kind.value() == Some(value));
            effects.extend(own.map(|effect| Bearing { applied, effect, is_theirs: false }));
        }
        let changes = self.cx.combine(value, situation, &effects);
        Ok(self.changed(&changes, base))
    }
}

impl<'a> Cx<'a> {
    /// Whether any rule could answer to an event of a unit's.
    #[inline]
    pub fn awaits(&self, moment: impl Into<Id<MomentKind>>, unit: crate::UnitId) -> bool {
        self.army_could_answer(unit, Slot::Event(moment.into()))
    }

    /// An event of neither side's is also for the weapons that a party carries.
    #[inline]
    fn wanted_at(&self, moment: Id<MomentKind>, goal: Goal) -> Wanted {
        let term = self.muster.vocabulary().moments.get(moment.index());
        let is_of_neither = term.is_none_or(|term| term.kind.stance == Stance::Either);
        Wanted::new(Slot::Event(moment), goal).on_any_weapon(is_of_neither)
    }

    /// Whether one of the party's rules would answer to an event, were it to happen.
    pub fn would_answer(
        &mut self,
        moment: impl Into<Id<MomentKind>>,
        situation: &Situation,
    ) -> bool {
        let moment = moment.into();
        let situation = &Situation { own: situation.own.when(moment), ..*situation };
        let wanted = self.wanted_at(moment, Goal::Clauses);
        self.awaits(moment, situation.own.unit)
            && !self.gather(situation, wanted).applied.is_empty()
    }

    /// Gives the clauses that took effect: of any rule, or of `only` one variant of one.
    pub(super) fn answer(
        &mut self,
        moment: Id<MomentKind>,
        only: Option<Held>,
        situation: &Situation,
        perform: Perform,
    ) -> Flow<SmallVec<[Applied<'a>; 2]>> {
        let situation = &Situation { own: situation.own.when(moment), ..*situation };
        let goal = only.map_or(Goal::Clauses, |held| Goal::ClausesOf(held.rule));
        let mut found = self.gather(situation, self.wanted_at(moment, goal));
        if let Some(held) = only {
            found.applied.retain(|applied| applied.held.variant() == held.variant());
        }
        self.trace_missed(&found);
        let rules = &self.muster.rules;
        // Of a rule's variants the greatest counts, or for a score the least.
        let strength = |applied: &Applied| {
            if rules[applied.held.rule].rule.name.contains("X+") {
                -applied.held.x
            } else {
                applied.held.x
            }
        };
        let mut all: SmallVec<[Applied; 2]> = SmallVec::new();
        for new in found.applied {
            match all.iter_mut().find(|old| std::ptr::eq(old.clause, new.clause)) {
                Some(old) if strength(old) < strength(&new) => *old = new,
                Some(_) => {}
                None => all.push(new),
            }
        }
        let mut done = SmallVec::new();
        for applied in all {
            let asked = &mut self.run.asked;
            asked.nested += u32::from(asked.depth > 0);
            if asked.depth >= EVENT_DEPTH || asked.nested > NESTED_EVENTS {
                let why =
                    say!("{} and other rules keep setting each other off", applied.held.printed);
                return Err(self.faults().need(Lack::Procedure, applied.held.id, why));
            }
            if self.rolls_succeed(situation, &applied)? {
                self.run.asked.depth += 1;
                let carried_out = self.carry_out(situation, &applied, perform);
                self.run.asked.depth -= 1;
                carried_out?;
                done.push(applied);
            }
        }
        Ok(done)
    }

    pub(super) fn rolls_succeed(&mut self, situation: &Situation, applied: &Applied) -> Flow<bool> {
        let reading = Reading { situation, held: applied.held, origin: applied.origin };
        for condition in applied.clause.conditions.iter().filter(|condition| condition.rolls) {
            self.working().caused_by(applied.held.id);
            if !self.rolls_to_meet(&reading, condition)? {
                let (held, lead) = (
                    applied.held,
                    if condition.is_denied { "it is so that" } else { "it isn't so that" },
                );
                let say = say!(
                    "{} does nothing: {} {}",
                    held.printed,
                    lead,
                    Arg::Wording(held.rule, condition.wording)
                );
                self.trace_once(StepKind::Idle, held, say);
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn carry_out(
        &mut self,
        situation: &Situation,
        applied: &Applied,
        perform: Perform,
    ) -> Flow {
        self.clause_applied(applied);
        let reading = Reading { situation, held: applied.held, origin: applied.origin };
        let mut effects = applied.clause.effects.iter().filter(|effect| effect.kind.is_done());
        effects.try_for_each(|effect| self.do_effect(&reading, effect, perform))
    }

    fn do_effect(&mut self, reading: &Reading, effect: &Effect, perform: Perform) -> Flow {
        let (held, played) = (reading.held, &self.muster.rules[reading.held.rule]);
        let own = if effect.is_bearers { Whose::Bearer } else { Whose::Own };
        let Some(view) = reading.view(if effect.is_theirs { Whose::Enemy } else { own }) else {
            self.faults().hint("name it with `on UNIT`");
            return Err(self.faults().need(
                Lack::Fact,
                held.id,
                say!("the log doesn't say whom {} is aimed at", held.printed),
            ));
        };
        let unit = view.own.unit;
        match &effect.kind {
            EffectKind::Mark(mark, is_set) => {
                let variant = played
                    .variants
                    .iter()
                    .position(|own| own.variant() == held.variant())
                    .unwrap_or(0);
                for member in reading.situation.witness.band(self, unit) {
                    self.set_count(
                        played.counters[*mark],
                        member,
                        if *is_set { variant as i32 + 1 } else { 0 },
                    );
                }
                self.trace_effect(held, effect.wording);
            }
            EffectKind::Count(counter, operation, amount) => {
                let Some(amount) = self.rolled_amount(reading, amount)? else { return Ok(()) };
                let count =
                    operation.apply(self.counted_on(played.counters[*counter], unit), amount);
                self.set_count(played.counters[*counter], unit, count);
                self.working().fired(
                    held.id,
                    say!(
                        "{}: {}, which makes it {}",
                        held.printed,
                        Arg::Wording(held.rule, effect.wording),
                        count.max(0)
                    ),
                );
            }
            EffectKind::Deed(deed, written) => {
                let mut amounts = [0; 4];
                for (amount, written) in amounts.iter_mut().zip(written) {
                    let Some(rolled) = self.rolled_amount(reading, written)? else { return Ok(()) };
                    *amount = rolled;
                }
                perform(
                    self,
                    Done {
                        deed: *deed,
                        to: view.own,
                        other: view.other,
                        is_own: !effect.is_theirs,
                        amounts,
                        by: held,
                    },
                )?;
            }
            _ => {}
        }
        Ok(())
    }
}
