//! One round's games.

use maud::{Markup, html};
use provost_tournament::{Correction, Event, GameFile, PLACES, Pairing, Side, folded};

use super::marks::{self, Mark};
use super::{Players, remarks, reports};
use crate::count;
use crate::layout::verdict;

struct Round<'a> {
    event: &'a Event,
    players: &'a Players<'a>,
    corrections: Vec<&'a Correction>,
    has_reports: bool,
}

pub(super) fn page<'a>(
    event: &'a Event,
    pairings: &'a [Pairing],
    players: &'a Players<'a>,
    has_reports: bool,
) -> Markup {
    let number = pairings[0].round;
    let corrections =
        event.corrections().iter().filter(|correction| correction.round == Some(number)).collect();
    let round = Round { event, players, corrections, has_reports };
    let later = &event.findings()
        [event.findings().partition_point(|finding| finding.round < Some(number))..];
    let findings = &later[..later.partition_point(|finding| finding.round == Some(number))];
    html! {
        @if let Some(mission) = event.mission(number) { p { "Mission: " strong { bdi { (mission) } } } }
        @if pairings.iter().any(|pairing| pairing.waiting) { (finder(pairings, players)) h3 { "By table" } }
        div.cards { @for pairing in pairings { (round.card(pairing)) "\n" } }
        @if pairings.iter().any(|pairing| pairing.game.is_some()) {
            p.faint {
                "Standings follow the stated results. A verdict says whether a game's log follows the rules. A breach "
                "or a query stands beside the player who answers for it: a query is only a question for a judge. "
                (verdict("unproven")) " means that no breach was found, but that something couldn't be checked."
            }
        }
        p.faint {
            @match event.seed_of(number) {
                Some(seed) => {
                    "Provost paired this round from the results and the seed " code { (seed) }
                    ". Rechecking pairs it again, and the audit lists any override."
                }
                None => "This round's pairings are the organiser's.",
            }
        }
        (remarks(findings, usize::MAX))
    }
}

/// Every player in the order of their names, with their table and their opponent.
fn finder<'a>(pairings: &'a [Pairing], players: &Players<'a>) -> Markup {
    let mut seats: Vec<(&str, &Pairing)> = pairings
        .iter()
        .flat_map(|pairing| pairing.players().map(move |id| (id, pairing)))
        .collect();
    seats.sort_by_cached_key(|seat| folded(players.name(seat.0)));
    html! {
        div.sheet.plain.finder {
            table {
                thead { tr { th scope="col" { "Player" } th scope="col" { "Table" } th.who scope="col" { "Opponent" } } }
                tbody {
                    @for (id, pairing) in seats {
                        tr {
                            th.who scope="row" { (players.link(id)) }
                            td { @if let Some(table) = pairing.table { (table) } @else { "–" } }
                            td.who {
                                @match pairing.players().find(|other| *other != id) {
                                    Some(other) => (players.link(other)),
                                    None => span.tag { "bye" },
                                }
                            }
                        }
                        "\n"
                    }
                }
            }
        }
    }
}

pub(super) fn points(side: &Side) -> String {
    side.points.as_ref().map(|points| points.decimal(PLACES)).unwrap_or_default()
}

impl<'a> Round<'a> {
    fn card(&self, pairing: &'a Pairing) -> Markup {
        let through = pairing.stage.and_then(|_| self.event.goes_through(pairing));
        let has_won = |side: &Side| {
            through == Some(&side.player)
                || pairing.sides.iter().any(|other| other.points < side.points)
        };
        html! {
            section {
                @if let Some(table) = pairing.table { h4 { "Table " (table) } }
                table {
                    @for side in &pairing.sides {
                        tr.won[has_won(side)] {
                            th.who scope="row" {
                                (self.players.signed_link(&side.player))
                                @if through == Some(&side.player) {
                                    " " span.tag.through { @if pairing.stage == Some(2) { "champion" } @else { "through" } }
                                }
                                @for mark in marks::in_pairing(self.event, pairing, &side.player) { " " (mark.tag()) }
                            }
                            td data-signed { (side.stated()) }
                            td.earned { span data-signed { (points(side)) } @if side.points.is_some() { @if points(side) == "1" { " pt" } @else { " pts" } } }
                        }
                    }
                }
                (self.notes(pairing))
                p.faint {
                    @if pairing.is_bye() { span.tag { "bye" } }
                    @else if pairing.waiting { span.tag { "to be played" } " " (self.lists(pairing)) }
                    @else if !pairing.has_result() { span.tag.missing { "no result" } " " }
                    @if pairing.is_result_only() { span.tag { "result only" } " " }
                    @if let Some(game) = &pairing.game { (self.grounds(game)) }
                }
            }
        }
    }

    fn lists(&self, pairing: &'a Pairing) -> Markup {
        let lists =
            pairing.players().filter_map(|id| Some((id, self.players.row(id)?.list.as_ref()?)));
        html! { @for (id, list) in lists { " · " a href=(list) { bdi { (self.players.name(id)) } "'s list" } } }
    }

    fn notes(&self, pairing: &Pairing) -> Markup {
        let rulings = pairing.game.iter().flat_map(|game| &game.rulings).map(Mark::of_ruling);
        let adjustments = pairing.players().flat_map(|id| self.event.adjustments_of(id));
        let adjustments =
            adjustments.filter(|own| own.round == Some(pairing.round)).map(Mark::of_adjustment);
        let corrections =
            self.corrections.iter().filter(|own| pairing.players().any(|id| own.names(id)));
        let notes: Vec<Mark> = rulings
            .chain(adjustments)
            .chain(corrections.map(|own| Mark::of_correction(own)))
            .collect();
        html! { @if !notes.is_empty() { ul.notes { @for note in notes { li { (note.text) } } } } }
    }

    /// A verdict that one player answers for is in words, so that its colour falls on them alone.
    fn grounds(&self, game: &GameFile) -> Markup {
        let faults = if game.breaches.is_empty() { &game.queries } else { &game.breaches };
        let mut answerers: Vec<&String> = faults.iter().flatten().collect();
        answerers.sort();
        answerers.dedup();
        let kind = if game.breaches.is_empty() { "query" } else { "breach" };
        html! {
            @if self.has_reports { a.report href=(reports::path(&game.file)) { "Report →" } }
            @match &answerers[..] {
                [] if game.actions == 0 && faults.is_empty() => {},
                [] => { (verdict(&game.verdict)) " " },
                _ => {
                    "The log is " (game.verdict) ": "
                    @for (index, id) in answerers.iter().enumerate() {
                        @if index > 0 { " and " }
                        (count(faults.iter().filter(|own| own.as_ref() == Some(id)).count(), kind))
                        " against " bdi { (self.players.name(id)) }
                    }
                    " · "
                }
            }
            @if game.actions > 0 { (game.checked) " of " (count(game.actions, "action")) " checked · " }
            @match &game.signed[..] {
                [] => "not signed with a listed key",
                [one] => { "signed only by " bdi { (one) } },
                _ => "signed by both",
            }
            " · " a href=(game.file) download title={ "Head " (game.head) } { "game file" }
        }
    }
}
