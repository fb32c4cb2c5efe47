//! Bytes to text, in the encodings that editors save.

use provost_log::limits;

use crate::{SyntaxError, lines};

const HELP: &str = "save the log as plain text, in UTF-8";

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, or else Windows-1252.
pub fn decode(bytes: &[u8]) -> Result<String, SyntaxError> {
    limits::FILE_BYTES.check(bytes.len()).map_err(|limit| SyntaxError::past(limit, 1))?;
    let text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest)?,
        [0xFF, 0xFE, rest @ ..] => strictly("UTF-16LE", rest)?,
        [0xFE, 0xFF, rest @ ..] => strictly("UTF-16BE", rest)?,
        _ => unmarked(bytes)?,
    };
    // A stray control character is left for `parse`, which can point at it.
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\n' | b'\r');
    if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        return Ok(text);
    }
    let controls = text.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    if controls > 2 && controls * 50 > text.len() {
        return Err(not_text());
    }
    Ok(text)
}

fn unmarked(bytes: &[u8]) -> Result<String, SyntaxError> {
    if let Some(encoding) = utf16_order(bytes) {
        return strictly(encoding, bytes).map_err(|_| not_text());
    }
    utf8(bytes).or_else(|error| {
        if bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
            return Err(not_text());
        }
        // Damaged UTF-8 would decode too, to names that nobody wrote.
        let (mut sound, mut broken) = (0, 0);
        for chunk in bytes.utf8_chunks() {
            sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
            broken += chunk.invalid().len();
        }
        let text = strictly("windows-1252", bytes)?;
        let unassigned = text.chars().any(|c| c.is_control() && !c.is_ascii());
        let western = sound < broken && broken * 3 <= bytes.len() && !unassigned;
        if western { Ok(text) } else { Err(error) }
    })
}

/// Keywords, digits and spaces are ASCII, so in UTF-16 many high bytes are zero.
fn utf16_order(bytes: &[u8]) -> Option<&'static str> {
    if !bytes.contains(&0) {
        return None;
    }
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let (pairs, _) = bytes.as_chunks::<2>();
    let little = pairs.iter().filter(|&&[low, high]| high == 0 && is_text(low)).count();
    let big = pairs.iter().filter(|&&[high, low]| high == 0 && is_text(low)).count();
    let (most, encoding) = if little >= big { (little, "UTF-16LE") } else { (big, "UTF-16BE") };
    (most * 5 > pairs.len()).then_some(encoding)
}

fn utf8(bytes: &[u8]) -> Result<String, SyntaxError> {
    let before = || bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    str::from_utf8(bytes).map(str::to_owned).map_err(|_| invalid("UTF-8", before()))
}

fn strictly(encoding: &str, bytes: &[u8]) -> Result<String, SyntaxError> {
    let text = with_replacements(encoding, bytes).ok_or_else(not_text)?;
    match text.split_once(char::REPLACEMENT_CHARACTER) {
        Some((before, _)) => Err(invalid(encoding, before)),
        None => Ok(text),
    }
}

#[cfg(not(provost_app))]
fn with_replacements(encoding: &str, bytes: &[u8]) -> Option<String> {
    let encoding = encoding_rs::Encoding::for_label(encoding.as_bytes())?;
    Some(encoding.decode_without_bom_handling(bytes).0.into_owned())
}

#[cfg(provost_app)]
fn with_replacements(encoding: &str, bytes: &[u8]) -> Option<String> {
    web_sys::TextDecoder::new_with_label(encoding).ok()?.decode_with_u8_array(bytes).ok()
}

/// `before` is the text up to the first bad byte.
fn invalid(encoding: &str, before: &str) -> SyntaxError {
    // The mark stands for the bad bytes, so that a line which they start is counted.
    let line = lines(&format!("{before}?")).count() as u32;
    SyntaxError::new(line, 0..0, format!("this line isn't valid {encoding}")).with_help(HELP)
}

fn not_text() -> SyntaxError {
    SyntaxError::new(1, 0..0, "this is binary data, not a game log").with_help(HELP)
}
