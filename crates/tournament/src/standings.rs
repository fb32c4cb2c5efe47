//! The table: each player's totals, tie-breaks and rank.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::cards::Cards;
use crate::plan::Plan;
use crate::roll::folded;
use crate::scoring::Earned;
use crate::{Criterion, Event, Fraction, Setup};

/// One row of the table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// Players who are level on everything share one, and the next is skipped.
    pub rank: usize,
    pub player: String,
    pub name: Option<String>,
    pub side: Option<String>,
    pub faction: Option<String>,
    pub club: Option<String>,
    /// The path of their list in the published site.
    pub list: Option<String>,
    /// The round after which they left.
    pub dropped: Option<u32>,
    /// Swiss games won, drawn and lost. A bye is won.
    pub record: [usize; 3],
    /// One for each of the event's [columns](crate::Event::columns).
    pub values: Vec<Fraction>,
}

/// The players of one side, faction or club, taken together.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Total {
    /// `side`, `faction` or `club`.
    pub by: &'static str,
    pub name: String,
    pub players: usize,
    pub record: [usize; 3],
    pub points: Fraction,
}

impl Total {
    /// Points a player.
    pub fn mean(&self) -> Fraction {
        self.points.over(self.players)
    }
}

/// What one of the numbers in a value is for.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Round(u32),
    Named(&'a str),
}

/// The numbers that a value is made of.
pub(crate) struct Terms<'a> {
    pub parts: Vec<(Part<'a>, Fraction)>,
    pub is_mean: bool,
}

impl Terms<'_> {
    pub fn value(&self) -> Fraction {
        let sum: Fraction = self.parts.iter().map(|part| part.1.clone()).sum();
        if self.is_mean { sum.over(self.parts.len()) } else { sum }
    }
}

/// What a tie-break reads of each opponent. Soft scores are in none of them.
#[derive(Clone, Copy)]
enum Strength {
    GamePoints,
    WinRate,
    OpponentPoints,
    OpponentAverage,
}

impl Cards {
    fn strength(&self, plan: &Plan, strength: Strength, player: usize) -> Fraction {
        let of = |at: usize| match strength {
            Strength::GamePoints => self.terms(plan, &Criterion::GamePoints, at, &[]).value(),
            Strength::OpponentPoints => {
                self.terms(plan, &Criterion::OpponentPoints, at, &[]).value()
            }
            Strength::OpponentAverage => {
                self.terms(plan, &Criterion::OpponentAverage, at, &[]).value()
            }
            Strength::WinRate => {
                let card = &self.all[at];
                card.halves(|_| true).over(card.outings.len()).max(plan.scoring.win_rate_floor())
            }
        };
        self.known[strength as usize].get_or_init(|| (0..self.all.len()).map(of).collect())[player]
            .clone()
    }

    pub fn game_points(&self, plan: &Plan, player: usize) -> Fraction {
        self.strength(plan, Strength::GamePoints, player)
    }

