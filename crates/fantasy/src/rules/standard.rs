//! Standard.

use provost_engine::Takes;

use crate::core_rules::RULEBOOK;
use crate::hook::{Bonus, Clash, Fires, Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.standard",
    summary: "A side with a standard adds 1 to its combat result.",
    source: RULEBOOK,
    spellings: &["Standard Bearer"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::CombatResult(fly)])],
};

fn fly(_: &Held, _: &Clash) -> Fires<Bonus> {
    Ok(Bonus { name: "a standard", points: 1 })
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn two_standards_count_once() {
        check(
            "unit one: ada, 1 orc, Standard
             unit two: ada, 1 orc, Standard
             state one engaged bulls, two engaged bulls
             resolve one
               => one total 1",
        );
    }
}
