//! Which units and models a log names, and where.

use provost_log::Kind;

use crate::game::Timing;
use crate::lexicon::Lexicon;
use crate::muster::{Muster, UnitId};

#[derive(Debug)]
pub(crate) struct Cast {
    /// For each model, a number that it shares with the models that nothing tells it from.
    kin: Vec<Vec<usize>>,
    /// The last line on which an action names each unit.
    last_named: Vec<u32>,
}

impl Cast {
    /// A cast in which no model is named.
    pub fn unnamed(muster: &Muster) -> Cast {
        let kin = muster.units().map(|unit| muster[unit].models.clone()).collect();
        Cast { kin, last_named: vec![0; muster.units().len()] }
    }

    pub fn read(lexicon: &Lexicon, muster: &Muster, timing: fn(&str) -> Timing) -> Cast {
        let mut cast = Cast::unnamed(muster);
        let in_play = |kind: Kind| matches!(kind, Kind::Action | Kind::Detail | Kind::Outcome);
        for event in lexicon.log.events().filter(|event| in_play(event.kind)) {
            // The fallen may still react, so a reaction doesn't show that a unit survived.
            let verb = event.words.first().map_or("", |&word| lexicon.folded(word));
            let acts = event.kind == Kind::Action && timing(verb) != Timing::Reaction;
            for (unit, model) in event.words.iter().filter_map(|&it| lexicon.piece(it, muster)) {
                if acts {
                    cast.last_named[unit.index()] = event.line;
                }
                if let Some(index) = model.filter(|&index| index < muster[unit].size()) {
                    cast.kin[unit.index()][index] = muster[unit].groups.len() + index;
                }
            }
        }
        cast
    }

    pub fn kin(&self, unit: UnitId) -> &[usize] {
        &self.kin[unit.index()]
    }

    pub fn named_after(&self, unit: UnitId, line: u32) -> bool {
        self.last_named[unit.index()] > line
    }
}
