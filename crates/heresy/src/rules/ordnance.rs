//! Ordnance (X).

use provost_engine::Takes;

use crate::hook::{Change, Fires, Held, Hook, Rule, as_printed};
use crate::procedures::scene::Scene;
use crate::weapon::stat;

pub static RULE: Rule = Rule {
    id: "heresy.ordnance",
    summary: "A Stationary unit doubles the characteristic X, or makes AP 2.",
    source: "Horus Heresy, 3rd edition, Ordnance (X) (full text)",
    spellings: &["Ordnance", "Ordinance"],
    takes: Takes::Words(stat::RANGED),
    revisions: &[as_printed(&[Hook::Profile(braced)])],
};

fn braced(rule: &Held, scene: &mut Scene) -> Fires<Change> {
    scene.stationary().map(|()| Change::Double(rule.x))
}

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    #[test]
    fn it_doubles_range_and_makes_ap_two() {
        shot("R 12, FP 1, RS 5, AP 4, D 1, Ordnance (R)", "", "tactical", "range: 24\nhit: 1 1");
        shot(
            "R 12, FP 1, RS 5, AP 4, D 1, Ordnance (R)",
            "move firers 1",
            "tactical # breach",
            "range: 24\nhit: 1 1",
        );
        shot(
            "R 12, FP 1, RS 5, AP -, D 1, Ordinance (AP)",
            "",
            "guard",
            "hit: 3 1\nwound: 4\nsave: 3\n=> guard took 1",
        );
    }

    #[test]
    fn doubling_comes_before_adding() {
        shot(
            "R 12, FP 1, RS 5, AP 4, D 1, Heavy (FP), Ordnance (FP)",
            "",
            "tactical",
            "hit: 1 1 1 2 2 2",
        );
    }

    #[test]
    fn a_stable_vehicle_may_move() {
        check(
            "weapon cannon: R 48, FP 1, RS 9, AP 3, D 2, Ordnance (D)
     model bastion: Vehicle (Stable), M 8, BS 4, Front 13, Side 13, Rear 13, HP 6
     unit tank: ada, 1 bastion with cannon
     turn 1 ada
     move tank 6
     shoot tank at carrier with cannon
       hit: 3
       pen: 6
       => carrier took 4",
        );
    }
}
