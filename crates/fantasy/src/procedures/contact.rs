//! Who is in base contact with whom.

use super::unlogged::{happened, otherwise};
use crate::bookkeeping::note_unit;
use provost_engine::geometry::Side;
use provost_engine::{Cx, Row, UnitId, say};
use smallvec::{SmallVec, smallvec};

use super::turn::in_combat_phase;
use crate::Fantasy;
use crate::core_rules::COMBAT;

pub const SIDES: &[&str] = &["front", "left", "right", "flank", "rear"];
pub const FRONT: i32 = 0;
pub const LEFT: i32 = 1;
pub const RIGHT: i32 = 2;
pub const FLANK: i32 = 3;
pub const REAR: i32 = 4;

/// A side's place in `SIDES`.
pub fn side_index(side: Side) -> i32 {
    match side {
        Side::Front => FRONT,
        Side::Left => LEFT,
        Side::Right => RIGHT,
        Side::Rear => REAR,
    }
}

/// Which round of combat a unit is in. 0 is a combat that began before the log, or none.
pub enum Bout {
    First = 1,
    Later,
}

pub type Units = SmallVec<[UnitId; 4]>;

#[inline]
fn listed(cx: &mut Cx, row: Row) -> Units {
    let mut units = Units::new();
    cx.each_unit_in(row, |unit| units.push(unit));
    units
}

impl Fantasy {
    pub(crate) fn in_contact(&self, cx: &mut Cx, unit: UnitId) -> Units {
        let mut all = listed(cx, self[unit].engaged);
        if all.iter().any(|&enemy| self[enemy].joined.is_some()) {
            all.retain(|enemy| !self.has_joined(cx, *enemy));
        }
        all
    }

    pub(crate) fn is_engaged(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let host = self.host(cx, unit);
        cx.row(self[host].engaged).iter().fold(0, |any, cell| any | cell) != 0
    }

    /// Whether it was in combat before this turn's charges, which all arrive together.
    pub(crate) fn was_engaged(&self, cx: &mut Cx, unit: UnitId) -> bool {
        self.in_contact(cx, unit).into_iter().any(|it| !cx.is(self[it].turn.charged))
    }

    /// The enemies in contact, and those that fell or fled out of contact in this phase.
    pub(crate) fn opponents(&self, cx: &mut Cx, unit: UnitId) -> Units {
        let unit = self.host(cx, unit);
        let mut all = self.in_contact(cx, unit);
        cx.each_unit_in(self[unit].turn.parted, |enemy| all.push(enemy));
        if all.len() > 1 {
            all.sort_unstable();
            all.dedup();
        }
        all
    }

    /// Every unit in the same combat, starting with this one.
    pub(crate) fn combat(&self, cx: &mut Cx, unit: UnitId) -> Units {
        let (mut all, mut next): (Units, _) = (smallvec![unit], 0);
        while let Some(&member) = all.get(next) {
            for &other in &self.opponents(cx, member) {
                if !all.contains(&other) {
                    all.push(other);
                }
            }
            next += 1;
        }
        all
    }

    /// Every unit that [`Fantasy::combat`] could give on any branch. It opens no doubt.
    pub(crate) fn possible_combat(&self, cx: &Cx, unit: UnitId) -> Vec<UnitId> {
        let (mut all, mut next) = (vec![unit], 0);
        while let Some(&member) = all.get(next) {
            let rows = [self[member].engaged, self[member].turn.parted];
            for other in cx.muster.units() {
                let may_fight = rows.iter().any(|row| cx.may_be_set(row.cell(other.index())));
                all.extend((may_fight && !all.contains(&other)).then_some(other));
            }
            next += 1;
        }
        all
    }

    /// The side of `enemy` that `unit` is fighting.
    pub(crate) fn side(&self, cx: &mut Cx, unit: UnitId, enemy: UnitId) -> i32 {
        let logged = cx.get(self[unit].sides.cell(enemy.index()));
        if cx.is_complete() {
            return logged;
        }
        let others = [FRONT, LEFT, RIGHT, REAR].into_iter().filter(|&side| side != logged);
        let why = say!("this fits only if {} was fighting another side of {}", unit, enemy);
        otherwise(cx, ("side", unit, enemy), others.clone().count(), COMBAT, why)
            .and_then(|pick| others.into_iter().nth(pick))
            .unwrap_or(logged)
    }

    /// Whether it has the bonuses of a charge, which a disordered one or one at a war machine doesn't bring.
    pub(crate) fn has_charged(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let unit = self.host(cx, unit);
        cx.is(self[unit].turn.charged) && !cx.is(self[unit].turn.disordered) && {
            let enemies = self.opponents(cx, unit);
            enemies.is_empty() || !enemies.iter().all(|&enemy| self.is_machine(enemy))
        }
    }

    /// Notes that a unit's charge has reached an enemy.
    pub(super) fn note_charge(&self, cx: &mut Cx, unit: UnitId, enemy: UnitId) {
        cx.set(self[unit].turn.charged, true);
        note_unit(cx, self[unit].turn.quarry, enemy);
    }

