//! A model's profile.

use provost_engine::{KindId, Muster, Profile, has_key, key, number};

use crate::hook::Held;

pub const STATS: &[&str] = &[
    "M", "WS", "BS", "S", "T", "W", "I", "A", "LD", "CL", "WP", "IN", "SAV", "INV", "Front",
    "Side", "Rear", "HP", "Capacity", "Access",
];

/// The save, or the AP, that is written `-`.
pub const NONE: i32 = 7;

/// The characteristics that can be lowered for the rest of a battle, a bit each.
pub mod withered {
    pub const TOUGHNESS: i32 = 1;
    pub const STRENGTH: i32 = 2;
    pub const INITIATIVE: i32 = 4;
    pub const MOVEMENT: i32 = 8;
}

/// A set of unit types and sub-types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Is(u32);

macro_rules! types {
    ($list:ident from $first:literal: $($name:ident = $word:literal),*) => {
        types!(@bits $first; $($name)*);
        const $list: &[(&str, Is)] = &[$(($word, Is::$name)),*];
    };
    (@bits $bit:expr; $name:ident $($rest:ident)*) => {
        pub const $name: Is = Is(1 << $bit);
        types!(@bits $bit + 1; $($rest)*);
    };
    (@bits $bit:expr;) => {};
}

impl Is {
    types!(TYPES from 0: INFANTRY = "infantry", CAVALRY = "cavalry", PARAGON = "paragon",
        WALKER = "walker", AUTOMATA = "automata", VEHICLE = "vehicle");
    types!(SUB_TYPES from 8: SERGEANT = "sergeant", COMMAND = "command", CHAMPION = "champion",
        SPECIALIST = "specialist", UNIQUE = "unique", HEAVY = "heavy", LIGHT = "light",
        SKIRMISH = "skirmish", ANTIGRAV = "antigrav", TRANSPORT = "transport", FLYER = "flyer",
        RAPID = "rapid", STABLE = "stable", SUPER_HEAVY = "super-heavy");

    pub const fn or(self, other: Is) -> Is {
        Is(self.0 | other.0)
    }

    /// Whether the two sets share a type.
    pub fn meets(self, other: Is) -> bool {
        self.0 & other.0 != 0
    }
}

/// A characteristic that the log leaves out, or that can't be read, is `None`.
#[derive(Debug)]
pub struct Model {
    pub is: Is,
    pub movement: Option<i32>,
    pub ballistic_skill: Option<i32>,
    pub weapon_skill: Option<i32>,
    pub strength: Option<i32>,
    pub attacks: Option<i32>,
    pub willpower: Option<i32>,
    pub capacity: Option<i32>,
    pub toughness: Option<i32>,
    pub wounds: Option<i32>,
    pub initiative: Option<i32>,
    pub leadership: Option<i32>,
    pub cool: Option<i32>,
    pub armour_save: Option<i32>,
    pub invulnerable_save: Option<i32>,
    /// Front, side and rear.
    pub armour: [Option<i32>; 3],
    pub rules: Vec<Held>,
}

impl Model {
    pub fn read(muster: &mut Muster, id: KindId) -> Model {
        let mut is = Is::default();
        for &(name, kind) in Is::TYPES {
            let Some(sub_types) = muster[id].mark(name).map(<[String]>::to_vec) else { continue };
            is = is.or(kind);
            for word in sub_types {
                let wanted = key(&word);
                match Is::SUB_TYPES.iter().find(|it| has_key(it.0, &wanted)) {
                    Some(&(_, sub_type)) => is = is.or(sub_type),
                    None => muster.unknown_on(id, &word),
                }
            }
        }
        let profile = &muster[id];
        if is == Is::default() {
            is = if profile.stat("HP").is_some() { Is::VEHICLE } else { Is::INFANTRY };
        }
        Model {
            is,
            movement: plain(profile, "M"),
            ballistic_skill: plain(profile, "BS"),
            weapon_skill: plain(profile, "WS"),
            strength: plain(profile, "S"),
            attacks: plain(profile, "A"),
            willpower: plain(profile, "WP"),
            capacity: plain(profile, "Capacity"),
            toughness: plain(profile, "T"),
            wounds: profile.wounds(),
            initiative: plain(profile, "I"),
            leadership: plain(profile, "LD"),
            cool: plain(profile, "CL"),
            armour_save: profile.stat("SAV").map_or(Some(NONE), save),
            invulnerable_save: profile.stat("INV").map_or(Some(NONE), save),
            armour: ["Front", "Side", "Rear"]
                .map(|facing| profile.stat(facing).and_then(number::count)),
            rules: muster.held(&profile.rules, crate::rules::ALL),
        }
    }
}

/// A characteristic that is a whole number, or 0 for `-`.
pub fn plain(profile: &Profile, stat: &str) -> Option<i32> {
    let text = profile.stat(stat)?;
    if number::is_none(text) { Some(0) } else { number::count(text.trim_end_matches('"')) }
}

/// A save or an AP.
pub fn save(text: &str) -> Option<i32> {
    if number::is_none(text) {
        Some(NONE)
    } else {
        number::target(text).filter(|&it| it > 0).map(|it| it.clamp(2, NONE))
    }
}
