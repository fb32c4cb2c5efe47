//! Regeneration (X+).

use provost_engine::Takes;

use super::flaming_attacks;
use crate::core_rules::RULEBOOK;
use crate::hook::{Blow, Effect, Fires, Held, Hook, Rule, as_printed};
use crate::profile::has;

pub static RULE: Rule = Rule {
    id: "fantasy.regeneration",
    summary: "A ward of X+ that flaming attacks ignore.",
    source: RULEBOOK,
    spellings: &["Regenerate"],
    takes: Takes::NumberOr(4),
    revisions: &[as_printed(&[Hook::Defence(regenerate)])],
};

fn regenerate(rule: &Held, blow: &Blow) -> Fires<Effect> {
    match has(blow.rules, &flaming_attacks::RULE) {
        true => Err("the attack is flaming"),
        false if rule.x == 0 => Err("it has no score"),
        false => Ok(Effect::Ward(rule.x)),
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::breath;

    #[test]
    fn fire_stops_it() {
        breath("S 3", "Regeneration (5+)", "wound: 4 4 1\nward: 5 4\n=> them lost 1");
        breath("S 3, Flaming Attacks", "Regeneration (5+)", "wound: 4 4 1\n=> them lost 2");
    }
}
