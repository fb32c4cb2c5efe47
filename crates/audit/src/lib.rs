//! Loads a log with its armies and ruleset, and says whether the game was played by the rules.
//! This crate prints nothing, and reads files only through [`Files`].
//!
//! It is internal to `provost`, and any release may change it.
//!
//! ```
//! use std::path::Path;
//! use provost_audit::{NoFiles, Verdict, load};
//!
//! let text = "game heresy-3\nplayer ada\nplayer bo\nresult ada 12 bo 7\n";
//! let game = load(text.as_bytes(), Path::new("final.game"), &NoFiles)?;
//! // A result alone leaves nothing to check.
//! assert_eq!(game.verify(&Default::default())?.verdict, Verdict::Unproven);
//! # Ok::<(), provost_audit::Refusal>(())
//! ```

mod armoury;
mod army;
mod authority;
mod compare;
mod coverage;
mod diff;
pub mod disk;
mod expand;
mod fallout;
mod files;
mod game;
mod games;
mod growing;
mod import;
mod load;
mod luck;
mod minimise;
mod mutation;
mod newer;
mod odds;
mod pasted;

mod refusal;
mod rule_file;
mod rule_trial;
mod ruleset_file;
mod sealing;
pub mod seeded;
pub mod setup;
mod signing;
mod simulate;
mod source;
mod tally;
mod verify;
mod words;
mod wrapped;

pub use authority::{Addition, UnsignedRuling, Vouched};
pub use compare::{Comparison, Line, Play, compare};
pub use coverage::{Coverage, Covered, Exercise};
pub use diff::{
    Baseline, Blame, Difference, Differing, Listing, Parting, Recorded, Side, TestedRule,
};
pub use diff::{Change, Estimate, Exchange, Expected, Figures, Shortfall, Size};
pub use expand::expand;
pub use files::{Files, NoFiles, RULES_BYTES};
pub use game::{Game, Head};
pub use games::{built_in, built_in_names, example_armies, games, prompter, simulator};
pub use growing::Memory;
pub use import::{Import, import};
pub use load::{load, syntax};
pub use luck::{Fortune, Luck, PlayerLuck};
pub use minimise::Incident;
pub use mutation::{Lookout, Mutant};
pub use odds::{Distribution, Figure, Forecast};
pub use pasted::plain_toml;
pub use provost_roster::ARMY_BYTES;
pub use provost_rule_tests::{Edit, EditKind};

pub use refusal::{Diagnostic, Refusal};
pub use rule_file::RuleText;
pub use rule_trial::{Trial, Tried};
pub use ruleset_file::{Pack, pack, ruleset};
pub use sealing::{Sealing, ruleset_as_log};
pub use seeded::Seeded;
pub use signing::same_name;
pub use simulate::{Attempt, Simulation};
pub use source::Source;
pub use tally::Tally;
pub use verify::{Audit, DRIFT, Finding, FindingKind, SEEDED, Verdict};
pub use words::{WordList, word_lists};
pub use wrapped::{TEXT_KEYS, is_play};
