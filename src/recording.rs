//! A game in progress.

use std::fmt;
use std::path::Path;

use provost_audit::{Diagnostic, NoFiles, Refusal};
use provost_recorder::{Recorder, Reply};

use crate::{Error, Finding, Report};

/// A sealed game that is still being played. Each addition is judged as it comes, and nothing that
/// was written ever changes. It touches no file, and stays on the thread that made it.
pub struct Recording(Recorder<'static>);

impl Recording {
    /// One with nothing in it. Its first lines are a log's set-up.
    pub fn new() -> Recording {
        Recording::resume([]).expect("an empty file is a game with nothing in it")
    }

    /// Goes on with what [`bytes`](Recording::bytes) gave, or with any sealed game.
    pub fn resume(bytes: impl AsRef<[u8]>) -> Result<Recording, Error> {
        Recorder::resume(bytes.as_ref(), Path::new(""), &NoFiles).map(Recording).map_err(Error::of)
    }

    /// Adds lines of the notation. A breach is logged like anything else. The error is for the
    /// lines that can't be read, which are left out, as `provost record` leaves them.
    pub fn append(&mut self, lines: &str) -> Result<(), Error> {
        self.0.enter(&lines.lines().collect::<Vec<_>>());
        let unread = self.0.replies().into_iter().filter_map(|reply| match reply {
            Reply::Held(error) | Reply::Refused(error, false) => Some(error),
            _ => None,
        });
        let unread: Vec<Diagnostic> = unread.collect();
        if unread.is_empty() { Ok(()) } else { Err(Error::of(Refusal::Unreadable(unread))) }
    }

    /// Withdraws the last action. The log shows that it did.
    pub fn undo(&mut self) -> Result<(), Error> {
        self.0.undo(true).map_err(|error| Error::of(error.into()))
    }

    /// What has been found so far.
    pub fn findings(&self) -> Vec<Finding> {
        let judged = self.0.audit().zip(self.0.game());
        judged.map_or_else(Vec::new, |(audit, game)| {
            Report::of(audit.clone(), game.ruleset()).findings
        })
    }

    /// The file so far, which only ever gains bytes. Store it before showing a line as done.
    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// Ends the file, so that it can be verified and signed.
    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        self.0.close(true).map_err(Error::of)?;
        Ok(self.0.bytes().to_vec())
    }
}

impl Default for Recording {
    fn default() -> Recording {
        Recording::new()
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("bytes", &self.bytes().len()).finish_non_exhaustive()
    }
}

#[test]
fn a_line_that_cannot_be_read_is_an_error_and_the_game_goes_on() {
    let mut recording = Recording::new();
    recording.append("game heresy-3\nplayer ada\nplayer bo\nturn 1 ada").unwrap();
    assert!(recording.append("score nobody 1").unwrap_err().to_string().contains("nobody"));
    let mut resumed = Recording::resume(recording.bytes()).unwrap();
    resumed.append("score ada 1").unwrap();
    assert!(resumed.bytes().starts_with(recording.bytes()));
    crate::Game::from_bytes(resumed.finish().unwrap()).unwrap().verify().unwrap();
}
