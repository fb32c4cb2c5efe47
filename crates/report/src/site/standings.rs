//! The front page: what is next, the cut, the table and its totals.

use maud::{Markup, html};
use provost_tournament::{BUNDLE, Event, PLACES, Standing};

use super::marks::{self, Mark};
use super::{Players, RECHECK, ROUNDS_LINKED, remarks, round_page};

const MOST_REMARKS: usize = 30;

pub(super) fn record(record: [usize; 3]) -> String {
    record.map(|games| games.to_string()).join("–")
}

pub(super) fn page<'a>(event: &'a Event, players: &Players<'a>) -> Markup {
    let waiting = event.round(event.last_round()).iter().find(|pairing| pairing.waiting);
    html! {
        @if let Some(pairing) = waiting {
            a.notice href=(round_page(pairing.round)) {
                strong { (pairing.title()) " is paired" } " " span { "Find your table →" }
            }
        }
        (cut(event, players))
        (table(event, players))
        @if let Some(note) = event.seeding_note() { p { (note) } }
        p.faint {
            "Players who are level on everything share a rank. A name leads to the working behind its row. "
            a href="standings.csv" download { "Download as CSV" } "."
        }
        (totals(event))
        @if !event.adjustments().is_empty() {
            h3 { "Adjustments" }
            ul { @for adjustment in event.adjustments() { li { (adjustment) } } }
        }
        @if !event.corrections().is_empty() {
            h3 { "Corrections" }
            ul {
                @for correction in event.corrections() {
                    li {
                        @if let Some(round) = correction.round { "Round " (round) ", " }
                        (correction.change()) ". Reason: " (correction.reason)
                    }
                }
            }
        }
        (remarks(event.findings(), MOST_REMARKS))
        @if event.rounds().count() > ROUNDS_LINKED {
            h3 { "Rounds" }
            p.rounds { @for all in event.rounds() { a href=(round_page(all[0].round)) { (all[0].title()) } " " } }
        }
        (method(event))
        h3 { "Check it yourself" }
        p {
            "Provost replays recorded wargames through their rules. Its phone app opens this whole event as one file, "
            "and works out every verdict, pairing and rank again. " a href=(RECHECK) { "How to get it" } "."
        }
        p { a.button href=(BUNDLE) download { "Download the event as one file" } }
    }
}

fn table<'a>(event: &'a Event, players: &Players<'a>) -> Markup {
    let has_begun = event.standings().iter().any(|row| row.record != [0; 3]);
    let has_medals = has_begun && event.placings().is_empty();
    let class = |index: usize| if index == 0 { "lead" } else { "more" };
    let headings: Vec<String> =
        event.columns().iter().map(|by| by.heading().replace('-', " ")).collect();
    html! {
        div.sheet.standings {
            table {
                thead {
                    tr {
                        th.rank scope="col" { "Rank" }
                        th.who scope="col" { "Player" }
                        th.record scope="col" title="Won, drawn and lost" { "W–D–L" }
                        @for (index, by) in event.columns().iter().enumerate() {
                            th class=(class(index)) scope="col" title=(by.meaning()) { (headings[index]) }
                        }
                    }
                }
                tbody {
                    @for row in event.standings() {
                        @let medal = (has_medals && row.rank <= 3).then(|| format!("place-{}", row.rank));
                        tr {
                            td.rank { span class=[medal] data-signed { (row.rank) } }
                            th.who scope="row" { (players.signed_link(&row.player)) (tags(event, row, players)) }
                            td.record data-record { (record(row.record)) }
                            @for (index, value) in row.values.iter().enumerate() {
                                td class=(class(index)) data-label=(headings[index]) data-signed { (value.decimal(PLACES)) }
                            }
                        }
                        "\n"
                    }
                }
            }
        }
    }
}

/// One tag for each kind of mark. The player's card has the rest.
fn tags(event: &Event, row: &Standing, players: &Players) -> Markup {
    let marks = marks::in_event(event, &row.player);
    let has = |class: &&str| marks.iter().any(|(_, Mark { class: own, .. })| own == class);
    html! {
        @if let Some(round) = row.dropped {
            " " span.tag { @if round == 0 { "withdrew" } @else { "left after round " (round) } }
        }
        @for class in ["penalty", "bonus", "breach"].into_iter().filter(has) {
            " " a class={ "tag " (class) } href=(players.href(&row.player)) { (class) }
        }
    }
}

fn cut<'a>(event: &'a Event, players: &Players<'a>) -> Markup {
    let placings = event.placings();
    html! {
        @if !placings.is_empty() {
            h3 { "The cut" }
            div.sheet.plain {
                table {
                    thead {
                        tr { th.rank scope="col" { "Place" } th.who scope="col" { "Player" } th scope="col" { "Seed" } th scope="col" { "Reached" } }
                    }
                    tbody {
                        @for placing in &placings {
                            tr {
                                td.rank { @if let Some(place) = placing.place { span class={ "place-" (place) } { (place) } } @else { "in" } }
                                th.who scope="row" { @if let Some(row) = players.row(&placing.player) { (players.link(&row.player)) } }
                                td { (placing.seed) }
                                td { @if placing.place == Some(1) { strong { "Champion" } } @else { (placing.reached) } }
                            }
                        }
                    }
                }
            }
            h3 { "The Swiss rounds" }
        }
    }
}

fn totals(event: &Event) -> Markup {
    html! {
        @for kind in event.totals().chunk_by(|one, other| one.by == other.by) {
            h3 { "By " (kind[0].by) }
            div.sheet.plain {
                table {
                    thead { tr { @for heading in [kind[0].by, "Players", "W–D–L", "Points", "Each"] { th scope="col" { (heading) } } } }
                    tbody {
                        @for total in kind {
                            tr {
                                th.who scope="row" { bdi { (total.name) } }
                                td { (total.players) }
                                td { (record(total.record)) }
                                td.lead { (total.points.decimal(2)) }
                                td { (total.mean().decimal(2)) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn method(event: &Event) -> Markup {
    html! {
        div.halves {
            section {
                h3 { "Scoring" }
                dl { @for (when, points) in event.scoring() { dt { (when) } dd { (points) } } }
                @if event.seed_of(event.last_round()).is_some() {
                    h3 { "Pairing" }
                    p { "Swiss, with no rematch: " (event.pairing_options().join(", ")) "." }
                }
            }
            section {
                h3 { "Ranked by, in order" }
                dl { @for by in event.rank_by() { dt { (by.heading()) } dd { (by.meaning()) } } }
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
