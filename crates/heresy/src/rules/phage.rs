//! Phage (X).

use provost_engine::Takes;

use crate::hook::{Held, Hook, Rule, as_printed};
use crate::model::withered;

pub static RULE: Rule = Rule {
    id: "heresy.phage",
    summary: "After an attack with an unsaved wound, the survivors have 1 less of the characteristic X for the battle, once.",
    source: "Horus Heresy, 3rd edition, Phage (X) (fan transcription)",
    spellings: &["Phage"],
    takes: Takes::Words(STATS),
    revisions: &[as_printed(&[Hook::Withers(stats)])],
};

const STATS: &[(&str, i32)] = &[
    ("t", withered::TOUGHNESS),
    ("s", withered::STRENGTH),
    ("i", withered::INITIATIVE),
    ("m", withered::MOVEMENT),
];

fn stats(rule: &Held) -> i32 {
    rule.x
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn it_needs_an_unsaved_wound_and_then_lasts() {
        let (gun, other) = (
            "R 18, FP 1, RS 4, AP 5, D 1, Phage (T & M)",
            "unit other: ada, 1 legionary with bolter",
        );
        let next = "shoot other at tactical with bolter\nhit: 3 1\nwound: 3";
        shot(
            gun,
            other,
            "tactical",
            &format!("hit: 3 1\nwound: 4\nsave: 1\n{next}\nsave: 1\n=> tactical left 8"),
        );
        shot(
            gun,
            other,
            "tactical",
            &format!("hit: 3 1\nwound: 4\nsave: 3\n{next}\n=> tactical left 10"),
        );
        shot(
            gun,
            "",
            "tactical",
            "hit: 3 1\nwound: 4\nsave: 1\nturn 2 bo\nmove tactical 7  # breach",
        );
    }
}
