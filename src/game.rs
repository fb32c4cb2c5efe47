//! What a caller opens, and the questions that it answers.

use std::path::Path;

use provost_audit::disk::Disk;
use provost_audit::{Diagnostic, Files, NoFiles, Refusal};
use provost_engine::study::Focus;
use provost_engine::{Lines, Watch};

use crate::{Difference, Error, Report, Step, Table};

/// A log with its armies and its ruleset.
///
/// Some mistakes, such as a misspelt unit, show only in a replay, so any method may give an error.
#[derive(Clone, Debug)]
pub struct Game(provost_audit::Game);

/// The rules of one edition of a game, with any changes.
#[derive(Clone, Debug)]
pub struct Ruleset(provost_audit::Pack);

impl Ruleset {
    /// A built-in ruleset such as `heresy-3`, or else the ruleset file or `.rules` file at that path.
    pub fn open(name: &str) -> Result<Ruleset, Error> {
        provost_audit::pack(name, &Disk).map(Ruleset).map_err(Error::of)
    }
}

impl Game {
    /// Reads a `.game` or a `.replay`, and any army list or ruleset file that it names.
    pub fn open(path: impl AsRef<Path>) -> Result<Game, Error> {
        let path = path.as_ref();
        let bytes = Disk.read(path, provost_log::limits::FILE_BYTES).map_err(|error| {
            Refusal::from(Diagnostic::new(format!("can't read {}: {error}", path.display())))
        });
        bytes.and_then(|it| provost_audit::load(&it, path, &Disk)).map(Game).map_err(Error::of)
    }

    /// Reads a log, text or sealed, and never touches a file. Use this for a stranger's upload.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Game, Error> {
        provost_audit::load(bytes.as_ref(), Path::new(""), &NoFiles).map(Game).map_err(Error::of)
    }

    /// The same log under another ruleset of its game.
    pub fn judged_by(self, ruleset: &Ruleset) -> Result<Game, Error> {
        self.0.judged_by(&ruleset.0.ruleset).map(Game).map_err(Error::of)
    }

    /// Replays the game and judges it.
    pub fn verify(&self) -> Result<Report, Error> {
        Ok(Report::of(self.0.verify(&Watch::default()).map_err(Error::of)?, self.0.ruleset()))
    }

    /// The players whose signatures cover the whole game.
    pub fn signed(&self) -> Vec<String> {
        self.0.signed().iter().map(ToString::to_string).collect()
    }

    /// Each action with its working, in the order of play.
    pub fn steps(&self) -> Result<Vec<Step>, Error> {
        let watch = Watch { explain: Lines::All, ..Watch::default() };
        let (replay, source) = (self.0.replay(&watch).map_err(Error::of)?, self.0.source());
        Ok(replay.explanations.into_iter().map(|it| Step::of(it, &source)).collect())
    }

    /// The table after the last action that starts at or before this line. Each call is a replay.
    pub fn table_after(&self, line: u32) -> Result<Table, Error> {
        let watch = Watch { table_at: Some(line), doubts: true, ..Watch::default() };
        Ok(Table::of(self.0.replay(&watch).map_err(Error::of)?.table.unwrap_or_default()))
    }

    /// What would have gone otherwise under `to`, with the same dice and the same choices.
    ///
    /// A file changes only what it names in the log's own rules. After [`Game::judged_by`], the two
    /// rulesets are compared whole.
    pub fn diff(&self, to: &Ruleset) -> Result<Difference, Error> {
        let to = self.0.rules_under(&to.0).map_err(Error::of)?;
        self.0.diff(&to, Focus::default()).map(Difference::of).map_err(Error::of)
    }
}

/// A caller may rely on these, and a change to an internal crate could silently take them away.
#[test]
fn every_type_can_cross_threads_and_panics() {
    use std::panic::{RefUnwindSafe, UnwindSafe};
    fn crossed<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>(value: T) -> T {
        std::thread::spawn(|| value).join().unwrap()
    }
    let game = crossed(Game::from_bytes("game heresy-3\nplayer ada\nturn 1 ada")).unwrap();
    let ruleset = crossed(Ruleset::open("heresy-3")).unwrap();
    let answers = crossed((game.verify(), game.steps(), game.table_after(3), game.diff(&ruleset)));
    assert_eq!(answers.2.unwrap().round, Some(1));
}
