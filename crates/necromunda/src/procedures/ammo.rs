//! The Firepower die, Ammo checks and reloading.

use provost_engine::{WeaponId, WeaponName, number};

use super::activation::{self, Cost, Kind};

use crate::prelude::*;

pub const RULE: RuleId = "necromunda.ammo";

const AMMO_SYMBOL: u8 = 1;

const THREE_HOLES: u8 = 6;

/// The profiles that run out together with this one.
pub fn sharing<'a>(cx: &Cx, fighter: &'a Fighter, gun: &Gun) -> Vec<&'a Gun> {
    let mut all = whole_weapon(cx, fighter, gun);
    if all.iter().any(|other| {
        cx.muster.always(&cx.muster[other.weapon].profile.rules, Value::OwnAmmo).is_some()
    }) {
        all.retain(|it| it.weapon == gun.weapon);
    }
    // A blade on a gun has nothing to run out of.
    let is_blade =
        |gun: &Gun| cx.muster[gun.weapon].profile.stat("Ammo").is_some_and(number::is_none);
    all.retain(|other| other.weapon == gun.weapon || !is_blade(other) && !is_blade(gun));
    all
}

fn whole_weapon<'a>(cx: &Cx, fighter: &'a Fighter, gun: &Gun) -> Vec<&'a Gun> {
    fighter.guns.iter().filter(|it| is_same_weapon(cx, it, gun)).collect()
}

fn is_same_weapon(cx: &Cx, one: &Gun, other: &Gun) -> bool {
    one.copy == other.copy && cx.muster[one.weapon].family == cx.muster[other.weapon].family
}

fn is_anyones(cx: &Cx, weapon: WeaponId) -> Option<Held> {
    cx.muster.always(&cx.muster[weapon].profile.rules, Value::IsAnyones)
}

/// Picks the copy of a weapon that attacks, other than those `in_use`, and faults one that can't.
pub fn draw<'a>(
    cx: &mut Cx,
    scene: &Scene<'a>,
    weapon: WeaponId,
    in_use: &[Option<&Gun>],
) -> Flow<Option<&'a Gun>> {
    let (game, fighter) = (scene.game, scene.fighter());
    let free = |gun: &&Gun| in_use.iter().flatten().all(|other| !is_same_weapon(cx, gun, other));
    let copies: Vec<&Gun> = fighter.copies(weapon).filter(free).collect();
    let Some(&first) = copies.first() else {
        if let Some(held) = is_anyones(cx, weapon) {
            // A weapon's traits are looked for only in the gang that brought it.
            if !scene.has(cx, Value::IsAnyones) {
                let why = say!("{} is the enemy's, so its traits aren't applied", weapon);
                cx.faults().need_once_declared(Lack::Fact, held.id, why);
            }
            return Ok(None);
        }
        let other = if fighter.copies(weapon).next().is_some() { "second " } else { "" };
        return cx
            .faults()
            .foul(RULE, say!("{} has no {}{}", fighter.id, other, weapon))
            .map(|()| None);
    };
    let gun = if copies.len() > 1 && cx.is(first.empty) { copies[1] } else { first };
    let arm = game.arm(weapon);
    if is_usable(cx, fighter, arm, gun)? && cx.is(gun.empty) {
        cx.faults().breach(RULE, say!("{}'s {} is Out of Ammo", fighter.id, weapon))?;
    }
    if let Some(held) = scene.given(cx, Value::OneUse) {
        cx.reset(gun.spent, true);
        sharing(cx, fighter, gun).iter().for_each(|profile| cx.reset(profile.empty, true));
        cx.working().fired(held.id, say!("{} is now used up", weapon));
    }
    Ok(Some(gun))
}

/// Faults a weapon that is gone for the battle.
fn is_usable(cx: &mut Cx, fighter: &Fighter, arm: &Arm, gun: &Gun) -> Flow<bool> {
    let by = |value: Value| {
        cx.muster.always(&cx.muster[gun.weapon].profile.rules, value).map_or(RULE, |held| held.id)
    };
    let (jams, spends) = (by(Value::Jams), by(Value::LostWhenEmpty));
    let (rule, state) = match () {
        _ if cx.is(gun.jammed) => (jams, "jammed"),
        _ if cx.is(gun.spent) => (spends, "used up"),
        _ => return Ok(true),
    };
    let say = say!("{}'s {} is {} for the rest of the battle", fighter.id, arm.name, state);
    cx.faults().breach(rule, say).map(|()| false)
}

