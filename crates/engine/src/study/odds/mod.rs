//! The outcomes that an action can have, and the chance of each.

mod brancher;
mod graph;

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::Focus;
use super::changes::{Outcome, outcome};
use crate::digest::mix;
use crate::evidence::Detail;
use crate::game::Game;
use crate::muster::UnitId;
use crate::play::{Afresh, Code, Cx, Keep, Lean, NoteKind};
use crate::replay::Stage;
use crate::table::Table;

pub(super) use brancher::{Brancher, End};
pub use graph::Shares;

#[derive(Clone, Copy)]
struct Effort {
    /// The most work for listing every branch, and failing that, for sampling.
    listing: usize,
    sampling: usize,
    /// While there are too few samples for an interval, sampling may go on to this much.
    scant: usize,
    most_samples: usize,
}

const IN_FULL: Effort =
    Effort { listing: 3_000_000, sampling: 1_000_000, scant: 1_000_000, most_samples: 20_000 };

const AT_A_GLANCE: Effort =
    Effort { listing: 30_000, sampling: 60_000, scant: 0, most_samples: 400 };
/// With fewer, an interval can't be trusted.
const FEWEST_SAMPLES: usize = 30;

impl Effort {
    fn of_samples(samples: usize) -> Effort {
        Effort { listing: 0, sampling: usize::MAX, scant: 0, most_samples: samples }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Odds {
    /// Each with its share of `total`, which isn't 0.
    pub outcomes: Vec<(Outcome, BigUint)>,
    pub total: BigUint,
    /// If not, `total` is the number of samples.
    pub is_exact: bool,
    /// What the odds take for granted, in sentences.
    pub assumes: Vec<String>,
}

/// One action, on the table before it.
pub(super) struct Weigher<'a, G: Game> {
    brancher: Brancher<'a, G>,
    target: Option<UnitId>,
    assumes: Vec<String>,
    /// The written pools that some branches couldn't keep.
    unsteady: Vec<usize>,
    /// The number in the last estimate.
    samples: usize,
}

impl<'a, G: Game> Weigher<'a, G> {
    pub fn new(stage: &'a Stage<'a, G>, table: Table, index: usize, afresh: Afresh) -> Self {
        let brancher = Brancher::new(stage, table, index, afresh, Keep::Steps);
        let target = stage.parties(index).map(|parties| parties.1);
        Weigher { brancher, target, assumes: Vec::new(), unsteady: Vec::new(), samples: 0 }
    }

    /// The odds, or why there are none.
    pub fn odds(mut self, focus: Focus) -> Result<Odds, String> {
        let within = |work: usize| Effort {
            listing: work.min(IN_FULL.listing),
            sampling: work.min(IN_FULL.sampling),
            ..IN_FULL
        };
        let usual = focus.odds_work.map_or(IN_FULL, within);
        let odds = self.weigh(focus.samples.map_or(usual, Effort::of_samples));
        match self.brancher.obstacle.or(self.brancher.guess) {
            Some(why) => Err(why),
            None if !odds.is_exact && self.samples < FEWEST_SAMPLES && focus.samples.is_none() => {
                Err("it is too large for the budget of work; `odds --samples N` has none"
                    .to_owned())
            }
            None => Ok(odds),
        }
    }

    /// Whether two have the same odds, as far as a little work shows and whatever stands in the way.
    pub fn agrees_with(mut self, mut other: Self) -> bool {
        let own = self.weigh(AT_A_GLANCE);
        let alike = match own.is_exact {
            true => Effort { listing: 8 * AT_A_GLANCE.listing, ..AT_A_GLANCE },
            false => Effort::of_samples(self.samples),
        };
        own.outcomes == other.weigh(alike).outcomes
    }

    fn weigh(&mut self, effort: Effort) -> Odds {
        let mut odds = self.list_or_sample(effort);
        // What is written below the dice, such as who took which hit, may not suit other dice.
        let is_upset = self.brancher.is_upset() || self.brancher.guess.is_some();
        let dropped = if is_upset { self.brancher.drop_what_follows_dice() } else { Vec::new() };
        if !dropped.is_empty() {
            let left_out = |line| format!("line {line} follows from other dice, and is left out");
            self.assumes.extend(dropped.into_iter().map(left_out));
            odds = self.list_or_sample(effort);
        }
        // Keeping a pool on only the rolls that give its size would favour what happened.
        while !self.unsteady.is_empty() {
            for pool in std::mem::take(&mut self.unsteady) {
                let Detail { key, place, .. } = &self.brancher.details[pool];
                let (name, line) = (key.name, place.line);
                self.assumes.push(format!(
                    "`{name}:` on line {line} doesn't suit every roll, and is set aside"
                ));
                self.brancher.afresh.pools.push(pool);
            }
            odds = self.list_or_sample(effort);
        }
        odds.assumes = std::mem::take(&mut self.assumes);
        odds
    }

    fn list_or_sample(&mut self, effort: Effort) -> Odds {
        let Weigher { brancher, target, assumes, samples, .. } = self;
        let game = &brancher.stage().game;
        let mut read = |cx: &mut Cx, end: End| match end {
            End::Snagged(why) => {
                Outcome { changes: vec![format!("not as declared: {why}")], ..Outcome::default() }
            }
            End::Stopped => outcome(game, cx, *target),
            End::Played => {
                note_assumptions(cx, assumes);
                outcome(game, cx, *target)
            }
        };
        let may_be_listed = brancher.gauge().may_be_listed(effort.listing);
        let listed = may_be_listed.then(|| brancher.list(effort.listing, &mut read)).flatten();
        let is_exact = listed.is_some();
        let Shares { each, total } = listed.unwrap_or_else(|| {
            let start = brancher.work;
            let limit = |samples| {
                if samples < FEWEST_SAMPLES {
                    effort.sampling.max(effort.scant)
                } else {
                    effort.sampling
                }
            };
            let mut seen = BTreeMap::<Outcome, BigUint>::new();
            *samples = 0;
            while *samples < 2
                || *samples < effort.most_samples && brancher.work - start < limit(*samples)
            {
                let (outcome, _) = brancher.roll(mix(0, *samples as u64), Lean::Fair, &mut read);
                *seen.entry(outcome).or_default() += 1_u8;
                *samples += 1;
            }
            Shares { each: seen.into_iter().collect(), total: (*samples).into() }
        });
        let (scales, afresh) = (brancher.finish(), &brancher.afresh);
        let is_kept = |pool: &usize| !afresh.all && !afresh.pools.contains(pool);
        self.unsteady = scales.dropped.iter().copied().filter(is_kept).collect();
        for key in &scales.defaults {
            note_once(assumes, format!("the log has no `{key}:`, so it takes its default"));
        }
        Odds { outcomes: each, total, is_exact, assumes: Vec::new() }
    }
}

fn note_assumptions(cx: &Cx, assumes: &mut Vec<String>) {
    for note in &cx.run.notes {
        if note.kind == NoteKind::Open || note.kind.is_assumed() {
            note_once(assumes, note.say.render(cx.muster));
        }
    }
    if cx.has_unimplemented()
        && let Some(rule) = cx.rule_excusing(Code::Resolution, &cx.parties())
    {
        note_once(assumes, format!("{}, and is left out", cx.shortfall_of(rule)));
    }
}

fn note_once(all: &mut Vec<String>, text: String) {
    all.extend((!all.contains(&text)).then_some(text));
}
