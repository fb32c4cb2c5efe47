//! Reading the set-up lines, which may stand anywhere and in any order.

use std::collections::BTreeMap;

use provost_log::limits;

use super::names::{family_of, without_prefix};
use super::{Family, FamilyId, KindId, Muster, Player, PlayerId, Profile, Weapon, WeaponId};
use crate::lexicon::{Lexicon, is_same};
use crate::phrase::Phrase;
use crate::problem::{MOST_PROBLEMS, Place, Problem};
use crate::rules::Placement;
use crate::ruleset::{Changed, Ruleset};

type Reader = fn(&mut Muster, Phrase) -> Result<(), Problem>;

/// Each kind of line, after those that it may name.
const READERS: [(&str, Reader); 10] = [
    ("complete", Muster::read_complete),
    ("meta", Muster::read_meta),
    ("alias", Muster::read_alias),
    ("player", Muster::read_player),
    ("weapon", Muster::read_weapon),
    ("model", Muster::read_kind),
    ("unit", Muster::read_unit),
    ("terrain", Muster::read_terrain),
    ("amend", Muster::read_amendment),
    ("crew", Muster::read_crew),
];

impl Muster {
    /// Reads what it can, and adds what it can't to `problems`.
    pub(crate) fn read(
        lexicon: &Lexicon,
        ruleset: &Ruleset,
        problems: &mut Vec<Problem>,
    ) -> Muster {
        let mut muster = Muster::empty(ruleset.clone());
        let mut lines: Vec<(usize, Phrase)> = Vec::new();
        for event in lexicon.log.set_up() {
            let mut words = Phrase::new(lexicon, None, event);
            let first = words.word().unwrap_or_default();
            lines.extend(READERS.iter().position(|it| is_same(it.0, first)).map(|it| (it, words)));
        }
        lines.sort_by_key(|&(reader, _)| reader);
        let (profiles, amendments) = lines
            .split_at(lines.partition_point(|line| !matches!(READERS[line.0].0, "amend" | "crew")));
        muster.read_lines(profiles, problems);
        muster.change_profiles();
        muster.read_lines(amendments, problems);
        let aliases = lines.into_iter().filter(|(reader, _)| READERS[*reader].0 == "alias");
        let broken = aliases.filter_map(|(_, words)| muster.check_alias(words).err());
        problems.extend(broken.take(MOST_PROBLEMS));
        muster.field_crews();
        muster.read_ground();
        muster
    }

    /// Takes the `meta` lines of a log whose set-up is otherwise the same.
    pub(crate) fn read_meta_again(&mut self, lexicon: &Lexicon) {
        self.meta.clear();
        for event in lexicon.log.set_up() {
            let mut words = Phrase::new(lexicon, None, event);
            if words.eat("meta") {
                // Only a title differs from the lines that were read before, and any title reads.
                let _ = self.read_meta(words);
            }
        }
    }

    fn read_lines(&mut self, lines: &[(usize, Phrase)], problems: &mut Vec<Problem>) {
        for (reader, words) in lines {
            if problems.len() >= MOST_PROBLEMS {
                break;
            }
            problems.extend(READERS[*reader].1(self, words.clone()).err());
        }
    }

    fn empty(ruleset: Ruleset) -> Muster {
        Muster {
            ruleset,
            complete: false,
            players: Vec::new(),
            units: Vec::new(),
            weapons: Vec::new(),
            families: Vec::new(),
            kinds: Vec::new(),
            meta: Vec::new(),
            names: super::Names::default(),
            ground: Default::default(),
            rules: Default::default(),
            known_rules: Vec::new(),
            unknown_rules: Vec::new(),
            amendments: Vec::new(),
            idle_changes: Vec::new(),
            influences: Default::default(),
            warnings: Vec::new(),
            texts: vec![String::new()],
            text_ids: BTreeMap::new(),
        }
    }

    fn read_complete(&mut self, words: Phrase) -> Result<(), Problem> {
        self.complete = true;
        words.end()
    }

    fn read_meta(&mut self, mut words: Phrase) -> Result<(), Problem> {
        let name: Vec<&str> = std::iter::from_fn(|| words.word_before(":")).collect();
        if name.is_empty() || !words.eat(":") {
            return Err(Problem::new(words.whole_place(), "write `meta KEY: VALUE`"));
        }
        let value = words.written().collect::<Vec<_>>().join(" ");
        self.meta.push((name.join(" "), value, words.rest_place()));
        Ok(())
    }

    fn read_alias(&mut self, mut words: Phrase) -> Result<(), Problem> {
        let (short, _, place) = words.new_name("a short name")?;
        let (long, ..) = words.new_name("the name that it stands for")?;
        words.end()?;
        match self.names.aliases.insert(short.to_owned(), long.to_owned()) {
            Some(other) if other != long => Err(twice("alias", short, place)),
            _ => Ok(()),
        }
    }

