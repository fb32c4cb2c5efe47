//! Applying rules: a procedure describes a situation, and asks what the rules in reach make of it.

mod applying;
mod aura;
mod conditions;
mod dice;
mod events;
mod found;
mod gather;
mod heeding;
mod names;
mod uses;
mod values;
mod working;
mod writes;

use crate::Forks;
use std::hash::Hash;

use smallvec::SmallVec;

use super::in_play::Held;
use super::terms::{FactKind, Id, MomentKind, Moments, UseKind};
use crate::digest::digest;
use crate::muster::{ModelId, Muster, UnitId, WeaponId};
use crate::play::{Cx, Flow};

pub use aura::WITHIN;
pub use dice::Trigger;
pub use events::Done;
pub use values::Changes;

/// A unit, or some of its models, as it takes part in something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Party {
    pub unit: UnitId,
    /// Its models of one kind. With none, a rule of any model counts, a leader's too.
    pub group: Option<usize>,
    pub model: Option<usize>,
    /// The weapon that it is using.
    pub weapon: Option<WeaponId>,
    /// What it is doing, or having done to it.
    pub moments: Moments,
    /// A rule that a core step gives it.
    pub brought: Option<Held>,
    /// Whether it acts without its models' own rules, as a mount or a breath does.
    pub is_apart: bool,
}

impl Party {
    #[inline]
    pub fn unit(unit: UnitId) -> Party {
        Party {
            unit,
            group: None,
            model: None,
            weapon: None,
            moments: Moments::NONE,
            brought: None,
            is_apart: false,
        }
    }

    #[inline]
    pub fn group(unit: UnitId, group: usize) -> Party {
        Party { group: Some(group), ..Party::unit(unit) }
    }

    #[inline]
    pub fn model(muster: &Muster, ModelId { unit, index }: ModelId) -> Party {
        // Actions are still read where a unit's line has a mistake that leaves it no models.
        let group = muster[unit].models.get(index).copied();
        Party { model: Some(index), group, ..Party::unit(unit) }
    }

    #[inline]
    pub fn with(self, weapon: impl Into<Option<WeaponId>>) -> Party {
        Party { weapon: weapon.into(), ..self }
    }

    #[inline]
    pub fn apart_if(self, is_apart: bool) -> Party {
        Party { is_apart, ..self }
    }

    #[inline]
    pub fn when(self, moment: impl Into<Id<MomentKind>>) -> Party {
        Party { moments: self.moments.and(moment), ..self }
    }

    #[inline]
    pub fn during(self, moments: Moments) -> Party {
        Party { moments: self.moments | moments, ..self }
    }
}

/// Whom a procedure is asking about, against whom, and who can answer for the facts.
#[derive(Clone, Copy)]
pub struct Situation<'w> {
    pub own: Party,
    pub other: Option<Party>,
    /// The [`Trigger`]s that the natural dice of this hit or wound have set off, a bit each.
    pub fired: u64,
    pub witness: &'w dyn Witness,
}

impl<'w> Situation<'w> {
    #[inline]
    pub fn new(witness: &'w dyn Witness, own: Party) -> Situation<'w> {
        Situation { own, other: None, fired: 0, witness }
    }

    #[inline]
    pub fn against(self, other: impl Into<Option<Party>>) -> Situation<'w> {
        Situation { other: other.into(), ..self }
    }

    #[inline]
    pub fn firing(self, fired: u64) -> Situation<'w> {
        Situation { fired, ..self }
    }

    /// As the other party sees it, if there is one.
    #[inline]
    pub fn turned(self) -> Option<Situation<'w>> {
        Some(Situation { own: self.other?, other: Some(self.own), ..self })
    }
}

/// Whom a fact or a quantity is asked of, and for which rule.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub own: Party,
    pub other: Option<Party>,
    pub rule: Held,
    /// Whether it is asked of `the model`, which in a whole unit is one that has the rule.
    pub is_of_the_model: bool,
}

/// A game's answers to the conditions in its vocabulary. They read the table through `cx`, so what
/// is in doubt forks. One that forks by itself should do so through [`Forks::once`].
pub trait Witness {
    /// `number` is the amount in the fact's words, if it has one.
    fn is_so(&self, cx: &mut Cx, fact: Id<FactKind>, number: i32, view: &View) -> bool;

    /// As [`Witness::is_so`], for a [`FactKind::Rolled`].
    fn rolls_for(
        &self,
        _cx: &mut Cx,
        _fact: Id<FactKind>,
        _number: i32,
        _view: &View,
    ) -> Flow<bool> {
        Ok(false)
    }

    /// `None` if the profile lacks it.
    fn quantity(&self, cx: &mut Cx, quantity: Id<()>, view: &View) -> Option<i32>;

