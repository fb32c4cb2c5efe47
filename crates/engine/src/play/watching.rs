//! What a run records only for a study: the clauses that applied, and how each test went.

use std::cell::RefCell;

use provost_geometry::{Footprint, Point};

use super::{Ask, Cx, Keep};
use crate::evidence::Subject;
use crate::muster::UnitId;
use crate::rule::RuleId;
use crate::schema::Key;
use crate::table::Cell;

/// Dice from the log that had a score to beat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tested {
    /// The pool's place among the details.
    pub pool: usize,
    pub subject: Subject,
    pub need: u8,
    pub dice: i32,
    pub passed: i32,
    pub may_reroll: bool,
    /// The number of steps before them.
    pub steps: usize,
}

/// A blast marker or a template that the rules measured from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Laid {
    pub shape: Footprint,
    /// Where its centre was before it scattered.
    pub from: Option<Point>,
    /// False if the log only says roughly where it was put.
    pub is_exact: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heed {
    /// A number that the action was held to, whether or not it came near.
    Limit,
    /// An effect that applied, whether or not it changed anything.
    Gift,
    /// What a condition asked.
    Question,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Heeded {
    pub kind: Heed,
    pub rule: RuleId,
    pub text: String,
    /// Whether it comes after dice that nobody wrote down.
    pub is_invented: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Watched {
    /// Some are asked for from code that only reads the table.
    pub clauses: RefCell<Vec<(RuleId, String)>>,
    pub tests: Vec<Tested>,
    /// A unit for each check that it failed.
    pub failed_checks: Vec<UnitId>,
    /// The pools whose lone number, if they have one, is neither a count nor a total.
    pub read_as_faces: Vec<usize>,
    pub laid: RefCell<Vec<Laid>>,
    pub heeded: RefCell<Vec<Heeded>>,
    /// The facts that were looked for, and that the log doesn't give.
    pub missed: RefCell<Vec<(&'static Key, Subject)>>,
    /// The questions that a study wants answered the other way. They outlast a run.
    pub turned: Vec<(RuleId, String)>,
}

impl Watched {
    pub fn clear(&mut self) {
        self.clauses.get_mut().clear();
        self.tests.clear();
        self.failed_checks.clear();
        self.read_as_faces.clear();
        self.laid.get_mut().clear();
        self.heeded.get_mut().clear();
        self.missed.get_mut().clear();
    }
}

impl Cx<'_> {
    #[inline]
    pub(crate) fn is_heeding(&self) -> bool {
        self.search.keep == Keep::Limits
    }

    pub(crate) fn heed(&self, kind: Heed, rule: RuleId, text: String) {
        let mut all = self.run.watched.heeded.borrow_mut();
        if !all.iter().any(|old| old.kind == kind && old.text == text && old.rule == rule) {
            all.push(Heeded { kind, rule, text, is_invented: self.run.marks.invented.is_some() });
        }
    }

    #[cold]
    pub(super) fn heed_missed(&self, ask: Ask) {
        self.run.watched.missed.borrow_mut().push((ask.key, ask.subject));
    }

    /// Says, for coverage, that a clause or a native part of a rule has had its say.
    #[inline]
    pub(crate) fn covered<'t>(&self, rule: RuleId, part: impl FnOnce() -> &'t str) {
        if self.search.keep == Keep::Clauses && self.run.marks.invented.is_none() {
            self.run.watched.clauses.borrow_mut().push((rule, part().to_owned()));
        }
    }

    /// Says, for coverage, that the game's own code has had its say for a rule.
    pub fn played_native(&self, rule: RuleId, native: impl Into<crate::terms::Id<()>>) {
        self.covered(rule, || self.muster.vocabulary().natives[native.into().index()].name());
    }

    /// Says, for coverage, that a rule has had its say, where it traces no step.
    pub fn consulted(&self, rule: RuleId) {
        self.covered(rule, || "");
    }

    /// Says, for the size of a change, how a unit's check went, and gives that back.
    #[inline]
    pub fn checked(&mut self, unit: UnitId, passed: bool) -> bool {
        if !passed && self.search.keep >= Keep::Tests {
            self.run.watched.failed_checks.push(unit);
        }
        passed
    }

    /// A single cell's values before this action and now, if it has changed. It opens no doubt.
    pub fn change_of(&self, cell: Cell) -> Option<(i32, i32)> {
        let touch = self.touch_of(cell.field).filter(|touch| self.differs(touch))?;
        Some((self.run.befores[touch.before], self.peek(cell)))
    }

    /// Says, for a map, where a marker or a template lies, and `from` where it scattered.
    pub fn lay(&self, shape: &Footprint, from: Option<Point>, is_exact: bool) {
        if self.search.keep >= Keep::Tests && self.run.marks.invented.is_none() {
            let laid = Laid { shape: shape.clone(), from, is_exact };
            let mut all = self.run.watched.laid.borrow_mut();
            if !all.contains(&laid) {
                all.push(laid);
            }
        }
    }

    #[inline]
    pub(super) fn read_as_faces(&mut self, pool: usize) {
        if self.search.keep >= Keep::Tests && self.run.marks.invented.is_none() {
            self.run.watched.read_as_faces.push(pool);
        }
    }

    #[inline]
    pub(super) fn tested(&mut self, ask: Ask, pool: usize, need: u8, (passed, dice): (i32, i32)) {
        if self.search.keep >= Keep::Tests && self.run.marks.invented.is_none() {
            let (subject, steps) = (ask.subject, self.run.steps.len());
            let may_reroll = ask.rerolls.most > 0;
            let test = Tested { pool, subject, need, dice, passed, may_reroll, steps };
            self.run.watched.tests.push(test);
        }
    }
}
