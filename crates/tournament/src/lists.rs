//! A player's registered army list, and how a game's army differs from it.

use std::collections::BTreeSet;
use std::path::Path;

use provost_audit::{Diagnostic, NoFiles, Refusal, ruleset_as_log};
use provost_engine::{ArmySheet, Ruleset, SheetEntry, UnitSheet, Watch};
use provost_log::Kind;

use crate::finding::abridged;
use crate::plan::decoded;
use crate::roll::{folded, slug};

const KEYWORDS: [&str; 5] = ["player", "weapon", "model", "unit", "alias"];
/// Differences to name, for one unit.
const MOST_NAMED: usize = 4;

#[derive(Debug)]
pub(crate) struct List {
    /// Its path in the published site.
    pub file: String,
    /// Set-up lines. An exported list also has its publisher's rules text, which isn't published.
    pub text: String,
    pub army: ArmySheet,
    /// The ruleset's changes that it doesn't feel.
    pub idle_changes: Vec<String>,
}

/// Where a site has the list that `event.toml` names by this path.
pub(crate) fn published_path(player: &str, written: &str) -> String {
    let hash = blake3::hash(format!("{}\n{written}", folded(player)).as_bytes());
    format!("lists/{}-{}.txt", slug(player), &hash.to_hex()[..8])
}

fn first_error(refusal: Refusal) -> Box<Diagnostic> {
    Box::new(match refusal {
        Refusal::Unreadable(mut errors) if !errors.is_empty() => errors.remove(0),
        other => Diagnostic::new(other),
    })
}

/// An exported army list or typed set-up lines, as set-up lines.
pub fn list_as_text(
    bytes: &[u8],
    player: &str,
    ruleset: Option<&Ruleset>,
) -> Result<String, Box<Diagnostic>> {
    let typed = decoded(bytes).ok().filter(|text| !text.trim_start().starts_with(['<', '{', '[']));
    let text = match typed.filter(|_| !bytes.starts_with(b"PK")) {
        Some(text) => text,
        None => {
            let import = provost_audit::import(bytes, player).map_err(first_error)?;
            if let Some(due) =
                ruleset.map(|ruleset| ruleset.game().name).filter(|due| *due != import.game)
            {
                return Err(Diagnostic::new(format!(
                    "this is a {} list, and the event is of {due}",
                    import.game
                ))
                .into());
            }
            import.lines.join("\n")
        }
    };
    // The event gives the game. A blank line keeps the others' numbers.
    let is_game = |line: &str| line.trim_start().to_lowercase().starts_with("game ");
    let lines = provost_notation::lines(&text).map(|line| if is_game(line) { "" } else { line });
    let text = lines.collect::<Vec<_>>().join("\n").trim_end().to_owned() + "\n";
    let (log, _) = provost_notation::parse(&text);
    let is_of_an_army = |kind, word: &str| {
        kind == Kind::Note || kind == Kind::Setup && KEYWORDS.contains(&&*word.to_lowercase())
    };
    let stray = log.events().find(|event| {
        event.words.first().is_some_and(|&word| !is_of_an_army(event.kind, log.text(word)))
    });
    match stray {
        None => Ok(text),
        Some(event) => {
            let line = text.lines().nth(event.line as usize - 1).unwrap_or_default();
            let help = "give an export from New Recruit, BattleScribe or YakTribe, \
                        or `weapon`, `model` and `unit` lines";
            let error = Diagnostic::new("this is no line of an army list").help(help);
            Err(error.at(event.line, line, 0..line.len()).into())
        }
    }
}

