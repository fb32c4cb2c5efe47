//! Shrouded (X).

use provost_engine::Takes;

use crate::action::Occasion;
use crate::hook::{Fires, Held, Hook, Rule, as_printed};
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.shrouded",
    summary: "A die of X or more discards an unsaved wound or hit from shooting, but not from Overwatch.",
    source: "Horus Heresy, 3rd edition, Shrouded (X) (fan transcription)",
    spellings: &["Shrouded"],
    takes: Takes::Number,
    revisions: &[as_printed(&[Hook::Mitigate(hidden)])],
};

pub fn hidden(rule: &Held, scene: &mut Scene) -> Fires<u8> {
    match scene.occasion {
        Occasion::Overwatch => Err("it doesn't help against Overwatch"),
        other if other.is_melee() => Err("it doesn't help in melee"),
        Occasion::Hazard => Err("it helps only against shooting"),
        _ => Ok(rule.x.min(7) as u8),
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::{check, shot};

    #[test]
    fn it_stops_a_penetrating_hit() {
        let unit = "unit hidden: bo, 1 rhino, Shrouded (5+)";
        shot(
            "R 48, FP 1, RS 9, AP 2, D 2",
            unit,
            "hidden",
            "hit: 3 3\npen: 6 6\nmitigate: 5 4\n=> hidden took 2",
        );
    }

    #[test]
    fn overwatch_ignores_it_and_cover() {
        check(
            "unit hidden: bo, 5 legionary, Shrouded (2+)
     unit watcher: ada, 1 legionary with krak
     overwatch watcher at hidden with krak
       cover: 4+
       hit: 3
       wound: 2
       => hidden lost 1",
        );
    }
}
