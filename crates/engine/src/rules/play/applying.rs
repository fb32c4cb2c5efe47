//! Whether a clause that is in reach applies, and what other rules make of its rule.

use smallvec::SmallVec;

use super::conditions::Reading;
use super::found::{Applied, Goal, Miss, Missed, Wanted};
use super::gather::Gathering;
use super::{Party, Situation};
use crate::muster::UnitId;
use crate::play::Keep;
use crate::rules::in_play::{Held, Played};
use crate::rules::mask::Slot;
use crate::rules::terms::{Moments, Stance};
use crate::rules::tree::{Clause, EffectKind, Role, Scope, Wording};

impl<'g> Gathering<'g, '_> {
    /// Whether a clause is itself one of those that are wanted.
    #[inline]
    pub(super) fn answers(&self, played: &Played, Applied { held, clause, .. }: &Applied) -> bool {
        clause.mask.has(self.wanted.bit)
            && (clause.role == Role::Use) == (self.wanted.bit == Slot::Use.into())
            && match self.wanted.goal {
                Goal::Clauses | Goal::Triggers(_) => true,
                Goal::ClausesOf(rule) => rule == held.rule,
                Goal::Altering(rule) => {
                    clause.effects.iter().any(|effect| played.alters(effect, rule))
                }
                Goal::Holding(_) => false,
            }
    }

    /// The situation of a unit other than the party.
    pub(super) fn seen_from(&self, unit: UnitId) -> Situation<'g> {
        let turned = self.situation.turned().filter(|turned| turned.own.unit == unit);
        let is_friend =
            self.cx.muster[unit].player == self.cx.muster[self.situation.own.unit].player;
        let is_with_it = is_friend && self.cx.companions(unit).contains(&self.situation.own.unit)
            || unit == self.situation.own.unit;
        turned.unwrap_or(match is_with_it {
            true => Situation {
                own: Party::unit(unit).during(self.situation.own.moments),
                ..*self.situation
            },
            false => Situation::new(self.situation.witness, Party::unit(unit)),
        })
    }

    /// Whether it is the clause's moment. One that isn't is noted among the misses.
    #[inline]
    pub(super) fn is_timely(&mut self, own: &Party, held: &Held, clause: &Clause) -> bool {
        let is_timely = clause.moments == Moments::NONE
            || clause.moments.overlaps(own.moments)
            || self.is_awaited(clause) && clause.is_event && self.is_on_its_side(clause, *own);
        if !is_timely && clause.role != Role::InUse && !clause.is_event {
            self.miss(held, Miss::Moment, clause.moments_wording);
        }
        is_timely
    }

    fn is_awaited(&self, clause: &Clause) -> bool {
        matches!((self.wanted.goal, &clause.die), (Goal::Triggers(wanted), Some(test)) if test.die == wanted)
    }

    /// Only a trace or a fault has any use for a miss.
    #[inline]
    fn miss(&mut self, held: &Held, why: Miss, wording: Wording) {
        if self.cx.search.keep != Keep::Nothing {
            self.found.missed.push(Missed { held: *held, why, wording });
        }
    }

    pub(super) fn holds(&mut self, situation: &Situation, applied: &Applied) -> bool {
        let Applied { held, clause, origin, die, .. } = *applied;
        self.cx.run.asked.clauses += 1;
        if !self.is_timely(&situation.own, &held, clause) {
            return false;
        }
        let is_felt = || {
            let using = self.cx.muster.rules[held.rule].body().using.as_ref();
            using.is_none_or(|using| situation.witness.feels(using.kind, &situation.own))
        };
        if clause.role == Role::InUse
            && (!is_felt() || self.cx.choice_in_use(held.rule, origin) == 0)
        {
            return false;
        }
        if clause.die.is_some() && !self.is_awaited(clause) {
            return situation.fired & die != 0;
        }
        let reading = Reading { situation, held, origin };
        for condition in clause.conditions.iter().filter(|condition| !condition.rolls) {
            match self.cx.meets(&reading, condition) {
                Some(true) => {}
                Some(false) if condition.cost() > 0 => {
                    let why = if condition.is_denied { Miss::Exception } else { Miss::Condition };
                    self.miss(&held, why, condition.wording);
                    return false;
                }
                _ => return false,
            }
        }
        match clause.scope {
            Scope::Aura(_, extent) => self.cx.is_in_reach(&reading, extent),
            _ => true,
        }
    }

    /// Whether an event that is yet to come will be on the party's side of the attack.
    fn is_on_its_side(&self, clause: &Clause, party: Party) -> bool {
        let terms = self.cx.muster.vocabulary().moments;
        let stances = |moments: Moments| {
            moments.each().filter_map(move |moment| Some(terms.get(moment.index())?.kind.stance))
        };
        stances(clause.moments).any(|stance| {
            stance == Stance::Either || stances(party.moments).any(|own| own == stance)
        })
    }

    /// A rule as others leave it; `None` if one of them sets it aside.
    #[inline(never)]
    pub(super) fn altered(&mut self, mut held: Held, origin: UnitId) -> Option<Held> {
        let (muster, own) = (self.cx.muster, *self.situation);
        let is_hostile = muster[origin].player != muster[own.own.unit].player;
        let wanted = Wanted::new(Slot::Alter, Goal::Altering(held.rule));
        for (situation, is_own) in
            [(Some(own), true), (own.turned().filter(|_| !is_hostile), false)]
        {
            let Some(situation) = situation else { continue };
            let found = self.cx.in_layer(
                |layer| (layer.is_altering, layer.is_granting) = (true, true),
                |cx| cx.gather(&situation, wanted),
            );
            for applied in &found.applied {
                for effect in applied
                    .clause
                    .effects
                    .iter()
                    .filter(|effect| muster.rules[applied.held.rule].alters(effect, held.rule))
                {
                    let EffectKind::Alter { change, is_others, .. } = &effect.kind else {
                        continue;
                    };
                    if if *is_others || effect.is_theirs { is_own && !is_hostile } else { !is_own }
                    {
                        continue;
                    }
                    self.cx.clause_applied(applied);
                    self.cx.trace_effect(applied.held, effect.wording);
                    let (operation, amount) = change.as_ref()?;
                    let reading = Reading {
                        situation: &situation,
                        held: applied.held,
                        origin: applied.origin,
                    };
                    held.x = operation
                        .apply(held.x, self.cx.amount(&reading, amount).unwrap_or(0))
                        .max(0);
                }
            }
        }
        Some(held)
    }

    /// Of a rule whose variants don't count together, keeps the one that its owner picks.
    #[inline(never)]
    pub(super) fn pick_variants(&mut self) {
        let (rules, own) = (&self.cx.muster.rules, self.situation.own);
        let picky = self
            .found
            .applied
            .iter()
            .map(|applied| applied.held.rule)
            .filter(|&rule| rules[rule].body().has_one_variant);
        for rule in picky.collect::<SmallVec<[u16; 2]>>() {
            let mut all: SmallVec<[i32; 2]> =
                self.followed.iter().filter(|seen| seen.0.0 == rule).map(|seen| seen.0.1).collect();
            all.dedup();
            if all.len() > 1 {
                let pick = self
                    .cx
                    .forks()
                    .once(("variant", rule, own.unit, own.group, own.weapon), |cx| {
                        cx.forks().option(all.len())
                    });
                self.found.applied.retain(|applied| {
                    applied.held.rule != rule || Some(&applied.held.x) == all.get(pick)
                });
            }
        }
    }
}

impl Played {
    fn alters(&self, effect: &crate::rules::tree::Effect, other: u16) -> bool {
        matches!(effect.kind, EffectKind::Alter { rule, .. } if self.mentions[rule].is_some_and(|held| held.rule == other))
    }
}
