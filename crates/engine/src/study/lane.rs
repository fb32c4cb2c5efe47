//! Other rules that run beside a replay, and derive each action from the table as it was played.

use super::Focus;
use super::bridge::Bridge;
use super::changes::{Outcome, outcome};
use super::desk::{Derived, Desk};
use super::ending::Onward;
use super::odds::{Odds, Weigher};
use super::trace::{Class, Entry, Mark, Trace};
use crate::game::Game;
use crate::judge;
use crate::play::{Afresh, Cx, Keep, Run, Search, Step, Tested};
use crate::replay::Stage;
use crate::report::StepKind;
use crate::table::Table;

/// An action that differs.
#[derive(Clone, Debug)]
pub struct Shift {
    pub class: Class,
    pub old: Trace,
    pub new: Trace,
    /// The unit that the action was aimed at, or else the one that acted.
    pub target: Option<String>,
    /// What came of it as played.
    pub happened: Outcome,
    /// Its odds under the new rules, keeping the pools that still fit; or why it has none.
    pub odds: Option<Result<Odds, String>>,
}

/// An action that the replay has just judged.
pub(super) struct Played<'p, 'a, G: Game> {
    pub index: usize,
    /// The table's moment before it.
    pub moment: usize,
    /// The old rules' desk, and what they derive, once a lane has asked.
    desk: &'p mut Desk<'a, G>,
    derived: Option<Derived>,
}

impl<'p, 'a, G: Game> Played<'p, 'a, G> {
    pub fn new(index: usize, moment: usize, desk: &'p mut Desk<'a, G>) -> Self {
        Played { index, moment, desk, derived: None }
    }

    fn derive(&mut self, cx: &Cx) -> (&Desk<'a, G>, &Derived) {
        let derived = self.derived.get_or_insert_with(|| {
            self.desk.table = cx.table.at(self.moment);
            self.desk.derive(self.index, cx)
        });
        (&*self.desk, derived)
    }
}

pub(super) struct Lane<'a, G: Game> {
    pub desk: Desk<'a, G>,
    bridge: &'a Bridge<'a>,
    focus: Focus,
    /// Each with its action's place in the script.
    pub shifts: Vec<(usize, Shift)>,
    /// Whether its bookkeeping isn't the old rules'.
    pub keeps_its_own: bool,
    /// Whether actions have gone by without it.
    is_behind: bool,
}

impl<'a, G: Game> Lane<'a, G> {
    pub fn new(stage: &'a Stage<'a, G>, bridge: &'a Bridge<'a>, focus: Focus) -> Self {
        let (desk, shifts) = (Desk::new(stage), Vec::new());
        Lane { desk, bridge, focus, shifts, keeps_its_own: false, is_behind: false }
    }

    pub fn start(&mut self) {
        *self = Lane::new(self.desk.stage, self.bridge, self.focus);
    }

    /// Lets an action go by that is known to be the same, if the played table holds all of its own.
    pub fn skips(&mut self) -> bool {
        let skips = !self.keeps_its_own && self.bridge.carries_all();
        self.is_behind |= skips;
        skips
    }

    /// Brings its table up to the start of an action.
    pub fn catch_up(&mut self, cx: &Cx, moment: usize) {
        if std::mem::take(&mut self.is_behind) {
            self.bridge.carry(&cx.table.at(moment), &mut self.desk.table, &[]);
        }
    }

