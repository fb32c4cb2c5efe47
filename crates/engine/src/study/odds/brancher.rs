//! Playing one action down its branches: all of them, or one that is rolled for.

use std::collections::BTreeMap;

use super::graph::{self, Shares};
use crate::evidence::{Detail, Subject};
use crate::game::Game;
use crate::play::{Afresh, Cx, Keep, Lean, Mode, Note, Pass, Roller, Scales, Search, Why};
use crate::replay::Stage;
use crate::report::StepKind;
use crate::schema::UNREAD;
use crate::study::desk::{self, Desk};
use crate::table::Table;

/// Each step costs as much again for so many cells in the fields that the action has read, since
/// it may look through a whole unit.
const CELLS_A_STEP: usize = 600;

/// How a branch ends.
pub(in crate::study) enum End {
    Played,
    /// The rules need something that the log doesn't give.
    Stopped,
    /// Its dice rule out the action as it was declared, for this reason.
    Snagged(String),
}

/// What one roll shows of an action's size.
#[derive(Clone, Copy)]
pub(in crate::study) struct Gauge {
    pub work: usize,
    breadth: usize,
}

impl Gauge {
    /// Whether all the branches might be listed in so much work. Each that a roll passes by takes
    /// a run, and in a large pool each leads to many more.
    pub fn may_be_listed(self, work: usize) -> bool {
        let runs = self.breadth.saturating_mul(1 + self.breadth / 8);
        runs.saturating_mul(self.work) <= work
    }
}

/// One action, on the table before it.
pub(in crate::study) struct Brancher<'a, G: Game> {
    desk: Desk<'a, G>,
    index: usize,
    keep: Keep,
    pub details: Vec<Detail>,
    pub afresh: Afresh,
    /// Counted in forks, steps and dice, so that every machine stops at the same point.
    pub work: usize,
    /// Why the action has no odds.
    pub obstacle: Option<String>,
    /// Something that they hang on and that has no chances, so that it took its first value.
    pub guess: Option<String>,
    is_snagged: bool,
    /// Whether the rules forbid it before any die is rolled.
    pub is_barred: bool,
}

impl<'a, G: Game> Brancher<'a, G> {
    pub fn new(
        stage: &'a Stage<'a, G>,
        table: Table,
        index: usize,
        afresh: Afresh,
        keep: Keep,
    ) -> Self {
        let mut desk = Desk::on(stage, table);
        let details = desk.cx(index).details.to_vec();
        let (work, obstacle, guess, is_snagged, is_barred) = Default::default();
        Brancher {
            desk,
            index,
            keep,
            details,
            afresh,
            work,
            obstacle,
            guess,
            is_snagged,
            is_barred,
        }
    }

    pub fn stage(&self) -> &'a Stage<'a, G> {
        self.desk.stage
    }

    /// Whether some branch didn't suit what the log says.
    pub fn is_upset(&self) -> bool {
        self.is_snagged || self.obstacle.is_some()
    }

    /// Leaves out what is written below the dice, such as who took which hit, and gives its lines.
    pub fn drop_what_follows_dice(&mut self) -> Vec<u32> {
        let (mut rolled_in, mut lines) = (None, Vec::new());
        for detail in self.details.iter_mut().filter(|detail| !std::ptr::eq(detail.key, &UNREAD)) {
            if detail.size().is_some() {
                rolled_in = Some(detail.section);
                // Dice for another unit would say that it was hit.
                if !lines.is_empty() && detail.subject != Subject::Nobody {
                    detail.key = &UNREAD;
                }
            } else if rolled_in == Some(detail.section) {
                lines.push(detail.place.line);
                detail.key = &UNREAD;
            }
        }
        if !lines.is_empty() {
            (self.obstacle, self.guess, self.desk.search.mode) = (None, None, Mode::Judging);
        }
        lines
    }

    /// The chance of each thing that `read` makes of a branch. `None` if that is more than so much work.
    pub fn list<T: Ord>(
        &mut self,
        work: usize,
        mut read: impl FnMut(&mut Cx, End) -> T,
    ) -> Option<Shares<T>> {
        self.begin();
        let (mut leaves, limit) = (BTreeMap::<T, usize>::new(), self.work.saturating_add(work));
        loop {
            let ending = self.run(&mut read);
            let Search { forks, mode: Mode::Weighing(scales), .. } = &mut self.desk.search else {
                return None;
            };
            if let Some(ending) = ending {
                let leaf = *leaves.entry(ending).or_insert_with(|| scales.new_node());
                scales.arrive(leaf, forks);
            }
            // The weight of many dice is a long number.
            self.work += scales.edges.last().map_or(0, |edge| edge.dice as usize / 2);
            while forks.pop_if(|(pick, of)| *pick + 1 >= *of).is_some() {}
            let Some((pick, _)) = forks.last_mut() else { return graph::shares(scales, leaves) };
            *pick += 1;
            scales.back_up(forks.len());
            if self.work > limit {
                self.begin();
                return None;
            }
        }
    }

