//! Pairing the next round.

use std::collections::BTreeSet;

use super::basis::Made;
use super::{Basis, Draw, Table};
use crate::calendar::ROUNDS;
use crate::finding::abridged;
use crate::{Event, Finding, Gravity, Pairing, title, versus};

/// The findings that leave the standings in doubt.
const UNSETTLING: [&str; 6] =
    ["paired-twice", "disagreement", "other-round", "unreadable", "altered", "score"];
const MOST_NAMED: usize = 8;

/// What the organiser asks for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Games and byes of their own choice, and why.
    pub fixed: Vec<Vec<String>>,
    pub reason: Option<String>,
    /// Pair the last saved round again.
    pub redo: bool,
    pub allow_rematches: bool,
    /// Go on though results are missing or in doubt.
    pub anyway: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Paired {
    pub round: u32,
    pub title: String,
    pub tables: Vec<Table>,
    /// `pairings.json` with this round in it; `None` if the round was paired already.
    pub file: Option<String>,
    /// What the pairing couldn't avoid.
    pub remarks: Vec<String>,
}

type Refused = Box<Finding>;

fn stop<T>(kind: &'static str, message: String) -> Result<T, Refused> {
    Err(Finding::new(Gravity::Conflict, kind, message).into())
}

fn mistake(message: impl Into<String>) -> Refused {
    Finding::new(Gravity::Unreadable, "request", message).into()
}

fn listed(all: impl Iterator<Item = String>) -> String {
    abridged(all.collect(), MOST_NAMED).join(", ")
}

impl Event {
    /// The next round to be played. If that is paired already, it is given as it stands.
    pub fn pair(&self, request: &Request) -> Result<Paired, Refused> {
        let (last, current) = (self.last_round(), self.round(self.last_round()));
        let is_unplayed = current.iter().any(|pairing| pairing.waiting)
            && current.iter().all(|pairing| pairing.waiting || pairing.is_bye());
        if request.redo {
            self.draws_before(last).map_err(mistake)?;
        }
        if is_unplayed && !request.redo {
            return match request.fixed.is_empty() {
                true => Ok(as_it_stands(current)),
                false => {
                    Err(mistake(format!("round {last} is paired already: add --redo to change it")))
                }
            };
        }
        let round = last + u32::from(!request.redo);
        let stage = self.setup.calendar.stage(round);
        let unfinished = self.check_is_ready(round, request)?;
        let basis = self.basis(round);
        if basis.field.len() < if stage.is_some() { 1 } else { 2 } {
            let message =
                format!("round {round} has too few players: `provost event register` adds them");
            return stop("too-few", message);
        }
        if stage.is_some() && !request.fixed.is_empty() {
            return Err(mistake(
                "a cut follows its bracket; for other pairings, write their rows in results.csv",
            ));
        }
        let fixed = self.fixed(request, &basis, round)?;
        let Made { tables, repeats } = self.make(round, &basis, &fixed);
        if !repeats.is_empty() && !request.allow_rematches {
            let with = if fixed.is_empty() { "" } else { " with these overrides" };
            let message = format!(
                "no pairing of round {round}{with} avoids a rematch or a second bye. The fewest is {}: {}. \
                 End the Swiss rounds here, or add --allow-rematches",
                repeats.len(),
                listed(repeats.iter().map(|players| versus(players))),
            );
            return stop("no-pairing", message);
        }
        let mut remarks: Vec<String> =
            repeats.iter().map(|players| format!("{} is a repeat", versus(players))).collect();
        remarks.extend(self.unmet_wishes(round, &basis, &tables));
        let (reason, allows_rematches) = (request.reason.clone(), !repeats.is_empty());
        let draw =
            Draw { round, stage, tables, fixed, reason, allows_rematches, unfinished, basis };
        let earlier = self.setup.draws.range(..round).map(|(_, draw)| draw);
        let file = Some(super::text(earlier.chain([&draw])));
        Ok(Paired { round, title: title(round, stage), tables: draw.tables, file, remarks })
    }

