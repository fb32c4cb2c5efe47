//! The facts and choices that follow from the dice of any action.

use provost_engine::geometry::Point;
use provost_engine::{Dice, Question};

use super::map::{Map, SPARE, rounded};
use crate::prelude::*;
use crate::procedures::parry::Parries;
use crate::procedures::stray::PER_HIT;
use crate::survey::{self, INCH};

/// `map` follows the moves of this action, which may yet be refused.
pub fn usual(
    map: &mut Map,
    attacker: Option<UnitId>,
    question: Question,
    dice: &mut Dice,
) -> Option<String> {
    let Question { key, unit, clue } = question;
    if key.name == keys::HIT.name {
        return Some(parried(Parries::from_clue(clue), dice));
    }
    if key.name == keys::STRAY.name {
        return Some(strays(clue / PER_HIT, clue % PER_HIT, dice));
    }
    let (who, mut lines) = (unit?, String::new());
    let point = match (key.name, attacker) {
        ("drag" | "initiative" | "knockback", _) => {
            return Some(format!("{} {}: {}", key.name, map.name(who), dice.d6()));
        }
        ("willpower", _) => {
            return Some(format!("willpower {}: {} {}", map.name(who), dice.d6(), dice.d6()));
        }
        ("card", _) => return Some(format!("card {}: amended", map.name(who))),
        ("injury", _) => {
            let faces = ["flesh", "flesh", "serious", "serious", "serious", "out"];
            let rolled: Vec<&str> = (0..clue).map(|_| faces[dice.below(6)]).collect();
            return Some(format!("+injury: {}", rolled.join(" ")));
        }
        ("facing", _) => {
            let side = if dice.chance(75) { "front" } else { "rear" };
            return Some(format!("facing {}: {side}", map.name(who)));
        }
        ("bearing", _) => {
            let bearing = dice.between(0, 359);
            lines = format!("bearing: {bearing}\n");
            straight(map, who, bearing, clue)
        }
        // A fighter in close combat is held where it is.
        ("to", Some(_)) if !map[who].opponents.is_empty() => map[who].base.point(),
        ("to", Some(attacker)) => {
            let away = map.bearing(attacker, who);
            straight(map, who, if clue < 0 { away + 180 } else { away }, clue.abs())
        }
        ("to", None) => {
            let away = map.enemies(who).first().map_or(0, |&it| map.bearing(it, who));
            map.stride(who, away, clue)
        }
        _ => return None,
    };
    map.put(who, point);
    let name = if attacker.is_some() { format!(" {}", map.name(who)) } else { String::new() };
    Some(format!("{lines}to{name}: {point}"))
}

/// The end of a forced move, which stops short of whatever is in the way.
fn straight(map: &Map, who: UnitId, bearing: i32, most: i32) -> Point {
    let base = &map[who].base;
    let enemies = map.enemies(who);
    let free = base.slide(bearing, most, enemies.iter().map(|&it| &map[it].base), INCH);
    let ends = (0..=free).rev().step_by(SPARE as usize);
    let mut ends = ends.map(|it| rounded(base.point().moved(bearing, it), 10));
    let open =
        |end: Point| survey::walls(map.muster).all(|it| it.outline.gap_to_path(base, end) >= 0);
    ends.find(|&it| map.has_room(who, it, 0) && open(it)).unwrap_or(base.point())
}

/// Rolls to hit, and re-rolls the first hits.
fn parried(Parries { dice: count, need, mut parries }: Parries, dice: &mut Dice) -> String {
    let mut line = "hit:".to_owned();
    for _ in 0..count {
        let face = dice.d6();
        line += &format!(" {face}");
        if face >= need && parries > 0 {
            parries -= 1;
            line += &format!(">{}", dice.d6());
        }
    }
    line
}

/// Rolls for each fighter in line, until one is hit.
fn strays(hits: i32, at_risk: i32, dice: &mut Dice) -> String {
    let mut line = "stray:".to_owned();
    for _ in 0..hits {
        for face in (0..at_risk).map(|_| dice.d6()) {
            line += &format!(" {face}");
            if face <= 3 {
                break;
            }
        }
    }
    line
}
