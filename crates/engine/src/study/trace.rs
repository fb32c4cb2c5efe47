//! What the rules make of one action, in words, and how two such accounts differ.

use std::borrow::Cow;
use std::fmt;

use crate::report::FindingKind;

/// How an action, or a game, differs under other rules. Those past `Route` change play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    #[default]
    Same,
    /// Other steps lead to the same table.
    Route,
    /// The same dice leave another table.
    Outcome,
    /// The action is allowed under only one, or is held to another limit.
    Legality,
    /// It needs dice that nobody rolled, or faces that nobody wrote down.
    Undetermined,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["same", "route", "outcome", "legality", "undetermined"][*self as usize])
    }
}

/// What an entry of a trace says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark {
    /// A core rule applied.
    Step,
    /// A special rule took effect.
    Fired,
    /// A special rule was in play and did nothing.
    Idle,
    /// A pool is a count, which holds only for the score that it was made against.
    Count,
    /// The rules forbid the action.
    Barred,
    /// The rest can't be derived from the log. No step follows.
    Lacks,
    /// It took one of several values that the log allows.
    Open,
    /// It supposed something that the log doesn't say.
    Assumes,
    /// No rule asks for a pool.
    Unused,
    /// A change to the table.
    Leaves,
    /// A number that the action was held to, or a row of a table.
    Limit,
    /// An effect that a rule had in its tests.
    Gives,
    /// A question whose other answer would change what a rule does in its tests.
    Hinges,
    /// A type or a rule that a rule adds to a set-up line.
    Makes,
    /// A digest of one rule's steps, in the cases next to an action or in a rule's tests.
    Digest,
    /// A digest of what those cases forbid, and of the tables that they leave.
    Results,
    Breach,
    Query,
    Unchecked,
    Waived,
}

impl Mark {
    const WORDS: [(Mark, &str); 20] = [
        (Mark::Step, "step"),
        (Mark::Fired, "fired"),
        (Mark::Idle, "idle"),
        (Mark::Count, "count"),
        (Mark::Barred, "barred"),
        (Mark::Lacks, "lacks"),
        (Mark::Open, "open"),
        (Mark::Assumes, "assumes"),
        (Mark::Unused, "unused"),
        (Mark::Leaves, "leaves"),
        (Mark::Limit, "limit"),
        (Mark::Gives, "gives"),
        (Mark::Hinges, "hinges"),
        (Mark::Makes, "makes"),
        (Mark::Digest, "digest"),
        (Mark::Results, "results"),
        (Mark::Breach, "breach"),
        (Mark::Query, "query"),
        (Mark::Unchecked, "unchecked"),
        (Mark::Waived, "waived"),
    ];

    pub fn word(self) -> &'static str {
        Mark::WORDS[self as usize].1
    }

    pub fn of_word(word: &str) -> Option<Mark> {
        Mark::WORDS.iter().find(|it| it.1 == word).map(|it| it.0)
    }

    pub(super) fn of(kind: FindingKind) -> Mark {
        match kind {
            FindingKind::Breach => Mark::Breach,
            FindingKind::Query => Mark::Query,
            FindingKind::Unchecked => Mark::Unchecked,
            FindingKind::Waived => Mark::Waived,
        }
    }

    /// Whether it is of what the rules allow, and not of how the action was played.
    pub fn is_allowance(self) -> bool {
        (Mark::Limit..=Mark::Results).contains(&self)
    }

    pub fn is_finding(self) -> bool {
        self >= Mark::Breach
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    pub mark: Mark,
    /// Empty for a change to the table.
    pub rule: Cow<'static, str>,
    pub text: String,
}

impl Entry {
    /// Its text ends in the digits.
    pub fn digest(rule: &str, digits: &str) -> Entry {
        let text = format!("the steps of {rule} in the cases come to {digits}");
        Entry { mark: Mark::Digest, rule: rule.to_owned().into(), text }
    }
}

/// One action as the rules derive it from its dice, whatever the players said came of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    pub line: u32,
    pub entries: Vec<Entry>,
}

impl Trace {
    pub fn marked(&self, mark: Mark) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |it| it.mark == mark)
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.marked(mark).next().is_some()
    }

    /// Ends this trace at the first count that `old` made against another score, as all that
    /// follows would be invented.
    pub fn distrust_counts(&mut self, old: &Trace) {
        let has_moved = old.marked(Mark::Count).any(|count| !self.entries.contains(count));
        let is_stale =
            |entry: &Entry| has_moved && entry.mark == Mark::Count && !old.entries.contains(entry);
        let Some(at) = self.entries.iter().position(is_stale) else { return };
        self.entries.truncate(at + 1);
        let text = "the score has changed, and the log doesn't give the faces".to_owned();
        self.entries.push(Entry { mark: Mark::Lacks, rule: self.entries[at].rule.clone(), text });
    }

    /// Whether two traces differ in no more than what the rules allow.
    fn is_played_as(&self, other: &Trace) -> bool {
        let is_played = |entry: &&Entry| !entry.mark.is_allowance();
        self.entries.iter().filter(is_played).eq(other.entries.iter().filter(is_played))
    }

    /// How this trace differs from an older one of the same action.
    pub fn class(&self, old: &Trace) -> Class {
        let differ = |mark: Mark| !self.marked(mark).eq(old.marked(mark));
        let either = |mark: Mark| self.has(mark) || old.has(mark);
        let only_one = |mark: Mark| self.has(mark) != old.has(mark);
        let allowances = [Mark::Limit, Mark::Gives, Mark::Hinges, Mark::Results];
        let by_allowance =
            if allowances.into_iter().any(differ) { Class::Legality } else { Class::Route };
        if self.entries == old.entries {
            Class::Same
        } else if only_one(Mark::Barred) {
            Class::Legality
        } else if self.is_played_as(old) {
            by_allowance
        } else if either(Mark::Lacks) || differ(Mark::Leaves) && either(Mark::Open) {
            Class::Undetermined
        } else if differ(Mark::Leaves) {
            Class::Outcome
        } else if [Mark::Breach, Mark::Query, Mark::Waived].into_iter().any(only_one) {
            Class::Legality
        } else if only_one(Mark::Unchecked) {
            Class::Undetermined
        } else {
            by_allowance
        }
    }
}
