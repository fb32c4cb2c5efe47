//! Swarms under templates.

use provost_engine::Takes;

use crate::core_rules::RULEBOOK;
use crate::hook::{Amount, Blow, Effect, Fires, Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.swarm",
    summary: "A template deals Multiple Wounds (D6) to a swarm.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Defence(engulf)])],
};

fn engulf(_: &Held, blow: &Blow) -> Fires<Effect> {
    if blow.is_template {
        Ok(Effect::Multiply(Amount::D6))
    } else {
        Err("the attack is no template")
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn a_template_engulfs_a_base() {
        check(
            "model rats: Swarm, T 2, W 5
             unit tide: bo, 3 rats
             breathe drake at tide with flame
               covered: 2
               wound: 2 2
               damage: 6 2
               => tide took 7, tide lost 1",
        );
    }
}
