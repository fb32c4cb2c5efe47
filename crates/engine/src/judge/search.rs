//! Following every branch of an action, depth first, by running it again for each.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use super::budget::{Budget, Purpose, Spent};
use super::outcomes::Outcomes;
use super::run::run;
use crate::game::Game;
use crate::play::{Code, Cx, Established, Excuse, Fault, Latitude, Mode, Note, NoteKind, Source};
use crate::play::{Step, Stop, Why};
use crate::script::Entry;
use crate::table::Role;

pub(super) enum Searched {
    /// Every branch was followed, and at least one fits.
    Fits(Box<Found>),
    /// Every branch was followed, and none fits. Only this accuses anyone.
    Refuted(Refutation),
    /// Some branches were never followed.
    GaveUp(Box<Found>),
}

/// Proof that no branch fits. Only a search that has run out of branches can make one.
pub(super) struct Refutation {
    nearest: Box<Miss>,
    latitude: Latitude,
    /// Whether some branch read a field that could be anything, or in a turn with a guess, any in doubt.
    pub has_read_the_unknown: bool,
}

/// The branch that came nearest to fitting, as far as the fault that stopped it.
struct Miss {
    fault: Fault,
    nearness: Nearness,
    /// Whether another branch has the same fault with other figures.
    varies: bool,
    /// Every fault of the branch, the established ones first.
    faults: Vec<Fault>,
    steps: Vec<Step>,
    invented: Option<usize>,
}

/// Less is nearer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Nearness {
    accuses: bool,
    /// A question isn't put if something unknown explains another branch.
    is_unexplained: bool,
    is_unreadable: bool,
    /// A fault that is played through may be one that another branch avoids.
    faults: usize,
    assumptions: usize,
    progress: Reverse<u32>,
}

impl Refutation {
    pub fn established(&self) -> Established {
        let Miss { fault, varies, .. } = *self.nearest;
        Established { key: fault.key, excuse: fault.excuse, varies }
    }

    pub fn accuses(&self) -> bool {
        self.nearest.fault.accuses()
    }

    pub fn suggests_a_turn(&self) -> bool {
        self.nearest.fault.code.suggests_a_turn()
    }

    /// Whether this, which supposes more, is the fairer account of what is wrong.
    pub fn is_nearer_than(&self, plainer: &Refutation, is_complete: bool) -> bool {
        // A complete log supposes only what is unknown, which is no less likely than the usual value.
        let is_further = is_complete
            && !self.latitude.may_ask
            && self.latitude.lost.is_none()
            && self.nearest.nearness.progress < plainer.nearest.nearness.progress
            && self.nearest.nearness.accuses == plainer.nearest.nearness.accuses;
        let is_past_the_order = self.latitude.turns > plainer.latitude.turns
            && !self.latitude.may_ask
            && plainer.nearest.fault.code == Code::Order
            && self.nearest.fault.code != Code::Order;
        is_further
            || is_past_the_order
            || !self.nearest.nearness.accuses && plainer.nearest.nearness.accuses
    }

    /// Whether something unknown excuses the fault.
    pub fn is_unchecked(&self) -> bool {
        matches!(self.nearest.fault.excuse, Some(Excuse::Field(..)))
    }

    pub fn fault(&self) -> Fault {
        self.nearest.fault
    }

    /// Whether the fault is in what the log gives for the action, and not in when it came.
    pub fn is_in_what_is_logged(&self) -> bool {
        let Fault { code, is_invented, .. } = self.nearest.fault;
        !is_invented
            && matches!(code, Code::Declaration | Code::Size(_) | Code::Resolution | Code::Claim)
    }

    pub fn excuse_by(&mut self, excuse: Excuse) {
        self.nearest.fault.excuse.get_or_insert(excuse);
    }

