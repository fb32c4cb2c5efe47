use std::collections::BTreeSet;
use std::path::PathBuf;

use provost_audit::{Figure, Forecast, Game, Refusal};
use provost_engine::study::Focus;
use serde_json::json;

use crate::columns::{self, row};
use crate::histogram::{self, bar, mean, percent, precision};
use crate::summary::count;
use crate::terminal::{Exit, Failure, Page, Terminal, name};
use crate::{disk, json};

/// Rarer outcomes share one row.
const RARE: f64 = 0.0005;
const MOST_CHANGES: usize = 12;

/// Give the chance of each outcome of an action
///
/// Pools that are written down are kept. If every die is there, all are rolled afresh.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  provost odds volley.game
  provost odds round2.game --line 12 --to house.toml")]
pub struct Odds {
    /// A log, or - for standard input
    log: PathBuf,
    /// Any line of the action [default: the last action]
    #[arg(long, value_name = "N")]
    line: Option<u32>,
    /// Go by this built-in ruleset or ruleset file, in place of the log's own
    #[arg(long, visible_alias = "from", value_name = "R")]
    rules: Option<String>,
    /// Give the odds under this ruleset too, side by side
    #[arg(long, value_name = "R")]
    to: Option<String>,
    /// Estimate from this many samples [default: be exact if that isn't too much work]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(100..=10_000_000))]
    samples: Option<u32>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Odds {
    pub fn run(&self, terminal: &mut Terminal) -> Result<(), Failure> {
        let mut page = Page::default();
        let (game, forecasts) = match self.forecasts() {
            Ok(found) => found,
            Err(refusal) => {
                page.refuse(&self.log, refusal, self.json, terminal.styles);
                terminal.print(&page);
                return Ok(());
            }
        };
        let own = self.rules.as_deref().unwrap_or(game.ruleset().base());
        let sides: Vec<(&str, &Forecast)> =
            [own].into_iter().chain(self.to.as_deref()).zip(&forecasts).collect();
        page.warnings(game.warnings());
        for (rules, forecast) in &sides {
            page.warnings(&forecast.warnings);
            for why in &forecast.barred {
                page.remark(format!("warning: {rules} doesn't allow this action: {why}"));
                page.exit = Exit::Found;
            }
        }
        if self.json {
            let mut object = object(sides[0]);
            object["file"] = json!(self.log.to_string_lossy());
            object["to"] = json!(sides.get(1).copied().map(self::object));
            json::print(&mut page, &object);
        } else {
            let line = forecasts[0].line;
            page.line(format!("{}:{line}: {}", name(&self.log), game.source().words(line)));
            write(&mut page, &sides);
        }
        terminal.print(&page);
        Ok(())
    }

    fn forecasts(&self) -> Result<(Game, Vec<Forecast>), Refusal> {
        let rules = disk::ruleset(self.rules.as_deref())?;
        let game = disk::judged_by(disk::load(&self.log)?, rules.as_ref())?;
        let to = disk::rules_under(&game, self.to.as_deref())?;
        let focus = Focus { samples: self.samples.map(|it| it as usize), ..Focus::on(self.line) };
        let all = [game.ruleset()].into_iter().chain(&to).map(|rules| game.odds(rules, focus));
        let forecasts = all.collect::<Result<_, _>>()?;
        Ok((game, forecasts))
    }
}

fn object((rules, forecast): (&str, &Forecast)) -> serde_json::Value {
    let mut object = histogram::json(&forecast.distribution);
    (object["ruleset"], object["line"]) = (json!(rules), json!(forecast.line));
    (object["target"], object["barred"]) = (json!(forecast.target), json!(forecast.barred));
    let happened = forecast.happened.as_ref();
    object["happened"] = json!(
        happened.map(|it| json!({ "took": it.took, "lost": it.lost, "changes": it.changes }))
    );
    object
}

fn write(page: &mut Page, sides: &[(&str, &Forecast)]) {
    let first = sides[0].1;
    let all = || sides.iter().map(|it| &it.1.distribution);
    let losses: BTreeSet<(i32, i32)> = all().flat_map(|it| it.losses.keys().copied()).collect();
    let is_harmless = losses.iter().all(|it| *it == (0, 0));
    if let (Some(target), false) = (&first.target, is_harmless) {
        page.line("");
        page.line(format!("  wounds that {target} takes, and models that it loses"));
        write_losses(page, sides, &losses);
    }
    write_changes(page, sides, if is_harmless { "outcome" } else { "also" });
    page.line("");
    for (rules, Forecast { distribution: odds, .. }) in sides {
        let (took, lost) = (mean(&odds.mean_took), mean(&odds.mean_lost));
        let what = match is_harmless {
            true if odds.outcomes.len() == 1 => "no roll can change the outcome".to_owned(),
            true => "no wound can be lost".to_owned(),
            false => format!("on average took {took}, lost {lost}"),
        };
        page.line(format!("{rules}: {what}; {}", histogram::method(odds)));
    }
    if first.happened.is_some() {
        page.line("the action's own dice are set aside");
    }
    let assumes: BTreeSet<&String> = all().flat_map(|it| &it.assumes).collect();
    assumes.into_iter().for_each(|it| page.line(format!("note: {it}")));
}

/// The cells for one chance under each ruleset.
fn cells<'a>(chances: impl Iterator<Item = Option<&'a Figure>>, top: f64) -> Vec<String> {
    let of = |chance: Option<&Figure>| {
        let value = chance.map_or(0.0, |it| it.value);
        row![percent(value), bar(value, top), chance.map(precision).unwrap_or_default()]
    };
    chances.flat_map(of).collect()
}

