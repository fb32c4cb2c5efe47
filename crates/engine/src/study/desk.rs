//! Deriving one action apart from the replay, on a table of its own.

use super::changes::changes;
use super::trace::{Entry, Mark, Trace};
use crate::evidence::{Body, Detail, slice};
use crate::game::Game;
use crate::judge;
use crate::play::{Code, Cx, Excuse, Fault, Keep, Mode, Part, Run, Search, Spot, Stop, Why};
use crate::replay::Stage;
use crate::report::StepKind;
use crate::rule::{RuleId, log_rules};

use crate::script::Act;
use crate::table::Table;

pub(super) struct Desk<'a, G: Game> {
    pub stage: &'a Stage<'a, G>,
    pub table: Table,
    pub run: Run,
    pub search: Search,
    /// How much of a derivation is kept.
    pub keep: Keep,
}

pub(super) struct Derived {
    pub trace: Trace,
    /// The first pool whose size these rules don't ask for.
    pub misfit: Option<usize>,
    /// Each count that was read, with its score.
    pub counts: Vec<(usize, u8)>,
}

impl<'a, G: Game> Desk<'a, G> {
    pub fn new(stage: &'a Stage<'a, G>) -> Self {
        Desk::on(stage, Table::new(&stage.layout))
    }

    pub fn on(stage: &'a Stage<'a, G>, table: Table) -> Self {
        let (run, keep) = (Run::new(&stage.layout), Keep::Tests);
        Desk { stage, table, run, search: Search { keep, ..Search::default() }, keep }
    }

    pub fn cx<'c>(&'c mut self, index: usize) -> Cx<'c> {
        let Stage { muster, layout, script, .. } = self.stage;
        let (evidence, header) = (&script.evidence, &script.entries[index].header);
        let details = slice(&evidence.details, &header.details);
        let (table, search, run) = (&mut self.table, &mut self.search, &mut self.run);
        Cx { muster, layout, evidence, header, details, table, search, run }
    }

    /// Derives an action with the choices and suppositions that the replay settled on, and leaves
    /// the table as derived.
    pub fn derive(&mut self, index: usize, replayed: &Cx) -> Derived {
        let Search { pass, latitude, ref forks, .. } = *replayed.search;
        let (forks, stage, mode, keep) = (forks.clone(), self.stage, Mode::Deriving, self.keep);
        self.search = Search { pass, latitude, forks, mode, keep, ..Search::default() };
        let cx = &mut self.cx(index);
        let stopped = play(stage, index, cx);
        account::<G>(cx, stopped)
    }
}

/// Plays an action through every fault, paying no heed to its claims.
pub(super) fn play<G: Game>(stage: &Stage<G>, index: usize, cx: &mut Cx) -> Option<Why> {
    let entry = &stage.script.entries[index];
    cx.run.reset(cx.details.len());
    let mut played = judge::play(&stage.game, entry, cx);
    if played.is_ok() && cx.part() != Part::Opening && cx.search.scales().is_none() {
        played = cx.check_leftovers();
    }
    if let (Ok(()), Act::Play(action)) = (played, &entry.act) {
        stage.game.settle(cx, action);
    }
    played.err().map(|Stop(why)| why)
}

fn entry(mark: Mark, rule: RuleId, text: String) -> Entry {
    Entry { mark, rule: rule.into(), text }
}

/// Why the known rules forbid an action. Where the judge would only query it, this says so.
fn barred(cx: &Cx, fault: &Fault) -> String {
    let said = fault.say.render(cx.muster);
    match fault.excuse {
        Some(Excuse::Rule(source)) => format!("{said}, unless {} changes that", cx.name_of(source)),
        _ => said,
    }
}

