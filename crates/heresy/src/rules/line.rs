//! Line (X).

use provost_engine::Takes;

use crate::hook::{Hook, Rule, Score, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.line",
    summary: "Each model counts X more at an objective, and the unit scores X more for holding it.",
    source: "Horus Heresy, 3rd edition, Line (X) (army-list data)",
    spellings: &["Line"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Score(Score::Line)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_adds_to_strength_and_to_the_score() {
        let turn = "meta mission: The Heart of Battle\nunit holders: ada, 5 legionary, Line (2)\nturn 1 ada";
        check(&format!("{turn}\nobjective 1\nnear holders: 2\nnear tactical: 5\n=> ada scores 5"));
    }
}
