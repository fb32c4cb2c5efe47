//! Breaching (X).

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Rule, Then, Trigger, as_printed};
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.breaching",
    summary: "A wound from a natural X or more has AP 2.",
    source: "Horus Heresy, 3rd edition, Breaching (X) (full text)",
    spellings: &["Breaching"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::WoundTest(breach)])],
};

fn breach(rule: &Held, _: &mut Scene) -> Fires<Trigger> {
    Ok(Trigger::at_least(rule.x, Then::Ap(2)))
}

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    #[test]
    fn a_breaching_wound_allows_no_armour_save() {
        check(
            "weapon plasma: R 24, FP 2, RS 6, AP 4, D 1, Breaching (6+)
     unit support: ada, 3 legionary with plasma
     shoot support at tactical with plasma
       hit: 6 5 4 3 2 1
       wound: 6 4 3 1
       save: 5 2
       => tactical lost 2",
        );
    }

    #[test]
    fn the_die_has_to_wound() {
        shot(
            "R 24, FP 1, RS 3, AP -, D 1, Breaching (4+)",
            "",
            "tactical",
            "hit: 3 3\nwound: 5 4\n=> tactical lost 1",
        );
    }

    #[test]
    fn other_saves_remain() {
        let gun = "R 24, FP 1, RS 6, AP 4, D 1, Breaching (6+";
        shot(gun, "", "guard", "hit: 3 3\nwound: 6 3\nsave: 2\nsave breaching: 3\n=> guard took 1");
        shot(gun, "", "guard # unchecked", "hit: 3 3\nwound: 6 3\nsave: 2\n=> guard took 1");
        shot(
            gun,
            "",
            "tactical",
            "cover: 5+\nhit: 3 1\nwound: 6\nsave breaching: 5\n=> tactical lost 0",
        );
    }
}
