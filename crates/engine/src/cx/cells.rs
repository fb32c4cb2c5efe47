//! Reading and writing the table. The first read of a field that is in doubt is a fork.

use super::{Cx, NoteKind};
use crate::digest::{digest, mix};
use crate::muster::UnitId;
use crate::rule::keeping;
use crate::say;
use crate::say::Arg;
use crate::table::{Cell, Doubt, Drift, Field, Grade, Owner, Role, Row};

/// A field that this run has read or written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub field: u32,
    /// Where its values from before the action are, in `befores`.
    pub before: usize,
    /// If it was of unknown value, whether reading it is unchecked.
    pub unknown: Option<bool>,
    /// Whether its value is certain now, whatever it was.
    pub fixed: bool,
    pub drifted: bool,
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

    /// Whether a whole row is likeliest to be 0. As with [`Cx::peek`], no fault may rest on it.
    #[inline]
    pub fn peeks_clear(&self, row: Row) -> bool {
        let values = &self.table.values[row.first.at as usize..][..row.len as usize];
        values.iter().fold(0, |any, value| any | value) == 0
    }

    /// Visits the units that a [`Layout::unit_row`](crate::Layout::unit_row) says yes to.
    #[inline]
    pub fn each_unit_in(&mut self, row: Row, visit: impl FnMut(UnitId)) {
        self.look_at(row.first.field);
        if !self.peeks_clear(row) {
            let held = self.row(row).iter().zip(0..).filter(|it| *it.0 != 0);
            held.map(|(_, index)| UnitId(index)).for_each(visit);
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

    #[inline]
    pub fn set(&mut self, cell: Cell, value: impl Into<i32>) {
        self.write(cell, value.into());
    }

    fn write(&mut self, cell: Cell, value: i32) {
        if self.run.touched[cell.field as usize] == 0 {
            let field = &self.layout.fields[cell.field as usize];
            if field.len > 1 {
                self.look_at(cell.field);
            } else if self.search.careful && field.role.is_visible() {
                // `before` must be one of the values that the field could have had.
                self.pick_alternative(cell.field);
            }
            self.begin_touch(cell.field, None, field.len == 1, false);
        }
        self.table.put(cell.at, value);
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
        if !self.search.silent || self.peek(cell) != value {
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
        if self.peek(cell) != 0 || self.table.doubt(cell.field).is_some() {
            self.write_surely(cell, 0);
        }
    }

    /// As [`Cx::forget`], for single cells that were laid out one after another.
    pub fn forget_all(&mut self, first: Cell, last: Cell) {
        debug_assert_eq!(last.at - first.at, last.field - first.field);
        let (mut next, end) = (first.at as usize, last.at as usize + 1);
        let careful = self.search.careful;
        while let Some(found) =
            self.table.values[next..end].iter().position(|&it| careful || it != 0)
        {
            let at = (next + found) as u32;
            self.forget(Cell { field: first.field + (at - first.at), at });
            next = at as usize + 1;
        }
    }

    /// Sets a whole row to 0, which ends any doubt about it.
    pub fn clear(&mut self, row: Row) {
        if self.search.silent && self.peeks_clear(row) {
            return;
        }
        self.begin_touch(row.first.field, None, true, false);
        self.fix(row.first.field);
        (row.first.at..row.first.at + row.len).for_each(|at| self.table.put(at, 0));
    }

    /// Overwrites one row with another of the same length, which is as well known as that one.
    pub fn copy(&mut self, from: Row, to: Row) {
        self.look_at(from.first.field);
        self.begin_touch(to.first.field, None, true, false);
        self.fix(to.first.field);
        for index in 0..from.len.min(to.len) {
            self.table
                .put(to.first.at + index, self.table.values[(from.first.at + index) as usize]);
        }
        if let Some(loud) = self.touch_of(from.first.field).and_then(|touch| touch.unknown) {
            self.blur(to.first, loud);
        }
    }

    /// Says that unlogged losses in a unit could only make its pools smaller, which a partial log
    /// allows anyway. They are then not supposed, unless a claim speaks of them.
    pub fn take_as_logged(&mut self, unit: UnitId) {
        let is_known =
            !matches!(self.table.doubt(self.wounds(unit).first.field), Some(Doubt::Unknown { .. }));
        if self.search.careful
            && is_known
            && self.header.claims.iter().all(|it| it.1.wounded() != Some(unit))
        {
            let (most, wanted) =
                (std::mem::take(&mut self.search.most_drifts), self.search.wanted_drift);
            self.look_at(self.layout.wounds(unit).first.field);
            (self.search.most_drifts, self.search.wanted_drift) = (most, wanted);
        }
    }

    #[inline]
    pub(crate) fn fix(&mut self, field: u32) {
        if let Some(index) = self.run.touched[field as usize].checked_sub(1) {
            self.run.touches[index as usize].fixed = true;
        }
        if !self.run.blurred.is_empty() {
            self.run.blurred.retain(|&(other, _)| other != field);
        }
    }

    /// For a procedure that is about to stop: it may have changed this cell too, besides those that
    /// [`Game::reach`](crate::Game::reach) lists.
    pub fn may_change(&mut self, cell: Cell) {
        self.blur(cell, true);
    }

    /// Marks a field as one that this action may have changed in any way.
    pub(crate) fn blur(&mut self, cell: Cell, loud: bool) {
        self.run.blurred.push((cell.field, loud));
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
    fn begin_touch(&mut self, field: u32, unknown: Option<bool>, fixed: bool, drifted: bool) {
        if self.run.touched[field as usize] == 0 {
            let before = self.run.befores.len();
            let values = &self.table.values[self.layout.fields[field as usize].span()];
            if drifted || self.table.doubt(field).is_some() {
                self.run.marks.befores =
                    self.run.marks.befores.wrapping_add(digest((field, values)));
            }
            match *values {
                [value] => self.run.befores.push(value),
                _ => self.run.befores.extend_from_slice(values),
            }
            self.run.touches.push(Touch { field, before, unknown, fixed, drifted });
            self.run.touched[field as usize] = self.run.touches.len() as u32;
        }
    }

    #[inline]
    fn look_at(&mut self, field: u32) {
        if self.search.careful && self.run.touched[field as usize] == 0 {
            self.resolve(field);
        }
    }

    #[inline(never)]
    fn resolve(&mut self, field: u32) {
        if let Some(&Doubt::Unknown { since, loud, .. }) = self.table.doubt(field) {
            let drifted = match self.layout.fields[field as usize] {
                // Wounds can be listed, so being unknown excuses only what other wounds would explain.
                Field { role: Role::Wounds, owner: Owner::Unit(unit), .. } => {
                    self.suppose_any_wounds(unit)
                }
                _ => {
                    self.run.marks.unknown = Some((field, since));
                    false
                }
            };
            if loud || drifted {
                self.note_doubt(NoteKind::Assumed, field, since);
            }
            return self.begin_touch(field, Some(loud), false, false);
        }
        self.pick_alternative(field);
        let drifted = self.drift(field);
        self.begin_touch(field, None, false, drifted);
    }

    fn suppose_any_wounds(&mut self, unit: UnitId) -> bool {
        if !self.may_drift() {
            return false;
        }
        let field = &self.layout.fields[self.wounds(unit).first.field as usize];
        self.table.put_all(field, &self.layout.initial[field.span()]);
        self.suppose_casualties(unit);
        true
    }

    /// Forks on whether to suppose one more thing that the log doesn't show, if the search allows it.
    pub(super) fn may_drift(&mut self) -> bool {
        let is_allowed = self.run.marks.drifts < self.search.most_drifts;
        self.search.wanted_drift |= !is_allowed;
        let drifts = is_allowed && self.option(2) == 1;
        self.run.marks.drifts += u32::from(drifts);
        drifts
    }

    fn pick_alternative(&mut self, field: u32) {
        let Some(Doubt::OneOf { since, alternatives }) = self.table.doubt(field).cloned() else {
            return;
        };
        let is_tied = alternatives.iter().any(|it| it.terms.fallen != 0);
        let dead = if is_tied { self.may_have_fallen(field) } else { 0 };
        let mut fitting =
            (0..alternatives.len()).filter(|&it| alternatives[it].terms.fallen & !dead == 0);
        let pick = match fitting.clone().count() {
            // A claim has brought a model back.
            0 => self.option(alternatives.len()),
            count => fitting.nth(self.option(count)).unwrap_or(0),
        };
        self.table.put_all(&self.layout.fields[field as usize], &alternatives[pick].values);
        match alternatives[pick].terms.grade {
            Grade::Free => {}
            Grade::Assumed => self.note_doubt(NoteKind::Assumed, field, since),
            Grade::Open => {
                self.run.marks.open = mix(mix(self.run.marks.open, field.into()), pick as u64);
                self.note_doubt(NoteKind::Open, field, since);
            }
        }
    }

    fn note_doubt(&mut self, kind: NoteKind, field: u32, since: u32) {
        let (owner, name) = self.describe(field);
        let why = say!("this hangs on {} ({}), unknown since line {}", owner, name, since as i32);
        self.note(kind, keeping::UNKNOWN, why, self.here());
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
    fn drift(&mut self, index: u32) -> bool {
        let field = self.layout.fields[index as usize];
        let value = self.table.values[field.start as usize];
        let most = field.most.unwrap_or(value);
        let others = match field.drift {
            _ if self.is_complete() => return false,
            _ if field.role == Role::Wounds => 0..=1,
            _ if field.len > 1 => return false,
            Drift::Never => return false,
            Drift::Any => 0..=most,
            Drift::Up => value..=most,
            Drift::Down => 0..=value,
        };
        let count = (others.end() - others.start()).max(0) as usize;
        if self.run.marks.drifts >= self.search.most_drifts {
            self.search.wanted_drift |= count > 0;
            return false;
        }
        let pick = self.option(1 + count);
        if pick == 0 {
            return false;
        }
        if let (Role::Wounds, Owner::Unit(unit)) = (field.role, field.owner) {
            self.suppose_casualties(unit);
        } else if let Some(other) = others.filter(|&other| other != value).nth(pick - 1) {
            self.table.put(field.start, other);
        }
        self.run.marks.drifts += 1;
        let (owner, name) = self.describe(index);
        let why = say!("this fits only if an unlogged action changed {} ({})", owner, name);
        self.hint("if the log leaves nothing out, add the line `complete`");
        self.note(NoteKind::Assumed, keeping::UNKNOWN, why, self.here());
        true
    }
}
