//! Shock (X).

use provost_engine::{Revision, Takes};

use crate::hook::{Fires, Held, Hook, Rule, Then, Trigger};
use crate::model::Is;
use crate::procedures::scene::Scene;
use crate::status::Status;

pub static RULE: Rule = Rule {
    id: "heresy.shock",
    summary: "A natural 5 or 6 to hit gives a vehicle or walker the status X when the attack ends. It never costs wounds or hull points.",
    source: "Horus Heresy, 3rd edition, Shock (X) (full text)",
    spellings: &["Shock", "Shocked"],
    takes: Takes::Words(STATUSES),
    revisions: &[
        Revision {
            name: "2025",
            note: "The face is enough, even if it misses.",
            hooks: &[Hook::HitTest(shock::<false>)],
        },
        Revision {
            name: "must-hit",
            note: "The die has to hit as well.",
            hooks: &[Hook::HitTest(shock::<true>)],
        },
    ],
};

const STATUSES: &[(&str, i32)] = &[
    ("pinned", Status::Pinned.bit()),
    ("pinning", Status::Pinned.bit()),
    ("stunned", Status::Stunned.bit()),
    ("stun", Status::Stunned.bit()),
    ("suppressed", Status::Suppressed.bit()),
    ("suppressive", Status::Suppressed.bit()),
];

fn shock<const MUST_HIT: bool>(rule: &Held, scene: &mut Scene) -> Fires<Trigger> {
    if !scene.target_is(Is::VEHICLE.or(Is::WALKER)) {
        Err("the target is no vehicle or walker")
    } else if scene.occasion.gives_no_status() {
        Err("this kind of attack gives no status")
    } else {
        Ok(Trigger::at_least(5, Then::Statuses(rule.x, MUST_HIT)))
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    #[test]
    fn a_repeat_costs_nothing_and_a_walker_is_shocked_too() {
        let gun = "R 18, FP 1, RS 4, AP 4, D 1, Shock (Pinned)";
        shot(gun, "state carrier pinned", "carrier", "hit: 6 5\npen: 2 2\n=> carrier took 0");
        shot(
            gun,
            "unit ancient: bo, 1 dreadnought",
            "ancient",
            "hit: 5 1\nwound: 1\n=> ancient pinned",
        );
        shot(gun, "", "guard", "hit: 6 5\nwound: 1 1\n=> nothing");
    }

    #[test]
    fn a_glancing_hit_for_the_same_status_costs_no_hull_point() {
        let gun = "R 18, FP 1, RS 6, AP 4, D 1, Shocked (Pinning, Stunned)";
        shot(
            gun,
            "",
            "carrier",
            "facing: rear\nhit: 6 1\npen: 4\nglance: 3\n=> carrier took 0, carrier pinned, carrier stunned",
        );
    }

    #[test]
    fn whether_the_die_must_hit_is_a_reading() {
        let poor_shot = |ruleset: &str, claim: &str| {
            check(&format!(
                "{ruleset}
         weapon graviton: R 18, FP 1, RS 6, AP 4, D 1, Shock (Pinned)
         model serf: Infantry, BS 1, T 3, W 1
         unit gunner: ada, 1 serf with graviton
         turn 1 ada
         shoot gunner at carrier with graviton
           hit: 5
           => {claim}"
            ));
        };
        poor_shot("", "carrier pinned");
        poor_shot("ruleset revision heresy.shock: must-hit", "carrier not pinned");
    }
}
