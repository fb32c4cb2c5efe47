//! The details that actions take.

use provost_engine::{Die, Key, Roll, Shape, TO, Unstated};

/// Its faces are the Ammo symbol, then 1, 1, 2, 2 and 3 bullet holes.
static FIREPOWER_DIE: Die = Die { numerals: &[2, 4, 6], names: &[("ammo", 1)] };
static INJURY_DIE: Die =
    Die { numerals: &[1, 2, 3, 4, 5, 6], names: &[("flesh", 1), ("serious", 3), ("out", 6)] };
static THREE_SIDED: Die = Die { numerals: &[1, 3, 5], names: &[] };

pub static AMMO: Key = Key::dice("ammo");
pub static BLAZE: Key = Key::dice("blaze");
pub static COOL: Key = Key::dice("cool").rolled_as(Roll::Check);
pub static DOUSE: Key = Key::dice("douse");
pub static DRAG: Key = Key::dice("drag");
pub static HIT: Key = Key::dice("hit").also(&["hits", "to-hit"]).rolled_as(Roll::Hit);
pub static IMPALE: Key = Key::dice("impale");
pub static IMPROBABLE: Key = Key::dice("improbable");
pub static INITIATIVE: Key = Key::dice("initiative").rolled_as(Roll::Check);
pub static INTELLIGENCE: Key = Key::dice("intelligence").also(&["int"]).rolled_as(Roll::Check);
pub static LEADERSHIP: Key = Key::dice("leadership").also(&["ld"]).rolled_as(Roll::Check);
pub static WILLPOWER: Key = Key::dice("willpower").also(&["wil"]).rolled_as(Roll::Check);
pub static KNOCKBACK: Key = Key::dice("knockback");
pub static MISFIRE: Key = Key::dice("misfire");
pub static PRIORITY: Key = Key::dice("priority");
pub static PULVERISE: Key = Key::dice("pulverise");
pub static RAD: Key = Key::dice("rad");
pub static RECKLESS: Key = Key::dice("reckless");
pub static RESIST: Key = Key::dice("resist").rolled_as(Roll::Check);
pub static ROLL: Key = Key::dice("roll").also(&["rolls", "rolled", "dice"]);
pub static RUN: Key = Key::dice("run");
pub static SAVE: Key = Key::dice("save").also(&["saves", "armour"]).rolled_as(Roll::Defence);
pub static SCATTERSHOT: Key = Key::dice("scattershot");
pub static STRAY: Key = Key::dice("stray");
pub static TOXIN: Key = Key::dice("toxin");
pub static UNSTABLE: Key = Key::dice("unstable");
pub static WOUND: Key = Key::dice("wound").also(&["wounds", "to-wound"]).rolled_as(Roll::Wound);

pub static D3: Key = Key::new("d3", Shape::Dice(&THREE_SIDED));
pub static FIREPOWER: Key = Key::new("firepower", Shape::Dice(&FIREPOWER_DIE));
pub static INJURY: Key = Key::new("injury", Shape::Dice(&INJURY_DIE)).also(&["injuries"]);
pub static SCATTER: Key = Key::new("scatter", Shape::Scatter);
pub static FIRE: Key = Key::new("fire", Shape::Section);
pub static STRIKE: Key = Key::new("strike", Shape::Section);
pub static COVER: Key =
    Key::new("cover", Shape::Choice(&["none", "partial", "full", "no", "open"]))
        .if_unstated(Unstated::Forked(&[1, 2]));
pub static FACING: Key = Key::new("facing", Shape::Choice(&["front", "side", "rear", "back"]));
pub static CARD: Key = Key::new("card", Shape::Choice(&["amended", "unamended"]));
pub static SPLIT: Key = Key::new("split", Shape::Shares);
pub static APART: Key = Key::new("apart", Shape::Length);
pub static MOVED: Key = Key::new("moved", Shape::Length);
pub static RANGE: Key = Key::new("range", Shape::Length).also(&["distance"]);
pub static BEARING: Key = Key::new("bearing", Shape::Bearing);
pub static FACES: Key = Key::new("faces", Shape::Bearing);
pub static MARKER: Key = Key::new("marker", Shape::Points);
pub static ARC: Key = Key::new("arc", Shape::YesNo);
pub static BLOCKED: Key = Key::new("blocked", Shape::YesNo).if_unstated(Unstated::Forked(&[1]));
pub static DROP: Key = Key::new("drop", Shape::YesNo).if_unstated(Unstated::OneOf(&[1]));
pub static FOLLOW: Key = Key::new("follow", Shape::YesNo);
pub static LIT: Key = Key::new("lit", Shape::YesNo).if_unstated(Unstated::Forked(&[1]));
pub static SIGHT: Key = Key::new("sight", Shape::YesNo);
pub static TURNED: Key = Key::new("turned", Shape::YesNo).if_unstated(Unstated::OneOf(&[1]));
pub static FRIENDS: Key = Key::new("friends", Shape::Numbers);
pub static HELPERS: Key = Key::new("helpers", Shape::Numbers);
pub static ASSIST: Key = Key::new("assist", Shape::Units);
pub static BEHIND: Key = Key::new("behind", Shape::Units).if_unstated(Unstated::Bystanders);
pub static CLOSER: Key = Key::new("closer", Shape::Units);
pub static COVERED: Key = Key::new("covered", Shape::Units);
pub static LEADS: Key = Key::new("leads", Shape::Units);
pub static NEAR: Key = Key::new("near", Shape::Units);
pub static RISK: Key = Key::new("risk", Shape::Units).if_unstated(Unstated::Bystanders);
pub static SCATTERED: Key = Key::new("scattered", Shape::Units);

pub const ALL: &[&Key] = &[
    &AMMO,
    &APART,
    &ARC,
    &ASSIST,
    &BEARING,
    &BEHIND,
    &BLAZE,
    &BLOCKED,
    &CARD,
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
    &INTELLIGENCE,
    &KNOCKBACK,
    &LEADERSHIP,
    &LEADS,
    &LIT,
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
    &WILLPOWER,
    &WOUND,
];
