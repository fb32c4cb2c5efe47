//! The magic number, record frames and checkpoints: what no format version changes.

use crate::limits::{self, Limit};

const MAGIC: [u8; 8] = *b"\x89PRV\r\n\x1a\n";
pub const VERSION: u16 = 1;
const PREAMBLE_BYTES: usize = MAGIC.len() + 2;
const HEADER_BYTES: usize = 6;

pub const CHECKPOINT: u8 = 0x01;
pub const CLOSING: u8 = 0x02;
pub const WORDS: u8 = 0x03;
pub const EVENTS: u8 = 0x04;
/// A reader may pass over a kind that it doesn't know if this bit is set.
pub const SKIPPABLE: u8 = 0x80;
pub const STATE: u8 = 0x81;
pub const SIGNATURE: u8 = 0x82;
pub const WITHDRAWAL: u8 = 0x83;

/// Whether these bytes are a sealed file, even one cut inside its magic number or with one byte
/// of it changed. An empty file is not.
pub fn is_sealed(bytes: &[u8]) -> bool {
    match bytes.first_chunk::<8>() {
        Some(start) => start.iter().zip(MAGIC).filter(|&(&found, due)| found != due).count() <= 1,
        None => !bytes.is_empty() && MAGIC.starts_with(bytes),
    }
}

pub fn version(file: &[u8]) -> Option<u16> {
    Some(u16::from_le_bytes(*file.get(MAGIC.len()..)?.first_chunk()?))
}

/// Without this byte, a length changed to point past the end would pass for a cut file.
fn header_check(kind: u8, length: [u8; 4]) -> u8 {
    length.iter().fold(!kind, |check, byte| check ^ byte)
}

/// Whether a whole checkpoint is anywhere in these bytes, even with one byte of its header changed.
pub fn holds_a_checkpoint(bytes: &[u8]) -> bool {
    let length = (blake3::OUT_LEN as u32).to_le_bytes();
    let headers = [CHECKPOINT, CLOSING]
        .map(|kind| [&[kind][..], &length, &[header_check(kind, length)]].concat());
    bytes.windows(HEADER_BYTES + blake3::OUT_LEN).any(|found| {
        headers.iter().any(|due| due.iter().zip(found).filter(|(a, b)| a != b).count() <= 1)
    })
}

/// A file being written.
#[derive(Clone)]
pub struct Writer {
    bytes: Vec<u8>,
    hasher: blake3::Hasher,
    hashed: usize,
}

impl Default for Writer {
    fn default() -> Writer {
        Writer::after(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())
    }
}

impl Writer {
    pub fn after(start: &[u8]) -> Writer {
        Writer { bytes: start.to_vec(), hasher: blake3::Hasher::new(), hashed: 0 }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn record(&mut self, kind: u8, body: &[u8]) -> Result<(), Limit> {
        limits::FILE_BYTES.check(self.bytes.len() + HEADER_BYTES + body.len())?;
        let length = (body.len() as u32).to_le_bytes();
        self.bytes.push(kind);
        self.bytes.extend(length);
        self.bytes.push(header_check(kind, length));
        self.bytes.extend(body);
        Ok(())
    }

    pub fn checkpoint(&mut self, kind: u8) -> Result<(), Limit> {
        let hash = self.hasher.update(&self.bytes[self.hashed..]).finalize();
        self.hashed = self.bytes.len();
        self.record(kind, hash.as_bytes())
    }

    pub fn close(mut self) -> Result<Vec<u8>, Limit> {
        self.checkpoint(CLOSING)?;
        Ok(self.bytes)
    }
}

pub struct Record<'a> {
    pub kind: u8,
    /// Where the header starts in the file.
    pub offset: usize,
    pub body: &'a [u8],
}

impl Record<'_> {
    fn end(&self) -> usize {
        self.offset + HEADER_BYTES + self.body.len()
    }
}

#[derive(Clone, Copy)]
pub enum Damage {
    Changed,
    Cut,
}

fn record_at(file: &[u8], offset: usize) -> Result<Record<'_>, Damage> {
    let header = file.get(offset..).and_then(|rest| rest.split_first_chunk::<HEADER_BYTES>());
    let (&[kind, length @ .., check], rest) = header.ok_or(Damage::Cut)?;
    if check != header_check(kind, length) {
        return Err(Damage::Changed);
    }
    let body = rest.get(..u32::from_le_bytes(length) as usize).ok_or(Damage::Cut)?;
    Ok(Record { kind, offset, body })
}

/// The records of a file, as far as their frames are whole.
pub fn records(file: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let first = record_at(file, PREAMBLE_BYTES).ok();
    std::iter::successors(first, move |record| record_at(file, record.end()).ok())
}

/// How far a file's checkpoints vouch for it.
#[derive(Default)]
pub struct Chain {
    /// How many hold.
    pub checkpoints: usize,
    /// Bytes up to the end of the last that holds.
    pub intact: usize,
    /// The head, and the number of bytes that it covers.
    pub head: ([u8; 32], usize),
    pub damage: Option<Damage>,
}

impl Chain {
    /// Checks every checkpoint, and reads no other record's body.
    pub fn of(file: &[u8]) -> Chain {
        let mut chain = Chain::default();
        chain.damage = chain.follow(file).err();
        chain
    }

    fn follow(&mut self, file: &[u8]) -> Result<(), Damage> {
        if !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
            return Err(Damage::Changed);
        }
        let mut hasher = blake3::Hasher::new();
        let (mut offset, mut hashed, mut head_due) = (PREAMBLE_BYTES, 0, true);
        loop {
            let record = record_at(file, offset)?;
            offset = record.end();
            if !matches!(record.kind, CHECKPOINT | CLOSING) {
                head_due |= record.kind != SIGNATURE;
                continue;
            }
            let hash = hasher.update(&file[hashed..record.offset]).finalize();
            hashed = record.offset;
            if hash.as_bytes() != record.body {
                return Err(Damage::Changed);
            }
            self.checkpoints += 1;
            self.intact = offset;
            if std::mem::take(&mut head_due) {
                self.head = (hash.into(), hashed);
            }
            if record.kind == CLOSING && offset == file.len() {
                return Ok(());
            }
        }
    }
}
