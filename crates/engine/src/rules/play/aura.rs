//! Who is with a unit, and whom an aura reaches.

use crate::Dispatcher;
use smallvec::SmallVec;

use super::Witness;
use super::conditions::Reading;
use crate::muster::{KindId, UnitId};
use crate::play::{Cx, Lack};
use crate::rule::log_rules;
use crate::rules::in_play::Held;
use crate::rules::tree::{Allegiance, Extent};
use crate::say;
use crate::schema::{Key, Shape};

/// The units that are near enough for their auras to count, where nothing else gives the distance.
pub static WITHIN: Key = Key::new("within", Shape::Units);

impl Dispatcher<'_, '_> {
    /// Whether one unit is near enough to another for a rule, where only `within:` can say.
    pub fn is_nearby(&mut self, other: UnitId, unit: UnitId, rule: Held) -> bool {
        let ask = WITHIN.by(rule.id).anywhere();
        if let Some((listed, _)) = self.cx.facts().get(ask) {
            return listed.iter().any(|value| value.unit() == Some(other));
        }
        // A simulation starts the action again with the answer.
        if self.cx.forks().ask_the_table(ask, other.stored()).is_err() {
            return false;
        }
        let unknown = |cx: &mut Cx| {
            cx.faults().hint(
                "list the units that are near enough after `within:`, or write `within: none`",
            );
            cx.forks().unstated(
                2,
                rule.id,
                say!(
                    "this hangs on whether {} is near enough to {} for {}",
                    other,
                    unit,
                    rule.printed
                ),
            )
        };
        self.cx.forks().once(("nearby", rule.variant(), unit), unknown) == 1
    }
}

impl Cx<'_> {
    /// Whether a unit had a living model of a kind when the action began. One that is destroyed
    /// counts as it was.
    pub(super) fn has_kind(&mut self, unit: UnitId, kind: KindId) -> bool {
        let listed = &self.muster[unit];
        if listed.groups.iter().all(|group| group.kind == kind) {
            return true;
        }
        let wounds = self.row_before(self.wounds(unit));
        (0..wounds.len()).any(|model| wounds[model] > 0 && listed.group(model).kind == kind)
            || wounds.iter().all(|&left| left == 0)
    }

    /// Whether [`Cx::fellows`] could give any. Unlike that, it opens no doubt.
    pub(super) fn may_have_fellows(&self, unit: UnitId, matters: impl Fn(UnitId) -> bool) -> bool {
        let joiners = &self.layout.joiners;
        joiners.iter().any(|joiner| joiner.0 == unit || matters(joiner.0))
            && (self.is_searching() && !self.is_complete()
                || self.companions(unit).into_iter().any(matters))
    }

    /// The others in a unit's band, of those that matter. A partial log may have left out that a
    /// leader joined or left.
    pub(super) fn fellows(
        &mut self,
        witness: &dyn Witness,
        unit: UnitId,
        matters: impl Fn(UnitId) -> bool,
    ) -> SmallVec<[UnitId; 3]> {
        let (muster, joiners) = (self.muster, &self.layout.joiners);
        if !self.may_have_fellows(unit, &matters) {
            return SmallVec::new();
        }
        let mut band = match self.companions(unit).into_iter().any(&matters) {
            true => witness.band(self, unit),
            false => SmallVec::new(),
        };
        band.retain(|member| *member != unit && matters(*member));
        if self.is_complete() || !self.is_searching() {
            return band;
        }
        let can_join = |unit: UnitId| joiners.iter().any(|joiner| joiner.0 == unit);
        let others: SmallVec<[UnitId; 8]> = match can_join(unit) {
            true => muster.units().collect(),
            false => joiners.iter().map(|joiner| joiner.0).collect(),
        };
        for other in others {
            if other == unit || muster[other].player != muster[unit].player || !matters(other) {
                continue;
            }
            let suppose = |cx: &mut Cx| {
                let is_supposed = cx.forks().may_suppose();
                if is_supposed {
                    let why = say!(
                        "this fits only if {} and {} had joined or parted, which the log doesn't say",
                        other,
                        unit
                    );
                    cx.faults().unchecked(Lack::Action, log_rules::FACTS, why);
                }
                usize::from(is_supposed)
            };
            let is_changed = match self.search.latitude.changes {
                0 => suppose(self),
                _ => self.forks().once(("joined", unit.min(other), unit.max(other)), suppose),
            };
            match band.iter().position(|&member| member == other) {
                _ if is_changed == 0 => {}
                Some(at) => drop(band.remove(at)),
                None => band.push(other),
            }
        }
        band
    }

    pub(super) fn is_of(&self, allegiance: Allegiance, source: UnitId, unit: UnitId) -> bool {
        let is_friend = self.muster[source].player == self.muster[unit].player;
        match allegiance {
            Allegiance::Friends => is_friend,
            Allegiance::OtherFriends => {
                is_friend && source != unit && !self.companions(source).contains(&unit)
            }
            Allegiance::Enemies => !is_friend,
            Allegiance::Everyone => true,
        }
    }

    pub(super) fn is_in_reach(&mut self, reading: &Reading, extent: Extent) -> bool {
        let (witness, source, unit) =
            (reading.situation.witness, reading.origin, reading.situation.own.unit);
        if extent == Extent::Army || source == unit {
            return true;
        }
        if self.is_heeding() {
            self.heed_reach(reading.held, extent);
        }
        let shown = self.in_layer(
            |layer| layer.is_witnessing = true,
            |cx| match extent {
                _ if !witness.is_on_the_table(cx, source) => Some(false),
                Extent::Combat => Some(witness.combat(cx, source).contains(&unit)),
                Extent::Within(_) if witness.band(cx, source).contains(&unit) => Some(true),
                Extent::Within(inches) => {
                    witness.is_within(cx, source, unit, inches.unwrap_or(reading.held.x))
                }
                Extent::Army | Extent::Table => Some(true),
            },
        );
        shown.unwrap_or_else(|| self.rules().is_nearby(source, unit, reading.held))
    }
}
