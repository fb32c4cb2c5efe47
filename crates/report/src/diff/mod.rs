//! What `diff` found, as a page. The caller chooses the words, which the terminal shares.

pub mod amounts;
mod example;
mod games;
mod size;

use maud::{Markup, html};
use provost_audit::{Side, Size};
use provost_engine::study::Measure;

use crate::layout::{Assets, Layout, prose};

pub use example::{Example, OddsRow, OddsTable};
pub use games::AffectedGame;

/// With more examples than this, they start folded.
const MOST_UNFOLDED: usize = 1;

/// One log or many.
#[derive(Default)]
pub struct DiffPage {
    /// The old and the new rules.
    pub title: String,
    pub totals: String,
    /// Each change that touches an action, and last, if there are several, all together.
    pub changes: Vec<ChangeAccount>,
    /// What the games came to as they were played, and what that and the sizes are for.
    pub played: [f64; 4],
    pub per: &'static str,
    /// One for each group of games that no one change accounts for.
    pub examples: Vec<Example>,
    /// Headings, each with the lines of its list.
    pub remarks: Vec<(String, Vec<String>)>,
    pub games: Vec<AffectedGame>,
}

/// What a change says, and what it does.
#[derive(Default)]
pub struct ChangeAccount {
    pub title: String,
    pub notes: Vec<(&'static str, String)>,
    pub clauses: Vec<(Side, String)>,
    /// How many actions and games it touches.
    pub reach: String,
    pub size: Option<Size>,
    /// What its figures leave out.
    pub caveats: Vec<String>,
    pub examples: Vec<Example>,
}

impl DiffPage {
    pub fn html(&self) -> String {
        let layout = Layout {
            subject: &self.title,
            summary: &self.totals,
            links: &[],
            footer: html! {
                "Made with Provost. Each action is worked out by both sets of rules, from the table as it was "
                "played. No die is invented: where the new rules need one that nobody rolled, there are only odds. "
                "A figure with ± is sampled, and that is its 95% interval. Players might choose otherwise under new rules."
            },
        };
        let of_changes = self.changes.iter().map(|change| change.examples.len());
        let is_open = self.examples.len() + of_changes.sum::<usize>() <= MOST_UNFOLDED;
        let lead = self.changes.last().and_then(|whole| whole.size.as_ref()?.lead());
        let content = html! {
            @if self.changes.len() > 1 { (self.overview()) }
            @if self.changes.is_empty() && self.examples.is_empty() { h2 { "No action was found to differ" } }
            @for (number, change) in (1..).zip(&self.changes) {
                section.change id={ "change-" (number) } { (self.change(change, is_open)) } "\n"
            }
            @if !self.examples.is_empty() {
                h2 { "Games by their first difference" }
                @for example in &self.examples { (example.html(is_open)) "\n" }
            }
            @if !self.games.is_empty() { (games::html(&self.games, lead)) }
            @for (heading, lines) in &self.remarks {
                p.remark { (heading) }
                @if !lines.is_empty() { ul { @for line in lines { li { (prose(line)) } } } }
            }
        };
        layout.quoting("Diff", Assets { style: include_str!("diff.css"), script: None }, content)
    }

    fn overview(&self) -> Markup {
        let sizes = || self.changes.iter().filter_map(|change| change.size.as_ref());
        let has = |measure: &Measure| sizes().any(|size| size.total[*measure].change.is_clear());
        let measures: Vec<Measure> = Measure::ALL.into_iter().filter(has).collect();
        let on_a_phone = |column: usize| (column > 0).then_some("wide");
        html! {
            h2 { "What changes" }
            div.sheet {
                table.figures {
                    thead {
                        tr {
                            th { "Change" }
                            @for (column, measure) in measures.iter().enumerate() { th class=[on_a_phone(column)] { (measure.words()) } }
                        }
                    }
                    tbody {
                        @for (number, change) in (1..).zip(&self.changes) {
                            tr {
                                td { a href={ "#change-" (number) } { (change.title) } small { (change.reach) } }
                                @for (column, &measure) in measures.iter().enumerate() {
                                    td class=[on_a_phone(column)] {
                                        @if let Some(size) = &change.size { (amounts::change(size.total[measure].change)) }
                                    }
                                }
                            }
                        }
                    }
                }
            }
            @if !measures.is_empty() { p.faint { "The change in what is expected, " (self.per) "." } }
        }
    }

    fn change(&self, change: &ChangeAccount, is_open: bool) -> Markup {
        html! {
            h2 { (change.title) }
            @if !change.notes.is_empty() {
                dl.notes { @for (name, note) in &change.notes { dt { (name) } dd { (prose(note)) } } }
            }
            @if !change.clauses.is_empty() {
                pre.clauses {
                    @for (side, line) in &change.clauses {
                        @match side {
                            Side::Old => del.old { "- " (line) },
                            Side::New => ins.new { "+ " (line) },
                            Side::Both => span { "  " (line) },
                        }
                    }
                }
            }
            p.remark { (change.reach) "." }
            @if let Some(size) = &change.size { (size::html(size, self.played, self.per)) }
            @for caveat in &change.caveats { p.faint.remark { (prose(caveat)) "." } }
            @if !change.examples.is_empty() { h3 { "With the dice as they fell" } }
            @for example in &change.examples { (example.html(is_open)) "\n" }
        }
    }
}
