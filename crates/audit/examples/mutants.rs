//! What `cargo xtask mutants` builds and runs, in its copy of the workspace. It holds the corpus,
//! a part at a time, to the baseline that a build with no mutant writes.
//!
//!     mutants record FOLDER            writes each part's baseline, and prints its number first
//!     mutants compare FOLDER PART...   prints the class, the blame and the name of the first to differ
//!     mutants data SEED SIZE PREFIX    prints the fate of each of a sample of the data rules' mutants

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, process, thread};

use provost_audit::{Baseline, Difference, Game, Lookout, NoFiles, Recorded, TestedRule, load};
use provost_engine::Dice;
use provost_engine::study::Class;
use walkdir::WalkDir;

/// No part takes a tenth of this.
const PATIENCE: Duration = Duration::from_secs(20);
/// A data rule's mutant is blamed as most of its first so many differences are.
const MOST_DIFFERENCES: usize = 10;

#[derive(Clone)]
enum Part {
    Log(PathBuf),
    Rule(&'static str),
}

/// The logs, the smallest first, and then the rules.
fn parts() -> Vec<Part> {
    let files = WalkDir::new("replays").into_iter().map(|file| file.unwrap().into_path());
    let mut logs: Vec<PathBuf> =
        files.filter(|path| path.extension().is_some_and(|ending| ending == "game")).collect();
    logs.sort_by_cached_key(|path| (path.metadata().unwrap().len(), path.clone()));
    let rules = TestedRule::built_in().map(|rule| Part::Rule(rule.id));
    logs.into_iter().map(Part::Log).chain(rules).collect()
}

fn game(path: &Path) -> Game {
    load(&fs::read(path).unwrap(), path, &NoFiles).unwrap()
}

impl Part {
    fn baseline(&self) -> String {
        let text = match self {
            Part::Log(path) => game(path).baseline(&path.to_string_lossy()).unwrap(),
            Part::Rule(id) => TestedRule::find(id).unwrap().baseline(),
        };
        [Baseline::opening(), text, Baseline::closing()].concat()
    }
}

/// The name of the one part in a baseline, and how this build differs from it.
fn difference(text: &str) -> Option<(String, Difference)> {
    let baseline = Baseline::read(text.as_bytes()).unwrap();
    let listing = baseline.listings().chain(baseline.rules()).next()?;
    let old =
        Recorded::read(listing, &text[listing.bytes.start as usize..listing.bytes.end as usize]);
    let difference = match TestedRule::find(&listing.name) {
        Some(rule) => rule.diff_from(&old),
        None => game(Path::new(&listing.name)).diff_from(old, None).unwrap(),
    };
    (difference.class != Class::Same).then(|| (listing.name.clone(), difference))
}

fn blame(difference: &Difference) -> String {
    difference.blame.first().map(|blame| blame.name.clone()).unwrap_or_default()
}

/// On a thread of its own, as each thread says afresh which mutants it reaches.
fn apart<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work()));
    receiver.recv_timeout(PATIENCE).unwrap_or_else(|error| {
        println!("{}\t\t", if error == RecvTimeoutError::Timeout { "hang" } else { "failure" });
        process::exit(1)
    })
}

fn data(seed: u64, size: usize, prefix: &str) {
    let mut lookout = Lookout::default();
    for part in parts() {
        match part {
            Part::Log(path) => lookout.add_game(path.display().to_string(), game(&path), &[]),
            Part::Rule(id) => lookout.add_rule(TestedRule::find(id).unwrap()),
        }
    }
    let rules: Vec<TestedRule> =
        TestedRule::built_in().filter(|rule| rule.id.starts_with(prefix)).collect();
    let mut all: Vec<_> = rules
        .iter()
        .flat_map(|rule| rule.edits().into_iter().map(move |edit| (rule, edit)))
        .collect();
    println!("{}", all.len());
    Dice::new(seed, 0).shuffle(&mut all);
    for (rule, edit) in all.into_iter().take(size) {
        let name = format!(
            "{}:{}: {}: `{}` to `{}`",
            rule.rule().file,
            edit.line,
            rule.id,
            edit.was,
            edit.now
        );
        let (kind, Some(mutant)) = (edit.kind.word(), rule.mutant(edit)) else { continue };
        let mut blamed = BTreeMap::<String, usize>::new();
        for (_, difference) in lookout.differences(&mutant).take(MOST_DIFFERENCES) {
            *blamed.entry(blame(&difference)).or_default() += 1;
        }
        // A tie goes against the edited rule.
        let most = blamed.iter().max_by_key(|(id, times)| (**times, *id != rule.id));
        let fate = if most.is_some() { "caught" } else { "" };
        println!("{kind}\t{fate}\t{}\t{}\t{name}", most.map_or("", |most| most.0), rule.id);
    }
}

fn main() {
    let words: Vec<String> = env::args().skip(1).collect();
    match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["record", folder] => {
            for (number, part) in parts().into_iter().enumerate() {
                println!("part {number}");
                fs::write(format!("{folder}/{number}"), apart(move || part.baseline())).unwrap();
            }
        }
        ["compare", folder, numbers @ ..] => {
            let texts =
                numbers.iter().map(|number| fs::read_to_string(format!("{folder}/{number}")));
            let mut found = texts.filter_map(|text| apart(move || difference(&text.unwrap())));
            if let Some((name, difference)) = found.next() {
                println!("{}\t{}\t{name}", difference.class, blame(&difference));
            }
        }
        ["data", seed, size, prefix] => data(seed.parse().unwrap(), size.parse().unwrap(), prefix),
        _ => eprintln!("`cargo xtask mutants` runs this"),
    }
}
