//! A rule's own part of a baseline: its tables, and what it does in the tests beside it.

use provost_engine::study::{Class, Conduct, Ending, Trace};
use provost_engine::{Rule, RuleId, Ruleset, rules_met};
use provost_log::Log;
use provost_rule_tests::Props;

use super::baseline::{self, Listing, Recorded};
use super::{Blame, Difference, Differing, supplier};
use crate::{Game, armoury, games};

/// A rule, with the ruleset that its tests are played by.
#[derive(Clone, Debug)]
pub struct TestedRule {
    pub(crate) ruleset: Ruleset,
    pub id: RuleId,
}

impl Game {
    /// The game's core rules, and the built-in special rules that this log meets.
    pub fn rules_in_play(&self) -> Vec<RuleId> {
        let book = self.ruleset.game().book();
        let core = book.rules().filter(|rule| !rule.is_special()).map(|rule| rule.id);
        core.chain(rules_met(self.counted_log(), &self.ruleset)).collect()
    }
}

impl TestedRule {
    /// Every built-in rule that is a game's own.
    pub fn built_in() -> impl Iterator<Item = TestedRule> {
        let rules = games().iter().flat_map(|game| game.book().rules());
        rules.filter_map(|rule| TestedRule::find(rule.id))
    }

    pub fn find(id: &str) -> Option<TestedRule> {
        let game = games().iter().find(|game| id.split('.').next() == Some(game.name))?;
        let ruleset = Ruleset::built_in(game, game.rulesets[0].name)?;
        Some(TestedRule { ruleset, id: game.book().get(id)?.id })
    }

    pub fn rule(&self) -> &Rule {
        self.ruleset.rule(self.id).expect("it was made from one of the ruleset's rules")
    }

    /// Each test's log and ruleset; `None` for one that can't be read.
    fn logs(&self) -> impl Iterator<Item = Option<(Log, Ruleset)>> {
        self.rule().tests.iter().map(|test| {
            let props = Props::of(test, armoury::supply);
            provost_rule_tests::log_of(&self.ruleset, &test.text, props).ok()
        })
    }

    /// The rules that its tests meet.
    pub(crate) fn rules_met(&self) -> Vec<RuleId> {
        self.logs().flatten().flat_map(|(log, ruleset)| rules_met(&log, &ruleset)).collect()
    }

    /// A digest of its tests' logs. Nothing of the rule itself is in it.
    fn content_id(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for test in &self.rule().tests {
            for line in [&*test.text, &test.set_up, self.ruleset.game().stock]
                .into_iter()
                .flat_map(str::lines)
            {
                if !line.trim().is_empty() {
                    hasher.update(line.trim().as_bytes()).update(b"\n");
                }
            }
        }
        hasher.finalize().to_hex()[..16].to_owned()
    }

    pub(crate) fn record(&self) -> Recorded {
        let mut conduct = Conduct::new(&self.ruleset, self.rule());
        for played in self.logs() {
            match played {
                Some((log, ruleset)) => conduct.add(&log, &ruleset),
                None => conduct.add_unreadable(),
            }
        }
        Recorded::of(vec![Trace { line: 0, entries: conduct.entries() }])
    }

    /// Its part of a baseline, which is empty if it has neither tests nor tables.
    pub fn baseline(&self) -> String {
        let lines = baseline::lines(&self.record().traces[0].entries, self.id);
        match lines.is_empty() {
            true => lines,
            false => format!("\nrule {} {}\n{lines}", self.content_id(), self.id),
        }
    }

    /// The rule of a listing, or else why this build can't be held to that.
    pub fn listed(listing: &Listing) -> Result<TestedRule, String> {
        let rule = TestedRule::find(&listing.name).ok_or("this build has no such rule")?;
        match rule.content_id() == listing.id {
            true => Ok(rule),
            false => Err("its tests have been edited since the baseline".to_owned()),
        }
    }

    /// How what it allows in this build differs from what it did in another.
    pub fn diff_from(&self, old: &Recorded) -> Difference {
        self.between(old, &self.record())
    }

    pub(crate) fn between(&self, old: &Recorded, new: &Recorded) -> Difference {
        let line = self.rule().line;
        let [old, new] = [old, new].map(|recorded| Trace {
            line,
            entries: recorded.traces.iter().flat_map(|trace| trace.entries.clone()).collect(),
        });
        let class = new.class(&old);
        if class == Class::Same {
            return Difference::default();
        }
        let mut action = Differing { old, new, target: None, happened: None, odds: None };
        let name = supplier::in_tests(&action, self.id, &self.ruleset).to_owned();
        supplier::lead_with(&mut action, &name);
        Difference {
            class,
            action: Some(action),
            blame: vec![Blame { name, change: None }],
            actions: vec![(line, class)],
            ending: Ending::Unchanged,
            ..Difference::default()
        }
    }
}
