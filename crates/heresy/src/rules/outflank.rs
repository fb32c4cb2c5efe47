//! Outflank.

use provost_engine::Takes;

use crate::hook::Flag;
use crate::hook::{Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.outflank",
    summary: "The unit may arrive by another table edge, over 7 inches from the enemy, and then does not charge.",
    source: "Horus Heresy, 3rd edition, Outflank (fan transcription)",
    spellings: &["Outflank"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Flag(Flag::Outflanks)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_gives_up_the_charge() {
        let turn =
            "unit scouts: ada, 5 legionary, Outflank\nturn 2 ada\narrive scouts 5\nby: outflank";
        check(turn);
        check(&format!("{turn}\ncharge scouts at tactical  # breach\nrange: 8\nroll: 6 6"));
    }
}
