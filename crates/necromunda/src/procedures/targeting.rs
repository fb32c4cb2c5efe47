//! Who may be shot at.

use provost_engine::geometry::{Answer, Footprint, Point};

use super::aiming::{self, Sighting};
use super::checks::{self, Test};
use super::darkness;
use super::shoot::Shot;
use crate::native;
use crate::prelude::*;

pub const RULE: RuleId = "necromunda.target-priority";

/// Faults a target that isn't an enemy on the table.
pub fn check_enemy(cx: &mut Cx, shot: &Shot, target: &Fighter) -> Flow {
    let random = shot.scene.given(cx, Value::RandomTarget);
    if let Some(held) = random {
        cx.rolls().allow(keys::RECKLESS.by(held.id));
        cx.forks().trust();
    }
    if target.id == shot.shooter.id || target.player == shot.shooter.player && random.is_none() {
        cx.faults().breach(RULE, say!("{} isn't an enemy of {}", target.id, shot.shooter.id))?;
    }
    check_present(cx, target, RULE)
}

pub fn check_present(cx: &mut Cx, fighter: &Fighter, rule: RuleId) -> Flow {
    // The first of two pistols may have removed it, but both were declared together.
    if cx.before(fighter.out) != 0 {
        cx.faults().breach(rule, say!("{} is already out of the battle", fighter.id))?;
    }
    Ok(())
}

fn is_ducking(cx: &mut Cx, fighter: &Fighter, cover: i32) -> bool {
    cover > 0 && aiming::was_prone(cx, fighter) && !native::is_conspicuous(cx, fighter)
}

/// Faults a shot at a fighter who can't be seen, or can't be picked.
pub fn check_visible(
    cx: &mut Cx,
    shot: &Shot,
    seen: &Sighting,
    whom: facts::Whom,
    rule: RuleId,
) -> Flow {
    let (strike, shooter, target) = (seen.strike(shot, whom), shot.shooter.id, whom.0);
    let game = strike.game;
    if facts::is_unseen(cx, shot.shooter, (&game[target], whom.1), rule) {
        cx.faults().breach(rule, say!("{} can't see {}", shooter, target))
    } else if !shot.blind && facts::is_out_of_arc(cx, shot.shooter, (&game[target], whom.1), rule) {
        cx.faults().breach(rule, say!("{} is outside {}'s vision arc", target, shooter))
    } else if is_ducking(cx, strike.victim, strike.cover) {
        cx.faults().breach(rule, say!("{} is Prone in cover, and so hidden", target))
    } else if check_ban(cx, &strike)? {
        darkness::check(cx, &shot.scene, whom, seen.range)
    } else {
        Ok(())
    }
}

/// Faults a weapon that a rule keeps from being aimed at its victim, and gives whether none does.
pub fn check_ban(cx: &mut Cx, strike: &Strike) -> Flow<bool> {
    let Some(ban) = strike.defending().denied(cx, Value::BeTargeted) else { return Ok(true) };
    let why = say!("{} can't be targeted from there", strike.victim.id);
    cx.faults().breach(ban.id, why).map(|()| false)
}

/// Lets the rules of a fighter who is picked out turn the shooter away.
pub fn check_deterred(cx: &mut Cx, shot: &Shot, strike: &Strike) -> Flow {
    match strike.defending().happen(cx, Moment::Targeted)?.stopped {
        Some(rule) => {
            cx.faults().breach(rule.id, say!("{} has to pick another target", shot.shooter.id))
        }
        None => Ok(()),
    }
}

/// The same, for the other enemies whom a marker is laid on.
pub fn check_covered(cx: &mut Cx, shot: &Shot) -> Flow {
    for other in facts::listed(cx, keys::COVERED.by(RULE)).unwrap_or_default() {
        if Some(other) != shot.target && cx.muster[other].player != shot.shooter.player {
            check_deterred(
                cx,
                shot,
                &Strike { delivery: Delivery::Blast, ..shot.at((other, false)) },
            )?;
        }
    }
    Ok(())
}

/// Faults a shot at a point that the shooter, who stands on `base`, can't see.
pub fn check_point(cx: &mut Cx, shot: &Shot, base: &Footprint, point: Point) -> Flow {
    let (muster, mark) = (cx.muster, survey::dot(point));
    let way = measure::facing(cx, shot.shooter).filter(|_| !shot.blind);
    let in_arc = way.map_or(Answer::Yes, |way| survey::in_arc(muster, base, way, &mark));
    if in_arc.min(survey::sight(muster, base, &mark)) == Answer::No {
        cx.faults()
            .breach(RULE, say!("{} can't see the point that it aims at", shot.shooter.id))?;
    }
    Ok(())
}