/// Rolls the Firepower dice and any Ammo checks. Gives the hits that a successful hit roll scores.
pub fn fire(cx: &mut Cx, scene: &Scene, arm: &Arm, gun: Option<&Gun>) -> Flow<i32> {
    let (fighter, natives, ask) = (scene.fighter(), scene.natives(cx), keys::FIREPOWER.by(RULE));
    let (mut hits, mut symbols, emptier) = (1, 0, emptier(cx, scene));
    if scene.has(cx, Value::AlwaysTests) {
        cx.rolls().allow(ask);
        symbols = 1;
    } else if !natives.reads_firepower() && arm.ammo == Some(0) {
        cx.rolls().allow(ask);
    } else if !natives.reads_firepower() && scene.has(cx, Value::OneUse) {
        cx.rolls().allow(ask);
        cx.rolls().allow(keys::AMMO.by(RULE));
    } else {
        let (dice, cuts) = natives.firepower(cx, scene)?;
        let ask = ask.rerolled(scene.reroll(cx, Value::FirepowerRoll));
        // A die that is set and not rolled may be written or not.
        let is_implied = emptier.is_some() && cx.facts().pool_size(ask).is_none();
        let mut faces =
            cx.rolls().faces(ask, dice - i32::from(is_implied), cuts.at(AMMO_SYMBOL + 1))?;
        faces.extend(is_implied.then_some(THREE_HOLES));
        if let Some(held) = emptier.filter(|_| !faces.contains(&THREE_HOLES)) {
            cx.faults().breach(held.id, say!("{} sets a Firepower die to 3", held.printed))?;
        }
        symbols = faces.iter().filter(|&&face| face == AMMO_SYMBOL).count() as i32;
        hits = natives.count_hits(cx, &faces);
    }
    natives.on_ammo_symbols(cx, scene, symbols)?;
    // Nobody need check the ammunition of a weapon that is used up, or has just killed its firer.
    let is_moot = |cx: &mut Cx| {
        (cx.has_changed(fighter.out) || scene.has(cx, Value::OneUse))
            && cx.facts().pool_size(keys::AMMO.by(RULE)).is_none()
    };
    let failed = if symbols > 0 && !is_moot(cx) { check(cx, scene, arm, symbols)? } else { 0 };
    let failed = failed + i32::from(emptier.is_some());
    if let Some(gun) = gun.filter(|_| failed > 0) {
        run_dry(cx, scene, gun, failed);
    }
    Ok(hits)
}

/// The rule that sets a die and empties the weapon. Of two pistols it does so to either.
fn emptier(cx: &mut Cx, scene: &Scene) -> Option<Held> {
    let held = scene.given(cx, Value::Empties)?;
    let is_a_pair = cx.facts().is_in_a_section();
    let picks_first = !is_a_pair || cx.forks().once("emptied", |cx| cx.forks().option(2)) == 0;
    (picks_first == facts::is_first_time(cx, "may empty")).then_some(held)
}

/// Gives the number of checks failed.
fn check(cx: &mut Cx, scene: &Scene, arm: &Arm, checks: i32) -> Flow<i32> {
    let printed = arm.stat(cx, arm.ammo, "Ammo", RULE)?;
    let need = scene.value(cx, Value::Ammo, printed).min(7) as u8;
    if need == 0 {
        return Ok(0);
    }
    let ask = keys::AMMO.by(RULE).rerolled(scene.reroll(cx, Value::AmmoTest));
    let each = scene.value(cx, Value::AmmoDice, 1);
    let roll = |cx: &mut Cx, checks: i32| {
        if each == 1 || checks == 1 {
            return Ok(cx
                .rolls()
                .test(ask, each * checks, need, Cuts::NONE)?
                .at_most(need - 1)
                .min(checks));
        }
        let dice = cx.rolls().faces(ask, each * checks, Cuts::NONE.at(need))?;
        Ok(dice.chunks(each as usize).filter(|test| test.iter().any(|&face| face < need)).count()
            as i32)
    };
    match cx.facts().each(&keys::AMMO).count() {
        0 | 1 => roll(cx, checks),
        _ => (0..checks).map(|_| roll(cx, 1)).sum(),
    }
}

