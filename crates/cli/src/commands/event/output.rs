//! An event's tables, as text.

use std::collections::BTreeMap;

use provost_tournament::{Event, Finding, Gravity, PLACES, Pairing};
use unicode_width::UnicodeWidthStr;

use crate::summary::count;
use crate::terminal::{Exit, Page};

pub fn exit<'a>(findings: impl IntoIterator<Item = &'a Finding>, strict: bool) -> Exit {
    match findings.into_iter().map(|finding| finding.gravity).max() {
        Some(Gravity::Tampered) => Exit::Tampered,
        Some(Gravity::Unreadable) => Exit::Unreadable,
        Some(Gravity::Conflict) => Exit::Found,
        Some(Gravity::Warning) if strict => Exit::Found,
        _ => Exit::Clean,
    }
}

/// Lines rows up by the room that they take on a terminal. `sides` has `<` for each column of text,
/// and any past its end are numbers.
pub fn columns(
    page: &mut Page,
    sides: &str,
    headings: Vec<String>,
    rows: impl Iterator<Item = Vec<String>>,
) {
    let rows: Vec<Vec<String>> = [headings].into_iter().chain(rows).collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(widest).collect();
    for row in &rows {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let gap = " ".repeat(width - cell.width());
            if sides.get(column..=column) == Some("<") {
                format!("{cell}{gap}")
            } else {
                format!("{gap}{cell}")
            }
        });
        page.line(cells.collect::<Vec<_>>().join("  "));
    }
}

/// Each player's id with any display name, by id.
pub fn names(event: &Event) -> BTreeMap<&str, String> {
    let names = event.standings().iter().map(|row| {
        let shown = row.name.as_ref().map(|name| format!(" ({name})"));
        (row.player.as_str(), row.player.clone() + &shown.unwrap_or_default())
    });
    names.collect()
}

fn record(record: [usize; 3]) -> String {
    record.map(|games| games.to_string()).join("-")
}

/// The Swiss table, and then any cut and totals.
pub fn tables(page: &mut Page, event: &Event) {
    let (names, words) =
        (names(event), |all: &[&str]| all.iter().map(|&word| word.to_owned()).collect::<Vec<_>>());
    let mut headings = words(&["rank", "player", "w-d-l"]);
    headings.extend(event.columns().iter().map(|by| by.heading().to_owned()));
    let rows = event.standings().iter().map(|row| {
        let left =
            row.dropped.map(|round| format!(", dropped after round {round}")).unwrap_or_default();
        let who = [row.rank.to_string(), names[&*row.player].clone() + &left, record(row.record)];
        who.into_iter().chain(row.values.iter().map(|value| value.decimal(PLACES))).collect()
    });
    columns(page, "><", headings, rows);
    event.seeding_note().into_iter().for_each(|note| page.line(note));

    let placings = event.placings();
    if !placings.is_empty() {
        let rows = placings.into_iter().map(|placing| {
            let place = placing.place.map_or("in".to_owned(), |place| place.to_string());
            let reached = if placing.place == Some(1) {
                "champion".to_owned()
            } else {
                placing.reached.to_lowercase()
            };
            vec![place, names[&*placing.player].clone(), placing.seed.to_string(), reached]
        });
        page.line("");
        columns(page, "><><", words(&["place", "the cut", "seed", "reached"]), rows);
    }
    for kind in event.totals().chunk_by(|one, other| one.by == other.by) {
        let rows = kind.iter().map(|total| {
            let [points, mean] = [&total.points, &total.mean()].map(|value| value.decimal(PLACES));
            vec![total.name.clone(), total.players.to_string(), record(total.record), points, mean]
        });
        page.line("");
        columns(page, "<", words(&[kind[0].by, "players", "w-d-l", "points", "each"]), rows);
    }
}

/// What a result rests on.
pub fn basis(pairing: &Pairing) -> &str {
    match &pairing.game {
        _ if pairing.is_bye() => "bye",
        _ if pairing.waiting => "to be played",
        _ if !pairing.has_result() => "no result",
        Some(game)
            if !pairing.is_result_only() || ["queried", "illegal"].contains(&&*game.verdict) =>
        {
            &game.verdict
        }
        _ => "result only",
    }
}

/// "round 2, table 3".
pub fn place(pairing: &Pairing) -> String {
    let table = pairing.table.map(|table| format!(", table {table}"));
    pairing.title().to_lowercase() + &table.unwrap_or_default()
}

pub fn results(page: &mut Page, event: &Event) {
    for pairing in event.pairings() {
        let mut line = format!("{}  {pairing}", pairing.title().to_lowercase());
        line.extend((!pairing.is_bye()).then(|| format!(": {}", basis(pairing))));
        if let Some(game) = &pairing.game {
            let (kind, answerers) = if game.breaches.is_empty() {
                ("query", &game.queries)
            } else {
                ("breach", &game.breaches)
            };
            for id in pairing.players() {
                let own =
                    answerers.iter().filter(|answerer| answerer.as_deref() == Some(id)).count();
                line.extend((own > 0).then(|| format!(", {} against {id}", count(own, kind))));
            }
            let rulings = game.rulings.iter().filter(|ruling| ruling.counts);
            line.extend(
                rulings.map(|ruling| format!("; {} ruled that {}", ruling.by, ruling.text)),
            );
        }
        page.line(line);
    }
}

/// "12 games: 9 legal, 3 result only; 1 bye".
pub fn tally(event: &Event) -> String {
    let of = |kind| event.pairings().iter().filter(|pairing| basis(pairing) == kind).count();
    let kinds =
        ["legal", "unproven", "queried", "illegal", "result only", "no result", "to be played"];
    let kinds: Vec<_> = kinds
        .into_iter()
        .filter(|&kind| of(kind) > 0)
        .map(|kind| format!("{} {kind}", of(kind)))
        .collect();
    let mut text = count(event.pairings().len() - of("bye"), "game");
    text.extend((!kinds.is_empty()).then(|| format!(": {}", kinds.join(", "))));
    text.extend((of("bye") > 0).then(|| format!("; {}", count(of("bye"), "bye"))));
    text
}

pub fn paired_without(id: &str, round: u32) -> String {
    format!(
        "warning: round {round} is paired without {id}: `provost event pair --redo --save` pairs it again, \
         or `provost event drop --only {round}` has them sit it out"
    )
}

pub fn to_come(results: usize) -> String {
    match results {
        0 => "no result is missing".to_owned(),
        _ => format!("{} to come", count(results, "result")),
    }
}

/// With these findings, of which the event's own are some.
pub fn object(event: &Event, findings: &[Finding]) -> serde_json::Value {
    let mut object = event.to_json();
    object["findings"] = serde_json::json!(findings);
    object
}
