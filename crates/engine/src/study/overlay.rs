//! A file's changes, laid over a log's own rules.

use provost_log::Log;

use super::switches::Part;
use crate::replay::rules_met;
use crate::ruleset::{ADD, Change, REMOVE, Ruleset};

/// The rules whose revisions a file picks, and the settings that it sets. A ruleset can't tell
/// these from its base's.
#[derive(Clone, Debug, Default)]
pub struct Picked {
    pub revisions: Vec<&'static str>,
    pub settings: Vec<&'static str>,
}

/// A log's `own` rules, with whatever a file names as that file has it.
pub fn overlay(log: &Log, own: &Ruleset, file: &Ruleset, picked: &Picked) -> Ruleset {
    let mut laid = own.clone();
    if own.house.is_empty() {
        laid.house = file.house.clone();
    }
    // Removals are applied first, so the log's own addition would undo the file's removal.
    let undoes = |kept: &Change, change: &Change| {
        change.stat == REMOVE && kept.is_of(&Change { stat: ADD.to_owned(), ..change.clone() })
    };
    laid.changes.retain(|kept| !file.changes.iter().any(|change| undoes(kept, change)));
    let rules = file.house.rules().map(|rule| rule.id).chain(picked.revisions.iter().copied());
    (rules.map(Part::Revision))
        .chain(picked.settings.iter().copied().map(Part::Setting))
        .chain(file.changes.iter().cloned().map(Part::Profile))
        .chain(file.ignored.iter().cloned().map(Part::Ignored))
        .for_each(|part| part.copy(file, &mut laid));

    // A sealed game knows only the rules that it meets, and the file may bring in others.
    let may_bring = !file.house.is_empty() || file.changes.iter().any(|change| change.stat == ADD);
    if own.is_closed() && may_bring {
        let (met, open) = (rules_met(log, own), laid.opened());
        for id in rules_met(log, &open) {
            if !met.contains(&id) && laid.revision_name(id).is_none() {
                laid.pick(id, open.revision_name(id));
            }
        }
    }
    laid
}