    /// Derives an action, and goes on from the table as it was played.
    pub fn follow(
        &mut self,
        played: &mut Played<'_, 'a, G>,
        cx: &mut Cx,
        onward: Option<&mut Onward<'a, G>>,
    ) -> Class {
        let (index, moment) = (played.index, played.moment);
        if onward.as_ref().is_none_or(|own| !own.is_apart()) && self.is_plainly_the_same(index, cx)
        {
            self.keeps_its_own = false;
            return Class::Same;
        }
        let (before, (old_desk, old)) = (self.desk.table.moment(), played.derive(cx));
        let mut new = self.desk.derive(index, cx);
        new.trace.distrust_counts(&old.trace);
        let is_alike = active(&old.trace).eq(active(&new.trace));
        let mut class = if is_alike { Class::Same } else { new.trace.class(&old.trace) };
        let weigher = |stage, table: Table, misfit: Option<usize>| {
            let (pools, counted_on) = (Vec::from_iter(misfit), Some(old.counts.clone()));
            Weigher::new(stage, table, index, Afresh { pools, counted_on, ..Afresh::default() })
        };
        let own_weigher = || weigher(self.desk.stage, self.desk.table.at(before), new.misfit);
        // With dice missing under both, a difference may lie in what the traces can't show.
        if class != Class::Legality && old.trace.has(Mark::Lacks) && new.trace.has(Mark::Lacks) {
            let old_weigher = weigher(old_desk.stage, cx.table.at(moment), old.misfit);
            class = match (old_weigher.agrees_with(own_weigher()), is_alike) {
                (true, true) => Class::Same,
                (true, false) => Class::Route,
                (false, _) => Class::Undetermined,
            };
        }
        let is_wanted = class != Class::Same && self.focus.covers(cx.header);
        let is_first = || self.shifts.iter().all(|earlier| earlier.1.class <= Class::Route);
        let odds = (is_wanted && self.focus.odds && class == Class::Undetermined && is_first())
            .then(|| own_weigher().odds(self.focus));
        if is_alike && class != Class::Same {
            let text = "the missing dice could end otherwise under these rules".to_owned();
            new.trace.entries.push(Entry { mark: Mark::Lacks, rule: "".into(), text });
        }
        if let Some(onward) = onward {
            onward.follow(index, cx, (old_desk, &old.trace), (&self.desk, &new.trace, class));
        }
        if is_wanted {
            let stage = old_desk.stage;
            let unit = stage.parties(index).map(|parties| parties.1);
            let target = unit.map(|unit| stage.muster[unit].name.clone());
            let (old, happened) = (old.trace.clone(), outcome(&stage.game, cx, unit));
            self.shifts.push((index, Shift { class, old, new: new.trace, target, happened, odds }));
        }
        // What can't be seen, such as the actions that a fighter has left, is each ruleset's own.
        let hidden = match class <= Class::Route {
            true => {
                self.bridge.differing(&old_desk.table, &self.desk.table, |role| !role.is_visible())
            }
            false => Vec::new(),
        };
        self.keeps_its_own = !hidden.is_empty();
        self.bridge.carry(cx.table, &mut self.desk.table, &hidden);
        class
    }

    pub fn ruled(&mut self, table: &Table, taken_back: Option<usize>) {
        self.bridge.carry(table, &mut self.desk.table, &[]);
        (self.keeps_its_own, self.is_behind) = (false, false);
        take_back(&mut self.shifts, taken_back);
    }

    /// The usual case, which needs no words.
    fn is_plainly_the_same(&mut self, index: usize, cx: &Cx) -> bool {
        if cx.search.is_careful() {
            return false;
        }
        let (stage, moment) = (self.desk.stage, self.desk.table.moment());
        self.desk.search = Search { keep: Keep::Tests, ..Search::default() };
        let own = &mut self.desk.cx(index);
        let is_same = judge::quickly(&stage.game, &stage.script.entries[index], own)
            && have_the_same_steps(own.run, cx.run)
            && self.bridge.differing(cx.table, own.table, |_| true).is_empty();
        match is_same {
            true => own.table.forget_the_past(),
            false => own.table.undo_to(moment),
        }
        is_same
    }
}

/// Drops what is kept of the actions from this one on.
pub(super) fn take_back<T>(kept: &mut Vec<(usize, T)>, first: Option<usize>) {
    kept.retain(|(index, _)| first.is_none_or(|first| *index < first));
}

/// A rule that does nothing makes no difference.
fn active(trace: &Trace) -> impl Iterator<Item = &Entry> {
    trace.entries.iter().filter(|entry| entry.mark != Mark::Idle)
}

fn have_the_same_steps(one: &Run, other: &Run) -> bool {
    let said =
        |step: &Step| (step.kind != StepKind::Idle).then_some((step.kind, step.rule, step.say));
    let anywhere = |test: &Tested| Tested { steps: 0, ..*test };
    one.steps.iter().filter_map(said).eq(other.steps.iter().filter_map(said))
        && one.watched.tests.iter().map(anywhere).eq(other.watched.tests.iter().map(anywhere))
}
