use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::edit::{self, Edit};
use super::output;
use crate::terminal::{Failure, Page, Terminal};

/// Take a player out of the rounds to come, or out of one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  provost event drop siege eli
  provost event drop siege eli --only 3
  provost event drop siege eli --undo")]
pub struct DropOut {
    /// The event's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    player: String,
    /// Their last round [default: the last in which they have a result]
    #[arg(long, value_name = "ROUND")]
    after: Option<u32>,
    /// They sit out this round, and then play on
    #[arg(long, value_name = "ROUND", conflicts_with = "after", value_parser = clap::value_parser!(u32).range(1..))]
    only: Option<u32>,
    /// They come back, from the next round that is paired
    #[arg(long, conflicts_with_all = ["after", "only"])]
    undo: bool,
    /// Threads to use [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl DropOut {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let mut edit = Edit::open(&self.folder)?;
        let event = edit.event(self.jobs)?;
        let id = event.setup().player(&self.player).map_err(|error| *error)?;
        let mut page = Page::default();
        edit.list_everyone(&event, &mut page)?;
        let player = edit.person("player", &id)?;
        let after = self.after.unwrap_or(event.last_played_by(&id));
        if self.only.is_none() {
            ["dropped", "dropped-after", "drop"].into_iter().for_each(|key| _ = player.remove(key));
        }
        match self.only {
            Some(round) => {
                edit::miss(player, [round].into_iter());
                page.line(format!("{id} sits out round {round}"));
            }
            None if self.undo => {
                let last_paired =
                    event.pairings_of(&id).next_back().map_or(0, |pairing| pairing.round);
                let missed = event.last_swiss_round().min(event.last_begun());
                edit::miss(player, last_paired + 1..=missed);
                page.line(format!("{id} is back from round {}", missed + 1));
                if event.last_swiss_round() > missed.max(last_paired) {
                    page.remark(output::paired_without(&id, event.last_swiss_round()));
                }
            }
            None => {
                edit::set(player, "dropped", i64::from(after));
                page.line(format!("{id} has dropped after round {after}"));
            }
        }
        let is_missed =
            |round: u32| !self.undo && self.only.map_or(round > after, |only| round == only);
        if let Some(pairing) = event.pairings_of(&id).find(|pairing| is_missed(pairing.round)) {
            let mend = match pairing.round > event.last_begun() {
                true => "`provost event pair --redo --save` pairs it again",
                false => "if they played or conceded it, enter that and drop them again",
            };
            page.remark(format!("warning: round {} already has {pairing}: {mend}", pairing.round));
        }
        edit.setup()?;
        edit.save(false)?;
        terminal.print(&page);
        Ok(())
    }
}
