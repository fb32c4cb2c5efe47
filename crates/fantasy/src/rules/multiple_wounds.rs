//! Multiple Wounds (X).

use crate::core_rules::RULEBOOK;
use crate::hook::{Amount, Blow, Effect, Fires, Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.multiple-wounds",
    summary: "Each unsaved wound becomes X, but no more than one model's Wounds.",
    source: RULEBOOK,
    spellings: &[],
    takes: Amount::IN_BRACKETS,
    revisions: &[as_printed(&[Hook::Attack(multiply)])],
};

fn multiply(rule: &Held, _: &Blow) -> Fires<Effect> {
    Ok(Effect::Multiply(Amount(rule.x)))
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_is_capped_at_one_model() {
        check(
            "weapon bile: S 4, Breath Weapon, Multiple Wounds (D6)
             unit worm: ada, 1 dragon with bile
             breathe worm at bulls with bile
               covered: 2
               wound: 4 4
               damage: 6 1
               => bulls took 4, bulls lost 1",
        );
    }
}
