//! Finishing off a Seriously Injured enemy.

use super::activation::{self, Cost, Kind, Sequel};
use super::injury;
use crate::fighter::{Combat, mark};
use crate::prelude::*;

pub const RULE: RuleId = "necromunda.coup-de-grace";

/// Gives whether it was free, as it is after a charge or a Fight.
fn pay(cx: &mut Cx, scene: &Scene) -> Flow<bool> {
    let (game, fighter) = (scene.game, scene.fighter());
    let may_move_on = scene.when(Moment::Consolidating).has(cx, Value::ConsolidateAfterCoup);
    if fighter.take_mark(cx, Combat::Responding) || fighter.take_mark(cx, Combat::Responded) {
        if may_move_on {
            mark(cx, fighter.combat, Combat::Responded as i32);
        }
        return activation::check_status(cx, scene, Kind::Coup).map(|_| true);
    }
    let free = game.is_acting(cx, fighter)
        && matches!(game.sequel(cx), Sequel::Charged | Sequel::Closed | Sequel::Fought);
    activation::spend(cx, scene, Kind::Coup, if free { Cost::Free } else { Cost::Simple })?;
    if free || may_move_on {
        cx.set(game.turn.sequel, if free { Sequel::Finished } else { Sequel::Couped } as i32);
    }
    Ok(free)
}

pub fn finish(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, victim: &Fighter) -> Flow {
    let free = pay(cx, &game.scene(fighter))?;
    let whom = (victim, true);
    if victim.player == fighter.player {
        cx.faults().foul(RULE, say!("{} isn't an enemy of {}", victim.id, fighter.id))?;
    } else if !cx.is(victim.down) {
        cx.faults().breach(RULE, say!("{} isn't Seriously Injured", victim.id))?;
    } else if let Some(ban) =
        game.scene(victim).when(Moment::Attacked).when(Moment::Fought).denied(cx, Value::BeFinished)
    {
        cx.faults().breach(ban.id, say!("{} can't be finished off", victim.id))?;
    } else if facts::range(cx, fighter, whom, RULE)?
        .is_some_and(|it| it.exceeds(cx, Inches::whole(1)))
        || match free {
            // It may turn after the fight that felled the victim.
            true => facts::is_denied(cx, &keys::ARC, (victim.id, true), RULE),
            false => facts::is_out_of_arc(cx, fighter, whom, RULE),
        }
    {
        cx.faults()
            .breach(RULE, say!("{} has to be within 1\" and in {}'s arc", victim.id, fighter.id))?;
    }
    cx.declared()?;
    injury::take_out(game, cx, victim, RULE)
}

pub fn was_free(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> bool {
    game.sequel(cx) == Sequel::Finished || !game.is_acting(cx, fighter)
}

#[test]
fn it_is_free_after_a_fight_and_needs_a_fallen_enemy() {
    armed(
        "knife",
        "charge kade at vex
           d3: 1
         fight kade at vex with knife
           hit: 4 1
           wound: 4
           injury: serious
         coup kade at vex
           => vex out",
    );
    play("coup kade at vex # breach: necromunda.coup-de-grace");
}
