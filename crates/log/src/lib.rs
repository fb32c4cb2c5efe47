//! The events of a recorded game. This crate knows no rules.

mod event;
pub mod limits;

pub use event::{Event, Kind, Log, Word};
pub use limits::Limit;
