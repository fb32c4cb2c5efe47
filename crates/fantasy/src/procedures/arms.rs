//! Which of its weapons a model uses. A choice for close combat holds until that combat ends.

use provost_engine::{Cx, Flow, ModelId, Party, RuleId, UnitId, WeaponId, say};
use smallvec::SmallVec;

use crate::Fantasy;
use crate::action::Attack;
use crate::core_rules::COMBAT;
use crate::keys::{COVERED, DIRECT, HIT, SHOTS};
use crate::profile::Given;
use crate::vocabulary::{Moment, Value};

/// Something to fight with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arm {
    Line(WeaponId),
    /// One that the model's own line names.
    Rule(RuleId),
    HandWeapon,
}

/// A rule that gives something to shoot with.
pub struct Missile {
    /// `None` on the model's own line.
    pub line: Option<WeaponId>,
    pub rule: RuleId,
    /// Whether it hits what it covers, with no roll.
    pub is_template: bool,
}

impl Fantasy {
    /// The close combat weapon that a model holds, if that has a line of its own.
    pub(crate) fn in_hand(&self, cx: &mut Cx, model: ModelId) -> Option<WeaponId> {
        if let Arm::Line(weapon) = self.arm(cx, model) { Some(weapon) } else { None }
    }

    #[inline]
    fn arm(&self, cx: &mut Cx, model: ModelId) -> Arm {
        match self[model].arms[..] {
            [only] => only,
            _ => self.choose_arm(cx, model),
        }
    }

    fn choose_arm(&self, cx: &mut Cx, model: ModelId) -> Arm {
        let (arms, group) = (&self[model].arms, self[model].group);
        let cell = self[model.unit].kept_arm(group);
        let kept = cell.map_or(0, |cell| cx.get(cell)) as usize;
        if let Some(&arm) = kept.checked_sub(1).and_then(|index| arms.get(index)) {
            return arm;
        }
        let is_open = |cx: &mut Cx, index: usize| match arms[index] {
            Arm::Line(weapon) => {
                self[model.unit].used(model.index, weapon).is_none_or(|used| !cx.is(used))
            }
            Arm::Rule(_) => true,
            Arm::HandWeapon => {
                index == 0 || self.scene(self.party(model)).has(cx, Value::SwapWeapon)
            }
        };
        let pick = cx.forks().once(("in hand", model.unit, group), |cx| {
            let open: SmallVec<[usize; 4]> =
                (0..arms.len()).filter(|&index| is_open(cx, index)).collect();
            open.get(cx.forks().option(open.len())).copied().unwrap_or(0)
        });
        let lasts = !matches!(arms[pick], Arm::Line(weapon) if self[weapon].one_use.is_some());
        if let Some(cell) = cell.filter(|_| kept == 0 && lasts) {
            cx.set(cell, pick as i32 + 1);
        }
        arms[pick]
    }

    /// The weapon of a model's blows: the one that the log names, or else the one in its hand.
    pub(super) fn weapon_used(
        &self,
        cx: &mut Cx,
        model: ModelId,
        attack: &Attack,
    ) -> Flow<Option<WeaponId>> {
        let Some(weapon) = attack.weapon else { return Ok(self.in_hand(cx, model)) };
        let (own, regiment) = (&self[model], &self[model.unit]);
        if !own.weapons.contains(&weapon) || self[weapon].is_missile {
            cx.faults().breach(COMBAT, say!("{} has no {} to fight with", model, weapon))?;
        }
        if self[weapon].is_ordinary && self.has_to_use_another(cx, model) {
            cx.faults()
                .gap(COMBAT, say!("{} has to use its other weapon, and not {}", model, weapon))?;
        }
        let index = own.arms.iter().position(|&arm| arm == Arm::Line(weapon));
        let choice = regiment.kept_arm(own.group).zip(index);
        if let Some((cell, index)) = choice.filter(|_| self[weapon].one_use.is_none()) {
            let (kept, mut named, mixed) =
                (cx.get(cell), index as i32 + 1, own.arms.len() as i32 + 1);
            let is_another = kept != 0 && kept != named;
            // Like models may each choose for themselves, and a rider may drop a lance.
            let is_one_of_many = regiment.size() > 1 && !own.is_character;
            if kept == mixed
                || is_another
                    && is_one_of_many
                    && (attack.model.is_some() || cx.is(regiment.turn.attacks))
            {
                named = mixed;
            } else if is_another && !(own.is_mounted() && self[weapon].is_ordinary) {
                cx.faults().gap(
                    COMBAT,
                    say!("{} has chosen another weapon than {} for this combat", model, weapon),
                )?;
            }
            cx.set(cell, named);
        }
        Ok(attack.weapon)
    }

