//! What glancing hits do to a vehicle when an attack ends.

use provost_engine::{Cuts, Cx, Flow, ModelId, Party, UnitId, say};

use crate::Heresy;
use crate::action::Occasion;
use crate::core_rules::{GLANCING, REACTION_GLANCING};
use crate::keys::GLANCE;
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};
use crate::witness::Context;

impl Heresy {
    pub(super) fn roll_glances(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        is_target: bool,
        count: i32,
        occasion: Occasion,
    ) -> Flow {
        let ask = GLANCE.by(GLANCING).about(unit, true).anywhere();
        let ask = if is_target
            || cx.facts().pool_size(GLANCE.by(GLANCING).about(unit, false).anywhere()).is_none()
        {
            ask
        } else {
            ask.about(unit, false)
        };
        let Some(index) = cx.pick_model(unit, |_| true) else {
            while cx.rolls().allow(ask) {}
            return Ok(());
        };
        let (model, no_status) = (ModelId { unit, index }, occasion.gives_no_status());
        let context = Context { occasion: Some(occasion), ..self.context() };
        let hull = context.of(Party::model(cx.muster, model).during(occasion.moments()[1]));
        for _ in 0..if cx.awaits(Moment::Glanced, unit) { count } else { 0 } {
            self.happen(cx, Moment::Glanced, &hull)?;
        }
        let cost = cx.rules().value(Value::GlanceCost, 0, &hull);
        if cost > 0 {
            cx.hurt(model, cost.saturating_mul(count));
        }
        let skips_the_table = self.any(cx, unit, Is::SUPER_HEAVY.or(Is::FLYER));
        if skips_the_table {
            cx.hurt(model, count);
            cx.working().step(
                GLANCING,
                say!("{} loses a hull point for each of {} glancing, with no roll", unit, count),
            );
            return Ok(());
        }
        if no_status && !(cx.reading(Value::ReactionGlancesCost) && self.has_any_status(cx, unit)) {
            cx.working().step(
                REACTION_GLANCING,
                say!("a glancing hit from this kind of attack gives no status"),
            );
            while cx.rolls().allow(ask) {}
            return Ok(());
        }
        let mut left = count;
        while left > 0 {
            // Each fire group may have a line of its own.
            let here = match cx.facts().pool_size(ask) {
                Some(size) if (1..left).contains(&size) && cx.facts().pools_left(ask) > 1 => size,
                _ => left,
            };
            left -= here;
            for face in cx.rolls().faces(ask, here, Cuts::NONE.at(3).at(5))? {
                let status = [Status::Stunned, Status::Pinned, Status::Suppressed]
                    [usize::from(face - 1) / 2];
                let cell = self[unit].statuses[status as usize];
                let why = say!(
                    "this fits only if {} had stopped being {}, unlogged",
                    unit,
                    status.name()
                );
                if self.has(cx, unit, status)
                    && !cx.has_changed(cell)
                    && cx.forks().suppose_if_partial(2, GLANCING, why) == 1
                {
                    cx.suppose_was(cell, 0);
                }
                if self.has(cx, unit, status) {
                    cx.hurt(model, 1);
                    cx.working().step(
                        GLANCING,
                        say!("{} is already {}, so it loses a hull point", unit, status.name()),
                    );
                } else if !no_status {
                    self.gain(cx, unit, status)?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    fn glance(state: &str, target: &str, rest: &str) -> String {
        format!(
            "weapon cannon: R 48, FP 2, RS 7, AP 4, D 2
             model fortress: Vehicle (Super-heavy), M 8, BS 4, Front 11, Side 11, Rear 11, HP 12
             unit giant: bo, 1 fortress
             unit gunner: ada, 1 legionary with cannon
             {state}
             turn 1 ada
             shoot gunner at {target} with cannon
               facing: side
               hit: 3 3
               pen: 4 4
               {rest}"
        )
    }

    #[test]
    fn each_glancing_hit_rolls_for_a_status_and_a_repeat_costs_a_hull_point() {
        check(&glance(
            "",
            "carrier",
            "glance: 2 5\n=> carrier took 0, carrier stunned, carrier suppressed, carrier not pinned",
        ));
        check(&glance("", "carrier", "glance: 3 4\n=> carrier took 1, carrier pinned"));
        check(&glance("state carrier stunned", "carrier", "glance: 1 2\n=> carrier took 2"));
    }

    #[test]
    fn a_super_heavy_loses_hull_points_with_no_roll() {
        check(&glance("", "giant", "=> giant took 2, giant not stunned"));
    }

    #[test]
    fn only_the_later_text_lets_cover_stop_a_glancing_hit() {
        check(&glance(
            "",
            "carrier",
            "cover: 5+\nsave: 5 1\nglance: 1\n=> carrier took 0, carrier stunned",
        ));
        let earlier = "ruleset revision heresy.glancing: 2025";
        check(&glance(earlier, "carrier", "cover: 5+\nglance: 1 1\n=> carrier took 1"));
    }

    #[test]
    fn a_glancing_hit_from_a_reaction_gives_no_status() {
        let reaction = |ruleset: &str, rest: &str| {
            format!(
                "{ruleset}
                 unit tank: ada, 1 rhino with bolter
                 unit guns: bo, 1 legionary with krak
                 state tank pinned
                 turn 1 ada
                 shoot tank at guns with bolter
                   hit: 1 1
                 return-fire guns at tank with krak
                   facing: rear
                   hit: 3
                   pen: 4
                   {rest}"
            )
        };
        check(&reaction("", "=> nothing"));
        check(&reaction("", "glance: 3\n=> tank took 0"));
        let costly = "ruleset revision heresy.reaction-glancing: repeats-cost";
        check(&reaction(costly, "glance: 3\n=> tank took 1"));
        check(&reaction(costly, "glance: 1\n=> nothing"));
    }
}
