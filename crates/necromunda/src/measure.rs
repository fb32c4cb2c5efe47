//! Reading the positions of fighters. Everything here is `None` for one who has none.

use provost_engine::geometry::{Answer, Footprint, Outline};

use crate::prelude::*;

/// How each fighter answers a test of where it stands; `None` for one with no position.
pub type Crowd = Vec<(UnitId, Option<Answer>)>;

/// A distance as the players declared it, or else as it was measured.
#[derive(Clone, Copy)]
pub struct Length {
    pub inches: Inches,
    pub measured: bool,
}

impl Length {
    /// Whether it is past a limit beyond dispute.
    pub fn exceeds(self, cx: &Cx, limit: Inches) -> bool {
        if self.measured {
            cx.at_most(self.inches, limit) == Answer::No
        } else {
            self.inches > limit
        }
    }

    /// Whether it is within a limit, where a borderline call may go either way.
    pub fn is_within(self, cx: &mut Cx, limit: Inches) -> bool {
        if self.measured { cx.positions().within(self.inches, limit) } else { self.inches <= limit }
    }
}

pub fn now(cx: &mut Cx, fighter: &Fighter) -> Option<Footprint> {
    cx.positions().footprint(fighter.model())
}

/// Where a fighter stood before this action pushed or removed anyone.
pub fn start(cx: &mut Cx, fighter: &Fighter) -> Option<Footprint> {
    // A run in flames may come before an action, on the same line.
    if cx.facts().mentions(&keys::DOUSE) && cx.facts().mentions(&keys::SCATTER) {
        return None;
    }
    Some(cx.positions().footprints_before(fighter.id)?.pop()?.1)
}

/// The bases of two fighters as the action began.
pub fn pair(cx: &mut Cx, one: &Fighter, other: &Fighter) -> Option<(Footprint, Footprint)> {
    cx.placed_cell(other.id)?;
    Some((start(cx, one)?, start(cx, other)?))
}

pub fn between(cx: &mut Cx, one: &Fighter, other: &Fighter) -> Option<Inches> {
    pair(cx, one, other).map(|(one, other)| Inches(one.gap(&other).max(0)))
}

/// Where a bystander is. A partial log may have left out a move by any of them, so this supposes
/// nothing there, and only a `gap` may rest on it.
pub fn glance(cx: &mut Cx, fighter: &Fighter) -> Option<Footprint> {
    if cx.is_complete() {
        return now(cx, fighter);
    }
    Some(cx.peek_footprints(fighter.id)?.pop()?.1)
}

/// Tests each of these fighters who may be on the table, at a [`glance`].
pub fn crowd<'a>(
    cx: &mut Cx,
    fighters: impl IntoIterator<Item = &'a Fighter>,
    test: impl Fn(&Footprint) -> Answer,
) -> Crowd {
    let mut crowd = Vec::new();
    for fighter in fighters {
        let base = glance(cx, fighter);
        if base.is_some() || cx.peek(fighter.out) == 0 {
            crowd.push((fighter.id, base.map(|it| test(&it))));
        }
    }
    crowd
}

/// Faults a list of fighters that the positions contradict. `place` says where they should be.
pub fn check_list(
    cx: &mut Cx,
    listed: &[UnitId],
    crowd: &Crowd,
    place: &'static str,
    rule: RuleId,
) -> Flow {
    let fault = crowd.iter().find_map(|&(who, answer)| match (listed.contains(&who), answer?) {
        (true, Answer::No) => Some(say!("by the positions, {} isn't {}", who, place)),
        (false, Answer::Yes) => Some(say!("by the positions, {} is {} too", who, place)),
        _ => None,
    });
    fault.map_or(Ok(()), |say| cx.faults().gap(rule, say))
}

fn is_round(cx: &Cx, fighter: &Fighter) -> bool {
    cx.placed_cell(fighter.id).is_some()
        && matches!(cx.muster.base(fighter.model()), Some(Outline::Round { .. }))
}

/// The way a fighter faces. Any base but a round one keeps its bearing through an unlogged turn.
pub fn facing(cx: &mut Cx, fighter: &Fighter) -> Option<i32> {
    is_round(cx, fighter).then(|| cx.positions().facing(fighter.model())).flatten()
}

/// Allows for a turn that nobody need write down.
pub fn forget_facing(cx: &mut Cx, fighter: &Fighter) {
    if facing(cx, fighter).is_some() {
        turn(cx, fighter, None);
    }
}

/// Applies the action's `faces:` line.
pub fn face(cx: &mut Cx, fighter: &Fighter, rule: RuleId) {
    if let Some(bearing) = cx.facts().number(keys::FACES.by(rule)) {
        turn(cx, fighter, Some(bearing));
    }
}

fn turn(cx: &mut Cx, fighter: &Fighter, bearing: Option<i32>) {
    if let Some(base) = now(cx, fighter) {
        cx.positions().put(fighter.model(), base.point(), bearing);
    }
}
