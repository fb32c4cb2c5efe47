//! What an event's pairings shouldn't have.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Event, Finding, Fraction, Gravity, Pairing};

/// What the Swiss rounds so far have shown, by the players' cards.
struct History<'a> {
    event: &'a Event,
    /// The first round in which two met. A bye is a player twice.
    met: BTreeMap<[u32; 2], u32>,
    points: Vec<Option<Fraction>>,
}

impl Event {
    pub(crate) fn audit(&self) -> Vec<Finding> {
        let points = vec![None; self.cards.all.len()];
        let (mut history, mut found) =
            (History { event: self, met: BTreeMap::new(), points }, Vec::new());
        for round in self.rounds() {
            found.extend(history.audit(round));
            history.add(round);
        }
        found.extend(self.absences());
        found
    }

    /// What can be wrong with a pairing, whatever came before it.
    fn remarks(&self, pairing: &Pairing) -> Vec<(Gravity, &'static str, String)> {
        let mut remarks = Vec::new();
        if !pairing.has_result() && !pairing.waiting {
            let message = format!("the result between {} is missing", both(pairing));
            remarks.push((Gravity::Warning, "missing-result", message));
        }
        for entrant in pairing.players().filter_map(|id| self.setup.roll.get(id)) {
            if let Some(last) = entrant.dropped.filter(|&last| last < pairing.round) {
                let message = format!("{} is paired, but dropped after round {last}", entrant.id);
                remarks.push((Gravity::Warning, "after-drop", message));
            }
        }
        if pairing.stage.is_some() && self.is_level(pairing) {
            let through = self.goes_through(pairing).unwrap_or_default();
            let gain = if pairing.stage == Some(2) { "is champion" } else { "goes through" };
            let message = format!("{pairing} is level, so the higher seed, {through}, {gain}");
            remarks.push((Gravity::Note, "level", message));
        }
        remarks
    }

    /// One finding a player, on the first Swiss round that they are missing from.
    fn absences(&self) -> Vec<Finding> {
        let last = self.last_swiss_round();
        let roll = &self.setup.roll;
        let mostly_listed =
            roll.all().filter(|entrant| entrant.listed).count() * 2 > roll.all().count();
        let mut found = Vec::new();
        for entrant in roll.all() {
            let (id, last) =
                (entrant.id.as_str(), entrant.dropped.map_or(last, |left| left.min(last)));
            let seated = self.pairings_of(id).map(|pairing| pairing.round);
            let accounted = seated.chain(entrant.misses.iter().copied());
            let accounted: BTreeSet<u32> =
                accounted.filter(|round| (1..=last).contains(round)).collect();
            if let Some(round) = (1..=last).find(|round| !accounted.contains(round)) {
                let later = match last as usize - accounted.len() - 1 {
                    0 => String::new(),
                    more => format!(" and {more} more"),
                };
                let message =
                    format!("a result is missing: {id} has no game or bye in this round{later}");
                found.push(Finding::new(Gravity::Warning, "absent", message).about(round, [id]));
            }
            // Only a site of release 0.1 gets this far with such a player.
            if mostly_listed && !entrant.listed {
                let first = self.pairings_of(id).next().map_or(1, |pairing| pairing.round);
                let message = format!("{id} isn't among the event's listed players");
                found.push(Finding::new(Gravity::Warning, "unlisted", message).about(first, [id]));
            }
        }
        found
    }
}

fn both(pairing: &Pairing) -> String {
    pairing.players().collect::<Vec<_>>().join(" and ")
}

impl History<'_> {
    fn key(&self, pairing: &Pairing) -> [u32; 2] {
        let places = pairing.players().map(|id| self.event.cards.place(id) as u32);
        [places.clone().min().unwrap_or(0), places.max().unwrap_or(0)]
    }

    fn add(&mut self, round: &[Pairing]) {
        for pairing in round {
            self.met.entry(self.key(pairing)).or_insert(pairing.round);
            for side in &pairing.sides {
                let total =
                    self.points[self.event.cards.place(&side.player)].get_or_insert_default();
                *total = total.clone() + side.points.clone().unwrap_or_default();
            }
        }
    }

    fn audit(&self, round: &[Pairing]) -> Vec<Finding> {
        let (lowest, mut found) = (self.lowest_with_no_bye(round), Vec::new());
        let draw = self.event.setup.draws.get(&round[0].round);
        // Pairing the round again shows whether it had to be so.
        let is_due =
            std::cell::LazyCell::new(|| draw.is_some() || self.event.follows_unsaved(round));
        for pairing in round {
            let (who, repeat) = (|| both(pairing), self.met.get(&self.key(pairing)));
            let remark = match (repeat, lowest) {
                _ if pairing.stage.is_some() => None,
                (Some(first), _) if pairing.is_bye() => {
                    Some(("second-bye", format!("{} has a second bye, after round {first}", who())))
                }
                (Some(first), _) => {
                    Some(("rematch", format!("a rematch: {} met in round {first}", who())))
                }
                (None, Some((least, other))) if pairing.is_bye() => {
                    let own = self.points[self.key(pairing)[0] as usize].as_ref();
                    let message = || {
                        format!("{} has the bye, though {other} had fewer points and no bye", who())
                    };
                    (own > Some(least) && !*is_due).then(|| ("bye-order", message()))
                }
                (None, _) => None,
            };
            let remark = remark.map(|(kind, message)| {
                match draw.filter(|draw| draw.meant_to_repeat(pairing)) {
                    Some(_) => (
                        Gravity::Note,
                        kind,
                        format!("{message}; the organiser allowed that when pairing"),
                    ),
                    None => (Gravity::Warning, kind, message),
                }
            });
            let remarks = remark.into_iter().chain(self.event.remarks(pairing));
            found.extend(remarks.map(|(gravity, kind, message)| {
                Finding::new(gravity, kind, message).about(pairing.round, pairing.players())
            }));
        }
        found
    }

    /// The player in the round's games who had the best claim to a bye, and their points.
    fn lowest_with_no_bye<'p>(&self, round: &'p [Pairing]) -> Option<(&Fraction, &'p str)> {
        round.iter().find(|pairing| pairing.is_bye())?;
        let others = round.iter().filter(|pairing| !pairing.is_bye()).flat_map(Pairing::players);
        let claims = others.filter_map(|id| {
            let place = self.event.cards.place(id);
            let points = self.points[place].as_ref();
            points.filter(|_| !self.met.contains_key(&[place as u32; 2])).zip(Some(id))
        });
        claims.min()
    }
}
