//! Tests written in the notation, with the expected findings as comments.

pub mod thinning;
pub mod transcript;

use std::sync::LazyLock;

use provost_engine::{Book, GameDoc, Problem, Replay, Ruleset, Watch};
use provost_rule_tests::{NO_ARMOURY, Props};

/// A game's stock set-up for tests.
pub struct Bench {
    pub game: &'static LazyLock<GameDoc>,
    /// Used unless the test has a `game` line.
    pub ruleset: &'static str,
}

impl Bench {
    /// Asserts that the findings are just those marked, as for [`provost_rule_tests::check`].
    #[track_caller]
    pub fn check(&self, text: &str) {
        if let Err(failure) = provost_rule_tests::check(&self.base(), text, Props::NONE) {
            panic!("line {}: {}\n{}", failure.line, failure.message, numbered(text));
        }
    }

    /// Asserts that every built-in rule can be read and that its tests pass. A special rule with
    /// clauses needs at least two, and one of them has to fail without it.
    #[track_caller]
    pub fn check_rules(&self) {
        let problems = Book::problems(self.game).into_iter().map(|problem| {
            let help = problem.help.unwrap_or_default();
            format!("{}:{}: {}; {help}", problem.file, problem.line, problem.message)
        });
        let mut failures: Vec<String> = problems.collect();
        for rule in self.game.book().rules().filter(|rule| !rule.is_keeping()) {
            let report = provost_rule_tests::run(&self.base(), rule, NO_ARMOURY);
            let lacks =
                report.lacks.iter().map(|lack| (rule.line, format!("{}: {lack}", rule.name)));
            let failed = report.failures.into_iter().map(|failure| (failure.line, failure.message));
            failures.extend(
                failed
                    .chain(lacks)
                    .map(|(line, message)| format!("{}:{line}: {message}", rule.file)),
            );
        }
        assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    }

    fn base(&self) -> Ruleset {
        Ruleset::built_in(self.game, self.ruleset).expect("a built-in ruleset")
    }

    /// Replays a test's log, which must be readable.
    #[track_caller]
    pub fn replay(&self, text: &str) -> Replay {
        match self.watch(text, &Watch::default()) {
            Ok(replay) => replay,
            Err(problems) => panic!("unreadable: {problems:#?}\n{}", numbered(text)),
        }
    }

    /// Asserts that the log is unreadable, with a problem whose message or help holds `words`.
    #[track_caller]
    pub fn refuses(&self, text: &str, words: &str) {
        let problems = self.watch(text, &Watch::default()).err().unwrap_or_default();
        let says = |it: &Problem| {
            it.message.contains(words) || it.help.iter().any(|it| it.contains(words))
        };
        assert!(problems.iter().any(says), "no problem says `{words}`: {problems:#?}");
    }

    /// Replays a test's log, with the game's stock profiles.
    pub fn watch(&self, text: &str, watch: &Watch) -> Result<Replay, Vec<Problem>> {
        provost_rule_tests::replay(&self.base(), text, Props::NONE, watch)
    }
}

fn numbered(text: &str) -> String {
    text.lines()
        .zip(1..)
        .map(|(line, number): (_, u32)| format!("{number:3} {}\n", line.trim()))
        .collect()
}
