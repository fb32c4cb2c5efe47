//! A game in progress. This crate does no I/O: it turns what the players say into bytes to append,
//! findings, and what is open next. Nothing that it has written is ever changed.
//!
//! Play comes in as typed lines ([`Recorder::enter`]) or as answers to questions
//! ([`Recorder::next`], [`Recorder::step`], [`Recorder::append`]).
//!
//! It is internal to `provost`, and any release may change it.

mod console;
pub mod guide;
mod recorder;
mod rolling;
pub mod signing;
mod staging;
mod undo;
mod unread;

pub use console::{Reply, Vocabulary};
pub use recorder::Recorder;
