//! Why a request has no answer.

use provost_audit::{Diagnostic, Refusal};
use serde::Serialize;

/// Enough to mend in one sitting.
const MOST_FAULTS: usize = 100;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    /// `unreadable`, `altered` or `truncated`.
    pub verdict: String,
    /// Never empty.
    pub faults: Vec<Fault>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fault {
    /// The file of rules that it is in, if it isn't in the log.
    pub file: Option<String>,
    /// 0 if it has none.
    pub line: u32,
    /// That line before the fault, at it, and after it.
    pub text: [String; 3],
    pub message: String,
    pub notes: Vec<String>,
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        let verdict = refusal.verdict().to_string();
        let errors = match refusal {
            Refusal::Unreadable(errors) => errors,
            other => vec![Diagnostic::new(other)],
        };
        Failure { verdict, faults: errors.into_iter().take(MOST_FAULTS).map(Fault::of).collect() }
    }
}

impl Fault {
    fn of(Diagnostic { file, line, text, span, message, note, help, .. }: Diagnostic) -> Fault {
        let parts = [text.get(..span.start), text.get(span.clone()), text.get(span.end..)];
        Fault {
            file: file.map(|path| path.display().to_string()),
            line,
            text: parts.map(|part| part.unwrap_or_default().to_owned()),
            message,
            notes: note.into_iter().chain(help).collect(),
        }
    }
}
