//! Blast (X).

use provost_engine::{Arg, Flow, Held, say};

use crate::keys::SCATTER;
use crate::procedures::scene::Scene;

pub fn blast(rule: Held, scene: &mut Scene) -> Flow {
    let attacks = scene.attacks()?;
    let dice = scene.hit_tests(attacks)?;
    for under in
        scene.placed_marker(rule.id, dice.hits() > 0)?.into_iter().filter(|_| dice.hits() > 0)
    {
        let models = Arg::Count(under.models, "model");
        scene.cx.working().fired(
            rule.id,
            say!("{}: each hit strikes {} of {}", rule.printed, models, under.unit),
        );
        scene.land(&dice, under.unit, under.models);
    }
    if dice.misses() > 0 {
        // The hit face has an arrow of its own, so the marker always moves.
        let scatter = scene.cx.rolls().scatter(SCATTER.by(rule.id), 1, false)?;
        let scatter = scene.drifted(scatter);
        for under in scene.scattered(scatter, rule.id)? {
            let models = Arg::Count(under.models, "model");
            scene.cx.working().fired(
                rule.id,
                say!("{}: each miss strikes {} of {}", rule.printed, models, under.unit),
            );
            scene.land_plain(under.unit, dice.misses().saturating_mul(under.models));
        }
    }
    Ok(())
}
