//! What only the table can say: distances, sight, cover and who is near. Each is declared by the
//! log, or measured from its positions, or both.

use provost_engine::geometry::{Answer, Footprint, Polygon};
use provost_engine::{Key, Value as Logged};

use crate::measure::{Crowd, Length};
use crate::prelude::*;
use crate::procedures::aiming;

/// Whom a detail is about, and whether it may leave the name out.
pub type Whom = (UnitId, bool);

fn flag(cx: &Cx, key: &'static Key, (unit, unnamed): Whom, rule: RuleId) -> Option<bool> {
    cx.facts().number(key.by(rule).about(unit, unnamed)).map(|value| value != 0)
}

/// A yes that a complete log has to state.
pub fn is_so(cx: &mut Cx, key: &'static Key, whom: Whom, rule: RuleId) -> bool {
    flag(cx, key, whom, rule).unwrap_or_else(|| {
        cx.forks().suppose_if_partial(2, rule, say!("this fits only with `{}: yes`", key.name)) == 1
    })
}

/// Whether the log says no to something that is otherwise taken on trust.
pub fn is_denied(cx: &mut Cx, key: &'static Key, whom: Whom, rule: RuleId) -> bool {
    let stated = flag(cx, key, whom, rule);
    if stated.is_none() {
        cx.forks().trust();
    }
    stated == Some(false)
}

/// True only the first time that an action asks it of something.
pub fn is_first_time(cx: &mut Cx, what: impl std::hash::Hash) -> bool {
    let mut is_first = false;
    cx.forks().once(what, |_| {
        is_first = true;
        0
    });
    is_first
}

/// A declared length, which has to agree with any that was measured.
pub fn length(
    cx: &mut Cx,
    key: &'static Key,
    (unit, unnamed): Whom,
    measured: Option<Inches>,
    rule: RuleId,
) -> Flow<Option<Length>> {
    let stated = cx.facts().length(key.by(rule).about(unit, unnamed));
    match (stated, measured) {
        (Some((stated, place)), Some(measured)) => {
            cx.positions().agree(stated, measured, place, rule)?
        }
        (None, None) => cx.forks().trust(),
        _ => {}
    }
    let inches = stated.map(|it| it.0).or(measured);
    Ok(inches.map(|inches| Length { inches, measured: stated.is_none() }))
}

/// The distance from the acting fighter to another, whose name the log may leave out if `unnamed`.
pub fn range(
    cx: &mut Cx,
    from: &Fighter,
    (to, unnamed): (&Fighter, bool),
    rule: RuleId,
) -> Flow<Option<Length>> {
    let measured = measure::between(cx, from, to);
    length(cx, &keys::RANGE, (to.id, unnamed), measured, rule)
}

/// The distance from the fighter that a rule measures from.
pub fn apart(cx: &mut Cx, from: &Fighter, to: &Fighter, rule: RuleId) -> Flow<Option<Length>> {
    let measured = measure::between(cx, from, to);
    length(cx, &keys::APART, (to.id, false), measured, rule)
}

/// Whether two fighters are more than this many inches apart, beyond dispute.
pub fn are_beyond(
    cx: &mut Cx,
    from: &Fighter,
    to: &Fighter,
    most: Inches,
    rule: RuleId,
) -> Flow<bool> {
    Ok(apart(cx, from, to, rule)?.is_some_and(|it| it.exceeds(cx, most)))
}

/// How far a fighter went, where a rule and not the player moved it.
pub fn moved(cx: &Cx, unit: UnitId, rule: RuleId) -> Option<Inches> {
    cx.facts().length(keys::MOVED.by(rule).about(unit, true)).map(|it| it.0)
}

/// Whether the log or its walls say that one fighter can't see another.
pub fn is_unseen(
    cx: &mut Cx,
    from: &Fighter,
    (to, unnamed): (&Fighter, bool),
    rule: RuleId,
) -> bool {
    let walled = survey::walls(cx.muster).next().is_some();
    match walled.then(|| measure::pair(cx, from, to)).flatten() {
        Some((eye, mark)) => {
            flag(cx, &keys::SIGHT, (to.id, unnamed), rule) == Some(false)
                || survey::sight(cx.muster, &eye, &mark) == Answer::No
        }
        None => is_denied(cx, &keys::SIGHT, (to.id, unnamed), rule),
    }
}

