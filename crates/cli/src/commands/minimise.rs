use std::path::PathBuf;

use crate::apart::ApartFrom;
use crate::disk;
use crate::summary::count;
use crate::terminal::{Failure, InFile, Page, Terminal, harmless, name};

/// Cut a game down to the smallest incident that still shows a finding or a difference
#[derive(clap::Args)]
#[command(
    alias = "minimize",
    after_help = "\
Examples:
  provost minimise round2.game --line 212
  provost minimise round2.replay --to necromunda-2023 -o blaze.game"
)]
pub struct Minimise {
    /// A log, or - for standard input
    log: PathBuf,
    /// Any line of the action [default: the first breach, or else query, finding or difference]
    #[arg(long, value_name = "N")]
    line: Option<u32>,
    /// Go by this built-in ruleset or ruleset file, in place of the log's own
    #[arg(long, visible_alias = "from", value_name = "R")]
    rules: Option<String>,
    /// Keep the difference that this ruleset makes, in place of a finding
    #[arg(long, value_name = "R")]
    to: Option<String>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "GAME")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl Minimise {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let inputs = ApartFrom(self.output.as_deref());
        let rules = inputs.ruleset(self.rules.as_deref())?;
        let to = self.to.as_deref().map(|name| provost_audit::pack(name, &inputs)).transpose()?;
        let game = inputs.load(&self.log).and_then(|it| disk::judged_by(it, rules.as_ref()));
        let incident = game.and_then(|game| {
            let to = to.map(|pack| game.rules_under(&pack)).transpose()?;
            game.minimise(self.line, to.as_ref())
        });
        let incident = incident.in_file(&self.log)?;
        let from = self.log.file_name().map_or(name(&self.log), |it| name(it.as_ref()));
        let under = self.to.as_ref().map_or(String::new(), |to| format!(" under {to}"));
        let shows = format!(
            "# Cut from line {} of {from}, to show{under}: {}",
            incident.lines.0, incident.shows
        );
        let text = format!("{}\n{}", harmless(&shows), incident.text);

        let mut page = Page::default();
        match self.output.as_ref().filter(|it| !disk::is_stdin(it)) {
            Some(path) => {
                disk::write(path, text.as_bytes(), self.force).in_file(path)?;
                let (lines, line) = (count(text.lines().count(), "line"), incident.lines.1 + 1);
                page.line(format!("{}: {lines}, with the action on line {line}", name(path)));
            }
            None => text.lines().for_each(|line| page.line(line)),
        }
        if !incident.is_minimal {
            page.remark("warning: the work budget ran out, so more could perhaps be cut");
        }
        terminal.print(&page);
        Ok(())
    }
}
