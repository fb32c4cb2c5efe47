//! The speed benchmark behind `docs/performance.md`.

mod corpus;
mod long_logs;
mod timing;

use std::error::Error;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::{cargo, output, root, run};
use corpus::{Corpus, Form};
use timing::{median, provost};

pub use timing::{Probe, Timed};

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// One ruleset of each game. The other measures are of the first.
const RULESETS: [&str; 3] = ["heresy-3", "necromunda-2023", "fantasy-3.11"];
/// How much larger the large corpus is.
const SCALE: usize = 10;
/// Runs of a log that takes milliseconds.
const SHORT_RUNS: usize = 9;

/// Simulate games, and time the release binary on them
#[derive(clap::Args)]
pub struct Bench {
    /// Simulated games of each of the three games
    #[arg(long, value_name = "N", default_value = "10000", value_parser = clap::value_parser!(u64).range(2..=1_000_000))]
    games: u64,
    /// Times that each command is run; the median is reported
    #[arg(long, value_name = "N", default_value = "3", value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// A shell command that replays something else, and prints its moves a second last
    #[arg(long, value_name = "COMMAND")]
    peer: Option<String>,
    /// Keep the games in this folder, and reuse those that it has
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

/// Each run's figures for one corpus in one form.
#[derive(Default)]
struct Runs {
    verify: Vec<Timed>,
    floor: Vec<f64>,
    peer: Vec<f64>,
}

impl Bench {
    pub fn run(&self) -> Outcome {
        // The floor is timed in this program, so it has to be built as the binary is.
        if cfg!(debug_assertions) {
            run(&mut cargo("build --quiet --release --package provost --package xtask"))?;
            let optimised = std::env::current_exe()?.with_file_name("../release/xtask");
            return Err(Command::new(optimised).args(std::env::args_os().skip(1)).exec().into());
        }
        // A mistyped command should fail now, and not after the simulation.
        self.peer()?;
        let scratch = tempfile::tempdir()?;
        let folder = self.keep.as_deref().unwrap_or(scratch.path());
        let simulate = |name: &&'static str| Corpus::simulate(name, self.games, folder);
        let corpora = RULESETS.iter().map(simulate).collect::<Outcome<Vec<Corpus>>>()?;
        self.throughput(&corpora)?;
        println!("\n| Measure, on sealed {} games | Result |\n|---|---|", corpora[0].ruleset);
        self.scaling(&corpora[0], folder)?;
        incidents()?;
        long_logs::measure(scratch.path())
    }

    fn peer(&self) -> Outcome<Option<f64>> {
        let Some(command) = &self.peer else { return Ok(None) };
        let printed = output(Command::new("sh").args(["-c", command]))?;
        let rate = printed.split_whitespace().last().and_then(|it| it.parse().ok());
        let rate = rate.filter(|&it: &f64| it > 0.0 && it.is_finite());
        Ok(Some(rate.ok_or("the peer's output doesn't end in its number of moves a second")?))
    }

    /// A machine's speed wanders, so each ratio is of figures taken one straight after the other.
    fn throughput(&self, corpora: &[Corpus]) -> Outcome {
        let rows = corpora.iter().flat_map(|corpus| Form::ALL.map(|form| (corpus, form)));
        let mut rows: Vec<_> = rows.map(|(corpus, form)| (corpus, form, Runs::default())).collect();
        for number in 1..=self.runs {
            eprintln!("run {number} of {}", self.runs);
            for (corpus, form, runs) in &mut rows {
                runs.floor.push(corpus.floor(*form)?);
                runs.verify.push(verify(&corpus.folder(*form), 1)?);
                runs.peer.extend(self.peer()?);
            }
        }
        println!(
            "| Game | Logs | Events a game | Events a second | Games a second | Floor's time | Peer's rate |"
        );
        println!("|---|---|--:|--:|--:|--:|--:|");
        for (corpus, form, runs) in &rows {
            let (games, events) = (self.games as f64, corpus.events as f64);
            let seconds = || runs.verify.iter().map(|it| it.seconds);
            let floor = median(seconds().zip(&runs.floor).map(|(own, floor)| own / floor));
            let peer = median(seconds().zip(&runs.peer).map(|(own, peer)| events / own / peer));
            let peer = if self.peer.is_some() { format!("{peer:.2}×") } else { "-".to_owned() };
            println!(
                "| {} | {} | {:.0} | {:.2} million | {:.0} | {floor:.1}× | {peer} |",
                corpus.ruleset,
                form.name(),
                events / games,
                events / median(seconds()) / 1e6,
                games / median(seconds()),
            );
        }
        if self.peer.is_some() {
            let rate = median(rows.iter().flat_map(|it| &it.2.peer).copied());
            println!("\nThe peer made {:.2} million moves a second.", rate / 1e6);
        }
        Ok(())
    }

    fn scaling(&self, corpus: &Corpus, folder: &Path) -> Outcome {
        let sealed = corpus.folder(Form::Sealed);
        // A real edit, which no game without positions can feel.
        let rules = folder.join("idle.toml");
        let extends = corpus.ruleset;
        fs::write(&rules, format!("extends = \"{extends}\"\n[settings]\ntolerance = 0.25\n"))?;
        let mut runs = Vec::new();
        for _ in 0..self.runs {
            let (two, one) = (verify(&sealed, 2)?, verify(&sealed, 1)?);
            let diff = Timed::of(provost("diff --jobs 1 --to")?.arg(&rules).arg(&sealed))?;
            runs.push((one.seconds / two.seconds, diff.seconds / one.seconds));
        }
        let (threads, diff) = (runs.iter().map(|it| it.0), runs.iter().map(|it| it.1));
        println!("| Two threads against one | {:.2}× the rate |", median(threads));
        println!("| `diff` in which nothing changes | {:.2}× the time of `verify` |", median(diff));

        let copies = tempfile::tempdir_in(folder)?;
        corpus.link_into(copies.path(), SCALE)?;
        let (before, large, after) =
            (verify(&sealed, 2)?, verify(copies.path(), 2)?, verify(&sealed, 2)?);
        println!(
            "| {} games against {}, on two threads | {:.1}× the time; {:.0} MB against {:.0} MB |",
            self.games * SCALE as u64,
            self.games,
            2.0 * large.seconds / (before.seconds + after.seconds),
            large.megabytes,
            before.megabytes,
        );
        Ok(())
    }
}

fn verify(path: &Path, jobs: usize) -> Outcome<Timed> {
    Timed::of(provost(&format!("verify --jobs {jobs}"))?.arg(path))
}

/// The median of several runs.
fn verify_short(path: &Path) -> Outcome<Timed> {
    let runs = (0..SHORT_RUNS).map(|_| verify(path, 1)).collect::<Outcome<Vec<Timed>>>()?;
    let (seconds, megabytes) =
        (runs.iter().map(|it| it.seconds), runs.iter().map(|it| it.megabytes));
    Ok(Timed { seconds: median(seconds), megabytes: median(megabytes) })
}

fn incidents() -> Outcome {
    let mut times = Vec::new();
    for game in fs::read_dir(root().join("replays/incidents"))? {
        for log in fs::read_dir(game?.path())? {
            times.push(1e3 * verify_short(&log?.path())?.seconds);
        }
    }
    println!(
        "| One incident, for each of the {} in `replays/incidents/` | median {:.1} ms; slowest {:.1} ms |",
        times.len(),
        median(times.iter().copied()),
        times.iter().copied().fold(0.0, f64::max),
    );
    Ok(())
}