/// Whether the log or its positions put one fighter outside another's vision arc.
pub fn is_out_of_arc(
    cx: &mut Cx,
    from: &Fighter,
    (to, unnamed): (&Fighter, bool),
    rule: RuleId,
) -> bool {
    match measure::facing(cx, from).and_then(|way| Some((way, measure::pair(cx, from, to)?))) {
        Some((way, (eye, mark))) => {
            flag(cx, &keys::ARC, (to.id, unnamed), rule) == Some(false)
                || survey::in_arc(cx.muster, &eye, way, &mark) == Answer::No
        }
        None => is_denied(cx, &keys::ARC, (to.id, unnamed), rule),
    }
}

/// Whether another fighter may stand between two bases.
pub fn is_screened(
    game: &Necromunda,
    cx: &mut Cx,
    ends: [UnitId; 2],
    eye: &Footprint,
    mark: &Footprint,
) -> bool {
    let width = survey::radius(eye).max(survey::radius(mark)) + cx.muster.tolerance().0;
    let across =
        |it: &Footprint| Answer::at_most(it.gap_to_segment(eye.point(), mark.point()), width, 0);
    let others = game.fighters.iter().filter(|it| !ends.contains(&it.id));
    measure::crowd(cx, others, across).iter().any(|it| it.1 != Some(Answer::No))
}

fn stated_cover(cx: &Cx, (unit, unnamed): Whom, rule: RuleId) -> Option<i32> {
    cx.facts()
        .number(keys::COVER.by(rule).about(unit, unnamed))
        .map(|it| if it > 2 { 0 } else { it })
}

/// Any cover from `least` to `most`, or in a partial log any at all.
fn unstated_cover(cx: &mut Cx, unit: UnitId, (least, most): (i32, i32), rule: RuleId) -> i32 {
    let why = match least {
        0 => say!("this fits only if {} was in cover", unit),
        _ => say!("this fits only if {} had other cover than the positions give", unit),
    };
    match cx.forks().suppose_if_partial((3 + least - most) as usize, rule, why) as i32 {
        0 => cx.forks().option_in(least..=most, least),
        other => (most + other) % 3,
    }
}

/// 0 in the open, 1 in partial cover and 2 in full cover.
pub fn cover(
    game: &Necromunda,
    cx: &mut Cx,
    from: &Fighter,
    whom: Whom,
    rule: RuleId,
) -> Flow<i32> {
    let drawn = !cx.muster.terrain().is_empty();
    let bases = drawn.then(|| measure::pair(cx, from, &game[whom.0])).flatten();
    let (least, most) = bases.as_ref().map_or((0, 0), |it| survey::cover(cx.muster, &it.0, &it.1));
    let Some(stated) = stated_cover(cx, whom, rule) else {
        return Ok(unstated_cover(cx, whom.0, (least, most), rule));
    };
    if let Some((eye, mark)) = bases
        && (stated < least
            || stated > most && !is_screened(game, cx, [from.id, whom.0], &eye, &mark))
    {
        let words = |cover: i32| ["no cover", "partial cover", "full cover"][cover as usize];
        let measured = words(stated.clamp(least, most));
        cx.faults()
            .gap(rule, say!("the positions give {} {}, not {}", whom.0, measured, words(stated)))?;
    }
    Ok(stated)
}

/// Cover from a blast, which the players judge wherever there is terrain close by.
pub fn shelter(cx: &mut Cx, victim: &Fighter, whom: Whom, rule: RuleId) -> i32 {
    stated_cover(cx, whom, rule).unwrap_or_else(|| {
        let mut terrain = cx.muster.terrain().iter().filter(|it| !it.is("open"));
        let beside = measure::start(cx, victim)
            .is_some_and(|base| terrain.any(|it| it.outline.gap(&base) <= 3 * survey::INCH));
        unstated_cover(cx, victim.id, (0, if beside { 2 } else { 0 }), rule)
    })
}

