//! Who is in combat with whom.

use provost_engine::{Cx, Flow, Party, RuleId, Rules, UnitId, say};
use smallvec::SmallVec;

use crate::Heresy;
use crate::model::Is;
use crate::vocabulary::Moment;

pub type Units = SmallVec<[UnitId; 4]>;

impl Heresy {
    /// The units that a unit, or the one that it has joined, is engaged with, destroyed ones too.
    pub(crate) fn opponents(&self, cx: &mut Cx, unit: UnitId) -> Units {
        let (host, mut opponents) = (self.host(cx, unit), Units::new());
        cx.each_unit_in(self[host].engaged, |other| opponents.push(other));
        opponents
    }

    /// An enemy that the unit is locked in combat with. A vehicle can be fought, but locks nobody.
    pub(crate) fn locked_with(&self, cx: &mut Cx, unit: UnitId) -> Option<UnitId> {
        self.locked_with_any_but(cx, unit, None)
    }

    pub(crate) fn locked_with_any_but(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        but: Option<UnitId>,
    ) -> Option<UnitId> {
        if self[unit].can_be(Is::VEHICLE) {
            return None;
        }
        self.opponents(cx, unit).into_iter().find(|&other| {
            Some(other) != but && !self[other].can_be(Is::VEHICLE) && cx.survives(other)
        })
    }

    pub(crate) fn out_of_combat(&self, cx: &mut Cx, unit: UnitId, rule: RuleId) -> Flow {
        if let Some(enemy) = self.locked_with(cx, unit) {
            cx.faults().gap(rule, say!("{} is locked in combat with {}", unit, enemy))?;
            // It evidently isn't, and that is one mistake.
            self.break_off(cx, unit);
        }
        Ok(())
    }

    /// Every unit of the combat that a unit is in, destroyed ones too.
    pub(crate) fn combat(&self, cx: &mut Cx, unit: UnitId) -> Units {
        let mut all = Units::from_elem(self.host(cx, unit), 1);
        let mut next = 0;
        while let Some(&member) = all.get(next) {
            for other in self.opponents(cx, member) {
                if !all.contains(&other) {
                    all.push(other);
                }
            }
            next += 1;
        }
        all
    }

    /// The enemy units of a unit's combat, with their leaders.
    pub(crate) fn enemies_in_combat(&self, cx: &mut Cx, unit: UnitId) -> Units {
        let mut all = Units::new();
        for host in self.combat(cx, unit) {
            for member in self.band(cx, host) {
                if cx.muster[member].player != cx.muster[unit].player && !all.contains(&member) {
                    all.push(member);
                }
            }
        }
        all
    }

    /// The units that may be in a unit's combat, without opening any doubt.
    pub(super) fn possible_combat(&self, cx: &Cx, unit: UnitId) -> impl Iterator<Item = UnitId> {
        let is_fighting = move |&other: &UnitId| {
            other == unit || self.possible_opponents(cx, other).next().is_some()
        };
        cx.muster.units().filter(is_fighting)
    }

    /// Each side of an engagement is believed apart, so either may be the one that shows it.
    pub(super) fn possible_opponents(&self, cx: &Cx, unit: UnitId) -> impl Iterator<Item = UnitId> {
        let may_face = |one: UnitId, other: UnitId| {
            cx.muster[one].player != cx.muster[other].player
                && cx.may_be_set(self[one].engaged.cell(other.index()))
        };
        cx.muster.units().filter(move |&other| may_face(unit, other) || may_face(other, unit))
    }

    /// Lets each unit of a combat answer to an event, against an enemy that it is engaged with.
    pub(super) fn happen_in_combat(&self, cx: &mut Cx, unit: UnitId, moment: Moment) -> Flow {
        for member in self.combat(cx, unit) {
            if cx.awaits(moment, member) && self.band_size(cx, member) > 0 {
                let enemies: Units = self
                    .opponents(cx, member)
                    .into_iter()
                    .filter(|&enemy| cx.survives(enemy))
                    .collect();
                let enemy =
                    enemies.get(cx.forks().option(enemies.len())).map(|&enemy| Party::unit(enemy));
                self.happen(cx, moment, &self.context().of(Party::unit(member)).against(enemy))?;
                for leader in self.band_of_host(cx, member).into_iter().skip(1) {
                    self.happen_for_weapons(cx, leader, moment, enemy)?;
                }
            }
        }
        Ok(())
    }

    /// A unit's event reaches its leaders' own rules, but not those of the weapons that they carry.
    fn happen_for_weapons(
        &self,
        cx: &mut Cx,
        leader: UnitId,
        moment: Moment,
        enemy: Option<Party>,
    ) -> Flow {
        let (muster, context) = (cx.muster, self.context());
        let weapons = muster[leader].carried().flat_map(|family| &muster[family].profiles);
        let lines =
            weapons.map(|&weapon| &muster[weapon].profile.rules).filter(|line| line.awaits(moment));
        for &rule in lines.flat_map(Rules::held) {
            let carrying = context.of(Party::unit(leader)).against(enemy);
            cx.rules()
                .happen_for(rule, moment, &carrying, &mut |cx, done| self.perform(cx, done))?;
        }
        Ok(())
    }

    pub(crate) fn engage(&self, cx: &mut Cx, unit: UnitId, other: UnitId, engaged: bool) {
        cx.set(self[unit].engaged.cell(other.index()), engaged);
        cx.set(self[other].engaged.cell(unit.index()), engaged);
    }

    pub(super) fn break_off(&self, cx: &mut Cx, unit: UnitId) {
        let host = self.host(cx, unit);
        self.opponents(cx, host).into_iter().for_each(|other| self.engage(cx, host, other, false));
    }

    /// A leader who outlives his unit fights on in its place.
    pub(super) fn hand_over_combat(&self, cx: &mut Cx, destroyed: UnitId) {
        let opponents = self.opponents(cx, destroyed);
        for leader in
            self.band_of_host(cx, destroyed).into_iter().skip(1).filter(|_| !opponents.is_empty())
        {
            opponents.iter().for_each(|&other| self.engage(cx, leader, other, true));
        }
    }

    /// At the end of a turn, nobody stays engaged with a vehicle or with the dead.
    pub(super) fn part_from_vehicles(&self, cx: &mut Cx, unit: UnitId) {
        let row = self[unit].engaged;
        if cx.peeks_clear(row) {
            return;
        }
        if self[unit].can_be(Is::VEHICLE) || !cx.survives(unit) {
            cx.muster
                .units()
                .filter(|it| cx.peek(row.cell(it.index())) != 0)
                .collect::<Units>()
                .into_iter()
                .for_each(|other| self.engage(cx, unit, other, false));
        }
    }
}
