//! An army as the app keeps it: set-up lines, which can be given to any player.

use std::path::Path;

use provost_audit::{Diagnostic, NoFiles, Refusal, built_in, games, import, is_play, load, setup};
use provost_engine::Watch;
use serde::{Deserialize, Serialize};

use crate::file::File;

/// The owner of an imported list, until it is fielded.
const ANYONE: &str = "player";
const KEYWORDS: [&str; 7] = ["player", "weapon", "model", "unit", "alias", "amend", "crew"];

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Army {
    pub name: String,
    pub game: String,
    pub points: Option<u32>,
    /// The player whom the lines name.
    pub owner: String,
    pub lines: String,
    /// Its units, and then the models and weapons that can be amended too: each a name and a label.
    pub units: Vec<(String, String)>,
    pub profiles: Vec<(String, String)>,
    pub warnings: Vec<String>,
}

/// The words of a set-up line.
pub type Words = Vec<String>;

/// The lines of a text that belong to an army.
pub fn lines(text: &str) -> Vec<Words> {
    let log = provost_notation::parse(text).0;
    let own = log
        .set_up()
        .filter(|&event| KEYWORDS.iter().any(|word| setup::starts_with(&log, event, word)));
    let words = own.map(|event| setup::words(&log, event).map(str::to_owned).collect::<Words>());
    words.filter(|words| words.len() > 1).collect()
}

pub fn is(words: &Words, keyword: &str) -> bool {
    words[0].eq_ignore_ascii_case(keyword)
}

/// Where a line names the player that it belongs to.
pub fn owner_at(words: &Words) -> Option<usize> {
    match () {
        () if is(words, "player") || is(words, "crew") => Some(1),
        () if is(words, "unit") => {
            Some(words.iter().position(|word| word == ":")? + 1).filter(|&at| at < words.len())
        }
        () => None,
    }
}

/// Whether a name starts with a player's, as `ada.bolter` and `ada-squad` do.
pub fn is_prefixed(name: &str, player: &str) -> bool {
    name.to_lowercase().strip_prefix(player).is_some_and(|rest| rest.starts_with(['.', '-']))
}

/// One army for each player that a text gives units to.
pub fn split(text: &str, game: &str) -> Vec<Army> {
    let all = lines(text);
    let owner = |words: &Words| Some(words[owner_at(words)?].to_lowercase());
    let mut owners: Vec<String> = Vec::new();
    for name in all.iter().filter(|words| is(words, "unit")).filter_map(owner) {
        owners.extend((!owners.contains(&name)).then_some(name));
    }
    let army = |own: &String| {
        let others =
            all.iter().filter(|words| is(words, "unit") && owner(words).as_ref() != Some(own));
        let foreign: Vec<&String> = others.map(|words| &words[1]).collect();
        let is_own = |words: &&Words| match owner(words) {
            Some(named) => named == *own,
            None => {
                !owners.iter().any(|other| other != own && is_prefixed(&words[1], other))
                    && !(words.iter().skip(1).take(2).any(|word| foreign.contains(&word))
                        && (is(words, "amend") || is(words, "alias")))
            }
        };
        Army::of(game, own, &all.iter().filter(is_own).cloned().collect::<Vec<_>>())
    };
    owners.iter().map(army).collect()
}

impl Army {
    fn of<'w>(game: &str, owner: &str, lines: &'w [Words]) -> Army {
        let listed = |keywords: &[&str]| {
            let own =
                lines.iter().filter(|words| keywords.iter().any(|keyword| is(words, keyword)));
            let named = |words: &'w Words| {
                let name = words[1].split('/').next().unwrap_or_default();
                let printed = words.get(2).filter(|word| word.starts_with('"') && name == words[1]);
                let short = if is_prefixed(name, owner) {
                    name.get(owner.len() + 1..).unwrap_or(name)
                } else {
                    name
                };
                (name.to_owned(), printed.map_or(short, |word| setup::unquoted(word)), short)
            };
            let mut all: Vec<(String, &str, &str)> = own.map(named).collect();
            all.dedup_by(|one, other| one.0 == other.0);
            let told_apart = |(name, label, short): &(String, &str, &str)| {
                let is_shared = all.iter().any(|other| other.0 != *name && other.1 == *label);
                (
                    name.clone(),
                    if is_shared { format!("{label} ({short})") } else { (*label).to_owned() },
                )
            };
            all.iter().map(told_apart).collect()
        };
        Army {
            name: owner.to_owned(),
            game: game.to_owned(),
            points: None,
            owner: owner.to_owned(),
            lines: lines.iter().map(|words| words.join(" ") + "\n").collect(),
            units: listed(&["unit"]),
            profiles: listed(&["model", "weapon"]),
            warnings: Vec::new(),
        }
    }
}

/// Reads a list builder's file, or set-up lines.
pub fn read(file: &File, game: &str) -> Result<Vec<Army>, Refusal> {
    let bytes = file.bytes.read()?;
    let text = provost_notation::decode(&bytes).ok();
    let text = text.map(|text| provost_notation::unwrap(&text, is_play).unwrap_or(text));
    match text.filter(|text| lines(text).iter().any(|words| is(words, "unit"))) {
        Some(text) => typed(&text, game),
        None => imported(&bytes, &file.name).map(|army| vec![army]),
    }
}

fn imported(bytes: &[u8], file: &str) -> Result<Army, Refusal> {
    let list = import(bytes, ANYONE)?;
    if !list.errors.is_empty() {
        return Err(Refusal::Unreadable(list.errors));
    }
    Ok(Army {
        name: if list.name.is_empty() { file.to_owned() } else { list.name },
        points: Some(list.points),
        warnings: list.warnings,
        ..Army::of(list.game, ANYONE, &lines(&list.lines.join("\n")))
    })
}

/// The text is checked as it stands, so that an error has its own line's number.
fn typed(text: &str, game: &str) -> Result<Vec<Army>, Refusal> {
    let log = provost_notation::parse(text).0;
    let named =
        setup::lines(&log, "game").next().map(|line| line.words.get(1).copied().and_then(built_in));
    let newest = games()
        .iter()
        .find(|own| own.name == game)
        .and_then(|own| built_in(own.rulesets.last()?.name));
    let ruleset = named.clone().flatten().or(newest);
    let ruleset = ruleset.ok_or_else(|| Diagnostic::new(format!("there is no game `{game}`")))?;
    let armies = split(text, ruleset.game().name);
    let mut whole = format!("{text}\n");
    whole.extend(named.is_none().then(|| format!("game {}\n", ruleset.base())));
    whole.extend(armies.iter().map(|army| format!("player {}\n", army.owner)));
    load(whole.as_bytes(), Path::new(""), &NoFiles)?.replay(&Watch::default())?;
    Ok(armies)
}
