//! Makes a file's text safe to write as notation.

use std::collections::BTreeSet;

use crate::limits;

/// Words that would make the start of a rule's name read as something else.
const RESERVED: [&str; 41] = [
    "with", "and", "m", "ws", "bs", "s", "t", "w", "i", "a", "ld", "cl", "wp", "in", "sav", "inv",
    "front", "side", "rear", "hp", "capacity", "access", "r", "fp", "rs", "ap", "d", "im", "am",
    "sm", "wil", "int", "sv", "short", "long", "accs", "accl", "str", "ammo", "ward", "base",
];

/// One line, single-spaced, with plain quotes and dashes and nothing invisible.
pub fn clean(text: &str) -> String {
    let is_plain = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_graphic);
    if text.as_bytes().split(|&byte| byte == b' ').all(is_plain) {
        return text.to_owned();
    }
    let plain = text.chars().filter_map(|c| match c {
        '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' => None,
        '\u{2060}'..='\u{2069}' | '\u{FEFF}' => None,
        '“' | '”' | '„' | '‟' | '″' | '«' | '»' | '＂' => Some('"'),
        '‘' | '’' | '‚' | '‛' | '′' => Some('\''),
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        _ if c.is_control() => Some(' '),
        _ => Some(c),
    });
    plain.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn clip(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    format!("{}...", &text[..text.floor_char_boundary(bytes - 3)])
}

/// A file's text inside a message.
pub fn cite(text: &str) -> String {
    // A long name may be cited in every one of many warnings.
    let start = &text[..text.floor_char_boundary(256)];
    format!("\"{}\"", clip(&clean(start), 80))
}

/// Letters and digits of any script, with the marks that combine with them.
pub fn is_letter(c: char) -> bool {
    c.is_alphanumeric()
        || matches!(c, '\u{300}'..='\u{36F}' | '\u{900}'..='\u{963}' | '\u{981}'..='\u{DF3}')
        || matches!(c, '\u{E47}'..='\u{E4E}' | '\u{3099}' | '\u{309A}')
}

/// The words of a name, in lower case.
pub fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('\'', "");
    text.split(|c| !is_letter(c)).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// What is compared when case, spacing and punctuation don't count.
pub fn key(text: &str) -> String {
    if !text.is_ascii() {
        return words(text).concat();
    }
    let mut key = text.to_ascii_lowercase();
    key.retain(|c| c.is_ascii_alphanumeric());
    key
}

/// A name in lower case with hyphens.
pub fn slug(text: &str) -> String {
    let slug = words(text).join("-");
    if slug.is_empty() {
        "unnamed".into()
    } else if slug.bytes().all(|b| b.is_ascii_digit()) {
        // A bare number would read as a count, or as a model's place in its unit.
        format!("no-{slug}")
    } else {
        slug
    }
}

/// The notation has no escapes, so a quote inside quotes becomes an apostrophe.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "'"))
}

/// A name to display, as it stands between its quotes.
pub fn printed(text: &str) -> String {
    clip(&text.replace('"', "'"), limits::NAME_BYTES.most)
}

/// Whether a value says that there is nothing.
pub fn is_none(text: &str) -> bool {
    ["", "-", "none", "n/a"].iter().any(|none| text.eq_ignore_ascii_case(none))
}

/// A characteristic as an item, unless it is blank.
pub fn characteristic(name: &str, value: &str) -> Option<String> {
    let bare =
        value.strip_suffix('"').filter(|inches| inches.ends_with(|c: char| c.is_ascii_digit()));
    let plain = bare.unwrap_or(value).chars().all(|c| is_letter(c) || "+-*".contains(c));
    match value {
        "" => None,
        _ if is_none(value) => Some(format!("{name} -")),
        _ if plain => Some(format!("{name} {value}")),
        _ => Some(format!("{name} {}", quoted(value))),
    }
}

/// A rule's name as an item: bare where that can't be misread, else in quotes.
pub fn rule(name: &str) -> String {
    let first = name.split([' ', '(']).next().unwrap_or_default();
    let mut bare = name.starts_with(char::is_alphabetic)
        && !RESERVED.iter().any(|word| first.eq_ignore_ascii_case(word));
    let mut bracketed = false;
    let mut previous = ' ';
    for c in name.chars() {
        match c {
            '(' if !bracketed => bracketed = true,
            ')' if bracketed => bracketed = false,
            ',' => bare &= bracketed,
            '"' => bare &= bracketed && previous.is_ascii_digit(),
            _ => bare &= is_letter(c) || " +-'&./*!".contains(c),
        }
        previous = c;
    }
    if bare && !bracketed { name.to_owned() } else { quoted(name) }
}

/// Splits on commas outside brackets. A bracket that is never closed ends with its item.
pub fn split_list(text: &str) -> Vec<String> {
    let mut unclosed = BTreeSet::new();
    for (offset, c) in text.char_indices() {
        if c == '(' {
            unclosed.insert(offset);
        } else if c == ')' {
            unclosed.pop_last();
        }
    }
    let mut items = Vec::new();
    let (mut start, mut depth, mut owed) = (0, 0_usize, 0);
    for (offset, c) in text.char_indices().chain([(text.len(), ',')]) {
        match c {
            '(' if unclosed.contains(&offset) => owed += 1,
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => {
                items.push(text[start..offset].trim().to_owned() + &")".repeat(owed));
                (start, owed) = (offset + 1, 0);
            }
            _ => {}
        }
    }
    items.retain(|item| !is_none(item));
    items
}

/// Names as items, each once, in the order first met.
pub fn rules(names: &[String]) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let fresh =
        |name: &&String| !is_none(name) && seen.insert(name.to_lowercase().replace(' ', ""));
    names.iter().filter(fresh).map(|name| rule(name)).collect()
}

/// Names as items, each as often as it is listed: two sights are for two guns.
pub fn repeated<'a>(names: impl IntoIterator<Item = (&'a String, usize)>) -> Vec<String> {
    /// More than any card has a use for.
    const MOST: usize = 6;
    let named = names.into_iter().filter(|(name, _)| !is_none(name));
    named.flat_map(|(name, count)| std::iter::repeat_n(rule(name), count.min(MOST))).collect()
}

/// Parts `Plasma gun (Maximal)` or `Missile launcher - Frag` into a name and its suffix.
pub fn split_suffix(name: &str) -> (&str, Option<&str>) {
    let bracketed = || name.strip_suffix(')')?.rsplit_once('(');
    match name.split_once(" - ").or_else(bracketed) {
        Some((base, suffix)) if !base.trim().is_empty() => (base.trim(), Some(suffix)),
        _ => (name, None),
    }
}
