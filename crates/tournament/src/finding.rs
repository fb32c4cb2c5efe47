//! What is odd or wrong about an event.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How much a finding matters; the greatest decides the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Gravity {
    /// Worth knowing, such as an exception that the organiser recorded.
    Note,
    Warning,
    /// The results can't all be true, or aren't this event's.
    Conflict,
    Unreadable,
    /// A hash or a signature is wrong or missing.
    Tampered,
}

/// One thing that an organiser or a reader should know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    pub gravity: Gravity,
    /// A permanent name, such as `rematch`.
    pub kind: &'static str,
    pub round: Option<u32>,
    /// The places left in the bracket, if the round is in a cut.
    #[serde(skip)]
    pub(crate) stage: Option<u32>,
    pub players: Vec<String>,
    /// The file that it is in, and perhaps the line.
    pub place: Option<String>,
    pub message: String,
}

impl Finding {
    pub fn new(gravity: Gravity, kind: &'static str, message: impl Into<String>) -> Finding {
        let message = message.into();
        Finding {
            gravity,
            kind,
            round: None,
            stage: None,
            players: Vec::new(),
            place: None,
            message,
        }
    }

    /// Its round, as people call it.
    pub fn title(&self) -> Option<String> {
        self.round.map(|round| crate::title(round, self.stage))
    }

    pub fn at(self, place: impl Into<String>) -> Finding {
        Finding { place: Some(place.into()), ..self }
    }

    pub(crate) fn about<'a>(
        self,
        round: u32,
        players: impl IntoIterator<Item = &'a str>,
    ) -> Finding {
        let players = players.into_iter().map(str::to_owned).collect();
        Finding { round: Some(round), players, ..self }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.gravity {
            Gravity::Note => "note: ",
            Gravity::Warning => "warning: ",
            _ => "error: ",
        })?;
        self.place.iter().try_for_each(|place| write!(f, "{place}: "))?;
        self.title().iter().try_for_each(|round| write!(f, "{}: ", round.to_lowercase()))?;
        write!(f, "{} [{}]", self.message, self.kind)
    }
}

/// The first few of many things, and how many more there are.
pub(crate) fn abridged(mut all: Vec<String>, most: usize) -> Vec<String> {
    let more = all.split_off(all.len().min(most)).len();
    all.extend((more > 0).then(|| format!("and {more} more")));
    all
}
