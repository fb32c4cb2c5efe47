//! Rending (X).

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Rule, Then, Trigger, as_printed};
use crate::model::Is;
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.rending",
    summary: "A hit from a natural X or more wounds with no roll, as if on a 6. It does nothing to a vehicle.",
    source: "Horus Heresy, 3rd edition, Rending (X) (fan transcription)",
    spellings: &["Rending"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::HitTest(rend)])],
};

fn rend(rule: &Held, scene: &mut Scene) -> Fires<Trigger> {
    if scene.target_is(Is::VEHICLE) {
        return Err("the target is a vehicle");
    }
    Ok(Trigger::at_least(rule.x, Then::WoundsAsASix))
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn its_wounds_may_be_saved_with_the_rest_or_apart() {
        let gun = "R 24, FP 1, RS 4, AP 5, D 1, Rending (6+)";
        shot(gun, "", "tactical", "hit: 6 3\nwound: 4\nsave: 3 2\n=> tactical lost 1");
        shot(
            gun,
            "",
            "tactical",
            "hit: 6 3\nwound: 4\nsave: 3\nsave rending: 2\n=> tactical lost 1",
        );
        shot(gun, "", "tactical # breach: heresy.rending", "hit: 6 3\nwound: 4 1\nsave: 3");
    }

    #[test]
    fn it_counts_as_a_six_and_needs_no_strength() {
        let gun = "R 24, FP 1, RS 1, AP -, D 1, Rending (5+), Breaching (6+), Shred (6+)";
        shot(gun, "", "guard", "hit: 5 4\nsave breaching shred: 3\n=> guard took 2");
    }

    #[test]
    fn a_vehicle_is_rolled_for_as_usual() {
        shot(
            "R 24, FP 1, RS 6, AP 5, D 1, Rending (5+)",
            "",
            "carrier",
            "hit: 6 5\npen: 1 2\n=> nothing",
        );
    }
}
