//! Names everything in a muster for one player, and writes the lines.

use std::collections::BTreeMap;

use crate::armoury;
use crate::known::Known;
use crate::muster::{Carried, Definition, Group, Muster, Profile, Unit, Weapon};
use crate::text::{self, cite};
use crate::{Army, Card, Error, limits};

pub fn write(muster: &Muster, player: &str, known: &Known) -> Result<Army, Error> {
    let place = || format!("player {}", cite(player));
    let in_name = |c| text::is_letter(c) || c == '-' || c == '_';
    if !player.starts_with(text::is_letter) || !player.chars().all(in_name) {
        return Err(Error::at(place(), "a player's name is one word of letters, digits, - and _"));
    }
    limits::check(limits::NAME_BYTES, player.len(), place)?;

    let mut writer = Writer::new(player, known);
    writer.army.warnings = muster.warnings.clone();
    let mut counts = BTreeMap::new();
    let mut name =
        |unit: &Unit| format!("{player}-{}-{}", unit.short, next(&mut counts, &unit.short));
    let names: Vec<Vec<String>> =
        muster.units.iter().map(|unit| (0..unit.copies).map(|_| name(unit)).collect()).collect();
    for (unit, own) in muster.units.iter().zip(&names) {
        writer.unit(unit, own, unit.owner.and_then(|owner| names[owner].first()))?;
    }
    let Writer { weapons, models, mut army, .. } = writer;
    army.lines =
        [player_lines(player, &muster.rules)?, weapons.lines, models.lines, army.lines].concat();
    Ok(army)
}

/// A typed fighter's weapons and model take its own name as their prefix.
pub fn write_card(card: &Card, group: &Group, known: &Known) -> Result<Army, Error> {
    let mut writer = Writer::new(card.name, known);
    let items = [card.player.to_owned(), writer.group(group)?];
    let unit = line("unit", card.name, card.printed, &items)?;
    let lines = [writer.weapons.lines, writer.models.lines, vec![unit]].concat();
    Ok(Army { lines, ..writer.army })
}

pub fn profile_line(kind: &str, name: &str, profile: &Profile) -> Result<String, Error> {
    let full = profile.mode.as_ref().map_or(name.to_owned(), |mode| format!("{name}/{mode}"));
    line(kind, &full, &profile.printed, &profile.items)
}

/// As many lines as the rules need: a repeated `player` line adds to the last.
fn player_lines(player: &str, rules: &[String]) -> Result<Vec<String>, Error> {
    let mut lines: Vec<String> = Vec::new();
    for rule in text::rules(rules) {
        match lines.last_mut() {
            Some(line) if line.len() + 2 + rule.len() <= limits::LINE_BYTES.most => {
                *line += &format!(", {rule}");
            }
            _ => {
                let line = format!("player {player}: {rule}");
                limits::check(limits::LINE_BYTES, line.len(), || format!("rule {}", cite(&rule)))?;
                lines.push(line);
            }
        }
    }
    Ok(lines)
}

fn line(kind: &str, name: &str, printed: &str, items: &[String]) -> Result<String, Error> {
    let place = || format!("{kind} {}", cite(name));
    limits::check(limits::NAME_BYTES, name.len(), place)?;
    let printed = if printed.is_empty() { String::new() } else { format!(" \"{printed}\"") };
    let line = format!("{kind} {name}{printed}: {}", items.join(", ")).trim_end().to_owned();
    limits::check(limits::LINE_BYTES, line.len(), place)?;
    Ok(line)
}

/// The weapons or the models defined so far.
struct Definitions<'a> {
    kind: &'static str,
    player: &'a str,
    names: BTreeMap<Definition, String>,
    variants: BTreeMap<String, usize>,
    lines: Vec<String>,
}

impl<'a> Definitions<'a> {
    fn new(kind: &'static str, player: &'a str) -> Self {
        Self { kind, player, names: BTreeMap::new(), variants: BTreeMap::new(), lines: Vec::new() }
    }

    fn name(&mut self, definition: &Definition) -> Result<String, Error> {
        if let Some(name) = self.names.get(definition) {
            return Ok(name.clone());
        }
        let name = match next(&mut self.variants, &definition.short) {
            1 => format!("{}.{}", self.player, definition.short),
            variant => format!("{}-{variant}.{}", self.player, definition.short),
        };
        for profile in &definition.profiles {
            self.lines.push(profile_line(self.kind, &name, profile)?);
        }
        self.names.insert(definition.clone(), name.clone());
        Ok(name)
    }
}

