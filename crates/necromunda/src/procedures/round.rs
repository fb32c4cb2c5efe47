//! The start of a round, the order of its steps, and what the last one still owed.

use super::{activation, bottle, darkness, nerve, recovery};
use crate::fighter::{Done, mark};
use crate::native;
use crate::prelude::*;

pub const PRIORITY: RuleId = "necromunda.priority";

pub const END_PHASE: RuleId = "necromunda.end-phase";

#[derive(Clone, Copy)]
pub enum Step {
    Bottle = 1,
    Flee = 3,
    Recovery = 5,
    Rally = 7,
}

const STEPS: &[&str] = &[
    "the Action phase",
    "the Bottle tests",
    "the Bottle test of the player without Priority",
    "the tests to flee",
    "the tests to flee of the player without Priority",
    "the Recovery rolls",
    "the Recovery rolls of the player without Priority",
    "the Rally tests",
    "the Rally tests of the player without Priority",
];

pub fn enter_action_phase(cx: &mut Cx) -> Flow {
    cx.turns().enter_phase(0, STEPS)
}

pub fn enter_end_phase(game: &Necromunda, cx: &mut Cx, step: Step, player: PlayerId) -> Flow {
    activation::close(game, cx)?;
    cx.consulted(END_PHASE);
    cx.set(game.turn.whole, true);
    let second = PlayerId::from_stored(cx.get(game.turn.priority)).is_some_and(|it| it != player);
    cx.turns().enter_phase(step as usize + usize::from(second), STEPS)
}

