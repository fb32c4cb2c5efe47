//! Battle Standard.

use provost_engine::Takes;

use crate::core_rules::RULEBOOK;
use crate::hook::{Bonus, Clash, Fires, Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.battle-standard",
    summary: "A side with the battle standard adds 1 to its combat result, besides other standards.",
    source: RULEBOOK,
    spellings: &["Battle Standard Bearer", "BSB"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::CombatResult(fly)])],
};

fn fly(_: &Held, _: &Clash) -> Fires<Bonus> {
    Ok(Bonus { name: "the battle standard", points: 1 })
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_adds_to_a_standard() {
        check(
            "unit one: ada, 1 orc, Standard, Battle Standard
             state one engaged bulls
             resolve one
               => one total 2",
        );
    }
}
