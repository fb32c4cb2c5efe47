//! The details that Fantasy actions read.

use provost_engine::{Ask, Cx, Key, Roll, RuleId, Shape, UnitId, Unstated, Value};

/// The label of the second roll that a 6, or a marksman's miss, calls for.
pub const AGAIN: u32 = 1;

macro_rules! keys {
    ($($name:ident = $key:expr;)*) => {
        $(pub static $name: Key = $key;)*
        pub const ALL: &[&Key] = &[$(&$name,)* &provost_engine::TO];
    };
}

keys! {
    HIT = Key::dice("hit").also(&["hits", "to-hit"]).rolled_as(Roll::Hit);
    WOUND = Key::dice("wound").also(&["wounds", "to-wound"]).rolled_as(Roll::Wound);
    SAVE = Key::dice("save").also(&["saves", "armour"]).rolled_as(Roll::Defence);
    WARD = Key::dice("ward").also(&["wards"]).rolled_as(Roll::Defence);
    DAMAGE = Key::dice("damage");
    ROLL = Key::dice("roll").also(&["rolls", "rolled", "dice"]);
    TEST = Key::dice("test").rolled_as(Roll::Check);
    BREATH = Key::dice("breath");
    HITS = Key::dice("hits");
    FLEE = Key::dice("flee");
    TERROR = Key::dice("terror").rolled_as(Roll::Check);
    COUNTER = Key::dice("counter");
    LOOK_OUT = Key::dice("look-out");
    ATTACKS = Key::dice("attacks");
    SHOTS = Key::dice("shots");
    MISFIRE = Key::dice("misfire");
    SQUABBLE = Key::dice("squabble");
    ARTILLERY = Key::new("artillery", Shape::Numbers);
    DIRECT = Key::new("direct", Shape::YesNo).if_unstated(Unstated::OneOf(&[1]));
    DISORDERED = Key::new("disordered", Shape::YesNo);
    WATER = Key::new("water", Shape::YesNo).if_unstated(Unstated::OneOf(&[1]));
    RETIRES = Key::new("retires", Shape::Models);
    RANGE = Key::new("range", Shape::Length).also(&["distance"]);
    WHEEL = Key::new("wheel", Shape::Length);
    FRONT = Key::new("front", Shape::Points);
    TEMPLATE = Key::new("template", Shape::Points);
    ARC = Key::new("arc", Shape::YesNo);
    SIGHT = Key::new("sight", Shape::YesNo);
    EDGE = Key::new("edge", Shape::YesNo).if_unstated(Unstated::OneOf(&[1]));
    GENERAL = Key::new("general", Shape::YesNo).if_unstated(Unstated::Forked(&[1]));
    COVERED = Key::new("covered", Shape::Numbers);
    CONTACT = Key::new("contact", Shape::Numbers);
    FRONTAGE = Key::new("frontage", Shape::Numbers);
    NEAR = Key::new("near", Shape::Units);
    THROUGH = Key::new("through", Shape::Units);
    REDIRECT = Key::new("redirect", Shape::Units).if_unstated(Unstated::Bystanders);

    GROUND = Key::new("ground", Shape::Units);
    INTO = Key::new("into", Shape::Units).if_unstated(Unstated::Bystanders);
    COVER = Key::new("cover", Shape::Choice(&["none", "soft", "hard"])).if_unstated(Unstated::Forked(&[1, 2]));
    SIDE = Key::new("side", Shape::Choice(crate::procedures::contact::SIDES)).if_unstated(Unstated::OneOf(&[1, 2, 3]));
    REACTION = Key::new("reaction", Shape::Choice(&["hold", "flee", "counter-charge"])).if_unstated(Unstated::OneOf(&[1, 2]));
    DIRECTION = Key::new("direction", Shape::Choice(&["forward", "back", "sideways"]));
    MANOEUVRE = Key::new("manoeuvre", Shape::Choice(&["turn", "reform"]));
}

/// The units that a detail lists.
pub fn units(cx: &Cx, key: &'static Key, rule: RuleId) -> Vec<UnitId> {
    listed(cx, key.by(rule))
}

pub fn listed(cx: &Cx, ask: Ask) -> Vec<UnitId> {
    let values = cx.facts().get(ask).map_or(&[][..], |(values, _)| values);
    values
        .iter()
        .filter_map(|it| if let Value::Unit(unit) = it { Some(*unit) } else { None })
        .collect()
}

/// Whether the log says no to a fact that is otherwise taken on trust.
pub fn denied(cx: &mut Cx, key: &'static Key, rule: RuleId) -> bool {
    let stated = cx.facts().number(key.by(rule));
    if stated.is_none() {
        cx.forks().trust();
    }
    stated == Some(0)
}
