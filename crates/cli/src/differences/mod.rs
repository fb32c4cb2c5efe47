//! What `diff` holds games against, and its reports on them.

mod account;
mod allowances;
mod chances;
mod changes;
pub mod detail;
mod figures;
mod html;
mod json;
mod junit;
mod markdown;
mod summary;
mod words;

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use provost_audit::{Baseline, Diagnostic, Difference, Game, Listing, Pack, Recorded, Refusal};
use provost_engine::Ruleset;
use provost_engine::study::Focus;

use crate::disk;
use crate::terminal::{Failure, InFile, name};
use crate::walk::Entry;

pub use html::Html;
pub use junit::Junit;
pub use markdown::markdown;
pub use summary::Summary;

/// A ruleset, with the name that it was given by.
pub struct Named(String, Pack);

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
    /// Whether it keeps another built-in ruleset than the one that the file extends.
    keeps_its_edition: bool,
    /// The numbered lines of a rule that stands in place of a game.
    rule_lines: Vec<(u32, String)>,
    /// The game by the old rules, and the new rules, which a baseline lacks.
    game: Option<Game>,
    new_rules: Option<Ruleset>,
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
            provost_audit::pack(name, &disk::Disk).map(|it| Named(name.to_owned(), it))
        };
        let (from, to) = (from.map(named).transpose()?, Box::new(named(to)?));
        match from {
            Some(from) if from.1.ruleset.game().name != to.1.ruleset.game().name => {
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
    pub fn compare(&self, entry: &Entry, many: bool, focus: Focus) -> Compared {
        let mut compared = Compared::of(entry.path.clone(), self.sides(""));
        compared.result = entry.load().and_then(|game| {
            let ruleset = game.ruleset();
            let changed =
                if ruleset.differences().is_empty() { "" } else { ", as the log changes it" };
            compared.sides = self.sides(&format!("{}{changed}", ruleset.base()));
            let is_empty = |&line: &u32| !many && game.source().action_at(line).is_none();
            if let Some(line) = focus.line.filter(is_empty) {
                return Err(Diagnostic::new(format!("no action is played at line {line}")).into());
            }
            self.standing(game, &mut compared, many, focus)
        });
        compared
    }

    fn standing(
        &self,
        mut game: Game,
        compared: &mut Compared,
        many: bool,
        focus: Focus,
    ) -> Result<Standing, Refusal> {
        let difference = match self {
            Against::Rules { to, .. } if many && game.check_is_of(&to.1.ruleset).is_err() => {
                return Ok(Standing::Skipped);
            }
            Against::Rules { from, to } => {
                game = disk::judged_by(game, from.as_ref().map(|from| &from.1.ruleset))?;
                let rules = compared.new_rules.insert(game.rules_under(&to.1)?);
                let difference = game.diff(rules, focus)?;
                compared.keeps_its_edition = rules.base() != to.1.ruleset.base();
                compared.has_one_ruleset = from.is_none()
                    && difference.changes.is_empty()
                    && !to.1.ruleset.differences().is_empty()
                    && rules.lines() == game.ruleset().lines();
                difference
            }
            Against::Baseline { path, index } => {
                let listing = match index.find(&game, &listed_name(&compared.path, path)) {
                    Ok(listing) => listing,
                    Err(why) => return Ok(Standing::New(why)),
                };
                compared.listed_at = Some(listing.bytes.start);
                game.diff_from(recorded(path, listing)?, focus.line)?
            }
        };
        compared.game = Some(game);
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
        let (has_one_ruleset, keeps_its_edition, rule_lines, game, new_rules, listed_at) =
            Default::default();
        Compared {
            path,
            result: Ok(Standing::Skipped),
            sides,
            has_one_ruleset,
            keeps_its_edition,
            rule_lines,
            game,
            new_rules,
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

    /// The numbered lines of one of its actions.
    pub fn excerpt(&self, line: u32) -> Vec<(u32, String)> {
        let Some(source) = self.game.as_ref().map(Game::source) else {
            return self.rule_lines.clone();
        };
        let lines = source.action(line).map(|number| (number, source.line(number).to_owned()));
        lines.filter(|(_, text)| !text.is_empty()).collect()
    }
}
