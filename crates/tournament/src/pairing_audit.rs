//! What a Swiss event's pairings shouldn't have.

use std::collections::{BTreeMap, BTreeSet};

use crate::roll::Roll;
use crate::{Finding, Fraction, Gravity, Pairing};

/// What the rounds so far have shown.
#[derive(Default)]
struct History<'a> {
    met: BTreeMap<Vec<String>, u32>,
    points: BTreeMap<&'a str, Fraction>,
}

/// The pairings are in the order of rounds, and have their points.
pub(crate) fn audit(pairings: &[Pairing], roll: &Roll) -> Vec<Finding> {
    let (mut history, mut found) = (History::default(), Vec::new());
    for round in pairings.chunk_by(|a, b| a.round == b.round) {
        for pairing in round {
            let remarks = history.remarks(pairing, round, roll).into_iter();
            found.extend(remarks.map(|(kind, message)| {
                Finding::new(Gravity::Warning, kind, message)
                    .about(pairing.round, pairing.players())
            }));
        }
        for pairing in round {
            history.met.entry(pairing.meeting().1).or_insert(pairing.round);
            for side in &pairing.sides {
                let total = history.points.entry(&side.player).or_default();
                *total = total.clone() + side.points.clone().unwrap_or_default();
            }
        }
    }
    found.extend(absences(pairings, roll));
    found
}

impl History<'_> {
    fn remarks(
        &self,
        pairing: &Pairing,
        round: &[Pairing],
        roll: &Roll,
    ) -> Vec<(&'static str, String)> {
        let who = pairing.players().collect::<Vec<_>>().join(" and ");
        let mut remarks = Vec::new();
        match self.met.get(&pairing.meeting().1) {
            Some(first) if pairing.is_bye() => {
                remarks
                    .push(("second-bye", format!("{who} has a second bye, after round {first}")));
            }
            Some(first) => {
                remarks.push(("rematch", format!("a rematch: {who} met in round {first}")));
            }
            None if pairing.is_bye() => remarks.extend(self.lower_than(&who, round).map(|other| {
                (
                    "bye-order",
                    format!("{who} has the bye, though {other} had fewer points and no bye"),
                )
            })),
            None => {}
        }
        if !pairing.has_result() {
            remarks.push(("missing-result", format!("the result between {who} is missing")));
        }
        for entrant in pairing.players().filter_map(|it| roll.get(it)) {
            if let Some(last) = entrant.dropped.filter(|&last| last < pairing.round) {
                let message = format!("{} is paired, but dropped after round {last}", entrant.id);
                remarks.push(("after-drop", message));
            }
        }
        remarks
    }

    /// Someone in the round who had a better claim to its bye.
    fn lower_than<'p>(&self, player: &str, round: &'p [Pairing]) -> Option<&'p str> {
        let own = self.points.get(player)?;
        let others = round.iter().filter(|it| !it.is_bye()).flat_map(Pairing::players);
        let due = others.filter(|&it| !self.met.contains_key(&vec![it.to_owned()]));
        let lowest = due.filter_map(|it| Some((self.points.get(it)?, it))).min();
        lowest.filter(|it| it.0 < own).map(|it| it.1)
    }
}

/// One finding a player, on the first round that they are missing from.
fn absences(pairings: &[Pairing], roll: &Roll) -> Vec<Finding> {
    let last = pairings.last().map_or(0, |it| it.round);
    let seated: BTreeSet<(&str, u32)> =
        pairings.iter().flat_map(|it| it.players().map(|player| (player, it.round))).collect();
    let mostly_listed = roll.all().filter(|it| it.listed).count() * 2 > roll.all().count();
    let mut found = Vec::new();
    for entrant in roll.all() {
        let (id, due) = (entrant.id.as_str(), 1..=entrant.dropped.map_or(last, |it| it.min(last)));
        let mut missed = due.filter(|&round| !seated.contains(&(id, round)));
        if let Some(round) = missed.next() {
            let later = match missed.count() {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            let message =
                format!("a result is missing: {id} has no game or bye in this round{later}");
            found.push(Finding::new(Gravity::Warning, "absent", message).about(round, [id]));
        }
        if mostly_listed && !entrant.listed {
            let first = seated.range((id, 0)..).next().map_or(1, |it| it.1);
            let message = format!("{id} isn't among the event's listed players");
            found.push(Finding::new(Gravity::Warning, "unlisted", message).about(first, [id]));
        }
    }
    found
}
