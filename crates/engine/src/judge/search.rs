//! Following every branch of an action, depth first, by running it again for each.

use std::collections::BTreeMap;

use super::outcomes::Outcomes;
use super::run::run;
use crate::cx::{Cx, Excuse, Fault, FaultKey, Gravity, Note, NoteKind, Step, Stop, Why};
use crate::game::Game;
use crate::script::Entry;

/// The work that a log has left, counted in forks, steps and cells so that a verdict never depends
/// on the machine. Running out only ever makes things unknown.
#[derive(Debug)]
pub(crate) struct Budget {
    left: [u64; 4],
}

impl Budget {
    /// For a log and for one search: looking for any branch that fits; listing the other choices
    /// behind a checked action; listing what an unchecked one may have left; and listing what the
    /// claims of an abandoned one may have left.
    const LIMITS: [(u64, u64); 4] = [
        (30_000_000, 4_000_000),
        (30_000_000, 500_000),
        (3_000_000, 150_000),
        (6_000_000, 150_000),
    ];
    /// For any search once the log's own budget is spent.
    const LEAST: u64 = 400;
    /// Until it has spent this much, a search follows failing branches to their ends, to find the nearest.
    const LEISURE: u64 = 200_000;

    pub fn new() -> Budget {
        Budget { left: Budget::LIMITS.map(|(log, _)| log) }
    }

    pub fn spent(&self) -> u64 {
        Budget::LIMITS.iter().zip(self.left).map(|((log, _), left)| log - left).sum()
    }

    /// Pays for one run, and says whether the search may go on.
    fn spend(
        &mut self,
        spent: &mut [u64; 4],
        work: u64,
        best: Option<&Best>,
        abandoned: bool,
    ) -> bool {
        let purpose = match best.map(|best| best.rank.proof) {
            None => 0,
            Some(Proof::Whole | Proof::Open) => 1,
            Some(Proof::Lacking) => 2 + usize::from(abandoned),
        };
        spent[purpose] += work;
        self.left[purpose] = self.left[purpose].saturating_sub(work);
        spent[purpose]
            < if self.left[purpose] > 0 { Budget::LIMITS[purpose].1 } else { Budget::LEAST }
    }
}

/// How good a branch is; less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub faults: usize,
    slip: bool,
    pub proof: Proof,
    assumptions: usize,
    /// With dice missing, play goes on from the table nearest to the one before.
    change: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Proof {
    /// It supposes nothing.
    Whole,
    /// It took one of several values that may all do.
    Open,
    Lacking,
}

pub(super) struct Best {
    pub rank: Rank,
    pub forks: Vec<(usize, usize)>,
    pub notes: Vec<Note>,
}

/// The branch that came nearest to fitting, as far as the fault that stopped it.
pub(super) struct Blocker {
    pub key: FaultKey,
    pub excuse: Option<Excuse>,
    rank: (bool, bool, usize, u32),
    faults: Vec<Fault>,
    steps: Vec<Step>,
    invented: Option<usize>,
}

impl Blocker {
    /// Adds its faults and their working to a run that stopped short of them.
    pub fn report(self, cx: &mut Cx) {
        let (run, known) = (&mut *cx.run, self.faults.len());
        let is_other = |fault: &Fault| self.faults.iter().all(|it| it.key != fault.key);
        let others: Vec<Fault> = run.faults.iter().copied().filter(is_other).collect();
        if run.faults.len() < others.len() + known {
            run.faults = [others, self.faults].concat();
            (run.steps, run.marks.invented) = (self.steps, self.invented);
        }
    }
}

#[derive(Default)]
pub(super) struct Found {
    pub best: Option<Best>,
    pub outcomes: Outcomes,
    pub cut_short: bool,
    /// Whether some branch has a fault that something unknown might explain.
    pub has_excused: bool,
    pub blocker: Option<Blocker>,
    /// The first thing that some branch found missing from the log.
    pub missing: Option<Note>,
    /// For each way to take the open values, the table that its first fitting branch left.
    open: BTreeMap<u64, Option<Vec<(u32, i32)>>>,
}

impl Found {
    /// Whether the action fits, or leaves the same table, for only some of the open values.
    pub fn hangs_on_open_values(&self, unstated: bool) -> bool {
        let mut tables = self.open.values();
        let first = tables.next();
        self.cut_short
            || self.open.values().any(Option::is_none)
            || unstated && tables.any(|table| Some(table) != first)
    }

    fn fits(&mut self, cx: &Cx) {
        let rank = rank(cx);
        match self.best.as_ref().map(|best| rank.faults.cmp(&best.rank.faults)) {
            Some(std::cmp::Ordering::Greater) => return self.note_open(cx, false),
            Some(std::cmp::Ordering::Less) => {
                self.outcomes = Outcomes::default();
                self.open.values_mut().for_each(|table| *table = None);
            }
            _ => {}
        }
        self.note_open(cx, rank.proof <= Proof::Open);
        self.outcomes.add(cx);
        if self.best.as_ref().is_none_or(|best| rank < best.rank) {
            let (forks, notes) = (cx.search.forks.clone(), cx.run.notes.clone());
            self.best = Some(Best { rank, forks, notes });
        }
    }

