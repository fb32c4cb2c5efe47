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
    /// Every word's text, end to end.
    spellings: String,
    spans: Vec<Range<u32>>,
    /// Covers the first `indexed` words. It is filled on demand, so opening a file hashes none.
    interned: HashMap<Box<str>, Word>,
    indexed: usize,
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
        for text in words {
            let word = self.intern(text);
            self.words.push(word);
        }
        self.end_event(kind, line);
        Ok(())
    }

    fn intern(&mut self, text: &str) -> Word {
        while self.indexed < self.spans.len() {
            let word = Word(self.indexed as u32);
            self.interned.entry(self.text(word).into()).or_insert(word);
            self.indexed += 1;
        }
        self.interned.get(text).copied().unwrap_or_else(|| self.define(text))
    }

    /// Adds a word without looking for it first.
    pub(crate) fn define(&mut self, text: &str) -> Word {
        let start = self.spellings.len() as u32;
        self.spellings.push_str(text);
        self.spans.push(start..self.spellings.len() as u32);
        Word(self.spans.len() as u32 - 1)
    }

    /// Adds a word to the event that [`Log::end_event`] will end, and gives its length in bytes,
    /// or nothing if no word has that index.
    #[inline]
    pub(crate) fn add_word(&mut self, index: u32) -> Option<usize> {
        let bytes = self.spans.get(index as usize)?.len();
        self.words.push(Word(index));
        Some(bytes)
    }

    #[inline]
    pub(crate) fn end_event(&mut self, kind: Kind, line: u32) {
        let start = self.events.last().map_or(0, |last| last.words.end);
        self.events.push(Stored { kind, line, words: start..self.words.len() as u32 });
    }

    /// Makes room for a sealed file of this size, going by what games usually hold.
    pub(crate) fn reserve_for(&mut self, file_bytes: usize) {
        self.events.reserve((file_bytes / 10).min(limits::EVENTS.most));
        self.words.reserve(file_bytes / 2);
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
        (0..self.spans.len() as u32).map(|index| self.text(Word(index)))
    }

    #[inline]
    pub fn text(&self, word: Word) -> &str {
        let span = &self.spans[word.index()];
        &self.spellings[span.start as usize..span.end as usize]
    }
}
