//! Whom a procedure asks the rules about.

use provost_engine::terms::Moments;
use provost_engine::{Cx, Flow, Held, ModelId, Party, Reroll, Rolled, Situation, UnitId, WeaponId};

use crate::Fantasy;
use crate::vocabulary::{Moment, Value};

/// A party and its enemy. It is the witness of its own situation.
#[derive(Clone, Copy)]
pub struct Scene<'g> {
    pub game: &'g Fantasy,
    pub own: Party,
    pub other: Option<Party>,
    /// The clauses that natural dice have set off.
    pub fired: u64,
    /// The Strength of the hits that are being resolved.
    pub strength: Option<i32>,
    /// The face of a check that is one die.
    pub die: Option<u8>,
}

impl Fantasy {
    pub(crate) fn scene(&self, own: Party) -> Scene<'_> {
        Scene { game: self, own, other: None, fired: 0, strength: None, die: None }
    }

    /// A whole unit, for which any model's rule counts.
    pub(crate) fn unit_when(&self, unit: UnitId, moment: Moment) -> Scene<'_> {
        self.scene(Party::unit(unit).when(moment))
    }

    pub(crate) fn party(&self, model: ModelId) -> Party {
        Party { model: Some(model.index), ..Party::group(model.unit, self[model].group) }
    }

    /// A model as it attacks. Its mount and its breath have none of its rules.
    pub(crate) fn attacker(&self, model: ModelId, weapon: Option<WeaponId>, how: Moment) -> Party {
        let is_apart =
            weapon.is_some_and(|weapon| self[weapon].is_mount || self[weapon].is_breath());
        self.party(model).with(weapon).apart_if(is_apart).during(how.and(Moment::Attacking))
    }
}

impl<'g> Scene<'g> {
    pub fn against(self, other: Party) -> Scene<'g> {
        Scene { other: Some(other), ..self }
    }

    pub fn during(self, moments: Moments) -> Scene<'g> {
        Scene { own: self.own.during(moments), ..self }
    }

    pub fn with(self, weapon: Option<WeaponId>) -> Scene<'g> {
        Scene { own: self.own.with(weapon), ..self }
    }

    pub fn firing(self, fired: u64) -> Scene<'g> {
        Scene { fired, ..self }
    }

    /// As the other party sees it.
    pub fn turned(self) -> Scene<'g> {
        Scene { own: self.other.unwrap_or(self.own), other: Some(self.own), ..self }
    }

    #[inline]
    pub fn situation(&self) -> Situation<'_> {
        Situation::new(self, self.own).against(self.other).firing(self.fired)
    }

    #[inline]
    pub fn value(&self, cx: &mut Cx, value: Value, base: i32) -> i32 {
        cx.rules().value(value, base, &self.situation())
    }

    /// A number that may be dice, with the rule that gives it.
    pub fn dice(&self, cx: &mut Cx, value: Value) -> Option<(Rolled, Held)> {
        let changes = cx.rules().changes(value, &self.situation());
        let (by, stored) = (changes.by()?, cx.rules().changed(&changes, 0));
        (stored > 0).then(|| (Rolled::from_stored(stored), by))
    }

    #[inline]
    pub fn given(&self, cx: &mut Cx, value: Value) -> Option<Held> {
        cx.rules().given(value, &self.situation())
    }

    #[inline]
    pub fn has(&self, cx: &mut Cx, value: Value) -> bool {
        self.given(cx, value).is_some()
    }

    #[inline]
    pub fn denied(&self, cx: &mut Cx, value: Value) -> Option<Held> {
        cx.rules().denied(value, &self.situation())
    }

    /// Whether no rule takes away what the core rules allow.
    #[inline]
    pub fn allows(&self, cx: &mut Cx, value: Value) -> bool {
        self.denied(cx, value).is_none()
    }

    #[inline]
    pub fn reroll(&self, cx: &mut Cx, value: Value) -> Option<Reroll> {
        cx.rules().reroll(value, &self.situation())
    }

    /// A second rule's re-roll, of other dice than those that are `taken`.
    pub fn reroll_besides(
        &self,
        cx: &mut Cx,
        value: Value,
        taken: Option<Reroll>,
    ) -> Option<Reroll> {
        cx.rules().reroll_besides(value, &self.situation(), taken)
    }

    pub fn happen(&self, cx: &mut Cx, event: Moment) -> Flow {
        cx.rules().happen(event, &self.situation(), &mut |cx, done| self.game.perform(cx, done))
    }

    /// The same scene for the models that are like this one.
    pub fn of_kind(self, model: ModelId) -> Scene<'g> {
        let index = self.own.model.filter(|_| self.own.unit == model.unit);
        let own = Party {
            unit: model.unit,
            group: Some(self.game[model].group),
            model: index,
            ..self.own
        };
        Scene { own, ..self }
    }

    /// The rule by which most of the unit's models have a property.
    pub fn most(&self, cx: &mut Cx, value: Value) -> Option<Held> {
        let (game, unit) = (self.game, self.own.unit);
        if !game.could_have(cx, unit, value) {
            return None;
        }
        if cx.muster[unit].groups.len() == 1 && game.band(cx, unit).len() == 1 {
            return self.of_kind(ModelId { unit, index: 0 }).given(cx, value);
        }
        let (mut lead, mut by) = (0, None);
        for (model, count) in game.kinds(cx, unit) {
            let given = self.of_kind(model).given(cx, value);
            lead += if given.is_some() { count } else { -count };
            by = by.or(given);
        }
        by.filter(|_| lead > 0)
    }
}
