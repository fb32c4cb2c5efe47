//! Shred (X).

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Rule, Then, Trigger, as_printed};
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.shred",
    summary: "A wound from a natural X or more has +1 Damage.",
    source: "Horus Heresy, 3rd edition, Shred (X) (fan transcription)",
    spellings: &["Shred"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::WoundTest(shred)])],
};

fn shred(rule: &Held, _: &mut Scene) -> Fires<Trigger> {
    Ok(Trigger::at_least(rule.x, Then::ExtraDamage))
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn the_plain_wounds_come_first() {
        let details = "hit: 3 3\nwound: 6 4\nsave: 1\nsave shred: 1\n=> guard took 2, guard lost 1";
        shot("R 24, FP 1, RS 5, AP 5, D 1, Shred(5+)", "", "guard", details);
    }

    #[test]
    fn a_penetration_roll_is_no_wound_test() {
        shot(
            "R 24, FP 1, RS 8, AP 5, D 1, Shred (5+)",
            "",
            "carrier",
            "hit: 3 1\npen: 6\n=> carrier took 1",
        );
    }
}
