//! Wound rolls, and the saves and Damage that follow them.

use provost_engine::Stream;

use super::hits::{self, Wounds, digest};
use super::injury::{self, InjuryDice};
use super::saves::{self, Save};
use crate::prelude::*;
use crate::profile::NO_SAVE;
use crate::vocabulary::{Natural, Table};

pub const RULE: RuleId = "necromunda.wound-roll";

fn score(cx: &mut Cx, strength: i32, toughness: i32) -> i32 {
    let row = match () {
        _ if strength >= 2 * toughness => 0,
        _ if strength > toughness => 1,
        _ if strength == toughness => 2,
        _ if 2 * strength <= toughness => 4,
        _ => 3,
    };
    cx.rules().look_up(Table::Wound, row, 0)
}

fn dice_for(blows: &[Blow]) -> i32 {
    blows.iter().filter(|blow| blow.wounds != Wounds::Always).count() as i32
}

/// Gives whether any wound went unsaved.
pub fn roll(cx: &mut Cx, strike: &Strike, blows: &[Blow]) -> Flow<bool> {
    let each = |blow: &Blow| std::iter::repeat_n(*blow, blow.wound_rolls as usize);
    let mut blows: Vec<Blow> = blows.iter().flat_map(each).collect();
    let (ask, hits) = (strike.ask(&keys::WOUND, RULE), blows.len());
    // Players who roll hit by hit stop when the fighter is gone.
    let written = cx.facts().pool_size(ask).filter(|&it| it > 0 && it < dice_for(&blows));
    let stopped = written.filter(|_| cx.forks().option(2) == 1);
    while stopped.is_some_and(|written| dice_for(&blows) > written) {
        blows.pop();
    }
    let together = if cx.reading(Value::HitByHit) { 1 } else { blows.len().max(1) };
    let mut injuries = InjuryDice::new(strike);
    let (mut shelter, mut any_unsaved, mut left) = (None, false, &blows[..]);
    while !left.is_empty() && !cx.is(strike.victim.out) {
        let batch;
        (batch, left) = left.split_at(together);
        let rest =
            (strike.rest, strike.victim.id, hits, stopped, left, any_unsaved, shelter, &injuries);
        let rest = if cx.is_searching() { digest(rest) } else { 0 };
        let wounds = wound(cx, strike, batch, rest)?;
        let wounds = unavoided(cx, strike, wounds)?;
        if !wounds.is_empty() {
            let shelter = *shelter.insert(shelter.map_or_else(|| saves::shelter(cx, strike), Ok)?);
            any_unsaved |= inflict(cx, strike, (&wounds, shelter), &mut injuries, rest)?;
        }
    }
    for ask in [ask, strike.ask(&keys::SAVE, saves::RULE)] {
        cx.rolls().close(Stream::new(ask, 0, true), left.len() as i32);
    }
    injuries.spare(left);
    injuries.close(cx)?;
    if stopped.is_some() && !cx.is(strike.victim.out) {
        return Err(cx.impossible());
    }
    Ok(any_unsaved)
}

fn need(cx: &mut Cx, strike: &Strike, blow: &Blow) -> Flow<u8> {
    let ((attack, defence), victim) = (strike.sides(blow), strike.victim.id);
    let modifier = attack.map_or(0, |scene| scene.value(cx, Value::WoundRoll, 0));
    let modified = |need: i32| if modifier == 0 { need.clamp(1, 7) } else { (need - modifier).clamp(2, 7) } as u8;
    if blow.wounds == Wounds::AgainstStrength {
        let strength = defence.strength(cx, RULE)?;
        let need = modified((strength + 1).min(6));
        cx.working().step(RULE, say!("{}, Strength {}, is harmed on {}+", victim, strength, need));
        return Ok(need);
    }
    let toughness = defence.toughness(cx, RULE)?;
    if blow.wounds == Wounds::ByToughness {
        let need = modified(toughness.min(6));
        cx.working()
            .step(RULE, say!("{}, Toughness {}, is harmed on {}+", victim, toughness, need));
        return Ok(need);
    }
    let strength = strike.arm.stat(cx, blow.strength, "Str", RULE)?;
    let need = modified(score(cx, strength, toughness));
    cx.working().step(
        RULE,
        say!("Strength {} wounds {}, Toughness {}, on {}+", strength, victim, toughness, need),
    );
    Ok(need)
}

