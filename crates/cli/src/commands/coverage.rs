use provost_audit::{Covered, Exercise};
use serde_json::json;

use crate::batch::Corpus;
use crate::columns::{self, row};
use crate::summary::count;
use crate::terminal::{Exit, Failure, Page, Terminal};
use crate::{disk, json};

/// Count how often each rule, revision and hook fired, and list those that never did
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  provost coverage replays/\n  provost coverage games/ --rules house.toml --json"
)]
pub struct Coverage {
    #[command(flatten)]
    corpus: Corpus,
    /// Replay by this built-in ruleset or ruleset file, in place of each log's own
    #[arg(long, value_name = "R")]
    rules: Option<String>,
    /// Fail if any revision of any rule of these games never fired
    #[arg(long)]
    strict: bool,
    /// Print one JSON object a revision
    #[arg(long)]
    json: bool,
}

impl Coverage {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let ruleset = disk::ruleset(self.rules.as_deref())?;
        let mut coverage = provost_audit::Coverage::default();
        let logs = self.corpus.gather(
            terminal,
            |game| disk::judged_by(game, ruleset.as_ref())?.coverage(),
            |it| coverage.add(it),
        )?;
        let (mut page, revisions) = (Page::default(), coverage.revisions());
        if self.strict && revisions.iter().any(|it| it.exercise.fired == 0) {
            page.exit = Exit::Found;
        }
        if self.json {
            revisions.iter().for_each(|it| json::print(&mut page, &object(it)));
        } else if logs > 0 {
            write(&mut page, &revisions, logs);
        }
        terminal.print(&page);
        Ok(())
    }
}

fn object(Covered { rule, revision, exercise, hooks, .. }: &Covered) -> serde_json::Value {
    let hook = |(name, it): &(String, Exercise)| json!({ "hook": name, "fired": it.fired, "idle": it.idle });
    let (Exercise { fired, idle, .. }, hooks) =
        (exercise, hooks.iter().map(hook).collect::<Vec<_>>());
    json!({ "rule": rule, "revision": revision, "fired": fired, "idle": idle, "hooks": hooks })
}

fn write(page: &mut Page, revisions: &[Covered], logs: usize) {
    let (fired, silent): (Vec<&Covered>, Vec<&Covered>) =
        revisions.iter().partition(|it| it.exercise.fired > 0);
    let (mut rows, mut never) =
        (vec![row!["rule", "revision", "fired", "idle", "hook"]], Vec::new());
    for Covered { rule, revision, exercise, hooks, .. } in &fired {
        let only = if let [(hook, _)] = &hooks[..] { hook } else { "" };
        rows.push(row![rule, revision, exercise.fired, exercise.idle, only]);
        for (hook, it) in hooks.iter().filter(|_| hooks.len() > 1) {
            rows.push(row!["", "", it.fired, it.idle, hook]);
            never.extend((it.fired == 0).then(|| row![rule, revision, format!("its hook {hook}")]));
        }
    }
    columns::print(page, "", "<<>><", &rows);
    for Covered { rule, revision, exercise, .. } in &silent {
        let idle = format!("in play in {}", count(exercise.idle as usize, "action"));
        never.push(row![rule, revision, if exercise.idle > 0 { &idle } else { "" }]);
    }
    if !never.is_empty() {
        never.sort();
        page.line("");
        page.line("never fired:");
        columns::print(page, "  ", "<<<", &never);
    }
    page.line("");
    let (logs, all) = (count(logs, "log"), count(revisions.len(), "revision"));
    page.line(format!("{logs}: {} of {all} fired; counts are of actions", fired.len()));
}
