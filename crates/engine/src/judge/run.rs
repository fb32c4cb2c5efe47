//! One run through an action, down one branch: play it, check the claims, and go on as played.

use crate::claim::Claim;
use crate::game::Game;
use crate::play::{Cx, Flow, Lack, NoteKind, Part, Stop, Touch, Why};
use crate::rule::log_rules;
use crate::say;
use crate::script::{Act, Entry};
use crate::table::{Basis, Cell, Owner, Role};

/// How an action's claims stand to what the rules made of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claims {
    Hold,
    Fail,
    /// The rules gave no outcome to hold them against.
    Underived,
    /// They set the table, as a `state` line's do.
    Agreed,
}

/// `Ok` if the branch has no fault but those already established.
pub(super) fn run<G: Game>(game: &G, entry: &Entry<G::Action>, cx: &mut Cx) -> Flow {
    cx.run.reset(cx.details.len());
    let stopped = match play(game, entry, cx) {
        Ok(()) => None,
        Err(Stop(why @ (Why::Need | Why::Halt))) => Some(why),
        Err(stop) => return Err(stop),
    };
    if let (Some(_), Some((moment, touches))) = (stopped, cx.run.marks.declared) {
        cx.table.undo_to(moment);
        cx.run.forget_touches(touches);
    }
    if stopped.is_none() && cx.part() != Part::Opening {
        cx.check_leftovers()?;
    }
    if G::REMOVED_AT_ZERO && cx.run.marks.changes > 0 {
        question_a_wipe_out(cx)?;
    }
    let claims = check_claims(game, entry, cx, stopped)?;
    #[cfg(debug_assertions)]
    if claims == Claims::Hold && cx.run.faults.is_empty() {
        super::audit::assert_writes_are_declared(game, entry, cx);
    }
    let is_widened = cx.is_searching() && widen(game, entry, cx, stopped);
    if !cx.header.claims.is_empty() && (is_widened || claims != Claims::Hold) {
        go_on_as_played(game, cx, claims)?;
    }
    if cx.is_searching() {
        cx.doubt_unnamed_losses();
    }
    if let Act::Play(action) = &entry.act {
        game.settle(cx, action);
    }
    cx.own_the_turns();
    Ok(())
}

pub(crate) fn play<G: Game>(game: &G, entry: &Entry<G::Action>, cx: &mut Cx) -> Flow {
    if cx.is_searching() {
        cx.suppose_the_unwritten(game);
    }
    if !entry.is_boundary && !matches!(entry.act, Act::State | Act::Place(_)) {
        cx.reset(cx.layout.common.begun, true);
    }
    if entry.act.is_play() {
        cx.forget(cx.layout.common.just_ended);
    }
    if matches!(entry.act, Act::Play(_) | Act::Turn(..) | Act::EndTurn) {
        cx.check_not_ended()?;
    }
    match &entry.act {
        Act::Play(action) => game.play(cx, action),
        Act::Other => {
            cx.header.parties.iter().for_each(|party| cx.may_have_moved(party.0));
            let why = say!("Provost doesn't model this play, so its claims are applied as given");
            Err(cx.faults().need(Lack::Procedure, log_rules::UNKNOWN, why))
        }
        Act::Unread => {
            for &(unit, _) in &cx.header.parties {
                cx.may_have_moved(unit);
                cx.set(cx.layout.common.disturbed[unit.index()], cx.header.line as i32);
            }
            Err(Stop(Why::Need))
        }
        Act::Place(unit) => cx.place(*unit),
        Act::Turn(round, player) => cx.take_turn(game, *round, *player),
        Act::EndTurn => cx.end_turn(game),
        Act::State => cx.check_state(),
        Act::Score(player, points) => cx.score_on_trust(game, *player, *points),
        Act::Result(scores) => cx.check_result(game, scores),
        Act::End(conceding) => {
            cx.call_the_end(*conceding);
            Ok(())
        }
        Act::Ruling(_) | Act::Claims => Ok(()),
    }
}

fn question_a_wipe_out(cx: &mut Cx) -> Flow {
    let Some(unit) = cx.far_fetched() else { return Ok(()) };
    if !cx.search.latitude.may_ask {
        cx.search.refused.question = true;
        return Err(cx.impossible());
    }
    cx.faults().hint("if so, end the outcome with `left 0`");
    let why = say!(
        "this fits only if unlogged attacks had left so few of {} that it was wiped out here",
        unit
    );
    cx.note(NoteKind::FarFetched, log_rules::CLAIMS, why, cx.here());
    Ok(())
}

