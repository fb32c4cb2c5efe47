//! An event's pairings and standings, and the signed site that lets a stranger recompute them.
//! This crate prints nothing, has no clock or thread, and reads files only through [`Files`].
//!
//! It is internal to `provost`, and any release may change it.
//!
//! ```
//! use std::{io, path::Path};
//! use provost_tournament::Setup;
//!
//! struct Folder;
//! impl provost_audit::Files for Folder {
//!     fn read(&self, path: &Path, _: provost_log::Limit) -> io::Result<Vec<u8>> {
//!         match path.to_str() {
//!             Some("event.toml") => Ok("name = 'Club night'".into()),
//!             Some("results.csv") => Ok("round,player1,score1,player2,score2\n1,ada,7,bo,12".into()),
//!             _ => Err(io::ErrorKind::NotFound.into()),
//!         }
//!     }
//! }
//! let event = Setup::read(Path::new(""), &Folder)?.finish(Vec::new())?;
//! assert_eq!(event.standings()[0].player, "bo");
//! # Ok::<(), provost_audit::Refusal>(())
//! ```
//!
//! [`Files`]: provost_audit::Files

mod account;
mod briefing;
mod bundle;
mod calendar;
mod cards;
mod ceiling;
mod criteria;
mod draw;
mod effects;
mod entering;
mod entry;
mod event;
mod exception;
mod export;
mod finding;
mod folder;
mod fraction;
mod gather;
mod intake;
mod json;
mod lists;
mod manifest;
mod memo;
mod pairing;
mod pairing_audit;
mod plan;
mod played;
mod publish;
mod recheck;
mod roll;
mod scoring;
mod setup;
mod sheet;
mod since;
mod site;
mod standings;
mod unlisted;
mod working;

pub use briefing::{Briefing, Entry, Round, Seating};
pub use bundle::{BUNDLE, BUNDLE_BYTES, write_bundle};
pub use calendar::title;
pub use criteria::Criterion;
pub use draw::{DRAWS, Paired, Placing, Recomputed, Request, Table};
pub use entering::{Registered, Typed};
pub use event::Event;
pub use export::{Dialect, PLACES};
pub use finding::{Finding, Gravity};
pub use folder::{EVENT_FILE_BYTES, key_in};
pub use fraction::Fraction;
pub use intake::{Intake, Receipt, Status};
pub use lists::list_as_text;
pub use manifest::{MANIFEST, Manifest, SIGNATURE};
pub use memo::Memo;
pub use pairing::{GameFile, Outcome, Pairing, Ruling, Side, versus};
pub use plan::{Adjustment, Correction, PLAN, plan_text};
pub use played::Played;
pub use publish::{Edition, PUBLICATION};
pub use roll::{folded, slug};
pub use setup::Setup;
pub use sheet::SHEET;
pub use since::Change;
pub use site::{MANIFEST_BYTES, SITE_FILE_BYTES, Site};
pub use standings::{Standing, Total};
