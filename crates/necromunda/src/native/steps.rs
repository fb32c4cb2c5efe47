//! The points in a round at which a native rule has a say, whatever weapon is in use.

use provost_engine::{Cell, WeaponId};

use super::{blaze, smoke};
use crate::prelude::*;

pub use super::blaze::gives_away as is_conspicuous;
pub use super::pets::{call as bring_along, joins_its_owner as shares_a_turn};

/// A rule that stands in the way, and why.
type Objection = Option<(RuleId, Say)>;

/// Plays what comes before a fighter's actions, on its `activate` line.
pub fn before_actions(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    if cx.is(fighter.burning) {
        let may_act = blaze::burn(game, cx, fighter)?;
        cx.set(game.turn.burnt, !may_act);
    } else if cx.facts().mentions(&keys::DOUSE) {
        cx.working().idle(blaze::RULE, say!("{} isn't on fire", fighter.id));
    }
    Ok(())
}

/// The same, on an action that implies the activation and has the dice for it.
pub fn before_first_action(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    if !cx.facts().mentions(&keys::DOUSE) || !cx.is(fighter.burning) {
        return Ok(());
    }
    // A `to:` line is then this action's, and says nothing of the run before it.
    if cx.facts().mentions(&keys::SCATTER) || cx.facts().mentions(&keys::RUN) {
        cx.positions().unplace(fighter.id);
    }
    before_actions(game, cx, fighter)
}

pub fn against_acting(
    game: &Necromunda,
    cx: &mut Cx,
    fighter: &Fighter,
    action: &'static str,
) -> Objection {
    let why = if cx.is(fighter.burning) {
        say!("{} is on fire, and can't {}", fighter.id, action)
    } else if game.is_acting(cx, fighter) && cx.is(game.turn.burnt) {
        say!("the fire took up {}'s whole activation", fighter.id)
    } else {
        return None;
    };
    Some((blaze::RULE, why))
}

pub fn against_grouping(friend: &Fighter, leader: UnitId, led: &[UnitId]) -> Objection {
    let pet = friend.pet?;
    let owner = pet.owner.filter(|owner| *owner != leader && !led.contains(owner))?;
    Some((pet.rule, say!("{} acts with {}, who isn't in the group", friend.id, owner)))
}

pub fn against_reacting(cx: &mut Cx, fighter: &Fighter) -> Objection {
    (cx.is(fighter.burning) && !blaze::reading(cx).may_react)
        .then(|| (blaze::RULE, say!("{} is on fire, and can't make reaction attacks", fighter.id)))
}

/// Why a fighter who wasn't activated in a round had to be.
pub fn against_idling(cx: &mut Cx, fighter: &Fighter) -> Option<(RuleId, &'static str)> {
    (!cx.is(fighter.lit) && cx.is(fighter.burning))
        .then_some((blaze::RULE, "burned all round and was never activated"))
}

/// What the End phase lacks that is no fighter's.
pub fn against_ending_the_round(game: &Necromunda, cx: &mut Cx) -> Objection {
    (!cx.is(game.turn.clouds_rolled) && cx.is(game.turn.clouds))
        .then(|| (smoke::RULE, say!("the smoke wasn't rolled for in the End phase")))
}

/// What an attack may leave on the table.
pub fn left_by(game: &Necromunda, cx: &Cx, attacker: UnitId, weapon: WeaponId) -> Option<Cell> {
    let (muster, unit) = (cx.muster, &cx.muster[attacker]);
    let kinds = unit.groups.iter().map(|group| &muster[group.kind].rules);
    let lines =
        kinds.chain([&muster[weapon].profile.rules, &unit.rules, &muster[unit.player].rules]);
    let mut natives = lines.flat_map(|line| muster.natives_on(line));
    (game.arm(weapon).blank || natives.any(|own| own.0 == Native::Smoke.id()))
        .then_some(game.turn.clouds)
}
