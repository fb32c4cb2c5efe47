//! A card for each player: their list, their marks, and the working behind their row.

use maud::{Markup, html};
use provost_tournament::Event;

use super::marks;

/// So that a phone needn't load a whole large event to show one.
const CARDS_A_PAGE: usize = 200;

pub(super) fn parts(event: &Event) -> usize {
    event.standings().len().div_ceil(CARDS_A_PAGE).max(1)
}

pub(super) fn page(part: usize) -> String {
    if part == 0 { "working.html".to_owned() } else { format!("working-{}.html", part + 1) }
}

/// The card of the player at this place in the standings.
pub(super) fn href(at: usize) -> String {
    format!("{}#player-{}", page(at / CARDS_A_PAGE), at + 1)
}

pub(super) fn cards(event: &Event, part: usize) -> Markup {
    let rows = event.standings().iter().enumerate().skip(part * CARDS_A_PAGE).take(CARDS_A_PAGE);
    html! {
        div.cards {
            @for (at, row) in rows {
                @let about: Vec<&str> = [&row.faction, &row.side, &row.club].into_iter().flatten().map(String::as_str).collect();
                section id={ "player-" (at + 1) } {
                    h3 { (row.rank) ". " bdi { (row.name.as_ref().unwrap_or(&row.player)) } }
                    @if !about.is_empty() || row.list.is_some() {
                        p.faint {
                            @if let Some(list) = &row.list { a.report href=(list) { "Army list →" } }
                            bdi { (about.join(" · ")) } "\u{a0}"
                        }
                    }
                    ul {
                        @for (round, mark) in marks::in_event(event, &row.player) {
                            li { (mark.tag()) " " @if let Some(round) = round { (round) ": " } (mark.text) }
                        }
                        @for line in event.working(at).iter().skip(1) { li { (line) } }
                    }
                }
                "\n"
            }
        }
        @if part + 1 < parts(event) { p { a href=(page(part + 1)) { "The next players →" } } }
    }
}
