//! Changes to profiles: the ruleset's, and then the log's own `amend` lines.

use super::names::{family_of, without_prefix};
use super::{KindId, Muster, Profile, Rules, UnitId};
use crate::phrase::{Phrase, unquoted};
use crate::problem::Problem;
use crate::rule::{has_key, key, unbracketed};
use crate::ruleset::{ADD, Change, Changed, REMOVE};

impl Profile {
    /// Its printed name, that of the weapon whose profile it is, and the same in the log's words.
    pub(super) fn spellings(&self) -> impl Iterator<Item = &str> {
        let whole = unbracketed(self.printed.split(" - ").next().unwrap_or_default());
        [&*self.printed, whole, family_of(&self.printed), family_of(without_prefix(&self.name))]
            .into_iter()
    }

    fn set_stat(&mut self, stat: &'static str, value: &str) {
        self.stats.retain(|(name, _)| *name != stat);
        self.add_stat(stat, value);
    }
}

/// A line that an amendment changes.
#[derive(Clone, Copy)]
enum Line {
    Weapon(usize),
    Model(KindId),
    Unit(UnitId),
    Player(usize),
}

impl Muster {
    fn profile_of(&mut self, line: Line) -> Option<&mut Profile> {
        match line {
            Line::Weapon(index) => Some(&mut self.weapons[index].profile),
            Line::Model(kind) => Some(&mut self.kinds[kind.index()]),
            Line::Unit(_) | Line::Player(_) => None,
        }
    }

    fn edit_rules<T>(&mut self, line: Line, edit: impl FnOnce(&mut Muster, &mut Rules) -> T) -> T {
        fn rules(muster: &mut Muster, line: Line) -> &mut Rules {
            match line {
                Line::Weapon(index) => &mut muster.weapons[index].profile.rules,
                Line::Model(kind) => &mut muster.kinds[kind.index()].rules,
                Line::Unit(unit) => &mut muster.units[unit.index()].rules,
                Line::Player(index) => &mut muster.players[index].rules,
            }
        }
        let mut taken = std::mem::take(rules(self, line));
        let result = edit(self, &mut taken);
        *rules(self, line) = taken;
        result
    }

    fn lines_under(&self, change: &Change) -> Vec<Line> {
        let wanted = key(&change.printed);
        match change.of {
            Changed::Weapon => (0..self.weapons.len())
                .filter(|&at| {
                    self.weapons[at].profile.spellings().any(|name| has_key(name, &wanted))
                })
                .map(Line::Weapon)
                .collect(),
            Changed::Model => {
                let kinds = self.kinds().filter(|&kind| has_key(&self[kind].printed, &wanted));
                kinds.map(Line::Model).collect()
            }
        }
    }

    /// The profiles that a ruleset's change is to.
    pub(crate) fn profiles_under(&self, change: &Change) -> impl Iterator<Item = &Profile> {
        self.lines_under(change).into_iter().filter_map(|line| match line {
            Line::Weapon(index) => Some(&self.weapons[index].profile),
            Line::Model(kind) => Some(&self[kind]),
            Line::Unit(_) | Line::Player(_) => None,
        })
    }

