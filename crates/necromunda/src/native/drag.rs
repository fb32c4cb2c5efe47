//! Pulling a fighter towards the attacker.

use super::Fires;
use crate::prelude::*;
use crate::procedures::{charge, paths};

pub fn pull(cx: &mut Cx, strike: &Strike, landed: Landed, rule: RuleId) -> Flow<Fires> {
    let (victim, ask) = (strike.victim, strike.ask(&keys::DRAG, rule));
    if cx.is(victim.out) {
        return Ok(Err(say!("{} is Out of Action", victim.id)));
    }
    if landed.went_on {
        return Ok(Err(say!("{} isn't the last to be hit", victim.id)));
    }
    if strike.defending().denied(cx, Value::BeMoved).is_some() {
        cx.rolls().allow(ask);
        return Ok(Err(say!("{} can't be moved", victim.id)));
    }
    if cx.facts().pool_size(ask).is_none() {
        cx.forks().ask_the_table(ask, 0)?;
    }
    if !cx.facts().mentions(&keys::D3)
        && !paths::is_shoved(cx, victim)
        && cx.facts().pool_size(ask).is_none_or(|it| it == 0)
    {
        return Ok(Err(say!("nobody tries to drag {}", victim.id)));
    }
    let need = strike.defending().strength(cx, rule)?.min(7) as u8;
    if !cx.rolls().passes(ask, need)? {
        return Ok(Err(say!("{} stands firm", victim.id)));
    }
    let inches = charge::d3(cx, None, rule)?;
    paths::shove(cx, victim, -inches * survey::INCH, rule)?;
    Ok(Ok(say!("{} is dragged {}\"", victim.id, inches)))
}

#[test]
fn the_die_must_reach_strength() {
    gun(
        "Drag",
        "shoot kade at grim with it
           hit: 4
           firepower: 1
           wound: 1
           drag: 3
           d3: 2",
    );
    gun(
        "Drag",
        "shoot kade at grim with it # breach: necromunda.drag
           hit: 4
           firepower: 1
           wound: 1
           drag: 2
           d3: 2",
    );
}
