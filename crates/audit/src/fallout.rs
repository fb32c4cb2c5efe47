//! Placing the engine's problems in the log's text, less those that only follow from another error.

use std::collections::BTreeSet;

use provost_engine::{Place, Problem, Watch};
use provost_log::{Kind, Log};
use provost_notation::{show_event, token_spans};

use crate::{Diagnostic, Game, setup};

/// Names that a line with an error would have defined, in lower case.
#[derive(Default)]
pub(crate) struct Lost {
    names: BTreeSet<String>,
    /// Players whose lists didn't load.
    armies: BTreeSet<String>,
    /// Whether the `game` line is among the broken ones.
    pub game: bool,
}

impl Lost {
    pub fn army(&mut self, player: &str) {
        self.armies.insert(player.to_owned());
    }

    /// Notes what a line with a syntax error was meant to define.
    pub fn line(&mut self, text: &str) {
        let words: Vec<String> =
            token_spans(text).into_iter().map(|span| text[span].to_lowercase()).collect();
        match (words.first().map(String::as_str), words.get(1)) {
            (Some("game"), _) => self.game = true,
            (Some("army"), Some(player)) => self.army(player),
            (Some("player" | "weapon" | "model" | "unit" | "alias"), Some(name)) => {
                self.names.extend(name.split('/').next().map(str::to_owned));
            }
            _ => self.names.extend(words.into_iter().filter(|it| it.starts_with('@'))),
        }
    }

    fn covers(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        self.names.contains(&word)
            || word.match_indices(['-', '.', '/']).any(|(end, joint)| {
                self.armies.contains(&word[..end])
                    || (joint != "-" && self.names.contains(&word[..end]))
            })
    }

    /// The lines that can't be understood without a lost name.
    fn spoilt(mut self, log: &Log) -> BTreeSet<u32> {
        let mut lines = BTreeSet::new();
        if self.names.is_empty() && self.armies.is_empty() {
            return lines;
        }
        // A list's weapons go by their short names too, so any alias may be for one of them.
        for alias in setup::lines(log, "alias") {
            let [_, short, long] = alias.words[..] else { continue };
            if self.covers(long) {
                self.names.insert(short.to_lowercase());
            } else if !self.armies.is_empty() {
                lines.insert(alias.line);
            }
        }
        let mut in_spoilt_action = false;
        for event in log.events().filter(|it| it.kind != Kind::Note) {
            let names_one = setup::words(log, event).any(|word| self.covers(word));
            if event.kind == Kind::Action {
                in_spoilt_action = names_one;
            }
            let is_part = matches!(event.kind, Kind::Detail | Kind::Outcome);
            if names_one || (is_part && in_spoilt_action) {
                lines.insert(event.line);
            }
        }
        lines
    }
}

/// Never empty, unless something is lost.
pub(crate) fn diagnose(game: &Game, mut problems: Vec<Problem>, lost: Lost) -> Vec<Diagnostic> {
    // The events of an army share one line. With a line each, a problem shows which one it is in.
    let embedded: Vec<_> = game.log.events().filter(|it| it.kind == Kind::Embedded).collect();
    let mut first = None;
    if problems.iter().any(|problem| embedded.iter().any(|it| it.line == problem.place.line))
        && let Some((log, line)) = spread(&game.log)
        && let Err(apart) = provost_engine::replay(&log, &game.ruleset, &Watch::default())
    {
        (problems, first) = (apart, Some(line));
    }
    let (source, spoilt) = (game.source(), lost.spoilt(&game.log));
    let placed = problems.into_iter().map(|Problem { place, message, help }| {
        let error = Diagnostic { help, ..Diagnostic::new(message) };
        let index = first.and_then(|first| place.line.checked_sub(first));
        match index.and_then(|index| embedded.get(index as usize)) {
            Some(&event) => {
                let note = format!("this line brings in `{}`", show_event(&game.log, event));
                source.point(Place::line(event.line), Diagnostic { note: Some(note), ..error })
            }
            None => source.point(place, error),
        }
    });
    placed.filter(|it| !spoilt.contains(&it.line)).collect()
}

/// The log with its embedded events on lines of their own past the end, and the first of those.
fn spread(old: &Log) -> Option<(Log, u32)> {
    let first = old.events().map(|it| it.line).max()? + 1;
    let mut fresh = first..;
    let mut log = Log::default();
    for event in old.events() {
        let line = if event.kind == Kind::Embedded { fresh.next()? } else { event.line };
        log.push(event.kind, line, setup::words(old, event)).ok()?;
    }
    Some((log, first))
}
