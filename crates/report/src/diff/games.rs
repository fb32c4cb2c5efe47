//! Every game that a change affects.

use maud::{Markup, html};
use provost_audit::Figures;
use provost_engine::study::Measure;

use super::amounts;
use crate::count;
use crate::layout::verdict;

const COLUMNS: usize = 15;
/// Fewer games have no shape to draw.
const FEWEST_DRAWN: usize = 10;
/// A longer list starts folded.
const MOST_UNFOLDED: usize = 40;

pub struct AffectedGame {
    /// Its file, with the line that gives its class.
    pub place: String,
    pub class: String,
    /// How many actions are of each class.
    pub actions: String,
    /// The changes that touch it, where there are several.
    pub through: Vec<String>,
    pub figures: Option<Figures>,
}

/// With a `lead`, they are ranked by its change.
pub(super) fn html(games: &[AffectedGame], lead: Option<Measure>) -> Markup {
    let amount = |game: &AffectedGame| {
        game.figures.zip(lead).map_or(0.0, |(figures, lead)| figures[lead].change.value)
    };
    let mut ranked: Vec<&AffectedGame> = games.iter().collect();
    ranked.sort_by(|one, other| amount(other).abs().total_cmp(&amount(one).abs()));
    html! {
        section id="games" {
            h2 { "Games affected" }
            @if let Some(lead) = lead.filter(|_| games.len() >= FEWEST_DRAWN) {
                (spread(&games.iter().map(amount).collect::<Vec<_>>(), lead))
            }
            details open[games.len() <= MOST_UNFOLDED] {
                summary { (count(games.len(), "game")) @if lead.is_some() { ", the most changed first" } }
                div.sheet {
                    table.games {
                        thead { tr { th { "Game" } th.wide { "Class" } @if let Some(lead) = lead { th { (lead.words()) } } } }
                        tbody { @for game in ranked { (game.row(lead)) "\n" } }
                    }
                }
            }
        }
    }
}

impl AffectedGame {
    fn row(&self, lead: Option<Measure>) -> Markup {
        html! {
            tr {
                td {
                    (self.place)
                    small { (self.actions) }
                    @if !self.through.is_empty() { small { (self.through.join(", ")) } }
                }
                td.wide { (verdict(&self.class)) }
                @if let Some((figures, lead)) = self.figures.zip(lead) {
                    td { (amounts::change(figures[lead].change)) small { (amounts::shift(&figures[lead])) } }
                }
            }
        }
    }
}

/// How many games change by how much.
fn spread(changes: &[f64], lead: Measure) -> Markup {
    let (least, most) = changes
        .iter()
        .fold((0.0_f64, 0.0_f64), |(least, most), &own| (least.min(own), most.max(own)));
    let (step, mut columns) = ((most - least) / COLUMNS as f64, [0_usize; COLUMNS]);
    for change in changes {
        columns[(((change - least) / step) as usize).min(COLUMNS - 1)] += 1;
    }
    let top = columns.into_iter().max().unwrap_or(0).max(1);
    let edge = |column: usize| amounts::plain(least + step * column as f64);
    html! {
        figure.spread {
            div.columns {
                @for (column, games) in columns.into_iter().enumerate() {
                    div title={ (count(games, "game")) " from " (edge(column)) " to " (edge(column + 1)) } {
                        @if games > 0 { small { (games) } }
                        div style=(format!("height:{:.1}rem", 6.0 * games as f64 / top as f64)) {}
                    }
                }
            }
            p.faint { span { (edge(0)) } span { (edge(COLUMNS)) } }
            figcaption.faint { "The number of games, by the change in their expected " (lead.words()) "." }
        }
    }
}
