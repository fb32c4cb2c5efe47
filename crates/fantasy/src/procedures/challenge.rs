//! Challenges.

use provost_engine::{Cell, Cx, Flow, ModelId, UnitId, Value as Logged, say};

use super::damage::Hits;
use super::initiative::CHALLENGE_STEP;
use super::turn::{dead_end, in_combat_phase};
use super::unlogged::otherwise;
use crate::Fantasy;
use crate::action::Attack;
use crate::core_rules::CHALLENGE;
use crate::keys::RETIRES;
use crate::vocabulary::{Moment, Value};

impl Fantasy {
    /// With no rival, the challenge is refused.
    pub(crate) fn challenge(
        &self,
        cx: &mut Cx,
        model: ModelId,
        target: UnitId,
        rival: Option<ModelId>,
    ) -> Flow {
        let unit = self.host(cx, model.unit);
        self.join_combat(cx, unit, target, |_| Some(CHALLENGE_STEP), CHALLENGE)?;
        for one in [Some(model), rival].into_iter().flatten() {
            if cx.wounds_of(one) == 0 {
                return dead_end(cx, CHALLENGE, say!("{} is dead", one));
            } else if !self[one].is_character {
                cx.faults().hint("write `Character` on its line if it is one");
                cx.faults().breach(CHALLENGE, say!("{} isn't a character", one))?;
            }
        }
        let combat = self.combat(cx, unit);
        if combat
            .iter()
            .any(|&unit| self.duellist(cx, unit).is_some() || cx.is(self[unit].turn.unanswered))
        {
            cx.faults().gap(
                CHALLENGE,
                say!("the combat that {} is in already has its challenge", model.unit),
            )?;
        }
        match rival {
            Some(rival) => {
                cx.working().step(CHALLENGE, say!("{} and {} fight a challenge", model, rival));
                for (one, other) in [(model, rival), (rival, model)] {
                    cx.reset(self[one.unit].duellist, one.index as i32 + 1);
                    cx.reset(self[one.unit].rival, other.unit.stored());
                }
            }
            None => self.refuse(cx, model, unit, target)?,
        }
        cx.declared()
    }

    fn refuse(&self, cx: &mut Cx, model: ModelId, unit: UnitId, target: UnitId) -> Flow {
        let mut characters = self.everyone(cx, target);
        characters.retain(|&other| self[other].is_character);
        let bound = characters.iter().find_map(|&other| {
            self.scene(self.party(other).when(Moment::Duelling)).denied(cx, Value::Refuse)
        });
        if characters.is_empty() {
            cx.faults().breach(CHALLENGE, say!("{} has no character to challenge", target))?;
        } else if let Some(rule) = bound {
            cx.faults().breach(rule.id, say!("{} can't refuse a challenge", target))?;
        } else if self.models_left(cx, target) == 1 {
            cx.faults().breach(CHALLENGE, say!("{} stands alone, so it can't refuse", target))?;
        }
        cx.working().step(CHALLENGE, say!("{} refuses the challenge of {}", target, model));
        cx.reset(self[unit].turn.unanswered, true);
        if let Some((&[Logged::Model(retired), ..], place)) = cx.facts().get(RETIRES.by(CHALLENGE))
        {
            let host = self.host(cx, retired.unit);
            if !self[retired].is_character || !self.opponents(cx, unit).contains(&host) {
                cx.faults().breach_at(
                    place,
                    CHALLENGE,
                    say!("{} couldn't have accepted the challenge", retired),
                )?;
            }
            cx.reset(self[retired.unit].turn.retired, retired.index as i32 + 1);
        }
        Ok(())
    }