fn heading(sides: &[(&str, &Forecast)], first: Vec<String>) -> Vec<String> {
    let name = |rules: &str| if sides.len() > 1 { rules.to_owned() } else { String::new() };
    first.into_iter().chain(sides.iter().flat_map(|it| row!["chance", name(it.0), ""])).collect()
}

fn write_losses(page: &mut Page, sides: &[(&str, &Forecast)], losses: &BTreeSet<(i32, i32)>) {
    let happened = sides[0].1.happened.as_ref().map(|it| (it.took, it.lost));
    let chances =
        |loss: (i32, i32)| sides.iter().map(move |it| it.1.distribution.losses.get(&loss));
    let top =
        losses.iter().flat_map(|&it| chances(it)).flatten().map(|it| it.value).fold(0.0, f64::max);
    let is_shown = |&loss: &(i32, i32)| {
        Some(loss) == happened || chances(loss).flatten().any(|it| it.value >= RARE)
    };
    let all: BTreeSet<(i32, i32)> = losses.iter().copied().chain(happened).collect();
    let (shown, rare): (Vec<_>, Vec<_>) = all.into_iter().partition(is_shown);
    let mut rows = vec![heading(sides, row!["took", "lost"])];
    for loss in shown {
        let mark = if Some(loss) == happened { "← as played" } else { "" };
        rows.push([row![loss.0, loss.1], cells(chances(loss), top), row![mark]].concat());
    }
    columns::print(page, "  ", &format!(">>{}<", "><<".repeat(sides.len())), &rows);
    if !rare.is_empty() {
        page.line(format!("  and {}, each under 0.05%", count(rare.len(), "rarer outcome")));
    }
}

fn write_changes(page: &mut Page, sides: &[(&str, &Forecast)], title: &str) {
    let mut seen = BTreeSet::new();
    let all = sides.iter().flat_map(|it| &it.1.distribution.changes).map(|it| &it.0);
    let changes: Vec<&String> = all.filter(|&it| seen.insert(it)).collect();
    if changes.is_empty() {
        return;
    }
    let mut rows = vec![heading(sides, row![title])];
    for &change in changes.iter().take(MOST_CHANGES) {
        let of = |it: &(&str, &'_ Forecast)| {
            it.1.distribution.changes.iter().position(|it| it.0 == *change)
        };
        let chances = sides.iter().map(|it| Some(&it.1.distribution.changes[of(it)?].1));
        let happened = sides[0].1.happened.as_ref().is_some_and(|it| it.changes.contains(change));
        rows.push(
            [row![change], cells(chances, 1.0), row![if happened { "← as played" } else { "" }]]
                .concat(),
        );
    }
    page.line("");
    columns::print(page, "  ", &format!("<{}<", "><<".repeat(sides.len())), &rows);
    if changes.len() > MOST_CHANGES {
        page.line(format!("  and {} more; --json has them all", changes.len() - MOST_CHANGES));
    }
}
