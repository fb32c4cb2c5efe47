//! The `ruleset` lines of a log.

use provost_log::{Kind, Log};

use crate::phrase::unquoted;
use crate::problem::{MOST_PROBLEMS, Place, Problem};
use crate::ruleset::{Changed, Ruleset};

/// The log's own ruleset: `base`, as changed by its `ruleset` lines.
pub fn ruleset_of(log: &Log, mut base: Ruleset) -> Result<Ruleset, Vec<Problem>> {
    let lines: Vec<(u32, Vec<&str>)> = log
        .events()
        .filter(|event| matches!(event.kind, Kind::Setup | Kind::Embedded))
        .filter_map(|event| {
            let (&first, rest) = event.words.split_first()?;
            let words = || rest.iter().map(|&word| unquoted(log.text(word))).collect();
            log.text(first).eq_ignore_ascii_case("ruleset").then(|| (event.line, words()))
        })
        .collect();
    if lines.iter().any(|(_, words)| matches!(words[..], [it] if it.eq_ignore_ascii_case("closed")))
    {
        base.close();
    }
    let problems: Vec<Problem> = lines
        .iter()
        .filter_map(|(line, words)| {
            let problem = apply(&mut base, words).err()?;
            Some(Problem { place: Place::line(*line), ..problem })
        })
        .take(MOST_PROBLEMS)
        .collect();
    if problems.is_empty() { Ok(base) } else { Err(problems) }
}

fn apply(ruleset: &mut Ruleset, words: &[&str]) -> Result<(), Problem> {
    let first = words.first().map(|it| it.to_lowercase()).unwrap_or_default();
    match (first.as_str(), words.get(1..).unwrap_or_default()) {
        ("closed", []) => Ok(()),
        ("revision", [id, ":", name]) => ruleset.revise(id, name),
        ("setting", [name, ":", value]) => ruleset.set(name, value),
        ("weapon", [name, stat, ":", value]) => ruleset.change(Changed::Weapon, name, stat, value),
        ("model", [name, stat, ":", value]) => ruleset.change(Changed::Model, name, stat, value),
        ("ignore", [":", names @ ..]) => {
            names.split(|word| *word == ",").for_each(|name| ruleset.ignore(&name.join(" ")));
            Ok(())
        }
        _ => Err(Problem::new(Place::default(), "this `ruleset` line can't be read").help(
            "write `ruleset revision ID: NAME`, `ruleset setting NAME: VALUE`, \
             `ruleset weapon \"NAME\" STAT: VALUE` or `ruleset ignore: NAME`",
        )),
    }
}