    /// Whether a model on foot has a weapon that replaces its hand weapon.
    fn has_to_use_another(&self, cx: &mut Cx, model: ModelId) -> bool {
        let replaces = |arm: &Arm| match *arm {
            Arm::Line(weapon) => {
                self[weapon].one_use.is_none()
                    && cx.muster[weapon].profile.rules.could_change(Value::SpecialWeapon)
            }
            Arm::Rule(_) => true,
            Arm::HandWeapon => false,
        };
        !self[model].is_mounted()
            && self[model].arms.iter().any(replaces)
            && !self.scene(self.party(model)).has(cx, Value::SwapWeapon)
    }

    /// Spends a weapon that has one use, with the first blows of a round.
    pub(super) fn before_striking(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        leader: ModelId,
        weapon: Option<WeaponId>,
    ) -> Flow {
        let Some(weapon) = weapon.filter(|&weapon| self[weapon].one_use.is_some()) else {
            return Ok(());
        };
        if self.has_attacked(cx, leader) {
            return Ok(());
        }
        let mut models = self.standing(cx, leader.unit);
        models.retain(|&model| attack.model.is_none_or(|one| one == model));
        self.after_using_weapon(cx, &models, weapon)
    }

    /// Lets a unit's models choose their weapons afresh.
    pub(super) fn lay_down_arms(&self, cx: &mut Cx, unit: UnitId) {
        self[unit].kept_arms().for_each(|cell| cx.forget(cell));
    }

    /// Whether it has chosen its hand weapon over another.
    pub(crate) fn has_swapped(&self, cx: &mut Cx, model: ModelId) -> bool {
        self[model].may_swap && self[model].arms.len() > 1 && self.arm(cx, model) == Arm::HandWeapon
    }

    /// Whether a rule is that of the weapon that a model is using. One that is no weapon's always is.
    pub(crate) fn wields(
        &self,
        cx: &mut Cx,
        model: ModelId,
        line: Option<WeaponId>,
        rule: RuleId,
    ) -> bool {
        let own = &self[model];
        if line.is_some_and(|weapon| {
            cx.muster[weapon].profile.rules.held().iter().all(|held| held.id != rule)
        }) {
            return false;
        } else if line.is_none() && own.arms.contains(&Arm::Rule(rule)) {
            return self.arm(cx, model) == Arm::Rule(rule);
        }
        let rivals = || own.missiles.iter().filter(move |missile| missile.line == line);
        if rivals().nth(1).is_none() || rivals().all(|missile| missile.rule != rule) {
            return true;
        }
        // The figures on a weapon's line are those of its first rule.
        let has_figures = line.is_some_and(|weapon| {
            self[weapon].range.is_some() || self[weapon].strength != Given::Unstated
        });
        let mut open: SmallVec<[&Missile; 4]> =
            rivals().take(if has_figures { 1 } else { usize::MAX }).collect();
        let [covers, rolls] = [[&COVERED, &DIRECT], [&HIT, &SHOTS]]
            .map(|keys| keys.iter().any(|key| cx.facts().mentions(key)));
        if covers != rolls && open.iter().any(|missile| missile.is_template == covers) {
            open.retain(|missile| missile.is_template == covers);
        }
        let pick = cx
            .forks()
            .once(("firing", model.unit, own.group, line), |cx| cx.forks().option(open.len()));
        open[pick].rule == rule
    }

    /// Whether a unit has chosen, for this round, to put both hands to a weapon that needs only one.
    pub(crate) fn grips(&self, cx: &mut Cx, party: Party) -> bool {
        let cell = self[party.unit].turn.grip;
        if !cx.is(cell) {
            let grips = (cx.forks().option(2) == 0) == party.moments.has(Moment::Attacking);
            cx.set(cell, 1 + i32::from(grips));
        }
        cx.get(cell) == 2
    }
}
