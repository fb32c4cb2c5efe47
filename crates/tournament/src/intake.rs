//! Deciding which of the games that players hand in belong in the event's folder.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use serde::Serialize;

use crate::ceiling::Ceilings;
use crate::gather::disagrees;
use crate::played::{Examined, Kept};

use crate::{Event, Finding, Gravity, Pairing, Played, Ruling, exception};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    New,
    /// It adds a signature, a ruling or the play itself to what is in.
    Updated,
    /// It adds nothing.
    Known,
    /// A player or a judge hasn't signed.
    Unsigned,
    Conflict,
    Unreadable,
}

/// What became of one file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Receipt {
    pub status: Status,
    pub pairing: Option<Pairing>,
    pub remarks: Vec<String>,
    /// Where it goes in the event's folder, if it is taken.
    pub destination: Option<String>,
    /// The file in the folder that it takes the place of.
    pub replaces: Option<String>,
}

/// Games on their way in. Nothing is written: the receipts say what to write.
pub struct Intake<'a> {
    event: &'a Event,
    /// Whether to take a game even if it is unsigned or in conflict.
    force: bool,
    /// By round and player.
    seated: BTreeMap<(u32, String), (Pairing, Option<Kept>)>,
    /// The round of each game, by its identity.
    rounds: BTreeMap<[u8; 32], u32>,
}

fn counted(pairing: &Pairing) -> Vec<&Ruling> {
    pairing.game.iter().flat_map(|game| &game.rulings).filter(|ruling| ruling.counts).collect()
}

/// Who stands behind a copy of a game: its signers, those with listed keys, and its rulings.
fn backing(pairing: &Pairing, kept: &Kept) -> [usize; 3] {
    [
        kept.signers,
        pairing.game.as_ref().map_or(0, |game| game.signed.len()),
        counted(pairing).len(),
    ]
}

fn has_play(pairing: &Pairing) -> bool {
    pairing.game.as_ref().is_some_and(|game| game.actions > 0)
}

/// Greater if a new copy has all that the old has and more. `None` if neither has all of the other.
fn compare(new: (&Pairing, &Kept), old: (&Pairing, &Kept)) -> Option<Ordering> {
    let [own, other] = [new, old].map(|(pairing, kept)| backing(pairing, kept));
    let mut orders: Vec<Ordering> =
        own.iter().zip(&other).map(|(own, other)| own.cmp(other)).collect();
    if new.1.play == old.1.play {
        counted(new.0).iter().zip(counted(old.0)).all(|(own, other)| *own == other).then_some(())?;
    } else {
        // A score slip gives way to the whole game.
        let agree = !disagrees(new.0, old.0) && !disagrees(old.0, new.0);
        match (has_play(new.0), has_play(old.0)) {
            (false, _) if agree && orders.iter().all(|order| order.is_le()) => {
                return Some(Ordering::Less);
            }
            (is_whole, false) if agree => orders.push(is_whole.cmp(&false)),
            _ => return None,
        }
    }
    orders.retain(|order| order.is_ne());
    orders.dedup();
    (orders.len() < 2).then(|| orders.first().copied().unwrap_or(Ordering::Equal))
}

impl<'a> Intake<'a> {
    pub fn new(event: &'a Event, force: bool) -> Intake<'a> {
        event.setup.meetings(event.pairings.iter());
        let mut intake = Intake { event, force, seated: BTreeMap::new(), rounds: BTreeMap::new() };
        event.pairings.iter().for_each(|pairing| intake.seat(pairing, event.kept(pairing)));
        intake
    }

    fn seat(&mut self, pairing: &Pairing, kept: Option<&Kept>) {
        self.rounds.extend(kept.map(|kept| (kept.identity, pairing.round)));
        for player in pairing.players() {
            self.seated
                .insert((pairing.round, player.to_owned()), (pairing.clone(), kept.cloned()));
        }
    }

    /// A receipt for each, with its place in `games`. Of several copies the fullest is tried first,
    /// and the receipts must be acted on in their order.
    pub fn take(&mut self, games: Vec<Played>) -> Vec<(usize, Receipt)> {
        let mut games: Vec<(usize, Played)> = games.into_iter().enumerate().collect();
        games.sort_by_cached_key(|(_, played)| {
            let Examined { pairing, kept, .. } = played.read.as_ref().ok()?;
            Some((
                pairing.round,
                pairing.table,
                Reverse((backing(pairing, kept), has_play(pairing))),
            ))
        });
        let receipts = games.into_iter().map(|(at, played)| match played.read {
            Ok(examined) => (at, self.offer(examined)),
            Err(finding) => {
                let status = if finding.gravity == Gravity::Conflict {
                    Status::Conflict
                } else {
                    Status::Unreadable
                };
                let remarks = vec![finding.message];
                (at, Receipt { status, pairing: None, remarks, destination: None, replaces: None })
            }
        });
        receipts.collect()
    }

    /// The pairings that still have no result.
    pub fn missing(&self) -> Vec<&'a Pairing> {
        let is_open = |pairing: &&Pairing| {
            let own = &self.seated[&(pairing.round, pairing.sides[0].player.clone())].0;
            !own.is_bye() && !own.has_result()
        };
        self.event.pairings.iter().filter(is_open).collect()
    }

