use std::collections::BTreeSet;
use std::path::PathBuf;

use provost_audit::{Baseline as Format, TestedRule};
use rayon::prelude::*;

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
    /// Record what every built-in rule allows, and not only those that these games meet
    #[arg(long)]
    all_rules: bool,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl Baseline {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let (mut spool, styles) = (Spool::new(&self.output, self.force)?, terminal.styles);
        let work = |entry: &Entry, _| {
            let (mut page, listed) = (Page::default(), listed_name(&entry.path, &self.output));
            let text = entry
                .load()
                .and_then(|game| Ok((game.baseline(&listed)?, game.rules_in_play())))
                .map_err(|refusal| {
                    let text = Format::lacks(&listed, &refusal);
                    page.refuse(&entry.path, refusal, false, styles);
                    text
                });
            (page, text)
        };
        let (mut held, mut lacking, mut met) = (0, 0, BTreeSet::new());
        self.corpus.run(terminal, work, |text| {
            *if text.is_ok() { &mut held } else { &mut lacking } += 1;
            let (text, rules) = text.unwrap_or_else(|lacks| (lacks, Vec::new()));
            met.extend(rules);
            spool.add(&text);
        })?;
        let rules: Vec<TestedRule> = match self.all_rules {
            true => TestedRule::built_in().collect(),
            false => met.into_iter().filter_map(TestedRule::find).collect(),
        };
        let mut parts: Vec<String> =
            self.corpus.pool()?.install(|| rules.par_iter().map(TestedRule::baseline).collect());
        parts.retain(|part| !part.is_empty());
        parts.iter().for_each(|part| spool.add(part));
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
            let (games, rules) = (count(held, "game"), count(parts.len(), "rule"));
            page.line(format!("{}: {games} and {rules}{lacks}", name(&self.output)));
        }
        terminal.print(&page);
        Ok(())
    }
}
