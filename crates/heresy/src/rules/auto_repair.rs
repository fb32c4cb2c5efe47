//! Auto-repair (X).

use provost_engine::Takes;

use crate::hook::{Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.auto-repair",
    summary: "A vehicle's repair test passes on X or more.",
    source: "Horus Heresy, 3rd edition, Auto-repair (X) (army-list data)",
    spellings: &["Auto-repair"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Repair(score)])],
};

fn score(rule: &Held) -> u8 {
    rule.x.min(7) as u8
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_replaces_the_six() {
        let tank = "unit tank: bo, 1 rhino, Auto-Repair (4+)\nstate tank pinned\nturn 2 bo\nrally tank pinned";
        check(&format!("{tank}\nroll: 4\n=> tank not pinned"));
        check(&format!("{tank}\nroll: 3\n=> tank pinned"));
    }
}
