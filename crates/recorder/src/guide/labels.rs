//! Units and players by the names that people use, and not those that the log does.

use std::collections::BTreeMap;

use provost_engine::{Muster, PlayerId, UnitId, WeaponId};

/// The default leaves every name as it is.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    players: Vec<String>,
    units: Vec<String>,
    /// The players' names in the log.
    owners: Vec<String>,
    /// By the name in the log. Where both sides have a label, these say whose it is.
    in_prose: BTreeMap<String, String>,
}

/// "heavy-bolter" as "Heavy bolter".
pub(super) fn spelt_out(name: &str) -> String {
    capitalised(&name.replace(['-', '_'], " ").replace('/', ": "))
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A name without the player's that it starts with.
pub(super) fn unprefixed<'n>(name: &'n str, player: &str) -> &'n str {
    let rest = name.strip_prefix(player).and_then(|rest| rest.strip_prefix(['-', '.']));
    rest.filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(name)
}

pub(super) fn weapon(muster: &Muster, bearer: UnitId, weapon: WeaponId) -> String {
    let (weapon, player) = (&muster[weapon], &muster[muster[bearer].player].name);
    match weapon.short.contains('/') {
        true => spelt_out(unprefixed(&weapon.short, player)),
        false => printed(&weapon.profile.printed, player),
    }
}

/// A profile's printed name, which may be only its name in the log.
pub(super) fn printed(name: &str, player: &str) -> String {
    if name.contains(char::is_uppercase) {
        name.to_owned()
    } else {
        spelt_out(unprefixed(name, player))
    }
}

impl Labels {
    pub(super) fn of(muster: &Muster) -> Labels {
        let shown = |id: PlayerId| {
            muster[id].display_name.clone().unwrap_or_else(|| capitalised(&muster[id].name))
        };
        let players: Vec<String> = muster.players().map(shown).collect();
        let printed = |id: UnitId| {
            let own = || spelt_out(unprefixed(&muster[id].name, &muster[muster[id].player].name));
            (muster[id].player, muster[id].printed.clone().unwrap_or_else(own))
        };
        let all: Vec<(PlayerId, String)> = muster.units().map(printed).collect();
        let owners = muster.players().map(|player| muster[player].name.clone()).collect();
        let mut labels = Labels { players, owners, ..Labels::default() };
        for (unit, own @ (player, name)) in muster.units().zip(&all) {
            let alike =
                |some: &[(PlayerId, String)]| some.iter().filter(|&other| other == own).count();
            let label = match alike(&all) {
                1 => name.clone(),
                _ => format!("{name} {}", alike(&all[..=unit.index()])),
            };
            let in_prose = match all.iter().any(|other| other.0 != *player && other.1 == *name) {
                true => format!("{}'s {label}", labels.player(*player)),
                false => label.clone(),
            };
            labels.in_prose.insert(muster[unit].name.clone(), in_prose);
            labels.units.push(label);
        }
        for player in muster.players() {
            let label = labels.player(player).to_owned();
            labels.in_prose.entry(muster[player].name.clone()).or_insert(label);
        }
        labels
    }

    pub(super) fn player(&self, player: PlayerId) -> &str {
        &self.players[player.index()]
    }

    pub(super) fn unit(&self, unit: UnitId) -> &str {
        &self.units[unit.index()]
    }

    /// A sentence of the engine's, with a label for each name in it.
    pub fn prose(&self, text: &str) -> String {
        let word = |word: &str| {
            let stem = word.trim_end_matches([',', '.', ':', ';', '?', ')']);
            let stem = stem.strip_suffix("'s").unwrap_or(stem);
            let rest = &word[stem.len()..];
            let model = || {
                let (unit, number) = stem.rsplit_once('.')?;
                Some(format!(
                    "{} (model {})",
                    self.in_prose.get(unit)?,
                    number.parse::<u32>().ok()?
                ))
            };
            let label = self.in_prose.get(stem).cloned().or_else(model);
            label.map_or_else(|| word.to_owned(), |label| label + rest)
        };
        text.split(' ').map(word).collect::<Vec<_>>().join(" ")
    }

    /// One word of a fact, which may be the name of a unit or of a weapon.
    pub(super) fn word(&self, word: &str) -> String {
        let label = self.prose(word);
        if label != word || !word.starts_with(char::is_alphabetic) {
            return label;
        }
        let name = self.owners.iter().fold(word, |name, owner| unprefixed(name, owner));
        name.replace(['-', '_', '/'], " ")
    }

    /// As [`Labels::prose`], with a capital letter.
    pub(super) fn sentence(&self, text: &str) -> String {
        capitalised(&self.prose(text))
    }
}
