//! Looking names up, in any letter case and through aliases.

use std::collections::BTreeMap;

use super::{FamilyId, KindId, PlayerId, UnitId, WeaponId};

/// Every name of the set-up, in lower case.
#[derive(Debug, Default)]
pub(crate) struct Names {
    pub players: BTreeMap<String, PlayerId>,
    pub units: BTreeMap<String, UnitId>,
    pub kinds: BTreeMap<String, KindId>,
    pub families: BTreeMap<String, FamilyId>,
    /// The profiles that answer to a name, each with whether it is their own name.
    pub weapons: BTreeMap<String, Vec<(WeaponId, bool)>>,
    pub aliases: BTreeMap<String, String>,
}

impl Names {
    /// The name that an alias stands for, or else the name itself.
    pub fn unalias<'a>(&'a self, mut name: &'a str) -> &'a str {
        // The bound ends a loop of aliases.
        for _ in 0..8 {
            match self.aliases.get(name) {
                Some(longer) => name = longer,
                None => break,
            }
        }
        name
    }

    pub fn knows(&self, name: &str) -> bool {
        self.players.contains_key(name)
            || self.units.contains_key(name)
            || self.kinds.contains_key(name)
            || self.weapons.contains_key(name)
    }

    /// Lets a profile answer to its name, its family's, and the forms of its printed name.
    pub fn add_weapon(&mut self, id: WeaponId, name: &str, printed: &str) {
        let short = without_prefix(name);
        let family = |name: &str| name.split('/').next().unwrap_or_default().to_owned();
        let own = [name.to_owned(), short.to_owned(), family(name), family(short)];
        let (base, mode) = printed.split_once('(').unwrap_or((printed, ""));
        let (base, mode) = (slug(base), slug(mode));
        let mut other = vec![slug(printed)];
        if !mode.is_empty() {
            other.extend([format!("{base}/{mode}"), format!("{}/{base}", family(short)), base]);
        }
        let named = own.into_iter().map(|it| (it, true));
        for (name, is_own) in named.chain(other.into_iter().map(|it| (it, false))) {
            let profiles = self.weapons.entry(name).or_default();
            if profiles.last().is_none_or(|&(last, _)| last != id) {
                profiles.push((id, is_own));
            }
        }
    }
}

/// `plasma/maximal` for `ada.plasma/maximal`. A prefix only tells namesakes apart.
pub(super) fn without_prefix(name: &str) -> &str {
    let family = name.find('/').unwrap_or(name.len());
    match name[..family].rfind('.') {
        Some(dot) if dot + 1 < family => &name[dot + 1..],
        _ => name,
    }
}

fn slug(printed: &str) -> String {
    let words = printed.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}
