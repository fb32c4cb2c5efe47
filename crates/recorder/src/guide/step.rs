//! Taking an entry one question further, and adding it to the log.

use provost_audit::{Diagnostic, Forecast, Refusal};
use provost_engine::{Focus, Timing, study};
use provost_log::{Kind, Log};
use provost_notation::show_event;
use serde::Serialize;

use super::asking::Asker;
use super::draft::{Draft, texts};
use super::entry::{Entry, Logged};
use super::outcome::Outcome;
use super::questions::{Question, Wording};
use super::slots::Scene;
use crate::Recorder;
use crate::console::Outline;
use crate::recorder::Judged;
use crate::rolling::Until;
use crate::staging::Line;

/// Where an entry has got to.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Step {
    pub title: String,
    /// Its details so far.
    pub given: Vec<Given>,
    /// `None` once it can be appended.
    pub question: Option<Question>,
    /// What can be answered first, or as well.
    pub extras: Vec<Question>,
    /// Ways to say what came of it, which end it whatever dice it lacks.
    pub results: Vec<Question>,
    /// What seems to stand in its way. Only the outcome's findings have been searched.
    pub objection: Option<String>,
    /// What appending it would come to, once nothing is left to ask.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Given {
    pub label: String,
    pub value: String,
}

type Done<T> = Result<T, Box<Diagnostic>>;

/// An entry's lines, put after the log's.
struct Trial {
    lines: Vec<Line>,
    focus: Focus,
}

/// An entry that is ready, with its lines and what the log as it stands would come to with them.
pub(crate) struct Rehearsal {
    entry: Entry,
    lines: Vec<Line>,
    judged: Judged,
}

