//! One run through an action, down one branch: play it, check the claims, and go on as played.

use crate::cx::{Cx, Flow, Part, Stop, Touch, Why};
use crate::game::Game;
use crate::script::{Act, Entry};
use crate::table::{Cell, Owner, Role};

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
    if G::REMOVED_AT_ZERO && cx.run.marks.drifts > 0 && cx.is_far_fetched() {
        return Err(cx.impossible());
    }
    let is_state = matches!(entry.act, Act::State);
    let all_hold = if stopped.is_some() || is_state {
        cx.check_bounds()?;
        false
    } else {
        // Once a pool is wrong, a claim that follows from it is the same mistake.
        let pool_is_wrong = cx.run.faults.iter().any(|it| {
            cx.details.iter().any(|pool| pool.size().is_some() && pool.place == it.place)
        });
        cx.check_bounds()?;
        cx.check_claims(pool_is_wrong)?
    };
    let blurred = cx.search.careful && blur(game, entry, cx, stopped);
    if !cx.header.claims.is_empty() && (blurred || !all_hold) {
        go_on_as_played(game, cx, all_hold, stopped.is_some() || is_state, is_state)?;
    }
    if cx.search.careful {
        cx.doubt_unnamed_losses();
    }
    if let Act::Play(action) = &entry.act {
        game.settle(cx, action);
    }
    Ok(())
}

pub(crate) fn play<G: Game>(game: &G, entry: &Entry<G::Action>, cx: &mut Cx) -> Flow {
    if !entry.is_boundary && !matches!(entry.act, Act::State | Act::Place(_)) {
        cx.reset(cx.layout.common.begun, true);
    }
    match &entry.act {
        Act::Play(action) => {
            cx.check_not_ended()?;
            game.play(cx, action)
        }
        Act::Unknown(units) => {
            for &unit in units {
                cx.unplace(unit);
                cx.set(cx.layout.common.disturbed[unit.index()], cx.header.line as i32);
            }
            Err(Stop(Why::Need))
        }
        Act::Place(unit) => cx.place(*unit),
        Act::Turn(round, player) => {
            cx.check_not_ended()?;
            cx.check_turn(*round, *player)?;
            game.next_turn(cx)?;
            cx.begin_turn(*round, *player);
            Ok(())
        }
        Act::State => cx.check_state(),
        Act::Score(player, points) => {
            cx.trust();
            cx.award(*player, *points);
            Ok(())
        }
        Act::Result(scores) => cx.check_result(scores),
        Act::End(conceding) => {
            cx.call_the_end(*conceding);
            Ok(())
        }
        Act::Ruling(_) | Act::Claims => Ok(()),
    }
}

/// Marks what the action could have changed, if what it did change can't be relied on.
fn blur<G: Game>(game: &G, entry: &Entry<G::Action>, cx: &mut Cx, stopped: Option<Why>) -> bool {
    let excused = cx.run.faults.iter().any(|fault| fault.excuse.is_some());
    let unsure = stopped.is_some() || excused || cx.stranger_in_play().is_some();
    if !unsure && !cx.run.marks.shaky && cx.run.touches.iter().all(|it| it.unknown.is_none()) {
        return false;
    }
    let mut reach = reach(game, entry, cx);
    reach.retain(|cell| !cx.is_wiped_out(*cell) || !G::REMOVED_AT_ZERO);
    // Logged dice settle what unknown wounds elsewhere would have changed, unless they are summed up.
    let sums_up = cx.run.marks.sums_up || entry.is_boundary;
    let bears = |touch: &&Touch| {
        let is_wounds = cx.layout.fields[touch.field as usize].role == Role::Wounds;
        touch.unknown == Some(true) && (sums_up || !is_wounds)
            || reach.iter().any(|cell| cell.field == touch.field)
    };
    let unknown = cx.run.touches.iter().filter(bears).filter_map(|touch| touch.unknown).max();
    if !unsure && unknown.is_none() {
        if !cx.run.marks.shaky {
            return false;
        }
        // Dice that fit no rule leave the losses unclear, and not the rest of the table.
        let is_wounds = |cell: &Cell| cx.layout.fields[cell.field as usize].role == Role::Wounds;
        reach.retain(|cell| is_wounds(cell) || cx.has_changed(*cell));
    }
    let loud = stopped == Some(Why::Need) || excused || unknown == Some(true);
    reach.into_iter().for_each(|cell| cx.blur(cell, loud));
    true
}

/// Every cell that the action could change.
pub(super) fn reach<G: Game>(game: &G, entry: &Entry<G::Action>, cx: &Cx) -> Vec<Cell> {
    match &entry.act {
        Act::Play(action) => game.reach(cx, action),
        Act::Unknown(units) => {
            // The rest, such as whom a unit is fighting, would make all that it does unchecked from
            // now on. Instead, `Cx::gap` allows for an unknown action as it does for an unlogged one.
            let is_plain = |field: &&u32| {
                let field = &cx.layout.fields[**field as usize];
                matches!(field.role, Role::Wounds | Role::Owed) || field.listed_values().is_some()
            };
            let fields =
                units.iter().flat_map(|unit| &cx.layout.of_unit[unit.index()]).filter(is_plain);
            // Their positions are forgotten, which leaves nothing in doubt.
            let positions = || units.iter().filter_map(|&unit| cx.layout.position(unit));
            fields
                .filter(|&&field| {
                    positions()
                        .all(|it| ![it.placed.field, it.stances.first.field].contains(&field))
                })
                .map(|&field| Cell { field, at: cx.layout.fields[field as usize].start })
                .collect()
        }
        // The end of a turn tidies the table by how things stand, as in parting the dead from combats.
        Act::Turn(..) => {
            let tidied = cx.run.touches.iter().filter(|touch| !touch.fixed && cx.differs(touch));
            let fields = tidied.map(|touch| (touch.field, &cx.layout.fields[touch.field as usize]));
            let of_units = fields.filter(|(_, it)| matches!(it.owner, Owner::Unit(_)));
            of_units.map(|(field, it)| Cell { field, at: it.start }).collect()
        }
        _ => Vec::new(),
    }
}

fn go_on_as_played<G: Game>(
    game: &G,
    cx: &mut Cx,
    all_hold: bool,
    underived: bool,
    exact: bool,
) -> Flow {
    if !all_hold && !underived && !cx.run.blurred.iter().any(|it| it.1) && cx.option(2) == 1 {
        // The claim may be a slip of the pen, with the table right after all. One mistake faults
        // one action, so what fits that later is unchecked and no second breach.
        cx.run.marks.slip = true;
        return Ok(());
    }
    if all_hold && cx.option(2) == 0 {
        cx.keep_claimed();
        return Ok(());
    }
    // The known rules gave the claims already, so any other way to them rests on the unknown one.
    cx.run.marks.slip |= all_hold && cx.stranger_in_play().is_some();
    cx.impose_claims(exact)?.into_iter().for_each(|unit| game.imposed(cx, unit));
    Ok(())
}
