//! An event's published site.

mod check;
mod marks;
mod recheck;
mod reports;
mod round;
mod standings;
mod working;

use std::collections::BTreeMap;

use maud::{Markup, html};
use provost_tournament::{Edition, Event, Finding, Pairing, Standing};

use crate::count;
use crate::layout::{Assets, Layout, Link, prose};

pub use check::{check_pages, has_reports, other_report};
pub use reports::game_report;

const ASSETS: Assets = Assets { style: include_str!("site.css"), script: None };
const STANDINGS: &str = "index.html";
const RECHECK: &str = "recheck.html";
/// The rounds that a page links to at its top. The standings link to any others.
const ROUNDS_LINKED: usize = 12;

fn round_page(round: u32) -> String {
    format!("round-{round}.html")
}

#[derive(Clone, Copy)]
enum Page<'a> {
    Standings,
    /// With its place among the rounds.
    Round(usize, &'a [Pairing]),
    /// Counted from 0.
    Working(usize),
    Recheck,
}

impl Page<'_> {
    fn link(self) -> Link {
        match self {
            Page::Standings => Link::new(STANDINGS, "Standings"),
            Page::Round(_, all) => Link::new(round_page(all[0].round), all[0].title()),
            Page::Working(part) => Link::new(working::page(part), "Players"),
            Page::Recheck => Link::new(RECHECK, "Recheck"),
        }
    }
}

/// Every page but the games' reports, each with its path and drawn as it is asked for. The same
/// input gives the same text.
pub fn site_pages<'a>(
    event: &'a Event,
    edition: &'a Edition,
    has_reports: bool,
) -> impl Iterator<Item = (String, String)> + 'a {
    let (players, summary) = (Players::of(event), summary(event));
    let rounds: Vec<Page> =
        event.rounds().enumerate().map(|(at, all)| Page::Round(at, all)).collect();
    let working = (0..working::parts(event)).map(Page::Working);
    let pages =
        [Page::Standings].into_iter().chain(rounds.clone()).chain(working).chain([Page::Recheck]);
    pages.map(move |page| {
        let (content, near, part) = match page {
            Page::Standings => (standings::page(event, &players), rounds.len(), 0),
            Page::Round(at, all) => (round::page(event, all, &players, has_reports), at, 0),
            Page::Working(part) => (working::cards(event, part), rounds.len(), part),
            Page::Recheck => (recheck::guide(event, edition), rounds.len(), 0),
        };
        let end = (near + ROUNDS_LINKED / 2).max(ROUNDS_LINKED).min(rounds.len());
        let linked = [&[Page::Standings], &rounds[end.saturating_sub(ROUNDS_LINKED)..end], &[Page::Working(part), Page::Recheck]];
        let layout = Layout {
            subject: event.name(),
            summary: &summary,
            links: &linked.concat().into_iter().map(Page::link).collect::<Vec<_>>(),
            footer: html! {
                "Publication " (edition.history.len() + 1) ", signed with the key " code { (edition.key.fingerprint()) }
                ". Made with Provost, a free program that checks wargames against their rules. "
                a href=(RECHECK) { "Get it, and recheck all of this" } "."
            },
        };
        let Link { href, text } = page.link();
        let drawn = layout.page(&href, &text, ASSETS, content);
        (href, drawn)
    })
}

fn summary(event: &Event) -> String {
    let games =
        || event.pairings().iter().filter(|pairing| !pairing.is_bye() && pairing.has_result());
    let only_results = games().filter(|game| game.is_result_only()).count();
    let kinds =
        [(games().count() - only_results, "logged game"), (only_results, "result-only game")];
    let mut parts =
        vec![count(event.standings().len(), "player"), count(event.rounds().count(), "round")];
    parts.extend(
        kinds.into_iter().filter(|kind| kind.0 > 0).map(|(number, kind)| count(number, kind)),
    );
    parts.join(" · ")
}

/// Each player's place in the standings, from 0, and their row.
struct Players<'a>(BTreeMap<&'a str, (usize, &'a Standing)>);

impl<'a> Players<'a> {
    fn of(event: &'a Event) -> Players<'a> {
        Players(
            event.standings().iter().enumerate().map(|own| (own.1.player.as_str(), own)).collect(),
        )
    }

    fn row(&self, id: &str) -> Option<&'a Standing> {
        self.0.get(id).map(|own| own.1)
    }

    /// The display name, if there is one, and the id.
    fn names(&self, id: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.row(id).and_then(|row| row.name.as_deref()).into_iter().chain([id])
    }

    fn name(&self, id: &'a str) -> &'a str {
        self.names(id).next().unwrap_or(id)
    }

    fn href(&self, id: &str) -> String {
        working::href(self.0.get(id).map_or(0, |own| own.0))
    }

    /// With the marks by which any build checks a page.
    fn signed_link(&self, id: &'a str) -> Markup {
        html! {
            a href=(self.href(id)) { bdi data-signed { (self.name(id)) } }
            @for id in self.names(id).skip(1) { " " small { bdi data-signed { (id) } } }
        }
    }

    fn link(&self, id: &'a str) -> Markup {
        html! { a href=(self.href(id)) { bdi { (self.name(id)) } } }
    }
}

/// Those that are about a round. The rest are about the organiser's files.
fn remarks(findings: &[Finding], most: usize) -> Markup {
    let findings = findings.iter().filter_map(|finding| Some((finding.title()?, &finding.message)));
    let more = findings.clone().count().saturating_sub(most);
    html! {
        @if findings.clone().next().is_some() {
            h3 { "Audit" }
            ul {
                @for (round, message) in findings.take(most) { li { (round) ": " (prose(message)) } }
                @if more > 0 { li { "The rounds' pages have " (more) " more." } }
            }
        }
    }
}
