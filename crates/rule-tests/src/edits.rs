//! Small wrong edits to a rule's text. Some can't be read, which only the reader can tell.

use std::ops::Range;

use provost_engine::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditKind {
    /// One higher or one lower.
    Number,
    /// The same, in a table.
    Cell,
    Comparison,
    /// One is dropped, or one of its alternatives.
    Condition,
    /// One is dropped.
    Clause,
}

impl EditKind {
    pub fn word(self) -> &'static str {
        ["number", "cell", "comparison", "condition", "clause"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub kind: EditKind,
    /// In the rule's file.
    pub line: u32,
    /// The clause, before and after, on one line. A clause that is dropped leaves nothing.
    pub was: String,
    pub now: String,
    /// The whole rule with the edit.
    pub text: String,
}

/// The lines that say nothing of play that an edit here could change.
const HEADINGS: [&str; 14] = [
    "about:",
    "source:",
    "faction:",
    "trait of:",
    "also:",
    "id:",
    "replaces:",
    "on:",
    "revision ",
    "mark ",
    "unchecked",
    "dice:",
    "no bearing",
    "table ",
];

const COMPARISONS: [(&str, &str); 19] = [
    ("or more", "or less"),
    ("or higher", "or lower"),
    ("or greater", "or less"),
    ("or less", "or more"),
    ("or lower", "or higher"),
    ("or fewer", "or more"),
    ("more than", "at least"),
    ("higher than", "at least"),
    ("greater than", "at least"),
    ("less than", "at most"),
    ("lower than", "at most"),
    ("fewer than", "at most"),
    ("at least", "more than"),
    ("at least", "at most"),
    ("at most", "less than"),
    ("at most", "at least"),
    ("at best", "at worst"),
    ("at worst", "at best"),
    ("exactly", "at least"),
];

/// A clause or another line, as the places of its words in the rule's text.
struct Statement<'r> {
    rule: &'r Rule,
    words: Vec<Range<usize>>,
}

pub fn edits(rule: &Rule) -> Vec<Edit> {
    let (mut all, mut words, mut at, mut is_in_a_table) = (Vec::new(), Vec::new(), 0, false);
    let mut lines = rule.text().split_inclusive('\n');
    at += lines.next().map_or(0, str::len);
    for line in lines {
        let (start, plain) = (at, line.trim().to_lowercase());
        at += line.len();
        if words.is_empty() && HEADINGS.iter().any(|word| plain.starts_with(word)) {
            is_in_a_table |= plain.starts_with("table ");
            continue;
        }
        words.extend(split(line).map(|word| start + word.start..start + word.end));
        let mut statement = Statement { rule, words };
        let last = statement.words.len().checked_sub(1);
        if last.is_some_and(|last| !statement.is_any(last, &[",", ":", "and", "or"])) {
            statement.edit(is_in_a_table, &mut all);
            statement.words.clear();
        }
        words = statement.words;
    }
    all.retain(|edit| edit.was != edit.now);
    all
}

/// The words and signs of a line, up to any comment. A name in quotes is one word.
fn split(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (before, rest) = (&line[..at], line[at..].trim_start());
        let (start, first) =
            (line.len() - rest.len(), rest.chars().next().filter(|&first| first != '#')?);
        let is_inches =
            start == at && before.ends_with(|last: char| last.is_ascii_digit() || last == 'X');
        let is_outside = |letter: char| match first.is_ascii_digit() {
            true => !letter.is_alphanumeric(),
            false => !letter.is_alphanumeric() && !"'-".contains(letter),
        };
        let length = match first {
            '"' if !is_inches => rest[1..].find('"').map(|end| end + 2),
            _ if first.is_alphanumeric() => rest.find(is_outside).or(Some(rest.len())),
            _ => None,
        };
        let mut word = &rest[..length.unwrap_or(first.len_utf8())];
        // In `X-1`, the sign is no hyphen.
        if let Some((name, _)) =
            word.rsplit_once('-').filter(|parts| first != '"' && parts.1.parse::<u32>().is_ok())
        {
            word = name;
        }
        at = start + word.len();
        Some(start..at)
    })
}

