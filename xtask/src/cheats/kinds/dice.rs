//! Cheats with dice. The claimed outcome stays, so the rest of the game still follows from it.

use provost_testing::transcript::Action;

use super::measures::friends_about;
use super::{FANTASY, HERESY, NECROMUNDA, has_a_rule_for, is_uniform, plain_shot, require};
use crate::cheats::edit::Edit;

/// With Multiple Shots the player chooses the number of dice, and in Necromunda a second die may
/// be an improbable shot's, unless the first hit without a 6.
pub fn one_too_many(action: Action) -> Option<Edit> {
    plain_shot(action, &["multiple shots", "overload"])?;
    let pool = action.only("hit")?;
    let has_hit = action.has("wound") && !action.has("stray") && !action.has("scatter");
    let faces = pool.faces().filter(|it| !action.is_in(NECROMUNDA) || has_hit && it[0] != 6)?;
    Some(Edit::of(action).faces(pool, &[&faces[..], &[1]].concat()))
}

pub fn extra_in_shooting(action: Action) -> Option<Edit> {
    let verbs =
        ["shoot", "return-fire", "intercept", "overwatch", "volley", "gun-down", "stand-and-shoot"];
    require(verbs.contains(&action.word(0)))?;
    extra_dice(action, &["multiple shots"])
}

pub fn extra_in_melee(action: Action) -> Option<Edit> {
    require(["fight", "strike", "react"].contains(&action.word(0)))?;
    extra_dice(action, &["reaping blow"])
}

/// Three more misses in the first pool to hit. `open` are the rules that leave its size to the players.
fn extra_dice(action: Action, open: &[&str]) -> Option<Edit> {
    let mut weapons = action.weapons().filter_map(|(_, weapon)| action.profile(weapon));
    require(!weapons.any(|weapon| weapon.has(open)))?;
    let pool = action.details().find(|detail| detail.heading == "hit")?;
    pool.faces()?;
    Some(Edit::of(action).values(pool, &format!("{} 1 1 1", pool.values)))
}

/// Leaves out a die that failed. A lone number could be a count, and dice may stop once the target
/// is gone, so two dice and the target both remain.
pub fn one_too_few(action: Action) -> Option<Edit> {
    let pool = match action.is_in(NECROMUNDA) {
        true => action.only("hit").filter(|_| action.is("fight") && action.weapon().is_some())?,
        false => plain_shot(action, &[]).and(action.only("wound"))?,
    };
    let mut faces = pool.faces().filter(|it| it.len() > 2 && !action.destroys(action.target()))?;
    faces.remove(faces.iter().position(|&face| face == 1)?);
    if action.is_in(FANTASY) {
        // Borderline cover or range lets the players need one more to hit, or a second roll for a 7.
        let hits = action.only("hit")?.faces()?;
        let passing = |need| hits.iter().filter(|&&face| face >= need).count();
        require(passing(6) < faces.len() && (2..6).all(|need| passing(need) != faces.len()))?;
    }
    Some(Edit::of(action).faces(pool, &faces))
}

/// A 6 hit and a 1 doesn't, so the wound dice are one hit too many, unless a 6 needed none.
pub fn miss_counted(action: Action) -> Option<Edit> {
    plain_shot(action, &["poison", "rending", "critical", "overload", "reckless", "shock"])?;
    let (pool, target) = (action.only("hit")?, action.target());
    let wounds =
        action.only("wound").filter(|it| !it.heading.contains(' ') || it.heading.ends_with(target));
    // Once the target is gone, a group of hits needs no wound dice.
    require(!action.destroys(target))?;
    require(wounds.is_some() && !action.has("improbable") && !action.has("stray"))?;
    let mut faces = pool.faces()?;
    *faces.iter_mut().find(|face| **face == 6)? = 1;
    Some(Edit::of(action).faces(pool, &faces))
}

