//! Flesh Wounds from radiation.

use super::Fires;
use crate::prelude::*;
use crate::procedures::injury::{self, Injury};

pub fn irradiate(cx: &mut Cx, strike: &Strike, landed: Landed, rule: RuleId) -> Flow<Fires> {
    let (victim, ask) = (strike.victim, strike.ask(&keys::RAD, rule));
    if cx.is(victim.out) || strike.defending().denied(cx, Value::BeIrradiated).is_some() {
        cx.rolls().allow(ask);
        return Ok(Err(say!("radiation can't harm {}", victim.id)));
    }
    // The text can be read as one die for a weapon's hits, or as one for each.
    let dice = if cx.facts().pool_size(ask) == Some(1) { 1 } else { landed.hits };
    let doses = cx.rolls().test(ask, dice, 4, Cuts::NONE)?.at_least(4);
    (0..doses).try_for_each(|_| injury::suffer(strike.game, cx, victim, Injury::Flesh))?;
    let say = say!("radiation causes {}", Count(doses, "Flesh Wound"));
    Ok(if doses > 0 { Ok(say) } else { Err(say) })
}

#[test]
fn it_needs_no_wound() {
    gun(
        "Rad-phage",
        "shoot kade at grim with it
           hit: 4
           firepower: 1
           wound: 1
           rad: 4
           => grim flesh 1, grim took 0",
    );
}

#[test]
fn a_burst_rolls_one_die_or_one_for_each_hit() {
    for (dice, flesh) in [("4", 1), ("4 4", 2)] {
        let shot = "shoot kade at grim with it\nhit: 4\nfirepower: 2\nwound: 1 1";
        gun("Rad-phage, Rapid Fire (1)", &format!("{shot}\nrad: {dice}\n=> grim flesh {flesh}"));
    }
}