    /// `rivals` are those whose games with the player count for `head-to-head`.
    pub fn terms<'a>(
        &'a self,
        plan: &'a Plan,
        by: &Criterion,
        player: usize,
        rivals: &[usize],
    ) -> Terms<'a> {
        use Criterion::*;
        let card = &self.all[player];
        let rounds = |of: fn(&Earned) -> Fraction, extra: Fraction| -> Vec<_> {
            let parts =
                card.outings.iter().map(|outing| (Part::Round(outing.round), of(&outing.earned)));
            parts.chain((!extra.is_zero()).then_some((Part::Named("adjustments"), extra))).collect()
        };
        let is_mean = matches!(by, OpponentAverage | OpponentWinRate | ExtendedOpponentAverage);
        let opponents = |strength: Strength, is_by_round: bool| {
            let parts = card.outings.iter().filter_map(|outing| match outing.opponent {
                Some(at) => {
                    let (value, other) = (self.strength(plan, strength, at), &self.all[at]);
                    let value = if is_by_round { value.over(other.outings.len()) } else { value };
                    Some((Part::Named(&other.id), value))
                }
                None => (is_mean && plan.scoring.bye_counts_as_opponent())
                    .then(|| (Part::Named("a bye"), 0.into())),
            });
            parts.collect()
        };
        let parts = match by {
            Points | GamePoints => {
                let adjusted =
                    card.adjustments.iter().map(|adjustment| adjustment.points.clone()).sum();
                let soft = plan.soft.iter().filter(|_| *by == Points).filter_map(|(name, soft)| {
                    let worth = card.soft.get(name)?.times(&soft.weight());
                    (!worth.is_zero()).then_some((Part::Named(name), worth))
                });
                rounds(|earned| earned.points.clone(), adjusted).into_iter().chain(soft).collect()
            }
            Soft(name) => Vec::from_iter(
                card.soft.get(name).map(|score| (Part::Named("awarded"), score.clone())),
            ),
            Margin => rounds(|earned| earned.margin.into(), card.adjusted(None).into()),
            VictoryPoints => rounds(|earned| earned.score.into(), card.adjusted(None).into()),
            Wins => rounds(|earned| i64::from(earned.result.is_gt()).into(), 0.into()),
            HeadToHead => {
                let against = |&at: &usize| {
                    (Part::Named(&self.all[at].id), card.halves(|other| other == Some(at)))
                };
                rivals.iter().filter(|&&at| at != player).map(against).collect()
            }
            OpponentPoints => opponents(Strength::GamePoints, false),
            OpponentAverage => opponents(Strength::GamePoints, true),
            OpponentWinRate => opponents(Strength::WinRate, false),
            ExtendedOpponentPoints => opponents(Strength::OpponentPoints, false),
            ExtendedOpponentAverage => opponents(Strength::OpponentAverage, false),
            Lot => {
                let text = format!(
                    "{}\n{}\n",
                    plan.lot_seed.as_deref().unwrap_or_default(),
                    folded(&card.id)
                );
                let [a, b, c, d, ..] = *blake3::hash(text.as_bytes()).as_bytes();
                vec![(Part::Named("drawn"), i64::from(u32::from_be_bytes([a, b, c, d])).into())]
            }
        };
        Terms { parts, is_mean }
    }

    /// The cards of these players, who are level so far, if `by` is `head-to-head` and each has met
    /// every other.
    pub fn rivals(&self, by: &Criterion, level: &[Standing]) -> Vec<usize> {
        let could_have_met =
            |first: &Standing| self.of(&first.player).outings.len() + 1 >= level.len();
        if *by != Criterion::HeadToHead || !level.first().is_some_and(could_have_met) {
            return Vec::new();
        }
        let places: Vec<usize> = level.iter().map(|row| self.place(&row.player)).collect();
        let met = |one: usize, other| {
            self.all[one].outings.iter().any(|outing| outing.opponent == Some(other))
        };
        let all_met =
            places.iter().all(|&one| places.iter().all(|&other| one == other || met(one, other)));
        if all_met { places } else { Vec::new() }
    }

    pub fn standings(&self, Setup { plan, roll, .. }: &Setup) -> Vec<Standing> {
        let rows = roll.all().zip(&self.all).map(|(entrant, card)| Standing {
            rank: 1,
            player: entrant.id.clone(),
            name: entrant.name.clone(),
            side: entrant.side.clone(),
            faction: entrant.faction.clone(),
            club: entrant.club.clone(),
            list: entrant.list.as_ref().map(|list| list.file.clone()),
            dropped: entrant.dropped,
            record: [Ordering::Greater, Ordering::Equal, Ordering::Less]
                .map(|result| card.count(result)),
            values: Vec::new(),
        });
        let (mut rows, ranking): (Vec<Standing>, _) = (rows.collect(), plan.rank_by().len());
        for (index, by) in plan.columns().iter().enumerate() {
            for level in rows.chunk_by_mut(|one, other| one.rank == other.rank) {
                let rivals = self.rivals(by, level);
                for row in level.iter_mut() {
                    row.values.push(self.terms(plan, by, self.place(&row.player), &rivals).value());
                }
                if index < ranking {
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

impl Event {
    /// The sides, then the factions, then the clubs; of each, the most points first.
    pub fn totals(&self) -> Vec<Total> {
        let points =
            self.columns.iter().position(|by| *by == Criterion::Points).unwrap_or_default();
        let mut totals: BTreeMap<(usize, String), Total> = BTreeMap::new();
        for row in &self.standings {
            let groups = [("side", &row.side), ("faction", &row.faction), ("club", &row.club)];
            for (order, (by, name)) in groups.into_iter().enumerate() {
                let Some(name) = name else { continue };
                let total = totals.entry((order, folded(name)));
                let total =
                    total.or_insert_with(|| Total { by, name: name.clone(), ..Total::default() });
                total.players += 1;
                total.record = std::array::from_fn(|at| total.record[at] + row.record[at]);
                total.points = total.points.clone() + row.values[points].clone();
            }
        }
        let mut totals: Vec<Total> = totals.into_values().collect();
        for kind in totals.chunk_by_mut(|one, other| one.by == other.by) {
            kind.sort_by(|one, other| other.points.cmp(&one.points));
        }
        totals
    }
}
