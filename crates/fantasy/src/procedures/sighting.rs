//! A shot's range and cover, as logged or as measured.

use provost_engine::geometry::Answer;
use provost_engine::{Cx, Flow, Inches, UnitId, say};

use super::shooting::Volley;
use crate::Fantasy;
use crate::action::Attack;
use crate::core_rules::{SHOOTING, SHOOTING_TO_HIT};
use crate::keys::{COVER, HIT, RANGE, WOUND};
use crate::positions::{Footing, footings};
use crate::profile::Range;
use crate::troop::Troop;
use crate::vocabulary::{Moment, Value};

impl Fantasy {
    /// Whether the shot is at long range, and the penalty for cover.
    pub(super) fn sight_lines(
        &self,
        cx: &mut Cx,
        volley: &Volley,
        range: Range,
    ) -> Flow<(bool, i32)> {
        let (attack, target) = (volley.attack, volley.attack.target);
        // Either shoots somewhere along the charge, which the log doesn't show.
        let is_in_a_charge = attack.is_reaction || volley.scene.own.moments.has(Moment::QuickShot);
        let halved =
            || if cx.reading(Value::HalfRange) { Inches(range.most.0 / 2) } else { range.most };
        let effective = range.effective.unwrap_or_else(halved);
        if !is_in_a_charge
            && !is_guesswork(cx, target)
            && let Some([ours, theirs]) = footings(cx, [attack.unit, target], SHOOTING_TO_HIT)
        {
            let eyes = Footing {
                bases: ours.bases.clone(),
                block: ours.block.filter(|_| !self.shoots_all_round(attack.unit)),
            };
            eyes.must_see(cx, &theirs, [attack.unit, target], SHOOTING)?;
            let is_long = measure_range(cx, target, [&ours, &theirs], range, effective)?;
            return Ok((is_long, measure_cover(cx, attack, [&ours, &theirs])?));
        }
        let is_long = !is_in_a_charge
            && match logged_range(cx, target, range)? {
                Some(distance) => distance > effective,
                None => effective < range.most && cx.forks().option(2) == 1,
            };
        let why = say!("this fits only if {} was in cover", target);
        let cover = cx.facts().number(COVER.by(SHOOTING_TO_HIT));
        Ok((
            is_long,
            cover.unwrap_or_else(|| cx.forks().suppose_if_partial(3, SHOOTING_TO_HIT, why) as i32),
        ))
    }

    /// Riders of monsters and the crews of chariots and shrines have no front arc.
    pub(super) fn shoots_all_round(&self, unit: UnitId) -> bool {
        matches!(self[unit].model(0).troop, Troop::Monster | Troop::Chariot | Troop::Shrine)
    }
}

/// Whether a partial log leaves out dice. Measuring again for each guess at them would prove nothing.
fn is_guesswork(cx: &Cx, target: UnitId) -> bool {
    !cx.is_complete()
        && [&HIT, &WOUND]
            .iter()
            .any(|key| cx.facts().pool_size(key.by(SHOOTING).about(target, true)).is_none())
}

/// The range that the log gives, which has to be one that the weapon can shoot at.
pub fn logged_range(cx: &mut Cx, target: UnitId, range: Range) -> Flow<Option<Inches>> {
    let Some((distance, place)) = cx.facts().length(RANGE.by(SHOOTING)) else {
        cx.forks().trust();
        return Ok(None);
    };
    if distance > range.most {
        cx.faults().breach_at(
            place,
            SHOOTING,
            say!("{} is {} away, and the weapon reaches {}", target, distance, range.most),
        )?;
    } else if distance < range.least {
        cx.faults().breach_at(
            place,
            SHOOTING,
            say!("{} is {} away, and the weapon needs {}", target, distance, range.least),
        )?;
    }
    Ok(Some(distance))
}

/// Whether it is long range. Each model has its own range, so any between theirs may be meant.
fn measure_range(
    cx: &mut Cx,
    target: UnitId,
    [ours, theirs]: [&Footing; 2],
    range: Range,
    effective: Inches,
) -> Flow<bool> {
    let (nearest, farthest) = ours.ranges(theirs).into_inner();
    if let Some((declared, place)) = cx.facts().length(RANGE.by(SHOOTING)) {
        cx.positions().agree(declared, declared.clamp(nearest, farthest), place, SHOOTING)?;
        return logged_range(cx, target, range).map(|_| declared > effective);
    }
    if cx.at_most(nearest, range.most) == Answer::No {
        cx.faults().breach(
            SHOOTING,
            say!("{} is {} away, and the weapon reaches {}", target, nearest, range.most),
        )?;
    }
    if effective == range.most {
        return Ok(false);
    }
    let (some, all) = (cx.at_most(nearest, effective), cx.at_most(farthest, effective));
    Ok(!cx
        .positions()
        .decide(if some == all { some } else { Answer::Borderline }, nearest <= effective))
}

fn measure_cover(cx: &mut Cx, attack: &Attack, [ours, theirs]: [&Footing; 2]) -> Flow<i32> {
    let (rule, target) = (SHOOTING_TO_HIT, attack.target);
    let cover = ours.cover(cx, theirs, [attack.unit, target]);
    let (least, likely) = cover.by_terrain.into_inner();
    let Some(stated) = cx.facts().number(COVER.by(rule)) else {
        return Ok(cx.forks().option_in(least..=likely, least));
    };
    let name = |penalty: i32| ["no", "soft", "hard"][penalty as usize];
    if stated < least || stated > cover.most {
        let due = stated.clamp(least, cover.most);
        cx.faults().breach(rule, say!("the terrain gives {} {} cover", target, name(due)))?;
    }
    Ok(stated)
}
