//! Making small wrong edits to rules that are data, to see what would notice each.

use std::sync::OnceLock;

use provost_engine::{RuleId, Ruleset, rules_met};
use provost_rule_tests::{Edit, EditKind, Props};

use crate::diff::{Recorded, TestedRule};
use crate::{Difference, Game, armoury};

/// A rule with one edit.
#[derive(Clone, Debug)]
pub struct Mutant {
    pub edit: Edit,
    rule: TestedRule,
}

impl TestedRule {
    pub fn edits(&self) -> Vec<Edit> {
        provost_rule_tests::edits(self.rule())
    }

    /// `None` if the edited rule can't be read.
    pub fn mutant(&self, edit: Edit) -> Option<Mutant> {
        // A rule has to say so if it has lost its only clause.
        let emptied = || {
            let text = format!("{}\nno bearing\n", edit.text);
            (edit.kind == EditKind::Clause).then(|| self.ruleset.reworded(self.id, &text))?
        };
        let ruleset = self.ruleset.reworded(self.id, &edit.text).or_else(emptied)?;
        Some(Mutant { edit, rule: TestedRule { ruleset, id: self.id } })
    }
}

impl Mutant {
    pub fn rule(&self) -> RuleId {
        self.rule.id
    }

    /// Whether one of the tests beside the rule fails.
    pub fn fails_a_test(&self) -> bool {
        self.rule.rule().tests.iter().any(|test| {
            let props = Props::of(test, armoury::supply);
            provost_rule_tests::check(&self.rule.ruleset, &test.text, props).is_err()
        })
    }
}

/// What a baseline would be made of: some rules' tests, and some games.
#[derive(Default)]
pub struct Lookout(Vec<Post>);

struct Post {
    name: String,
    subject: Subject,
    rules_met: OnceLock<Vec<RuleId>>,
    recorded: OnceLock<Option<Recorded>>,
}

enum Subject {
    Rule(TestedRule),
    Game(Box<Game>),
}

impl Lookout {
    pub fn add_rule(&mut self, rule: TestedRule) {
        self.add(format!("the tests of {}", rule.id), Subject::Rule(rule));
    }

    /// The game is played with the house rules of `rules`, and otherwise by its own ruleset.
    pub fn add_game(&mut self, name: String, mut game: Game, rules: &[TestedRule]) {
        for rule in
            rules.iter().filter(|rule| game.check_is_of(&rule.ruleset).is_ok()).collect::<Vec<_>>()
        {
            game.ruleset = game.ruleset.edited_as(&rule.ruleset, rule.id);
        }
        self.add(name, Subject::Game(game.into()));
    }

    fn add(&mut self, name: String, subject: Subject) {
        self.0.push(Post { name, subject, rules_met: OnceLock::new(), recorded: OnceLock::new() });
    }

    /// Where a baseline would differ in what is played, allowed or found, the rule's own tests
    /// first. A difference that only quotes the edited words is none.
    pub fn differences<'l>(
        &'l self,
        mutant: &'l Mutant,
    ) -> impl Iterator<Item = (&'l str, Difference)> {
        let TestedRule { ruleset, id } = &mutant.rule;
        let is_own =
            move |post: &&Post| matches!(&post.subject, Subject::Rule(rule) if rule.id == *id);
        let meets = move |post: &&Post| !is_own(post) && post.meets(ruleset, id);
        let posts = self.0.iter().filter(is_own).chain(self.0.iter().filter(meets));
        posts.filter_map(|post| Some((&*post.name, post.difference(ruleset, id)?)))
    }
}

impl Post {
    fn meets(&self, edited: &Ruleset, id: RuleId) -> bool {
        let ruleset = match &self.subject {
            Subject::Rule(rule) => &rule.ruleset,
            Subject::Game(game) => &game.ruleset,
        };
        let met = || match &self.subject {
            Subject::Rule(rule) => rule.rules_met(),
            Subject::Game(game) => rules_met(game.counted_log(), ruleset),
        };
        ruleset.game().name == edited.game().name && self.rules_met.get_or_init(met).contains(&id)
    }

    fn difference(&self, edited: &Ruleset, id: RuleId) -> Option<Difference> {
        match &self.subject {
            Subject::Rule(rule) => {
                let old = self.recorded.get_or_init(|| Some(rule.record())).as_ref()?;
                let ruleset = rule.ruleset.edited_as(edited, id);
                let rule = TestedRule { ruleset, id: rule.id };
                let new = rule.record();
                (!old.behaviour().eq(new.behaviour())).then(|| rule.between(old, &new))
            }
            Subject::Game(game) => {
                let old = self.recorded.get_or_init(|| game.record().ok()).clone()?;
                let ruleset = game.ruleset.edited_as(edited, id);
                let game = Game { ruleset, ..(**game).clone() };
                let is_the_same =
                    game.record().is_ok_and(|new| old.behaviour().eq(new.behaviour()));
                // A log that can no longer be read differs, through no rule.
                (!is_the_same).then(|| game.diff_from(old, None).unwrap_or_default())
            }
        }
    }
}
