use std::path::PathBuf;

use provost_audit::{Diagnostic, Lookout, Mutant, Refusal, TestedRule};
use rayon::prelude::*;

use super::test::Pack;
use crate::progress::Progress;
use crate::summary::count;
use crate::terminal::{Exit, Failure, InFile, Page, Terminal, name};
use crate::walk;

/// Make small wrong edits to each rule, and list those that its tests let through
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  provost rules mutate house.rules
  provost rules mutate house.rules --only Dodge --corpus games/ --strict")]
pub struct Mutate {
    #[command(flatten)]
    pack: Pack,
    /// A log or a folder of logs, played with these rules, in which an edit may be seen too
    #[arg(long, value_name = "PATH")]
    corpus: Vec<PathBuf>,
    /// Fail unless a test catches every edit
    #[arg(long)]
    strict: bool,
}

enum Fate {
    FailsATest,
    /// It changes what is played, allowed or found here.
    Noticed(String),
    Survives,
}

impl Mutate {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let mut page = Page::default();
        let tried = self.pack.tried(&mut page, terminal.styles)?;
        terminal.print(&page);
        let Some(tried) = tried else { return Ok(()) };
        if !tried.errors.is_empty() {
            return Err(Refusal::Unreadable(tried.errors).into());
        }
        if !tried.failures.is_empty() {
            let failed = count(tried.failures.len(), "test");
            let error = Diagnostic::new(format!("with no edit, {failed} failed"));
            return Err(error.help("`provost rules test` says which").into());
        }
        let mut lookout = Lookout::default();
        tried.tested.iter().for_each(|rule| lookout.add_rule(rule.clone()));
        for entry in walk::logs(&self.corpus) {
            lookout.add_game(name(&entry.path), entry.load().in_file(&entry.path)?, &tried.tested);
        }
        let progress = Progress::new("rules", || tried.tested.len());
        let (mut tally, mut page) = ([0; 3], Page::default());
        let all: Vec<_> =
            tried.tested.par_iter().map(|rule| progress.step(|| fates(rule, &lookout))).collect();
        drop(progress);
        for (rule, fates) in tried.tested.iter().zip(all) {
            for (Mutant { edit, .. }, fate) in fates {
                let (index, said) = match fate {
                    Fate::FailsATest => (0, None),
                    Fate::Noticed(by) => {
                        (1, Some(format!("no test fails, though it changes {by}")))
                    }
                    Fate::Survives => (2, Some("it changes nothing that was played".to_owned())),
                };
                tally[index] += 1;
                let Some(said) = said else { continue };
                let rule = rule.rule();
                page.line(format!("{}:{}: {}: {said}", rule.file, edit.line, rule.name));
                page.line(format!("  - {}", edit.was));
                page.line(format!(
                    "  + {}",
                    if edit.now.is_empty() { "(no such clause)" } else { &edit.now }
                ));
            }
        }
        let [failed, noticed, survived] = tally;
        page.line(format!(
            "{} to {}: {failed} caught by a test, {noticed} only seen, {survived} unseen",
            count(failed + noticed + survived, "edit"),
            count(tried.rules, "rule"),
        ));
        if survived > 0 || self.strict && noticed > 0 {
            page.exit = Exit::Found;
        }
        terminal.print(&page);
        Ok(())
    }
}

fn fates(rule: &TestedRule, lookout: &Lookout) -> Vec<(Mutant, Fate)> {
    let fate = |mutant: &Mutant| match mutant.fails_a_test() {
        true => Fate::FailsATest,
        false => {
            let found = lookout.differences(mutant).next();
            found.map_or(Fate::Survives, |(name, _)| Fate::Noticed(name.to_owned()))
        }
    };
    let mutants = rule.edits().into_iter().filter_map(|edit| rule.mutant(edit));
    mutants.map(|mutant| (fate(&mutant), mutant)).map(|(fate, mutant)| (mutant, fate)).collect()
}
