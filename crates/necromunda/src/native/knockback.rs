//! Pushing a fighter away.

use super::Fires;
use crate::prelude::*;
use crate::procedures::paths;

pub fn push(cx: &mut Cx, strike: &Strike, blows: &mut [Blow], rule: RuleId) -> Flow<Fires> {
    let is_modified =
        strike.attacking().is_some_and(|scene| scene.has(cx, Value::PushesOnModifiedRoll));
    let (game, modifier) = (strike.game, if is_modified { strike.modifier } else { 0 });
    let (victim, ask) = (strike.victim, strike.ask(&keys::KNOCKBACK, rule));
    let blocked = facts::is_so(cx, &keys::BLOCKED, strike.whom(), rule);
    // A blast or a hit with no roll has a die of its own, which a blade with a blast may have too.
    let is_logged = cx.facts().pool_size(ask).is_some();
    let has_a_die = blows[0].face == 0
        || strike.delivery == Delivery::Blast
        || is_logged && strike.natives(cx).has(Native::Blast);
    let is_shoved = paths::is_shoved(cx, victim);
    if has_a_die && !is_logged && !blocked && !is_shoved {
        cx.forks().ask_the_table(ask, 0)?;
    }
    let strength = strike.defending().strength(cx, rule)?;
    let hit_reaches = |blow: &Blow| blow.face > 0 && i32::from(blow.face) + modifier >= strength;
    // A push that adds no Damage is taken on trust where the hit roll would have made it.
    let is_due = has_a_die && (is_logged || blocked || is_shoved && !hit_reaches(&blows[0]));
    let die = if is_due { Some(cx.rolls().die(ask, Cuts::EVERY_FACE)?) } else { None };
    if has_a_die && !is_due {
        cx.forks().trust();
    }
    let reaches = |blow: &Blow| die.map_or(hit_reaches(blow), |die| i32::from(die) >= strength);
    let mut pushes: Vec<&mut Blow> = blows.iter_mut().filter(|blow| reaches(blow)).collect();
    let Some(damage) = pushes.first().map(|blow| blow.damage) else {
        return Ok(Err(say!("no hit roll reaches {}'s Strength of {}", victim.id, strength)));
    };
    if strike.defending().denied(cx, Value::BeMoved).is_some() {
        return Ok(Err(say!("{} can't be moved", victim.id)));
    }
    // A fighter who is stopped may still have gone part of the way.
    paths::shove(cx, victim, survey::INCH, rule)?;
    if blocked && damage == 0 {
        return Ok(Ok(say!("{} is slammed into something, by a hit with no Damage", victim.id)));
    }
    if blocked {
        // Each blow is an attack of its own, and a burst can be read as one or as several.
        if strike.is_ranged() && pushes.len() > 1 && cx.forks().option(2) == 0 {
            pushes.truncate(1);
        }
        for blow in pushes {
            (blow.damage, blow.extra) = (blow.damage + 1, blow.extra + 1);
        }
        return Ok(Ok(say!("{} is slammed into something, for +1 Damage", victim.id)));
    }
    if let Some(attacker) = strike.attacker.filter(|_| strike.delivery == Delivery::Melee) {
        if facts::is_denied(cx, &keys::FOLLOW, strike.whom(), rule) {
            game.part(cx, attacker, victim);
            cx.reset(victim.combat, 0);
        } else {
            paths::shove(cx, attacker, survey::INCH, rule)?;
        }
    }
    Ok(Ok(say!("{} is knocked back 1\"", victim.id)))
}

#[test]
fn the_editions_read_the_hit_roll_differently() {
    for (edition, took) in [("2017", 1), ("2023", 2)] {
        weapon(
            "Short 8, AccS +2, Str 3, AP -, D 1, Ammo 4+, Knockback",
            &format!(
                "game necromunda-{edition}\nshoot kade at grim with it\nrange: 5\nblocked: yes
             hit: 2\nfirepower: 1\nwound: 4\nsave: 1\n=> grim took {took}"
            ),
        );
    }
}

#[test]
fn an_attacker_who_stays_put_breaks_contact() {
    blade(
        "Knockback",
        "fight kade at grim with it
           hit: 4
           follow: no
           wound: 1
           => grim not engaged, kade not engaged",
    );
}
