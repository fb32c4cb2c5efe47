//! The table as it stands, and what is open on it.

use provost_audit::{Diagnostic, FindingKind, setup};
use provost_engine::{FactKind, Param, Prominence, UnitId};
use provost_log::Kind;
use provost_notation::show_event;
use serde::Serialize;

use super::changes::{between, facts, is_in_doubt, strength};
use super::entry::{Entry, Start};
use super::outcome::Remark;
use super::slots::{Attempt, Scene, is_of_a_unit};
use crate::Recorder;

/// As many as fit beside a unit on a phone. Its [`Sheet`](super::Sheet) has them all.
const MOST_BESIDE_A_UNIT: usize = 3;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Next {
    /// 0 before the first.
    pub round: i32,
    /// The name of the player whose turn it is, in a game that has turns.
    pub active: Option<String>,
    pub players: Vec<Player>,
    /// What the rules call for now, and then the reactions that are open.
    pub owed: Vec<Offer>,
    pub reactions: Vec<Offer>,
    /// The ways on to the next turn or round.
    pub turns: Vec<Offer>,
    /// What is open and is no one unit's to do.
    pub others: Vec<Offer>,
    pub last: Option<Played>,
    /// The breaches and queries that stand.
    pub faults: usize,
    pub is_over: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Player {
    pub name: String,
    pub label: String,
    pub score: i32,
    pub facts: Vec<String>,
    pub units: Vec<Unit>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Unit {
    pub name: String,
    pub label: String,
    /// "7/10", or "3/5 wounds" for a lone model.
    pub strength: String,
    /// How much of it is left, from 0 to 100.
    pub percent: i32,
    pub is_gone: bool,
    /// Whether the log leaves its losses or its state open.
    pub is_in_doubt: bool,
    pub facts: Vec<String>,
    pub owes: Vec<String>,
    /// The likeliest of those that are open.
    pub offers: Vec<Offer>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Offer {
    pub label: String,
    /// Whose it is, where that isn't plain.
    pub who: Option<String>,
    /// Why it isn't open. It can be taken all the same.
    pub barred: Option<String>,
    pub entry: Entry,
}

/// The last action that stands, which is the one that an undo withdraws.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Played {
    pub line: u32,
    pub text: String,
    pub findings: Vec<Remark>,
}

impl Offer {
    pub(super) fn typed(label: String, text: String) -> Offer {
        Offer { label, who: None, barred: None, entry: Entry::typed(text) }
    }
}

impl Recorder<'_> {
    /// An action that couldn't be checked may leave itself owed, and is asked for only once.
    fn was_made_unchecked(&self, offer: &Offer) -> Option<()> {
        let Start::Offer { label, unit: Some(unit) } = &offer.entry.start else { return None };
        let (log, played) = (self.log()?, &self.audit()?.replay.played);
        let owed = self.prompter()?.listings();
        let owed = || owed.iter().filter(|listing| listing.prominence == Prominence::Owed);
        let listing = owed().find(|listing| listing.label == label)?;
        for event in log.events().rev().filter(|event| event.kind == Kind::Action) {
            let words: Vec<&str> = setup::words(log, event).collect();
            let verb = *words.first().filter(|verb| !["turn", "round"].contains(verb))?;
            let standing = played.iter().rfind(|action| action.line == event.line);
            let Some(action) = standing.filter(|_| words.contains(&unit.as_str())) else {
                continue;
            };
            if verb == listing.verb && listing.choice.is_none_or(|word| words.contains(&word)) {
                return action.unchecked.is_some().then_some(());
            }
            // Anything else that the unit has had a part in may have called for it afresh.
            owed().find(|listing| listing.verb == verb)?;
        }
        None
    }

    pub fn next(&self) -> Result<Next, Box<Diagnostic>> {
        let prompt = self.prompt();
        self.scene(None, |scene| {
            let mut next = scene.next();
            next.owed.retain(|offer| self.was_made_unchecked(offer).is_none());
            let resume = || Offer::typed("Back to the charge roll".to_owned(), "resume".to_owned());
            next.owed.extend(prompt.awaits_resume.then(resume));
            let findings = self.audit().map_or(&[][..], |audit| &audit.findings);
            let is_fault = |kind| matches!(kind, FindingKind::Breach | FindingKind::Query);
            next.faults = findings.iter().filter(|finding| is_fault(finding.kind)).count();
            next.last = self.log().and_then(|log| {
                let action = log
                    .events()
                    .rfind(|event| event.kind == Kind::Action && event.line == prompt.action)?;
                let own = findings.iter().filter(|finding| finding.action == action.line);
                Some(Played {
                    line: action.line,
                    text: scene.labels.sentence(&show_event(log, action)),
                    findings: own.map(|finding| Remark::of(finding, &scene.labels)).collect(),
                })
            });
            next
        })
    }
}

impl Scene<'_> {
    fn next(&mut self) -> Next {
        let (round, active) = self.table.turn();
        let (mover, active) =
            (active, active.map(|player| self.table.muster()[player].name.clone()));
        let mut next = Next { round, active, is_over: self.table.is_over(), ..Next::default() };
        let muster = self.table.muster();
        for (id, player) in muster.players().zip(&self.view.players) {
            next.players.push(Player {
                name: player.name.clone(),
                label: self.labels.player(id).to_owned(),
                score: player.score,
                facts: facts(&player.facts, FactKind::State, &self.labels),
                units: Vec::new(),
            });
        }
        for id in muster.units() {
            let mut unit = self.unit(id);
            if !next.is_over {
                let is_waiting =
                    mover.is_some_and(|player| player != self.table.muster()[id].player);
                let mut offers = self.listed(Prominence::Usual);
                offers.retain(|&at| {
                    !(unit.is_gone || is_waiting && self.listings[at].is_for_its_turn)
                });
                let open = offers.into_iter().filter_map(|offer| self.open(offer, Some(id)));
                unit.offers = open.take(MOST_BESIDE_A_UNIT).collect();
            }
            next.players[self.table.muster()[id].player.index()].units.push(unit);
        }
        if !next.is_over {
            (next.owed, next.reactions) =
                (self.prompted(Prominence::Owed), self.prompted(Prominence::Reaction));
            (next.turns, next.others) = (self.turns(), self.others());
        }
        next
    }

    pub fn unit(&self, id: UnitId) -> Unit {
        let unit = &self.view.units[id.index()];
        let ([models, wounds], size) = (strength(unit), unit.wounds.len());
        let full = unit.wounds.iter().fold(0, |sum, model| model.1.saturating_add(sum)).max(1);
        Unit {
            name: unit.name.clone(),
            label: self.labels.unit(id).to_owned(),
            strength: match size {
                1 => format!(
                    "{}/{full} {}",
                    between(&wounds),
                    if full == 1 { "wound" } else { "wounds" }
                ),
                _ => format!("{}/{size}", between(&models)),
            },
            percent: (i64::from(*wounds.end()) * 100 / i64::from(full)) as i32,
            is_gone: self.is_gone[id.index()],
            is_in_doubt: is_in_doubt(unit),
            facts: facts(&unit.facts, FactKind::State, &self.labels),
            owes: facts(&unit.facts, FactKind::Owed, &self.labels),
            offers: Vec::new(),
        }
    }

    /// "7/10 · pinned".
    pub fn summary(&self, id: UnitId) -> String {
        let Unit { strength, facts, .. } = self.unit(id);
        [vec![strength], facts].concat().join(" · ")
    }

    fn listed(&self, prominence: Prominence) -> Vec<usize> {
        (0..self.listings.len()).filter(|&at| self.listings[at].prominence == prominence).collect()
    }

    pub fn offer(&self, attempt: &Attempt, barred: Option<String>) -> Offer {
        let label = attempt.listing.label.to_owned();
        let unit = attempt.actor.map(|unit| self.table.muster()[unit].name.clone());
        Offer {
            entry: Entry::new(Start::Offer { label: label.clone(), unit }),
            label,
            who: None,
            barred,
        }
    }

    fn open(&mut self, offer: usize, actor: Option<UnitId>) -> Option<Offer> {
        if actor.is_some_and(|unit| !self.table.is_worth_trying(offer, unit)) {
            return None;
        }
        let attempt = self.attempt(offer, actor)?;
        self.objection(&attempt, &mut Vec::new()).is_none().then(|| self.offer(&attempt, None))
    }

    fn prompted(&mut self, prominence: Prominence) -> Vec<Offer> {
        let mut all: Vec<Offer> = Vec::new();
        for offer in self.listed(prominence) {
            // A unit that has just fallen may still explode, or shoot back.
            for unit in self.table.muster().units() {
                let Some(open) = self.open(offer, Some(unit)) else { continue };
                let who =
                    self.attempt(offer, Some(unit)).map(|attempt| match attempt.verb.params {
                        [Param::Player(_), ..] => self.owner(&attempt, unit).to_owned(),
                        _ => self.labels.prose(&self.table.muster()[unit].name),
                    });
                if !all.iter().any(|other| other.label == open.label && other.who == who) {
                    all.push(Offer { who, ..open });
                }
            }
        }
        all
    }

    fn turns(&mut self) -> Vec<Offer> {
        let (muster, turns) = (self.table.muster(), self.table.next_turns());
        let turn = |&(round, player): &(i32, _)| {
            let label = match turns.len() {
                1 => format!("{}'s turn {round}", self.labels.player(player)),
                _ => format!("{} goes first", self.labels.player(player)),
            };
            Offer::typed(label, format!("turn {round} {}", muster[player].name))
        };
        let mut all: Vec<Offer> = turns.iter().map(turn).collect();
        for offer in self.listed(Prominence::Boundary) {
            let number = *self.table.numbers(offer).start();
            let offer = self.attempt(offer, None).map(|attempt| self.offer(&attempt, None));
            all.extend(
                offer.map(|offer| Offer { label: format!("{} {number}", offer.label), ..offer }),
            );
        }
        all
    }

    fn others(&mut self) -> Vec<Offer> {
        let mut offers = self.listed(Prominence::Rare);
        offers.retain(|&offer| {
            self.attempt(offer, None).is_some_and(|attempt| !is_of_a_unit(attempt.verb))
        });
        // A verb that takes no number says by its range whether it has any place in this game.
        offers.retain(|&offer| !self.table.numbers(offer).is_empty());
        offers.into_iter().filter_map(|offer| self.open(offer, None)).collect()
    }
}