    /// Plays the branch that a seed gives. With what `read` makes of it comes its roller.
    pub fn roll<T: Default>(
        &mut self,
        seed: u64,
        lean: Lean,
        mut read: impl FnMut(&mut Cx, End) -> T,
    ) -> (T, Roller) {
        if self.desk.search.scales().is_none() {
            self.begin();
        }
        self.desk.search.forks.clear();
        self.swap_roller(Some(Roller::new(seed, lean)));
        let ending = self.run(&mut read).unwrap_or_default();
        (ending, self.swap_roller(None).unwrap_or_else(|| Roller::new(seed, lean)))
    }

    pub fn gauge(&mut self) -> Gauge {
        let before = self.work;
        let ((), roller) = self.roll(u64::MAX, Lean::Fair, |_, _| ());
        Gauge { work: self.work - before, breadth: roller.breadth }
    }

    /// Ends a listing or a series of rolls, and gives what they met.
    pub fn finish(&mut self) -> Box<Scales> {
        let Mode::Weighing(scales) = std::mem::take(&mut self.desk.search.mode) else {
            return Box::default();
        };
        if let Some(note) = &scales.unweighable {
            self.guess.get_or_insert_with(|| told(self.desk.stage, note));
        }
        scales
    }

    fn swap_roller(&mut self, roller: Option<Roller>) -> Option<Roller> {
        std::mem::replace(&mut self.desk.search.scales_mut()?.roller, roller)
    }

    fn begin(&mut self) {
        let mode = Mode::Weighing(Box::new(Scales::new(self.afresh.clone())));
        self.desk.search =
            Search { pass: Pass::Careful, mode, keep: self.keep, ..Search::default() };
    }

    /// Plays one branch. `None` if it joins one that was already followed.
    fn run<T>(&mut self, read: &mut impl FnMut(&mut Cx, End) -> T) -> Option<T> {
        let (stage, moment) = (self.desk.stage, self.desk.table.moment());
        let cx = &mut Cx { details: &self.details, ..self.desk.cx(self.index) };
        let stopped = desk::play(stage, self.index, cx);
        self.work += work_of(cx);
        let (run, known) = (&cx.run, cx.run.faults_known());
        let snag = run.faults.get(known).map(|fault| fault.say.render(cx.muster));
        self.is_snagged |= snag.is_some();
        self.is_barred |= known > 0;
        if let (Some(scales), None) =
            (cx.search.scales_mut().filter(|scales| scales.afresh.is_given), stopped)
        {
            let is_unread =
                |&pool: &usize| cx.details[pool].size() > Some(0) && !run.taken[pool].opened;
            scales.dropped.extend((0..cx.details.len()).filter(is_unread));
        }
        let end = match (stopped, snag) {
            (Some(Why::Joined), _) => None,
            (_, Some(why)) => Some(End::Snagged(why)),
            (None, None) => Some(End::Played),
            (Some(why), None) => {
                self.obstacle.get_or_insert_with(|| {
                    let note = run.notes.last().filter(|_| why == Why::Need);
                    let fault = || run.faults.last().map(|fault| fault.say.render(cx.muster));
                    let said = note.map(|note| told(stage, note)).or_else(fault);
                    said.unwrap_or("the rules give no way on".to_owned())
                });
                Some(End::Stopped)
            }
        };
        let ending = end.map(|end| read(cx, end));
        cx.table.undo_to(moment);
        ending
    }
}

/// A rule that does nothing adds none, so that it can't decide whether odds are exact.
fn work_of(cx: &Cx) -> usize {
    let roller = cx.search.scales().and_then(|scales| scales.roller.as_ref());
    let (forks, dice) = roller.map_or((cx.run.marks.forks, 0), |own| (own.forks, own.dice));
    let steps = forks + cx.run.steps.iter().filter(|step| step.kind != StepKind::Idle).count();
    let cells = cx.run.befores.len();
    20 + steps + steps.saturating_mul(cells) / CELLS_A_STEP + cells / 8 + dice / 16
}

fn told<G: Game>(stage: &Stage<G>, note: &Note) -> String {
    let hint = note.hint.map_or(String::new(), |hint| format!("; {hint}"));
    note.say.render(&stage.muster) + &hint
}
