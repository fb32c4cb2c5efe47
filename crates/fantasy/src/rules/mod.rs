//! The special rules, a file each. To add one, write its file and list it here.

use crate::hook::Rule;

macro_rules! special_rules {
    ($($name:ident,)*) => {
        $(pub mod $name;)*
        pub const ALL: &[&Rule] = &[$(&$name::RULE),*];
    };
}

special_rules! {
    armour_piercing,
    battle_standard,
    breath_weapon,
    fear,
    flaming_attacks,
    flammable,
    frontage,
    ice_attacks,
    ignores_armour,
    immunity,
    invulnerable_save,
    magical_attacks,
    multiple_shots,
    multiple_wounds,
    natural_armour,
    one_use,
    poisoned_attacks,
    regeneration,
    standard,
    stomp,
    stubborn,
    swarm,
    terror,
    unbreakable,
    unstable,
}
