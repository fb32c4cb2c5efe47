use std::path::PathBuf;

use crate::disk;
use crate::terminal::{Failure, InFile, Page, Terminal};

/// Print a log as text that needs no other file, with the same line numbers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  provost show round2.replay > copy.game")]
pub struct Show {
    /// A log, or - for standard input
    replay: PathBuf,
}

impl Show {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let game = disk::load(&self.replay).in_file(&self.replay)?;
        let mut page = Page::default();
        page.warnings(game.warnings());
        game.show().lines().for_each(|line| page.line(line));
        terminal.print(&page);
        Ok(())
    }
}
