//! An event's standings, the audit of its pairings, and the signed site that lets a stranger
//! recompute them. This crate prints nothing, and reads files only through [`Files`].
//!
//! It is internal to `provost`, and any release may change it.
//!
//! ```
//! use std::{io, path::Path};
//! use provost_tournament::Event;
//!
//! struct Folder;
//! impl provost_audit::Files for Folder {
//!     fn read(&self, path: &Path, _: provost_log::Limit) -> io::Result<Vec<u8>> {
//!         Ok(match path.ends_with("event.toml") {
//!             true => "name = 'Club night'",
//!             false => "round,player1,score1,player2,score2\n1,ada,7,bo,12",
//!         }.into())
//!     }
//! }
//! let event = Event::read(Path::new(""), &Folder, Vec::new())?;
//! assert_eq!(event.standings()[0].player, "bo");
//! # Ok::<(), provost_audit::Refusal>(())
//! ```
//!
//! [`Files`]: provost_audit::Files

mod criteria;
mod entry;
mod event;
mod export;
mod finding;
mod folder;
mod fraction;
mod gather;
mod pairing;
mod pairing_audit;
mod plan;
mod played;
mod publish;
mod roll;
mod scoring;
mod sheet;
mod since;
mod site;
mod standings;
mod working;

pub use criteria::Criterion;
pub use event::Event;
pub use finding::{Finding, Gravity};
pub use fraction::Fraction;
pub use pairing::{GameFile, Pairing, Side};
pub use plan::Adjustment;
pub use played::Played;
pub use publish::{Edition, MANIFEST};
pub use site::{SITE_FILE_BYTES, Site};
pub use standings::Standing;
