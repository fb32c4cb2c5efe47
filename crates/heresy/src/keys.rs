//! The details that Heresy actions read.

use provost_engine::{Key, Roll, Shape, Unstated};

macro_rules! keys {
    ($($name:ident = $key:expr;)*) => {
        $(pub static $name: Key = $key;)*
        pub const ALL: &[&Key] = &[$(&$name,)* &provost_engine::TO];
    };
}

pub const SELECTIONS: &[&str] = &["panic", "breaching", "suppressive", "none"];

keys! {
    HIT = Key::dice("hit").also(&["hits", "to-hit"]).rolled_as(Roll::Hit);
    WOUND = Key::dice("wound").also(&["wounds", "to-wound"]).rolled_as(Roll::Wound);
    SAVE = Key::dice("save").also(&["saves", "armour"]).rolled_as(Roll::Defence);
    RANGE = Key::new("range", Shape::Length).also(&["distance"]);
    ROLL = Key::dice("roll").also(&["rolls", "rolled", "dice"]);
    FIRE = Key::new("fire", Shape::Section);
    PEN = Key::dice("pen").also(&["penetration", "penetrate"]).rolled_as(Roll::Wound);
    MITIGATE = Key::dice("mitigate").also(&["fnp", "mitigation"]).rolled_as(Roll::Defence);
    GLANCE = Key::dice("glance");
    OVERLOAD = Key::dice("overload");
    SHOTS = Key::dice("shots");
    SIGHT = Key::new("sight", Shape::YesNo);
    COVER = Key::new("cover", Shape::Target).rolled_as(Roll::Defence).if_unstated(Unstated::Forked(&[6, 5, 4]));
    FACING = Key::new("facing", Shape::Choice(&["front", "side", "rear"]));
    SELECT = Key::new("select", Shape::Choice(SELECTIONS)).if_unstated(Unstated::OneOf(&[0, 1, 2]));
    COVERED = Key::new("covered", Shape::Numbers);
    SCATTER = Key::new("scatter", Shape::Scatter);
    SCATTERED = Key::new("scattered", Shape::Numbers);
    ALLOCATE = Key::new("allocate", Shape::Models).rolled_as(Roll::Defence);
    STRIKE = Key::new("strike", Shape::Section);
    BREAK = Key::dice("break");
    FORCE = Key::dice("force").rolled_as(Roll::Check);
    TERRAIN = Key::new("terrain", Shape::Choice(&["open", "difficult", "dangerous"])).if_unstated(Unstated::OneOf(&[1, 2]));
    DANGEROUS = Key::dice("dangerous");
    EDGE = Key::new("edge", Shape::YesNo).if_unstated(Unstated::OneOf(&[1]));
    BY = Key::new("by", Shape::Choice(&["edge", "outflank", "deep-strike"])).if_unstated(Unstated::OneOf(&[1, 2]));
    ASSIGNMENT = Key::new("assignment", Shape::Choice(&["drop", "extraction", "strike", "strafing"])).if_unstated(Unstated::OneOf(&[0, 1, 2, 3]));
    SET_UP = Key::new("set-up", Shape::YesNo).if_unstated(Unstated::OneOf(&[0]));
    GAP = Key::new("gap", Shape::Length);
    REFUSED = Key::new("refused", Shape::YesNo).if_unstated(Unstated::OneOf(&[1]));
    GAMBIT = Key::new("gambit", Shape::Rule);
    BARS = Key::new("bars", Shape::RuleName);
    FOCUS = Key::dice("focus");
    SUPPORT = Key::new("support", Shape::Numbers);
    POINTS = Key::new("points", Shape::Numbers);
    HITS = Key::dice("hits");
    CAUGHT = Key::new("caught", Shape::Units).if_unstated(Unstated::Bystanders);
    NEAR = Key::new("near", Shape::Numbers);
    MARKER = Key::new("marker", Shape::Points);
    TEMPLATE = Key::new("template", Shape::Points);
    BEARING = Key::new("bearing", Shape::Bearing);
    COHERENCY = Key::new("coherency", Shape::Choice(&["kept", "broken"]));
}
