use std::path::PathBuf;

use provost_audit::{Comparison, Diagnostic, Line, Play, compare};

use crate::disk;
use crate::summary::count;
use crate::terminal::{Exit, Failure, InFile, Page, Terminal, name};

/// Of one log's set-up lines that the other lacks.
const MOST_LINES: usize = 20;

/// Find where two copies of a game part
///
/// Letter case, comments and line numbers don't count.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  provost compare ada.game bo.replay")]
pub struct Compare {
    /// A log, or - for standard input
    #[arg(value_name = "LOG")]
    first: PathBuf,
    /// Another copy of it
    #[arg(value_name = "LOG")]
    second: PathBuf,
}

impl Compare {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let paths = [&self.first, &self.second];
        if paths.iter().all(|path| disk::is_stdin(path)) {
            return Err(Diagnostic::new("only one of the logs can be standard input").into());
        }
        let games = paths.map(|path| disk::load(path).in_file(path));
        let [Ok(first), Ok(second)] = &games else {
            games.iter().filter_map(|it| it.as_ref().err()).for_each(|it| terminal.fail(it));
            return Ok(());
        };
        let mut page = Page::default();
        write(&mut page, &compare(first, second), &paths.map(|path| name(path)));
        terminal.print(&page);
        Ok(())
    }
}

fn write(page: &mut Page, comparison: &Comparison, names: &[String; 2]) {
    let shared = count(comparison.shared, "line") + " of play";
    if comparison.is_same() {
        return page.line(format!("the same game: ruleset, set-up and {shared} agree"));
    }
    page.exit = Exit::Found;
    let cite =
        |side: usize, line: &Line| format!("  {}:{}: {}", names[side], line.number, line.text);
    if comparison.ruleset.iter().any(|it| !it.is_empty()) {
        page.line("the rulesets differ:");
        for (name, facts) in names.iter().zip(&comparison.ruleset) {
            facts.iter().for_each(|fact| page.line(format!("  only in {name}: {fact}")));
        }
    }
    if comparison.setup.iter().any(|it| !it.is_empty()) {
        page.line("the set-up differs; each of these lines is in one log only:");
        for (side, lines) in comparison.setup.iter().enumerate() {
            lines.iter().take(MOST_LINES).for_each(|line| page.line(cite(side, line)));
            if lines.len() > MOST_LINES {
                page.line(format!("  {}: and {} more", names[side], lines.len() - MOST_LINES));
            }
        }
    }
    match &comparison.play {
        Play::Same => page.line(format!("play is the same: {shared}")),
        Play::Parts(lines) => {
            page.line(format!("the logs part after {shared}:"));
            lines.iter().enumerate().for_each(|(side, line)| page.line(cite(side, line)));
        }
        Play::Continues { longer, next, more } => {
            let (long, short) = (&names[*longer], &names[1 - longer]);
            page.line(format!("{long} continues {short}: after {shared} it has {more} more, from"));
            page.line(cite(*longer, next));
        }
    }
}
