//! Replaying a whole log.

mod agreement;
mod bookmark;
mod content;
mod ledger;
mod shelf;
mod stage;

use crate::lexicon::Lexicon;
use crate::muster::Muster;
use crate::rule::RuleId;
use provost_log::{Kind, Log, StateMark};

use crate::evidence::slice;
use crate::game::Game;
use crate::judge;
use crate::play::{Cx, Keep, Pass, Run, Search};
use crate::problem::{Problem, in_order};
use crate::report::{Lines, Replay, Watch};
use crate::ruleset::Ruleset;
use crate::script::{Act, Script};
use crate::state_hash::{STATE_SCHEME, StateHasher};
use crate::table::Table;
use crate::view::view;
use bookmark::{Page, Passes, Progress};
use ledger::Ledger;

pub use bookmark::Bookmark;
pub(crate) use content::Content;
pub use ledger::AUTHORITY;
pub(crate) use shelf::Shelf;
pub(crate) use stage::{Observer, Stage, muster};

/// Replays a log under a ruleset. The error is every problem that makes the log unreadable.
pub fn replay(log: &Log, ruleset: &Ruleset, watch: &Watch) -> Result<Replay, Vec<Problem>> {
    (ruleset.game.replay)(log, ruleset, watch, None).map_err(in_order)
}

/// As [`replay`] with the marks and the last table, playing only the actions that the bookmark lacks.
pub fn replay_from(
    log: &Log,
    ruleset: &Ruleset,
    explain: Lines,
    bookmark: &mut Bookmark,
) -> Result<Replay, Vec<Problem>> {
    let watch = Watch { explain, marks: true, table_at: Some(u32::MAX), ..Watch::default() };
    (ruleset.game.replay)(log, ruleset, &watch, Some(bookmark)).map_err(in_order)
}

/// As [`Replay::rules_met`], from as much of the log as can be read, and without playing it.
pub fn rules_met(log: &Log, ruleset: &Ruleset) -> Vec<RuleId> {
    (ruleset.game.rules_met)(log, ruleset)
}

pub(crate) fn meet<G: Game>(log: &Log, ruleset: &Ruleset) -> Vec<RuleId> {
    let (lexicon, problems) = (&Lexicon::new(log), &mut Vec::new());
    muster::<G>(lexicon, ruleset, problems).map_or_else(Vec::new, |(game, muster, layout)| {
        met(&muster, &crate::script::read(&game, &muster, &layout, lexicon, problems))
    })
}

pub(crate) fn met<A>(muster: &Muster, script: &Script<A>) -> Vec<RuleId> {
    let in_play = muster.rules.rules.iter();
    let in_play = in_play.flat_map(|played| played.lacks.iter().copied().chain([played.rule.id]));
    let lacked = muster.unknown_rules.iter().filter_map(|rule| rule.id);
    let named = script.evidence.rules_named.iter().copied();
    let mut all: Vec<RuleId> = in_play.chain(lacked).chain(named).collect();
    all.sort_unstable();
    all.dedup();
    all
}

pub(crate) fn run<G: Game>(
    log: &Log,
    ruleset: &Ruleset,
    watch: &Watch,
    bookmark: Option<&mut Bookmark>,
) -> Result<Replay, Vec<Problem>> {
    let stage = Stage::<G>::set(log, ruleset)?;
    let kept = bookmark.map(|bookmark| bookmark.open(&stage, &stage.digests()));
    let (mut replay, muster) = (stage.play_on(watch, None, kept)?, &stage.muster);
    replay.rules_met = met(muster, &stage.script);
    let in_play = |kind: Kind| matches!(kind, Kind::Action | Kind::Detail | Kind::Outcome);
    replay.events = log.events().filter(|event| in_play(event.kind)).count();
    replay.known_rules = muster.known_rules();
    replay.complete = muster.complete;
    replay.amendments.clone_from(&muster.amendments);
    replay.meta = muster.meta.iter().map(|(key, value, _)| (key.clone(), value.clone())).collect();
    replay.warnings.extend_from_slice(&muster.warnings);
    replay.unknown_rules.clone_from(&muster.unknown_rules);
    stage.put_away();
    Ok(replay)
}

