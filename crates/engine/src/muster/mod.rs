//! The players and their armies, as the set-up lines give them.

mod amend;
mod crew;
mod factions;
mod influences;
mod items;
mod linking;
mod misspelt;
mod names;
mod read;
mod rules;
mod sheet;
mod standing;
mod units;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, Range};

use provost_geometry::Outline;
use smallvec::SmallVec;

use crate::lexicon::is_same;
use crate::positions::Ground;
use crate::problem::Place;
use crate::report::UnknownRule;
use crate::rule::{RuleId, has_key};
use crate::rules::{Held, InPlay, Masks};
use crate::ruleset::Ruleset;

use crate::schema::Clause;

pub(crate) use influences::{Influence, Influences};
pub(crate) use names::{Names, family_of};
pub use rules::ruleset_of;
pub use sheet::{ArmySheet, ArmySheets, SheetEntry, UnitSheet, army_sheets};
pub use standing::Possible;

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident => $list:ident: $item:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub(crate) u32);

        impl $id {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }

            /// The id as a cell holds it, where 0 stands for none.
            pub fn stored(self) -> i32 {
                self.0 as i32 + 1
            }

            pub fn from_stored(value: i32) -> Option<$id> {
                (value > 0).then(|| $id(value as u32 - 1))
            }
        }

        impl Index<$id> for Muster {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$list[id.index()]
            }
        }

        impl Muster {
            pub fn $list(&self) -> impl DoubleEndedIterator<Item = $id> + ExactSizeIterator + use<> {
                (0..self.$list.len() as u32).map($id)
            }
        }
    )*};
}

ids! {
    PlayerId => players: Player;
    UnitId => units: Unit;
    /// One profile of a weapon.
    WeaponId => weapons: Weapon;
    /// A weapon as it is carried, with all its profiles.
    FamilyId => families: Family;
    /// A kind of model.
    KindId => kinds: Profile;
}

/// A piece of text from the log, for sentences. The default is the empty text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NameId(u32);

/// One model of a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModelId {
    pub unit: UnitId,
    /// Counted from 0.
    pub index: usize,
}

#[derive(Debug, Default)]
pub struct Player {
    pub name: String,
    pub display_name: Option<String>,
    /// The units on its `crew` lines, until the others are taken out.
    crew: BTreeSet<UnitId>,
    pub rules: Rules,
}

/// The special rules written on a line.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub(crate) held: Vec<Held>,
    /// A rule for each further time that it is written.
    repeats: Vec<RuleId>,
    pub(crate) unimplemented: Vec<Unapplied>,
    pub(crate) masks: Masks,
    pub(crate) tags: linking::Tags,
}

/// A rule, or part of one, that the engine doesn't apply.
#[derive(Clone, Debug)]
pub(crate) struct Unapplied {
    pub printed: NameId,
    /// `None` for a name that is in no book.
    pub id: Option<RuleId>,
    pub clauses: SmallVec<[Clause; 2]>,
}

/// A weapon's or a model's line.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub name: String,
    /// The printed name, or else the name without its prefix.
    pub printed: String,
    pub place: Place,
    pub rules: Rules,
    pub(crate) base: Option<Outline>,
    /// Each characteristic, and where its value is in `values`.
    stats: Vec<(&'static str, Range<usize>)>,
    values: String,
    marks: Vec<(String, Vec<String>)>,
}

impl Profile {
    /// A characteristic's text in lower case, by the name that the game lists it under.
    pub fn stat(&self, name: &str) -> Option<&str> {
        let (_, value) = self.stats.iter().find(|(stat, _)| is_same(stat, name))?;
        Some(&self.values[value.clone()])
    }

    fn add_stat(&mut self, stat: &'static str, value: &str) {
        self.stats.push((stat, self.values.len()..self.values.len() + value.len()));
        self.values.push_str(value);
    }

    /// The lower-case words in the brackets of one of the game's marks, if the profile has it.
    pub fn mark(&self, name: &str) -> Option<&[String]> {
        self.marks.iter().find(|(mark, _)| has_key(name, mark)).map(|(_, words)| words.as_slice())
    }

