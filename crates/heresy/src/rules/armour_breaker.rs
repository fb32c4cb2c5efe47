//! Armour-breaker (X).

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Piercing, Rule, as_printed};
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.armour-breaker",
    summary: "Each penetrating hit rolls another die, and has +1 Damage on X or more.",
    source: "Horus Heresy, 3rd edition, Armour-breaker (X) (army-list data)",
    spellings: &["Armour-breaker"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Penetration(breaks)])],
};

fn breaks(rule: &Held, _: &mut Scene) -> Fires<Piercing> {
    Ok(Piercing { breaks_on: Some(rule.x.clamp(2, 7) as u8), ..Piercing::default() })
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn only_penetrating_hits_roll() {
        let gun = "R 24, FP 2, RS 8, AP 2, D 1, Armour-breaker (5+)";
        shot(
            gun,
            "",
            "carrier",
            "facing: front\nhit: 3 3 3 1\npen: 6 5 4\nbreak: 5 4\nglance: 1\n=> carrier took 3",
        );
    }
}