/// The rule that still has a fighter roll as the End phase starts.
pub fn upkeep_due(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Option<RuleId> {
    let held = game.scene(fighter).given(cx, Value::Upkeep)?;
    (!fighter.has_done(cx, Done::Upkeep)).then_some(held.id)
}

pub fn upkeep(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    activation::close(game, cx)?;
    if upkeep_due(game, cx, fighter).is_none() {
        cx.faults().gap(END_PHASE, say!("no rule calls for an `upkeep` roll by {}", fighter.id))?;
    }
    mark(cx, fighter.done, Done::Upkeep as i32);
    cx.declared()?;
    game.scene(fighter).happen(cx, Moment::Upkeep).map(drop)
}

pub fn begin(game: &Necromunda, cx: &mut Cx, number: i32) -> Flow {
    let follows = cx.turns().round() == number - 1;
    activation::close(game, cx)?;
    check_owed(game, cx)?;
    cx.turns().begin_round(number)?;
    ready_all(game, cx);
    cx.set(game.turn.in_round, true);
    let had = if follows { PlayerId::from_stored(cx.get(game.turn.priority)) } else { None };
    cx.reset(game.turn.priority, 0);
    for fighter in &game.fighters {
        if cx.awaits(Moment::RoundStarts, fighter.id) && !cx.is(fighter.out) {
            game.scene(fighter).happen(cx, Moment::RoundStarts)?;
        }
    }
    cx.declared()?;
    if !cx.facts().mentions(&keys::PRIORITY) {
        cx.forks().trust();
    } else if let Some(winner) = roll_off(cx, number, had)? {
        cx.set(game.turn.priority, winner.stored());
        cx.working().step(PRIORITY, say!("{} has Priority", winner));
    }
    Ok(())
}

/// `None` for a tie that an earlier round, which the log lacks, would break.
fn roll_off(cx: &mut Cx, round: i32, had: Option<PlayerId>) -> Flow<Option<PlayerId>> {
    let mut level: Vec<(PlayerId, Vec<u8>)> = Vec::new();
    for player in cx.muster.players() {
        let ask = keys::PRIORITY.by(PRIORITY).about_player(player);
        let ask = ask.rerolling(i32::from(round == 1), None);
        let mut dice = Vec::new();
        while dice.is_empty() || round == 1 && cx.facts().pool_size(ask).is_some() {
            let size = cx.facts().pool_size(ask).filter(|_| round == 1).unwrap_or(1).max(1);
            dice.extend(cx.rolls().faces(ask, size, Cuts::EVERY_FACE)?);
        }
        level.push((player, dice));
    }
    let mut rolls = 0;
    while level.len() > 1 && level.iter().all(|it| it.1.len() > rolls) {
        let best = level.iter().map(|it| it.1[rolls]).max();
        level.retain(|it| Some(it.1[rolls]) == best);
        rolls += 1;
    }
    if level.len() > 1 && round == 1 {
        let why = say!("the roll for Priority is tied, and the re-roll isn't in the log");
        return Ok(Some(level[cx.forks().missing(level.len(), PRIORITY, why)].0));
    }
    if let [(winner, dice)] = &level[..] {
        if dice.len() > rolls.max(1) {
            cx.faults()
                .breach(PRIORITY, say!("{} had already won the roll for Priority", *winner))?;
        }
        return Ok(Some(*winner));
    }
    level.retain(|it| Some(it.0) != had);
    Ok(level.first().map(|it| it.0).filter(|_| level.len() == 1))
}

pub fn ready_all(game: &Necromunda, cx: &mut Cx) {
    activation::forget(game, cx);
    for fighter in &game.fighters {
        let Fighter { grouped, lit, done, nerve_owed, concussed, disarmed, dazzled, .. } = *fighter;
        let stays_blind =
            cx.may_be_set(dazzled) && cx.is(dazzled) && cx.is(fighter.blind) && !cx.is(fighter.out);
        for cell in [grouped, lit, done, nerve_owed, concussed, disarmed, dazzled] {
            cx.reset(cell, 0);
        }
        cx.reset(fighter.activated, stays_blind);
        cx.reset(fighter.blind, stays_blind);
        if game.visibility.is_some() {
            darkness::hide(game, cx, fighter);
        }
    }
    let turn = [game.turn.last, game.turn.skipped, game.turn.clouds_rolled];
    game.gangs.iter().map(|gang| gang.tested).chain(turn).for_each(|cell| cx.reset(cell, 0));
}

/// Faults the first thing that the round should have held and didn't.
pub fn check_owed(game: &Necromunda, cx: &mut Cx) -> Flow {
    let mut owed = game.fighters.iter().find_map(|it| {
        let owes = cx.is(it.nerve_owed) && !it.is_casualty(cx);
        owes.then(|| (nerve::RULE, say!("{} still owes a Nerve test", it.id)))
    });
    if owed.is_none() && cx.is(game.turn.in_round) {
        let whole = cx.is(game.turn.whole);
        if !whole {
            cx.forks().trust();
        } else if let Some(player) = cx.muster.players().find(|&it| bottle::is_owed(game, cx, it)) {
            return cx
                .faults()
                .gap(bottle::RULE, say!("{} owed a Bottle test in the End phase", player));
        } else if let Some((rule, say)) = native::against_ending_the_round(game, cx) {
            return cx.faults().gap(rule, say);
        }
        owed = game.fighters.iter().find_map(|it| {
            owed_by(game, cx, it, whole).map(|(rule, what)| (rule, say!("{} {}", it.id, what)))
        });
    }
    if let Some((rule, say)) = owed {
        return cx.faults().gap(rule, say);
    }
    match game.fighters.iter().find(|fighter| cx.is(fighter.nerve_owed)) {
        Some(fighter) => cx
            .faults()
            .omitted(nerve::RULE, say!("{} fell with a Nerve test still owed", fighter.id)),
        None => Ok(()),
    }
}

fn owed_by(
    game: &Necromunda,
    cx: &mut Cx,
    it: &Fighter,
    whole: bool,
) -> Option<(RuleId, &'static str)> {
    let idle = !cx.is(it.activated) && !cx.is(it.grouped);
    let owed = if let Some(owed) = idle.then(|| native::against_idling(cx, it)).flatten() {
        owed
    } else if !whole {
        return None;
    } else if let Some(rule) = upkeep_due(game, cx, it) {
        (rule, "owed an `upkeep` roll in the End phase")
    } else if idle && cx.is(it.broken) && !it.has_done(cx, Done::Recovery) && !cx.is(it.down) {
        (nerve::RULE, "was Broken, and never ran for cover")
    } else if !it.has_done(cx, Done::Flee) && cx.is(game.gangs[it.player.index()].bottled) {
        (bottle::RULE, "owed a test to stay, as the gang has bottled")
    } else if !it.has_done(cx, Done::Recovery) && cx.is(it.down) {
        (recovery::RULE, "owed a Recovery roll in the End phase")
    } else if !it.has_done(cx, Done::Rally) && cx.is(it.broken) && !cx.is(it.down) {
        (nerve::RALLY, "owed a Rally test in the End phase")
    } else {
        return None;
    };
    (!cx.is(it.out)).then_some(owed)
}

#[test]
fn a_tie_goes_to_whoever_lacked_priority() {
    play(
        "round 1
           priority ada: 3 5
           priority bo: 3 2
         move kade
         round 2
           priority ada: 4
           priority bo: 4
         move kade # breach: necromunda.activation",
    );
}

#[test]
fn a_whole_game_owes_its_end_phase() {
    play(
        "ruleset setting incident-size: 0
         state vex down
         round 1
         round 2 # breach: necromunda.bottle",
    );
    play(
        "ruleset setting incident-size: 0
         state vex down
         round 1
         bottle bo
           roll: 1
         round 2 # breach: necromunda.recovery",
    );
    play(
        "ruleset setting incident-size: 0
         state vex broken
         round 1
         activate vex
         round 2 # breach: necromunda.rally",
    );
    play(
        "ruleset setting incident-size: 0
         state vex bottled
         round 1
         flee vex
           roll: 7
         round 2 # breach: necromunda.bottle",
    );
}

#[test]
fn the_end_phase_runs_forwards() {
    play(
        "state vex broken
         round 1
         rally vex
           roll: 7
         move kade # breach",
    );
}
