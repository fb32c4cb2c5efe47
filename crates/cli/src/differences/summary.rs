//! How a corpus differs: what each change does, or else its games by blamed rule and class.

use std::collections::{BTreeMap, BTreeSet};

use provost_audit::Difference;
use provost_engine::study::{Class, Ending};

use super::changes::{Changes, Group};
use super::{Against, Compared, Standing, account, words};
use crate::render::Style;
use crate::summary::count;
use crate::terminal::{Page, harmless, name};

/// So many fit on one screen.
const MOST_GROUPS: usize = 6;
const MOST_NAMES: usize = 10;

#[derive(Default)]
pub struct Summary {
    pub title: String,
    classes: BTreeMap<String, usize>,
    pub(super) changes: Changes,
    /// The games that no one change accounts for, by class and blame.
    groups: BTreeMap<(Class, String), Group>,
    /// Among the games past `route`, what becomes of the score.
    scores: BTreeMap<&'static str, usize>,
    /// The first few games that the baseline lacks, and how many there are.
    new: (Vec<String>, usize),
    /// The places in the baseline that were read.
    listed: BTreeSet<u64>,
    /// Its games that weren't among the logs.
    gone: Vec<String>,
    compared: usize,
    /// Those that keep another edition than the file extends.
    of_other_editions: usize,
    /// What the sides are called in the last log.
    last_title: String,
    warnings: BTreeMap<String, usize>,
}

impl Summary {
    pub fn new(against: &Against) -> Summary {
        let [old, new] = against.sides("each log's own rules");
        Summary { title: harmless(&format!("{old} → {new}")), ..Summary::default() }
    }

    pub fn add(&mut self, compared: &Compared) {
        *self.classes.entry(compared.class()).or_default() += 1;
        self.listed.extend(compared.listed_at);
        self.last_title = harmless(&compared.sides.join(" → "));
        if let Ok(Standing::New(why)) = &compared.result {
            self.new.1 += 1;
            self.new.0.extend(
                (self.new.1 <= MOST_NAMES).then(|| format!("{}: {why}", name(&compared.path))),
            );
        }
        let Some(difference) = compared.difference() else { return };
        self.compared += 1;
        difference
            .warnings
            .iter()
            .for_each(|it| *self.warnings.entry(it.clone()).or_default() += 1);
        self.of_other_editions += usize::from(compared.keeps_its_edition);
        self.changes.add(&name(&compared.path), difference);
        let Some(action) = &difference.action else { return };
        if let Some(key) = Summary::group_of(difference) {
            let group = self.groups.entry(key).or_default();
            if group.games == 0 {
                group.place = format!("{}:{}", name(&compared.path), action.old.line);
                group.headline = harmless(&words::headline(compared).unwrap_or_default());
            }
            group.games += 1;
        }
        let score = match (&difference.ending, difference.changes_the_winner()) {
            _ if difference.class == Class::Route => return,
            (Ending::Changed(_), Some(true)) => "changes, with the winner,",
            (Ending::Changed(_), _) => "changes, but not the winner,",
            (Ending::Unchanged, _) => "is unchanged",
            (Ending::Unscored, _) => "isn't logged",
            (Ending::Unknown { .. }, _) => "can't be known",
        };
        *self.scores.entry(score).or_default() += 1;
    }

    /// The group of a game whose class no change gives it alone, as against a baseline.
    pub fn group_of(difference: &Difference) -> Option<(Class, String)> {
        let (line, least) =
            (difference.action.as_ref()?.old.line, difference.class.min(Class::Outcome));
        let mut alone = difference.changes.iter().flat_map(|change| &change.actions);
        (!alone.any(|&(own, class)| own == line && class >= least))
            .then(|| (difference.class, words::blame(&difference.blame)))
    }

    /// `is_whole` says that the logs were meant to be all those of the baseline.
    pub fn close(&mut self, against: &Against, is_whole: bool) {
        if self.is_of_one_log() && self.compared == 1 {
            self.title.clone_from(&self.last_title);
        }
        if let (Against::Baseline { index, .. }, true) = (against, is_whole) {
            let unread = index.listings().filter(|it| !self.listed.contains(&it.bytes.start));
            self.gone = unread.map(|it| it.name.clone()).collect();
            self.gone.sort();
        }
    }

