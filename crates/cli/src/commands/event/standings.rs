use std::num::NonZeroUsize;
use std::path::PathBuf;

use provost_audit::Diagnostic;

use super::{folder, output};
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
        let (event, mut findings) = folder::event(&self.folder, self.jobs)?;
        findings.extend_from_slice(event.findings());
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
            event.to_csv().lines().for_each(|line| page.line(line));
        } else {
            page.line(event.name());
            page.line("");
            output::results(&mut page, &event);
            page.line(output::tally(&event));
            page.line("");
            output::table(&mut page, &event);
        }
        terminal.print(&page);
        // After the table, where they won't scroll away.
        let mut page = Page::default();
        findings.iter().for_each(|it| page.remark(output::finding(it)));
        page.exit = output::exit(&findings, self.strict);
        terminal.print(&page);
        Ok(())
    }
}
