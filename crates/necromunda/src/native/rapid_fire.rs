//! Bursts: the Firepower dice, and sharing out their hits.

use crate::prelude::*;

use crate::procedures::aiming::{self, Sighting};
use crate::procedures::shoot::{Share, Shot};
use crate::procedures::targeting;

/// Bounds the search for missing dice, well past any printed weapon.
const MOST_UNLOGGED_DICE: i32 = 10;

pub fn hits(cx: &mut Cx, faces: &[u8], held: Held) -> i32 {
    let hits = faces.iter().map(|&face| i32::from(face / 2).max(1)).sum();
    cx.played_native(held.id, Native::Burst);
    cx.working().fired(held.id, say!("the Firepower dice show {}", Count(hits, "hit")));
    hits
}

pub fn dice(cx: &mut Cx, scene: &Scene, held: Held) -> Flow<i32> {
    let (most, rule) = (scene.value(cx, Value::FirepowerDice, held.x.max(1)), held.id);
    let Some(rolled) = cx.facts().pool_size(keys::FIREPOWER.by(rule)) else {
        if most == 1 {
            return Ok(1);
        }
        let most = most.min(MOST_UNLOGGED_DICE);
        cx.forks().ask_the_table(keys::FIREPOWER.by(rule), most)?;
        return Ok(cx.forks().option_in(1..=most, most));
    };
    if rolled > most {
        let allowed = Count(most, "Firepower die");
        cx.faults().too_many(
            &keys::FIREPOWER,
            rule,
            say!("{} allows {}, not {}", held.printed, allowed, rolled),
        )?;
    }
    Ok(rolled.max(1))
}

pub fn split(
    cx: &mut Cx,
    shot: &Shot,
    seen: &Sighting,
    all: Share,
    rule: RuleId,
) -> Flow<Vec<Share>> {
    let mut shares: Vec<Share> = Vec::new();
    for value in cx.facts().each(&keys::SPLIT).flat_map(|line| line.1) {
        let provost_engine::Value::Share(victim, hits @ 1..) = *value else { continue };
        match shares.iter_mut().find(|it| it.victim == victim) {
            Some(share) => share.hits = share.hits.saturating_add(hits),
            None => shares.push(Share { victim, hits, ..all }),
        }
    }
    if shares.is_empty() {
        if all.hits <= 1 {
            return Ok(vec![all]);
        }
        cx.forks().ask_the_table(keys::SPLIT.by(rule), all.hits)?;
        if facts::rolled_for(cx).iter().any(|&it| it != all.victim) {
            return Err(cx.faults().need(
                Lack::Fact,
                rule,
                say!("the log has no `split:` to say who took which hits"),
            ));
        }
        check_spread(cx, shot, &[all], rule)?;
        return Ok(vec![all]);
    }
    let allocated = shares.iter().fold(0, |sum, it| it.hits.saturating_add(sum));
    if allocated != all.hits {
        let hits = Count(all.hits, "hit");
        cx.faults().breach(
            rule,
            say!("the Firepower dice give {}, and `split:` has {}", hits, allocated),
        )?;
        return Err(cx.halt());
    }
    if shares.iter().all(|it| it.victim != all.victim) {
        cx.faults().breach(rule, say!("the first hit has to go to the target, {}", all.victim))?;
    }
    for share in shares.iter_mut().filter(|it| it.victim != all.victim) {
        let beside = check_neighbour(cx, shot, (all.victim, seen), share.victim, rule)?;
        (share.short, share.cover) = (beside.short, beside.cover);
        cx.working().fired(rule, say!("{} takes {}", share.victim, Count(share.hits, "hit")));
    }
    check_spread(cx, shot, &shares, rule)?;
    Ok(shares)
}

/// Hits that fall at random go to as many as they can, and so to each whom `closer:` shows in view.
fn check_spread(cx: &mut Cx, shot: &Shot, shares: &[Share], rule: RuleId) -> Flow {
    let Some(random) = shot.scene.given(cx, Value::RandomTarget) else { return Ok(()) };
    let Some(twice) = shares.iter().find(|share| share.hits > 1) else { return Ok(()) };
    for other in facts::listed(cx, keys::CLOSER.by(rule)).unwrap_or_default() {
        let (fighter, whom) = (&shot.scene.game[other], (other, false));
        let is_spared = shares.iter().all(|share| share.victim != other)
            && other != shot.shooter.id
            && !(cx.is(fighter.out) || cx.is(fighter.hidden) || fighter.is_prone(cx))
            && !facts::is_denied(cx, &keys::SIGHT, whom, rule)
            && !facts::is_denied(cx, &keys::ARC, whom, rule);
        if is_spared {
            let why = say!("{} takes a hit before {} takes a second", other, twice.victim);
            return cx.faults().breach(random.id, why);
        }
    }
    Ok(())
}

