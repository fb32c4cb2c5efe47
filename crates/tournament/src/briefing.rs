//! What a player needs from a publication to start their next game.

use provost_audit::{Refusal, ruleset_as_log};
use serde::Serialize;

use crate::Site;
use crate::publish::Claims;

#[derive(Clone, Debug, Serialize)]
pub struct Briefing {
    pub name: String,
    /// Counted from 1.
    pub publication: usize,
    /// The lines that start a log: `game`, and any `ruleset` lines.
    pub ruleset: Option<String>,
    /// The latest that is paired.
    pub round: Option<Round>,
    pub players: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Round {
    pub number: u32,
    pub title: String,
    pub mission: Option<String>,
    pub tables: Vec<Seating>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Seating {
    pub table: Option<u32>,
    /// One for a bye.
    pub players: Vec<String>,
    pub played: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub id: String,
    pub name: Option<String>,
    pub key: Option<String>,
    /// As set-up lines.
    pub list: Option<String>,
}

impl Site {
    /// As the organiser signed it. Nothing is replayed.
    pub fn briefing(&self) -> Result<Briefing, Refusal> {
        let (setup, claims): (_, Claims) = (self.setup()?, self.publication()?);
        let latest = claims.pairings.chunk_by(|one, other| one.round == other.round).next_back();
        let round = latest.map(|pairings| {
            let tables = pairings.iter().map(|pairing| Seating {
                table: pairing.table,
                players: pairing.players().map(str::to_owned).collect(),
                played: pairing.has_result(),
            });
            let number = pairings[0].round;
            let mission = setup.plan.mission(number).map(str::to_owned);
            Round { number, title: pairings[0].title(), mission, tables: tables.collect() }
        });
        let players = setup.roll.all().map(|entrant| Entry {
            id: entrant.id.clone(),
            name: entrant.name.clone(),
            key: entrant.key.as_ref().map(ToString::to_string),
            list: entrant.list.as_ref().map(|list| list.text.clone()),
        });
        Ok(Briefing {
            name: setup.plan.name.clone(),
            publication: self.heading.history.len() + 1,
            ruleset: setup
                .open_ruleset
                .as_ref()
                .map(|ruleset| ruleset_as_log(ruleset).join("\n") + "\n"),
            round,
            players: players.collect(),
        })
    }
}

impl Briefing {
    /// The set-up of a game of its round: the ruleset, the `meta` lines, the players and their lists.
    pub fn set_up(&self, seating: &Seating) -> String {
        let round = self.round.as_ref();
        let meta = [
            ("event", Some(self.name.clone())),
            ("round", round.map(|round| round.number.to_string())),
            ("table", seating.table.map(|table| table.to_string())),
            ("mission", round.and_then(|round| round.mission.clone())),
        ];
        let mut text = self.ruleset.clone().unwrap_or_default();
        text.extend(meta.into_iter().filter_map(|(key, value)| Some(meta_line(key, &value?))));
        for id in &seating.players {
            let entry = self.players.iter().find(|entry| entry.id == *id);
            text += &format!(
                "player {id}\n{}",
                entry.and_then(|entry| entry.list.as_deref()).unwrap_or_default()
            );
        }
        text
    }
}

/// Quotes keep a `#` from starting a comment, and a comma from joining the next line.
fn meta_line(key: &str, value: &str) -> String {
    match value.chars().all(|c| c.is_alphanumeric() || c == ' ') {
        true => format!("meta {key}: {value}\n"),
        false => format!(
            "meta {key}: \"{}\"\n",
            value.replace(|c: char| c.is_control() || "\"“”„«»".contains(c), " ")
        ),
    }
}
