//! The outcomes that an action can have, and the chance of each.

mod graph;

use std::collections::BTreeMap;

use num_bigint::BigUint;
use provost_log::Log;

use super::Studied;
use super::bridge::Bridge;
use super::changes::{Outcome, outcome};
use super::desk::{self, Desk};
use super::trace::Mark;
use crate::cx::{Afresh, Cx, Note, NoteKind, Scales, Search, Why};
use crate::evidence::Detail;
use crate::game::Game;
use crate::judge;
use crate::muster::UnitId;
use crate::replay::{Onlooker, Stage};
use crate::report::Watch;
use crate::ruleset::Ruleset;
use crate::script::{Act, Cast};
use crate::simulate::Dice;
use crate::table::Table;

/// Work is counted in forks and steps, so that the answer is the same on every machine.
#[derive(Clone, Copy)]
struct Effort {
    /// The most for listing every branch, and again for sampling.
    work: usize,
    samples: usize,
}

const IN_FULL: Effort = Effort { work: 12_000_000, samples: 20_000 };
const AT_A_GLANCE: Effort = Effort { work: 30_000, samples: 400 };
/// However much work each is.
const LEAST_SAMPLES: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Odds {
    /// Each with its share of `total`, which isn't 0.
    pub outcomes: Vec<(Outcome, BigUint)>,
    pub total: BigUint,
    /// If not, `total` is the number of samples.
    pub is_exact: bool,
    /// What the odds take for granted, in sentences.
    pub assumes: Vec<String>,
}

/// An action, before its dice.
#[derive(Clone, Debug)]
pub struct Prospect {
    pub line: u32,
    /// The unit that it is aimed at, or else the one that acts.
    pub target: Option<String>,
    /// The odds, or why there are none.
    pub odds: Result<Odds, String>,
    /// What came of it, if the log has all its dice. They were then all rolled afresh.
    pub happened: Option<Outcome>,
    /// Why the rules forbid it, if they do.
    pub barred: Vec<String>,
}

/// The odds of an action from a table.
pub(super) fn weigh<G: Game>(
    stage: &Stage<G>,
    table: Table,
    index: usize,
    cast: &Cast,
    afresh: Afresh,
) -> Result<Odds, String> {
    let mut weigher = Weigher::new(stage, table, index, cast, afresh);
    let odds = weigher.weigh(IN_FULL);
    weigher.obstacle.map_or(Ok(odds), Err)
}

/// As [`weigh`], but roughly, and whatever stands in the way. It serves only to be compared.
pub(super) fn glance<G: Game>(
    stage: &Stage<G>,
    table: Table,
    index: usize,
    cast: &Cast,
    afresh: Afresh,
) -> Vec<(Outcome, BigUint)> {
    Weigher::new(stage, table, index, cast, afresh).weigh(AT_A_GLANCE).outcomes
}

struct Weigher<'a, G: Game> {
    desk: Desk<'a, G>,
    index: usize,
    cast: &'a Cast,
    target: Option<UnitId>,
    afresh: Afresh,
    details: Vec<Detail>,
    assumes: Vec<String>,
    obstacle: Option<String>,
    /// A fault that some of the new dice led to.
    snag: Option<String>,
}

impl<'a, G: Game> Weigher<'a, G> {
    fn new(
        stage: &'a Stage<'a, G>,
        table: Table,
        index: usize,
        cast: &'a Cast,
        afresh: Afresh,
    ) -> Self {
        let mut desk = Desk { table, ..Desk::new(stage) };
        let details = desk.cx(index, cast).details.to_vec();
        let (target, assumes) = (stage.parties(index).map(|it| it.1), Vec::new());
        Weigher { desk, index, cast, target, afresh, details, assumes, obstacle: None, snag: None }
    }

