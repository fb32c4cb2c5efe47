//! Impact (X).

use provost_engine::Takes;

use crate::hook::{Change, Fires, Held, Hook, Rule, as_printed};
use crate::procedures::scene::Scene;
use crate::weapon::stat;

pub static RULE: Rule = Rule {
    id: "heresy.impact",
    summary: "In the turn of a charge made in good order, the characteristic X is 1 better.",
    source: "Horus Heresy, 3rd edition, Impact (X) (fan transcription)",
    spellings: &["Impact"],
    takes: Takes::Words(stat::ANY),
    revisions: &[as_printed(&[Hook::Profile(charged)])],
};

fn charged(rule: &Held, scene: &mut Scene) -> Fires<Change> {
    if !scene.occasion.is_melee() {
        Err("it applies only in melee")
    } else if scene.cx.is(scene.game[scene.shot.unit].turn.impetus) {
        Ok(Change::PlusOne(rule.x))
    } else {
        Err("the unit made no charge in good order")
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::strike;

    #[test]
    fn it_needs_a_charge_in_good_order() {
        let (lance, charge) = (
            "IM I, AM A, SM S, AP 4, D 1, Impact (AM & AP)",
            "charge fighters at tactical\nrange: 2\nroll: 6 6",
        );
        strike(
            lance,
            "charge fighters at tactical\nrange: 2",
            "tactical",
            "hit: 4 1 1 1\nwound: 4\n=> tactical lost 1",
        );
        strike(lance, "", "tactical", "hit: 1 1");
        strike(lance, &format!("state fighters stunned\n{charge}"), "tactical", "hit: 1 1");
    }
}
