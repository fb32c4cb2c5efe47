//! Logging by choosing, for an interface that holds no rule and writes no notation.
//!
//! [`Next`] has the [`Offer`]s that are open. Each holds an [`Entry`], which gains [`Answer`]s until
//! its [`Step`] has no question left, and is then appended.

mod asking;
mod changes;
mod draft;
mod entry;
mod labels;
mod next;
mod outcome;
mod questions;
mod sheet;
mod slots;
mod step;
mod weapons;

pub use changes::Change;
pub use entry::{Answer, Ending, Entry, Group, Logged, Ruling, Share, Spot, Start, quoted};
pub use labels::Labels;
pub use next::{Next, Offer, Played, Player, Unit};
pub use outcome::{Outcome, Remark};
pub use questions::{Choice, Goal, Input, Named, Pool, Question, Reading};
pub use sheet::{Card, Sheet};
pub(crate) use step::Rehearsal;
pub use step::{Given, Step};
pub use weapons::{Armoury, Weapon};
