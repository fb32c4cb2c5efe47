//! A question to the rules, and the clauses that are found to answer it.

use smallvec::SmallVec;

use crate::muster::UnitId;
use crate::rules::in_play::Held;
use crate::rules::mask::{Bit, Slot};
use crate::rules::terms::Id;
use crate::rules::tree::{Clause, Wording};
use crate::say::Arg;

#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub bit: Bit,
    pub goal: Goal,
    /// Whether it asks the weapons that a party carries, where it is using none.
    pub is_carried: bool,
}

impl Wanted {
    #[inline]
    pub fn new(slot: Slot, goal: Goal) -> Wanted {
        Wanted { bit: slot.into(), goal, is_carried: false }
    }

    #[inline]
    pub fn on_any_weapon(self, is_carried: bool) -> Wanted {
        Wanted { is_carried, ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    Clauses,
    /// Only one rule's own.
    ClausesOf(u16),
    /// Those that wait on a natural die, whatever it will show.
    Triggers(Id<()>),
    /// Those that alter a rule.
    Altering(u16),
    /// The ways in which the party has a rule, or any that is native.
    Holding(Option<u16>),
}

/// A clause that applies.
#[derive(Clone, Copy)]
pub(super) struct Applied<'a> {
    pub held: Held,
    pub clause: &'a Clause,
    /// The unit that has the rule.
    pub origin: UnitId,
    /// The bit of its natural die.
    pub die: u64,
    /// Where the rule came from, if the clause counts once for each source.
    pub source: Source,
}

/// Tells the sources of one rule apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Source {
    #[default]
    Model,
    Weapon,
    /// The rule that grants it.
    Rule(u16),
}

/// Why a rule that was in reach didn't apply.
#[derive(Clone, Copy)]
pub(super) struct Missed {
    pub held: Held,
    pub why: Miss,
    pub wording: Wording,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Miss {
    Moment,
    Condition,
    Exception,
}

impl Missed {
    /// What it would have needed, after a colon.
    pub fn reason(&self) -> (&'static str, Arg) {
        let lead = ["it applies only when", "it applies only if", "it doesn't apply if"];
        (lead[self.why as usize], Arg::Wording(self.held.rule, self.wording))
    }
}

#[derive(Default)]
pub(super) struct Found<'a> {
    pub applied: SmallVec<[Applied<'a>; 2]>,
    pub holdings: SmallVec<[Held; 2]>,
    /// Where each of the holdings came from.
    pub sources: SmallVec<[Source; 2]>,
    pub missed: SmallVec<[Missed; 2]>,
}
