//! Assault Vehicle.

use provost_engine::Takes;

use crate::hook::Flag;
use crate::hook::{Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.assault-vehicle",
    summary: "Passengers may charge in good order in the turn that they disembark.",
    source: "Horus Heresy, 3rd edition, Assault Vehicle (army-list data)",
    spellings: &["Assault Vehicle"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Flag(Flag::PassengersCharge)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn without_it_there_is_no_set_up_move() {
        let assault = |rules: &str, mark: &str| {
            check(&format!(
                "unit ramp: ada, 1 rhino, {rules}
         unit five: ada, 5 legionary
         state five embarked ramp
         turn 1 ada
         disembark five 3
         charge five at tactical {mark}
           range: 8
           roll: 5 1
           => five engaged tactical"
            ));
        };
        assault("Assault Vehicle", "");
        assault("-", "# breach");
    }
}
