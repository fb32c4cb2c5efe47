use std::path::{Path, PathBuf};

use provost_audit::NoFiles;

use crate::disk;
use crate::terminal::{Failure, Page, Terminal, name};

const ROUND_2: &str = include_str!("round2.game");

/// A file of the repository, under the same path.
macro_rules! shared {
    ($path:literal) => {
        ($path, include_str!(concat!("../../../../../", $path)))
    };
}

const FILES: &[(&str, &str)] = &[
    ("dispute.game", include_str!("dispute.game")),
    ("round2.game", ROUND_2),
    ("house.toml", include_str!("house.toml")),
    ("blaze.toml", include_str!("blaze.toml")),
    ("list.ros", shared!("fixtures/rosters/ash-patrol.ros").1),
    ("event/event.toml", include_str!("event.toml")),
    ("event/results.csv", include_str!("results.csv")),
    shared!("replays/fantasy-ashen-ford.game"),
    shared!("replays/heresy-battle.game"),
    shared!("replays/heresy-firefight.game"),
    shared!("replays/necromunda-measured.game"),
    shared!("replays/necromunda-pump-house.game"),
];

const TOUR: [(&str, &str); 8] = [
    ("verify dispute.game", "who is right?"),
    ("explain dispute.game", "the attack, step by step"),
    ("odds dispute.game", "how likely it was"),
    ("import list.ros --player ada", "which of a list's rules are checked"),
    ("verify replays", "whole games"),
    ("diff round2.game --to house.toml", "what a house rule would change"),
    ("diff replays --to blaze.toml", "the same for a corpus"),
    ("event standings event", "a tournament's table"),
];

/// Write invented examples to a folder: a dispute, a corpus and an event
#[derive(clap::Args)]
#[command(after_help = "Example:\n  provost demo tour")]
pub struct Demo {
    /// The folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

impl Demo {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let game = provost_audit::load(ROUND_2.as_bytes(), Path::new(""), &NoFiles)?;
        let sealed = ("event/round-2/ada-v-bo.replay", &game.seal()?.bytes[..]);
        let files = FILES.iter().map(|(path, text)| (*path, text.as_bytes())).chain([sealed]);
        let files: Vec<_> = files.collect();
        disk::write_all(&self.folder, &files, self.force)?;

        let mut page = Page::default();
        page.line(format!("Wrote {} files, all invented. Try:", files.len()));
        page.line("");
        page.line(format!("  cd {}", for_a_shell(&name(&self.folder))));
        let width = TOUR.iter().map(|it| it.0.len()).max().unwrap_or(0);
        TOUR.iter().for_each(|(args, why)| page.line(format!("  provost {args:width$}  # {why}")));
        terminal.print(&page);
        Ok(())
    }
}

fn for_a_shell(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    match path.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c)) {
        true => path,
        false => format!("'{}'", path.replace('\'', r"'\''")),
    }
}