    /// Starting wounds or hull points.
    pub fn wounds(&self) -> Option<i32> {
        self.stat("W").or(self.stat("HP")).and_then(crate::number::count).filter(|&it| it > 0)
    }
}

#[derive(Debug)]
pub struct Weapon {
    pub profile: Profile,
    /// The name that actions use: `plasma/maximal` for `ada.plasma/maximal`.
    pub short: String,
    pub family: FamilyId,
}

#[derive(Debug)]
pub struct Family {
    pub profiles: Vec<WeaponId>,
}

/// Models of one kind with the same weapons.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub kind: KindId,
    pub carries: Vec<(FamilyId, i32)>,
}

#[derive(Debug)]
pub struct Unit {
    pub name: String,
    pub printed: Option<String>,
    pub player: PlayerId,
    pub place: Place,
    /// No two are equal.
    pub groups: Vec<Group>,
    /// Each model's place in `groups`.
    pub models: Vec<usize>,
    /// Weapons of the unit whose bearers aren't known.
    pub shared: Vec<(FamilyId, i32)>,
    pub rules: Rules,
}

impl Unit {
    #[inline]
    pub fn size(&self) -> usize {
        self.models.len()
    }

    #[inline]
    pub fn group(&self, model: usize) -> &Group {
        &self.groups[self.models[model]]
    }

    /// Every weapon that any of its models carries, some more than once.
    #[inline]
    pub fn carried(&self) -> impl Iterator<Item = FamilyId> {
        self.groups.iter().flat_map(|it| &it.carries).chain(&self.shared).map(|&(it, _)| it)
    }
}

/// Everything that a log says before play.
#[derive(Debug)]
pub struct Muster {
    pub ruleset: Ruleset,
    pub complete: bool,
    players: Vec<Player>,
    units: Vec<Unit>,
    weapons: Vec<Weapon>,
    families: Vec<Family>,
    kinds: Vec<Profile>,
    pub(crate) meta: Vec<(String, String, Place)>,
    pub(crate) names: Names,
    pub(crate) ground: Ground,
    pub(crate) rules: InPlay,
    /// The special rules on the lines that have clauses, as printed.
    known_rules: Vec<NameId>,
    pub(crate) unknown_rules: Vec<UnknownRule>,
    /// The line and the words of each `amend`.
    pub(crate) amendments: Vec<(u32, String)>,
    /// The ruleset's changes to profiles that changed nothing, in words.
    idle_changes: Vec<String>,
    /// Worked out on first use, which is after the game has added its own.
    influences: OnceCell<Influences>,
    pub(crate) warnings: Vec<String>,
    texts: Vec<String>,
    text_ids: BTreeMap<String, NameId>,
}

impl Muster {
    /// The last value given for a `meta` key, and its place.
    pub fn meta(&self, key: &str) -> Option<(&str, Place)> {
        let (_, value, place) = self.meta.iter().rfind(|(name, ..)| name == key)?;
        Some((value, *place))
    }

    /// Whether synonyms are read. A game that was sealed without them had such lines unread, and
    /// keeps the table that it was sealed with.
    pub(crate) fn reads_shorthand(&self) -> bool {
        self.ruleset.revision_name(crate::rule::log_rules::SHORTHAND).is_some()
    }

    pub fn name(&self, name: NameId) -> &str {
        &self.texts[name.0 as usize]
    }

    /// Keeps a piece of text for sentences. Equal texts get equal ids.
    pub fn intern(&mut self, text: &str) -> NameId {
        if text.is_empty() {
            return NameId::default();
        }
        if let Some(&id) = self.text_ids.get(text) {
            return id;
        }
        let id = NameId(self.texts.len() as u32);
        self.texts.push(text.to_owned());
        self.text_ids.insert(text.to_owned(), id);
        id
    }

    /// The implemented special rules on any line, as printed and in order.
    pub(crate) fn known_rules(&self) -> Vec<String> {
        self.known_rules.iter().map(|&name| self.name(name).to_owned()).collect()
    }

    #[inline]
    pub fn kind_of(&self, model: ModelId) -> KindId {
        self[model.unit].group(model.index).kind
    }
}