    fn offer(&mut self, Examined { pairing, mut findings, mut kept }: Examined) -> Receipt {
        let setup = &self.event.setup;
        let own = self.seated.get(&(pairing.round, pairing.sides[0].player.clone()));
        let own = own.filter(|(other, _)| other.meeting() == pairing.meeting());
        let old = own.and_then(|(other, kept)| Some((other, kept.as_ref()?)));
        let order = old.map(|old| compare((&pairing, &kept), old));
        let has_void_ruling = findings.iter().any(|finding| {
            finding.kind == exception::UNSIGNED_RULING && finding.gravity > Gravity::Note
        });
        if order.flatten().is_some_and(Ordering::is_le) {
            let is_new_ruling = has_void_ruling && old.is_some_and(|old| old.1.hash != kept.hash);
            let remarks = findings
                .into_iter()
                .filter(|_| is_new_ruling)
                .map(|finding| finding.message)
                .collect();
            let status = if is_new_ruling { Status::Unsigned } else { Status::Known };
            return Receipt {
                status,
                pairing: Some(pairing),
                remarks,
                destination: None,
                replaces: None,
            };
        }

        findings.extend(Ceilings::new(setup).check(&pairing, Some(&kept)));
        exception::allow(&setup.plan, &setup.roll, &mut findings);
        let conflict = match (own, order) {
            _ if self.rounds.get(&kept.identity).is_some_and(|&round| round != pairing.round) => {
                Some("the same game is in another round".to_owned())
            }
            (Some((other, _)), Some(None)) => {
                Some(format!("another game is in for this table, which says {other}"))
            }
            (Some((row, None)), _) if pairing.has_result() && disagrees(row, &pairing) => {
                Some(format!("results.csv says {row}"))
            }
            _ if !pairing.has_result() && !own.is_some_and(|own| own.0.has_result()) => {
                Some("it states no result".to_owned())
            }
            (Some(_), _) => None,
            (None, _) => self.why_unpaired(&pairing),
        };
        findings.extend(conflict.map(|why| Finding::new(Gravity::Conflict, "conflict", why)));
        findings.retain(|finding| finding.gravity > Gravity::Note);
        findings.sort_by_key(|finding| Reverse(finding.gravity));
        let errors = || findings.iter().filter(|finding| finding.gravity > Gravity::Warning);
        let status = match errors().next() {
            Some(_) if errors().all(|finding| ["unsigned", "addition"].contains(&finding.kind)) => {
                Status::Unsigned
            }
            Some(_) => Status::Conflict,
            None if kept.signers < 2 || has_void_ruling => Status::Unsigned,
            None if old.is_some() => Status::Updated,
            None => Status::New,
        };
        let is_taken = self.force || errors().next().is_none();
        let mut remarks: Vec<String> =
            findings.iter().map(|finding| finding.message.clone()).collect();
        if kept.signers < 2 && findings.iter().all(|finding| finding.kind != "unsigned") {
            remarks.push(format!("{} of its 2 players signed it", kept.signers));
        }
        let replaces = old.filter(|_| is_taken).map(|old| old.1.path.clone());
        let file = pairing.game.as_ref().filter(|_| is_taken).map(|game| &game.file);
        let destination = file.map(|file| file.trim_start_matches("games/").to_owned());
        if let Some(destination) = &destination {
            kept.path.clone_from(destination);
            self.seat(&pairing, Some(&kept));
        }
        Receipt { status, pairing: Some(pairing), remarks, destination, replaces }
    }

    /// Why a game that is no pairing of the event can't simply join it.
    fn why_unpaired(&self, pairing: &Pairing) -> Option<String> {
        let (setup, round) = (&self.event.setup, pairing.round);
        if let Some(stranger) = pairing.players().find(|id| setup.is_unlisted(id)) {
            let has_result = |id: &str| {
                let own = self.seated.get(&(round, id.to_owned()));
                pairing.side(id).is_some()
                    || own.is_some_and(|own| own.0.is_bye() || own.0.has_result())
            };
            return Some(setup.no_such_player(stranger, round, has_result));
        }
        let other = pairing.players().find_map(|id| self.seated.get(&(round, id.to_owned())));
        match other {
            Some((other, _)) => {
                Some(format!("they aren't paired in round {round}, which has {other}"))
            }
            None if round > self.event.last_round() && !self.event.setup.draws.is_empty() => {
                Some(format!("round {round} isn't paired yet"))
            }
            None => None,
        }
    }
}
