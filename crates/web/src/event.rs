//! A published event, from its one file.

use provost_audit::{Diagnostic, Refusal, built_in};
use provost_log::PublicKey;
use provost_tournament::{Entry, Gravity, Seating, Site, Standing, key_in};
use serde::Serialize;

use crate::army::{self, Army};
use crate::file::Bytes;

const MOST_FINDINGS: usize = 200;
const DECIMAL_PLACES: u8 = 2;

/// The key that signed a publication. Nothing in it shows whose that is.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Organiser {
    pub key: String,
    pub fingerprint: String,
}

/// What a player needs to start a game of the latest round.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Briefing {
    pub name: String,
    /// Counted from 1.
    pub publication: usize,
    /// The game, and the lines that start its logs, if the event has fixed them.
    pub rules: Option<(String, String)>,
    pub round: Option<String>,
    pub tables: Vec<Pairing>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pairing {
    pub table: Option<u32>,
    /// One for a bye.
    pub players: Vec<Entrant>,
    /// What the event needs its log to say.
    pub meta: Vec<(String, String)>,
    pub is_played: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Entrant {
    pub id: String,
    pub name: String,
    pub army: Option<Army>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rechecked {
    /// `verified` or `refused`.
    pub verdict: String,
    pub digest: String,
    /// Its warnings and worse, the gravest first.
    pub findings: Vec<String>,
    /// The standings.
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// `None` for a file that isn't a publication.
pub fn organiser(file: &Bytes) -> Result<Option<Organiser>, Refusal> {
    let bytes = file.read()?;
    let named = |key: PublicKey| Organiser { key: key.to_string(), fingerprint: key.fingerprint() };
    let unsigned = || Refusal::Altered("this publication has no good signature".to_owned());
    let signer = || Site::signer_of(&bytes).map(named).ok_or_else(unsigned);
    Site::is_bundle(&bytes).then(signer).transpose()
}

fn site(file: &Bytes, key: &str) -> Result<Site, Refusal> {
    Site::unpack(file.read()?, &key_in(key).map_err(Diagnostic::new)?)
}

pub fn briefing(file: &Bytes, key: &str) -> Result<Briefing, Refusal> {
    let event = site(file, key)?.briefing()?;
    let ruleset =
        event.ruleset.as_deref().and_then(|lines| built_in(lines.split_whitespace().nth(1)?));
    let game = ruleset.map(|ruleset| ruleset.game().name);
    let entrant = |id: &String| {
        let entry = event.players.iter().find(|entry| entry.id == *id);
        let list = |entry: &Entry| army::split(entry.list.as_ref()?, game?).pop();
        let name = entry.and_then(|entry| entry.name.clone()).unwrap_or_else(|| id.clone());
        Entrant { id: id.clone(), name, army: entry.and_then(list) }
    };
    let round = event.round.as_ref();
    let pairing = |seating: &Seating| {
        let meta = [
            ("event", Some(event.name.clone())),
            ("round", round.map(|round| round.number.to_string())),
            ("table", seating.table.map(|table| table.to_string())),
            ("mission", round.and_then(|round| round.mission.clone())),
        ];
        Pairing {
            table: seating.table,
            players: seating.players.iter().map(entrant).collect(),
            meta: meta.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect(),
            is_played: seating.played,
        }
    };
    Ok(Briefing {
        name: event.name.clone(),
        publication: event.publication,
        rules: game.map(str::to_owned).zip(event.ruleset.clone()),
        round: round.map(|round| round.title.clone()),
        tables: round.iter().flat_map(|round| &round.tables).map(pairing).collect(),
    })
}

pub fn recheck(file: &Bytes, key: &str) -> Result<Rechecked, Refusal> {
    let site = site(file, key)?;
    let event = site.recheck()?;
    let grave = event.findings().iter().filter(|finding| finding.gravity > Gravity::Note);
    let mut findings: Vec<_> = grave.collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.gravity));
    let row = |standing: &Standing| {
        let ([won, drawn, lost], name) = (standing.record, standing.name.as_ref());
        let name = name.unwrap_or(&standing.player).clone();
        let values = standing.values.iter().map(|value| value.decimal(DECIMAL_PLACES));
        let first = [standing.rank.to_string(), name, format!("{won}–{drawn}–{lost}")];
        first.into_iter().chain(values).collect()
    };
    let columns = event.columns().iter().map(|column| column.heading());
    Ok(Rechecked {
        verdict: if event.is_sound() { "verified" } else { "refused" }.to_owned(),
        digest: site.digest().to_owned(),
        findings: findings.iter().take(MOST_FINDINGS).map(ToString::to_string).collect(),
        headings: ["Rank", "Player", "W–D–L"]
            .into_iter()
            .chain(columns)
            .map(str::to_owned)
            .collect(),
        rows: event.standings().iter().map(row).collect(),
    })
}
