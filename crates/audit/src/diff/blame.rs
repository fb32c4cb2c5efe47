//! Which of the changes between two rulesets make one action differ.

use provost_engine::Ruleset;
use provost_engine::study::{self, Class, Shift, Single, Switch};

use super::Blame;
use crate::Game;

impl Game {
    /// The changes that alone make the action differ, or failing that, those that it can't do
    /// without. With them comes the action under the blamed changes and no others.
    pub(super) fn blame(
        &self,
        to: &Ruleset,
        singles: &[Single],
        shift: &Shift,
    ) -> (Vec<Blame>, Option<Shift>) {
        let (from, line, least) = (&self.ruleset, shift.old.line, shift.class.min(Class::Outcome));
        let mut enough: Vec<(&Single, &Shift)> = Vec::new();
        for single in singles {
            let shifts = single.effect.iter().flat_map(|effect| &effect.shifts);
            let own = shifts.filter(|own| own.old.line == line && own.class >= least);
            enough.extend(own.map(|own| (single, own)));
        }
        enough.sort_by_key(|(_, own)| own.class != shift.class);
        if let Some((_, first)) = enough.first() {
            let guilty = enough.iter().flat_map(|(single, own)| with_what_it_brings(single, own));
            return (blames(guilty), Some((*first).clone()));
        }
        // Changes are undone for as long as the action still differs, many at a time where they can be.
        let live: Vec<&Single> = singles.iter().filter(|single| single.rules.is_some()).collect();
        let (mut bare, mut shown, mut needed) = (to.clone(), None, Vec::new());
        let mut groups = Vec::from_iter(live.chunks(live.len().div_ceil(2).max(1)).rev());
        while let Some(group) = groups.pop() {
            let without =
                group.iter().fold(bare.clone(), |rules, own| own.switch.thrown(&rules, from));
            let left = study::shift(self.counted_log(), from, &without, line).ok().flatten();
            match (left.filter(|own| own.class >= least), group) {
                (Some(left), _) => (bare, shown) = (without, Some(left)),
                (None, [only]) => needed.push(only),
                (None, _) => groups.extend(group.chunks(group.len().div_ceil(2)).rev()),
            }
        }
        (blames(needed.into_iter().flat_map(|single| with_what_it_brings(single, shift))), shown)
    }
}

/// Of the rules that a change puts in play, only those with a step in the action.
fn with_what_it_brings<'a>(
    single: &'a Single,
    shift: &'a Shift,
) -> impl Iterator<Item = &'a Switch> {
    let has_a_step = |rule: &&Switch| shift.new.entries.iter().any(|entry| entry.rule == rule.name);
    [&single.switch].into_iter().chain(single.brings.iter().filter(has_a_step))
}

fn blames<'a>(guilty: impl Iterator<Item = &'a Switch>) -> Vec<Blame> {
    let mut all = Vec::new();
    for Switch { name, was, now, .. } in guilty {
        let blame = Blame { name: name.clone(), change: Some((was.clone(), now.clone())) };
        all.extend((!all.contains(&blame)).then_some(blame));
    }
    all
}
