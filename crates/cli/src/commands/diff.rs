use std::path::PathBuf;

use provost_audit::Diagnostic;
use provost_engine::study::{Class, Focus};

use crate::apart::ApartFrom;
use crate::batch::Corpus;
use crate::differences::{Against, Compared, Html, Junit, Summary, detail, markdown};
use crate::json;
use crate::spool::Spool;
use crate::terminal::{Exit, Failure, InFile, Page, Styles, Terminal};
use crate::walk::Entry;

/// One log by itself gets this much more work than one among many.
const EFFORT_ALONE: usize = 10;
/// For the odds of one game among many, at an effort of 1.
const ODDS_WORK: usize = 15_000;

/// Show which games other rules or another build would change, how much, and through which rule
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("against").required(true), after_help = "\
Examples:
  provost diff round2.game --to necromunda-2023 --html diff.html
  provost diff games/ --to house.toml --markdown summary.md --junit diff.xml
  provost diff replays/ --baseline replays/baseline.txt")]
pub struct Diff {
    #[command(flatten)]
    corpus: Corpus,
    /// The old rules: a built-in ruleset or a ruleset file [default: each log's own]
    #[arg(long, value_name = "R", conflicts_with = "baseline")]
    from: Option<String>,
    /// The new rules. Without --from, a file changes only what it names in each log's own
    #[arg(long, value_name = "R", group = "against")]
    to: Option<String>,
    /// Hold this build against the one that wrote a baseline
    #[arg(long, value_name = "FILE", group = "against")]
    baseline: Option<PathBuf>,
    /// Look only at the action on this line
    #[arg(long, value_name = "N")]
    line: Option<u32>,
    /// Put N times the work into the size of each change; 0 gives none [default: 1, or 10 for one log]
    #[arg(long, value_name = "N", conflicts_with = "baseline", value_parser = clap::value_parser!(u16).range(..=1000))]
    effort: Option<u16>,
    /// Don't fail on a game that reaches the same table by other steps
    #[arg(long)]
    allow_route: bool,
    /// Print one JSON object a game
    #[arg(long)]
    json: bool,
    /// Also write a summary in Markdown, which fits a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write JUnit XML, with a test case for each game
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a web page with the before and after, examples, and every game that is affected
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long)]
    force: bool,
}

impl Diff {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let against = match &self.baseline {
            Some(path) => Against::baseline(path)?,
            None => Against::rules(self.from.as_deref(), self.to.as_deref().unwrap_or_default())?,
        };
        for output in [&self.markdown, &self.junit, &self.html] {
            let inputs = ApartFrom(output.as_deref());
            if let Some(baseline) = &self.baseline {
                inputs.check(baseline).map_err(Diagnostic::new).in_file(baseline)?;
            }
            inputs.ruleset(self.from.as_deref())?;
            inputs.ruleset(self.to.as_deref())?;
        }
        let spool =
            |path: &Option<PathBuf>| path.as_ref().map(|it| Spool::new(it, self.force)).transpose();
        let (comment, mut junit) = (spool(&self.markdown)?, spool(&self.junit)?.map(Junit::new));
        let mut html = spool(&self.html)?.map(Html::new);
        let (mut summary, styles) = (Summary::new(&against), terminal.styles);
        let work = |entry: &Entry, many: bool| {
            let effort = self.effort.map_or(if many { 1 } else { EFFORT_ALONE }, usize::from);
            let (odds, odds_work) = (!many || self.json, many.then_some(ODDS_WORK * effort.max(1)));
            let focus = Focus { odds, odds_work, effort, ..Focus::on(self.line) };
            let compared = against.compare(entry, many, focus);
            (self.page(&compared, many, styles), compared)
        };
        let mut add = |compared: Compared| {
            junit.iter_mut().for_each(|it| it.add(&compared, self.fails(&compared)));
            summary.add(&compared);
            if let Some(html) = &mut html {
                html.add(compared);
            }
        };
        let many = self.corpus.run(terminal, work, &mut add)?;
        if self.line.is_none() && self.corpus.is_first_shard() {
            for compared in against.rules_that_differ(&self.corpus, many)? {
                terminal.print(&self.page(&compared, many, styles));
                add(compared);
            }
        }
        summary.close(&against, many && !self.corpus.is_sharded());

        let mut page = Page::default();
        page.warnings(&summary.warnings());
        if many && !self.json {
            summary.write(&mut page, styles.out);
        }
        if many && summary.all_were_skipped() && !self.corpus.is_sharded() {
            page.remark("error: none of these logs is of the game that the ruleset is for");
            page.exit = Exit::Unreadable;
        }
        terminal.print(&page);
        comment.map(|file| file.finish(&markdown(&summary), "")).transpose()?;
        junit.map(|it| it.finish(&summary.title)).transpose()?;
        html.map(|it| it.finish(&summary)).transpose()?;
        Ok(())
    }

    fn page(&self, compared: &Compared, many: bool, styles: Styles) -> Page {
        let mut page = Page::default();
        match &compared.result {
            Err(refusal) => page.refuse(&compared.path, refusal.clone(), self.json, styles),
            Ok(_) if self.json => json::print(&mut page, &compared.json()),
            Ok(_) if many => {}
            Ok(_) => {
                detail::write(&mut page, compared, styles.out);
                self.line.inspect(|line| {
                    page.line(format!("  only the action at line {line} was compared"))
                });
            }
        }
        page.exit = page.exit.max(if self.fails(compared) { Exit::Found } else { Exit::Clean });
        page
    }

    fn fails(&self, compared: &Compared) -> bool {
        let allowed = if self.allow_route { Class::Route } else { Class::Same };
        compared.is_new() || compared.difference().is_some_and(|it| it.class > allowed)
    }
}
