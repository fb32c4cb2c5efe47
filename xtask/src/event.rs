//! Large simulated events, for timing `event pair`, `event publish` and `event verify`.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use provost_log::{Role, SigningKey};
use rayon::prelude::*;

use crate::bench::Timed;

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

const NAME: &str = "Simulated Open";
const HEADINGS: &str = "round,player1,score1,player2,score2\n";

/// The players and rounds of the events that are only rows. The last has the most rows that an event may.
const SHEETS: [(usize, usize); 3] = [(1_280, 6), (10_000, 6), (10_000, 40)];
const PAIRED: (usize, usize) = (512, 8);

/// Time pairing a large field, and publishing and verifying simulated events of several sizes
#[derive(clap::Args)]
pub struct Event {
    /// A new folder for the events, their sites and the organiser's key
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// An even number, for the event whose games are all sealed and signed
    #[arg(long, default_value = "128")]
    players: usize,
    #[arg(long, default_value = "6")]
    rounds: usize,
    #[arg(long, default_value = "heresy-3")]
    ruleset: String,
    /// Measure only these [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// The binary to time [default: a release build, which is made first]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Pairing,
    Rows,
    Games,
}

/// What a command took.
#[derive(Clone, Copy)]
struct Cost {
    cpu: f64,
    timed: Timed,
}

impl Cost {
    fn print(self, what: &str) {
        println!(
            "| {what} | {:.2} s | {:.2} s | {:.0} MB |",
            self.cpu, self.timed.seconds, self.timed.megabytes
        );
    }
}

impl Event {
    pub fn run(&self) -> Outcome {
        if self.players % 2 == 1 || self.rounds >= self.players {
            return Err("the players must be even in number, and more than the rounds".into());
        }
        if self.binary.is_none() {
            crate::tools::run(&mut crate::tools::cargo(
                "build --quiet --release --package provost",
            ))?;
        }
        fs::create_dir(&self.folder).map_err(|it| format!("{}: {it}", self.folder.display()))?;
        self.quietly("keygen organiser")?;
        println!("| Command | CPU | Wall | Memory |\n|---|--:|--:|--:|");
        let is_wanted = |part| self.only.is_empty() || self.only.contains(&part);
        if is_wanted(Part::Pairing) {
            self.pairing("plain", "", "by default")?;
            self.pairing(
                "options",
                "win-path = true\nopposing-sides = true\nfresh-tables = true",
                "with every option",
            )?;
        }
        if is_wanted(Part::Rows) {
            SHEETS.into_iter().try_for_each(|(players, rounds)| self.rows(players, rounds))?;
        }
        if is_wanted(Part::Games) {
            self.games()?;
        }
        Ok(())
    }

    /// The slowest round of an event that Provost pairs, with invented scores.
    fn pairing(&self, name: &str, options: &str, how: &str) -> Outcome {
        let (folder, (players, rounds)) = (self.folder.join(name), PAIRED);
        let player = |at: usize| {
            format!("[[player]]\nid = 'p{at}'\nside = 's{}'\nclub = 'c{}'\n", at % 2, at / 9)
        };
        fs::create_dir(&folder)?;
        fs::write(
            folder.join("event.toml"),
            format!(
                "name = '{NAME}'\n[pairing]\n{options}\n{}",
                (0..players).map(player).collect::<String>()
            ),
        )?;
        let (mut sheet, mut costs) = (HEADINGS.to_owned(), Vec::new());
        for round in 1..=rounds {
            costs.push(self.cost(&format!("event pair {name} --save"))?);
            let paired: serde_json::Value =
                serde_json::from_slice(&self.quietly(&format!("event pair {name} --json"))?)?;
            for (table, pairing) in
                paired["pairings"].as_array().ok_or("no pairings")?.iter().enumerate()
            {
                sheet += &row(
                    round,
                    table,
                    [0, 1].map(|side| pairing["players"][side].as_str().unwrap_or_default()),
                );
            }
            fs::write(folder.join("results.csv"), &sheet)?;
        }
        let slowest = costs
            .into_iter()
            .max_by(|one, other| one.cpu.total_cmp(&other.cpu))
            .ok_or("no round")?;
        slowest.print(&format!("`pair`, {players} players {how}: the slowest of {rounds} rounds"));
        Ok(())
    }

