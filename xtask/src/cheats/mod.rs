//! The cheat test: a broken rule must be caught where it is broken, and an honest game with parts
//! left out must never be accused.

mod edit;
mod failures;
mod kinds;
mod tally;
mod trial;

use std::path::PathBuf;
use std::sync::Mutex;
use std::{fs, iter};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use provost_audit::{Refusal, Simulation, games};
use provost_engine::{Dice, Ruleset};
use provost_testing::thinning::Thinning;
use rayon::prelude::*;

use failures::Failures;
use kinds::{KINDS, Kind};
use tally::{Standard, Tally};
use trial::{Records, Table};

const QUICK_GAMES: u64 = 3;
/// Each thinning of each game once.
const QUICK_THINNED: u64 = 3 * Thinning::ALL.len() as u64;
/// A shorter run may have no place for the rarest cheats.
const GAMES_FOR_EVERY_KIND: u64 = 20;

/// Break one rule in simulated games, thin out honest ones, and count what is found
#[derive(clap::Args)]
pub struct Cheats {
    /// Give each built-in Horus Heresy army rules of a faction picked at random
    #[arg(long)]
    factions: bool,
    /// Games to cheat in: so many of each ruleset with positions, and as many without
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// Thinned logs to judge, shared among the games and the thinnings
    #[arg(long, value_name = "N", default_value = "210", value_parser = clap::value_parser!(u64).range(..=10_000_000))]
    thinned: u64,
    /// The seed of the games and of the edits
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,
    /// A short run, as in CI
    #[arg(long, conflicts_with_all = ["games", "thinned"])]
    quick: bool,
    /// Judge only thinned logs
    #[arg(long, conflicts_with_all = ["games", "cheat"])]
    no_cheats: bool,
    /// An army list for red; given again, for blue
    #[arg(long, value_name = "FILE")]
    army: Vec<PathBuf>,
    /// Only the rulesets whose names start so
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    only: String,
    /// Only the cheats with these words in their names
    #[arg(long, value_name = "WORDS")]
    cheat: Option<String>,
    /// Only these thinnings
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = thinning_names())]
    thinning: Vec<Thinning>,
    /// Of the thinned logs, only those with these numbers
    #[arg(long, value_name = "N", value_delimiter = ',')]
    log: Vec<usize>,
    /// Save each failing log in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Cut the first thinned log of each sort of failure down to the omissions that cause it
    #[arg(long, requires = "keep")]
    shorten: bool,
}

fn thinning_names() -> impl TypedValueParser<Value = Thinning> {
    PossibleValuesParser::new(Thinning::ALL.map(Thinning::name)).try_map(|name| {
        Thinning::ALL.into_iter().find(|thinning| thinning.name() == name).ok_or("no such thinning")
    })
}

impl Cheats {
    pub fn run(&self) -> Result<(), String> {
        let (games, thinned) = match self.quick {
            true => (QUICK_GAMES, QUICK_THINNED),
            false => (self.games, self.thinned),
        };
        let games = if self.no_cheats { 0 } else { games };
        let (tables, kinds) = (self.tables()?, self.kinds()?);
        let thinnings = if self.thinning.is_empty() { &Thinning::ALL[..] } else { &self.thinning };
        let records = Records {
            tally: Mutex::new(Tally::default()),
            failures: Failures::new(self.keep.clone(), self.shorten)?,
        };
        (1..=games)
            .flat_map(|number| tables.iter().flatten().zip(iter::repeat(number)))
            .par_bridge()
            .try_for_each(|(table, number)| table.cheat(self.seed, number, &kinds, &records))?;
        let is_wanted = |index: &usize| self.log.is_empty() || self.log.contains(&(index + 1));
        (0..thinned as usize).filter(is_wanted).par_bridge().try_for_each(|index| {
            let (game, thinning) = (index % tables.len(), index / tables.len() % thinnings.len());
            let number = index as u64 + 1;
            // Another stream than the game's own, or its edits'.
            let table = Dice::new(!self.seed, number).below(tables[game].len());
            tables[game][table].thin(self.seed, number, thinnings[thinning], &records)
        })?;
        let tally = records.tally.into_inner().map_err(|error| error.to_string())?;
        print!("{}{tally}", records.failures);
        let has_every_kind = self.only.is_empty() && self.cheat.is_none();
        tally.verdict(match () {
            () if !self.army.is_empty() => Standard::ArmyLists,
            () if has_every_kind && games >= GAMES_FOR_EVERY_KIND => Standard::EveryKind,
            () => Standard::BuiltIn,
        })
    }

    fn kinds(&self) -> Result<Vec<&'static Kind>, String> {
        let words = self.cheat.as_deref().unwrap_or("");
        let kinds: Vec<_> = KINDS.iter().filter(|kind| kind.name.contains(words)).collect();
        if kinds.is_empty() {
            Err(format!("no cheat has `{words}` in its name"))
        } else {
            Ok(kinds)
        }
    }

    /// The tables of each game that has any.
    fn tables(&self) -> Result<Vec<Vec<Table>>, String> {
        let mut lists = Vec::new();
        for path in &self.army {
            let name = path.display().to_string();
            let bytes = fs::read(path).map_err(|error| format!("{name}: {error}"))?;
            let army =
                provost_audit::import(&bytes, "red").map_err(|why| format!("{name}: {why}"))?;
            lists.push((name, bytes, army.game));
        }
        let table = |ruleset: &Ruleset, positions: bool| {
            let mut simulation =
                Simulation::new(ruleset.clone(), positions).map_err(|why| why.to_string())?;
            simulation.factions = self.factions;
            for (name, bytes, _) in &lists {
                let added = simulation.add_army(name, bytes.clone());
                added.map_err(|why: Refusal| format!("{name}: {why}"))?;
            }
            let name = format!("{}{}", ruleset.base(), if positions { "-positions" } else { "" });
            let (game, may_be_unchecked) =
                (ruleset.game().name, self.factions || !lists.is_empty());
            Ok(Table { name, game, simulation, may_be_unchecked })
        };
        // Army lists give no bases, and so no positions.
        let positions: &[bool] = if lists.is_empty() { &[false, true] } else { &[false] };
        let mut tables = Vec::new();
        for game in
            games().iter().filter(|game| lists.first().is_none_or(|list| list.2 == game.name))
        {
            let rulesets =
                game.rulesets.iter().filter(|ruleset| ruleset.name.starts_with(&self.only));
            let rulesets: Vec<_> =
                rulesets.flat_map(|ruleset| Ruleset::built_in(game, ruleset.name)).collect();
            let own = rulesets.iter().flat_map(|ruleset| {
                positions.iter().map(move |&positions| table(ruleset, positions))
            });
            tables.push(own.collect::<Result<Vec<Table>, String>>()?);
        }
        tables.retain(|own| !own.is_empty());
        if tables.is_empty() {
            return Err(format!("no ruleset for these armies starts with `{}`", self.only));
        }
        Ok(tables)
    }
}
