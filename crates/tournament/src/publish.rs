//! The data of a site: what the event was worked out from, and what is said to follow.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use provost_audit::{Audit, Game, Refusal, ruleset_as_log};
use provost_engine::Watch;
use provost_log::PublicKey;
use serde::{Deserialize, Serialize};

use crate::draw::{self, DRAWS};
use crate::plan::PLAN;
use crate::sheet::SHEET;
use crate::{Adjustment, Dialect, Event, Pairing, played};

pub const PUBLICATION: &str = "publication.json";
pub(crate) const STANDINGS: &str = "standings.csv";
pub(crate) const RULES: &str = "rules.txt";
pub(crate) const KEY: &str = "organiser.pub";
pub(crate) const SIGNERS: &str = "allowed_signers";
/// The layout of a site, and the meaning of `event.toml`. Each is permanent once released.
pub(crate) const FORMAT: u32 = 2;
pub(crate) const SCORING: u32 = 1;
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What tells one publication of an event from another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edition {
    pub key: PublicKey,
    /// The digests of the earlier publications, oldest first.
    pub history: Vec<String>,
}

impl Edition {
    pub fn new(key: PublicKey, history: Vec<String>) -> Edition {
        Edition { key, history }
    }
}

/// The small fields of `publication.json`.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Heading {
    pub format: u32,
    pub scoring_version: u32,
    /// Absent from the sites of release 0.1, whose standings have every ruling.
    #[serde(default)]
    pub rulings_need_signing: bool,
    pub provost: String,
    pub name: String,
    pub previous: Option<String>,
    pub history: Vec<String>,
    pub key_files: BTreeMap<String, String>,
}

/// The rest: what the organiser says follows from the other files.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Claims<'a> {
    pub standings: Vec<Row>,
    pub pairings: Cow<'a, [Pairing]>,
    pub adjustments: Cow<'a, [Adjustment]>,
}

#[derive(Serialize)]
struct Publication<'a> {
    #[serde(flatten)]
    heading: Heading,
    #[serde(flatten)]
    claims: Claims<'a>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Row {
    pub rank: usize,
    pub player: String,
    /// Exact, by criterion.
    #[serde(flatten)]
    pub values: BTreeMap<String, String>,
}

impl Event {
    pub(crate) fn claims(&self) -> Claims<'_> {
        let standings = self.standings.iter().map(|row| {
            let values = self
                .columns
                .iter()
                .zip(&row.values)
                .map(|(by, value)| (by.to_string(), value.to_string()));
            Row { rank: row.rank, player: row.player.clone(), values: values.collect() }
        });
        Claims {
            standings: standings.collect(),
            pairings: (&self.pairings).into(),
            adjustments: (&self.adjustments).into(),
        }
    }

    /// Writes `publication.json`.
    pub fn write_publication(&self, history: &[String], mut out: impl Write) -> io::Result<()> {
        let heading = Heading {
            format: FORMAT,
            scoring_version: SCORING,
            rulings_need_signing: true,
            provost: VERSION.to_owned(),
            name: self.name().to_owned(),
            previous: history.last().cloned(),
            history: history.to_vec(),
            key_files: self.setup.key_files.clone(),
        };
        serde_json::to_writer_pretty(&mut out, &Publication { heading, claims: self.claims() })?;
        writeln!(out)
    }

    /// The players' and judges' keys, old ones too, for `provost verify --signers` and `ssh-keygen`.
    pub(crate) fn allowed_signers(&self) -> String {
        let people = self.setup.roll.all().chain(self.setup.judges.all());
        // Such a name would be read as a pattern, or end the field.
        let plain =
            people.filter(|person| !person.id.contains(['*', '?', '!', ',', '"', '#', ' ']));
        plain
            .flat_map(|person| person.keys(0).map(|key| format!("{} {key}\n", person.id)))
            .collect()
    }

    /// The site's other data by its paths, but for the games. None of it hangs on the site's history.
    pub fn data_files(&self, key: &PublicKey) -> Vec<(&str, Cow<'_, str>)> {
        let setup = &self.setup;
        let mut files: Vec<(&str, Cow<str>)> = vec![
            (PLAN, (&setup.plan.text).into()),
            (SHEET, (&self.results).into()),
            (STANDINGS, self.to_csv(Dialect::Commas).into()),
            (KEY, format!("{key}\n").into()),
            (SIGNERS, self.allowed_signers().into()),
        ];
        files.extend(
            (!setup.draws.is_empty()).then(|| (DRAWS, draw::text(setup.draws.values()).into())),
        );
        // Every rule that the games meet, so that what a later build adds to a built-in one changes nothing.
        files.extend(setup.ruleset.as_ref().map(|ruleset| {
            let met =
                BTreeSet::from_iter(self.games.values().flat_map(|game| &game.rules_met).copied());
            (
                RULES,
                (ruleset_as_log(&ruleset.closed_over(&Vec::from_iter(met))).join("\n") + "\n")
                    .into(),
            )
        }));
        let people = setup.roll.all().chain(setup.judges.all());
        files.extend(
            people
                .flat_map(|person| person.lists(0))
                .map(|list| (&*list.file, (&list.text).into())),
        );
        files
    }

    /// Each pairing that has a sealed game, the game's path in the site, and its path in the folder
    /// that the event was read from.
    pub fn sealed_games(&self) -> Vec<(&Pairing, &str, &str)> {
        let sealed = self.pairings.iter().filter_map(|pairing| {
            Some((pairing, pairing.game.as_ref()?.file.as_str(), self.kept(pairing)?.path.as_str()))
        });
        sealed.collect()
    }

    /// Fails unless these are the bytes that were examined for the pairing.
    pub fn check_is_game_of(&self, pairing: &Pairing, bytes: &[u8]) -> Result<(), Refusal> {
        match self.kept(pairing).is_some_and(|kept| blake3::hash(bytes) == kept.hash) {
            true => Ok(()),
            false => Err(Refusal::Altered("it changed while the event was being read".to_owned())),
        }
    }

    /// A pairing's game with the event's keys listed, and its verdict.
    pub fn replay(&self, pairing: &Pairing, bytes: &[u8]) -> Result<(Game, Audit), Refusal> {
        self.check_is_game_of(pairing, bytes)?;
        let (mut game, _) = played::load(bytes)?;
        self.setup.enter(
            &mut game,
            pairing.round,
            self.kept(pairing).map_or(&[], |kept| &kept.vouched),
        );
        let audit = game.verify(&Watch::default())?;
        Ok((game, audit))
    }
}
