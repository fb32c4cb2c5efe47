//! How an action is being played: what for, how far, and on what suppositions.

use std::collections::BTreeSet;

use super::{Asking, Established, Scales};

/// What outlives each run through an action.
#[derive(Debug, Default)]
pub(crate) struct Search {
    pub pass: Pass,
    pub mode: Mode,
    pub keep: Keep,
    pub extent: Extent,
    pub latitude: Latitude,
    /// What a run would have supposed, had the latitude allowed it.
    pub refused: Refused,
    /// Whether a branch is faulted as soon as its losses pass the claims, and not at its end.
    pub heeds_claims: bool,
    /// Whether the action is taken for a lone incident, of a partial log.
    pub is_alone: bool,
    /// Faults that no branch avoids, which runs now play through.
    pub established: Vec<Established>,
    /// What is wrong with the action if nothing that only a person can confirm is supposed.
    pub plain_fault: Option<super::Fault>,
    /// The branch taken at each fork, and how many there were.
    pub forks: Vec<(usize, usize)>,
    pub joins: BTreeSet<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pass {
    /// Each fork takes its first branch, and nothing is in doubt.
    #[default]
    Quick,
    Careful,
}

#[derive(Debug, Default)]
pub(crate) enum Mode {
    /// A fault ends the branch, unless it is established.
    #[default]
    Judging,
    /// Faults that aren't established are passed over, to carry the table on past a hopeless action.
    Salvaging,
    /// As `Judging`, with no branch ever joining another.
    Enumerating,
    /// Every fault is noted and played through, to see what the rules derive from the dice.
    Deriving,
    /// A missing pool is rolled, as in a simulation.
    Rolling,
    /// The players are asked for what the action lacks. Faults are passed over.
    Asking(Box<Asking>),
    /// As `Deriving`, with missing dice forking by their chances.
    Weighing(Box<Scales>),
}

/// How much of a run is kept for a reader. Each keeps what those before it do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Keep {
    /// A fault brings a careful pass, which keeps the steps.
    Nothing,
    #[default]
    Steps,
    /// How each test went, and where markers lie.
    Tests,
    /// Which clauses had their say.
    Clauses,
    /// What the rules held it to, gave it and asked of it.
    Limits,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Extent {
    #[default]
    Whole,
    /// As far as [`Cx::declared`](super::Cx::declared). What the rest writes is then unknown.
    Declaration,
}

/// How much a run may suppose that the log doesn't show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Latitude {
    /// So many turns began, unlogged, just before the action.
    pub turns: u32,
    /// Up to so many fields and facts may be other than the log has them.
    pub changes: u32,
    /// Whether it may suppose what only a person can confirm, and so end in a query.
    pub may_ask: bool,
    /// A unit whose position is lost. The action is then judged as if the log were partial.
    pub lost: Option<crate::UnitId>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Refused {
    pub change: bool,
    pub question: bool,
    /// A unit that some branch would have measured from, had its position not been lost.
    pub lost: Option<crate::UnitId>,
}

impl Search {
    /// Moves on to the next branch, depth first. False if there is none.
    pub fn next_branch(&mut self) -> bool {
        while self.forks.pop_if(|(pick, of)| *pick + 1 >= *of).is_some() {}
        self.forks.last_mut().map(|(pick, _)| *pick += 1).is_some()
    }

    #[inline]
    pub fn is_careful(&self) -> bool {
        self.pass == Pass::Careful
    }

    #[inline]
    pub fn is_deriving(&self) -> bool {
        matches!(self.mode, Mode::Deriving | Mode::Weighing(_))
    }

    #[inline]
    pub fn is_rolling(&self) -> bool {
        matches!(self.mode, Mode::Rolling)
    }

    #[inline]
    pub fn scales(&self) -> Option<&Scales> {
        if let Mode::Weighing(scales) = &self.mode { Some(scales) } else { None }
    }

    #[inline]
    pub fn scales_mut(&mut self) -> Option<&mut Scales> {
        if let Mode::Weighing(scales) = &mut self.mode { Some(scales) } else { None }
    }

    #[inline]
    pub fn asking(&mut self) -> Option<&mut Asking> {
        if let Mode::Asking(asking) = &mut self.mode { Some(asking) } else { None }
    }
}
