//! Panic (X).

use provost_engine::Takes;

use crate::hook::{After, Hook, Rule, as_printed};
use crate::status::Status;

pub static RULE: Rule = Rule {
    id: "heresy.panic",
    summary: "A unit that is wounded, even if it saves, checks Leadership at -X or is Routed.",
    source: "Horus Heresy, 3rd edition, Panic (X) (full text)",
    spellings: &["Panic"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Check(Status::Routed, After::AWound)])],
};

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    #[test]
    fn failing_it_wipes_other_statuses() {
        let details = "hit: 3 1\nwound: 5\nsave: 6\ncheck guard routed\nroll: 7\n=> guard routed, guard not pinned";
        shot("R 18, FP 1, RS 4, AP 5, D 1, Panic (2)", "state guard pinned", "guard", details);
    }

    #[test]
    fn a_reaction_causes_none() {
        check(
            "weapon dread: R 18, FP 1, RS 4, AP 5, D 1, Panic (2)
     unit watcher: ada, 1 legionary with dread
     turn 2 bo
     arrive tactical
     intercept watcher at tactical with dread
       hit: 5
       wound: 4
       save: 3
     turn 3 ada",
        );
    }
}
