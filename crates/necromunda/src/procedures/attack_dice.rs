//! The weapons that a fighter uses in close combat, and the dice that each gets.

use provost_engine::WeaponId;

use super::ammo;
use super::fight::{Attacks, Bout, RULE, arm_of};
use crate::prelude::*;

/// The most copies that a fighter wears of a weapon that needs no hand.
const MOST_WORN: i32 = 10;

/// The weapons that a fighter has taken up.
pub struct Armed<'a> {
    /// Each group's weapon as carried.
    pub guns: Vec<Option<&'a Gun>>,
    /// How many are in its hands, and how many need none.
    pub held: usize,
    pub worn: usize,
}

fn is_worn(game: &Necromunda, cx: &mut Cx, bout: &Bout, group: &Attacks) -> bool {
    bout.scene(game, group).has(cx, Value::Handless)
}

pub fn pick_weapons<'a>(game: &'a Necromunda, cx: &mut Cx, bout: &Bout) -> Flow<Armed<'a>> {
    let (attacker, mut worn) = (&game[bout.attacker], 0);
    let (mut each, mut held): (Vec<Option<&Gun>>, Vec<Option<&Gun>>) = (Vec::new(), Vec::new());
    for group in &bout.groups {
        let Some(weapon) = group.weapon else {
            each.push(None);
            continue;
        };
        let mut same = held.iter().flatten().filter(|gun| gun.weapon == weapon);
        if let Some(&gun) = same.nth(attacker.copies(weapon).count().saturating_sub(1)) {
            each.push(Some(gun));
            continue;
        }
        let (arm, scene) = (game.arm(weapon), bout.scene(game, group));
        match arm.melee.or(arm.sidearm) {
            Some(_) => {
                scene.given(cx, if arm.melee.is_some() { Value::Melee } else { Value::Sidearm });
            }
            None if arm.blank => {}
            None => cx
                .faults()
                .breach(RULE, say!("{} is neither a Melee weapon nor a Sidearm", weapon))?,
        }
        worn += usize::from(is_worn(game, cx, bout, group));
        held.push(ammo::draw(cx, &scene, weapon, &held)?);
        each.extend(held.last());
    }
    let scenes = || {
        bout.groups
            .iter()
            .filter(|group| group.weapon.is_some())
            .map(|group| bout.scene(game, group))
    };
    let in_hand = held.len() - worn;
    let hands = bout.scene(game, &bout.groups[0]).value(cx, Value::Hands, 2);
    if let Some(rule) =
        scenes().filter(|_| in_hand > 1).find_map(|scene| scene.given(cx, Value::TwoHanded))
    {
        cx.faults()
            .breach(rule.id, say!("a weapon that takes both hands leaves none for another"))?;
    } else if in_hand as i32 > hands {
        cx.faults()
            .breach(RULE, say!("{} uses at most {}", attacker.id, Count(hands, "weapon")))?;
    } else if let Some(rule) = scenes().find_map(|scene| scene.denied(cx, Value::UseWeapons)) {
        cx.faults().breach(rule.id, say!("{} has to strike unarmed", attacker.id))?;
    }
    let worn = if worn > 0 { count_worn(game, cx, bout) } else { 0 };
    Ok(Armed { guns: each, held: in_hand, worn })
}

/// The weapons that need no hand. One group may be of several copies, which have a die each.
fn count_worn(game: &Necromunda, cx: &mut Cx, bout: &Bout) -> usize {
    let mut worn: Vec<WeaponId> = Vec::new();
    for group in &bout.groups {
        let Some(weapon) = group.weapon.filter(|_| is_worn(game, cx, bout, group)) else {
            continue;
        };
        cx.enter(group.section);
        let dice = group.dice.or_else(|| cx.facts().pool_size(keys::HIT.by(RULE))).unwrap_or(1);
        let used = worn.iter().filter(|&&other| other == weapon).count() as i32;
        let left = carried(cx, bout.attacker, weapon) - used;
        worn.extend(std::iter::repeat_n(weapon, dice.max(1).min(left).max(0) as usize));
    }
    cx.enter(0);
    worn.len()
}

