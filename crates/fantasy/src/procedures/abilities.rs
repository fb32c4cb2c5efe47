//! The abilities that an action names, and what rules have the game do.

use provost_engine::{Arg, Cx, Done, Flow, Held, Party, Rolled, UnitId, say};

use super::damage::Hits;
use super::turn::{Phase, in_combat_phase};
use crate::Fantasy;
use crate::action::{Action, Attack};
use crate::bookkeeping::Feat;
use crate::keys::{self, SIGHT};
use crate::vocabulary::{Deed, Moment, Use};

impl Fantasy {
    pub(super) fn declare_uses(&self, cx: &mut Cx, action: &Action) -> Flow {
        // What is used for a phase must outlast the start of that phase.
        let phase = match action {
            Action::Shoot(attack)
                if !attack.is_reaction && !self.last_charge.is_by(cx, attack.unit) =>
            {
                Some(Phase::Shooting)
            }
            Action::Fight(_) | Action::Stomp(_) | Action::Impact(_) => Some(Phase::Combat),
            _ => None,
        };
        if let Some(phase) = phase.filter(|&phase| phase as usize > cx.turns().phase()) {
            self.enter(cx, phase)?;
        }
        if let Action::Use(unit, target) = *action {
            self.take_aim(cx, unit, target)?;
        }
        let Some((mut own, other)) = self.parties_to(action) else { return Ok(()) };
        if let Action::Use(unit, _) = *action {
            own.unit = self.user(cx, unit);
        }
        let scene = crate::scene::Scene { other, ..self.scene(own) };
        let turned = scene.turned();
        let users = [scene.situation(), turned.situation()];
        cx.rules().declare_uses(&users[..1 + usize::from(other.is_some())], &mut |cx, done| {
            self.perform(cx, done)
        })
    }

    /// Whose use a `use` action is: the unit's own, or that of a character in it that has the rule.
    fn user(&self, cx: &mut Cx, unit: UnitId) -> UnitId {
        let named = cx.uses_named(Use::Ability).next();
        let Some((rule, _)) = named.filter(|_| !self.leaders(cx, unit).is_empty()) else {
            return unit;
        };
        let bearers = cx.rules().bearers(rule, &self.scene(Party::unit(unit)).situation());
        if self.has_joined(cx, unit) || bearers.iter().any(|bearer| bearer.unit == unit) {
            return unit;
        }
        bearers.get(cx.forks().option(bearers.len())).map_or(unit, |bearer| bearer.unit)
    }

    /// Holds an ability that is used as a shot to its turn, its phase and its target.
    fn take_aim(&self, cx: &mut Cx, unit: UnitId, target: Option<UnitId>) -> Flow {
        let shot = cx
            .uses_named(Use::Ability)
            .find(|named| cx.moments_of_use(named.0).has(Moment::Assailing));
        let Some((rule, _)) = shot else { return Ok(()) };
        cx.turns().own_turn(unit)?;
        if cx.turns().active() == Some(self[unit].player) {
            self.enter(cx, Phase::Shooting)?;
        }
        let Some(target) = target else { return Ok(()) };
        self.must_be_a_target(cx, unit, target, rule.id)?;
        if keys::denied(cx, &SIGHT, rule.id) {
            cx.faults().foul(rule.id, say!("{} can't see {}", unit, target))?;
        } else if cx.alive(target) == 0 {
            cx.faults().foul(rule.id, say!("{} has been destroyed", target))?;
        }
        Ok(())
    }

    fn parties_to(&self, action: &Action) -> Option<(Party, Option<Party>)> {
        let unit = |unit: UnitId, moment: Moment| Party::unit(unit).when(moment);
        let attack = |attack: &Attack, how: Moment, met: Moment| {
            let own = attack.model.map_or(Party::unit(attack.unit), |model| self.party(model));
            let own = own.with(attack.weapon).during(how.and(Moment::Attacking));
            (own, Some(unit(attack.target, met).when(Moment::Attacked)))
        };
        let testing = |own: UnitId, moment: Moment| (unit(own, moment).when(Moment::Testing), None);
        Some(match *action {
            Action::Deploy(own) => (unit(own, Moment::Deploying), None),
            Action::Arrive(own, _) => (unit(own, Moment::Arriving), None),
            Action::Move(own, _) | Action::Reform(own) => (unit(own, Moment::Moving), None),
            Action::March(own, _) => (unit(own, Moment::Moving).when(Moment::Marching), None),
            Action::Join(own, host) => {
                (unit(own, Moment::Joining), Some(unit(host, Moment::Joined)))
            }
            Action::Leave(own) => (unit(own, Moment::Moving), None),
            Action::Charge(own, target) => {
                (unit(own, Moment::Charging), Some(unit(target, Moment::Charged)))
            }
            Action::Shoot(ref own) => attack(own, Moment::Shooting, Moment::Shot),
            Action::Fight(ref own) => attack(own, Moment::Fighting, Moment::Fought),
            Action::Breathe(ref own) => attack(own, Moment::Breathing, Moment::Automatic),
            Action::Stomp(ref own) => attack(own, Moment::Stomping, Moment::Fought),
            Action::Impact(ref own) => attack(own, Moment::Impacting, Moment::Fought),
            Action::Challenge { model, target, .. } => {
                (self.party(model).when(Moment::Duelling), Some(unit(target, Moment::Duelling)))
            }
            Action::Resolve(own) => (unit(own, Moment::Scoring), None),
            Action::Break(own) => testing(own, Moment::Break),
            Action::Panic(own) => testing(own, Moment::Panic),
            Action::Rally(own) => testing(own, Moment::Rallying),
            Action::Restrain(own) => testing(own, Moment::Restraining),
            Action::Rage(own) => testing(own, Moment::Raging),
            Action::Morale(own) | Action::Stupidity(own) | Action::Animosity(own) => {
                testing(own, Moment::Testing)
            }
            Action::Pursue(own, _) => (unit(own, Moment::Pursuing), None),
            Action::Flee(own) => (unit(own, Moment::Fleeing), None),
            Action::Use(own, target) => {
                (unit(own, Moment::Using).when(Moment::Assailing), target.map(Party::unit))
            }
            Action::Cast(_) => return None,
        })
    }

