//! Rules' ids, and comparing names.

/// A rule's permanent id: its game and its name, as in `heresy.breaching`.
pub type RuleId = &'static str;

/// A name reduced to its lower-case letters and digits, so that spellings compare equal.
pub fn key(name: &str) -> String {
    if !name.is_ascii() {
        return name
            .chars()
            .filter(|letter| letter.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect();
    }
    let mut key = Vec::with_capacity(name.len());
    ascii_key(name).for_each(|byte| key.push(byte));
    String::from_utf8(key).unwrap_or_default()
}

/// Whether this is a name's [`key`].
#[inline]
pub fn has_key(name: &str, wanted: &str) -> bool {
    if name.is_ascii() { ascii_key(name).eq(wanted.bytes()) } else { key(name) == wanted }
}

fn ascii_key(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
}

/// A [`key`] with no plural ending, since lists write both `Psyker` and `Psykers`.
pub(crate) fn stem(name: &str) -> String {
    let mut stem = key(name);
    stem.truncate(stem.strip_suffix('s').map_or(stem.len(), str::len));
    stem
}

/// Whether two names have the same [`stem`].
pub(crate) fn same_stem(one: &str, other: &str) -> bool {
    let initial = |name: &str| name.bytes().next().filter(u8::is_ascii_alphabetic);
    let differ = initial(one)
        .zip(initial(other))
        .is_some_and(|(one, other)| !one.eq_ignore_ascii_case(&other));
    !differ && stem(one) == stem(other)
}

/// A name without its brackets.
pub(crate) fn unbracketed(printed: &str) -> &str {
    printed.split('(').next().unwrap_or(printed).trim()
}

/// A name as one lower-case word with hyphens.
pub(crate) fn slug(name: &str) -> String {
    let mut slug = String::with_capacity(name.len());
    for letter in name.chars().filter(|letter| !['\'', '’'].contains(letter)) {
        if letter.is_alphanumeric() {
            slug.push(letter);
        } else if !slug.is_empty() && !slug.ends_with('-') {
            slug.push('-');
        }
    }
    slug.trim_end_matches('-').to_lowercase()
}

/// The rules of keeping a log, which hold in every game. They are in `rules/log.rules`.
pub(crate) mod log_rules {
    use super::RuleId;

    pub const CLAIMS: RuleId = "log.claims";
    pub const DICE: RuleId = "log.dice";
    pub const FACTS: RuleId = "log.facts";
    pub const POSITIONS: RuleId = "log.positions";
    pub const RESULT: RuleId = "log.result";
    pub const SHORTHAND: RuleId = "log.shorthand";
    pub const STATE: RuleId = "log.state";
    pub const TURNS: RuleId = "log.turns";
    pub const UNKNOWN: RuleId = "log.unknown";
}
