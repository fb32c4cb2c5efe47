//! Nerve tests, and rallying from them.

use provost_engine::geometry::{Answer, Footprint};
use smallvec::SmallVec;

use super::checks::{self, Test};
use super::round::{self, Step};
use super::{movement, paths, targeting};
use crate::fighter::{Done, mark};
use crate::prelude::*;

pub const RULE: RuleId = "necromunda.nerve";

pub const RALLY: RuleId = "necromunda.rally";

/// Notes who may have to test for the fighters that an action has just felled. It may have moved
/// them, so that one who has left the table fell `slack` from where it stood.
pub fn note_casualties(game: &Necromunda, cx: &mut Cx, slack: Inches) {
    let felled = |cx: &mut Cx, cell| cx.has_changed(cell) && cx.is(cell);
    let mut fallen: SmallVec<[&Fighter; 4]> = cx.units_changed().map(|unit| &game[unit]).collect();
    fallen.sort_unstable_by_key(|fighter| fighter.id);
    fallen.dedup_by_key(|fighter| fighter.id);
    fallen.retain(|fighter| felled(cx, fighter.out) || felled(cx, fighter.down));
    for casualty in &fallen {
        let ask = keys::NEAR.by(RULE).about(casualty.id, fallen.len() == 1).anywhere();
        let near = facts::listed(cx, ask);
        let (muster, spot) = (cx.muster, measure::now(cx, casualty));
        let range = game.scene(casualty).inches(cx, Value::NerveRange, Inches::whole(3));
        let slack = muster.tolerance().0 + if spot.is_some() { 0 } else { slack.0 };
        let crowd = spot.or_else(|| measure::start(cx, casualty)).map_or(Vec::new(), |spot| {
            let near = |it: &Footprint| Answer::at_most(spot.gap(it), range.0, slack);
            measure::crowd(cx, game.friends(casualty), near)
        });
        if near.is_none() && crowd.is_empty() {
            cx.forks().trust();
        }
        let kind_of = |cx: &mut Cx, fighter| {
            game.scene(fighter).given(cx, Value::ShakesItsKind).map(|held| held.id)
        };
        let kind = kind_of(cx, casualty);
        for friend in game.friends(casualty) {
            let cares = kind.is_none() || kind_of(cx, friend) == kind;
            let is_astray = is_yet_to_move(cx, casualty) || is_yet_to_move(cx, friend);
            let measured =
                crowd.iter().find(|it| it.0 == friend.id && !is_astray).and_then(|it| it.1);
            let is_near = match measured.filter(|&it| it != Answer::Borderline) {
                Some(answer) => Some(answer == Answer::Yes),
                None => near.as_ref().map(|near| near.contains(&friend.id)),
            };
            if cares && is_near != Some(false) {
                // Nobody rolls for a fighter who is down, though it may be up by the round's end.
                let owes = is_near.is_some()
                    && !friend.is_casualty(cx)
                    && !game.scene(friend).when(Moment::Nerve).has(cx, Value::KeepsItsNerve);
                cx.add(if owes { friend.nerve_owed } else { friend.shaken }, 1);
            }
        }
    }
}

/// Whether the log moves a fighter in an action that couldn't be followed that far.
fn is_yet_to_move(cx: &mut Cx, fighter: &Fighter) -> bool {
    let is_sent = cx.facts().units_under(&provost_engine::TO).any(|it| it == fighter.id);
    is_sent && measure::now(cx, fighter).is_some_and(|it| Some(it) == measure::start(cx, fighter))
}

fn keeps_cool(cx: &mut Cx, scene: &Scene, rule: RuleId) -> Flow<bool> {
    let (game, fighter) = (scene.game, scene.fighter());
    let steady = |cx: &mut Cx, it: &Fighter| !it.is_casualty(cx) && !cx.is(it.broken);
    let friends = facts::helping(game, cx, (&keys::FRIENDS, rule), (fighter, 3), steady)?;
    checks::passes(cx, scene, Test::Cool, (keys::ROLL.by(rule), rule), friends)
}

