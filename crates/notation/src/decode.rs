//! Bytes to text, in the encodings that editors save.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use provost_log::limits;

use crate::{SyntaxError, lines};

const HELP: &str = "save the log as plain text, in UTF-8";

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, or else Windows-1252.
pub fn decode(bytes: &[u8]) -> Result<String, SyntaxError> {
    limits::FILE_BYTES.check(bytes.len()).map_err(|limit| SyntaxError::past(limit, 1))?;
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) => strictly(encoding, &bytes[mark..])?,
        None => unmarked(bytes)?,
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
    strictly(UTF_8, bytes).or_else(|error| {
        if bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
            return Err(not_text());
        }
        // Damaged UTF-8 would decode too, to names that nobody wrote.
        let (mut sound, mut broken) = (0, 0);
        for chunk in bytes.utf8_chunks() {
            sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
            broken += chunk.invalid().len();
        }
        let text = strictly(WINDOWS_1252, bytes)?;
        let unassigned = text.chars().any(|c| c.is_control() && !c.is_ascii());
        let western = sound < broken && broken * 3 <= bytes.len() && !unassigned;
        if western { Ok(text) } else { Err(error) }
    })
}

/// Keywords, digits and spaces are ASCII, so in UTF-16 many high bytes are zero.
fn utf16_order(bytes: &[u8]) -> Option<&'static Encoding> {
    if !bytes.contains(&0) {
        return None;
    }
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let (pairs, _) = bytes.as_chunks::<2>();
    let little = pairs.iter().filter(|&&[low, high]| high == 0 && is_text(low)).count();
    let big = pairs.iter().filter(|&&[high, low]| high == 0 && is_text(low)).count();
    let (most, encoding) = if little >= big { (little, UTF_16LE) } else { (big, UTF_16BE) };
    (most * 5 > pairs.len()).then_some(encoding)
}

fn strictly(encoding: &'static Encoding, bytes: &[u8]) -> Result<String, SyntaxError> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    if result == DecoderResult::InputEmpty {
        return Ok(text);
    }
    // Stands for the bad bytes, so that a line which they start is counted.
    text.push('?');
    let message = format!("this line isn't valid {}", encoding.name());
    Err(SyntaxError::new(lines(&text).count() as u32, 0..0, message).with_help(HELP))
}

fn not_text() -> SyntaxError {
    SyntaxError::new(1, 0..0, "this is binary data, not a game log").with_help(HELP)
}
