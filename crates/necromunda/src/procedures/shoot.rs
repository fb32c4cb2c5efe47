//! A ranged attack, up to the point where it is known who is hit.

use provost_engine::WeaponId;

use super::activation::{self, Cost, Kind};
use super::{aiming, ammo, darkness, hits, interrupts, stray};
use crate::fighter::mark;

use crate::prelude::*;

pub const RULE: RuleId = "necromunda.hit-roll";
pub const TWIN_PISTOLS: RuleId = "necromunda.twin-pistols";

/// A Shoot or Blind Fire action.
pub struct Volley {
    pub shooter: UnitId,
    pub guns: Vec<Barrel>,
    pub blind: bool,
}

/// One of the weapons of a volley.
pub struct Barrel {
    /// The section of the details that holds its dice.
    pub section: usize,
    pub weapon: WeaponId,
    /// `None` for a point on the table.
    pub target: Option<UnitId>,
}

/// One weapon's attack.
pub struct Shot<'a> {
    pub scene: Scene<'a>,
    pub natives: Natives,
    pub shooter: &'a Fighter,
    pub target: Option<UnitId>,
    pub arm: &'a Arm,
    pub gun: Option<&'a Gun>,
    pub section: usize,
    pub blind: bool,
    /// Whether it is the action's first at its target, and so answers for the choice.
    pub first: bool,
    /// What applies whoever the target is.
    pub modifier: i32,
}

/// The hits that one fighter takes.
#[derive(Clone, Copy, Hash)]
pub struct Share {
    pub victim: UnitId,
    pub hits: i32,
    /// The natural hit roll, or 0 if there was none.
    pub face: u8,
    pub modifier: i32,
    pub short: Option<bool>,
    pub cover: i32,
    pub delivery: Delivery,
}

impl Share {
    /// One hit that no hit roll scored.
    pub fn one(victim: UnitId, delivery: Delivery) -> Share {
        Share { victim, hits: 1, face: 0, modifier: 0, short: None, cover: 0, delivery }
    }
}

impl Volley {
    pub fn scene<'a>(&self, game: &'a Necromunda, barrel: &Barrel) -> Scene<'a> {
        game.scene(&game[self.shooter]).shooting(Some(barrel.weapon)).against(barrel.target)
    }

    pub fn targets(&self) -> impl Iterator<Item = UnitId> {
        self.guns.iter().filter_map(|gun| gun.target)
    }
}

impl<'a> Shot<'a> {
    /// The shot as it would strike a fighter, before its range and cover are known.
    pub fn at(&self, (victim, is_target): facts::Whom) -> Strike<'a> {
        let game = self.scene.game;
        Strike {
            attacker: Some(self.shooter),
            is_target,
            delivery: Delivery::Shot,
            short: None,
            section: self.section,
            ..Strike::hazard(game, &game[victim], self.arm)
        }
    }
}

pub fn aim(game: &Necromunda, cx: &mut Cx, fighter: &Fighter) -> Flow {
    let scene = game.scene(fighter).when(Moment::Aiming);
    activation::spend(cx, &scene, Kind::Aim, Cost::Basic)?;
    cx.working().step(RULE, say!("{} aims", fighter.id));
    cx.declared()?;
    scene.happen(cx, Moment::Aims).map(drop)
}

pub fn shoot(game: &Necromunda, cx: &mut Cx, volley: &Volley) -> Flow {
    let shooter = &game[volley.shooter];
    pay(game, cx, volley)?;
    let mut guns: Vec<Option<&Gun>> = Vec::new();
    for barrel in &volley.guns {
        let scene = volley.scene(game, barrel);
        check_ranged(cx, &scene, volley, barrel)?;
        darkness::attack(cx, &scene);
        guns.push(ammo::draw(cx, &scene, barrel.weapon, &guns)?);
    }
    cx.declared()?;
    volley.guns.iter().try_for_each(|barrel| game.arm(barrel.weapon).known(cx, RULE))?;
    for (index, (barrel, gun)) in volley.guns.iter().zip(guns).enumerate() {
        let Barrel { section, weapon, target } = *barrel;
        cx.enter(section);
        let (scene, arm, blind) = (volley.scene(game, barrel), game.arm(weapon), volley.blind);
        let first = index == 0 || target != volley.guns[0].target;
        let (natives, modifier) = (scene.natives(cx), own_modifier(cx, &scene, volley));
        let shot =
            Shot { scene, natives, shooter, target, arm, gun, section, blind, first, modifier };
        let shares = shot.natives.area(cx, &shot).unwrap_or_else(|| direct(cx, &shot))?;
        hits::share_out(cx, &shot, &shares)?;
    }
    // A failed test to pick a target leaves the fighter shooting at another.
    cx.rolls().allow(keys::COOL.by(RULE).about(shooter.id, true).anywhere());
    if cx.muster.could_do(crate::vocabulary::Deed::IsStopped) {
        cx.rolls().allow(keys::WILLPOWER.by(RULE).anywhere());
    }
    Ok(())
}

