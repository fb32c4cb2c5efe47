//! The special rules, a file each. To add one, write its file and list it here twice.

pub mod armour_piercing;
pub mod battle_standard;
pub mod breath_weapon;
pub mod fear;
pub mod flaming_attacks;
pub mod flammable;
pub mod frontage;
pub mod ice_attacks;
pub mod ignores_armour;
pub mod immunity;
pub mod invulnerable_save;
pub mod magical_attacks;
pub mod multiple_shots;
pub mod multiple_wounds;
pub mod natural_armour;
pub mod one_use;
pub mod poisoned_attacks;
pub mod regeneration;
pub mod standard;
pub mod stomp;
pub mod stubborn;
pub mod swarm;
pub mod terror;
pub mod unbreakable;
pub mod unstable;

use crate::hook::Rule;

pub const ALL: &[&Rule] = &[
    &armour_piercing::RULE,
    &battle_standard::RULE,
    &breath_weapon::RULE,
    &fear::RULE,
    &flaming_attacks::RULE,
    &flammable::RULE,
    &frontage::RULE,
    &ice_attacks::RULE,
    &ignores_armour::RULE,
    &immunity::RULE,
    &invulnerable_save::RULE,
    &magical_attacks::RULE,
    &multiple_shots::RULE,
    &multiple_wounds::RULE,
    &natural_armour::RULE,
    &one_use::RULE,
    &poisoned_attacks::RULE,
    &regeneration::RULE,
    &standard::RULE,
    &stomp::RULE,
    &stubborn::RULE,
    &swarm::RULE,
    &terror::RULE,
    &unbreakable::RULE,
    &unstable::RULE,
];
