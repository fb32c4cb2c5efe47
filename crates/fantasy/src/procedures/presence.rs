//! The general, the battle standard, and how far their presence reaches.

use provost_engine::geometry::Answer;
use provost_engine::{Cx, Held, Inches, ModelId, UnitId, WITHIN, say};

use crate::Fantasy;
use crate::core_rules::LEADERSHIP;
use crate::keys::{self, GENERAL, NEAR};
use crate::positions::{NEARBY, footings};
use crate::profile::Model;

/// What a model's presence does for its friends.
#[derive(Clone, Copy)]
pub enum Presence {
    Steadying,
    Inspiring,
}

/// The inches within which a general lends its Leadership, before any rule.
pub const GENERALS_REACH: i32 = 12;

/// From this Line of Sight value a model's presence reaches 6" farther.
pub const TOWERING: i32 = 4;

impl Model {
    /// `least` is the reach of a rule that it has been given in play.
    pub fn reach(&self, presence: Presence, least: i32) -> i32 {
        self.presence[presence as usize].max(least) + if self.height >= TOWERING { 6 } else { 0 }
    }
}

/// Whether the positions put two units within a distance.
pub fn measured(cx: &mut Cx, units: [UnitId; 2], inches: i32) -> Option<bool> {
    let [ours, theirs] = footings(cx, units, LEADERSHIP)?;
    let answer = cx.at_most(ours.gap(&theirs), Inches::whole(inches));
    (answer != Answer::Borderline).then_some(answer == Answer::Yes)
}

impl Fantasy {
    /// Whether a unit is within the summed reach of a rule's bearer.
    pub(crate) fn is_in_presence(
        &self,
        cx: &mut Cx,
        [bearer, unit]: [UnitId; 2],
        presence: Presence,
        rule: Held,
    ) -> bool {
        let reaches =
            self[bearer].one_of_each().filter(|&model| self[model].presence[presence as usize] > 0);
        let reach = reaches.map(|model| self[model].reach(presence, rule.x)).max();
        let reach = reach.unwrap_or_else(|| self[bearer].model(0).reach(presence, rule.x));
        self.is_near(cx, bearer, unit, reach)
            .unwrap_or_else(|| cx.rules().is_nearby(bearer, unit, rule))
    }

    /// A unit that nothing shows to be near is taken not to be. `None` leaves it to `within:`.
    pub(crate) fn is_near(
        &self,
        cx: &mut Cx,
        bearer: UnitId,
        unit: UnitId,
        inches: i32,
    ) -> Option<bool> {
        // A character is as near as the unit that it is in.
        let (one, other) = (self.host(cx, bearer), self.host(cx, unit));
        if one == other {
            return Some(true);
        } else if let Some(is_near) = measured(cx, [one, other], inches) {
            return Some(is_near);
        } else if cx.facts().mentions(&WITHIN)
            && keys::units(cx, &WITHIN, LEADERSHIP).contains(&one)
        {
            return Some(true);
        }
        let is_general = cx.facts().number(GENERAL.by(LEADERSHIP).about(other, true)) == Some(1)
            && self.general(other).is_some_and(|general| general.unit == bearer);
        if cx.facts().mentions(&WITHIN) {
            return None;
        } else if is_general
            || Inches::whole(inches) >= NEARBY && keys::units(cx, &NEAR, LEADERSHIP).contains(&one)
        {
            return Some(true);
        }
        let suppose = |cx: &mut Cx| {
            let why = say!("this fits only if {} was near {}: say so with `within:`", one, other);
            cx.forks().suppose(2, LEADERSHIP, why)
        };
        Some(cx.forks().once(("near", one, other), suppose) == 1)
    }

    /// Whether `general:`, `within:` or the positions put a unit within reach of its living general.
    pub(crate) fn is_near_general(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        general: ModelId,
        is_actor: bool,
    ) -> bool {
        if cx.wounds_of(general) == 0 {
            return false;
        }
        let (host, reach) =
            (self.host(cx, general.unit), self[general].reach(Presence::Inspiring, 0));
        let listed = keys::units(cx, &WITHIN, LEADERSHIP);
        let is_listed = listed.contains(&general.unit) || listed.contains(&host);
        let stated = cx.facts().number(GENERAL.by(LEADERSHIP).about(unit, is_actor));
        if let Some(is_near) = stated.map(|stated| stated == 1).or(is_listed.then_some(true)) {
            return is_near && (host == unit || measured(cx, [host, unit], reach) != Some(false));
        }
        let why = say!("this fits only if {} was near its general", unit);
        let unstated = |cx: &mut Cx| match cx.is_complete() {
            // A unit needn't use its general's Leadership, and the log doesn't say whether it did.
            true if host != unit && measured(cx, [host, unit], reach) == Some(true) => {
                cx.forks().option(2)
            }
            true => 0,
            false => cx.forks().suppose(2, LEADERSHIP, why),
        };
        (cx.is_searching() || !cx.is_complete())
            && cx.forks().once(("general", unit), unstated) == 1
    }

    fn in_army(&self, unit: UnitId, is_it: fn(&Model) -> bool) -> Option<ModelId> {
        let mut friends = self.regiments.iter().filter(|other| other.player == self[unit].player);
        friends.find_map(|friend| friend.first_with(is_it))
    }

    /// The general of a unit's army, living or dead.
    pub(crate) fn general(&self, unit: UnitId) -> Option<ModelId> {
        self.in_army(unit, |model| model.is_general)
    }

    /// The living bearer of its army's battle standard.
    pub(crate) fn battle_standard(&self, cx: &mut Cx, unit: UnitId) -> Option<ModelId> {
        self.in_army(unit, |model| model.has_battle_standard)
            .filter(|&bearer| cx.wounds_of(bearer) > 0 && self.away(cx, bearer.unit).is_none())
    }
}
