//! Values that the log doesn't state, and that were worked out from a table that was itself in doubt.
//!
//! Beliefs are kept field by field, and a search stops at the plainest history that fits, so across
//! a log's gaps they can lose the true value. Each such field gets a caveat with what it held before.
//! A later action that fits only that is a query, so no accusation rests on such working.

use std::rc::Rc;

use super::outcomes::widen;
use crate::claim::Claim;
use crate::play::{Cx, Lack, Note, NoteKind, Touch};
use crate::table::{Basis, Belief, Caveat, Field, Grade, Holds, Owner, Role, standing};

/// How sure it is that the true branch was among those that a search followed to their ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Footing {
    Firm,
    /// Dice were missing. The claims say what became of the units that it names, and of no others.
    Unrolled,
    /// The table was in doubt. What the declaration spent doesn't hang on that.
    Doubtful,
    /// Some branch was cut short, in the declaration for all that is known.
    Unfollowed,
}

/// What was believed of the fields that an action's result may be wrong about.
pub(super) struct Inferences(Vec<(u32, Belief)>);

impl Footing {
    /// The run is the one that is kept.
    pub fn of(cx: &Cx, is_cut_short: bool) -> Footing {
        let is_doubt = |note: &Note| {
            matches!(
                note.kind,
                NoteKind::Open | NoteKind::Assumed(Lack::Action | Lack::Fact | Lack::Outcome)
            )
        };
        let is_unsure = |touch: &Touch| {
            touch.is_read
                && (touch.unknown.is_some() && !cx.run.notes.is_empty()
                    || touch.unknown.is_some() && field(cx, touch.field).role != Role::Wounds
                    || cx.table.caveat(touch.field).is_some_and(|old| old.rule.is_none()))
        };
        match () {
            () if is_cut_short => Footing::Unfollowed,
            () if cx.peek(cx.layout.common.omits) != 0
                || cx.run.notes.iter().any(is_doubt)
                || cx.run.touches.iter().any(is_unsure) =>
            {
                Footing::Doubtful
            }
            () if cx.run.notes.iter().any(|note| note.kind == NoteKind::Invented(Lack::Dice)) => {
                Footing::Unrolled
            }
            () => Footing::Firm,
        }
    }
}

fn field<'a>(cx: &Cx<'a>, index: u32) -> &'a Field {
    &cx.layout.fields[index as usize]
}

impl Inferences {
    /// The kept branch has been played from `moment`, and the doubts are still those from before it.
    pub fn of(cx: &Cx, moment: usize, footing: Footing) -> Inferences {
        let declared = match footing {
            Footing::Firm => return Inferences(Vec::new()),
            Footing::Unrolled | Footing::Doubtful => {
                cx.run.marks.declared.map(|declared| declared.0)
            }
            Footing::Unfollowed => Some(moment),
        };
        let changed = cx.table.changed_since(declared.unwrap_or(moment));
        let is_inferred = |touch: &&Touch| {
            let own = field(cx, touch.field);
            let is_changed = changed.iter().any(|at| own.span().contains(at))
                && (declared.is_some() || own.role.is_felt());
            let is_narrowed = touch.is_read && cx.table.doubt(touch.field).is_some();
            let is_stated = own.holds == Holds::Stances
                || own.role != Role::Wounds && cx.is_claimed_field(touch.field);
            // A turn's end clears bookkeeping whatever it held, but may carry a unit's over.
            let is_carried_over =
                matches!(own.owner, Owner::Unit(_)) && standing(&cx.table.values[own.span()]) > 0;
            let is_tidied = cx.header.is_boundary && own.role == Role::Control && !is_carried_over;
            let is_a_bystanders = matches!(own.owner, Owner::Unit(unit)
                if cx.header.parties.iter().all(|party| party.0 != unit));
            (is_changed || is_narrowed && !cx.differs(touch))
                && !is_stated
                && !is_tidied
                && (footing != Footing::Unrolled || is_a_bystanders)
        };
        let before = |touch: &Touch| {
            let known =
                || Belief::known(&cx.table.held_at(moment, field(cx, touch.field)), Grade::Assumed);
            let mut belief = cx.table.belief(touch.field).cloned().unwrap_or_else(known);
            cx.table.caveat(touch.field).into_iter().for_each(|old| belief.join(&old.belief));
            Some((touch.field, within_the_claims(cx, touch, belief)?))
        };
        Inferences(cx.run.touches.iter().filter(is_inferred).filter_map(before).collect())
    }

    /// Adds the caveats that allow more than the new beliefs do.
    pub fn keep(self, cx: &mut Cx) {
        for (index, mut belief) in self.0 {
            let own = field(cx, index);
            if own.listed_values().is_some() {
                widen(&mut belief, cx.layout, own, &Default::default(), Basis::Derived);
            }
            let now = || Belief::known(&cx.table.values[own.span()], Grade::Free);
            if !cx.table.belief(index).cloned().unwrap_or_else(now).covers(&belief) {
                let rule = cx.table.caveat(index).and_then(|old| old.rule);
                let caveat = Caveat { rule, since: cx.header.line, belief: Rc::new(belief) };
                cx.table.set_caveat(index, Some(caveat));
            }
        }
    }
}

/// What a field that held one of these values may hold now. `None` if the claims settle it.
fn within_the_claims(cx: &Cx, touch: &Touch, before: Belief) -> Option<Belief> {
    let own = field(cx, touch.field);
    let Some(unit) = own.wounds_of().filter(|_| cx.is_claimed_field(touch.field)) else {
        return Some(before);
    };
    let claims = || cx.header.claims.iter().map(|claim| claim.1);
    // A count says neither who is hurt nor which kind of model fell.
    let is_countable = cx.layout.initial[own.span()].iter().all(|&full| full <= 1)
        && cx.muster[unit].groups.len() == 1;
    let is_counted = claims().any(|claim| matches!(claim, Claim::Took(of, _) if of == unit));
    let (left, now) = (cx.claimed_left(touch.field), standing(&cx.table.values[own.span()]));
    let is_told =
        claims().any(|claim| matches!(claim, Claim::Wounds(model, _) if model.unit == unit));
    let is_settled = left == Some(0)
        || left.is_some() && (is_countable || own.len == 1 && is_told)
        || before.is_known() && !touch.is_supposed && (is_countable || is_counted);
    let lost = claims().find_map(|claim| match claim {
        Claim::Lost(of, lost) if of == unit => Some(lost),
        _ => None,
    });
    let most = left.unwrap_or(before.standing()?.end() - lost.unwrap_or(0)).max(now);
    let standing = left.unwrap_or(now)..=most;
    (!is_settled).then_some(Belief::Anything { basis: Basis::Derived, standing })
}