pub fn test(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    targeting::check_present(cx, fighter, RULE)?;
    match [fighter.nerve_owed, fighter.shaken].into_iter().find(|&it| cx.get(it) > 0) {
        Some(due) => cx.add(due, -1),
        // A beast also tests when it strays from its owner.
        None if fighter.pet.is_some() => cx.forks().trust(),
        None => {
            cx.faults().gap(RULE, say!("no casualty calls for a Nerve test by {}", fighter.id))?
        }
    }
    cx.declared()?;
    let scene = game.scene(fighter).when(Moment::Nerve);
    let is_steady = scene.has(cx, Value::KeepsItsNerve);
    if is_steady {
        cx.rolls().allow(keys::ROLL.by(RULE));
    }
    let has_passed = is_steady || keeps_cool(cx, &scene, RULE)?;
    scene.happen(cx, Moment::AfterNerve)?;
    if has_passed {
        return Ok(());
    }
    put_status(cx, fighter.broken, true);
    cx.reset(fighter.activated, true);
    cx.reset(fighter.grouped, false);
    cx.working().step(RULE, say!("{} is Broken, and runs for cover", fighter.id));
    let scene = game.scene(fighter).when(Moment::Running);
    if game.is_engaged(cx, fighter) {
        movement::expose(game, cx, fighter);
        if !movement::break_off(cx, &scene)? {
            return Ok(());
        }
    }
    movement::stir(game, cx, fighter)?;
    let most = match fighter.is_prone(cx) {
        true if fighter.stats.movement.is_none() => None,
        true => Some(movement::allowance(cx, &scene, movement::Gait::RunForCover)?),
        false => Some(movement::roll_distance(cx, &scene, keys::RUN.by(RULE), 2)?),
    };
    paths::ask_where(cx, (fighter.id, true), most.map_or(0, |it| it.0))?;
    let (declared, moved) = (facts::moved(cx, fighter.id, RULE), paths::arrive(cx, fighter)?);
    paths::check_distance(cx, fighter, (declared, moved.as_ref()), most, RULE)?;
    paths::keep_clear(game, cx, fighter, moved.as_ref(), RULE)?;
    scene.happen(cx, Moment::Runs).map(drop)
}

pub fn rally(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    round::enter_end_phase(game, cx, Step::Rally, fighter.player)?;
    if fighter.has_done(cx, Done::Rally) {
        cx.faults()
            .breach(RALLY, say!("{} has already tried to rally in this round", fighter.id))?;
    } else if !cx.is(fighter.broken) {
        cx.faults().breach(RALLY, say!("{} isn't Broken", fighter.id))?;
    }
    mark(cx, fighter.done, Done::Rally as i32);
    cx.declared()?;
    if keeps_cool(cx, &game.scene(fighter).when(Moment::Rallying), RALLY)? {
        put_status(cx, fighter.broken, false);
        cx.working().step(RALLY, say!("{} rallies", fighter.id));
    }
    Ok(())
}

#[test]
fn a_friend_nearby_owes_a_test() {
    play(
        "shoot kade at vex with it
           hit: 4
           firepower: 1
           wound: 4
           injury: serious
           near: grim
         round 2 # breach: necromunda.nerve",
    );
    play(
        "shoot kade at vex with it
           hit: 4
           firepower: 1
           wound: 4
           injury: serious
           near: grim
         nerve grim
           roll: 2 3
           run: 7
           => grim broken, grim not ready
         rally grim
           roll: 6
           => grim not broken",
    );
}

#[test]
fn no_test_is_owed_by_where_a_casualty_stood_before_an_unchecked_shove() {
    // The weapon has no Strength, so the attack is followed no further than the hit.
    let shot = |shove: &str, mark: &str| {
        weapon(
            "Short 8, Long 24, AccS -, AccL -, AP -, D 1, Ammo 4+, Knockback",
            &format!(
                "model based: T 3, W 1, Cl 7+, base 1in
                 unit ash: bo, 1 based
                 unit elm: bo, 1 based
                 place ash\nto: (10, 10)
                 place elm\nto: (13.5, 10)
                 shoot kade at ash with it # unchecked
                   range: 6
                   hit: 6
                   firepower: 1
                   {shove}
                   => ash down
                 round 2 {mark}"
            ),
        )
    };
    shot("", "# breach: necromunda.nerve");
    shot("to ash: (9, 10)", "");
}
