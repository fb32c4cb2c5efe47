//! What a game's procedures work with while they play one action.

mod branches;
mod cells;
mod chance;
mod dealing;
mod doubts;
mod facts;
mod faults;
mod mode;
mod notes;
mod parties;
mod pools;
mod reach;
mod rerolls;
mod roller;
mod rolls;
mod run;
mod scales;
mod streams;
mod trace;
mod unwritten;
mod watching;

use crate::Dispatcher;
use crate::evidence::{Detail, Evidence};
use crate::muster::Muster;
use crate::rule::RuleId;
use crate::script::{Header, NamedKind};
use crate::table::{Layout, Table};

pub use branches::Forks;
pub(crate) use cells::Touch;
pub(crate) use chance::COMMON;
pub(crate) use dealing::{Asking, Want, Wanted};
pub use dealing::{Goal, Reading};
pub use facts::{Ask, Facts};
pub use faults::Faults;
pub(crate) use faults::{Code, Established, Fault};
pub(crate) use mode::{Extent, Keep, Latitude, Mode, Pass, Refused, Search};
pub use notes::Lack;
pub(crate) use notes::{Note, NoteKind};
pub(crate) use reach::{Excuse, Guess, Source};
pub use rerolls::{Reroll, Rerolled};
pub(crate) use roller::{Lean, Roller};
pub use rolls::{Cuts, Rolls, Scatter, Tally};
pub(crate) use run::{Ending, Run, Spot, Step, Supposed};
pub(crate) use scales::{Afresh, Scales};
pub use streams::Stream;
pub use trace::Working;
pub use watching::Laid;
pub(crate) use watching::{Heed, Heeded, Tested};

/// The result of a procedure: `?` passes a [`Stop`] up to the engine.
pub type Flow<T = ()> = Result<T, Stop>;

/// Why a procedure can't go on. Only the engine makes and reads these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop(pub(crate) Why);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Why {
    /// Something that the rules need isn't in the log, so the action is unchecked.
    Need,
    /// After a breach, the rules say nothing of what follows.
    Halt,
    /// This branch has a fault; another may not.
    Fault,
    /// This branch is impossible, or has joined one that was already followed.
    Pruned,
    /// While odds are weighed, this branch has joined one that was already followed.
    Joined,
}

/// Which part of an interrupted action is being played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Part {
    #[default]
    Whole,
    /// Up to the reactions.
    Opening,
    /// From the `resume`.
    Rest,
}

/// One action's view of the table, its evidence and its trace.
pub struct Cx<'a> {
    pub muster: &'a Muster,
    pub(crate) layout: &'a Layout,
    pub(crate) evidence: &'a Evidence,
    pub(crate) header: &'a Header,
    pub(crate) details: &'a [Detail],
    pub(crate) table: &'a mut Table,
    pub(crate) search: &'a mut Search,
    pub(crate) run: &'a mut Run,
}

impl Faults<'_, '_> {
    /// As [`Faults::need`], once the action has been declared and paid for.
    pub fn need_once_declared(&mut self, lack: Lack, rule: RuleId, why: crate::Say) {
        self.cx.run.marks.is_lacking = true;
        self.cx.note(NoteKind::Invented(lack), rule, why, self.cx.here());
    }
}

impl Working<'_, '_> {
    /// Names the rule that made this action owed.
    pub fn caused_by(&mut self, rule: RuleId) {
        self.cx.run.causes.push(rule);
    }
}

impl Dispatcher<'_, '_> {
    /// Whether a `using:` line names this rule. Once asked, that line excuses nothing.
    pub fn uses(&mut self, rule: RuleId) -> bool {
        let named =
            self.cx.header.named.iter().any(|named| named.kind == NamedKind::Implemented(rule));
        self.cx.run.used.extend(named.then_some(rule));
        named
    }
}

impl Forks<'_, '_> {
    /// Counts a table fact that nobody wrote down.
    #[inline]
    pub fn trust(&mut self) {
        self.cx.run.marks.trusted += 1;
    }
}

impl Cx<'_> {
    /// Whether the log leaves out no action or table fact. One that gives its facts by positions
    /// does leave some out wherever a position is lost.
    #[inline]
    pub fn is_complete(&self) -> bool {
        self.muster.complete && !self.run.marks.is_as_partial
    }

    #[inline]
    pub fn part(&self) -> Part {
        self.header.part
    }

    /// Ends the declaration. What was spent so far stays spent even if the rest can't be derived.
    #[inline]
    pub fn declared(&mut self) -> Flow {
        self.run.marks.declared = Some((self.table.moment(), self.run.touches.len()));
        if self.stops_when_declared() { Err(Stop(Why::Need)) } else { Ok(()) }
    }

    /// Whether the action has too many branches to follow past [`Cx::declared`].
    #[inline]
    pub fn stops_when_declared(&self) -> bool {
        self.search.extent == Extent::Declaration || self.run.marks.is_lacking
    }
}