/// The enemies that the positions show to be nearer than the target, in plain view. A wall that
/// isn't drawn, smoke, or a turn that isn't logged could hide any of them.
fn nearer(game: &Necromunda, cx: &mut Cx, shot: &Shot) -> Option<Vec<UnitId>> {
    let (muster, shooter) = (cx.muster, shot.shooter);
    shot.target.filter(|_| !muster.terrain().is_empty())?;
    let (eye, mark) = measure::pair(cx, shooter, &game[shot.target?])?;
    let way = if shot.blind { None } else { Some(measure::facing(cx, shooter)?) };
    let in_view = |it: &Footprint| {
        let plain = survey::within(muster, &eye, it, eye.gap(&mark)) == Answer::Yes
            && way.is_none_or(|way| survey::in_arc(muster, &eye, way, it) == Answer::Yes)
            && survey::cover(muster, &eye, it).1 == 0;
        if plain { Answer::Yes } else { Answer::No }
    };
    let mut crowd = measure::crowd(cx, shooter.contacts.iter().map(|it| &game[it.0]), in_view);
    crowd.retain(|&(who, answer)| {
        answer == Some(Answer::Yes)
            && !cx.is(game.turn.clouds)
            && !facts::is_denied(cx, &keys::SIGHT, (who, false), RULE)
            && measure::now(cx, &game[who])
                .is_some_and(|it| !facts::is_screened(game, cx, [shooter.id, who], &eye, &it))
    });
    Some(crowd.into_iter().map(|it| it.0).collect())
}

/// Checks a shot past nearer enemies, which `closer:` names or the positions show.
pub fn check_priority(cx: &mut Cx, shot: &Shot, seen: &Sighting) -> Flow {
    let (game, scene) = (shot.scene.game, &shot.scene);
    let ask = keys::COOL.by(RULE).about(shot.shooter.id, true).anywhere();
    let closer = facts::listed(cx, keys::CLOSER.by(RULE)).or_else(|| nearer(game, cx, shot));
    let Some(closer) = closer.filter(|_| {
        !scene.has(cx, Value::RandomTarget) && scene.denied(cx, Value::ShootNearest).is_none()
    }) else {
        cx.forks().trust();
        return Ok(());
    };
    for other in closer.into_iter().map(|it| &game[it]) {
        if other.player == shot.shooter.player || other.is_casualty(cx) {
            continue;
        }
        let nearer = aiming::sight(
            cx,
            shot,
            (other.id, false),
            (seen.short != Some(false)).then_some(true),
        )?;
        let defence = nearer.strike(shot, (other.id, false)).defending();
        if nearer.modifier < seen.modifier
            || is_ducking(cx, other, nearer.cover)
            || defence.denied(cx, Value::BeTargeted).is_some()
            || defence.denied(cx, Value::BeNearest).is_some()
            || darkness::may_overlook(cx, scene, other, nearer.range.or(seen.range))
            || cx.awaits(Moment::Targeted, other.id) && cx.facts().mentions(&keys::WILLPOWER)
        {
            cx.working().step(RULE, say!("{} is nearer, but harder to hit", other.id));
            continue;
        }
        if !checks::passes(cx, scene, Test::Cool, (ask, RULE), 0)? {
            cx.faults().breach(
                RULE,
                say!("{} has to shoot at {}, who is nearer", shot.shooter.id, other.id),
            )?;
        }
        return Ok(());
    }
    Ok(())
}

#[test]
fn a_nearer_enemy_takes_a_cool_test_to_ignore() {
    play(
        "shoot kade at grim with it
           closer: vex
           cool: 3 4
           hit: 1
           firepower: 1",
    );
    play(
        "shoot kade at grim with it # breach: necromunda.target-priority
           closer: vex
           cool: 3 3
           hit: 1
           firepower: 1",
    );
    play(
        "shoot kade at grim with it
           closer: vex
           cover vex: partial
           hit: 1
           firepower: 1",
    );
}

#[test]
fn a_prone_fighter_in_cover_is_ducking() {
    play(
        "state grim pinned
         shoot kade at grim with it # breach
           cover: partial
           hit: 1
           firepower: 1",
    );
    play(
        "game necromunda-2023
         state grim pinned, grim burning
         shoot kade at grim with it
           cover: partial
           hit: 1
           firepower: 1",
    );
}
