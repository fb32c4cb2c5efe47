//! Counting, and saying what went wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{fmt, fs};

use provost_engine::Finding;

use super::kinds::KINDS;
use super::thinning::METHODS;

const LEAST_PERCENT_ALONE: usize = 95;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Missed,
    CaughtWithOthers,
    CaughtAlone,
}

/// The line where a game was misjudged.
pub struct Failure {
    pub line: u32,
    why: String,
}

impl Failure {
    pub fn new(line: u32, why: &str) -> Failure {
        Failure { line, why: why.to_owned() }
    }

    pub fn of(finding: &Finding) -> Failure {
        Failure { line: finding.action, why: format!("{} [{}]", finding.message, finding.rule) }
    }

    /// Its words without names and numbers, which failures of one cause share.
    fn gist(&self) -> String {
        let is_name = |word: &str| word.starts_with("red") || word.starts_with("blue");
        let words = self.why.split(' ').filter(|it| !is_name(it) && !it.contains(char::is_numeric));
        words.map(|it| it.trim_end_matches([',', 's'])).collect()
    }
}

#[derive(Clone, Copy, Default)]
struct Count {
    edited: usize,
    caught: usize,
    alone: usize,
}

#[derive(Default)]
pub struct Tally {
    keep: Option<PathBuf>,
    games: usize,
    legal: usize,
    /// By kind and game.
    cheats: BTreeMap<(&'static str, &'static str), Count>,
    /// Logs, and those with a breach, by method and game.
    thinned: BTreeMap<(&'static str, &'static str), (usize, usize)>,
    shown: BTreeSet<String>,
    failures: usize,
}

impl Tally {
    pub fn new(keep: Option<PathBuf>) -> Result<Tally, String> {
        if let Some(folder) = &keep {
            fs::create_dir_all(folder).map_err(|it| format!("{}: {it}", folder.display()))?;
        }
        Ok(Tally { keep, ..Tally::default() })
    }

    pub fn simulated(&mut self, is_legal: bool) {
        self.games += 1;
        self.legal += usize::from(is_legal);
    }

    pub fn cheated(&mut self, kind: &'static str, game: &'static str, outcome: Outcome) {
        let count = self.cheats.entry((kind, game)).or_default();
        count.edited += 1;
        count.caught += usize::from(outcome != Outcome::Missed);
        count.alone += usize::from(outcome == Outcome::CaughtAlone);
    }

    pub fn thinned(&mut self, method: &'static str, game: &'static str, is_accused: bool) {
        let (logs, accused) = self.thinned.entry((method, game)).or_default();
        *logs += 1;
        *accused += usize::from(is_accused);
    }

    /// Whether [`Tally::show`] would save this game and print its path.
    pub fn would_point_to(&self, game: &str, what: &str, failure: &Failure) -> bool {
        self.keep.is_some() && !self.shown.contains(&[game, what, &failure.gist()].concat())
    }

    /// Saves a failing game, and prints the first failure of each sort.
    pub fn show(
        &mut self,
        game: &str,
        name: &str,
        (what, kind): (&str, &str),
        failure: &Failure,
        text: &str,
    ) -> Result<(), String> {
        self.failures += 1;
        let mut place = name.to_owned();
        if let Some(folder) = &self.keep {
            let path = folder.join(format!("{name}-{}.game", self.failures));
            place = path.display().to_string();
            fs::write(&path, text).map_err(|error| format!("{place}: {error}"))?;
        }
        if self.shown.insert([game, what, kind, &failure.gist()].concat()) {
            let kind = if kind.is_empty() { String::new() } else { format!(" ({kind})") };
            eprintln!("{game}: {what}{kind}: {place}:{}: {}", failure.line, failure.why);
        }
        Ok(())
    }

    /// In a `whole` run, a kind that found no place to edit is a failure too.
    pub fn verdict(&self, whole: bool) -> Result<(), String> {
        let Count { edited, caught, alone } = self.sum(|_| true);
        let accused: usize = self.thinned.values().map(|it| it.1).sum();
        let unused =
            KINDS.iter().filter(|it| whole && self.sum(|kind| kind == it.name).edited == 0);
        let mut faults: Vec<_> =
            unused.map(|it| format!("no game had room for {}", it.name)).collect();
        for (count, what) in [
            (self.games - self.legal, "simulated games that aren't legal"),
            (edited - caught, "cheats missed"),
            (accused, "thinned logs with a false breach"),
        ] {
            faults.extend((count > 0).then(|| format!("{what}: {count}")));
        }
        if alone * 100 < edited * LEAST_PERCENT_ALONE {
            faults.push(format!("under {LEAST_PERCENT_ALONE}% of cheats faulted one action alone"));
        }
        if faults.is_empty() { Ok(()) } else { Err(faults.join("; ")) }
    }

    fn sum(&self, is_wanted: impl Fn(&str) -> bool) -> Count {
        let counts = self.cheats.iter().filter(|((kind, _), _)| is_wanted(kind));
        counts.fold(Count::default(), |sum, (_, it)| Count {
            edited: sum.edited + it.edited,
            caught: sum.caught + it.caught,
            alone: sum.alone + it.alone,
        })
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} simulated games, {} legal\n", self.games, self.legal)?;
        writeln!(f, "{:36}{:>8}{:>8}{:>8}  games", "cheat", "edited", "caught", "alone")?;
        for name in KINDS.iter().map(|it| it.name) {
            let Count { edited, caught, alone } = self.sum(|kind| kind == name);
            let games: Vec<_> =
                self.cheats.keys().filter(|it| it.0 == name).map(|it| it.1).collect();
            writeln!(f, "{name:36}{edited:8}{caught:8}{alone:8}  {}", games.join(", "))?;
        }
        let Count { edited, caught, alone } = self.sum(|_| true);
        let permille = (alone * 1000).checked_div(edited).unwrap_or(0);
        let share = format!("{}.{}% alone", permille / 10, permille % 10);
        writeln!(f, "{:36}{edited:8}{caught:8}{alone:8}  {share}\n", "all")?;
        writeln!(f, "{:36}{:>8}{:>16}", "thinning", "logs", "with a breach")?;
        for name in METHODS.iter().map(|it| it.name) {
            for ((_, game), (logs, accused)) in self.thinned.iter().filter(|it| it.0.0 == name) {
                writeln!(f, "{:36}{logs:8}{accused:16}", format!("{name}, {game}"))?;
            }
        }
        Ok(())
    }
}

#[test]
fn a_run_fails_on_any_miss_or_false_breach_and_under_95_in_100_alone() {
    let run = |alone: usize, last: Outcome, accused: bool| {
        let mut tally = Tally::default();
        (0..alone).for_each(|_| tally.cheated("kind", "heresy", Outcome::CaughtAlone));
        tally.cheated("kind", "heresy", last);
        tally.thinned("method", "heresy", accused);
        (tally.verdict(false).is_ok(), tally.verdict(true).is_ok())
    };
    assert_eq!(run(19, Outcome::CaughtWithOthers, false), (true, false));
    assert!(!run(18, Outcome::CaughtWithOthers, false).0);
    assert!(!run(999, Outcome::Missed, false).0);
    assert!(!run(999, Outcome::CaughtAlone, true).0);
}
