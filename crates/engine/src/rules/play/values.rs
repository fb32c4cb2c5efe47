//! Values: what the rules in reach make of a number, a permission, a re-roll or a table's cell.
//!
//! Changes apply in a fixed order: the best score on offer, then set, multiply, add and cap. A rule
//! counts once however many have it, by the variant that is best for its owner.

use crate::Dispatcher;
use smallvec::SmallVec;

use super::conditions::Reading;
use super::found::{Applied, Found, Goal, Source, Wanted};
use super::{Party, Situation};
use crate::play::{Cx, Keep, Reroll};
use crate::report::StepKind;
use crate::rules::in_play::Held;
use crate::rules::mask::Slot;
use crate::rules::takes::Rolled;
use crate::rules::terms::{Id, Scale, TableKind, Term, ValueKind};
use crate::rules::tree::{Effect, EffectKind, Operation};
use crate::say;

/// The changes that rules make to one number.
#[derive(Clone, Debug)]
pub struct Changes {
    term: &'static Term<ValueKind>,
    all: SmallVec<[Change; 2]>,
}

#[derive(Clone, Copy, Debug)]
struct Change {
    operation: Operation,
    amount: i32,
    by: Held,
    /// With the rule, it tells one effect from another.
    wording: u16,
    source: Source,
    is_hostile: bool,
}

impl Changes {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The last rule that makes a change.
    pub fn by(&self) -> Option<Held> {
        let offers = self.all.iter().filter(|change| change.operation == Operation::Offer);
        offers.min_by_key(|change| change.amount).or(self.all.last()).map(|change| change.by)
    }

    /// What they make of a number, with nothing traced.
    pub fn on(&self, base: i32) -> i32 {
        self.bounded(
            base,
            self.all
                .iter()
                .fold(base, |value, change| change.operation.apply(value, change.amount)),
        )
    }

    fn bounded(&self, base: i32, value: i32) -> i32 {
        let ValueKind { scale, least, most, .. } = self.term.kind;
        if scale == Scale::Dice { value } else { value.clamp(least.min(base), most.max(base)) }
    }
}

/// An effect on the value that was asked for.
pub(super) struct Bearing<'a> {
    pub applied: Applied<'a>,
    pub effect: &'a Effect,
    /// Whether its clause applied to the other party.
    pub is_theirs: bool,
}

/// A value, and the sides whose rules could have a say on it.
#[derive(Clone, Copy)]
pub(super) struct Question {
    value: Id<ValueKind>,
    is_for_own: bool,
    is_for_other: bool,
}

pub(super) type Bearings<'a> = SmallVec<[Bearing<'a>; 4]>;

impl Dispatcher<'_, '_> {
    /// A number of the party's, as the rules leave it.
    #[inline]
    pub fn value(
        &mut self,
        value: impl Into<Id<ValueKind>>,
        base: i32,
        situation: &Situation,
    ) -> i32 {
        let value = value.into();
        let Some(question) = self.cx.question_on(value, situation) else { return base };
        self.cx.value_by_rules(question, base, situation)
    }

    /// What the rules would do to a number, for a procedure that has to know by which rule.
    #[inline]
    pub fn changes(&mut self, value: impl Into<Id<ValueKind>>, situation: &Situation) -> Changes {
        let value = value.into();
        match self.cx.question_on(value, situation) {
            Some(question) => self.cx.changes_by_rules(question, situation),
            None => Changes {
                term: &self.cx.muster.vocabulary().values[value.index()],
                all: SmallVec::new(),
            },
        }
    }

    /// Applies changes to a number, and traces each under its rule.
    pub fn changed(&mut self, changes: &Changes, base: i32) -> i32 {
        if self.cx.search.keep == Keep::Nothing {
            return changes.on(base);
        }
        let (name, kind) = (changes.term.name(), &changes.term.kind);
        let mut value = base;
        for &Change { operation, amount, by, wording, .. } in &changes.all {
            let before = changes.bounded(base, value);
            value = operation.apply(value, amount);
            let after = changes.bounded(base, value);
            let say = match kind.scale {
                _ if after == before => continue,
                Scale::Dice => say!("{}: {}", by.printed, crate::Arg::Wording(by.rule, wording)),
                Scale::Score => say!("{} makes {} {}", by.printed, name, after),
                _ if kind.least < 0 && after > before => {
                    say!("{} adds {} to {}", by.printed, after - before, name)
                }
                _ if kind.least < 0 => {
                    say!("{} takes {} from {}", by.printed, before - after, name)
                }
                _ => say!("{} changes {} from {} to {}", by.printed, name, before, after),
            };
            self.cx.trace_once(StepKind::Fired, by, say);
        }
        changes.bounded(base, value)
    }

