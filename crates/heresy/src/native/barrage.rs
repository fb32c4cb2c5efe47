//! Barrage (X).

use provost_engine::{Flow, Held, Lack, UnitId, say};

use crate::keys::SCATTER;
use crate::procedures::scene::Scene;
use crate::vocabulary::Native;

/// One published profile has no brackets. Only its scatter can't be checked.
const NO_X: i32 = 0;

/// A partial log may have left out that the target couldn't be seen.
pub fn suppose_unseen(rule: Held, scene: &mut Scene) {
    let why = say!("this fits only if {} was out of sight: add `sight: no`", scene.shot.target);
    scene.shot.out_of_sight = scene.cx.forks().suppose(2, rule.id, why) == 1;
}

pub fn indirect(rule: Held, scene: &mut Scene) -> Flow<bool> {
    if !scene.shot.out_of_sight || scene.native(Native::Blast).is_none() {
        scene.cx.working().idle(
            rule.id,
            say!("{} changes nothing: this is no blast at a unit out of sight", rule.printed),
        );
        return Ok(false);
    }
    if rule.x == NO_X {
        scene.cx.faults().hint("write the number of scatter dice, as in `Barrage (2)`");
        return Err(scene.cx.faults().need(
            Lack::Characteristic,
            rule.id,
            say!("{} has Barrage with no X", scene.shot.weapon),
        ));
    }
    let attacks = scene.attacks()?;
    scene.cx.faults().within_pool_limit(rule.id, attacks)?;
    scene
        .cx
        .working()
        .fired(rule.id, say!("{}: no hit test, and a scatter roll for each attack", rule.printed));
    scene.placed_marker(rule.id, false)?;
    for attack in 0..attacks {
        let scatter = scene.cx.rolls().scatter(SCATTER.by(rule.id), rule.x, true)?;
        let scatter = scene.drifted(scatter);
        let covered = if scatter.inches == Some(0) || scatter.on_target {
            let placed = scene.placed_marker(rule.id, true)?;
            let was =
                |unit: UnitId| placed.iter().find(|it| it.unit == unit).map_or(0, |it| it.models);
            let written = if scatter.line.is_some() {
                scene.written_after(scatter)
            } else {
                Default::default()
            };
            if let Some(other) =
                written.iter().find(|it| it.models != was(it.unit)).filter(|_| attacks == 1)
            {
                scene.cx.faults().breach_at(
                    other.place,
                    rule.id,
                    say!("the marker stays where it was placed"),
                )?;
            }
            placed
        } else {
            scene.scattered(scatter, rule.id)?
        };
        covered.iter().for_each(|under| scene.land_plain(under.unit, under.models));
        scene.join(attack)?;
    }
    scene.roll_for_misfires(attacks).map(|()| true)
}
