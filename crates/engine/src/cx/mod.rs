//! What a game's procedures work with while they play one action.

mod branches;
mod cells;
mod chance;
mod dealing;
mod facts;
mod faults;
mod pools;
mod rolls;
mod scales;
mod streams;
mod watching;

use std::collections::BTreeSet;

use crate::evidence::{Detail, Evidence};
use crate::muster::{KindId, Muster, UnitId, WeaponId};
use crate::problem::Place;
use crate::report::StepKind;
use crate::rule::{Bearing, RuleId};
use crate::say::Say;
use crate::script::{Cast, Header};
use crate::table::{Layout, Table};

pub(crate) use cells::Touch;
pub(crate) use chance::COMMON;
pub(crate) use dealing::{Asking, Want, Wanted};
pub use facts::Ask;
pub(crate) use faults::{Excuse, Fault, FaultKey, Gravity, Note, NoteKind};
pub use rolls::{Cuts, Scatter, Tally};
pub(crate) use scales::{Afresh, Scales};
pub use streams::Stream;
pub use watching::Laid;
pub(crate) use watching::Tested;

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

/// Whose rules are in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Weapon(WeaponId),
    /// One kind of model alone.
    Kind(KindId),
    /// A unit, its models and its player.
    Unit(UnitId),
}

/// Which dice a step is about.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Spot {
    Nowhere,
    /// A detail of the action.
    Pool(usize),
    /// The dice of a pool that show this face or more.
    AtLeast(usize, u8),
    /// The dice of a pool that show this face or less.
    AtMost(usize, u8),
    Word(Place),
}

/// One step of the trace.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub kind: StepKind,
    pub rule: RuleId,
    pub say: Say,
    pub spot: Spot,
}

/// How an action is being searched. It outlives each run.
#[derive(Debug, Default)]
pub(crate) struct Search {
    /// False on the first pass over a log, which follows only the default branch.
    pub careful: bool,
    /// Whether a missing pool is to be rolled, as in a simulation.
    pub dealing: bool,
    /// If given, the players are to be asked for what the action lacks.
    pub asking: Option<Box<Asking>>,
    /// Whether to play through every fault, to see what the rules derive from the dice.
    pub deriving: bool,
    /// Whether to record how each test goes, and where markers lie.
    pub watching: bool,
    /// Whether to record the hooks that have their say.
    pub covering: bool,
    /// Whether to keep no steps, as nobody will read them. A fault brings a careful pass, which does.
    pub silent: bool,
    /// If given, the action's odds are being weighed.
    pub scales: Option<Box<Scales>>,
    /// How many fields an unlogged action may be supposed to have changed.
    pub most_drifts: u32,
    /// Whether a run would have let one more field drift.
    pub wanted_drift: bool,
    /// Whether to stop at [`Cx::declared`], as the rest has too many branches.
    pub abandon: bool,
    /// Whether to pass over faults that aren't yet established.
    pub forgive: bool,
    /// Whether a branch is faulted as soon as its losses pass the claims, and not at its end.
    pub heeds_claims: bool,
    /// Faults that no branch avoids, which runs now play through. What excuses one on some branch
    /// excuses it on all, since that branch may be the true one.
    pub established: Vec<(FaultKey, Option<Excuse>)>,
    /// The branch taken at each fork, and how many there were.
    pub forks: Vec<(usize, usize)>,
    pub joins: BTreeSet<u64>,
}

/// What one run through an action has gathered. Its buffers are reused.
#[derive(Debug, Default)]
pub(crate) struct Run {
    pub marks: Marks,
    pub touches: Vec<Touch>,
    /// For each field, its place in `touches` plus one.
    pub touched: Vec<u32>,
    pub befores: Vec<i32>,
    pub blurred: Vec<(u32, bool)>,
    pub taken: Vec<pools::Taken>,
    pub steps: Vec<Step>,
    pub notes: Vec<Note>,
    pub faults: Vec<Fault>,
    pub scopes: Vec<(Scope, Bearing)>,
    pub causes: Vec<RuleId>,
    /// The implemented rules named by `using:` that the game asked about.
    pub used: Vec<RuleId>,
    pub watched: watching::Watched,
}

/// The plain values of a run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks {
    pub forks: usize,
    pub section: usize,
    pub drifts: u32,
    pub trusted: usize,
    /// How much of the evidence has fitted so far.
    pub progress: u32,
    /// A digest of the values taken for fields that could have held others before the action.
    pub befores: u64,
    /// A digest of the table facts supposed.
    pub supposed: u64,
    /// A digest of the branches taken where the log allows several and none is the usual one.
    pub open: u64,
    /// The number of steps before the first that rests on dice that nobody wrote down.
    pub invented: Option<usize>,
    /// Whether a fault leaves it unclear what happened on the table.
    pub shaky: bool,
    /// Whether its result may follow from anything that it reads.
    pub sums_up: bool,
    /// Whether it takes a wrong claim for a slip of the pen.
    pub slip: bool,
    /// The table's moment and the number of touches at [`Cx::declared`].
    pub declared: Option<(usize, usize)>,
    /// The field of unknown value that was last read, and since when it is so.
    pub unknown: Option<(u32, u32)>,
    pub last_pool: Option<usize>,
    /// The number of steps when the last pool was read.
    pub last_roll: usize,
    pub hint: Option<&'static str>,
    pub result: Option<Say>,
    pub want: Option<Want>,
    /// The face that passes, for a pool that is about to be found missing, and whether it is a stream.
    pub score: Option<(u8, bool)>,
}

