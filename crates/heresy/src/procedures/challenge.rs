//! Challenges: who is duelling whom, from the issuing to the glory.

use provost_engine::{Cx, Flow, ModelId, Party, UnitId, say};

use super::turn::Phase;
use crate::Heresy;
use crate::action::Occasion;
use crate::core_rules::CHALLENGES;
use crate::keys::REFUSED;
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Value};

impl Heresy {
    /// The model of a unit that is away in a challenge.
    pub(crate) fn duellist(&self, cx: &mut Cx, unit: UnitId) -> Option<usize> {
        (cx.get(self[unit].turn.duellist) as usize)
            .checked_sub(1)
            .filter(|&it| it < cx.muster[unit].size())
    }

    /// A unit's duellist, and the other.
    pub(crate) fn duel(&self, cx: &mut Cx, unit: UnitId) -> Option<[ModelId; 2]> {
        let (index, other) =
            self.duellist(cx, unit).zip(UnitId::from_stored(cx.get(self[unit].turn.foe)))?;
        Some([ModelId { unit, index }, ModelId { unit: other, index: self.duellist(cx, other)? }])
    }

    pub(super) fn is_disgraced(&self, cx: &mut Cx, model: ModelId) -> bool {
        let is_eligible = self.model(cx, model).is.meets(Is::DUELLIST);
        is_eligible && cx.get(self[model.unit].turn.disgraced) == model.index as i32 + 1
    }

    pub(crate) fn has_a_disgraced_model(&self, cx: &mut Cx, unit: UnitId) -> bool {
        (1..=cx.muster[unit].size() as i32).contains(&cx.get(self[unit].turn.disgraced))
    }

    pub(super) fn skill_of(&self, cx: &mut Cx, model: ModelId) -> Option<i32> {
        let skill = self.model(cx, model).weapon_skill?;
        Some(if self.is_disgraced(cx, model) { skill / 2 } else { skill })
    }

    pub(crate) fn challenge(
        &self,
        cx: &mut Cx,
        model: ModelId,
        foe: ModelId,
        is_reaction: bool,
    ) -> Flow {
        self.enter(cx, Phase::Challenge)?;
        match is_reaction {
            true => self.spend_reaction(
                cx,
                Party::model(cx.muster, model),
                Some(foe.unit),
                Occasion::Challenge,
            )?,
            false => self.own_turn(cx, model.unit)?,
        }
        let party =
            |cx: &Cx, model: ModelId| Party::model(cx.muster, model).when(Moment::Challenging);
        for (duellist, other) in [(model, foe), (foe, model)] {
            let usual = self.model(cx, duellist).is.meets(Is::DUELLIST);
            let (own, other) = (party(cx, duellist), party(cx, other));
            let (is_eligible, by) =
                cx.rules().is_on(Value::Challenge, usual, &self.context().of(own).against(other));
            if let Some(by) = by.filter(|_| !is_eligible) {
                cx.faults().breach(
                    by.id,
                    say!("with {}, {} can't take part in this challenge", by.printed, duellist),
                )?;
            } else if !is_eligible
                || cx.wounds_of(duellist) == 0
                || self.has(cx, duellist.unit, Status::Routed)
            {
                cx.faults().breach(
                    CHALLENGES,
                    say!("{} is no living, steady Paragon, Command or Champion model", duellist),
                )?;
            }
        }
        if cx.muster[model.unit].player == cx.muster[foe.unit].player {
            cx.faults().foul(CHALLENGES, say!("{} and {} are on the same side", model, foe))?;
            return Err(cx.halt());
        }
        let (combat, other) = (self.combat(cx, model.unit), self.host(cx, foe.unit));
        if !combat.contains(&other) {
            cx.faults().gap(CHALLENGES, say!("{} and {} aren't in one combat", model, foe))?;
        }
        if self.has_had_a_challenge(cx, model.unit) {
            cx.faults().gap(CHALLENGES, say!("this combat has already had its challenge"))?;
        }
        if cx.facts().number(REFUSED.by(CHALLENGES)) == Some(1) {
            self.forbid(
                cx,
                Value::RefuseChallenge,
                party(cx, foe),
                Some(party(cx, model)),
                "refuse a challenge",
            )?;
            let context = self.context();
            let refusing = context.of(party(cx, foe)).against(party(cx, model));
            if cx.rules().denied(Value::BeDisgraced, &refusing).is_some() {
                // No model has this place, so the combat has had its challenge and nobody is Disgraced.
                cx.reset(self[foe.unit].turn.disgraced, cx.muster[foe.unit].size() as i32 + 1);
                return Ok(());
            }
            cx.reset(self[foe.unit].turn.disgraced, foe.index as i32 + 1);
            cx.working().step(CHALLENGES, say!("{} is Disgraced, at half WS and Leadership", foe));
            return self.happen(cx, Moment::IsDisgraced, &refusing);
        }
        self.set_aside(cx, model, foe);
        // The challenger picks the first gambit.
        cx.reset(self[model.unit].turn.advantage, true);
        cx.working().step(CHALLENGES, say!("{} and {} leave the fight to duel", model, foe));
        Ok(())
    }

    /// Whether a unit's combat has had one this turn, even one that was refused.
    pub(crate) fn has_had_a_challenge(&self, cx: &mut Cx, unit: UnitId) -> bool {
        self.combat(cx, unit).into_iter().any(|host| {
            let mut turns = self.band(cx, host).into_iter().map(|member| &self[member].turn);
            turns.any(|turn| cx.is(turn.duellist) || cx.is(turn.disgraced))
        })
    }

