//! Names that Provost knows and doesn't implement, with what each can bear on.

use provost_engine::{Bearing, Unimplemented};

macro_rules! bearing {
    ($($first:ident $(+ $more:ident)*: $names:tt;)*) => {
        bearing!(@rows $((Bearing::$first$(.and(Bearing::$more))*) $names)*)
    };
    (@rows $($bears:tt [$($name:literal),* $(,)?])*) => {
        &[$($(Unimplemented { name: $name, bears: $bears }),*),*]
    };
}

#[allow(unused_parens)]
pub const NAMES: &[Unimplemented] = bearing! {
    // Skills, traits and wargear that change a fighter's own shots.
    SHOOTING: [
        "Fast Shot", "Gunfighter", "Hip Shooting", "Marksman", "Overwatch", "Precision Shot",
        "Trick Shot", "Munitioneer", "Infra-sight", "Mono-sight", "Telescopic Sight",
        "Las-projector", "Suspensor", "Suspensors", "Hotshot Las Pack", "Gunshroud",
        "Photo-goggles", "Ammo Cache", "Graviton Pulse", "Twin-linked", "Fear", "Demolitions",
    ];
    SHOOTING + MELEE: [
        "Third Arm", "Master-crafted", "Chem Delivery", "Chem-synth", "Digi", "Paired", "Cursed",
        "Defoliate", "Burrowing", "Bulging Biceps",
    ];
    // Being hit.
    BEING_SHOT: ["Nerves of Steel", "Evade", "Lie Low", "Cameleoline Cloak", "Cameleoline Elixir"];
    BEING_SHOT + MELEE: [
        "Dodge", "True Grit", "Respirator", "Filter Plugs", "Bio-booster", "Refractor Field",
        "Conversion Field", "Displacer Field", "Ablative Overlay", "Armourweave", "Reflec Shroud",
        "Ceramite Shield", "Energy Shield", "Assault Shield", "Psychic Familiar", "Omen of Fortune",
        "Gutterforged Cloak",
    ];
    // Close combat.
    MELEE: [
        "Berserker", "Bull Charge", "Combat Master", "Counter-attack", "Crushing Blow", "Headbutt",
        "Iron Jaw", "Rain of Blows", "Step Aside", "Impetuous", "Shred", "Shieldbreaker", "Hurl",
    ];
    MELEE + MOVEMENT: [
        "Fearsome", "Escape Artist", "Stimm-slug Stash", "Servo Harness", "Frenzon Collar",
    ];
    // Nerve, bottle and recovery.
    MORALE: [
        "Inspirational", "Iron Will", "Regroup", "Unstoppable", "Medicae", "Medicae Kit",
        "Commanding Presence", "Cult Icon", "Lho Sticks", "Overseer",
    ];
    // Moving.
    MOVEMENT: [
        "Catfall", "Clamber", "Mighty Leap", "Spring Up", "Sprint", "Acrobatic", "Drop Rig",
        "Grapnel-launcher", "Grav-chute", "Flight",
    ];
    // These act before or after the battle, or are already in the characteristics.
    NOTHING: [
        "Infiltrate", "Connected", "Fixer", "Savvy Trader", "Savant", "Mentor", "Armourer",
        "Skinblade", "Esoteric", "Silent", "Bio-scanner", "Photo-lumens", "Strip Kit",
        "Tools of the Trade", "Promotion",
    ];
    // A lasting injury may or may not have been taken off the characteristics.
    SHOOTING: ["Eye Injury"];
    MELEE: ["Hand Injury"];
    SHOOTING + MELEE: ["Spinal Injury"];
    MOVEMENT: ["Hobbled"];
    BEING_SHOT + MELEE: ["Enfeebled"];
    MORALE: ["Humiliated", "Impressive Scars"];
    NOTHING: ["Head Injury"];
};
