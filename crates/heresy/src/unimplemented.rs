//! Rules that Provost knows of but doesn't implement, and what each can bear on. One that is in
//! play turns a mismatch in those parts of the game from a breach into "unchecked". A rule that
//! only forbids something can explain no mismatch, so it bears on nothing.

use provost_engine::{Bearing, Unimplemented};

const NOTHING: Bearing = Bearing::NOTHING;
const SHOOTING: Bearing = Bearing::SHOOTING;
const BEING_SHOT: Bearing = Bearing::BEING_SHOT;
const MELEE: Bearing = Bearing::MELEE;
const MORALE: Bearing = Bearing::MORALE;
const MOVEMENT: Bearing = Bearing::MOVEMENT;
const ATTACKS: Bearing = SHOOTING.and(MELEE);

macro_rules! table {
    ($($bears:expr => $($name:literal),+;)*) => {
        pub const ALL: &[Unimplemented] = &[$($(Unimplemented { name: $name, bears: $bears },)+)*];
    };
}

table! {
    // Allegiances and legions, whose own rules are named apart.
    NOTHING => "Loyalist", "Traitor", "Dark Angels", "Emperor's Children", "Iron Warriors",
        "White Scars", "Space Wolves", "Imperial Fists", "Night Lords", "Blood Angels", "Iron Hands",
        "World Eaters", "Ultramarines", "Death Guard", "Thousand Sons", "Sons of Horus",
        "Word Bearers", "Salamanders", "Raven Guard", "Alpha Legion";
    // These shape the army list, whose profiles already show their effects.
    NOTHING => "Master of the Legion", "Officer of the Line", "Logistical Benefit",
        "Paladin of the Hekatonystika", "Order Exemplars", "Prime Unit", "Cytheron pattern aegis";
    // These only forbid.
    NOTHING => "Minimum Range", "Macro";
    SHOOTING => "Macro-auspex", "Macros-auspex", "Power Hungry", "Psy-Shock", "Weapons Array",
        "Shield-breaker", "Seismic Macro-drill", "Subterranean", "Guided Missile", "Deadshot";
    ATTACKS => "Annihilation Cascade", "Bypass", "Murderous",
        "Conduit";
    ATTACKS.and(MORALE) => "The Venum";
    BEING_SHOT.and(MELEE) => "Void Shields";
    MELEE => "Aflame", "Thunderstrike",
        "Transmutation", "Hunters of Beasts", "Reaper of Hosts", "Sword of the Order", "Vengeance of the First Legion", "Hatred";
    MELEE.and(MORALE) => "Icon of Authority", "Fear";
    MOVEMENT => "Infiltrate", "Move Through Cover", "Fast";
}
