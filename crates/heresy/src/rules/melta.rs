//! Melta (X).

use provost_engine::{Revision, Takes};

use crate::hook::{Doubling, Fires, Held, Hook, Piercing, Rule};
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.melta",
    summary: "Within X inches of a vehicle, the attack has Armourbane and its penetrating hits do double Damage.",
    source: "Horus Heresy, 3rd edition, Melta (X) (full text)",
    spellings: &["Melta"],
    takes: Takes::Number,
    revisions: &[
        Revision {
            name: "2025",
            note: "Damage is doubled before any bonus is added.",
            hooks: &[Hook::Penetration(melta::<true>)],
        },
        Revision {
            name: "add-first",
            note: "Bonuses to Damage are doubled too.",
            hooks: &[Hook::Penetration(melta::<false>)],
        },
    ],
};

fn melta<const MULTIPLY_FIRST: bool>(rule: &Held, scene: &mut Scene) -> Fires<Piercing> {
    if scene.occasion.is_melee() {
        return Err("it applies only to shooting");
    }
    let is_close = match scene.range() {
        Some(range) => !range.is_over(scene.cx, rule.x),
        None => scene.is_within(rule),
    };
    let order = if MULTIPLY_FIRST { Doubling::BeforeBonuses } else { Doubling::AfterBonuses };
    if is_close {
        Ok(Piercing { never_glances: true, doubles: Some(order), ..Piercing::default() })
    } else {
        Err("the target is too far away")
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::shot;

    #[test]
    fn it_works_up_to_x_inches() {
        let gun = "R 12, FP 1, RS 8, AP 2, D 2, Melta (6)";
        shot(gun, "", "carrier", "range: 6\nfacing: front\nhit: 3 1\npen: 4\n=> carrier took 4");
        shot(gun, "", "carrier", "range: 6.1\nfacing: front\nhit: 3 1\npen: 5\n=> carrier took 2");
        shot(
            gun,
            "unit ancient: bo, 1 dreadnought",
            "ancient",
            "range: 2\nhit: 3 1\nwound: 3\nsave: 1\n=> ancient took 2",
        );
    }

    #[test]
    fn an_unstated_range_is_unchecked_only_if_it_matters() {
        let gun = "R 12, FP 1, RS 8, AP 2, D 2, Melta (6)";
        shot(gun, "", "carrier # unchecked", "facing: front\nhit: 3 1\npen: 5\n=> carrier took 4");
        shot(gun, "", "carrier", "facing: front\nhit: 3 1\npen: 3\n=> nothing");
    }

    #[test]
    fn whether_bonuses_are_doubled_is_a_reading() {
        let (gun, dice) =
            ("R 12, FP 1, RS 8, AP 2, D 1, Melta (6), Heavy (D)", "range: 3\nhit: 3 1\npen: 6");
        shot(gun, "", "carrier", &format!("{dice}\n=> carrier took 3"));
        shot(
            gun,
            "ruleset revision heresy.melta: add-first",
            "carrier",
            &format!("{dice}\n=> carrier took 4"),
        );
    }
}
