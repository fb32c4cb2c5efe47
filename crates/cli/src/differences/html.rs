//! A page with both rulesets side by side, for one example of each group.

use std::collections::BTreeMap;

use provost_audit::{Difference, Differing, Distribution, Game};
use provost_engine::study::{Class, Focus};
use provost_report::{DiffPage, Example, OddsTable};

use super::{Against, Compared, Summary, chances, detail, words};
use crate::histogram::method;
use crate::spool::Spool;
use crate::terminal::{Failure, name};

const MOST_FAULTS: usize = 20;

pub struct Html {
    file: Spool,
    /// The first game of each class and blame.
    examples: BTreeMap<(Class, String), Compared>,
    /// Why each of the first few logs that weren't compared wasn't.
    faults: Vec<String>,
}

impl Html {
    pub fn new(file: Spool) -> Html {
        Html { file, examples: BTreeMap::new(), faults: Vec::new() }
    }

    pub fn add(&mut self, compared: Compared) {
        if let Some(difference) = compared.difference().filter(|it| it.action.is_some()) {
            let group = (difference.class, words::blame(&difference.blame));
            self.examples.entry(group).or_insert(compared);
        } else if let (Err(why), ..MOST_FAULTS) = (&compared.result, self.faults.len()) {
            self.faults.push(format!("{}: {why}", name(&compared.path)));
        }
    }

    pub fn finish(self, against: &Against, summary: &Summary) -> Result<(), Failure> {
        let examples = summary.groups().into_iter().filter_map(|(key, group)| {
            let example = example(against, self.examples.get(key)?)?;
            Some(Example { games: group.games, place: group.place.clone(), ..example })
        });
        let examples: Vec<Example> = examples.collect();
        let mut remarks = summary.remarks();
        let mut title = summary.title.clone();
        if let ([only], true) = (&examples[..], summary.is_of_one_log()) {
            title = only.sides.join(" → ");
            // Its score is told beside its difference.
            remarks.clear();
        }
        let more = [("warnings:", summary.warnings()), ("these weren't compared:", self.faults)];
        remarks.extend(
            more.into_iter().filter(|it| !it.1.is_empty()).map(|it| (it.0.to_owned(), it.1)),
        );
        let page = DiffPage { title, totals: summary.totals(), remarks, examples };
        self.file.finish(&page.html(), "")
    }
}

fn example(against: &Against, compared: &Compared) -> Option<Example> {
    let difference = compared.difference()?;
    let action = difference.action.as_ref()?;
    let steps = action.lined_up().into_iter();
    let odds = compared.game.as_ref().map(|game| odds(against, game, difference, action));
    Some(Example {
        class: compared.class(),
        blame: words::blame(&difference.blame),
        sides: compared.sides.clone(),
        parting: words::both_partings(action),
        excerpt: compared.excerpt.clone(),
        steps: steps.map(|(side, it)| (side, words::step(it), it.rule.to_string())).collect(),
        odds: odds.unwrap_or_default(),
        consequences: detail::consequences(difference, action, &compared.sides),
        ..Example::default()
    })
}

/// What the new rules could make of the dice as rolled, and the action before any was.
fn odds(
    against: &Against,
    game: &Game,
    difference: &Difference,
    action: &Differing,
) -> Vec<Result<(String, OddsTable), String>> {
    let Against::Rules { from, to } = against else { return Vec::new() };
    let Ok(game) = crate::disk::judged_by(game.clone(), from.as_ref().map(|it| &it.1)) else {
        return Vec::new();
    };
    let (focus, target) = (Focus::on(Some(action.old.line)), action.target.as_deref());
    let column = |side: &str, odds: &Distribution| format!("{side} ({})", method(odds));
    let mut tables = Vec::new();
    if difference.class == Class::Undetermined {
        // Among many logs, odds are put off until the examples are known.
        let weighed = || game.diff(&to.1, Focus { odds: true, ..focus }).ok()?.action?.odds;
        tables.extend(action.odds.clone().or_else(weighed).map(|odds| {
            let odds = odds?;
            let table =
                chances::table(&[(column("Now", &odds), &odds)], target, action.happened.as_ref());
            Ok(("Odds under the new rules, keeping the pools that still fit".to_owned(), table))
        }));
    }
    if let [Ok(old), Ok(new)] = [game.ruleset(), &to.1].map(|rules| game.odds(rules, focus))
        && old.barred.is_empty()
        && new.barred.is_empty()
        && old.distribution.outcomes.len().max(new.distribution.outcomes.len()) > 1
    {
        let columns = [("Was", &old), ("Now", &new)]
            .map(|(side, it)| (column(side, &it.distribution), &it.distribution));
        let caption = match old.happened {
            Some(_) => "Odds under each, with every die rolled afresh",
            None => "Odds under each, for the dice that the log lacks",
        };
        tables.push(Ok((
            caption.to_owned(),
            chances::table(&columns, target, old.happened.as_ref()),
        )));
    }
    tables
}
