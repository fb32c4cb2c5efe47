//! A burst of light around one fighter.

use provost_engine::{Cell, Done, WITHIN, Witness};

use super::checks::{self, Test};
use crate::prelude::*;

pub fn dazzle(game: &Necromunda, cx: &mut Cx, done: &Done) -> Flow {
    let source = &game[done.to.unit];
    let is_first = facts::is_first_time(cx, ("dazzled", source.id));
    for other in game.fighters.iter().filter(|other| other.id != source.id) {
        let is_attacker = done.other.is_some_and(|attacker| attacker.unit == other.id);
        let ask = keys::INITIATIVE.by(done.by.id).about(other.id, is_attacker);
        let has_rolled = cx.facts().pool_size(ask).is_some();
        // Bursts that come together may be tested for once, or once each.
        if !(is_first || has_rolled)
            || !is_near(game, cx, done, other).unwrap_or(has_rolled)
            || cx.is(other.out)
        {
            continue;
        }
        let scene = game.scene(other).when(Moment::Dazzled);
        if !checks::passes(cx, &scene, Test::Initiative, (ask, done.by.id), 0)? {
            let has_activated = cx.is(other.activated);
            other.dazzle(cx, has_activated);
            cx.working().fired(done.by.id, say!("{} is Blind", other.id));
        }
        // It counts as a hit, and the rules don't say whether as a ranged one.
        if game.is_active(cx, other) && cx.forks().option(2) == 1 {
            put_status(cx, other.pinned, true);
        }
    }
    Ok(())
}

/// `None` if the log doesn't show.
fn is_near(game: &Necromunda, cx: &mut Cx, done: &Done, other: &Fighter) -> Option<bool> {
    let source = &game[done.to.unit];
    if source.contact(other.id).is_some_and(|contact| cx.may_be_set(contact) && cx.is(contact)) {
        return Some(true);
    }
    let scene = Scene { other: done.other, ..game.scene(source) };
    scene
        .is_within(cx, source.id, other.id, done.amounts[0])
        .or_else(|| Some(facts::listed(cx, WITHIN.by(done.by.id).anywhere())?.contains(&other.id)))
        .or_else(|| {
            cx.forks().trust();
            (cx.is_claimed(other.blind, 1) && cx.peek(other.blind) == 0).then_some(true)
        })
}

pub fn writes(game: &Necromunda, cx: &Cx, source: &Fighter) -> Vec<Cell> {
    let cells = |other: &Fighter| [other.blind, other.dazzled, other.activated, other.pinned];
    let rolled = facts::rolled_for(cx);
    let is_caught = |other: &&Fighter| {
        source.contact(other.id).is_some_and(|contact| cx.may_be_set(contact))
            || rolled.contains(&other.id)
            || [other.blind, other.pinned].into_iter().any(|status| cx.has_changed(status))
    };
    game.fighters.iter().filter(is_caught).flat_map(cells).collect()
}
