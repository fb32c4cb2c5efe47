//! Each player's army with its own names and spellings taken away, so that two can be compared.

use std::collections::BTreeMap;

use provost_geometry::Outline;
use provost_log::Log;

use super::{FamilyId, Muster, Profile, Rules, Unit};
use crate::lexicon::Lexicon;
use crate::rule::{RuleId, key, unbracketed};
use crate::ruleset::Ruleset;

/// The armies of a log, as a ruleset changes them and before any `amend`.
#[derive(Clone, Debug)]
pub struct ArmySheets {
    pub armies: Vec<ArmySheet>,
    /// The ruleset's changes to profiles that change nothing here, in words.
    pub idle_changes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct ArmySheet {
    pub player: String,
    /// The rules of the whole army.
    pub own: SheetEntry,
    pub units: Vec<UnitSheet>,
}

#[derive(Clone, Debug)]
pub struct UnitSheet {
    pub name: String,
    pub line: u32,
    /// The unit itself under the empty key, and each kind of model and weapon by its printed name.
    pub entries: BTreeMap<String, SheetEntry>,
}

/// Everything in a unit that has one printed name.
#[derive(Clone, Debug, Default)]
pub struct SheetEntry {
    pub printed: String,
    pub count: usize,
    /// Each characteristic, rule and piece of gear by a plain spelling: as it was written, and how
    /// many have it.
    pub items: BTreeMap<String, (String, usize)>,
    /// The bases or hulls that are given.
    pub bases: Vec<Outline>,
}

/// Reads a log's armies. Lines that can't be read are left out, since a replay reports them.
pub fn army_sheets(log: &Log, ruleset: &Ruleset) -> ArmySheets {
    let is_amendment = |index| {
        let first = log.event(index).and_then(|event| event.words.first());
        first.is_some_and(|&word| log.text(word).eq_ignore_ascii_case("amend"))
    };
    let log = log.keeping(|index, kind| kind.is_set_up() && !is_amendment(index));
    let muster = Muster::read(&Lexicon::new(&log), ruleset, &mut Vec::new());
    let armies = muster.players().map(|player| {
        let mut own = SheetEntry::default();
        own.add(1, muster.rule_items(&muster[player].rules));
        let units = muster.units.iter().filter(|unit| unit.player == player);
        let units = units.map(|unit| muster.unit_sheet(unit)).collect();
        ArmySheet { player: muster[player].name.clone(), own, units }
    });
    ArmySheets { armies: armies.collect(), idle_changes: muster.idle_changes.clone() }
}

/// A plain spelling, and the text as it was written.
type Item = (String, String);

/// `3+` and `3` say the same, as do `24"` and `24`; `+1` and `1` don't.
fn plain(value: &str) -> String {
    value.to_lowercase().replace([' ', '"', '″'], "").trim_end_matches('+').to_owned()
}

impl SheetEntry {
    fn add(&mut self, count: usize, items: Vec<Item>) {
        self.count += count;
        for (plain, written) in BTreeMap::from_iter(items) {
            self.items.entry(plain).or_insert((written, 0)).1 += count;
        }
    }
}

impl UnitSheet {
    fn add(&mut self, kind: &str, profile: &Profile, count: usize, items: Vec<Item>) {
        let entry = self.entries.entry(format!("{kind} {}", key(&profile.printed))).or_default();
        entry.printed.clone_from(&profile.printed);
        entry.bases.extend(profile.base);
        entry.add(count, items);
    }
}

impl Muster {
    fn rule_items(&self, rules: &Rules) -> Vec<Item> {
        let item = |id: Option<RuleId>, printed: &str| {
            let name = id.map_or_else(|| key(unbracketed(printed)), str::to_owned);
            let brackets = printed.split_once('(').map_or("", |(_, rest)| rest);
            (format!("{name} {}", plain(brackets.trim_end_matches(')'))), printed.to_owned())
        };
        let held = rules.held.iter().map(|rule| item(Some(rule.id), self.name(rule.printed)));
        let others = rules.unimplemented.iter().map(|rule| item(rule.id, self.name(rule.printed)));
        held.chain(others).collect()
    }

    fn profile_items(&self, profile: &Profile) -> Vec<Item> {
        let stats = profile.stats.iter().map(|(stat, at)| (stat, &profile.values[at.clone()]));
        let stats = stats.filter(|(_, value)| *value != "-");
        let stats = stats
            .map(|(stat, value)| (format!("{stat} {}", plain(value)), format!("{stat} {value}")));
        let marks = profile.marks.iter().flat_map(|(mark, words)| {
            words.iter().map(move |word| format!("{mark} ({word})")).chain([mark.clone()])
        });
        let marks = marks.map(|mark| (mark.clone(), mark));
        stats.chain(marks).chain(self.rule_items(&profile.rules)).collect()
    }

    /// Adds the weapons that so many bearers each have, and gives what a bearer has in words.
    fn arm(&self, sheet: &mut UnitSheet, gear: &[(FamilyId, i32)], bearers: usize) -> Vec<Item> {
        let mut items = Vec::new();
        for &(family, each) in gear {
            for profile in self[family].profiles.iter().map(|&weapon| &self[weapon].profile) {
                let count = bearers.saturating_mul(each.unsigned_abs() as usize);
                sheet.add("weapon", profile, count, self.profile_items(profile));
                let written = format!("{each} {}", profile.printed);
                items.push((format!("with {}", key(&written)), written));
            }
        }
        items
    }

    fn unit_sheet(&self, unit: &Unit) -> UnitSheet {
        let mut sheet =
            UnitSheet { name: unit.name.clone(), line: unit.place.line, entries: BTreeMap::new() };
        for (index, group) in unit.groups.iter().enumerate() {
            let count = unit.models.iter().filter(|&&own| own == index).count();
            let mut items = self.arm(&mut sheet, &group.carries, count);
            items.extend(self.profile_items(&self[group.kind]));
            sheet.add("model", &self[group.kind], count, items);
        }
        let mut items = self.arm(&mut sheet, &unit.shared, 1);
        items.extend(self.rule_items(&unit.rules));
        let named =
            |name: &String| (format!("named {}", key(name)), format!("the name \"{name}\""));
        items.extend(unit.printed.as_ref().map(named));
        sheet.entries.entry(String::new()).or_default().add(1, items);
        sheet
    }
}
