//! Frontage (X).

use provost_engine::Takes;

use crate::hook::{Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.frontage",
    summary: "The unit is deployed X models wide.",
    source: "Provost's notation for a formation",
    spellings: &[],
    takes: Takes::Number,
    revisions: &[as_printed(&[])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn only_two_ranks_shoot() {
        check(
            "unit line: bo, 9 spearman with bow, Frontage (3)
             shoot line at mob with bow  # breach
               hit: 1 1 1 1 1 1 1",
        );
    }
}
