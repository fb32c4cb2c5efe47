//! Poisoned Attacks.

use provost_engine::Takes;

use crate::hook::{Blow, Effect, Fires, Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.poisoned-attacks",
    summary: "A natural 6 to hit wounds without a roll.",
    source: "Warhammer Armies Project names it; the effect is that of Warhammer's 8th edition (inferred)",
    spellings: &["Poisoned", "Poison", "Poisoned Attack"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Attack(poison)])],
};

fn poison(_: &Held, blow: &Blow) -> Fires<Effect> {
    if blow.is_physical { Ok(Effect::SixesWound) } else { Err("there is no roll to hit") }
}

#[cfg(test)]
mod tests {
    use crate::bench::melee;

    #[test]
    fn a_six_wounds() {
        melee("Poisoned Attacks", "Sv -", "hit: 6 4 1\nwound: 1\n=> them lost 1");
    }
}
