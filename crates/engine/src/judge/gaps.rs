//! Across a log's gaps, the table is only the plainest history that fits. So a fault accuses only if
//! the action has it as a lone incident too, with nothing of the game but what is beyond those gaps.

use super::Budget;
use super::latitude::search_ever_wider;
use super::search::{Refutation, Searched};
use crate::game::Game;
use crate::play::{Code, Cx, Excuse, Guess};
use crate::script::Entry;
use crate::table::{Field, Owner, Role, standing};

/// Makes a fault a query if it rests on the table, and the log has gaps.
pub(super) fn question_what_rests_on_them<G: Game>(
    game: &G,
    entry: &Entry<G::Action>,
    cx: &mut Cx,
    budget: &mut Budget,
    refutation: &mut Refutation,
) {
    let omits_actions = !cx.muster.complete && cx.peek(cx.layout.common.omits) != 0;
    // A pool or a claim hangs on wounds, which the search has tried. Other faults may hang on anything.
    let is_of_the_dice = matches!(refutation.fault().code, Code::Size(_) | Code::Claim);
    let rests_on_gaps = omits_actions || refutation.has_read_the_unknown && !is_of_the_dice;
    if !refutation.accuses() || !rests_on_gaps {
        return;
    }
    let (moment, plain_fault) = (cx.table.moment(), cx.search.plain_fault);
    let follows_a_guess = cx.peek(cx.layout.common.guessed) != 0;
    for (field, index) in cx.layout.fields.iter().zip(0..) {
        // Where only dice are missing, the log bounds the losses and shows what each unit spent.
        // A result that is a guess may have changed the order of play.
        let is_spent =
            field.role == Role::Control && !(follows_a_guess && field.owner == Owner::Game);
        let is_logged = !omits_actions && (is_spent || field.role == Role::Wounds);
        if !is_logged && !is_beyond_the_gaps(cx, field, index) {
            cx.table.put_all(field, &cx.layout.initial[field.span()]);
            cx.table.set_doubt(index, None);
            cx.table.set_caveat(index, None);
        }
    }
    cx.search.is_alone = true;
    let stands = matches!(search_ever_wider(game, entry, cx, budget), Searched::Refuted(alone)
        if alone.accuses() && alone.fault().key == refutation.fault().key);
    cx.table.undo_to(moment);
    (cx.search.is_alone, cx.search.plain_fault) = (false, plain_fault);
    if !stands {
        refutation.excuse_by(Excuse::Guess(Guess::Gaps));
    }
}

/// A status or a wipe-out that wasn't inferred. A search allows for what unlogged actions do to those.
fn is_beyond_the_gaps(cx: &Cx, field: &Field, index: u32) -> bool {
    let is_wiped_out = field.role == Role::Wounds && standing(&cx.table.values[field.span()]) == 0;
    (field.role == Role::Status || is_wiped_out)
        && cx.table.doubt(index).is_none()
        && cx.table.caveat(index).is_none()
}
