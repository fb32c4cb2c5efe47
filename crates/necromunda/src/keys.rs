//! The details that actions take.

use provost_engine::{Die, Key, Shape, TO};

/// Its faces are the Ammo symbol, then 1, 1, 2, 2 and 3 bullet holes.
static FIREPOWER_DIE: Die = Die { numerals: &[2, 4, 6], names: &[("ammo", 1)] };
static INJURY_DIE: Die =
    Die { numerals: &[1, 2, 3, 4, 5, 6], names: &[("flesh", 1), ("serious", 3), ("out", 6)] };
static THREE_SIDED: Die = Die { numerals: &[1, 3, 5], names: &[] };

pub static AMMO: Key = Key::dice("ammo");
pub static BLAZE: Key = Key::dice("blaze");
pub static COOL: Key = Key::dice("cool");
pub static DOUSE: Key = Key::dice("douse");
pub static DRAG: Key = Key::dice("drag");
pub static HIT: Key = Key::dice("hit");
pub static IMPALE: Key = Key::dice("impale");
pub static IMPROBABLE: Key = Key::dice("improbable");
pub static INITIATIVE: Key = Key::dice("initiative");
pub static KNOCKBACK: Key = Key::dice("knockback");
pub static MISFIRE: Key = Key::dice("misfire");
pub static PRIORITY: Key = Key::dice("priority");
pub static PULVERISE: Key = Key::dice("pulverise");
pub static RAD: Key = Key::dice("rad");
pub static RECKLESS: Key = Key::dice("reckless");
pub static RESIST: Key = Key::dice("resist");
pub static ROLL: Key = Key::dice("roll");
pub static RUN: Key = Key::dice("run");
pub static SAVE: Key = Key::dice("save");
pub static SCATTERSHOT: Key = Key::dice("scattershot");
pub static STRAY: Key = Key::dice("stray");
pub static TOXIN: Key = Key::dice("toxin");
pub static UNSTABLE: Key = Key::dice("unstable");
pub static WOUND: Key = Key::dice("wound");

pub static D3: Key = Key { name: "d3", shape: Shape::Dice(&THREE_SIDED) };
pub static FIREPOWER: Key = Key { name: "firepower", shape: Shape::Dice(&FIREPOWER_DIE) };
pub static INJURY: Key = Key { name: "injury", shape: Shape::Dice(&INJURY_DIE) };
pub static SCATTER: Key = Key { name: "scatter", shape: Shape::Scatter };
pub static FIRE: Key = Key { name: "fire", shape: Shape::Section };
pub static STRIKE: Key = Key { name: "strike", shape: Shape::Section };
pub static COVER: Key =
    Key { name: "cover", shape: Shape::Choice(&["none", "partial", "full", "no", "open"]) };
pub static FACING: Key =
    Key { name: "facing", shape: Shape::Choice(&["front", "side", "rear", "back"]) };
pub static SPLIT: Key = Key { name: "split", shape: Shape::Shares };
pub static APART: Key = Key { name: "apart", shape: Shape::Length };
pub static MOVED: Key = Key { name: "moved", shape: Shape::Length };
pub static RANGE: Key = Key { name: "range", shape: Shape::Length };
pub static BEARING: Key = Key { name: "bearing", shape: Shape::Bearing };
pub static FACES: Key = Key { name: "faces", shape: Shape::Bearing };
pub static MARKER: Key = Key { name: "marker", shape: Shape::Points };
pub static ARC: Key = Key { name: "arc", shape: Shape::YesNo };
pub static BLOCKED: Key = Key { name: "blocked", shape: Shape::YesNo };
pub static DROP: Key = Key { name: "drop", shape: Shape::YesNo };
pub static FOLLOW: Key = Key { name: "follow", shape: Shape::YesNo };
pub static SIGHT: Key = Key { name: "sight", shape: Shape::YesNo };
pub static TURNED: Key = Key { name: "turned", shape: Shape::YesNo };
pub static FRIENDS: Key = Key { name: "friends", shape: Shape::Numbers };
pub static HELPERS: Key = Key { name: "helpers", shape: Shape::Numbers };
pub static ASSIST: Key = Key { name: "assist", shape: Shape::Units };
pub static BEHIND: Key = Key { name: "behind", shape: Shape::Units };
pub static CLOSER: Key = Key { name: "closer", shape: Shape::Units };
pub static COVERED: Key = Key { name: "covered", shape: Shape::Units };
pub static LEADS: Key = Key { name: "leads", shape: Shape::Units };
pub static NEAR: Key = Key { name: "near", shape: Shape::Units };
pub static RISK: Key = Key { name: "risk", shape: Shape::Units };
pub static SCATTERED: Key = Key { name: "scattered", shape: Shape::Units };

pub const ALL: &[&Key] = &[
    &AMMO,
    &APART,
    &ARC,
    &ASSIST,
    &BEARING,
    &BEHIND,
    &BLAZE,
    &BLOCKED,
    &CLOSER,
    &COOL,
    &COVER,
    &COVERED,
    &D3,
    &DOUSE,
    &DRAG,
    &DROP,
    &FACES,
    &FACING,
    &FIRE,
    &FIREPOWER,
    &FOLLOW,
    &FRIENDS,
    &HELPERS,
    &HIT,
    &IMPALE,
    &IMPROBABLE,
    &INITIATIVE,
    &INJURY,
    &KNOCKBACK,
    &LEADS,
    &MARKER,
    &MISFIRE,
    &MOVED,
    &NEAR,
    &PRIORITY,
    &PULVERISE,
    &RAD,
    &RANGE,
    &RECKLESS,
    &RESIST,
    &RISK,
    &ROLL,
    &RUN,
    &SAVE,
    &SCATTER,
    &SCATTERED,
    &SCATTERSHOT,
    &SIGHT,
    &SPLIT,
    &STRAY,
    &STRIKE,
    &TO,
    &TOXIN,
    &TURNED,
    &UNSTABLE,
    &WOUND,
];
