//! Limited (X).

use provost_engine::Takes;

use crate::hook::{Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.limited",
    summary: "A weapon can be used in X attacks or combats in a battle.",
    source: "Horus Heresy, 3rd edition, Limited (X) (full text)",
    spellings: &["Limited"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Uses(uses)])],
};

fn uses(rule: &Held) -> i32 {
    rule.x
}

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    fn rockets(later: &str) {
        check(&format!(
            "weapon rocket: R 24, FP 2, RS 5, AP 5, D 1, Limited (1)
     unit trio: ada, 3 legionary with rocket
     turn 1 ada
     shoot trio at tactical with 2 rocket
       hit: 1 1 2 2
     turn 1 bo
     {later}"
        ));
    }

    #[test]
    fn each_models_weapon_is_counted_apart() {
        rockets("turn 2 ada\nshoot trio at tactical with 1 rocket\nhit: 1 1");
        rockets("turn 2 ada\nshoot trio at tactical with rocket\nhit: 1 1");
        rockets(
            "turn 2 ada\nshoot trio at tactical with 2 rocket  # breach: heresy.limited\nhit: 1 1 2 2",
        );
    }

    #[test]
    fn a_reaction_spends_a_use() {
        rockets(
            "shoot tactical at trio with bolter
       hit: 0 of 20
     return-fire trio at tactical with 1 rocket
       hit: 1 1
     turn 2 ada
     shoot trio at tactical with 1 rocket  # breach: heresy.limited
       hit: 1 1",
        );
    }

    #[test]
    fn missing_dice_do_not_undo_a_use() {
        let again = "turn 2 bo\nturn 3 ada\nshoot firers at tactical with gun  # breach: heresy.limited\nhit: 1 1";
        shot("R 24, FP 1, RS 5, AP 5, D 1, Limited (1)", "", "tactical # unchecked", again);
    }
}
