//! How often each rule, revision and hook fired in some games.

use std::collections::{BTreeMap, BTreeSet};

use provost_engine::{RuleId, study};

use crate::{Game, Refusal, games};

/// Counts of actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exercise {
    pub fired: u64,
    /// It was in play and did nothing.
    pub idle: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// The games that there were logs of.
    games: BTreeSet<&'static str>,
    revisions: BTreeMap<(RuleId, &'static str), Exercise>,
    hooks: BTreeMap<(RuleId, &'static str, String), u64>,
}

/// One revision of one rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Covered {
    pub rule: RuleId,
    pub revision: &'static str,
    pub exercise: Exercise,
    pub hooks: Vec<(String, Exercise)>,
}

impl Game {
    pub fn coverage(&self) -> Result<Coverage, Refusal> {
        let usage = self.study(|log| study::usage(log, &self.ruleset))?;
        let game = self.ruleset.game();
        // A core rule that an old log doesn't list is at its first revision.
        let first =
            |id: RuleId| Some(game.rules.iter().find(|it| it.id == id)?.revisions.first()?.0);
        let revision =
            |id: RuleId| self.ruleset.revision_name(id).or_else(|| first(id)).unwrap_or("");
        let rules = usage.rules.into_iter();
        let hooks = usage.hooks.into_iter();
        Ok(Coverage {
            games: [game.name].into(),
            revisions: rules
                .map(|(id, (fired, idle))| ((id, revision(id)), Exercise { fired, idle }))
                .collect(),
            hooks: hooks.map(|((id, hook), fired)| ((id, revision(id), hook), fired)).collect(),
        })
    }
}

impl Coverage {
    pub fn add(&mut self, other: Coverage) {
        self.games.extend(other.games);
        for (revision, Exercise { fired, idle }) in other.revisions {
            let own = self.revisions.entry(revision).or_default();
            (own.fired, own.idle) = (own.fired + fired, own.idle + idle);
        }
        other
            .hooks
            .into_iter()
            .for_each(|(hook, fired)| *self.hooks.entry(hook).or_default() += fired);
    }

    /// Every revision of every rule of the games that there were logs of, by id.
    pub fn revisions(&self) -> Vec<Covered> {
        let mut all = Vec::new();
        for game in games().iter().filter(|it| self.games.contains(it.name)) {
            let rules = game.rules.iter().filter(|it| it.id.starts_with(game.name));
            for (rule, revision) in
                rules.flat_map(|it| it.revisions.iter().map(|revision| (it.id, revision.0)))
            {
                let exercise = self.revisions.get(&(rule, revision)).copied().unwrap_or_default();
                let hook = |name: String| {
                    let fired =
                        self.hooks.get(&(rule, revision, name.clone())).copied().unwrap_or(0);
                    (name, Exercise { fired, idle: exercise.fired + exercise.idle - fired })
                };
                let hooks = game.hooks(rule, revision).into_iter().map(hook).collect();
                all.push(Covered { rule, revision, exercise, hooks });
            }
        }
        all.sort_by_key(|it| it.rule);
        all
    }
}
