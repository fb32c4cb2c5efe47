//! What players can be ranked by.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};

const SOFT: &str = "soft.";

/// One column of the standings. More is always better.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
#[non_exhaustive]
pub enum Criterion {
    Points,
    GamePoints,
    Margin,
    VictoryPoints,
    Wins,
    HeadToHead,
    OpponentPoints,
    OpponentAverage,
    OpponentWinRate,
    ExtendedOpponentPoints,
    ExtendedOpponentAverage,
    Lot,
    /// By its name.
    Soft(String),
}

impl Criterion {
    const BUILT_IN: [Criterion; 12] = {
        use Criterion::*;
        [
            Points,
            GamePoints,
            Margin,
            VictoryPoints,
            Wins,
            HeadToHead,
            OpponentPoints,
            OpponentAverage,
            OpponentWinRate,
            ExtendedOpponentPoints,
            ExtendedOpponentAverage,
            Lot,
        ]
    };

    /// As a column is headed for people.
    pub fn heading(&self) -> &str {
        self.words().0
    }

    pub fn meaning(&self) -> &'static str {
        self.words().1
    }

    fn words(&self) -> (&str, &'static str) {
        use Criterion::*;
        match self {
            Points => ("points", "event points, with any adjustments and soft scores"),
            GamePoints => ("game-points", "event points, with any adjustments but no soft score"),
            Soft(name) => (name, "a soft score"),
            Margin => ("margin", "the sum of the player's score differences"),
            VictoryPoints => ("victory-points", "the sum of the player's own scores"),
            Wins => ("wins", "games won, byes included"),
            HeadToHead => (
                "head-to-head",
                "wins, and half for draws, among the players who are level so far, if all of them met",
            ),
            OpponentPoints => ("opponent-points", "the sum of the opponents' points from games"),
            OpponentAverage => (
                "opponent-average",
                "the mean of the opponents' points from games, for each round they played",
            ),
            OpponentWinRate => (
                "opponent-win-rate",
                "the mean of the opponents' win rates, with a draw as half and a floor under each",
            ),
            ExtendedOpponentPoints => {
                ("extended-opponent-points", "the sum of the opponents' opponent-points")
            }
            ExtendedOpponentAverage => {
                ("extended-opponent-average", "the mean of the opponents' opponent-average")
            }
            Lot => ("lot", "a number drawn from the event's lot-seed and the player's id"),
        }
    }
}

/// As it is written in `rank-by`.
impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if matches!(self, Criterion::Soft(_)) { SOFT } else { "" };
        write!(f, "{prefix}{}", self.heading())
    }
}

impl From<Criterion> for String {
    fn from(criterion: Criterion) -> String {
        criterion.to_string()
    }
}

impl<'de> Deserialize<'de> for Criterion {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Criterion, D::Error> {
        from.deserialize_str(Written)
    }
}

struct Written;

impl de::Visitor<'_> for Written {
    type Value = Criterion;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tie-break's name in quotes")
    }

    fn visit_str<E: de::Error>(self, written: &str) -> Result<Criterion, E> {
        if let Some(name) = written.strip_prefix(SOFT) {
            return Ok(Criterion::Soft(name.to_owned()));
        }
        let name = if written == "score" { "victory-points" } else { written };
        Criterion::BUILT_IN.into_iter().find(|known| known.heading() == name).ok_or_else(|| {
            let known = Criterion::BUILT_IN.map(String::from).join(", ");
            E::custom(format!(
                "there is no tie-break `{written}`: write one of {known}, or {SOFT}NAME"
            ))
        })
    }
}
