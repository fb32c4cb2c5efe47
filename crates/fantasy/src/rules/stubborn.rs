//! Stubborn.

use provost_engine::Takes;

use crate::core_rules::RULEBOOK;
use crate::hook::{Hook, Nerve, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.stubborn",
    summary: "The unit is always steadfast.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Nerve(Nerve::Steadfast)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_ignores_the_margin() {
        check(
            "unit few: ada, 3 orc, Stubborn
             state few engaged bulls
             turn 2 ada
             check few break
               roll: 3 4
               => few not fleeing",
        );
    }
}
