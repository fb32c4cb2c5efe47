//! Cheats with the tape measure, each well past any tolerance.

use provost_testing::transcript::Action;

use super::{FANTASY, HERESY, NECROMUNDA, has_a_rule_for, is_ever_joined, plain_shot, require};
use crate::cheats::edit::Edit;

type Point = (f64, f64);

/// The Necromunda rules by which a Move may go past the fighter's M.
const FASTER: &[&str] = &["sprint", "hip shooting", "stimm-slug", "slaughterborn", "psychomancer"];

fn points(values: &str) -> Vec<Point> {
    let point = |text: &str| {
        let mut parts = text.split([',', ')']).map(|it| it.trim().parse().ok());
        Some((parts.next()??, parts.next()??))
    };
    values.split('(').filter_map(point).collect()
}

/// The values with the first point at another place, and the same bearing.
fn with_first_point(values: &str, (x, y): Point) -> Option<String> {
    let (first, rest) = values.split_once(')')?;
    let bearing = first.split(',').nth(2).map_or(String::new(), |it| format!(",{it}"));
    Some(format!("({x:.2}, {y:.2}{bearing}){rest}"))
}

/// The Movement of a unit that walks. How far a vehicle moved bears on its shooting.
fn movement(action: Action) -> Option<i32> {
    let (unit, armies) = (action.actor(), &action.text.armies);
    require(action.is("move") && !armies.has(unit, &["vehicle"]) && !is_ever_joined(action, unit))?;
    require(!action.is_in(NECROMUNDA) || !armies.has(unit, FASTER))?;
    require(!action.is_in(HERESY) || !has_a_rule_for(action, unit, &["M", "move distance"]))?;
    armies.most(unit, "M")
}

pub fn move_too_long(action: Action) -> Option<Edit> {
    let inches = movement(action)? + 1;
    require(action.word(2).parse::<f64>().is_ok_and(|it| it > 0.0) || action.has("to"))?;
    Some(Edit::of(action).line(action.line(), format!("move {} {inches}", action.word(1))))
}

/// Any unit's move, a vehicle's or a leader's too.
pub fn move_of_thirty(action: Action) -> Option<Edit> {
    require(action.is("move") && action.text.armies.most(action.actor(), "M")? < 30)?;
    Some(Edit::of(action).line(action.line(), format!("move {} 30", action.word(1))))
}

/// The model ended within M of its start, so 2M + 1 from there is more than M from the start.
pub fn set_down_too_far(action: Action) -> Option<Edit> {
    let (unit, inches) = (action.actor(), f64::from(2 * movement(action)? + 1));
    let to = action.only("to").filter(|_| action.is_last_to_name(unit))?;
    last_points(action, unit)?;
    let (x, y) = *points(to.values).first()?;
    let x = if x > inches + 2.0 { x - inches } else { x + inches };
    // Among other models it would get in the way of their moves.
    let others = action.later().flat_map(Action::details).filter(|it| it.key() == "to");
    require(others.flat_map(|it| points(it.values)).all(|it| (it.0 - x).hypot(it.1 - y) > 3.0))?;
    Some(Edit::of(action).values(to, &with_first_point(to.values, (x, y))?))
}

/// Where the log last put a unit, if it has only shot and been shot at since, and not been pushed.
fn last_points(action: Action, unit: &str) -> Option<Vec<Point>> {
    let is_still = |it: Action| {
        ["shoot", "return-fire", "hold", "aim", "objective"].contains(&it.word(0))
            && (action.is_in(HERESY) || it.actor() == unit)
    };
    let last = action.earlier().find(|&it| it.names(unit) && !is_still(it))?;
    let to = last.details().find(|it| it.heading == "to").filter(|_| last.actor() == unit)?;
    Some(points(to.values))
}

/// The most friends that the positions could put within 3" of a fighter. No base is over 2" across.
pub fn friends_about(action: Action, fighter: &str) -> i32 {
    let armies = &action.text.armies;
    if !action.earlier().any(|it| it.is("place")) {
        return 0;
    }
    let spot = |unit: &str| last_points(action, unit)?.first().copied();
    let own = spot(fighter);
    let is_far =
        |it: &str| own.zip(spot(it)).is_some_and(|(a, b)| (a.0 - b.0).hypot(a.1 - b.1) > 5.5);
    let friends = armies.units().filter(|&it| armies.player(it) == armies.player(fighter));
    friends.filter(|&it| it != fighter && !is_far(it)).count() as i32
}

