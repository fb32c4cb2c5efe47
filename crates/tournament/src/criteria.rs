//! What players can be ranked by.

use serde::{Deserialize, Serialize};

/// One column of the standings. More is always better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Criterion {
    Points,
    Margin,
    #[serde(alias = "score")]
    VictoryPoints,
    Wins,
    HeadToHead,
    OpponentPoints,
    OpponentAverage,
    OpponentWinRate,
    ExtendedOpponentPoints,
    ExtendedOpponentAverage,
    Lot,
}

impl Criterion {
    /// As it is written in `rank-by`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn meaning(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        use Criterion::*;
        match self {
            Points => ("points", "event points, with any adjustments"),
            Margin => ("margin", "the sum of the player's score differences"),
            VictoryPoints => ("victory-points", "the sum of the player's own scores"),
            Wins => ("wins", "games won, byes included"),
            HeadToHead => (
                "head-to-head",
                "wins, and half for draws, among the players who are level so far, if all of them met",
            ),
            OpponentPoints => ("opponent-points", "the sum of the opponents' points"),
            OpponentAverage => {
                ("opponent-average", "the mean of the opponents' points for each round they played")
            }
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
