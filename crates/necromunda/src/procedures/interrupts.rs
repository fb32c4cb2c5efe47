//! Actions that a fighter makes outside its own activation: on a friend's order, or in an enemy's.

use provost_engine::Done;

use super::activation::{self, Cost, Kind, RULE, Sequel};
use crate::prelude::*;
use crate::vocabulary::Use;

/// Leaves an order for the next friend who acts, or for the one that the log names.
pub fn order(game: &Necromunda, cx: &mut Cx, done: &Done) -> Flow {
    let (giver, rule) = (&game[done.to.unit], done.by.id);
    if let Some(friend) = done.other.map(|other| &game[other.unit]) {
        let most = Inches::whole(done.amounts[0].clamp(0, 1_000));
        if friend.player != giver.player || friend.id == giver.id {
            cx.faults().foul(rule, say!("{} isn't one of {}'s friends", friend.id, giver.id))?;
        } else if facts::are_beyond(cx, giver, friend, most, rule)? {
            cx.faults()
                .breach(rule, say!("{} is more than {} from {}", friend.id, most, giver.id))?;
        }
    } else {
        cx.forks().trust();
    }
    address(game, cx, done.by, done.other.map(|other| other.unit));
    cx.set(game.turn.order, true);
    Ok(())
}

/// Notes the rule of any order that follows, and whom it is for.
pub fn address(game: &Necromunda, cx: &mut Cx, rule: Held, friend: Option<UnitId>) {
    cx.set(game.turn.order_rule, rule.stored());
    cx.set(game.turn.ordered, friend.map_or(0, UnitId::stored));
}

/// The rule of an order that is waiting for this fighter, or that it is carrying out.
pub fn order_for(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Option<Held> {
    let held = cx.muster.rule_stored(cx.get(game.turn.order_rule))?;
    let acting = &game[UnitId::from_stored(cx.get(game.turn.acting))?];
    let is_meant = match UnitId::from_stored(cx.get(game.turn.ordered)) {
        Some(named) => named == fighter.id,
        None => acting.player == fighter.player && acting.id != fighter.id,
    };
    (is_meant && cx.is(game.turn.order)).then_some(held)
}

/// Whether a `using:` line only recalls the order that the fighter is acting on.
pub fn recalls_an_order(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> bool {
    order_for(game, cx, fighter).is_some_and(|order| {
        let mut named = Use::ACTIONS.into_iter().flat_map(|kind| cx.uses_named(kind));
        named.any(|named| named.0.id == order.id)
    })
}

/// If a rule has this action interrupt the enemy's activation, checks it and gives that rule.
pub fn declare(cx: &mut Cx, scene: &Scene, kind: Kind, cost: Cost) -> Flow<Option<Held>> {
    let (game, fighter) = (scene.game, scene.fighter());
    let Some(held) = scene.given(cx, Value::Interrupts) else { return Ok(None) };
    match scene.other.map(|other| &game[other.unit]).filter(|other| other.player != fighter.player)
    {
        None => {
            cx.faults().breach(held.id, say!("{} has to be aimed at an enemy", held.printed))?
        }
        Some(_) if scene.has(cx, Value::AnswersAnAttack) => {}
        Some(enemy) => {
            // The enemy's action has been declared, though its line is yet to come.
            if activation::would_begin(game, cx, enemy) {
                activation::begin(game, cx, enemy)?;
            }
            if scene.has(cx, Value::AnswersACharge) {
                commit_to_a_charge(cx, &game.scene(enemy), held)?;
            } else if kind == Kind::Shoot && has_finished(cx, &game.scene(enemy)) {
                let why =
                    say!("{} answers an action, and {} has none left", held.printed, enemy.id);
                cx.faults().repeated(held.id, why)?;
            }
        }
    }
    if kind == Kind::Shoot && activation::cost_of(cx, scene, cost) == Cost::Double {
        cx.faults().breach(held.id, say!("{} allows no Double action", held.printed))?;
    }
    activation::check_status(cx, scene, kind)?;
    Ok(Some(held))
}

/// Whether the acting fighter can declare nothing more. One who is Engaged may have free actions,
/// and several may fire together at one whose activation is cut short.
fn has_finished(cx: &mut Cx, scene: &Scene) -> bool {
    let (game, fighter) = (scene.game, scene.fighter());
    let used = cx.get(game.turn.actions);
    used >= scene.value(cx, Value::Actions, 2)
        && !(game.is_cut_short(cx) && fighter.is_prone(cx))
        && game.sequel(cx) == Sequel::None
        && !game.is_engaged(cx, fighter)
        && !scene.has(cx, Value::OwnActionIsFree)
}

fn commit_to_a_charge(cx: &mut Cx, enemy: &Scene, rule: Held) -> Flow {
    let (game, fighter) = (enemy.game, enemy.fighter());
    let has_time = cx.get(game.turn.actions) + 2 <= enemy.value(cx, Value::Actions, 2);
    if !has_time || !game.is_active(cx, fighter) {
        return cx.faults().breach(
            rule.id,
            say!("{} answers a charge, and {} can't make one", rule.printed, fighter.id),
        );
    }
    cx.reset(game.turn.sequel, Sequel::Committed as i32);
    Ok(())
}

/// Ends the activation of a fighter whom an enemy's shot has just brought down.
pub fn settle(game: &Necromunda, cx: &mut Cx, shooter: &Fighter) {
    let Some(acting) = UnitId::from_stored(cx.get(game.turn.acting)).map(|unit| &game[unit]) else {
        return;
    };
    let has_dropped = |cx: &mut Cx, status| cx.has_changed(status) && cx.is(status);
    if acting.player != shooter.player
        && (has_dropped(cx, acting.pinned) || has_dropped(cx, acting.down))
    {
        activation::end_early(game, cx);
        cx.reset(game.turn.sequel, Sequel::None as i32);
        cx.working().step(RULE, say!("{}'s activation ends", acting.id));
    }
}

#[test]
fn an_order_that_cannot_be_worked_out_may_have_been_given() {
    let order = "game necromunda-2023\namend kade: add Overseer, Ld *\nround 1";
    let given = "use kade overseer on mog # unchecked";
    play(&format!("{order}\nmove mog\nmove grim\n{given}\nmove mog # unchecked"));
    let moves = "move mog\nmove mog\nmove mog # unchecked\nmove mog";
    play(&format!("state grim out, vex out\n{order}\n{given}\n{moves}"));
}
