//! The values inside records. No other module knows that they are bincode.

use bincode::config::{self, Configuration, LittleEndian, Varint};
use bincode::{BorrowDecode, Encode};

use crate::{Kind, limits};

const MOST_BYTES: usize = limits::FILE_BYTES.most;
const CONFIG: Configuration<LittleEndian, Varint, config::Limit<MOST_BYTES>> =
    config::standard().with_limit();

pub fn put(body: &mut Vec<u8>, value: impl Encode) {
    bincode::encode_into_std_write(value, body, CONFIG).expect("a Vec takes any write");
}

/// Takes one value off the front of `body`. Lists are read an item at a time, so that a false
/// count allocates nothing.
#[inline]
pub fn take<'a, T: BorrowDecode<'a, ()>>(body: &mut &'a [u8]) -> Option<T> {
    let (value, length) = bincode::borrow_decode_from_slice(body, CONFIG).ok()?;
    *body = &body[length..];
    Some(value)
}

/// As [`take`]. Nearly every number in a log fits in 16 bits, which needs no decoder.
#[inline(always)]
pub fn take_number(body: &mut &[u8]) -> Option<u32> {
    match **body {
        [small @ ..=250, ref rest @ ..] => {
            *body = rest;
            Some(small.into())
        }
        [251, low, high, ref rest @ ..] => {
            *body = rest;
            Some(u16::from_le_bytes([low, high]).into())
        }
        _ => take_long_number(body).map(|(number, rest)| {
            *body = rest;
            number
        }),
    }
}

#[inline]
pub fn take_text<'a>(body: &mut &'a [u8]) -> Option<&'a str> {
    let length = take_number(body)?;
    str::from_utf8(body.split_off(..length as usize)?).ok()
}

/// Apart, so that the usual cases keep their slice in registers.
#[cold]
fn take_long_number(mut body: &[u8]) -> Option<(u32, &[u8])> {
    Some((take(&mut body)?, body))
}

pub fn kind_number(kind: Kind) -> u32 {
    match kind {
        Kind::Setup => 0,
        Kind::Embedded => 1,
        Kind::Action => 2,
        Kind::Detail => 3,
        Kind::Outcome => 4,
        Kind::Note => 5,
    }
}

#[inline]
pub fn numbered_kind(number: u32) -> Option<Kind> {
    let kinds =
        [Kind::Setup, Kind::Embedded, Kind::Action, Kind::Detail, Kind::Outcome, Kind::Note];
    kinds.get(number as usize).copied()
}
