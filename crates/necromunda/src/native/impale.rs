//! A shot that goes through its victim.

use super::Fires;
use crate::prelude::*;
use crate::procedures::hits;

pub fn run_through(cx: &mut Cx, strike: &Strike, landed: Landed, rule: RuleId) -> Flow<Fires> {
    if !landed.any_unsaved || strike.strength(cx)? <= Some(1 + strike.pierced.len() as i32) {
        return Ok(Err(say!("the shot stops at {}", strike.victim.id)));
    }
    let behind = facts::listed(cx, strike.ask(&keys::BEHIND, rule)).unwrap_or_default();
    let Some(next) =
        behind.into_iter().find(|it| *it != strike.victim.id && !strike.pierced.contains(it))
    else {
        cx.forks().trust();
        return Ok(Err(say!("nobody is behind {}", strike.victim.id)));
    };
    let pierced = [strike.pierced, &[strike.victim.id]].concat();
    let onward =
        Strike { victim: &strike.game[next], is_target: false, pierced: &pierced, ..*strike };
    if !is_in_range(cx, &onward, rule)? {
        return Ok(Err(say!("{} is beyond {}'s range", next, strike.arm.name)));
    }
    if !cx.rolls().passes(onward.ask(&keys::IMPALE, rule), 3)? {
        return Ok(Err(say!("the shot passes {} by", next)));
    }
    hits::resolve(cx, &onward, &[0])?;
    Ok(Ok(say!("the shot went through {} into {}", strike.victim.id, next)))
}

fn is_in_range(cx: &mut Cx, strike: &Strike, rule: RuleId) -> Flow<bool> {
    let Some(scene) = strike.attacking().filter(|_| strike.is_ranged()) else { return Ok(true) };
    let Some(range) = facts::range(cx, scene.fighter(), (strike.victim, false), rule)? else {
        return Ok(true);
    };
    Ok(strike.arm.inches(cx, true, &scene, rule)?.is_none_or(|long| range.is_within(cx, long)))
}

#[test]
fn the_next_fighter_is_hit_less_hard() {
    gun(
        "Impale",
        "shoot kade at grim with it
           hit: 4
           firepower: 1
           wound: 4
           save: 1
           behind: vex
           impale vex: 3
           wound vex: 4
           => grim took 1, vex took 0, vex pinned",
    );
}
