//! The separate changes that lead from one ruleset to another.

use std::collections::BTreeSet;

use super::wording::Wording;
use crate::muster::Muster;
use crate::rule::{RuleId, key};
use crate::ruleset::{Change, Ruleset};

/// One rule, setting or characteristic that two rulesets differ on.
#[derive(Clone, Debug)]
pub struct Switch {
    /// A rule's id, or such as `setting tolerance` and `weapon "Bolter" AP`.
    pub name: String,
    pub was: String,
    pub now: String,
    /// For a rule, what it says under each ruleset.
    pub wording: [Wording; 2],
    part: Part,
}

const UNKNOWN: &str = "unknown";
const HOUSE_RULE: &str = "house rule";

#[derive(Clone, Debug)]
pub(super) enum Part {
    Revision(&'static str),
    Setting(&'static str),
    Profile(Change),
    Ignored(String),
}

impl Switch {
    /// Every switch between two rulesets of one game. Of the rules that one lacks, only those that
    /// a log has `met` count.
    pub fn between(from: &Ruleset, to: &Ruleset, met: &[RuleId]) -> Vec<Switch> {
        let is_known =
            |id: &RuleId| from.revision_name(id).is_some() && to.revision_name(id).is_some();
        let picked = from.picks.keys().chain(to.picks.keys()).copied().filter(is_known);
        let house = from.house.rules().chain(to.house.rules()).map(|rule| rule.id);
        let ids: BTreeSet<RuleId> =
            picked.chain(house).chain(from.lacking(met)).chain(to.lacking(met)).collect();
        let revisions = ids.into_iter().map(Part::Revision);
        let settings = from.game.settings.iter().map(|it| Part::Setting(it.name));
        let profiles = from.changes.iter().chain(&to.changes).cloned().map(Part::Profile);
        let ignored = from.ignored.iter().chain(&to.ignored).cloned().map(Part::Ignored);
        let switch = |part: Part| {
            let (was, now) = (part.value(from), part.value(to));
            (was != now).then(|| {
                let wording = [from, to].map(|ruleset| part.wording(ruleset));
                Switch { name: part.name(), was, now, wording, part }
            })
        };
        let mut seen = BTreeSet::new();
        let all = revisions.chain(settings).chain(profiles).chain(ignored).filter_map(switch);
        all.filter(|it| seen.insert(key(&it.name))).collect()
    }

    /// `base`, with this one thing as `other` has it.
    pub fn thrown(&self, base: &Ruleset, other: &Ruleset) -> Ruleset {
        let mut ruleset = base.clone();
        self.part.copy(other, &mut ruleset);
        ruleset
    }

    /// What a profile's own value is called, where no ruleset changes it.
    pub const AS_LISTED: &str = "as listed";

    pub(super) fn is_a_setting(&self) -> bool {
        matches!(self.part, Part::Setting(_))
    }

    /// Whether it only makes a built-in rule known to a sealed game.
    pub(super) fn only_makes_known(&self) -> bool {
        self.was == UNKNOWN && !self.now.starts_with(HOUSE_RULE)
    }

    /// The rule that it changes, if that counts only where a log meets it.
    pub(super) fn special_rule(&self, from: &Ruleset, to: &Ruleset) -> Option<RuleId> {
        let Part::Revision(id) = self.part else { return None };
        let mut rules = [from, to].into_iter().filter_map(|ruleset| ruleset.rule(id));
        rules.all(|rule| !rule.is_always_in_play(from.game)).then_some(id)
    }

    /// False if it changes a profile that these armies lack.
    pub(super) fn finds_its_profile(&self, muster: &Muster) -> bool {
        let Part::Profile(change) = &self.part else { return true };
        muster.profiles_under(change).next().is_some()
    }

    /// The values that these armies have for the characteristic that it changes.
    pub(super) fn listed(&self, muster: &Muster) -> Vec<String> {
        let Part::Profile(change) = &self.part else { return Vec::new() };
        let values = muster.profiles_under(change).filter_map(|profile| profile.stat(&change.stat));
        values.map(str::to_uppercase).collect()
    }
}

impl Part {
    /// Makes this part of a ruleset as `other` has it.
    pub(super) fn copy(&self, other: &Ruleset, ruleset: &mut Ruleset) {
        match self {
            Part::Revision(id) => {
                let [own, theirs] =
                    [&*ruleset, other].map(|side| side.house.get(id).map(std::ptr::from_ref));
                if own != theirs {
                    ruleset.house = ruleset.house.with_rule_of(&other.house, id).into();
                }
                if theirs.is_none() && ruleset.game.book().get(id).is_some() {
                    ruleset.pick(id, other.revision_name(id));
                }
            }
            Part::Setting(name) => {
                ruleset
                    .settings
                    .extend(other.settings.get(name).map(|value| (*name, value.clone())));
            }
            Part::Profile(change) => {
                ruleset.changes.retain(|own| !own.is_of(change));
                ruleset.changes.extend(other.changes.iter().find(|own| own.is_of(change)).cloned());
            }
            Part::Ignored(name) => {
                let is_it = |own: &String| key(own) == key(name);
                ruleset.ignored.retain(|own| !is_it(own));
                ruleset.ignored.extend(other.ignored.iter().find(|own| is_it(own)).cloned());
            }
        }
    }

    fn wording(&self, ruleset: &Ruleset) -> Wording {
        match self {
            Part::Revision(id) => Wording::of(ruleset, id),
            Part::Setting(name) => {
                let own = ruleset.game.settings.iter().filter(|setting| setting.name == *name);
                let notes = own.map(|setting| (setting.name, setting.summary.to_owned()));
                Wording { lines: Vec::new(), notes: notes.collect() }
            }
            Part::Profile(_) | Part::Ignored(_) => Wording::default(),
        }
    }

    fn name(&self) -> String {
        match self {
            Part::Revision(id) => (*id).to_owned(),
            Part::Setting(name) => format!("setting {name}"),
            Part::Profile(change) => {
                let rule = change.rule().map_or(String::new(), |_| {
                    format!(" {}", crate::rule::unbracketed(&change.value))
                });
                format!("{} \"{}\" {}{rule}", change.of.word(), change.printed, change.stat)
            }
            Part::Ignored(name) => format!("ignore \"{name}\""),
        }
    }

    fn value(&self, ruleset: &Ruleset) -> String {
        let value = match self {
            Part::Revision(id) => match ruleset.house.get(id) {
                Some(rule) => {
                    let words = rule.sealed_lines().collect::<Vec<_>>().join("\n");
                    return format!(
                        "{HOUSE_RULE} {}",
                        &blake3::hash(words.as_bytes()).to_hex()[..6]
                    );
                }
                None => ruleset.revision_name(id).unwrap_or(UNKNOWN),
            },
            Part::Setting(name) => ruleset.settings.get(name).map_or("", String::as_str),
            Part::Profile(change) => ruleset
                .changes
                .iter()
                .find(|it| it.is_of(change))
                .map_or(Switch::AS_LISTED, |it| &it.value),
            Part::Ignored(name) if ruleset.ignored.iter().any(|it| key(it) == key(name)) => {
                "ignored"
            }
            Part::Ignored(_) => "in force",
        };
        value.to_owned()
    }
}
