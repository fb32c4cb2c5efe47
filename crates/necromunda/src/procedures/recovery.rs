//! Recovery rolls for the Seriously Injured.

use super::injury::{self, Injury};
use super::round::{self, Step};
use crate::fighter::{Done, mark};
use crate::prelude::*;

pub const RULE: RuleId = "necromunda.recovery";

pub fn recover(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    round::enter_end_phase(game, cx, Step::Recovery, fighter.player)?;
    if fighter.has_done(cx, Done::Recovery) {
        cx.faults()
            .breach(RULE, say!("{} has already rolled for recovery in this round", fighter.id))?;
    } else if !cx.is(fighter.down) {
        cx.faults().breach(RULE, say!("{} isn't Seriously Injured", fighter.id))?;
    }
    mark(cx, fighter.done, Done::Recovery as i32);
    let scene = game.scene(fighter).when(Moment::Recovering);
    let helpers = facts::listed(cx, keys::ASSIST.by(RULE));
    let help = match helpers.as_deref() {
        None if cx.is_complete() => 0,
        None => unlogged_help(game, cx, fighter),
        Some([]) => 0,
        Some(&[helper]) => assist(game, cx, fighter, &game[helper])?,
        Some(_) => cx.faults().breach(RULE, say!("only one friend can assist")).map(|()| 1)?,
    };
    cx.declared()?;
    let dice = scene.settle(cx, Moment::AboutToRecover, 1)?.max(1) + help;
    let may_have_helped = |friend: &&Fighter| {
        help > 0 && helpers.as_ref().is_none_or(|named| named.contains(&friend.id))
    };
    let helping = game
        .friends(fighter)
        .filter(may_have_helped)
        .map(|helper| assisting(game, helper, fighter));
    let reroll =
        [scene].into_iter().chain(helping).find_map(|scene| scene.reroll(cx, Value::RecoveryRoll));
    let ask = keys::INJURY.by(RULE).about(fighter.id, true).rerolled(reroll);
    let results = injury::roll(cx, ask, dice)?;
    let mut kept = [injury::keep_one(cx, results)];
    injury::shrug_off(cx, &scene, &mut kept)?;
    let [result] = kept;
    match result {
        Injury::Out => return injury::suffer(game, cx, fighter, result),
        Injury::Serious => cx.working().step(RULE, say!("{} stays down", fighter.id)),
        Injury::Flesh => {
            cx.reset(fighter.down, false);
            cx.reset(fighter.webbed, false);
            cx.reset(fighter.pinned, true);
            cx.working().step(RULE, say!("{} recovers, and is Pinned", fighter.id));
        }
    }
    let is_spared = |cx: &mut Cx| cx.reading(Value::RecoveryAddsNoFlesh) || cx.is(fighter.webbed);
    if help > 0 || result == Injury::Serious && is_spared(cx) {
        return Ok(());
    }
    injury::flesh_wound(game, cx, fighter)
}

fn assisting<'a>(game: &'a Necromunda, helper: &Fighter, fighter: &Fighter) -> Scene<'a> {
    game.scene(helper).when(Moment::Assisting).against(Some(fighter.id))
}

/// The dice that any of the gang could have added, with whatever it carries.
fn unlogged_help(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> i32 {
    if cx.forks().suppose(2, RULE, say!("this fits only if a friend assisted")) == 0 {
        return 0;
    }
    let added = |helper| assisting(game, helper, fighter).value(cx, Value::RecoveryDice, 1);
    let mut dice: Vec<i32> = game.friends(fighter).map(added).chain([1]).collect();
    dice.sort();
    dice.dedup();
    dice[cx.forks().option(dice.len())]
}

/// Gives the dice that a helper adds.
fn assist(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, helper: &Fighter) -> Flow<i32> {
    let scene = assisting(game, helper, fighter);
    if helper.player != fighter.player || !game.is_active(cx, helper) {
        cx.faults().breach(RULE, say!("{} isn't an Active friend of {}", helper.id, fighter.id))?;
    } else if let Some(ban) = scene.denied(cx, Value::Assist) {
        cx.faults().breach(ban.id, say!("{} can't assist", helper.id))?;
    } else if helper.has_done(cx, Done::Assist) {
        cx.faults().breach(RULE, say!("{} has already assisted in this round", helper.id))?;
    } else if facts::are_beyond(cx, fighter, helper, Inches::whole(1), RULE)? {
        cx.faults().breach(RULE, say!("{} has to be within 1\" to assist", helper.id))?;
    }
    mark(cx, helper.done, Done::Assist as i32);
    Ok(scene.value(cx, Value::RecoveryDice, 1))
}

#[test]
fn help_spares_the_flesh_wound() {
    play(
        "state vex down
         recover vex
           injury: serious
           => vex down, vex flesh 1",
    );
    play(
        "state vex down
         recover vex
           assist: grim
           injury: out flesh
           => vex pinned, vex flesh 0",
    );
}

#[test]
fn an_unlogged_helper_may_have_had_a_kit() {
    for (kit, mark) in [("amend grim: add Medicae Kit", "# unchecked"), ("", "# breach")] {
        play(&format!(
            "# partial\n{kit}\nstate vex down\nrecover vex {mark}\ninjury: out out flesh"
        ));
    }
}
