//! Resolving the hits that one weapon scores on one fighter.

use std::hash::{DefaultHasher, Hash, Hasher};

use provost_engine::terms::Moments;
use provost_engine::{Ask, Bearing, Key, Rolled, Trigger};
use smallvec::SmallVec;

use super::shoot::{Share, Shot};
use super::{saves, wounding};
use crate::prelude::*;
use crate::profile::Strength;
use crate::vocabulary::Natural;

pub const PINNING: RuleId = "necromunda.pinning";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Delivery {
    Shot,
    Template,
    Blast,
    /// A blow, which has no attacker if a rule deals it.
    Melee,
    /// Fire or a fall.
    Hazard,
}

#[derive(Clone, Copy)]
pub struct Strike<'a> {
    pub game: &'a Necromunda,
    pub attacker: Option<&'a Fighter>,
    pub victim: &'a Fighter,
    /// Whether the victim's dice may leave out its name.
    pub is_target: bool,
    pub arm: &'a Arm,
    pub delivery: Delivery,
    /// What else the attacker is doing, such as charging.
    pub moments: Moments,
    /// Whether it is at Short range, if that has been settled.
    pub short: Option<bool>,
    /// The victim's cover from a shot: 1 for partial, 2 for full.
    pub cover: i32,
    /// The section of the details that holds its dice.
    pub section: usize,
    /// The place of the hit in hand among the weapon's hits on this victim, and their number.
    pub nth: usize,
    pub hits: usize,
    /// What was added to the hit roll.
    pub modifier: i32,
    /// The fighters that the attack has already passed through.
    pub pierced: &'a [UnitId],
    /// A digest of what the action has still to resolve, for [`Forks::join`](crate::Forks::join).
    pub rest: u64,
}

/// One hit, as the weapon's traits leave it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Blow {
    /// The natural hit roll, or 0 if there was none.
    pub face: u8,
    pub nth: usize,
    /// The clauses that its natural dice have set off.
    pub fired: u64,
    /// Damage that a native rule has added.
    pub extra: i32,
    pub strength: Option<i32>,
    pub piercing: i32,
    /// 0 goes straight to an Injury die.
    pub damage: i32,
    pub wound_rolls: i32,
    pub wounds: Wounds,
    pub armour_saves: bool,
    pub field_saves: bool,
    /// Whether a field has failed against the hit, which leaves its wounds no save.
    pub is_past_saving: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wounds {
    ByStrength,
    /// On a roll of the victim's Toughness, or a 6.
    ByToughness,
    /// On a roll over the victim's Strength, or a 6.
    AgainstStrength,
    Always,
}

#[derive(Clone, Copy)]
pub struct Landed {
    pub hits: i32,
    pub any_unsaved: bool,
    /// Whether the attack has gone through its victim, and hit another.
    pub went_on: bool,
}

pub fn digest(rest: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    rest.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Strike<'a> {
    /// A hit with no attacker.
    pub fn hazard(game: &'a Necromunda, victim: &'a Fighter, arm: &'a Arm) -> Strike<'a> {
        let delivery = Delivery::Hazard;
        Strike {
            game,
            attacker: None,
            victim,
            is_target: true,
            arm,
            delivery,
            moments: Moments::NONE,
            short: Some(false),
            cover: 0,
            section: 0,
            nth: 0,
            hits: 1,
            modifier: 0,
            pierced: &[],
            rest: 0,
        }
    }

    pub fn whom(&self) -> facts::Whom {
        (self.victim.id, self.is_target)
    }

    /// Asks for a detail about the victim.
    pub fn ask(&self, key: &'static Key, rule: RuleId) -> Ask {
        key.by(rule).about(self.victim.id, self.is_target)
    }

    pub fn is_ranged(&self) -> bool {
        !matches!(self.delivery, Delivery::Melee | Delivery::Hazard)
    }

    /// As the attacker sees it, if there is one.
    pub fn attacking(&self) -> Option<Scene<'a>> {
        let scene = self.game.scene(self.attacker?).during(self.moments);
        let scene = if self.is_ranged() {
            scene.shooting(self.arm.id)
        } else {
            scene.fighting(self.arm.id)
        };
        Some(Scene { strike: Some(*self), ..scene.against(Some(self.victim.id)) })
    }

    pub fn defending(&self) -> Scene<'a> {
        let alone = || {
            let guard = self.victim.guard.filter(|_| self.delivery == Delivery::Melee);
            let scene = self.game.scene(self.victim).when(Moment::Attacked).with(guard);
            Scene { strike: Some(*self), ..scene }
        };
        self.attacking().and_then(Scene::turned).unwrap_or_else(alone)
    }

    /// Both sides of one hit: the attacker's, if there is one, and the victim's.
    pub fn sides(&self, blow: &Blow) -> (Option<Scene<'a>>, Scene<'a>) {
        let strike = Strike { nth: blow.nth, ..*self };
        (
            strike.attacking().map(|scene| scene.firing(blow.fired)),
            strike.defending().firing(blow.fired),
        )
    }

    pub fn natives(&self, cx: &mut Cx) -> Natives {
        self.attacking().map_or_else(Natives::default, |scene| scene.natives(cx))
    }

    /// The Strength that the weapon's profile gives.
    pub fn strength(&self, cx: &mut Cx) -> Flow<Option<i32>> {
        let own = match (self.arm.strength, self.attacking()) {
            (Some(Strength::Fixed(strength)), _) => strength,
            (Some(Strength::Own(bonus)), Some(scene)) => {
                scene.strength(cx, wounding::RULE)? + bonus
            }
            _ => return Ok(None),
        };
        Ok(Some(own))
    }
}

