//! A page with each change, an example of each class that it brings about, and every game that it affects.

use std::collections::BTreeMap;
use std::rc::Rc;

use provost_audit::{Differing, Distribution, Game};
use provost_engine::Ruleset;
use provost_engine::study::{Class, Focus};
use provost_report::{AffectedGame, ChangeAccount, DiffPage, Example, OddsTable};

use super::changes::{ChangeKey, Group, Tally, key_of};
use super::{Compared, Summary, chances, detail, words};
use crate::histogram::method;
use crate::spool::Spool;
use crate::summary::count;
use crate::terminal::{Failure, name};

const MOST_FAULTS: usize = 20;
/// Only the first so many examples have odds, each of which may take a tenth of a second.
const MOST_WITH_ODDS: usize = 12;
const ODDS_WORK: usize = 200_000;

pub struct Html {
    file: Spool,
    /// The first game of each of the summary's groups, and of each change and class.
    of_groups: BTreeMap<(Class, String), Rc<Compared>>,
    of_changes: BTreeMap<(ChangeKey, Class), Rc<Compared>>,
    games: Vec<AffectedGame>,
    /// Why each of the first few logs that weren't compared wasn't.
    faults: Vec<String>,
    with_odds: usize,
}

impl Html {
    pub fn new(file: Spool) -> Html {
        let (of_groups, of_changes, games, faults, with_odds) = Default::default();
        Html { file, of_groups, of_changes, games, faults, with_odds }
    }

    pub fn add(&mut self, compared: Compared) {
        let compared = Rc::new(compared);
        if let (Err(why), ..MOST_FAULTS) = (&compared.result, self.faults.len()) {
            self.faults.push(format!("{}: {why}", name(&compared.path)));
        }
        self.games.extend(affected(&compared));
        let Some(difference) = compared.difference() else { return };
        if let Some(group) = Summary::group_of(difference) {
            self.of_groups.entry(group).or_insert_with(|| compared.clone());
        }
        for change in &difference.changes {
            for (class, _) in &change.examples {
                self.of_changes.entry((key_of(change), *class)).or_insert_with(|| compared.clone());
            }
        }
    }

    pub fn finish(mut self, summary: &Summary) -> Result<(), Failure> {
        let all = &summary.changes;
        let account = |tally: &Tally| ChangeAccount {
            title: tally.title(),
            notes: tally.notes.clone(),
            clauses: tally.clauses.clone(),
            reach: format!("{}: {}", all.reach(tally), tally.counts()),
            size: all.size_of(tally),
            caveats: tally.caveats(),
            examples: (tally.groups().into_iter())
                .filter_map(|(class, group)| self.of_change(tally, class, group))
                .collect(),
        };
        let changes = all.each().into_iter().chain(all.whole()).map(account).collect();
        let groups = summary.groups().into_iter();
        let examples = groups.filter_map(|(key, group)| self.of_group(key, group)).collect();
        let mut remarks = summary.remarks();
        let more = [("warnings:", summary.warnings()), ("these weren't compared:", self.faults)];
        let more = more.into_iter().filter(|(_, lines)| !lines.is_empty());
        remarks.extend(more.map(|(heading, lines)| (heading.to_owned(), lines)));
        let page = DiffPage {
            title: summary.title.clone(),
            totals: summary.totals(),
            changes,
            played: all.played(),
            per: all.per(),
            examples,
            remarks,
            games: if summary.is_of_one_log() { Vec::new() } else { self.games },
        };
        self.file.finish(&page.html(), "")
    }

    fn of_change(&mut self, tally: &Tally, class: Class, group: &Group) -> Option<Example> {
        let key = tally.key.clone()?;
        let compared = self.of_changes.get(&(key.clone(), class))?.clone();
        let difference = compared.difference()?;
        let change = difference.changes.iter().find(|change| key_of(change) == key)?;
        let (_, action) = change.examples.iter().find(|example| example.0 == class)?;
        let mut example = self.example(&compared, (class, action), change.rules.as_ref(), group);
        // The score is carried forward only under all the changes, from the game's first difference.
        let is_alone = difference.changes.iter().filter(|own| own.touched() > 0).count() == 1;
        if is_alone && difference.action.as_ref().is_some_and(|own| own.old.line == action.old.line)
        {
            example.consequences.push(("score", words::score(difference)));
        }
        let heading =
            format!("{} in {}", count(group.actions, "action"), count(group.games, "game"));
        Some(Example { blame: tally.title(), heading, ..example })
    }