    fn check_alias(&self, mut words: Phrase) -> Result<(), Problem> {
        let first = words.new_name("");
        let (Ok((short, _, own)), Ok((long, _, place))) = (first, words.new_name("")) else {
            return Ok(());
        };
        let (names, long) = (&self.names, self.names.unalias(long));
        let unit = long.rsplit_once('.').map_or(long, |(unit, _)| names.unalias(unit));
        if names.units.contains_key(short) || names.players.contains_key(short) {
            Err(Problem::new(own, format!("`{short}` is already a name")))
        } else if names.knows(long) || names.units.contains_key(unit) {
            Ok(())
        } else {
            let known = names.units.keys().chain(names.weapons.keys()).map(String::as_str);
            Err(Problem::new(place, format!("nothing is called `{long}`")).suggest(long, known))
        }
    }

    /// A second line for the same player adds rules, as an army list does.
    fn read_player(&mut self, mut words: Phrase) -> Result<(), Problem> {
        let (name, written, place) = words.new_name("the player's name")?;
        if !self.names.players.contains_key(name) {
            let count = self.players.len() + 1;
            limits::PLAYERS.check(count).map_err(|it| Problem::past(place, it))?;
            self.names.players.insert(name.to_owned(), PlayerId(self.players.len() as u32));
            self.players.push(Player { name: written.to_owned(), ..Player::default() });
        }
        let player = self.names.players[name].index();
        if let Some(shown) = words.quoted() {
            self.players[player].display_name = Some(shown.to_owned());
        }
        if !words.eat(":") {
            return words.end().map_err(|it| it.help("a display name goes in double quotes"));
        }
        let mut rules = std::mem::take(&mut self.players[player].rules);
        let read =
            words.items().try_for_each(|item| self.read_rules(item, Placement::Models, &mut rules));
        self.players[player].rules = rules;
        read
    }

    /// The profile is kept even when an item is bad, so that lines that name it still read.
    fn read_profile(&mut self, of: Changed, mut words: Phrase) -> (Profile, Result<(), Problem>) {
        let stats = Vec::with_capacity(self.ruleset.game.stats(of).len());
        let values = String::with_capacity(2 * stats.capacity());
        let mut profile = Profile { stats, values, ..Profile::default() };
        let mut read = || {
            let (name, written, place) = words.new_name("a name")?;
            (profile.name, profile.place) = (name.to_owned(), place);
            profile.printed = words.quoted().unwrap_or(without_prefix(written)).to_owned();
            words.expect(":").map_err(|it| it.help("a name is one word, as in `heavy-bolter`"))?;
            words.items().try_for_each(|item| self.read_item(of, item, &mut profile))
        };
        let read = read();
        (profile, read)
    }

    fn read_weapon(&mut self, words: Phrase) -> Result<(), Problem> {
        let (profile, read) = self.read_profile(Changed::Weapon, words);
        if profile.name.is_empty() {
            return read;
        }
        let family = family_of(&profile.name).to_owned();
        let next = FamilyId(self.families.len() as u32);
        let family = *self.names.families.entry(family).or_insert(next);
        if family == next {
            self.families.push(Family { profiles: Vec::new() });
        }
        let siblings = &self[family].profiles;
        if siblings.iter().any(|&it| self[it].profile.name == profile.name) {
            return Err(twice("weapon", &profile.name, profile.place));
        }
        PROFILES.check(siblings.len() + 1).map_err(|it| Problem::past(profile.place, it))?;
        let id = WeaponId(self.weapons.len() as u32);
        self.families[family.index()].profiles.push(id);
        self.names.add_weapon(id, &profile.name, &profile.printed);
        self.weapons.push(Weapon { short: without_prefix(&profile.name).into(), profile, family });
        read
    }

    fn read_kind(&mut self, words: Phrase) -> Result<(), Problem> {
        let (profile, read) = self.read_profile(Changed::Model, words);
        if self.names.kinds.contains_key(&profile.name) {
            return Err(twice("model", &profile.name, profile.place));
        }
        if !profile.name.is_empty() {
            self.names.kinds.insert(profile.name.clone(), KindId(self.kinds.len() as u32));
            self.kinds.push(profile);
        }
        read
    }
}

const PROFILES: provost_log::Limit = provost_log::Limit { most: 64, what: "profiles of a weapon" };

pub(super) fn twice(what: &str, name: &str, place: Place) -> Problem {
    Problem::new(place, format!("the {what} `{name}` is defined twice"))
}
