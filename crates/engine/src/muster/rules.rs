//! The `ruleset` lines of a log.

use crate::rules::RuleProblem;
use provost_log::{Log, Word};

use crate::lexicon::fold;
use crate::phrase::unquoted;
use crate::problem::{MOST_PROBLEMS, Place, Problem};
use crate::replay::Content;
use crate::ruleset::{Changed, Ruleset};

/// The log's own ruleset: `base`, as changed by its `ruleset` lines.
pub fn ruleset_of(log: &Log, base: Ruleset) -> Result<Ruleset, Vec<Problem>> {
    let (shelf, lines) = (&base.game.shelf, Content::of(log, log.set_up_lines("ruleset")));
    shelf.ruleset(lines, base, |base| resolve(log, base))
}

fn resolve(log: &Log, mut base: Ruleset) -> Result<Ruleset, Vec<Problem>> {
    let lines = || log.set_up_lines("ruleset");
    let text = |word: &Word| unquoted(log.text(*word));
    if lines().any(|it| matches!(it.words, [_, last] if text(last).eq_ignore_ascii_case("closed")))
    {
        base.close();
    }
    let is_text = |words: &[Word]| matches!(words, [_, first, ..] if text(first).eq_ignore_ascii_case("text"));
    let (places, house): (Vec<u32>, Vec<&str>) = lines()
        .filter(|event| is_text(event.words))
        .map(|event| {
            (event.line, event.words.get(3).filter(|_| event.words.len() == 4).map_or("", text))
        })
        .unzip();
    if !house.is_empty() {
        let placed = |problem: RuleProblem| {
            let line = places.get(problem.line as usize - 1).copied().unwrap_or(places[0]);
            Problem { place: Place::line(line), message: problem.message, help: problem.help }
        };
        base.add_rules("this log", &house.join("\n").replace('`', "\""))
            .map_err(|all| all.into_iter().map(placed).collect::<Vec<_>>())?;
    }
    let mut words = Vec::new();
    let problems: Vec<Problem> = lines()
        .filter_map(|event| {
            words.clear();
            words.extend(event.words[1..].iter().map(text));
            let problem = apply(&mut base, &words).err()?;
            Some(Problem { place: Place::line(event.line), ..problem })
        })
        .take(MOST_PROBLEMS)
        .collect();
    if problems.is_empty() { Ok(base) } else { Err(problems) }
}

fn apply(ruleset: &mut Ruleset, words: &[&str]) -> Result<(), Problem> {
    let first = fold(words.first().unwrap_or(&""));
    match (&*first, words.get(1..).unwrap_or_default()) {
        ("closed", []) | ("text", [":", _]) => Ok(()),
        ("revision", [id, ":", name]) => ruleset.revise(id, name),
        ("setting", [name, ":", value]) => ruleset.set(name, value),
        ("weapon", [name, stat, ":", value]) => ruleset.change(Changed::Weapon, name, stat, value),
        ("model", [name, stat, ":", value]) => ruleset.change(Changed::Model, name, stat, value),
        ("ignore", [":", names @ ..]) => {
            names.split(|word| *word == ",").try_for_each(|name| ruleset.ignore(&name.join(" ")))
        }
        _ => Err(Problem::new(Place::default(), "this `ruleset` line can't be read").help(
            "write `ruleset revision ID: NAME`, `ruleset setting NAME: VALUE`, \
             `ruleset weapon \"NAME\" STAT: VALUE` or `ruleset ignore: NAME`",
        )),
    }
}