/// The run's trace, as far as it rests on the log's own dice.
fn account<G: Game>(cx: &Cx, stopped: Option<Why>) -> Derived {
    let (run, muster) = (&cx.run, cx.muster);
    let lacks = first_lack(cx, stopped);
    let known = lacks.as_ref().map_or(run.steps.len(), |it| it.steps);
    // Each with the number of steps before it.
    let mut placed: Vec<(usize, Entry)> = Vec::new();
    let mut counts = Vec::new();
    for test in run.watched.tests.iter().filter(|it| it.steps <= known) {
        let (Detail { key, body, place, .. }, count) =
            (&cx.details[test.pool], (test.pool, test.need));
        if matches!(body, Body::Count { .. }) && !counts.contains(&count) {
            counts.push(count);
            let text =
                format!("`{}:` on line {} is a count at {}+", key.name, place.line, test.need);
            placed.push((test.steps, entry(Mark::Count, log_rules::DICE, text)));
        }
    }
    let faults = lacks.as_ref().map_or(run.faults.len(), |it| it.faults);
    for fault in run.faults[..faults].iter().filter(|it| it.steps <= known) {
        placed.push(match pool_at_fault(cx, fault) {
            Some(_) => (known, entry(Mark::Unused, log_rules::DICE, unused(cx, fault))),
            None => (fault.steps, entry(Mark::Barred, fault.rule, barred(cx, fault))),
        });
    }
    for (index, step) in run.steps[..known].iter().enumerate() {
        let mark = match step.kind {
            StepKind::Fired => Mark::Fired,
            StepKind::Idle => Mark::Idle,
            StepKind::Core | StepKind::Roll | StepKind::Faces | StepKind::Die => Mark::Step,
        };
        placed.push((index, entry(mark, step.rule, step.say.render(muster))));
    }
    placed.sort_by_key(|(steps, it)| (*steps, it.mark == Mark::Unused));
    let mut entries: Vec<Entry> = placed.into_iter().map(|it| it.1).collect();
    let misfit = lacks.as_ref().and_then(|it| it.pool);
    if let Some(lack) = lacks {
        entries.push(lack.entry);
    } else {
        for note in &run.notes {
            let mark = if note.kind.is_assumed() { Mark::Assumes } else { Mark::Open };
            entries.push(entry(mark, note.rule, note.say.render(muster)));
        }
        entries.extend(changes::<G>(cx).into_iter().map(|text| entry(Mark::Leaves, "", text)));
    }
    Derived { trace: Trace { line: cx.header.line, entries }, misfit, counts }
}

fn unused(cx: &Cx, fault: &Fault) -> String {
    let name = pool_at_fault(cx, fault).map_or("", |pool| cx.details[pool].key.name);
    format!("no rule asks for the `{name}:` on line {}", fault.place.line)
}

fn pool_at_fault(cx: &Cx, fault: &Fault) -> Option<usize> {
    cx.details.iter().position(|it| it.size().is_some() && it.place.line == fault.place.line)
}

/// Where the log's dice stop serving.
struct Lack {
    /// The steps and the faults that come before it.
    steps: usize,
    faults: usize,
    pool: Option<usize>,
    entry: Entry,
}

fn first_lack(cx: &Cx, stopped: Option<Why>) -> Option<Lack> {
    let (run, muster) = (&cx.run, cx.muster);
    let last_pool = |steps: usize| {
        run.steps[..steps].iter().enumerate().rev().find_map(|(at, step)| match step.spot {
            Spot::Pool(pool) if step.kind.is_pool() => Some((at, pool)),
            _ => None,
        })
    };
    let misfits = run.faults.iter().enumerate().filter_map(|(faults, fault)| {
        let (steps, pool) = match pool_at_fault(cx, fault) {
            Some(pool) => match run.taken[pool] {
                taken if taken.settled => (fault.steps, Some(pool)),
                // Dice that are used one by one may be sorted, so none of them can be relied on.
                taken if taken.dice > 0 => (taken.first_used, Some(pool)),
                taken if taken.opened && taken.spare == 0 => (fault.steps, Some(pool)),
                _ => return None,
            },
            None if matches!(fault.code, Code::Size(_)) => {
                last_pool(fault.steps).map_or((fault.steps, None), |(at, pool)| (at, Some(pool)))
            }
            None => return None,
        };
        let entry = entry(Mark::Lacks, fault.rule, fault.say.render(muster));
        Some(Lack { steps, faults, pool, entry })
    });
    let note = run.notes.iter().find(|it| it.kind.is_invented());
    let steps = run.marks.invented.unwrap_or(run.steps.len());
    let missing = match (note, stopped) {
        (Some(note), _) => Some(entry(Mark::Lacks, note.rule, note.say.render(muster))),
        (None, Some(Why::Pruned)) => {
            Some(entry(Mark::Lacks, log_rules::DICE, "the dice in the log run out".to_owned()))
        }
        (None, _) => None,
    };
    // A fault that comes after invented dice is of their making.
    let faults = run.faults_known();
    let pruned = stopped == Some(Why::Pruned) && note.is_none();
    let last_read = || (0..cx.details.len()).rfind(|&it| run.taken[it].dice > 0).filter(|_| pruned);
    let missing = missing.map(|entry| Lack { steps, faults, pool: last_read(), entry });
    misfits.filter(|it| it.faults < faults).chain(missing).min_by_key(|it| it.steps)
}
