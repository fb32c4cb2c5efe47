//! Trying lines against the log, and adding them to the file.

use std::path::Path;

use provost_audit::{Diagnostic, FindingKind, Game, Refusal, built_in, load, setup, syntax};
use provost_engine::{Lines, Replay, rules_met, ruleset_of};
use provost_log::{Kind, Limit, Log};
use provost_notation::show_event;

use crate::recorder::Judged;
use crate::{Recorder, Reply};

/// A line's number and text.
pub(crate) type Line = (u32, String);

/// One line's events, which are on line 2: a detail needs an action above it.
pub(crate) fn parse(text: &str) -> Result<Log, Box<Diagnostic>> {
    let (log, errors) = provost_notation::parse(&format!("above\n{text}"));
    match errors.into_iter().next() {
        Some(error) => Err(syntax(error, text).into()),
        None => Ok(log),
    }
}

/// The first error, which is put on the last of the lines if it has no place of its own.
fn first_error(refusal: Refusal, lines: &[Line]) -> Box<Diagnostic> {
    let error = match refusal {
        Refusal::Unreadable(mut errors) if !errors.is_empty() => errors.remove(0),
        other => Diagnostic::new(other),
    };
    Box::new(match lines.last().filter(|_| error.line == 0) {
        Some((number, text)) => error.at(*number, text, 0..text.len()),
        None => error,
    })
}

