//! Wounds and casualties: who can be picked, and making claims about them true.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::claim::Claim;
use crate::muster::{ModelId, UnitId};
use crate::play::{Code, Cx, Flow};
use crate::rule::log_rules;
use crate::table::{Belief, Cell, Owner, Role, Row, standing as living};

/// What an action's claims say of one unit's wounds.
#[derive(Default)]
struct Stated {
    lost: Option<i32>,
    took: Option<i32>,
    left: Option<i32>,
    models: Vec<(usize, i32)>,
}

/// For each model of a unit, a number that its like share, and whether it is claimed to be dead.
type Kin = SmallVec<[(usize, bool); 32]>;

fn fallen(wounds: &[i32]) -> u64 {
    wounds.iter().zip(0..64).fold(0, |all, (&left, bit)| all | u64::from(left == 0) << bit)
}

fn total(wounds: &[i32]) -> i32 {
    wounds.iter().copied().fold(0, i32::saturating_add)
}

impl Cx<'_> {
    /// The row of each model's wounds or hull points left.
    #[inline]
    pub fn wounds(&self, unit: UnitId) -> Row {
        self.layout.wounds(unit)
    }

    #[inline]
    pub fn wounds_of(&mut self, model: ModelId) -> i32 {
        self.get(self.wounds(model.unit).cell(model.index))
    }

    /// The model's wounds at the start of the game.
    #[inline]
    pub fn full_wounds(&self, model: ModelId) -> i32 {
        self.layout.initial[self.wounds(model.unit).cell(model.index).at as usize]
    }

    /// The number of models that have wounds left.
    #[inline]
    pub fn alive(&mut self, unit: UnitId) -> i32 {
        living(self.row(self.wounds(unit)))
    }

    /// Whether a unit has any model left. It doesn't fork over which, so many units can be asked.
    pub fn survives(&mut self, unit: UnitId) -> bool {
        let field = self.wounds(unit).first.field;
        let standing = self.table.belief(field).and_then(Belief::standing);
        let whichever = standing.is_some_and(|models| *models.start() > 0)
            && self.table.caveat(field).is_none();
        whichever && self.is_complete() && self.touch_of(field).is_none()
            || self.row(self.wounds(unit)).iter().any(|&left| left > 0)
    }

    #[inline]
    pub fn alive_before(&mut self, unit: UnitId) -> i32 {
        living(self.row_before(self.wounds(unit)))
    }

    /// Whether any living model has lost a wound.
    pub fn has_wounded(&mut self, unit: UnitId) -> bool {
        let row = self.wounds(unit);
        let full = &self.layout.initial[row.first.at as usize..];
        self.row(row).iter().zip(full).any(|(&left, &full)| left > 0 && left < full)
    }

    /// The wounds that the unit has lost in this action.
    pub fn wounds_taken(&mut self, unit: UnitId) -> i32 {
        total(self.row_before(self.wounds(unit))) - total(self.row(self.wounds(unit)))
    }

    /// Takes up to `damage` wounds from a model and gives the number that it has left.
    pub fn hurt(&mut self, model: ModelId, damage: i32) -> i32 {
        let left = (self.wounds_of(model) - damage).max(0);
        self.set(self.wounds(model.unit).cell(model.index), left);
        left
    }

    /// Whether the cell stands for the wounds of a unit that had none left before this action.
    pub(crate) fn is_wiped_out(&self, cell: Cell) -> bool {
        let field = &self.layout.fields[cell.field as usize];
        let untouched = || self.touch_of(cell.field).is_some_and(|it| !self.differs(&it));
        field.role == Role::Wounds && untouched() && living(&self.table.values[field.span()]) == 0
    }

    /// What each model has in common with those that the log doesn't tell it from. Identical models
    /// are numbered by the default allocation, so in a complete log, saying only that one of them
    /// is unhurt doesn't move a wound to another: the log has to name that other.
    ///
    /// Where the claims name every casualty, the order in which those fell makes no difference.
    fn kin(&self, unit: UnitId) -> Kin {
        let (groups, is_complete) = (&self.muster[unit].models, self.is_complete());
        let full = |index: usize| self.full_wounds(ModelId { unit, index });
        let claims = || self.header.claims.iter().map(|it| it.1);
        let named = claims().filter_map(|claim| match claim {
            Claim::Wounds(model, left) if model.unit == unit => Some((model.index, left)),
            _ => None,
        });
        let dead = named.clone().filter(|it| it.1 == 0);
        let mut kin: Kin = self.kin_so_far(unit).iter().map(|&it| (it, false)).collect();
        let count = dead.clone().count() as i32;
        if claims().any(|it| it == Claim::Lost(unit, count)) {
            (0..kin.len()).filter(|&it| full(it) == 1).for_each(|it| kin[it].0 = groups[it]);
        }
        for (index, _) in named.filter(|&(index, left)| is_complete && left == full(index)) {
            kin[index].0 = groups[index];
        }
        dead.for_each(|(index, _)| kin[index] = (groups[index], true));
        kin
    }

    pub(crate) fn kin_so_far(&self, unit: UnitId) -> SmallVec<[usize; 32]> {
        self.evidence.cast.kin(self.muster, unit, self.header.order)
    }

    /// Whether nothing in the log or on the table tells two models of a unit apart.
    pub fn alike(&mut self, unit: UnitId, one: usize, other: usize) -> bool {
        let kin = self.kin(unit);
        kin[one] == kin[other] && self.look_alike(unit, one, other)
    }

    pub(crate) fn look_alike(&mut self, unit: UnitId, one: usize, other: usize) -> bool {
        let (wounds, layout) = (self.wounds(unit), self.layout);
        let mut rows = [&wounds].into_iter().chain(&layout.telling[unit.index()]);
        rows.all(|row| self.get(row.cell(one)) == self.get(row.cell(other)))
    }

    /// A player's unlogged choice of a living model among those that `may` be picked. The default
    /// is one already hurt, and then the last in the unit's list.
    pub fn pick_model(&mut self, unit: UnitId, may: impl Fn(usize) -> bool) -> Option<usize> {
        let row = self.wounds(unit);
        let full = &self.layout.initial[row.first.at as usize..][..row.len as usize];
        let searching = self.is_searching() && self.search.scales().is_none();
        let wounds = self.row(row);
        if !searching {
            let living = || (0..wounds.len()).rev().filter(|&it| wounds[it] > 0);
            let hurt = living().find(|&it| wounds[it] < full[it] && may(it));
            return hurt.or_else(|| living().find(|&it| wounds[it] >= full[it] && may(it)));
        }
        let in_order = [true, false].into_iter().flat_map(|hurt| {
            let fits = move |&it: &usize| wounds[it] > 0 && (wounds[it] < full[it]) == hurt;
            (0..wounds.len()).rev().filter(fits)
        });
        let in_order = in_order.filter(|&index| may(index));
        let mut unlike: SmallVec<[usize; 8]> = SmallVec::new();
        let (in_order, kin) = (in_order.collect::<SmallVec<[usize; 32]>>(), self.kin(unit));
        for index in in_order {
            let is_like = |&it: &usize| kin[index] == kin[it] && self.look_alike(unit, index, it);
            if !unlike.iter().any(is_like) {
                unlike.push(index);
            }
        }
        unlike.get(self.forks().option(unlike.len())).copied()
    }

    /// For a row that tells models apart, those that are dead on this branch, a bit each. Doubts are
    /// kept field by field, so without this a survivor could be given the unused weapon of a model
    /// that might have died in its place.
    pub(crate) fn fallen_behind(&self, field: u32) -> u64 {
        let Owner::Unit(unit) = self.layout.fields[field as usize].owner else { return 0 };
        let (row, telling) = (self.wounds(unit), &self.layout.telling[unit.index()]);
        let is_known = || {
            self.touch_of(row.first.field).is_some_and(|it| it.unknown.is_none())
                && self.run.widened.iter().all(|(cell, _)| cell.field != row.first.field)
        };
        match telling.iter().any(|it| it.first.field == field) && is_known() {
            true => fallen(&self.table.values[row.first.at as usize..][..row.len as usize]),
            false => 0,
        }
    }

    /// The models of the field's unit that may have been dead before this action, a bit each.
    pub(crate) fn may_have_fallen(&mut self, field: u32) -> u64 {
        let Owner::Unit(unit) = self.layout.fields[field as usize].owner else { return u64::MAX };
        let dead = fallen(self.row_before(self.wounds(unit)));
        let is_known =
            self.touch_of(self.wounds(unit).first.field).is_some_and(|it| it.unknown.is_none());
        if is_known { dead } else { u64::MAX }
    }

    /// Says that the rest of the action can't hurt a unit. A long search then drops a branch that
    /// falls short of what is claimed of it, and needn't pair that with every other unit's dice.
    pub fn done_with(&mut self, unit: UnitId) -> Flow {
        let is_heeded = self.search.heeds_claims && !self.layout.wounds_can_return;
        if is_heeded { self.check_losses_so_far(Some(unit)) } else { Ok(()) }
    }

    /// Faults a claim that allows fewer losses than there already are, or more than a unit that is
    /// `done` with has had. No action gives wounds back.
    pub(crate) fn check_losses_so_far(&mut self, done: Option<UnitId>) -> Flow {
        let claims = || self.header.claims.iter().map(|it| it.1);
        let is_past = |claim: Claim| {
            let unit = claim.wounded()?;
            let row = self.wounds(unit);
            let touch = self.touch_of(row.first.field).filter(|it| it.unknown.is_none())?;
            let now = &self.table.values[row.first.at as usize..][..row.len as usize];
            let before = &self.run.befores[touch.before..][..now.len()];
            let is_to_fall =
                |index| claims().any(|it| it == Claim::Wounds(ModelId { unit, index }, 0));
            let survivors =
                || (0..now.len()).filter(|&it| now[it] > 0 && !is_to_fall(it)).count() as i32;
            Some(match claim {
                Claim::Lost(_, lost) if done == Some(unit) => living(before) - living(now) != lost,
                Claim::Took(_, took) if done == Some(unit) => total(before) - total(now) != took,
                Claim::Left(_, left) if done == Some(unit) => living(now) != left,
                Claim::Lost(_, lost) => living(before) - survivors() > lost,
                Claim::Left(_, left) => survivors() < left,
                Claim::Took(_, took) => total(before) - total(now) > took,
                Claim::Wounds(model, left) => now[model.index] < left,
                _ => false,
            })
        };
        match self.header.claims.iter().find(|it| is_past(it.1) == Some(true)) {
            Some(&(place, claim)) => {
                self.run.marks.answerer = claim.wounded().map(|unit| self.muster[unit].player);
                self.fault(Code::Claim, place, log_rules::CLAIMS, self.impossibility(claim))
            }
            None => Ok(()),
        }
    }

    /// The models that a unit had before this action, if the claims give both its losses and what
    /// is left. Once a fault is being played through, they may be the mistake.
    fn claimed_before(&self, unit: UnitId) -> Option<i32> {
        let Stated { lost, left, .. } = self.stated(unit);
        Some(lost?.saturating_add(left?)).filter(|_| self.search.established.is_empty())
    }

    /// Whether the claims show that a unit of a partial log has had losses that the log lacks.
    pub(crate) fn has_unlogged_losses(&self, unit: UnitId) -> bool {
        let row = self.wounds(unit);
        let fewest = match self.table.belief(row.first.field) {
            None => Some(living(&self.table.values[row.first.at as usize..][..row.len as usize])),
            Some(belief) if belief.basis().is_none() => belief.standing().map(|all| *all.start()),
            Some(_) => None,
        };
        !self.muster.complete
            && self.claimed_before(unit).zip(fewest).is_some_and(|(had, fewest)| had < fewest)
    }

    /// Forks over the losses that unlogged attacks could have caused, which leave so many models.
    pub(crate) fn suppose_casualties(&mut self, unit: UnitId, left: RangeInclusive<i32>) {
        let claimed = self.claimed_before(unit).filter(|had| left.contains(had));
        let left = claimed.map_or(left, |had| had..=had);
        let (row, kin) = (self.wounds(unit), self.kin_so_far(unit));
        let wounds = |cx: &Cx, index: usize| cx.table.values[row.cell(index).at as usize];
        // Alike models together, and of those the hurt and then the last first.
        let mut living: SmallVec<[usize; 32]> =
            (0..kin.len()).rev().filter(|&index| wounds(self, index) > 0).collect();
        living.sort_by_key(|&index| (kin[index], wounds(self, index)));
        let mut alive = living.len() as i32;
        let mut later = alive;
        for same in living.chunk_by(|&one, &other| kin[one] == kin[other]) {
            later -= same.len() as i32;
            let most = (alive - left.start()).clamp(0, same.len() as i32);
            let least = (alive - later - left.end()).clamp(0, most);
            let dead = self.forks().option_in(least..=most, least) as usize;
            alive -= dead as i32;
            same[..dead].iter().for_each(|&index| self.table.put(row.cell(index).at, 0));
            if let Some(&next) = same.get(dead) {
                let left = wounds(self, next);
                let damage = self.forks().option(left as usize) as i32;
                self.table.put(row.cell(next).at, left - damage);
            }
        }
    }

    /// Makes the claims about one unit's wounds true. Unless `exact`, a count of models leaves it
    /// open whether a survivor was hurt.
    pub(crate) fn impose_wounds(&mut self, unit: UnitId, exact: bool) -> Flow {
        let stated = self.stated(unit);
        let row = self.wounds(unit);
        let before: Vec<i32> = self.row_before(row).to_vec();
        let was_known = self.touch_of(row.first.field).is_none_or(|it| it.unknown.is_none());
        let size = before.len() as i32;
        let by_loss = stated.lost.map(|lost| living(&before) - lost);
        // Where two claims disagree, either may be the slip.
        let left = match (stated.left, by_loss) {
            (Some(left), Some(other)) if left != other && self.forks().option(2) == 1 => {
                Some(other)
            }
            (left, other) => left.or(other),
        };
        let left = left.map(|left| left.clamp(0, size));
        // Wounds taken from an unknown number say nothing of how the survivors stand.
        let took = stated.took.filter(|_| exact || was_known || stated.left.is_none());
        if left.is_some() || took.is_some() {
            let forget = !was_known && stated.left.is_some() && took.is_none();
            for (index, &wounds) in before.iter().enumerate() {
                let full = self.full_wounds(ModelId { unit, index });
                self.set(row.cell(index), if forget { full } else { wounds });
            }
        }
        for &(index, wounds) in &stated.models {
            self.set(row.cell(index), wounds);
        }
        let unnamed = |index: usize| stated.models.iter().all(|&(named, _)| named != index);
        if let Some(left) = left {
            self.leave(unit, left, &unnamed)?;
        }
        match took {
            Some(took) => self.spread_damage(unit, took, left.is_some(), &unnamed)?,
            None if left.is_some() && !exact => self.maybe_hurt_one(unit, &unnamed),
            None => {}
        }
        self.fix_if_counted(unit);
        Ok(())
    }

    /// Ends the doubt about a unit's wounds if the claims give their number.
    pub(crate) fn fix_if_counted(&mut self, unit: UnitId) {
        let (stated, row) = (self.stated(unit), self.wounds(unit));
        let was_known = self.touch_of(row.first.field).is_none_or(|it| it.unknown.is_none());
        let each = (0..row.len as usize).all(|index| stated.models.iter().any(|it| it.0 == index));
        if stated.left.is_some() || was_known && stated.lost.or(stated.took).is_some() || each {
            self.fix(row.first.field);
        }
    }

    fn stated(&self, unit: UnitId) -> Stated {
        let mut stated = Stated::default();
        for &(_, claim) in &self.header.claims {
            match claim {
                Claim::Lost(of, count) if of == unit => stated.lost = Some(count),
                Claim::Took(of, count) if of == unit => stated.took = Some(count),
                Claim::Left(of, count) if of == unit => stated.left = Some(count),
                Claim::Wounds(of, count) if of.unit == unit => {
                    stated.models.push((of.index, count))
                }
                _ => {}
            }
        }
        stated
    }

    /// Removes or restores models until `left` remain.
    fn leave(&mut self, unit: UnitId, left: i32, may: &impl Fn(usize) -> bool) -> Flow {
        let row = self.wounds(unit);
        let mut alive = self.alive(unit);
        for index in (0..row.len as usize).filter(|&index| may(index)) {
            if alive < left && self.get(row.cell(index)) == 0 {
                self.set(row.cell(index), self.full_wounds(ModelId { unit, index }));
                alive += 1;
            }
        }
        for _ in left..alive {
            let Some(index) = self.pick_model(unit, may) else { break };
            self.set(row.cell(index), 0);
            self.forks().join(("leave", unit, left))?;
        }
        Ok(())
    }

    /// Takes wounds until the unit has lost `took`, removing no model if `spare`.
    fn spread_damage(
        &mut self,
        unit: UnitId,
        took: i32,
        spare: bool,
        may: &impl Fn(usize) -> bool,
    ) -> Flow {
        let floor = i32::from(spare);
        loop {
            let owing = took - self.wounds_taken(unit);
            let wounds: SmallVec<[i32; 32]> = self.row(self.wounds(unit)).into();
            let able = |index: usize| may(index) && wounds[index] > floor;
            let Some(index) = (owing > 0).then(|| self.pick_model(unit, able)).flatten() else {
                return Ok(());
            };
            self.hurt(ModelId { unit, index }, owing.min(wounds[index] - floor));
            self.forks().join(("spread", unit, spare))?;
        }
    }

    fn maybe_hurt_one(&mut self, unit: UnitId, may: &impl Fn(usize) -> bool) {
        let wounds: SmallVec<[i32; 32]> = self.row(self.wounds(unit)).into();
        if let Some(index) = self.pick_model(unit, |index| may(index) && wounds[index] > 1) {
            let damage = self.forks().option(wounds[index] as usize) as i32;
            self.hurt(ModelId { unit, index }, damage);
        }
    }
}