    /// Adds its faults and their working to a run that stopped short of them.
    pub fn report(self, cx: &mut Cx) {
        let Miss { fault: last, mut faults, steps, invented, .. } = *self.nearest;
        faults.last_mut().into_iter().for_each(|fault| *fault = last);
        let is_other = |fault: &Fault| faults.iter().all(|own| own.key != fault.key);
        let others: Vec<Fault> = cx.run.faults.iter().copied().filter(is_other).collect();
        if cx.run.faults.len() < others.len() + faults.len() {
            cx.run.faults = [others, faults].concat();
            (cx.run.steps, cx.run.marks.invented) = (steps, invented);
        }
    }
}

/// How good a branch is; less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub faults: usize,
    questions: usize,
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

/// What the branches that were followed have shown.
#[derive(Default)]
pub(super) struct Found {
    pub latitude: Latitude,
    pub best: Option<Best>,
    pub outcomes: Outcomes,
    /// Whether some branch has a fault that something unknown might explain.
    pub has_excused: bool,
    /// Whether any of those faults is excused by something other than an unimplemented rule.
    pub has_other_excuse: bool,
    excusing_rule: Option<Source>,
    /// The first thing that some branch found missing from the log.
    pub missing: Option<Note>,
    /// An unimplemented rule that some branch supposed had changed the table.
    pub question: Option<Source>,
    nearest: Option<Box<Miss>>,
    pub is_exhausted: bool,
    has_read_the_unknown: bool,
    /// For each way to take the open values, the table that its first fitting branch left.
    open: BTreeMap<u64, Option<Vec<(u32, i32)>>>,
}

impl Found {
    /// Whether the action fits, or leaves the same table, for only some of the open values.
    pub fn hangs_on_open_values(&self, unstated: bool) -> bool {
        let mut tables = self.open.values();
        let first = tables.next();
        !self.is_exhausted
            || self.open.values().any(Option::is_none)
            || unstated && tables.any(|table| Some(table) != first)
    }

    /// An unimplemented rule, if nothing but such rules excuses the faults of any branch.
    pub fn only_excuse(&self) -> Option<Source> {
        self.excusing_rule.filter(|_| !self.has_other_excuse)
    }

