//! Necromunda's weapon profiles, found by the names that gangs give them.
//!
//! In the tables, a weapon's line has its name and any other spellings, joined by ` = `. Each
//! indented line is a profile: its mode if it has one, then Short, Long, AccS, AccL, Str, AP, D and
//! Ammo, then its traits. A `+` marks ammunition that is bought apart.

mod kit;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use crate::muster::{Definition, Profile};
use crate::text;

pub use kit::{equip, without_bearer};

/// Each with the trait that tells its class, where an accessory asks for that.
const TABLES: [(&str, Option<&str>); 6] = [
    (include_str!("basic.txt"), None),
    (include_str!("pistols.txt"), None),
    (include_str!("special.txt"), Some("Special Weapon")),
    (include_str!("heavy.txt"), Some("Heavy Weapon")),
    (include_str!("close-combat.txt"), None),
    (include_str!("grenades.txt"), None),
];

const STATS: [&str; 8] = ["Short", "Long", "AccS", "AccL", "Str", "AP", "D", "Ammo"];

/// Words that tell no weapon or ammunition from another.
const FILLERS: [&str; 8] = ["w", "with", "and", "ammo", "round", "shell", "pattern", "profile"];

/// Words that follow the name of a kind of ammunition.
const CARTRIDGES: [&str; 6] = ["grenade", "missile", "gas", "shot", "arrow", "rocket"];

/// No weapon with its ammunition has a longer name.
const MOST_WORDS: usize = 16;

struct Mode {
    /// Empty for a weapon's plain profile.
    name: &'static str,
    is_standard: bool,
    row: &'static str,
}

pub struct Entry {
    pub name: &'static str,
    class: Option<&'static str>,
    modes: Vec<Mode>,
}

struct Armoury {
    entries: Vec<Entry>,
    by_name: BTreeMap<String, usize>,
}

static ARMOURY: LazyLock<Armoury> = LazyLock::new(|| {
    let (mut entries, mut by_name) = (Vec::<Entry>::new(), BTreeMap::new());
    for (line, class) in
        TABLES.iter().flat_map(|&(table, class)| table.lines().map(move |line| (line, class)))
    {
        match (line.strip_prefix("  "), entries.last_mut()) {
            (Some(row), Some(entry)) => {
                let (mode, row) = row.split_once(": ").unwrap_or(("", row));
                let name = mode.trim_start_matches('+');
                entry.modes.push(Mode { name, is_standard: name == mode, row });
            }
            _ => {
                by_name.extend(line.split(" = ").map(|name| (stems(name).concat(), entries.len())));
                let name = line.split(" = ").next().unwrap_or(line);
                entries.push(Entry { name, class, modes: Vec::new() });
            }
        }
    }
    Armoury { entries, by_name }
});

/// The words of a name that count, in the singular.
fn stems(name: &str) -> Vec<String> {
    let singular = |word: String| match word.strip_suffix('s') {
        Some(stem) if stem.len() > 2 => stem.to_owned(),
        _ => word,
    };
    let words = text::words(name).into_iter().map(singular);
    words.filter(|word| !FILLERS.contains(&word.as_str())).collect()
}

fn entry(stems: &[String]) -> Option<&'static Entry> {
    ARMOURY.by_name.get(&stems.concat()).map(|&place| &ARMOURY.entries[place])
}

/// A weapon of the armoury, and the places of the modes that its name picks out.
#[derive(Clone)]
pub struct Arm {
    pub entry: &'static Entry,
    modes: BTreeSet<usize>,
}

impl Arm {
    /// Reads a weapon's name, with any ammunition before or after it.
    pub fn named(name: &str) -> Option<Arm> {
        let stems = Some(stems(name)).filter(|stems| stems.len() <= MOST_WORDS)?;
        let read = |weapon: &[String], modes: &[String]| {
            let entry = entry(weapon)?;
            Some(Arm { entry, modes: entry.modes_named(modes)? })
        };
        let splits = (1..=stems.len()).rev().map(|length| stems.split_at(length));
        let first = splits.clone().find_map(|(front, back)| read(front, back));
        first.or_else(|| splits.rev().find_map(|(front, back)| read(back, front)))
    }