    /// Removals come first, so that a rule can be swapped for another variant of it.
    pub(super) fn change_profiles(&mut self) {
        let mut changes = self.ruleset.changes.clone();
        changes.sort_by_key(|change| change.stat != REMOVE);
        for change in &changes {
            let (Change { of, printed, stat, value }, lines) = (change, self.lines_under(change));
            let changed = lines.iter().filter(|&&line| self.change_line(line, change)).count();
            let warning = match (lines.len(), changed) {
                (0, _) => format!(
                    "the ruleset changes the {} \"{printed}\", which this log lacks",
                    of.word()
                ),
                (_, 0) if stat == REMOVE => {
                    format!("the ruleset takes {value} from \"{printed}\", which doesn't have it")
                }
                _ => continue,
            };
            self.idle_changes.push(change.to_string());
            if self.warnings.last() != Some(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    fn change_line(&mut self, line: Line, Change { of, stat, value, .. }: &Change) -> bool {
        let stats = self.ruleset.game.stats(*of);
        match (&**stat, stats.iter().find(|own| *own == stat).zip(self.profile_of(line))) {
            (ADD, _) => self.edit_rules(line, |muster, rules| {
                // The new variant takes the place of any other.
                muster.remove_named(value, rules);
                muster.add_printed(value, of.placement(), rules);
                true
            }),
            (REMOVE, _) => self.edit_rules(line, |muster, rules| muster.remove_named(value, rules)),
            (_, found) => found
                .map(|(stat, profile)| profile.set_stat(stat, &unquoted(value).to_lowercase()))
                .is_some(),
        }
    }

    pub(super) fn read_amendment(&mut self, mut words: Phrase) -> Result<(), Problem> {
        let (line, before) = (words.whole_place().line, words.clone());
        let lines = self.amended_lines(&mut words)?;
        words
            .expect(":")
            .map_err(|problem| problem.help("write `amend NAME: add RULE, remove RULE, T 5`"))?;
        if words.is_done() {
            return Err(words.expected("`add RULE`, `remove RULE` or a characteristic"));
        }
        words.items().try_for_each(|item| self.amend(&lines, item))?;
        let text =
            before.written().collect::<Vec<_>>().join(" ").replace(" :", ":").replace(" ,", ",");
        self.amendments.push((line, text));
        Ok(())
    }

    /// The lines that a name stands for. A unit gets models of its own, so that no other changes.
    fn amended_lines(&mut self, words: &mut Phrase) -> Result<Vec<Line>, Problem> {
        let (written, place) = (words.word_before(":").map(unquoted), words.last_place());
        let written =
            written.ok_or_else(|| words.expected("a unit, a model, a weapon or a player"))?;
        let (names, name) = (&self.names, self.names.unalias(written));
        if let Some(&unit) = names.units.get(name) {
            let mut lines = vec![Line::Unit(unit)];
            for group in 0..self[unit].groups.len() {
                let old = self[unit].groups[group].kind;
                let is_shared = self.units().any(|other| {
                    other != unit && self[other].groups.iter().any(|group| group.kind == old)
                });
                if is_shared {
                    let new = KindId(self.kinds.len() as u32);
                    self.kinds.push(self[old].clone());
                    self.units[unit.index()]
                        .groups
                        .iter_mut()
                        .filter(|group| group.kind == old)
                        .for_each(|group| group.kind = new);
                }
                lines.push(Line::Model(self[unit].groups[group].kind));
            }
            return Ok(lines);
        }
        if names.kinds.contains_key(name) {
            return Ok(self
                .kinds()
                .filter(|&kind| self[kind].name == name)
                .map(Line::Model)
                .collect());
        }
        if let Some(&namesakes) = names.weapons.get(name) {
            return Ok(names.namesakes[namesakes]
                .iter()
                .map(|weapon| Line::Weapon(weapon.0.index()))
                .collect());
        }
        let known = names
            .units
            .keys()
            .chain(names.kinds.keys())
            .chain(names.weapons.keys())
            .map(String::as_str);
        let player = names.players.get(name).map(|player| vec![Line::Player(player.index())]);
        player.ok_or_else(|| {
            Problem::new(place, format!("nothing is called `{written}`")).suggest(name, known)
        })
    }

    fn amend(&mut self, lines: &[Line], mut item: Phrase) -> Result<(), Problem> {
        let (place, Some(&first)) = (item.rest_place(), lines.first()) else { return Ok(()) };
        let of = if matches!(first, Line::Weapon(_)) { Changed::Weapon } else { Changed::Model };
        if item.eat(REMOVE) {
            let name = item.text();
            let removed = lines.iter().filter(|&&line| {
                self.edit_rules(line, |muster, rules| muster.remove_named(&name, rules))
            });
            return match removed.count() {
                0 => Err(Problem::new(place, format!("it has no rule `{name}` to remove")).help(
                    "a weapon's rule is removed from the weapon, and an army's from its player",
                )),
                _ => Ok(()),
            };
        }
        if item.eat(ADD) {
            if item.is_done() {
                return Err(item.expected("a rule"));
            }
            let name = item.text();
            for &line in lines {
                self.edit_rules(line, |muster, rules| muster.remove_named(&name, rules));
            }
            let own = if matches!(first, Line::Unit(_)) { &lines[..1] } else { lines };
            return own.iter().try_for_each(|&line| {
                self.edit_rules(line, |muster, rules| {
                    muster.read_rules(item.clone(), of.placement(), rules)
                })
            });
        }
        let mut read = Profile::default();
        if self.characteristic(of, &item).is_none() || matches!(first, Line::Player(_)) {
            return Err(Problem::new(
                place,
                "expected `add RULE`, `remove RULE` or a characteristic",
            ));
        }
        self.read_item(of, item, &mut read)?;
        for (&line, (stat, value)) in
            lines.iter().flat_map(|line| read.stats.iter().map(move |stat| (line, stat)))
        {
            self.profile_of(line)
                .into_iter()
                .for_each(|profile| profile.set_stat(stat, &read.values[value.clone()]));
        }
        Ok(())
    }
}