    /// Holds a number to the floors among some changes, once the procedure has lowered it further.
    pub fn floored(&mut self, changes: &Changes, value: i32) -> i32 {
        let floors = changes.all.iter().filter(|change| change.operation == Operation::AtLeast);
        self.changed(&Changes { term: changes.term, all: floors.copied().collect() }, value)
    }

    /// Whether the rules turn a switch on or off, and by which of them.
    #[inline]
    pub fn said(
        &mut self,
        value: impl Into<Id<ValueKind>>,
        situation: &Situation,
    ) -> Option<(bool, Held)> {
        let question = self.cx.question_on(value.into(), situation)?;
        self.cx.switch(question, situation, &[true, false])
    }

    /// The rule that allows, compels or gives something, unless another prevails.
    #[inline]
    pub fn given(
        &mut self,
        value: impl Into<Id<ValueKind>>,
        situation: &Situation,
    ) -> Option<Held> {
        self.said(value, situation).filter(|said| said.0).map(|said| said.1)
    }

    /// The rule that forbids, waives or denies something, unless another prevails.
    #[inline]
    pub fn denied(
        &mut self,
        value: impl Into<Id<ValueKind>>,
        situation: &Situation,
    ) -> Option<Held> {
        let question = self.cx.question_on(value.into(), situation)?;
        self.cx.switch(question, situation, &[false]).filter(|said| !said.0).map(|said| said.1)
    }

    /// A switch as the rules leave it, where the core rules say `usual`. With it comes the rule
    /// that changed it.
    #[inline]
    pub fn is_on(
        &mut self,
        value: impl Into<Id<ValueKind>>,
        usual: bool,
        situation: &Situation,
    ) -> (bool, Option<Held>) {
        let by = if usual { self.denied(value, situation) } else { self.given(value, situation) };
        (usual != by.is_some(), by)
    }

    /// Whether one of the party's rules has a say on a switch, whatever the others say.
    pub fn is_said_by(
        &mut self,
        rule: Held,
        value: impl Into<Id<ValueKind>>,
        situation: &Situation,
    ) -> bool {
        let wanted = Wanted::new(Slot::Value(value.into()), Goal::ClausesOf(rule.rule));
        self.cx.could_answer(&situation.own, wanted) && {
            let found = self.cx.gather(situation, wanted);
            found.applied.first().inspect(|applied| self.cx.clause_applied(applied)).is_some()
        }
    }

    /// A rule that would have had a say on a value, but for one of its conditions.
    pub fn nearest_rule(
        &mut self,
        value: impl Into<Id<ValueKind>>,
        situation: &Situation,
    ) -> Option<Held> {
        let found =
            self.cx.gather(situation, Wanted::new(Slot::Value(value.into()), Goal::Clauses));
        found
            .applied
            .first()
            .map(|applied| applied.held)
            .or(found.missed.first().map(|missed| missed.held))
    }

    /// The re-roll that the party's rules give a pool, or else its enemy's. The widest counts.
    #[inline]
    pub fn reroll(
        &mut self,
        value: impl Into<Id<ValueKind>>,
        situation: &Situation,
    ) -> Option<Reroll> {
        self.reroll_besides(value, situation, None)
    }

    /// As [`Dispatcher::reroll`], for one of other dice than those that are `taken`.
    #[inline]
    pub fn reroll_besides(
        &mut self,
        value: impl Into<Id<ValueKind>>,
        situation: &Situation,
        taken: Option<Reroll>,
    ) -> Option<Reroll> {
        let question = self.cx.question_on(value.into(), situation)?;
        self.reroll_by_rules(question, situation, taken)
    }

