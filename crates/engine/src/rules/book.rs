//! Files of rules, indexed by id and by name.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::limits::{HOUSE_BYTES, HOUSE_RULES};
use super::read::{self, Context, Origin, RuleProblem};
use super::rule::{Placement, Rule, RuleKind};
use super::tree::Counter;
use crate::digest::Index;
use crate::game::GameDoc;
use crate::rule::{RuleId, key};

/// A file of rules that is built in.
#[derive(Clone, Copy, Debug)]
pub struct RuleFile {
    pub name: &'static str,
    pub text: &'static str,
}

/// Lists files in a crate's `rules/` folder, by their names without `.rules`.
///
/// The app is built with copies that have [no tests](Book::without_tests).
#[macro_export]
macro_rules! rule_files {
    ($($name:literal),* $(,)?) => {
        &[$($crate::RuleFile {
            name: concat!($name, ".rules"),
            #[cfg(not(provost_app))]
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/", $name, ".rules")),
            #[cfg(provost_app)]
            text: include_str!(concat!(
                env!("PROVOST_APP_RULES"), "/", env!("CARGO_PKG_NAME"), "/", $name, ".rules"
            )),
        }),*]
    };
}

/// A log that stands beside a rule, with the findings that it should have marked in comments.
#[derive(Clone, Debug)]
pub struct RuleTest {
    pub name: String,
    /// The line of its heading. Its text starts on the next.
    pub line: u32,
    pub text: Cow<'static, str>,
    /// The lines that every test of its file starts from.
    pub set_up: Cow<'static, str>,
}

#[derive(Clone, Debug, Default)]
pub struct Book {
    rules: Vec<Arc<Rule>>,
    by_id: Index<RuleId, usize>,
    by_key: Index<String, SmallVec<[usize; 2]>>,
    /// The rule that declares each mark and counter.
    by_counter: BTreeMap<String, usize>,
    /// The core rules and the missions.
    general: Vec<usize>,
    /// The rules that have several revisions.
    revisable: Vec<usize>,
    /// What was wrong with the headings of built-in files.
    problems: Vec<RuleProblem>,
}

impl Book {
    pub(crate) fn built_in(game: &'static str, files: &[RuleFile]) -> Book {
        let mut book = Book::default();
        let own = files.iter().map(|file| (game, file));
        for (prefix, file) in own.chain([("log", &super::LOG_RULES)]) {
            let origin = Origin { file: file.name.into(), prefix, built_in: None };
            let (rules, mut problems) = read::file(&origin, file.text, Cow::Borrowed);
            problems.extend(rules.into_iter().filter_map(|rule| book.add(Arc::new(rule)).err()));
            book.problems.append(&mut problems);
        }
        book
    }

    /// These house rules and those of one more file, each of which replaces any with its id.
    pub(crate) fn with_file(
        &self,
        game: &GameDoc,
        name: &str,
        text: &str,
    ) -> Result<Book, Vec<RuleProblem>> {
        let origin = Origin { file: name.to_owned().into(), prefix: "house", built_in: Some(game) };
        let (rules, mut problems) = read::file(&origin, text, |text| text.to_owned().into());
        let is_replaced = |old: &Rule| rules.iter().any(|new| new.id == old.id);
        let mut book = Book::default();
        for old in self.rules.iter().filter(|old| !is_replaced(old)) {
            problems.extend(book.add(old.clone()).err());
        }
        let (start, mut bytes) = (book.rules.len(), 0);
        for rule in rules {
            // A sealed game holds all its house rules, also those that the log itself gave.
            if book.get(rule.id).is_some_and(|first| first.reads_as(&rule)) {
                continue;
            }
            let heading = RuleProblem::at_heading(&rule, String::new());
            problems.extend(book.add(Arc::new(rule)).err());
            if let Err(limit) = HOUSE_RULES.check(book.rules.len()) {
                return Err(vec![RuleProblem { message: limit.to_string(), ..heading }]);
            }
        }
        for rule in book.rules() {
            bytes += rule.lines().map(str::len).sum::<usize>();
            let past = |limit: provost_log::Limit| RuleProblem::at_heading(rule, limit.to_string());
            HOUSE_BYTES.check(bytes).map_err(|limit| vec![past(limit)])?;
        }
        let context = Context { game, house: Some(&book) };
        problems.extend(book.rules[start..].iter().flat_map(|rule| rule.check(context)));
        if problems.is_empty() { Ok(book) } else { Err(read::in_order(problems)) }
    }

    /// These rules, with other text for one; `None` if that can't be read. The rest are shared, so
    /// they keep what they have read of its marks and counters.
    pub(crate) fn reworded(&self, game: &GameDoc, id: &str, text: &str) -> Option<Book> {
        let (index, mut book) = (*self.by_id.get(id)?, self.clone());
        let rule = Arc::new(self.rules[index].reworded(game, text)?);
        book.by_counter.retain(|name, own| {
            *own != index || rule.counters.iter().any(|counter| counter.name == *name)
        });
        book.rules[index] = rule.clone();
        let context = Context { game, house: rule.is_house.then_some(&book) };
        let is_read = rule.check(context).is_empty();
        is_read.then_some(book)
    }

