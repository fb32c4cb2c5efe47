//! Overload (X).

use provost_engine::Takes;

use crate::hook::{Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.overload",
    summary: "A natural X or less to hit is a misfire: a hit from the weapon on a model that fired it. With no hit test, a die is rolled for each point of Firepower.",
    source: "Horus Heresy, 3rd edition, Overload (X) (full text)",
    spellings: &["Overload"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Misfire(misfires_on)])],
};

fn misfires_on(rule: &Held) -> u8 {
    rule.x.clamp(0, 6) as u8
}

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    #[test]
    fn a_die_may_both_hit_and_misfire_and_causes_no_check() {
        check(
            "weapon plasma: R 24, FP 2, RS 7, AP 2, D 1, Overload (2), Pinning (1)
     model ace: Infantry, BS 5, T 4, W 1, LD 7, CL 7, SAV 3+
     unit aces: ada, 1 ace with plasma, 1 ace
     turn 1 ada
     shoot aces at guard with plasma
       hit: 2 1
       wound: 1
     misfire aces
       wound: 2 2
       => aces lost 1, aces.1 dead
     turn 1 bo",
        );
    }

    #[test]
    fn it_falls_only_on_a_model_that_fired() {
        check(
            "weapon plasma: R 24, FP 1, RS 7, AP 2, D 1, Overload (1)
     unit mixed: ada, 1 legionary with plasma, 4 legionary
     turn 1 ada
     shoot mixed at guard with plasma
       hit: 1
     misfire mixed  # breach: heresy.overload
       wound: 2
       allocate: mixed.5",
        );
    }

    #[test]
    fn a_template_rolls_for_it_apart() {
        let gun = "R Template, FP 2, RS 4, AP 4, D 1, Template, Overload (1), Breaching (5+)";
        shot(
            gun,
            "",
            "guard",
            "covered: 1 1\noverload: 6 3 2 1\nwound: 0 of 4\nmisfire firers\nwound: 5\n=> firers lost 1",
        );
        shot(
            gun,
            "",
            "guard",
            "covered: 1 1\noverload: 6 3 2 2\nwound: 0 of 4\nmisfire firers  # breach\nwound: 5",
        );
    }

    #[test]
    fn a_vehicle_is_hit_on_its_weakest_armour_and_not_shocked() {
        check(
            "weapon plasma: R 24, FP 1, RS 7, AP 2, D 1, Overload (1), Shock (Pinned)
     unit tank: ada, 1 rhino with plasma
     turn 1 ada
     shoot tank at guard with plasma
       hit: 1
     misfire tank
       pen: 5
       => tank took 1, tank not pinned",
        );
    }

    #[test]
    fn a_count_hides_the_misfires() {
        shot(
            "R 24, FP 1, RS 7, AP 4, D 1, Overload (1)",
            "",
            "guard # unchecked",
            "hit: 0 of 2\nturn 2 bo  # unchecked",
        );
    }
}
