//! Telling a model's race from the brackets of its troop type, or from its name.

/// Each race by the starts of the words that name it. A model may be of several.
const RACES: &[&[&str]] = &[
    &["orc"],
    &["goblin", "snotling"],
    &["skaven", "clanrat"],
    &["dwarf", "dwarv"],
    &["elf", "elve"],
    &["human", "empire", "bretonni"],
    &["lizard", "saurus", "skink", "kroxigor", "slann"],
    &["undead", "skeleton", "zombie"],
    &["vampir"],
    &["daemon"],
    &["ogre"],
    &["troll"],
    &["beastm"],
    &["spirit", "dryad", "treem", "treek"],
];

/// Words that tell the kinds of one race apart.
const KINDS: &[&[&str]] = &[
    &["high"],
    &["dark"],
    &["wood"],
    &["chaos"],
    &["night"],
    &["forest"],
    &["savage"],
    &["black"],
    &["snotling", "snotlings"],
    &["empire"],
    &["bretonnia", "bretonnian", "bretonnians"],
];

/// A race, or one kind of it, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Race {
    races: u16,
    kinds: u16,
}

impl Race {
    pub fn read(text: &str) -> Race {
        let (text, mut race) = (text.to_lowercase(), Race::default());
        for word in text.split(|letter: char| !letter.is_alphabetic()) {
            let named = |starts: &&[&str]| starts.iter().any(|start| word.starts_with(start));
            race.races |= RACES.iter().position(named).map_or(0, |at| 1 << at);
            race.kinds |=
                KINDS.iter().position(|kind| kind.contains(&word)).map_or(0, |at| 1 << at);
        }
        race
    }

    pub fn is_known(self) -> bool {
        self.races != 0
    }

    /// Whether the two are of one race and one kind of it, if the words show that.
    pub fn is_kin(self, other: Race) -> Option<bool> {
        (self.is_known() && other.is_known()).then_some(self == other)
    }

    /// Whether it is one of those that are wanted, if the words show that.
    pub fn is_among(self, wanted: Race) -> Option<bool> {
        match () {
            () if !self.is_known() || !wanted.is_known() => None,
            () if self.races & wanted.races == 0 => Some(false),
            () if wanted.kinds == 0 || self.kinds & wanted.kinds != 0 => Some(true),
            () => (self.kinds != 0).then_some(false),
        }
    }
}

#[test]
fn a_race_is_told_only_where_the_words_show_it() {
    let is = |model: &str, wanted: &str| Race::read(model).is_among(Race::read(wanted));
    assert_eq!(is("night-goblin", "Orcs & Goblins"), Some(true));
    assert_eq!(is("High Elf", "Elves"), Some(true));
    assert_eq!(is("High Elf", "Dark Elves"), Some(false));
    assert_eq!(is("orc", "Dwarfs"), Some(false));
    assert_eq!(is("Bretonnian", "The Empire"), Some(false));
    assert_eq!(is("Bretonnian", "Bretonnia"), Some(true));
    assert_eq!(is("Empire", "Humans"), Some(true));
    assert_eq!(is("elf", "Dark Elves"), None);
    assert_eq!(is("longbeard", "Dwarfs"), None);
}
