//! Vexilla.

use provost_engine::Takes;

use crate::hook::{Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.vexilla",
    summary: "The unit adds 1 to its side's combat resolution points.",
    source: "Horus Heresy, 3rd edition, Vexilla (army-list data)",
    spellings: &["Vexilla"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Resolution(1)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_counts_once_for_a_unit() {
        check(
            "unit ten: ada, 10 legionary, Vexilla\nstate ten engaged tactical\nturn 1 ada\nresolve ten\npoints ada: 1\nroll: 7\n=> tactical routed",
        );
    }
}
