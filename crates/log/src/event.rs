//! A log in memory: events made of interned words.

use std::ops::Range;

use foldhash::HashMap;

use crate::limits::{self, Limit};

/// One token as it was written, interned once a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(u32);

impl Word {
    /// The word's place in [`Log::words`].
    #[inline]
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

impl Kind {
    /// Whether it is set-up, written or embedded.
    #[inline]
    pub fn is_set_up(self) -> bool {
        matches!(self, Kind::Setup | Kind::Embedded)
    }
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
    /// The number of events up to the last that is set-up.
    set_up: usize,
    /// In order. No file holds them: they follow from its signatures.
    annulled: Vec<u32>,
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

    /// Adds words, by their indices, to the event that [`Log::end_event`] will end. Gives their
    /// length in bytes, or nothing if an index is missing or is no word's.
    #[inline]
    pub(crate) fn add_words(
        &mut self,
        count: usize,
        mut next: impl FnMut() -> Option<u32>,
    ) -> Option<usize> {
        let (start, spans, mut bytes) = (self.words.len(), &self.spans[..], 0);
        self.words.resize(start + count, Word(0));
        for word in &mut self.words[start..] {
            *word = Word(next()?);
            let span = spans.get(word.index())?;
            bytes += (span.end - span.start) as usize;
        }
        Some(bytes)
    }

    #[inline]
    pub(crate) fn end_event(&mut self, kind: Kind, line: u32) {
        let start = self.events.last().map_or(0, |last| last.words.end);
        self.events.push(Stored { kind, line, words: start..self.words.len() as u32 });
        if kind.is_set_up() {
            self.set_up = self.events.len();
        }
    }

    /// Makes room for a sealed file of this size, going by what games usually hold.
    pub(crate) fn reserve_for(&mut self, file_bytes: usize) {
        self.events.reserve((file_bytes / 10).min(limits::EVENTS.most));
        self.words.reserve(file_bytes / 2);
        self.spans.reserve(512);
        self.spellings.reserve(4096);
    }

    /// A copy in which the events that `keep` turns down, by index, are empty comments. Every
    /// event keeps its index and its line.
    pub fn keeping(&self, mut keep: impl FnMut(usize, Kind) -> bool) -> Log {
        let mut copy = self.clone();
        for (index, event) in copy.events.iter_mut().enumerate() {
            if !keep(index, event.kind) {
                (event.kind, event.words.start) = (Kind::Note, event.words.end);
            }
        }
        copy
    }

    /// Leaves the ruling on this line without effect. Other lines can still refer to it.
    pub fn annul(&mut self, line: u32) {
        self.annulled.insert(self.annulled.partition_point(|&other| other < line), line);
    }

    pub fn is_annulled(&self, line: u32) -> bool {
        self.annulled.binary_search(&line).is_ok()
    }

    #[inline]
    pub fn events(&self) -> impl DoubleEndedIterator<Item = Event<'_>> + ExactSizeIterator {
        self.events.iter().map(|stored| self.unpack(stored))
    }

    /// The event with this many before it.
    pub fn event(&self, index: usize) -> Option<Event<'_>> {
        self.events.get(index).map(|stored| self.unpack(stored))
    }

    /// The set-up events, written or embedded.
    #[inline]
    pub fn set_up(&self) -> impl Iterator<Item = Event<'_>> {
        self.events().take(self.set_up).filter(|event| event.kind.is_set_up())
    }

    /// Those that start with a keyword, in any case.
    #[inline]
    pub fn set_up_lines<'a>(&'a self, keyword: &'a str) -> impl Iterator<Item = Event<'a>> {
        // Lines of one kind stand together, so most start as the last did.
        let mut last: Option<(Word, bool)> = None;
        self.set_up().filter(move |event| {
            let Some(&first) = event.words.first() else { return false };
            let known = last.filter(|last| last.0 == first);
            let spelt = || (first, self.text(first).eq_ignore_ascii_case(keyword));
            last.insert(known.unwrap_or_else(spelt)).1
        })
    }

    #[inline]
    fn unpack(&self, stored: &Stored) -> Event<'_> {
        let words = &self.words[stored.words.start as usize..stored.words.end as usize];
        Event { kind: stored.kind, line: stored.line, words }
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