    fn weigh(&mut self, effort: Effort) -> Odds {
        let mut odds = self.list_or_sample(effort);
        // What is written below the dice, such as who took which hit, may not suit other dice.
        if self.snag.is_some() && self.drop_what_follows_dice() {
            (self.snag, self.obstacle) = (None, None);
            odds = self.list_or_sample(effort);
        }
        let snag =
            self.snag.take().map(|it| format!("on some rolls, {it}; play goes on regardless"));
        odds.assumes = std::mem::take(&mut self.assumes).into_iter().chain(snag).collect();
        odds
    }

    fn drop_what_follows_dice(&mut self) -> bool {
        let mut rolled_in = None;
        let mut any = false;
        for detail in &mut self.details {
            if detail.size().is_some() {
                rolled_in = Some(detail.section);
            } else if rolled_in == Some(detail.section) {
                self.assumes.push(format!(
                    "line {} follows from other dice, and is left out",
                    detail.place.line
                ));
                (detail.key, any) = (&crate::evidence::UNREAD, true);
            }
        }
        any
    }

    fn list_or_sample(&mut self, effort: Effort) -> Odds {
        self.list(effort).unwrap_or_else(|| self.sample(effort))
    }

    /// `None` if there are too many branches.
    fn list(&mut self, effort: Effort) -> Option<Odds> {
        self.begin(None);
        let (mut leaves, mut work) = (BTreeMap::<Outcome, usize>::new(), 0);
        loop {
            let outcome = self.run(&mut work);
            let Search { forks, scales, .. } = &mut self.desk.search;
            let scales = scales.as_mut()?;
            if let Some(outcome) = outcome {
                let leaf = *leaves.entry(outcome).or_insert_with(|| scales.new_node());
                scales.arrive(leaf, forks);
            }
            while forks.pop_if(|(pick, of)| *pick + 1 >= *of).is_some() {}
            let Some((pick, _)) = forks.last_mut() else { break };
            *pick += 1;
            scales.back_up(forks.len());
            if work > effort.work {
                return None;
            }
        }
        let scales = self.end()?;
        let (outcomes, total) = graph::shares(&scales, leaves)?;
        Some(Odds { outcomes, total, is_exact: true, assumes: Vec::new() })
    }

    fn sample(&mut self, effort: Effort) -> Odds {
        self.begin(Some(Dice::new(0, 0)));
        let (mut seen, mut work, mut samples) = (BTreeMap::<Outcome, BigUint>::new(), 0, 0);
        while samples < effort.samples && (work < effort.work || samples < LEAST_SAMPLES) {
            *seen.entry(self.run(&mut work).unwrap_or_default()).or_default() += 1_u8;
            samples += 1;
        }
        self.end();
        let outcomes = seen.into_iter().collect();
        Odds { outcomes, total: samples.into(), is_exact: false, assumes: Vec::new() }
    }

    fn begin(&mut self, roller: Option<Dice>) {
        let scales = Some(Box::new(Scales::new(self.afresh.clone(), roller)));
        self.desk.search = Search { careful: true, deriving: true, scales, ..Search::default() };
    }

    fn end(&mut self) -> Option<Box<Scales>> {
        let scales = self.desk.search.scales.take()?;
        if let Some(note) = &scales.unweighable {
            self.obstacle.get_or_insert(told(self.desk.stage, note));
        }
        for key in &scales.defaults {
            note_once(
                &mut self.assumes,
                format!("the log has no `{key}:`, so it takes its default"),
            );
        }
        Some(scales)
    }

