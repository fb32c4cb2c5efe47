//! The table: each player's totals, tie-breaks and rank.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::plan::Plan;
use crate::roll::{Roll, folded};
use crate::scoring::Earned;
use crate::{Adjustment, Criterion, Fraction, Pairing};

/// One row of the table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// Players who are level on everything share one, and the next is skipped.
    pub rank: usize,
    pub player: String,
    pub name: Option<String>,
    /// The round after which they left.
    pub dropped: Option<u32>,
    /// Games won, drawn and lost. A bye is won.
    pub record: [usize; 3],
    /// One for each of the event's [columns](crate::Event::columns).
    pub values: Vec<Fraction>,
}

/// A round that a player has a result in.
#[derive(Clone, Debug)]
pub(crate) struct Outing {
    pub round: u32,
    pub opponent: Option<String>,
    pub earned: Earned,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Card {
    pub outings: Vec<Outing>,
    pub adjustments: Vec<Adjustment>,
}

/// Every player's card, by id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cards(pub BTreeMap<String, Card>);

impl Card {
    fn count(&self, result: Ordering) -> usize {
        self.outings.iter().filter(|it| it.earned.result == result).count()
    }

    /// Victory points that an adjustment gives in one round's game, or else outside any.
    fn adjusted(&self, round: Option<u32>) -> i64 {
        let own = self.adjustments.iter().filter(|it| it.round == round);
        own.map(|it| i64::from(it.victory_points)).sum()
    }