    fn fails(&mut self, cx: &Cx) {
        self.note_open(cx, false);
        let Some(fault) = cx.run.faults.last() else { return };
        let unexcused = fault.excuse.is_none();
        let nearness = u32::MAX - cx.run.marks.progress;
        let rank = (unexcused, fault.gravity == Gravity::Input, assumptions(cx), nearness);
        if self.best.is_none() && self.blocker.as_ref().is_none_or(|other| rank < other.rank) {
            let (faults, steps) = (cx.run.faults.clone(), cx.run.steps.clone());
            let (key, invented) = (fault.key, cx.run.marks.invented);
            self.blocker =
                Some(Blocker { key, excuse: fault.excuse, rank, faults, steps, invented });
        }
    }

    fn note_open(&mut self, cx: &Cx, fits: bool) {
        if self.missing.is_none() {
            self.missing = cx.run.notes.iter().find(|it| it.kind == NoteKind::Invented).copied();
        }
        if cx.run.marks.open != 0 {
            let table = self.open.entry(cx.run.marks.open).or_default();
            if fits && table.is_none() {
                let mut changed: Vec<(u32, i32)> =
                    changes(cx).map(|(at, _, now)| (at, now)).collect();
                changed.sort_unstable();
                *table = Some(changed);
            }
        }
    }
}

pub(super) fn search<G: Game>(
    game: &G,
    entry: &Entry<G::Action>,
    cx: &mut Cx,
    budget: &mut Budget,
) -> Found {
    let (mut found, mut spent, moment) = (Found::default(), [0; 4], cx.table.moment());
    cx.search.forks.clear();
    cx.search.joins.clear();
    cx.search.wanted_drift = false;
    loop {
        match run(game, entry, cx) {
            Ok(()) => found.fits(cx),
            Err(Stop(Why::Fault)) => found.fails(cx),
            Err(_) => {}
        }
        found.has_excused |= cx.run.faults.iter().any(|fault| fault.excuse.is_some());
        cx.table.undo_to(moment);
        let is_wanted = match &found.best {
            // With open values, just where each branch fails decides whether the action hangs on them.
            Some(best) => best.rank.proof != Proof::Open,
            None => spent[0] > Budget::LEISURE,
        };
        cx.search.heeds_claims =
            is_wanted && cx.search.established.is_empty() && !cx.search.forgive;
        let run = &cx.run;
        // Picking a model looks at the whole unit, so a large one makes each fork dearer.
        let forks = run.marks.forks * (1 + run.befores.len() / 64);
        let work = 20 + forks + run.steps.len() + run.taken.len() + run.befores.len() / 4;
        let may_go_on =
            budget.spend(&mut spent, work as u64, found.best.as_ref(), cx.search.abandon);
        let forks = &mut cx.search.forks;
        while forks.pop_if(|(pick, of)| *pick + 1 >= *of).is_some() {}
        let Some((pick, _)) = forks.last_mut() else { break };
        *pick += 1;
        if cx.search.forgive || !may_go_on {
            found.cut_short = true;
            break;
        }
    }
    cx.search.heeds_claims = false;
    found
}

fn assumptions(cx: &Cx) -> usize {
    cx.run.notes.iter().filter(|note| note.kind == NoteKind::Assumed).count()
}

fn rank(cx: &Cx) -> Rank {
    let proof = |note: &Note| match note.kind {
        NoteKind::Open | NoteKind::Unstated => Proof::Open,
        NoteKind::Assumed | NoteKind::Invented => Proof::Lacking,
    };
    let distance = |(_, before, now): (u32, i32, i32)| i64::from(before.abs_diff(now));
    Rank {
        faults: cx.run.faults.len(),
        slip: cx.run.marks.slip,
        proof: cx.run.notes.iter().map(proof).max().unwrap_or(Proof::Whole),
        assumptions: assumptions(cx),
        change: cx.run.marks.invented.map_or(0, |_| changes(cx).map(distance).sum()),
    }
}

/// Each cell that the run changed, but for bookkeeping: its index, old value and new value.
fn changes<'a>(cx: &'a Cx) -> impl Iterator<Item = (u32, i32, i32)> + 'a {
    cx.run.touches.iter().flat_map(|touch| {
        let field = &cx.layout.fields[touch.field as usize];
        let len = if field.role == crate::table::Role::Control { 0 } else { field.len };
        let cells = (field.start..field.start + len).zip(&cx.run.befores[touch.before..]);
        let cells = cells.map(|(at, &before)| (at, before, cx.table.values[at as usize]));
        cells.filter(|(_, before, now)| before != now)
    })
}