    fn rows(&self, players: usize, rounds: usize) -> Outcome {
        let (name, mut sheet) = (format!("rows-{players}-{rounds}"), HEADINGS.to_owned());
        let mut ids: Vec<String> = (1..=players).map(|number| format!("p{number}")).collect();
        for round in 1..=rounds {
            sheet.extend(
                (0..players / 2)
                    .map(|table| row(round, table, [&ids[table], &ids[players - 1 - table]])),
            );
            ids[1..].rotate_left(1);
        }
        fs::create_dir(self.folder.join(&name))?;
        fs::write(self.folder.join(&name).join("event.toml"), format!("name = '{NAME}'"))?;
        fs::write(self.folder.join(&name).join("results.csv"), sheet)?;
        let cost = self.cost(&format!("event publish {name} -o {name}-site --key organiser"))?;
        cost.print(&format!("`publish`, {players} players, {} rows", players / 2 * rounds));
        Ok(())
    }

    /// The first round alone shows how memory grows with the games.
    fn games(&self) -> Outcome {
        let (event, first) = (self.folder.join("event"), self.folder.join("first"));
        self.simulate(&event)?;
        fs::create_dir(&first)?;
        let names = (1..=self.players / 2).map(|table| format!("1-{table}.replay"));
        for name in names.chain(["event.toml".to_owned()]) {
            fs::copy(event.join(&name), first.join(name))?;
        }
        let (tables, games) = (self.players / 2, self.players / 2 * self.rounds);
        self.cost("event publish first -o first-site --key organiser")?
            .print(&format!("`publish`, {tables} games"));
        self.cost("event publish event -o site --key organiser")?
            .print(&format!("`publish`, {games} games"));
        self.cost("event publish event -o bare --key organiser --no-reports")?
            .print("The same with `--no-reports`");
        self.cost("event verify site --signer organiser.pub --strict")?
            .print("`verify` of that site, with its reports");
        self.cost("event verify site/publication.zip --signer organiser.pub --strict")?
            .print("`verify` of its one file");
        Ok(())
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

    fn provost(&self) -> Outcome<PathBuf> {
        let built = || std::env::current_exe().map(|own| own.with_file_name("../release/provost"));
        Ok(self.binary.as_ref().map_or_else(built, fs::canonicalize)?)
    }

    /// Gives what it prints.
    fn quietly(&self, args: &str) -> Outcome<Vec<u8>> {
        let done = Command::new(self.provost()?)
            .args(args.split(' '))
            .current_dir(&self.folder)
            .output()?;
        if done.status.success() {
            Ok(done.stdout)
        } else {
            Err(String::from_utf8_lossy(&done.stderr).into())
        }
    }

    fn cost(&self, args: &str) -> Outcome<Cost> {
        let spent = || {
            let usage = getrusage(UsageWho::RUSAGE_CHILDREN);
            usage.map(|usage| {
                (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
            })
        };
        let mut shell = Command::new("sh");
        shell
            .args(["-ec", "cd \"$0\"; exec \"$@\""])
            .arg(&self.folder)
            .arg(self.provost()?)
            .args(args.split(' '));
        let (before, timed) = (spent()?, Timed::of(&mut shell)?);
        Ok(Cost { cpu: spent()? - before, timed })
    }
}

/// A result with invented scores, of which about one in ten is a draw.
fn row(round: usize, table: usize, [one, other]: [&str; 2]) -> String {
    let mixed = (round * 100_003 + table).wrapping_mul(2_654_435_761) >> 8;
    format!("{round},{one},{},{other},{}\n", mixed % 10, mixed / 10 % 10)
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
