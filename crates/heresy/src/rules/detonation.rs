//! Detonation.

use provost_engine::{Flow, Takes, say};

use crate::hook::{Held, Hook, Rule, as_printed};
use crate::model::Is;
use crate::procedures::scene::Scene;

pub static RULE: Rule = Rule {
    id: "heresy.detonation",
    summary: "The weapon can be used only against vehicles and models that cannot move.",
    source: "Horus Heresy, 3rd edition, Detonation (fan transcription)",
    spellings: &["Detonation"],
    takes: Takes::Nothing,
    revisions: &[as_printed(&[Hook::Declare(sitting_targets)])],
};

fn sitting_targets(rule: &Held, scene: &mut Scene) -> Flow {
    let game = scene.game;
    let mut enemies = game.opponents(scene.cx, scene.shot.unit);
    enemies.push(scene.shot.target);
    for enemy in enemies {
        if game
            .living(scene.cx, enemy)
            .iter()
            .any(|it| !it.1.is.meets(Is::VEHICLE) && it.1.movement > Some(0))
        {
            let say = say!("{} can't be used while {} is in the fight", rule.printed, enemy);
            return if enemy == scene.shot.target {
                scene.cx.breach(RULE.id, say)
            } else {
                scene.cx.gap(RULE.id, say)
            };
        }
    }
    scene.cx.fired(RULE.id, say!("{} can be used, as no enemy here can dodge", rule.printed));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::bench::strike;

    #[test]
    fn it_is_for_vehicles_alone() {
        let krak = "IM -3, AM 1, SM 6, AP 4, D 2, Detonation";
        strike(krak, "", "carrier", "hit: 2 1\npen: 5\n=> carrier took 2");
        strike(krak, "", "guard # breach: heresy.detonation", "hit: 1 1");
    }
}