    fn fits(&mut self, cx: &Cx) {
        let rank = rank(cx);
        match self.best.as_ref().map(|best| rank.faults.cmp(&best.rank.faults)) {
            Some(Ordering::Greater) => return self.note_open(cx, false),
            Some(Ordering::Less) => {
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
        let follows_a_guess = cx.peek(cx.layout.common.guessed) != 0;
        self.has_read_the_unknown |= cx.run.touches.iter().any(|touch| {
            touch.unknown.is_some()
                || follows_a_guess && touch.is_read && cx.table.doubt(touch.field).is_some()
        });
        self.note_open(cx, false);
        let Some(&fault) = cx.run.faults.last().filter(|_| self.best.is_none()) else { return };
        let nearness = Nearness {
            accuses: fault.accuses(),
            is_unexplained: fault.excuse.is_none(),
            is_unreadable: fault.code == Code::Input,
            faults: cx.run.faults.len(),
            assumptions: assumptions(cx),
            progress: Reverse(cx.run.marks.progress),
        };
        let same = self.nearest.as_mut().filter(|miss| miss.fault.key == fault.key);
        let varies = same.is_some_and(|miss| {
            let is_as_likely = miss.nearness.assumptions == nearness.assumptions;
            miss.varies |= is_as_likely && miss.fault.say != fault.say;
            miss.varies
        });
        if self.nearest.as_ref().is_none_or(|miss| nearness < miss.nearness) {
            let (faults, steps) = (cx.run.faults.clone(), cx.run.steps.clone());
            let invented = cx.run.marks.invented;
            self.nearest =
                Some(Box::new(Miss { fault, nearness, varies, faults, steps, invented }));
        }
    }

    fn note_open(&mut self, cx: &Cx, fits: bool) {
        for note in &cx.run.notes {
            match note.kind {
                NoteKind::Invented(_) => self.missing = self.missing.or(Some(*note)),
                NoteKind::Excused(source) => self.question = Some(source),
                _ => {}
            }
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

    /// Runs the branch that the forks lead to, and puts the table back.
    fn follow<G: Game>(&mut self, game: &G, entry: &Entry<G::Action>, cx: &mut Cx) {
        let moment = cx.table.moment();
        match run(game, entry, cx) {
            Ok(()) => self.fits(cx),
            Err(Stop(Why::Fault)) => self.fails(cx),
            Err(_) => {}
        }
        for excuse in cx.run.faults.iter().filter_map(|fault| fault.excuse) {
            self.has_excused = true;
            match excuse {
                Excuse::Rule(source) => self.excusing_rule = self.excusing_rule.or(Some(source)),
                _ => self.has_other_excuse = true,
            }
        }
        if self.best.is_none() && cx.search.refused.lost.is_none() {
            cx.search.refused.lost = cx.lost_position_read();
        }
        cx.table.undo_to(moment);
    }

    fn purpose(&self, cx: &Cx) -> Purpose {
        match self.best.as_ref().map(|best| best.rank.proof) {
            None => Purpose::AnyFit,
            Some(_) if cx.search.extent == crate::play::Extent::Declaration => {
                Purpose::ClaimedLeavings
            }
            Some(Proof::Whole | Proof::Open) => Purpose::OtherChoices,
            Some(Proof::Lacking) => Purpose::Leavings,
        }
    }
}

pub(super) fn search<G: Game>(
    game: &G,
    entry: &Entry<G::Action>,
    cx: &mut Cx,
    budget: &mut Budget,
) -> Searched {
    let latitude = cx.search.latitude;
    let (mut found, mut spent) =
        (Box::new(Found { latitude, ..Found::default() }), Spent::default());
    cx.search.forks.clear();
    cx.search.joins.clear();
    loop {
        found.follow(game, entry, cx);
        let is_wanted = match &found.best {
            // With open values, just where each branch fails decides whether the action hangs on them.
            Some(best) => best.rank.proof != Proof::Open,
            None => spent.is_hurried(),
        };
        cx.search.heeds_claims = is_wanted && cx.search.established.is_empty();
        let may_go_on = budget.pay(&mut spent, found.purpose(cx), cx.run);
        found.is_exhausted = !cx.search.next_branch();
        if found.is_exhausted || !may_go_on {
            break;
        }
    }
    cx.search.heeds_claims = false;
    match found.nearest.take() {
        _ if !found.is_exhausted => Searched::GaveUp(found),
        _ if found.best.is_some() => Searched::Fits(found),
        Some(nearest) => {
            let has_read_the_unknown = found.has_read_the_unknown;
            Searched::Refuted(Refutation { nearest, latitude, has_read_the_unknown })
        }
        // Every branch was impossible, which shows nothing of anyone's play.
        None => Searched::GaveUp(found),
    }
}

/// Follows the default branch alone, passing over its faults, so that the replay can go on.
pub(super) fn salvage<G: Game>(game: &G, entry: &Entry<G::Action>, cx: &mut Cx) -> Box<Found> {
    (cx.search.mode, cx.search.latitude) = (Mode::Salvaging, Latitude::default());
    cx.search.forks.clear();
    cx.search.joins.clear();
    let mut found = Box::<Found>::default();
    found.follow(game, entry, cx);
    found
}

fn assumptions(cx: &Cx) -> usize {
    cx.run.notes.iter().filter(|note| note.kind.is_assumed()).count()
}

fn rank(cx: &Cx) -> Rank {
    let proof = |note: &Note| if note.kind.is_open() { Proof::Open } else { Proof::Lacking };
    let distance = |(_, before, now): (u32, i32, i32)| i64::from(before.abs_diff(now));
    Rank {
        faults: cx.run.faults.len(),
        questions: cx.run.notes.iter().filter(|note| note.kind.is_question()).count(),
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
        let len = if field.role == Role::Control { 0 } else { field.len };
        let cells = (field.start..field.start + len).zip(&cx.run.befores[touch.before..]);
        let cells = cells.map(|(at, &before)| (at, before, cx.table.values[at as usize]));
        cells.filter(|(_, before, now)| before != now)
    })
}