impl List {
    /// `written` is its path in `event.toml`.
    pub fn read(
        bytes: &[u8],
        player: &str,
        written: &str,
        ruleset: &Ruleset,
    ) -> Result<List, Box<Diagnostic>> {
        if player.contains(' ') {
            return Err(Diagnostic::new(format!(
                "a list needs a one-word id, as a log does, not `{player}`"
            ))
            .into());
        }
        let text = list_as_text(bytes, player, Some(ruleset))?;
        let log = format!("{text}\nplayer {player}\n{}\n", ruleset_as_log(ruleset).join("\n"));
        let game =
            provost_audit::load(log.as_bytes(), Path::new(""), &NoFiles).map_err(first_error)?;
        game.replay(&Watch::default()).map_err(first_error)?;
        let sheets = game.army_sheets(ruleset);
        let Ok([army]) = <[ArmySheet; 1]>::try_from(sheets.armies) else {
            return Err(
                Diagnostic::new(format!("this list has a player other than {player}")).into()
            );
        };
        if army.units.is_empty() {
            return Err(Diagnostic::new("this list has no unit").into());
        }
        Ok(List {
            file: published_path(player, written),
            text,
            army,
            idle_changes: sheets.idle_changes,
        })
    }

    /// The names of its weapons, models and units, which one log can define only once.
    pub fn names(&self) -> BTreeSet<(String, String)> {
        let (log, _) = provost_notation::parse(&self.text);
        let named = log.set_up().filter_map(|event| match event.words {
            [kind, name, ..] => {
                Some([kind, name].map(|&word| log.text(word).to_lowercase()).into())
            }
            _ => None,
        });
        named.collect()
    }

    /// How a game's army differs. It may leave units out, and may call them what it likes.
    pub fn differences(&self, fielded: &ArmySheet) -> Vec<String> {
        if fielded.units.is_empty() {
            return Vec::new();
        }
        let mut found = Vec::from_iter(items("the army", &fielded.own, &self.army.own));
        let mut left: Vec<&UnitSheet> = self.army.units.iter().collect();
        let mut others = Vec::new();
        for unit in &fielded.units {
            match left.iter().position(|listed| unit_differences(unit, listed).is_empty()) {
                Some(at) => _ = left.remove(at),
                None => others.push(unit),
            }
        }
        for unit in others {
            let distance = |at: &usize| {
                let is_renamed = !left[*at].name.eq_ignore_ascii_case(&unit.name);
                (is_renamed, unit_differences(unit, left[*at]).len())
            };
            let how = match (0..left.len()).min_by_key(distance) {
                Some(at) => {
                    abridged(unit_differences(unit, left.remove(at)), MOST_NAMED).join("; ")
                }
                None => "the list has no unit left for it".to_owned(),
            };
            found.push(format!("in {} (line {}), {how}", unit.name, unit.line));
        }
        found
    }
}

fn unit_differences(fielded: &UnitSheet, listed: &UnitSheet) -> Vec<String> {
    let (mut kinds, mut details) = (Vec::new(), Vec::new());
    for (key, own) in &fielded.entries {
        let name = if key.is_empty() { "the unit" } else { &own.printed };
        match listed.entries.get(key) {
            None => kinds.push(format!("{name} isn't in the list")),
            Some(due) if due.count != own.count => {
                kinds.push(format!("there are {} of {name}, not {}", own.count, due.count));
            }
            Some(due) => details.extend(items(name, own, due)),
        }
    }
    let missing = listed.entries.iter().filter(|(key, _)| !fielded.entries.contains_key(*key));
    kinds.extend(missing.map(|(_, due)| format!("the list's {} is missing", due.printed)));
    [kinds, details].concat()
}

/// How two entries differ in what they have.
fn items(name: &str, own: &SheetEntry, due: &SheetEntry) -> Option<String> {
    let beyond = |one: &SheetEntry, other: &SheetEntry| {
        let more = one.items.iter().filter(|(key, (_, count))| {
            other.items.get(*key).is_none_or(|(_, others)| others < count)
        });
        abridged(more.map(|(_, (written, _))| written.clone()).collect(), MOST_NAMED).join(", ")
    };
    // An exported list has no bases, so the players may add them.
    let has_other_base =
        !due.bases.is_empty() && own.bases.iter().any(|base| !due.bases.contains(base));
    match (&*beyond(own, due), &*beyond(due, own)) {
        ("", "") => has_other_base.then(|| format!("{name} has another base")),
        (gained, "") => Some(format!("{name} also has {gained}")),
        ("", lost) => Some(format!("{name} lacks {lost}")),
        (gained, lost) => Some(format!("{name} has {gained}, where the list has {lost}")),
    }
}
