//! The abilities and actions that a log names.

use super::{activation, interrupts, movement, paths};
use crate::action::Action;
use crate::deeds::{self, Upshot};
use crate::prelude::*;
use crate::vocabulary::Use;

/// The fighter who makes an action, as the rules see it.
pub fn scene_of<'a>(game: &'a Necromunda, action: &Action) -> Option<Scene<'a>> {
    let of = |unit: UnitId| game.scene(&game[unit]);
    Some(match *action {
        Action::Shoot(ref volley) => volley.scene(game, volley.guns.first()?),
        Action::Fight(ref bout) => bout.scene(game, bout.groups.first()?),
        Action::AnyOf(ref attacks) => scene_of(game, attacks.first()?)?,
        Action::Charge(who, ref targets) => {
            of(who).when(Moment::Charging).against(targets.first().copied())
        }
        Action::Use(who, other) => of(who).picking(other),
        Action::Coup(who, victim) => of(who).picking(Some(victim)),
        Action::Move(who, gait, _) => of(who).when(gait.moment()),
        Action::Aim(who) => of(who).when(Moment::Aiming),
        Action::Stand(who) => of(who).when(Moment::Standing),
        Action::Reload(who, ref name) => {
            of(who).when(Moment::Reloading).with(name.profiles.first().copied())
        }
        Action::Group(who, _) => of(who).when(Moment::Leading),
        Action::Fall(who, _) => of(who).when(Moment::Falling),
        Action::Nerve(who) => of(who).when(Moment::Nerve),
        Action::Rally(who) => of(who).when(Moment::Rallying),
        Action::Flee(who) => of(who).when(Moment::Staying),
        Action::Recover(who) => of(who).when(Moment::Recovering),
        Action::Activate(who) | Action::Operate(who, _) | Action::Upkeep(who) => of(who),
        Action::Bottle(player, _) => game.scene(game.gang(player).next()?).when(Moment::Bottle),
        Action::Round(_) | Action::Clouds => return None,
    })
}

/// Plays an action that names a rule.
pub fn play(game: &Necromunda, cx: &mut Cx, action: &Action) -> Flow {
    let mut upshot = Upshot::default();
    if !declare(game, cx, action, &mut upshot)? {
        game.perform(cx, action)?;
    }
    if upshot.ends.is_some_and(|who| game.is_acting(cx, &game[who])) {
        activation::end_early(game, cx);
    }
    Ok(())
}

/// Starts the rules that an action names. Gives true if that was all there was to it.
fn declare(game: &Necromunda, cx: &mut Cx, action: &Action, upshot: &mut Upshot) -> Flow<bool> {
    let scene = scene_of(game, action);
    if scene.is_some_and(|scene| interrupts::recalls_an_order(game, cx, scene.fighter())) {
        return Ok(false);
    }
    let scenes: Vec<Scene> = scene.into_iter().chain(scene.and_then(Scene::turned)).collect();
    let users: Vec<_> = scenes.iter().map(Scene::situation).collect();
    cx.rules().declare_uses(&users, &mut |cx, done| deeds::perform(game, cx, done, upshot))?;
    // Such a line may stand for an action of the rule's own.
    let (who, inches) = match *action {
        Action::Move(who, _, inches) => (who, inches),
        Action::Operate(who, _) | Action::Use(who, _) => {
            (who, facts::moved(cx, who, activation::ACTIONS))
        }
        _ => return Ok(false),
    };
    let fighter = &game[who];
    if upshot.ends.is_some() && matches!(action, Action::Use(..)) {
        activation::enter(game, cx, fighter)?;
        activation::end_early(game, cx);
    }
    if !Use::ACTIONS.into_iter().any(|kind| cx.is_using(kind, who)) {
        return Ok(false);
    }
    if upshot.stirs {
        movement::stir(game, cx, fighter)?;
    }
    if let Some((most, rule)) = upshot.stride {
        let scene = game.scene(fighter).when(Moment::Moving);
        if let Some(ban) = scene.denied(cx, Value::MakeTheAction) {
            cx.faults().breach(ban.id, say!("{} can't move here", who))?;
        }
        let moved = paths::arrive(cx, fighter)?;
        paths::check_distance(cx, fighter, (inches, moved.as_ref()), Some(most), rule)?;
        if moved.is_some() && upshot.across.is_some() {
            paths::check_distance(cx, fighter, (None, moved.as_ref()), upshot.across, rule)?;
        }
        paths::keep_clear(game, cx, fighter, moved.as_ref(), rule)?;
    } else if matches!(action, Action::Move(..)) {
        return Ok(false);
    }
    cx.declared().map(|()| true)
}

/// A `use` line for an ability, which opens the activation of a fighter who is Ready.
pub fn ability(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    if !game.is_acting(cx, fighter) && !cx.is(fighter.activated) {
        activation::enter(game, cx, fighter)?;
    }
    cx.declared()
}
