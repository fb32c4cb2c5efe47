//! The range and the modifiers of a shot, and its hit roll.

use super::shoot::{RULE, Shot};
use super::{hits, targeting};
use crate::measure::Length;
use crate::prelude::*;

/// How a fighter or a point looks to the shooter.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub range: Option<Length>,
    pub in_range: bool,
    /// `None` where the log has no range, and the hit roll doesn't hang on it.
    pub short: Option<bool>,
    pub cover: i32,
    pub modifier: i32,
}

/// Checks the target and rolls to hit. Gives the natural roll of a hit.
pub fn take_aim(cx: &mut Cx, shot: &Shot) -> Flow<(Sighting, Option<u8>)> {
    let game = shot.scene.game;
    let (seen, scene) = match shot.target {
        Some(target) => {
            let seen = sight(cx, shot, (target, true), None)?;
            let strike = seen.strike(shot, (target, true));
            if shot.first {
                targeting::check_enemy(cx, shot, &game[target])?;
                targeting::check_visible(cx, shot, &seen, (target, true), targeting::RULE)?;
                targeting::check_priority(cx, shot, &seen)?;
                targeting::check_deterred(cx, shot, &strike)?;
            } else {
                targeting::check_ban(cx, &strike)?;
            }
            (seen, strike.attacking().unwrap_or(shot.scene))
        }
        None => (sight_point(cx, shot)?, shot.scene),
    };
    if !seen.in_range {
        cx.rolls().allow(keys::HIT.by(RULE));
        cx.working()
            .step(RULE, say!("the target is beyond {}'s range, so the shot misses", shot.arm.name));
        return Ok((seen, None));
    }
    Ok((seen, roll_to_hit(cx, &scene, seen.modifier)?))
}

impl Sighting {
    pub fn strike<'a>(&self, shot: &Shot<'a>, whom: facts::Whom) -> Strike<'a> {
        Strike { short: self.short, cover: self.cover, ..shot.at(whom) }
    }
}

fn sight_point(cx: &mut Cx, shot: &Shot) -> Flow<Sighting> {
    if !shot.natives.lays_a_marker() {
        cx.faults()
            .breach(targeting::RULE, say!("{} has to be aimed at a fighter", shot.arm.name))?;
    }
    // A line that names nobody is about the point, whichever fighter it is asked of.
    let marker = cx.point(keys::MARKER.by(RULE)).map(|marker| marker.0);
    let line = marker.and_then(|point| Some((measure::start(cx, shot.shooter)?, point)));
    let measured = line.as_ref().map(|(base, point)| Inches(base.gap_to_point(*point).max(0)));
    let range = facts::length(cx, &keys::RANGE, (shot.shooter.id, true), measured, RULE)?;
    if let Some((base, point)) = line {
        targeting::check_point(cx, shot, &base, point)?;
    }
    let mut seen = band(cx, shot, range, None, false)?;
    let penalty = shot.scene.value(cx, Value::PointPenalty, 2);
    if penalty > 0 {
        cx.working().step(RULE, say!("-{} to hit for aiming at a point", penalty));
    }
    seen.modifier += shot.scene.value(cx, Value::HitRoll, 0) - penalty;
    Ok(seen)
}

/// Both of two pistols fire at the target as it stood before either hit.
pub fn was_prone(cx: &mut Cx, fighter: &Fighter) -> bool {
    cx.before(fighter.pinned) != 0 || cx.before(fighter.down) != 0
}

/// Works out the modifiers against a fighter. `short` is the range band if the log has no range.
pub fn sight(cx: &mut Cx, shot: &Shot, whom: facts::Whom, short: Option<bool>) -> Flow<Sighting> {
    let (game, fighter) = (shot.scene.game, &shot.scene.game[whom.0]);
    let prone = was_prone(cx, fighter);
    let range = facts::range(cx, shot.shooter, (fighter, whom.1), RULE)?;
    let mut seen = band(cx, shot, range, short, prone)?;
    seen.cover = facts::cover(game, cx, shot.shooter, whom, RULE)?;
    let scene = seen.strike(shot, whom).attacking().unwrap_or(shot.scene);
    let parted = cx.has_changed(fighter.engaged) && cx.before(fighter.engaged) != 0;
    let penalties = [
        (Value::CoverPenalty, seen.cover, "in cover"),
        (Value::EngagedPenalty, i32::from(parted || game.is_engaged(cx, fighter)), "Engaged"),
        (Value::PronePenalty, i32::from(prone && seen.short == Some(false)), "Prone at long range"),
    ];
    for (value, usual, why) in penalties.into_iter().filter(|penalty| penalty.1 > 0) {
        let penalty = scene.value(cx, value, usual);
        if penalty > 0 {
            cx.working().step(RULE, say!("-{} to hit {}, who is {}", penalty, fighter.id, why));
        }
        seen.modifier -= penalty;
    }
    seen.modifier += scene.value(cx, Value::HitRoll, 0);
    Ok(seen)
}

