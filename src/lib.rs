//! Replays a recorded tabletop wargame through its rules, and says whether it was played by them.
//!
//! This crate is the supported interface. The `provost-*` crates behind it are internal, and any
//! release may change them.
//!
//! # Verify a log
//!
//! ```
//! use provost::{Game, Verdict};
//!
//! let game = Game::from_bytes(
//!     "game heresy-3
//!      complete
//!      player ada
//!      player bo
//!      weapon bolter: R 24, FP 2, RS 4, AP 5, D 1
//!      model legionary: Infantry, BS 4, T 4, W 1, SAV 3+
//!      unit pair: ada, 2 legionary with bolter
//!      unit line: bo, 10 legionary
//!      turn 1 ada
//!      shoot pair at line with bolter
//!        hit: 6 4 3 1
//!        wound: 5 4 2
//!        save: 2 1
//!        => line lost 1",
//! )?;
//! let report = game.verify()?;
//! assert_eq!(report.verdict, Verdict::Illegal);
//! assert_eq!(report.findings[0].line, 14);
//! assert_eq!(report.findings[0].message, "line should lose 2 models, not 1");
//! # Ok::<(), provost::Error>(())
//! ```
//!
//! # Step through a game
//!
//! `provost demo` writes the files that these examples open.
//!
//! ```
//! # std::env::set_current_dir("crates/cli/src/commands/demo").unwrap();
//! let game = provost::Game::open("dispute.game")?;
//! let mut strengths = Vec::new();
//! for step in game.steps()? {
//!     println!("{}: {}", step.line, step.text);
//!     step.working.iter().for_each(|it| println!("  {} [{}]", it.text, it.rule));
//!     let table = game.table_after(step.line)?;
//!     strengths.extend(table.units.iter().filter(|it| it.name == "tactical").map(|it| it.models));
//! }
//! assert_eq!(strengths, [10, 9]);
//! # Ok::<(), provost::Error>(())
//! ```
//!
//! # Diff two rulesets
//!
//! ```
//! # std::env::set_current_dir("crates/cli/src/commands/demo").unwrap();
//! use provost::{Class, Game, Ruleset};
//!
//! let difference = Game::open("round2.game")?.diff(&Ruleset::open("house.toml")?)?;
//! assert_eq!((difference.class, difference.line), (Class::Outcome, Some(19)));
//! assert_eq!(difference.blame, ["weapon \"Heavy bolter\" AP"]);
//! # Ok::<(), provost::Error>(())
//! ```
//!
//! # Record a game, and sign it
//!
//! ```
//! use provost::{Game, Key, Recording};
//!
//! let mut recording = Recording::new();
//! recording.append("game heresy-3\nplayer ada\nplayer bo\nturn 1 ada")?;
//! recording.append("score ada 3")?;
//! recording.undo()?;
//! recording.append("result ada 0 bo 0")?;
//! assert!(recording.findings().is_empty());
//!
//! // A real key's 32 bytes come from the system's random numbers.
//! let signed = Key::from_seed(&[7; 32]).sign(&recording.finish()?, "ada")?;
//! assert_eq!(Game::from_bytes(signed)?.signed(), ["ada"]);
//! # Ok::<(), provost::Error>(())
//! ```
//!
//! Names and messages hold whatever the log's writer typed, so escape them before showing them.
//! Rule ids are permanent; the wording of a message isn't.

#![warn(missing_docs)]

mod difference;
mod error;
mod event;
mod game;
mod recording;
mod report;
mod signing;
mod table;

pub use difference::{Change, Class, Difference};
pub use error::{Error, ErrorKind, Problem};
pub use event::Event;
pub use game::{Game, Ruleset};
pub use recording::Recording;
pub use report::{Amendment, Cause, Finding, FindingKind, Report, Tally, Verdict};
pub use signing::Key;
pub use table::{Player, Reason, Step, Table, Unit};