    /// A unit together with its leaders, or with the unit that it leads.
    fn band(&self, _cx: &mut Cx, unit: UnitId) -> SmallVec<[UnitId; 3]> {
        SmallVec::from_elem(unit, 1)
    }

    /// Every unit of the combat that a unit is in, leaders and itself too.
    fn combat(&self, cx: &mut Cx, unit: UnitId) -> SmallVec<[UnitId; 4]>;

    fn is_on_the_table(&self, cx: &mut Cx, unit: UnitId) -> bool;

    /// For a party whose weapon has no line: whether it is the one that has a rule of this name.
    /// [`Muster::is_called`] compares them.
    fn wields(&self, _cx: &mut Cx, _party: &Party, _name: &str) -> bool {
        false
    }

    /// Whether a rule that is in use counts for a party, as a gambit does only for a duellist.
    fn feels(&self, _kind: Id<UseKind>, _party: &Party) -> bool {
        true
    }

    /// Whether two units are within so many inches, if the log or the table shows it.
    fn is_within(&self, cx: &mut Cx, one: UnitId, other: UnitId, inches: i32) -> Option<bool>;
}

/// What one run has asked of the rules so far.
#[derive(Debug, Default)]
pub(crate) struct Asked {
    answers: Vec<(u64, usize)>,
    /// The counters that are set for this action alone.
    pub(super) counts: Vec<(usize, UnitId, i32)>,
    /// The kind of each rule that this action uses, and its user.
    using: Vec<(Id<UseKind>, UnitId)>,
    layer: Layer,
    /// How many events are under way, and how many have been set off by others.
    depth: u8,
    nested: u32,
    /// The clauses that have been read, for the search's budget.
    pub clauses: usize,
}

/// A condition reads only an earlier layer, so nothing can hang on itself.
#[derive(Clone, Copy, Debug, Default)]
struct Layer {
    /// A grant's conditions see only the rules that are printed.
    is_granting: bool,
    /// Nothing alters a rule that is altering another.
    is_altering: bool,
    /// What a fact asks of the rules comes only from clauses that ask for no fact.
    is_witnessing: bool,
    /// Whether a fact has let the clauses that it asks read facts too.
    is_nested: bool,
}

impl Asked {
    #[inline]
    pub fn clear(&mut self) {
        self.answers.clear();
        self.counts.clear();
        self.using.clear();
        (self.layer, self.depth, self.nested, self.clauses) = Default::default();
    }
}

impl Forks<'_, '_> {
    /// Asks a question that may fork, unless this run has already had its answer.
    pub fn once(&mut self, question: impl Hash, ask: impl FnOnce(&mut Cx) -> usize) -> usize {
        let question = digest(question);
        if let Some(&(_, answer)) =
            self.cx.run.asked.answers.iter().find(|known| known.0 == question)
        {
            return answer;
        }
        let answer = ask(self.cx);
        self.cx.run.asked.answers.push((question, answer));
        self.cx.run.marks.supposed =
            self.cx.run.marks.supposed.wrapping_add(digest((question, answer)));
        answer
    }

    /// Stops this branch from joining any that forked from it before now. It is for a procedure
    /// that starts inside another, whose locals it can't see.
    pub fn keep_apart(&mut self) {
        let forks =
            &self.cx.search.forks[..self.cx.run.marks.forks.min(self.cx.search.forks.len())];

        self.cx.run.marks.supposed = self.cx.run.marks.supposed.wrapping_add(digest(forks));
    }
}

/// What a procedure may ask of the rules in reach.
pub struct Dispatcher<'c, 'a> {
    pub(crate) cx: &'c mut Cx<'a>,
}

impl<'a> Cx<'a> {
    #[inline]
    pub fn rules(&mut self) -> Dispatcher<'_, 'a> {
        Dispatcher { cx: self }
    }
}

impl<'a> Dispatcher<'_, 'a> {
    /// Lets the clauses that a fact asks about read facts of their own, one level deep.
    pub fn with_facts<T>(&mut self, ask: impl FnOnce(&mut Cx<'a>) -> T) -> T {
        self.cx
            .in_layer(|layer| (layer.is_witnessing, layer.is_nested) = (layer.is_nested, true), ask)
    }
}

impl Cx<'_> {
    /// The first two units that the action names.
    pub fn principals(&self) -> Option<[UnitId; 2]> {
        Some(self.header.parties.first_chunk::<2>()?.map(|party| party.0))
    }

    fn in_layer<T>(&mut self, enter: fn(&mut Layer), read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.run.asked.layer;
        enter(&mut self.run.asked.layer);
        let result = read(self);
        self.run.asked.layer = outer;
        result
    }
}
