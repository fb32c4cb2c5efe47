//! The one attack that a model makes as it falls.

use provost_engine::{Arg, Cx, Flow, Held, UnitId, say};

use crate::Fantasy;
use crate::action::Attack;
use crate::bookkeeping::Feat;
use crate::keys::HIT;
use crate::procedures::pools::open_pool;
use crate::procedures::unlogged::happened;
use crate::scene::Scene;
use crate::vocabulary::Value;

impl Fantasy {
    /// The rule by which these blows fall outside the order of Initiative.
    pub(crate) fn out_of_order(&self, cx: &mut Cx, scene: &Scene) -> Option<Held> {
        scene.given(cx, Value::LastBlow)
    }

    /// Declares such blows, and gives their number.
    pub(crate) fn attacks_out_of_order(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        rule: Held,
    ) -> Flow<i32> {
        let unit = attack.model.map_or(attack.unit, |model| model.unit);
        let mut fallen = self.fallen(cx, unit, 1);
        fallen.retain(|&model| {
            attack.model.is_none_or(|one| one == model) && !self.has_done(cx, model, Feat::Avenged)
        });
        if let Some(slayers) = self[unit].slayers {
            // A slayer's unit may have fallen since, and left a character in its place.
            fallen.retain(|model| {
                UnitId::from_stored(cx.get(slayers.cell(model.index)))
                    .is_some_and(|slayer| slayer == attack.target || cx.alive(slayer) == 0)
            });
        }
        let why = say!("this fits only if unlogged blows had slain more of {}", unit);
        let most = match happened(cx, ("slain", unit), rule.id, why) {
            true => self[unit].size() as i32,
            false => fallen.len() as i32,
        };
        if most == 0 {
            cx.faults().breach(
                rule.id,
                say!(
                    "no model of {} that the blows of {} slew has one left to strike",
                    unit,
                    attack.target
                ),
            )?;
        }
        let dice = open_pool(cx, HIT.by(rule.id), 1, most.max(1));
        fallen.iter().take(dice as usize).for_each(|&model| self.mark(cx, model, Feat::Avenged));
        cx.working().fired(
            rule.id,
            say!("{}: the slain make {}", rule.printed, Arg::Count(dice, "attack")),
        );
        cx.declared().map(|()| dice)
    }
}
