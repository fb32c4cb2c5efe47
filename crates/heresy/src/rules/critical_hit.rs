//! Critical Hit (X).

use provost_engine::{Revision, Takes};

use crate::hook::{Fires, Held, Hook, Rule, Then, Trigger};
use crate::model::Is;
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.critical-hit",
    summary: "A hit from a natural X or more wounds with no roll, as if on a 6, and has +1 Damage.",
    source: "Horus Heresy, 3rd edition, Critical Hit (X) (fan transcription)",
    spellings: &["Critical Hit", "Critical Hits", "Critical"],
    takes: Takes::Number,
    revisions: &[
        Revision {
            name: "2025",
            note: "A vehicle is still rolled for, with the extra Damage.",
            hooks: &[Hook::HitTest(critical)],
        },
        Revision {
            name: "not-vehicles",
            note: "It does nothing to a vehicle.",
            hooks: &[Hook::HitTest(unless_vehicle)],
        },
    ],
};

fn critical(rule: &Held, _: &mut Scene) -> Fires<Trigger> {
    Ok(Trigger::at_least(rule.x, Then::Critical))
}

fn unless_vehicle(rule: &Held, scene: &mut Scene) -> Fires<Trigger> {
    if scene.target_is(Is::VEHICLE) {
        Err("the target is a vehicle")
    } else {
        critical(rule, scene)
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn it_adds_damage_once_and_shred_adds_more() {
        let ancient = "unit ancient: bo, 1 dreadnought";
        shot(
            "R 24, FP 1, RS 4, AP 5, D 1, Critical Hits(5+)",
            ancient,
            "ancient",
            "hit: 5 4\nwound: 5\nsave critical: 1\n=> ancient took 2",
        );
        let gun = "R 24, FP 1, RS 4, AP 5, D 1, Critical Hit (5+), Shred (6+)";
        shot(gun, ancient, "ancient", "hit: 5 1\nsave critical shred: 1\n=> ancient took 3");
    }

    #[test]
    fn a_vehicle_is_still_rolled_for() {
        let gun = "R 24, FP 1, RS 8, AP 5, D 1, Critical Hit (6+)";
        shot(gun, "", "carrier", "hit: 6 3\npen: 6\npen critical: 5\n=> carrier took 3");
        let plain = "ruleset revision heresy.critical-hit: not-vehicles";
        shot(gun, plain, "carrier", "hit: 6 3\npen: 6 5\n=> carrier took 2");
    }
}
