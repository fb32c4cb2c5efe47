//! Armourbane.

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Piercing, Rule, as_printed};
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.armourbane",
    summary: "A total equal to the armour penetrates, so the weapon never glances.",
    source: "Horus Heresy, 3rd edition, Armourbane (full text)",
    spellings: &["Armourbane"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Penetration(pierce)])],
};

fn pierce(_: &Held, _: &mut Scene) -> Fires<Piercing> {
    Ok(Piercing { never_glances: true, ..Piercing::default() })
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn an_equal_total_penetrates() {
        let gun = "R 48, FP 1, RS 9, AP 2, D 2, Armourbane";
        shot(gun, "", "carrier", "facing: front\nhit: 3 3\npen: 3 2\n=> carrier took 2");
        shot(gun, "", "carrier", "facing: front\nhit: 3 3\npen: 1 of 2\n=> carrier took 2");
        shot(
            gun,
            "",
            "carrier # breach: heresy.armourbane",
            "facing: front\nhit: 3 3\npen: 3 2\nglance: 1",
        );
    }
}
