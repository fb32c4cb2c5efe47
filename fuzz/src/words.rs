//! Mutating text by lines, items and words. Changed bytes seldom get past the parser.

use std::ops::Range;

use fastrand::Rng;

use crate::scramble;

const AWKWARD: &str = "0|1|2|3|6|7|12|-1|-|+1|0+|1+|7+|127|128|255|256|999|2000|4999|32768|65536|\
    1000000|-1000000|2147483647|4294967296|0.001|999999.999|?|1>6|6>1>1|D3|D6|2D6|255D6|D6+1000000|\
    none|0 of 0|2000 of 2000|(0)|(-1)|(1000000)|(D6)|()|(|\"|\"\"|@|@1|.|.0|/|:|,|[|]|#|\n| ||é|李";

/// A value at the edge of what some reader takes.
pub fn awkward(rng: &mut Rng) -> &'static str {
    rng.choice(AWKWARD.split('|').collect::<Vec<_>>()).unwrap_or_default()
}

pub fn mutate(text: &[u8], rng: &mut Rng) -> Vec<u8> {
    let is_number = |it: u8| it.is_ascii_digit();
    match rng.u8(..12) {
        0..2 => {
            let mut text = text.to_vec();
            scramble(&mut text);
            text
        }
        2 => {
            let span = run(text, rng, is_word);
            let mut word = text[span.clone()].to_vec();
            scramble(&mut word);
            replace(text, span, &word)
        }
        3..5 => replace(text, run(text, rng, is_number), &[rng.u8(b'1'..=b'6')]),
        5..7 => replace(text, run(text, rng, is_number), awkward(rng).as_bytes()),
        7 => replace(text, run(text, rng, is_word), awkward(rng).as_bytes()),
        8 => replace(text, run(text, rng, is_line), b""),
        9 => replace(text, run(text, rng, is_item), b""),
        _ => cross(text, text, rng),
    }
}

/// The text with a word, an item or a line of the other, in place of one of its own or after it.
pub fn cross(text: &[u8], other: &[u8], rng: &mut Rng) -> Vec<u8> {
    let (within, joint): (fn(u8) -> bool, u8) = match rng.u8(..3) {
        0 => (is_word, b' '),
        1 => (is_item, b','),
        _ => (is_line, b'\n'),
    };
    let (span, piece) = (run(text, rng, within), &other[run(other, rng, within)]);
    match rng.bool() {
        true => replace(text, span.end..span.end, &[&[joint], piece].concat()),
        false => replace(text, span, piece),
    }
}

fn is_line(byte: u8) -> bool {
    byte != b'\n'
}

fn is_word(byte: u8) -> bool {
    is_item(byte) && !b" \"<>".contains(&byte)
}

fn is_item(byte: u8) -> bool {
    !b"\n,:=".contains(&byte)
}

/// A random stretch of such bytes, taken whole.
fn run(text: &[u8], rng: &mut Rng, within: fn(u8) -> bool) -> Range<usize> {
    let from = rng.usize(..=text.len());
    let inside = (from..text.len()).find(|&it| within(text[it])).unwrap_or(from);
    let start = text[..inside].iter().rposition(|&it| !within(it)).map_or(0, |it| it + 1);
    start..(inside..text.len()).find(|&it| !within(text[it])).unwrap_or(text.len())
}

fn replace(text: &[u8], span: Range<usize>, with: &[u8]) -> Vec<u8> {
    [&text[..span.start], with, &text[span.end..]].concat()
}
