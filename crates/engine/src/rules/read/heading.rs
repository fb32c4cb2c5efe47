//! The lines of a rule that an index needs: its names, its brackets, its revisions and its counters.

use std::borrow::Cow;
use std::sync::OnceLock;

use provost_log::Limit;
use provost_log::limits::NAME_BYTES;

use super::file::{Origin, after, game_on, unquoted};
use super::words::{self, Kind, QUOTES, Words, uncommented};
use super::{Read, RuleProblem};
use crate::problem::nearest;
use crate::rule::{key, slug, unbracketed};
use crate::rules::interned;
use crate::rules::limits::{COUNTERS, LINE_BYTES, NAMES, REVISIONS};
use crate::rules::rule::{Placement, Revision, Rule, RuleKind};
use crate::rules::takes::Takes;
use crate::rules::terms::Duration;
use crate::rules::tree::Counter;

/// The words that start such a line.
pub(super) const KEYWORDS: [&str; 12] = [
    "about:",
    "source:",
    "faction:",
    "trait of:",
    "also:",
    "id:",
    "replaces:",
    "on:",
    "X is",
    "revision",
    "counter",
    "mark",
];

/// The name of a house rule's only revision.
const HOUSE: &str = "house";

/// What the lines above a file's first rule give all its rules.
#[derive(Default)]
pub(super) struct Defaults {
    source: String,
    revision: Option<&'static str>,
    faction: Option<String>,
}

impl Defaults {
    pub fn read(origin: &Origin, text: &str, problems: &mut Vec<RuleProblem>) -> Defaults {
        let mut defaults = Defaults::default();
        for (line, number) in
            text.lines().map(uncommented).zip(1..).filter(|line| !line.0.is_empty())
        {
            if let Some(source) = after(line, "source:") {
                defaults.source = source.to_owned();
            } else if let Some(name) =
                after(line, "revision:").filter(|_| origin.built_in.is_none())
            {
                defaults.revision = Some(interned::name(name));
            } else if let Some(name) = after(line, "faction:").filter(|_| origin.built_in.is_none())
            {
                defaults.faction = Some(key(name));
            } else if let Some(name) = game_on(line) {
                if let Some(game) = origin.built_in.filter(|game| !name.starts_with(game.name)) {
                    let message =
                        format!("these rules are for `{name}`, and the game is {}", game.name);
                    problems.push(RuleProblem::on(number, message));
                }
            } else {
                let problem = RuleProblem::on(number, "this line is above the first rule");
                problems
                    .push(problem.help("start a rule with a line such as `rule \"Hatred (X)\"`"));
            }
        }
        defaults
    }
}

/// The keyword that a line starts with, and the rest of it.
fn keyword_of(line: &str) -> Option<(&'static str, &str)> {
    let initial = line.bytes().next()?;
    let mut likely =
        KEYWORDS.into_iter().filter(|word| word.as_bytes()[0].eq_ignore_ascii_case(&initial));
    likely.find_map(|word| Some((word, after(line, word)?)))
}

fn within(limit: Limit, count: usize, line: u32) -> Read<()> {
    limit.check(count).map_err(|limit| RuleProblem::on(line, limit.to_string()))
}

