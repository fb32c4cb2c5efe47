//! How often each rule, revision and clause fired in some games, and whether its own tests fire it.

use std::collections::{BTreeMap, BTreeSet};

use provost_engine::study::{self, Usage};
use provost_engine::{Rule, RuleId, RuleStatus, RuleTest, Ruleset};

use provost_rule_tests::Props;

use crate::armoury;
use crate::{Game, Refusal};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exercise {
    /// The actions in which it took effect.
    pub fired: u64,
    /// Those in which it was in play and did nothing.
    pub idle: u64,
    /// Whether it fires in the tests beside its rule, or one of them fails without it.
    pub is_tested: bool,
}

impl Exercise {
    /// Whether it fired in neither a log nor a test.
    pub fn is_silent(&self) -> bool {
        self.fired == 0 && !self.is_tested
    }
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// By game, a ruleset for each house rule that the logs had, and under `None` one for the rest.
    rulesets: BTreeMap<(&'static str, Option<RuleId>), Ruleset>,
    revisions: BTreeMap<(RuleId, &'static str), (u64, u64)>,
    clauses: BTreeMap<(RuleId, &'static str, String), u64>,
}

/// One revision of one rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Covered {
    pub rule: RuleId,
    pub revision: &'static str,
    pub exercise: Exercise,
    pub clauses: Vec<(String, Exercise)>,
}

impl Game {
    pub fn coverage(&self) -> Result<Coverage, Refusal> {
        let ruleset = &self.ruleset;
        let mut coverage = Coverage::of(self.study(|log| study::usage(log, ruleset))?, ruleset);
        let house = ruleset.house_rules().rules().map(|rule| Some(rule.id));
        let owners = house.chain([None]).map(|id| ((ruleset.game().name, id), ruleset.clone()));
        coverage.rulesets.extend(owners);
        Ok(coverage)
    }
}

impl Coverage {
    fn of(Usage { rules, clauses, .. }: Usage, ruleset: &Ruleset) -> Coverage {
        // A core rule that an old log doesn't list is at its first revision.
        let first = |id: RuleId| Some(ruleset.rule(id)?.revisions[0].name);
        let revision = |id: RuleId| ruleset.revision_name(id).or_else(|| first(id)).unwrap_or("");
        let clauses =
            clauses.into_iter().map(|((id, words), fired)| ((id, revision(id), words), fired));
        Coverage {
            rulesets: BTreeMap::new(),
            revisions: rules.into_iter().map(|(id, counts)| ((id, revision(id)), counts)).collect(),
            clauses: clauses.collect(),
        }
    }

    /// What fires in the tests beside a rule, as far as the first by which all of it has.
    fn of_tests(ruleset: &Ruleset, rule: &Rule) -> Coverage {
        let mut all = Coverage::default();
        let has_all = |all: &Coverage| {
            rule.revisions.iter().enumerate().all(|(index, revision)| {
                let has = |part: String| all.clauses.contains_key(&(rule.id, revision.name, part));
                all.revisions.get(&(rule.id, revision.name)).is_some_and(|counts| counts.0 > 0)
                    && rule.parts(ruleset.game(), index).into_iter().all(has)
            })
        };
        for test in &rule.tests {
            if has_all(&all) {
                break;
            }
            let played =
                provost_rule_tests::log_of(ruleset, &test.text, Props::of(test, armoury::supply))
                    .and_then(|(log, ruleset)| {
                        Ok(Coverage::of(study::usage(&log, &ruleset)?, &ruleset))
                    });
            all.add(played.unwrap_or_default());
        }
        all
    }

    pub fn add(&mut self, other: Coverage) {
        for (owner, ruleset) in other.rulesets {
            self.rulesets.entry(owner).or_insert(ruleset);
        }
        for (revision, (fired, idle)) in other.revisions {
            let own = self.revisions.entry(revision).or_default();
            *own = (own.0 + fired, own.1 + idle);
        }
        for (clause, fired) in other.clauses {
            *self.clauses.entry(clause).or_default() += fired;
        }
    }

    /// Every revision of every rule that can fire, in the games that there were logs of, by id.
    /// This runs the tests beside each.
    pub fn revisions(&self) -> Vec<Covered> {
        let mut all = Vec::new();
        let mut seen = BTreeSet::new();
        for (&(_, house), ruleset) in &self.rulesets {
            let game = ruleset.game();
            let (ruleset, rules): (_, Vec<&Rule>) = match house {
                Some(id) => (Some(ruleset.opened()), ruleset.rule(id).into_iter().collect()),
                None => {
                    (Ruleset::built_in(game, game.rulesets[0].name), game.book().rules().collect())
                }
            };
            let can_fire = |rule: &&Rule| {
                !rule.is_keeping()
                    && matches!(rule.status(game), RuleStatus::Checked | RuleStatus::Partly)
            };
            for rule in
                rules.into_iter().filter(can_fire).filter(|rule| seen.insert((rule.id, house)))
            {
                all.extend(ruleset.iter().flat_map(|ruleset| self.of_rule(ruleset, rule)));
            }
        }
        all.sort_by_key(|covered| covered.rule);
        all
    }

    pub(crate) fn of_rule(&self, ruleset: &Ruleset, rule: &Rule) -> Vec<Covered> {
        let tests = Coverage::of_tests(ruleset, rule);
        let covered = |(index, revision): (usize, &'static str)| {
            let counts = |among: &Coverage| {
                among.revisions.get(&(rule.id, revision)).copied().unwrap_or_default()
            };
            let (fired, idle) = counts(self);
            let clause = |words: String| {
                let place = (rule.id, revision, words);
                let own = self.clauses.get(&place).copied().unwrap_or(0);
                let is_tested = tests.clauses.contains_key(&place);
                (place.2, Exercise { fired: own, idle: fired + idle - own, is_tested })
            };
            // A rule that only says what a model is leaves no step of its own.
            let is_tested = counts(&tests).0 > 0 || is_needed(ruleset, rule, revision);
            Covered {
                rule: rule.id,
                revision,
                exercise: Exercise { fired, idle, is_tested },
                clauses: rule.parts(ruleset.game(), index).into_iter().map(clause).collect(),
            }
        };
        // A revision that only leaves out another's clauses has nothing that could fire.
        let has_parts = |index: usize| !rule.parts(ruleset.game(), index).is_empty();
        let is_bare = !(0..rule.revisions.len()).any(has_parts);
        let revisions = rule.revisions.iter().map(|revision| revision.name).enumerate();
        revisions.filter(|&(index, _)| is_bare || has_parts(index)).map(covered).collect()
    }
}

/// Whether a test that is played under this revision fails with the rule ignored.
fn is_needed(ruleset: &Ruleset, rule: &Rule, revision: &str) -> bool {
    let mut without = ruleset.clone();
    let is_under = |test: &&RuleTest| {
        provost_rule_tests::log_of(ruleset, &test.text, Props::of(test, armoury::supply)).is_ok_and(
            |(_, played)| played.revision_name(rule.id).is_none_or(|name| name == revision),
        )
    };
    rule.is_special()
        && rule.names.iter().all(|name| without.ignore(name).is_ok())
        && (rule.tests.iter().filter(is_under)).any(|test| {
            provost_rule_tests::check(&without, &test.text, Props::of(test, armoury::supply))
                .is_err()
        })
}
