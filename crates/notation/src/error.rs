use std::ops::Range;

use provost_log::Limit;

/// Text that can't be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// Counted from 1, as [`lines`](crate::lines) splits the text.
    pub line: u32,
    /// Bytes of that line. Empty when the fault is the whole file's.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl SyntaxError {
    pub(crate) fn new(line: u32, span: Range<usize>, message: impl Into<String>) -> Self {
        SyntaxError { line, span, message: message.into(), help: None }
    }

    pub(crate) fn past(limit: Limit, line: u32) -> Self {
        SyntaxError::new(line, 0..0, limit.to_string())
    }

    pub(crate) fn with_help(self, help: &str) -> Self {
        SyntaxError { help: Some(help.into()), ..self }
    }
}
