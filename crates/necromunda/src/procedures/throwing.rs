//! A fighter who is thrown, by an enemy or by a field.

use super::{charge, hits, paths, targeting};
use crate::prelude::*;
use crate::profile::Strength;

/// The fighters whom the log puts in the way.
pub fn struck(cx: &Cx) -> Vec<UnitId> {
    facts::listed(cx, keys::BEHIND.by("")).unwrap_or_default()
}

pub fn throw(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, rule: RuleId) -> Flow {
    if game.scene(fighter).when(Moment::Attacked).denied(cx, Value::BeMoved).is_some() {
        cx.rolls().allow(keys::D3.by(rule));
        return Ok(());
    }
    let inches = charge::d3(cx, None, rule)?;
    game.disengage(cx, fighter);
    paths::shove(cx, fighter, inches * survey::INCH, rule)?;
    let struck = struck(cx);
    let is_stopped =
        !struck.is_empty() || facts::is_so(cx, &keys::BLOCKED, (fighter.id, true), rule);
    let impact = Arm::plain("the impact", Strength::Fixed(3), 0, 1);
    for victim in [fighter.id].into_iter().chain(struck).map(|unit| &game[unit]) {
        targeting::check_present(cx, victim, rule)?;
        let scene = game.scene(victim).when(Moment::Attacked);
        if game.is_active(cx, victim) && scene.denied(cx, Value::BePinned).is_none() {
            put_status(cx, victim.pinned, true);
        }
        if is_stopped {
            let is_target = victim.id == fighter.id;
            hits::resolve(
                cx,
                &Strike { is_target, ..Strike::hazard(game, victim, &impact) },
                &[0],
            )?;
        }
    }
    Ok(())
}

/// Moves a fighter once in an action, however many hits set its field off.
pub fn displace(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, rule: RuleId) -> Flow {
    if !facts::is_first_time(cx, ("displaced", fighter.id)) {
        return Ok(());
    }
    cx.rolls().allow(keys::SCATTER.by(rule).about(fighter.id, true));
    game.disengage(cx, fighter);
    paths::ask_where(cx, (fighter.id, false), 3 * survey::INCH)?;
    cx.positions().move_other(fighter.id)?;
    let why = say!("this fits only if {} was thrown off the table", fighter.id);
    if cx.is_claimed(fighter.out, 1) && cx.forks().suppose(2, rule, why) == 1 {
        game.remove(cx, fighter);
    }
    Ok(())
}
