//! Duellist's Edge (X).

use provost_engine::Takes;

use crate::hook::{Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.duellists-edge",
    summary: "A duellist adds X to its Focus.",
    source: "Horus Heresy, 3rd edition, Duellist's Edge (X) (fan transcription)",
    spellings: &["Duellist's Edge", "Duelist's Edge"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Focus(edge)])],
};

fn edge(rule: &Held) -> i32 {
    rule.x
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn it_turns_a_lost_roll() {
        check(
            "weapon rapier: IM I, AM A, SM S, AP 2, D 1, Duelist’s Edge (2)
     unit red: ada, 1 centurion with rapier
     unit blue: bo, 1 centurion
     state red engaged blue
     turn 1 ada
     challenge red at blue
     face-off red with rapier against blue
       focus red: 1
       focus blue: 2
     strike red at blue
       hit: 0 of 5",
        );
    }
}
