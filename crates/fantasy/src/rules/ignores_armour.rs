//! Ignores Armour Saves.

use provost_engine::Takes;

use crate::core_rules::RULEBOOK;
use crate::hook::{Blow, Effect, Fires, Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.ignores-armour",
    summary: "No armour save is taken; wards still are.",
    source: RULEBOOK,
    spellings: &[
        "Ignores Armour Saves",
        "Ignores Armour Save",
        "No Armour Save",
        "No Armour Saves",
        "Ignores Armor Saves",
    ],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Attack(ignore)])],
};

fn ignore(_: &Held, _: &Blow) -> Fires<Effect> {
    Ok(Effect::NoArmour)
}

#[cfg(test)]
mod tests {
    use crate::bench::breath;

    #[test]
    fn only_the_ward_is_left() {
        breath("S 2, No Armour Save", "Sv 2+, Ward 5+", "wound: 5 6 4\nward: 5 4\n=> them lost 1");
    }
}
