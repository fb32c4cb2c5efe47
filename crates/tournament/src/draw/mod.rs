//! The rounds that Provost paired, each saved with what it was paired from.

mod basis;
mod cut;
mod next;
mod recompute;

use std::collections::{BTreeMap, BTreeSet};

use provost_audit::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::Pairing;
use crate::calendar::ROUNDS;
use crate::pairing::meeting;
use crate::roll::Roll;

pub use cut::Placing;
pub use next::{Paired, Request};
pub use recompute::Recomputed;

pub const DRAWS: &str = "pairings.json";

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Draw {
    pub round: u32,
    pub stage: Option<u32>,
    pub tables: Vec<Table>,
    /// The games and byes that the organiser chose, and why.
    pub fixed: Vec<Vec<String>>,
    pub reason: Option<String>,
    pub allows_rematches: bool,
    /// The players whose last result wasn't in.
    pub unfinished: Vec<String>,
    pub basis: Basis,
}

/// A game, or with one player a bye. Byes are numbered after the last table.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Table {
    pub table: u32,
    pub players: Vec<String>,
}

/// All that a pairing hangs on, but for who has met whom and where. It is saved because a later
/// ruling can change the standings that a round was paired from.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Basis {
    pub seed: String,
    pub fresh_tables: bool,
    pub field: Vec<Seat>,
}

/// As [`provost_pairing::Player`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Seat {
    pub id: String,
    /// Of an event point.
    pub thousandths: i64,
    pub rank: usize,
    pub downs: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub club: Option<String>,
}

impl Draw {
    /// Whether the organiser knew, when pairing, that this would be a rematch or a second bye.
    pub fn meant_to_repeat(&self, pairing: &Pairing) -> bool {
        let is_it = |players: &Vec<String>| meeting(players) == pairing.meeting();
        self.fixed.iter().any(is_it)
            || self.allows_rematches && self.tables.iter().any(|table| is_it(&table.players))
    }

    /// Spells each player as the roll does, and makes sure that nobody is anywhere twice.
    fn settle(&mut self, roll: &mut Roll) -> Result<(), String> {
        if !(1..=ROUNDS.most).contains(&(self.round as usize)) {
            return Err("there is no such round".to_owned());
        }
        if self
            .tables
            .iter()
            .map(|table| &table.players)
            .chain(&self.fixed)
            .any(|players| !(1..=2).contains(&players.len()))
        {
            return Err("a table has one player or two".to_owned());
        }
        let groups: [Vec<&mut String>; 3] = [
            self.tables.iter_mut().flat_map(|table| &mut table.players).collect(),
            self.fixed.iter_mut().flatten().collect(),
            self.basis.field.iter_mut().map(|seat| &mut seat.id).collect(),
        ];
        for group in groups {
            let mut seen = BTreeSet::new();
            for player in group {
                *player = roll.admit(player)?;
                if !seen.insert(player.clone()) {
                    return Err(format!("{player} is there twice"));
                }
            }
        }
        let field: BTreeSet<&String> = self.basis.field.iter().map(|seat| &seat.id).collect();
        match self.fixed.iter().flatten().find(|player| !field.contains(player)) {
            Some(player) => Err(format!("{player} isn't in the field")),
            None => Ok(()),
        }
    }
}

pub(crate) fn read(text: &str, roll: &mut Roll) -> Result<BTreeMap<u32, Draw>, Box<Diagnostic>> {
    let help = "`provost event pair --save` writes this file: put back its last good copy";
    let all: Vec<Draw> = match text.trim() {
        "" => Vec::new(),
        _ => serde_json::from_str(text)
            .map_err(|why| Diagnostic::new(format!("can't be read: {why}")).help(help))?,
    };
    let mut draws = BTreeMap::new();
    for mut draw in all {
        let round = draw.round;
        let settled = draw.settle(roll).and_then(|()| match draws.insert(round, draw) {
            Some(_) => Err("it is there twice".to_owned()),
            None => Ok(()),
        });
        settled.map_err(|why| Diagnostic::new(format!("round {round}: {why}")).help(help))?;
    }
    Ok(draws)
}

/// A JSON list with a line for each round.
pub(crate) fn text<'a>(draws: impl Iterator<Item = &'a Draw>) -> String {
    let lines = draws.map(|draw| serde_json::to_string(draw).expect("every key is a string"));
    format!("[\n{}\n]\n", lines.collect::<Vec<_>>().join(",\n"))
}
