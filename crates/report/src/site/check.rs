//! Whether a site's pages show what its data says.
//!
//! A site of this build must have exactly the pages that this build draws. Older builds drew them
//! differently, but every build marks the same cells, and their text must match.

use std::collections::BTreeSet;

use maud::html;
use provost_tournament::{BUNDLE, Event, Finding, Gravity, PLACES, Pairing, Site};

use super::{Players, STANDINGS, game_report, reports, round, round_page, site_pages, standings};

pub fn has_reports(site: &Site) -> bool {
    site.has_pages()
        && site.game_names().iter().any(|file| site.manifest().lists(&reports::path(file)))
}

/// The path of a game's report, unless the site has the one that this build draws.
pub fn other_report(site: &Site, event: &Event, pairing: &Pairing, file: &str) -> Option<String> {
    match site.read(file).and_then(|bytes| game_report(event, pairing, file, &bytes)) {
        Ok((path, page)) if site.manifest().has(&path, page.as_bytes()) => None,
        _ => Some(reports::path(file)),
    }
}

/// `event` is the site's own, worked out afresh, and `other_reports` what [`other_report`] gave.
pub fn check_pages(site: &Site, event: &Event, other_reports: Vec<String>) -> Vec<Finding> {
    if !site.has_pages() {
        return Vec::new();
    }
    let found = other_cells(site, event);
    if !found.is_empty() {
        return found;
    }
    let (has_reports, manifest, edition) = (has_reports(site), site.manifest(), site.edition());
    let (mut others, mut due) = (Vec::new(), BTreeSet::from([BUNDLE.to_owned()]));
    for (path, page) in site_pages(event, &edition, has_reports) {
        others.extend((!manifest.has(&path, page.as_bytes())).then(|| path.clone()));
        due.insert(path);
    }
    others.extend(other_reports);
    due.extend(site.game_names().into_iter().map(reports::path));
    others.extend(
        manifest
            .names()
            .filter(|path| !Site::is_data(path) && !due.contains(*path))
            .map(str::to_owned),
    );
    let Some(first) = others.first() else { return Vec::new() };
    let more =
        if others.len() > 1 { format!(" and {} more", others.len() - 1) } else { String::new() };
    vec![match site.newer_version() {
        _ if site.is_of_this_build() => Finding::new(
            Gravity::Conflict,
            "page",
            format!("the site's data doesn't give {first}{more} as signed"),
        ),
        Some(version) => {
            let message = format!(
                "checking {first}{more} needs a newer Provost, since {version} is said to have drawn them. \
                 The site's {BUNDLE} has no pages, and can be checked as it is"
            );
            Finding::new(Gravity::Unreadable, "page", message)
        }
        None => {
            let message = format!(
                "another build drew {first}{more}, or they were edited before signing. The names and numbers in their \
                 tables match, but a browser may show something else: go by `event verify --table`"
            );
            Finding::new(Gravity::Warning, "page", message)
        }
    }]
}

/// Which cells are marked, and what they hold, is part of the site's format.
fn other_cells(site: &Site, event: &Event) -> Vec<Finding> {
    let players = Players::of(event);
    let names = |id| players.names(id).map(str::to_owned);
    let table = event.standings().iter().flat_map(|row| {
        let values = row.values.iter().map(|value| value.decimal(PLACES));
        [row.rank.to_string()].into_iter().chain(names(&row.player)).chain(values)
    });
    let records = event.standings().iter().map(|row| standings::record(row.record));
    let record_mark = if site.format() == 1 { "<td class=\"wide\">" } else { " data-record>" };
    let front = [(" data-signed>", table.collect()), (record_mark, records.collect())];
    let rounds = event.rounds().map(|all| {
        let sides = all.iter().flat_map(|pairing| &pairing.sides);
        let cells =
            sides.flat_map(|side| names(&side.player).chain([side.stated(), round::points(side)]));
        (round_page(all[0].round), (" data-signed>", cells.collect::<Vec<_>>()))
    });
    let pages = front.into_iter().map(|cells| (STANDINGS.to_owned(), cells)).chain(rounds);
    let found = pages.filter_map(|(path, (mark, due))| {
        let page = String::from_utf8_lossy(&site.read(&path).unwrap_or_default()).into_owned();
        // A mark ends a tag. `>` is escaped in text, so no name can be one.
        let shown: Vec<&str> =
            page.split(mark).skip(1).map(|rest| rest.split("</").next().unwrap_or(rest)).collect();
        let due: Vec<String> = due.into_iter().map(|cell| html! { (cell) }.into_string()).collect();
        let cells = (0..shown.len().max(due.len()))
            .map(|at| [shown.get(at).copied(), due.get(at).map(String::as_str)]);
        let [shown, due] = { cells }
            .find(|[shown, due]| shown != due)?
            .map(|cell| cell.map_or("nothing".to_owned(), |text| format!("`{text}`")));
        let message = format!(
            "this page shows another table than the results give: {shown} where {due} is due"
        );
        Some(Finding::new(Gravity::Conflict, "page", message).at(path))
    });
    found.collect()
}
