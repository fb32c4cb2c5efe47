//! The size of a change: what the actions that it touches are expected to do, before and after.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use num_rational::BigRational;
use num_traits::ToPrimitive;
use provost_engine::UnitId;
use provost_engine::study::{Measure, Shares, Stake, Toll, Tolls, Weighed};

use crate::odds::Z95;

/// Less than this is an error of rounding.
const NOTHING: f64 = 1e-9;

/// An expected amount.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// That of its error, unless it is exact.
    variance: Option<f64>,
    /// The most that one sample weighs in it. Samples that happen to agree don't show that all would.
    grain: f64,
}

impl Estimate {
    /// Half the width of its 95% interval, unless it is exact.
    pub fn margin(self) -> Option<f64> {
        self.variance.map(|variance| Z95 * (variance + self.grain.powi(2)).sqrt())
    }

    /// Whether it is known not to be 0.
    pub fn is_clear(self) -> bool {
        self.value.abs() > self.margin().unwrap_or(0.0) + NOTHING
    }

    /// Adds a multiple of an estimate that was made on other dice.
    fn add(&mut self, other: Estimate, times: f64) {
        self.value += times * other.value;
        self.grain = self.grain.max(times.abs() * other.grain);
        if let Some(variance) = other.variance {
            *self.variance.get_or_insert(0.0) += times * times * variance;
        }
    }

