//! What `diff` holds games against, and its reports on them.

mod allowances;
mod chances;
pub mod detail;
mod html;
mod junit;
mod summary;
mod words;

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use provost_audit::{Baseline, Diagnostic, Difference, Game, Listing, Recorded, Refusal};
use provost_engine::Ruleset;
use provost_engine::study::{Ending, Entry as Step, Focus, Mark, Trace};
use serde_json::{Value, json};

use crate::terminal::{Failure, InFile, name};
use crate::walk::Entry;
use crate::{disk, histogram};

pub use html::Html;
pub use junit::Junit;
pub use summary::Summary;

/// A ruleset, with the name that it was given by.
pub struct Named(String, Ruleset);

pub enum Against {
    Rules { from: Option<Named>, to: Box<Named> },
    Baseline { path: PathBuf, index: Baseline },
}

pub enum Standing {
    Compared(Box<Difference>),
    /// It isn't in the baseline, for this reason.
    New(String),
    /// It is of another game than the ruleset.
    Skipped,
}

pub struct Compared {
    pub path: PathBuf,
    pub result: Result<Standing, Refusal>,
    /// What the old and the new side are called.
    pub sides: [String; 2],
    /// Whether they are the same rules, as when a text log names the file that was edited.
    pub has_one_ruleset: bool,
    /// The numbered lines of the action that differs.
    pub excerpt: Vec<(u32, String)>,
    /// The game, if an action of it differs.
    game: Option<Game>,
    /// Where it starts in the baseline.
    listed_at: Option<u64>,
}

/// A log's name in a baseline: from the baseline's own folder if it can be, so that it is the same
/// wherever the command is run.
pub fn listed_name(log: &Path, baseline: &Path) -> String {
    let within = || {
        let (folder, base) = (disk::folder_of(log).canonicalize().ok()?, disk::folder_of(baseline));
        Some(folder.strip_prefix(base.canonicalize().ok()?).ok()?.join(log.file_name()?))
    };
    name(&within().unwrap_or_else(|| log.to_owned())).replace(std::path::MAIN_SEPARATOR, "/")
}

impl Against {
    pub fn rules(from: Option<&str>, to: &str) -> Result<Against, Failure> {
        let named = |name: &str| {
            provost_audit::ruleset(name, &disk::Disk).map(|it| Named(name.to_owned(), it))
        };
        let (from, to) = (from.map(named).transpose()?, Box::new(named(to)?));
        match from {
            Some(from) if from.1.game().name != to.1.game().name => {
                Err(Diagnostic::new(format!("{} and {} are for different games", from.0, to.0))
                    .into())
            }
            _ => Ok(Against::Rules { from, to }),
        }
    }

    pub fn baseline(path: &Path) -> Result<Against, Failure> {
        let file = disk::open(path).map_err(disk::unreadable).in_file(path)?;
        let index = Baseline::read(BufReader::new(file)).in_file(path)?;
        Ok(Against::Baseline { path: path.to_owned(), index })
    }

    fn sides(&self, own: &str) -> [String; 2] {
        match self {
            Against::Rules { from, to } => {
                [from.as_ref().map_or(own, |it| &it.0).to_owned(), to.0.clone()]
            }
            Against::Baseline { path, .. } => [name(path), "this build".to_owned()],
        }
    }

    /// Among `many` logs, one of another game is passed over.
    pub fn compare(&self, entry: &Entry, line: Option<u32>, many: bool, odds: bool) -> Compared {
        let mut compared = Compared::of(entry.path.clone(), self.sides(""));
        compared.result = entry.load().and_then(|game| {
            let (source, ruleset) = (std::cell::LazyCell::new(|| game.source()), game.ruleset());
            let changed =
                if ruleset.differences().is_empty() { "" } else { ", as the log changes it" };
            compared.sides = self.sides(&format!("{}{changed}", ruleset.base()));
            compared.has_one_ruleset =
 matches!(self, Against::Rules { from: None, to } if to.1.lines() == ruleset.lines() && !changed.is_empty());
 if let Some(line) = line.filter(|&line| !many && source.action_at(line).is_none()) {
                return Err(Diagnostic::new(format!("no action is played at line {line}")).into());
            }
            let standing =
                self.standing(&game, &mut compared, many, Focus { odds, ..Focus::on(line) })?;
            if let Standing::Compared(difference) = &standing
                && let Some(action) = &difference.action
            {
                let lines =
                    source.action(action.old.line).map(|it| (it, source.line(it).to_owned()));
                compared.excerpt = lines.filter(|it| !it.1.is_empty()).collect();
                drop(source);
                compared.game = Some(game);
            }
            Ok(standing)
        });
        compared
    }

