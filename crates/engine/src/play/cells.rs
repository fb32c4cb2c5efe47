//! Reading and writing the table. The first read of a field that is in doubt is a fork.

use super::{Cx, Keep};
use crate::digest::{digest, mix};
use crate::muster::UnitId;
use crate::table::{Basis, Belief, Cell, Field, Owner, Role, Row};

/// A field that this run has read or written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub field: u32,
    /// Where its values from before the action are, in `befores`.
    pub before: usize,
    /// If it could be anything, what its cells held.
    pub unknown: Option<Basis>,
    /// Whether its value is certain now, whatever it was.
    pub fixed: bool,
    /// Whether this run took it to be other than the log has it.
    pub is_supposed: bool,
    /// Whether a search has read it, and not only written it.
    pub is_read: bool,
}

impl Cx<'_> {
    #[inline]
    pub fn get(&mut self, cell: Cell) -> i32 {
        self.look_at(cell.field);
        self.table.values[cell.at as usize]
    }

    #[inline]
    pub fn is(&mut self, cell: Cell) -> bool {
        self.get(cell) != 0
    }

    #[inline]
    pub fn row(&mut self, row: Row) -> &[i32] {
        self.look_at(row.first.field);
        &self.table.values[row.first.at as usize..][..row.len as usize]
    }

    /// The cell's likeliest value, without opening any doubt. No fault may rest on it.
    #[inline]
    pub fn peek(&self, cell: Cell) -> i32 {
        self.table.values[cell.at as usize]
    }

    /// Whether the cell could be other than 0. Like [`Cx::peek`], it opens no doubt.
    #[inline]
    pub fn may_be_set(&self, cell: Cell) -> bool {
        let index = || (cell.at - self.layout.fields[cell.field as usize].start) as usize;
        self.peek(cell) != 0
            || self.table.belief(cell.field).is_some_and(|belief| match belief {
                Belief::OneOf(all) => all.keys().any(|values| values[index()] != 0),
                Belief::Anything { .. } => true,
            })
    }

    /// As [`Cx::may_be_set`], for any cell of a row.
    pub fn may_any_be_set(&self, row: Row) -> bool {
        !self.peeks_clear(row)
            || self.table.doubt(row.first.field).is_some()
                && (0..row.len as usize).any(|index| self.may_be_set(row.cell(index)))
    }

    /// Whether a value is among those listed for a single cell. It opens no doubt.
    #[inline]
    pub fn may_hold(&self, cell: Cell, value: i32) -> bool {
        self.peek(cell) == value
            || matches!(self.table.belief(cell.field), Some(Belief::OneOf(all)) if all.contains_key(&[value][..]))
    }

    /// Whether the cell is in no doubt, and this run hasn't supposed another value for it.
    pub fn is_certain(&self, cell: Cell) -> bool {
        self.table.doubt(cell.field).is_none()
            && self.touch_of(cell.field).is_none_or(|touch| !touch.is_supposed)
    }

    /// Whether the cell could hold values that no read of it forks over.
    pub fn is_unknown(&self, cell: Cell) -> bool {
        self.table.belief(cell.field).and_then(Belief::basis).is_some()
    }

    /// Whether a whole row is likeliest to be 0. As with [`Cx::peek`], no fault may rest on it.
    #[inline]
    pub fn peeks_clear(&self, row: Row) -> bool {
        let values = &self.table.values[row.first.at as usize..][..row.len as usize];
        values.iter().fold(0, |any, value| any | value) == 0
    }

    /// Visits the units that a [`Layout::unit_row`](crate::Layout::unit_row) says yes to.
    #[inline]
    pub fn each_unit_in(&mut self, row: Row, mut visit: impl FnMut(UnitId)) {
        for (&value, index) in self.row(row).iter().zip(0..) {
            if value != 0 {
                visit(UnitId(index));
            }
        }
    }

    /// The cell's value before this action.
    #[inline]
    pub fn before(&mut self, cell: Cell) -> i32 {
        self.look_at(cell.field);
        let start = self.layout.fields[cell.field as usize].start;
        match self.touch_of(cell.field) {
            Some(touch) => self.run.befores[touch.before + (cell.at - start) as usize],
            None => self.table.values[cell.at as usize],
        }
    }

    /// The row's values before this action.
    #[inline]
    pub fn row_before(&mut self, row: Row) -> &[i32] {
        self.look_at(row.first.field);
        match self.touch_of(row.first.field) {
            Some(touch) => &self.run.befores[touch.before..][..row.len as usize],
            None => self.row(row),
        }
    }

    /// Whether this action has changed the cell's field. Unlike a read, it opens no doubt.
    #[inline]
    pub fn has_changed(&self, cell: Cell) -> bool {
        self.touch_of(cell.field).is_some_and(|touch| self.differs(&touch))
    }

    /// The owners of the fields on the table that this action has changed, once for each field.
    pub fn units_changed(&self) -> impl Iterator<Item = UnitId> {
        self.run.touches.iter().filter_map(|touch| match self.layout.fields[touch.field as usize] {
            Field { owner: Owner::Unit(unit), role, .. } if role != Role::Control => {
                self.differs(touch).then_some(unit)
            }
            _ => None,
        })
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, value: impl Into<i32>) {
        self.write(cell, value.into());
    }

    fn write(&mut self, cell: Cell, value: i32) {
        if self.run.touched[cell.field as usize] == 0 {
            let is_whole = self.layout.fields[cell.field as usize].len == 1;
            if is_whole && !self.search.is_careful() {
                // With nothing in doubt, there is only the old value to keep.
                self.run.touch(cell.field, &[self.table.values[cell.at as usize]]).fixed = true;
            } else {
                self.begin_writing(cell.field, is_whole);
            }
        }
        self.table.put(cell.at, value);
    }

    #[inline(never)]
    fn begin_writing(&mut self, field: u32, is_whole: bool) {
        if is_whole {
            self.overwrite(field)
        } else {
            self.look_at(field)
        }
        self.begin_touch(field, None, false).fixed = is_whole;
    }

    /// Before all of a field is written. [`Cx::before`] must give each value that it could have had.
    #[inline]
    fn overwrite(&mut self, field: u32) {
        if self.search.is_careful()
            && self.run.touched[field as usize] == 0
            && self.layout.fields[field as usize].role.is_visible()
        {
            self.pick_alternative(field);
        }
    }

    #[inline]
    pub fn add(&mut self, cell: Cell, amount: i32) {
        let sum = self.get(cell).saturating_add(amount);
        self.set(cell, sum);
    }

    /// Sets a cell to a value that doesn't depend on what it held, which ends any doubt about it.
    #[inline]
    pub fn reset(&mut self, cell: Cell, value: impl Into<i32>) {
        let value = value.into();
        // Only a search has doubts to end, and only a study asks what was touched.
        if self.search.keep != Keep::Nothing || self.peek(cell) != value {
            self.write_surely(cell, value);
        }
    }

    fn write_surely(&mut self, cell: Cell, value: i32) {
        self.write(cell, value);
        if self.layout.fields[cell.field as usize].len == 1 {
            self.fix(cell.field);
        }
    }

    /// As [`Cx::reset`] to 0, for the many cells that a new turn clears and that are mostly 0 already.
    #[inline]
    pub fn forget(&mut self, cell: Cell) {
        let is_sure =
            || self.table.doubt(cell.field).is_none() && self.table.caveat(cell.field).is_none();
        if self.peek(cell) != 0 || !is_sure() {
            self.write_surely(cell, 0);
        }
    }

    /// Sets to 0 the fields of bookkeeping that were laid out from one cell to another. Nothing may
    /// then ask what they held before the action.
    pub fn forget_all(&mut self, first: Cell, last: Cell) {
        let fields = &self.layout.fields[first.field as usize..=last.field as usize];
        if self.search.keep == Keep::Nothing && !self.search.is_careful() {
            let end = fields.last().map_or(0, |last| last.span().end);
            return self.table.put_zeros(first.at as usize..end);
        }
        for (field, laid) in (first.field..).zip(fields) {
            let first = Cell { field, at: laid.start };
            if laid.len == 1 {
                self.forget(first)
            } else {
                self.clear(Row { first, len: laid.len })
            }
        }
    }

    /// Sets a whole row to 0, which ends any doubt about it.
    pub fn clear(&mut self, row: Row) {
        if self.search.keep == Keep::Nothing && self.peeks_clear(row) {
            return;
        }
        self.overwrite(row.first.field);
        self.begin_touch(row.first.field, None, false);
        self.fix(row.first.field);
        (row.first.at..row.first.at + row.len).for_each(|at| self.table.put(at, 0));
    }

    /// Overwrites one row with another of the same length, which is as well known as that one.
    pub fn copy(&mut self, from: Row, to: Row) {
        self.look_at(from.first.field);
        self.begin_touch(to.first.field, None, false);
        self.fix(to.first.field);
        for index in 0..from.len.min(to.len) {
            self.table
                .put(to.first.at + index, self.table.values[(from.first.at + index) as usize]);
        }
        if let Some(basis) = self.touch_of(from.first.field).and_then(|touch| touch.unknown) {
            self.widen(to.whole(), basis);
        }
    }

    /// Says that unlogged losses in a unit could only make its pools smaller, which a partial log
    /// allows anyway. They are then not supposed, unless a claim speaks of them.
    pub fn take_as_logged(&mut self, unit: UnitId) {
        let field = self.wounds(unit).first.field;
        let is_listed = self.table.belief(field).and_then(Belief::basis).is_none();
        let is_claimed = self.claims_wounds_of(unit);
        if self.search.is_careful()
            && is_listed
            && !is_claimed
            && self.table.caveat(field).is_none()
        {
            let (latitude, refused) =
                (std::mem::take(&mut self.search.latitude), self.search.refused);
            self.look_at(field);
            (self.search.latitude, self.search.refused) = (latitude, refused);
        }
    }

    #[inline]
    pub(crate) fn fix(&mut self, field: u32) {
        if let Some(index) = self.run.touched[field as usize].checked_sub(1) {
            self.run.touches[index as usize].fixed = true;
        }
        if !self.run.widened.is_empty() {
            self.run.widened.retain(|(cell, _)| cell.field != field);
        }
    }

    /// For a procedure that is about to stop: it may have changed this cell too, besides those that
    /// [`Game::writes`](crate::Game::writes) lists.
    pub fn may_change(&mut self, cell: Cell) {
        self.widen(cell, Basis::Guess);
    }

    /// Marks a cell as one that this action may have changed in any way.
    pub(crate) fn widen(&mut self, cell: Cell, basis: Basis) {
        self.run.widened.push((cell, basis));
    }

    /// Takes a cell to have held a value since before the action, on a branch that supposes so.
    pub fn suppose_was(&mut self, cell: Cell, value: i32) {
        self.set(cell, value);
        self.table.put(self.layout.common.omits.at, 1);
        let start = self.layout.fields[cell.field as usize].start;
        if let Some(touch) = self.touch_of(cell.field) {
            self.run.befores[touch.before + (cell.at - start) as usize] = value;
        }
    }

    /// Swaps two cells of a row, as if they had been so before the action.
    pub(super) fn swap_from_the_start(&mut self, row: Row, one: usize, other: usize) {
        let (first, second) = (self.get(row.cell(one)), self.get(row.cell(other)));
        self.table.put(row.cell(one).at, second);
        self.table.put(row.cell(other).at, first);
        if let Some(touch) = self.touch_of(row.first.field) {
            self.run.befores.swap(touch.before + one, touch.before + other);
            self.run.marks.befores = mix(self.run.marks.befores, digest((one, other)));
        }
    }

    #[inline]
    pub(crate) fn touch_of(&self, field: u32) -> Option<Touch> {
        Some(self.run.touches[self.run.touched[field as usize].checked_sub(1)? as usize])
    }

    pub(crate) fn differs(&self, touch: &Touch) -> bool {
        let field = &self.layout.fields[touch.field as usize];
        self.table.values[field.span()] != self.run.befores[touch.before..][..field.len as usize]
    }

    #[inline]
    pub(super) fn begin_touch(
        &mut self,
        field: u32,
        unknown: Option<Basis>,
        is_supposed: bool,
    ) -> &mut Touch {
        if self.run.touched[field as usize] == 0 {
            let values = &self.table.values[self.layout.fields[field as usize].span()];
            if is_supposed || self.table.doubt(field).is_some() {
                self.run.marks.befores =
                    self.run.marks.befores.wrapping_add(digest((field, values)));
            }
            let touch = self.run.touch(field, values);
            (touch.unknown, touch.is_supposed) = (unknown, is_supposed);
        }
        &mut self.run.touches[self.run.touched[field as usize] as usize - 1]
    }

    #[inline]
    fn look_at(&mut self, field: u32) {
        if self.search.is_careful() {
            self.look_carefully_at(field);
        }
    }

    #[inline(never)]
    fn look_carefully_at(&mut self, field: u32) {
        if self.run.marks.has_read_a_tie == Some(false) {
            self.run.marks.has_read_a_tie = Some(self.layout.is_a_tie(field));
        }
        if self.run.touched[field as usize] == 0 {
            self.resolve(field);
        }
    }
}
