//! Slow and Purposeful.

use provost_engine::Takes;

use crate::hook::Flag;
use crate::hook::{Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.slow-and-purposeful",
    summary: "The unit cannot pursue.",
    source: "Horus Heresy, 3rd edition, Slow and Purposeful (army-list data)",
    spellings: &["Slow and Purposeful"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Flag(Flag::NeverPursues)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_stays_put() {
        check(
            "unit slow: ada, 12 legionary, Slow and Purposeful
     state slow engaged tactical
     turn 1 ada
     resolve slow
       roll: 7
     fall-back tactical
       roll: 1
     pursue slow at tactical  # breach: heresy.slow-and-purposeful
       roll: 6",
        );
    }
}
