//! A model's profile.

use provost_engine::{KindId, Muster, Profile, Rules, has_key, key, number};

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
        pub const $list: &[(&str, Is)] = &[$(($word, Is::$name)),*];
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

    /// Those that can take part in a challenge.
    pub const DUELLIST: Is = Is::PARAGON.or(Is::COMMAND).or(Is::CHAMPION);

    pub const NAMES: &[&str] = &{
        let mut names = [""; Is::TYPES.len() + Is::SUB_TYPES.len()];
        let mut at = 0;
        while at < names.len() {
            names[at] = if at < Is::TYPES.len() {
                Is::TYPES[at].0
            } else {
                Is::SUB_TYPES[at - Is::TYPES.len()].0
            };
            at += 1;
        }
        names
    };

    /// The types that the rules on a line give it.
    pub fn given_by(rules: &Rules) -> Is {
        let given = Is::TYPES.iter().chain(Is::SUB_TYPES).filter(|kind| rules.counts_as(kind.0));
        given.fold(Is::default(), |all, kind| all.or(kind.1))
    }

    fn sub_type(word: &str) -> Option<Is> {
        let wanted = key(word);
        Is::SUB_TYPES.iter().find(|kind| has_key(kind.0, &wanted)).map(|kind| kind.1)
    }

    pub const fn or(self, other: Is) -> Is {
        Is(self.0 | other.0)
    }

    /// Whether the two sets share a type.
    pub fn meets(self, other: Is) -> bool {
        self.0 & other.0 != 0
    }
}

/// A characteristic that the log leaves out, or that can't be read, is `None`.
#[derive(Clone, Copy, Debug)]
pub struct Model {
    pub is: Is,
    pub movement: Option<i32>,
    pub ballistic_skill: Option<i32>,
    pub weapon_skill: Option<i32>,
    pub strength: Option<i32>,
    pub attacks: Option<i32>,
    pub willpower: Option<i32>,
    pub intelligence: Option<i32>,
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
}

impl Model {
    /// Gives a model with no type its likely one, and makes each other sub-type a rule.
    pub fn prepare(muster: &mut Muster, id: KindId) {
        let lists: Vec<&[String]> =
            Is::TYPES.iter().filter_map(|kind| muster[id].mark(kind.0)).collect();
        let (has_none, mut others) = (lists.is_empty(), lists.concat());
        others.retain(|word| Is::sub_type(word).is_none());
        others.iter().for_each(|word| muster.add_to_model(id, word));
        if has_none {
            muster
                .add_type(id, if muster[id].stat("HP").is_some() { "vehicle" } else { "infantry" });
        }
    }

    pub fn read(muster: &Muster, id: KindId) -> Model {
        let profile = &muster[id];
        let mut is = Is::given_by(&profile.rules);
        for (kind, words) in
            Is::TYPES.iter().filter_map(|kind| Some((kind.1, profile.mark(kind.0)?)))
        {
            is = words.iter().filter_map(|word| Is::sub_type(word)).fold(is.or(kind), Is::or);
        }
        Model {
            is,
            movement: plain(profile, "M"),
            ballistic_skill: plain(profile, "BS"),
            weapon_skill: plain(profile, "WS"),
            strength: plain(profile, "S"),
            attacks: plain(profile, "A"),
            willpower: plain(profile, "WP"),
            intelligence: plain(profile, "IN"),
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