pub(super) fn read(
    origin: &Origin,
    defaults: &Defaults,
    (kind, name, line): (RuleKind, &str, u32),
    text: Cow<'static, str>,
    problems: &mut Vec<RuleProblem>,
) -> Option<Rule> {
    if key(unbracketed(name)).is_empty() {
        problems.push(RuleProblem::on(line, "a rule needs a name, as in `rule \"Hatred (X)\"`"));
        return None;
    }
    within(NAME_BYTES, name.len(), line).map_err(|problem| problems.push(problem)).ok()?;
    let has_x = name.split_once('(').is_some_and(|(_, brackets)| brackets.starts_with(['X', 'x']));
    let mut rule = Rule {
        id: "",
        name: name.to_owned(),
        names: vec![unbracketed(name).to_owned()],
        summary: String::new(),
        source: defaults.source.clone(),
        kind,
        placement: None,
        faction: defaults.faction.clone(),
        is_a_trait: false,
        revisions: Vec::new(),
        tests: Vec::new(),
        is_house: origin.built_in.is_some(),
        file: origin.file.clone(),
        line,
        takes: if has_x { Takes::Number(None) } else { Takes::Nothing },
        counters: Vec::new(),
        text: Cow::Borrowed(""),
    };
    let mut says_x = has_x;
    let mut clause_above: Option<&str> = None;
    for (whole, number) in text.lines().zip(line..).skip(1) {
        let keyword = keyword_of(whole.trim_start()).map(|found| found.0);
        // A clause's next line may start with `X is` too.
        let goes_on = |above: &str| {
            [",", ":", " and", " or"].iter().any(|end| uncommented(above).ends_with(end))
        };
        let is_in_a_clause = keyword == Some("X is") && clause_above.is_some_and(goes_on);
        clause_above = (keyword.is_none() || is_in_a_clause).then_some(whole);
        if is_in_a_clause || keyword.is_none() && whole.len() <= LINE_BYTES.most {
            continue;
        }
        says_x |= keyword == Some("X is");
        problems.extend(read_line(origin, &mut rule, whole, number).err());
    }
    if rule.name.contains('(') && !says_x {
        let problem = RuleProblem::on(line, "a rule's heading has X in its brackets");
        problems.push(problem.help("write `(X)` or `(X+)` here, and the number on each profile"));
    }
    let same = |game: &crate::GameDoc| {
        let mut named = game.book().named(&key(&rule.names[0])).filter(|old| !old.is_keeping());
        let is_placed = |old: &Rule| rule.placement.is_none() || old.placement == rule.placement;
        // A core rule is added to, since its procedure stays.
        named
            .find(|old| old.kind == kind && kind != RuleKind::Core && is_placed(old))
            .map(|old| old.id)
    };
    if rule.id.is_empty() {
        let own = || interned::name(&[origin.prefix, ".", &slug(&rule.names[0])].concat());
        rule.id = origin.built_in.and_then(same).unwrap_or_else(own);
    }
    if let Some(old) = origin.built_in.and_then(|game| game.book().get(rule.id)) {
        rule.placement = old.placement;
        if rule.faction.is_none() {
            (rule.faction, rule.is_a_trait) = (old.faction.clone(), old.is_a_trait);
        }
        let others = old.names.iter().filter(|name| key(name) != key(&rule.names[0]));
        rule.names.extend(others.cloned().collect::<Vec<_>>());
    }
    if rule.revisions.is_empty() {
        rule.revisions.push(revision(defaults.revision.unwrap_or(HOUSE), ""));
    }
    Some(Rule { text, ..rule })
}

fn revision(name: &'static str, note: &str) -> Revision {
    Revision { name, note: note.to_owned(), body: OnceLock::new() }
}

fn read_line(origin: &Origin, rule: &mut Rule, whole: &str, number: u32) -> Read<()> {
    let line = uncommented(whole);
    within(LINE_BYTES, line.len(), number)?;
    let Some((keyword, rest)) = keyword_of(line) else {
        return Ok(());
    };
    let problem = |message: &str| Err(RuleProblem::on(number, message));
    match keyword {
        "about:" => rule.summary = rest.to_owned(),
        "source:" => rule.source = rest.to_owned(),
        "faction:" | "trait of:" if key(rest).is_empty() => {
            return problem("name the faction, in quotes");
        }
        "faction:" | "trait of:" => {
            (rule.faction, rule.is_a_trait) = (Some(key(rest)), keyword == "trait of:")
        }
        "also:" => {
            let pieces: Vec<&str> = match rest.contains(QUOTES) {
                true => rest.split(QUOTES).skip(1).step_by(2).collect(),
                false => rest.split(',').collect(),
            };
            let names = pieces.into_iter().map(unbracketed).filter(|name| !key(name).is_empty());
            rule.names.extend(names.map(str::to_owned));
            within(NAMES, rule.names.len(), number)?;
        }
        "id:" if rule.is_house => return problem("a house rule's id comes from its name"),
        "id:" => rule.id = interned::name(&format!("{}.{rest}", origin.prefix)),
        "replaces:" => rule.id = replaced(origin, rule.kind, unquoted(rest), number)?,
        "on:" => {
            rule.placement = Some(match &*key(rest) {
                "weapons" | "weapon" => Placement::Weapons,
                "models" | "model" => Placement::Models,
                _ => return problem("write `on: weapons` or `on: models`"),
            });
        }
        "revision" if rule.is_house => return problem("a house rule has no revisions"),
        "revision" => {
            let (name, note) = rest.split_once(':').unwrap_or((rest, ""));
            rule.revisions.push(revision(interned::name(name.trim()), note.trim()));
            within(REVISIONS, rule.revisions.len(), number)?;
        }
        _ => {
            let mut tokens = Vec::new();
            words::split(whole, number, &mut tokens)?;
            let words = &mut Words::new(&tokens);
            words.eat(keyword);
            match keyword {
                "X is" => rule.takes = takes(words)?,
                _ => rule.counters.push(counter(words, keyword == "mark")?),
            }
            words.end()?;
            within(COUNTERS, rule.counters.len(), number)?;
        }
    }
    Ok(())
}