impl Recorder<'_> {
    /// Visits the table as it is for the next action, or for one that is partly logged.
    pub(super) fn scene<T>(
        &self,
        logged: Option<Logged>,
        visit: impl FnOnce(&mut Scene) -> T,
    ) -> Done<T> {
        let unstarted = || Box::new(Diagnostic::new("the log needs its `game` line first"));
        let (game, prompter) = self.game().zip(self.prompter()).ok_or_else(unstarted)?;
        // Reactions are made before the rest of the action that they interrupt.
        let resume = self.numbered(self.prompt().awaits_resume.then(|| "resume".to_owned()));
        let resumed = (!resume.is_empty()).then(|| self.extended(&resume)).transpose()?;
        let before = logged.map(|logged| logged.line).or(resume.first().map(|line| line.0));
        let at = (resumed.as_ref().unwrap_or(game.log()), game.ruleset(), &self.memory.bookmark);
        let visit = |table: &mut dyn provost_engine::Tableside| {
            visit(&mut Scene::new(table, prompter.listings()))
        };
        prompter.at_the_table(at, before, visit).ok_or_else(unstarted)
    }

    fn trial(&self, entry: &Entry, draft: &Draft) -> Trial {
        let unlogged = draft.unlogged(entry);
        let mut texts: Vec<String> = texts(&unlogged);
        let action = entry.logged.map_or(self.line + 1, |logged| logged.line);
        let sections = texts.iter().filter(|text| self.opens_a_section(text)).count();
        let verb = draft.heads.first().and_then(|line| line.split(' ').next());
        let timing = verb.zip(self.prompter()).map(|(verb, prompter)| (prompter.timing)(verb));
        if self.prompt().awaits_resume
            && matches!(timing, Some(Timing::Reaction | Timing::Provoking))
        {
            texts.push("resume".to_owned());
        }
        Trial {
            lines: self.numbered(texts),
            focus: Focus { action: Some(action), unlogged: sections },
        }
    }

    /// What to ask next of an entry. The log isn't changed.
    pub fn step(&mut self, entry: &Entry) -> Done<Step> {
        let (mut step, trial, before, labels) = self.scene(entry.logged, |scene| {
            let draft = scene.draft(entry)?;
            let trial = self.trial(entry, &draft);
            let step = self.ask(scene, entry, draft, &trial)?;
            Done::Ok((
                step,
                trial,
                std::mem::take(&mut scene.view),
                std::mem::take(&mut scene.labels),
            ))
        })??;
        if step.question.is_none() {
            let from = trial.focus.action.unwrap_or_default();
            let judged = self.attempt(&trial.lines)?;
            let is_interrupted =
                trial.lines.len() > 1 && trial.lines.last().is_some_and(|line| line.1 == "resume");
            let to =
                if is_interrupted { self.line + trial.lines.len() as u32 - 1 } else { u32::MAX };
            step.outcome = Some(self.outcome(&judged, from..=to, &before, &labels)?);
            step.objection = None;
            // An interrupted action's `resume` isn't logged yet, and seeded dice may come first.
            let is_as_logged = !is_interrupted && self.seed.is_none();
            self.rehearsal = is_as_logged.then(|| Rehearsal {
                entry: entry.clone(),
                lines: trial.lines,
                judged,
            });
        }
        Ok(step)
    }

    fn ask(&self, scene: &mut Scene, entry: &Entry, draft: Draft, trial: &Trial) -> Done<Step> {
        let Draft { title, question, extras, .. } = &draft;
        let (title, question, extras) = (title.clone(), question.clone(), extras.clone());
        let mut step = Step { title, question, extras, ..Step::default() };
        if draft.heads.is_empty() {
            return Ok(step);
        }
        let log = self.extended(&trial.lines)?;
        let wording = Wording(self.prompter().map_or(&[], |prompter| prompter.enquiries));
        step.given = given(&log, trial.focus, wording, scene);
        let Some(prompt) = self.prompt_for(&log, trial.focus).filter(|_| !entry.has_claims())
        else {
            return Ok(step);
        };
        let verb = prompt.verb.map(|verb| verb.name);
        let offer =
            draft.offer.or(scene.listings.iter().position(|listing| Some(listing.verb) == verb));
        // With seeded dice, a result is what the dice make it.
        if let Some(offer) =
            offer.filter(|_| self.seed.is_none() || prompt.due.is_none() && step.question.is_none())
        {
            step.results = scene.results(offer, &prompt.units);
        }
        if step.question.is_some() {
            return Ok(step);
        }
        step.objection = prompt.objection.as_ref().map(|objection| scene.reason(objection));
        let asker = Asker { entry, draft: &draft, prompt: &prompt, wording };
        let (needed, optional) = asker.facts(scene, &step.given);
        step.question =
            needed.into_iter().next().or_else(|| asker.dice(scene, self.seed.is_some()));
        step.extras.extend(optional.into_iter().chain(asker.rules(scene)));
        Ok(step)
    }

    /// Logs an entry as it stands. A breach is logged like anything else.
    pub fn append(&mut self, entry: &Entry) -> Done<()> {
        let is_next = |lines: &[Line]| lines.first().is_some_and(|line| line.0 == self.line + 1);
        let is_it = |rehearsal: &Rehearsal| rehearsal.entry == *entry && is_next(&rehearsal.lines);
        if let Some(Rehearsal { lines, judged, .. }) = self.rehearsal.take().filter(is_it) {
            self.store_own(judged, &lines)?;
            self.replies.clear();
            return Ok(());
        }
        let draft = self.scene(entry.logged, |scene| scene.draft(entry))??;
        if draft.heads.is_empty() {
            return Err(Diagnostic::new("this action doesn't yet say whom it is about").into());
        }
        self.log_lines(texts(&draft.unlogged(entry))).map(drop)
    }

    /// Logs an entry as far as the seeded dice that are due, and rolls those.
    pub fn roll(&mut self, entry: &Entry) -> Done<Entry> {
        let draft = self.scene(entry.logged, |scene| scene.draft(entry))??;
        let Trial { lines, focus } = self.trial(entry, &draft);
        let due = self.prompt_for(&self.extended(&lines)?, focus).and_then(|prompt| prompt.due);
        let due = due.filter(|_| self.seed.is_some());
        let due = due.ok_or_else(|| Diagnostic::new("there are no dice for Provost to roll"))?;
        let open = entry.logged.map_or(0, |logged| logged.section);
        let section = due.section.min(draft.heads.len() - 1).max(open);
        let unlogged = draft.unlogged(entry);
        let (now, ahead) = unlogged.split_at(unlogged.partition_point(|line| line.0 <= section));
        let first = self.log_lines(texts(now))?;
        self.roll_due(Until::Question, &texts(ahead))?;
        let line = entry.logged.map_or(first, |logged| logged.line);
        let logged = Some(Logged { line, section, answers: entry.answers.len() });
        Ok(Entry { logged, ..entry.clone() })
    }

    /// Logs all of the lines, or none. Gives the number of the first.
    fn log_lines(&mut self, texts: Vec<String>) -> Done<u32> {
        let Some(first) = texts.first().cloned() else { return Ok(self.line) };
        self.attempt(&self.numbered(texts.clone()))?;
        if let Some(action) = Outline::of(&first).filter(|outline| outline.kind == Kind::Action) {
            self.roll_before(&first, &action)?;
        }
        let line = self.line + 1;
        self.write_own(texts)?;
        self.replies.clear();
        Ok(line)
    }

    /// The odds of an entry's outcomes, given the dice that it has.
    pub fn odds(&mut self, entry: &Entry) -> Result<Forecast, Refusal> {
        let draft = self.scene(entry.logged, |scene| scene.draft(entry))??;
        let Trial { lines, focus } = self.trial(entry, &draft);
        let game = self.attempt(&lines)?.game;
        game.odds(game.ruleset(), study::Focus::on(focus.action))
    }
}

/// The details of the action in focus, in the players' words.
fn given(log: &Log, focus: Focus, wording: Wording, scene: &Scene) -> Vec<Given> {
    let from = log
        .events()
        .skip_while(|event| event.kind != Kind::Action || Some(event.line) != focus.action);
    let own = from.skip(1).take_while(|event| event.kind != Kind::Action);
    let details =
        own.filter(|event| event.kind == Kind::Detail).map(|event| show_event(log, event));
    let given = |text: String| {
        let (heading, value) = text.trim().split_once(':')?;
        Some(Given {
            label: wording.label(heading, scene),
            value: scene.labels.prose(value.trim()),
        })
    };
    details.filter_map(given).collect()
}
