//! What has changed since an earlier publication, and whether anyone answers for it.

use std::collections::{BTreeMap, BTreeSet};

use crate::account::{NO_RESULT, Section, Statements, Subject, TO_BE_PLAYED, What, fingerprint};
use crate::roll::folded;
use crate::site::DOES_NOT_FOLLOW;
use crate::{Correction, Event, Finding, Gravity};

/// One difference between two publications.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// It has a reason only if a `[[correction]]` gives one.
    pub correction: Correction,
    /// Whether it is an amendment, or the event's ordinary progress.
    pub is_accepted: bool,
    is_soft_score: bool,
}

enum Judgement {
    /// As a new round is.
    Expected,
    /// It says for itself who answers for it.
    Shown,
    NeedsReason,
}

/// One section of two accounts.
struct Comparison<'a> {
    event: &'a Event,
    old: Statements,
    new: Statements,
    /// The last round that the old one had paired.
    last_round: u32,
}

impl Comparison<'_> {
    fn had(&self, subject: &Subject, what: What) -> Option<&str> {
        self.old.get(&Subject { what, ..subject.clone() }).map(String::as_str)
    }

    fn has(&self, subject: &Subject, what: What) -> bool {
        self.new.contains_key(&Subject { what, ..subject.clone() })
    }

    /// Whether the game states the result, and has a ruling that it lacked. A change to the rest of
    /// the game is a change of its own.
    fn is_ruled_on(&self, subject: &Subject) -> bool {
        let from = Subject { what: What::Ruling(0), ..subject.clone() };
        let mut rulings =
            self.new.range(from.clone()..Subject { what: What::VoidRuling(0), ..from });
        let id = subject
            .players
            .first()
            .and_then(|id| self.event.setup.roll.get(id))
            .map(|entrant| &entrant.id);
        let pairing = id.and_then(|id| {
            self.event.pairings_of(id).find(|pairing| Some(pairing.round) == subject.round)
        });
        rulings.any(|(ruling, _)| !self.old.contains_key(ruling))
            && pairing
                .and_then(|pairing| self.event.kept(pairing))
                .is_some_and(|kept| kept.states_result)
    }

    /// Whether a key or a list that is gone is now on record as replaced, with a reason.
    fn is_replaced(&self, subject: &Subject, was: &str) -> bool {
        let setup = &self.event.setup;
        let roll = if subject.what == (What::Key { of_judge: true }) {
            &setup.judges
        } else {
            &setup.roll
        };
        let mut replaced = subject
            .players
            .iter()
            .filter_map(|id| roll.get(id))
            .flat_map(|person| &person.replaced);
        replaced.any(|former| {
            let mut old = former
                .key
                .iter()
                .map(|key| key.fingerprint())
                .chain(former.list.iter().map(|list| fingerprint(&list.text)));
            !former.reason.trim().is_empty() && old.any(|old| old == was)
        })
    }

    fn addition(&self, subject: &Subject) -> Judgement {
        use Judgement::*;
        let is_newcomer = || {
            [What::Player, What::Judge].into_iter().all(|what| self.had(subject, what).is_none())
        };
        let result = || self.had(subject, What::Result);
        let is_fresh = || result().is_none_or(|was| [TO_BE_PLAYED, NO_RESULT].contains(&was));
        match &subject.what {
            // Whatever round it names, its points count at once.
            What::Adjustment { has_reason: true, .. } => Shown,
            What::Adjustment { .. } => NeedsReason,
            _ if subject.round > Some(self.last_round) => Expected,
            What::Term(_) | What::Draw | What::Result => NeedsReason,
            What::Label(_) | What::Key { .. } | What::List | What::Remark(_) if is_newcomer() => {
                Expected
            }
            What::Label(_) => NeedsReason,
            What::Exception { has_reason: false, .. } => NeedsReason,
            What::Table | What::Signature(_) => Expected,
            What::Winner | What::Game | What::Slip | What::VoidRuling(_) if is_fresh() => Expected,
            What::Winner | What::VoidRuling(_) => NeedsReason,
            _ => Shown,
        }
    }

    fn judge(&self, subject: &Subject, was: Option<&str>, now: Option<&str>) -> Judgement {
        use Judgement::*;
        let is_personal = subject.round.is_none() && !subject.players.is_empty();
        match (&subject.what, was, now) {
            // Until a round is paired, players come and go.
            (What::Player | What::Judge, ..) if self.last_round == 0 => Shown,
            _ if self.last_round == 0 && is_personal && was.is_none() => Expected,
            _ if self.last_round == 0 && is_personal => Shown,
            (_, None, _) => self.addition(subject),
            (What::Result, Some(TO_BE_PLAYED), Some(_))
            | (What::Result, Some(NO_RESULT), Some(TO_BE_PLAYED)) => Expected,
            (What::Result, Some(NO_RESULT), Some(_)) => Shown,
            (What::Result, _, Some(_)) if self.is_ruled_on(subject) => Shown,
            (What::Key { .. } | What::List, Some(was), Some(_))
                if self.is_replaced(subject, was) =>
            {
                Shown
            }
            (What::Slip, _, None) if self.has(subject, What::Game) => Expected,
            (&What::VoidRuling(line), _, None) if self.has(subject, What::Ruling(line)) => Expected,
            // The pairing's going is a change already.
            (What::Table | What::Signature(_), _, None) if !self.has(subject, What::Result) => {
                Expected
            }
            _ => NeedsReason,
        }
    }

    fn changes(&self) -> Vec<Change> {
        let subjects: BTreeSet<&Subject> = self.old.keys().chain(self.new.keys()).collect();
        let changes = subjects.into_iter().filter_map(|subject| {
            let (was, now) = (self.old.get(subject), self.new.get(subject));
            (was != now).then_some(())?;
            let is_accepted =
                match self.judge(subject, was.map(String::as_str), now.map(String::as_str)) {
                    Judgement::Expected => return None,
                    // Each is shown with the change that it is for, or else after them all.
                    Judgement::Shown if matches!(subject.what, What::Correction(_)) => return None,
                    Judgement::Shown => true,
                    Judgement::NeedsReason => false,
                };
            let (round, players, of) =
                (subject.round, subject.players.clone(), subject.what.to_string());
            let correction = Correction {
                round,
                players,
                of,
                was: was.cloned(),
                now: now.cloned(),
                reason: String::new(),
            };
            let is_soft_score = matches!(subject.what, What::SoftScore(_));
            Some(Change { correction, is_accepted, is_soft_score })
        });
        changes.collect()
    }
}