impl Blow {
    /// Works out a hit's characteristics, from the weapon and the dice that have been rolled for it.
    pub fn reckon(self, cx: &mut Cx, strike: &Strike) -> Flow<Blow> {
        let (arm, (attack, defence)) = (strike.arm, strike.sides(&self));
        let value =
            |cx: &mut Cx, value, base| attack.map_or(base, |scene| scene.value(cx, value, base));
        let has = |cx: &mut Cx, value| attack.is_some_and(|scene| scene.has(cx, value));
        let piercing = arm.stat(cx, arm.piercing, "AP", wounding::RULE)?;
        let damage = arm.stat(cx, arm.damage, "D", wounding::RULE)?;
        Ok(Blow {
            strength: strike
                .strength(cx)?
                .map(|own| value(cx, Value::Strength, own) - strike.pierced.len() as i32),
            piercing: value(cx, Value::Piercing, piercing),
            damage: value(cx, Value::Damage, damage) + self.extra,
            wounds: match () {
                () if has(cx, Value::AlwaysWounds) => Wounds::Always,
                () if has(cx, Value::AgainstToughness) => Wounds::ByToughness,
                () if has(cx, Value::AgainstStrength) => Wounds::AgainstStrength,
                () => Wounds::ByStrength,
            },
            armour_saves: defence.denied(cx, Value::TakeArmourSave).is_none(),
            field_saves: defence.denied(cx, Value::TakeFieldSave).is_none(),
            ..self
        })
    }

    fn new(cx: &mut Cx, strike: &Strike, face: u8) -> Flow<Blow> {
        let triggers = match strike.attacking().filter(|_| face > 0) {
            Some(scene) => cx.rules().triggers(Natural::Hit, &scene.situation()),
            None => SmallVec::new(),
        };
        let blank = Blow {
            face,
            nth: strike.nth,
            fired: fired_by(&triggers, face),
            extra: 0,
            strength: None,
            piercing: 0,
            damage: 0,
            wound_rolls: 1,
            wounds: Wounds::ByStrength,
            armour_saves: true,
            field_saves: true,
            is_past_saving: false,
        };
        blank.reckon(cx, strike)
    }
}

pub fn fired_by(triggers: &[Trigger], face: u8) -> u64 {
    triggers
        .iter()
        .filter(|trigger| trigger.fires_on(face))
        .fold(0, |all, trigger| all | trigger.bit)
}

