//! One rule of a file. Its heading is read at once, and its clauses when they are first wanted.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::book::RuleTest;
use super::read::{self, Context, RuleProblem};
use super::takes::Takes;
use super::tree::{Body, Counter};
use crate::game::GameDoc;
use crate::rule::RuleId;
use crate::schema::Reach;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    /// A weapon, a model, a unit or a player has to name it.
    Special,
    /// It holds for everyone.
    Core,
    /// It holds for everyone in a log whose `meta mission:` names it.
    Mission,
}

/// The lines on which a name means this rule, where two rules share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Weapons,
    /// Units and players too.
    Models,
}

/// How much of a rule Provost checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleStatus {
    Checked,
    Partly,
    Unchecked,
    NoBearing,
}

impl RuleStatus {
    pub fn word(self) -> &'static str {
        ["checked", "partly", "unchecked", "no-bearing"][self as usize]
    }
}

/// One wording or reading of a rule.
#[derive(Debug)]
pub struct Revision {
    pub name: &'static str,
    /// How it differs from the others; empty when there are none.
    pub note: String,
    pub(super) body: OnceLock<Body>,
}

#[derive(Debug)]
pub struct Rule {
    pub id: RuleId,
    /// As its heading gives it, with any brackets.
    pub name: String,
    /// Every name that it is printed under, without brackets.
    pub names: Vec<String>,
    pub summary: String,
    pub source: String,
    pub kind: RuleKind,
    pub placement: Option<Placement>,
    /// The faction that it is for, as a key, and whether it is that faction's trait.
    pub(crate) faction: Option<String>,
    pub(crate) is_a_trait: bool,
    /// Never reordered or removed. A ruleset that doesn't pick one gets the first.
    pub revisions: Vec<Revision>,
    pub tests: Vec<RuleTest>,
    pub is_house: bool,
    /// The name of its file, and its heading's line there.
    pub file: Cow<'static, str>,
    pub line: u32,
    pub(crate) takes: Takes,
    pub(crate) counters: Vec<Counter>,
    /// From its heading up to its tests.
    pub(super) text: Cow<'static, str>,
}

impl Rule {
    pub fn is_special(&self) -> bool {
        self.kind == RuleKind::Special
    }

    /// Whether it is one of keeping a log, which every game has.
    pub fn is_keeping(&self) -> bool {
        self.id.starts_with("log.")
    }

    /// Its id without the game.
    pub fn slug(&self) -> &'static str {
        self.id.split_once('.').map_or(self.id, |(_, slug)| slug)
    }

    /// From its heading up to its tests.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The same rule with other clauses, which are yet to be read.
    pub(super) fn reworded(&self, game: &GameDoc, text: &str) -> Option<Rule> {
        let (file, built_in) = (self.file.clone(), self.is_house.then_some(game));
        let origin = read::Origin { file, prefix: game.name, built_in };
        let (mut read, problems) = read::file(&origin, text, |text| text.to_owned().into());
        let mut new = read.pop().filter(|_| problems.is_empty() && read.is_empty())?;
        (new.revisions.len() == self.revisions.len()).then_some(())?;
        new.revisions.iter_mut().zip(&self.revisions).for_each(|(new, old)| new.name = old.name);
        let (faction, source, tests) =
            (self.faction.clone(), self.source.clone(), self.tests.clone());
        Some(Rule { id: self.id, line: self.line, faction, source, tests, ..new })
    }

    /// Its lines as written, without comments, blank lines or tests.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.lines().map(read::uncommented).filter(|line| !line.is_empty())
    }

    /// Its lines as a sealed game holds them, each of which can stand between double quotes.
    pub(crate) fn sealed_lines(&self) -> impl Iterator<Item = String> {
        self.lines().map(|line| {
            let words = line.split(|letter: char| letter.is_whitespace() || letter.is_control());
            let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
            words.join(" ").replace(read::QUOTES, "`")
        })
    }

    /// Whether two rules have the same lines, but for spacing and the kind of quotes.
    pub fn reads_as(&self, other: &Rule) -> bool {
        self.sealed_lines().eq(other.sealed_lines())
    }

    /// Its name as a profile might print it, with something in any brackets.
    pub fn example(&self) -> String {
        let brackets = match &self.takes {
            Takes::Nothing | Takes::Text => return self.names[0].clone(),
            Takes::Number(_) if self.name.contains("X+") => "5+",
            Takes::Number(_) | Takes::Dice(_) => "2",
            Takes::Words(known, _) => &known[0],
            Takes::Names => "Infantry",
        };
        format!("{} ({brackets})", self.names[0])
    }

    /// The place of a revision.
    pub fn revision(&self, name: &str) -> Option<usize> {
        self.revisions.iter().position(|revision| revision.name.eq_ignore_ascii_case(name))
    }

    /// The clauses of a revision. A house rule's were read when it was loaded.
    pub(crate) fn body(&self, game: &GameDoc, revision: usize) -> &Body {
        let context = Context { game, house: None };
        self.revisions[revision].body.get_or_init(|| read::body(context, self, revision).0)
    }

    /// Reads every revision's clauses now, and gives their mistakes.
    pub(super) fn check(&self, context: Context) -> Vec<RuleProblem> {
        let mut all = Vec::new();
        for (index, revision) in self.revisions.iter().enumerate() {
            let (body, problems) = read::body(context, self, index);
            revision.body.get_or_init(|| body);
            all.extend(problems);
        }
        all
    }

    /// As its first revision has it.
    pub fn status(&self, game: &GameDoc) -> RuleStatus {
        let body = self.body(game, 0);
        match (body.is_live() || !self.is_special(), body.unchecked.is_empty()) {
            (true, true) => RuleStatus::Checked,
            (true, false) => RuleStatus::Partly,
            (false, false) => RuleStatus::Unchecked,
            (false, true) => RuleStatus::NoBearing,
        }
    }

    /// Whether the game has code for it. A core rule that is only a procedure has.
    pub fn is_native(&self, game: &GameDoc) -> bool {
        let bodies = || (0..self.revisions.len()).map(|revision| self.body(game, revision));
        bodies().any(|body| !body.natives.is_empty())
            || self.kind == RuleKind::Core && !self.is_house && !bodies().any(Body::is_live)
    }

    /// Whether its revision can matter though no army has it, as Blaze's does to a burning fighter.
    pub fn is_always_in_play(&self, game: &GameDoc) -> bool {
        !self.is_special() || self.revisions.len() > 1 && self.is_native(game)
    }

    /// What it leaves unchecked can bear on this.
    pub fn unchecked(&self, game: &GameDoc) -> Reach {
        Reach(self.body(game, 0).unchecked.clone())
    }

    /// The words of a revision's clauses and the names of its natives, as coverage counts them.
    pub fn parts(&self, game: &GameDoc, revision: usize) -> Vec<String> {
        let body = self.body(game, revision);
        let clauses = body.clauses.iter().map(|clause| &*body.wordings[clause.wording as usize]);
        let natives = body.natives.iter().map(|id| game.vocabulary.natives[id.index()].name());
        let mut parts: Vec<String> = clauses.chain(natives).map(str::to_owned).collect();
        parts.dedup();
        parts
    }
}
