use std::num::NonZeroUsize;
use std::path::PathBuf;

use provost_audit::Diagnostic;
use provost_tournament::Dialect;

use super::{folder, output};
use crate::disk::Disk;
use crate::json;
use crate::terminal::{Failure, Page, Terminal};

/// Rank an event's players, and audit its pairings
#[derive(clap::Args)]
#[command(after_help = "Examples:
  provost event standings siege
  provost event standings siege --explain ada
  provost event standings siege --csv > standings.csv")]
pub struct Standings {
    /// The folder with event.toml, and results.csv or sealed games or both
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Show the working behind one player's row
    #[arg(long, value_name = "PLAYER")]
    explain: Option<String>,
    /// Print the table as CSV
    #[arg(long, conflicts_with_all = ["explain", "json"])]
    csv: bool,
    /// With semicolons and decimal commas, as Excel expects in much of Europe
    #[arg(long, requires = "csv")]
    semicolons: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also fail on a warning, such as a rematch
    #[arg(long)]
    strict: bool,
    /// Threads to use [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Standings {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let (event, findings) = folder::audited(&self.folder, &Disk, self.jobs)?;
        let working = self.explain.as_ref().map(|player| event.explain(player));
        let working = working.transpose().map_err(Diagnostic::new)?;
        let mut page = Page::default();
        if self.json {
            let mut object = output::object(&event, &findings);
            object["working"] = working.into();
            json::print(&mut page, &object);
        } else if let Some(working) = working {
            working.iter().for_each(|line| page.line(line));
        } else if self.csv {
            let dialect = if self.semicolons { Dialect::Semicolons } else { Dialect::Commas };
            event.to_csv(dialect).lines().for_each(|line| page.line(line));
        } else {
            page.line(event.name());
            page.line("");
            output::results(&mut page, &event);
            page.line(output::tally(&event));
            page.line("");
            output::tables(&mut page, &event);
        }
        terminal.print(&page);
        // After the table, where they won't scroll away.
        let mut page = Page::default();
        findings.iter().for_each(|finding| page.remark(finding.to_string()));
        page.exit = output::exit(&findings, self.strict);
        terminal.print(&page);
        Ok(())
    }
}