/// The score that each hit needs; `None` for one that wounds with no roll.
fn needs(cx: &mut Cx, strike: &Strike, blows: &[Blow]) -> Flow<Vec<Option<u8>>> {
    let mut all: Vec<Option<u8>> = Vec::new();
    for (index, blow) in blows.iter().enumerate() {
        all.push(match blows[..index].iter().position(|earlier| is_like(earlier, blow)) {
            Some(earlier) => all[earlier],
            None if blow.wounds == Wounds::Always => None,
            None => Some(need(cx, strike, blow)?),
        });
    }
    Ok(all)
}

fn wound(cx: &mut Cx, strike: &Strike, blows: &[Blow], rest: u64) -> Flow<Vec<Blow>> {
    let needs = needs(cx, strike, blows)?;
    let Some(&least) = needs.iter().flatten().min() else { return Ok(blows.to_vec()) };
    let attack = strike.attacking();
    let reroll = attack.and_then(|scene| scene.reroll(cx, Value::WoundDice));
    let (ask, due) = (strike.ask(&keys::WOUND, RULE).rerolled(reroll), dice_for(blows));
    let triggers = attack
        .map(|scene| cx.rules().triggers(Natural::Wound, &scene.situation()))
        .unwrap_or_default();
    let mut wounds = Vec::new();
    if !triggers.is_empty() {
        let cuts = needs.iter().flatten().fold(Cuts::NONE, |cuts, &need| cuts.at(need));
        let cuts = triggers.iter().fold(cuts, |cuts, trigger| trigger.cuts(cuts, 1));
        let faces = in_order(cx, ask, due, least, cuts)?;
        hits::trace_triggers(cx, &triggers, &faces, least);
        let mut faces = faces.into_iter();
        for (&blow, need) in blows.iter().zip(needs) {
            match need.map(|need| (faces.next().unwrap_or(0), need)) {
                None => wounds.push(blow),
                Some((face, need)) if face < need => {}
                Some((face, _)) => wounds.push(match hits::fired_by(&triggers, face) {
                    0 => blow,
                    fired => Blow { fired: blow.fired | fired, ..blow }.reckon(cx, strike)?,
                }),
            }
        }
        return Ok(wounds);
    }
    let mut dice = Stream::new(ask, due, blows.iter().all(|blow| is_like(blow, &blows[0])));
    for (index, blow) in blows.iter().enumerate() {
        if needs[index].map_or(Ok(true), |need| cx.rolls().next(&mut dice, need))? {
            // Which of several like hits wounded makes no difference, so such branches can join.
            wounds.push(Blow {
                nth: blows[..=index]
                    .iter()
                    .find(|other| is_like(other, blow))
                    .map_or(0, |first| first.nth),
                ..*blow
            });
        }
        cx.forks().join(("wound", rest, &blows[index..], &wounds, &needs, dice))?;
    }
    cx.rolls().close(dice, 0);
    Ok(wounds)
}

/// The wounds that the victim's rules leave.
fn unavoided(cx: &mut Cx, strike: &Strike, wounds: Vec<Blow>) -> Flow<Vec<Blow>> {
    if !cx.awaits(Moment::Wounded, strike.victim.id) {
        return Ok(wounds);
    }
    let mut left = Vec::new();
    for wound in wounds {
        if !strike.sides(&wound).1.happen(cx, Moment::Wounded)?.avoids {
            left.push(wound);
        }
    }
    Ok(left)
}

pub fn is_like(one: &Blow, other: &Blow) -> bool {
    Blow { face: other.face, nth: other.nth, ..*one } == *other
}

/// Rolls a pool whose faces are used in the order written, where `cuts` makes the order matter.
pub fn in_order(
    cx: &mut Cx,
    ask: provost_engine::Ask,
    due: i32,
    need: u8,
    cuts: Cuts,
) -> Flow<Vec<u8>> {
    if cuts != Cuts::NONE && due > 1 && cx.facts().pool_size(ask) == Some(due) {
        return Ok(cx.rolls().faces(ask, due, cuts.at(need))?.to_vec());
    }
    let tally = cx.rolls().test(ask, due, need, cuts)?;
    Ok((1..=6)
        .rev()
        .flat_map(|face| std::iter::repeat_n(face, tally.showing(face) as usize))
        .collect())
}

