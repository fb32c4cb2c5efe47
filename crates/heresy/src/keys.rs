//! The details that Heresy actions read.

use provost_engine::{Key, Shape};

macro_rules! keys {
    ($($name:ident = $key:expr;)*) => {
        $(pub static $name: Key = $key;)*
        pub const ALL: &[&Key] = &[$(&$name,)* &provost_engine::TO];
    };
}

keys! {
    HIT = Key::dice("hit");
    WOUND = Key::dice("wound");
    SAVE = Key::dice("save");
    RANGE = Key { name: "range", shape: Shape::Length };
    ROLL = Key::dice("roll");
    FIRE = Key { name: "fire", shape: Shape::Section };
    PEN = Key::dice("pen");
    MITIGATE = Key::dice("mitigate");
    GLANCE = Key::dice("glance");
    OVERLOAD = Key::dice("overload");
    SHOTS = Key::dice("shots");
    SIGHT = Key { name: "sight", shape: Shape::YesNo };
    COVER = Key { name: "cover", shape: Shape::Target };
    FACING = Key { name: "facing", shape: Shape::Choice(&["front", "side", "rear"]) };
    SELECT = Key { name: "select", shape: Shape::Choice(crate::rules::shot_selector::CHOICES) };
    COVERED = Key { name: "covered", shape: Shape::Numbers };
    SCATTER = Key { name: "scatter", shape: Shape::Scatter };
    SCATTERED = Key { name: "scattered", shape: Shape::Numbers };
    ALLOCATE = Key { name: "allocate", shape: Shape::Models };
    STRIKE = Key { name: "strike", shape: Shape::Section };
    BREAK = Key::dice("break");
    FORCE = Key::dice("force");
    TERRAIN = Key { name: "terrain", shape: Shape::Choice(&["open", "difficult", "dangerous"]) };
    DANGEROUS = Key::dice("dangerous");
    EDGE = Key { name: "edge", shape: Shape::YesNo };
    BY = Key { name: "by", shape: Shape::Choice(&["edge", "outflank", "deep-strike"]) };
    ASSIGNMENT = Key { name: "assignment", shape: Shape::Choice(&["drop", "extraction", "strike", "strafing"]) };
    SET_UP = Key { name: "set-up", shape: Shape::YesNo };
    GAP = Key { name: "gap", shape: Shape::Length };
    REFUSED = Key { name: "refused", shape: Shape::YesNo };
    GAMBIT = Key { name: "gambit", shape: Shape::Choice(crate::procedures::gambits::NAMES) };
    BARS = Key { name: "bars", shape: Shape::Choice(crate::procedures::gambits::NAMES) };
    FOCUS = Key::dice("focus");
    FLURRY = Key::dice("flurry");
    SUPPORT = Key { name: "support", shape: Shape::Numbers };
    POINTS = Key { name: "points", shape: Shape::Numbers };
    HITS = Key::dice("hits");
    CAUGHT = Key { name: "caught", shape: Shape::Units };
    NEAR = Key { name: "near", shape: Shape::Numbers };
    MARKER = Key { name: "marker", shape: Shape::Points };
    TEMPLATE = Key { name: "template", shape: Shape::Points };
    BEARING = Key { name: "bearing", shape: Shape::Bearing };
    COHERENCY = Key { name: "coherency", shape: Shape::Choice(&["kept", "broken"]) };
}