/// Whether the positions put an attacker in its victim's vision arc, and whether its centre is.
fn measured_front(cx: &mut Cx, strike: &Strike) -> Option<(Answer, bool)> {
    // Against a blast it is the marker's centre that counts.
    let victim = Some(strike.victim).filter(|_| strike.delivery != Delivery::Blast)?;
    let way = measure::facing(cx, victim).filter(|_| !aiming::was_prone(cx, victim))?;
    let (own, attacker) = measure::pair(cx, victim, strike.attacker?)?;
    let arc = Polygon::arc(own.point(), way, 45);
    // The rules don't say how much of the attacker has to be in the arc.
    let wholly = arc.inset(&attacker) > cx.muster.tolerance().0;
    let front = match survey::in_arc(cx.muster, &own, way, &attacker) {
        Answer::Yes if !wholly => Answer::Borderline,
        answer => answer,
    };
    Some((front, arc.contains(attacker.point())))
}

/// Faults a `facing:` that the positions contradict.
pub fn check_facing(cx: &mut Cx, strike: &Strike, rule: RuleId) -> Flow {
    let stated = cx.facts().number(strike.ask(&keys::FACING, rule));
    let side = match stated.and_then(|facing| Some((facing == 0, measured_front(cx, strike)?.0))) {
        Some((false, Answer::Yes)) => "inside",
        Some((true, Answer::No)) => "outside",
        _ => return Ok(()),
    };
    cx.faults().gap(
        rule,
        say!("the positions put the attacker {} {}'s vision arc", side, strike.victim.id),
    )
}

/// Whether an attack comes from within its victim's vision arc, if the log shows.
pub fn from_the_front(cx: &mut Cx, strike: &Strike, rule: RuleId) -> Option<bool> {
    let stated = cx.facts().number(strike.ask(&keys::FACING, rule)).map(|facing| facing == 0);
    stated.or_else(|| {
        measured_front(cx, strike).map(|(front, centre)| cx.positions().decide(front, centre))
    })
}

/// The friends within so many inches who help with a roll. `able` says which of the gang could.
pub fn helping(
    game: &Necromunda,
    cx: &mut Cx,
    (key, rule): (&'static Key, RuleId),
    (fighter, inches): (&Fighter, i32),
    able: impl Fn(&mut Cx, &Fighter) -> bool,
) -> Flow<i32> {
    let muster = cx.muster;
    let crowd = measure::now(cx, fighter).map_or(Vec::new(), |base| {
        let near = |it: &Footprint| survey::within(muster, &base, it, inches * survey::INCH);
        measure::crowd(cx, game.friends(fighter), near)
    });
    let mut count = |answer| {
        crowd.iter().filter(|it| it.1 == Some(answer) && able(cx, &game[it.0])).count() as i32
    };
    let (sure, borderline) = (count(Answer::Yes), count(Answer::Borderline));
    let Some(stated) = cx.facts().number(key.by(rule).about(fighter.id, true)) else {
        let why = say!("this fits only with `{}:`, which the log doesn't give", key.name);
        // A log that relies on positions declares no friends, even after it has lost track of one.
        let lost = cx.placed_cell(fighter.id).is_some()
            && (crowd.is_empty() || crowd.iter().any(|it| it.1.is_none()));
        let counts = if lost || !cx.is_complete() { cx.forks().suppose(6, rule, why) } else { 0 };
        return Ok(match counts as i32 {
            0 => sure + cx.forks().option(borderline as usize + 1) as i32,
            other => other - i32::from(other <= sure),
        });
    };
    let near = game.friends(fighter).filter(|it| !crowd.contains(&(it.id, Some(Answer::No))));
    let found = near.filter(|it| able(cx, it)).take(stated as usize).count() as i32;
    if found < stated || sure > stated {
        let friends = Count(found.max(sure), "friend");
        cx.faults()
            .gap(rule, say!("{} has {} able to help, not {}", fighter.id, friends, stated))?;
    }
    Ok(stated)
}

fn units<'a>(values: impl IntoIterator<Item = &'a Logged>) -> Vec<UnitId> {
    let mut units = Vec::new();
    for value in values {
        if let Logged::Unit(unit) | Logged::Share(unit, _) = *value
            && !units.contains(&unit)
        {
            units.push(unit);
        }
    }
    units
}