fn run_dry(cx: &mut Cx, scene: &Scene, gun: &Gun, failed: i32) {
    let (fighter, arm) = (scene.fighter(), scene.game.arm(gun.weapon));
    let mut sharing = sharing(cx, fighter, gun);
    cx.working().step(RULE, say!("{}'s {} is Out of Ammo", fighter.id, arm.name));
    if let Some(held) = (failed > 1).then(|| scene.given(cx, Value::Jams)).flatten() {
        if scene.has(cx, Value::JamsWhole) {
            sharing = whole_weapon(cx, fighter, gun);
        }
        sharing.iter().for_each(|it| cx.reset(it.jammed, true));
        cx.working().fired(held.id, say!("{} Ammo checks failed, so {} jams", failed, arm.name));
    }
    sharing.iter().for_each(|it| cx.reset(it.empty, true));
    // A profile that can't be reloaded stays empty when the weapon is reloaded with another.
    let ban = |cx: &mut Cx, gun: &Gun| scene.with(Some(gun.weapon)).denied(cx, Value::Reload);
    let lost = scene.given(cx, Value::LostWhenEmpty).or_else(|| {
        let has_another =
            sharing.iter().any(|other| other.weapon != gun.weapon && ban(cx, other).is_none());
        has_another.then(|| ban(cx, gun)).flatten()
    });
    if let Some(held) = lost {
        cx.reset(gun.spent, true);
        cx.working().fired(held.id, say!("{} is used up for the battle", arm.name));
    }
}

pub fn reload(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, name: &WeaponName) -> Flow {
    let scene = game.scene(fighter).when(Moment::Reloading);
    activation::spend(cx, &scene, Kind::Reload, Cost::Simple)?;
    let named = || fighter.guns.iter().filter(|gun| name.profiles.contains(&gun.weapon));
    let Some(first) = named().next() else {
        if is_anyones(cx, name.profiles[0]).is_some() {
            cx.declared()?;
            cx.rolls().allow(keys::AMMO.by(RULE));
            return Ok(());
        }
        cx.faults().foul(RULE, say!("{} has no {}", fighter.id, name.profiles[0]))?;
        cx.declared()?;
        return Err(cx.halt());
    };
    let empty: Vec<&Gun> =
        named().filter(|gun| cx.is(gun.empty) && !cx.is(gun.jammed) && !cx.is(gun.spent)).collect();
    let gun = empty.get(cx.forks().option(empty.len())).copied().unwrap_or(first);
    let (arm, scene) = (game.arm(gun.weapon), scene.with(Some(gun.weapon)));
    if !is_usable(cx, fighter, arm, gun)? {
        // One fault is enough.
    } else if let Some(held) = scene.denied(cx, Value::Reload) {
        cx.faults().breach(held.id, say!("{} can't be reloaded", arm.name))?;
    } else if empty.is_empty() {
        cx.faults().breach(RULE, say!("{}'s {} isn't Out of Ammo", fighter.id, arm.name))?;
    }
    cx.declared()?;
    arm.known(cx, RULE)?;
    if let Some(held) = scene.denied(cx, Value::TestToReload) {
        cx.working().fired(held.id, say!("{} reloads with no Ammo check", arm.name));
    } else if check(cx, &scene, arm, 1)? > 0 {
        cx.working().step(RULE, say!("{} stays Out of Ammo", arm.name));
        return Ok(());
    }
    for other in sharing(cx, fighter, gun) {
        if other.weapon == gun.weapon || !cx.is(other.spent) {
            [other.empty, other.jammed, other.spent].into_iter().for_each(|it| cx.reset(it, false));
        }
    }
    cx.working().step(RULE, say!("{} is loaded", arm.name));
    Ok(())
}

#[test]
fn only_an_empty_weapon_is_reloaded() {
    play(
        "reload kade it # breach: necromunda.ammo
           ammo: 4",
    );
    play(
        "state kade it empty, kade pinned
         reload kade it
           ammo: 3
         reload kade it
           ammo: 4
           => kade it not empty",
    );
}

#[test]
fn a_blade_still_cuts_when_its_gun_is_empty() {
    play(
        "weapon pike/blade: Short -, Long E, AccS -, AccL -, Str S, AP -, D 1, Ammo -
         weapon pike/gun: Short 8, Long 24, AccS -, AccL -, Str 3, AP -, D 1, Ammo 4+
         unit pam: ada, 1 ganger with pike
         shoot pam at vex with pike/gun
         hit: 1
         firepower: ammo
         ammo: 1
         => pam pike/gun empty, pam pike/blade not empty",
    );
}

#[test]
fn scarce_ammunition_is_not_reloaded_along_with_the_rest() {
    play(
        "weapon tube/shot: Short 8, Long 24, AccS -, AccL -, Str 3, AP -, D 1, Ammo 4+
         weapon tube/flame: Short 8, Long 24, AccS -, AccL -, Str 3, AP -, D 1, Ammo 4+, Scarce
         unit pam: ada, 1 ganger with tube
         shoot pam at vex with tube/flame
         hit: 1
         firepower: ammo
         ammo: 1
         reload pam tube
         ammo: 4
         => pam tube not empty, pam tube/flame empty
         round 2
         shoot pam at vex with tube/flame # breach
         hit: 1
         firepower: 1",
    );
}
