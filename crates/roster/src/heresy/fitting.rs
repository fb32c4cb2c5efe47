//! What the name of a selection says of its weapons: "Two Sponson Mounted lascannon arrays".

use super::{profile, weapon};
use crate::text::words;
use crate::tree::Node;

const MOUNTS: [(&str, &str); 10] = [
    ("sponson", "Sponson"),
    ("sponsons", "Sponson"),
    ("pintle", "Pintle"),
    ("hull", "Hull"),
    ("turret", "Turret"),
    ("dorsal", "Dorsal"),
    ("centreline", "Centreline"),
    ("centerline", "Centreline"),
    ("coaxial", "Co-axial"),
    ("axial", "Co-axial"),
];
const ARCS: [&str; 5] = ["Front", "Rear", "Left", "Right", "Side"];
const NUMBERS: [&str; 7] = ["two", "three", "four", "five", "six", "seven", "eight"];

#[derive(Clone, Default)]
pub struct Fitting {
    pub mount: Option<String>,
    /// How many weapons the selection stands for in all, where a name says more than its number.
    pub weapons: Option<usize>,
}

impl Fitting {
    /// The fitting of `selection`, which lies under this one.
    pub fn within(&self, selection: &Node, number: usize) -> Self {
        let name = words(selection.name());
        // A weapon that is itself called "Two-handed axe" or "Sentry turret" says nothing by it.
        let weapon = selection.shown("profile").find(|p| profile::is_weapon(p));
        let own = weapon.map_or_else(Vec::new, |profile| words(profile.name()));
        let mounted = name.iter().any(|word| word == "mounted");
        let mount = mount(&name, if mounted { &[] } else { &own })
            .or_else(|| self.mount.clone())
            // New Recruit records the heading that a choice was made under.
            .or_else(|| selection.get("group").rsplit("::").find_map(|g| mount(&words(g), &[])));
        let stated = multiple(selection.name()).filter(|_| own.first() != name.first() || mounted);
        let weapons = stated.map(|each| each * number).or(self.weapons.map(|n| n.max(number)));
        Self { mount, weapons }
    }

    /// A heading's number passes to the weapon under it, if there is only one.
    pub fn for_children(&self, selection: &Node) -> Self {
        let heading = !selection.shown("profile").any(profile::is_weapon);
        let armed = selection.all("selection").filter(|child| weapon::is_within(child)).count();
        Self { mount: self.mount.clone(), weapons: self.weapons.filter(|_| heading && armed == 1) }
    }
}

fn mount(name: &[String], except: &[String]) -> Option<String> {
    let (index, mount) = name.iter().enumerate().find_map(|(index, word)| {
        let (_, mount) = MOUNTS.iter().find(|(spelling, _)| spelling == word)?;
        (!except.iter().take(32).any(|own| own == word)).then_some((index, *mount))
    })?;
    let arc = |word: &String| ARCS.into_iter().find(|arc| arc.eq_ignore_ascii_case(word));
    let arcs = name[index + 1..].iter().map_while(arc).filter(|_| mount == "Hull");
    Some([mount].into_iter().chain(arcs).collect::<Vec<_>>().join(" "))
}

fn as_number(word: &str) -> Option<usize> {
    let spelt = NUMBERS.iter().position(|number| number.eq_ignore_ascii_case(word));
    let digits = || word.trim_matches(['x', 'X']).parse().ok().filter(|n| (2..=12).contains(n));
    spelt.map(|index| index + 2).or_else(digits)
}

/// The number that opens a name or follows its mount.
fn multiple(name: &str) -> Option<usize> {
    as_number(name.split(' ').next()?).or_else(|| as_number(after_mount(name).split(' ').next()?))
}

fn after_mount(name: &str) -> &str {
    name.to_ascii_lowercase().find("mounted ").map_or(name, |at| &name[at + "mounted ".len()..])
}

/// A selection's name less its number, its mount and a closing "(default)".
pub fn weapon_name(name: &str) -> &str {
    let name = after_mount(name).trim_end_matches(" (default)");
    name.split_once(' ')
        .filter(|(first, _)| as_number(first).is_some())
        .map_or(name, |(_, rest)| rest)
}
