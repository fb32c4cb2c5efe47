//! The table, and the working behind it.

use maud::{Markup, html};
use provost_tournament::Event;

use super::{PLACES, Players, remarks};

pub(super) fn table(event: &Event, players: &Players) -> Markup {
    let started = !event.pairings().is_empty();
    html! {
        div.sheet {
            table {
                thead {
                    tr {
                        th.rank scope="col" { "Rank" }
                        th.who scope="col" { "Player" }
                        th.wide scope="col" title="Won, drawn and lost" { "W–D–L" }
                        @for by in event.columns() {
                            th scope="col" title=(by.meaning()) { (by.name().replace('-', " ")) }
                        }
                    }
                }
                tbody {
                    @for row in event.standings() {
                        @let medal = (started && row.rank <= 3).then(|| format!("place-{}", row.rank));
                        tr {
                            td.rank { span class=[medal] data-signed { (row.rank) } }
                            th.who scope="row" {
                                (players.link(&row.player))
                                @if let Some(round) = row.dropped { " " span.tag { "left after round " (round) } }
                            }
                            td.wide { (row.record.map(|it| it.to_string()).join("–")) }
                            @for (index, value) in row.values.iter().enumerate() {
                                td class=[(index == 0).then_some("lead")] data-signed { (value.decimal(PLACES)) }
                            }
                        }
                        "\n"
                    }
                }
            }
        }
        p.faint {
            "Players who are level on everything share a rank. A name leads to the working behind its row. "
            a href="standings.csv" download { "Download as CSV" } "."
        }
        @if !event.adjustments().is_empty() {
            h3 { "Adjustments" }
            ul { @for adjustment in event.adjustments() { li { (adjustment) } } }
        }
        (remarks(event.findings().iter()))
        (method(event))
    }
}

fn method(event: &Event) -> Markup {
    html! {
        div.halves {
            section {
                h3 { "Scoring" }
                dl { @for (when, points) in event.scoring() { dt { (when) } dd { (points) } } }
            }
            section {
                h3 { "Ranked by, in order" }
                dl { @for by in event.rank_by() { dt { (by.name()) } dd { (by.meaning()) } } }
                @if let Some(ruleset) = event.ruleset() {
                    @let changes = ruleset.differences();
                    h3 { "Rules" }
                    p {
                        "Games are replayed by " a href="rules.txt" { (ruleset.base()) }
                        @if !changes.is_empty() { ", but " (changes.join("; ")) } "."
                    }
                }
            }
        }
    }
}

pub(super) fn working(event: &Event) -> Markup {
    html! {
        div.cards {
            @for (place, row) in (1..).zip(event.standings()) {
                section id={ "player-" (place) } {
                    h3 { (row.rank) ". " bdi { (row.name.as_ref().unwrap_or(&row.player)) } }
                    ul { @for line in event.explain(&row.player).unwrap_or_default().iter().skip(1) { li { (line) } } }
                }
                "\n"
            }
        }
    }
}
