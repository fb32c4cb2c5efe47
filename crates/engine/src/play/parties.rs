//! Who takes part in an action. The verb and its details say so, and a procedure seldom has to.

use smallvec::SmallVec;

use super::Cx;
use crate::evidence::{Body, Subject, Value, slice};
use crate::muster::{Rules, UnitId, WeaponId};
use crate::rule::RuleId;
use crate::schema::{Bearing, Crowd, Roll};
use crate::table::{Belief, Cell, Owner};

/// Units, each with the part that it plays.
pub(crate) type Parties = SmallVec<[(UnitId, Bearing); 8]>;

impl<'a> Cx<'a> {
    /// The units that can join another, each with the cell that says which it has.
    #[inline]
    pub fn joiners(&self) -> &'a [(UnitId, Cell)] {
        &self.layout.joiners
    }

    /// Whether a leader could have joined a unit. It opens no doubt.
    #[inline]
    pub fn may_be_led(&self, host: UnitId) -> bool {
        let values = &self.table.values[..];
        self.search.is_careful()
            || self.joiners().iter().any(|(_, cell)| values[cell.at as usize] == host.stored())
    }

    /// The units that the action names, those that its details name, and those that it has changed.
    pub(crate) fn parties(&self) -> Parties {
        let (header, muster) = (self.header, self.muster);
        let mut all: Parties = header.parties.iter().copied().collect();
        let Some(signature) = header.signature else { return all };
        if let Some((player, bears)) = header.side {
            let own = muster.units().filter(|&unit| muster[unit].player == player);
            all.extend(own.map(|unit| (unit, bears)));
        }
        let mut others: SmallVec<[UnitId; 8]> = SmallVec::new();
        others.extend(muster.units().filter(|_| signature.crowd == Crowd::All));
        for detail in self.details {
            others.extend(if let Subject::Unit(unit) = detail.subject { Some(unit) } else { None });
            let Body::Values(range) = &detail.body else { continue };
            others.extend(slice(&self.evidence.values, range).iter().filter_map(Value::unit));
        }
        // A turn's end changes everyone, and is no more theirs for that.
        for touch in self.run.touches.iter().filter(|_| !header.is_boundary) {
            let field = &self.layout.fields[touch.field as usize];
            let counts = field.role.is_felt() || signature.crowd == Crowd::Touched;
            match field.owner {
                Owner::Unit(unit) if counts && self.differs(touch) => others.push(unit),
                _ => {}
            }
        }
        others.extend(
            slice(&self.evidence.values, &header.bystanders).iter().filter_map(Value::unit),
        );
        others.sort_unstable();
        others.dedup();
        others.retain(|unit| {
            signature.crowd == Crowd::All || header.parties.iter().all(|party| party.0 != *unit)
        });
        all.extend(others.into_iter().map(|unit| (unit, signature.others)));
        let has_a_check = self.details.iter().any(|detail| detail.key.roll == Roll::Check);
        let shared =
            self.run.marks.parts | if has_a_check { Bearing::CHECKS } else { Bearing::NOTHING };
        all.iter_mut().for_each(|party| party.1 = party.1 | shared);
        all
    }

    /// Says that the action has come to involve a part of play that its verb doesn't foretell.
    pub fn involve(&mut self, part: Bearing) {
        self.run.marks.parts = self.run.marks.parts | part;
    }

    /// The units that may be one with this: its leaders, or the unit that it leads and their others.
    pub fn companions(&self, unit: UnitId) -> SmallVec<[UnitId; 4]> {
        let is_apart = |&(leader, cell): &(UnitId, Cell)| {
            self.table.doubt(cell.field).is_none()
                && UnitId::from_stored(self.peek(cell))
                    .is_none_or(|host| ![leader, host].contains(&unit))
        };
        if self.layout.joiners.iter().all(is_apart) {
            return SmallVec::new();
        }
        let mut joined: SmallVec<[(UnitId, UnitId); 4]> = SmallVec::new();
        for &(leader, cell) in &self.layout.joiners {
            let mut note =
                |host: i32| joined.extend(UnitId::from_stored(host).map(|host| (leader, host)));
            note(self.peek(cell));
            if let Some(Belief::OneOf(all)) = self.table.belief(cell.field) {
                all.keys().for_each(|values| note(values[0]));
            }
        }
        let is_host = |host: UnitId| host == unit || joined.contains(&(unit, host));
        let pairs = joined.iter().filter(|pair| is_host(pair.1));
        let mut all = SmallVec::new();
        for &(leader, host) in pairs {
            [leader, host]
                .into_iter()
                .filter(|&other| other != unit)
                .for_each(|other| all.push(other));
        }
        all
    }

    /// Whether a unit may be using a weapon. If the action names none of its own, any may be in use.
    pub(crate) fn may_use(&self, unit: UnitId, weapon: WeaponId) -> bool {
        let named = || self.header.weapons.iter().filter(|named| named.0 == unit);
        named().next().is_none() || named().any(|named| named.1 == Some(weapon))
    }

    /// The implemented special rules of everyone that takes part.
    pub(crate) fn rules_in_play(&self) -> Vec<RuleId> {
        let (muster, mut lines) = (self.muster, Vec::<&Rules>::new());
        for (unit, bears) in self.parties() {
            let own = &muster[unit];
            lines.extend([&own.rules, &muster[own.player].rules]);
            lines.extend(own.groups.iter().map(|group| &muster[group.kind].rules));
            if bears.overlaps(Bearing::SHOOTING | Bearing::FIGHTING) {
                let profiles = own.carried().flat_map(|family| &muster[family].profiles);
                let used = profiles.filter(|&&weapon| self.may_use(unit, weapon));
                lines.extend(used.map(|&weapon| &muster[weapon].profile.rules));
            }
        }
        lines
            .into_iter()
            .flat_map(|rules| &rules.held)
            .filter(|held| muster.rules[held.rule].body().is_live())
            .map(|held| held.id)
            .collect()
    }
}
