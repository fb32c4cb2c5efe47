//! The rules that a weapon or fighter has to name: traits, armour and ranks.

pub mod armoured_undersuit;
pub mod backstab;
pub mod blast;
pub mod blaze;
pub mod champion;
pub mod combi;
pub mod concussion;
pub mod disarm;
pub mod drag;
pub mod entangle;
pub mod field_armour;
pub mod flak_armour;
pub mod flash;
pub mod furnace_plates;
pub mod gas;
pub mod grenade;
pub mod group_activation;
pub mod hazard_suit;
pub mod heavy_carapace;
pub mod impale;
pub mod juve;
pub mod knockback;
pub mod leader;
pub mod light_carapace;
pub mod limited;
pub mod melee;
pub mod melta;
pub mod mesh_armour;
pub mod parry;
pub mod plentiful;
pub mod power;
pub mod pulverise;
pub mod rad_phage;
pub mod rapid_fire;
pub mod reckless;
pub mod rending;
pub mod scarce;
pub mod scattershot;
pub mod seismic;
pub mod sever;
pub mod shock;
pub mod sidearm;
pub mod single_shot;
pub mod smoke;
pub mod template;
pub mod toxin;
pub mod unstable;
pub mod unwieldy;
pub mod versatile;
pub mod web;

use crate::prelude::*;

pub const SPECIAL: &[&Rule<Hook>] = &[
    &armoured_undersuit::RULE,
    &backstab::RULE,
    &blast::RULE,
    &blaze::RULE,
    &champion::RULE,
    &combi::RULE,
    &concussion::RULE,
    &disarm::RULE,
    &drag::RULE,
    &entangle::RULE,
    &field_armour::RULE,
    &flak_armour::RULE,
    &flash::RULE,
    &furnace_plates::RULE,
    &gas::RULE,
    &grenade::RULE,
    &group_activation::RULE,
    &hazard_suit::RULE,
    &heavy_carapace::RULE,
    &impale::RULE,
    &juve::RULE,
    &knockback::RULE,
    &leader::RULE,
    &light_carapace::RULE,
    &limited::RULE,
    &melee::RULE,
    &melta::RULE,
    &mesh_armour::RULE,
    &parry::RULE,
    &plentiful::RULE,
    &power::RULE,
    &pulverise::RULE,
    &rad_phage::RULE,
    &rapid_fire::RULE,
    &reckless::RULE,
    &rending::RULE,
    &scarce::RULE,
    &scattershot::RULE,
    &seismic::RULE,
    &sever::RULE,
    &shock::RULE,
    &sidearm::RULE,
    &single_shot::RULE,
    &smoke::RULE,
    &template::RULE,
    &toxin::RULE,
    &unstable::RULE,
    &unwieldy::RULE,
    &versatile::RULE,
    &web::RULE,
];
