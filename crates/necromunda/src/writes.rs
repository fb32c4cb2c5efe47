//! What an action may have changed when its outcome can't be derived.

use crate::vocabulary::Deed;
use provost_engine::{Cell, Possible, TO, WeaponId};

use crate::action::Action;
use crate::prelude::*;
use crate::procedures::fight::counts_misses;
use crate::procedures::movement::Gait;
use crate::procedures::uses::scene_of;
use crate::{deeds, native};

pub fn of(game: &Necromunda, cx: &Cx, action: &Action) -> Vec<Cell> {
    let turn = &game.turn;
    let mut cells = Vec::new();
    if let Some(who) = burning_actor(game, cx, action) {
        cells.extend([game[who].burning, turn.burnt]);
        cells.extend(harm(game, cx, who));
    }
    // Whether the fighter used its own activation hangs on an order that is in doubt.
    if !cx.is_certain(turn.order) && !matches!(action, Action::Round(_)) {
        let actor = scene_of(game, action).map(|scene| scene.fighter());
        cells.extend(actor.into_iter().flat_map(|actor| [actor.activated, actor.grouped]));
    }
    match *action {
        Action::Round(_) => cells.push(turn.priority),
        Action::Move(who, Gait::Retreat | Gait::RunForCover, _) => {
            cells.extend(cx.placed_cell(who));
            cells.extend(contacts(cx, &game[who]));
            cells.push(game[who].engaged);
            cells.extend(game[who].contacts.iter().map(|it| game[it.0].engaged));
        }
        Action::Reload(who, ref name) => {
            for &weapon in &name.profiles {
                cells.extend(
                    guns(cx, &game[who], weapon).flat_map(|gun| [gun.empty, gun.jammed, gun.spent]),
                );
            }
        }
        Action::Shoot(ref volley) => {
            // A shot that drops the fighter who is acting ends that activation.
            let acting = UnitId::from_stored(cx.peek(turn.acting));
            if acting.is_some_and(|acting| game[acting].player != game[volley.shooter].player) {
                cells.extend([turn.actions, turn.sequel]);
            }
            let lists = [&keys::COVERED, &keys::SCATTERED, &keys::SPLIT, &keys::RISK];
            let lists = lists.map(|key| facts::listed(cx, key.by("").anywhere()));
            let mut victims: Vec<UnitId> = lists.into_iter().flatten().flatten().collect();
            victims.extend(volley.targets().chain(facts::rolled_for(cx)));
            let is_hit =
                |fighter: &&Fighter| facts::is_said_hit(cx, fighter) || is_hurt(cx, fighter);
            victims.extend(game.fighters.iter().filter(is_hit).map(|fighter| fighter.id));
            // A hit that changes nothing else may still knock a fighter back.
            let is_shoved =
                |&who: &UnitId| cx.placed_cell(who).is_some_and(|it| cx.has_changed(it));
            victims.extend(cx.muster.units().filter(is_shoved));
            // A stray shot may hit whoever is engaging the target.
            victims.extend(volley.targets().flat_map(|target| touching(cx, &game[target])));
            for weapon in volley.guns.iter().map(|gun| gun.weapon) {
                cells.extend(attack(game, cx, &game[volley.shooter], Some(weapon), &victims));
            }
        }
        Action::Charge(who, ref targets) => {
            cells.extend([game[who].engaged, game[who].combat, turn.sequel]);
            for target in targets.iter().map(|&it| &game[it]) {
                cells.extend([target.engaged, target.pinned, target.combat]);
                cells.extend(target.contact(who));
            }
        }
        Action::Fight(ref bout) => {
            let attacker = &game[bout.attacker];
            cells.extend(cx.placed_cell(attacker.id).filter(|_| displacement(cx, action).0 > 0));
            cells.push(attacker.engaged);
            cells.extend(
                (bout.reaction && counts_misses(cx, attacker.id)).then_some(attacker.missed),
            );
            for group in &bout.groups {
                cells.extend([game[group.target].engaged, game[group.target].combat]);
                cells.extend(counts_misses(cx, group.target).then_some(game[group.target].missed));
                cells.extend(contacts(cx, &game[group.target]));
                cells.extend(attack(game, cx, attacker, group.weapon, &[group.target]));
            }
        }
        Action::Coup(_, who) | Action::Fall(who, _) | Action::Recover(who) => {
            cells.extend(harm(game, cx, who));
        }
        Action::Nerve(who) => {
            cells.extend([game[who].broken, game[who].activated, game[who].grouped]);
            cells.extend(discovery(cx, &game[who]));
            cells.extend(touching(cx, &game[who]).into_iter().map(|enemy| game[enemy].combat));
            cells.extend(combat(game, cx, &game[who]));
            cells.extend(cx.placed_cell(who));
        }
        Action::Rally(who) => cells.push(game[who].broken),
        Action::Bottle(player, _) => cells.push(game.gangs[player.index()].bottled),
        Action::Flee(who) => {
            cells.push(game[who].fled);
            cells.extend(removal(game, cx, &game[who]));
            let led = facts::listed(cx, keys::LEADS.by("")).unwrap_or_default();
            cells.extend(led.into_iter().map(|it| game[it].done));
        }
        Action::Clouds => cells.push(turn.clouds),
        Action::AnyOf(ref attacks) => {
            cells.extend(attacks.iter().flat_map(|one| of(game, cx, one)))
        }
        _ => {}
    }
    cells
}

