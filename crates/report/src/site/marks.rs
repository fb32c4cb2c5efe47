//! Breaches, rulings, penalties and corrections, beside the players whom they concern.

use maud::{Markup, html};
use provost_tournament::{Adjustment, Correction, Event, GameFile, Pairing, Ruling};

use crate::count;

/// A tag, and the sentence behind it.
pub(super) struct Mark {
    pub class: &'static str,
    pub tag: String,
    pub text: String,
}

impl Mark {
    pub fn of_adjustment(adjustment: &Adjustment) -> Mark {
        let class = if adjustment.is_penalty() { "penalty" } else { "bonus" };
        Mark { class, tag: adjustment.amount(), text: format!("Adjustment for {adjustment}") }
    }

    pub fn of_ruling(ruling: &Ruling) -> Mark {
        let (class, tag, kind) = match ruling {
            Ruling { counts: false, .. } => ("", "unsigned ruling", "Unsigned ruling"),
            Ruling { penalised: Some(_), .. } => ("penalty", "penalty", "Ruling"),
            _ => ("ruling", "ruling", "Ruling"),
        };
        Mark {
            class,
            tag: tag.to_owned(),
            text: format!("{kind} by {}: {}", ruling.by, ruling.text),
        }
    }

    pub fn of_correction(correction: &Correction) -> Mark {
        let text = format!(
            "Corrected by the organiser: {}. Reason: {}",
            correction.change(),
            correction.reason
        );
        Mark { class: "ruling", tag: "corrected".to_owned(), text }
    }

    pub fn tag(&self) -> Markup {
        html! { span class={ "tag " (self.class) } { (self.tag) } }
    }
}

/// The breaches and queries of a game that one player answers for.
fn faults(game: &GameFile, player: &str) -> Vec<Mark> {
    let kinds = [("breach", &game.breaches), ("query", &game.queries)].into_iter();
    let marks = kinds.filter_map(|(class, answerers)| {
        let own = answerers.iter().filter(|answerer| answerer.as_deref() == Some(player)).count();
        let tag = count(own, class);
        (own > 0).then(|| Mark { class, text: format!("{tag} against {player}"), tag })
    });
    marks.collect()
}

/// What one player answers for in one pairing, or was given.
pub(super) fn in_pairing(event: &Event, pairing: &Pairing, player: &str) -> Vec<Mark> {
    let mut marks: Vec<Mark> = pairing.game.iter().flat_map(|game| faults(game, player)).collect();
    let rulings = pairing.game.iter().flat_map(|game| &game.rulings);
    marks.extend(
        rulings.filter(|ruling| ruling.penalised.as_deref() == Some(player)).map(Mark::of_ruling),
    );
    let adjustments =
        event.adjustments_of(player).iter().filter(|own| own.round == Some(pairing.round));
    marks.extend(adjustments.map(Mark::of_adjustment));
    marks
}

/// The same for a whole event, each with its round's title if it has one.
pub(super) fn in_event(event: &Event, player: &str) -> Vec<(Option<String>, Mark)> {
    let own = event.pairings_of(player).flat_map(|pairing| {
        in_pairing(event, pairing, player).into_iter().map(|mark| (Some(pairing.title()), mark))
    });
    let is_in_a_game = |own: &Adjustment| {
        event.pairings_of(player).any(|pairing| Some(pairing.round) == own.round)
    };
    let others = event.adjustments_of(player).iter().filter(|own| !is_in_a_game(own));
    own.chain(others.map(|own| (None, Mark::of_adjustment(own)))).collect()
}
