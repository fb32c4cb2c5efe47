//! Writing a sealed file.

use crate::extent::Extent;
use crate::frame::{self, Writer};
use crate::limits::{self, Limit};
use crate::{Event, Log, wire};

/// The hash of what is on the table at one point in a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateMark {
    /// How many events come before it.
    pub events: usize,
    /// Which way the state was hashed.
    pub scheme: u32,
    pub hash: [u8; 32],
}

/// The log as a sealed file, with a checkpoint after each mark. The same input gives the same bytes.
///
/// Line numbers start at 1 and may not go back, those of embedded events aside. No mark may lie
/// past the last event.
pub fn seal(log: &Log, marks: &[StateMark]) -> Result<Vec<u8>, Limit> {
    let events: Vec<_> = log.events().collect();
    let mut extent = Extent::default();
    for event in &events {
        let bytes = event.words.iter().map(|&word| log.text(word).len()).sum();
        extent.add(event.kind, event.line, event.words.len(), bytes)?;
    }
    let mut marks = marks.to_vec();
    marks.sort_by_key(|mark| mark.events);

    let mut file = Writer::new();
    let mut words = log.words();
    let (mut defined, mut written) = (0, 0);
    let mut write = |file: &mut Writer, end: usize| {
        let batch = &events[std::mem::replace(&mut written, end)..end];
        let used = batch.iter().flat_map(|event| event.words).map(|word| word.index() + 1).max();
        let fresh = used.unwrap_or(0).saturating_sub(defined);
        defined += fresh;
        write_words(file, words.by_ref().take(fresh))?;
        write_events(file, batch)
    };
    for (index, mark) in marks.iter().enumerate() {
        Limit { most: events.len(), what: "events before a state hash" }.check(mark.events)?;
        write(&mut file, mark.events)?;
        let mut body = Vec::new();
        wire::put(&mut body, (mark.scheme, mark.hash));
        file.record(frame::STATE, &body)?;
        // After the very last mark, the closing checkpoint serves.
        if mark.events < events.len() || index + 1 < marks.len() {
            file.checkpoint(frame::CHECKPOINT)?;
        }
    }
    write(&mut file, events.len())?;
    file.close()
}

fn write_words<'a>(
    file: &mut Writer,
    words: impl ExactSizeIterator<Item = &'a str>,
) -> Result<(), Limit> {
    if words.len() == 0 {
        return Ok(());
    }
    let mut body = Vec::new();
    wire::put(&mut body, words.len());
    for word in words {
        limits::LINE_BYTES.check(word.len())?;
        wire::put(&mut body, word);
    }
    file.record(frame::WORDS, &body)
}

fn write_events(file: &mut Writer, events: &[Event<'_>]) -> Result<(), Limit> {
    if events.is_empty() {
        return Ok(());
    }
    let mut body = Vec::new();
    wire::put(&mut body, events.len());
    for event in events {
        wire::put(&mut body, (wire::kind_number(event.kind), event.line, event.words.len()));
        for word in event.words {
            wire::put(&mut body, word.index());
        }
    }
    file.record(frame::EVENTS, &body)
}
