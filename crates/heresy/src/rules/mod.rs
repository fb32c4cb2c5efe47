//! The special rules, a file each. To add one, write its file and list it here twice.

pub mod angels_of_death;
pub mod armour_breaker;
pub mod armourbane;
pub mod assault_vehicle;
pub mod auto_repair;
pub mod barrage;
pub mod blast;
pub mod breaching;
pub mod bulky;
pub mod combi;
pub mod companions;
pub mod critical_hit;
pub mod deep_strike;
pub mod deflagrate;
pub mod detonation;
pub mod dozer_blade;
pub mod duellists_edge;
pub mod eternal_warrior;
pub mod expendable;
pub mod explodes;
pub mod feel_no_pain;
pub mod firing_protocols;
pub mod force;
pub mod fury_of_the_legion;
pub mod heavy;
pub mod heedless;
pub mod high_command;
pub mod impact;
pub mod implacable_advance;
pub mod light_transport;
pub mod limited;
pub mod line;
pub mod lord_of_war;
pub mod melta;
pub mod nuncio_vox;
pub mod ordnance;
pub mod outflank;
pub mod overload;
pub mod panic;
pub mod phage;
pub mod pinning;
pub mod pistol;
pub mod poisoned;
pub mod precision;
pub mod rapid_tracking;
pub mod reaping_blow;
pub mod rending;
pub mod shock;
pub mod shot_selector;
pub mod shred;
pub mod shrouded;
pub mod skyfire;
pub mod slow_and_purposeful;
pub mod smokescreen;
pub mod stun;
pub mod support_unit;
pub mod suppressive;
pub mod template;
pub mod vanguard;
pub mod vexilla;

use crate::hook::Rule;

pub const ALL: &[&Rule] = &[
    &angels_of_death::RULE,
    &armour_breaker::RULE,
    &armourbane::RULE,
    &assault_vehicle::RULE,
    &auto_repair::RULE,
    &barrage::RULE,
    &blast::RULE,
    &breaching::RULE,
    &bulky::RULE,
    &combi::RULE,
    &companions::RULE,
    &critical_hit::RULE,
    &deep_strike::RULE,
    &deflagrate::RULE,
    &detonation::RULE,
    &dozer_blade::RULE,
    &duellists_edge::RULE,
    &eternal_warrior::RULE,
    &expendable::RULE,
    &explodes::RULE,
    &feel_no_pain::RULE,
    &firing_protocols::RULE,
    &force::RULE,
    &fury_of_the_legion::RULE,
    &heavy::RULE,
    &heedless::RULE,
    &high_command::RULE,
    &impact::RULE,
    &implacable_advance::RULE,
    &light_transport::RULE,
    &limited::RULE,
    &line::RULE,
    &lord_of_war::RULE,
    &melta::RULE,
    &nuncio_vox::RULE,
    &ordnance::RULE,
    &outflank::RULE,
    &overload::RULE,
    &panic::RULE,
    &phage::RULE,
    &pinning::RULE,
    &pistol::RULE,
    &poisoned::RULE,
    &precision::RULE,
    &rapid_tracking::RULE,
    &reaping_blow::RULE,
    &rending::RULE,
    &shock::RULE,
    &shot_selector::RULE,
    &shred::RULE,
    &shrouded::RULE,
    &skyfire::RULE,
    &slow_and_purposeful::RULE,
    &smokescreen::RULE,
    &stun::RULE,
    &support_unit::RULE,
    &suppressive::RULE,
    &template::RULE,
    &vanguard::RULE,
    &vexilla::RULE,
];