/// The clauses that wait on a hit die, and the faces that they and the native rules tell apart.
pub fn hit_triggers<'a>(cx: &mut Cx<'a>, scene: &Scene) -> (SmallVec<[Trigger<'a>; 2]>, Cuts) {
    let triggers = cx.rules().triggers(Natural::Hit, &scene.situation());
    let cuts = if scene.natives(cx).reads_the_hit_roll() { Cuts::EVERY_FACE } else { Cuts::NONE };
    let cuts = triggers.iter().fold(cuts, |cuts, trigger| trigger.cuts(cuts, 1));
    (triggers, cuts)
}

/// Says which clauses the passing faces of the last pool have set off.
pub fn trace_triggers(cx: &mut Cx, triggers: &[Trigger], faces: &[u8], need: u8) {
    for trigger in triggers {
        let dice = faces.iter().filter(|&&face| face >= need && trigger.fires_on(face)).count();
        cx.rules().triggered(trigger, dice as i32, need);
    }
}

pub fn share_out(cx: &mut Cx, shot: &Shot, shares: &[Share]) -> Flow {
    for (index, share) in shares.iter().enumerate() {
        let is_target = shot.target.map_or(shares.len() == 1, |target| target == share.victim);
        let strike = Strike {
            delivery: share.delivery,
            short: share.short,
            cover: share.cover,
            modifier: share.modifier,
            rest: if cx.is_searching() { digest(&shares[index..]) } else { 0 },
            ..shot.at((share.victim, is_target))
        };
        resolve(cx, &strike, &vec![share.face; share.hits as usize])?;
    }
    Ok(())
}

/// Resolves hits that were made with these natural rolls. Gives the number that the victim avoided.
pub fn resolve(cx: &mut Cx, strike: &Strike, faces: &[u8]) -> Flow<i32> {
    if faces.is_empty() {
        return Ok(0);
    }
    if cx.is(strike.victim.out) {
        cx.rolls().allow_section();
        return Ok(0);
    }
    if strike.attacker.is_none() {
        cx.involve(Bearing::SHOT);
    }
    facts::check_facing(cx, strike, wounding::RULE)?;
    let strike = &Strike { hits: faces.len(), ..*strike };
    let blows = faces
        .iter()
        .enumerate()
        .map(|(nth, &face)| Blow::new(cx, &Strike { nth, ..*strike }, face));
    let mut blows = blows.collect::<Flow<Vec<Blow>>>()?;
    let avoided = land(cx, strike, &mut blows)?;
    if blows.is_empty() {
        return Ok(avoided);
    }
    let natives = strike.natives(cx);
    natives.before_wounding(cx, strike, &mut blows)?;
    count_wound_rolls(cx, strike, &mut blows)?;
    pin(cx, strike)?;
    let any_unsaved = wounding::roll(cx, strike, &blows)?;
    let landed = Landed { hits: blows.len() as i32, any_unsaved, went_on: false };
    natives.after_hits(cx, strike, landed)?;
    if let Some(scene) = strike.attacking() {
        scene.happen(cx, Moment::AfterHitting)?;
    }
    strike.defending().happen(cx, Moment::AfterBeingHit)?;
    Ok(avoided)
}

/// Lets both sides' rules answer to each hit, and drops those that the victim avoids.
fn land(cx: &mut Cx, strike: &Strike, blows: &mut Vec<Blow>) -> Flow<i32> {
    let (all, mut dropped) = (blows.len(), Vec::new());
    if cx.awaits(Moment::Hit, strike.victim.id) {
        // Where the hits differ, the victim's player picks which to meet first.
        let are_alike = blows.iter().all(|blow| wounding::is_like(blow, &blows[0]));
        let first = if are_alike { 0 } else { cx.forks().option(all) };
        for nth in 0..all {
            let at = (first + nth) % all;
            if strike.sides(&Blow { nth, ..blows[at] }).1.happen(cx, Moment::Hit)?.avoids {
                dropped.push(at);
            }
        }
        blows.retain(|blow| !dropped.contains(&blow.nth));
    }
    // The rules don't say whether a hit Pins before a field is rolled for it.
    if saves::on_being_hit(cx, strike, blows)? && cx.forks().option(2) == 1 {
        pin(cx, strike)?;
    }
    for scene in blows.iter().filter_map(|blow| strike.sides(blow).0) {
        scene.happen(cx, Moment::Hits)?;
    }
    Ok(dropped.len() as i32)
}

fn count_wound_rolls(cx: &mut Cx, strike: &Strike, blows: &mut [Blow]) -> Flow {
    let Some(scene) = strike.attacking() else { return Ok(()) };
    let (rolls, Some(by)) = scene.value_by(cx, Value::WoundRolls, 1) else { return Ok(()) };
    let (Rolled { dice, halved, plus }, ask) =
        (Rolled::from_stored(rolls), strike.ask(&keys::SCATTERSHOT, by.id));
    let due = dice * blows.len() as i32;
    let is_doubled =
        due > 0 && cx.facts().pool_size(ask) == Some(2 * due) && scene.has(cx, Value::BestOfTwo);
    let tries = 1 + usize::from(is_doubled);
    let faces = cx.rolls().faces(ask, due * tries as i32, Cuts::EVERY_FACE)?;
    let mut faces = faces.chunks(tries).filter_map(|tried| tried.iter().max());
    for blow in blows.iter_mut() {
        let own = faces
            .by_ref()
            .take(dice as usize)
            .map(|&face| i32::from(if halved { face.div_ceil(2) } else { face }));
        blow.wound_rolls = plus + own.sum::<i32>();
    }
    let total = blows.iter().map(|blow| blow.wound_rolls).sum();
    cx.faults().within_pool_limit(by.id, total)?;
    cx.working().fired(by.id, say!("the attack makes {}", Count(total, "wound roll")));
    Ok(())
}

fn pin(cx: &mut Cx, strike: &Strike) -> Flow {
    let (victim, scene) = (strike.victim, strike.defending());
    let is_forced = strike.attacking().is_some_and(|scene| scene.has(cx, Value::AlwaysPins));
    if !(is_forced || strike.is_ranged())
        || cx.is(victim.down)
        || strike.game.is_engaged(cx, victim)
    {
        return Ok(());
    }
    let may_avoid =
        |cx: &mut Cx| cx.awaits(Moment::AboutToBePinned, victim.id) && !cx.is(victim.pinned);
    if !is_forced
        && (scene.denied(cx, Value::BePinned).is_some()
            || may_avoid(cx) && scene.happen(cx, Moment::AboutToBePinned)?.avoids)
    {
        return Ok(());
    }
    put_status(cx, victim.pinned, true);
    cx.working().step(PINNING, say!("{} is hit, and so Pinned", victim.id));
    Ok(())
}
