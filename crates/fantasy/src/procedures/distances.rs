//! The dice of a charge, a flight or a pursuit, with their re-rolls.

use provost_engine::{Ask, Cuts, Cx, Flow, Rerolled, say};

use crate::keys::AGAIN;
use crate::scene::Scene;
use crate::vocabulary::Value;

/// What such dice came to.
#[derive(Clone, Copy)]
pub struct Distance {
    /// The sum of those that count.
    pub total: i32,
    /// The highest, or the sum where the log needn't show it.
    pub highest: i32,
    /// The sum before a re-roll that only a failure allows.
    pub first: Option<i32>,
}

/// Which of a roll's dice count.
#[derive(Clone, Copy)]
pub struct Counting {
    pub dice: i32,
    pub best: usize,
    /// Whether the highest is wanted apart from the sum, so that a total won't do.
    pub needs_faces: bool,
}

fn best(faces: &mut [u8], count: usize) -> i32 {
    faces.sort_unstable();
    faces.iter().rev().take(count).map(|&face| i32::from(face)).sum()
}

fn read(
    cx: &mut Cx,
    ask: Ask,
    Counting { dice, best: count, needs_faces }: Counting,
) -> Flow<Distance> {
    if !needs_faces && (dice <= 2 || cx.facts().is_one_number(ask)) {
        let total = cx.rolls().total(ask, dice.min(2))?;
        return Ok(Distance { total, highest: total, first: None });
    }
    let mut faces = cx.rolls().faces(ask, dice, Cuts::EVERY_FACE)?;
    let total = best(&mut faces, count);
    Ok(Distance {
        total,
        highest: if needs_faces { best(&mut faces, 1) } else { total },
        first: None,
    })
}

/// A re-roll of failures is of the whole roll, written in place or as a second line.
pub fn roll(
    cx: &mut Cx,
    scene: &Scene,
    pool: Value,
    ask: Ask,
    counting: Counting,
) -> Flow<Distance> {
    let reroll = scene.reroll(cx, pool);
    if reroll.is_none_or(|reroll| reroll.which != Rerolled::Failed) {
        return read(cx, ask.rerolled(reroll), counting);
    }
    let again = ask.labelled(AGAIN);
    if cx.facts().pools_left(again) > cx.facts().pools_left(ask) {
        let other = scene.reroll_besides(cx, pool, reroll);
        let first = read(cx, ask.rerolled(other), counting)?.total;
        return Ok(Distance { first: Some(first), ..read(cx, again, counting)? });
    }
    if let Some(other) =
        scene.reroll_besides(cx, pool, reroll).filter(|_| cx.forks().option(2) == 0)
    {
        return read(cx, ask.rerolled(Some(other)), counting);
    }
    let rolled = read(cx, ask.rerolling(counting.dice, None), counting)?;
    if cx.rolls().is_partly_rerolled() {
        cx.faults().breach(
            crate::core_rules::CHARGE_RANGE,
            say!("all the dice of this roll are re-rolled, or none"),
        )?;
    }
    let first = cx.rolls().before_rerolls().filter(|first| !first.contains(&0));
    Ok(Distance { first: first.map(|mut faces| best(&mut faces, counting.best)), ..rolled })
}
