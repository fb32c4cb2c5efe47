//! Making a Flesh Wound worse.

use super::Fires;
use crate::prelude::*;
use crate::procedures::injury::Injury;

pub fn crush(cx: &mut Cx, strike: &Strike, results: &mut [Injury], rule: RuleId) -> Flow<Fires> {
    let ask = strike.ask(&keys::PULVERISE, rule);
    let Some(flesh) = results.iter_mut().find(|it| **it == Injury::Flesh) else {
        cx.rolls().allow(ask);
        return Ok(Err(say!("no Injury die shows a Flesh Wound")));
    };
    let need = strike.defending().toughness(cx, rule)?.min(6) as u8;
    if cx.facts().is_declined(ask) && cx.rolls().allow(ask) || !cx.rolls().passes(ask, need)? {
        return Ok(Err(say!("the Flesh Wound stands")));
    }
    *flesh = Injury::Serious;
    Ok(Ok(say!("a Flesh Wound becomes a Serious Injury")))
}

#[test]
fn a_flesh_wound_gets_worse() {
    gun(
        "Pulverize",
        "shoot kade at vex with it
           hit: 4
           firepower: 1
           wound: 4
           injury: flesh
           pulverise: 3
           => vex down, vex flesh 0",
    );
}
