//! Asking the rules about a fighter, in the middle of something.

use provost_engine::terms::Moments;
use provost_engine::{Party, Reroll, Situation, WeaponId};

use crate::deeds::{self, Upshot};
use crate::prelude::*;

/// A fighter, what it is doing and to whom. It is also the witness for the rules' conditions.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub game: &'a Necromunda,
    pub own: Party,
    pub other: Option<Party>,
    /// The attack that is being worked out, whichever side of it the fighter is on.
    pub strike: Option<Strike<'a>>,
    pub fired: u64,
}

impl Necromunda {
    pub(crate) fn scene<'a>(&'a self, fighter: &Fighter) -> Scene<'a> {
        Scene { game: self, own: Party::group(fighter.id, 0), other: None, strike: None, fired: 0 }
    }
}

impl<'a> Scene<'a> {
    pub fn fighter(&self) -> &'a Fighter {
        &self.game[self.own.unit]
    }

    pub fn when(self, moment: Moment) -> Self {
        Scene { own: self.own.when(moment), ..self }
    }

    pub fn during(self, moments: Moments) -> Self {
        Scene { own: self.own.during(moments), ..self }
    }

    pub fn with(self, weapon: Option<WeaponId>) -> Self {
        Scene { own: self.own.with(weapon), ..self }
    }

    pub fn shooting(self, weapon: Option<WeaponId>) -> Self {
        self.when(Moment::Attacking).when(Moment::Shooting).with(weapon)
    }

    pub fn fighting(self, weapon: Option<WeaponId>) -> Self {
        self.when(Moment::Attacking).when(Moment::Fighting).with(weapon)
    }

    /// With another fighter, who is on the receiving end of whatever this one is doing.
    pub fn against(self, other: Option<UnitId>) -> Self {
        let doing = self.own.moments;
        let received = Moments::NONE
            .and_if(doing.has(Moment::Attacking), Moment::Attacked)
            .and_if(doing.has(Moment::Shooting), Moment::Shot)
            .and_if(doing.has(Moment::Fighting), Moment::Fought)
            .and_if(doing.has(Moment::Charging), Moment::BeingCharged);
        let party = |unit| Party::group(unit, 0).during(received).with(self.game[unit].guard);
        Scene { other: other.map(party), ..self }
    }

    /// With another fighter, to whom it does something that is no attack.
    pub fn picking(self, other: Option<UnitId>) -> Self {
        Scene { other: self.against(other).other.map(|other| other.when(Moment::Picked)), ..self }
    }

    /// As the other fighter sees it, if there is one.
    pub fn turned(self) -> Option<Self> {
        Some(Scene { own: self.other?, other: Some(self.own), ..self })
    }

    pub fn firing(self, fired: u64) -> Self {
        Scene { fired, ..self }
    }

    #[inline]
    pub fn situation(&self) -> Situation<'_> {
        Situation::new(self, self.own).against(self.other).firing(self.fired)
    }

    #[inline]
    pub fn value(&self, cx: &mut Cx, value: Value, base: i32) -> i32 {
        cx.rules().value(value, base, &self.situation())
    }

    /// A length, of which rules change the whole inches.
    pub fn inches(&self, cx: &mut Cx, value: Value, base: Inches) -> Inches {
        let whole = base.0 / survey::INCH;
        let more = self.value(cx, value, whole) - whole;
        Inches(base.0.saturating_add(more.saturating_mul(survey::INCH)))
    }

    /// A number, and the last rule that changed it.
    pub fn value_by(&self, cx: &mut Cx, value: Value, base: i32) -> (i32, Option<Held>) {
        let changes = cx.rules().changes(value, &self.situation());
        (cx.rules().changed(&changes, base), changes.by())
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

    #[inline]
    pub fn reroll(&self, cx: &mut Cx, value: Value) -> Option<Reroll> {
        cx.rules().reroll(value, &self.situation())
    }

    pub fn natives(&self, cx: &mut Cx) -> Natives {
        Natives(cx.rules().natives(&self.situation()))
    }

    pub fn happen(&self, cx: &mut Cx, event: Moment) -> Flow<Upshot> {
        let mut upshot = Upshot::default();
        cx.rules().happen(event, &self.situation(), &mut |cx, done| {
            deeds::perform(self.game, cx, done, &mut upshot)
        })?;
        Ok(upshot)
    }

    /// As [`Scene::happen`], for an event that settles a number.
    pub fn settle(&self, cx: &mut Cx, event: Moment, base: i32) -> Flow<i32> {
        cx.rules().settle(event, base, &self.situation(), &mut |cx, done| {
            deeds::perform(self.game, cx, done, &mut Upshot::default())
        })
    }

    pub fn movement(&self, cx: &mut Cx, rule: RuleId) -> Flow<Inches> {
        let printed = self.fighter().stat(cx, self.fighter().stats.movement, "M", rule)?;
        Ok(self.inches(cx, Value::Movement, printed))
    }

    pub fn strength(&self, cx: &mut Cx, rule: RuleId) -> Flow<i32> {
        let printed = self.fighter().stat(cx, self.fighter().stats.strength, "S", rule)?;
        Ok(self.value(cx, Value::OwnStrength, printed))
    }

    /// Toughness before Flesh Wounds.
    pub fn full_toughness(&self, cx: &mut Cx, rule: RuleId) -> Flow<i32> {
        let printed = self.fighter().stat(cx, self.fighter().stats.toughness, "T", rule)?;
        Ok(self.value(cx, Value::Toughness, printed))
    }

    /// The Toughness that an attack is rolled against.
    pub fn toughness(&self, cx: &mut Cx, rule: RuleId) -> Flow<i32> {
        let (full, flesh) = (self.full_toughness(cx, rule)?, cx.get(self.fighter().flesh));
        Ok(if flesh > 0 && self.has(cx, Value::KeepsToughness) { full } else { full - flesh }
            .max(1))
    }
}
