//! What only the table can say: distances, sight, cover and who is near.

use provost_engine::{Key, Value};

use crate::prelude::*;

/// Whom a detail is about, and whether it may leave the name out.
pub type Whom = (UnitId, bool);

fn flag(cx: &Cx, key: &'static Key, (unit, unnamed): Whom, rule: RuleId) -> Option<bool> {
    cx.number(key.by(rule).about(unit, unnamed)).map(|value| value != 0)
}

/// A yes that a complete log has to state.
pub fn is_so(cx: &mut Cx, key: &'static Key, whom: Whom, rule: RuleId) -> bool {
    flag(cx, key, whom, rule).unwrap_or_else(|| {
        cx.suppose_if_partial(2, rule, say!("this fits only with `{}: yes`", key.name)) == 1
    })
}

/// Whether the log says no to something that is otherwise taken on trust.
pub fn is_denied(cx: &mut Cx, key: &'static Key, whom: Whom, rule: RuleId) -> bool {
    let stated = flag(cx, key, whom, rule);
    if stated.is_none() {
        cx.trust();
    }
    stated == Some(false)
}

fn length(cx: &mut Cx, key: &'static Key, (unit, unnamed): Whom, rule: RuleId) -> Option<Inches> {
    let stated = cx.length(key.by(rule).about(unit, unnamed));
    if stated.is_none() {
        cx.trust();
    }
    stated.map(|it| it.0)
}

/// The distance from the acting fighter.
pub fn range(cx: &mut Cx, whom: Whom, rule: RuleId) -> Option<Inches> {
    length(cx, &keys::RANGE, whom, rule)
}

/// The distance from the fighter that a rule measures from.
pub fn apart(cx: &mut Cx, unit: UnitId, rule: RuleId) -> Option<Inches> {
    length(cx, &keys::APART, (unit, false), rule)
}

/// How far a fighter went, where a rule and not the player moved it.
pub fn moved(cx: &mut Cx, unit: UnitId, rule: RuleId) -> Option<Inches> {
    length(cx, &keys::MOVED, (unit, true), rule)
}

/// 0 in the open, 1 in partial cover and 2 in full cover.
pub fn cover(cx: &mut Cx, (unit, unnamed): Whom, rule: RuleId) -> i32 {
    match cx.number(keys::COVER.by(rule).about(unit, unnamed)) {
        Some(cover @ 0..=2) => cover,
        Some(_) => 0,
        None => {
            let why = say!("this fits only if {} was in cover", unit);
            cx.suppose_if_partial(3, rule, why) as i32
        }
    }
}

/// Whether the attack comes from within the fighter's vision arc, if the log says.
pub fn from_the_front(cx: &Cx, (unit, unnamed): Whom, rule: RuleId) -> Option<bool> {
    cx.number(keys::FACING.by(rule).about(unit, unnamed)).map(|facing| facing == 0)
}

/// The friends who help with a roll. `able` says which of the gang could.
pub fn helping(
    game: &Necromunda,
    cx: &mut Cx,
    (key, rule): (&'static Key, RuleId),
    fighter: &Fighter,
    able: impl Fn(&mut Cx, &Fighter) -> bool,
) -> Flow<i32> {
    let Some(stated) = cx.number(key.by(rule).about(fighter.id, true)) else {
        let why = say!("this fits only with `{}:`, which the log doesn't give", key.name);
        return Ok(cx.suppose_if_partial(6, rule, why) as i32);
    };
    let found =
        game.friends(fighter).filter(|it| able(cx, it)).take(stated as usize).count() as i32;
    if found < stated {
        let friends = Count(found, "friend");
        cx.gap(rule, say!("{} has {} able to help, not {}", fighter.id, friends, stated))?;
    }
    Ok(stated)
}

/// The fighters that a detail lists, each once.
pub fn listed(cx: &Cx, ask: provost_engine::Ask) -> Option<Vec<UnitId>> {
    let mut units = Vec::new();
    for value in cx.fact(ask)?.0 {
        if let Value::Unit(unit) | Value::Share(unit, _) = *value
            && !units.contains(&unit)
        {
            units.push(unit);
        }
    }
    Some(units)
}

/// The fighters whom the dice for hits are labelled with.
pub fn rolled_for(cx: &Cx) -> Vec<UnitId> {
    let keys = [&keys::WOUND, &keys::SAVE, &keys::INJURY, &keys::BLAZE, &keys::INITIATIVE];
    let mut units: Vec<UnitId> =
        keys.into_iter().flat_map(|key| cx.each(key)).filter_map(|it| it.0).collect();
    units.sort();
    units.dedup();
    units
}

/// The fighters under a template or marker. Unstated, they are `usual` and those rolled for.
pub fn under(cx: &mut Cx, key: &'static Key, usual: Option<UnitId>, rule: RuleId) -> Vec<UnitId> {
    let mut stated = Vec::new();
    for value in cx.each(key).flat_map(|line| line.1) {
        if let Value::Unit(unit) = *value
            && !stated.contains(&unit)
        {
            stated.push(unit);
        }
    }
    if cx.each(key).next().is_some() {
        return stated;
    }
    listed(cx, key.by(rule)).unwrap_or_else(|| {
        cx.trust();
        let others = rolled_for(cx).into_iter().filter(|&it| Some(it) != usual);
        usual.into_iter().chain(others).collect()
    })
}
