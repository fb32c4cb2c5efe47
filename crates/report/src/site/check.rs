//! Whether a site's pages show what its data says.
//!
//! Builds draw pages differently, so a page that isn't the one this build draws isn't wrong for
//! that. But every build marks the same cells with `data-signed`, and their text must match.

use std::collections::BTreeMap;

use maud::html;
use provost_tournament::{Event, Finding, Gravity, Site};

use super::{
    PLACES, Players, STANDINGS, game_reports, reports, round, round_page, rounds, site_pages,
};

/// `event` is the site's own, worked out afresh.
pub fn check_pages(site: &Site, event: &Event) -> Vec<Finding> {
    let mut found = Vec::new();
    for (path, due) in cells_due(event) {
        let page = String::from_utf8_lossy(site.files().get(&path).map_or(&[], |it| it));
        let shown = marked_cells(&page);
        let due: Vec<String> = due.into_iter().map(|it| html! { (it) }.into_string()).collect();
        let mut places = 0..shown.len().max(due.len());
        if let Some(at) =
            places.find(|&at| shown.get(at).copied() != due.get(at).map(String::as_str))
        {
            let [shown, due] = [shown.get(at).copied(), due.get(at).map(String::as_str)]
                .map(|cell| cell.map_or("nothing".to_owned(), |it| format!("`{it}`")));
            let message = format!(
                "this page shows another table than the results give: {shown} where {due} is due"
            );
            found.push(Finding::new(Gravity::Conflict, "page", message).at(path));
        }
    }
    let has_reports = site.games().any(|it| site.files().contains_key(&reports::path(it.0)));
    let mut ours = site_pages(event, &site.edition(), has_reports);
    if has_reports {
        ours.extend(game_reports(event));
    }
    let is_ours =
        |path: &str, bytes: &[u8]| ours.get(path).is_some_and(|it| it.as_bytes() == bytes);
    let others =
        site.files().iter().filter(|(path, bytes)| !Site::is_data(path) && !is_ours(path, bytes));
    let others: Vec<&str> = others.map(|it| it.0.as_str()).collect();
    if let (Some(first), true) = (others.first(), found.is_empty()) {
        let more = if others.len() > 1 {
            format!(" and {} more", others.len() - 1)
        } else {
            String::new()
        };
        let message = format!(
            "another build drew {first}{more}, or they were edited before signing. The names and numbers in their \
             tables match, but a browser may show something else: go by `event verify --table`"
        );
        found.push(Finding::new(Gravity::Warning, "page", message));
    }
    found
}

/// The text of each marked cell, by page. This is part of the site's format.
fn cells_due(event: &Event) -> BTreeMap<String, Vec<String>> {
    let players = Players::of(event);
    let names = |id| players.names(id).map(str::to_owned);
    let table = event.standings().iter().flat_map(|row| {
        let values = row.values.iter().map(|it| it.decimal(PLACES));
        [row.rank.to_string()].into_iter().chain(names(&row.player)).chain(values)
    });
    let results = rounds(event).map(|all| {
        let sides = all.iter().flat_map(|it| &it.sides);
        let cells = sides.flat_map(|it| names(&it.player).chain([it.stated(), round::points(it)]));
        (round_page(all[0].round), cells.collect())
    });
    results.chain([(STANDINGS.to_owned(), table.collect())]).collect()
}

/// The mark is always an element's last attribute. `>` is escaped in text, so no name can be one.
fn marked_cells(page: &str) -> Vec<&str> {
    page.split(" data-signed>")
        .skip(1)
        .map(|rest| rest.split("</").next().unwrap_or(rest))
        .collect()
}
