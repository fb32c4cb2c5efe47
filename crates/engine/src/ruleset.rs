//! Which revision of each rule is in force, with settings and changed profiles.

use crate::schema::Key;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use provost_log::Limit;

use crate::game::GameDoc;
use crate::number::Inches;
use crate::problem::{Place, Problem, nearest};
use crate::rule::{RuleId, has_key, key, unbracketed};
use crate::rules::{Book, Placement, Rule, RuleProblem, RuleRef, refused_grant};

/// A ruleset that ships with a game. It may gain rules but never switches a revision.
#[derive(Debug)]
pub struct BuiltIn {
    pub name: &'static str,
    pub summary: &'static str,
    /// The revisions that aren't their rule's first.
    pub picks: &'static [(RuleId, &'static str)],
}

/// A number that a ruleset may change. A log that lacks it gets the default, which never changes.
#[derive(Debug)]
pub struct Setting {
    pub name: &'static str,
    pub summary: &'static str,
    pub default: &'static str,
}

/// Whether a [`Change`] is to a weapon or a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Changed {
    Weapon,
    Model,
}

impl Changed {
    pub(crate) fn placement(self) -> Placement {
        match self {
            Changed::Weapon => Placement::Weapons,
            Changed::Model => Placement::Models,
        }
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Changed::Weapon => "weapon",
            Changed::Model => "model",
        }
    }
}

/// In place of a characteristic, these say that a [`Change`] is to a profile's rules.
pub(crate) const ADD: &str = "add";
pub(crate) const REMOVE: &str = "remove";

/// A new value for one characteristic of the profiles with a printed name, or a rule that they
/// gain or lose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Change {
    pub of: Changed,
    pub printed: String,
    pub stat: String,
    pub value: String,
}

impl Change {
    /// Whether both are to one characteristic of one profile.
    pub fn is_of(&self, other: &Change) -> bool {
        (self.of, &self.stat) == (other.of, &other.stat)
            && same_key(&self.printed, &other.printed)
            && self.rule() == other.rule()
    }

    /// The key of the rule that it adds or removes.
    pub fn rule(&self) -> Option<String> {
        [ADD, REMOVE].contains(&&*self.stat).then(|| key(unbracketed(&self.value)))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Change { of, printed, stat, value } = self;
        write!(f, "the {} \"{printed}\" ", of.word())?;
        match &**stat {
            ADD => write!(f, "gains {value}"),
            REMOVE => write!(f, "loses {value}"),
            _ => write!(f, "has {stat} {value}"),
        }
    }
}

const CHANGES: Limit = Limit { most: 1_000, what: "changed characteristics in a ruleset" };
const IGNORED: Limit = Limit { most: 1_000, what: "ignored rules in a ruleset" };

/// Compares names by their [`key`], without making either.
fn same_key(one: &str, other: &str) -> bool {
    let [one, other] = [one, other]
        .map(|name| name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase));
    one.eq(other)
}

/// A resolved ruleset.
#[derive(Clone, Debug)]
pub struct Ruleset {
    pub(crate) game: &'static GameDoc,
    base: &'static BuiltIn,
    /// The revisions that were picked; `None` for a rule that is unknown to it.
    pub(crate) picks: Arc<BTreeMap<RuleId, Option<&'static str>>>,
    /// Whether a special rule that it doesn't pick is unknown to it, as in a sealed game.
    is_closed: bool,
    pub(crate) house: Arc<Book>,
    pub(crate) settings: BTreeMap<&'static str, String>,
    pub(crate) changes: Vec<Change>,
    pub(crate) ignored: Vec<String>,
}

impl Ruleset {
    pub fn built_in(game: &'static GameDoc, name: &str) -> Option<Ruleset> {
        let base = game.rulesets.iter().find(|it| it.name.eq_ignore_ascii_case(name))?;
        Some(Ruleset {
            game,
            base,
            picks: Arc::new(base.picks.iter().map(|&(id, name)| (id, Some(name))).collect()),
            is_closed: false,
            house: Arc::default(),
            settings: game.settings.iter().map(|it| (it.name, it.default.to_owned())).collect(),
            changes: Vec::new(),
            ignored: Vec::new(),
        })
    }

