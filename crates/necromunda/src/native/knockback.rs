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
    // A blast or template has no hit roll of the fighter's own, so a die stands in.
    let stands_in = cx.facts().pool_size(ask).is_some()
        || (blocked || paths::is_shoved(cx, victim)) && blows[0].face == 0;
    let die = if stands_in { Some(cx.rolls().die(ask, Cuts::EVERY_FACE)?) } else { None };
    let strength = strike.defending().strength(cx, rule)?;
    let roll = |blow: &Blow| {
        die.map(i32::from).or((blow.face > 0).then(|| i32::from(blow.face) + modifier))
    };
    let Some(blow) = blows.iter_mut().find(|blow| roll(blow) >= Some(strength)) else {
        return Ok(Err(say!("no hit roll reaches {}'s Strength of {}", victim.id, strength)));
    };
    if strike.defending().denied(cx, Value::BeMoved).is_some() {
        return Ok(Err(say!("{} can't be moved", victim.id)));
    }
    // A fighter who is stopped may still have gone part of the way.
    paths::shove(cx, victim, survey::INCH, rule)?;
    if blocked && blow.damage == 0 {
        return Ok(Ok(say!("{} is slammed into something, by a hit with no Damage", victim.id)));
    }
    if blocked {
        (blow.damage, blow.extra) = (blow.damage + 1, blow.extra + 1);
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
