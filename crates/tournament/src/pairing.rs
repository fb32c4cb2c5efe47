//! One table of one round.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Fraction;

/// A game or a bye.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    pub round: u32,
    /// One for a bye, and otherwise two.
    pub sides: Vec<Side>,
    /// `None` when only the result was reported.
    pub game: Option<GameFile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Side {
    pub player: String,
    /// As stated, before the event's adjustments.
    pub score: Option<i64>,
    pub conceded: bool,
    /// The event points that it earned; `None` while the result is missing.
    pub points: Option<Fraction>,
}

/// A sealed game, and what replaying it showed.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct GameFile {
    /// Its path in the published site.
    pub file: String,
    pub head: String,
    pub verdict: String,
    /// Actions of play, and those of them with nothing unchecked.
    pub actions: usize,
    pub checked: usize,
    /// Those who signed it with the key that the event lists for them.
    pub signed: Vec<String>,
}

impl Side {
    pub(crate) fn new(player: String, score: Option<i64>, conceded: bool) -> Side {
        Side { player, score, conceded, points: None }
    }

    /// The score, or `conceded`, or both; empty if there is neither.
    pub fn stated(&self) -> String {
        match (self.score, self.conceded) {
            (Some(score), true) => format!("{score} (conceded)"),
            (None, true) => "conceded".to_owned(),
            (score, false) => score.map(|it| it.to_string()).unwrap_or_default(),
        }
    }
}

impl Pairing {
    pub fn is_bye(&self) -> bool {
        self.sides.len() == 1
    }

    pub fn has_result(&self) -> bool {
        self.is_bye()
            || self.sides.iter().any(|it| it.conceded)
            || self.sides.iter().all(|it| it.score.is_some())
    }

    /// Whether no play was logged, so that there is nothing to replay.
    pub fn is_result_only(&self) -> bool {
        !self.is_bye() && self.has_result() && self.game.as_ref().is_none_or(|it| it.actions == 0)
    }

    pub(crate) fn players(&self) -> impl Iterator<Item = &str> + Clone {
        self.sides.iter().map(|it| it.player.as_str())
    }

    pub(crate) fn side(&self, player: &str) -> Option<&Side> {
        self.sides.iter().find(|it| it.player == player)
    }

    /// Who meets when, in whichever order they were written.
    pub(crate) fn meeting(&self) -> (u32, Vec<String>) {
        let mut players: Vec<String> = self.players().map(str::to_owned).collect();
        players.sort();
        (self.round, players)
    }
}

impl fmt::Display for Pairing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |it: &Side| format!("{} {}", it.player, it.stated()).trim_end().to_owned();
        match &self.sides[..] {
            [alone] => write!(f, "a bye for {}", alone.player),
            sides => f.write_str(&sides.iter().map(side).collect::<Vec<_>>().join(" v ")),
        }
    }
}
