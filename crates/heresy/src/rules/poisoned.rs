//! Poisoned (X).

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Rule, Then, Trigger, as_printed};
use crate::model::Is;
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.poisoned",
    summary: "A wound die of X or more wounds whatever the Toughness; against a walker or automaton, only a 6 does.",
    source: "Horus Heresy, 3rd edition, Poisoned (X) (full text)",
    spellings: &["Poisoned", "Poison"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::WoundTest(poison)])],
};

fn poison(rule: &Held, scene: &mut Scene) -> Fires<Trigger> {
    let resists = scene.target_is(Is::WALKER.or(Is::AUTOMATA));
    Ok(Trigger::at_least(if resists { rule.x.max(6) } else { rule.x }, Then::Wounds))
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn the_better_of_poison_and_strength_counts() {
        shot(
            "R 18, FP 1, RS 1, AP 2, D 1, Poison (3+)",
            "",
            "guard",
            "hit: 3 3\nwound: 3 2\nsave: 1\n=> guard took 1",
        );
        shot(
            "R 18, FP 1, RS 6, AP 3, D 1, Poisoned (5+)",
            "",
            "tactical",
            "hit: 3 3\nwound: 2 1\n=> tactical lost 1",
        );
    }

    #[test]
    fn a_walker_needs_a_six_and_a_vehicle_is_immune() {
        let gun = "R 18, FP 1, RS 2, AP 2, D 1, Poisoned (2+)";
        shot(
            gun,
            "unit ancient: bo, 1 dreadnought",
            "ancient",
            "hit: 3 3\nwound: 6 5\nsave: 1\n=> ancient took 1",
        );
        shot(gun, "", "carrier", "hit: 3 3\npen: 6 6\n=> nothing");
    }

    #[test]
    fn a_count_is_enough() {
        shot(
            "R 18, FP 1, RS 3, AP 3, D 1, Poisoned (3+)",
            "",
            "tactical",
            "hit: 2 of 2\nwound: 2 of 2\n=> tactical lost 2",
        );
    }
}