    /// Another built-in ruleset of the game, with this one's house rules and ignored names.
    pub fn rebased(&self, name: &str) -> Option<Ruleset> {
        let (house, ignored) = (self.house.clone(), self.ignored.clone());
        Some(Ruleset { house, ignored, ..Ruleset::built_in(self.game, name)? })
    }

    /// Whether another is this in every part. House rules that were read twice count as different.
    pub(crate) fn is(&self, other: &Ruleset) -> bool {
        let Ruleset { game, base, picks, is_closed, house, settings, changes, ignored } = self;
        std::ptr::eq(*game, other.game)
            && (base.name, is_closed, picks) == (other.base.name, &other.is_closed, &other.picks)
            && (settings, changes, ignored) == (&other.settings, &other.changes, &other.ignored)
            && (Arc::ptr_eq(house, &other.house) || house.is_empty() && other.house.is_empty())
    }

    /// The name of the built-in ruleset that this one extends.
    pub fn base(&self) -> &'static str {
        self.base.name
    }

    pub fn game(&self) -> &'static GameDoc {
        self.game
    }

    /// The name of the revision in force, if the rule is known to this ruleset.
    pub fn revision_name(&self, id: &str) -> Option<&'static str> {
        let rule = self.rule(id)?;
        let usual = (!self.is_closed || rule.is_house).then_some(rule.revisions[0].name);
        self.picks.get(id).filter(|_| !rule.is_house).copied().unwrap_or(usual)
    }

    /// The place of the revision in force. A core rule is in force even where an old log doesn't list it.
    pub(crate) fn revision_of(&self, rule: &Rule) -> Option<usize> {
        match self.picks.get(rule.id).filter(|_| !rule.is_house) {
            Some(Some(name)) => rule.revision(name),
            None if !self.is_closed || rule.is_house => Some(0),
            _ => (!rule.is_special()).then_some(0),
        }
    }

    /// A house rule, or else a built-in one.
    pub fn rule(&self, id: &str) -> Option<&Rule> {
        self.house.get(id).or_else(|| self.game.book().get(id))
    }

    /// Every rule, with the house rules in place of those that they replace.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        let built_in = self.game.book().rules().filter(|rule| self.house.get(rule.id).is_none());
        built_in.chain(self.house.rules())
    }

    pub fn house_rules(&self) -> &Book {
        &self.house
    }

    /// The special rule that a [`key`] means on a kind of line.
    pub(crate) fn special(&self, key: &str, on: Option<Placement>) -> Option<RuleRef> {
        let built_in = self.game.book().special(key, on);
        // A house rule that replaces one of two namesakes leaves the other.
        let is_meant =
            |own: &&Rule| built_in.is_none() || own.placement.is_none() || own.placement == on;
        match (self.house.special(key, on).filter(is_meant), built_in) {
            (None, Some(rule)) if self.house.is_empty() => Some(RuleRef::BuiltIn(rule)),
            (own, built_in) => RuleRef::find(self.game, &self.house, own.or(built_in)?.id),
        }
    }

    /// The rule of any kind that a [`key`] means.
    pub(crate) fn named(&self, key: &str) -> Option<RuleRef> {
        let any = || self.house.named(key).chain(self.game.book().named(key)).next();
        self.special(key, None).or_else(|| RuleRef::find(self.game, &self.house, any()?.id))
    }

    #[inline]
    pub(crate) fn ignores(&self, key: &str) -> bool {
        self.ignored.iter().any(|name| has_key(name, key))
    }

    /// Loads a file of house rules. The error is every mistake in it.
    pub fn add_rules(&mut self, file: &str, text: &str) -> Result<(), Vec<RuleProblem>> {
        let house = Arc::new(self.house.with_file(self.game, file, text)?);
        let new = Ruleset { house, ..self.clone() };
        let refused = refused_grant(&new).map(|(rule, why)| (Some(rule), why));
        let unread = || (!self.house.is_empty()).then(|| new.mistake_once_sealed()).flatten();
        if let Some((rule, why)) = refused.or_else(|| Some((None, unread()?))) {
            let mut own =
                rule.into_iter().chain(new.house.rules()).filter(|rule| rule.file == file);
            return Err(Vec::from_iter(own.next().map(|rule| RuleProblem::at_heading(rule, why))));
        }
        *self = new;
        Ok(())
    }

    /// This ruleset with other text for one rule, as if its file had been edited; `None` if that
    /// can't be read. For a built-in rule, the edited game stays in memory for good.
    pub fn reworded(&self, id: &str, text: &str) -> Option<Ruleset> {
        Some(match self.house.get(id) {
            Some(_) => {
                Ruleset { house: self.house.reworded(self.game, id, text)?.into(), ..self.clone() }
            }
            None => {
                Ruleset { game: Box::leak(self.game.reworded(id, text)?.into()), ..self.clone() }
            }
        })
    }

    /// This ruleset, with an edit that [`Ruleset::reworded`] has made to a rule in another.
    pub fn edited_as(&self, other: &Ruleset, id: &str) -> Ruleset {
        match other.house.get(id) {
            Some(_) => {
                Ruleset { house: self.house.with_rule_of(&other.house, id).into(), ..self.clone() }
            }
            None => Ruleset { game: other.game, ..self.clone() },
        }
    }

    /// A sealed game has its house rules as one text, in which a later file's may spoil an earlier's.
    fn mistake_once_sealed(&self) -> Option<String> {
        let lines: Vec<&str> = self.house.rules().flat_map(Rule::lines).collect();
        let mistake = Book::default().with_file(self.game, "", &lines.join("\n")).err()?.remove(0);
        let line = lines.get(mistake.line as usize - 1).unwrap_or(&"");
        Some(format!("with this file, the earlier `{line}` can't be read: {}", mistake.message))
    }

    /// The rules whose revision isn't the one in the base, by id, each with its own and that one.
    fn revised(&self) -> Vec<(RuleId, &'static str, &'static str)> {
        let revised = self.game.book().revisable().filter_map(|rule| {
            let picked = self.base.picks.iter().find(|pick| pick.0 == rule.id).map(|pick| pick.1);
            let (own, usual) =
                ((*self.picks.get(rule.id)?)?, picked.unwrap_or(rule.revisions[0].name));
            (own != usual).then_some((rule.id, own, usual))
        });
        let mut revised: Vec<_> = revised.collect();
        revised.sort_unstable();
        revised
    }

    /// A setting's value. A whole number is `.rounded_up()`.
    pub fn setting(&self, setting: &Setting) -> Inches {
        let text = self.settings.get(setting.name).map_or(setting.default, String::as_str);
        Inches::parse(text).unwrap_or_default()
    }

    /// Picks a revision. The error has no place; the caller knows it.
    pub fn revise(&mut self, id: &str, revision: &str) -> Result<(), Problem> {
        let book = self.game.book();
        let Some(rule) = book.get(id).or_else(|| book.get(&id.to_lowercase())) else {
            return Err(unknown("rule", id, book.rules().map(|rule| rule.id)));
        };
        let Some(place) = rule.revision(revision) else {
            let message = format!("{id} has no revision `{revision}`");
            let known: Vec<&str> = rule.revisions.iter().map(|known| known.name).collect();
            let help = format!("it has {}; another needs a newer Provost", known.join(", "));
            return Err(Problem::new(Place::default(), message).help(help));
        };
        self.pick(rule.id, Some(rule.revisions[place].name));
        Ok(())
    }

    pub(crate) fn pick(&mut self, id: RuleId, revision: Option<&'static str>) {
        Arc::make_mut(&mut self.picks).insert(id, revision);
    }

    /// Changes a setting. The error has no place.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Problem> {
        let names = || self.game.settings.iter().map(|it| it.name);
        let Some(name) = names().find(|it| it.eq_ignore_ascii_case(name)) else {
            return Err(unknown("setting", name, names()));
        };
        let Some(number) = Inches::parse(value).filter(|it| it.0 >= 0) else {
            let message = format!("the setting {name} takes a number from 0 up, not `{value}`");
            return Err(Problem::new(Place::default(), message));
        };
        if self.settings.get(name).is_some_and(|it| it == value) {
            return Ok(());
        }
        self.settings.insert(name, number.to_string().trim_end_matches('"').to_owned());
        Ok(())
    }

    /// Changes a characteristic of every profile with this printed name, or with `add` or `remove`
    /// in its place, their rules. The error has no place.
    pub fn change(
        &mut self,
        of: Changed,
        printed: &str,
        stat: &str,
        value: &str,
    ) -> Result<(), Problem> {
        let stats = self.game.stats(of);
        let Some(&stat) =
            stats.iter().chain(&[ADD, REMOVE]).find(|it| it.eq_ignore_ascii_case(stat))
        else {
            let message = format!("a {} has no characteristic `{stat}`", of.word());
            let help = format!("it has {}", stats.join(", "));
            return Err(Problem::new(Place::default(), message).help(help));
        };
        let is_word =
            |word: &str| word.chars().count() > 2 && word.chars().all(char::is_alphabetic);
        if stat == ADD {
            self.check_addition(value, of)?;
        } else if stat != REMOVE
            && is_word(value.trim())
            && !["none", "user", "template"].contains(&key(value).as_str())
        {
            let message = format!("`{}` is no value for {stat}", quotable(value));
            return Err(Problem::new(Place::default(), message)
                .help("write it as on a profile: 5, 4+, D3 or -"));
        }
        let [printed, stat, value] = [printed, stat, value].map(quotable);
        let change = Change { of, printed, stat, value };
        self.changes.retain(|it| !it.is_of(&change));
        CHANGES.check(self.changes.len() + 1).map_err(|it| Problem::past(Place::default(), it))?;
        self.changes.push(change);
        Ok(())
    }

    fn check_addition(&self, printed: &str, of: Changed) -> Result<(), Problem> {
        let Some(rule) = self.special(&key(unbracketed(printed)), Some(of.placement())) else {
            let names = self.rules().filter(|rule| rule.is_special()).map(|rule| &*rule.names[0]);
            return Err(unknown("rule", unbracketed(printed), names));
        };
        let brackets =
            printed.split_once('(').map_or("", |(_, rest)| rest.trim_end_matches([')', ' ']));
        if rule.body(self.game, 0).is_live() && rule.takes.read(&brackets.to_lowercase()).is_none()
        {
            let problem = Problem::new(
                Place::default(),
                format!("`{}` lacks the brackets that {} takes", quotable(printed), rule.name),
            );
            return Err(problem.help(format!("`provost rules {}` shows them", rule.id)));
        }
        Ok(())
    }

    /// Declares that a rule has no bearing on play. The error has no place.
    pub fn ignore(&mut self, name: &str) -> Result<(), Problem> {
        if !self.ignored.iter().any(|it| same_key(it, name)) {
            IGNORED
                .check(self.ignored.len() + 1)
                .map_err(|it| Problem::past(Place::default(), it))?;
            self.ignored.push(quotable(name));
        }
        Ok(())
    }

    /// Forgets every rule, before a log lists those that it was sealed with.
    pub(crate) fn close(&mut self) {
        self.is_closed = true;
        self.picks = Arc::default();
    }

    /// Whether only the special rules that it lists are known to it.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// This ruleset as a sealed game names it: the rules that are always in play, and those of `met` with clauses,
    /// each at its revision. A rule that a later build adds is then unknown to it.
    pub fn closed_over(&self, met: &[RuleId]) -> Ruleset {
        let book = self.game.book();
        let special = met
            .iter()
            .filter_map(|id| book.get(id))
            .filter(|rule| rule.body(self.game, 0).is_live());
        let all = book
            .rules()
            .filter(|rule| rule.is_always_in_play(self.game))
            .chain(special)
            .filter(|rule| self.house.get(rule.id).is_none());
        let mut picks = BTreeMap::clone(&self.picks);
        picks.extend(all.map(|rule| (rule.id, self.revision_name(rule.id))));
        Ruleset { picks: Arc::new(picks), is_closed: true, ..self.clone() }
    }

    /// This ruleset with every built-in rule known to it, and the revisions that it picks.
    pub fn opened(&self) -> Ruleset {
        let usual = self.base.picks.iter().map(|&(id, name)| (id, Some(name)));
        let picks = usual.chain(BTreeMap::clone(&self.picks)).filter(|pick| pick.1.is_some());
        Ruleset { picks: Arc::new(picks.collect()), is_closed: false, ..self.clone() }
    }

    /// Those of some built-in rules, in order of id, that have clauses and are unknown to this ruleset.
    pub fn lacking(&self, met: &[RuleId]) -> Vec<RuleId> {
        let mut known = self.picks.iter().filter(|pick| pick.1.is_some()).peekable();
        let unpicked = met.iter().filter(|&id| {
            while known.next_if(|pick| pick.0 < id).is_some() {}
            known.next_if(|pick| pick.0 == id).is_none()
        });
        let rules = unpicked.filter_map(|id| self.rule(id));
        rules
            .filter(|rule| self.revision_of(rule).is_none() && rule.body(self.game, 0).is_live())
            .map(|rule| rule.id)
            .collect()
    }

    /// The `ruleset` lines, as words, that rebuild this ruleset from its base. If it is closed, they
    /// do so in every later build too.
    pub fn lines(&self) -> Vec<Vec<String>> {
        let base = Ruleset::built_in(self.game, self.base.name).filter(|_| !self.is_closed);
        let line = |words: &[&str]| -> Vec<String> {
            ["ruleset"].iter().chain(words).map(|&word| word.to_owned()).collect()
        };
        let quoted = |text: &str| format!("\"{text}\"");
        let mut lines = Vec::new();
        if base.is_none() {
            lines.push(line(&["closed"]));
        }
        let revised = self.revised();
        for (&id, name) in self
            .picks
            .iter()
            .filter(|pick| self.is_closed || revised.iter().any(|own| own.0 == *pick.0))
        {
            lines.extend(name.map(|name| line(&["revision", id, ":", name])));
        }
        for text in self.house.rules().flat_map(Rule::sealed_lines) {
            lines.push(line(&["text", ":", &quoted(&text)]));
        }
        for (&name, value) in &self.settings {
            if base.as_ref().is_none_or(|base| base.settings.get(name) != Some(value)) {
                lines.push(line(&["setting", name, ":", value]));
            }
        }
        for Change { of, printed, stat, value } in &self.changes {
            lines.push(line(&[of.word(), &quoted(printed), stat, ":", &quoted(value)]));
        }
        lines.extend(self.ignored.iter().map(|name| line(&["ignore", ":", &quoted(name)])));
        lines
    }

    /// The keys of the dice that some rules roll for themselves, each with its rule.
    pub fn dice_keys(&self, met: &[RuleId]) -> Vec<(&Rule, &'static Key)> {
        let rules = met.iter().filter_map(|id| self.rule(id));
        rules
            .filter_map(|rule| Some((rule, rule.body(self.game, self.revision_of(rule)?).dice?)))
            .collect()
    }

    /// The house rules that another ruleset has too, but in other words.
    pub fn reworded_in<'r>(&'r self, other: &'r Ruleset) -> impl Iterator<Item = &'r Rule> {
        let differs = |own: &&Rule| other.house.get(own.id).is_some_and(|twin| !twin.reads_as(own));
        self.house.rules().filter(differs)
    }

    /// How this ruleset differs from its base, in sentences.
    pub fn differences(&self) -> Vec<String> {
        let Some(base) = Ruleset::built_in(self.game, self.base.name) else { return Vec::new() };
        let mut found = Vec::new();
        for (id, name, usual) in self.revised() {
            found.push(format!("{id} is at revision {name}, not {usual}"));
        }
        for rule in self.house.rules() {
            found.push(match rule.id.starts_with("house.") {
                true => format!("\"{}\" is a house rule", rule.name),
                false => format!("the house rule \"{}\" replaces {}", rule.name, rule.id),
            });
        }
        for (name, value) in &self.settings {
            if let Some(usual) = base.settings.get(name).filter(|usual| *usual != value) {
                found.push(format!("{name} is {value}, not {usual}"));
            }
        }
        found.extend(self.changes.iter().map(Change::to_string));
        found.extend(self.ignored.iter().map(|name| format!("\"{name}\" is ignored")));
        found
    }
}

const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];

/// Text that can stand between quotes on one line.
fn quotable(text: &str) -> String {
    let kept = |it: &char| !it.is_control() && !QUOTES.contains(it);
    text.chars().filter(kept).collect::<String>().trim().to_owned()
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Problem {
    let help = match nearest(name, known) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "`provost rules` lists them; another needs a newer Provost".to_owned(),
    };
    Problem::new(Place::default(), format!("there is no {what} `{name}`")).help(help)
}
