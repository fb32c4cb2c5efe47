//! Flaming Attacks.

use provost_engine::Takes;

use super::{fear, flammable};
use crate::core_rules::RULEBOOK;
use crate::hook::{Blow, Bonus, Clash, Effect, Fires, Held, Hook, Rule, as_printed};
use crate::profile::Model;
use crate::troop::Troop;

pub static RULE: Rule = Rule {
    id: "fantasy.flaming-attacks",
    summary: "Beasts, cavalry and Flammable models fear the attacker, and panic from its fire at -1.",
    source: RULEBOOK,
    spellings: &["Flaming", "Flaming Attack", "Fire"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Attack(frighten), Hook::CombatResult(cause_fear)])],
};

pub fn frightens(model: &Model) -> bool {
    matches!(model.troop, Troop::WarBeast | Troop::Cavalry) || model.has(&flammable::RULE)
}

fn frighten(_: &Held, blow: &Blow) -> Fires<Effect> {
    if frightens(blow.victim) { Ok(Effect::Frighten) } else { Err("the target doesn't fear fire") }
}

fn cause_fear(_: &Held, clash: &Clash) -> Fires<Bonus> {
    fear::bonus(clash, |enemy| frightens(enemy) && !fear::is_fearless(enemy))
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn horses_panic_at_minus_one() {
        check(
            "weapon fire: S 4, Breath Weapon, Flaming Attacks
             model rider: Cavalry, M 8, T 3, W 1, Ld 7
             unit worm: ada, 1 dragon with fire
             unit horse: bo, 4 rider
             breathe worm at horse with fire
               covered: 1
               wound: 3
             check horse panic
               roll: 3 4
               => horse fleeing",
        );
    }
}
