use provost_audit::Diagnostic;

use crate::disk::Disk;
use crate::terminal::{Failure, Page, Terminal};

const OPENING: &str = include_str!("opening.game");
/// By game.
const INCIDENTS: [(&str, &str); 3] = [
    ("heresy", include_str!("heresy.game")),
    ("necromunda", include_str!("necromunda.game")),
    ("fantasy", include_str!("fantasy.game")),
];

/// Print a commented incident to fill in
#[derive(clap::Args)]
#[command(after_help = "Example:\n  provost new heresy-3 > incident.game")]
pub struct New {
    /// A built-in ruleset, or a ruleset file as the log will find it
    ruleset: String,
}

impl New {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let ruleset = provost_audit::ruleset(&self.ruleset, &Disk)?;
        let game = ruleset.game().name;
        let (_, incident) = (INCIDENTS.iter().find(|it| it.0 == game))
            .ok_or_else(|| Diagnostic::new(format!("this build has no incident for {game}")))?;
        let name = match self.ruleset.eq_ignore_ascii_case(ruleset.base()) {
            true => ruleset.base().to_owned(),
            false => format!("\"{}\"", self.ruleset),
        };
        let mut page = Page::default();
        OPENING.lines().for_each(|line| page.line(line.replace("RULESET", &name)));
        page.line("");
        incident.lines().for_each(|line| page.line(line));
        terminal.print(&page);
        Ok(())
    }
}
