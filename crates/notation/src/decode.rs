//! Bytes to text, in the encodings that editors save.
//!
//! A library for this would bring the tables of every other encoding into the app's download.

use provost_log::limits;

use crate::{SyntaxError, lines};

const HELP: &str = "save the log as plain text, in UTF-8";

/// Bytes 0x80 to 0x9F of Windows-1252. Any other byte is the character of its own number.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, or else Windows-1252.
pub fn decode(bytes: &[u8]) -> Result<String, SyntaxError> {
    limits::FILE_BYTES.check(bytes.len()).map_err(|limit| SyntaxError::past(limit, 1))?;
    let text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => strictly(Encoding::Utf8, rest)?,
        [0xFF, 0xFE, rest @ ..] => strictly(Encoding::Utf16Le, rest)?,
        [0xFE, 0xFF, rest @ ..] => strictly(Encoding::Utf16Be, rest)?,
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
    strictly(Encoding::Utf8, bytes).or_else(|error| {
        if bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
            return Err(not_text());
        }
        // Damaged UTF-8 would decode too, to names that nobody wrote.
        let (mut sound, mut broken) = (0, 0);
        for chunk in bytes.utf8_chunks() {
            sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
            broken += chunk.invalid().len();
        }
        let text: String = bytes.iter().map(|&byte| windows_1252(byte)).collect();
        let unassigned = text.chars().any(|c| c.is_control() && !c.is_ascii());
        let western = sound < broken && broken * 3 <= bytes.len() && !unassigned;
        if western { Ok(text) } else { Err(error) }
    })
}

/// Keywords, digits and spaces are ASCII, so in UTF-16 many high bytes are zero.
fn utf16_order(bytes: &[u8]) -> Option<Encoding> {
    if !bytes.contains(&0) {
        return None;
    }
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let (pairs, _) = bytes.as_chunks::<2>();
    let little = pairs.iter().filter(|&&[low, high]| high == 0 && is_text(low)).count();
    let big = pairs.iter().filter(|&&[high, low]| high == 0 && is_text(low)).count();
    let (most, encoding) =
        if little >= big { (little, Encoding::Utf16Le) } else { (big, Encoding::Utf16Be) };
    (most * 5 > pairs.len()).then_some(encoding)
}

fn windows_1252(byte: u8) -> char {
    let own = byte.checked_sub(0x80).and_then(|place| WINDOWS_1252.chars().nth(place.into()));
    own.unwrap_or(byte.into())
}

/// The text up to the first bad byte, and whether that is all of it.
fn utf8(bytes: &[u8]) -> (String, bool) {
    let text = str::from_utf8(bytes).or_else(|error| str::from_utf8(&bytes[..error.valid_up_to()]));
    text.map_or_else(|_| Default::default(), |text| (text.to_owned(), text.len() == bytes.len()))
}

/// Likewise.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
    let is_whole = text.encode_utf16().count() * 2 == bytes.len();
    (text, is_whole)
}

fn strictly(encoding: Encoding, bytes: &[u8]) -> Result<String, SyntaxError> {
    let (name, (mut text, is_whole)) = match encoding {
        Encoding::Utf8 => ("UTF-8", utf8(bytes)),
        Encoding::Utf16Le => ("UTF-16LE", utf16(bytes, u16::from_le_bytes)),
        Encoding::Utf16Be => ("UTF-16BE", utf16(bytes, u16::from_be_bytes)),
    };
    if is_whole {
        return Ok(text);
    }
    // Stands for the bad bytes, so that a line which they start is counted.
    text.push('?');
    let message = format!("this line isn't valid {name}");
    Err(SyntaxError::new(lines(&text).count() as u32, 0..0, message).with_help(HELP))
}

fn not_text() -> SyntaxError {
    SyntaxError::new(1, 0..0, "this is binary data, not a game log").with_help(HELP)
}
