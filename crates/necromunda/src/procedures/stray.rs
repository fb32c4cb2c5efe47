//! Shots that miss and hit someone else.

use provost_engine::Stream;

use super::shoot::{Share, Shot};
use super::targeting;
use crate::prelude::*;

pub static RULE: Rule<Hook> = core_rule(
    "necromunda.stray-shots",
    "Each hit that a miss would have scored strikes, on a 1 to 3, the nearest fighter who is \
     engaging the target or within 1\" of the line of fire, or else passes on to the next.",
    AS_PRINTED,
);

/// A bot's clue is this for each hit, and 1 for each fighter at risk.
pub const PER_HIT: i32 = 10_000;

pub fn shots(
    game: &Necromunda,
    cx: &mut Cx,
    shot: &Shot,
    target: &Fighter,
    hits: i32,
) -> Flow<Vec<Share>> {
    let mut at_risk = facts::listed(cx, keys::RISK.by(RULE.id)).unwrap_or_default();
    let rolled = cx.mentions(&keys::STRAY);
    if rolled || !at_risk.is_empty() || cx.is_complete() && cx.is(game.turn.whole) {
        let mut engaging = game.opponents(cx, target);
        engaging.retain(|it| !at_risk.contains(it) && *it != shot.shooter.id);
        if engaging.len() > 1 {
            cx.hint("list them, nearest first, with `risk:`");
            return Err(
                cx.need(RULE.id, say!("the log doesn't say who is nearest to a stray shot"))
            );
        }
        at_risk.extend(engaging);
    }
    if at_risk.is_empty() {
        cx.trust();
        if rolled {
            return Err(cx.need(RULE.id, say!("`risk:` doesn't say who a stray shot could hit")));
        }
    }
    for &fighter in &at_risk {
        if fighter == target.id || fighter == shot.shooter.id {
            cx.breach(RULE.id, say!("{} isn't at risk from this stray shot", fighter))?;
        }
        targeting::check_present(cx, &game[fighter], RULE.id)?;
    }
    let mut shares: Vec<Share> = Vec::new();
    // How many dice are due depends on their faces, so a lone number is a face.
    let ask = keys::STRAY.by(RULE.id);
    if !at_risk.is_empty() && cx.pool_size(ask).is_none() {
        cx.ask_the_table(ask, hits * PER_HIT + at_risk.len() as i32)?;
    }
    let mut dice = Stream::new(ask, cx.pool_size(ask).unwrap_or(hits).max(1), false);
    for _ in 0..hits {
        for &fighter in &at_risk {
            if cx.next(&mut dice, 4)? {
                continue;
            }
            cx.step(RULE.id, say!("a stray shot hits {}", fighter));
            match shares.iter_mut().find(|it| it.victim == fighter) {
                Some(share) => share.hits += 1,
                None => {
                    let by_range = hooks!(shot.arm.rules, Hook::InjuryRoll).next().is_some();
                    let range = keys::RANGE.by(RULE.id).about(fighter, false);
                    if by_range && cx.fact(range).is_none() && !cx.is_placed(fighter) {
                        cx.ask_the_table(range, 0)?;
                    }
                    let short = by_range
                        && super::shoot::sight(game, cx, shot, (fighter, false), None)?.short;
                    shares.push(Share { short, ..Share::one(fighter, Delivery::Shot) });
                }
            }
            break;
        }
    }
    cx.close(dice, 0);
    Ok(shares)
}

#[test]
fn each_hit_tries_the_nearest_first() {
    gun(
        "Rapid Fire (1)",
        "shoot kade at grim with it
           hit: 1
           firepower: 2
           risk: mog vex
           stray: 4 3 6 5
           wound vex: 1
           => vex pinned, mog not pinned, grim not pinned",
    );
}