    fn standing(
        &self,
        game: &Game,
        compared: &mut Compared,
        many: bool,
        focus: Focus,
    ) -> Result<Standing, Refusal> {
        let difference = match self {
            Against::Rules { to, .. } if many && game.check_is_of(&to.1).is_err() => {
                return Ok(Standing::Skipped);
            }
            Against::Rules { from: Some(from), to } => {
                game.clone().judged_by(&from.1)?.diff(&to.1, focus)?
            }
            Against::Rules { from: None, to } => game.diff(&to.1, focus)?,
            Against::Baseline { path, index } => {
                let listing = match index.find(game, &listed_name(&compared.path, path)) {
                    Ok(listing) => listing,
                    Err(why) => return Ok(Standing::New(why)),
                };
                compared.listed_at = Some(listing.bytes.start);
                game.diff_from(recorded(path, listing)?, focus.line)?
            }
        };
        Ok(Standing::Compared(Box::new(difference)))
    }
}

fn recorded(baseline: &Path, listing: &Listing) -> Result<Recorded, Refusal> {
    let cant = |error| Diagnostic::new(format!("its part of the baseline can't be read: {error}"));
    Ok(Recorded::read(listing, &read_part(baseline, listing.bytes.clone()).map_err(cant)?))
}

fn read_part(path: &Path, bytes: Range<u64>) -> io::Result<String> {
    let (mut file, mut part) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(bytes.start))?;
    file.take(bytes.end - bytes.start).read_to_end(&mut part)?;
    Ok(String::from_utf8_lossy(&part).into_owned())
}

impl Compared {
    fn of(path: PathBuf, sides: [String; 2]) -> Compared {
        let (has_one_ruleset, excerpt, game, listed_at) = Default::default();
        Compared {
            path,
            result: Ok(Standing::Skipped),
            sides,
            has_one_ruleset,
            excerpt,
            game,
            listed_at,
        }
    }

    pub fn difference(&self) -> Option<&Difference> {
        if let Ok(Standing::Compared(difference)) = &self.result { Some(difference) } else { None }
    }

    pub fn is_new(&self) -> bool {
        matches!(self.result, Ok(Standing::New(_)))
    }

    /// Its class, or else why it has none.
    pub fn class(&self) -> String {
        match &self.result {
            Ok(Standing::Compared(difference)) => difference.class.to_string(),
            Ok(Standing::New(_)) => "new".to_owned(),
            Ok(Standing::Skipped) => "skipped".to_owned(),
            Err(refusal) => refusal.verdict().to_string(),
        }
    }

    pub fn json(&self) -> Value {
        let none = Difference::default();
        let difference = self.difference().unwrap_or(&none);
        let action = difference.action.as_ref();
        let step = |it: &Step| json!({ "kind": it.mark.word(), "rule": it.rule, "text": it.text });
        let steps = |trace: &Trace| trace.entries.iter().map(step).collect::<Value>();
        let table =
            |trace: &Trace| trace.marked(Mark::Leaves).map(|it| json!(it.text)).collect::<Value>();
        let odds = action.and_then(|it| it.odds.as_ref()?.as_ref().ok());
        json!({
            "file": self.path.to_string_lossy(),
            "class": self.class(),
            "line": action.map(|it| it.old.line),
            "blame": difference.blame.iter().map(|it| &it.name).collect::<Vec<_>>(),
            "message": words::headline(self),
            "steps": action.map(|it| json!({ "old": steps(&it.old), "new": steps(&it.new) })),
            "table": action.map(|it| json!({ "old": table(&it.old), "new": table(&it.new) })),
            "odds": odds.map(histogram::json),
            "actions": difference.actions.iter().map(|it| json!({ "line": it.0, "class": it.1.to_string() })).collect::<Value>(),
            "score": self.difference().map(score),
        })
    }
}

fn score(difference: &Difference) -> Value {
    let (change, players, line) = match &difference.ending {
        Ending::Unchanged => ("unchanged", &[][..], None),
        Ending::Unscored => ("unscored", &[][..], None),
        Ending::Changed(scores) => ("changed", &scores[..], None),
        Ending::Unknown { line, .. } => ("unknown", &[][..], Some(line)),
    };
    let players = players
        .iter()
        .map(|(player, old, new)| json!({ "player": player, "old": old, "new": new }));
    let winner = difference.changes_the_winner();
    json!({ "change": change, "winner-changes": winner, "players": players.collect::<Value>(), "line": line })
}
