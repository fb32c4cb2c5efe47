//! Charging into close combat.

use provost_engine::geometry::Answer;
use provost_engine::{Moved, Reroll};

use super::activation::{self, Cost, Kind, Sequel};
use super::{contact, darkness, interrupts, movement, paths, targeting};
use crate::fighter::{Combat, mark};
use crate::prelude::*;

pub const RULE: RuleId = "necromunda.charge";

/// Rolls a D3, written as `d3:` or as a D6 under `roll:`.
pub fn d3(cx: &mut Cx, reroll: Option<Reroll>, rule: RuleId) -> Flow<i32> {
    let key = if cx.facts().mentions(&keys::ROLL) { &keys::ROLL } else { &keys::D3 };
    Ok((i32::from(cx.rolls().die(key.by(rule).rerolled(reroll), Cuts::NONE.at(3).at(5))?) + 1) / 2)
}

fn allow_the_die(cx: &mut Cx) {
    cx.rolls().allow(keys::D3.by(RULE));
    cx.rolls().allow(keys::ROLL.by(RULE));
}

pub fn charge(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, targets: &[UnitId]) -> Flow {
    let scene = game.scene(fighter).when(Moment::Charging).against(Some(targets[0]));
    let is_responding = interrupts::declare(cx, &scene, Kind::Charge, Cost::Double)?.is_some();
    if !is_responding {
        activation::spend(cx, &scene, Kind::Charge, Cost::Double)?;
    }
    for target in targets.iter().map(|&it| &game[it]) {
        if target.player == fighter.player {
            cx.faults().foul(RULE, say!("{} isn't an enemy of {}", target.id, fighter.id))?;
        }
        targeting::check_present(cx, target, RULE)?;
    }
    let first = &game[targets[0]];
    let unseen = facts::is_unseen(cx, fighter, (first, true), RULE);
    if !is_responding {
        cx.set(game.turn.charged_unseen, unseen);
    }
    let range = facts::range(cx, fighter, (first, true), RULE)?;
    if scene.turned().is_none_or(|enemy| !enemy.has(cx, Value::BeChargedHidden)) {
        darkness::check(cx, &scene, (first.id, true), range)?;
    }
    if is_stopped(cx, &scene, targets)? {
        return cx.declared();
    }
    movement::stir(game, cx, fighter)?;
    let moved = paths::arrive(cx, fighter)?;
    cx.declared()?;
    let (movement, reroll) = (scene.movement(cx, RULE)?, scene.reroll(cx, Value::DistanceDice));
    let bonus = match scene.denied(cx, Value::RollForCharge) {
        None => d3(cx, reroll, RULE)?,
        Some(_) => {
            allow_the_die(cx);
            0
        }
    };
    let rolled = Inches(movement.0 + Inches::whole(bonus).0);
    let most = scene.inches(cx, Value::ChargeDistance, rolled);
    cx.working().step(RULE, say!("{} can charge {}", fighter.id, most));
    if moved.is_some() {
        paths::check_distance(cx, fighter, (None, moved.as_ref()), Some(most), RULE)?;
    }
    let tolerance = cx.muster.tolerance().0;
    let short_by = match (ends_from(cx, fighter, first, moved.as_ref())?, range) {
        (Some(gap), _) => gap,
        (_, Some(range)) if !range.measured => range.inches.0 - most.0,
        (_, Some(range)) if range.exceeds(cx, most) => range.inches.0 - most.0 - tolerance,
        // The way round an obstacle may be longer than the range.
        _ => cx.forks().option(2) as i32,
    };
    let mut sequel = Sequel::Closed;
    if short_by > 0 {
        cx.working().step(RULE, say!("the charge stops short of {}", first.id));
        // Only the first target's distance is known, and another may be nearer.
        let gap = Inches(if targets.len() > 1 { 0 } else { short_by });
        let reaches = contact::can_reach(game, cx, fighter, gap)?;
        let finishes = short_by <= Inches::whole(1).0 && cx.is(first.down);
        sequel = if reaches || finishes { Sequel::Closed } else { Sequel::None };
    }
    for target in targets.iter().map(|&it| &game[it]) {
        if target.player == fighter.player
            || target.id == first.id && short_by > 0
            || ends_from(cx, fighter, target, moved.as_ref())?.unwrap_or(short_by) > 0
            || target.is_casualty(cx)
        {
            continue;
        }
        if cx.is(target.pinned) {
            cx.set(target.pinned, false);
            measure::forget_facing(cx, target);
            mark(cx, target.combat, Combat::StoodUp as i32);
            cx.working().step(RULE, say!("{} stands to meet the charge", target.id));
        }
        game.engage(cx, fighter, target);
        cx.working().step(RULE, say!("{} engages {}", fighter.id, target.id));
        sequel = Sequel::Charged;
    }
    if !is_responding {
        cx.set(game.turn.sequel, sequel as i32);
    } else if sequel != Sequel::None {
        mark(cx, fighter.combat, Combat::Responding as i32);
    }
    Ok(())
}