impl<G: Game> Stage<'_, G> {
    pub fn play(
        &self,
        watch: &Watch,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Replay, Vec<Problem>> {
        self.play_on(watch, observer, None)
    }

    fn play_on(
        &self,
        watch: &Watch,
        mut observer: Option<&mut dyn Observer>,
        mut kept: Option<&mut Passes>,
    ) -> Result<Replay, Vec<Problem>> {
        let mut pass = |pass: Pass| match &mut kept {
            Some(kept) => self.pass(watch, &mut observer, pass, &mut kept[pass as usize]),
            None => self.pass(watch, &mut observer, pass, &mut Progress::new(&self.layout)),
        };
        // Most logs need no branch but the default, and that is much cheaper to show.
        if !watch.doubts
            && let Some(replay) = pass(Pass::Quick)?
        {
            return Ok(replay);
        }
        Ok(pass(Pass::Careful)?.unwrap_or_default())
    }

    /// One pass over the log. `None` if it was quick, and has to be careful.
    fn pass(
        &self,
        watch: &Watch,
        observer: &mut Option<&mut dyn Observer>,
        pass: Pass,
        progress: &mut Progress,
    ) -> Result<Option<Replay>, Vec<Problem>> {
        let Stage { game, muster, layout, script, lexicon, .. } = self;
        observer.iter_mut().for_each(|it| it.start());
        let Progress { table, budget, pages, digests, rewound_at } = progress;
        let (mut run, is_kept) = (Run::new(layout), digests.is_some());
        let keep = match observer {
            Some(observer) if observer.wants_clauses() => Keep::Clauses,
            Some(_) => Keep::Tests,
            None if pass == Pass::Quick && watch.explain == Lines::None && !is_kept => {
                Keep::Nothing
            }
            None => Keep::Steps,
        };
        let mut search = Search { pass, keep, ..Search::default() };
        let mut hasher = StateHasher::new(layout);
        let (mut replay, mut ledger) =
            (Replay::default(), Ledger::new(muster, layout, script, lexicon.log));
        let mut hash = |table: &Table| hasher.hash(muster, layout, table);
        let mark = |events: usize, hash: [u8; 32]| StateMark { events, scheme: STATE_SCHEME, hash };
        let (mut problems, mut last_line) = (Vec::new(), 0);
        let end = digests.as_ref().map_or(usize::MAX, Vec::len);
        for (index, entry) in script.entries.iter().enumerate().take(end) {
            let header = &entry.header;
            let is_explained = match watch.explain {
                Lines::One(line) => (header.line..=header.last_line).contains(&line),
                other => other == Lines::All,
            };
            let page = pages.get(index);
            let hash_before = (watch.marks && entry.is_boundary)
                .then(|| page.and_then(|page| page.hash).unwrap_or_else(|| hash(table)));
            replay.marks.extend(hash_before.map(|hash| mark(entry.event, hash)));
            if watch.table_at.is_some_and(|line| line < entry.stands_at) && replay.table.is_none() {
                replay.table = Some(view(muster, layout, table, last_line));
            }
            last_line = header.line;
            if let Some(page) = page {
                ledger.recall(index, page);
                replay
                    .explanations
                    .extend(page.explanation.iter().filter(|_| is_explained).cloned());
                continue;
            }
            let (moment, mut explanation) = (table.moment(), None);
            ledger.open(index, moment);
            if let Act::Ruling(ruling) = &entry.act {
                match ledger.rule(index, ruling, table) {
                    Ok(back_to) => {
                        *rewound_at = back_to.map(|_| index).or(*rewound_at);
                        observer.iter_mut().for_each(|it| it.ruled(index, table, back_to))
                    }
                    Err(problem) => problems.push(problem),
                }
            } else {
                let (evidence, details) =
                    (&script.evidence, slice(&script.evidence.details, &header.details));
                let (search, run) = (&mut search, &mut run);
                let cx = &mut Cx { muster, layout, evidence, header, details, table, search, run };
                if pass == Pass::Careful {
                    judge::carefully(game, entry, cx, budget);
                } else if !judge::quickly(game, entry, cx) {
                    return Ok(None);
                }
                if pass == Pass::Careful || cx.has_unimplemented() {
                    match judge::findings(cx, entry.act.is_play() && !entry.is_boundary) {
                        Ok(findings) => ledger.record(index, findings),
                        Err(problem) => problems.push(problem),
                    }
                }
                ledger.trust(index, cx.run.marks.trusted);
                explanation = (is_explained || is_kept).then(|| judge::explanation(cx));
                replay.explanations.extend(explanation.iter().filter(|_| is_explained).cloned());
                observer.iter_mut().for_each(|it| it.played(index, cx, moment));
            }
            if let Some(digests) = digests.as_ref().filter(|_| problems.is_empty()) {
                let (findings, trusted) = ledger.recorded(index);
                pages.push(std::rc::Rc::new(Page {
                    digest: digests[index],
                    moments: [moment, table.moment()],
                    budget_after: budget.clone(),
                    hash: hash_before,
                    findings,
                    trusted,
                    explanation,
                }));
            }
            if watch.each_hash {
                replay.each_hash.push((header.line, hash(table)));
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        replay.state_hash = hash(table);
        if watch.marks {
            drop_rewritten(&mut replay.marks, script);
            replay.marks.push(mark(lexicon.log.events().len(), replay.state_hash));
        }
        if watch.table_at.is_some() && replay.table.is_none() {
            replay.table = Some(view(muster, layout, table, last_line));
        }
        replay.work = budget.spent();
        ledger.close(&mut replay);
        Ok(Some(replay))
    }
}

/// Drops the marks that a live recording would have made before a later line changed their past.
fn drop_rewritten<A>(marks: &mut Vec<StateMark>, script: &Script<A>) {
    let mut runs = script.rewritten.clone();
    runs.sort_by_key(|run| run.start);
    let (mut runs, mut reach) = (runs.into_iter().peekable(), 0);
    marks.retain(|mark| {
        while let Some(run) = runs.next_if(|run| run.start < mark.events) {
            reach = reach.max(run.end + 1);
        }
        mark.events >= reach
    });
}
