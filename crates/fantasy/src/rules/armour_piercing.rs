//! Armour Piercing (X).

use provost_engine::Takes;

use crate::core_rules::RULEBOOK;
use crate::hook::{Blow, Effect, Fires, Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.armour-piercing",
    summary: "Armour saves are X worse, on top of Strength.",
    source: RULEBOOK,
    spellings: &["Armor Piercing"],
    takes: Takes::NumberOr(1),
    revisions: &[as_printed(&[Hook::Attack(pierce)])],
};

fn pierce(rule: &Held, _: &Blow) -> Fires<Effect> {
    Ok(Effect::Pierce(rule.x))
}

#[cfg(test)]
mod tests {
    use crate::bench::breath;

    #[test]
    fn it_adds_to_the_strength_modifier() {
        breath("S 4, Armour Piercing (2)", "Sv 2+", "wound: 3 3 3\nsave: 5 4 3\n=> them lost 2");
    }
}
