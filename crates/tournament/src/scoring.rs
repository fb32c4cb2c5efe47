//! From a game's scores to event points.

use std::cmp::Ordering;

use serde::Deserialize;

use crate::Fraction;

/// The `[scoring]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Scoring {
    bands: Vec<Band>,
    win: Option<Fraction>,
    draw: Option<Fraction>,
    loss: Option<Fraction>,
    bye: Bye,
    concession: Concession,
    win_rate_floor: Option<Fraction>,
    /// The most that a player can score in one game.
    pub max_score: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Band {
    margin: u32,
    winner: Fraction,
    loser: Fraction,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Bye {
    points: Option<Fraction>,
    margin: i32,
    #[serde(alias = "score")]
    victory_points: i32,
    /// Whether a bye is an opponent with nothing, where a mean is taken.
    counts_as_opponent: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Concession {
    #[serde(alias = "points")]
    winner: Option<Fraction>,
    loser: Option<Fraction>,
    margin: Option<u32>,
    #[serde(alias = "score")]
    victory_points: Option<i32>,
}

/// What one player takes from one round.
#[derive(Clone, Debug)]
pub(crate) struct Earned {
    pub points: Fraction,
    pub margin: i64,
    pub score: i64,
    /// Greater for a win.
    pub result: Ordering,
}

impl Scoring {
    /// Turns `win`, `draw` and `loss` into bands. Gives the margins of rows that can't be reached.
    pub fn settle(&mut self) -> Result<Vec<u32>, &'static str> {
        let short = [self.win.take(), self.draw.take(), self.loss.take()];
        if self.bands.is_empty() {
            let [win, draw, loss] = short;
            let (draw, loser) = (draw.unwrap_or(1.into()), loss.unwrap_or(0.into()));
            self.bands.push(Band { margin: 1, winner: win.unwrap_or(3.into()), loser });
            self.bands.push(Band { margin: 0, winner: draw.clone(), loser: draw });
        } else if short.iter().any(Option::is_some) {
            return Err("give `bands`, or `win`, `draw` and `loss`, but not both");
        }
        let mut least = u32::MAX;
        let hidden = self.bands.iter().map(|it| it.margin).filter(|&margin| {
            let above = least;
            least = least.min(margin);
            margin >= above
        });
        Ok(hidden.collect())
    }

    fn best(&self) -> Band {
        let best = self.bands.iter().max_by_key(|it| it.margin);
        best.cloned().unwrap_or(Band { margin: 0, winner: 0.into(), loser: 0.into() })
    }

    pub fn bye(&self) -> Earned {
        let points = self.bye.points.clone().unwrap_or(self.best().winner);
        let (margin, score) = (self.bye.margin.into(), self.bye.victory_points.into());
        Earned { points, margin, score, result: Ordering::Greater }
    }

    pub fn bye_counts_as_opponent(&self) -> bool {
        self.bye.counts_as_opponent
    }

    pub fn win_rate_floor(&self) -> Fraction {
        self.win_rate_floor.clone().unwrap_or(Fraction::from(33).over(100))
    }

    /// A game that was played out. One in a band that gives both the same is a draw.
    pub fn game(&self, own: i64, other: i64) -> Result<Earned, String> {
        let margin = own - other;
        let band = self.bands.iter().find(|it| margin.abs() >= i64::from(it.margin));
        let Band { winner, loser, .. } =
            band.ok_or_else(|| format!("no band takes a margin of {}", margin.abs()))?;
        let result = if winner == loser { Ordering::Equal } else { margin.cmp(&0) };
        if margin == 0 && winner != loser {
            return Err("a draw has no winner, so its band must give both the same".to_owned());
        }
        let points = if margin < 0 { loser } else { winner }.clone();
        Ok(Earned { points, margin, score: own, result })
    }

    /// A game whose result was named. Where the scores don't give it, it is by the narrowest margin.
    pub fn declared(&self, own: i64, other: i64, result: Ordering) -> Result<Earned, String> {
        if let Some(earned) = self.game(own, other).ok().filter(|earned| earned.result == result) {
            return Ok(earned);
        }
        let fitting =
            self.bands.iter().filter(|band| (band.winner == band.loser) == result.is_eq());
        let band = fitting.min_by_key(|band| band.margin).ok_or("no band gives that result")?;
        let points = if result.is_lt() { &band.loser } else { &band.winner }.clone();
        let margin = if (own - other).cmp(&0) == result.reverse() && result.is_ne() {
            0
        } else {
            own - other
        };
        Ok(Earned { points, margin, score: own, result })
    }

    /// A game that one side gave up, with whatever scores were stated.
    pub fn concession(&self, own: i64, other: i64, won: bool) -> Earned {
        let Concession { winner, loser, margin, victory_points } = self.concession.clone();
        let lead = if won { own - other } else { other - own };
        let margin = margin.map_or(lead.max(0), i64::from);
        if won {
            let score = victory_points.map_or(own, i64::from);
            let points = winner.unwrap_or(self.best().winner);
            return Earned { points, margin, score, result: Ordering::Greater };
        }
        let points = loser.unwrap_or(self.best().loser);
        Earned { points, margin: -margin, score: own, result: Ordering::Less }
    }

    /// Each kind of result, and what it scores.
    pub fn in_words(&self) -> Vec<(String, String)> {
        let both = |a: &Fraction, b: &Fraction| format!("{} – {}", a.decimal(4), b.decimal(4));
        let mut above = None;
        let bands = self.bands.iter().map(|band| {
            let when = match (band.margin, above.replace(band.margin)) {
                (0, Some(1)) => "Level scores".to_owned(),
                (from, Some(next)) if next > from => format!("Margin of {from} to {}", next - 1),
                (from, _) => format!("Margin of {from} or more"),
            };
            (when, both(&band.winner, &band.loser))
        });
        let mut rows: Vec<_> = bands.collect();
        let ([won, lost], bye) = ([true, false].map(|it| self.concession(0, 0, it)), self.bye());
        let and = |what: &str, value: Option<i64>| {
            value.map(|value| format!(", and {what} of {value}")).unwrap_or_default()
        };
        let Concession { margin, victory_points, .. } = self.concession;
        let conceded = both(&won.points, &lost.points)
            + &and("a margin", margin.map(i64::from))
            + &and("a score", victory_points.map(i64::from));
        let unopposed = bye.points.decimal(4)
            + &and("a margin", Some(bye.margin))
            + &and("a score", Some(bye.score).filter(|&score| score != 0))
            + if self.bye.counts_as_opponent { "; it counts as an opponent" } else { "" };
        rows.extend([("Concession".into(), conceded), ("Bye".into(), unopposed)]);
        rows.extend(
            self.win_rate_floor.iter().map(|floor| ("Least win rate".into(), floor.to_string())),
        );
        rows
    }
}