impl Run {
    pub fn new(layout: &Layout) -> Run {
        Run { touched: vec![0; layout.fields.len()], ..Run::default() }
    }

    pub fn reset(&mut self, details: usize) {
        self.marks = Marks::default();
        self.forget_touches(0);
        self.befores.clear();
        self.blurred.clear();
        self.taken.clear();
        self.taken.resize(details, pools::Taken::default());
        self.steps.clear();
        self.notes.clear();
        self.faults.clear();
        self.scopes.clear();
        self.causes.clear();
        self.used.clear();
        self.watched.clear();
    }

    /// The number of faults before the first that rests on dice that nobody wrote down.
    pub fn faults_known(&self) -> usize {
        self.faults.partition_point(|fault| !fault.is_invented)
    }

    pub fn forget_touches(&mut self, keep: usize) {
        for touch in self.touches.drain(keep..) {
            self.touched[touch.field as usize] = 0;
        }
    }
}

/// One action's view of the table, its evidence and its trace.
pub struct Cx<'a> {
    pub muster: &'a Muster,
    pub(crate) layout: &'a Layout,
    pub(crate) cast: &'a Cast,
    pub(crate) evidence: &'a Evidence,
    pub(crate) header: &'a Header,
    pub(crate) details: &'a [Detail],
    pub(crate) table: &'a mut Table,
    pub(crate) search: &'a mut Search,
    pub(crate) run: &'a mut Run,
}

impl Cx<'_> {
    /// Whether the log leaves out no action or table fact.
    #[inline]
    pub fn is_complete(&self) -> bool {
        self.muster.complete
    }

    #[inline]
    pub fn part(&self) -> Part {
        self.header.part
    }

    /// Ends the declaration. What was spent so far stays spent even if the rest can't be derived.
    #[inline]
    pub fn declared(&mut self) -> Flow {
        self.run.marks.declared = Some((self.table.moment(), self.run.touches.len()));
        if self.search.abandon { Err(Stop(Why::Need)) } else { Ok(()) }
    }

    /// Whether the action has too many branches to follow past [`Cx::declared`].
    pub fn is_abandoned(&self) -> bool {
        self.search.abandon
    }

    /// Puts someone's rules in play: their unknown ones excuse later faults if they bear on this.
    #[inline]
    pub fn involve(&mut self, scope: Scope, bears: Bearing) {
        self.run.scopes.push((scope, bears));
    }

    /// Names the rule that made this action owed.
    pub fn caused_by(&mut self, rule: RuleId) {
        self.run.causes.push(rule);
    }

    /// Whether a `using:` line names this rule. Once asked, that line excuses nothing.
    pub fn uses(&mut self, rule: RuleId) -> bool {
        let named = self.header.outsiders.iter().any(|it| it.rule == Some(rule));
        self.run.used.extend(named.then_some(rule));
        named
    }

    /// Counts a table fact that nobody wrote down.
    #[inline]
    pub fn trust(&mut self) {
        self.run.marks.trusted += 1;
    }

    /// Traces a core rule's effect.
    #[inline]
    pub fn step(&mut self, rule: RuleId, say: Say) {
        self.trace(StepKind::Core, rule, say, Spot::Nowhere);
    }

    /// As [`Cx::step`], for an outcome that the table doesn't show, so that odds can list it.
    pub fn result(&mut self, rule: RuleId, say: Say) {
        self.run.marks.result = Some(say);
        self.step(rule, say);
    }

    /// Traces a core rule's reading of the last pool.
    #[inline]
    pub fn step_on_pool(&mut self, rule: RuleId, say: Say) {
        self.trace(
            StepKind::Core,
            rule,
            say,
            self.run.marks.last_pool.map_or(Spot::Nowhere, Spot::Pool),
        );
    }

    /// Traces a step that `explain` shows, but that a finding can do without.
    #[inline]
    pub fn aside(&mut self, rule: RuleId, say: Say) {
        self.trace(StepKind::Die, rule, say, Spot::Nowhere);
    }

    /// Traces a special rule's effect.
    #[inline]
    pub fn fired(&mut self, rule: RuleId, say: Say) {
        self.trace(StepKind::Fired, rule, say, Spot::Nowhere);
    }

    /// Traces a special rule set off by the dice of the last pool that show `face` or more.
    #[inline]
    pub fn fired_on(&mut self, rule: RuleId, face: u8, say: Say) {
        let spot = self.run.marks.last_pool.map_or(Spot::Nowhere, |it| Spot::AtLeast(it, face));
        self.trace(StepKind::Fired, rule, say, spot);
    }

    /// As [`Cx::fired_on`], for dice that show `face` or less.
    pub fn fired_under(&mut self, rule: RuleId, face: u8, say: Say) {
        let spot = self.run.marks.last_pool.map_or(Spot::Nowhere, |it| Spot::AtMost(it, face));
        self.trace(StepKind::Fired, rule, say, spot);
    }

    /// Traces why a special rule that is in play does nothing.
    #[inline]
    pub fn idle(&mut self, rule: RuleId, say: Say) {
        self.trace(StepKind::Idle, rule, say, Spot::Nowhere);
    }

    #[inline(always)]
    pub(crate) fn trace(&mut self, kind: StepKind, rule: RuleId, say: Say, spot: Spot) {
        if !self.search.silent {
            self.run.steps.push(Step { kind, rule, say, spot });
        }
    }
}