    /// These rules, with one id as another book has it.
    pub(crate) fn with_rule_of(&self, other: &Book, id: &str) -> Book {
        let mut book = Book::default();
        let kept = self.rules.iter().filter(|rule| rule.id != id);
        // A name that the two books give to different ids stays with the first.
        kept.chain(other.shared(id)).for_each(|rule| drop(book.add(rule.clone())));
        book
    }

    fn add(&mut self, rule: Arc<Rule>) -> Result<(), RuleProblem> {
        let taken = |what: String, other: &Rule| {
            let message = format!("{what} is taken by line {} of {}", other.line, other.file);
            Err(RuleProblem::at_heading(&rule, message))
        };
        if let Some(other) = self.get(rule.id) {
            return taken(format!("the id `{}`", rule.id), other);
        }
        let mut keys: Vec<String> = rule.names.iter().map(|name| key(name)).collect();
        keys.extend(Some(key(rule.slug())).filter(|slug| !keys.contains(slug)));
        let is_rival = |other: &&Rule| (other.kind, other.placement) == (rule.kind, rule.placement);
        for (name, key) in rule.names.iter().zip(&keys) {
            if let Some(other) = self.named(key).filter(|other| !other.is_keeping()).find(is_rival)
                && !rule.is_keeping()
            {
                return taken(format!("the name `{name}`"), other);
            }
        }
        for counter in &rule.counters {
            if let Some(&other) = self.by_counter.get(&counter.name) {
                return taken(format!("the name `{}`", counter.name), &self.rules[other]);
            }
        }
        let index = self.rules.len();
        self.by_id.insert(rule.id, index);
        keys.into_iter().for_each(|key| self.by_key.entry(key).or_default().push(index));
        self.by_counter.extend(rule.counters.iter().map(|counter| (counter.name.clone(), index)));
        self.general.extend((!rule.is_special() && !rule.is_keeping()).then_some(index));
        self.revisable.extend((rule.revisions.len() > 1).then_some(index));
        self.rules.push(rule);
        Ok(())
    }

    /// In the order of their files.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> + Clone {
        self.rules.iter().map(|rule| &**rule)
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    #[inline]
    pub fn get(&self, id: &str) -> Option<&Rule> {
        self.shared(id).map(|rule| &**rule)
    }

    pub(crate) fn shared(&self, id: &str) -> Option<&Arc<Rule>> {
        Some(&self.rules[*self.by_id.get(id)?])
    }

    /// The rules that have a name, or an id, with this [`key`].
    pub fn named<'b>(&'b self, key: &str) -> impl Iterator<Item = &'b Rule> + Clone + use<'b> {
        self.by_key.get(key).into_iter().flatten().map(|&index| &*self.rules[index])
    }

    /// The special rule that a name means on a kind of line, or else on any.
    pub(crate) fn special(&self, key: &str, on: Option<Placement>) -> Option<&Rule> {
        let all = || self.named(key).filter(|rule| rule.is_special());
        let placed = |on: Option<Placement>| all().find(|rule| rule.placement == on);
        placed(on).or_else(|| placed(None)).or_else(|| all().next())
    }

    pub(crate) fn general(&self, kind: RuleKind) -> impl Iterator<Item = &Rule> {
        self.general.iter().map(|&index| &*self.rules[index]).filter(move |rule| rule.kind == kind)
    }

    pub(crate) fn revisable(&self) -> impl Iterator<Item = &Rule> {
        self.revisable.iter().map(|&index| &*self.rules[index])
    }

    pub(crate) fn counter(&self, name: &str) -> Option<&Counter> {
        let rule = &self.rules[*self.by_counter.get(name)?];
        rule.counters.iter().find(|counter| counter.name == name)
    }

    /// The line on which a file names its game, and that name.
    pub fn game_of(text: &str) -> Option<(u32, String)> {
        read::game_of(text)
    }

    /// A file with nothing in its tests. Every rule keeps its text and its line.
    pub fn without_tests(text: &str) -> String {
        read::without_tests(text)
    }

    /// Every mistake in a game's built-in rules. Each game tests that there are none.
    pub fn problems(game: &GameDoc) -> Vec<RuleProblem> {
        Book::problems_among(game, |_| true)
    }

    /// Those in any heading, and in the clauses of some of the rules.
    pub fn problems_among(game: &GameDoc, is_wanted: impl Fn(&Rule) -> bool) -> Vec<RuleProblem> {
        let (book, context) = (game.book(), Context { game, house: None });
        let wanted = book.rules().filter(|rule| is_wanted(rule));
        let bodies = wanted.flat_map(|rule| rule.check(context));
        read::in_order(book.problems.iter().cloned().chain(bodies).collect())
    }
}
