//! One table of one round.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::Fraction;

/// A game or a bye.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    pub round: u32,
    /// In a cut, the places left in the bracket: 2 in the final.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<u32>,
    /// Whether it is still to be played.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub waiting: bool,
    /// One for a bye, and otherwise two.
    pub sides: Vec<Side>,
    /// `None` when only the result was reported.
    pub game: Option<Box<GameFile>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Side {
    pub player: String,
    /// As stated, before the event's adjustments.
    pub score: Option<i64>,
    pub conceded: bool,
    /// What the `winner` column says, where the scores alone wouldn't.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declared: Option<Outcome>,
    /// The event points that it earned; `None` while the result is missing, and in a cut.
    pub points: Option<Fraction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Won,
    Drawn,
    Lost,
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
    /// The player who answers for each breach, and for each query; `None` where nobody does.
    #[serde(default)]
    pub breaches: Vec<Option<String>>,
    #[serde(default)]
    pub queries: Vec<Option<String>>,
    #[serde(default)]
    pub rulings: Vec<Ruling>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Ruling {
    pub line: u32,
    pub by: String,
    pub text: String,
    /// Whether a listed judge signed it, or the organiser vouches for it.
    pub counts: bool,
    /// The player that it takes victory points from.
    pub penalised: Option<String>,
}

impl Outcome {
    pub(crate) fn ordering(self) -> Ordering {
        match self {
            Outcome::Won => Ordering::Greater,
            Outcome::Drawn => Ordering::Equal,
            Outcome::Lost => Ordering::Less,
        }
    }
}

impl Side {
    pub(crate) fn new(player: String, score: Option<i64>, conceded: bool) -> Side {
        Side { player, score, conceded, ..Side::default() }
    }

    /// The score, with any concession or named result; empty if there is none of them.
    pub fn stated(&self) -> String {
        let how = match self.declared {
            _ if self.conceded => "conceded",
            Some(Outcome::Won) => "won",
            Some(Outcome::Drawn) => "drew",
            _ => "",
        };
        match (self.score, how) {
            (Some(score), "") => score.to_string(),
            (Some(score), _) => format!("{score} ({how})"),
            (None, _) => how.to_owned(),
        }
    }
}

impl Pairing {
    pub fn is_bye(&self) -> bool {
        self.sides.len() == 1
    }

    pub fn has_result(&self) -> bool {
        !self.waiting
            && (self.is_bye()
                || self.sides.iter().any(|side| side.conceded || side.declared.is_some())
                || self.sides.iter().all(|side| side.score.is_some()))
    }

    /// Whether no play was logged, so that there is nothing to replay.
    pub fn is_result_only(&self) -> bool {
        !self.is_bye()
            && self.has_result()
            && self.game.as_ref().is_none_or(|game| game.actions == 0)
    }

    pub fn players(&self) -> impl Iterator<Item = &str> + Clone {
        self.sides.iter().map(|side| side.player.as_str())
    }

    /// Its round, as people call it.
    pub fn title(&self) -> String {
        crate::title(self.round, self.stage)
    }

    pub(crate) fn side(&self, player: &str) -> Option<&Side> {
        self.sides.iter().find(|side| side.player == player)
    }

    /// Who meets, in whichever order they were written.
    pub(crate) fn meeting(&self) -> Vec<String> {
        meeting(self.players())
    }

    /// Forgets a named result that the scores or a concession give anyway, so that a penalty can
    /// still change it.
    pub(crate) fn drop_plain_declaration(&mut self) {
        let [one, other] = &mut self.sides[..] else { return };
        let by_score = one.score.zip(other.score).map(|(own, other)| own.cmp(&other));
        if one.conceded || other.conceded || by_score == one.declared.map(Outcome::ordering) {
            (one.declared, other.declared) = (None, None);
        }
    }
}

pub(crate) fn meeting(players: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    let mut players: Vec<String> = players.into_iter().map(Into::into).collect();
    players.sort();
    players
}

/// "ada v bo", or "a bye for ada".
pub fn versus(players: &[String]) -> String {
    match players {
        [alone] => format!("a bye for {alone}"),
        _ => players.join(" v "),
    }
}

impl fmt::Display for Pairing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |side: &Side| format!("{} {}", side.player, side.stated()).trim_end().to_owned();
        f.write_str(&versus(&self.sides.iter().map(side).collect::<Vec<_>>()))
    }
}