    /// Only what holds of every game, since a changed profile needn't be in each.
    pub fn warnings(&self) -> Vec<String> {
        let of_all = self.warnings.iter().filter(|(_, games)| **games == self.compared);
        let editions = (self.of_other_editions > 0).then(|| {
            format!(
                "the file extends another edition than that of {}, and changes only what it names; \
                 to change the edition too, give the old one with --from",
                count(self.of_other_editions, "log")
            )
        });
        of_all.map(|(warning, _)| warning.clone()).chain(editions).collect()
    }

    pub fn all_were_skipped(&self) -> bool {
        self.classes.keys().all(|class| class == "skipped")
    }

    pub fn is_of_one_log(&self) -> bool {
        self.classes.values().sum::<usize>() == 1
    }

    pub fn totals(&self) -> String {
        let mut classes: Vec<(&String, &usize)> = self.classes.iter().collect();
        classes.sort_by_key(|it| std::cmp::Reverse(it.1));
        let each = classes.iter().map(|(class, games)| match class.as_str() {
            "skipped" => format!("{games} skipped (of another game)"),
            _ => format!("{games} {class}"),
        });
        format!(
            "{}: {}",
            count(self.classes.values().sum(), "log"),
            each.collect::<Vec<_>>().join(", ")
        )
    }

    /// Those that change play come first, and then the largest.
    pub fn groups(&self) -> Vec<(&(Class, String), &Group)> {
        let mut groups: Vec<_> = self.groups.iter().collect();
        groups.sort_by_key(|(key, group)| (key.0 == Class::Route, std::cmp::Reverse(group.games)));
        groups
    }

    /// Headings, each with the lines of its list.
    pub fn remarks(&self) -> Vec<(String, Vec<String>)> {
        let scores: Vec<String> =
            self.scores.iter().map(|(what, games)| format!("{what} in {games}")).collect();
        let few = |names: &[String], all: usize| {
            let more = (all > MOST_NAMES).then(|| format!("and {} more", all - MOST_NAMES));
            names.iter().take(MOST_NAMES).cloned().chain(more).collect()
        };
        let (new, gone, idle) = (self.new.1, self.gone.len(), self.changes.idle());
        let all = [
            (idle.len(), format!("{}:", words::idle(idle.len())), few(&idle, idle.len())),
            (
                scores.len(),
                format!("where play differs, the score {}", scores.join("; ")),
                Vec::new(),
            ),
            (new, format!("the baseline lacks {}:", count(new, "log")), few(&self.new.0, new)),
            (
                gone,
                format!("the baseline has {} that no log matches:", count(gone, "game")),
                few(&self.gone, gone),
            ),
        ];
        all.into_iter().filter(|it| it.0 > 0).map(|it| (it.1, it.2)).collect()
    }

    pub fn write(&self, page: &mut Page, style: Style) {
        page.line(&self.title);
        page.line("");
        account::write(page, &self.changes, true, style);
        let groups = self.groups();
        let width = groups.iter().map(|it| it.1.games.to_string().len()).max().unwrap_or(0);
        for ((class, blame), Group { games, place, headline, .. }) in
            groups.iter().take(MOST_GROUPS)
        {
            page.rendered(&format!(
                "{games:>width$} {}  {}",
                style.class(&class.to_string()),
                harmless(blame)
            ));
            page.line(format!("{:width$} e.g. {place}", ""));
            for part in words::was_and_now(headline) {
                page.line(format!("{:width$}      {part}", ""));
            }
            page.line("");
        }
        if let Some(rest) = groups.get(MOST_GROUPS..).filter(|it| !it.is_empty()) {
            let games = count(rest.iter().map(|it| it.1.games).sum(), "log");
            let groups = count(rest.len(), "smaller group");
            page.line(format!("and {games} in {groups}; --html lists them all"));
            page.line("");
        }
        for (heading, lines) in self.remarks() {
            page.line(heading);
            lines.iter().for_each(|line| page.line(format!("  {line}")));
        }
        page.line(self.totals());
    }
}