    fn of_group(&mut self, key: &(Class, String), group: &Group) -> Option<Example> {
        let compared = self.of_groups.get(key)?.clone();
        let difference = compared.difference()?;
        let action = (key.0, difference.action.as_ref()?);
        let mut example = self.example(&compared, action, compared.new_rules.as_ref(), group);
        example.consequences.push(("score", words::score(difference)));
        let (blame, parting) = (key.1.clone(), words::both_partings(difference.shown()?));
        let heading = format!("{}: {blame}", count(group.games, "game"));
        Some(Example { blame, heading, parting, ..example })
    }

    fn example(
        &mut self,
        compared: &Compared,
        (class, action): (Class, &Differing),
        rules: Option<&Ruleset>,
        group: &Group,
    ) -> Example {
        let steps = action.lined_up().into_iter();
        let rules = compared.game.as_ref().zip(rules).filter(|_| self.with_odds < MOST_WITH_ODDS);
        self.with_odds += 1;
        Example {
            class: class.to_string(),
            games: group.games,
            place: group.place.clone(),
            sides: compared.sides.clone(),
            parting: words::both_partings(action),
            excerpt: compared.excerpt(action.old.line),
            steps: steps
                .map(|(side, step)| (side, words::step(step), step.rule.to_string()))
                .collect(),
            odds: rules.map_or_else(Vec::new, |(game, rules)| odds(game, rules, class, action)),
            consequences: detail::tables(class, action, &compared.sides),
            ..Example::default()
        }
    }
}

fn affected(compared: &Compared) -> Option<AffectedGame> {
    let difference = compared.difference()?;
    let size = difference.size.as_ref();
    let touched = size.map_or(0, |size| size.touched).max(difference.actions.len());
    let line = difference.action.as_ref().map(|action| format!(":{}", action.old.line));
    let through = match &difference.changes[..] {
        [] => difference.blame.iter().map(|blame| blame.name.clone()).collect(),
        [_] => Vec::new(),
        all => all.iter().filter(|own| own.touched() > 0).map(|own| own.name.clone()).collect(),
    };
    (touched > 0).then(|| AffectedGame {
        place: name(&compared.path) + &line.unwrap_or_default(),
        class: compared.class(),
        actions: words::counts(words::by_class(&difference.actions).into_iter(), touched),
        through,
        figures: size.map(|size| size.total),
    })
}

/// What the new rules could make of the dice as rolled, and the action before any was.
fn odds(
    game: &Game,
    to: &Ruleset,
    class: Class,
    action: &Differing,
) -> Vec<Result<(String, OddsTable), String>> {
    let focus = Focus { odds_work: Some(ODDS_WORK), ..Focus::on(Some(action.old.line)) };
    let target = action.target.as_deref();
    let column = |side: &str, odds: &Distribution| format!("{side} ({})", method(odds));
    let mut tables = Vec::new();
    if class == Class::Undetermined {
        // Among many logs, odds are put off until the examples are known.
        let weighed = || game.diff(to, Focus { odds: true, ..focus }).ok()?.action?.odds;
        tables.extend(action.odds.clone().or_else(weighed).map(|odds| {
            let odds = odds?;
            let table =
                chances::table(&[(column("Now", &odds), &odds)], target, action.happened.as_ref());
            Ok(("Odds under the new rules, keeping the pools that still fit".to_owned(), table))
        }));
    }
    if let [Ok(old), Ok(new)] = [game.ruleset(), to].map(|rules| game.odds(rules, focus))
        && old.barred.is_empty()
        && new.barred.is_empty()
        && old.distribution.outcomes.len().max(new.distribution.outcomes.len()) > 1
    {
        let columns = [("Was", &old), ("Now", &new)]
            .map(|(side, own)| (column(side, &own.distribution), &own.distribution));
        let caption = match old.happened {
            Some(_) => "Odds under each, with every die rolled afresh",
            None => "Odds under each, for the dice that the log lacks",
        };
        let table = chances::table(&columns, target, old.happened.as_ref());
        tables.push(Ok((caption.to_owned(), table)));
    }
    tables
}
