//! Light Transport.

use provost_engine::Takes;

use crate::hook::Flag;
use crate::hook::{Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.light-transport",
    summary: "The transport carries no Bulky model.",
    source: "Horus Heresy, 3rd edition, Light Transport (army-list data)",
    spellings: &["Light Transport"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Flag(Flag::CarriesNothingBulky)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn one_bulky_model_is_too_many() {
        check(
            "unit small: bo, 1 rhino, Light Transport\nunit big: bo, 1 terminator, Bulky (2)\nturn 1 bo\nembark big in small  # breach: heresy.light-transport",
        );
    }
}