impl Correction {
    /// What it is about, and how it leaves that. It answers for no other change.
    pub fn subject(&self) -> (Option<u32>, Vec<String>, &str, Option<&str>) {
        let players = self.players.iter().map(|player| folded(player)).collect();
        // Several adjustments can be taken from one player, and only their words tell them apart.
        let is_one_of_many =
            self.now.is_none() && ["an adjustment", "an exception"].contains(&&*self.of);
        (
            self.round,
            players,
            &self.of,
            if is_one_of_many { &self.was } else { &self.now }.as_deref(),
        )
    }
}

impl Change {
    pub fn finding(&self) -> Finding {
        let Correction { round, players, reason, .. } = &self.correction;
        let gravity = if self.is_accepted { Gravity::Note } else { Gravity::Conflict };
        let why = match reason.is_empty() {
            true if self.is_accepted && self.is_soft_score => {
                "; awarded by the organiser".to_owned()
            }
            true if self.is_accepted => String::new(),
            true => ", and no reason is given".to_owned(),
            false => format!("; corrected by the organiser: {reason}"),
        };
        let finding = Finding::new(gravity, "changed", self.correction.change() + &why);
        Finding { round: *round, players: players.clone(), ..finding }
    }
}

impl Event {
    /// How this differs from an earlier [account](Event::account), in what that covered. `None` if
    /// the account can't be read.
    pub fn changes(&self, account: impl Iterator<Item = String>) -> Option<Vec<Change>> {
        let (mut changes, mut corrections) = (Vec::new(), None);
        for line in account {
            let Section { round, last_round, statements } = serde_json::from_str(&line).ok()?;
            let (old, new) = (statements.into_iter().collect(), self.statements(round));
            let comparison = Comparison { event: self, old, new, last_round };
            let subjects = comparison.old.keys();
            corrections.get_or_insert(
                subjects.filter(|own| matches!(own.what, What::Correction(_))).count(),
            );
            changes.extend(comparison.changes());
        }
        // An old correction has done its work, and can't answer for a later change.
        let fresh = self
            .corrections()
            .iter()
            .skip(corrections?)
            .filter(|own| !own.reason.trim().is_empty());
        let latest: BTreeMap<_, &Correction> =
            fresh.clone().map(|own| (own.subject(), own)).collect();
        let mut used = BTreeSet::new();
        for change in changes.iter_mut().filter(|change| !change.is_accepted) {
            if let Some(&correction) = latest.get(&change.correction.subject()) {
                used.insert(correction.subject());
                (change.is_accepted, change.correction.reason) = (true, correction.reason.clone());
            }
        }
        let unused = fresh.filter(|correction| !used.contains(&correction.subject()));
        changes.extend(unused.map(|correction| Change {
            correction: correction.clone(),
            is_accepted: true,
            is_soft_score: false,
        }));
        Some(changes)
    }

    /// How this event differs from an earlier publication of it. New rounds aren't listed.
    pub fn changes_since(&self, old: &Event) -> Vec<Finding> {
        let mut found = Vec::new();
        if let (Some(own), Some(other)) = (&self.imprint, &old.imprint) {
            if own.digest != other.digest && !own.history.contains(&other.digest) {
                let message = format!(
                    "this site doesn't list {} among its earlier publications",
                    other.digest
                );
                found.push(Finding::new(Gravity::Warning, "not-linked", message));
            }
            if own.format < other.format
                || other.is_of_this_build && !own.is_of_this_build && own.version < other.version
            {
                let message = "this site says that an older Provost made it, whose pages are checked less strictly";
                found.push(Finding::new(Gravity::Conflict, "changed", message));
            }
        }
        if old.findings.iter().any(|finding| finding.kind == DOES_NOT_FOLLOW) {
            let message = "the earlier site showed a table that its results don't give";
            found.push(Finding::new(Gravity::Conflict, "changed", message));
        }
        let changes = self.changes(old.account()).unwrap_or_default();
        found.extend(changes.iter().map(Change::finding));
        if !changes.is_empty() {
            found.extend(self.effects_since(old));
        }
        self.setup.calendar.name_stages(&mut found);
        found
    }
}
