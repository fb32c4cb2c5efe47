use std::path::PathBuf;

use clap::value_parser;
use provost_audit::Diagnostic;

use crate::disk;
use crate::terminal::{Failure, InFile, Page, Terminal};

const PLAN: &str = include_str!("event.toml");
const SHEET: &str = "round,player1,score1,player2,score2\n";

/// Start an event's folder, with a commented event.toml and an empty results.csv
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  provost event init siege --name \"Winter Siege\" --ruleset heresy-3"
)]
pub struct Init {
    /// The folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The event's name [default: the folder's]
    #[arg(long)]
    name: Option<String>,
    /// The built-in ruleset that games must use
    #[arg(long, value_name = "R")]
    ruleset: Option<String>,
    /// Any text, from which pairings are drawn [default: random]
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// A round's mission. Give it once for each round
    #[arg(long = "mission", value_name = "NAME")]
    missions: Vec<String>,
    /// How many rounds are Swiss
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=1000))]
    rounds: Option<u32>,
    /// How many players then go on to a knock-out
    #[arg(long, value_name = "N", requires = "rounds", value_parser = value_parser!(u32).range(2..=256))]
    cut: Option<u32>,
    /// Among players on equal points, pair those who won the same rounds
    #[arg(long)]
    win_path: bool,
    /// Pair each side against another
    #[arg(long)]
    opposing_sides: bool,
    /// Keep players from tables that they have had
    #[arg(long)]
    fresh_tables: bool,
    /// The most that a player can score in a game
    #[arg(long, value_name = "N")]
    max_score: Option<u32>,
    /// Replace event.toml if it exists. Results are always kept
    #[arg(long)]
    force: bool,
}

impl Init {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let ruleset =
            self.ruleset.as_ref().map(|name| provost_audit::ruleset(name, &provost_audit::NoFiles));
        let ruleset = ruleset.transpose()?.map(|ruleset| ruleset.base());
        disk::make_folder(&self.folder).in_file(&self.folder)?;
        let folder = self.folder.canonicalize().map_err(disk::unreadable).in_file(&self.folder)?;
        let own = folder.file_name().unwrap_or_default().to_string_lossy();
        let seed = match &self.seed {
            Some(seed) => seed.clone(),
            None => format!("{:016x}", getrandom::u64().map_err(Diagnostic::new)?),
        };
        let missions: Vec<String> = self.missions.iter().map(|name| quoted(name)).collect();
        let (number, flag) = (
            |given: Option<u32>| given.map(|n| n.to_string()),
            |is_on: bool| is_on.then(|| "true".to_owned()),
        );
        let plan = filled(&[
            ("name", Some(quoted(self.name.as_deref().unwrap_or(&own)))),
            ("ruleset", ruleset.map(quoted)),
            ("missions", (!missions.is_empty()).then(|| format!("[{}]", missions.join(", ")))),
            ("seed", Some(quoted(&seed))),
            ("rounds", number(self.rounds)),
            ("cut", number(self.cut)),
            ("win-path", flag(self.win_path)),
            ("opposing-sides", flag(self.opposing_sides)),
            ("fresh-tables", flag(self.fresh_tables)),
            ("max-score", number(self.max_score)),
        ]);

        let [plan_path, sheet_path] = ["event.toml", "results.csv"].map(|it| self.folder.join(it));
        disk::write(&plan_path, plan.as_bytes(), self.force).in_file(&plan_path)?;
        if sheet_path.symlink_metadata().is_err() {
            disk::write(&sheet_path, SHEET.as_bytes(), false).in_file(&sheet_path)?;
        }
        let mut page = Page::default();
        page.line(format!("scoring  {}", plan_path.display()));
        page.line(format!("results  {}, and any sealed game in the folder", sheet_path.display()));
        terminal.print(&page);
        Ok(())
    }
}

/// With no control character in it, a JSON string is a TOML one.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text.replace(char::is_control, " ")).to_string()
}

/// The template, with these values in place of their commented examples.
fn filled(values: &[(&str, Option<String>)]) -> String {
    let line = |line: &str| {
        let (key, _) = line.strip_prefix("# ")?.split_once(" = ")?;
        let value = values.iter().find(|value| value.0 == key)?.1.as_ref()?;
        Some(format!("{key} = {value}"))
    };
    PLAN.lines().map(|own| line(own).unwrap_or_else(|| own.to_owned()) + "\n").collect()
}