    pub(crate) fn perform(&self, cx: &mut Cx, done: Done) -> Flow {
        let (unit, by, mut amount) = (self.host(cx, done.to.unit), done.by, done.amounts[0].max(0));
        let source = done.other.map_or(unit, |other| other.unit);
        match Deed::from(done.deed) {
            deed @ (Deed::Wounds | Deed::FewerWounds) => {
                if deed == Deed::FewerWounds {
                    let ask = cx.dice_of(by, done.to.unit);
                    match amount {
                        0 => drop(cx.rolls().allow(ask)),
                        _ => {
                            amount = (amount
                                - cx.rules()
                                    .roll(ask, Rolled { dice: 1, halved: true, plus: 0 })?)
                            .max(0)
                        }
                    }
                }
                cx.working().fired(
                    by.id,
                    say!("{}: {} takes {}", by.printed, unit, Arg::Count(amount, "wound")),
                );
                self.cut_down(cx, unit, amount)
            }
            Deed::WoundsPastArmour => {
                cx.working().fired(
                    by.id,
                    say!("{}: {} takes {}", by.printed, unit, Arg::Count(amount, "wound")),
                );
                self.wound_past_armour(cx, &self.hits_of_rule(source, unit, amount, 0))
            }
            Deed::Hits => {
                self.suffer_hits(cx, by, &self.hits_of_rule(source, unit, amount, done.amounts[1]))
            }
            Deed::Dies => {
                let mut models = self.living(cx, done.to.unit);
                models
                    .retain(|&model| done.to.group.is_none_or(|group| self[model].group == group));
                cx.working().fired(by.id, say!("{}: {} loses its bearer", by.printed, unit));
                self.cut_down_among(cx, &models, i32::MAX)
            }
            Deed::Heals => {
                let mut hurt = self.living(cx, done.to.unit);
                hurt.retain(|&model| done.to.group.is_none_or(|group| self[model].group == group));
                hurt.retain(|&model| cx.wounds_of(model) < cx.full_wounds(model));
                hurt.sort_by_key(|&model| !self[model].is_character);
                if let Some(&model) = hurt.get(cx.forks().option(hurt.len())) {
                    let wounds = (cx.wounds_of(model) + amount).min(cx.full_wounds(model));
                    cx.working().fired(
                        by.id,
                        say!(
                            "{}: {} is back to {}",
                            by.printed,
                            model,
                            Arg::Count(wounds, "wound")
                        ),
                    );
                    cx.set(cx.wounds(model.unit).cell(model.index), wounds);
                    if in_combat_phase(cx) {
                        self.mark(cx, model, Feat::Mended);
                    }
                }
                Ok(())
            }
            Deed::Panics => {
                self.alarm(cx, unit, true);
                Ok(())
            }
        }
    }

    /// Automatic hits that carry none of their source's rules.
    pub(crate) fn hits_of_rule(
        &self,
        source: UnitId,
        unit: UnitId,
        count: i32,
        strength: i32,
    ) -> Hits {
        let attacker = Party::unit(source).apart_if(true).when(Moment::Attacking);
        Hits { count, strength, ..Hits::new(attacker, unit, Moment::Automatic.alone()) }
    }

    pub(crate) fn suffer_hits(&self, cx: &mut Cx, by: Held, hits: &Hits) -> Flow {
        cx.working().fired(
            by.id,
            say!("{}: {} takes {}", by.printed, hits.unit, Arg::Count(hits.count, "hit")),
        );
        self.wound(cx, hits)
    }
}
