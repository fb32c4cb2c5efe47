//! Why there is no answer.

use std::fmt;
use std::path::PathBuf;

use provost_audit::{Diagnostic, Refusal};

/// Input that can't be read or can't be trusted.
///
/// ```
/// let error = provost::Game::from_bytes("game heresy-4").unwrap_err();
/// assert_eq!(error.kind, provost::ErrorKind::Unreadable);
/// assert_eq!(error.to_string(), "line 1: there is no ruleset `heresy-4`");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// What sort of fault it is.
    pub kind: ErrorKind,
    /// Every fault that was found; never empty.
    pub problems: Vec<Problem>,
}

/// What sort of fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The log, an army list or a ruleset file has an error.
    Unreadable,
    /// A hash, a signature or a seeded die is wrong.
    Altered,
    /// A sealed file is cut short.
    Truncated,
}

/// One fault, and its place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The ruleset file that it is in; `None` for the log itself.
    pub file: Option<PathBuf>,
    /// Counted from 1; `None` when the fault is the whole file's.
    pub line: Option<u32>,
    /// What is wrong.
    pub message: String,
    /// How to put it right.
    pub help: Option<String>,
}

impl Error {
    // A `From` would make the internal type part of the interface.
    pub(crate) fn of(refusal: Refusal) -> Error {
        let (kind, errors) = match refusal {
            Refusal::Unreadable(errors) => (ErrorKind::Unreadable, errors),
            Refusal::Altered(why) => (ErrorKind::Altered, vec![Diagnostic::new(why)]),
            Refusal::Truncated(why) => (ErrorKind::Truncated, vec![Diagnostic::new(why)]),
        };
        let problems =
            errors.into_iter().map(|Diagnostic { file, line, message, help, .. }| Problem {
                file,
                line: (line > 0).then_some(line),
                message,
                help,
            });
        Error { kind, problems: problems.collect() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("; "))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.iter().try_for_each(|file| write!(f, "{}: ", file.display()))?;
        self.line.iter().try_for_each(|line| write!(f, "line {line}: "))?;
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
