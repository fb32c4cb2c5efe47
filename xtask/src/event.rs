//! A large simulated event, for timing `event publish` and `event verify`.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use provost_log::{Role, SigningKey};
use rayon::prelude::*;

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

const NAME: &str = "Simulated Open";

/// Simulate an event with every game signed twice, then time publishing and verifying it
#[derive(clap::Args)]
pub struct Event {
    /// A new folder for the event, its site and the organiser's key
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// An even number
    #[arg(long, default_value = "128")]
    players: usize,
    #[arg(long, default_value = "6")]
    rounds: usize,
    #[arg(long, default_value = "heresy-3")]
    ruleset: String,
}

impl Event {
    pub fn run(&self) -> Outcome {
        if self.players % 2 == 1 || self.rounds >= self.players {
            return Err("the players must be even in number, and more than the rounds".into());
        }
        crate::tools::run(&mut crate::tools::cargo(
            "build --quiet --profile quick --package provost",
        ))?;
        fs::create_dir(&self.folder).map_err(|it| format!("{}: {it}", self.folder.display()))?;
        self.simulate(&self.folder.join("event"))?;
        self.quietly("keygen organiser")?;
        self.time("event publish event -o site --key organiser")?;
        self.time("event verify site --signer organiser.pub --strict")
    }

    fn simulate(&self, folder: &Path) -> Outcome {
        let (tables, rules) = (self.players / 2, &self.ruleset);
        self.quietly(&format!("simulate {rules} --games {} --text -o text", tables * self.rounds))?;
        let mut plan = format!("name = \"{NAME}\"\nruleset = \"{}\"\n", self.ruleset);
        let mut players = Vec::new();
        for number in 1..=self.players {
            let (id, key) = (format!("bot{number:03}"), SigningKey::generate()?);
            plan += &format!("\n[[player]]\nid = \"{id}\"\nkey = \"{}\"\n", key.public());
            players.push((id, key));
        }
        fs::create_dir(folder)?;
        fs::write(folder.join("event.toml"), plan)?;
        for round in 1..=self.rounds {
            (1..tables + 1).into_par_iter().try_for_each(|table| -> Outcome {
                let seats = [&players[table - 1], &players[self.players - table]];
                let text = format!("text/{rules}-{:07}.game", (round - 1) * tables + table);
                let (path, sealed) = (self.folder.join(&text), format!("{round}-{table}.replay"));
                let game = renamed(&fs::read_to_string(&path)?, seats.map(|it| &it.0[..]));
                fs::write(
                    path,
                    format!("meta event: {NAME}\nmeta round: {round}\nmeta table: {table}\n{game}"),
                )?;
                self.quietly(&format!("seal {text} -o event/{sealed}"))?;
                let mut file = fs::read(folder.join(&sealed))?;
                for (id, key) in seats {
                    file = provost_log::sign(&file, key, Role::Player, id)?;
                }
                Ok(fs::write(folder.join(sealed), file)?)
            })?;
            // With one seat fixed and the rest moving on, nobody meets twice.
            players[1..].rotate_left(1);
        }
        Ok(())
    }

    fn quietly(&self, args: &str) -> Outcome {
        let done =
            Command::new(provost()?).args(args.split(' ')).current_dir(&self.folder).output()?;
        if done.status.success() {
            Ok(())
        } else {
            Err(String::from_utf8_lossy(&done.stderr).into())
        }
    }

    /// The shell's `times` ends with the user and system time of what it ran.
    fn time(&self, args: &str) -> Outcome {
        println!("$ provost {args}");
        let mut shell = Command::new("sh");
        shell.args(["-ec", "\"$@\" >&2; times", "sh"]).arg(provost()?).args(args.split(' '));
        let start = Instant::now();
        let done = shell.current_dir(&self.folder).stderr(std::io::stdout()).output()?;
        let (wall, times) = (start.elapsed().as_secs_f64(), String::from_utf8(done.stdout)?);
        let Some(times) = times.lines().last().filter(|_| done.status.success()) else {
            return Err(format!("it failed ({})", done.status).into());
        };
        let seconds = |time: &str| {
            let (minutes, seconds) = time.trim_end_matches('s').split_once('m')?;
            Some(minutes.parse::<f64>().ok()? * 60.0 + seconds.parse::<f64>().ok()?)
        };
        let cpu =
            times.split(' ').map(seconds).sum::<Option<f64>>().ok_or("`times` can't be read")?;
        println!("{wall:.2} s, and {cpu:.2} s of CPU\n");
        Ok(())
    }
}

/// The optimised binary, which is built beside this one's folder.
fn provost() -> Outcome<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("../quick/provost"))
}

/// The game with its players' names in the place of `red` and `blue`.
fn renamed(text: &str, [red, blue]: [&str; 2]) -> String {
    let pieces = text.split_inclusive(|c: char| !c.is_alphanumeric()).flat_map(|piece| {
        let (word, end) =
            piece.split_at(piece.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
        [
            if word == "red" {
                red
            } else if word == "blue" {
                blue
            } else {
                word
            },
            end,
        ]
    });
    pieces.collect()
}
