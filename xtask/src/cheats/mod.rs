//! The cheat test: a broken rule must be caught where it is broken, and a legal game with parts
//! left out must never be accused.

mod armies;
mod edit;
mod kinds;
mod tally;
mod thinning;
mod transcript;

use std::path::PathBuf;
use std::sync::Mutex;

use provost_audit::{Simulation, games};
use provost_engine::{Dice, Finding, FindingKind, Lines, Ruleset, Watch};
use rayon::prelude::*;

use kinds::{KINDS, Kind};
use tally::{Failure, Outcome, Tally};
use thinning::{Cut, METHODS, Method, RATES};
use transcript::Transcript;

const QUICK_GAMES: u64 = 3;
/// A shorter run may have no place for the rarest cheats.
const GAMES_FOR_EVERY_KIND: u64 = 20;
const FALSE_BREACH: &str = "false breach";

/// Break one rule in simulated games, thin out legal ones, and count what is found
#[derive(clap::Args)]
pub struct Cheats {
    /// Games of each ruleset with positions, and as many without
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// The seed of the games and of the edits
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,
    /// A short run, as in CI
    #[arg(long, conflicts_with = "games")]
    quick: bool,
    /// Only the rulesets whose names start so
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    only: String,
    /// Save each failing game in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

/// One simulated game under test.
struct Trial<'a> {
    name: String,
    text: Transcript<'a>,
    dice: Dice,
    tally: &'a Mutex<Tally>,
}

impl Cheats {
    pub fn run(&self) -> Result<(), String> {
        let count = if self.quick { QUICK_GAMES } else { self.games };
        let rulesets: Vec<Ruleset> = games()
            .iter()
            .flat_map(|game| game.rulesets.iter().flat_map(|it| Ruleset::built_in(game, it.name)))
            .filter(|it| it.base().starts_with(&self.only))
            .collect();
        if rulesets.is_empty() {
            return Err(format!("no ruleset's name starts with `{}`", self.only));
        }
        let runs: Vec<_> = rulesets.iter().flat_map(|it| [(it, false), (it, true)]).collect();
        let tally = Mutex::new(Tally::new(self.keep.clone())?);
        (1..count + 1)
            .flat_map(|number| runs.iter().map(move |&run| (run, number)))
            .par_bridge()
            .try_for_each(|((ruleset, positions), number)| {
            self.try_game(ruleset, positions, number, &tally)
        })?;
        let tally = tally.into_inner().map_err(|it| it.to_string())?;
        print!("{tally}");
        tally.verdict(self.only.is_empty() && count >= GAMES_FOR_EVERY_KIND)
    }

    fn try_game(
        &self,
        ruleset: &Ruleset,
        positions: bool,
        number: u64,
        tally: &Mutex<Tally>,
    ) -> Result<(), String> {
        let placed = if positions { "-positions" } else { "" };
        let name = format!("{}{placed}-{}-{number}", ruleset.base(), self.seed);
        let played = Simulation::new(ruleset.clone(), positions)
            .and_then(|simulation| simulation.play(self.seed, number));
        let text = played.map_err(|refusal| format!("{name}: {refusal}"))?;
        let watch = Watch { explain: Lines::All, ..Watch::default() };
        let replay = Simulation::load(&text).and_then(|game| game.replay(&watch));
        let replay = replay.map_err(|refusal| format!("{name}: {refusal}"))?;
        // The edits' dice are another stream than any game's.
        let dice = Dice::new(self.seed, !number);
        let mut trial =
            Trial { name, text: Transcript::new(&text, ruleset.game().name), dice, tally };
        trial.record(|tally| tally.simulated(replay.findings.is_empty()));
        if let Some(finding) = replay.findings.first() {
            return trial.fail("not legal as simulated", "", Failure::of(finding), &text);
        }
        KINDS.iter().try_for_each(|kind| trial.cheat(kind))?;
        let cuts = thinning::cuts(&trial.text, &replay.explanations);
        // Successive games give each method each rate.
        let turn = number as usize + usize::from(positions);
        let ways = METHODS.iter().zip(RATES.into_iter().cycle().skip(turn % RATES.len()));
        // Thinned logs take most of the time, so a quick run makes one of each game.
        let (skipped, taken) =
            if self.quick { (turn % METHODS.len(), 1) } else { (0, METHODS.len()) };
        ways.skip(skipped)
            .take(taken)
            .try_for_each(|(method, rate)| trial.thin(&cuts, method, rate))
    }
}

