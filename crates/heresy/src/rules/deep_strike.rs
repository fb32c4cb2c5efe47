//! Deep Strike.

use provost_engine::Takes;

use crate::hook::Flag;
use crate::hook::{Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.deep-strike",
    summary: "One such unit a turn, from the second, may arrive anywhere. It then neither moves nor charges.",
    source: "Horus Heresy, 3rd edition, Deep Strike (army-list data)",
    spellings: &["Deep Strike"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Flag(Flag::DeepStrikes)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_is_once_a_turn_and_ends_the_units_movement() {
        let units =
            "unit one: ada, 5 legionary, Deep Strike\nunit two: ada, 5 legionary, Deep Strike";
        let drop = "arrive one\nby: deep-strike";
        check(&format!("{units}\nturn 2 ada\n{drop}\narrive two"));
        check(&format!(
            "{units}\nturn 1 ada\narrive one  # breach: heresy.deep-strike\nby: deep-strike"
        ));
        check(&format!("{units}\nturn 2 ada\n{drop}\narrive two  # breach\nby: deep-strike"));
        check(&format!("{units}\nturn 2 ada\n{drop}\nmove one 2  # breach"));
        check("turn 2 bo\narrive tactical  # breach\nby: deep-strike");
    }
}