    /// The character that a cell holds. An unlogged challenge, or its end, may have changed that.
    fn model_in(&self, cx: &mut Cx, unit: UnitId, cell: Cell) -> Option<ModelId> {
        let index = usize::try_from(cx.get(cell) - 1).ok();
        let logged =
            index.filter(|&index| index < self[unit].size()).map(|index| ModelId { unit, index });
        if cx.is_complete() || !in_combat_phase(cx) {
            return logged;
        }
        let characters = self[unit].one_of_each().filter(|&model| self[model].is_character);
        let others: Vec<_> =
            characters.map(Some).chain([None]).filter(|&other| other != logged).collect();
        let why = say!("this fits only if a challenge that bears on {} is unlogged", unit);
        otherwise(cx, cell, others.len(), CHALLENGE, why).map_or(logged, |pick| others[pick])
    }

    pub(crate) fn duellist(&self, cx: &mut Cx, unit: UnitId) -> Option<ModelId> {
        self.band(cx, unit)
            .into_iter()
            .find_map(|member| self.model_in(cx, member, self[member].duellist))
    }

    pub(crate) fn retired(&self, cx: &mut Cx, unit: UnitId) -> Option<ModelId> {
        self.band(cx, unit)
            .into_iter()
            .find_map(|member| self.model_in(cx, member, self[member].turn.retired))
    }

    pub(crate) fn rival(&self, cx: &mut Cx, unit: UnitId) -> Option<ModelId> {
        let own = self.duellist(cx, unit)?;
        let other = UnitId::from_stored(cx.get(self[own.unit].rival))?;
        self.model_in(cx, other, self[other].duellist)
    }

    /// The models that take no part in their unit's fight.
    pub(crate) fn aside(&self, cx: &mut Cx, unit: UnitId) -> [Option<ModelId>; 2] {
        [self.duellist(cx, unit), self.retired(cx, unit)]
    }

    /// Whether these are a challenge's blows.
    pub(super) fn is_duel(&self, cx: &mut Cx, hits: &Hits) -> bool {
        hits.victim.is_some()
            && hits.attacker.moments.has(Moment::Fighting)
            && self.rival(cx, hits.attacker.unit) == hits.victim
    }

    /// The one model that ordinary attacks are aimed at, as any challenge allows.
    pub(super) fn victim_of(&self, cx: &mut Cx, attack: &Attack) -> Flow<Option<ModelId>> {
        let [duellist, retired] = self.aside(cx, attack.unit);
        let is_alone =
            self[attack.target].size() == 1 && self.leaders(cx, attack.target).is_empty();
        let alone = is_alone.then_some(ModelId { unit: attack.target, index: 0 });
        if let Some(model) = retired.filter(|_| retired == attack.model) {
            cx.faults().breach(CHALLENGE, say!("{} has retired from the fight", model))?;
        } else if let Some(model) = duellist.filter(|_| duellist == attack.model) {
            let rival = self.rival(cx, attack.unit);
            if rival.is_some_and(|rival| {
                self.host(cx, rival.unit) == attack.target
                    && attack.victim.is_none_or(|named| named == rival)
            }) {
                return Ok(rival);
            }
            cx.faults()
                .gap(CHALLENGE, say!("{} has to attack its rival in the challenge", model))?;
        } else if let Some(victim) = attack.victim.or(alone)
            && self.aside(cx, attack.target).contains(&Some(victim))
        {
            cx.faults().gap(
                CHALLENGE,
                say!("a challenge keeps {} out of the reach of {}", victim, attack.unit),
            )?;
        }
        Ok(attack.victim)
    }

    /// Ends a challenge whose round is over, unless both are left to go on with it.
    pub(super) fn end_challenge(&self, cx: &mut Cx, unit: UnitId) {
        let Some(model) = self.model_in(cx, unit, self[unit].duellist) else { return };
        let goes_on = self.rival(cx, unit).is_some_and(|rival| {
            let hosts = [model, rival].map(|one| self.host(cx, one.unit));
            cx.wounds_of(model) > 0
                && cx.wounds_of(rival) > 0
                && self.in_contact(cx, hosts[0]).contains(&hosts[1])
        });
        if !goes_on {
            cx.reset(self[unit].duellist, 0);
            cx.reset(self[unit].rival, 0);
        }
    }
}
