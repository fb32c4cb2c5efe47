//! Common rules that aren't implemented, and what each can bear on.

use provost_engine::{Bearing, Unimplemented};

const SHOOTING: Bearing = Bearing::SHOOTING;
const MELEE: Bearing = Bearing::MELEE;
const MORALE: Bearing = Bearing::MORALE;
const MOVEMENT: Bearing = Bearing::MOVEMENT;
const DEFENCE: Bearing = Bearing::BEING_SHOT.and(MELEE);

macro_rules! unimplemented_rules {
    ($($bears:expr => $($name:literal),+;)*) => {
        pub const ALL: &[Unimplemented] = &[$($(Unimplemented { name: $name, bears: $bears }),+),*];
    };
}

unimplemented_rules! {
    Bearing::NOTHING => "Ambushers", "Champion", "Character", "Hidden", "Loremaster",
        "Magic Resistance", "Scouts", "Wizard";
    SHOOTING => "Move or Fire", "Quick to Fire", "Slow to Fire", "Sniper", "Volley Fire";
    SHOOTING.and(MELEE) => "Lightning Attacks";
    MELEE => "Always Strikes First", "Always Strikes Last", "Devastating Charge", "Extra Attack",
        "Fight in Extra Ranks", "Hatred", "Heroic Killing Blow", "Impact Hits", "Killing Blow",
        "Mighty Blow", "Parry", "Random Attacks", "Requires Two Hands", "Strength Bonus";
    DEFENCE => "Barding", "Dodge", "Ethereal", "Heavy Armour", "Light Armour", "Medium Armour",
        "Shield";
    Bearing::BEING_SHOT => "Large Target";
    MORALE => "Cold-Blooded", "Expendable", "Hold Your Ground", "Immune to Psychology",
        "Inspiring Presence";
    MORALE.and(MOVEMENT) => "Musician", "Stupidity";
    MORALE.and(MOVEMENT).and(MELEE) => "Frenzy", "Undead";
    MOVEMENT => "Aquatic", "Fly", "Forest Strider", "Hover", "Random Movement", "Strider",
        "Swiftstride", "Vanguard";
    Bearing::ANYTHING => "Chariot", "Fast Cavalry", "Skirmishers", "War Machine";
}