fn check_claims<G: Game>(
    game: &G,
    entry: &Entry<G::Action>,
    cx: &mut Cx,
    stopped: Option<Why>,
) -> Flow<Claims> {
    if cx.header.claims.is_empty() {
        return Ok(if stopped.is_some() { Claims::Underived } else { Claims::Hold });
    }
    // Once a pool is wrong, a claim that follows from it is the same mistake.
    let is_pool_wrong = cx.run.faults.iter().any(|fault| {
        cx.details.iter().any(|pool| pool.size().is_some() && pool.place == fault.place)
    });
    cx.check_bounds()?;
    let claims = match entry.act {
        Act::State => return Ok(Claims::Agreed),
        _ if stopped.is_some() => Claims::Underived,
        _ if cx.check_claims(is_pool_wrong)? => Claims::Hold,
        _ => return Ok(Claims::Fail),
    };
    for player in cx.muster.players() {
        let cell = cx.score(player);
        let gain = cx.header.claims.iter().find_map(|(_, claim)| match *claim {
            Claim::Gains(of, points) if of == cell => Some(points),
            _ => None,
        });
        if let Some(points) = gain {
            let total = cx.before(cell).saturating_add(points);
            cx.check_points(game, player, total)?;
        }
    }
    Ok(claims)
}

/// Marks what the action could have changed, if what it did change can't be relied on.
fn widen<G: Game>(game: &G, entry: &Entry<G::Action>, cx: &mut Cx, stopped: Option<Why>) -> bool {
    let is_unsure = stopped.is_some() || cx.run.is_excused();
    let is_clear =
        !cx.run.marks.misrolled && cx.run.touches.iter().all(|touch| touch.unknown.is_none());
    // Play that isn't modelled is taken to change only what it claims, with a caveat on the rest.
    if !is_unsure && is_clear || matches!(entry.act, Act::Other) {
        return false;
    }
    let mut cells = writes(game, entry, cx);
    cells.retain(|&cell| !cx.is_wiped_out(cell) || !G::REMOVED_AT_ZERO);
    let is_wounds = |field: u32| cx.layout.fields[field as usize].role == Role::Wounds;
    // Logged dice settle what unknown wounds elsewhere would have changed, unless they are summed up.
    let sums_up = cx.run.marks.sums_up || entry.is_boundary;
    let bears = |touch: &&Touch| {
        touch.unknown == Some(Basis::Guess) && (sums_up || !is_wounds(touch.field))
            || cells.iter().any(|cell| cell.field == touch.field)
    };
    let unknown = cx.run.touches.iter().filter(bears).filter_map(|touch| touch.unknown).max();
    if !is_unsure && unknown.is_none() {
        if !cx.run.marks.misrolled {
            return false;
        }
        // Dice that fit no rule leave the losses unclear, and not the rest of the table.
        cells.retain(|&cell| is_wounds(cell.field) || cx.has_changed(cell));
    }
    let is_guess = stopped == Some(Why::Need) || cx.run.is_excused();
    let basis = if is_guess { Basis::Guess } else { unknown.unwrap_or(Basis::Derived) };
    cells.into_iter().for_each(|cell| cx.widen(cell, basis));
    true
}

/// Every cell that the action could change.
pub(super) fn writes<G: Game>(game: &G, entry: &Entry<G::Action>, cx: &Cx) -> Vec<Cell> {
    let fields = &cx.layout.fields;
    match &entry.act {
        Act::Play(action) => [game.writes(cx, action), cx.writes_of_rules(game)].concat(),
        Act::Other | Act::Unread => {
            let units = || cx.header.parties.iter().map(|party| party.0);
            // Their positions are forgotten, which leaves nothing in doubt.
            let is_placing = |field: u32| {
                units()
                    .filter_map(|unit| cx.layout.position(unit))
                    .any(|own| own.placed.field == field)
            };
            let mut cells = Vec::new();
            for &index in units().flat_map(|unit| &cx.layout.of_unit[unit.index()]) {
                let field = &fields[index as usize];
                if field.holds == crate::table::Holds::Units {
                    cells.extend(
                        units().map(|other| Cell { field: index, at: field.start + other.0 }),
                    );
                } else if matches!(field.role, Role::Wounds | Role::Owed)
                    || field.listed_values().is_some() && !is_placing(index)
                {
                    cells.push(Cell::whole(index));
                }
            }
            cells
        }
        // The end of a turn tidies the table by how things stand, as in parting the dead from combats.
        Act::Turn(..) | Act::EndTurn => {
            let tidied = cx.run.touches.iter().filter(|touch| !touch.fixed && cx.differs(touch));
            let of_units =
                tidied.filter(|touch| matches!(fields[touch.field as usize].owner, Owner::Unit(_)));
            of_units.map(|touch| Cell::whole(touch.field)).collect()
        }
        _ => Vec::new(),
    }
}

fn go_on_as_played<G: Game>(game: &G, cx: &mut Cx, claims: Claims) -> Flow {
    let is_guessed = cx.run.widened.iter().any(|&(_, basis)| basis == Basis::Guess);
    if claims == Claims::Fail && !is_guessed && cx.forks().option(2) == 1 {
        // The claim may be a slip of the pen, with the table right after all. One mistake faults
        // one action, so what fits that later is unchecked and no second breach.
        cx.run.marks.slip = true;
    } else if claims == Claims::Hold && cx.forks().option(2) == 0 {
        cx.keep_claimed();
    } else {
        let units = cx.impose_claims(claims == Claims::Agreed)?;
        units.into_iter().for_each(|unit| game.imposed(cx, unit));
    }
    Ok(())
}
