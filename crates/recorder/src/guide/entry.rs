//! An action while the players are still entering it. It is plain data, so it can be stored.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Entry {
    pub start: Start,
    pub answers: Vec<Answer>,
    /// Seeded dice are logged as they are rolled, and so is whatever led to them.
    pub logged: Option<Logged>,
}

/// How much of an entry is in the log already.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Logged {
    /// The action's own.
    pub line: u32,
    /// The last section that has been opened.
    pub section: usize,
    pub answers: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind")]
pub enum Start {
    /// One of the game's offers, by its label.
    Offer {
        label: String,
        unit: Option<String>,
    },
    /// An action in the notation, with any lines under it.
    Typed {
        text: String,
    },
    /// Play that Provost doesn't model, in the players' words.
    Other {
        text: String,
    },
    Score {
        player: String,
        points: i32,
    },
    Result {
        scores: Vec<Share>,
        ending: Ending,
    },
    /// `by` is a judge, or every player.
    Ruling {
        ruling: Ruling,
        by: Vec<String>,
        why: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind")]
pub enum Ending {
    PlayedOut,
    Time,
    Conceded { player: String },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind")]
pub enum Ruling {
    Stand { line: u32 },
    Rewind { line: u32 },
    Penalty { player: String, points: i32 },
}

/// A number for a unit or a player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Share {
    pub name: String,
    pub number: i32,
}

/// Where a detail goes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Spot {
    pub heading: String,
    pub section: usize,
}

/// Weapons of one kind. With no count, it is all that the unit has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Group {
    pub name: String,
    pub count: Option<i32>,
}

/// Where two answer one question about the action's own line, the later counts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind")]
pub enum Answer {
    /// For one of the things that follow the verb.
    Words {
        slot: usize,
        words: Vec<String>,
    },
    Weapons {
        groups: Vec<Group>,
    },
    Inches {
        inches: i32,
    },
    /// Faces, names or a fact's one value.
    Values {
        spot: Spot,
        values: Vec<String>,
    },
    Count {
        spot: Spot,
        passed: i32,
        of: i32,
    },
    Shares {
        spot: Spot,
        shares: Vec<Share>,
    },
    /// The players leave this out.
    Pass {
        spot: Spot,
    },
    Claims {
        claims: String,
    },
}

impl Answer {
    pub(super) fn is_for(&self, wanted: &Spot) -> bool {
        match self {
            Answer::Values { spot, .. }
            | Answer::Count { spot, .. }
            | Answer::Shares { spot, .. }
            | Answer::Pass { spot } => spot == wanted,
            _ => false,
        }
    }
}

impl Entry {
    pub fn new(start: Start) -> Entry {
        Entry { start, answers: Vec::new(), logged: None }
    }

    pub(super) fn typed(text: String) -> Entry {
        Entry::new(Start::Typed { text })
    }

    pub fn and(mut self, answer: Answer) -> Entry {
        self.answers.push(answer);
        self
    }

    pub(super) fn passes_over(&self, spot: &Spot) -> bool {
        self.answers
            .iter()
            .any(|answer| matches!(answer, Answer::Pass { spot: own } if own == spot))
    }

    pub(super) fn has_claims(&self) -> bool {
        self.answers.iter().any(|answer| matches!(answer, Answer::Claims { .. }))
    }

    pub(super) fn has_details(&self) -> bool {
        let is_detail = |answer: &Answer| {
            matches!(answer, Answer::Values { .. } | Answer::Count { .. } | Answer::Shares { .. })
        };
        self.logged.is_some() || self.answers.iter().any(is_detail)
    }
}

impl Start {
    /// Its lines, unless they hang on answers.
    pub(super) fn lines(&self) -> Vec<String> {
        match self {
            Start::Offer { .. } => Vec::new(),
            Start::Typed { text } => {
                let lines = provost_notation::lines(text).map(str::trim);
                lines.filter(|line| !line.is_empty()).map(str::to_owned).collect()
            }
            Start::Other { text } => vec![format!("other {}", quoted(text))],
            Start::Score { player, points } => vec![format!("score {player} {points}")],
            Start::Result { scores, ending } => {
                let ending = match ending {
                    Ending::PlayedOut => None,
                    Ending::Time => Some("time".to_owned()),
                    Ending::Conceded { player } => Some(format!("concede {player}")),
                };
                let scores = scores.iter().map(|score| format!(" {} {}", score.name, score.number));
                ending
                    .into_iter()
                    .chain([format!("result{}", scores.collect::<String>())])
                    .collect()
            }
            Start::Ruling { ruling, by, why } => {
                let ruling = match ruling {
                    Ruling::Stand { line } => format!("stand @{line}"),
                    Ruling::Rewind { line } => format!("rewind @{line}"),
                    Ruling::Penalty { player, points } => format!("penalty {player} {points}"),
                };
                let by: Vec<String> = by.iter().map(|name| quoted(name)).collect();
                vec![format!("ruling {ruling} by {} {}", by.join(" and "), quoted(why))]
            }
        }
    }
}

/// Any text as one word of the notation.
pub fn quoted(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    format!("\"{}\"", words.join(" ").replace(['"', '“', '”', '„', '«', '»', '″'], "'"))
}
