//! An event's published site.

mod check;
mod recheck;
mod reports;
mod round;
mod standings;

use std::collections::BTreeMap;

use maud::{Markup, html};
use provost_tournament::{Edition, Event, Finding, Pairing, Standing};

use crate::count;
use crate::layout::{Layout, Link};

pub use check::check_pages;
pub use reports::game_reports;

const STANDINGS: &str = "index.html";
/// As in `standings.csv`.
const PLACES: u8 = 4;

fn round_page(round: u32) -> String {
    format!("round-{round}.html")
}

fn rounds(event: &Event) -> impl Iterator<Item = &[Pairing]> {
    event.pairings().chunk_by(|a, b| a.round == b.round)
}

/// Every page but the games' reports, by its path. The same input gives the same text.
pub fn site_pages(event: &Event, edition: &Edition, has_reports: bool) -> BTreeMap<String, String> {
    let players = Players::of(event);
    let mut pages =
        vec![(STANDINGS.to_owned(), "Standings".to_owned(), standings::table(event, &players))];
    pages.extend(rounds(event).map(|all| {
        let number = all[0].round;
        (
            round_page(number),
            format!("Round {number}"),
            round::games(event, all, &players, has_reports),
        )
    }));
    pages.push(("working.html".to_owned(), "Working".to_owned(), standings::working(event)));
    pages.push(("recheck.html".to_owned(), "Recheck".to_owned(), recheck::guide(edition)));

    let link = |(href, text, _): &(String, String, _)| Link::new(href, text);
    let layout = Layout {
        subject: event.name(),
        summary: &summary(event),
        links: &pages.iter().map(link).collect::<Vec<_>>(),
        footer: html! {
            "Publication " (edition.history.len() + 1) ", made with Provost and signed with the key "
            code { (edition.key.fingerprint()) } ". Anyone can " a href="recheck.html" { "recheck it" } "."
        },
    };
    pages
        .into_iter()
        .map(|(href, title, content)| (href.clone(), layout.page(&href, &title, content)))
        .collect()
}

fn summary(event: &Event) -> String {
    let games = || event.pairings().iter().filter(|it| !it.is_bye() && it.has_result());
    let only_results = games().filter(|it| it.is_result_only()).count();
    let kinds =
        [(games().count() - only_results, "logged game"), (only_results, "result-only game")];
    let mut parts =
        vec![count(event.standings().len(), "player"), count(rounds(event).count(), "round")];
    parts.extend(kinds.into_iter().filter(|it| it.0 > 0).map(|(number, kind)| count(number, kind)));
    parts.join(" · ")
}

/// Each player's place in the standings, and their row.
struct Players<'a>(BTreeMap<&'a str, (usize, &'a Standing)>);

impl<'a> Players<'a> {
    fn of(event: &'a Event) -> Players<'a> {
        Players((1..).zip(event.standings()).map(|it| (it.1.player.as_str(), it)).collect())
    }

    /// The display name, if there is one, and the id.
    fn names(&self, id: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.0.get(id).and_then(|it| it.1.name.as_deref()).into_iter().chain([id])
    }

    fn link(&self, id: &'a str) -> Markup {
        let (mut names, place) = (self.names(id), self.0.get(id).map_or(0, |it| it.0));
        html! {
            a href={ "working.html#player-" (place) } { bdi data-signed { (names.next().unwrap_or(id)) } }
            @for id in names { " " small { bdi data-signed { (id) } } }
        }
    }
}

/// Those that are about a round. The rest are about the organiser's files.
fn remarks<'a>(findings: impl Iterator<Item = &'a Finding>) -> Markup {
    let findings: Vec<_> = findings.filter_map(|it| Some((it.round?, &it.message))).collect();
    html! {
        @if !findings.is_empty() {
            h3 { "Audit" }
            ul { @for (round, message) in findings { li { "Round " (round) ": " (message) } } }
        }
    }
}
