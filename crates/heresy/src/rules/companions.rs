//! Companions.

use provost_engine::Takes;

use crate::hook::Flag;
use crate::hook::{Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.companions",
    summary: "Precision wounds from shooting cannot go to a commander who has joined the unit.",
    source: "Horus Heresy, 3rd edition, Companions (army-list data)",
    spellings: &["Companions"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Flag(Flag::ShieldsCommanders)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn the_commander_cannot_be_picked_out() {
        let led = "unit lord: bo, 1 centurion\nunit escort: bo, 5 legionary, Companions\nstate lord joined escort";
        let dice = "hit: 6 1\nwound precision: 4\nallocate precision: lord\nsave precision: 2";
        shot(
            "R 48, FP 1, RS 5, AP 4, D 1, Precision (5+)",
            led,
            "escort # breach: heresy.companions",
            dice,
        );
    }
}
