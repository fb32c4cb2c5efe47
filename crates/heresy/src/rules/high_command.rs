//! High Command.

use provost_engine::Takes;

use crate::hook::{Hook, Rule, Score, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.high-command",
    summary: "Destroying the unit is Slay the Warlord.",
    source: "Horus Heresy, 3rd edition, High Command (fan transcription)",
    spellings: &["High Command"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Score(Score::Commander)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn its_loss_is_paid_for() {
        check(&format!(
            "unit prize: bo, 1 legionary, High Command\n{}\n=> ada scores 2",
            crate::bench::TO_THE_END
        ));
    }
}
