//! An event, with its results checked and ranked.

use std::collections::{BTreeMap, BTreeSet};

use provost_audit::{Diagnostic, Refusal};
use provost_engine::Ruleset;
use provost_log::limits;

use crate::cards::Cards;
use crate::draw::Recomputed;
use crate::exception::{self, UNMATCHED};
use crate::gather::{Gathered, gather};
use crate::plan::PLAN;
use crate::played::Kept;
use crate::setup::refuse;
use crate::site::Imprint;
use crate::{
    Adjustment, Correction, Criterion, Finding, Fraction, Gravity, Pairing, Played, Setup,
    Standing, export,
};

/// It holds no sealed game, only what examining each one showed.
pub struct Event {
    pub(crate) setup: Setup,
    /// The sheet as it is published.
    pub(crate) results: String,
    /// By their paths in the published site.
    pub(crate) games: BTreeMap<String, Kept>,
    pub(crate) pairings: Vec<Pairing>,
    /// The last round that has a row or a game.
    pub(crate) last_entered: u32,
    pub(crate) adjustments: Vec<Adjustment>,
    pub(crate) cards: Cards,
    pub(crate) columns: Vec<Criterion>,
    rank_by: Vec<Criterion>,
    pub(crate) standings: Vec<Standing>,
    /// The saved rounds, once they have been paired again.
    pub(crate) recomputed: Vec<Recomputed>,
    /// Each player's seed, if there is a cut.
    pub(crate) seeds: BTreeMap<String, usize>,
    /// `None` unless it was read from a site.
    pub(crate) imprint: Option<Imprint>,
    pub(crate) findings: Vec<Finding>,
}

impl Setup {
    /// Ranks the event. A game that is wrong is a finding.
    pub fn finish(mut self, games: Vec<Played>) -> Result<Event, Refusal> {
        let results = export::results(&self.rows);
        let Gathered { pairings, games, last_entered, findings } = gather(&mut self, games)?;
        self.sheet = String::new();
        let mut event = Event {
            findings: [std::mem::take(&mut self.findings), findings].concat(),
            columns: self.plan.columns(),
            rank_by: self.plan.rank_by(),
            cards: Cards::blank(&self),
            setup: self,
            adjustments: Vec::new(),
            standings: Vec::new(),
            recomputed: Vec::new(),
            seeds: BTreeMap::new(),
            imprint: None,
            results,
            games,
            pairings,
            last_entered,
        };
        event.rank().map_err(|errors| refuse(&event.setup.path, PLAN, errors))?;
        event.report([event.unmatched(), event.audit()].concat());
        Ok(event)
    }
}

impl Event {
    /// Adds findings, less what the organiser has allowed.
    pub(crate) fn report(&mut self, findings: Vec<Finding>) {
        self.findings.extend(findings);
        self.findings.sort_by_key(|finding| finding.round);
        exception::allow(&self.setup.plan, &self.setup.roll, &mut self.findings);
        self.setup.calendar.name_stages(&mut self.findings);
    }

    fn rank(&mut self) -> Result<(), Vec<Diagnostic>> {
        let mut errors = self.award_soft_scores();
        errors.extend(self.setup.unknown_judges());
        let Setup { plan, roll, .. } = &self.setup;
        for written in &plan.adjustment {
            match self.adjustment(written.get_ref()) {
                Ok(adjustment) => {
                    self.cards.of_mut(&adjustment.player).adjustments.push(adjustment.clone());
                    self.adjustments.push(adjustment);
                }
                Err(why) => errors.push(plan.error(written.span(), why)),
            }
        }
        errors.extend(plan.exception.iter().filter_map(|written| {
            let why = roll.require(written.get_ref().player.as_ref()?).err()?;
            Some(plan.error(written.span(), why))
        }));
        errors
            .extend(self.cards.mark(&plan.scoring, &mut self.pairings).err().map(Diagnostic::new));
        if !errors.is_empty() {
            return Err(errors);
        }
        self.standings = self.cards.standings(&self.setup);
        self.seeds = self.seeding();
        Ok(())
    }

    fn award_soft_scores(&mut self) -> Vec<Diagnostic> {
        let (Setup { plan, roll, .. }, mut errors) = (&self.setup, Vec::new());
        for (name, soft) in &plan.soft {
            for (player, written) in &soft.scores {
                let score = written.get_ref();
                let awarded = roll.require(player).and_then(|id| match &soft.max {
                    _ if *score < crate::Fraction::default() => {
                        Err(format!("{name} can't be below 0; a penalty is an adjustment"))
                    }
                    Some(most) if score > most => {
                        Err(format!("{name} is out of {}", most.decimal(4)))
                    }
                    _ => match self.cards.of_mut(&id).soft.insert(name.clone(), score.clone()) {
                        Some(_) => Err(format!("{id} has two scores for {name}")),
                        None => Ok(()),
                    },
                });
                errors.extend(awarded.err().map(|why| plan.error(written.span(), why)));
            }
        }
        errors
    }

