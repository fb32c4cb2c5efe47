//! Explodes (X).

use provost_engine::Takes;

use crate::hook::{Held, Hook, Rule, as_printed};

pub static RULE: Rule = Rule {
    id: "heresy.explodes",
    summary: "When the model is destroyed, on X or more each unit within 6 inches takes a Strength 8 hit for each of its starting hull points.",
    source: "Horus Heresy, 3rd edition, Explodes (X) (fan transcription)",
    spellings: &["Explodes"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Explodes(score)])],
};

fn score(rule: &Held) -> u8 {
    rule.x.min(7) as u8
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn the_roll_is_owed_and_may_hit_either_side() {
        let (gun, unit) = ("R 24, FP 1, RS 10, AP 2, D 5", "unit bomb: bo, 1 rhino, Explodes (5+)");
        let kill = "hit: 3 1\npen: 6\n=> bomb dead";
        shot(gun, unit, "bomb", &format!("{kill}\nturn 2 bo  # breach: heresy.explodes"));
        shot(gun, unit, "bomb", &format!("{kill}\nexplode bomb\nroll: 4\nturn 2 bo"));
        let blast =
            "caught: firers guard\nwound firers: 1 of 5\nsave firers: 2\nwound guard: 0 of 5";
        shot(
            gun,
            unit,
            "bomb",
            &format!("{kill}\nexplode bomb\nroll: 5\n{blast}\n=> firers lost 1\nturn 2 bo"),
        );
    }
}
