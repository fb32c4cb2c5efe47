//! The limits that a sealed log keeps, the same for reading and for writing.
//!
//! A word costs a byte to repeat and a line number nothing to raise, so a small file could stand
//! for any amount of text. These bound the text.

use crate::Kind;
use crate::limits::{self, Limit};

pub const LINE_ORDER: Limit = Limit { most: 0, what: "events out of line order" };
const TEXT_BYTES: Limit = Limit { what: "bytes in a log as text", ..limits::FILE_BYTES };

/// Room for an event's indentation and arrow.
const EVENT_BYTES: usize = 5;
/// Room for the comment above the embedded events.
const HEADING_BYTES: usize = 64;

#[derive(Clone, Default)]
pub struct Extent {
    events: usize,
    last_line: u32,
    text_bytes: usize,
}

impl Extent {
    pub fn last_line(&self) -> u32 {
        self.last_line
    }

    /// Counts in an event whose words come to `bytes` in all.
    #[inline]
    pub fn add(&mut self, kind: Kind, line: u32, words: usize, bytes: usize) -> Result<(), Limit> {
        self.events += 1;
        limits::EVENTS.check(self.events)?;
        limits::LINE_BYTES.check(bytes.max(words))?;
        TEXT_BYTES.check(line as usize)?;
        if kind != Kind::Embedded {
            LINE_ORDER.check(usize::from(line < self.last_line.max(1)))?;
            self.last_line = line;
        }
        self.text_bytes += EVENT_BYTES + words + bytes;
        TEXT_BYTES.check(HEADING_BYTES + self.text_bytes + self.last_line as usize)
    }
}