    /// Plays one branch. `None` if it joins one that was already followed.
    fn run(&mut self, work: &mut usize) -> Option<Outcome> {
        let (stage, moment) = (self.desk.stage, self.desk.table.moment());
        let cx = &mut Cx { details: &self.details, ..self.desk.cx(self.index, self.cast) };
        let stopped = desk::play(stage, self.index, cx);
        let run = &cx.run;
        *work += 20 + run.marks.forks + run.steps.len() + run.befores.len() / 8;
        if let Some(fault) = run.faults.get(run.faults_known()) {
            self.snag.get_or_insert_with(|| fault.say.render(cx.muster));
        }
        match stopped {
            None | Some(Why::Joined) => {}
            Some(why) => {
                let fault = run.faults.last().map(|it| it.say.render(cx.muster));
                let note = run.notes.last().filter(|_| why == Why::Need).map(|it| told(stage, it));
                self.obstacle
                    .get_or_insert(note.or(fault).unwrap_or("the rules give no way on".to_owned()));
            }
        }
        if stopped.is_none() {
            let doubts =
                run.notes.iter().filter(|it| matches!(it.kind, NoteKind::Open | NoteKind::Assumed));
            doubts.for_each(|it| note_once(&mut self.assumes, it.say.render(cx.muster)));
            if let Some(stranger) = cx.stranger_in_play() {
                let name = judge::excuse_name(cx, stranger);
                note_once(&mut self.assumes, format!("{name} isn't implemented, and is left out"));
            }
        }
        let ended = (stopped != Some(Why::Joined)).then(|| outcome(&stage.game, cx, self.target));
        cx.table.undo_to(moment);
        ended
    }
}

fn told<G: Game>(stage: &Stage<G>, note: &Note) -> String {
    let hint = note.hint.map_or(String::new(), |hint| format!("; {hint}"));
    note.say.render(&stage.muster) + &hint
}

fn note_once(all: &mut Vec<String>, text: String) {
    all.extend((!all.contains(&text)).then_some(text));
}

struct Prospector<'a, G: Game> {
    from: &'a Stage<'a, G>,
    to: &'a Stage<'a, G>,
    index: usize,
    found: Option<Prospect>,
}

impl<G: Game> Onlooker for Prospector<'_, G> {
    fn start(&mut self) {}

    fn played(&mut self, index: usize, cx: &mut Cx, moment: usize) {
        if index != self.index {
            return;
        }
        let (from, to) = (self.from, self.to);
        let (mut old, mut new) =
            (Desk { table: cx.table.at(moment), ..Desk::new(from) }, Desk::new(to));
        let bridge = Bridge::new([(&from.muster, &from.layout), (&to.muster, &to.layout)]);
        bridge.carry(&old.table, &mut new.table, &[]);
        let before = new.table.at(usize::MAX);
        let (played, derived) = (old.derive(index, cx), new.derive(index, cx));
        let has_dice = cx.details.iter().any(|it| it.size().is_some());
        let all = has_dice && (!played.trace.has(Mark::Lacks) || played.misfit.is_some());
        let afresh = Afresh { all, pool: derived.misfit, counted_on: Some(played.counts) };
        let target = from.parties(index).map(|it| it.1);
        self.found = Some(Prospect {
            line: cx.header.line,
            target: target.map(|it| from.muster[it].name.clone()),
            odds: weigh(to, before, index, cx.cast, afresh),
            happened: all.then(|| outcome(&from.game, cx, target)),
            barred: derived.trace.marked(Mark::Barred).map(|it| it.text.clone()).collect(),
        });
    }
}

pub(super) fn prospect<G: Game>(
    log: &Log,
    rules: [&Ruleset; 2],
    line: Option<u32>,
) -> Studied<Option<Prospect>> {
    let (from, to) = (&Stage::<G>::set(log, rules[0])?, &Stage::<G>::set(log, rules[1])?);
    let index = from.script.entries.iter().rposition(|it| {
        let lines = it.header.line..=it.header.last_line;
        matches!(it.act, Act::Play(_) | Act::Unknown(_))
            && line.is_none_or(|line| lines.contains(&line))
    });
    let Some(index) = index else { return Ok(None) };
    let mut prospector = Prospector { from, to, index, found: None };
    from.play(&Watch::default(), Some(&mut prospector))?;
    if let (Some(found), Some(unknown)) =
        (&mut prospector.found, from.script.entries[index].header.unknowns.first())
    {
        found.odds = Err(unknown.message.clone());
    }
    Ok(prospector.found)
}
