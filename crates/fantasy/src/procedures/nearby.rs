//! The enemies that hinder a march or a rally.

use provost_engine::geometry::Answer;
use provost_engine::{Cx, Flow, UnitId, say};

use super::formation::STRONG;
use super::turn::are_friends;
use crate::Fantasy;
use crate::core_rules::MARCH;
use crate::keys::{self, NEAR};
use crate::positions::{NEARBY, footing, is_current, seems_placed};

impl Fantasy {
    /// Whether an enemy within 6" is strong, steady and unengaged, and which if one surely is.
    /// Borderline also where the log doesn't say.
    pub(crate) fn strong_enemy_near(
        &self,
        cx: &mut Cx,
        unit: UnitId,
    ) -> Flow<(Option<UnitId>, Answer)> {
        let listed = keys::units(cx, &NEAR, MARCH);
        let ours = footing(cx, unit).filter(|_| is_current(cx, MARCH));
        let unlisted = if cx.facts().mentions(&NEAR) && cx.is_complete() {
            Answer::No
        } else {
            Answer::Borderline
        };
        let (mut found, mut is_open) = (Answer::No, ours.is_none());
        for enemy in cx.muster.units() {
            let is_listed = listed.contains(&enemy);
            if are_friends(cx, unit, enemy) || ours.is_none() && !is_listed {
                continue;
            }
            let gap = ours.as_ref().and_then(|ours| Some(ours.gap(&footing(cx, enemy)?)));
            let near = match gap.map(|it| (it, cx.at_most(it, NEARBY))) {
                Some((gap, Answer::No)) if is_listed => {
                    cx.faults().breach(
                        MARCH,
                        say!("{} is {} from {}, not within 6\"", enemy, gap, unit),
                    )?;
                    Answer::Yes
                }
                _ if is_listed => Answer::Yes,
                Some((_, near)) => near,
                None => unlisted,
            };
            if near != Answer::No
                && self.unit_strength(cx, enemy) >= STRONG
                && !cx.is(self[enemy].fleeing)
                && !self.is_engaged(cx, enemy)
            {
                if near == Answer::Yes {
                    return Ok((Some(enemy), near));
                }
                found = near;
                is_open |= !seems_placed(cx, enemy);
            }
        }
        if is_open && !cx.facts().mentions(&NEAR) {
            cx.forks().trust();
        }
        Ok((None, if ours.is_none() || !cx.is_complete() { found.max(unlisted) } else { found }))
    }
}
