//! Dozer blade.

use provost_engine::Takes;

use crate::hook::Flag;
use crate::hook::{Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.dozer-blade",
    summary: "Difficult ground does not slow the vehicle.",
    source: "Horus Heresy, 3rd edition, Dozer blade (army-list data)",
    spellings: &["Dozer blade"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Flag(Flag::IgnoresDifficultGround)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn the_whole_move_is_kept() {
        check(
            "unit plough: bo, 1 rhino, Dozer blade\nturn 1 bo\nmove plough 12\nterrain: difficult\nmove carrier 11  # breach\nterrain: difficult",
        );
    }
}
