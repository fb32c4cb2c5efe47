//! Precision (X).

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Rule, Then, Trigger, as_printed};
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.precision",
    summary: "The attacker allocates a hit from a natural X or more. It never applies to Snap Shots, blasts, barrages, templates or Reaping Blow, and in a challenge it can pick only the other duellist.",
    source: "Horus Heresy, 3rd edition, Precision (X) (full text)",
    spellings: &["Precision"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::HitTest(precise)])],
};

fn precise(rule: &Held, scene: &mut Scene) -> Fires<Trigger> {
    let clumsy = [
        &super::blast::RULE,
        &super::barrage::RULE,
        &super::template::RULE,
        &super::reaping_blow::RULE,
    ];
    if scene.shot.snap.is_some() {
        Err("these are Snap Shots")
    } else if clumsy.into_iter().any(|other| scene.has(other)) {
        Err("another of the weapon's rules forbids it")
    } else {
        Ok(Trigger::at_least(rule.x, Then::AttackerAllocates))
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn the_attacker_may_pass_over_a_hurt_model() {
        let details = "hit: 5 2\nwound precision: 4\nallocate precision: guard.1\nsave precision: 1\n=> guard.1 wounds 1, guard lost 0";
        shot(
            "R 48, FP 1, RS 5, AP 4, D 1, Precision (5+)",
            "state guard.5 wounds 1",
            "guard",
            details,
        );
    }

    #[test]
    fn a_die_that_misses_is_no_precision_hit() {
        shot(
            "R 48, FP 1, RS 5, AP 4, D 1, Precision (2+)",
            "",
            "guard",
            "hit: 3 2\nwound precision: 1",
        );
    }

    #[test]
    fn snap_shots_and_blasts_never_trigger_it() {
        let gun = "R 48, FP 1, RS 5, AP 4, D 1, Precision (5+)";
        shot(gun, "state firers suppressed", "guard", "hit: 6 5\nwound: 1 1");
        shot(
            gun,
            "state firers suppressed",
            "guard # breach: heresy.precision",
            "hit: 6 5\nwound precision: 1 1",
        );
        shot(
            &format!("{gun}, Blast (3\")"),
            "",
            "guard # breach",
            "covered: 1\nhit: 6 5\nwound precision: 1 1",
        );
    }

    #[test]
    fn its_wounds_split_again() {
        let details = "hit: 6 6\nwound precision: 6 4\nsave precision: 2\nsave breaching precision: 3\n=> guard took 1";
        shot("R 48, FP 1, RS 5, AP 4, D 1, Precision (5+), Breaching (6+)", "", "guard", details);
    }
}
