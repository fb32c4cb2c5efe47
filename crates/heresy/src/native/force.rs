//! Force (X).

use crate::Heresy;
use provost_engine::{Arg, Cell, Cx, Flow, Held, Lack, Party, UnitId, say};

use crate::keys::FORCE;
use crate::procedures::checks::{Check, Nerve, Rolled};
use crate::procedures::scene::{Batch, Protection, Scene};
use crate::status::Status;
use crate::vocabulary::{Deed, Moment, Native};
use crate::weapon::stat;

/// Each bearer may make a check of its own.
pub fn channel(scene: &mut Scene, rule: Held) -> Flow {
    let (ask, unit, bearers) = (FORCE.by(rule.id), scene.shot.unit, scene.shot.bearers);
    let is_logged = scene.cx.facts().pool_size(ask).is_some_and(|size| size > 0);
    if !is_logged {
        if !scene.cx.facts().is_declined(ask) {
            scene.cx.forks().ask_the_table(ask, 0)?;
        }
        let why = say!(
            "this fits only if {} made a check for {}, which isn't in the log",
            unit,
            rule.printed
        );
        if scene.cx.facts().is_declined(ask) || scene.cx.forks().suppose(2, rule.id, why) == 0 {
            scene.cx.working().idle(rule.id, say!("{} does nothing: it wasn't used", rule.printed));
            return Ok(());
        }
    }
    scene.cx.played_native(rule.id, Native::Force);
    let checks = (scene.cx.facts().pools_left(ask) as i32).clamp(1, bearers.max(1));
    let mut passes = 0;
    for _ in 0..checks {
        passes += i32::from(passes_check(scene, rule)?);
    }
    if is_logged && (1..bearers).contains(&passes) {
        scene
            .cx
            .faults()
            .hint("give the models that passed a line of their own, as in `strike: 1 staff`");
        return Err(scene.cx.faults().need(
            Lack::Fact,
            rule.id,
            say!("{} helps only {} of these {} models", rule.printed, passes, bearers),
        ));
    }
    if passes > 0 {
        scene.shot.stats.double(stat::named(scene.cx.muster.name(rule.text)));
        scene.cx.working().fired(rule.id, say!("{} empowers {}", rule.printed, scene.shot.weapon));
    }
    Ok(())
}

/// Perils wait until the blows have been resolved.
fn passes_check(scene: &mut Scene, rule: Held) -> Flow<bool> {
    let (game, unit) = (scene.game, scene.shot.unit);
    let check =
        Check { ask: FORCE.by(rule.id), ..Check::of(scene.attacker(), Nerve::Willpower, rule.id) };
    let basis = game.best_basis(scene.cx, &check)?;
    let Rolled { passed, double } = game.roll_check(scene.cx, check, basis, true)?;
    if double.is_none() || suffers_its_own_perils(scene, rule)? {
        return Ok(passed);
    }
    match double {
        Some(1 | 6) => {
            let wounds = game.wounds_of_a_rupture(scene.cx, Party::unit(unit), rule)?;
            scene.cx.working().fired(
                rule.id,
                say!("a Warp Rupture gives {} {}", unit, Arg::Count(wounds, "wound")),
            );
            queue_wounds(scene, rule, wounds);
        }
        _ => {
            scene.cx.working().fired(rule.id, say!("the double stuns {}", unit));
            scene.progress.shocks.push((unit, Status::Stunned));
        }
    }
    Ok(passed)
}

/// Lets the rule's own clause take the place of the usual Perils.
fn suffers_its_own_perils(scene: &mut Scene, rule: Held) -> Flow<bool> {
    let (game, context, mut wounds) = (scene.game, scene.context(), 0);
    let aim = scene.aim(&context);
    let has_answered =
        scene.cx.rules().happen_for(rule, Moment::Perils, &aim, &mut |cx, done| {
            match done.deed == Deed::SufferWarded.id() {
                true => wounds += done.amounts[0].max(0),
                false => game.perform(cx, done)?,
            }
            Ok(())
        })?;
    queue_wounds(scene, rule, wounds);
    Ok(has_answered)
}

fn queue_wounds(scene: &mut Scene, rule: Held, wounds: i32) {
    let (unit, labels) = (scene.shot.unit, scene.cx.muster.label_of(rule));
    let protection = Protection::Invulnerable;
    scene.queue(Batch { unit, labels, wounds, protection, bare: Some(0), ..Batch::default() });
}

/// What a check, logged or not, can do to the unit that makes it.
pub fn writes(game: &Heresy, cx: &Cx, unit: UnitId, is_melee: bool) -> Vec<Cell> {
    let muster = cx.muster;
    let weapons = muster[unit].carried().flat_map(|family| &muster[family].profiles);
    let mut usable = weapons.map(|&id| &game[id]).filter(|weapon| weapon.is_melee == is_melee);
    let lines = muster[unit]
        .groups
        .iter()
        .map(|group| &muster[group.kind].rules)
        .chain([&muster[unit].rules]);
    let may_check = cx.facts().mentions(&FORCE)
        || usable.any(|weapon| weapon.has(Native::Force))
        || lines
            .flat_map(|line| muster.natives_on(line))
            .any(|native| native.0 == Native::Force.id());
    let band = game.possible_victims(cx, [unit].into_iter()).into_iter().filter(|_| may_check);
    let own = band.filter(|&member| muster[member].player == muster[unit].player);
    own.flat_map(|member| {
        [cx.wounds(member).whole(), game[member].statuses[Status::Stunned as usize]]
    })
    .collect()
}
