//! Falling back, and leaving the table at its edge.

use super::checks::Check;
use super::extras::Extra;
use super::travel::Way;
use super::turn::Phase;
use crate::Heresy;
use crate::action::Gait;
use crate::core_rules::STATUSES;
use crate::keys::{EDGE, ROLL};
use crate::model::Is;
use crate::squad::moved;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};
use provost_engine::{Cuts, Cx, Flow, Inches, UnitId, say};

impl Heresy {
    pub(crate) fn fall_back(&self, cx: &mut Cx, unit: UnitId, inches: Option<Inches>) -> Flow {
        if self.take_extra(cx, unit, Extra::FallBack).is_some() {
            self.break_off(cx, unit);
        } else if self.is_in_aftermath(cx, unit) {
            self.begin_flight(cx, unit)?;
        } else {
            self.begin_move(cx, unit, Phase::Rout)?;
            if !self.has(cx, unit, Status::Routed) {
                cx.faults()
                    .breach(STATUSES, say!("{} isn't routed, so it doesn't fall back", unit))?;
            }
            cx.set(self[unit].turn.moved, moved::MOVED);
        }
        cx.declared()?;
        let dice = if self.all(cx, unit, Is::CAVALRY) { 2 } else { 1 };
        let roll = match cx.rules().value(
            Value::FallBackDice,
            0,
            &self.context().unit(unit, Moment::FallingBack),
        ) {
            0 => cx.rolls().total(ROLL.by(STATUSES), dice)?,
            spare => {
                // Only the farthest that it may go is checked, so the highest dice count.
                let mut faces =
                    cx.rolls().faces(ROLL.by(STATUSES), dice + spare, Cuts::EVERY_FACE)?;
                faces.sort_unstable();
                faces[spare as usize..].iter().map(|&face| i32::from(face)).sum()
            }
        };
        if inches.is_none() && !cx.facts().mentions(&EDGE) {
            cx.forks().ask_the_table(EDGE.by(STATUSES), roll)?;
        }
        self.travel(
            cx,
            unit,
            Way { rule: STATUSES, gait: Gait::FallBack, inches, is_slowed: true },
            |pace| Some(pace.initiative? + roll),
        )?;
        let is_at_the_edge = match cx.facts().number(EDGE.by(STATUSES)) {
            Some(stated) => stated == 1,
            None => {
                let why = say!("this fits only if {} reached the edge: add `edge: yes`", unit);
                let seems_so = cx.facts().pools_left(ROLL.by(STATUSES)) > 0
                    || cx.claims_wounds_of(unit)
                    || cx.is_claimed(self[unit].statuses[Status::Suppressed as usize], 1);
                seems_so && cx.forks().suppose_if_partial(2, STATUSES, why) == 1
            }
        };
        if !is_at_the_edge || self.band_size(cx, unit) == 0 {
            return Ok(());
        }
        if self.passes_check(
            cx,
            Check::against(unit, Status::Routed, STATUSES).when(Moment::FallingBack),
        )? {
            self.lose(cx, unit, Status::Routed);
            self.gain(cx, unit, Status::Suppressed)?;
        } else {
            cx.working().step(STATUSES, say!("{} leaves the table", unit));
            self.band(cx, unit).into_iter().for_each(|member| self.destroy(cx, member));
        }
        Ok(())
    }
}
