//! Invulnerable Save (X+).

use provost_engine::Takes;

use crate::core_rules::RULEBOOK;
use crate::hook::{Blow, Effect, Fires, Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.invulnerable-save",
    summary: "A ward of X+ that adds to the model's others, as far as 4+.",
    source: RULEBOOK,
    spellings: &["Invulnerable"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Defence(add)])],
};

fn add(rule: &Held, _: &Blow) -> Fires<Effect> {
    if rule.x > 0 { Ok(Effect::Ward(rule.x)) } else { Err("it has no score") }
}

#[cfg(test)]
mod tests {
    use crate::bench::breath;

    #[test]
    fn wards_add_up_to_four() {
        breath(
            "S 3",
            "Ward 6+, Invulnerable Save (6+), Regeneration (5+)",
            "wound: 4 4 1\nward: 4 3\n=> them lost 1",
        );
    }
}
