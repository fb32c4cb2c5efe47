//! A game whose log is still being written.

use std::collections::BTreeMap;
use std::path::Path;

use provost_engine::Bookmark;
use provost_log::{Log, StateMark};

use crate::game::Origin;
use crate::load::finish;
use crate::{Game, Head, NoFiles, Refusal};

/// What has been worked out of a log so far. It changes how long a verdict takes, and never the verdict.
#[derive(Clone, Default)]
pub struct Memory {
    pub bookmark: Bookmark,
    /// What each change to an earlier turn clears, by a digest of the log up to it.
    pub(crate) cleared: BTreeMap<[u8; 32], Option<String>>,
}

/// It has no head until it is closed, and nothing asks for one before.
fn unclosed(marks: &[StateMark]) -> Origin {
    Origin::Sealed { head: Head([0; 32]), length: 0, marks: marks.to_vec() }
}

impl Game {
    /// The game that a sealed file holds so far. Its signatures, if it has any, aren't weighed.
    pub fn in_progress(log: Log, marks: &[StateMark]) -> Result<Game, Refusal> {
        finish(log, unclosed(marks), Vec::new(), Path::new(""), &NoFiles)
    }

    /// The same with more play, and no more set-up, so that its ruleset needn't be read again.
    pub fn played_on(&self, log: Log, marks: &[StateMark]) -> Game {
        Game::unsigned(log, self.ruleset.clone(), unclosed(marks), self.warnings.clone())
    }

    /// Every event, whether or not it counts.
    pub fn log(&self) -> &Log {
        &self.log
    }
}