fn pay(game: &Necromunda, cx: &mut Cx, volley: &Volley) -> Flow {
    let (kind, mut cost) =
        if volley.blind { (Kind::BlindFire, Cost::Double) } else { (Kind::Shoot, Cost::Basic) };
    let scenes = volley.guns.iter().map(|barrel| volley.scene(game, barrel));
    // Of two pistols, one that is banned answers for the action, and otherwise the costlier.
    let strictest = scenes.max_by_key(|scene| {
        (volley.guns.len() > 1).then(|| {
            let is_banned = scene.denied(cx, Value::MakeTheAction).is_some();
            (is_banned, activation::cost_of(cx, scene, cost) as u8)
        })
    });
    let Some(scene) = strictest else { return Ok(()) };
    if interrupts::declare(cx, &scene, kind, cost)?.is_some() {
        return Ok(());
    }
    activation::enter(game, cx, scene.fighter())?;
    if cx
        .rules()
        .nearest_rule(Value::RunAndGun, &scene.situation())
        .is_some_and(|held| cx.rules().uses(held.id))
    {
        if !game.has_made(cx, scene.fighter(), &[Kind::Move]) {
            cost = Cost::Double;
        }
        mark(cx, game.turn.made, Kind::RunAndGun.bit());
    }
    activation::spend(cx, &scene, kind, cost)
}

fn check_ranged(cx: &mut Cx, scene: &Scene, volley: &Volley, barrel: &Barrel) -> Flow {
    let arm = scene.game.arm(barrel.weapon);
    if arm.blank {
        return Ok(());
    }
    if let Some(held) = arm.melee.filter(|_| arm.sidearm.is_none() && !scene.has(cx, Value::Fires))
    {
        return cx.faults().breach(held.id, say!("{} is for close combat only", arm.name));
    }
    if volley.guns.len() > 2 || volley.guns.len() == 2 && !scene.has(cx, Value::Sidearm) {
        cx.faults().breach(TWIN_PISTOLS, say!("one action fires one weapon, or two Sidearms"))?;
    } else if barrel.target != volley.guns[0].target && !scene.has(cx, Value::TwoTargets) {
        cx.faults().breach(TWIN_PISTOLS, say!("two Sidearms are fired at one target"))?;
    }
    Ok(())
}

fn own_modifier(cx: &mut Cx, scene: &Scene, volley: &Volley) -> i32 {
    let mut modifier = 0;
    if scene.game.may_have_made(cx, scene.fighter(), &[Kind::Aim]) {
        modifier += scene.value(cx, Value::AimBonus, 1);
        cx.working().step(RULE, say!("+{} to hit for aiming", modifier));
    }
    if volley.blind {
        let penalty = scene.value(cx, Value::BlindFirePenalty, 2);
        cx.working().step(RULE, say!("-{} to hit for firing blind", penalty));
        modifier -= penalty;
    }
    if volley.guns.len() > 1 {
        let penalty = scene.value(cx, Value::PistolPenalty, 1);
        cx.working().step(TWIN_PISTOLS, say!("-{} to hit with each of two Sidearms", penalty));
        modifier -= penalty;
    }
    modifier
}

fn direct(cx: &mut Cx, shot: &Shot) -> Flow<Vec<Share>> {
    let game = shot.scene.game;
    let (seen, face) = aiming::take_aim(cx, shot)?;
    let hits = ammo::fire(cx, &shot.scene, shot.arm, shot.gun)?;
    let is_harmless = shot.natives.billows(game, cx, 1);
    let Some(victim) = shot.target.filter(|_| !is_harmless) else { return Ok(Vec::new()) };
    let Some(face) = face else {
        return stray::shots(game, cx, shot, (&game[victim], seen.in_range), hits);
    };
    let (modifier, short, cover) = (seen.modifier, seen.short, seen.cover);
    let all = Share { victim, hits, face, modifier, short, cover, delivery: Delivery::Shot };
    if let Some(shares) = shot.natives.allocate(cx, shot, &seen, all) {
        return shares;
    }
    if facts::listed(cx, keys::SPLIT.by(RULE)).is_some_and(|split| split != [victim]) {
        cx.faults().breach(RULE, say!("{} scores one hit, which can't be split", shot.arm.name))?;
    }
    Ok(vec![all])
}

#[test]
fn the_modifiers_to_hit() {
    let rows = [
        ("move kade", "cover: partial", 5),
        ("move kade", "cover: full", 6),
        ("aim kade", "", 3),
        ("state grim engaged mog", "", 5),
        ("state grim pinned", "range: 9", 5),
        ("state grim pinned", "range: 8", 4),
    ];
    for (before, fact, need) in rows {
        let shot = format!("{before}\nshoot kade at grim with it\n{fact}\nfirepower: 1");
        play(&format!("{shot}\nhit: {need}\nwound: 4\nsave: 1\n=> grim took 1"));
        play(&format!("{shot}\nhit: {}\n=> nothing", need - 1));
    }
}

#[test]
fn an_improbable_shot_needs_a_six_and_then_plain_skill() {
    play(
        "state kade pinned
         blind-fire kade at grim with it
           cover: partial
           firepower: 1
           hit: 6 4
           wound: 1
           => grim pinned",
    );
    play(
        "state kade pinned
         blind-fire kade at grim with it
           cover: partial
           firepower: 1
           hit: 6
           improbable: 3
           => nothing",
    );
    play(
        "state kade pinned
         blind-fire kade at grim with it
           cover: partial
           firepower: 1
           hit: 5
           => nothing",
    );
}

#[test]
fn a_shot_out_of_range_misses_and_still_uses_ammunition() {
    play(
        "shoot kade at grim with it
           range: 25
           firepower: ammo
           ammo: 1
           => grim not pinned, kade it empty",
    );
}

#[test]
fn twin_pistols_each_have_their_own_ammunition() {
    armed(
        "2 stub",
        "shoot kade at grim
           range: 6
           fire: stub
           hit: 2
           firepower: 1
           fire: stub
           hit: 3
           firepower: ammo
           ammo: 1
           wound: 1
           => grim pinned, kade stub not empty, kade second stub empty",
    );
}
