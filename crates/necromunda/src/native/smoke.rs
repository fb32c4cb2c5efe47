//! Clouds of smoke.

use crate::prelude::*;
use crate::procedures::activation;

pub const RULE: RuleId = "necromunda.smoke";

pub fn billow(game: &Necromunda, cx: &mut Cx, rule: RuleId) {
    cx.played_native(rule, Native::Smoke);
    cx.add(game.turn.clouds, 1);
    cx.working().fired(rule, say!("a cloud of smoke forms, and nobody is hit"));
}

/// The End phase's roll for each cloud.
pub fn disperse(game: &Necromunda, cx: &mut Cx) -> Flow {
    activation::close(game, cx)?;
    if cx.is(game.turn.clouds_rolled) {
        cx.faults().breach(RULE, say!("the smoke has already been rolled for in this round"))?;
    }
    cx.set(game.turn.clouds_rolled, true);
    cx.declared()?;
    let clouds = cx.get(game.turn.clouds);
    let left = cx.rolls().test(keys::ROLL.by(RULE), clouds, 5, Cuts::NONE)?.at_least(5);
    cx.set(game.turn.clouds, left);
    cx.working().fired(RULE, say!("the smoke thins to {}", Count(left, "cloud")));
    Ok(())
}

#[test]
fn a_cloud_clears_on_a_four() {
    gun(
        "Blast (*), Smoke",
        "round 1
         shoot kade at point with it
           hit: 4
           firepower: 1
           => nothing
         smoke
           roll: 4
         round 2
         smoke # breach: necromunda.smoke
           roll: 4",
    );
}
