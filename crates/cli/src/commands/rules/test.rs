use std::path::PathBuf;

use provost_audit::{Diagnostic, RULES_BYTES, Refusal, RuleText, Trial, Tried};

use crate::disk;
use crate::summary::count;
use crate::terminal::{Exit, Failure, InFile, Page, Styles, Terminal};

/// Check files of rules, and run the tests that stand beside each rule
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  provost rules test house.rules
  provost rules test skills.rules --game necromunda-2023 --only Dodge
  provost rules test --as-built-in crates/heresy/rules/*.rules")]
pub struct Test {
    #[command(flatten)]
    pack: Pack,
}

/// Some files of rules, and how to read them.
#[derive(clap::Args)]
pub struct Pack {
    /// Files of rules. Each may use the rules of those before it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A built-in ruleset or a ruleset file [default: what each file's `game` line names]
    #[arg(long, value_name = "RULESET")]
    game: Option<String>,
    /// Test only the rule with this name or id
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// Read the files in place of the game's own of the same names, and fail on weak tests too
    #[arg(long)]
    as_built_in: bool,
}

impl Pack {
    /// Runs the tests. `None` if no file can be read, as the page then says.
    pub fn tried(&self, page: &mut Page, styles: Styles) -> Result<Option<Tried>, Failure> {
        let (game, mut files) = (disk::ruleset(self.game.as_deref())?, Vec::new());
        for path in &self.files {
            let read =
                disk::read(path, RULES_BYTES).and_then(|bytes| Ok(RuleText::decode(path, &bytes)?));
            match read.in_file(path) {
                Ok(file) => files.push(file),
                Err(failure) => page.fail(&failure, styles),
            }
        }
        if files.is_empty() {
            return Ok(None);
        }
        let trial = Trial { game: game.as_ref(), only: self.only.as_deref() };
        let mut tried =
            if self.as_built_in { trial.as_built_in(&files) } else { trial.as_house_rules(&files) };
        if tried.rules == 0 && tried.errors.is_empty() {
            let name = self.only.as_ref().map(|name| format!(" `{name}`")).unwrap_or_default();
            tried.errors.push(Diagnostic::new(format!("there is no rule{name} to test")));
        }
        Ok(Some(tried))
    }
}

impl Test {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let (mut page, styles) = (Page::default(), terminal.styles);
        let Some(mut tried) = self.pack.tried(&mut page, styles)? else {
            terminal.print(&page);
            return Ok(());
        };
        if self.pack.as_built_in {
            tried.failures.append(&mut tried.lacks);
        }
        tried.lacks.iter().for_each(|lack| page.rendered(&(styles.out.warning(lack) + "\n")));
        tried
            .failures
            .iter()
            .for_each(|failure| page.rendered(&(styles.out.failed_test(failure) + "\n")));
        let (rules, passed) = (count(tried.rules, "rule"), count(tried.passed, "test"));
        let mut summary = format!("{rules}: {passed} passed, {} failed", tried.failures.len());
        for (number, thing) in [(tried.lacks.len(), "warning"), (tried.errors.len(), "error")] {
            summary.extend((number > 0).then(|| format!(", {}", count(number, thing))));
        }
        page.line(summary);
        if !tried.failures.is_empty() {
            page.exit = page.exit.max(Exit::Found);
        }
        if !tried.errors.is_empty() {
            page.fail(&Refusal::Unreadable(tried.errors).into(), styles);
        }
        terminal.print(&page);
        Ok(())
    }
}
