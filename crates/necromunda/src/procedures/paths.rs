//! Following a fighter to its new position, and checking how it got there.

use provost_engine::geometry::{Answer, Footprint};
use provost_engine::{Arg, Moved, TO};

use super::movement::RULE;
use crate::prelude::*;
use crate::survey::INCH;

fn has_destination(cx: &Cx, (unit, unnamed): facts::Whom) -> bool {
    cx.facts().get(TO.by(RULE).about(unit, unnamed)).is_some()
}

/// Lets a bot say where a placed fighter ends a move of up to `clue`.
pub fn ask_where(cx: &mut Cx, whom: facts::Whom, clue: i32) -> Flow {
    if has_destination(cx, whom) || cx.peek_footprints(whom.0).is_none() {
        return Ok(());
    }
    cx.forks().ask_the_table(TO.by(RULE).about(whom.0, whom.1), clue)
}

/// Moves the acting fighter to its `to:` line, or else forgets where it is.
pub fn arrive(cx: &mut Cx, fighter: &Fighter) -> Flow<Option<Moved>> {
    let moved = cx.positions().move_to(fighter.id)?;
    let (muster, base) = (cx.muster, measure::now(cx, fighter));
    let inside = |it: &Footprint| {
        survey::walls(muster).find(|wall| wall.outline.gap(it) < -muster.tolerance().0)
    };
    if let Some(wall) = base.as_ref().and_then(inside) {
        cx.faults().breach(RULE, say!("{} ends inside {}", fighter.id, Arg::Name(wall.name)))?;
    }
    Ok(moved)
}

/// Checks the declared and the measured length of a move. A detour may make the first the longer.
pub fn check_distance(
    cx: &mut Cx,
    fighter: &Fighter,
    (declared, moved): (Option<Inches>, Option<&Moved>),
    most: Option<Inches>,
    rule: RuleId,
) -> Flow {
    let measured = moved.map(|it| it.farthest);
    let past = |cx: &Cx, limit: Option<Inches>| {
        measured.zip(limit).filter(|it| cx.at_most(it.0, it.1) == Answer::No)
    };
    if let Some((inches, most)) = declared.zip(most).filter(|it| it.0 > it.1).or(past(cx, most)) {
        cx.faults().breach(rule, say!("{} can move {}, not {}", fighter.id, most, inches))?;
    } else if let Some((measured, declared)) = past(cx, declared) {
        cx.faults()
            .breach(rule, say!("the positions make this move {}, not {}", measured, declared))?;
    } else if let Some((inches, most)) = declared.or(measured).zip(most) {
        cx.working().step(rule, say!("{} moves {} of {}", fighter.id, inches, most));
    } else {
        cx.forks().trust();
    }
    Ok(())
}

/// Faults a move that ended too near an enemy. A fighter who began within 1" need come no closer.
pub fn keep_clear(
    game: &Necromunda,
    cx: &mut Cx,
    fighter: &Fighter,
    moved: Option<&Moved>,
    rule: RuleId,
) -> Flow {
    let ends = moved.and_then(|it| it.before.first().zip(it.after.first()));
    for other in fighter.contacts.iter().map(|it| &game[it.0]) {
        let say = say!("{} has to stop 1\" from {}", fighter.id, other.id);
        let stated = cx.facts().length(keys::APART.by(rule).about(other.id, false));
        let gaps = ends.and_then(|(before, after)| {
            measure::glance(cx, other).map(|it| (before.1.gap(&it), after.1.gap(&it)))
        });
        if stated.is_some_and(|it| it.0.0 < INCH) && !other.is_casualty(cx) {
            return cx.faults().breach(rule, say);
        }
        let Some((was, is)) = gaps else { continue };
        if cx.at_most(Inches(is), Inches(was.min(INCH))) == Answer::Yes && !other.is_casualty(cx) {
            return cx.faults().gap(rule, say);
        }
        if let Some((stated, _)) =
            stated.filter(|it| cx.at_most(it.0, Inches(is.max(0))) != Answer::Borderline)
        {
            return cx.faults().gap(
                rule,
                say!("the positions put {} {} away, not {}", other.id, Inches(is), stated),
            );
        }
    }
    Ok(())
}

/// Follows a fighter whom an attack moves, by `away` from the attacker or by minus that towards it.
pub fn shove(cx: &mut Cx, fighter: &Fighter, away: i32, rule: RuleId) -> Flow {
    ask_where(cx, (fighter.id, false), away)?;
    let moved = cx.positions().move_other(fighter.id)?;
    // One `to` line may sum up the pushes of two weapons, or a push and a drag.
    let several = cx.facts().is_in_a_section() || away > 0 && cx.facts().mentions(&keys::DRAG);
    match moved.filter(|_| !several) {
        Some(moved) => {
            check_distance(cx, fighter, (None, Some(&moved)), Some(Inches(away.abs())), rule)
        }
        None => Ok(()),
    }
}

