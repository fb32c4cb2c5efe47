//! Finding set-up lines in a log, and writing a log with some of them changed.

use std::collections::BTreeMap;

use provost_engine::Place;
use provost_log::{Event, Kind, Limit, Log, limits};

/// A set-up line that starts with a given word.
pub struct SetupLine<'a> {
    pub line: u32,
    /// All of them, the first too.
    pub words: Vec<&'a str>,
}

impl SetupLine<'_> {
    pub fn word(&self, index: u16) -> Place {
        Place { line: self.line, from: index, to: index + 1 }
    }

    pub fn rest(&self, from: u16) -> Place {
        Place { line: self.line, from, to: u16::MAX }
    }
}

pub fn words<'a>(log: &'a Log, event: Event<'a>) -> impl Iterator<Item = &'a str> {
    event.words.iter().map(|&word| log.text(word))
}

pub fn starts_with(log: &Log, event: Event<'_>, keyword: &str) -> bool {
    event.kind.is_set_up()
        && words(log, event).next().is_some_and(|first| first.eq_ignore_ascii_case(keyword))
}

pub fn lines<'a>(log: &'a Log, keyword: &'a str) -> impl Iterator<Item = SetupLine<'a>> {
    log.set_up_lines(keyword)
        .map(|event| SetupLine { line: event.line, words: words(log, event).collect() })
}

pub fn unquoted(word: &str) -> &str {
    word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(word)
}

/// What takes the place of a line that names a file.
pub(crate) struct Replacement {
    /// Empty to leave only the comment.
    pub words: Vec<&'static str>,
    pub comment: String,
}

/// Changes to a log's set-up.
#[derive(Default)]
pub(crate) struct Edits {
    pub replaced: BTreeMap<u32, Replacement>,
    /// Each with the line that asked for it.
    pub embedded: Vec<(u32, Vec<String>)>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.replaced.is_empty() && self.embedded.is_empty()
    }

    /// The log with these changes, and without any embedded `ruleset` line that it had.
    ///
    /// New events follow the last set-up event. `show` prints them last too, so its text numbers
    /// the units as the sealed file does and has the same state hashes.
    pub fn apply(&self, old: &Log) -> Result<Log, Limit> {
        let last_setup = old.events().rposition(|event| event.kind.is_set_up());
        let mut log = Log::default();
        let mut events = old.events().enumerate().peekable();
        while let Some((index, event)) = events.next() {
            match self.replaced.get(&event.line).filter(|_| event.kind == Kind::Setup) {
                Some(new) => {
                    if !new.words.is_empty() {
                        log.push(Kind::Setup, event.line, new.words.iter().copied())?;
                    }
                    // A line has room for one comment, so the writer's own joins ours.
                    let own = events.next_if(|(_, it)| it.line == event.line);
                    let own = own.and_then(|(_, note)| words(old, note).next());
                    let mut comment = format!(" {}", new.comment);
                    comment.extend(own.map(|text| format!("  #{text}")));
                    let room = limits::LINE_BYTES.most - limits::NAME_BYTES.most;
                    let comment = &comment[..comment.floor_char_boundary(room)];
                    log.push(Kind::Note, event.line, [comment])?;
                }
                None if event.kind == Kind::Embedded && starts_with(old, event, "ruleset") => {}
                None => log.push(event.kind, event.line, words(old, event))?,
            }
            if Some(index) == last_setup {
                for (line, words) in &self.embedded {
                    log.push(Kind::Embedded, *line, words.iter().map(String::as_str))?;
                }
            }
        }
        Ok(log)
    }
}
