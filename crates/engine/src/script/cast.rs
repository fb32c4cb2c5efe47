//! Which models the log has named so far. Until it is named, a model is as good as its like.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use crate::muster::{ModelId, Muster, UnitId};

/// For each model that is named, the place in the order of play of the first action to name it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cast(BTreeMap<ModelId, u32>);

impl Cast {
    /// Notes a naming, and says whether it is the first.
    pub fn name(&mut self, model: ModelId, order: u32) -> bool {
        let is_first = !self.0.contains_key(&model);
        self.0.entry(model).or_insert(order);
        is_first
    }

    /// For each model of a unit, a number that it shares with those that no action up to `order`
    /// has told it from.
    pub fn kin(&self, muster: &Muster, unit: UnitId, order: u32) -> SmallVec<[usize; 32]> {
        let mut kin = SmallVec::from_slice(&muster[unit].models);
        let models = ModelId { unit, index: 0 }..=ModelId { unit, index: usize::MAX };
        for (model, _) in self.0.range(models).filter(|&(_, &first)| first <= order) {
            kin[model.index] = muster[unit].groups.len() + model.index;
        }
        kin
    }
}