fn inflict(
    cx: &mut Cx,
    strike: &Strike,
    (wounds, shelter): (&[Blow], i32),
    injuries: &mut InjuryDice,
    rest: u64,
) -> Flow<bool> {
    let (mut needs, wears_out) = (Vec::new(), cx.awaits(Moment::SaveDue, strike.victim.id));
    for (index, blow) in wounds.iter().enumerate() {
        let repeated =
            needs.last().copied().filter(|_| !wears_out && is_like(blow, &wounds[index - 1]));
        needs.push(repeated.map_or_else(|| saves::against(cx, strike, blow, shelter), Ok)?);
    }
    let due = |needs: &[Option<Save>]| needs.iter().flatten().map(|save| save.dice).sum::<i32>();
    let uniform = wounds.iter().all(|wound| is_like(wound, &wounds[0]))
        && needs.iter().flatten().all(|save| save.dice == 1);
    let ask = strike
        .ask(&keys::SAVE, saves::RULE)
        .rerolled(strike.defending().reroll(cx, Value::SaveDice));
    let mut dice = Stream::new(ask, due(&needs), uniform);
    let (mut any_unsaved, mut next) = (false, 0);
    while next < wounds.len() && !cx.is(strike.victim.out) {
        if !is_saved(cx, &mut dice, needs[next])? {
            any_unsaved = true;
            injury::damage(cx, strike, &wounds[next], injuries)?;
        } else if needs[next].is_some_and(|save| save.is_field) {
            strike.defending().happen(cx, Moment::FieldSaves)?;
            review_field(cx, strike, (&wounds[next + 1..], shelter), &mut needs[next + 1..])?;
        }
        next += 1;
        cx.forks().join((
            "save",
            rest,
            &wounds[next..],
            &needs[next..],
            any_unsaved,
            &*injuries,
            dice,
        ))?;
    }
    injuries.spare(&wounds[next..]);
    // Saves that are rolled together can be read as failing even once the victim is gone.
    let is_awaited = |attacker: &Fighter| cx.awaits(Moment::Unsaved, attacker.id);
    if next < wounds.len() && strike.attacker.is_some_and(is_awaited) && cx.forks().option(2) == 1 {
        for (wound, &save) in wounds.iter().zip(&needs).skip(next) {
            if let (false, Some(scene)) = (is_saved(cx, &mut dice, save)?, strike.sides(wound).0) {
                scene.happen(cx, Moment::Unsaved)?;
            }
        }
        next = wounds.len();
    }
    cx.rolls().close(dice, due(&needs[next..]));
    Ok(any_unsaved)
}

fn is_saved(cx: &mut Cx, dice: &mut Stream, save: Option<Save>) -> Flow<bool> {
    let Some(save) = save else { return Ok(false) };
    (0..save.dice).try_fold(true, |saved, _| Ok(cx.rolls().next(dice, save.need)? && saved))
}

/// A field that has just given out leaves the other wounds to armour, unless all were rolled at once.
fn review_field(
    cx: &mut Cx,
    strike: &Strike,
    (wounds, shelter): (&[Blow], i32),
    needs: &mut [Option<Save>],
) -> Flow {
    let is_gone = |cx: &mut Cx, wound| saves::field(cx, &strike.sides(wound).1, wound) >= NO_SAVE;
    if wounds.first().is_some_and(|wound| is_gone(cx, wound)) && cx.forks().option(2) == 1 {
        for (wound, need) in wounds.iter().zip(needs) {
            if need.is_some_and(|save| save.is_field) {
                *need = saves::against(cx, strike, wound, shelter)?;
            }
        }
    }
    Ok(())
}

#[test]
fn the_wound_chart() {
    for (strength, toughness, need) in
        [(6, 3, 2), (5, 3, 3), (4, 3, 3), (3, 3, 4), (3, 5, 5), (3, 6, 6), (1, 3, 6)]
    {
        let shot = format!(
            "model mark: T {toughness}, W 3\nunit tin: bo, 1 mark\nshoot kade at tin with it\nhit: 4\nfirepower: 1"
        );
        for (die, took) in [(need, 1), (need - 1, 0)] {
            weapon(
                &format!("Short 8, Long 24, AccS -, AccL -, Str {strength}, AP -, D 1, Ammo 4+"),
                &format!("{shot}\nwound: {die}\n=> tin took {took}"),
            );
        }
    }
}

#[test]
fn toughness_falls_between_hits_only_by_revision() {
    gun(
        "Rapid Fire (1)",
        "shoot kade at vex with it
           hit: 4
           firepower: 2
           wound: 4 3
           injury: 1
           => vex flesh 1",
    );
    gun(
        "Rapid Fire (1)",
        "ruleset revision necromunda.wound-roll: hit-by-hit
         shoot kade at vex with it
           hit: 4
           firepower: 2
           wound: 4 3
           injury: 1 1
           => vex flesh 2",
    );
}
