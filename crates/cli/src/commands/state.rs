use std::path::PathBuf;

use provost_engine::{FactView, TableView, UnitView, Watch};

use crate::disk;
use crate::summary::count;
use crate::terminal::{Failure, InFile, Page, Terminal};

/// Show what is on the table at one point of a game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  provost state round2.game --line 40")]
pub struct State {
    /// A log, or - for standard input
    log: PathBuf,
    /// Stop after the last action that starts at or before this line [default: the end]
    #[arg(long, value_name = "N")]
    line: Option<u32>,
    /// Replay by this built-in ruleset or ruleset file, in place of the log's own
    #[arg(long, value_name = "R")]
    rules: Option<String>,
}

impl State {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let ruleset = disk::ruleset(self.rules.as_deref())?;
        let game = disk::load(&self.log).and_then(|it| disk::judged_by(it, ruleset.as_ref()));
        let game = game.in_file(&self.log)?;
        let watch = Watch { table_at: Some(self.line.unwrap_or(u32::MAX)), ..Watch::default() };
        let replay = game.replay(&watch).in_file(&self.log)?;
        let mut page = Page::default();
        page.warnings(game.warnings());
        page.warnings(&replay.warnings);
        write(&mut page, &replay.table.unwrap_or_default());
        terminal.print(&page);
        Ok(())
    }
}

fn write(page: &mut Page, table: &TableView) {
    let mut heading = vec![match table.line {
        0 => "before play".to_owned(),
        line => format!("after the action at line {line}"),
    }];
    heading.extend(table.round.map(|round| format!("round {round}")));
    heading.extend(table.active.as_ref().map(|player| format!("{player}'s turn")));
    page.line(heading.join(", ") + &facts(&table.facts));
    let width = table.units.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
    for player in &table.players {
        page.line(format!("{}: {} VP{}", player.name, player.score, facts(&player.facts)));
        for unit in table.units.iter().filter(|it| it.player == player.name) {
            page.line(format!("  {:width$}  {}{}", unit.name, strength(unit), facts(&unit.facts)));
        }
    }
}

fn strength(unit: &UnitView) -> String {
    let left = unit.wounds.iter().filter(|(left, _)| *left > 0).count();
    // Where a model stays on the table with no wounds, a count of the unhurt would mislead.
    let left = if unit.removed_at_zero { left } else { unit.wounds.len() };
    let mut text = format!("{left} of {}", count(unit.wounds.len(), "model"));
    for (number, &(left, start)) in (1..).zip(&unit.wounds) {
        if (0 < left || !unit.removed_at_zero) && left < start {
            text += &format!("; {}.{number} has {left} of {start} wounds", unit.name);
        }
    }
    if unit.wounds_unknown {
        text += " (other losses would fit the log too)";
    }
    text
}

fn facts(facts: &[FactView]) -> String {
    let doubt = |fact: &FactView| if fact.unknown { " (not known)" } else { "" };
    facts.iter().map(|fact| format!("; {}{}", fact.text, doubt(fact))).collect()
}
