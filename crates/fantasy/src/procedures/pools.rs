//! Pools whose size the log shows, and scores that take two rolls.

use provost_engine::{Ask, Cuts, Cx, Flow, Rolled, Trigger};
use smallvec::SmallVec;

use crate::charts::Score;
use crate::keys::AGAIN;

/// The dice due where any number from `least` to `most` could be: the number rolled, if it fits.
pub fn open_pool(cx: &mut Cx, ask: Ask, least: i32, most: i32) -> i32 {
    if least >= most {
        return most;
    }
    cx.forks().trust();
    match cx.facts().pool_size(ask) {
        // One or two digits may be a count of the whole pool.
        Some(1..=2) if most > 2 && cx.forks().option(2) == 1 => most,
        Some(size) => size.clamp(least, most),
        None => most,
    }
}

/// Successes whose natural dice set off the same clauses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Batch {
    pub count: i32,
    pub fired: u64,
    /// The labels that its later pools may have.
    pub label: u32,
}

/// None is empty, and the one that set nothing off comes first.
pub type Batches = SmallVec<[Batch; 2]>;

pub fn add(batches: &mut Batches, new: Batch) {
    match batches.iter_mut().find(|old| old.fired == new.fired) {
        Some(old) => old.count += new.count,
        None if new.count > 0 => {
            batches.insert(batches.partition_point(|old| old.fired < new.fired), new)
        }
        None => {}
    }
}

pub fn count(batches: &[Batch]) -> i32 {
    batches.iter().map(|batch| batch.count).sum()
}

/// The successes among `dice`.
pub fn roll(cx: &mut Cx, ask: Ask, dice: i32, score: Score, triggers: &[Trigger]) -> Flow<Batches> {
    let (need, second) = match score {
        Score::Plain(need) => (need, None),
        Score::SixThen(second) => (6, Some(second)),
        Score::Never => {
            cx.rolls().allow(ask);
            return Ok(Batches::new());
        }
    };
    let cuts = triggers.iter().fold(Cuts::NONE, |cuts, trigger| trigger.cuts(cuts, need));
    let tally = cx.rolls().test(ask, dice, need, cuts)?;
    triggers
        .iter()
        .for_each(|trigger| cx.rules().triggered(trigger, trigger.count(&tally, need), need));
    let mut batches = Batches::new();
    if triggers.is_empty() && second.is_none() {
        add(&mut batches, Batch { count: tally.at_least(need), ..Batch::default() });
        return Ok(batches);
    }
    for face in need..=6 {
        let mut batch = Batch { count: tally.showing(face), ..Batch::default() };
        if let Some(second) = second {
            batch.count = cx
                .rolls()
                .test(ask.labelled(AGAIN).rerolling(0, None), batch.count, second, Cuts::NONE)?
                .at_least(second);
        }
        for trigger in triggers.iter().filter(|trigger| trigger.fires_on(face)) {
            (batch.fired, batch.label) = (batch.fired | trigger.bit, batch.label | trigger.label);
        }
        add(&mut batches, batch);
    }
    Ok(batches)
}

/// The sum of `times` such numbers, each at most `cap`. A D3 is written as the D6 rolled.
pub fn roll_each(cx: &mut Cx, ask: Ask, each: Rolled, times: i32, cap: i32) -> Flow<i32> {
    if each.dice == 0 {
        return Ok(times.saturating_mul(each.plus.min(cap)));
    }
    if times == 1 && each.dice > 1 {
        return Ok(cx.rules().roll(ask, each)?.min(cap));
    }
    let cuts = if each.halved { Cuts::NONE.at(3).at(5) } else { Cuts::EVERY_FACE };
    let faces = cx.rolls().faces(ask, times.saturating_mul(each.dice), cuts)?;
    Ok(sum_of(&faces, each, cap))
}

/// What some faces come to as such numbers, each at most `cap`.
pub fn sum_of(faces: &[u8], each: Rolled, cap: i32) -> i32 {
    let points = |face: &u8| i32::from(if each.halved { face.div_ceil(2) } else { *face });
    let sum = |dice: &[u8]| (dice.iter().map(points).sum::<i32>() + each.plus).min(cap);
    faces.chunks(each.dice as usize).map(sum).fold(0, i32::saturating_add)
}
