//! How many small wrong edits to the rules the corpus notices, and whom it blames.

mod code;
mod switches;
mod tree;

use std::collections::BTreeMap;

use crate::tools::output;
use tree::Tree;

const LEAST_BLAMED: usize = 90;

/// Make a random sample of small wrong edits to the rules, with the baseline as the only test
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo xtask mutants data --sample 1000 --seed 2
  cargo xtask mutants rust --only heresy/src/native")]
pub struct Mutants {
    kind: Kind,
    /// How many edits to draw. Those that can't be read or compiled are then left out
    #[arg(long, value_name = "N", default_value_t = 300)]
    sample: usize,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Only the rules whose ids start so, or the files under `crates/` whose paths do
    #[arg(long, value_name = "START", default_value = "")]
    only: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// The clauses and tables in each game's `rules/`
    Data,
    /// Each game's `procedures/` and `native/`, as cargo-mutants edits them
    Rust,
}

/// What became of one mutant.
struct Fate {
    /// The row of the tally that it counts in.
    group: String,
    name: String,
    /// The rule that is blamed, if it is caught. A panic or a hang blames none.
    blame: Option<String>,
    /// The rules that it is an edit to.
    edited: Vec<String>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    mutants: usize,
    caught: usize,
    blamed: usize,
}

impl Mutants {
    pub fn run(&self) -> Result<(), String> {
        let tree = Tree::new();
        let (edits, fates, least_caught) = match self.kind {
            Kind::Data => self.data(&tree).map(|(edits, fates)| (edits, fates, 95))?,
            Kind::Rust => code::run(self, &tree).map(|(edits, fates)| (edits, fates, 85))?,
        };
        let mut tallies = BTreeMap::<&str, Tally>::new();
        for Fate { group, name, blame, edited } in &fates {
            let is_blamed = blame.as_ref().is_some_and(|blame| edited.contains(blame));
            match blame {
                None => println!("survived: {name}"),
                Some(blame) if !is_blamed => println!("blamed on `{blame}`: {name}"),
                Some(_) => {}
            }
            for group in [group, "all"] {
                let tally = tallies.entry(group).or_default();
                tally.mutants += 1;
                tally.caught += usize::from(blame.is_some());
                tally.blamed += usize::from(is_blamed);
            }
        }
        let drawn = self.sample.min(edits);
        println!(
            "\nSeed {}: {drawn} of {edits} edits drawn, and {} left out\n",
            self.seed,
            drawn - fates.len()
        );
        println!("| | Mutants | Caught | Of those, blamed on the edited rule |\n|---|--:|--:|--:|");
        let share = |part: usize, whole: usize| {
            format!("{part} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
        };
        for (group, Tally { mutants, caught, blamed }) in &tallies {
            println!(
                "| {group} | {mutants} | {} | {} |",
                share(*caught, *mutants),
                share(*blamed, *caught)
            );
        }
        match *tallies.get("all").ok_or("no edit matches")? {
            all if 100 * all.caught < least_caught * all.mutants => {
                Err(format!("fewer than {least_caught}% were caught"))
            }
            all if 100 * all.blamed < LEAST_BLAMED * all.caught => Err(format!(
                "fewer than {LEAST_BLAMED}% of those caught were blamed on the edited rule"
            )),
            _ => Ok(()),
        }
    }

    fn data(&self, tree: &Tree) -> Result<(usize, Vec<Fate>), String> {
        tree.copy(&BTreeMap::new())?;
        tree.build()?;
        let args = ["data", &self.seed.to_string(), &self.sample.to_string(), &self.only];
        let printed = output(tree.runner().args(args))?;
        let fate = |line: &str| {
            let [group, caught, blame, rule, name] = line.splitn(5, '\t').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let blame = (!caught.is_empty()).then(|| blame.to_owned());
            Some(Fate { group: group.into(), name: name.into(), blame, edited: vec![rule.into()] })
        };
        let edits = printed.lines().next().and_then(|line| line.parse().ok()).unwrap_or(0);
        Ok((edits, printed.lines().filter_map(fate).collect()))
    }
}
