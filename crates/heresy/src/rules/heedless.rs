//! Heedless.

use provost_engine::Takes;

use crate::hook::{Hook, Rule, Score, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.heedless",
    summary: "The unit neither holds nor contests an objective.",
    source: "Horus Heresy, 3rd edition, Heedless (fan transcription)",
    spellings: &["Heedless"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Score(Score::Heedless)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_scores_nothing() {
        let turn = "meta mission: The Heart of Battle\nunit holders: ada, 5 legionary, Heedless\nturn 1 ada";
        check(&format!("{turn}\nobjective 1\nnear holders: 2\n=> ada scores 0"));
    }
}
