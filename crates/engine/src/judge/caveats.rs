//! What an unimplemented rule may have changed, though the action fitted without it.
//!
//! The known rules' result stands, and later actions are judged by it. Only one that doesn't fit is
//! tried against a caveat's values, and is then a query.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::outcomes::{Outcomes, widen};
use super::run::writes;
use crate::claim::Claim;
use crate::game::Game;
use crate::play::{Code, Cx, Source};
use crate::script::{Act, Entry};
use crate::table::{Basis, Belief, Caveat, Cell, Grade, Owner, Role};

/// Ends, carries on and adds caveats. The table is as the kept branch left it. `is_derived` says
/// that its result follows from logged dice.
pub(super) fn update<G: Game>(
    game: &G,
    entry: &Entry<G::Action>,
    cx: &mut Cx,
    outcomes: &Outcomes,
    is_derived: bool,
) {
    if !cx.has_unimplemented() && !cx.table.has_caveats() {
        return;
    }
    // Logged dice settle what other values would have changed, unless the action sums the table up.
    let follows_the_table = !is_derived || cx.run.marks.sums_up;
    let read = cx.run.touches.iter().filter(|touch| touch.is_read && follows_the_table);
    // What a declaration spent limits later declarations, and changes no result.
    let is_a_cost = |field: u32, old: &Caveat| {
        cx.layout.fields[field as usize].role == Role::Control && old.belief.is_known()
    };
    let inherited = read
        .filter_map(|touch| cx.table.caveat(touch.field).filter(|old| !is_a_cost(touch.field, old)))
        .find_map(|old| old.rule);
    let overwritten: BTreeSet<u32> =
        outcomes.overwritten().filter(|&field| is_stated(cx, field)).collect();
    overwritten.iter().for_each(|&field| cx.table.set_caveat(field, None));
    for field in outcomes.affected() {
        if let Some(Caveat { rule: Some(source), since, .. }) = cx.table.caveat(field).cloned() {
            set(cx, field, source, since, widened(cx, field, &[Cell::whole(field).at].into()));
        }
    }
    if !entry.act.is_play() || entry.is_boundary || inherited.is_none() && !cx.has_unimplemented() {
        return;
    }
    let parties = cx.parties();
    if let Some(source) = cx.rule_excusing(Code::Resolution, &parties).or(inherited) {
        let mut written: BTreeMap<u32, BTreeSet<u32>> = BTreeMap::new();
        for cell in writes(game, entry, cx) {
            written.entry(cell.field).or_default().insert(cell.at);
        }
        let is_modelled = matches!(entry.act, Act::Play(_));
        for (field, cells) in written {
            let is_gone = is_modelled && G::REMOVED_AT_ZERO && cx.is_wiped_out(Cell::whole(field));
            if !is_gone && !is_settled_by_claims(cx, field) {
                set(cx, field, source, cx.header.line, widened(cx, field, &cells));
            }
        }
    }
    if let Some(source) = cx.rule_excusing(Code::Declaration, &parties) {
        doubt_the_costs(cx, source);
    }
}

/// Notes that the rule may have left these fields in any way that the claims allow.
pub(super) fn add(cx: &mut Cx, fields: &[u32], source: Source) {
    for &field in fields {
        let belief = widened(cx, field, &[Cell::whole(field).at].into());
        set(cx, field, source, cx.header.line, belief);
    }
}

/// A rule that bears on a declaration may have waived what it spent, such as a move or a step.
fn doubt_the_costs(cx: &mut Cx, source: Source) {
    let touches = cx.run.marks.declared.map_or(cx.run.touches.len(), |(_, touches)| touches);
    for index in 0..touches.min(cx.run.touches.len()) {
        let touch = cx.run.touches[index];
        let field = &cx.layout.fields[touch.field as usize];
        let is_a_cost =
            field.owner != Owner::Game && field.role != Role::Wounds && cx.differs(&touch);
        if is_a_cost && !cx.is_claimed_field(touch.field) {
            let before = &cx.run.befores[touch.before..][..field.len as usize];
            set(cx, touch.field, source, cx.header.line, Belief::known(before, Grade::Assumed));
        }
    }
}

fn set(cx: &mut Cx, field: u32, source: Source, since: u32, mut belief: Belief) {
    let old = cx.table.caveat(field).filter(|_| cx.claimed_left(field).is_none());
    old.into_iter().for_each(|old| belief.join(&old.belief));
    cx.table.set_caveat(field, Some(Caveat { rule: Some(source), since, belief: Rc::new(belief) }));
}

fn widened(cx: &Cx, index: u32, cells: &BTreeSet<u32>) -> Belief {
    if let Some(left) = cx.claimed_left(index) {
        return Belief::Anything { basis: Basis::Derived, standing: left..=left };
    }
    let field = &cx.layout.fields[index as usize];
    let mut belief = Belief::known(&cx.table.values[field.span()], Grade::Assumed);
    widen(&mut belief, cx.layout, field, cells, Basis::Derived);
    belief
}

/// Whether an overwritten field no longer hangs on its past. A claim of what was gained or lost
/// only adds to it, or subtracts.
fn is_stated(cx: &Cx, field: u32) -> bool {
    let is_gain = |claim: Claim| matches!(claim, Claim::Gains(cell, _) if cell.field == field);
    let Some(unit) = cx.layout.fields[field as usize].wounds_of() else {
        return !cx.header.claims.iter().any(|&(_, claim)| is_gain(claim));
    };
    cx.claims_what_is_left_of(unit) && is_settled_by_claims(cx, field)
}

/// Whether the claims say all that the action did to a field.
fn is_settled_by_claims(cx: &Cx, index: u32) -> bool {
    let (field, claims) =
        (&cx.layout.fields[index as usize], || cx.header.claims.iter().map(|claim| claim.1));
    let is_nothing = claims().any(|claim| claim == Claim::Nothing);
    let Some(unit) = field.wounds_of() else {
        return field.len == 1 && cx.is_claimed_field(index)
            || is_nothing && field.role == Role::Status;
    };
    let is_frail = cx.layout.initial[field.span()].iter().all(|&full| full <= 1);
    is_nothing
        || claims().filter(|claim| claim.wounded() == Some(unit)).any(|claim| match claim {
            Claim::Took(..) | Claim::Left(_, 0) => true,
            Claim::Wounds(..) => field.len == 1,
            _ => is_frail,
        })
}