/// No charge reaches further than M and two dice.
pub fn charge_too_far(action: Action) -> Option<Edit> {
    let (unit, target) = (action.actor(), action.target());
    require(action.is("charge") && !action.is_in(HERESY) && !action.has("reaction"))?;
    let engaged = format!("{unit} engaged");
    require(action.claims().any(|it| it.starts_with(&engaged)) && action.word(4).is_empty())?;
    let inches = action.text.armies.most(unit, "M")? + 13;
    // The claims keep the charge as it was played.
    let side = action.only("side").map_or(String::new(), |it| format!(" in {}", it.values));
    let others = action.claims().filter(|it| !it.starts_with(&engaged)).map(str::to_owned);
    let charging = action.is_in(FANTASY).then(|| format!("{unit} charging"));
    let claims = others.chain([format!("{engaged} {target}{side}")]).chain(charging);
    Edit::of(action).fact(action, "range", &inches.to_string()).claims(action, claims)
}

/// A shot that hit. In Necromunda a shot out of range may be taken, but it misses.
pub fn out_of_range(action: Action) -> Option<Edit> {
    let weapon = action.profile(plain_shot(action, &["reckless"])?)?;
    let range = weapon.number(if action.is_in(NECROMUNDA) { "Long" } else { "R" })?;
    require(action.has("wound") && !action.has("stray"))?;
    // Beside positions, one inch more may be a measure within the tolerance, rounded up.
    let beyond = if last_points(action, action.target()).is_some() { 2 } else { 1 };
    Some(Edit::of(action).fact(action, "range", &(range + beyond).to_string()))
}

pub fn out_of_sight(action: Action) -> Option<Edit> {
    plain_shot(action, &[])?;
    Some(Edit::of(action).fact(action, "sight", "no"))
}

/// How far a base reaches from its centre at most, in inches.
fn reach(size: &str) -> Option<f64> {
    let sizes = size.split_once("mm")?.0.split('x').map(|it| it.parse::<f64>().ok());
    let sizes: Vec<f64> = sizes.collect::<Option<_>>()?;
    let is_round = sizes.len() == 1 && !size.contains("square");
    Some(if is_round { sizes[0] } else { sizes[0].hypot(*sizes.last()?) } / 50.8)
}

/// The marker's centre slides until it is half an inch clear of every model of the target. A
/// Necromunda blast at a fighter is centred on that fighter.
pub fn marker_nudged(action: Action) -> Option<Edit> {
    let (target, armies) = (action.target(), &action.text.armies);
    require(action.is("shoot") && !action.is_in(FANTASY) && !is_ever_joined(action, target))?;
    // The marker of a group that comes after the last casualty is never placed.
    require(!action.destroys(target))?;
    let marker = action.details().find(|it| it.heading == "marker")?;
    let models = last_points(action, target)?;
    let sizes = armies.groups(target).map(|it| reach(it.1.value("base").or(it.1.value("hull"))?));
    let clear = sizes.collect::<Option<Vec<_>>>()?.into_iter().fold(0.0, f64::max) + 0.5;
    let (x, y) = *points(marker.values).first()?;
    let steps = (1..40).map(|it| f64::from(it) / 4.0);
    let mut places = steps.flat_map(|by| [(x + by, y), (x - by, y), (x, y + by), (x, y - by)]);
    let place = places.find(|&(x, y)| {
        x > 0.0 && y > 0.0 && models.iter().all(|it| (it.0 - x).hypot(it.1 - y) > clear)
    })?;
    Some(Edit::of(action).values(marker, &with_first_point(marker.values, place)?))
}

#[test]
fn points_are_read_and_moved_with_their_bearings() {
    assert_eq!(points("(1, 2.5) (3, 4, 90)"), [(1.0, 2.5), (3.0, 4.0)]);
    let moved = with_first_point("(1, 2, 90) (3, 4)", (5.0, 6.5));
    assert_eq!(moved.as_deref(), Some("(5.00, 6.50, 90) (3, 4)"));
    assert_eq!([reach("50.8mm"), reach("30.48x40.64mm").map(f64::round)], [Some(1.0); 2]);
}
