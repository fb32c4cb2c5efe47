//! Forks: the places where the log leaves something open.

use std::hash::{Hash, Hasher};

use super::{Cx, Flow, NoteKind, Stop, Why};
use crate::problem::Place;
use crate::rule::RuleId;
use crate::say::Say;

impl Cx<'_> {
    /// Whether forks are being followed. If not, each takes its first branch, so a procedure may
    /// skip the work of listing the others.
    pub fn is_searching(&self) -> bool {
        self.search.careful
    }

    /// A player's choice among `n` that the log doesn't record; 0 is the default. Any is legal.
    #[inline]
    pub fn option(&mut self, n: usize) -> usize {
        if n < 2 || !self.search.careful {
            return 0;
        }
        let at = self.run.marks.forks;
        self.run.marks.forks += 1;
        if at == self.search.forks.len() {
            self.search.forks.push((0, n));
        }
        self.search.forks[at].0.min(n - 1)
    }

    /// A table fact with `n` values that nobody wrote down. Value 0 is taken on trust; an action
    /// that needs another is unchecked, for the reason given.
    pub fn suppose(&mut self, n: usize, rule: RuleId, why: Say) -> usize {
        self.trust();
        let pick = self.option(n);
        self.run.marks.supposed = mix(self.run.marks.supposed, pick as u64);
        if pick > 0 {
            self.note(NoteKind::Assumed, rule, why, self.here());
        }
        pick
    }

    /// As [`Cx::suppose`] in a partial log; a complete one leaves no fact out, so it gives 0.
    pub fn suppose_if_partial(&mut self, n: usize, rule: RuleId, why: Say) -> usize {
        if self.is_complete() { 0 } else { self.suppose(n, rule, why) }
    }

    /// For a procedure that sums up many earlier actions. In a partial log, if it doesn't fit, the
    /// action is unchecked, since any of those may be missing.
    pub fn unless_unlogged(&mut self, rule: RuleId) -> Flow {
        if self.is_complete() || self.option(2) == 0 {
            return Ok(());
        }
        let why =
            crate::say!("this fits only if the log leaves out an action that it follows from");
        self.note(NoteKind::Assumed, rule, why, self.here());
        Err(Stop(Why::Need))
    }

    /// A table fact with `n` values and no usual one. The action is unchecked if it hangs on it.
    pub fn unstated(&mut self, n: usize, rule: RuleId, why: Say) -> usize {
        if n < 2 {
            return 0;
        }
        let pick = self.option(n);
        self.run.marks.open = mix(self.run.marks.open, pick as u64);
        self.note(NoteKind::Unstated, rule, why, self.here());
        pick
    }

    /// A number below `n` that the log should have given. The action is unchecked, and any value
    /// may be the one that makes its claims possible.
    pub fn missing(&mut self, n: usize, rule: RuleId, why: Say) -> usize {
        self.invent(rule, why, self.here());
        self.option(n)
    }

    pub(crate) fn invent(&mut self, rule: RuleId, why: Say, place: Place) {
        if self.run.marks.invented.is_none() {
            self.run.marks.invented = Some(self.run.steps.len());
            self.note(NoteKind::Invented, rule, why, place);
        }
        self.run.marks.hint = None;
    }

    /// Lets branches join. `locals` must hold every local value that the rest of the action reads
    /// and that differs between branches; the table, the evidence and supposed facts are covered.
    #[inline]
    pub fn join(&mut self, locals: impl Hash) -> Flow {
        // Before its last fork, a run only retraces an earlier one.
        if self.run.marks.forks == 0 || self.run.marks.forks < self.search.forks.len() {
            return Ok(());
        }
        let mut digest = Digest(0);
        locals.hash(&mut digest);
        let (run, marks) = (&self.run, &self.run.marks);
        for touch in &run.touches {
            let field = &self.layout.fields[touch.field as usize];
            (touch.field, touch.fixed, &self.table.values[field.span()]).hash(&mut digest);
        }
        (&run.befores, &run.taken, run.notes.len(), run.faults.len()).hash(&mut digest);
        (marks.section, marks.supposed, marks.open, marks.drifts, marks.shaky).hash(&mut digest);
        if self.search.joins.insert(digest.0) { Ok(()) } else { Err(Stop(Why::Pruned)) }
    }

    /// Drops a branch that can't be what happened.
    pub fn impossible(&self) -> Stop {
        Stop(Why::Pruned)
    }
}

/// SplitMix64's finaliser. The digests are only compared within one action.
pub(crate) fn mix(digest: u64, value: u64) -> u64 {
    let mut bits = (digest ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

struct Digest(u64);

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.0 = mix(self.0, u64::from_le_bytes(word));
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
