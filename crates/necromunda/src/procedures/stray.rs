//! Shots that miss and hit someone else.

use provost_engine::Stream;
use provost_engine::geometry::Answer;

use super::shoot::{Share, Shot};
use super::targeting;
use crate::measure::Crowd;
use crate::prelude::*;

pub const RULE: RuleId = "necromunda.stray-shots";

/// A bot's clue is this for each hit, and 1 for each fighter at risk.
pub const PER_HIT: i32 = 10_000;

pub fn shots(
    game: &Necromunda,
    cx: &mut Cx,
    shot: &Shot,
    (target, in_range): (&Fighter, bool),
    hits: i32,
) -> Flow<Vec<Share>> {
    let line = in_range.then(|| along_the_line(game, cx, shot, target)).flatten();
    let mut at_risk = match facts::listed(cx, keys::RISK.by(RULE)) {
        Some(stated) => {
            let place = "within 1\" of the line of fire";
            measure::check_list(cx, &stated, &line.unwrap_or_default(), place, RULE)?;
            stated
        }
        None => match facts::unless_stale(cx, line, RULE) {
            Some(line) => nearest_first(game, cx, shot, (target, line))?,
            None => Vec::new(),
        },
    };
    let rolled = cx.facts().mentions(&keys::STRAY);
    if rolled || !at_risk.is_empty() || cx.is_complete() && cx.is(game.turn.whole) {
        let mut engaging = game.opponents(cx, target);
        engaging.retain(|it| !at_risk.contains(it) && *it != shot.shooter.id);
        if engaging.len() > 1 {
            cx.faults().hint("list them, nearest first, with `risk:`");
            return Err(cx.faults().need(
                Lack::Fact,
                RULE,
                say!("the log doesn't say who is nearest to a stray shot"),
            ));
        }
        at_risk.extend(engaging);
    }
    let is_exposed = |cx: &mut Cx, fighter: UnitId| {
        shot.at((fighter, false)).defending().denied(cx, Value::BeHitByStrays).is_none()
    };
    let is_anyone_near = !at_risk.is_empty();
    at_risk.retain(|&fighter| is_exposed(cx, fighter));
    if !is_anyone_near {
        cx.forks().trust();
        if rolled {
            return Err(cx.faults().need(
                Lack::Fact,
                RULE,
                say!("`risk:` doesn't say who a stray shot could hit"),
            ));
        }
    }
    for &fighter in &at_risk {
        if fighter == target.id || fighter == shot.shooter.id {
            cx.faults().breach(RULE, say!("{} isn't at risk from this stray shot", fighter))?;
        }
        targeting::check_present(cx, &game[fighter], RULE)?;
    }
    let mut shares: Vec<Share> = Vec::new();
    // How many dice are due depends on their faces, so a lone number is a face.
    let ask = keys::STRAY.by(RULE);
    if !at_risk.is_empty() && cx.facts().pool_size(ask).is_none() {
        cx.forks().ask_the_table(ask, hits * PER_HIT + at_risk.len() as i32)?;
    }
    let mut dice = Stream::new(ask, cx.facts().pool_size(ask).unwrap_or(hits).max(1), false);
    for _ in 0..hits {
        for &fighter in &at_risk {
            if cx.rolls().next(&mut dice, 4)? {
                continue;
            }
            cx.working().step(RULE, say!("a stray shot hits {}", fighter));
            match shares.iter_mut().find(|it| it.victim == fighter) {
                Some(share) => share.hits += 1,
                None => shares.push(Share::one(fighter, Delivery::Shot)),
            }
            break;
        }
    }
    cx.rolls().close(dice, 0);
    Ok(shares)
}

/// Who stands by the line of fire. Those engaging the target are at risk wherever they stand.
fn along_the_line(game: &Necromunda, cx: &mut Cx, shot: &Shot, target: &Fighter) -> Option<Crowd> {
    let (muster, (from, to)) = (cx.muster, measure::pair(cx, shot.shooter, target)?);
    let others = game.fighters.iter().filter(|it| it.id != target.id && it.id != shot.shooter.id);
    let mut line = measure::crowd(cx, others, |it| survey::in_line(muster, &from, &to, it));
    let engaging = game.opponents(cx, target);
    line.retain(|it| !engaging.contains(&it.0));
    Some(line)
}

fn nearest_first(
    game: &Necromunda,
    cx: &mut Cx,
    shot: &Shot,
    (target, line): (&Fighter, Crowd),
) -> Flow<Vec<UnitId>> {
    let (rolled, hurt) = (cx.facts().mentions(&keys::STRAY), facts::rolled_for(cx));
    let mut at_risk = Vec::new();
    for (who, answer) in line {
        let named = hurt.contains(&who) || facts::is_said_hit(cx, &game[who]);
        let stands = match answer {
            Some(Answer::Borderline) => {
                (rolled || named) && cx.positions().decide(Answer::Borderline, named)
            }
            Some(answer) => answer == Answer::Yes,
            None => rolled,
        };
        at_risk.extend(stands.then_some(who));
    }
    if !at_risk.is_empty() || rolled {
        at_risk.extend(game.opponents(cx, target).into_iter().filter(|&it| it != shot.shooter.id));
    }
    let gaps = at_risk.iter().map(|&it| Some((measure::between(cx, shot.shooter, &game[it])?, it)));
    let mut gaps: Option<Vec<(Inches, UnitId)>> = gaps.collect();
    gaps.iter_mut().for_each(|it| it.sort());
    let level = |it: &[(Inches, UnitId)]| cx.at_most(it[0].0, it[1].0) == Answer::Borderline;
    match gaps.filter(|it| !it.windows(2).any(level)) {
        Some(gaps) => Ok(gaps.into_iter().map(|it| it.1).collect()),
        None => {
            cx.faults().hint("list them, nearest first, with `risk:`");
            Err(cx.faults().need(
                Lack::Fact,
                RULE,
                say!("the log doesn't say who is nearest to a stray shot"),
            ))
        }
    }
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

#[test]
fn a_missing_wound_die_does_not_borrow_the_second_pistols() {
    armed(
        "2 stub",
        "model clad: T 3, W 1, Sv 5+
         unit tin: ada, 1 clad
         shoot kade at grim # unchecked
           range: 4
           risk: tin
           fire: stub
           hit: 1
           firepower: 1
           stray: 1
           save tin: 5
           fire: stub
           hit: 1
           firepower: 1
           stray: 1
           wound tin: 1
           => tin pinned",
    );
}

#[test]
fn missing_stray_dice_do_not_excuse_wounding_a_target_out_of_range() {
    weapon(
        "Short 8, Long 24, AccS -, AccL -, Str 4, AP -, D 2, Ammo 4+, Rapid Fire (1)",
        "unit ash: ada, 1 boss
         unit elm: ada, 1 boss
         shoot kade at grim with it # breach
           range: 25
           risk: mog ash elm vex
           hit: 4
           firepower: 3
           wound: 4 1 1
           save: 1
           => grim took 2",
    );
}
