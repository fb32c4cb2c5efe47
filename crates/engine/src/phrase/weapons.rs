//! Reading the names of weapons, in full or in part.

use smallvec::SmallVec;

use super::Phrase;
use super::pieces::{MOST_WORDS, ambiguous};
use super::short_names::{self, singulars};
use crate::lexicon::fold;
use crate::muster::{Muster, UnitId, WeaponId, family_of};
use crate::problem::{Place, Problem};

/// The profiles that a weapon's name stands for in one unit's hands.
#[derive(Clone, Debug)]
pub struct WeaponName {
    /// Never empty. More than one for a weapon's family name, or for namesakes on other mounts.
    pub profiles: SmallVec<[WeaponId; 2]>,
    /// False when the log defines it but the unit has none, which is a fault of play.
    pub carried: bool,
    pub place: Place,
}

/// The profiles that answer to a name, each with whether it is their own name.
type Namesakes<'a> = &'a [(WeaponId, bool)];

fn carried(muster: &Muster, unit: UnitId) -> Vec<WeaponId> {
    let profiles = muster[unit].carried().flat_map(|family| &muster[family].profiles);
    let mut profiles: Vec<WeaponId> = profiles.copied().collect();
    profiles.sort_by_key(|&weapon| &muster[weapon].short);
    profiles.dedup_by_key(|weapon| &muster[*weapon].short);
    profiles
}

fn namesakes<'a>(muster: &'a Muster, name: &str) -> Option<Namesakes<'a>> {
    let names = &muster.names;
    Some(&names.namesakes[*names.weapons.get(names.unalias(name))?])
}

/// The full names of the unit's weapons that `typed` may stand for.
fn meant(muster: &Muster, unit: UnitId, typed: &str) -> Vec<String> {
    if let Some(name) = singulars(typed).find(|name| namesakes(muster, name).is_some()) {
        return vec![name.to_owned()];
    }
    let spellings = |weapon: WeaponId| {
        let both = [&muster[weapon].short, &muster[weapon].profile.printed];
        both.map(|name| (fold(name).into_owned(), fold(&muster[weapon].short).into_owned()))
    };
    let all: Vec<(String, String)> =
        carried(muster, unit).into_iter().flat_map(spellings).collect();
    let found = short_names::best(typed, all.iter().map(|(name, short)| (&**name, &**short)));
    let mut names = found.map_or(Vec::new(), |found| found.1);
    if names.len() > 1 {
        names = names.into_iter().map(family_of).collect();
        names.dedup();
    }
    names.into_iter().map(str::to_owned).collect()
}

impl<'a> Phrase<'a> {
    /// Whether a weapon is named next, in full.
    pub fn at_weapon(&self) -> bool {
        self.next_weapon().is_some()
    }

    fn next_weapon(&self) -> Option<Namesakes<'a>> {
        let (names, name) = (&self.muster?.names, self.peek()?);
        let find = || names.weapons.get(names.unalias(name)).copied();
        let found = match self.has_full_stop {
            true => find(),
            false => self.lexicon.weapon(self.words[self.at], find),
        };
        Some(&names.namesakes[found?])
    }

    /// Takes the longest run of words that names a weapon.
    fn take_weapon(&mut self, muster: &'a Muster, unit: UnitId) -> Result<Namesakes<'a>, Problem> {
        let mut ahead = self.clone();
        let is_part = |word: &&str| {
            word.starts_with(char::is_alphabetic) && !matches!(*word, "at" | "and" | "against")
        };
        let first = ahead.word().into_iter();
        if let Some(found) = self.next_weapon().filter(|_| ahead.peek().filter(is_part).is_none()) {
            self.at += 1;
            return Ok(found);
        }
        let more = std::iter::from_fn(|| ahead.word().filter(is_part));
        let words: SmallVec<[&str; MOST_WORDS]> = first.chain(more).take(MOST_WORDS).collect();
        for count in (1..=words.len()).rev() {
            if let Some(found) = self.next_weapon().filter(|_| count == 1) {
                self.at += 1;
                return Ok(found);
            }
            let (typed, place) =
                (words[..count].join("-"), Place::words(self.line, self.at, self.at + count));
            let names = meant(muster, unit, &typed);
            if names.len() > 1 {
                return Err(ambiguous(place, &typed, names.iter().map(String::as_str)));
            }
            if let Some((found, name)) =
                names.into_iter().find_map(|name| Some((namesakes(muster, &name)?, name)))
            {
                self.lexicon.spell_out(place, name);
                self.at += count;
                return Ok(found);
            }
        }
        let carried: Vec<&String> =
            carried(muster, unit).into_iter().map(|weapon| &muster[weapon].short).collect();
        let problem = self.unknown("weapon", carried.iter().copied());
        let carried: Vec<&str> = carried.into_iter().map(String::as_str).collect();
        Err(match problem.help.is_none() && !carried.is_empty() {
            true => problem.help(format!("{} has {}", muster[unit].name, carried.join(", "))),
            false => problem,
        })
    }

    /// Takes a weapon's name, preferring the namesakes that `unit` carries.
    pub fn weapon(&mut self, unit: UnitId) -> Result<WeaponName, Problem> {
        let (muster, start) = (self.muster()?, self.at);
        let all = self.take_weapon(muster, unit)?;
        let place = Place::words(self.line, start, self.at);
        let carries = |id: WeaponId| muster[unit].carried().any(|own| own == muster[id].family);
        for wants_own in [true, false] {
            let fitting = all.iter().filter(|&&(id, is_own)| is_own == wants_own && carries(id));
            let mut profiles = SmallVec::new();
            fitting.for_each(|&(id, _)| profiles.push(id));
            if !profiles.is_empty() {
                return Ok(WeaponName { profiles, carried: true, place });
            }
        }
        let profiles = all.iter().take(1).map(|&(id, _)| id).collect();
        Ok(WeaponName { profiles, carried: false, place })
    }

    /// As [`Phrase::weapon`], for a name of one word.
    pub fn weapon_word(&mut self, unit: UnitId) -> Result<WeaponName, Problem> {
        let end = self.words.len().min(self.at + 1);
        let has_full_stop = self.has_full_stop && end == self.words.len();
        let name = Phrase { words: &self.words[..end], has_full_stop, ..*self }.weapon(unit)?;
        self.at = end;
        Ok(name)
    }

    /// As [`Phrase::weapon`], where the name has to pick one profile of a weapon that has several.
    pub fn weapon_profile(&mut self, unit: UnitId) -> Result<WeaponName, Problem> {
        let (mut name, muster) = (self.weapon(unit)?, self.muster()?);
        if name.profiles.len() == 1 {
            return Ok(name);
        }
        // Beside `stub-gun/dumdum`, the plain `stub-gun` has no other name.
        let is_plain = |id: &WeaponId| !muster[*id].short.contains('/');
        let plain: SmallVec<[_; 2]> =
            name.profiles.iter().filter(|id| is_plain(id)).map(|&id| muster[id].family).collect();
        name.profiles.retain(|id| is_plain(id) || !plain.contains(&muster[*id].family));
        let first = &muster[name.profiles[0]];
        if name.profiles[1..].iter().all(|&other| muster[other].family != first.family) {
            return Ok(name);
        }
        let profiles = muster[first.family].profiles.iter();
        let profiles: Vec<String> = profiles.map(|&id| format!("`{}`", muster[id].short)).collect();
        Err(Problem::new(name.place, "this weapon has several profiles")
            .help(format!("write {}", profiles.join(" or "))))
    }
}