    /// Whether a unit may be the one that an enemy charged, or what is left of that one.
    pub(crate) fn is_quarry_of(&self, cx: &mut Cx, unit: UnitId, enemy: UnitId) -> bool {
        let charger = self.host(cx, enemy);
        let quarry = UnitId::from_stored(cx.get(self[charger].turn.quarry));
        let why = say!("this fits only if {} had charged {} too, unlogged", charger, unit);
        quarry.is_none_or(|quarry| {
            quarry == unit || self[unit].joined.is_some() && cx.alive(quarry) == 0
        }) || happened(cx, ("quarry", charger, unit), COMBAT, why)
    }

    /// Where the log doesn't show how a combat began, either answer is taken on trust.
    pub(crate) fn is_first_round(&self, cx: &mut Cx, unit: UnitId) -> bool {
        let bout = cx.get(self[unit].bout);
        let is_shown = bout != 0 || cx.is(self[unit].turn.charged);
        let other = |cx: &mut Cx| match is_shown {
            true => cx.forks().suppose_if_partial(
                2,
                COMBAT,
                say!("this fits only if an unlogged action began or ended a combat"),
            ),
            false => {
                cx.forks().trust();
                cx.forks().option(2)
            }
        };
        (bout != Bout::Later as i32) != (cx.forks().once(("first round", unit), other) == 1)
    }

    /// Notes, as a turn ends, whether the unit's next round of combat is its first.
    pub(super) fn end_bout(&self, cx: &mut Cx, unit: UnitId) {
        let regiment = &self[unit];
        if regiment.kept_arms().next().is_some() {
            let host = self.likely_host(cx, unit);
            if regiment.model(0).may_swap || cx.peeks_clear(self[host].engaged) {
                self.lay_down_arms(cx, unit);
            }
        }
        if !cx.may_any_be_set(regiment.engaged) {
            cx.forget(regiment.bout);
        } else if cx.peek(regiment.charges_on) == 0
            && (cx.peek(regiment.turn.step) != 0 || cx.peek(regiment.turn.decided) != 0)
        {
            cx.reset(regiment.bout, Bout::Later as i32);
        }
    }

    /// Brings a charger into contact.
    pub(crate) fn engage(&self, cx: &mut Cx, unit: UnitId, enemy: UnitId, side: i32) {
        for fresh in [unit, enemy] {
            if !self.is_engaged(cx, fresh) {
                cx.reset(self[fresh].bout, Bout::First as i32);
                self.band(cx, fresh).into_iter().for_each(|member| self.lay_down_arms(cx, member));
            }
        }
        self.set_engaged(cx, unit, enemy, side);
    }

    pub(super) fn set_engaged(&self, cx: &mut Cx, unit: UnitId, enemy: UnitId, side: i32) {
        if unit != enemy {
            self.set_contact(cx, unit, enemy, true);
            cx.set(self[unit].sides.cell(enemy.index()), side);
            cx.set(self[enemy].sides.cell(unit.index()), FRONT);
        }
    }

    /// Takes a unit that is destroyed or runs out of every combat.
    pub(crate) fn disengage(&self, cx: &mut Cx, unit: UnitId) {
        for leader in self.band(cx, unit).into_iter().skip(1) {
            for enemy in listed(cx, self[leader].engaged) {
                self.set_contact(cx, leader, enemy, false);
            }
        }
        for enemy in listed(cx, self[unit].engaged) {
            self.set_contact(cx, unit, enemy, false);
            if in_combat_phase(cx) && !self.has_joined(cx, enemy) {
                cx.set(self[unit].turn.parted.cell(enemy.index()), true);
                cx.set(self[enemy].turn.parted.cell(unit.index()), true);
            }
        }
    }

    pub(super) fn set_contact(&self, cx: &mut Cx, one: UnitId, other: UnitId, touching: bool) {
        cx.set(self[one].engaged.cell(other.index()), touching);
        cx.set(self[other].engaged.cell(one.index()), touching);
    }

    /// Whether an outcome line says that the two are in contact.
    pub(super) fn is_said_to_touch(&self, cx: &Cx, one: UnitId, other: UnitId) -> bool {
        [(one, other), (other, one)]
            .into_iter()
            .any(|(own, enemy)| cx.is_claimed(self[own].engaged.cell(enemy.index()), 1))
    }

    /// Makes contact agree with what the players say of a unit.
    pub(crate) fn tidy_contact(&self, cx: &mut Cx, unit: UnitId) {
        let gone = !self.has_joined(cx, unit)
            && (self.models_left(cx, unit) == 0 || cx.is(self[unit].fleeing));
        for other in cx.muster.units() {
            let (own, theirs) =
                (self[unit].engaged.cell(other.index()), self[other].engaged.cell(unit.index()));
            let said = |cx: &Cx, value| cx.is_claimed(own, value) || cx.is_claimed(theirs, value);
            if said(cx, 1) || said(cx, 0) {
                let touching = said(cx, 1);
                self.set_contact(cx, unit, other, touching);
            } else if !gone && cx.has_changed(own) && cx.before(own) == 1 && cx.get(own) == 0 {
                // The dice took it out of the combat, and the players left it there.
                if cx.alive(other) > 0 && !cx.is(self[other].fleeing) {
                    self.set_contact(cx, unit, other, true);
                }
            }
        }
        if gone {
            self.disengage(cx, unit);
        }
    }
}