    fn reroll_by_rules(
        &mut self,
        question: Question,
        situation: &Situation,
        taken: Option<Reroll>,
    ) -> Option<Reroll> {
        let mut effects = Bearings::new();
        self.cx.add_effects_on(question, situation, &mut effects);
        let rerolls = effects.iter().filter_map(|bearing| match bearing.effect.kind {
            EffectKind::Reroll(_, reroll)
                if taken.is_none_or(|taken| taken.which != reroll.which) =>
            {
                Some((reroll, bearing))
            }
            _ => None,
        });
        let (reroll, bearing) =
            rerolls.min_by_key(|(reroll, _)| (reroll.is_single, reroll.which))?;
        self.cx.clause_applied(&bearing.applied);
        self.cx.trace_effect(bearing.applied.held, bearing.effect.wording);
        Some(reroll)
    }

    /// A table's cell. One that a house rule gives is traced under that rule.
    #[inline]
    pub fn look_up(&mut self, table: impl Into<Id<TableKind>>, row: usize, column: usize) -> i32 {
        let table = table.into();
        let term = &self.cx.muster.vocabulary().tables[table.index()];
        let (cell, by) =
            self.cx.muster.rules.tables[table.index()][row * term.kind.width() + column];
        if let Some(by) = by {
            let say = say!(
                "{} gives `{}: {}` in the table {}",
                by.printed,
                term.kind.rows[row],
                cell,
                term.name()
            );
            self.cx.trace_once(StepKind::Fired, by, say);
        }
        cell
    }
}

impl<'a> Cx<'a> {
    /// `None` if no rule could have a say, as is so of most values.
    #[inline(always)]
    pub(super) fn question_on(
        &self,
        value: Id<ValueKind>,
        situation: &Situation,
    ) -> Option<Question> {
        if !self.muster.could_change(value) {
            return None;
        }
        let question = self.question_here(value, situation);
        (question.is_for_own || question.is_for_other).then_some(question)
    }

    fn question_here(&self, value: Id<ValueKind>, situation: &Situation) -> Question {
        let could =
            |party: &Party, slot: Slot| self.could_answer(party, Wanted::new(slot, Goal::Clauses));
        let other =
            situation.other.as_ref().filter(|_| self.muster.rules.any.has(Slot::Theirs(value)));
        Question {
            value,
            is_for_own: could(&situation.own, Slot::Value(value)),
            is_for_other: other.is_some_and(|other| could(other, Slot::Theirs(value))),
        }
    }

    /// The effects on a value of the party's own rules, and then of its enemy's.
    #[inline]
    pub(super) fn add_effects_on(
        &mut self,
        Question { value, is_for_own, is_for_other }: Question,
        situation: &Situation,
        all: &mut Bearings<'a>,
    ) {
        if is_for_own {
            self.add_effects_of_side(value, situation, false, all);
        }
        if is_for_other && let Some(turned) = situation.turned() {
            self.add_effects_of_side(value, &turned, true, all);
        }
    }

    fn add_effects_of_side(
        &mut self,
        value: Id<ValueKind>,
        situation: &Situation,
        is_theirs: bool,
        all: &mut Bearings<'a>,
    ) {
        let slot = if is_theirs { Slot::Theirs(value) } else { Slot::Value(value) };
        let mut found = Found::default();
        self.gather_into(situation, Wanted::new(slot, Goal::Clauses), &mut found);
        self.trace_missed(&found);
        // An event's own effects come when it happens.
        for applied in found.applied.iter().filter(|applied| !applied.clause.is_event) {
            for effect in &applied.clause.effects {
                if effect.kind.value() == Some(value) && effect.is_theirs == is_theirs {
                    all.push(Bearing { applied: *applied, effect, is_theirs });
                }
            }
        }
    }

    #[inline(never)]
    fn value_by_rules(&mut self, question: Question, base: i32, situation: &Situation) -> i32 {
        let mut effects = Bearings::new();
        self.add_effects_on(question, situation, &mut effects);
        if effects.is_empty() {
            return base;
        }
        let changes = self.combine(question.value, situation, &effects);
        self.rules().changed(&changes, base)
    }

    #[inline(never)]
    fn changes_by_rules(&mut self, question: Question, situation: &Situation) -> Changes {
        let mut effects = Bearings::new();
        self.add_effects_on(question, situation, &mut effects);
        self.combine(question.value, situation, &effects)
    }

