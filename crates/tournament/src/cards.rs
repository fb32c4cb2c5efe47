//! What each player has earned, round by round.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::scoring::{Earned, Scoring};
use crate::{Adjustment, Fraction, Pairing, Setup};

/// A Swiss round that a player has a result in.
#[derive(Clone, Debug)]
pub(crate) struct Outing {
    pub round: u32,
    /// Their card.
    pub opponent: Option<usize>,
    pub earned: Earned,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Card {
    pub id: String,
    pub outings: Vec<Outing>,
    /// Their places among the event's, with or without a result.
    pub pairings: Vec<u32>,
    pub adjustments: Vec<Adjustment>,
    pub soft: BTreeMap<String, Fraction>,
}

/// Every player's card, in the order of the roll.
#[derive(Debug, Default)]
pub(crate) struct Cards {
    pub all: Vec<Card>,
    places: BTreeMap<String, usize>,
    /// Everyone's value for each criterion that another is made from.
    pub known: [OnceLock<Vec<Fraction>>; 4],
}

impl Card {
    pub fn count(&self, result: Ordering) -> usize {
        self.outings.iter().filter(|outing| outing.earned.result == result).count()
    }

    /// Victory points that an adjustment gives in one round's game, or else outside any.
    pub fn adjusted(&self, round: Option<u32>) -> i64 {
        let own = self.adjustments.iter().filter(|adjustment| adjustment.round == round);
        own.map(|adjustment| i64::from(adjustment.victory_points)).sum()
    }

    /// Wins, and half for draws, against these opponents.
    pub fn halves(&self, counts: impl Fn(Option<usize>) -> bool) -> Fraction {
        let games = self.outings.iter().filter(|outing| counts(outing.opponent));
        Fraction::from(games.map(|outing| outing.earned.result as i64 + 1).sum::<i64>()).over(2)
    }
}

impl Cards {
    pub fn blank(setup: &Setup) -> Cards {
        let card = |id: &String| Card { id: id.clone(), ..Card::default() };
        let all: Vec<Card> = setup.roll.all().map(|entrant| card(&entrant.id)).collect();
        let places = all.iter().enumerate().map(|(at, card)| (card.id.clone(), at)).collect();
        Cards { all, places, known: Default::default() }
    }

    /// The id must be as the roll spells it.
    pub fn place(&self, id: &str) -> usize {
        self.places[id]
    }

    pub fn of(&self, id: &str) -> &Card {
        &self.all[self.place(id)]
    }

    pub fn of_mut(&mut self, id: &str) -> &mut Card {
        &mut self.all[self.places[id]]
    }

    /// The cards as a round is paired from them: with no later result, and no soft score.
    pub fn before(&self, round: u32) -> Cards {
        let earlier = |card: &Card| Card {
            id: card.id.clone(),
            outings: card
                .outings
                .iter()
                .take_while(|outing| outing.round < round)
                .cloned()
                .collect(),
            adjustments: card
                .adjustments
                .iter()
                .filter(|own| own.round < Some(round))
                .cloned()
                .collect(),
            ..Card::default()
        };
        Cards {
            all: self.all.iter().map(earlier).collect(),
            places: self.places.clone(),
            known: Default::default(),
        }
    }

    /// One side's score in a game, with any adjustment.
    pub fn score(&self, pairing: &Pairing, side: usize) -> i64 {
        let side = &pairing.sides[side];
        side.score.unwrap_or(0) + self.of(&side.player).adjusted(Some(pairing.round))
    }

    /// Scores every Swiss pairing, and gives each side its points.
    pub fn mark(&mut self, scoring: &Scoring, pairings: &mut [Pairing]) -> Result<(), String> {
        for (index, pairing) in (0..).zip(pairings) {
            for own in 0..pairing.sides.len() {
                let place = self.place(&pairing.sides[own].player);
                self.all[place].pairings.push(index);
                if pairing.stage.is_some() || !pairing.has_result() {
                    continue;
                }
                let earned = self.earned(scoring, pairing, own);
                let earned =
                    earned.map_err(|why| format!("round {}, {pairing}: {why}", pairing.round))?;
                pairing.sides[own].points = Some(earned.points.clone());
                let opponent = pairing.sides.get(1 - own).map(|side| self.place(&side.player));
                self.all[place].outings.push(Outing { round: pairing.round, opponent, earned });
            }
        }
        Ok(())
    }

    fn earned(&self, scoring: &Scoring, pairing: &Pairing, at: usize) -> Result<Earned, String> {
        let (own, score) = (&pairing.sides[at], self.score(pairing, at));
        let Some(other) = pairing.sides.get(1 - at) else {
            let bye = scoring.bye();
            return Ok(Earned { margin: bye.margin + score, score: bye.score + score, ..bye });
        };
        let against = self.score(pairing, 1 - at);
        match own.declared {
            _ if own.conceded || other.conceded => {
                Ok(scoring.concession(score, against, !own.conceded))
            }
            Some(outcome) => scoring.declared(score, against, outcome.ordering()),
            None => scoring.game(score, against),
        }
    }
}
