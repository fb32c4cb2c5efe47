//! Expendable (X).

use provost_engine::Takes;

use crate::hook::{Hook, Rule, Score, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.expendable",
    summary: "Destroying the unit pays X fewer points, but at least 1.",
    source: "Horus Heresy, 3rd edition, Expendable (X) (fan transcription)",
    spellings: &["Expendable"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Score(Score::Expendable)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_lowers_the_prize() {
        check(&format!(
            "unit prize: bo, 1 legionary, Lord of War, Expendable (1)\n{}\n=> ada scores 3",
            crate::bench::TO_THE_END
        ));
    }
}