/// Lets the enemies' rules halt a charge before it moves.
fn is_stopped(cx: &mut Cx, scene: &Scene, targets: &[UnitId]) -> Flow<bool> {
    for enemy in targets.iter().filter_map(|&target| scene.against(Some(target)).turned()) {
        let Some(rule) = enemy.happen(cx, Moment::Charged)?.stopped else { continue };
        if cx.facts().mentions(&provost_engine::TO) {
            cx.faults().breach(rule.id, say!("{} can't move", scene.own.unit))?;
        }
        // The distance may have been rolled for first.
        allow_the_die(cx);
        if scene.game.is_acting(cx, scene.fighter()) {
            activation::end_early(scene.game, cx);
        }
        return Ok(true);
    }
    Ok(false)
}

/// A charge that the players say arrived brings its Fight, even if it should have fallen short.
pub fn settle(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) {
    if cx.has_changed(fighter.engaged) && cx.is(fighter.engaged) && game.is_acting(cx, fighter) {
        if cx.get(game.turn.actions) > 2 {
            cx.set(game.turn.actions, 2);
        }
        cx.reset(game.turn.sequel, Sequel::Charged as i32);
    }
}

/// How far short of a target the positions end a charge, beyond the tolerance; 0 in contact.
fn ends_from(
    cx: &mut Cx,
    fighter: &Fighter,
    target: &Fighter,
    moved: Option<&Moved>,
) -> Flow<Option<i32>> {
    let Some((end, base)) =
        measure::now(cx, fighter).and_then(|it| Some((it, measure::now(cx, target)?)))
    else {
        return Ok(None);
    };
    let (gap, tolerance) = (end.gap(&base), cx.muster.tolerance().0);
    let began = moved.and_then(|it| it.before.first()).map_or(survey::INCH, |it| it.1.gap(&base));
    let crowds = cx.at_most(Inches(gap), Inches(began.min(survey::INCH))) == Answer::Yes;
    if gap > tolerance && crowds && !target.is_casualty(cx) {
        cx.faults()
            .breach(RULE, say!("{} has to touch {}, or stop 1\" short", fighter.id, target.id))?;
        // As played, it is likelier to have been a fight.
        return Ok(Some(cx.forks().option(2) as i32));
    }
    Ok(Some((gap - tolerance).max(0)))
}

/// Faults an activation that ends between a charge and its Fight.
pub fn check_fought(game: &Necromunda, cx: &mut Cx) -> Flow {
    let acting = UnitId::from_stored(cx.get(game.turn.acting));
    if let Some(fighter) = acting.map(|it| &game[it])
        && !cx.reading(Value::FightIsOptional)
        && game.sequel(cx) == Sequel::Charged
        && game.is_engaged(cx, fighter)
// An enemy who struck first may have left it unable to.
&& [fighter.broken, fighter.burning, fighter.blind].into_iter().all(|status| !cx.is(status))
    {
        cx.faults()
            .gap(RULE, say!("{} charged into contact, and has to fight first", fighter.id))?;
    }
    Ok(())
}

#[test]
fn contact_makes_a_fight_compulsory() {
    play(
        "charge kade at grim
           range: 7
           d3: 2
           => kade engaged grim
         move vex # breach: necromunda.charge",
    );
    play(
        "charge kade at grim
           range: 7
           roll: 2
           => kade not engaged",
    );
}

#[test]
fn a_charge_wrongly_said_to_arrive_is_one_mistake() {
    armed(
        "knife",
        "charge kade at vex # breach
           range: 9
           d3: 3
           => kade engaged vex
         fight kade at vex with knife
           hit: 1 1",
    );
}
