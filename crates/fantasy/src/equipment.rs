//! Which of the rules are weapons or armour, and so may follow `with` on a unit's line.

use provost_engine::{GameDoc, Placement, Rule, key};

use crate::vocabulary::{Fact, Value};

/// A weapon is a rule that holds while it is wielded, or that is declared `on: weapons`.
pub fn weapon_named<'g>(game: &'g GameDoc, name: &str) -> Option<&'g Rule> {
    let mut rules = game.book().named(&key(name));
    rules.find(|rule| {
        rule.placement == Some(Placement::Weapons) || rule.outline(game).asks(Fact::Wielding)
    })
}

/// Whether a name is that of something worn.
pub fn is_armour(game: &GameDoc, name: &str) -> bool {
    let is_worn = |rule: &Rule| {
        rule.outline(game).changes(Value::Armour) || rule.outline(game).changes(Value::BodyArmour)
    };
    game.book().named(&key(name)).any(is_worn) && weapon_named(game, name).is_none()
}

#[test]
fn a_rule_is_a_weapon_armour_or_neither() {
    let game = crate::bench::BENCH.game;
    let sort = |name: &str| (weapon_named(game, name).is_some(), is_armour(game, name));
    for name in ["hand-weapon", "halberd", "pistol", "cannon"] {
        assert_eq!(sort(name), (true, false), "{name}");
    }
    for name in ["shield", "heavy-armour", "barding", "dragon-armour"] {
        assert_eq!(sort(name), (false, true), "{name}");
    }
    for name in ["fear", "armour-piercing", "natural-armour", "nothing"] {
        assert_eq!(sort(name), (false, false), "{name}");
    }
}