impl Trial<'_> {
    fn cheat(&mut self, kind: &Kind) -> Result<(), String> {
        let mut sites: Vec<_> = self.text.actions().collect();
        self.dice.shuffle(&mut sites);
        let Some(edit) = sites.into_iter().find_map(kind.edit) else { return Ok(()) };
        let (text, due) = edit.apply(&self.text, kind.name);
        let found = breaches(&text);
        let is_due = |it: &Finding| due.contains(&it.action);
        let (outcome, failure) = match &found {
            Err(why) => (Outcome::Missed, Some(Failure::new(due[0], why))),
            Ok(found) => match found.iter().find(|it| is_due(it)) {
                None => (Outcome::Missed, Some(Failure::new(due[0], "no breach here"))),
                Some(caught) => match found.iter().find(|it| it.action != caught.action) {
                    Some(other) => (Outcome::CaughtWithOthers, Some(Failure::of(other))),
                    None => (Outcome::CaughtAlone, None),
                },
            },
        };
        self.record(|tally| tally.cheated(kind.name, self.text.game, outcome));
        let what = if outcome == Outcome::Missed { "missed" } else { "another action faulted" };
        failure.map_or(Ok(()), |failure| self.fail(what, kind.name, failure, &text))
    }

    fn thin(&mut self, all: &[Cut], method: &Method, rate: usize) -> Result<(), String> {
        let cuts = method.choose(all, rate, &mut self.dice);
        let accusation = |text: &str| match breaches(text) {
            Ok(found) => found.first().map(Failure::of),
            Err(why) => Some(Failure::new(1, &why)),
        };
        let mut text = method.apply(&self.text, &cuts, usize::MAX);
        let failure = accusation(&text);
        self.record(|tally| tally.thinned(method.name, self.text.game, failure.is_some()));
        let Some(mut failure) = failure else { return Ok(()) };
        let accused = self.text.actions().find(|it| it.line() + 1 == failure.line as usize);
        if let Some(end) = accused.map(|it| it.span().end)
            && self.record(|tally| tally.would_point_to(self.text.game, FALSE_BREACH, &failure))
        {
            let shortened = |cuts: &[&Cut]| method.apply(&self.text, cuts, end);
            let fails = |cuts: &[&Cut]| {
                accusation(&shortened(cuts)).is_some_and(|it| it.line == failure.line)
            };
            let fewest = shortened(&thinning::fewest(cuts, fails));
            if let Some(same) = accusation(&fewest) {
                (text, failure.line) = (fewest, same.line);
            }
        }
        self.fail(FALSE_BREACH, "", failure, &text)
    }

    fn fail(&self, what: &str, kind: &str, failure: Failure, text: &str) -> Result<(), String> {
        self.record(|tally| tally.show(self.text.game, &self.name, (what, kind), &failure, text))
    }

    fn record<T>(&self, change: impl FnOnce(&mut Tally) -> T) -> T {
        change(&mut self.tally.lock().expect("no thread panics while counting"))
    }
}

fn breaches(text: &str) -> Result<Vec<Finding>, String> {
    let replay = Simulation::load(text).and_then(|game| game.replay(&Watch::default()));
    let findings = replay.map_err(|refusal| format!("unreadable: {refusal}"))?.findings;
    Ok(findings.into_iter().filter(|it| it.kind == FindingKind::Breach).collect())
}
