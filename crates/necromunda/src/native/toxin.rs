//! The 2017 Toxin's roll-off.

use crate::prelude::*;

use crate::procedures::injury::{self, Injury};

pub fn contest(cx: &mut Cx, strike: &Strike, rule: RuleId) -> Flow<Say> {
    let victim = strike.victim;
    let toxin = cx.rolls().total(strike.ask(&keys::TOXIN, rule), 2)?;
    let resistance = cx.rolls().total(strike.ask(&keys::RESIST, rule), 1)?
        + strike.defending().toughness(cx, rule)?;
    if toxin >= resistance {
        let result = if toxin > resistance { Injury::Out } else { Injury::Serious };
        injury::inflict(cx, &strike.defending(), vec![result])?;
    }
    Ok(say!("the toxin scored {} against {}'s {}", toxin, victim.id, resistance))
}

#[test]
fn in_2017_it_replaces_the_injury_roll() {
    for (toxin, result) in [(6, "not down"), (7, "down"), (8, "out")] {
        blade(
            "Toxin",
            &format!(
                "state grim wounds 1\nfight kade at grim with it\nhit: 4\nwound: 4\nsave: 1
             toxin: {toxin}\nresist: 4\n=> grim {result}"
            ),
        );
    }
}

#[test]
fn in_2023_it_replaces_the_wound_roll() {
    blade(
        "Toxin",
        "game necromunda-2023
         fight kade at grim with it
           hit: 4
           wound: 3
           save: 1
           injury: serious
           => grim down, grim took 0",
    );
}
