//! The state of a game: flat cells, what is in doubt about them, and a journal to undo changes.

mod layout;

use std::rc::Rc;

use crate::digest::mix;

pub use layout::{Cell, Drift, Field, Layout, Row};
pub(crate) use layout::{Holds, Owner, Role};

/// How much has to be assumed for a value to be the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Grade {
    /// Nothing: a player could simply have chosen it.
    Free,
    /// That a table fact which nobody wrote down wasn't the usual one.
    Assumed,
    /// An unchecked action left several values, and none is the usual one.
    Open,
}

#[derive(Clone, Debug)]
pub(crate) struct Alternative {
    pub values: Box<[i32]>,
    pub terms: Terms,
}

/// What has to be so for a value to be the true one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terms {
    pub grade: Grade,
    /// For a row with a cell for each model, those of the first 64 that have to be dead, a bit each.
    pub fallen: u64,
}

impl From<Grade> for Terms {
    fn from(grade: Grade) -> Terms {
        Terms { grade, fallen: 0 }
    }
}

/// What isn't known about a field, since the action on a line.
#[derive(Clone, Debug)]
pub(crate) enum Doubt {
    /// One of these, of which the cells hold the first.
    OneOf { since: u32, alternatives: Rc<[Alternative]> },
    /// Anything. If `loud`, reading it is unchecked; if not, it only excuses a mismatch.
    /// For wounds, `survives` says that the players counted some models left.
    Unknown { since: u32, loud: bool, survives: bool },
}

#[derive(Clone)]
enum Undo {
    /// A cell, its old value and its new one.
    Value(u32, i32, i32),
    Doubt(u32, Box<Option<Doubt>>),
}

pub(crate) struct Table {
    pub values: Vec<i32>,
    /// By field, as far as the last that was ever in doubt. Most logs have none.
    doubts: Vec<Option<Doubt>>,
    journal: Vec<Undo>,
    /// Covers this much of the journal. Only a search needs it, so it catches up when asked.
    digested: usize,
    digest: u64,
}

impl Table {
    pub fn new(layout: &Layout) -> Table {
        let (values, journal) = (layout.initial.clone(), Vec::with_capacity(layout.initial.len()));
        Table { values, doubts: Vec::new(), journal, digested: 0, digest: 0 }
    }

    #[inline]
    pub fn put(&mut self, at: u32, value: i32) {
        let old = std::mem::replace(&mut self.values[at as usize], value);
        if old != value {
            self.journal.push(Undo::Value(at, old, value));
        }
    }

    /// Equal values give equal digests, however they came about since the past was last forgotten.
    pub fn digest(&mut self) -> u64 {
        self.digest = self.journal[self.digested..].iter().fold(self.digest, Undo::flip);
        self.digested = self.journal.len();
        self.digest
    }

    pub fn put_all(&mut self, field: &Field, values: &[i32]) {
        (field.start..).zip(values).for_each(|(at, &value)| self.put(at, value));
    }

    #[inline]
    pub fn doubt(&self, field: u32) -> Option<&Doubt> {
        self.doubts.get(field as usize)?.as_ref()
    }

    pub fn set_doubt(&mut self, field: u32, doubt: Option<Doubt>) {
        if doubt.is_some() || self.doubt(field).is_some() {
            self.doubts.resize(self.doubts.len().max(field as usize + 1), None);
            let old = std::mem::replace(&mut self.doubts[field as usize], doubt);
            self.journal.push(Undo::Doubt(field, Box::new(old)));
        }
    }

    /// A moment that [`Table::undo_to`] can return to.
    #[inline]
    pub fn moment(&self) -> usize {
        self.journal.len()
    }

    /// A copy as it was at a moment, with nothing left to undo.
    pub fn at(&self, moment: usize) -> Table {
        let journal = self.journal[moment.min(self.journal.len())..].to_vec();
        let (values, doubts) = (self.values.clone(), self.doubts.clone());
        let mut copy = Table { values, doubts, journal, digested: 0, digest: 0 };
        copy.undo_to(0);
        copy
    }

    /// Drops the journal, and with it every moment so far.
    pub fn forget_the_past(&mut self) {
        self.journal.clear();
        (self.digested, self.digest) = (0, 0);
    }

    pub fn undo_to(&mut self, moment: usize) {
        if let Some(undone) = self.journal.get(moment..self.digested) {
            (self.digest, self.digested) = (undone.iter().fold(self.digest, Undo::flip), moment);
        }
        for undo in self.journal.drain(moment.min(self.journal.len())..).rev() {
            match undo {
                Undo::Value(at, old, _) => self.values[at as usize] = old,
                Undo::Doubt(field, old) => self.doubts[field as usize] = *old,
            }
        }
    }
}

impl Undo {
    /// Puts a change into a digest, or takes it out again.
    fn flip(digest: u64, undo: &Undo) -> u64 {
        let &Undo::Value(at, old, new) = undo else { return digest };
        let holding = |value: i32| mix(u64::from(at) << 32, value.cast_unsigned().into());
        digest ^ holding(old) ^ holding(new)
    }
}
