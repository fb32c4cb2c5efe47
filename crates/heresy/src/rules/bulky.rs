//! Bulky (X).

use provost_engine::Takes;

use crate::hook::{Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.bulky",
    summary: "The model counts as X models aboard a transport and in outnumbering an enemy.",
    source: "Horus Heresy, 3rd edition, Bulky (X) (army-list data)",
    spellings: &["Bulky"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Size(size)])],
};

fn size(rule: &Held) -> i32 {
    rule.x.max(1)
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_fills_a_transport_sooner() {
        check("unit big: bo, 6 terminator, Bulky (2)\nturn 1 bo\nembark big in carrier");
        check(
            "unit big: bo, 7 terminator, Bulky (2)\nturn 1 bo\nembark big in carrier  # breach: heresy.bulky",
        );
    }
}