/// Gives how the neighbour looks to the shooter.
fn check_neighbour(
    cx: &mut Cx,
    shot: &Shot,
    (target, seen): (UnitId, &Sighting),
    other: UnitId,
    rule: RuleId,
) -> Flow<Sighting> {
    let (game, other) = (shot.scene.game, &shot.scene.game[other]);
    let (whom, spread) =
        ((other.id, false), shot.scene.inches(cx, Value::SplitRange, Inches::whole(3)));
    targeting::check_present(cx, other, rule)?;
    let apart = facts::apart(cx, &game[target], other, rule)?;
    let (too_far, apart) = apart.map_or((false, spread), |it| (it.exceeds(cx, spread), it.inches));
    let mut beside = aiming::sight(cx, shot, whom, seen.short)?;
    if beside.modifier < seen.modifier && beside.range.is_none() {
        // Near the end of short range, the neighbour may stand on the other side of it.
        let edge = seen.range.zip(shot.arm.inches(cx, false, &shot.scene, rule)?);
        if edge.is_some_and(|(range, edge)| (range.inches.0 - edge.0).abs() <= apart.0) {
            beside = aiming::sight(cx, shot, whom, seen.short.map(|short| !short))?;
        }
    }
    // Hits that fall at random go to anyone who could have been the target.
    let is_aimed = !shot.scene.has(cx, Value::RandomTarget);
    if other.id == shot.shooter.id {
        cx.faults().breach(rule, say!("{} can't take its own hits", other.id))?;
    } else if too_far && is_aimed {
        cx.faults().breach(
            rule,
            say!("{} is {} from {}, and has to be within {}", other.id, apart, target, spread),
        )?;
    } else if !beside.in_range {
        cx.faults().breach(rule, say!("{} is out of range", other.id))?;
    } else if is_aimed && (beside.modifier < seen.modifier || seen.cover == 0 && beside.cover > 0) {
        cx.faults().breach(rule, say!("{} is harder to hit than {}", other.id, target))?;
    } else {
        targeting::check_visible(cx, shot, &beside, whom, rule)?;
    }
    Ok(beside)
}

#[test]
fn a_neighbour_must_be_near_in_range_in_sight_and_no_harder_to_hit() {
    gun(
        "Rapid Fire (1)",
        "shoot kade at grim with it # breach: necromunda.rapid-fire
           hit: 4
           firepower: 2
           split: grim 1, vex 1
           apart vex: 3.5
           wound: 1
           wound vex: 1",
    );
    gun(
        "Rapid Fire (1)",
        "shoot kade at grim with it # breach: necromunda.rapid-fire
           range: 23
           hit: 4
           firepower: 2
           split: grim 1, vex 1
           range vex: 25
           wound: 1
           wound vex: 1",
    );
    gun(
        "Rapid Fire (1)",
        "shoot kade at grim with it # breach: necromunda.rapid-fire
           hit: 4
           firepower: 2
           split: grim 1, vex 1
           sight vex: no
           wound: 1
           wound vex: 1",
    );
    gun(
        "Rapid Fire (1)",
        "state vex pinned
         shoot kade at grim with it # breach: necromunda.rapid-fire
           range: 20
           hit: 4
           firepower: 2
           split: grim 1, vex 1
           wound: 1
           wound vex: 1",
    );
    gun(
        "Rapid Fire (1)",
        "shoot kade at grim with it
           cover: partial
           cover vex: partial
           hit: 5
           firepower: 2
           split: grim 1, vex 1
           wound: 1
           wound vex: 1
           => vex pinned",
    );
}

#[test]
fn the_split_adds_up() {
    gun(
        "Rapid Fire (1)",
        "shoot kade at grim with it # breach: necromunda.rapid-fire
           hit: 4
           firepower: 3
           split: grim 1, vex 1",
    );
}

#[test]
fn a_jam_is_for_the_battle() {
    gun(
        "Rapid Fire (2)",
        "shoot kade at grim with it
           hit: 1
           firepower: ammo ammo
           ammo: 3 3
           => kade it jammed
         reload kade it # breach: necromunda.rapid-fire
           ammo: 6",
    );
}
