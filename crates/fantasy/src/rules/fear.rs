//! Fear.

use provost_engine::Takes;

use super::terror;
use crate::core_rules::RULEBOOK;
use crate::hook::{Bonus, Clash, Fires, Held, Hook, Rule, as_printed};
use crate::profile::Model;

pub static RULE: Rule = Rule {
    id: "fantasy.fear",
    summary: "Adds 1 to the combat result against enemies that cause none, or 2 at double their Unit Strength.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::CombatResult(cause_fear)])],
};

pub fn is_fearless(model: &Model) -> bool {
    model.has(&RULE) || model.has(&terror::RULE)
}

/// The bonus against a side in which some unit is `afraid`.
pub fn bonus(clash: &Clash, afraid: fn(&Model) -> bool) -> Fires<Bonus> {
    if !clash.enemies.iter().any(|it| afraid(it)) {
        return Err("no enemy is afraid");
    }
    Ok(Bonus { name: "fear", points: 1 + i32::from(clash.strength >= 2 * clash.enemy_strength) })
}

fn cause_fear(_: &Held, clash: &Clash) -> Fires<Bonus> {
    bonus(clash, |enemy| !is_fearless(enemy))
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn double_the_strength_doubles_it() {
        check(
            "unit few: ada, 3 orc
             state few engaged bulls
             resolve bulls
               => bulls total 3",
        );
        check(
            "unit few: ada, 4 orc
             state few engaged bulls
             resolve bulls
               => bulls total 2",
        );
    }
}
