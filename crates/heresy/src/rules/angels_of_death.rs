//! The Angels of Death.

use provost_engine::Takes;

use crate::hook::{Fires, Held, Hook, Rule, as_printed};
use crate::status::Status;

pub static RULE: Rule = Rule {
    id: "heresy.angels-of-death",
    summary: "Modifiers never take Leadership below 6.",
    source: "Horus Heresy, 3rd edition, The Angels of Death (army-list data)",
    spellings: &["The Angels of Death", "The Angel of Death", "Angels of Death"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Nerve(floor)])],
};

fn floor(_: &Held, status: Status, base: i32, modified: i32) -> Fires<i32> {
    let least = base.min(6);
    if status == Status::Routed && modified < least {
        Ok(least)
    } else {
        Err("Leadership isn't below 6")
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn leadership_stops_at_six() {
        let (gun, army) =
            ("R 18, FP 1, RS 4, AP 5, D 1, Panic (3)", "player bo: The Angel of Death");
        let dice = "hit: 3 1\nwound: 5\nsave: 6\ncheck tactical routed";
        shot(gun, army, "tactical", &format!("{dice}\nroll: 6\n=> tactical not routed"));
        shot(gun, army, "tactical", &format!("{dice}\nroll: 7\n=> tactical routed"));
    }
}
