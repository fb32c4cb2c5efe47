//! Reading a sealed file: hashes first, then content.

use crate::extent::{Extent, LINE_ORDER};
use crate::frame::{self, Chain, Damage, Record};
use crate::limits::{self, Limit};
use crate::signature::Unchecked;
use crate::{Kind, Log, StateMark, is_sealed, wire};

/// A sealed file whose checkpoints all hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sealed {
    pub log: Log,
    pub marks: Vec<StateMark>,
    /// The BLAKE3 hash of the file's first `length` bytes.
    pub head: [u8; 32],
    pub length: usize,
    pub(crate) signed: Vec<Unchecked>,
}

/// Why a sealed file can't be trusted or read. A line of 0 means that none is intact.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    #[error("this is not a sealed log")]
    NotSealed,
    /// `checkpoint` is the first that fails, counted from 1.
    #[error("changed since it was sealed: checkpoint {checkpoint} fails; {}", reach(*after_line))]
    Altered { checkpoint: usize, after_line: u32 },
    /// `intact_bytes` runs to the end of the last checkpoint.
    #[error("cut short: it doesn't end in a closing checkpoint; {}", reach(*after_line))]
    Truncated { intact_bytes: usize, after_line: u32 },
    /// `signature` is counted from 1.
    #[error(
        "signature {signature} is wrong: it wasn't made over this game through line {after_line}"
    )]
    Forged { signature: usize, after_line: u32 },
    #[error("needs a newer Provost: it uses {what} {number}")]
    Newer { what: &'static str, number: u16 },
    #[error(transparent)]
    Limit(#[from] Limit),
    /// The hashes hold, so it was written this way.
    #[error("malformed at byte {offset}, though its hashes hold: {what}")]
    Malformed { offset: usize, what: &'static str },
}

fn reach(line: u32) -> String {
    match line {
        0 => "no line is known to be intact".into(),
        _ => format!("it is intact through line {line}"),
    }
}

/// Checks a sealed file's hashes and reads it. [`Sealed::signatures`] checks its signatures.
pub fn open(bytes: &[u8]) -> Result<Sealed, OpenError> {
    limits::FILE_BYTES.check(bytes.len())?;
    if !bytes.is_empty() && !is_sealed(bytes) {
        return Err(OpenError::NotSealed);
    }
    let chain = Chain::of(bytes);
    let mut reader = Reader::default();
    let content = reader.read(&bytes[..chain.intact]);
    if let Some(damage) = chain.damage {
        let last = reader.log.events().rfind(|event| event.kind != Kind::Embedded);
        let after_line = last.map_or(0, |event| event.line);
        return Err(match damage {
            Damage::Changed => OpenError::Altered { checkpoint: chain.checkpoints + 1, after_line },
            Damage::Cut => OpenError::Truncated { intact_bytes: chain.intact, after_line },
        });
    }
    content?;
    let (head, length) = chain.head;
    Ok(Sealed { log: reader.log, marks: reader.marks, head, length, signed: reader.signed })
}

#[derive(Default)]
struct Reader {
    log: Log,
    marks: Vec<StateMark>,
    extent: Extent,
    signed: Vec<Unchecked>,
    /// The head and its length, unless the records since have moved it.
    head: Option<([u8; 32], usize)>,
}

impl Reader {
    fn read(&mut self, file: &[u8]) -> Result<(), OpenError> {
        match frame::version(file) {
            Some(frame::VERSION) => {}
            Some(number @ 1..) => return Err(OpenError::Newer { what: "format version", number }),
            _ => return Err(OpenError::Malformed { offset: 8, what: "no format version" }),
        }
        self.log.reserve_for(file.len());
        frame::records(file).try_for_each(|record| self.record(&record))
    }

    fn record(&mut self, record: &Record<'_>) -> Result<(), OpenError> {
        let mut body = Body { rest: record.body, offset: record.offset };
        self.head = match record.kind {
            frame::CHECKPOINT | frame::CLOSING => {
                self.head.or(record.body.try_into().ok().map(|hash| (hash, record.offset)))
            }
            frame::SIGNATURE => self.head,
            _ => None,
        };
        match record.kind {
            frame::WORDS => self.words(&mut body)?,
            frame::EVENTS => self.events(&mut body)?,
            frame::STATE => {
                let (scheme, hash) = wire::take(&mut body.rest).ok_or(body.unreadable())?;
                self.marks.push(StateMark { events: self.log.events().len(), scheme, hash });
            }
            frame::SIGNATURE => {
                let (body, line) = (record.body.to_vec(), self.extent.last_line());
                let events = self.log.events().len();
                self.signed.push(Unchecked { body, head: self.head, line, events });
                return Ok(limits::SIGNATURES.check(self.signed.len())?);
            }
            frame::WITHDRAWAL => self.marks.clear(),
            frame::CHECKPOINT | frame::CLOSING | frame::SKIPPABLE.. => return Ok(()),
            kind => return Err(OpenError::Newer { what: "record kind", number: kind.into() }),
        }
        if body.rest.is_empty() { Ok(()) } else { Err(body.fault("spare bytes in a record")) }
    }

    fn words(&mut self, body: &mut Body<'_>) -> Result<(), OpenError> {
        for _ in 0..body.number()? {
            let text = wire::take_text(&mut body.rest).ok_or_else(|| body.unreadable())?;
            limits::LINE_BYTES.check(text.len())?;
            self.log.define(text);
        }
        Ok(())
    }

    fn events(&mut self, body: &mut Body<'_>) -> Result<(), OpenError> {
        let mut own = *body;
        for _ in 0..own.number()? {
            let kind = wire::numbered_kind(own.number()?);
            let kind = kind.ok_or_else(|| own.fault("no such event kind"))?;
            let (line, words) = (own.number()?, own.number()? as usize);
            limits::LINE_BYTES.check(words)?;
            let bytes = self.log.add_words(words, || wire::take_number(&mut own.rest));
            let bytes = bytes.ok_or_else(|| own.fault("a word that is cut short or undefined"))?;
            self.extent.add(kind, line, words, bytes).map_err(|limit| match limit {
                LINE_ORDER => own.fault(LINE_ORDER.what),
                _ => limit.into(),
            })?;
            self.log.end_event(kind, line);
        }
        *body = own;
        Ok(())
    }
}

/// What is left of a record's body, and where the record starts.
#[derive(Clone, Copy)]
struct Body<'a> {
    rest: &'a [u8],
    offset: usize,
}

impl Body<'_> {
    #[inline(always)]
    fn number(&mut self) -> Result<u32, OpenError> {
        wire::take_number(&mut self.rest).ok_or_else(|| self.unreadable())
    }

    fn unreadable(&self) -> OpenError {
        self.fault("a value that is cut short or not of its type")
    }

    fn fault(&self, what: &'static str) -> OpenError {
        OpenError::Malformed { offset: self.offset, what }
    }
}
