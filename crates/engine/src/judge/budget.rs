//! What a log's searches may cost. It is counted in forks, steps and cells, so that a verdict never
//! depends on the machine. Running out only ever makes things unknown.

use crate::play::Run;

/// What a search is still looking for. Each has a budget of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Any branch that fits.
    AnyFit,
    /// The other choices behind a checked action.
    OtherChoices,
    /// What an unchecked action may have left.
    Leavings,
    /// What the claims of an action that was given up may have left.
    ClaimedLeavings,
}

struct Limit {
    /// For one search.
    search: u64,
    /// What a log starts with, and the most that it can save up.
    reserve: u64,
    /// What each action adds to that, so that a late one is still searched.
    income: u64,
}

/// In the order of [`Purpose`].
const LIMITS: [Limit; 4] = [
    Limit { search: 1_500_000, reserve: 3_500_000, income: 2_000 },
    Limit { search: 300_000, reserve: 1_500_000, income: 4_000 },
    Limit { search: 100_000, reserve: 300_000, income: 1_000 },
    Limit { search: 60_000, reserve: 300_000, income: 1_000 },
];
/// For any search once the log's reserve is spent.
const LEAST: u64 = 400;
/// Until it has spent this much, a search follows failing branches to their ends, to find the nearest.
const LEISURE: u64 = 200_000;

/// The work that a log has left.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    left: [u64; 4],
    spent: u64,
    /// Whether this action began with a full share to look for any branch that fits.
    is_fresh: bool,
}

/// The work that one search has done.
#[derive(Debug, Default)]
pub(super) struct Spent([u64; 4]);

impl Spent {
    pub fn is_hurried(&self) -> bool {
        self.0[Purpose::AnyFit as usize] > LEISURE
    }
}

impl Budget {
    pub fn new() -> Budget {
        Budget { left: LIMITS.map(|limit| limit.reserve), spent: 0, is_fresh: true }
    }

    pub(super) fn next_action(&mut self) {
        for (left, limit) in self.left.iter_mut().zip(LIMITS) {
            *left = (*left + limit.income).min(limit.reserve);
        }
        let at = Purpose::AnyFit as usize;
        self.is_fresh = self.left[at] >= LIMITS[at].search;
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub(super) fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    /// Pays for one run, and says whether the search may go on.
    pub(super) fn pay(&mut self, spent: &mut Spent, purpose: Purpose, run: &Run) -> bool {
        // Picking a model looks at the whole unit, so a large one makes each fork dearer.
        let forks = run.marks.forks * (1 + run.befores.len() / 64);
        let work = (20
            + forks
            + run.steps.len()
            + run.taken.len()
            + run.befores.len() / 4
            + run.asked.clauses / 4) as u64;
        let at = purpose as usize;
        (spent.0[at], self.spent) = (spent.0[at] + work, self.spent + work);
        self.left[at] = self.left[at].saturating_sub(work);
        spent.0[at] < if self.left[at] > 0 { LIMITS[at].search } else { LEAST }
    }
}
