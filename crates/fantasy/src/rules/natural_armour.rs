//! Natural Armour (X+).

use provost_engine::Takes;

use crate::core_rules::RULEBOOK;
use crate::hook::{Blow, Effect, Fires, Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.natural-armour",
    summary: "Armour of X+ that adds to the model's Sv.",
    source: RULEBOOK,
    spellings: &["Natural Armor", "Scaly Skin"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Defence(add)])],
};

fn add(rule: &Held, _: &Blow) -> Fires<Effect> {
    if rule.x > 0 { Ok(Effect::Armour(rule.x)) } else { Err("it has no score") }
}

#[cfg(test)]
mod tests {
    use crate::bench::breath;

    #[test]
    fn six_and_five_make_four() {
        breath("S 3", "Sv 6+, Natural Armour (5+)", "wound: 4 4 1\nsave: 4 3\n=> them lost 1");
    }
}