/// Whether the log says where an attack left this fighter.
pub fn is_shoved(cx: &Cx, fighter: &Fighter) -> bool {
    has_destination(cx, (fighter.id, false))
}

/// How far a run in a straight line goes, when enemies halt it at 1".
struct Course {
    /// The least and the most that players could fairly make it.
    least: i32,
    most: i32,
    /// `None` where something other than an enemy may have stopped it, or it grazes one.
    exact: Option<i32>,
}

fn course(
    game: &Necromunda,
    cx: &mut Cx,
    fighter: &Fighter,
    base: &Footprint,
    (bearing, length): (i32, i32),
) -> Course {
    let (muster, slack) = (cx.muster, cx.muster.tolerance().0 + survey::sway(length));
    let (mut enemies, mut clear) = (Vec::new(), length);
    for other in game.fighters.iter().filter(|it| it.id != fighter.id) {
        let hostile = other.player != fighter.player;
        match measure::glance(cx, other) {
            None if cx.peek(other.out) != 0 => {}
            None => clear = 0,
            Some(it) if hostile && !cx.is(other.down) => enemies.push(it),
            Some(it) => {
                clear = base.slide(bearing, clear, [&it], slack + if hostile { INCH } else { 0 })
            }
        }
    }
    let snags = |distance: &i32| {
        let end = base.point().moved(bearing, *distance);
        let mut terrain = muster.terrain().iter().filter(|it| !it.is("open"));
        terrain.any(|it| it.outline.gap_to_path(base, end) <= slack)
            || muster
                .battlefield()
                .is_some_and(|it| it.inset(&base.outline().at(end, base.bearing())) <= slack)
    };
    const STEP: i32 = 100;
    if snags(&clear) {
        clear = (0..clear).step_by(STEP as usize).find(snags).unwrap_or(clear) - STEP;
    }
    let [least, exact, most] =
        [slack, 0, -slack].map(|it| base.slide(bearing, length, &enemies, INCH + it));
    let exact = (clear >= most && most - least <= 4 * slack).then_some(exact);
    Course { least: least.min(clear), most, exact }
}

/// Follows a run of `inches` along the action's `bearing:`, which halts 1" from an enemy.
pub fn stumble(
    game: &Necromunda,
    cx: &mut Cx,
    fighter: &Fighter,
    inches: Option<i32>,
    rule: RuleId,
) -> Flow {
    let (ask, most) =
        (keys::BEARING.by(rule).about(fighter.id, true), Inches::whole(inches.unwrap_or(12)));
    let (bearing, told) = (cx.facts().number(ask), has_destination(cx, (fighter.id, true)));
    if bearing.is_none() && !told && cx.peek_footprints(fighter.id).is_some() {
        cx.forks().ask_the_table(ask, most.0)?;
    }
    let line =
        bearing.filter(|_| inches.is_some()).and_then(|it| Some((it, measure::now(cx, fighter)?)));
    let course = line.as_ref().map(|(way, base)| course(game, cx, fighter, base, (*way, most.0)));
    let moved = arrive(cx, fighter)?;
    check_distance(
        cx,
        fighter,
        (facts::moved(cx, fighter.id, rule), moved.as_ref()),
        Some(most),
        rule,
    )?;
    let Some(((bearing, base), course)) = line.zip(course) else {
        return keep_clear(game, cx, fighter, moved.as_ref(), rule);
    };
    let along = |distance| base.point().moved(bearing, distance);
    match moved.as_ref().and_then(|it| it.after.first()) {
        Some((_, end)) => {
            let off = survey::dot(end.point())
                .gap_to_segment(along(course.least.max(0)), along(course.most));
            let length = base.point().distance(end.point());
            let slack = cx.muster.tolerance().0;
            if off > slack + survey::sway(most.0) && length <= most.0 + slack {
                let due = Inches(course.exact.unwrap_or(course.most));
                cx.faults().gap(
                    rule,
                    say!(
                        "{} runs {} along the bearing {}, and doesn't end there",
                        fighter.id,
                        due,
                        bearing
                    ),
                )?;
            }
        }
        None => {
            if let Some(exact) = course.exact.filter(|_| !told) {
                cx.positions().put(fighter.model(), along(exact), None);
                cx.working().step(rule, say!("{} halts after {}", fighter.id, Inches(exact)));
            }
        }
    }
    keep_clear(game, cx, fighter, None, rule)
}
