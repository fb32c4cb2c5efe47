//! The first read of a field in a run: a fork over whatever it may hold.

use std::hash::Hash;

use super::{Cx, Lack, NoteKind};
use crate::Forks;
use crate::digest::mix;
use crate::muster::UnitId;
use crate::rule::log_rules;
use crate::say;
use crate::say::Arg;
use crate::table::{Basis, Belief, Field, Grade, Owner, Role, Terms, Unlogged};

/// The most inferred values that one run takes to be wrong. In a log with many gaps nearly every
/// value is inferred, and all their combinations could never be tried.
const MOST_INFERENCES: u32 = 2;

impl Forks<'_, '_> {
    /// Forks on whether to suppose one more thing that the log doesn't show, if the search allows it.
    /// It does only once the action has failed to fit without.
    pub fn may_suppose(&mut self) -> bool {
        self.cx.suppose_one_of(1).is_some()
    }
}

impl Cx<'_> {
    #[inline]
    pub(super) fn resolve(&mut self, field: u32) {
        let unknown = self.table.belief(field).and_then(Belief::basis);
        let is_supposed = match unknown {
            _ if self.suppose_excused_value(field) => true,
            Some(basis) => {
                self.resolve_unknown(field, basis);
                false
            }
            None => {
                self.pick_alternative(field);
                self.suppose_unlogged_change(field)
            }
        };
        self.begin_touch(field, unknown, is_supposed).is_read = true;
    }

    /// Answers a rule's question about a unit. Who is fighting or aboard whom is too much to fork
    /// over, so in a partial log an answer that rests on it may be supposed the other way.
    pub(crate) fn unless_ties_differ(
        &mut self,
        question: impl Hash,
        unit: UnitId,
        answer: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        if !self.is_searching() || self.is_complete() {
            return answer(self);
        }
        let outer = self.run.marks.has_read_a_tie.replace(false);
        let is_so = answer(self);
        if std::mem::replace(&mut self.run.marks.has_read_a_tie, outer) != Some(true) {
            return is_so;
        }
        let suppose = |cx: &mut Cx| {
            let is_supposed = cx.forks().may_suppose();
            if is_supposed {
                let why = say!(
                    "this fits only if an unlogged action took {} into or out of a combat or a transport",
                    unit
                );
                cx.note(NoteKind::Assumed(Lack::Action), log_rules::UNKNOWN, why, cx.here());
            }
            usize::from(is_supposed)
        };
        is_so != (self.forks().once((question, unit), suppose) == 1)
    }

    /// Wounds can be listed, so being unknown excuses only what other wounds would explain.
    fn resolve_unknown(&mut self, field: u32, basis: Basis) {
        let Some(doubt) = self.table.doubt(field).cloned() else { return };
        let unit =
            self.layout.fields[field as usize].wounds_of().filter(|_| self.forks().may_suppose());
        if let Some(unit) = unit {
            self.suppose_any_wounds(unit, &doubt.belief);
        }
        if basis == Basis::Guess || unit.is_some() {
            self.note_doubt(NoteKind::Assumed(Lack::Outcome), field, doubt.since);
        }
    }

    fn suppose_any_wounds(&mut self, unit: UnitId, belief: &Belief) {
        let field = &self.layout.fields[self.wounds(unit).first.field as usize];
        self.table.put_all(field, &self.layout.initial[field.span()]);
        let standing = belief.standing().unwrap_or(0..=field.len as i32);
        let least = if self.is_complete() { *standing.start() } else { 0 };
        self.suppose_casualties(unit, least..=*standing.end());
    }

    /// As [`Forks::may_suppose`], for one of several things.
    pub(super) fn suppose_one_of(&mut self, count: usize) -> Option<usize> {
        if self.run.marks.changes >= self.search.latitude.changes {
            self.search.refused.change |= count > 0;
            return None;
        }
        let pick = self.forks().option(1 + count).checked_sub(1)?;
        self.run.marks.changes += 1;
        Some(pick)
    }

    pub(super) fn pick_alternative(&mut self, field: u32) {
        let Some(doubt) = self.table.doubt(field).cloned() else { return };
        let Belief::OneOf(all) = &*doubt.belief else { return };
        let is_tied = all.values().any(|terms| terms.fallen != 0);
        let dead = if is_tied { self.may_have_fallen(field) } else { 0 };
        let layout = &self.layout.fields[field as usize];
        // The value that the cells hold is the usual one, and comes first.
        let usual = all.get_key_value(&self.table.values[layout.span()]);
        let others = || all.iter().filter(|&other| usual.is_none_or(|usual| usual.0 != other.0));
        let in_order = || usual.into_iter().chain(others()).zip(0_u64..);
        let fits = |terms: &Terms| terms.fallen & !dead == 0;
        let picked = match all.values().filter(|terms| fits(terms)).count() {
            // A claim has brought a model back.
            0 => in_order().nth(self.forks().option(all.len())),
            count => {
                in_order().filter(|((_, terms), _)| fits(terms)).nth(self.forks().option(count))
            }
        };
        let Some(((values, terms), pick)) = picked else { return };
        self.table.put_all(layout, values);
        match terms.grade {
            Grade::Free => {}
            Grade::Assumed => self.note_doubt(NoteKind::Assumed(Lack::Outcome), field, doubt.since),
            Grade::Open => {
                self.run.marks.open = mix(mix(self.run.marks.open, field.into()), pick);
                self.note_doubt(NoteKind::Open, field, doubt.since);
            }
        }
    }

    fn note_doubt(&mut self, kind: NoteKind, field: u32, since: u32) {
        let (owner, name) = self.describe(field);
        let why = say!("this hangs on {} ({}), unknown since line {}", owner, name, since as i32);
        self.note(kind, log_rules::UNKNOWN, why, self.here());
    }

    pub(crate) fn describe(&self, field: u32) -> (Arg, Arg) {
        let field = &self.layout.fields[field as usize];
        let owner = match field.owner {
            Owner::Game => Arg::Text("the game"),
            Owner::Player(player) => player.into(),
            Owner::Unit(unit) => unit.into(),
        };
        (owner, field.name.into())
    }

    /// Supposes, on one branch, that an action left out of a partial log changed the field.
    fn suppose_unlogged_change(&mut self, index: u32) -> bool {
        let field: Field = self.layout.fields[index as usize];
        let value = self.table.values[field.start as usize];
        let most = field.most.unwrap_or(value);
        let others = match field.unlogged {
            _ if self.is_complete() => return false,
            _ if field.role == Role::Wounds => 0..=1,
            _ if field.len > 1 => return false,
            Unlogged::Never => return false,
            Unlogged::Any => 0..=most,
            Unlogged::Up => value..=most,
            Unlogged::Down => 0..=value,
        };
        let count = (others.end() - others.start()).max(0) as usize;
        let is_shown = self.run.marks.changes < self.search.latitude.changes
            && field.wounds_of().is_some_and(|unit| self.has_unlogged_losses(unit));
        self.run.marks.changes += u32::from(is_shown);
        let Some(pick) = is_shown.then_some(0).or_else(|| self.suppose_one_of(count)) else {
            return false;
        };
        if let Some(unit) = field.wounds_of() {
            self.suppose_casualties(unit, 0..=field.len as i32);
        } else if let Some(other) = others.filter(|&other| other != value).nth(pick) {
            self.table.put(field.start, other);
        }
        let (owner, name) = self.describe(index);
        let why = say!("this fits only if an unlogged action changed {} ({})", owner, name);
        self.faults().hint("if the log leaves nothing out, add the line `complete`");
        self.note(NoteKind::Assumed(Lack::Action), log_rules::UNKNOWN, why, self.here());
        true
    }

    /// Supposes, on one branch, that an earlier action left the field as its caveat allows.
    fn suppose_excused_value(&mut self, index: u32) -> bool {
        let Some(caveat) = self.table.caveat(index).cloned() else { return false };
        let field = &self.layout.fields[index as usize];
        let count = match (&*caveat.belief, field.wounds_of()) {
            (Belief::OneOf(all), _) => all.len(),
            (_, Some(_)) => 1,
            (_, None) => return false,
        };
        if !self.search.latitude.may_ask {
            self.search.refused.question = true;
            return false;
        }
        if caveat.rule.is_none() && self.search.latitude.changes > MOST_INFERENCES {
            return false;
        }
        let Some(pick) = self.suppose_one_of(count) else { return false };
        match (&*caveat.belief, field.wounds_of()) {
            (Belief::OneOf(all), _) => {
                all.keys()
                    .nth(pick)
                    .into_iter()
                    .for_each(|values| self.table.put_all(field, values));
            }
            (belief, unit) => {
                unit.into_iter().for_each(|unit| self.suppose_any_wounds(unit, belief))
            }
        }
        let (owner, name) = self.describe(index);
        let why =
            say!("it hangs on {} ({}), as line {} left that", owner, name, caveat.since as i32);
        let kind = caveat.rule.map_or(NoteKind::Inferred, NoteKind::Excused);
        self.note(kind, log_rules::UNKNOWN, why, self.here());
        true
    }
}
