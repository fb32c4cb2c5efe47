//! Bottle tests, and fleeing the battle.

use super::checks::{self, Test};
use super::round::{self, Step};
use super::{nerve, targeting};
use crate::fighter::{Done, has_a_say, mark};
use crate::prelude::*;

pub const RULE: RuleId = "necromunda.bottle";

/// Those whom a Bottle test counts, which beasts aren't.
fn crew(game: &Necromunda, player: PlayerId) -> impl Iterator<Item = &Fighter> {
    game.gang(player).filter(|fighter| fighter.pet.is_none())
}

/// What the gang's rules add to the test. Each fighter's own count, and the gang's count once.
fn modifier(game: &Necromunda, cx: &mut Cx, player: PlayerId) -> i32 {
    let muster = cx.muster;
    let asked =
        || game.gang(player).filter(|fighter| has_a_say(muster, fighter, Value::BottleTest));
    let anyone = game.gang(player).next().filter(|_| asked().next().is_none());
    asked()
        .chain(anyone)
        .map(|fighter| game.scene(fighter).when(Moment::Bottle).value(cx, Value::BottleTest, 0))
        .sum()
}

fn is_doomed(game: &Necromunda, cx: &mut Cx, player: PlayerId) -> bool {
    game.gang(player)
        .any(|fighter| game.scene(fighter).when(Moment::Bottle).has(cx, Value::BottlesOut))
}

pub fn is_owed(game: &Necromunda, cx: &mut Cx, player: PlayerId) -> bool {
    let gang = &game.gangs[player.index()];
    if cx.is(gang.tested) || cx.is(gang.bottled) {
        return false;
    }
    if is_doomed(game, cx, player) {
        return true;
    }
    let spared = 5 + modifier(game, cx, player);
    let hurt =
        crew(game, player).filter(|it| it.has_done(cx, Done::Recovery) || it.is_casualty(cx));
    // A test that can't be failed needn't be rolled.
    let least = (crew(game, player).count() as i32 - spared).max(1) as usize;
    hurt.take(least).count() == least
}

pub fn test(game: &Necromunda, cx: &mut Cx, player: PlayerId, chosen: bool) -> Flow {
    let gang = &game.gangs[player.index()];
    round::enter_end_phase(game, cx, Step::Bottle, player)?;
    if cx.is(gang.tested) || cx.is(gang.bottled) {
        cx.faults()
            .breach(RULE, say!("{} has already bottled, or tested in this round", player))?;
    }
    cx.set(gang.tested, true);
    cx.declared()?;
    let mut lost = crew(game, player).filter(|fighter| fighter.is_casualty(cx)).count() as i32;
    let crew = crew(game, player).count() as i32;
    let why = say!("this fits only with casualties that the log doesn't show");
    lost += cx.forks().suppose_if_partial((crew - lost) as usize + 1, RULE, why) as i32;
    if lost == 0 {
        cx.faults().breach(RULE, say!("{} has no casualties, so makes no Bottle test", player))?;
    }
    let fails_on = (crew - lost + 1 - modifier(game, cx, player)).clamp(1, 7) as u8;
    cx.working().step(
        RULE,
        say!("with {} of {} down or out, {} bottles on {}+", lost, crew, player, fails_on),
    );
    let reroll = game
        .gang(player)
        .find_map(|fighter| game.scene(fighter).when(Moment::Bottle).reroll(cx, Value::BottleDie));
    let ask = keys::ROLL.by(RULE).rerolling(reroll.is_some().into(), None);
    let is_certain = chosen || is_doomed(game, cx, player);
    if is_certain {
        cx.rolls().allow(ask);
    }
    if is_certain || cx.rolls().die(ask, Cuts::NONE.at(fails_on))? >= fails_on {
        cx.reset(gang.bottled, true);
        cx.working().step(RULE, say!("{}'s gang bottles out", player));
    }
    Ok(())
}

pub fn flee(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    round::enter_end_phase(game, cx, Step::Flee, fighter.player)?;
    targeting::check_present(cx, fighter, RULE)?;
    if !cx.is(game.gangs[fighter.player.index()].bottled) {
        cx.faults().breach(RULE, say!("{}'s gang hasn't bottled", fighter.player))?;
    } else if fighter.has_done(cx, Done::Flee) {
        cx.faults()
            .breach(RULE, say!("{} has already tested to stay in this round", fighter.id))?;
    }
    // Once off the table, the fighter would owe nothing at the end of the round.
    if cx.is(fighter.nerve_owed) && !fighter.is_casualty(cx) {
        cx.faults().gap(nerve::RULE, say!("{} still owes a Nerve test", fighter.id))?;
        cx.reset(fighter.nerve_owed, 0);
    }
    mark(cx, fighter.done, Done::Flee as i32);
    let led = facts::listed(cx, keys::LEADS.by(RULE)).unwrap_or_default();
    cx.declared()?;
    let scene = game.scene(fighter).when(Moment::Staying);
    if !checks::passes(cx, &scene, Test::Cool, (keys::ROLL.by(RULE), RULE), 0)? {
        game.remove(cx, fighter);
        cx.reset(fighter.fled, true);
        cx.working().step(RULE, say!("{} flees the battle", fighter.id));
        return Ok(());
    }
    let (inches, by) = scene.value_by(cx, Value::SteadyingRange, 0);
    let example = by.filter(|_| inches > 0).map(|held| (Inches::whole(inches), held.id));
    for friend in led.into_iter().map(|it| &game[it]) {
        let ban = game.scene(friend).when(Moment::Staying).denied(cx, Value::BeSteadied);
        if let Some(ban) = ban {
            cx.faults().breach(ban.id, say!("{} has to test for itself", friend.id))?;
        }
        match example.filter(|_| friend.player == fighter.player) {
            None => cx
                .faults()
                .breach(RULE, say!("{} isn't {}'s Leader or Champion", fighter.id, friend.id))?,
            Some((most, rule)) if facts::are_beyond(cx, fighter, friend, most, rule)? => {
                cx.faults().breach(
                    rule,
                    say!("{} is more than {} from {}", friend.id, most, fighter.id),
                )?;
            }
            Some((_, rule)) => {
                cx.working().fired(rule, say!("{} stays with {}", friend.id, fighter.id))
            }
        }
        mark(cx, friend.done, Done::Flee as i32);
    }
    Ok(())
}

#[test]
fn the_total_must_exceed_the_crew() {
    play(
        "state vex out
         bottle bo
           roll: 1
           => grim not bottled",
    );
    play(
        "state vex out
         bottle bo
           roll: 2
         flee grim
           roll: 5
           => grim fled",
    );
}

#[test]
fn an_unchecked_test_may_have_kept_those_who_were_led() {
    play(
        "model chief: T 3, W 1, Leader
         unit rex: ada, 1 chief
         state kade out
         round 1
         bottle ada
           roll: 6
         flee rex # unchecked
           leads: mog
           => rex not out, rex not fled
         round 2 # unchecked",
    );
}

#[test]
fn fleeing_does_not_cancel_a_nerve_test() {
    play(
        "shoot kade at vex with it
           hit: 4
           firepower: 1
           wound: 4
           injury: serious
           near: grim
         bottle bo
           roll: 6
         flee grim # breach: necromunda.nerve
           roll: 2
           => grim fled",
    );
}