/// How many copies of a weapon a fighter has, which may be more than the two that are tracked.
fn carried(cx: &Cx, unit: UnitId, weapon: WeaponId) -> i32 {
    let (unit, family) = (&cx.muster[unit], cx.muster[weapon].family);
    let all = unit.groups.iter().flat_map(|group| &group.carries).chain(&unit.shared);
    all.filter(|item| item.0 == family).map(|item| item.1).sum::<i32>().clamp(1, MOST_WORN)
}

/// All the dice of a fighter who has so many weapons in its hands, and so many others.
pub fn count(cx: &mut Cx, scene: &Scene, held: usize, worn: usize) -> Flow<i32> {
    let printed = scene.fighter().stat(cx, scene.fighter().stats.attacks, "A", RULE)?;
    let attacks = scene.value(cx, Value::Attacks, printed);
    let second = i32::from(held > 1 || scene.has(cx, Value::Paired)) + worn as i32;
    let charge = i32::from(scene.own.moments.has(Moment::Charging));
    let total = attacks + second + charge;
    cx.working().step(
        RULE,
        say!(
            "{}: A {}, +{} for two weapons, +{} for charging",
            Count(total, "attack"),
            attacks,
            second,
            charge
        ),
    );
    Ok(scene.value(cx, Value::AttackDice, total))
}

/// The group whose weapon has a say in the number of dice, or else the first.
pub fn deciding<'b>(cx: &Cx, bout: &'b Bout) -> &'b Attacks {
    let decides = |weapon: WeaponId| {
        [Value::Attacks, Value::AttackDice, Value::Paired]
            .into_iter()
            .any(|value| cx.muster[weapon].profile.rules.could_change(value))
    };
    bout.groups.iter().find(|group| group.weapon.is_some_and(decides)).unwrap_or(&bout.groups[0])
}

/// The number of dice in each group, checked against the total and an even split.
pub fn share_dice(game: &Necromunda, cx: &mut Cx, bout: &Bout, total: i32) -> Flow<Vec<i32>> {
    let worn: Vec<_> = bout
        .groups
        .iter()
        .filter(|group| is_worn(game, cx, bout, group))
        .map(|group| group.weapon)
        .collect();
    let is_pistol =
        |group: &Attacks| arm_of(game, group).sidearm.is_some() || worn.contains(&group.weapon);
    let mut dice = Vec::new();
    for group in &bout.groups {
        cx.enter(group.section);
        let written = cx.facts().pool_size(keys::HIT.by(RULE));
        let why = say!("the log doesn't say how the attacks were shared");
        dice.push(match group.dice {
            Some(dice) => dice,
            None if bout.groups.len() == 1 && !worn.is_empty() => {
                total.min(count_worn(game, cx, bout) as i32)
            }
            None if bout.groups.len() == 1 => {
                if is_pistol(group) {
                    total.min(1)
                } else {
                    total
                }
            }
            None => {
                written.unwrap_or_else(|| cx.forks().missing(total as usize + 1, RULE, why) as i32)
            }
        });
    }
    cx.enter(0);
    let with = |weapon| -> i32 {
        bout.groups.iter().zip(&dice).filter(|it| it.0.weapon == Some(weapon)).map(|it| it.1).sum()
    };
    let mut blades = Vec::new();
    for (group, weapon) in bout.groups.iter().filter_map(|it| Some((it, it.weapon?))) {
        let copies = match worn.contains(&group.weapon) {
            true => carried(cx, bout.attacker, weapon),
            false => game[bout.attacker].copies(weapon).count().max(1) as i32,
        };
        if !is_pistol(group) {
            blades.push(with(weapon));
        } else if with(weapon) > copies {
            cx.faults().breach(RULE, say!("{} makes one attack at most", weapon))?;
        }
    }
    let made: i32 = dice.iter().sum();
    let say = say!("{} has {}, not {}", bout.attacker, Count(total, "attack"), made);
    let spread =
        blades.iter().max().zip(blades.iter().min()).map_or(0, |(most, least)| most - least);
    if made > total {
        cx.faults().breach(RULE, say)?;
    } else if made < total && !bout.groups.iter().all(is_pistol) {
        cx.faults().gap(RULE, say)?;
    } else if spread > 1 {
        cx.faults()
            .breach(RULE, say!("the attacks have to be split evenly between the two weapons"))?;
    }
    Ok(dice)
}
