//! Pinning (X).

use provost_engine::Takes;

use crate::hook::{After, Hook, Rule, as_printed};
use crate::status::Status;

pub static RULE: Rule = Rule {
    id: "heresy.pinning",
    summary: "A unit that is wounded, even if it saves, checks Cool at -X or is Pinned.",
    source: "Horus Heresy, 3rd edition, Pinning (X) (full text)",
    spellings: &["Pinning"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Check(Status::Pinned, After::AWound)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    #[test]
    fn a_saved_wound_is_enough_and_a_hit_is_not() {
        let gun = "R 36, FP 1, RS 4, AP 5, D 1, Pinning(1)";
        shot(
            gun,
            "",
            "tactical",
            "hit: 3 1\nwound: 4\nsave: 6\ncheck tactical pinned\nroll: 7\n=> tactical pinned",
        );
        shot(
            gun,
            "",
            "tactical",
            "hit: 3 1\nwound: 3\ncheck tactical pinned  # breach: heresy.pinning\nroll: 7",
        );
    }

    #[test]
    fn the_greatest_modifier_of_an_attack_counts_once() {
        let attack = "weapon light: R 36, FP 1, RS 4, AP 5, D 1, Pinning (1)
              weapon loud: R 36, FP 1, RS 4, AP 5, D 1, Pinning (2)
              unit pair: ada, 1 legionary with light, 1 legionary with loud
              turn 1 ada
              shoot pair at tactical
                fire: loud
                hit: 3
                wound: 4
                save: 6
                fire: light
                hit: 3
                wound: 4
                save: 6
              check tactical pinned";
        check(&format!("{attack}\nroll: 5\n=> tactical not pinned\nturn 1 bo"));
        check(&format!("{attack}  # breach: heresy.pinning\nroll: 6\n=> tactical not pinned"));
    }
}
