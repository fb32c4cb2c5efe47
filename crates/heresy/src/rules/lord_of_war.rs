//! Lord of War.

use provost_engine::Takes;

use crate::hook::{Hook, Rule, Score, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.lord-of-war",
    summary: "Destroying the unit is Giant Killer.",
    source: "Horus Heresy, 3rd edition, Lord of War (fan transcription)",
    spellings: &["Lord of War", "Warlord"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Score(Score::Giant)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn its_loss_is_paid_for() {
        check(&format!(
            "unit prize: bo, 1 legionary, Warlord\n{}\n=> ada scores 4",
            crate::bench::TO_THE_END
        ));
    }
}