/// The fighter whose turn in the flames an action holds: an `activate`, or one that implies it.
fn burning_actor(game: &Necromunda, cx: &Cx, action: &Action) -> Option<UnitId> {
    match *action {
        Action::Activate(who) => {
            (has_fire_dice(cx) || is_or_was(cx, game[who].burning)).then_some(who)
        }
        _ if cx.facts().mentions(&keys::DOUSE) => Some(scene_of(game, action)?.own.unit),
        _ => None,
    }
}

/// The farthest that an action moves a fighter whom it hurts.
pub fn displacement(cx: &Cx, action: &Action) -> Inches {
    let shoves = |unit, weapon| cx.muster.could_change_for(unit, weapon, Value::Shoves);
    Inches::whole(match action {
        Action::Shoot(volley)
            if volley.guns.iter().any(|gun| shoves(volley.shooter, Some(gun.weapon))) =>
        {
            3
        }
        Action::Fight(bout)
            if bout.groups.iter().any(|group| shoves(bout.attacker, group.weapon)) =>
        {
            3
        }
        Action::AnyOf(attacks) if attacks.iter().any(|one| displacement(cx, one).0 > 0) => 3,
        Action::Fall(..) => 12,
        _ => 0,
    })
}

/// What changes when a fighter is Revealed.
pub fn discovery(cx: &Cx, fighter: &Fighter) -> Vec<Cell> {
    [fighter.hidden, fighter.lurking].into_iter().filter(|&cell| is_or_was(cx, cell)).collect()
}

/// The contacts that a fighter has, which a move may break.
fn contacts(cx: &Cx, fighter: &Fighter) -> Vec<Cell> {
    fighter.contacts.iter().map(|contact| contact.1).filter(|&cell| is_or_was(cx, cell)).collect()
}

fn has_fire_dice(cx: &Cx) -> bool {
    [&keys::DOUSE, &keys::WOUND, &keys::RUN, &keys::BEARING, &TO]
        .into_iter()
        .any(|key| cx.facts().mentions(key))
}

fn guns<'a>(cx: &'a Cx, fighter: &'a Fighter, weapon: WeaponId) -> impl Iterator<Item = &'a Gun> {
    fighter.guns.iter().filter(move |gun| cx.muster[gun.weapon].family == cx.muster[weapon].family)
}

/// A status may be in doubt, or may have been supposed and ended since the declaration.
fn is_or_was(cx: &Cx, status: Cell) -> bool {
    cx.may_be_set(status) || cx.has_changed(status)
}

/// Whether this branch has hit a fighter, whom only the positions may have picked out.
fn is_hurt(cx: &Cx, fighter: &Fighter) -> bool {
    let Fighter { pinned, down, out, flesh, burning, webbed, blind, concussed, .. } = *fighter;
    let wounds = cx.wounds(fighter.id).whole();
    let marks = [wounds, pinned, down, out, flesh, burning, webbed, blind, concussed];
    marks.into_iter().any(|mark| cx.has_changed(mark))
}

/// The enemies in base contact.
fn touching(cx: &Cx, fighter: &Fighter) -> Vec<UnitId> {
    let touches = fighter.contacts.iter().filter(|&&(_, contact)| is_or_was(cx, contact));
    touches.map(|&(enemy, _)| enemy).collect()
}

