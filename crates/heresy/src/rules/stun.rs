//! Stun (X).

use provost_engine::Takes;

use crate::hook::{After, Hook, Rule, as_printed};
use crate::status::Status;

pub static RULE: Rule = Rule {
    id: "heresy.stun",
    summary: "A unit that is hit checks Cool at -X or is Stunned.",
    source: "Horus Heresy, 3rd edition, Stun (X) (full text)",
    spellings: &["Stun"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Check(Status::Stunned, After::AHit)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    #[test]
    fn a_hit_is_enough_and_a_dash_is_no_modifier() {
        let gun = "R 24, FP 1, RS 4, AP -, D 1, Stun (-)";
        shot(
            gun,
            "",
            "tactical",
            "hit: 3 1\nwound: 1\ncheck tactical stunned\nroll: 7\n=> tactical not stunned",
        );
        shot(gun, "", "tactical", "hit: 3 1\nwound: 1\nturn 2 bo  # breach: heresy.stun");
        shot(gun, "", "tactical", "hit: 2 1\nturn 2 bo");
    }

    #[test]
    fn a_model_may_have_it_in_place_of_its_weapon() {
        check(
            "unit loud: ada, 1 legionary with bolter, Stun (2)
     turn 1 ada
     shoot loud at tactical with bolter
       hit: 3 1
       wound: 1
     check tactical stunned
       roll: 6
       => tactical stunned",
        );
    }
}
