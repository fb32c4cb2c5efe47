//! Heavy (X).

use provost_engine::Takes;

use crate::hook::{Change, Fires, Held, Hook, Rule, as_printed};
use crate::procedures::scene::Scene;
use crate::weapon::stat;

pub static RULE: Rule = Rule {
    id: "heresy.heavy",
    summary: "A Stationary unit adds 1 to the characteristic X, or betters AP by a step.",
    source: "Horus Heresy, 3rd edition, Heavy (X) (full text)",
    spellings: &["Heavy"],
    takes: Takes::Words(stat::RANGED),
    revisions: &[as_printed(&[Hook::Profile(braced)])],
};

fn braced(rule: &Held, scene: &mut Scene) -> Fires<Change> {
    scene.stationary().map(|()| Change::PlusOne(rule.x))
}

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    #[test]
    fn it_needs_a_unit_that_stood_still_and_has_no_status() {
        let gun = "R 36, FP 1, RS 5, AP 4, D 1, Heavy (FP)";
        shot(gun, "", "tactical", "hit: 1 1 2 2");
        shot(gun, "move firers 1", "tactical", "hit: 1 2");
        shot(gun, "arrive firers", "tactical", "hit: 1 2");
        shot(gun, "state firers stunned", "tactical", "hit: 1 2");
        shot(gun, "move firers 1", "tactical # breach: heresy.heavy", "hit: 1 1 2 2");
    }

    #[test]
    fn unstated_movement_is_unknown_in_a_partial_log() {
        let gun = "R 36, FP 1, RS 5, AP 3, D 1, Heavy (RS)";
        shot(gun, "# partial", "tactical", "hit: 3 3\nwound: 2 2\n=> tactical lost 2");
        shot(gun, "# partial", "tactical # unchecked", "hit: 3 3\nwound: 2 2\n=> tactical lost 0");
    }

    #[test]
    fn it_may_name_ap_or_several_characteristics() {
        shot(
            "R 36, FP 1, RS 5, AP 4, D 1, Heavy (FP & AP)",
            "",
            "tactical",
            "hit: 3 1 1 1\nwound: 3\n=> tactical lost 1",
        );
        shot(
            "R 36, FP 1, RS 9, AP 2, D 1, Heavy (D)",
            "",
            "guard",
            "hit: 3 1\nwound: 3\nsave: 1\n=> guard took 2",
        );
    }

    #[test]
    fn a_reaction_counts_as_stationary() {
        check(
            "weapon gun: R 36, FP 1, RS 5, AP 4, D 1, Heavy (FP)
     unit gunner: ada, 1 legionary with gun
     turn 1 ada
     move gunner 5
     turn 1 bo
     shoot tactical at gunner with bolter
       hit: 0 of 20
     return-fire gunner at tactical with gun
       hit: 1 2",
        );
    }
}