    fn adjustment(&self, written: &Adjustment) -> Result<Adjustment, String> {
        let player = self.setup.roll.require(&written.player)?;
        let Adjustment { round, victory_points, ref points, .. } = *written;
        limits::NUMBER
            .check(victory_points.unsigned_abs() as usize)
            .map_err(|limit| limit.to_string())?;
        let played =
            |round| self.round(round).iter().any(|pairing| pairing.side(&player).is_some());
        match round {
            _ if victory_points == 0 && points.is_zero() => {
                Err("give `points` or `victory-points`, below 0 for a penalty".to_owned())
            }
            Some(round) if victory_points != 0 && !played(round) => {
                Err(format!("{player} has no game in round {round} to adjust"))
            }
            _ => Ok(Adjustment { player, ..written.clone() }),
        }
    }

    /// The ruleset's changes that no list and no game feels, once there is one with an army.
    fn unmatched(&self) -> Vec<Finding> {
        if self.setup.ruleset.is_none() || self.setup.leniency.takes_any_row {
            return Vec::new();
        }
        let lists = self
            .setup
            .roll
            .all()
            .flat_map(|entrant| entrant.lists(0))
            .map(|list| &list.idle_changes);
        let armies = lists.chain(self.games.values().filter_map(|game| game.idle_changes.as_ref()));
        let idle = armies.map(BTreeSet::from_iter).reduce(|all, own| &all & &own);
        let findings = idle.into_iter().flatten().map(|change| {
            let message = format!(
                "in the event's ruleset {change}, but that changes nothing in any list or game"
            );
            Finding::new(Gravity::Warning, UNMATCHED, message)
        });
        findings.collect()
    }

    pub fn name(&self) -> &str {
        &self.setup.plan.name
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The ruleset that games must use, if the event names one.
    pub fn ruleset(&self) -> Option<&Ruleset> {
        self.setup.ruleset.as_ref()
    }

    pub fn mission(&self, round: u32) -> Option<&str> {
        self.setup.plan.mission(round)
    }

    /// The address of the phone app, if the organiser gives one.
    pub fn app(&self) -> Option<&str> {
        self.setup.plan.app.as_ref().map(|address| address.get_ref().as_str())
    }

    /// What players are ranked by, in order.
    pub fn rank_by(&self) -> &[Criterion] {
        &self.rank_by
    }

    /// [`Event::rank_by`], then whatever else every table shows.
    pub fn columns(&self) -> &[Criterion] {
        &self.columns
    }

    /// Of the Swiss rounds, best first.
    pub fn standings(&self) -> &[Standing] {
        &self.standings
    }

    /// In the order of rounds.
    pub fn pairings(&self) -> &[Pairing] {
        &self.pairings
    }

    /// The pairings of each round that has any.
    pub fn rounds(&self) -> impl DoubleEndedIterator<Item = &[Pairing]> {
        self.pairings.chunk_by(|one, other| one.round == other.round)
    }

    pub fn round(&self, round: u32) -> &[Pairing] {
        let later =
            &self.pairings[self.pairings.partition_point(|pairing| pairing.round < round)..];
        &later[..later.partition_point(|pairing| pairing.round == round)]
    }

    /// The last round that is paired; 0 before the first.
    pub fn last_round(&self) -> u32 {
        self.pairings.last().map_or(0, |pairing| pairing.round)
    }

    /// The id must be one of the standings'.
    pub fn pairings_of(&self, id: &str) -> impl DoubleEndedIterator<Item = &Pairing> {
        self.cards.of(id).pairings.iter().map(|&at| &self.pairings[at as usize])
    }

    pub fn adjustments(&self) -> &[Adjustment] {
        &self.adjustments
    }

    /// The id must be one of the standings'.
    pub fn adjustments_of(&self, id: &str) -> &[Adjustment] {
        &self.cards.of(id).adjustments
    }

    pub fn corrections(&self) -> &[Correction] {
        &self.setup.plan.correction
    }

    /// What a reader needs beside the table, where it may not be in the order of the cut's seeds.
    pub fn seeding_note(&self) -> Option<&'static str> {
        (self.setup.calendar.cut > 0 && !self.setup.plan.soft.is_empty()).then_some(
            "The cut is seeded without soft scores, so its seeds may differ from these ranks.",
        )
    }

    /// Each kind of result and each soft score, and the event points that it gives.
    pub fn scoring(&self) -> Vec<(String, String)> {
        let soft = self.setup.plan.soft.iter().map(|(name, soft)| {
            let most = soft.max.as_ref().map(|most| format!("out of {}, ", most.decimal(4)));
            let worth = match soft.weight() {
                weight if weight.is_zero() => "not added to points".to_owned(),
                weight if weight == Fraction::from(1) => "added to points".to_owned(),
                weight => format!("added to points at {weight} each"),
            };
            (name.clone(), most.unwrap_or_default() + &worth)
        });
        self.setup.plan.scoring.in_words().into_iter().chain(soft).collect()
    }

    /// In the order of rounds.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether nothing worse than a warning was found.
    pub fn is_sound(&self) -> bool {
        self.findings.iter().all(|finding| finding.gravity <= Gravity::Warning)
    }
}
