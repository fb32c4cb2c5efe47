//! Provost's reducer. It knows no game: a game implements [`Game`], and [`replay`] runs a log
//! through it.
//!
//! A game's procedures are straight-line rulebook code over a [`Cx`]. Where the log leaves
//! something open, the engine runs the same code down every branch, so that an action is a breach
//! only when no branch is free of fault.

mod casualties;
mod claim;
mod digest;
mod ending;
mod evidence;
mod game;
mod guide;
mod judge;
mod lexicon;
mod muster;
pub mod number;
mod phrase;
mod play;
mod positions;
mod problem;
mod prompt;
mod replay;
mod report;
mod rule;
mod rules;
mod ruleset;
mod say;
mod schema;
mod script;
mod simulate;
mod spelling;
mod state_hash;
pub mod study;
mod table;
mod turns;
mod view;

pub use claim::Claim;
pub use evidence::Value;
pub use game::{Game, GameDoc};
pub use guide::{Enquiry, Guide, Listing, Need, Objection, Offer, Prominence, Saying, Tableside};
pub use judge::Reference;
pub use muster::{ArmySheet, ArmySheets, SheetEntry, UnitSheet, army_sheets};
pub use muster::{
    Family, FamilyId, Group, KindId, ModelId, Muster, NameId, Player, PlayerId, Possible, Profile,
    Rules, Unit, UnitId, Weapon, WeaponId, ruleset_of,
};
pub use number::Inches;
pub use phrase::{Phrase, WeaponName};
pub use play::{
    Ask, Cuts, Cx, Facts, Faults, Flow, Forks, Goal, Lack, Part, Reading, Reroll, Rerolled, Rolls,
    Scatter, Stop, Stream, Tally, Working,
};
pub use positions::{
    FLAME_END, FLAME_LENGTH, FLAME_TIP, Footprints, Moved, Positions, TO, TOLERANCE, Terrain,
};
pub use problem::{Place, Problem, nearest};
pub use prompt::{Due, Focus, Prompt, Prompter, Unsaid};
pub use provost_geometry as geometry;
pub use replay::{AUTHORITY, Bookmark, replay, replay_from, rules_met};
pub use report::{
    Cause, Certainty, Explanation, FactKind, FactView, Finding, FindingKind, Intervention, Lines,
    PlayedAction, PlayerView, Remark, Replay, StepKind, Strength, TableView, UnitView, UnknownRule,
    Watch,
};
pub use rule::{RuleId, has_key, key};
pub use rules::{
    Book, Changes, Dispatcher, Done, HOUSE_BYTES, Held, Outline, Party, Placement, Revision,
    Rolled, Rule, RuleFile, RuleKind, RuleProblem, RuleStatus, RuleTest, Situation, Trigger, View,
    WITHIN, Witness, terms,
};
pub use ruleset::{BuiltIn, Changed, Ruleset, Setting};
pub use say::{Arg, Say};
pub use schema::{
    Args, Bearing, D6, Die, Key, Param, Reach, Roll, Shape, Side, Signature, Timing, Unstated,
    Verb, WeaponGroup, With,
};
pub use simulate::{Bot, DeadEnd, Dice, Question, Sim, Simulator, Unplayed};
pub use spelling::{Spellings, spell_out};
pub use state_hash::STATE_SCHEME;
pub use table::{Cell, Field, Layout, Row, Unlogged};
pub use turns::Turns;
pub use view::only;
