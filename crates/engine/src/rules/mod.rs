//! The rule language: what a game declares for it, reading it, and applying it.
//!
//! A [`Book`] indexes files of rules, and a rule's clauses are read on first use. For one log,
//! `InPlay` works out whom they can reach, and `play/` answers the procedures' questions from that.

mod book;
mod counters;
mod grants;
mod in_play;
mod interned;
pub(crate) mod limits;
mod mask;
mod outline;
mod play;
mod reach;
mod read;
mod rule;
mod takes;
pub mod terms;
pub(crate) mod tree;

pub use book::{Book, RuleFile, RuleTest};
pub(crate) use counters::Counters;
pub(crate) use grants::refused_grant;
pub use in_play::Held;
pub(crate) use in_play::{InPlay, Masks, Played, RuleRef};
pub use limits::HOUSE_BYTES;
pub(crate) use mask::{Mask, Slot};
pub use outline::Outline;
pub(crate) use play::Asked;
pub use play::{Changes, Dispatcher, Done, Party, Situation, Trigger, View, WITHIN, Witness};
pub use read::RuleProblem;
pub use rule::{Placement, Revision, Rule, RuleKind, RuleStatus};
pub use takes::Rolled;

/// The rules of keeping a log.
pub(crate) const LOG_RULES: RuleFile =
    RuleFile { name: "log.rules", text: include_str!("log.rules") };
