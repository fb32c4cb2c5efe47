//! Two rulesets side by side. The caller chooses the words, which the terminal shares.

use maud::{Markup, html};
use provost_audit::Side;

use crate::count;
use crate::layout::{Assets, Layout, prose, verdict};

/// What `diff` found in one log or many.
#[derive(Default)]
pub struct DiffPage {
    /// The old and the new rules.
    pub title: String,
    pub totals: String,
    /// Headings, each with the lines of its list.
    pub remarks: Vec<(String, Vec<String>)>,
    /// One for each group of games that differ alike.
    pub examples: Vec<Example>,
}

/// The action from which a game takes its class.
#[derive(Default)]
pub struct Example {
    pub class: String,
    pub blame: String,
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

impl DiffPage {
    pub fn html(&self) -> String {
        let layout = Layout {
            subject: &self.title,
            summary: &self.totals,
            links: &[],
            footer: html! {
                "Made with Provost. Each action is worked out by both sets of rules, from the table as it was "
                "played. No die is invented: where the new rules need one that nobody rolled, there are only odds."
            },
        };
        let content = html! {
            @if self.examples.len() > 1 { (self.groups()) }
            @if self.examples.is_empty() { h2 { "No action was found to differ" } }
            @for (heading, lines) in &self.remarks {
                p.remark { (heading) }
                @if !lines.is_empty() { ul { @for line in lines { li { (prose(line)) } } } }
            }
            @for (number, example) in (1..).zip(&self.examples) { (example.html(number)) "\n" }
        };
        layout.quoting("Diff", Assets { style: include_str!("diff.css"), script: None }, content)
    }

    fn groups(&self) -> Markup {
        html! {
            h2 { "What changes" }
            div.sheet {
                table.groups {
                    thead { tr { th { "Games" } th { "Class" } th { "Through" } } }
                    tbody {
                        @for (number, it) in (1..).zip(&self.examples) {
                            tr {
                                td.lead { (it.games) }
                                td { (verdict(&it.class)) }
                                td { a href={ "#group-" (number) } { (it.through()) } }
                            }
                        }
                    }
                }
            }
        }
    }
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

    fn html(&self, number: usize) -> Markup {
        html! {
            section id={ "group-" (number) } {
                div class={ "banner " (self.class) } {
                    div { h2 { (self.class) } p { (self.meaning()) } }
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