    /// Whether its name gave only ammunition that is bought apart.
    fn is_ammunition(&self) -> bool {
        !self.modes.is_empty() && self.modes.iter().all(|&at| !self.entry.modes[at].is_standard)
    }

    pub fn definition(&self) -> Definition {
        let modes = self.entry.modes.iter().enumerate();
        let loaded = modes.filter(|(at, mode)| mode.is_standard || self.modes.contains(at));
        let profiles = loaded.map(|(_, mode)| self.entry.profile(mode)).collect();
        Definition { short: text::slug(self.entry.name), profiles }
    }
}

impl Entry {
    /// The modes that these words list, if they say nothing else.
    fn modes_named(&self, mut words: &[String]) -> Option<BTreeSet<usize>> {
        let mut found = BTreeSet::new();
        while let [first, rest @ ..] = words {
            // "Photon" is enough for Photon Flash.
            let place = |said: String| {
                self.modes.iter().position(|mode| {
                    let own = stems(mode.name);
                    own.concat() == said || own.len() > 1 && own[0] == said
                })
            };
            let mut lengths = (1..=words.len().min(3)).rev();
            match lengths.find_map(|length| Some((place(words[..length].concat())?, length))) {
                Some((mode, length)) => {
                    found.insert(mode);
                    words = &words[length..];
                }
                None if CARTRIDGES.contains(&first.as_str()) && !found.is_empty() => words = rest,
                None => return None,
            }
        }
        Some(found)
    }

    fn profile(&self, mode: &Mode) -> Profile {
        let mut cells = mode.row.splitn(STATS.len() + 1, ' ');
        let stats = STATS.iter().zip(&mut cells).map(|(stat, value)| format!("{stat} {value}"));
        let mut items: Vec<String> = stats.collect();
        items.extend(
            cells.flat_map(|traits| traits.split(", ")).chain(self.class).map(String::from),
        );
        match mode.name {
            "" => Profile { mode: None, printed: self.name.to_owned(), items },
            name => {
                let printed = format!("{} ({})", self.name, name.replace('-', " "));
                Profile { mode: Some(name.to_owned()), printed, items }
            }
        }
    }
}

/// The armoury's name for a weapon, if a profile with this printed name starts with exactly the
/// armoury's items. Accessories may follow them.
pub fn armoury_name(printed: &str, items: &str) -> Option<&'static str> {
    let entry = entry(&stems(text::split_suffix(printed).0)).or_else(|| entry(&stems(printed)))?;
    let bare = |text: &str| text.replace([' ', '"'], "");
    let is_same = |own: Profile| {
        own.printed == printed && bare(items).starts_with(&bare(&own.items.join(",")))
    };
    entry.modes.iter().map(|mode| entry.profile(mode)).any(is_same).then_some(entry.name)
}

/// The name of every weapon in the built-in Necromunda armoury, with each kind of ammunition.
pub fn armoury() -> impl Iterator<Item = String> {
    let entries = ARMOURY.entries.iter();
    entries.flat_map(|entry| entry.modes.iter().map(|mode| entry.profile(mode).printed))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loaded(name: &str) -> Option<Vec<String>> {
        let profiles = Arm::named(name)?.definition().profiles;
        Some(profiles.into_iter().map(|profile| profile.printed).collect())
    }

    #[test]
    fn every_profile_is_found_by_its_printed_name() {
        for name in armoury() {
            assert!(loaded(&name).is_some_and(|all| all.contains(&name)), "{name}");
        }
    }

    #[test]
    fn ammunition_stands_before_or_after_the_weapon() {
        assert_eq!(loaded("Mining Laser*").unwrap(), ["Mining laser"]);
        assert_eq!(loaded("Penetrator Rounds-Boltgun").unwrap()[1], "Boltgun (penetrator)");
        assert_eq!(loaded("Grenade Launcher w/Frag+Krak").unwrap().len(), 2);
        let photon = loaded("Grenade Launcher-Photon Ammo").unwrap();
        assert_eq!(photon[2], "Grenade launcher (photon flash)");
    }

    #[test]
    fn a_name_that_only_holds_a_weapons_name_is_not_that_weapon() {
        assert_eq!(loaded("Relic Storm Bolter"), None);
        assert_eq!(loaded("Lasgun of the Saints"), None);
    }
}
