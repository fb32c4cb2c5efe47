//! The details that Fantasy actions read.

use provost_engine::{Ask, Cx, Key, RuleId, Shape, UnitId, Value};

/// The label of the second roll that a 6, or a marksman's miss, calls for.
pub const AGAIN: u32 = 1;

macro_rules! keys {
    ($($name:ident = $key:literal $($shape:expr)?;)*) => {
        $(pub static $name: Key = keys!(@key $key $($shape)?);)*
        pub const ALL: &[&Key] = &[$(&$name,)* &provost_engine::TO];
    };
    (@key $key:literal) => { Key::dice($key) };
    (@key $key:literal $shape:expr) => { Key { name: $key, shape: $shape } };
}

keys! {
    HIT = "hit";
    WOUND = "wound";
    SAVE = "save";
    WARD = "ward";
    DAMAGE = "damage";
    ROLL = "roll";
    TEST = "test";
    BREATH = "breath";
    HITS = "hits";
    FLEE = "flee";
    TERROR = "terror";
    COUNTER = "counter";
    LOOK_OUT = "look-out";
    RANGE = "range" Shape::Length;
    WHEEL = "wheel" Shape::Length;
    FRONT = "front" Shape::Points;
    TEMPLATE = "template" Shape::Points;
    ARC = "arc" Shape::YesNo;
    SIGHT = "sight" Shape::YesNo;
    EDGE = "edge" Shape::YesNo;
    GENERAL = "general" Shape::YesNo;
    COVERED = "covered" Shape::Numbers;
    CONTACT = "contact" Shape::Numbers;
    FRONTAGE = "frontage" Shape::Numbers;
    NEAR = "near" Shape::Units;
    THROUGH = "through" Shape::Units;
    REDIRECT = "redirect" Shape::Units;
    GROUND = "ground" Shape::Units;
    INTO = "into" Shape::Units;
    COVER = "cover" Shape::Choice(&["none", "soft", "hard"]);
    SIDE = "side" Shape::Choice(crate::procedures::contact::SIDES);
    REACTION = "reaction" Shape::Choice(&["hold", "flee", "counter-charge"]);
    DIRECTION = "direction" Shape::Choice(&["forward", "back", "sideways"]);
    MANOEUVRE = "manoeuvre" Shape::Choice(&["turn"]);
}

/// The units that a detail lists.
pub fn units(cx: &Cx, key: &'static Key, rule: RuleId) -> Vec<UnitId> {
    listed(cx, key.by(rule))
}

pub fn listed(cx: &Cx, ask: Ask) -> Vec<UnitId> {
    let values = cx.fact(ask).map_or(&[][..], |(values, _)| values);
    values
        .iter()
        .filter_map(|it| if let Value::Unit(unit) = it { Some(*unit) } else { None })
        .collect()
}

/// Whether the log says no to a fact that is otherwise taken on trust.
pub fn denied(cx: &mut Cx, key: &'static Key, rule: RuleId) -> bool {
    let stated = cx.number(key.by(rule));
    if stated.is_none() {
        cx.trust();
    }
    stated == Some(0)
}
