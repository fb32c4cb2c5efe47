//! Fury of the Legion.

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Rule, as_printed};
use crate::procedures::scene::Scene;
use crate::weapon::stat;

pub static RULE: Rule = Rule {
    id: "heresy.fury-of-the-legion",
    summary: "The model's bolter has Heavy (FP).",
    source: "Horus Heresy, 3rd edition, Fury of the Legion (army-list data)",
    spellings: &["Fury of the Legion"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Grant(bolters)])],
};

fn bolters(_: &Held, scene: &mut Scene) -> Fires<(&'static Rule, i32)> {
    match scene.shot.profile.map_or("", |weapon| &scene.game[weapon].name) {
        "bolter" | "bolters" | "boltgun" => Ok((&super::heavy::RULE, stat::FIREPOWER)),
        // Nothing says whether a combi-weapon's first profile is a bolter, so either way is legal.
        "bolterprimary" if scene.cx.option(2) == 0 => Ok((&super::heavy::RULE, stat::FIREPOWER)),
        _ => Err("the weapon isn't a bolter"),
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn only_a_stationary_bolter_gains_a_shot() {
        let unit =
            "unit line: ada, 2 legionary with bolter and krak, Fury of the Legion\nturn 1 ada";
        check(&format!("{unit}\nshoot line at tactical with bolter\nhit: 0 of 6"));
        check(&format!("{unit}\nmove line 2\nshoot line at tactical with bolter\nhit: 0 of 4"));
        check(&format!("{unit}\nshoot line at tactical with krak\nhit: 0 of 2"));
    }
}
