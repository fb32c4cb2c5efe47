//! The separate changes that lead from one ruleset to another.

use std::collections::BTreeSet;

use crate::rule::{RuleId, key};
use crate::ruleset::{Change, Ruleset};

/// One rule, setting or characteristic that two rulesets differ on.
#[derive(Clone, Debug)]
pub struct Switch {
    /// A rule's id, or such as `setting tolerance` and `weapon "Bolter" AP`.
    pub name: String,
    pub was: String,
    pub now: String,
    part: Part,
}

#[derive(Clone, Debug)]
enum Part {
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
            (was != now).then(|| Switch { name: part.name(), was, now, part })
        };
        let mut seen = BTreeSet::new();
        let all = revisions.chain(settings).chain(profiles).chain(ignored).filter_map(switch);
        all.filter(|it| seen.insert(key(&it.name))).collect()
    }

    /// `base`, with this one thing as `other` has it.
    pub fn thrown(&self, base: &Ruleset, other: &Ruleset) -> Ruleset {
        let mut ruleset = base.clone();
        match &self.part {
            Part::Revision(id) => {
                ruleset.house = base.house.with_rule_of(&other.house, id).into();
                if other.house.get(id).is_none() && base.game.book().get(id).is_some() {
                    ruleset.pick(id, other.revision_name(id));
                }
            }
            Part::Setting(name) => {
                ruleset.settings.extend(other.settings.get(name).map(|it| (*name, it.clone())));
            }
            Part::Profile(change) => {
                ruleset.changes.retain(|it| !it.is_of(change));
                ruleset.changes.extend(other.changes.iter().find(|it| it.is_of(change)).cloned());
            }
            Part::Ignored(name) => {
                ruleset.ignored.retain(|it| key(it) != key(name));
                ruleset
                    .ignored
                    .extend(other.ignored.iter().find(|it| key(it) == key(name)).cloned());
            }
        }
        ruleset
    }
}

impl Part {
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
                    return format!("house rule {}", &blake3::hash(words.as_bytes()).to_hex()[..6]);
                }
                None => ruleset.revision_name(id).unwrap_or("unknown"),
            },
            Part::Setting(name) => ruleset.settings.get(name).map_or("", String::as_str),
            Part::Profile(change) => ruleset
                .changes
                .iter()
                .find(|it| it.is_of(change))
                .map_or("as listed", |it| &it.value),
            Part::Ignored(name) if ruleset.ignored.iter().any(|it| key(it) == key(name)) => {
                "ignored"
            }
            Part::Ignored(_) => "in force",
        };
        value.to_owned()
    }
}