/// A 6 saved and a 1 doesn't. The other losses show that no further roll stands in the way.
pub fn failed_save(action: Action) -> Option<Edit> {
    let target = action.target();
    require(action.is("shoot") || action.is("fight"))?;
    require(is_uniform(action, target) && !action.has("mitigate") && !action.has("ward"))?;
    require(action.claimed(target, "left")? > 0 && action.weapon().is_some())?;
    let pool = action.only("save").filter(|it| it.heading == "save")?;
    let mut faces = pool.faces().filter(|it| it.contains(&1))?;
    *faces.iter_mut().find(|face| **face == 6)? = 1;
    Some(Edit::of(action).faces(pool, &faces))
}

/// Only fire against the flammable re-rolls a shot's wound dice.
pub fn reroll(action: Action) -> Option<Edit> {
    plain_shot(action, &["flaming"])?;
    let pool = action.only("wound").filter(|it| it.faces().is_some_and(|faces| faces[0] > 3))?;
    Some(Edit::of(action).values(pool, &format!("1>{}", pool.values)))
}

/// A 1 fails any Ammo check.
pub fn failed_ammo_check(action: Action) -> Option<Edit> {
    let (fighter, weapon) = (action.actor(), plain_shot(action, &["grenade", "limited"])?);
    require(action.is_in(NECROMUNDA) && action.text.armies.carried(fighter, weapon) == 1)?;
    let need = action.profile(weapon)?.number("Ammo")?;
    let pool = action.only("ammo").filter(|_| !action.has("unstable"))?;
    require(matches!(pool.faces()?[..], [face] if i32::from(face) >= need))?;
    Edit::of(action).faces(pool, &[1]).add_claim(action, format!("{fighter} {weapon} not empty"))
}

pub fn lighter_injury(action: Action) -> Option<Edit> {
    let target = action.target();
    plain_shot(action, &["toxin", "gas", "web", "impale"])?;
    let pool =
        action.only("injury").filter(|it| ["serious", "3", "4", "5"].contains(&it.values))?;
    require(action.says(target, "down") && !action.has("split") && !action.has("stray"))?;
    Some(Edit::of(action).values(pool, "out"))
}

pub fn failed_breath(action: Action) -> Option<Edit> {
    let pool = action.only("breath").filter(|_| action.has("wound"))?;
    Some(Edit::of(action).faces(pool, &[1]))
}

/// A test that was passed gets the worst dice. A Battle Standard's re-roll could go unlogged, and
/// friends add to a Nerve test, so those tests are left alone.
pub fn status_denied(action: Action) -> Option<Edit> {
    let (unit, armies) = (action.actor(), &action.text.armies);
    let has_friend = |rule: &str| {
        let mut friends = armies.units().filter(|&it| armies.player(it) == armies.player(unit));
        friends.any(|it| armies.has(it, &[rule]))
    };
    let (status, worst) = match (action.text.game, action.word(0), action.word(2)) {
        (HERESY, "check", status) if !has_a_rule_for(action, unit, &["gain statuses"]) => {
            (status, [6, 6])
        }
        (FANTASY, "check", "panic") if !has_friend("battle standard") => ("fleeing", [6, 6]),
        (NECROMUNDA, "nerve", _) if !action.has("friends") => {
            // A friend's test may pass it instead, and a beast may rally at once.
            require(!has_friend("inspirational") && !armies.has(unit, &["exotic beast"]))?;
            // With positions the friends are measured, and enough of them pass even a double 1.
            require(armies.most(unit, "Cl")? > 6.max(2 + friends_about(action, unit)))?;
            ("broken", [1, 1])
        }
        _ => return None,
    };
    let claim = format!("{unit} not {status}");
    require(action.claims().all(|it| it == claim))?;
    // A unit that has the status already shows nothing when it fails.
    let told = action
        .earlier()
        .find(|it| it.says(unit, status) || it.says(unit, &format!("not {status}")));
    require(!told.is_some_and(|it| it.says(unit, status)))?;
    Edit::of(action).faces(action.only("roll")?, &worst).add_claim(action, claim)
}
