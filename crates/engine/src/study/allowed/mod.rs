//! What a baseline holds: how each action was played, and what the rules would have allowed.

mod cases;
mod conduct;
mod digests;
mod nearby;

use std::collections::{BTreeMap, BTreeSet};

use provost_log::Log;

use super::Studied;
use super::desk::Desk;
use super::trace::{Entry, Mark, Trace};
use crate::game::Game;
use crate::muster::Muster;
use crate::play::{Cx, Heed, Keep};
use crate::replay::{Observer, Stage};
use crate::report::Watch;
use crate::rules::terms::{Id, TableKind, Vocabulary};
use crate::rules::tree::EffectKind;
use crate::ruleset::Ruleset;
use crate::script::Act;
use cases::{Cases, Start};
use digests::Digests;
use nearby::Reach;

pub use conduct::Conduct;
pub(super) use conduct::conduct;

/// Of so many of a log's verbs, the last action has all its nearby cases tried.
const MOST_VERBS: usize = 3;

struct Tracer<'a, G: Game> {
    desk: Desk<'a, G>,
    traces: BTreeMap<usize, Trace>,
    /// The actions whose nearby cases are wanted, and where each has started.
    wanted: BTreeMap<usize, Reach>,
    starts: Vec<Start>,
    /// A limit is written only for the first action that is held to it.
    limits: BTreeSet<Entry>,
}

impl<G: Game> Observer for Tracer<'_, G> {
    fn start(&mut self) {
        (self.traces, self.starts, self.limits) = Default::default();
    }

    fn played(&mut self, index: usize, cx: &mut Cx, moment: usize) {
        self.desk.table = cx.table.at(moment);
        let mut trace = self.desk.derive(index, cx).trace;
        for heeded in self.desk.run.watched.heeded.take() {
            let limit = Entry { mark: Mark::Limit, rule: heeded.rule.into(), text: heeded.text };
            if heeded.kind == Heed::Limit
                && !heeded.is_invented
                && self.limits.insert(limit.clone())
            {
                trace.entries.push(limit);
            }
        }
        self.traces.insert(index, trace);
        self.starts.extend(self.wanted.contains_key(&index).then(|| Start::of(index, cx, moment)));
    }
}

/// The last action of each verb.
fn wanted<G: Game>(stage: &Stage<G>) -> BTreeMap<usize, Reach> {
    let (mut verbs, mut wanted) = (BTreeSet::new(), BTreeMap::new());
    for (index, entry) in stage.script.entries.iter().enumerate().rev() {
        let ends_a_turn = matches!(entry.act, Act::Turn(..) | Act::EndTurn | Act::Result(_))
            && stage.script.entries[..index].iter().any(|earlier| earlier.act.is_play());
        if (ends_a_turn || matches!(entry.act, Act::Play(_))) && verbs.insert(stage.verb(index)) {
            wanted
                .insert(index, if verbs.len() <= MOST_VERBS { Reach::All } else { Reach::Lengths });
        }
    }
    wanted
}

pub(super) fn traces<G: Game>(log: &Log, ruleset: &Ruleset) -> Studied<Vec<Trace>> {
    let stage = Stage::<G>::set(log, ruleset)?;
    let (traces, starts, limits) = Default::default();
    let desk = Desk { keep: Keep::Limits, ..Desk::new(&stage) };
    let mut tracer = Tracer { desk, traces, wanted: wanted(&stage), starts, limits };
    let findings = stage.play(&Watch::default(), Some(&mut tracer))?.findings;
    let Tracer { mut traces, wanted, starts, .. } = tracer;
    let mut evidence = stage.script.evidence.clone();
    for start in starts {
        let (index, mut digests) = (start.index, Digests::default());
        let mut cases = Cases::new(&stage, start, &mut evidence);
        let limits = nearby::explore(&mut cases, wanted[&index], &mut digests);
        if let (Act::Play(action), Reach::All) = (&stage.script.entries[index].act, wanted[&index])
        {
            // With no dice in the log, these are what it is allowed to have changed.
            let cells = cases.before(|cx| stage.game.writes(cx, action));
            let fields = BTreeSet::from_iter(cells.iter().map(|cell| cases.field_name(cell.field)));
            fields.iter().for_each(|field| digests.add_result(field));
        }
        traces
            .entry(index)
            .or_default()
            .entries
            .extend(limits.into_iter().chain(digests.entries()));
    }
    let mut traces: Vec<Trace> = traces.into_values().collect();
    traces.sort_by_key(|trace| trace.line);
    for finding in findings {
        if let Ok(at) = traces.binary_search_by_key(&finding.action, |trace| trace.line) {
            let (mark, rule) = (Mark::of(finding.kind), finding.rule.into());
            traces[at].entries.push(Entry { mark, rule, text: finding.message });
        }
    }
    traces.retain(|trace| !trace.entries.is_empty());
    if let Some(first) = traces.first_mut() {
        first.entries.extend(made(&stage.muster).into_iter().chain(house_rows(&stage.muster)));
    }
    Ok(traces)
}

/// The types and rules that the rules in play have added to the set-up lines.
fn made(muster: &Muster) -> BTreeSet<Entry> {
    let mut all = BTreeSet::new();
    for played in &muster.rules.rules {
        let standing = played.body().clauses.iter().filter(|clause| clause.is_standing());
        for effect in standing.flat_map(|clause| &clause.effects) {
            if matches!(effect.kind, EffectKind::Become(_) | EffectKind::Grant(_)) {
                let text = played.body().wordings[usize::from(effect.wording)].clone();
                all.insert(Entry { mark: Mark::Makes, rule: played.rule.id.into(), text });
            }
        }
    }
    all
}

/// The rows that a log's house rules give the tables.
fn house_rows(muster: &Muster) -> impl Iterator<Item = Entry> {
    let house = muster.rules.rules.iter().filter(|played| played.rule.is_house);
    house.flat_map(|played| {
        let limit = |text| Entry { mark: Mark::Limit, rule: played.rule.id.into(), text };
        rows(muster.vocabulary(), &played.body().cells).into_iter().map(limit)
    })
}

fn rows(vocabulary: &Vocabulary, cells: &[(Id<TableKind>, usize, i32)]) -> Vec<String> {
    let place = |&(table, at, _): &(Id<TableKind>, usize, i32)| {
        (table.index(), at / vocabulary.tables[table.index()].kind.width())
    };
    let row = |cells: &[(Id<TableKind>, usize, i32)]| {
        let (table, row) = place(&cells[0]);
        let table = &vocabulary.tables[table];
        let start = format!("the table {} has `{}:", table.name(), table.kind.rows[row]);
        let shown = |cell: i32| if cell == table.kind.none { "-".into() } else { cell.to_string() };
        cells.iter().fold(start, |text, cell| format!("{text} {}", shown(cell.2))) + "`"
    };
    cells.chunk_by(|one, other| place(one) == place(other)).map(row).collect()
}
