//! Weighing an action: its missing dice fork by their chances, and all else takes its default.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;

use super::chance::Chance;
use super::{Cx, Flow, Note, NoteKind, Roller, Stop, Why};
use crate::evidence::Body;
use crate::rule::RuleId;
use crate::say::Say;

/// Which of an action's written pools are rolled afresh, besides any of the wrong size.
#[derive(Clone, Debug, Default)]
pub(crate) struct Afresh {
    pub all: bool,
    /// Whether the pools that stay are taken as given, so that every branch has to read them.
    pub is_given: bool,
    /// Their places among the details.
    pub pools: Vec<usize>,
    /// The score that each count was made against, if that was under other rules.
    pub counted_on: Option<Vec<(usize, u8)>>,
}

/// A way from one place where branches join to the next, or to an outcome.
#[derive(Debug)]
pub(crate) struct Edge {
    pub from: usize,
    pub to: usize,
    /// Its chance, times [`COMMON`](super::chance::COMMON) to the power of `dice`.
    pub weight: BigUint,
    pub dice: u32,
}

/// The graph of an action's branches, whose node 0 is the start.
#[derive(Default)]
pub(crate) struct Scales {
    pub afresh: Afresh,
    /// If given, each fork is rolled for and no graph is made.
    pub roller: Option<Roller>,
    pub edges: Vec<Edge>,
    pub nodes: usize,
    /// The written pools that some branch couldn't keep.
    pub dropped: BTreeSet<usize>,
    /// The keys of facts that follow from the dice, and that the log doesn't give.
    pub defaults: Vec<&'static str>,
    /// The first thing met that has several values and no chances.
    pub unweighable: Option<Note>,
    joins: BTreeMap<u64, usize>,
    chances: Vec<Chance>,
    /// The nodes on this branch, each with the number of forks before it.
    path: Vec<(usize, usize)>,
}

impl std::fmt::Debug for Scales {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Scales({} edges)", self.edges.len())
    }
}

impl Scales {
    pub fn new(afresh: Afresh) -> Scales {
        Scales { afresh, nodes: 1, ..Scales::default() }
    }

    pub fn new_node(&mut self) -> usize {
        self.nodes += 1;
        self.nodes - 1
    }

    /// Adds the edge by which the branch that took `forks` has reached a node.
    pub fn arrive(&mut self, to: usize, forks: &[(usize, usize)]) {
        let (since, from) = self.path.last().copied().unwrap_or_default();
        let taken = || self.chances.iter().zip(forks).skip(since);
        let weight = taken().map(|(chance, &(pick, _))| chance.weight(pick)).product();
        let dice = taken().map(|(chance, _)| chance.dice()).sum();
        self.edges.push(Edge { from, to, weight, dice });
        self.path.push((forks.len(), to));
    }

    /// Forgets what came after the last of so many forks, which is about to go another way.
    pub fn back_up(&mut self, forks: usize) {
        self.chances.truncate(forks);
        while self.path.pop_if(|(before, _)| *before >= forks).is_some() {}
    }

    pub(super) fn join(&mut self, state: u64, forks: &[(usize, usize)]) -> Flow {
        let known = self.joins.get(&state).copied();
        let node = known.unwrap_or_else(|| self.new_node());
        self.joins.insert(state, node);
        self.arrive(node, forks);
        if known.is_some() { Err(Stop(Why::Joined)) } else { Ok(()) }
    }
}

impl Cx<'_> {
    /// A fork over dice that the log lacks.
    pub(super) fn by_chance(&mut self, n: usize, chance: Chance) -> usize {
        let Some(scales) = self.search.scales_mut().filter(|_| n > 1) else {
            return self.forks().option(n);
        };
        if let Some(roller) = &mut scales.roller {
            return roller.pick(n, chance);
        }
        if self.run.marks.forks == scales.chances.len() {
            scales.chances.push(chance);
        }
        self.fork(n)
    }

    /// Whether a written pool stands for `due` dice that need this score. In a replay it has to.
    pub(super) fn keeps(&self, index: usize, due: i32, need: Option<u8>) -> bool {
        let Some(Scales { afresh, .. }) = self.search.scales() else { return true };
        let detail = &self.details[index];
        let fits = match (&detail.body, need) {
            (Body::Count { of, rest, .. }, Some(need)) => {
                (*of == due || *of < due && rest.is_some())
                    && afresh.counted_on.as_ref().is_none_or(|it| it.contains(&(index, need)))
            }
            (Body::Count { .. }, None) => false,
            _ => detail.size() == Some(due),
        };
        fits && !self.is_set_aside(index)
    }

    /// Whether a written pool is rolled afresh whatever its size.
    pub(super) fn is_set_aside(&self, index: usize) -> bool {
        let afresh = self.search.scales().map(|it| &it.afresh);
        afresh.is_some_and(|it| it.all || it.pools.contains(&index))
    }

    /// Notes whether this branch keeps a written pool, and says so again.
    pub(super) fn keeping(&mut self, index: usize, keeps: bool) -> bool {
        if let Some(scales) = self.search.scales_mut() {
            scales.dropped.extend((!keeps).then_some(index));
        }
        keeps
    }

    pub(super) fn has_lost_its_size(&self, index: usize) -> bool {
        self.is_adrift() || self.search.scales().is_some_and(|it| it.afresh.pools.contains(&index))
    }

    /// Whether dice have been rolled afresh, so that the size of a later pool says nothing.
    pub(super) fn is_adrift(&self) -> bool {
        self.search.scales().is_some() && self.run.marks.invented.is_some()
    }

    /// Notes that the odds hang on something that has no chances.
    pub(super) fn cant_weigh(&mut self, rule: RuleId, say: Say) {
        let (place, hint) = (self.here(), self.run.marks.hint);
        if let Some(scales) = self.search.scales_mut() {
            let kind = NoteKind::Unstated;
            scales.unweighable.get_or_insert(Note { kind, rule, say, place, hint });
        }
    }
}
