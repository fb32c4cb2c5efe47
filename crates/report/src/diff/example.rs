//! One action under two rulesets, side by side.

use maud::{Markup, html};
use provost_audit::Side;

use crate::count;
use crate::layout::{prose, verdict};

/// The first of the actions that differ alike.
#[derive(Default)]
pub struct Example {
    pub class: String,
    pub blame: String,
    /// What it is an example of.
    pub heading: String,
    /// The number of games that it stands for.
    pub games: usize,
    pub place: String,
    /// What the old and the new rules are called.
    pub sides: [String; 2],
    /// The first step that differs, under each.
    pub parting: [String; 2],
    pub excerpt: Vec<(u32, String)>,
    /// Each step's text and rule.
    pub steps: Vec<(Side, String, String)>,
    /// Each table under its caption, or why there is none.
    pub odds: Vec<Result<(String, OddsTable), String>>,
    pub consequences: Vec<(&'static str, String)>,
}

/// The chance of each outcome under one ruleset or two.
pub struct OddsTable {
    pub columns: Vec<String>,
    pub rows: Vec<OddsRow>,
    /// The changes that every outcome has, which the rows leave out.
    pub common: Vec<String>,
    pub notes: Vec<String>,
}

pub struct OddsRow {
    pub outcome: String,
    pub is_as_played: bool,
    /// Whether it stands for all the outcomes that have no row.
    pub is_the_rest: bool,
    /// For each column: the chance, as a percentage, and its fraction or interval.
    pub chances: Vec<(f64, String, String)>,
}

impl Example {
    fn through(&self) -> &str {
        if self.blame.is_empty() { "no one rule" } else { &self.blame }
    }

    fn meaning(&self) -> &'static str {
        match self.class.as_str() {
            "route" => "Other steps lead to the same table.",
            "outcome" => "The same dice leave another table.",
            "legality" => "The action is allowed under only one.",
            _ => {
                "What would have happened can't be known: it needs dice that the log doesn't give."
            }
        }
    }

    pub(super) fn html(&self, is_open: bool) -> Markup {
        html! {
            details.example open[is_open] {
                summary { (verdict(&self.class)) " " (self.heading) }
                div class={ "banner " (self.class) } {
                    div { h3 { (self.class) } p { (self.meaning()) } }
                    dl {
                        dt { "Through" } dd.lead { (self.through()) }
                        dt { "At" }
                        dd { (self.place) @if self.games > 1 { ", the first of " (count(self.games, "game")) } }
                        dt { "Was" } dd { (prose(&self.parting[0])) }
                        dt { "Now" } dd { (prose(&self.parting[1])) }
                        @for (label, text) in &self.consequences { dt { (label) } dd { (prose(text)) } }
                    }
                }
                pre { @for (line, text) in &self.excerpt { span.faint { (format!("{line:>4}  ")) } (text) "\n" } }
                div.sheet { (self.side_by_side()) }
                @for odds in &self.odds {
                    @match odds {
                        Ok((caption, table)) => { h3 { (caption) } (table.html()) },
                        Err(why) => p.faint { "No odds can be given: " (prose(why)) },
                    }
                }
            }
        }
    }

    fn side_by_side(&self) -> Markup {
        let step = |(_, text, rule): &(Side, String, String)| html! { p { span { (prose(text)) } small { (rule) } } };
        let runs = self.steps.chunk_by(|a, b| a.0 != Side::Both && b.0 != Side::Both);
        html! {
            table.sides {
                thead { tr { th.old { "Was: " (self.sides[0]) } th.new { "Now: " (self.sides[1]) } } }
                tbody {
                    @for run in runs {
                        tr {
                            @for (side, class) in [(Side::Old, "old"), (Side::New, "new")] {
                                @let own = || run.iter().filter(|it| it.0 == side || it.0 == Side::Both);
                                td class=[own().any(|it| it.0 == side).then_some(class)] {
                                    @for it in own() { (step(it)) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

impl OddsTable {
    fn html(&self) -> Markup {
        // A lone column is the new rules'.
        let colours = || ["old", "new"].into_iter().skip(2 - self.columns.len().min(2));
        html! {
            div.sheet {
                table.odds {
                    thead {
                        tr { th { "Outcome" } @for (name, colour) in self.columns.iter().zip(colours()) { th class=(colour) { (name) } } }
                    }
                    tbody {
                        @for row in &self.rows {
                            tr {
                                td { (row.outcome) @if row.is_as_played { " " span.tag { "as played" } } }
                                @for ((chance, percent, precision), colour) in row.chances.iter().zip(colours()) {
                                    td {
                                        b { (percent) } " " small { (precision) }
                                        div class={ "bar " (colour) } style=(format!("width:{:.1}%", 100.0 * chance)) {}
                                    }
                                }
                            }
                        }
                    }
                }
            }
            @if !self.common.is_empty() { p.faint { "Besides, in every outcome: " (self.common.join("; ")) "." } }
            @for note in &self.notes { p.faint { "Note: " (prose(note)) } }
        }
    }
}
