//! A report for each of an event's logged games.

use std::collections::BTreeMap;

use provost_tournament::{Event, Pairing};
use rayon::prelude::*;

use super::round_page;
use crate::layout::Link;
use crate::{Grounds, game};

/// Where a game's report is: beside its file.
pub(super) fn path(file: &str) -> String {
    format!("{}.html", file.trim_end_matches(".replay"))
}

/// Every game's report by its path in the site, drawn on the current thread pool.
pub fn game_reports(event: &Event) -> BTreeMap<String, String> {
    let report = |pairing: &Pairing| {
        let (file, round) = (&pairing.game.as_ref()?.file, pairing.round);
        let (game, audit) = event.game(file)?;
        let back = Link::new(format!("../../{}", round_page(round)), format!("← Round {round}"));
        let grounds = Grounds { game, audit, matched: false, replaced: false };
        // Only a log that can't be replayed is refused, and this one has been.
        Some((path(file), game::page(&grounds, Some(back)).ok()?))
    };
    event.pairings().par_iter().filter_map(report).collect()
}
