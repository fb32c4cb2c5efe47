//! From a file's bytes to its text, through a zip archive if it is one.

use std::io::{Cursor, Read};

use crate::{Error, limits, text::cite};

pub fn text(bytes: &[u8]) -> Result<String, Error> {
    limits::check(limits::ARMY_BYTES, bytes.len(), || "the file".into())?;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        decode(&unzip(bytes)?)
    } else {
        decode(bytes)
    }
}

/// The one entry that holds a list.
fn unzip(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let whole = "the zip archive";
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|e| Error::at(whole, e))?;
    limits::check(limits::ZIP_ENTRIES, archive.len(), || whole.into())?;
    let mut inflated = 0;
    let mut lists = Vec::new();
    for index in 0..archive.len() {
        let entry = archive
            .by_index(index)
            .map_err(|e| Error::at(format!("zip entry {}", index + 1), e))?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let place = || format!("zip entry {}", cite(&name));
        // The size that an entry declares can lie.
        let room = (limits::ARMY_BYTES.most - inflated) as u64 + 1;
        let mut content = Vec::new();
        inflated +=
            entry.take(room).read_to_end(&mut content).map_err(|e| Error::at(place(), e))?;
        limits::check(limits::ARMY_BYTES, inflated, place)?;
        if opens_like_a_list(&content) {
            lists.push((name, content));
        }
    }
    if lists.len() > 1 && lists.iter().any(|(name, _)| named_like_a_list(name)) {
        lists.retain(|(name, _)| named_like_a_list(name));
    }
    if let [(first, _), (second, _), ..] = &lists[..] {
        let (first, second) = (cite(first), cite(second));
        return Err(Error::at(whole, format!("both {first} and {second} could be the list")));
    }
    let list = lists.pop().map(|(_, content)| content);
    list.ok_or_else(|| Error::unsupported("a zip archive with no XML or JSON in it"))
}

fn opens_like_a_list(content: &[u8]) -> bool {
    let padding = |b: &u8| b.is_ascii_whitespace() || b"\0\xEF\xBB\xBF\xFE\xFF".contains(b);
    matches!(content.iter().find(|b| !padding(b)), Some(b'<' | b'{'))
}

fn named_like_a_list(name: &str) -> bool {
    let name = name.to_lowercase();
    name.ends_with(".ros") || name.ends_with(".json")
}

fn decode(bytes: &[u8]) -> Result<String, Error> {
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            // An editor on Windows may have saved it in Windows-1252.
            Err(e) => provost_notation::decode(bytes).map_err(|_| not_text(e.valid_up_to()))?,
        },
    };
    Ok(unfenced(text.trim_start_matches('\u{FEFF}')).to_owned())
}

/// The text inside a Markdown code block, on the same lines.
fn unfenced(text: &str) -> &str {
    match provost_notation::lines(text).next().filter(|it| provost_notation::is_fence(it)) {
        Some(fence) => text[fence.len()..].trim_end().trim_end_matches('`'),
        None => text,
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::new();
    let mut offset = 0;
    for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let c = c.map_err(|_| not_text(offset))?;
        offset += 2 * c.len_utf16();
        text.push(c);
    }
    if odd.is_empty() { Ok(text) } else { Err(not_text(offset)) }
}

fn not_text(offset: usize) -> Error {
    Error::at(format!("byte {offset}"), "not UTF-8 or UTF-16 text")
}
