//! Deflagrate (X).

use provost_engine::{Revision, Takes};

use crate::hook::{FurtherHits, Held, Hook, Rule};

pub static RULE: Rule = Rule {
    id: "heresy.deflagrate",
    summary: "Each unsaved wound brings one more hit, at Strength X, with no AP, 1 Damage and no rules.",
    source: "Horus Heresy, 3rd edition, Deflagrate (X) (full text)",
    spellings: &["Deflagrate"],
    takes: Takes::Number,
    revisions: &[
        Revision {
            name: "2025",
            note: "Each part of a split fire group brings its own hits.",
            hooks: &[Hook::Unsaved(burn::<false>)],
        },
        Revision {
            name: "pooled",
            note: "The hits of every part are rolled together, last.",
            hooks: &[Hook::Unsaved(burn::<true>)],
        },
    ],
};

fn burn<const POOLED: bool>(rule: &Held) -> FurtherHits {
    FurtherHits { strength: rule.x, pooled: POOLED }
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn the_new_hits_have_no_ap_and_bring_no_more() {
        let gun = "R 15, FP 1, RS 6, AP 2, D 2, Deflagrate (5)";
        let dice = "hit: 3 1\nwound: 3\nsave: 1\nwound deflagrate: 4\nsave deflagrate: 1";
        shot(gun, "", "guard", &format!("{dice}\n=> guard took 3"));
        shot(gun, "", "guard # breach", &format!("{dice}\nwound deflagrate: 4"));
        shot(
            gun,
            "",
            "guard",
            "hit: 3 1\nwound: 3\nsave: 1\nwound deflagrate: 4\nsave deflagrate: 2\n=> guard took 2",
        );
    }

    #[test]
    fn a_mitigated_wound_brings_none() {
        let unit = "unit tough: bo, 5 legionary, Feel No Pain (5+)";
        shot(
            "R 15, FP 1, RS 6, AP 3, D 1, Deflagrate (5)",
            unit,
            "tough",
            "hit: 3 1\nwound: 3\nmitigate: 5\n=> nothing",
        );
    }

    #[test]
    fn whether_split_groups_share_a_roll_is_a_reading() {
        let (gun, dice) = (
            "R 15, FP 1, RS 6, AP 5, D 1, Deflagrate (5), Breaching (6+)",
            "hit: 3 3\nwound: 6 3\nsave: 1",
        );
        shot(
            gun,
            "",
            "tactical",
            &format!("{dice}\nwound deflagrate: 1\nwound deflagrate: 2\n=> tactical lost 2"),
        );
        let pooled = "ruleset revision heresy.deflagrate: pooled";
        shot(
            gun,
            pooled,
            "tactical",
            &format!("{dice}\nwound deflagrate: 1 2\n=> tactical lost 2"),
        );
    }
}
