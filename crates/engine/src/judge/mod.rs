//! Judging one action: it is a breach only if no branch that the log allows is free of fault.

mod findings;
mod outcomes;
mod run;
mod search;

use crate::cx::{Cx, Note, NoteKind};
use crate::game::Game;
use crate::rule::keeping;
use crate::say;
use crate::script::Entry;
use crate::table::{Grade, Role};
use outcomes::Outcomes;
use search::{Blocker, Found, Proof, search};

pub(crate) use findings::{excuse_name, explanation, findings};
pub(crate) use run::play;
pub(crate) use search::Budget;

/// Past this many faults in one action, the rest are passed over.
const MOST_FAULTS: usize = 8;

/// Plays the default branch alone. False if that doesn't show the action to be beyond doubt.
pub(crate) fn quickly<G: Game>(game: &G, entry: &Entry<G::Action>, cx: &mut Cx) -> bool {
    entry.header.unknowns.is_empty() && run::run(game, entry, cx).is_ok() && cx.run.notes.is_empty()
}

/// Follows every branch, and leaves the table and `cx.run` as the one that is kept left them.
/// The run's notes are then the reasons why the action is unchecked.
pub(crate) fn carefully<G: Game>(
    game: &G,
    entry: &Entry<G::Action>,
    cx: &mut Cx,
    budget: &mut Budget,
) {
    cx.search.established.clear();
    (cx.search.abandon, cx.search.forgive) = (false, false);
    let mut reasons: Vec<Note> = Vec::new();
    let (mut proven, mut glimpsed): (Option<Blocker>, Vec<Outcomes>) = (None, Vec::new());
    let mut found = loop {
        let mut found = search_with_drift(game, entry, cx, budget);
        let cut_short = found.cut_short;
        let settled = |proof: Proof| !cut_short || proof == Proof::Whole || cx.search.abandon;
        match (&found.best, found.blocker.take()) {
            (Some(best), _) if settled(best.rank.proof) => break found,
            _ if cx.search.forgive => break found,
            (None, Some(blocker))
                if !found.cut_short && cx.search.established.len() < MOST_FAULTS =>
            {
                cx.search.established.push((blocker.key, blocker.excuse));
                if !cx.search.abandon {
                    proven = Some(blocker);
                }
            }
            (None, Some(_)) if !found.cut_short => cx.search.forgive = true,
            (best, _) => {
                if reasons.is_empty() {
                    reasons =
                        best.as_ref().map_or_else(|| too_many(cx, &found), |it| it.notes.clone());
                }
                glimpsed.push(found.outcomes);
                cx.search.forgive = cx.search.abandon;
                cx.search.abandon = true;
            }
        }
    };
    let proof = found.best.as_ref().map_or(Proof::Lacking, |best| best.rank.proof);
    if found.cut_short {
        let loud = proof != Proof::Whole || cx.search.abandon;
        found.outcomes.allow_for_the_rest(cx.layout, loud);
        // An allocation that was never tried may have left any model hurt.
        for cell in run::reach(game, entry, cx) {
            let is_wounds = cx.layout.fields[cell.field as usize].role == Role::Wounds;
            if is_wounds && found.outcomes.has_changed(cell.field) {
                found.outcomes.blur(cell.field, loud);
            }
        }
        if !loud && !cx.header.claims.is_empty() {
            // Whatever the dice, the claims leave only so many ways to share out the losses.
            cx.search.abandon = true;
            let claimed = search(game, entry, cx, budget);
            cx.search.abandon = false;
            if !claimed.cut_short {
                found.outcomes.narrow_to(claimed.outcomes, cx.layout);
            }
        }
    }
    glimpsed.into_iter().for_each(|some| found.outcomes.allow_for(some));
    if found.has_excused || found.best.as_ref().is_some_and(|best| best.rank.faults > 0) {
        found.outcomes.rule_nothing_out(cx, found.has_excused);
    }
    found.outcomes.add_untouched(cx);
    cx.search.forks = found.best.take().map(|best| best.forks).unwrap_or_default();
    cx.search.joins.clear();
    // This branch was followed before, so it ends the same way.
    let _ = run::run(game, entry, cx);
    let kept = outcomes::grade(cx);
    let unstated = cx.run.notes.iter().any(|note| note.kind == NoteKind::Unstated);
    if cx.search.abandon {
        cx.run.notes = reasons;
        // No branch avoided these faults, however many ways there are to go on from them.
        proven.into_iter().for_each(|blocker| blocker.report(cx));
    } else if proof == Proof::Open && !found.hangs_on_open_values(unstated) {
        cx.run.notes.clear();
    }
    found.outcomes.keep(cx, if cx.search.abandon { Grade::Open } else { kept });
}

/// Searches, supposing as few unlogged actions as will make the action fit.
fn search_with_drift<G: Game>(
    game: &G,
    entry: &Entry<G::Action>,
    cx: &mut Cx,
    budget: &mut Budget,
) -> Found {
    cx.search.most_drifts = 0;
    let mut plain = search(game, entry, cx, budget);
    let is_excused = |it: &Found| it.blocker.as_ref().is_some_and(|it| it.excuse.is_some());
    for most in [1, 2, u32::MAX] {
        if plain.best.is_some() || plain.cut_short || !cx.search.wanted_drift {
            break;
        }
        cx.search.most_drifts = most;
        let drifted = search(game, entry, cx, budget);
        if drifted.best.is_some() || drifted.cut_short {
            return drifted;
        }
        // With that supposed, only something unknown stands in the way.
        if is_excused(&drifted) && !is_excused(&plain) {
            plain = drifted;
        }
    }
    plain
}

fn too_many(cx: &Cx, found: &Found) -> Vec<Note> {
    let hint = "there are too many possibilities to tell whether the outcome is one of them";
    vec![match found.missing {
        Some(note) => Note { hint: Some(hint), ..note },
        None => Note {
            kind: NoteKind::Invented,
            rule: keeping::UNKNOWN,
            say: say!("the log leaves too much open to check this"),
            place: cx.here(),
            hint: None,
        },
    }]
}