fn replaced(origin: &Origin, kind: RuleKind, name: &str, line: u32) -> Read<&'static str> {
    let book = origin
        .built_in
        .ok_or_else(|| RuleProblem::on(line, "only a house rule replaces another"))?
        .book();
    let found =
        book.get(&name.to_lowercase()).or_else(|| book.named(&key(unbracketed(name))).next());
    match found.filter(|old| !old.is_keeping()) {
        Some(old) if old.kind == kind => Ok(old.id),
        Some(old) => {
            let heading = ["rule", "core rule", "mission"][old.kind as usize];
            Err(RuleProblem::on(line, format!("only a `{heading}` can replace {}", old.id)))
        }
        None => {
            let problem = RuleProblem::on(line, format!("there is no rule `{name}`"));
            Err(match nearest(name, book.rules().map(|rule| rule.id)) {
                Some(near) => problem.help(format!("did you mean `{near}`?")),
                None => problem.help("`provost rules` lists them"),
            })
        }
    }
}

fn takes(words: &mut Words) -> Read<Takes> {
    let bare = |words: &mut Words| {
        if !words.eat_kind(Kind::Comma) {
            return Ok(None);
        }
        let number = words.number().ok_or_else(|| words.expected("a number"))?;
        words.eat_kind(Kind::OrMore);
        if words.eat("if left out") {
            Ok(Some(number))
        } else {
            Err(words.expected("`if left out`"))
        }
    };
    if words.eat_any(&["a number", "a score"]) {
        Ok(Takes::Number(bare(words)?))
    } else if words.eat("dice") {
        Ok(Takes::Dice(bare(words)?))
    } else if words.eat("a name") {
        Ok(Takes::Names)
    } else if words.eat("any text") {
        Ok(Takes::Text)
    } else if words.eat("one of") {
        Ok(Takes::Words(choices(words)?, words.eat("or left out")))
    } else {
        Err(words.expected("`a number`, `dice`, `a name`, `one of` or `any text`"))
    }
}

/// A list of words in quotes, as keys.
pub(super) fn choices(words: &mut Words) -> Read<Vec<String>> {
    const MOST: usize = 30;
    let mut all = Vec::new();
    loop {
        all.push(key(words
            .take_kind(Kind::Name)
            .ok_or_else(|| words.expected("a word in quotes"))?));
        if all.len() > MOST {
            return Err(
                words.problem_since(words.at - 1, format!("a list has at most {MOST} words"))
            );
        }
        words.eat_kind(Kind::Comma);
        let mut ahead = *words;
        ahead.eat("or");
        if ahead.peek().is_none_or(|token| token.kind != Kind::Name) {
            return Ok(all);
        }
        *words = ahead;
    }
}

fn counter(words: &mut Words, is_mark: bool) -> Read<Counter> {
    let name = words.take_kind(Kind::Word).or_else(|| words.take_kind(Kind::Name));
    let name = key(name.ok_or_else(|| words.expected("a name of one word"))?);
    let mut counter = Counter { name, is_mark, lasts: Duration::Battle, start: Some(0) };
    loop {
        words.eat_kind(Kind::Comma);
        if !is_mark && words.eat("starts at") {
            counter.start = match words.number() {
                None if !words.eat("X") => return Err(words.expected("a number or X")),
                number => number,
            };
        } else if words.eat("lasts") {
            counter.lasts = duration(words).ok_or_else(|| words.expected(DURATIONS))?;
        } else {
            return Ok(counter);
        }
    }
}

pub(super) const DURATIONS: &str = "`the action`, `the phase`, `the turn`, `two turns`, \
    `until its next turn`, `the round` or `the battle`";

pub(super) fn duration(words: &mut Words) -> Option<Duration> {
    let mut ahead = *words;
    if ahead.eat_any(&["until its next turn", "until the start of its next turn"]) {
        *words = ahead;
        return Some(Duration::UntilOwnTurn);
    }
    ahead.eat_any(&["for the rest of", "for", "until the end of"]);
    ahead.eat("this");
    let lasts = ahead.pick(&[
        (&["action", "attack"], Duration::Action),
        (&["phase"], Duration::Phase),
        (&["two turns", "next turn"], Duration::TwoTurns),
        (&["round", "battle turn"], Duration::Round),
        (&["turn"], Duration::Turn),
        (&["battle", "game"], Duration::Battle),
    ])?;
    *words = ahead;
    Some(lasts)
}
