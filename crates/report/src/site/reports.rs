//! A report for each of an event's logged games.

use provost_audit::Refusal;
use provost_tournament::{Event, Pairing};

use super::round_page;
use crate::layout::Link;
use crate::{Grounds, game};

/// Where a game's report is: beside its file.
pub(super) fn path(file: &str) -> String {
    format!("{}.html", file.trim_end_matches(".replay"))
}

/// The path and the text of a report. `file` is the game's path in the site, and `bytes` the game.
pub fn game_report(
    event: &Event,
    pairing: &Pairing,
    file: &str,
    bytes: &[u8],
) -> Result<(String, String), Refusal> {
    let (game, audit) = &event.replay(pairing, bytes)?;
    let back =
        Link::new(format!("../../{}", round_page(pairing.round)), format!("← {}", pairing.title()));
    let grounds = Grounds { game, audit, matched: false, replaced: false };
    Ok((path(file), game::page(&grounds, Some(back))?))
}
