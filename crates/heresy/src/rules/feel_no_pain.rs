//! Feel No Pain (X).

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Rule, as_printed};
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.feel-no-pain",
    summary: "A die of X or more discards a wound that was not saved.",
    source: "Horus Heresy, 3rd edition, Feel No Pain (X) (fan transcription)",
    spellings: &["Feel No Pain"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Mitigate(endure)])],
};

fn endure(rule: &Held, _: &mut Scene) -> Fires<u8> {
    Ok(rule.x.min(7) as u8)
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn only_failed_saves_are_rolled_for_and_one_test_is_made() {
        let (gun, unit) = (
            "R 24, FP 2, RS 4, AP 5, D 1",
            "unit tough: bo, 9 legionary, Feel No Pain 5+, Shrouded (6+)",
        );
        let dice = "hit: 3 3 3 1\nwound: 4 4 4\nsave: 3 2 1";
        shot(gun, unit, "tough", &format!("{dice}\nmitigate: 5 4\n=> tough lost 1"));
        shot(gun, unit, "tough", &format!("{dice}\nmitigate: 1 failed of 2\n=> tough lost 1"));
        shot(gun, unit, "tough # breach", &format!("{dice}\nmitigate: 5 4 6\n=> tough lost 0"));
    }
}
