//! Searching on ever more suppositions, so that an action is given the plainest history that fits.

use super::Budget;
use super::search::{Refutation, Searched, search};
use crate::claim::Claim;
use crate::game::Game;
use crate::play::{Cx, Excuse, Guess, Latitude, Refused};
use crate::script::{Act, Entry};

/// How many fields and facts each search may change. The last rules out nothing.
const CHANGES: [u32; 4] = [0, 1, 2, u32::MAX];

const UNTRIED: Excuse = Excuse::Guess(Guess::NothingLeftOut);

/// How many turns may have begun just before an action, with no line and no query.
pub(super) fn likely_unlogged_turns<G: Game>(entry: &Entry<G::Action>, cx: &Cx) -> u32 {
    let may_lack_turns = !cx.muster.complete
        && matches!(entry.act, Act::Play(_))
        && !entry.is_boundary
        && entry.resumes.is_none()
        && cx.peek(cx.layout.common.begun) + cx.peek(cx.layout.common.turns_seen) > 0;
    if may_lack_turns { cx.likely_unlogged_turns::<G>() } else { 0 }
}

/// The first search that isn't refuted, or else the refutation that comes nearest to fitting.
pub(super) fn search_ever_wider<G: Game>(
    game: &G,
    entry: &Entry<G::Action>,
    cx: &mut Cx,
    budget: &mut Budget,
) -> Searched {
    let likely = likely_unlogged_turns::<G>(entry, cx);
    cx.search.plain_fault = None;
    let mut nearest: Option<Refutation> = None;
    let mut to_ask: Vec<Latitude> = Vec::new();
    let mut widen = |cx: &mut Cx, nearest: &mut Option<Refutation>, start: Latitude| {
        let (mut refused, may_ask) = (Refused::default(), start.may_ask);
        // The claims may show that no fewer changes than these will do.
        let counted = cx.header.claims.iter().filter_map(|claim| match claim.1 {
            Claim::Left(unit, _) => Some(unit),
            _ => None,
        });
        let fewest = counted.filter(|&unit| cx.has_unlogged_losses(unit)).count() as u32;
        for changes in CHANGES.into_iter().filter(|&changes| changes == 0 || changes >= fewest) {
            let latitude = Latitude { changes, ..start };
            (cx.search.latitude, cx.search.refused) = (latitude, Refused::default());
            match (search(game, entry, cx, budget), &mut *nearest) {
                (Searched::Refuted(found), Some(old))
                    if !found.is_nearer_than(old, cx.muster.complete) => {}
                (Searched::Refuted(found), _) => *nearest = Some(found),
                // The known rules are refuted, and there is no telling what else might do.
                (Searched::GaveUp(found), Some(old)) if may_ask && found.best.is_none() => {
                    old.excuse_by(found.question.map_or(UNTRIED, Excuse::Rule));
                    break;
                }
                // No one omission explains it, and a fair search for several has found none.
                (Searched::GaveUp(found), Some(old))
                    if found.best.is_none()
                        && old.is_in_what_is_logged()
                        && (changes > 1 || start.turns > 0)
                        && budget.is_fresh() =>
                {
                    old.excuse_by(UNTRIED);
                    return Err(nearest.take().map_or(Searched::GaveUp(found), Searched::Refuted));
                }
                (other, _) => return Err(other),
            }
            refused.question |= cx.search.refused.question;
            refused.lost = refused.lost.or(cx.search.refused.lost);
            if !cx.search.refused.change {
                break;
            }
        }
        Ok(refused)
    };
    let after = |turns: u32| Latitude { turns, ..Latitude::default() };
    let (mut next, mut suggests_a_turn) = (Some(after(0)), false);
    while let Some(start) = next {
        let refused = match widen(cx, &mut nearest, start) {
            Ok(refused) => refused,
            Err(searched) => return searched,
        };
        to_ask.extend(refused.question.then_some(start));
        suggests_a_turn |= nearest.as_ref().is_some_and(Refutation::suggests_a_turn);
        next = match refused.lost {
            Some(unit) if start.lost.is_none() => Some(Latitude { lost: Some(unit), ..start }),
            _ => (start.turns < likely).then(|| after(start.turns + 1)),
        };
    }
    // What is unchecked as it stands needs no question.
    if let Some(unchecked) = nearest.take_if(|nearest| nearest.is_unchecked()) {
        return Searched::Refuted(unchecked);
    }
    to_ask.extend((G::PLAYER_TURNS && likely == 1 && suggests_a_turn).then(|| after(2)));
    cx.search.plain_fault = nearest.as_ref().map(Refutation::fault);
    for start in to_ask {
        if let Err(searched) = widen(cx, &mut nearest, Latitude { may_ask: true, ..start }) {
            return searched;
        }
    }
    nearest.map_or_else(|| Searched::GaveUp(Box::default()), Searched::Refuted)
}
