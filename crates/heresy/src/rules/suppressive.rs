//! Suppressive (X).

use provost_engine::Takes;

use crate::hook::{After, Hook, Rule, as_printed};
use crate::status::Status;

pub static RULE: Rule = Rule {
    id: "heresy.suppressive",
    summary: "A unit that is hit checks Cool at -X or is Suppressed.",
    source: "Horus Heresy, 3rd edition, Suppressive (X) (full text)",
    spellings: &["Suppressive"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Check(Status::Suppressed, After::AHit)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn a_vehicle_takes_no_check() {
        let gun = "R 24, FP 1, RS 6, AP -, D 1, Suppressive (1)";
        shot(
            gun,
            "",
            "guard",
            "hit: 3 1\nwound: 1\ncheck guard suppressed\nroll: 8\n=> guard suppressed",
        );
        shot(gun, "", "carrier", "hit: 3 1\npen: 1\nturn 2 bo");
    }
}