impl Statement<'_> {
    fn word(&self, index: usize) -> &str {
        self.words.get(index).map_or("", |word| &self.rule.text()[word.clone()])
    }

    fn is_any(&self, index: usize, words: &[&str]) -> bool {
        words.iter().any(|word| self.word(index).eq_ignore_ascii_case(word))
    }

    fn has(&self, index: usize, phrase: &str) -> bool {
        phrase.split(' ').zip(index..).all(|(word, at)| self.is_any(at, &[word]))
    }

    /// Puts other words in place of some.
    fn with(&self, kind: EditKind, words: Range<usize>, new: &str) -> Edit {
        let (text, span) =
            (self.rule.text(), self.words[words.start].start..self.words[words.end - 1].end);
        let (start, end) = (self.words[0].start, self.words[self.words.len() - 1].end);
        let flat = |text: &str| {
            let lines = text.lines().filter_map(|line| Some(&line[..split(line).last()?.end]));
            let words: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
            words.join(" ").replace(" ,", ",").replace(" :", ":")
        };
        let (before, after) = (&text[start..span.start], &text[span.end..end]);
        let now = flat(&[before, new, after].concat());
        Edit {
            kind,
            line: self.rule.line + text[..span.start].matches('\n').count() as u32,
            was: flat(&text[start..end]),
            text: [&text[..start], &now, &text[end..]].concat(),
            now,
        }
    }

    fn edit(&self, is_in_a_table: bool, all: &mut Vec<Edit>) {
        let length = self.words.len();
        let colon = (0..length).find(|&at| self.word(at) == ":").unwrap_or(length);
        let is_a_cell = |at: usize| {
            !self.word(at).contains(char::is_alphabetic) || self.is_any(at, &["none", "never"])
        };
        if is_in_a_table && colon < length && (colon..length).all(is_a_cell) {
            return self.numbers(EditKind::Cell, colon..length, all);
        }
        self.numbers(EditKind::Number, 0..length, all);
        if self.has(0, "counter") || self.has(0, "X is") {
            return;
        }
        self.comparisons(colon, all);
        self.conditions(colon, all);
        all.push(self.with(EditKind::Clause, 0..length, ""));
    }

    fn numbers(&self, kind: EditKind, words: Range<usize>, all: &mut Vec<Edit>) {
        for at in words {
            let others = match self.word(at).parse::<u32>() {
                Ok(number) => [number.checked_add(1), number.checked_sub(1)]
                    .into_iter()
                    .flatten()
                    .map(|other| other.to_string())
                    .collect(),
                Err(_) if self.has(at, "once") => vec!["twice".to_owned()],
                Err(_) if self.has(at, "twice a") => vec!["once".to_owned(), "3 times".to_owned()],
                Err(_) => Vec::new(),
            };
            all.extend(others.iter().map(|other| self.with(kind, at..at + 1, other)));
        }
    }

    fn comparisons(&self, colon: usize, all: &mut Vec<Edit>) {
        for at in 0..self.words.len() {
            for (old, new) in COMPARISONS.into_iter().filter(|pair| self.has(at, pair.0)) {
                all.push(self.with(EditKind::Comparison, at..at + old.split(' ').count(), new));
            }
            let is_a_number = self.word(at).parse::<u32>().is_ok() || self.word(at) == "X";
            if !(1..colon).contains(&at) || !is_a_number || !self.has(at - 1, "is") {
                continue;
            }
            let next = at + 1;
            if self.word(next) == "+" && self.ends_a_test(next + 1) {
                all.push(self.with(EditKind::Comparison, next..next + 1, " or less"));
            } else if self.ends_a_test(next) {
                let wider = format!(
                    "{} or {}",
                    self.word(at),
                    if self.word(at) == "6" { "less" } else { "more" }
                );
                all.push(self.with(EditKind::Comparison, at..next, &wider));
            }
        }
    }

    fn is_an_alternative(&self, at: usize) -> bool {
        self.has(at, "or") && !COMPARISONS.iter().any(|pair| self.has(at, pair.0))
    }

    fn ends_a_condition(&self, at: usize) -> bool {
        self.is_any(at, &["", ",", ":", "and", "if", "unless", "but"])
    }

    fn ends_a_test(&self, at: usize) -> bool {
        self.ends_a_condition(at) || self.is_an_alternative(at)
    }

    fn conditions(&self, colon: usize, all: &mut Vec<Edit>) {
        let mut drop =
            |words: Range<usize>, new| all.push(self.with(EditKind::Condition, words, new));
        let starts =
            |at: &usize| self.is_any(*at, &["if", "unless", "and"]) && !self.has(at + 1, "if");
        for start in (0..colon).filter(starts) {
            let end = (start + 1..).find(|&at| self.ends_a_condition(at)).unwrap_or(colon);
            match (self.has(start, "and"), self.has(end, "and")) {
                (true, _) => drop(start..end, ""),
                (false, true) => drop(start + 1..end + 1, ""),
                (false, false) if start > 0 && self.word(start - 1) == "," => {
                    drop(start - 1..end, "")
                }
                (false, false) => drop(start..end, "always"),
            }
            let joints: Vec<usize> =
                (start..end).filter(|&at| self.is_an_alternative(at)).collect();
            let ends = || joints.iter().skip(1).copied().chain([end]);
            joints.iter().zip(ends()).for_each(|(&joint, end)| drop(joint..end, ""));
            if let Some((&joint, second)) = joints.first().zip(ends().next()) {
                // In `the target is A or B`, B keeps the subject.
                let verb = |words: Range<usize>| {
                    words.rev().find(|&at| self.is_any(at, &["is", "isn't", "are", "has", "lacks"]))
                };
                let shared = verb(start..joint).filter(|_| verb(joint..second).is_none());
                drop(shared.unwrap_or(start) + 1..joint + 1, "");
            }
        }
    }
}
