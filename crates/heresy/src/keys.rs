//! The details that Heresy actions read.

use provost_engine::{Key, Shape};

macro_rules! keys {
    ($($name:ident = $key:expr;)*) => {
        $(pub static $name: Key = $key;)*
        pub const ALL: &[&Key] = &[$(&$name),*];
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
    COHERENCY = Key { name: "coherency", shape: Shape::Choice(&["kept", "broken"]) };
}
