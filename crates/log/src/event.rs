//! A log in memory: events made of interned words.

use std::collections::HashMap;
use std::ops::Range;

use crate::limits::{self, Limit};

/// One token as it was written, interned once a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(u32);

impl Word {
    /// The word's place in [`Log::words`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a line is, which shows without knowing the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Setup,
    /// Set-up copied in from an army list or a ruleset. Its line is the one that asked for it.
    Embedded,
    Action,
    Detail,
    /// Claims, without the arrow.
    Outcome,
    /// A comment: one word, the text after the `#`, or none.
    Note,
}

/// One event of a log.
#[derive(Clone, Copy, Debug)]
pub struct Event<'a> {
    pub kind: Kind,
    /// Counted from 1.
    pub line: u32,
    pub words: &'a [Word],
}

#[derive(Clone, Debug)]
struct Stored {
    kind: Kind,
    line: u32,
    words: Range<u32>,
}

/// The events of one game, in order. Events are only ever appended.
#[derive(Clone, Debug, Default)]
pub struct Log {
    spellings: Vec<Box<str>>,
    interned: HashMap<Box<str>, Word>,
    words: Vec<Word>,
    events: Vec<Stored>,
}

impl Log {
    /// Appends an event.
    pub fn push<'w>(
        &mut self,
        kind: Kind,
        line: u32,
        words: impl IntoIterator<Item = &'w str>,
    ) -> Result<(), Limit> {
        limits::EVENTS.check(self.events.len() + 1)?;
        let start = self.words.len() as u32;
        for text in words {
            let word = self.intern(text);
            self.words.push(word);
        }
        self.events.push(Stored { kind, line, words: start..self.words.len() as u32 });
        Ok(())
    }

    fn intern(&mut self, text: &str) -> Word {
        if let Some(&word) = self.interned.get(text) {
            return word;
        }
        let word = Word(self.spellings.len() as u32);
        self.spellings.push(text.into());
        self.interned.insert(text.into(), word);
        word
    }

    pub fn events(&self) -> impl DoubleEndedIterator<Item = Event<'_>> + ExactSizeIterator {
        self.events.iter().map(|stored| Event {
            kind: stored.kind,
            line: stored.line,
            words: &self.words[stored.words.start as usize..stored.words.end as usize],
        })
    }

    /// Every distinct word, in the order of [`Word::index`].
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.spellings.iter().map(|text| &**text)
    }

    pub fn text(&self, word: Word) -> &str {
        &self.spellings[word.index()]
    }
}
