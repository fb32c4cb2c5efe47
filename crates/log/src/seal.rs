//! Writing a sealed file, whole or a few events at a time.

use crate::extent::Extent;
use crate::frame::{self, Chain, Writer};
use crate::limits::{self, Limit};
use crate::{Event, Log, OpenError, Sealed, open, wire};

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
    let mut file = Appender::default();
    file.write(log, marks, frame::CLOSING)?;
    Ok(file.writer.into_bytes())
}

/// A sealed file that grows with its log. It only ever gains bytes, and none after an error.
#[derive(Clone, Default)]
pub struct Appender {
    writer: Writer,
    extent: Extent,
    words: usize,
    events: usize,
}

/// Kept free by each append, so that the file can always be closed.
const CLOSING_BYTES: usize = 1 << 10;

impl Appender {
    /// Goes on from a file's last good checkpoint. What follows that may only be a torn write,
    /// which [`Appender::bytes`] leaves out. Gives what the file holds up to there.
    pub fn resume(file: &[u8]) -> Result<(Appender, Sealed), OpenError> {
        match open(file) {
            Ok(_) | Err(OpenError::Truncated { .. }) => {}
            // After a power cut, the last write may read back as anything.
            Err(OpenError::Altered { checkpoint: 2.., .. })
                if !frame::holds_a_checkpoint(&file[Chain::of(file).intact..]) => {}
            Err(error) => return Err(error),
        }
        let intact = &file[..Chain::of(file).intact];
        let writer = if intact.is_empty() { Writer::default() } else { Writer::after(intact) };
        let sealed = open(&writer.clone().close()?)?;
        let (words, events) = (sealed.log.words().len(), sealed.log.events().len());
        let mut appender = Appender { writer, extent: Extent::default(), words, events };
        sealed.log.events().try_for_each(|event| appender.count(&sealed.log, event))?;
        Ok((appender, sealed))
    }

    /// The whole file so far.
    pub fn bytes(&self) -> &[u8] {
        self.writer.bytes()
    }

    /// Adds the events that the log has gained, these new marks among them, and a checkpoint.
    /// With `withdraw`, the marks written before no longer count.
    pub fn append(&mut self, log: &Log, marks: &[StateMark], withdraw: bool) -> Result<(), Limit> {
        let mut next = self.clone();
        if withdraw {
            next.writer.record(frame::WITHDRAWAL, &[])?;
        }
        next.write(log, marks, frame::CHECKPOINT)?;
        limits::FILE_BYTES.check(next.bytes().len() + CLOSING_BYTES)?;
        *self = next;
        Ok(())
    }

    /// As [`Appender::append`], with a closing checkpoint.
    pub fn close(&mut self, log: &Log, marks: &[StateMark]) -> Result<(), Limit> {
        let mut next = self.clone();
        next.write(log, marks, frame::CLOSING).map(|()| *self = next)
    }

    fn count(&mut self, log: &Log, event: Event<'_>) -> Result<(), Limit> {
        let bytes = event.words.iter().map(|&word| log.text(word).len()).sum();
        self.extent.add(event.kind, event.line, event.words.len(), bytes)
    }

    fn write(&mut self, log: &Log, marks: &[StateMark], last: u8) -> Result<(), Limit> {
        let events: Vec<_> = log.events().collect();
        events.iter().skip(self.events).try_for_each(|&event| self.count(log, event))?;
        let mut marks = marks.to_vec();
        marks.sort_by_key(|mark| mark.events);
        for (index, mark) in marks.iter().enumerate() {
            Limit { most: events.len(), what: "events before a state hash" }.check(mark.events)?;
            self.write_events(log, &events[..mark.events])?;
            let mut body = Vec::new();
            wire::put(&mut body, (mark.scheme, mark.hash));
            self.writer.record(frame::STATE, &body)?;
            // After the very last mark, the last checkpoint serves.
            if mark.events < events.len() || index + 1 < marks.len() {
                self.writer.checkpoint(frame::CHECKPOINT)?;
            }
        }
        self.write_events(log, &events)?;
        self.writer.checkpoint(last)
    }

    /// Writes those of the events that are new, after the words that they are the first to use.
    fn write_events(&mut self, log: &Log, events: &[Event<'_>]) -> Result<(), Limit> {
        let Some(batch) = events.get(self.events..).filter(|it| !it.is_empty()) else {
            return Ok(());
        };
        let used = batch.iter().flat_map(|event| event.words).map(|word| word.index() + 1).max();
        let fresh = used.unwrap_or(0).saturating_sub(self.words);
        let mut body = Vec::new();
        if fresh > 0 {
            wire::put(&mut body, fresh);
            for word in log.words().skip(self.words).take(fresh) {
                limits::LINE_BYTES.check(word.len())?;
                wire::put(&mut body, word);
            }
            self.writer.record(frame::WORDS, &std::mem::take(&mut body))?;
        }
        wire::put(&mut body, batch.len());
        for event in batch {
            wire::put(&mut body, (wire::kind_number(event.kind), event.line, event.words.len()));
            for word in event.words {
                wire::put(&mut body, word.index());
            }
        }
        (self.words, self.events) = (self.words + fresh, events.len());
        self.writer.record(frame::EVENTS, &body)
    }
}
