//! Why a log gets no replay.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use provost_log::{OpenError, limits};

use crate::Verdict;

/// Input that can't be read, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The ruleset file that it is in; `None` for the log itself.
    pub file: Option<PathBuf>,
    /// Counted from 1; 0 when the fault is the whole file's.
    pub line: u32,
    /// The text of that line.
    pub text: String,
    /// Bytes of `text`.
    pub span: Range<usize>,
    pub message: String,
    pub note: Option<String>,
    pub help: Option<String>,
    /// The line of the log that led here.
    pub(crate) order: u32,
}

impl Diagnostic {
    /// A fault with no place.
    pub fn new(message: impl fmt::Display) -> Diagnostic {
        Diagnostic { message: message.to_string(), ..Diagnostic::default() }
    }

    pub fn help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }

    /// On a line whose text isn't shown.
    pub fn on_line(self, line: u32) -> Diagnostic {
        Diagnostic { line, order: line, ..self }
    }

    /// On these bytes of a line.
    pub fn at(self, line: u32, text: &str, span: Range<usize>) -> Diagnostic {
        let text = &text[..text.floor_char_boundary(limits::LINE_BYTES.most)];
        let span = text.floor_char_boundary(span.start)..text.floor_char_boundary(span.end);
        Diagnostic { line, text: text.to_owned(), span, order: line, ..self }
    }

    /// In characters, counted from 1.
    pub fn column(&self) -> usize {
        self.text.get(..self.span.start).map_or(0, |before| before.chars().count()) + 1
    }
}

/// Why a log gets no replay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Never empty; in the order of the log's lines.
    Unreadable(Vec<Diagnostic>),
    Altered(String),
    Truncated(String),
}

impl Refusal {
    pub fn verdict(&self) -> Verdict {
        match self {
            Refusal::Unreadable(_) => Verdict::Unreadable,
            Refusal::Altered(_) => Verdict::Altered,
            Refusal::Truncated(_) => Verdict::Truncated,
        }
    }

    pub(crate) fn in_order(mut errors: Vec<Diagnostic>) -> Refusal {
        errors.sort_by_key(|it| it.order);
        Refusal::Unreadable(errors)
    }
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Refusal {
        Refusal::Unreadable(vec![error])
    }
}

impl From<Box<Diagnostic>> for Refusal {
    fn from(error: Box<Diagnostic>) -> Refusal {
        (*error).into()
    }
}

impl From<provost_log::Limit> for Refusal {
    fn from(limit: provost_log::Limit) -> Refusal {
        Diagnostic::new(limit).into()
    }
}

impl From<OpenError> for Refusal {
    fn from(error: OpenError) -> Refusal {
        match error {
            OpenError::Altered { .. } | OpenError::Forged { .. } => {
                Refusal::Altered(error.to_string())
            }
            OpenError::Truncated { .. } => Refusal::Truncated(error.to_string()),
            _ => Diagnostic::new(error).into(),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::Altered(why) | Refusal::Truncated(why) => f.write_str(why),
            Refusal::Unreadable(errors) => {
                let messages: Vec<&str> = errors.iter().map(|it| it.message.as_str()).collect();
                f.write_str(&messages.join("; "))
            }
        }
    }
}

impl std::error::Error for Refusal {}
