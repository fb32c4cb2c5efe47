//! The state of a game: flat cells, what is in doubt about them, and a journal to undo changes.

mod belief;
mod layout;

use std::ops::Range;
use std::rc::Rc;

use crate::digest::mix;
use crate::play::Source;

pub(crate) use belief::{Basis, Belief, Grade, Terms, standing};
pub use layout::{Cell, Field, Layout, Row, Unlogged};
pub(crate) use layout::{Holds, Owner, Role};

/// What is believed of a field that isn't known, since the action on a line. Its cells hold the
/// usual value.
#[derive(Clone, Debug)]
pub(crate) struct Doubt {
    pub since: u32,
    pub belief: Rc<Belief>,
}

/// What else a field may hold, if the action on a line went otherwise than Provost has it.
/// Whatever fits only these values is a query.
#[derive(Clone, Debug)]
pub(crate) struct Caveat {
    /// The unimplemented rule that may have had its say. With none, the log's gaps are the cause.
    pub rule: Option<Source>,
    pub since: u32,
    pub belief: Rc<Belief>,
}

#[derive(Clone)]
enum Undo {
    /// A cell, its old value and its new one.
    Value(u32, i32, i32),
    Doubt(u32, Box<Option<Doubt>>),
    Caveat(u32, Box<Option<Caveat>>),
}

#[derive(Clone)]
pub(crate) struct Table {
    pub values: Vec<i32>,
    /// By field, as far as the last that was ever in doubt. Most logs have none.
    doubts: Vec<Option<Doubt>>,
    caveats: Vec<Option<Caveat>>,
    journal: Vec<Undo>,
    /// Covers this much of the journal. Only a search needs it, so it catches up when asked.
    digested: usize,
    digest: u64,
}

impl Table {
    pub fn new(layout: &Layout) -> Table {
        let (values, journal) = (layout.initial.clone(), Vec::with_capacity(layout.initial.len()));
        Table { values, doubts: Vec::new(), caveats: Vec::new(), journal, digested: 0, digest: 0 }
    }

    #[inline]
    pub fn put(&mut self, at: u32, value: i32) {
        let old = std::mem::replace(&mut self.values[at as usize], value);
        if old != value {
            self.journal.push(Undo::Value(at, old, value));
        }
    }

    /// Sets a run of cells to 0. Most are already, and eight are seen to be at once.
    pub fn put_zeros(&mut self, cells: Range<usize>) {
        let mut clear = |values: &mut [i32], start: usize| {
            for (value, at) in values.iter_mut().zip(start as u32..).filter(|cell| *cell.0 != 0) {
                self.journal.push(Undo::Value(at, std::mem::take(value), 0));
            }
        };
        let (eights, rest) = self.values[cells.clone()].as_chunks_mut::<8>();
        for (index, eight) in eights.iter_mut().enumerate() {
            if *eight != [0; 8] {
                clear(eight, cells.start + 8 * index);
            }
        }
        clear(rest, cells.start + 8 * eights.len());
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

    #[inline]
    pub fn belief(&self, field: u32) -> Option<&Belief> {
        self.doubt(field).map(|doubt| &*doubt.belief)
    }

    #[inline]
    pub fn caveat(&self, field: u32) -> Option<&Caveat> {
        self.caveats.get(field as usize)?.as_ref()
    }

    pub fn has_caveats(&self) -> bool {
        !self.caveats.is_empty()
    }

    pub fn set_caveat(&mut self, field: u32, caveat: Option<Caveat>) {
        if caveat.is_some() || self.caveat(field).is_some() {
            self.caveats.resize(self.caveats.len().max(field as usize + 1), None);
            let old = std::mem::replace(&mut self.caveats[field as usize], caveat);
            self.journal.push(Undo::Caveat(field, Box::new(old)));
        }
    }

    /// A moment that [`Table::undo_to`] can return to.
    #[inline]
    pub fn moment(&self) -> usize {
        self.journal.len()
    }

    /// The cells that have been given another value since a moment.
    pub fn changed_since(&self, moment: usize) -> Vec<usize> {
        let undone = self.journal[moment.min(self.journal.len())..].iter();
        undone
            .filter_map(
                |undo| if let Undo::Value(at, ..) = *undo { Some(at as usize) } else { None },
            )
            .collect()
    }

    /// What a field held at a moment.
    pub fn held_at(&self, moment: usize, field: &Field) -> Vec<i32> {
        let mut values = self.values[field.span()].to_vec();
        for undo in self.journal[moment..].iter().rev() {
            if let Undo::Value(at, old, _) = *undo
                && field.span().contains(&(at as usize))
            {
                values[(at - field.start) as usize] = old;
            }
        }
        values
    }

    /// A copy as it was at a moment, with nothing left to undo.
    pub fn at(&self, moment: usize) -> Table {
        let journal = self.journal[moment.min(self.journal.len())..].to_vec();
        let (values, doubts, caveats) =
            (self.values.clone(), self.doubts.clone(), self.caveats.clone());
        let mut copy = Table { values, doubts, caveats, journal, digested: 0, digest: 0 };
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
                Undo::Caveat(field, old) => self.caveats[field as usize] = *old,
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
