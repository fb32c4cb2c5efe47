//! How many small wrong edits to the rules the corpus notices.

use std::fs;
use std::path::Path;

use provost_engine::key;
use serde_json::Value;
use walkdir::WalkDir;

use crate::tools::{cargo, output, root, run};

const ONLY_TEST: &str = "every_game_is_as_the_baseline_has_it";
/// The share of the source texts' mutants that has to be caught.
const LEAST_PERCENT: usize = 95;

/// Run cargo-mutants on the rules that are in Rust, with the baseline check as the only test
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask mutants --source-texts -- --jobs 2")]
pub struct Mutants {
    /// Only the rules whose full text is known
    #[arg(long)]
    source_texts: bool,
    /// Only the rules whose ids start so
    #[arg(long, value_name = "ID", default_value = "")]
    only: String,
    /// Options for cargo-mutants
    #[arg(last = true)]
    options: Vec<String>,
}

struct RuleFile {
    id: String,
    path: String,
    is_source_text: bool,
}

#[derive(Default)]
struct Tally {
    viable: usize,
    caught: usize,
    /// Those that the check blamed on the rule whose file was edited.
    blamed: usize,
}

impl Mutants {
    pub fn run(&self) -> Result<(), String> {
        output(&mut cargo("mutants --version"))
            .map_err(|_| "this needs `cargo install --locked cargo-mutants`".to_owned())?;
        let mut rules = rule_files();
        rules.retain(|it| {
            it.id.starts_with(&self.only) && (it.is_source_text || !self.source_texts)
        });
        if rules.is_empty() {
            return Err(format!("no native rule's id starts with `{}`", self.only));
        }
        // Were this to fail, every mutant would seem caught.
        run(&mut cargo(&format!(
            "test --quiet --package provost-audit --test replays {ONLY_TEST}"
        )))?;
        let results = root().join("target/mutants.out");
        let _ = fs::remove_dir_all(&results);
        let mut mutants = cargo(
            "mutants --workspace --test-package provost-audit --profile mutants --baseline skip \
             --timeout 120 --cargo-arg=--test=replays --cap-lints true --output target",
        );
        mutants.args(rules.iter().flat_map(|it| ["--file", &it.path]));
        // It fails if any survives, and says why if it can't run.
        let _ = mutants.args(&self.options).args(["--", ONLY_TEST]).status();
        report(&rules, &results)
    }
}

/// The files under each game's `native/`. One that no single rule is named for goes by its own name.
fn rule_files() -> Vec<RuleFile> {
    let mut all = Vec::new();
    for game in provost_audit::games() {
        let folder = format!("crates/{}/src/native", game.name);
        let files =
            WalkDir::new(root().join(&folder)).min_depth(1).max_depth(1).sort_by_file_name();
        for file in files.into_iter().flatten() {
            let name = file.file_name().to_string_lossy();
            let Some(stem) = name.strip_suffix(".rs").filter(|&stem| stem != "mod") else {
                continue;
            };
            let rule = game.book().named(&key(stem)).next();
            all.push(RuleFile {
                id: rule.map_or(format!("{}.{}", game.name, stem.replace('_', "-")), |rule| {
                    rule.id.to_owned()
                }),
                path: format!("{folder}/{name}"),
                is_source_text: rule.is_some_and(|rule| rule.source.contains("full text")),
            });
        }
    }
    all
}

fn report(rules: &[RuleFile], results: &Path) -> Result<(), String> {
    let text =
        fs::read(results.join("outcomes.json")).map_err(|_| "cargo-mutants gave no results")?;
    let all: Value = serde_json::from_slice(&text).map_err(|error| error.to_string())?;
    let mut tallies = [Tally::default(), Tally::default()];
    println!();
    for outcome in all["outcomes"].as_array().into_iter().flatten() {
        let mutant = &outcome["scenario"]["Mutant"];
        let Some(rule) = rules.iter().find(|it| mutant["file"] == it.path) else { continue };
        let tally = &mut tallies[usize::from(!rule.is_source_text)];
        let log =
            outcome["log_path"].as_str().and_then(|it| fs::read_to_string(results.join(it)).ok());
        match outcome["summary"].as_str() {
            Some("CaughtMutant" | "Timeout") => tally.caught += 1,
            Some("MissedMutant") => {
                println!("survived: {}", mutant["name"].as_str().unwrap_or(&rule.path))
            }
            _ => continue,
        }
        tally.viable += 1;
        tally.blamed +=
            usize::from(log.is_some_and(|it| it.contains(&format!(" through {}\n", rule.id))));
    }
    for (tally, whose) in tallies.iter().zip(["the source texts' rules", "the other rules"]) {
        let Tally { viable, caught, blamed } = *tally;
        if viable > 0 {
            let share = 100.0 * caught as f64 / viable as f64;
            println!(
                "{whose}: {caught} of {viable} viable mutants caught ({share:.1}%), {blamed} blamed on the edited rule"
            );
        }
    }
    match 100 * tallies[0].caught >= LEAST_PERCENT * tallies[0].viable {
        true => Ok(()),
        false => {
            Err(format!("fewer than {LEAST_PERCENT}% of the source texts' mutants were caught"))
        }
    }
}

#[test]
fn each_game_s_native_rules_are_found() {
    let files = rule_files();
    for (id, path) in [
        ("heresy.blast", "crates/heresy/src/native/blast.rs"),
        ("necromunda.rad-phage", "crates/necromunda/src/native/rad_phage.rs"),
        ("fantasy.breath-weapon", "crates/fantasy/src/native/breath_weapon.rs"),
    ] {
        assert!(files.iter().any(|file| (&*file.id, &*file.path) == (id, path)), "{id}");
    }
    assert!(files.iter().any(|file| file.is_source_text));
}