fn unstated_band(cx: &mut Cx) -> usize {
    cx.forks().unstated(2, RULE, say!("this hangs on the range, and the log has no `range:`"))
}

/// Whether an attack is at Short range, for a rule that asks where the hit roll didn't.
pub fn is_short(cx: &mut Cx, strike: &Strike) -> bool {
    let Some(scene) = strike.attacking().filter(|_| strike.short.is_none()) else {
        return strike.short == Some(true);
    };
    let band = |cx: &mut Cx| {
        let limit = strike
            .arm
            .short
            .and_then(|_| strike.arm.inches(cx, false, &scene, RULE).ok().flatten());
        let Some(limit) = limit else { return 1 };
        let ask = strike.ask(&keys::RANGE, RULE);
        match (cx.facts().length(ask), measure::between(cx, scene.fighter(), strike.victim)) {
            (Some((stated, _)), _) => usize::from(stated > limit),
            (_, Some(measured)) => usize::from(!cx.positions().within(measured, limit)),
            _ if cx.forks().ask_the_table(ask, 0).is_err() => 0,
            _ => unstated_band(cx),
        }
    };
    cx.forks().once(("short", strike.victim.id, strike.arm.id), band) == 0
}

fn band(
    cx: &mut Cx,
    shot: &Shot,
    range: Option<Length>,
    usual: Option<bool>,
    prone: bool,
) -> Flow<Sighting> {
    let (arm, scene) = (shot.arm, &shot.scene);
    let near = arm.short_accuracy.map(|printed| scene.value(cx, Value::ShortAccuracy, printed));
    let far = arm.long_accuracy.map(|printed| scene.value(cx, Value::LongAccuracy, printed));
    let short = match (arm.inches(cx, false, scene, RULE)?, range, usual) {
        (None, ..) => Some(false),
        (Some(limit), Some(range), _) => Some(range.is_within(cx, limit)),
        (.., Some(short)) => Some(short),
        _ => (prone || near != far).then(|| unstated_band(cx) == 0),
    };
    let in_range = match range.filter(|_| short == Some(false)) {
        Some(range) => {
            let long = arm.inches(cx, true, scene, RULE)?;
            let long = arm.stat(cx, long, "Long", RULE)?;
            range.is_within(cx, long)
        }
        None => true,
    };
    let is_murky = scene.game.visibility.is_some_and(|dark| dark.is_outdoors);
    let is_near =
        short != Some(false) && !is_murky || near != far && scene.has(cx, Value::UsesShortAccuracy);
    let accuracy = match is_near {
        true => arm.stat(cx, near, "AccS", RULE)?,
        false => arm.stat(cx, far, "AccL", RULE)?,
    };
    if accuracy != 0 && in_range {
        let (sign, band) = (
            if accuracy > 0 { "+" } else { "" },
            if short == Some(false) { "long" } else { "short" },
        );
        cx.working().step(RULE, say!("{}{} to hit at {} range", sign, accuracy, band));
    }
    Ok(Sighting { range, in_range, short, cover: 0, modifier: shot.modifier + accuracy })
}

fn roll_to_hit(cx: &mut Cx, scene: &Scene, modifier: i32) -> Flow<Option<u8>> {
    let shooter = scene.fighter();
    let printed = shooter.stat(cx, shooter.stats.ballistic_skill, "BS", RULE)?;
    let skill = scene.value(cx, Value::BallisticSkill, printed);
    let reroll = scene.reroll(cx, Value::HitDice);
    let mut need = scene.value(cx, Value::ScoreToHit, skill - modifier);
    let mut ask = keys::HIT.by(RULE).rerolled(reroll);
    if reroll.is_some() && cx.facts().is_rerolled(ask) {
        scene.happen(cx, Moment::Rerolls)?;
    }
    if need > 6 {
        cx.working().step(RULE, say!("{}+ is improbable: it takes a 6, and then {}+", need, skill));
        need = skill;
        if cx.facts().pool_size(ask) == Some(2) {
            let dice = cx.rolls().faces(ask, 2, Cuts::EVERY_FACE)?;
            return Ok((dice[0] == 6 && i32::from(dice[1]) >= need.max(2)).then_some(dice[1]));
        }
        if !cx.rolls().passes(ask, 6)? {
            return Ok(None);
        }
        if cx.facts().pool_size(ask).is_none() {
            ask = keys::IMPROBABLE.by(RULE).rerolled(reroll);
        }
    } else {
        cx.working()
            .step(RULE, say!("{}, with BS {}+, needs {}+ to hit", shooter.id, skill, need.max(2)));
    }
    let need = need.clamp(2, 7) as u8;
    let (triggers, cuts) = hits::hit_triggers(cx, scene);
    let tally = cx.rolls().test(ask, 1, need, cuts)?;
    if tally.at_least(1) == 0 {
        return Err(cx.halt());
    }
    let face = (need..=6).rfind(|&face| tally.showing(face) > 0);
    hits::trace_triggers(cx, &triggers, face.as_slice(), need);
    Ok(face)
}