    pub(super) fn combine(
        &mut self,
        value: Id<ValueKind>,
        asked: &Situation,
        effects: &[Bearing],
    ) -> Changes {
        let (muster, term) = (self.muster, &self.muster.vocabulary().values[value.index()]);
        let mut all: SmallVec<[Change; 2]> = SmallVec::new();
        let wants_more = |change: &Change| {
            matches!(term.kind.scale, Scale::More | Scale::Dice) != change.is_hostile
        };
        let size = |change: &Change| match (term.kind.scale, change.operation) {
            (Scale::Dice, Operation::Set) => Rolled::from_stored(change.amount).weight(),
            _ => change.amount,
        };
        for Bearing { applied, effect, is_theirs } in effects {
            let EffectKind::Change(_, operation, amount) = &effect.kind else { continue };
            let turned = if *is_theirs { asked.turned() } else { None };
            let situation = turned.as_ref().unwrap_or(asked);
            let reading = Reading { situation, held: applied.held, origin: applied.origin };
            let Some(amount) = self.amount(&reading, amount) else { continue };
            self.clause_applied(applied);
            if self.is_heeding() {
                self.heed_change(applied.held, term, *operation, amount);
            }
            let is_hostile = muster[applied.origin].player != muster[asked.own.unit].player;
            let new = Change {
                operation: *operation,
                amount,
                by: applied.held,
                wording: effect.wording,
                source: applied.source,
                is_hostile,
            };
            match all.iter_mut().find(|old| {
                (old.by.rule, old.wording, old.source, old.is_hostile)
                    == (new.by.rule, new.wording, new.source, is_hostile)
            }) {
                Some(old) if (size(&new) > size(old)) == wants_more(&new) => *old = new,
                Some(_) => {}
                None => all.push(new),
            }
        }
        if all.len() < 2 {
            return Changes { term, all };
        }
        // Of several that set it, an enemy's prevails, and each side has its best.
        all.sort_by_key(|change| {
            let rank =
                if wants_more(change) { size(change) } else { size(change).saturating_neg() };
            (
                change.operation,
                (change.operation == Operation::Set).then_some((change.is_hostile, rank)),
            )
        });
        Changes { term, all }
    }

    /// What the rules say of a permission, a duty or a property, and which rule prevails.
    fn switch(
        &mut self,
        question: Question,
        situation: &Situation,
        traced: &[bool],
    ) -> Option<(bool, Held)> {
        let mut effects = Bearings::new();
        self.add_effects_on(question, situation, &mut effects);
        let prevails =
            self.muster.vocabulary().values[question.value.index()].kind.scale == Scale::Duty;
        let said = effects.iter().filter_map(|bearing| match bearing.effect.kind {
            EffectKind::Switch(_, is_on) => Some((is_on, bearing)),
            _ => None,
        });
        let (is_on, bearing) = said.min_by_key(|said| said.0 != prevails)?;
        if traced.contains(&is_on) {
            self.clause_applied(&bearing.applied);
            self.trace_effect(bearing.applied.held, bearing.effect.wording);
        }
        Some((is_on, bearing.applied.held))
    }

    /// Whether the core rules, at their revisions in force, turn on a switch that holds for everyone.
    pub fn reading(&self, value: impl Into<Id<ValueKind>>) -> bool {
        let (value, everyone) = (value.into(), &self.muster.rules.everyone);
        let found = everyone
            .could_change(value)
            .then(|| self.muster.standing_switch(everyone, value))
            .flatten();
        found
            .inspect(|&(_, held, clause)| {
                self.clause_applied(&Applied {
                    held,
                    clause,
                    origin: Default::default(),
                    die: 0,
                    source: Source::Model,
                })
            })
            .is_some_and(|found| found.0)
    }

    /// Says, for coverage, that a clause has had its say.
    #[inline]
    pub(super) fn clause_applied(&self, applied: &Applied) {
        if self.is_heeding() {
            self.heed_clause(applied);
        }
        self.covered(applied.held.id, || {
            &self.muster.rules[applied.held.rule].body().wordings
                [usize::from(applied.clause.wording)]
        });
    }
}