    /// The mean of two or more samples, each with the number of times that it came.
    fn of_samples(samples: impl Iterator<Item = (f64, f64)> + Clone) -> Estimate {
        let count: f64 = samples.clone().map(|(_, times)| times).sum();
        let value = samples.clone().map(|(amount, times)| amount * times).sum::<f64>() / count;
        let squares: f64 = samples.map(|(amount, times)| (amount - value).powi(2) * times).sum();
        Estimate { value, variance: Some(squares / (count - 1.0) / count), grain: 1.0 / count }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Expected {
    pub before: Estimate,
    pub after: Estimate,
    /// Both sides are sampled on the same dice, so this is often surer than either.
    pub change: Estimate,
}

impl Expected {
    pub fn is_nothing(&self) -> bool {
        self.before.value.abs().max(self.after.value.abs()) < NOTHING
    }
}

/// One for each [`Measure`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures([Expected; 4]);

impl Index<Measure> for Figures {
    type Output = Expected;

    fn index(&self, measure: Measure) -> &Expected {
        &self.0[measure as usize]
    }
}

impl Figures {
    pub fn is_nothing(&self) -> bool {
        self.0.iter().all(Expected::is_nothing)
    }

    fn add(&mut self, other: &Figures, times: f64) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            own.before.add(other.before, times);
            own.after.add(other.after, times);
            own.change.add(other.change, times);
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exchange {
    /// What its actions do to the enemy.
    pub dealt: Figures,
    /// What anyone's do to it.
    pub taken: Figures,
}

impl Exchange {
    /// How much more it deals, less how much more it takes.
    pub fn gain(&self, measure: Measure) -> Estimate {
        let mut gain = self.dealt[measure].change;
        gain.add(self.taken[measure].change, -1.0);
        gain
    }
}

/// Some actions, and what the first of them lacks.
#[derive(Clone, Debug, Default)]
pub struct Shortfall {
    pub actions: usize,
    pub first: Option<String>,
}

impl Shortfall {
    fn add(&mut self, actions: usize, first: Option<&String>) {
        self.actions += actions;
        self.first = self.first.take().or_else(|| first.cloned());
    }
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Size {
    /// The actions that differ as played, or that would on other dice.
    pub touched: usize,
    /// Those of them that have no odds, and are left out.
    pub unweighed: Shortfall,
    /// Those that hang on a fact which the log lacks, and take its first value.
    pub guessed: Shortfall,
    pub total: Figures,
    /// By printed name.
    pub units: BTreeMap<String, Exchange>,
    /// What is dealt. Weapons that are used in one action count together, as in `bolter + flamer`.
    pub weapons: BTreeMap<String, Figures>,
}

impl Size {
    /// `units` has each one's name and player.
    pub(super) fn of(stakes: &[Stake], units: &[(String, usize)]) -> Size {
        let mut size = Size { touched: stakes.len(), ..Size::default() };
        for stake in stakes {
            match &stake.weighed {
                Ok(Weighed { tolls, guess }) => {
                    size.count(stake, &Weighted::of(tolls), units);
                    size.guessed.add(guess.iter().len(), guess.as_ref());
                }
                Err(why) => size.unweighed.add(1, Some(why)),
            }
        }
        size
    }

    fn count(&mut self, stake: &Stake, tolls: &Weighted, units: &[(String, usize)]) {
        let (name, player) =
            (|unit: UnitId| &units[unit.index()].0, |unit: UnitId| units[unit.index()].1);
        self.total.add(&tolls.figures(|_| true), 1.0);
        for harmed in tolls.harmed().into_iter().map(name).collect::<BTreeSet<_>>() {
            let taken = tolls.figures(|unit| name(unit) == harmed);
            self.units.entry(harmed.clone()).or_default().taken.add(&taken, 1.0);
        }
        let Some(actor) = stake.actor else { return };
        let dealt = tolls.figures(|unit| player(unit) != player(actor));
        if !dealt.is_nothing() {
            self.units.entry(name(actor).clone()).or_default().dealt.add(&dealt, 1.0);
            if !stake.weapons.is_empty() {
                self.weapons.entry(stake.weapons.join(" + ")).or_default().add(&dealt, 1.0);
            }
        }
    }

    /// Adds another game's.
    pub fn add(&mut self, other: &Size) {
        self.add_times(other, 1.0);
    }

    /// The mean of a sum over so many games. The numbers of actions stay as they are.
    pub fn per_game(&self, games: usize) -> Size {
        let mut mean = Size::default();
        mean.add_times(self, 1.0 / games.max(1) as f64);
        mean
    }

    fn add_times(&mut self, other: &Size, times: f64) {
        self.touched += other.touched;
        self.unweighed.add(other.unweighed.actions, other.unweighed.first.as_ref());
        self.guessed.add(other.guessed.actions, other.guessed.first.as_ref());
        self.total.add(&other.total, times);
        for (name, theirs) in &other.units {
            let own = self.units.entry(name.clone()).or_default();
            own.dealt.add(&theirs.dealt, times);
            own.taken.add(&theirs.taken, times);
        }
        for (name, theirs) in &other.weapons {
            self.weapons.entry(name.clone()).or_default().add(theirs, times);
        }
    }

    pub fn is_exact(&self) -> bool {
        self.total[Measure::Wounds].change.variance.is_none()
    }

    /// What winners and losers are ranked by: the first measure that clearly changes, in all or
    /// else for some unit. More samples then don't turn the table round.
    pub fn lead(&self) -> Option<Measure> {
        let in_all = |measure: &Measure| self.total[*measure].change.is_clear();
        let for_some =
            |measure: &Measure| self.units.values().any(|unit| unit.gain(*measure).is_clear());
        Measure::ALL.into_iter().find(in_all).or_else(|| Measure::ALL.into_iter().find(for_some))
    }

    /// The units that clearly gain, and those that clearly lose, each with the greatest first.
    pub fn winners_and_losers(&self, measure: Measure) -> [Vec<(&str, &Exchange)>; 2] {
        let mut all: Vec<_> = self.units.iter().map(|(name, unit)| (name.as_str(), unit)).collect();
        all.retain(|(_, unit)| unit.gain(measure).is_clear());
        let amount = |unit: &Exchange| unit.gain(measure).value.abs();
        all.sort_by(|one, other| amount(other.1).total_cmp(&amount(one.1)));
        all.into_iter().partition::<Vec<_>, _>(|(_, unit)| unit.gain(measure).value > 0.0).into()
    }

    /// The weapons that clearly deal more or less, with the greatest change first.
    pub fn changed_weapons(&self, measure: Measure) -> Vec<(&str, &Expected)> {
        let all = self.weapons.iter().map(|(name, dealt)| (name.as_str(), &dealt[measure]));
        let mut all: Vec<_> = all.filter(|(_, dealt)| dealt.change.is_clear()).collect();
        all.sort_by(|one, other| other.1.change.value.abs().total_cmp(&one.1.change.value.abs()));
        all
    }
}

/// One action's tolls, with their chances as decimals.
enum Weighted<'a> {
    Exact([Vec<(&'a Toll, f64)>; 2]),
    Sampled(&'a BTreeMap<[Toll; 2], u32>),
}

impl<'a> Weighted<'a> {
    fn of(tolls: &'a Tolls) -> Self {
        let chances = |Shares { each, total }: &'a Shares<Toll>| {
            let each = each.iter().map(|(toll, share)| {
                let chance = BigRational::new_raw(share.clone().into(), total.clone().into());
                (toll, chance.to_f64().unwrap_or(0.0))
            });
            each.collect()
        };
        match tolls {
            Tolls::Exact(sides) => Weighted::Exact(sides.each_ref().map(chances)),
            Tolls::Sampled(pairs) => Weighted::Sampled(pairs),
        }
    }

    fn harmed(&self) -> BTreeSet<UnitId> {
        let tolls: Vec<&Toll> = match self {
            Weighted::Exact(sides) => sides.iter().flatten().map(|(toll, _)| *toll).collect(),
            Weighted::Sampled(pairs) => pairs.keys().flatten().collect(),
        };
        tolls.into_iter().flatten().map(|(unit, _)| *unit).collect()
    }

    /// For the harm to some of the units.
    fn figures(&self, counts: impl Fn(UnitId) -> bool) -> Figures {
        Figures(Measure::ALL.map(|measure| {
            let amount = |toll: &Toll| {
                let own = toll.iter().filter(|(unit, _)| counts(*unit));
                own.fold(0.0, |sum, (_, harm)| sum + f64::from(harm[measure as usize]))
            };
            let [before, after, change] = match self {
                Weighted::Exact(sides) => {
                    let [before, after] = sides.each_ref().map(|side| {
                        side.iter().fold(0.0, |sum, (toll, chance)| sum + amount(toll) * chance)
                    });
                    [before, after, after - before]
                        .map(|value| Estimate { value, ..Estimate::default() })
                }
                Weighted::Sampled(pairs) => {
                    let pair = |(tolls, &times): (&[Toll; 2], &u32)| {
                        let [before, after] = tolls.each_ref().map(amount);
                        ([before, after, after - before], f64::from(times))
                    };
                    let samples: Vec<_> = pairs.iter().map(pair).collect();
                    // Most measures never come up in an action at all.
                    if samples.iter().all(|(own, _)| *own == [0.0; 3]) {
                        let none = Estimate { variance: Some(0.0), ..Estimate::default() };
                        return Expected { before: none, after: none, change: none };
                    }
                    std::array::from_fn(|part| {
                        Estimate::of_samples(samples.iter().map(|(own, times)| (own[part], *times)))
                    })
                }
            };
            Expected { before, after, change }
        }))
    }
}

#[test]
fn the_errors_of_separate_estimates_add_as_squares() {
    // 0, 0, 2, 2 have a variance of 4/3, so their mean has one of 1/3.
    let one = Estimate::of_samples([(0.0, 2.0), (2.0, 2.0)].into_iter());
    let mut mean = Estimate::default();
    (0..3).for_each(|_| mean.add(one, 1.0 / 3.0));
    assert!((mean.value - 1.0).abs() < NOTHING);
    // The mean of three such has 1/9, and one of their twelve samples weighs 1/12.
    assert!((mean.margin().unwrap() - Z95 * (1.0 / 9.0 + 1.0 / 144.0_f64).sqrt()).abs() < NOTHING);
    assert!(mean.is_clear() && !one.is_clear());
}
