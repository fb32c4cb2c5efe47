//! Eternal Warrior (X).

use provost_engine::Takes;

use crate::hook::{Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.eternal-warrior",
    summary: "An unsaved wound does X less Damage to the model, but at least 1.",
    source: "Horus Heresy, 3rd edition, Eternal Warrior (X) (fan transcription)",
    spellings: &["Eternal Warrior"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Damage(lessen)])],
};

fn lessen(rule: &Held, damage: i32) -> i32 {
    (damage - rule.x).max(1).min(damage)
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn damage_is_cut_but_never_to_nothing() {
        let (unit, dice) =
            ("unit lord: bo, 1 dreadnought, Eternal Warrior (2)", "hit: 3 1\nwound: 6\nsave: 1");
        shot("R 12, FP 1, RS 8, AP 2, D 4", unit, "lord", &format!("{dice}\n=> lord took 2"));
        shot("R 12, FP 1, RS 8, AP 2, D 2", unit, "lord", &format!("{dice}\n=> lord took 1"));
    }
}
