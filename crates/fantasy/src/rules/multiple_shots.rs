//! Multiple Shots (X).

use provost_engine::Takes;

use crate::core_rules::RULEBOOK;
use crate::hook::{Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "fantasy.multiple-shots",
    summary: "Each model may fire X shots, at -1 to hit.",
    source: RULEBOOK,
    spellings: &[],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Shots(shots)])],
};

fn shots(rule: &Held) -> i32 {
    rule.x
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn more_shots_hit_less_often() {
        check(
            "weapon repeater: R 24, S 3, Multiple Shots (2)
             unit guard: bo, 2 spearman with repeater
             shoot guard at mob with 2 repeater
               range: 10
               hit: 5 4 4 6
               wound: 5 4
               => mob lost 1",
        );
    }
}
