//! Whom a close combat attack can reach.

use super::fight::{Attacks, RULE, arm_of};
use super::targeting;
use crate::fighter::{Combat, mark};
use crate::prelude::*;

pub fn check_target(cx: &mut Cx, scene: &Scene, group: &Attacks, reaction: bool) -> Flow {
    let (game, attacker) = (scene.game, scene.fighter());
    let (target, arm) = (&game[group.target], arm_of(game, group));
    let Some(contact) = attacker.contact(target.id) else {
        if let Some(held) =
            scene.given(cx, Value::RandomTarget).filter(|_| target.id != attacker.id)
        {
            cx.forks().trust();
            check_reach(cx, scene, arm, target, held.id)?;
            return targeting::check_present(cx, target, RULE);
        }
        return cx.faults().foul(RULE, say!("{} isn't an enemy of {}", target.id, attacker.id));
    };
    targeting::check_present(cx, target, RULE)?;
    if facts::is_denied(cx, &keys::ARC, (target.id, true), RULE) {
        cx.faults().breach(RULE, say!("{} is outside {}'s vision arc", target.id, attacker.id))?;
    }
    let answers_a_lunge = reaction && attacker.is_marked(cx, Combat::Reached);
    let may_have_left = reaction
        && !answers_a_lunge
        && (game.is_acting(cx, target) || target.is_marked(cx, Combat::Withdrew));
    if cx.is(contact) || arm.blank || cx.is(target.out) || may_have_left {
        return Ok(());
    }
    if let Some(held) = scene.given(cx, Value::Reaches).filter(|_| !reaction || answers_a_lunge) {
        check_reach(cx, scene, arm, target, held.id)?;
        cx.working().fired(held.id, say!("{} strikes from beyond base contact", arm.name));
        if !reaction && can_reach(game, cx, target, Inches(0))? {
            mark(cx, target.combat, Combat::MayReact as i32 | Combat::Reached as i32);
        }
        return Ok(());
    }
    let unnamed = cx.is(target.engaged) && game.opponents(cx, attacker).is_empty();
    if !(unnamed && cx.is(attacker.engaged)) {
        cx.faults().gap(RULE, say!("{} isn't Engaged with {}", attacker.id, target.id))?;
    }
    // As played, they are in contact.
    if !target.is_casualty(cx) && !attacker.is_casualty(cx) {
        cx.set(target.pinned, false);
        game.engage(cx, attacker, target);
        mark(cx, target.combat, if reaction { 0 } else { Combat::MayReact as i32 });
    }
    Ok(())
}

/// Faults a target that is shown to be beyond base contact, or beyond a weapon that reaches.
fn check_reach(cx: &mut Cx, scene: &Scene, arm: &Arm, target: &Fighter, rule: RuleId) -> Flow {
    let (attacker, whom) = (scene.fighter(), (target, true));
    let reach = match scene.has(cx, Value::Reaches) {
        true => arm.inches(cx, true, scene, rule)?,
        false => Some(Inches(0)),
    };
    if let Some((range, reach)) = facts::range(cx, attacker, whom, rule)?.zip(reach)
        && range.exceeds(cx, reach)
    {
        cx.faults().breach(rule, say!("{} reaches {}, not {}", arm.name, reach, range.inches))?;
    } else if facts::is_unseen(cx, attacker, whom, rule) {
        cx.faults().breach(rule, say!("{} can't see {}", attacker.id, target.id))?;
    }
    Ok(())
}

/// Whether a fighter has a weapon that fights so far past base contact.
pub fn can_reach(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, gap: Inches) -> Flow<bool> {
    for gun in &fighter.guns {
        let scene = game.scene(fighter).fighting(Some(gun.weapon));
        if let Some(held) = scene.given(cx, Value::Reaches)
            && (gap.0 == 0
                || game
                    .arm(gun.weapon)
                    .inches(cx, true, &scene, held.id)?
                    .is_none_or(|long| gap <= long))
        {
            return Ok(true);
        }
    }
    Ok(false)
}
