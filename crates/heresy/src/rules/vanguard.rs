//! Vanguard (X).

use provost_engine::Takes;

use crate::hook::{Hook, Rule, Score, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.vanguard",
    summary: "The unit scores at most 1 for an objective, but X for destroying or breaking an enemy that is on one.",
    source: "Horus Heresy, 3rd edition, Vanguard (X) (army-list data)",
    spellings: &["Vanguard"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Score(Score::Vanguard)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_is_paid_for_a_kill_once_a_marker() {
        let turn = "meta mission: The Heart of Battle
            unit raiders: ada, 1 legionary with krak, Vanguard (2)
            unit sentry: bo, 1 legionary
            turn 2 ada";
        let kill = "shoot raiders at sentry with krak\nhit: 3\nwound: 2\nvanguard raiders at 1\n=> ada scores 2";
        check(&format!("{turn}\n{kill}\nobjective 1\nnear raiders: 1\n=> ada scores 1"));
        check(&format!("{turn}\n{kill}\nvanguard raiders at 1  # breach"));
        check(&format!("{turn}\nvanguard raiders at 1  # breach: heresy.vanguard"));
    }
}
