//! Template (X).

use provost_engine::{Arg, Flow, Held, Inches, say};

use crate::procedures::markers::Under;
use crate::procedures::scene::Scene;

const HELLSTORM: i32 = 1;

/// The templates' outlines aren't published, so an inch is allowed past the nominal Range.
pub fn reach(rule: Held, scene: &mut Scene) -> Flow {
    let nominal = if rule.x == HELLSTORM { 16 } else { 8 };
    if let Some(range) =
        scene.range().map(|gap| gap.inches).filter(|&range| range > Inches::whole(nominal + 1))
    {
        let say = say!(
            "a template reaches about {}\", and {} is {} away",
            nominal,
            scene.shot.target,
            range
        );
        scene.cx.faults().breach(rule.id, say)?;
    }
    Ok(())
}

pub fn flame(rule: Held, scene: &mut Scene) -> Flow {
    let (unit, target, templates) = (scene.shot.unit, scene.shot.target, scene.shot.count);
    let attacks = scene.attacks()?;
    if attacks % templates != 0
        || templates > 1 && scene.shot.stats.firepower.is_some_and(|it| it.dice > 0)
    {
        scene.cx.faults().hint("give each template a `fire:` line of its own");
        return Err(scene.cx.faults().need(
            provost_engine::Lack::Fact,
            rule.id,
            say!("the log doesn't say which template has which Firepower"),
        ));
    }
    let mut covered = scene.covered();
    // No outline of the larger template is published, so it is taken as twice the usual one.
    scene.measure_templates(&mut covered, if rule.x == HELLSTORM { 2 } else { 1 }, rule.id)?;
    for &under in &covered {
        let numbers = covered.iter().filter(|it| it.unit == under.unit).count() as i32;
        if numbers > templates {
            let say =
                say!("{} for {}", Arg::Count(numbers, "count"), Arg::Count(templates, "template"));
            scene.cx.faults().breach_at(under.place, rule.id, say)?;
        } else if under.unit == target && under.models == 0 {
            scene.cx.faults().breach_at(
                under.place,
                rule.id,
                say!("a template must cover a model of {}", target),
            )?;
        } else if under.models > 0
            && scene.cx.muster[under.unit].player == scene.cx.muster[unit].player
        {
            scene.cx.faults().breach_at(
                under.place,
                rule.id,
                say!("a template may not touch {}, a friend", under.unit),
            )?;
        }
        // With fewer numbers than templates, one may be a total.
        scene.check_count(under, (templates - numbers).max(0) + 1, rule.id)?;
    }
    if covered.iter().all(|under| under.unit != target) {
        let most = scene.had(target).saturating_mul(templates);
        let models = scene.missing_count(templates..=most, rule.id);
        covered.push(Under { unit: target, models, place: scene.cx.here() });
    }
    for under in covered {
        let hits = under.models.saturating_mul(attacks / templates);
        scene.cx.working().fired(
            rule.id,
            say!("{}: {} on {}, with no roll", rule.printed, Arg::Count(hits, "hit"), under.unit),
        );
        scene.land_plain(under.unit, hits);
    }
    scene.roll_for_misfires(attacks)
}
