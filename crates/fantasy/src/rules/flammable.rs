//! Flammable.

use provost_engine::Takes;

use super::flaming_attacks;
use crate::core_rules::RULEBOOK;
use crate::hook::{Blow, Effect, Fires, Held, Hook, Rule, as_printed};
use crate::profile::has;

pub static RULE: Rule = Rule {
    id: "fantasy.flammable",
    summary: "Flaming attacks may re-roll failed wound rolls against the model.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Defence(kindle)])],
};

fn kindle(_: &Held, blow: &Blow) -> Fires<Effect> {
    if has(blow.rules, &flaming_attacks::RULE) {
        Ok(Effect::RerollWounds)
    } else {
        Err("the attack isn't flaming")
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::breath;

    #[test]
    fn fire_rerolls_failures() {
        breath("S 3, Flaming Attacks", "Flammable", "wound: 1>4 2>3 5\n=> them lost 2");
    }
}
