//! Forks: the places where the log leaves something open.

use std::hash::Hash;
use std::ops::RangeInclusive;

use super::{Cx, Flow, Lack, Mode, NoteKind, Stop, Why};
use crate::digest::{digest, mix};
use crate::rule::RuleId;
use crate::say::Say;

/// How a procedure deals with what the log leaves open.
pub struct Forks<'c, 'a> {
    pub(crate) cx: &'c mut Cx<'a>,
}

impl<'a> Cx<'a> {
    #[inline]
    pub fn forks(&mut self) -> Forks<'_, 'a> {
        Forks { cx: self }
    }
}

impl Forks<'_, '_> {
    /// A player's choice among `n` that the log doesn't record; 0 is the default. Any is legal.
    #[inline]
    pub fn option(&mut self, n: usize) -> usize {
        if n < 2 || !self.cx.search.is_careful() || self.cx.search.scales().is_some() {
            0
        } else {
            self.cx.fork(n)
        }
    }

    /// As [`Forks::option`], for a number in a range, whose default is `usual`.
    pub fn option_in(&mut self, range: RangeInclusive<i32>, usual: i32) -> i32 {
        let (least, values) = (*range.start(), (range.end() - range.start() + 1).max(1));
        least + (usual - least + self.option(values as usize) as i32).rem_euclid(values)
    }

    /// A table fact with `n` values that nobody wrote down. Value 0 is taken on trust; an action
    /// that needs another is unchecked, for the reason given.
    pub fn suppose(&mut self, n: usize, rule: RuleId, why: Say) -> usize {
        self.trust();
        let pick = self.option(n);
        self.cx.run.marks.supposed = mix(self.cx.run.marks.supposed, pick as u64);
        if pick > 0 {
            self.cx.note(NoteKind::Assumed(Lack::Fact), rule, why, self.cx.here());
        }
        pick
    }

    /// As [`Forks::suppose`] in a partial log; a complete one leaves no fact out, so it gives 0.
    #[inline]
    pub fn suppose_if_partial(&mut self, n: usize, rule: RuleId, why: Say) -> usize {
        if self.cx.is_complete() { 0 } else { self.suppose(n, rule, why) }
    }

    /// For a procedure that sums up many earlier actions. In a partial log, if it doesn't fit, the
    /// action is unchecked, since any of those may be missing.
    pub fn unless_unlogged(&mut self, rule: RuleId) -> Flow {
        self.cx.run.marks.sums_up = true;
        if self.cx.is_complete() || self.option(2) == 0 {
            return Ok(());
        }
        let why =
            crate::say!("this fits only if the log leaves out an action that it follows from");
        self.cx.note(NoteKind::Assumed(Lack::Action), rule, why, self.cx.here());
        Err(Stop(Why::Need))
    }

    /// A table fact with `n` values and no usual one. The action is unchecked if it hangs on it.
    pub fn unstated(&mut self, n: usize, rule: RuleId, why: Say) -> usize {
        if n < 2 {
            return 0;
        }
        self.cx.cant_weigh(rule, why);
        let pick = self.option(n);
        self.cx.run.marks.open = mix(self.cx.run.marks.open, pick as u64);
        self.cx.note(NoteKind::Unstated, rule, why, self.cx.here());
        pick
    }

    /// A number below `n` that the log should have given. The action is unchecked, and any value
    /// may be the one that makes its claims possible.
    pub fn missing(&mut self, n: usize, rule: RuleId, why: Say) -> usize {
        self.cx.cant_weigh(rule, why);
        self.cx.invent(Lack::Fact, rule, why, self.cx.here());
        self.option(n)
    }

    /// As [`Forks::missing`], for a number in a range. `usual` is tried first.
    pub fn missing_in(
        &mut self,
        range: RangeInclusive<i32>,
        usual: i32,
        rule: RuleId,
        why: Say,
    ) -> i32 {
        self.missing(1, rule, why);
        self.option_in(range, usual)
    }

    /// Lets branches join. `locals` must hold every local value that the rest of the action reads
    /// and that differs between branches; the table, the evidence and supposed facts are covered.
    #[inline(always)]
    pub fn join(&mut self, locals: impl Hash) -> Flow {
        // Before its last fork, a run only retraces an earlier one.
        if self.cx.run.marks.forks == 0 || self.cx.run.marks.forks < self.cx.search.forks.len() {
            return Ok(());
        }
        self.cx.join_others(locals)
    }
}

impl Cx<'_> {
    /// Whether forks are being followed. If not, each takes its first branch, so a procedure may
    /// skip the work of listing the others.
    #[inline]
    pub fn is_searching(&self) -> bool {
        self.search.is_careful()
    }

    pub(super) fn fork(&mut self, n: usize) -> usize {
        let at = self.run.marks.forks;
        self.run.marks.forks += 1;
        // Other rules follow a replay's choices for as long as they offer the same ones.
        if self.search.is_deriving() && self.search.forks.get(at).is_some_and(|it| it.1 != n) {
            self.search.forks.truncate(at);
        }
        if at == self.search.forks.len() {
            self.search.forks.push((0, n));
        }
        self.search.forks[at].0.min(n - 1)
    }

    #[inline(never)]
    fn join_others(&mut self, locals: impl Hash) -> Flow {
        if self.search.heeds_claims && !self.layout.wounds_can_return {
            self.check_losses_so_far(None)?;
        }
        let (run, marks) = (&self.run, &self.run.marks);
        // The order in which fields were first read makes no difference.
        let touches = run.touches.iter().map(|it| mix(it.fixed.into(), u64::from(it.field) << 1));
        let table = (self.table.digest(), marks.befores, touches.fold(0, u64::wrapping_add));
        let evidence = (&run.taken, run.notes.len(), run.faults.len());
        let supposed = (marks.section, marks.supposed, marks.open, marks.changes, marks.misrolled);
        let state = digest((locals, table, evidence, supposed));
        if let Mode::Weighing(scales) = &mut self.search.mode {
            let failed = self.run.watched.failed_checks.iter().map(|unit| unit.0.into());
            return scales.join(failed.fold(state, mix), &self.search.forks);
        }
        let is_new = matches!(self.search.mode, Mode::Deriving | Mode::Enumerating)
            || self.search.joins.insert(state);
        if is_new { Ok(()) } else { Err(Stop(Why::Pruned)) }
    }

    /// Drops a branch that can't be what happened.
    pub fn impossible(&self) -> Stop {
        Stop(Why::Pruned)
    }
}