    /// Wins, and half for draws, against these opponents.
    fn halves(&self, counts: impl Fn(Option<&str>) -> bool) -> Fraction {
        let games = self.outings.iter().filter(|it| counts(it.opponent.as_deref()));
        Fraction::from(games.map(|it| it.earned.result as i64 + 1).sum::<i64>()).over(2)
    }
}

/// The numbers that a value is made of.
pub(crate) struct Terms {
    /// Each with what it is for.
    pub parts: Vec<(String, Fraction)>,
    pub is_mean: bool,
}

impl Terms {
    pub fn value(&self) -> Fraction {
        let sum: Fraction = self.parts.iter().map(|it| it.1.clone()).sum();
        if self.is_mean { sum.over(self.parts.len()) } else { sum }
    }
}

/// Values that are already worked out, by criterion and player.
pub(crate) type Known = BTreeMap<(&'static str, String), Fraction>;

impl Cards {
    /// Scores every pairing, and gives each side its points.
    pub fn mark(
        plan: &Plan,
        roll: &Roll,
        adjustments: &[Adjustment],
        pairings: &mut [Pairing],
    ) -> Result<Cards, String> {
        let mut cards: BTreeMap<_, _> =
            roll.all().map(|it| (it.id.clone(), Card::default())).collect();
        for adjustment in adjustments {
            cards
                .entry(adjustment.player.clone())
                .or_default()
                .adjustments
                .push(adjustment.clone());
        }
        for pairing in pairings.iter_mut().filter(|it| it.has_result()) {
            let (round, sides) = (pairing.round, pairing.sides.clone());
            let adjusted = |at: usize| cards[&sides[at].player].adjusted(Some(round));
            let changes: Vec<i64> = (0..sides.len()).map(adjusted).collect();
            let score = |at: usize| sides[at].score.unwrap_or(0) + changes[at];
            for (own, other) in [(0, 1), (1, 0)].into_iter().take(sides.len()) {
                let earned = match sides.get(other) {
                    None => {
                        let bye = plan.scoring.bye();
                        Earned {
                            margin: bye.margin + score(own),
                            score: bye.score + score(own),
                            ..bye
                        }
                    }
                    Some(side) if side.conceded || sides[own].conceded => {
                        plan.scoring.concession(score(own), score(other), side.conceded)
                    }
                    Some(_) => plan
                        .scoring
                        .game(score(own), score(other))
                        .map_err(|why| format!("round {round}, {pairing}: {why}"))?,
                };
                pairing.sides[own].points = Some(earned.points.clone());
                let opponent = sides.get(other).map(|it| it.player.clone());
                let card = cards.entry(sides[own].player.clone()).or_default();
                card.outings.push(Outing { round, opponent, earned });
            }
        }
        Ok(Cards(cards))
    }

    fn value(&self, plan: &Plan, by: Criterion, player: &str, known: &mut Known) -> Fraction {
        let key = (by.name(), player.to_owned());
        if let Some(value) = known.get(&key) {
            return value.clone();
        }
        let value = self.terms(plan, by, player, &[], known).value();
        known.insert(key, value.clone());
        value
    }

    /// `level` holds those who are level on everything before this, the player too.
    pub fn terms(
        &self,
        plan: &Plan,
        by: Criterion,
        player: &str,
        level: &[&str],
        known: &mut Known,
    ) -> Terms {
        use Criterion::*;
        let card = &self.0[player];
        let rounds = |of: fn(&Earned) -> Fraction, extra: Fraction| {
            let parts =
                card.outings.iter().map(|it| (format!("round {}", it.round), of(&it.earned)));
            parts.chain((extra != 0.into()).then(|| ("adjustments".to_owned(), extra))).collect()
        };
        let is_mean = matches!(by, OpponentAverage | OpponentWinRate | ExtendedOpponentAverage);
        let opponents = |of: &mut dyn FnMut(&str) -> Fraction| {
            let parts = card.outings.iter().filter_map(|it| match &it.opponent {
                Some(opponent) => Some((opponent.clone(), of(opponent))),
                None => (is_mean && plan.scoring.bye_counts_as_opponent())
                    .then(|| ("a bye".to_owned(), 0.into())),
            });
            parts.collect()
        };
        let mut value = |by, player: &str| self.value(plan, by, player, known);
        let played = |player: &str| self.0[player].outings.len();
        let parts = match by {
            Points => rounds(
                |it| it.points.clone(),
                card.adjustments.iter().map(|it| it.points.clone()).sum(),
            ),
            Margin => rounds(|it| it.margin.into(), card.adjusted(None).into()),
            VictoryPoints => rounds(|it| it.score.into(), card.adjusted(None).into()),
            Wins => rounds(|it| i64::from(it.result.is_gt()).into(), 0.into()),
            HeadToHead if !self.all_met(level) => Vec::new(),
            HeadToHead => {
                let others = level.iter().filter(|&&it| it != player);
                others
                    .map(|&other| (other.to_owned(), card.halves(|it| it == Some(other))))
                    .collect()
            }
            OpponentPoints => opponents(&mut |it| value(Points, it)),
            OpponentAverage => opponents(&mut |it| value(Points, it).over(played(it))),
            OpponentWinRate => opponents(&mut |it| {
                self.0[it].halves(|_| true).over(played(it)).max(plan.scoring.win_rate_floor())
            }),
            ExtendedOpponentPoints => opponents(&mut |it| value(OpponentPoints, it)),
            ExtendedOpponentAverage => opponents(&mut |it| value(OpponentAverage, it)),
            Lot => {
                let text = format!(
                    "{}\n{}\n",
                    plan.lot_seed.as_deref().unwrap_or_default(),
                    folded(player)
                );
                let [a, b, c, d, ..] = *blake3::hash(text.as_bytes()).as_bytes();
                vec![("drawn".to_owned(), i64::from(u32::from_be_bytes([a, b, c, d])).into())]
            }
        };
        Terms { parts, is_mean }
    }

    fn all_met(&self, players: &[&str]) -> bool {
        let met = |a: &str, b| self.0[a].outings.iter().any(|it| it.opponent.as_deref() == Some(b));
        players.iter().all(|&a| players.iter().all(|&b| a == b || met(a, b)))
    }

    pub fn standings(&self, plan: &Plan, roll: &Roll) -> Vec<Standing> {
        let rows = roll.all().map(|it| Standing {
            rank: 1,
            player: it.id.clone(),
            name: it.name.clone(),
            dropped: it.dropped,
            record: [Ordering::Greater, Ordering::Equal, Ordering::Less]
                .map(|result| self.0[&it.id].count(result)),
            values: Vec::new(),
        });
        let (mut rows, mut known): (Vec<Standing>, _) = (rows.collect(), Known::new());
        for (index, by) in plan.columns().into_iter().enumerate() {
            for level in rows.chunk_by_mut(|a, b| a.rank == b.rank) {
                let players: Vec<&str> = level.iter().map(|it| it.player.as_str()).collect();
                let values =
                    players.iter().map(|it| self.terms(plan, by, it, &players, &mut known).value());
                let values: Vec<Fraction> = values.collect();
                level.iter_mut().zip(values).for_each(|(row, value)| row.values.push(value));
                if index < plan.rank_by().len() {
                    part(level);
                }
            }
        }
        rows
    }
}

/// Ranks players who were level by their newest value.
fn part(level: &mut [Standing]) {
    level.sort_by(|a, b| b.values.last().cmp(&a.values.last()));
    for at in 1..level.len() {
        let still_level = level[at].values.last() == level[at - 1].values.last();
        level[at].rank = if still_level { level[at - 1].rank } else { level[0].rank + at };
    }
}
