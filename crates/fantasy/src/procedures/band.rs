//! A unit together with the characters that have joined it.
//!
//! The unit that they joined is their *host*. It keeps what belongs to them all, such as their move
//! and their combat, and a character keeps its wounds and what it has done itself.

use provost_engine::{Cx, ModelId, UnitId};
use smallvec::SmallVec;

use crate::Fantasy;
use crate::vocabulary::Value;

pub type Band = SmallVec<[UnitId; 3]>;
pub type Kinds = SmallVec<[(ModelId, i32); 4]>;

impl Fantasy {
    /// The unit that a character has joined, or else the unit itself.
    #[inline]
    pub(crate) fn host(&self, cx: &mut Cx, unit: UnitId) -> UnitId {
        self[unit].joined.and_then(|cell| UnitId::from_stored(cx.get(cell))).unwrap_or(unit)
    }

    /// As [`Fantasy::host`], without opening any doubt.
    pub(crate) fn likely_host(&self, cx: &Cx, unit: UnitId) -> UnitId {
        self[unit].joined.and_then(|cell| UnitId::from_stored(cx.peek(cell))).unwrap_or(unit)
    }

    pub(crate) fn has_joined(&self, cx: &mut Cx, unit: UnitId) -> bool {
        self.host(cx, unit) != unit
    }

    /// The host and then its characters, with those that fell this turn.
    #[inline]
    pub(crate) fn band(&self, cx: &mut Cx, unit: UnitId) -> Band {
        let host = self.host(cx, unit);
        let mut band = Band::from_buf_and_len([host; 3], 1);
        if cx.may_be_led(host) {
            self.add_leaders(cx, &mut band);
        }
        band
    }

    #[inline(never)]
    fn add_leaders(&self, cx: &mut Cx, band: &mut Band) {
        let host = band[0];
        for &(other, cell) in cx.joiners() {
            if cx.may_hold(cell, host.stored()) && other != host && self.host(cx, other) == host {
                band.push(other);
            }
        }
    }

    /// The living characters that have joined a unit.
    pub(crate) fn leaders(&self, cx: &mut Cx, host: UnitId) -> Band {
        let mut band = self.band(cx, host);
        band.remove(0);
        band.retain(|leader| *leader != host && cx.alive(*leader) > 0);
        band
    }

    /// The living models of the whole band.
    pub(crate) fn everyone(&self, cx: &mut Cx, unit: UnitId) -> Vec<ModelId> {
        let band = self.band(cx, unit);
        let mut models = Vec::with_capacity(self[band[0]].size() + band.len());
        band.iter().for_each(|&member| self.add_living(cx, member, &mut models));
        models
    }

    pub(crate) fn models_left(&self, cx: &mut Cx, unit: UnitId) -> i32 {
        self.band(cx, unit).iter().map(|&member| cx.alive(member)).sum()
    }

    /// A model of each group in the band that has any left, and their number.
    pub(crate) fn kinds(&self, cx: &mut Cx, unit: UnitId) -> Kinds {
        let mut kinds = SmallVec::new();
        for &member in &self.band(cx, unit) {
            for (model, &count) in self[member].one_of_each().zip(&self.head_count(cx, member)) {
                if count > 0 {
                    kinds.push((model, count));
                }
            }
        }
        kinds
    }

    /// Whether any rule could give a value to the unit or to anyone who may be with it.
    #[inline]
    pub(crate) fn could_have(&self, cx: &Cx, unit: UnitId, value: Value) -> bool {
        cx.muster.could_change(value) && self.band_could_have(cx, unit, value)
    }

    fn band_could_have(&self, cx: &Cx, unit: UnitId, value: Value) -> bool {
        let could = |member: UnitId| cx.muster.could_change_for(member, None, value);
        could(unit)
            || (self[unit].joined.is_some() || cx.may_be_led(unit))
                && cx.companions(unit).into_iter().any(could)
    }
}
