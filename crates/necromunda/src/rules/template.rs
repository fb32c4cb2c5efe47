use crate::prelude::*;
use crate::procedures::shoot::{Share, Shot};
use crate::procedures::{ammo, targeting};

pub static RULE: Rule<Hook> = Rule {
    id: "necromunda.template",
    summary: "Everyone under the Flame template is hit once, friends too, with no \
              hit roll.",
    source: GANG_WAR,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[Revision::only("2017", &[Hook::Area(flame)])],
};

fn flame(game: &Necromunda, cx: &mut Cx, shot: &Shot) -> Flow<Vec<Share>> {
    let covered = facts::under(cx, &keys::COVERED, shot.target, RULE.id);
    let mut shares = Vec::new();
    for victim in covered {
        let whom = (victim, Some(victim) == shot.target);
        targeting::check_present(cx, &game[victim], RULE.id)?;
        if victim == shot.shooter.id {
            cx.breach(
                RULE.id,
                say!("the template starts at {}'s base, and can't cover it", victim),
            )?;
        } else if !shot.blind && facts::is_denied(cx, &keys::ARC, whom, RULE.id) {
            cx.breach(
                RULE.id,
                say!("the template has to lie in {}'s vision arc", shot.shooter.id),
            )?;
        }
        shares.push(Share::one(victim, Delivery::Template));
    }
    ammo::fire(game, cx, shot.shooter, shot.arm, shot.gun)?;
    cx.fired(RULE.id, say!("the template hits {}", Count(shares.len() as i32, "fighter")));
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