fn next(counts: &mut BTreeMap<String, usize>, short: &str) -> usize {
    *counts.entry(short.to_owned()).and_modify(|count| *count += 1).or_insert(1)
}

struct Writer<'a> {
    player: &'a str,
    known: &'a Known<'a>,
    weapons: Definitions<'a>,
    models: Definitions<'a>,

    army: Army,
}

impl<'a> Writer<'a> {
    fn new(player: &'a str, known: &'a Known<'a>) -> Self {
        let (weapons, models) =
            (Definitions::new("weapon", player), Definitions::new("model", player));
        Writer { player, known, weapons, models, army: Army::default() }
    }

    fn unit(&mut self, unit: &Unit, names: &[String], owner: Option<&String>) -> Result<(), Error> {
        let mut items = vec![self.player.to_owned()];
        for group in &unit.groups {
            items.push(self.group(group)?);
        }
        for (name, count) in self.arms(&unit.gear)? {
            items.push(format!("with {count} {name}"));
        }
        items.extend(text::rules(&unit.rules));
        items.extend(owner.map(|owner| format!("Exotic Beast ({owner})")));
        let models = unit.groups.iter().map(|group| group.count as u32).sum();
        for name in names.iter().cloned() {
            self.army.lines.push(line("unit", &name, &unit.printed, &items)?);
            self.army.units.push(crate::Unit { name, printed: unit.printed.clone(), models });
        }
        Ok(())
    }

    fn group(&mut self, group: &Group) -> Result<String, Error> {
        let kit = armoury::equip(&group.weapons, self.known);
        let wargear = kit.iter().filter_map(|carried| match &carried.weapon {
            Weapon::Wargear(name) | Weapon::NamedOrRule(name)
                if self.known.find(name).is_none() =>
            {
                Some((name, carried.count))
            }
            _ => None,
        });
        let mut model = group.model.clone();
        model.profiles[0].items.extend(text::repeated(wargear));
        let mut item = format!("{} {}", group.count, self.models.name(&model)?);
        for (index, (name, count)) in self.arms(&kit)?.into_iter().enumerate() {
            let joint = if index == 0 { "with" } else { "and" };
            item += &match count {
                1 => format!(" {joint} {name}"),
                _ => format!(" {joint} {count} {name}"),
            };
        }
        Ok(item)
    }

    /// Each weapon's name once, with how many there are.
    fn arms(&mut self, weapons: &[Carried]) -> Result<Vec<(String, usize)>, Error> {
        let mut arms: Vec<(String, usize)> = Vec::new();
        for Carried { count, weapon } in weapons {
            let Some(name) = self.weapon(weapon)? else { continue };
            let place = || format!("weapon {}", cite(&name));
            // Every weapon takes room on the line, which bounds the search below.
            limits::check(limits::LINE_BYTES, arms.len() * " and w".len(), place)?;
            match arms.iter_mut().find(|(held, _)| *held == name) {
                Some((_, held)) => {
                    *held += count;
                    limits::check(limits::NUMBER, *held, place)?;
                }
                None => arms.push((name, *count)),
            }
        }
        Ok(arms)
    }

    fn weapon(&mut self, weapon: &Weapon) -> Result<Option<String>, Error> {
        match weapon {
            Weapon::Defined(definition) => self.weapons.name(definition).map(Some),
            Weapon::Wargear(printed) | Weapon::NamedOrRule(printed) => {
                Ok(self.known.find(printed).map(String::from))
            }
            Weapon::Named(printed) => Ok(Some(match self.known.find(printed) {
                Some(name) => name.to_owned(),
                None => self.missing(printed)?,
            })),
        }
    }

    /// Spellings that differ only in case or punctuation are one weapon.
    fn missing(&mut self, printed: &str) -> Result<String, Error> {
        let definition = Definition::single(printed, printed, Vec::new());
        if !self.weapons.variants.contains_key(&definition.short) {
            self.weapons.name(&definition)?;
            self.army.missing_weapons.push(text::printed(printed));
        }
        Ok(format!("{}.{}", self.player, definition.short))
    }
}