    fn set_aside(&self, cx: &mut Cx, model: ModelId, foe: ModelId) {
        for (one, other) in [(model, foe), (foe, model)] {
            cx.reset(self[one.unit].turn.duellist, one.index as i32 + 1);
            cx.reset(self[one.unit].turn.foe, other.unit.stored());
        }
    }

    /// Lets a model take over from its unit's duellist, where a rule allows that.
    pub(super) fn swap_duellists(&self, cx: &mut Cx, models: [ModelId; 2]) {
        for (model, foe) in [(models[0], models[1]), (models[1], models[0])]
            .into_iter()
            .filter(|_| cx.muster.could_change(Value::SwapDuellists))
            .collect::<Vec<_>>()
        {
            let band = self.band(cx, model.unit);
            let Some([old, _]) = band
                .into_iter()
                .find_map(|member| self.duel(cx, member))
                .filter(|duel| duel[0] != model)
            else {
                continue;
            };
            let [own, theirs] =
                [model, foe].map(|model| Party::model(cx.muster, model).when(Moment::Duelling));
            if cx
                .rules()
                .given(Value::SwapDuellists, &self.context().of(own).against(theirs))
                .is_some()
            {
                let (from, to) = (&self[old.unit].turn, &self[model.unit].turn);
                for (from, to) in [
                    (from.advantage, to.advantage),
                    (from.dealt, to.dealt),
                    (from.duellist, to.duellist),
                ] {
                    let kept = cx.get(from);
                    cx.reset(from, 0);
                    cx.reset(to, kept);
                }
                self.set_aside(cx, model, foe);
            }
        }
    }

    pub(super) fn begin_duelling(&self, cx: &mut Cx, model: ModelId, foe: ModelId) -> Flow {
        self.enter(cx, Phase::Challenge)?;
        let is_paired = |cx: &mut Cx, one: ModelId, other: ModelId| {
            self.duellist(cx, one.unit) == Some(one.index)
                && cx.get(self[one.unit].turn.foe) == other.unit.stored()
        };
        if !is_paired(cx, model, foe) || !is_paired(cx, foe, model) {
            cx.faults().gap(CHALLENGES, say!("{} and {} aren't in a challenge", model, foe))?;
            self.set_aside(cx, model, foe);
        }
        // A gambit may kill in the face-off itself, and a rule may leave the slain a last strike.
        let is_gone = |&duellist: &ModelId| {
            cx.before(cx.wounds(duellist.unit).cell(duellist.index)) == 0
                && (duellist == foe || !self.has_a_strike_left(cx, model, foe))
        };
        if let Some(dead) = [model, foe].into_iter().find(is_gone) {
            cx.faults().gap(CHALLENGES, say!("{} is dead, so the challenge is over", dead))?;
        }
        Ok(())
    }

    /// Whether a duellist has yet to strike in this round, and still can.
    pub(super) fn has_a_strike_left(&self, cx: &mut Cx, model: ModelId, foe: ModelId) -> bool {
        let [own, theirs] =
            [model, foe].map(|model| Party::model(cx.muster, model).when(Moment::Duelling));
        cx.is(self[model.unit].turn.to_strike)
            && (cx.wounds_of(model) > 0
                || cx
                    .rules()
                    .given(Value::StrikesWhenSlain, &self.context().of(own).against(theirs))
                    .is_some())
    }

    /// The combat resolution points that a unit's duellist has won, on each reading of them.
    pub(super) fn glory(&self, cx: &mut Cx, unit: UnitId) -> i32 {
        let turn = &self[unit].turn;
        let Some([ModelId { index, .. }, foe]) = self.duel(cx, unit) else { return 0 };
        let other = foe.unit;
        let (dealt, suffered) = (cx.get(turn.dealt), cx.get(self[other].turn.dealt));
        let (context, [own, theirs]) = (
            self.context(),
            [ModelId { unit, index }, foe]
                .map(|model| Party::model(cx.muster, model).when(Moment::Duelling)),
        );
        let may_be_denied = [(own, theirs), (theirs, own)].into_iter().any(|(one, other)| {
            cx.rules().given(Value::DenyGlory, &context.of(one).against(other)).is_some()
        });
        let points = match (cx.wounds_of(ModelId { unit, index }), cx.wounds_of(foe)) {
            // A victor keeps his glory if the slain duellist's rule then takes him too.
            (0, left)
                if left > 0
                    || dealt == 0
                    || cx.forks().once(("victor", unit.min(other)), |cx| cx.forks().option(2))
                        == usize::from(unit < other)
                        && suffered > 0 =>
            {
                0
            }
            (_, 0) => {
                cx.full_wounds(foe)
                    + i32::from(self.model(cx, foe).is.meets(Is::PARAGON.or(Is::COMMAND)))
            }
            _ if dealt <= suffered || may_be_denied && cx.forks().option(2) == 0 => 0,
            _ => dealt,
        };
        if points == 0 {
            return 0;
        }
        cx.rules().value(
            Value::Glory,
            points,
            &context.of(own.when(Moment::Resolving)).against(theirs),
        )
    }
}

#[cfg(test)]
#[path = "challenge_tests.rs"]
mod tests;