/// The fighters that a detail lists, each once.
pub fn listed(cx: &Cx, ask: provost_engine::Ask) -> Option<Vec<UnitId>> {
    Some(units(cx.facts().get(ask)?.0))
}

/// The fighters whom the dice for hits are labelled with.
pub fn rolled_for(cx: &Cx) -> Vec<UnitId> {
    let keys = [&keys::WOUND, &keys::SAVE, &keys::INJURY, &keys::BLAZE, &keys::INITIATIVE];
    let mut units: Vec<UnitId> =
        keys.into_iter().flat_map(|key| cx.facts().each(key)).filter_map(|it| it.0).collect();
    units.sort();
    units.dedup();
    units
}

/// Whether the outcome says something of a fighter that a hit could explain.
pub fn is_said_hit(cx: &Cx, it: &Fighter) -> bool {
    let marks = [it.pinned, it.down, it.out, it.burning, it.blind, it.webbed, it.concussed];
    cx.claims_wounds_of(it.id)
        || marks.into_iter().any(|cell| cx.is_claimed(cell, 1))
        || cx.is_claimed(it.flesh, cx.peek(it.flesh) + 1)
}

/// A measured crowd, unless a partial log has to be supposed to have left out a move.
pub fn unless_stale(cx: &mut Cx, crowd: Option<Crowd>, rule: RuleId) -> Option<Crowd> {
    let why = say!("this fits only if someone moved, and the log leaves it out");
    crowd.filter(|_| cx.forks().suppose_if_partial(2, rule, why) == 0)
}

/// The fighters under a template or marker. Where that is neither stated nor measured, they are
/// `usual` and those rolled for.
pub fn under(
    game: &Necromunda,
    cx: &mut Cx,
    (key, rule): (&'static Key, RuleId),
    usual: Option<UnitId>,
    (crowd, place): (Option<Crowd>, &'static str),
) -> Flow<Vec<UnitId>> {
    let own =
        cx.facts().each(key).next().map(|_| units(cx.facts().each(key).flat_map(|line| line.1)));
    if let Some(stated) = own.or_else(|| listed(cx, key.by(rule))) {
        measure::check_list(cx, &stated, &crowd.unwrap_or_default(), place, rule)?;
        return Ok(stated);
    }
    let (crowd, rolled) = (unless_stale(cx, crowd, rule).unwrap_or_default(), rolled_for(cx));
    if crowd.is_empty() || crowd.iter().any(|it| it.1.is_none()) {
        cx.forks().trust();
    }
    if usual.is_none() && crowd.is_empty() && !cx.is_complete() && cx.forks().may_suppose() {
        return Err(cx.faults().need(
            Lack::Fact,
            rule,
            say!("the log doesn't say who was {}", place),
        ));
    }
    let mut hit = Vec::new();
    for who in usual.into_iter().chain(cx.muster.units().filter(|&it| Some(it) != usual)) {
        let (expected, said) = (Some(who) == usual, is_said_hit(cx, &game[who]));
        let why = say!("this fits only if {} was {}", who, place);
        let is_hit = match crowd.iter().find(|it| it.0 == who).and_then(|it| it.1) {
            Some(Answer::Borderline) => {
                rolled.contains(&who) || (expected || said) && cx.forks().option(2) == 0
            }
            Some(answer) => answer == Answer::Yes,
            None => {
                expected
                    || rolled.contains(&who)
                    || said && cx.forks().suppose_if_partial(2, rule, why) == 1
            }
        };
        hit.extend(is_hit.then_some(who));
    }
    Ok(hit)
}
