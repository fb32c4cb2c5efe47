//! Which weapons an attack is made with.

use provost_engine::{Changed, Profile, Shape, UnitId, WeaponId};
use serde::Serialize;

use super::entry::Group;
use super::slots::{Attempt, Pick, Scene};

/// More sets of weapons than this would push the weapons themselves off a phone's screen.
const MOST_SETS: usize = 2;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Armoury {
    /// The open ones come first.
    pub weapons: Vec<Weapon>,
    /// Whether more than one may be picked.
    pub mixes: bool,
    /// The largest sets of them that can be used at once, by their names.
    pub together: Vec<Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Weapon {
    /// Empty for an attack that names none.
    pub name: String,
    pub label: String,
    /// Its characteristics and its rules.
    pub profile: String,
    /// How many the unit has.
    pub count: i32,
    pub barred: Option<String>,
}

impl Attempt {
    /// The action's own line, and then a line for each weapon if there are several.
    pub fn armed(&self, picks: &[Pick], groups: &[Group]) -> Vec<String> {
        let words = |Group { name, count }: &Group| {
            count.map_or_else(|| name.clone(), |count| format!("{count} {name}"))
        };
        let line = self.line(picks);
        let section = self.verb.details().find(|key| matches!(key.shape, Shape::Section));
        match (groups, section) {
            ([_, _, ..], Some(key)) => {
                let sections = groups.iter().map(|group| format!("{}: {}", key.name, words(group)));
                [line].into_iter().chain(sections).collect()
            }
            ([only, ..], _) if !only.name.is_empty() => {
                vec![format!("{line} with {}", words(only))]
            }
            _ => vec![line],
        }
    }
}

impl Scene<'_> {
    /// Each profile that a unit can name, and how many of it the standing models carry as their own.
    pub fn weapons_of(&self, id: UnitId) -> Vec<(WeaponId, i32)> {
        let muster = self.table.muster();
        let (unit, state) = (&muster[id], &self.view.units[id.index()]);
        // A unit that has just fallen may still shoot back.
        let is_whole = !state.removed_at_zero || self.is_gone[id.index()];
        let standing = (0..unit.size()).filter(|&at| is_whole || state.wounds[at].0 > 0);
        let own = standing.flat_map(|at| unit.group(at).carries.iter().copied());
        let mut all: Vec<(WeaponId, i32)> = Vec::new();
        for (family, count) in own.chain(unit.shared.iter().map(|&(family, _)| (family, 0))) {
            for &weapon in &muster[family].profiles {
                match all.iter_mut().find(|known| muster[known.0].short == muster[weapon].short) {
                    Some(known) => known.1 = known.1.saturating_add(count),
                    None => all.push((weapon, count)),
                }
            }
        }
        all
    }

    /// A profile's characteristics, each with its name.
    pub fn stats(&self, profile: &Profile, of: Changed) -> Vec<(String, String)> {
        let names = self.table.muster().ruleset.game().stats(of).iter();
        names
            .filter_map(|&name| Some((name.to_owned(), profile.stat(name)?.to_uppercase())))
            .collect()
    }

    /// What an action's last slot could take, given the others.
    pub fn armoury(&mut self, attempt: &Attempt, before: &[Pick]) -> Armoury {
        let carried = attempt.actor.map_or_else(Vec::new, |unit| self.weapons_of(unit));
        let (mut judged, mut weapons) = (self.judged(attempt, before), Vec::new());
        // Naming no weapon is only a last resort, unless the game has a name for it.
        let is_armed =
            judged.iter().any(|(pick, barred)| !pick.text.is_empty() && barred.is_none());
        judged.retain(|(pick, _)| {
            !pick.text.is_empty() || !is_armed || attempt.listing.unarmed.is_some()
        });
        for (Pick { text, label, .. }, barred) in judged {
            let (muster, name) = (self.table.muster(), text.trim_start_matches("with ").to_owned());
            let weapon = carried.iter().find(|(weapon, _)| muster[*weapon].short == name);
            let profile = weapon.map_or_else(String::new, |&(weapon, _)| {
                let profile = &muster[weapon].profile;
                let stats = self.stats(profile, Changed::Weapon).into_iter();
                let stats = stats
                    .filter(|stat| stat.1 != "-")
                    .map(|(name, value)| format!("{name} {value}"));
                let rules = muster.printed_rules(&profile.rules).into_iter().map(str::to_owned);
                stats.chain(rules).collect::<Vec<_>>().join(" · ")
            });
            let count = weapon.map_or(0, |weapon| weapon.1);
            weapons.push(Weapon { name, label, profile, count, barred });
        }
        weapons.sort_by_key(|weapon| weapon.barred.is_some());
        let mixes = attempt.listing.mixes_weapons;
        let together = if mixes { self.together(attempt, before, &weapons) } else { Vec::new() };
        Armoury { weapons, mixes, together }
    }

    /// Starts from each weapon in turn, the commonest first, and adds the others that fit, the rarest first.
    fn together(
        &mut self,
        attempt: &Attempt,
        before: &[Pick],
        weapons: &[Weapon],
    ) -> Vec<Vec<String>> {
        let mut open: Vec<&Weapon> =
            weapons.iter().filter(|weapon| weapon.barred.is_none() && weapon.count > 0).collect();
        open.sort_by_key(|weapon| weapon.count);
        let group = |weapon: &Weapon| Group { name: weapon.name.clone(), count: None };
        let mut sets: Vec<Vec<String>> = Vec::new();
        for first in open.iter().rev() {
            if sets.iter().any(|set| set.contains(&first.name)) {
                continue;
            }
            let mut groups = vec![group(first)];
            for other in open.iter().filter(|other| other.name != first.name) {
                groups.push(group(other));
                if self.try_lines(&attempt.armed(before, &groups)).is_some() {
                    groups.pop();
                }
            }
            if groups.len() > 1 {
                let at = sets.partition_point(|set| set.len() >= groups.len());
                sets.insert(at, groups.into_iter().map(|group| group.name).collect());
            }
        }
        sets.truncate(MOST_SETS);
        sets
    }
}
