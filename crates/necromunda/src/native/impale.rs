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
    if !cx.rolls().passes(onward.ask(&keys::IMPALE, rule), 3)? {
        return Ok(Err(say!("the shot passes {} by", next)));
    }
    hits::resolve(cx, &onward, &[0])?;
    Ok(Ok(say!("the shot went through {} into {}", strike.victim.id, next)))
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