/// What changes when a fighter leaves any combat.
fn combat(game: &Necromunda, cx: &Cx, fighter: &Fighter) -> Vec<Cell> {
    let mut cells = contacts(cx, fighter);
    cells.extend(Some(fighter.engaged).filter(|&engaged| is_or_was(cx, engaged)));
    cells.extend(touching(cx, fighter).into_iter().map(|enemy| game[enemy].engaged));
    cells
}

/// A fighter leaves the table with its beasts.
fn removal(game: &Necromunda, cx: &Cx, fighter: &Fighter) -> Vec<Cell> {
    let beasts = fighter.pets.iter().map(|&beast| &game[beast]);
    beasts.chain([fighter]).flat_map(|leaver| departure(game, cx, leaver)).collect()
}

/// A fighter who leaves the table loses every status.
fn departure(game: &Necromunda, cx: &Cx, fighter: &Fighter) -> Vec<Cell> {
    let Fighter { pinned, down, broken, burning, webbed, out, .. } = *fighter;
    let statuses = [pinned, down, broken, burning, webbed].into_iter();
    let mut cells = combat(game, cx, fighter);
    cells.extend(statuses.filter(|&status| is_or_was(cx, status)).chain([out]));
    cells.extend(cx.placed_cell(fighter.id));
    cells
}

pub fn harm(game: &Necromunda, cx: &Cx, who: UnitId) -> Vec<Cell> {
    let fighter = &game[who];
    let mut cells = removal(game, cx, fighter);
    cells.extend([cx.wounds(who).whole(), fighter.pinned, fighter.down, fighter.flesh]);
    cells.extend(discovery(cx, fighter));
    cells.extend(game.friends(fighter).map(|friend| friend.shaken));
    cells
}

fn attack(
    game: &Necromunda,
    cx: &Cx,
    attacker: &Fighter,
    weapon: Option<WeaponId>,
    victims: &[UnitId],
) -> Vec<Cell> {
    let mut cells: Vec<Cell> = victims.iter().flat_map(|&it| harm(game, cx, it)).collect();
    let is_blank = weapon.is_some_and(|weapon| game.arm(weapon).blank);
    let could = |value: Value| is_blank || cx.muster.could_change_for(attacker.id, weapon, value);
    // The engine knows only the victims that the log names, and not those under a template.
    let deeds_of = |unit: UnitId| {
        cx.muster.possible(unit).into_iter().filter_map(|(_, possible)| match possible {
            Possible::Deed(deed, _) => Some(Deed::from(deed)),
            _ => None,
        })
    };
    for victim in victims.iter().map(|&victim| &game[victim]) {
        let done = deeds_of(attacker.id).chain(deeds_of(victim.id));
        cells.extend(done.flat_map(|deed| deeds::writes(game, cx, deed, victim.id)));
        if could(Value::Ignition) {
            cells.extend(deeds::writes(game, cx, Deed::CatchesFire, victim.id));
        }
        if is_blank {
            cells.extend([victim.webbed, victim.blind, victim.concussed, victim.disarmed]);
            cells.push(victim.dazzled);
        }
    }
    let Some(weapon) = weapon else { return cells };
    let (arm, rules) = (game.arm(weapon), &cx.muster[weapon].profile.rules);
    if could(Value::Mishap) {
        cells.extend(removal(game, cx, attacker));
        cells.extend(game.friends(attacker).map(|friend| friend.shaken));
    }
    cells.extend(native::left_by(game, cx, attacker.id, weapon));
    let jams = cx
        .muster
        .always(rules, Value::Jams)
        .is_some_and(|held| held.x > 1 || could(Value::FirepowerDice));
    let is_apart = cx.muster.always(rules, Value::OwnAmmo).is_some() && !could(Value::JamsWhole);
    let has_others = guns(cx, attacker, weapon).any(|gun| !game.arm(gun.weapon).is_limited);
    let is_lost = could(Value::LostWhenEmpty) || !is_apart && has_others && could(Value::Reload);
    for gun in guns(cx, attacker, weapon)
        .filter(|_| arm.ammo != Some(0) || could(Value::Ammo) || could(Value::Empties))
    {
        if gun.weapon == weapon || !is_apart {
            cells.push(gun.empty);
            cells.extend(jams.then_some(gun.jammed));
            cells.extend((!is_blank && is_lost).then_some(gun.spent));
        }
    }
    cells
}
