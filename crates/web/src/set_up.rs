//! What the players choose before a game, as the lines that start its log.

use std::path::Path;

use provost_audit::{Diagnostic, Game, Refusal, load};
use provost_engine::{Bearing, Watch};
use provost_recorder::guide::quoted;
use serde::{Deserialize, Serialize};

use crate::army::{self, Army};
use crate::file::{Bytes, File, Folder};
use crate::merging;
use crate::messages::Saved;

/// The ruleset file that stands for house rules which come without one.
const HOUSE: &str = "house-rules.toml";

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SetUp {
    pub rules: Rules,
    pub sides: Vec<Side>,
    /// Such as `mission`, `points`, `date` and `event`.
    pub meta: Vec<(String, String)>,
    /// Whether the players undertake to log everything.
    pub is_complete: bool,
    /// 32 random bytes, if Provost is to roll.
    pub seed: Option<Bytes>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind")]
pub enum Rules {
    /// A built-in ruleset, with any files of house rules. A ruleset file among them takes its place.
    Named { ruleset: String, house: Vec<File> },
    /// The lines that an event gives.
    Given { lines: String },
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Side {
    pub name: String,
    /// The name to log, if an event has given one.
    pub id: Option<String>,
    pub army: Option<Army>,
    /// By the army's own names: the units that stay at home, and what is changed in which.
    pub benched: Vec<String>,
    pub amendments: Vec<(String, String)>,
    /// The player's share of seeded dice.
    pub nonce: String,
}

/// How much of the armies' rules will be checked.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Coverage {
    pub checked: Vec<String>,
    /// Those that can bear on play and aren't checked, or only in part.
    pub unchecked: Vec<String>,
    /// How the rules differ from the built-in ones, and anything odd.
    pub notes: Vec<String>,
}

impl Side {
    /// One word that a log can use.
    fn id(&self) -> Result<String, Refusal> {
        let words = self.name.split(|letter: char| !letter.is_alphanumeric());
        let id = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
        let id = self.id.clone().or(id.starts_with(char::is_alphabetic).then_some(id));
        id.ok_or_else(|| {
            Diagnostic::new("each player needs a name that starts with a letter").into()
        })
    }

    /// Its army's lines, with the player's changes.
    fn lines(&self, army: &Army) -> Result<Vec<army::Words>, Refusal> {
        let mut text = army.lines.clone();
        for (name, items) in &self.amendments {
            let line = format!("amend {name}: {}", items.replace(char::is_control, " "));
            if let Some(error) = provost_notation::parse(&line).1.into_iter().next() {
                return Err(provost_audit::syntax(error, &line).into());
            }
            text += &format!("{line}\n");
        }
        if !self.benched.is_empty() {
            let fielded = army
                .units
                .iter()
                .map(|unit| &*unit.0)
                .filter(|name| !self.benched.iter().any(|own| own == name));
            text += &format!("crew {}: {}\n", army.owner, fielded.collect::<Vec<_>>().join(", "));
        }
        Ok(army::lines(&text))
    }
}

impl SetUp {
    fn game(&self) -> Result<Game, Refusal> {
        let (mut text, files) = self.rules.lines();
        text.extend(self.is_complete.then_some("complete\n"));
        for (key, value) in &self.meta {
            let is_plain =
                value.chars().all(|letter| letter.is_alphanumeric() || " -".contains(letter));
            text +=
                &format!("meta {key}: {}\n", if is_plain { value.clone() } else { quoted(value) });
        }
        let (mut ids, mut armies) = (Vec::new(), Vec::new());
        for side in &self.sides {
            let id = side.id()?;
            if ids.contains(&id) {
                return Err(Diagnostic::new("the players need different names").into());
            }
            text += &format!("player {id} {}\n", quoted(&side.name));
            if let Some(army) = &side.army {
                merging::add(&mut armies, side.lines(army)?, &army.owner, &id);
            }
            ids.push(id);
        }
        text.extend(armies.iter().map(|words| words.join(" ") + "\n"));
        load(text.as_bytes(), Path::new(""), &Folder(&files))
    }

    pub fn coverage(&self) -> Result<Coverage, Refusal> {
        let game = self.game()?;
        let replay = game.replay(&Watch::default())?;
        let unknown = replay.unknown_rules.iter().filter(|rule| rule.bears != Bearing::NOTHING);
        let amendments = replay.amendments.into_iter().map(|amendment| amendment.1);
        let notes =
            game.ruleset().differences().into_iter().chain(amendments).chain(replay.warnings);
        Ok(Coverage {
            unchecked: unknown.map(provost_report::named).collect(),
            checked: replay.known_rules,
            notes: notes.collect(),
        })
    }

    /// The game before any play, and each player's nonce.
    pub fn seal(&self) -> Result<(Saved, Vec<(String, String)>), Refusal> {
        let bytes = Bytes::of(&self.game()?.seal()?.bytes);
        let nonces = self.sides.iter().map(|side| Ok((side.id()?, side.nonce.clone())));
        Ok((Saved { bytes, seed: self.seed.clone() }, nonces.collect::<Result<_, Refusal>>()?))
    }
}

impl Rules {
    /// The `game` line and any after it, and the files that they name.
    fn lines(&self) -> (String, Vec<File>) {
        let (ruleset, house) = match self {
            Rules::Given { lines } => return (format!("{lines}\n"), Vec::new()),
            Rules::Named { ruleset, house } if house.is_empty() => {
                return (format!("game {ruleset}\n"), Vec::new());
            }
            Rules::Named { ruleset, house } => (ruleset, house),
        };
        if let Some(own) = house.iter().find(|file| file.name.to_lowercase().contains(".toml")) {
            return (format!("game \"{}\"\n", own.name), house.clone());
        }
        let names: Vec<&String> = house.iter().map(|file| &file.name).collect();
        let toml = format!("extends = \"{ruleset}\"\nrules = {}\n", serde_json::json!(names));
        let file = File { name: HOUSE.to_owned(), bytes: Bytes::of(toml.as_bytes()) };
        (format!("game {HOUSE}\n"), house.iter().cloned().chain([file]).collect())
    }
}
