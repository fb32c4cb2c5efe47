//! Lines as a person types or pastes them, and what to say in reply.

mod advice;
mod intake;
mod names;
mod pasting;
mod typed;

use provost_audit::{Diagnostic, Finding};

pub(crate) use advice::{Told, rerolls};
pub(crate) use intake::Backlog;
pub use names::Vocabulary;
pub(crate) use pasting::Inbox;
pub(crate) use typed::Outline;

/// What came of a line. Say none of it before the recorder's bytes are safely stored.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reply {
    /// A line of the log, with its number.
    Logged(u32, String),
    /// The line can't be read as it stands, and is kept back in case a later one makes sense of it.
    Held(Diagnostic),
    /// The line will never be logged. `true` if it was held before.
    Refused(Diagnostic, bool),
    Found(Finding),
    /// A finding in the last action that more of its lines may yet clear.
    Looming(String),
    /// What the rules need next, what is owed, or what changed on the table.
    Advice(&'static str, String),
}
