//! Support Unit (X).

use provost_engine::Takes;

use crate::hook::{Hook, Rule, Score, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.support-unit",
    summary: "The unit scores at most X for an objective.",
    source: "Horus Heresy, 3rd edition, Support Unit (X) (fan transcription)",
    spellings: &["Support Unit"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Score(Score::Support)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_caps_the_score() {
        let turn = "meta mission: The Heart of Battle\nunit holders: ada, 5 legionary, Support Unit (2)\nturn 1 ada";
        check(&format!("{turn}\nobjective 1\nnear holders: 2\n=> ada scores 2"));
    }
}
