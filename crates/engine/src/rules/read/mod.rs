//! Reading the rule language. An unknown word is an error, with its place and the nearest known one.

mod amounts;
mod body;
mod clause;
mod conditions;
mod effects;
mod file;
mod heading;
mod using;
mod words;

use std::ops::Range;

use super::book::Book;
use super::rule::Rule;
use super::tree::Counter;
use crate::game::GameDoc;
use crate::problem::MOST_PROBLEMS;

pub(super) use body::body;
pub(super) use file::{Origin, file, game_of, without_tests};
pub(super) use words::{QUOTES, uncommented};

/// A mistake in a file of rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleProblem {
    pub file: String,
    pub line: u32,
    /// In bytes from the start of the line; empty for all of it.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl RuleProblem {
    fn on(line: u32, message: impl Into<String>) -> RuleProblem {
        RuleProblem { file: String::new(), line, span: 0..0, message: message.into(), help: None }
    }

    pub(crate) fn at_heading(rule: &Rule, message: String) -> RuleProblem {
        RuleProblem { file: rule.file.to_string(), ..RuleProblem::on(rule.line, message) }
    }

    fn help(self, help: impl Into<String>) -> RuleProblem {
        RuleProblem { help: Some(help.into()), ..self }
    }

    /// Help for a mistake that has none yet.
    fn or_help(self, help: impl Into<String>) -> RuleProblem {
        RuleProblem { help: self.help.or_else(|| Some(help.into())), ..self }
    }
}

type Read<T> = Result<T, RuleProblem>;

pub(super) fn in_order(mut problems: Vec<RuleProblem>) -> Vec<RuleProblem> {
    problems.sort_by_key(|problem| (problem.file.clone(), problem.line, problem.span.start));
    problems.dedup();
    problems.truncate(MOST_PROBLEMS);
    problems
}

/// What a clause's words are looked up in.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub game: &'a GameDoc,
    pub house: Option<&'a Book>,
}

impl<'a> Context<'a> {
    fn books(self) -> impl Iterator<Item = &'a Book> + Clone {
        self.house.into_iter().chain([self.game.book()])
    }

    fn special(self, key: &str) -> Option<&'a Rule> {
        self.books().find_map(|book| book.special(key, None))
    }

    fn counter(self, name: &str) -> Option<&'a Counter> {
        self.books().find_map(|book| book.counter(name))
    }

    fn names(self) -> impl Iterator<Item = &'a str> + Clone {
        let special = self.books().flat_map(Book::rules).filter(|rule| rule.is_special());
        special.flat_map(|rule| &rule.names).map(String::as_str)
    }
}
