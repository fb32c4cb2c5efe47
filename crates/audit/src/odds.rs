//! An action's odds as numbers to read: fractions where they are exact, intervals where sampled.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::ToPrimitive;
use provost_engine::Ruleset;
use provost_engine::study::{self, Focus, Odds, Outcome};

use crate::{Diagnostic, Game, Refusal};

/// A normal variable lies within this many standard deviations 95 times in 100.
pub(crate) const Z95: f64 = 1.959_964;

/// A chance or a mean.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    pub value: f64,
    /// In lowest terms, if it is exact.
    pub fraction: Option<String>,
    /// A 95% confidence interval, if it is an estimate.
    pub interval: Option<(f64, f64)>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Distribution {
    /// `None` if every figure is exact.
    pub samples: Option<u64>,
    pub mean_took: Figure,
    pub mean_lost: Figure,
    /// By the wounds and the models that the target loses.
    pub losses: BTreeMap<(i32, i32), Figure>,
    /// The chance of each other change to the table, the likeliest first.
    pub changes: Vec<(String, Figure)>,
    /// Each whole outcome, the likeliest first.
    pub outcomes: Vec<(Outcome, Figure)>,
    pub assumes: Vec<String>,
}

/// The odds of one action of a log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forecast {
    pub line: u32,
    pub target: Option<String>,
    pub distribution: Distribution,
    /// What came of it, if the log has its dice. They are then all rolled afresh.
    pub happened: Option<Outcome>,
    /// Why the rules forbid the action, if they do.
    pub barred: Vec<String>,
    pub warnings: Vec<String>,
}

impl Game {
    /// The odds by `rules` of the action in focus, or else of the last. Pools that the log gives
    /// are kept, unless it gives them all.
    pub fn odds(&self, rules: &Ruleset, focus: Focus) -> Result<Forecast, Refusal> {
        self.check_is_of(rules)?;
        let prospect = self.study(|log| study::prospect(log, &self.ruleset, rules, focus))?;
        let study::Prospect { line, target, odds, happened, barred, warnings } = prospect
            .ok_or_else(|| {
                Diagnostic::new(match focus.line {
                    Some(line) => format!("no action is played at line {line}"),
                    None => "this log has no action to give the odds of".to_owned(),
                })
            })?;
        let odds = odds.map_err(|why| {
            let error = Diagnostic::new(format!("this action has no odds: {why}"));
            self.source().point(provost_engine::Place::line(line), error)
        })?;
        Ok(Forecast {
            line,
            target,
            distribution: Distribution::of(odds),
            happened,
            barred,
            warnings,
        })
    }
}

impl Distribution {
    pub(crate) fn of(odds: Odds) -> Distribution {
        let mut losses: BTreeMap<(i32, i32), BigUint> = BTreeMap::new();
        let mut changes: BTreeMap<&String, BigUint> = BTreeMap::new();
        for (outcome, weight) in &odds.outcomes {
            *losses.entry((outcome.took, outcome.lost)).or_default() += weight;
            outcome.changes.iter().for_each(|it| *changes.entry(it).or_default() += weight);
        }
        let changes = changes.into_iter().map(|(text, weight)| (text.clone(), weight));
        Distribution {
            samples: odds.total.to_u64().filter(|_| !odds.is_exact),
            mean_took: mean(&odds, |it| it.took),
            mean_lost: mean(&odds, |it| it.lost),
            losses: losses
                .into_iter()
                .map(|(loss, weight)| (loss, chance(&odds, weight)))
                .collect(),
            changes: likeliest_first(&odds, changes.collect()),
            outcomes: likeliest_first(&odds, odds.outcomes.clone()),
            assumes: odds.assumes,
        }
    }
}

fn likeliest_first<T>(odds: &Odds, mut all: Vec<(T, BigUint)>) -> Vec<(T, Figure)> {
    all.sort_by(|one, other| other.1.cmp(&one.1));
    all.into_iter().map(|(what, weight)| (what, chance(odds, weight))).collect()
}

fn figure(odds: &Odds, sum: BigInt, interval: impl FnOnce(f64, f64) -> (f64, f64)) -> Figure {
    let ratio = BigRational::new(sum, odds.total.clone().into());
    let (value, samples) = (ratio.to_f64().unwrap_or(0.0), odds.total.to_f64().unwrap_or(1.0));
    let fraction = odds.is_exact.then(|| ratio.to_string());
    Figure { value, fraction, interval: (!odds.is_exact).then(|| interval(value, samples)) }
}

fn chance(odds: &Odds, weight: BigUint) -> Figure {
    figure(odds, weight.into(), wilson)
}

/// Wilson's interval, which stays honest near 0 and 1.
fn wilson(share: f64, samples: f64) -> (f64, f64) {
    let pull = Z95 * Z95 / samples;
    let half = Z95 * ((share * (1.0 - share) + pull / 4.0) / samples).sqrt();
    let end = |sign: f64| ((share + pull / 2.0 + sign * half) / (1.0 + pull)).clamp(0.0, 1.0);
    (end(-1.0), end(1.0))
}

fn mean(odds: &Odds, of: fn(&Outcome) -> i32) -> Figure {
    let sum = odds.outcomes.iter().map(|(it, weight)| BigInt::from(weight.clone()) * of(it)).sum();
    figure(odds, sum, |mean, samples| {
        let squared = |(it, times): &(Outcome, BigUint)| {
            (f64::from(of(it)) - mean).powi(2) * times.to_f64().unwrap_or(0.0)
        };
        let variance = odds.outcomes.iter().map(squared).sum::<f64>() / (samples - 1.0);
        let half = Z95 * (variance / samples).sqrt();
        (mean - half, mean + half)
    })
}

#[test]
fn wilson_s_interval_for_eighty_one_in_two_hundred_and_sixty_three_is_as_newcombe_gives_it() {
    let (low, high) = wilson(81.0 / 263.0, 263.0);
    assert_eq!(format!("{low:.4} {high:.4}"), "0.2553 0.3662");
}