impl Recorder<'_> {
    pub(crate) fn judge(&mut self, game: Game) -> Result<Judged, Refusal> {
        // The last action's working is at hand, since the bookmark keeps it.
        let last = game.log().events().rfind(|event| event.kind == Kind::Action);
        let explain = last.map_or(Lines::None, |action| Lines::One(action.line));
        let audit = game.verify_from(explain, &mut self.memory)?;
        Ok(Judged { game, audit, prompt: Default::default() })
    }

    /// The game as it would be with these lines. Nothing is changed.
    pub(crate) fn attempt(&mut self, lines: &[Line]) -> Result<Judged, Box<Diagnostic>> {
        crate::unread::refuse(self.judge_with(lines)?, lines)
    }

    /// The same, even if they have unknown words.
    pub(crate) fn judge_with(&mut self, lines: &[Line]) -> Result<Judged, Box<Diagnostic>> {
        let mut log = self.extended(lines)?;
        if let Some(judged) = self.judge_as_play(&log) {
            return Ok(judged);
        }
        self.list_new_rules(&mut log).map_err(|limit| first_error(limit.into(), lines))?;
        let judged = Game::in_progress(log, &self.marks).and_then(|game| self.judge(game));
        judged.map_err(|refusal| first_error(refusal, lines))
    }

    /// Judges a longer log by the ruleset in hand. `None` unless that is sure to be its own.
    fn judge_as_play(&mut self, log: &Log) -> Option<Judged> {
        let game = self.game()?;
        let mut new = log.events().skip(game.log().events().len());
        if new.any(|event| event.kind.is_set_up() && !setup::starts_with(log, event, "dice")) {
            return None;
        }
        let judged = self.judge(game.played_on(log.clone(), &self.marks)).ok()?;
        let lacking = judged.game.ruleset().lacking(&judged.audit.replay.rules_met);
        lacking.iter().all(|id| self.withheld.contains(id)).then_some(judged)
    }

    /// The lines under the next numbers.
    pub(crate) fn numbered(&self, texts: impl IntoIterator<Item = String>) -> Vec<Line> {
        (self.line + 1..).zip(texts).collect()
    }

    pub(crate) fn extended(&self, lines: &[Line]) -> Result<Log, Box<Diagnostic>> {
        let mut log = self.log().cloned().unwrap_or_default();
        for line in lines {
            let own = std::slice::from_ref(line);
            self.add(&mut log, line).map_err(|refusal| {
                let error = first_error(refusal, own);
                Box::new(if error.file.is_some() { *error } else { error.on_line(line.0) })
            })?;
        }
        Ok(log)
    }

    /// Adds to the log's list of rules those that its new lines bring in.
    fn list_new_rules(&self, log: &mut Log) -> Result<(), Limit> {
        let Some(game_line) = setup::lines(log, "game").next() else { return Ok(()) };
        let base = game_line.words.get(1).and_then(|name| built_in(setup::unquoted(name)));
        let Some(listed) = base.and_then(|base| ruleset_of(log, base).ok()) else { return Ok(()) };
        let (line, open) = (game_line.line, listed.opened());
        for id in listed.lacking(&rules_met(log, &open)) {
            if let Some(name) = open.revision_name(id).filter(|_| !self.withheld.contains(&id)) {
                log.push(Kind::Embedded, line, ["ruleset", "revision", id, ":", name])?;
            }
        }
        Ok(())
    }

    fn add(&self, log: &mut Log, (number, text): &Line) -> Result<(), Refusal> {
        let mut read = parse(text)?;
        let starts = |keyword| setup::lines(&read, keyword).next().is_some();
        let mut own = 2;
        if starts("game") {
            let game = self.load(text)?;
            (read, own) = (game.with_ruleset(game.ruleset().closed_over(&[]).lines())?, 1);
        } else if starts("army") {
            // A list is read against the game, the players, and the weapons defined so far.
            let needed = ["game", "player", "weapon"];
            let is_needed =
                |&it: &_| needed.iter().any(|keyword| setup::starts_with(log, it, keyword));
            let above = log.events().filter(|it| it.kind == Kind::Setup).filter(is_needed);
            let above: Vec<String> = above.map(|it| show_event(log, it) + "\n").collect();
            (read, own) =
                (self.load(&(above.concat() + text))?.log().clone(), above.len() as u32 + 1);
        }
        let mut events = read.events().filter(|it| it.line == own);
        Ok(events.try_for_each(|it| log.push(it.kind, *number, setup::words(&read, it)))?)
    }

    /// A file is looked for beside the log, and then where the recorder was started.
    fn load(&self, text: &str) -> Result<Game, Refusal> {
        let from = |path| load(text.as_bytes(), path, self.files);
        from(&self.path).or_else(|error| from(Path::new("")).or(Err(error)))
    }

    /// Logs all of the lines, or none.
    pub(crate) fn write(&mut self, lines: &[Line]) -> Result<(), Box<Diagnostic>> {
        let judged = self.attempt(lines)?;
        self.store(judged, lines)
    }

    fn store(&mut self, mut new: Judged, lines: &[Line]) -> Result<(), Box<Diagnostic>> {
        let before = self.log().map_or(0, |it| it.events().len());
        let drifts = |it: &Judged| it.audit.count(FindingKind::Drift) > 0;
        let outdated = drifts(&new) && !self.judged.as_ref().is_some_and(drifts);
        // The last mark is for the end of the log, which this isn't.
        let marks = new.audit.replay.marks.split_last().map_or(&[][..], |it| it.1);
        let marks: Vec<_> = marks.iter().copied().filter(|it| it.events >= before).collect();
        self.file
            .append(new.game.log(), &marks, outdated)
            .map_err(|it| first_error(it.into(), lines))?;
        if outdated {
            self.marks.clear();
            new.audit.findings.retain(|it| it.kind != FindingKind::Drift);
        }
        self.marks.extend(marks);
        if new.game.log().events().skip(before).any(|it| it.kind == Kind::Action) {
            let old = self.judged.take().map(|it| it.audit.replay);
            // After a correction or a ruling, what changed isn't the action's doing.
            let is_play =
                |old: &Replay| old.interventions.len() == new.audit.replay.interventions.len();
            self.told.before = old.filter(is_play).and_then(|it| it.table);
        }
        (self.judged, self.is_closed, self.rehearsal) = (Some(new), false, None);
        let logged =
            lines.iter().map(|(number, text)| Reply::Logged(*number, text.trim().to_owned()));
        self.replies.extend(logged);
        Ok(())
    }

    /// Logs lines that the recorder made, under the next numbers.
    pub(crate) fn write_own(&mut self, texts: Vec<String>) -> Result<(), Box<Diagnostic>> {
        let lines = self.numbered(texts);
        // They may repeat an unknown word that the file came with.
        let judged = self.judge_with(&lines)?;
        self.store_own(judged, &lines)
    }

    pub(crate) fn store_own(
        &mut self,
        judged: Judged,
        lines: &[Line],
    ) -> Result<(), Box<Diagnostic>> {
        self.store(judged, lines)?;
        self.line += lines.len() as u32;
        self.backlog.renumber(&mut self.line);
        Ok(())
    }
}
