use std::path::PathBuf;

use provost_audit::Baseline as Format;

use crate::batch::Corpus;
use crate::differences::listed_name;
use crate::spool::Spool;
use crate::summary::count;
use crate::terminal::{Failure, Page, Terminal, name};
use crate::walk::Entry;

/// Write down what this build makes of some games, for `diff --baseline` to hold another against
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  provost baseline replays/ -o before.txt
  provost diff replays/ --baseline before.txt     (after editing a rule)")]
pub struct Baseline {
    #[command(flatten)]
    corpus: Corpus,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl Baseline {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let (mut spool, styles) = (Spool::new(&self.output, self.force)?, terminal.styles);
        let work = |entry: &Entry, _| {
            let (mut page, listed) = (Page::default(), listed_name(&entry.path, &self.output));
            let text = entry.load().and_then(|game| game.baseline(&listed)).map_err(|refusal| {
                let text = Format::lacks(&listed, &refusal);
                page.refuse(&entry.path, refusal, false, styles);
                text
            });
            (page, text)
        };
        let (mut held, mut lacking) = (0, 0);
        self.corpus.run(terminal, work, |text| {
            *if text.is_ok() { &mut held } else { &mut lacking } += 1;
            spool.add(&text.unwrap_or_else(|lacks| lacks));
        })?;
        let mut page = Page::default();
        if held == 0 && lacking > 0 {
            page.remark(format!("{} isn't written, as no game could be read", name(&self.output)));
        } else {
            spool.finish(&Format::opening(), &Format::closing())?;
            let lacks = if lacking > 0 {
                format!("; it lacks {lacking} that can't be read")
            } else {
                String::new()
            };
            page.line(format!("{}: {}{lacks}", name(&self.output), count(held, "game")));
        }
        terminal.print(&page);
        Ok(())
    }
}
