//! What one run through an action gathers.

use super::pools::Taken;
use super::watching::Watched;
use super::{Fault, Note, Touch, Want};
use crate::evidence::Value;
use crate::muster::PlayerId;
use crate::problem::Place;
use crate::report::StepKind;
use crate::rule::RuleId;
use crate::say::Say;
use crate::schema::Key;
use crate::table::{Basis, Cell, Layout};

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

/// A fact that the log doesn't state, and that this run takes to be so.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Supposed {
    pub key: &'static Key,
    /// `None` for the action's bystanders.
    pub value: Option<&'static Value>,
}

/// Its buffers are reused from run to run.
#[derive(Debug, Default)]
pub(crate) struct Run {
    pub marks: Marks,
    pub touches: Vec<Touch>,
    /// For each field, its place in `touches` plus one.
    pub touched: Vec<u32>,
    pub befores: Vec<i32>,
    /// The cells that the action may have changed in any way.
    pub widened: Vec<(Cell, Basis)>,
    /// The fields that an unlogged turn changed before the action.
    pub turned: Vec<u32>,
    pub supposed: Vec<Supposed>,
    pub taken: Vec<Taken>,
    pub steps: Vec<Step>,
    pub notes: Vec<Note>,
    pub faults: Vec<Fault>,
    pub causes: Vec<RuleId>,
    /// The implemented rules named by `using:` that the game asked about.
    pub used: Vec<RuleId>,
    pub watched: Watched,
    pub asked: crate::rules::Asked,
}

/// The plain values of a run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks {
    pub forks: usize,
    pub section: usize,
    /// How many fields and facts it has taken to be other than the log has them.
    pub changes: u32,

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
    /// Whether dice that fit no rule leave it unclear what the losses were.
    pub misrolled: bool,
    /// Whether its result may follow from anything that it reads.
    pub sums_up: bool,
    /// Whether it takes a wrong claim for a slip of the pen.
    pub slip: bool,
    /// The table's moment and the number of touches at [`Cx::declared`](super::Cx::declared).
    pub declared: Option<(usize, usize)>,
    /// Whether it is to stop there, for want of something.
    pub is_lacking: bool,
    /// Whether it takes a complete log for a partial one.
    pub is_as_partial: bool,
    pub guess: Option<super::Guess>,
    pub rests_on_scores: bool,
    /// While a rule's question is being answered, whether that has read [a tie](Layout::is_a_tie).
    pub has_read_a_tie: Option<bool>,
    /// The parts that everyone in the action plays, besides those that its verb gives.
    pub parts: crate::schema::Bearing,
    /// How the game has ended, while what is still owed is being faulted.
    pub ending: Option<Ending>,
    pub last_pool: Option<usize>,
    /// The number of steps when the last pool was read.
    pub last_roll: usize,
    pub hint: Option<&'static str>,
    /// Who answers for the next fault, if that isn't the player who acts.
    pub answerer: Option<PlayerId>,
    pub result: Option<Say>,
    pub want: Option<Want>,
    /// The face that passes, for a pool that is about to be found missing, and whether it is a stream.
    pub score: Option<(u8, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    PlayedOut,
    /// By `time` or `concede`.
    Called,
}

impl Run {
    pub fn new(layout: &Layout) -> Run {
        Run { touched: vec![0; layout.fields.len()], ..Run::default() }
    }

    pub fn reset(&mut self, details: usize) {
        self.marks = Marks::default();
        self.forget_touches(0);
        self.befores.clear();
        self.widened.clear();
        self.turned.clear();
        self.supposed.clear();
        self.taken.clear();
        self.taken.resize(details, Taken::default());
        self.steps.clear();
        self.notes.clear();
        self.faults.clear();
        self.causes.clear();
        self.used.clear();
        self.watched.clear();
        self.asked.clear();
    }

    /// The number of faults before the first that rests on dice that nobody wrote down.
    pub fn faults_known(&self) -> usize {
        self.faults.partition_point(|fault| !fault.is_invented)
    }

    pub fn is_excused(&self) -> bool {
        self.faults.iter().any(|fault| fault.excuse.is_some())
    }

    /// Notes the values that a field had, which this run hasn't touched before.
    #[inline(always)]
    pub fn touch(&mut self, field: u32, values: &[i32]) -> &mut Touch {
        let (before, at) = (self.befores.len(), self.touches.len());
        match *values {
            [value] => self.befores.push(value),
            _ => self.befores.extend_from_slice(values),
        }
        self.touched[field as usize] = at as u32 + 1;
        let (unknown, fixed, is_supposed, is_read) = Default::default();
        self.touches.push(Touch { field, before, unknown, fixed, is_supposed, is_read });
        &mut self.touches[at]
    }

    pub fn forget_touches(&mut self, keep: usize) {
        for touch in self.touches.drain(keep..) {
            self.touched[touch.field as usize] = 0;
        }
    }
}
