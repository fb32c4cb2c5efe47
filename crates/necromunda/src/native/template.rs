//! The Flame template.

use provost_engine::FLAME_LENGTH;
use provost_engine::geometry::{Answer, Footprint, Polygon};

use crate::measure::Crowd;
use crate::prelude::*;
use crate::procedures::shoot::{Share, Shot};
use crate::procedures::{ammo, targeting};

/// Checks how the template was laid, and gives who is under it.
fn beneath(game: &Necromunda, cx: &mut Cx, shot: &Shot, rule: RuleId) -> Flow<Option<Crowd>> {
    let (muster, firer) = (cx.muster, shot.shooter);
    let Some(base) = measure::start(cx, firer) else { return Ok(None) };
    let way = measure::facing(cx, firer).filter(|_| !shot.blind);
    let others = game.fighters.iter().filter(|it| it.id != firer.id);
    let length = muster.ruleset.setting(&FLAME_LENGTH).0;
    let tip = cx.point(keys::MARKER.by(rule));
    let Some(bearing) = tip.and_then(|it| it.1).or(cx.facts().number(keys::BEARING.by(rule)))
    else {
        // It could have been laid any way, so all that is known is whom it can't reach.
        let could = |it: &Footprint| match survey::within(muster, &base, it, length) {
            Answer::No => Answer::No,
            _ => way
                .map_or(Answer::Yes, |way| survey::in_arc(muster, &base, way, it))
                .min(survey::sight(muster, &base, it)),
        };
        let mut crowd = measure::crowd(cx, others, could);
        crowd.iter_mut().for_each(|it| it.1 = it.1.filter(|&it| it == Answer::No));
        return Ok(Some(crowd));
    };
    let shape = match tip {
        Some((point, ..)) => muster.flame().at(point, bearing),
        None => survey::flame(muster, &base, bearing),
    };
    cx.lay(&shape, None, true);
    let (off, sway) = (base.gap_to_point(shape.point()).abs(), survey::sway(length));
    let outside = way.map_or(0, |way| -Polygon::arc(base.point(), way, 45).inset(&shape) - sway);
    if off > muster.tolerance().0 {
        cx.faults().breach(
            rule,
            say!("the template's tip is {} from the edge of {}'s base", Inches(off), firer.id),
        )?;
    } else if outside > muster.tolerance().0 {
        cx.faults().breach(rule, say!("the template has to lie in {}'s vision arc", firer.id))?;
    }
    Ok(Some(measure::crowd(cx, others, |it| survey::under(muster, (&shape, &base), sway, it))))
}

fn check_length(cx: &mut Cx, (victim, unnamed): facts::Whom, rule: RuleId) -> Flow {
    let Some((range, _)) = cx.facts().length(keys::RANGE.by(rule).about(victim, unnamed)) else {
        return Ok(());
    };
    let length = cx.muster.ruleset.setting(&FLAME_LENGTH);
    if cx.at_most(range, length) == Answer::No {
        cx.faults().breach(rule, say!("the template reaches {}, not {}", length, range))?;
    }
    Ok(())
}

/// The place of the victim who takes a burst's other hits: any whom no other is shown to be before.
fn nearest(cx: &mut Cx, shot: &Shot, shares: &[Share], rule: RuleId) -> Flow<usize> {
    let mut ranges = Vec::new();
    for share in shares {
        let whom = (&shot.scene.game[share.victim], Some(share.victim) == shot.target);
        ranges.push(facts::range(cx, shot.shooter, whom, rule)?);
    }
    let least = ranges.iter().flatten().map(|range| range.inches).min();
    let is_behind =
        |at: usize| ranges[at].zip(least).is_some_and(|(range, least)| range.exceeds(cx, least));
    let first: Vec<usize> = (0..shares.len()).filter(|&at| !is_behind(at)).collect();
    Ok(first[cx.forks().option(first.len())])
}

pub fn flame(cx: &mut Cx, shot: &Shot, rule: RuleId) -> Flow<Vec<Share>> {
    let game = shot.scene.game;
    let crowd = (beneath(game, cx, shot, rule)?, "under the template");
    let covered = facts::under(game, cx, (&keys::COVERED, rule), shot.target, crowd)?;
    let mut shares = Vec::new();
    for victim in covered {
        let whom = (victim, Some(victim) == shot.target);
        targeting::check_present(cx, &game[victim], rule)?;
        if victim == shot.shooter.id {
            cx.faults().breach(
                rule,
                say!("the template starts at {}'s base, and can't cover it", victim),
            )?;
        } else if !shot.blind && facts::is_denied(cx, &keys::ARC, whom, rule) {
            cx.faults().breach(
                rule,
                say!("the template has to lie in {}'s vision arc", shot.shooter.id),
            )?;
        }
        check_length(cx, whom, rule)?;
        shares.push(Share::one(victim, Delivery::Template));
    }
    let hits = ammo::fire(cx, &shot.scene, shot.arm, shot.gun)?;
    if shot.natives.billows(game, cx, 1) {
        return Ok(Vec::new());
    }
    if hits > 1 && !shares.is_empty() {
        let first = nearest(cx, shot, &shares, rule)?;
        shares[first].hits = hits;
    }
    cx.working().fired(rule, say!("the template hits {}", Count(shares.len() as i32, "fighter")));
    Ok(shares)
}

#[test]
fn friends_are_hit_and_nobody_rolls_to_hit() {
    gun(
        "Template",
        "shoot kade at grim with it
           covered: grim mog
           firepower: 3
           wound: 1
           wound mog: 1
           => grim pinned, mog pinned, vex not pinned",
    );
    gun(
        "Template",
        "shoot kade at grim with it # breach: necromunda.template
           hit: 4
           firepower: 1
           wound: 1",
    );
}