    /// `pairings.json` without a round that is to be paired again.
    pub fn draws_before(&self, round: u32) -> Result<String, &'static str> {
        match round > self.last_entered {
            true => Ok(super::text(self.setup.draws.range(..round).map(|(_, draw)| draw))),
            false => Err("only a saved round with no row and no game can be paired again"),
        }
    }

    /// Gives the players whose last result isn't in.
    fn check_is_ready(&self, round: u32, request: &Request) -> Result<Vec<String>, Refused> {
        let calendar = self.setup.calendar;
        let open = self.round(round - 1).iter().filter(|pairing| !pairing.has_result());
        if open.clone().next().is_some()
            && (!request.anyway || calendar.stage(round) < calendar.stage(round - 1))
        {
            let help = match calendar.stage(round - 1) {
                Some(_) => "",
                None => ". Enter them, or add --anyway to pair without them",
            };
            let open = listed(open.map(Pairing::to_string));
            return stop(
                "unfinished",
                format!("round {} has results to come: {open}{help}", round - 1),
            );
        }
        if round > calendar.last().unwrap_or(ROUNDS.most as u32) {
            let help = if calendar.cut > 0 {
                ""
            } else {
                ". For more, raise `rounds` in event.toml, or add --cut"
            };
            return stop(
                "over",
                format!("the event is over: round {} was its last{help}", round - 1),
            );
        }
        let is_unsettling = |finding: &Finding| {
            finding.gravity > Gravity::Warning && UNSETTLING.contains(&finding.kind)
        };
        if !request.anyway && self.findings.iter().any(is_unsettling) {
            return stop(
                "in-doubt",
                "the standings are in doubt: settle the errors, or add --anyway".to_owned(),
            );
        }
        Ok(open.flat_map(Pairing::players).map(str::to_owned).collect())
    }

    /// The organiser's own games and byes, by id.
    fn fixed(
        &self,
        request: &Request,
        basis: &Basis,
        round: u32,
    ) -> Result<Vec<Vec<String>>, Refused> {
        if !request.fixed.is_empty()
            && request.reason.as_ref().is_none_or(|reason| reason.trim().is_empty())
        {
            return Err(mistake("an override is published with its reason: add --reason"));
        }
        let mut seen = BTreeSet::new();
        let mut id = |written: &String| match self.setup.roll.require(written)? {
            id if basis.field.iter().all(|seat| seat.id != id) => {
                Err(format!("{id} isn't playing in round {round}"))
            }
            id if !seen.insert(id.clone()) => Err(format!("{id} is given twice")),
            id => Ok(id),
        };
        let fixed = request.fixed.iter().map(|players| match players.len() {
            1 | 2 => players.iter().map(&mut id).collect(),
            _ => Err("a game has two players".to_owned()),
        });
        fixed.collect::<Result<_, String>>().map_err(mistake)
    }

    fn unmet_wishes(&self, round: u32, basis: &Basis, tables: &[Table]) -> Vec<String> {
        let seats: std::collections::BTreeMap<&String, _> =
            basis.field.iter().map(|seat| (&seat.id, seat)).collect();
        let (mut sides, mut clubs, mut again) = (Vec::new(), Vec::new(), Vec::new());
        for Table { table, players } in tables.iter().filter(|table| table.players.len() == 2) {
            let [one, other] = [0, 1].map(|at| seats[&players[at]]);
            sides.extend((one.side.is_some() && one.side == other.side).then(|| versus(players)));
            clubs.extend((one.club.is_some() && one.club == other.club).then(|| versus(players)));
            let was_there = |id: &&String| {
                self.pairings_of(id)
                    .any(|pairing| pairing.round < round && pairing.table == Some(*table))
            };
            again.extend(players.iter().filter(|_| basis.fresh_tables).filter(was_there).cloned());
        }
        let wishes = [
            ("on the same side", sides),
            ("clubmates", clubs),
            ("at a table that they have had", again),
        ];
        let unmet = wishes.into_iter().filter(|(_, who)| !who.is_empty());
        unmet.map(|(what, who)| format!("{what}: {}", listed(who.into_iter()))).collect()
    }
}

/// Where the sheet gives no table, the next free one is used.
fn as_it_stands(round: &[Pairing]) -> Paired {
    let taken: BTreeSet<u32> = round.iter().filter_map(|pairing| pairing.table).collect();
    let (mut free, mut in_order) =
        ((1..).filter(|table| !taken.contains(table)), Vec::from_iter(round));
    in_order.sort_by_key(|pairing| pairing.is_bye());
    let tables = in_order.into_iter().map(|pairing| Table {
        table: pairing.table.or_else(|| free.next()).unwrap_or_default(),
        players: pairing.players().map(str::to_owned).collect(),
    });
    Paired {
        round: round[0].round,
        title: round[0].title(),
        tables: tables.collect(),
        file: None,
        remarks: Vec::new(),
    }
}
