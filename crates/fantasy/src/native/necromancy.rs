//! Which wizards keep the dead on their feet.

use provost_engine::{Cx, Muster, Rules, UnitId};

use crate::Fantasy;

/// The starts of the words that name that lore, and the words that name none.
const NAMES: &[&str] = &["necro", "vampir", "undea"];
const FILLERS: &[&str] =
    &["", "level", "lvl", "lv", "l", "st", "nd", "rd", "th", "wizard", "lore", "of", "the"];

/// A wizard whose lines name no lore is taken to have that one.
pub fn is_necromancer(muster: &Muster, lines: [&Rules; 2]) -> bool {
    let held = || lines.iter().flat_map(|line| line.held());
    let lores = held().filter(|held| matches!(held.id, "fantasy.wizard" | "fantasy.loremaster"));
    let mut words =
        lores.flat_map(|held| muster.name(held.text).split(|letter: char| !letter.is_alphabetic()));
    held().any(|held| held.id == "fantasy.lore-of-necromancy")
        || held().any(|held| held.id == "fantasy.wizard")
            && (words.clone().all(|word| FILLERS.contains(&word))
                || words.any(|word| NAMES.iter().any(|name| word.starts_with(name))))
}

impl Fantasy {
    /// Whether a necromancer lives in any of these units.
    pub(crate) fn has_necromancer(
        &self,
        cx: &mut Cx,
        units: impl IntoIterator<Item = UnitId>,
    ) -> bool {
        units.into_iter().any(|unit| {
            self[unit].first_with(|model| model.is_necromancer).is_some()
                && self.living(cx, unit).into_iter().any(|model| self[model].is_necromancer)
        })
    }
}
