//! Close combat attacks and reaction attacks.

use std::ops::RangeInclusive;

use provost_engine::terms::Moments;
use provost_engine::{Ask, Reroll, Rerolled, WeaponId};

use super::activation::{self, Cost, Kind, Sequel};
use super::{ammo, attack_dice, checks, contact, darkness, hits, interrupts, parry, wounding};
use crate::fighter::{Combat, MOST_MISSES};
use crate::native;
use crate::prelude::*;
use crate::profile::Range;
use crate::vocabulary::Quantity;

pub const RULE: RuleId = "necromunda.close-combat";

pub const REACTIONS: RuleId = "necromunda.reaction-attacks";

/// A Fight action, or one fighter's reaction attacks.
pub struct Bout {
    pub attacker: UnitId,
    /// Never empty.
    pub groups: Vec<Attacks>,
    pub reaction: bool,
}

/// The attacks with one weapon on one enemy.
pub struct Attacks {
    pub section: usize,
    pub dice: Option<i32>,
    /// `None` when unarmed.
    pub weapon: Option<WeaponId>,
    pub target: UnitId,
}

impl Bout {
    pub fn scene<'a>(&self, game: &'a Necromunda, group: &Attacks) -> Scene<'a> {
        let moments = Moments::NONE.and_if(self.reaction, Moment::Reacting);
        game.scene(&game[self.attacker])
            .fighting(group.weapon)
            .during(moments)
            .against(Some(group.target))
    }
}

/// Whether a rule may ask how many attacks missed a fighter.
pub fn counts_misses(cx: &Cx, unit: UnitId) -> bool {
    cx.muster.could_read(Quantity::Missed)
        && cx.muster.could_change_for(unit, None, Value::AttackDice)
}

pub fn arm_of<'a>(game: &'a Necromunda, group: &Attacks) -> &'a Arm {
    group.weapon.map_or(&game.unarmed, |it| game.arm(it))
}

pub fn fight(game: &Necromunda, cx: &mut Cx, bout: &Bout) -> Flow {
    let attacker = &game[bout.attacker];
    measure::face(cx, attacker, RULE);
    let pursuing = bout.reaction && declare_reaction(game, cx, attacker, bout)?;
    let charged = !bout.reaction && declare_fight(game, cx, attacker, bout)?;
    for group in &bout.groups {
        let scene = bout.scene(game, group);
        contact::check_target(cx, &scene, group, bout.reaction)?;
        darkness::attack(cx, &scene);
    }
    let armed = attack_dice::pick_weapons(game, cx, bout)?;
    cx.declared()?;
    bout.groups.iter().try_for_each(|group| arm_of(game, group).known(cx, RULE))?;
    let moments =
        Moments::NONE.and_if(charged, Moment::Charging).and_if(bout.reaction, Moment::Reacting);
    let scene = bout.scene(game, attack_dice::deciding(cx, bout)).during(moments);
    if pursuing && !checks::passes_initiative(cx, &scene, REACTIONS)? {
        cx.working().step(REACTIONS, say!("{} is too slow to strike", attacker.id));
        return Ok(());
    }
    scene.happen(cx, Moment::AboutToFight)?;
    let total = attack_dice::count(cx, &scene, armed.held, armed.worn)?;
    if bout.reaction && counts_misses(cx, attacker.id) {
        cx.reset(attacker.missed, 0);
    }
    let dice = attack_dice::share_dice(game, cx, bout, total)?;
    let own = own_modifier(cx, &scene);
    let mut strikes: Vec<Strike> = Vec::new();
    for group in &bout.groups {
        let plain = Strike::hazard(game, &game[group.target], arm_of(game, group));
        let strike = Strike {
            attacker: Some(attacker),
            delivery: Delivery::Melee,
            moments,
            short: Some(true),
            section: group.section,
            ..plain
        };
        let scene = strike.attacking().unwrap_or(scene);
        let modifier = own
            + support(cx, &scene, strike.victim)
            + accuracy(cx, &scene, &strike)
            + scene.value(cx, Value::HitRoll, 0);
        strikes.push(Strike { modifier, ..strike });
    }
    let parries = share_parries(cx, &strikes);
    let modifiers: Vec<i32> = strikes.iter().map(|strike| strike.modifier).collect();
    let rest = hits::digest((&dice, &modifiers, &parries));
    for (index, strike) in strikes.into_iter().enumerate() {
        cx.enter(strike.section);
        let missed = attack(
            cx,
            &Strike { rest, ..strike },
            armed.guns[index],
            (dice[index], parries[index]),
        )?;
        if !bout.reaction && counts_misses(cx, strike.victim.id) {
            let all = cx.get(strike.victim.missed) + missed;
            cx.set(strike.victim.missed, all.min(MOST_MISSES));
        }
    }
    Ok(())
}

/// The most parries against each group. A defender shares its own among them as it likes.
fn share_parries(cx: &mut Cx, strikes: &[Strike]) -> Vec<i32> {
    let open: Vec<i32> = strikes.iter().map(|strike| parry::available(cx, strike)).collect();
    let mut shares: Vec<i32> = Vec::new();
    for (index, strike) in strikes.iter().enumerate() {
        let alike =
            || (0..strikes.len()).filter(|&other| strikes[other].victim.id == strike.victim.id);
        let most = alike().map(|other| open[other]).max().unwrap_or(0);
        let used: i32 = alike().filter_map(|other| shares.get(other)).sum();
        let left = (most - used).min(open[index]);
        let more = alike().any(|other| other > index);
        shares.push(if more { left - cx.forks().option(left as usize + 1) as i32 } else { left });
    }
    shares
}

/// Gives whether the fighter charged.
fn declare_fight(game: &Necromunda, cx: &mut Cx, attacker: &Fighter, bout: &Bout) -> Flow<bool> {
    let reaches =
        |group| bout.scene(game, group).has(cx, Value::Reaches) || arm_of(game, group).blank;
    let kind = if bout.groups.iter().all(reaches) { Kind::Lunge } else { Kind::Fight };
    let (scene, marks) = (bout.scene(game, &bout.groups[0]), cx.get(attacker.combat));
    let charged = if marks & Combat::Responding as i32 != 0 {
        cx.set(attacker.combat, marks & !(Combat::Responding as i32) | Combat::Responded as i32);
        activation::check_status(cx, &scene, kind)?;
        true
    } else if interrupts::declare(cx, &scene, kind, Cost::Basic)?.is_some() {
        false
    } else {
        let charged = game.is_acting(cx, attacker) && game.sequel(cx) == Sequel::Closed
            || game.may_have_charged(cx, attacker);
        activation::spend(cx, &scene, kind, if charged { Cost::Free } else { Cost::Basic })?;
        cx.set(game.turn.sequel, Sequel::Fought as i32);
        charged
    };
    for enemy in game.opponents(cx, attacker) {
        let marks = cx.get(game[enemy].combat) & !(Combat::Responded as i32);
        cx.set(game[enemy].combat, marks | Combat::MayReact as i32);
        cx.reset(game[enemy].missed, 0);
    }
    Ok(charged)
}

/// Gives whether it answers a retreat.
fn declare_reaction(game: &Necromunda, cx: &mut Cx, attacker: &Fighter, bout: &Bout) -> Flow<bool> {
    let (who, marks) = (attacker.id, cx.get(attacker.combat));
    let invited = marks & Combat::MayReact as i32 != 0;
    let scene = bout.scene(game, &bout.groups[0]);
    if cx.is(attacker.out)
        || cx.is(attacker.pinned)
        || cx.is(attacker.down) && !scene.has(cx, Value::ReactWhileDown)
    {
        cx.faults().breach(REACTIONS, say!("{} isn't standing, and can't react", who))?;
    } else if let Some(ban) = scene.denied(cx, Value::React) {
        cx.faults().breach(ban.id, say!("{} can't make reaction attacks", who))?;
    } else if let Some((rule, why)) = native::against_reacting(cx, attacker) {
        cx.faults().breach(rule, why)?;
    } else if !invited && marks & Combat::Reacted as i32 != 0 {
        cx.faults().gap(REACTIONS, say!("{} has already reacted", who))?;
    } else if !invited {
        cx.faults()
            .gap(REACTIONS, say!("no enemy Engaged with {} has just fought or retreated", who))?;
    } else {
        cx.working().step(REACTIONS, say!("{} reacts against {}", who, bout.groups[0].target));
    }
    let used = Combat::MayReact as i32 | Combat::Pursuing as i32;
    cx.set(attacker.combat, marks & !used | Combat::Reacted as i32);
    // A partial log may lack the retreat, or the Fight that came after it. After a free Retreat
    // that failed, the one reaction may answer either the Retreat or the Fight before it.
    let has_choice = game[bout.groups[0].target].is_marked(cx, Combat::Withdrew);
    let unsure = !invited || !cx.is_complete() || has_choice;
    let pursuing = marks & Combat::Pursuing as i32 != 0;
    Ok(if unsure { cx.facts().mentions(&keys::INITIATIVE) || pursuing } else { pursuing })
}

fn own_modifier(cx: &mut Cx, scene: &Scene) -> i32 {
    let (game, attacker) = (scene.game, scene.fighter());
    let [reaction, charged] =
        [Moment::Reacting, Moment::Charging].map(|moment| scene.own.moments.has(moment));
    let stood = reaction && attacker.is_marked(cx, Combat::StoodUp);
    let turned = cx.facts().number(keys::TURNED.by(RULE)) == Some(1);
    if turned && !cx.facts().mentions(&keys::FACES) {
        measure::forget_facing(cx, attacker);
    }
    let turning = if stood || turned { scene.value(cx, Value::TurningPenalty, 1) } else { 0 };
    let penalties = [
        (turning, turning > 0, "turning to face"),
        (
            1,
            charged && cx.is(game.turn.charged_unseen) && game.is_acting(cx, attacker),
            "charging an unseen enemy",
        ),
        (2, reaction && cx.is(attacker.broken), "being Broken"),
    ];
    let mut modifier = 0;
    for (penalty, _, why) in penalties.into_iter().filter(|it| it.1) {
        cx.working().step(RULE, say!("-{} to hit for {}", penalty, why));
        modifier -= penalty;
    }
    // Unlogged charges, retreats and turns all change the score.
    let others = [0, -1, 1, -2, 2, -3, 3, -4];
    let why = say!("this fits only with a modifier to hit that the log doesn't show");
    modifier + others[cx.forks().suppose_if_partial(others.len(), RULE, why)]
}

/// Books print a Melee weapon's Accuracy in either column; one that reaches has a use for both.
fn accuracy(cx: &mut Cx, scene: &Scene, strike: &Strike) -> i32 {
    let (attacker, arm) = (scene.fighter(), strike.arm);
    let (short, long) = (arm.short_accuracy.unwrap_or(0), arm.long_accuracy.unwrap_or(0));
    let accuracy = if arm.sidearm.is_some() || short == 0 && long == 0 {
        0
    } else if arm.fires.is_some()
        || arm.long != Some(Range::Engaged) && scene.has(cx, Value::Reaches)
    {
        if attacker.contact(strike.victim.id).is_some_and(|contact| cx.is(contact)) {
            short
        } else {
            long
        }
    } else if long == 0 {
        short
    } else {
        long
    };
    if accuracy != 0 {
        let sign = if accuracy > 0 { "+" } else { "" };
        cx.working()
            .step(RULE, say!("{}{} to hit for the Accuracy of {}", sign, accuracy, arm.name));
    }
    accuracy
}

/// Assists less interference.
fn support(cx: &mut Cx, scene: &Scene, target: &Fighter) -> i32 {
    let (game, attacker) = (scene.game, scene.fighter());
    let mut devoted = |to: &Fighter, but: &Fighter, helps: bool| {
        let others = game
            .opponents(cx, to)
            .into_iter()
            .filter(|&other| other != but.id)
            .map(|other| &game[other]);
        let counts = |other: &&Fighter| {
            game.opponents(cx, other).len() == 1
                || helps && game.scene(other).has(cx, Value::AlwaysAssists)
        };
        others.filter(counts).count() as i32
    };
    let (assists, interference) =
        (devoted(target, attacker, true), devoted(attacker, target, false));
    let (assists, interference) = (
        scene.value(cx, Value::Assists, assists),
        scene.value(cx, Value::Interference, interference),
    );
    if assists + interference > 0 {
        cx.working().step(
            RULE,
            say!("+{} to hit for assists, -{} for interference", assists, interference),
        );
    }
    assists - interference
}

/// Tells the attacker's re-rolls from the defender's parries, which are only ever of hits.
fn rerolls_a_miss(
    cx: &mut Cx,
    ask: Ask,
    own: Option<Reroll>,
    (need, parries): (u8, i32),
) -> Flow<bool> {
    let count = |faces: RangeInclusive<u8>| {
        cx.facts().rerolled_faces(ask).filter(|face| faces.contains(face)).count() as i32
    };
    let (misses, hits) = (count(1..=need - 1), count(need..=6));
    if own.is_some_and(|own| {
        own.is_single && misses > 1 || own.which == Rerolled::Failed && hits > parries
    }) {
        cx.faults().breach(RULE, say!("no rule allows so many of these dice to be re-rolled"))?;
    }
    Ok(misses > 0)
}

/// Gives the number of dice that failed to hit.
fn attack(
    cx: &mut Cx,
    strike: &Strike,
    gun: Option<&Gun>,
    (dice, parries): (i32, i32),
) -> Flow<i32> {
    let Some(scene) = strike.attacking().filter(|_| dice > 0) else { return Ok(0) };
    let (attacker, mut ask) = (scene.fighter(), keys::HIT.by(RULE).sole(true));
    if let Some(held) = scene.given(cx, Value::RandomTarget) {
        while cx.rolls().allow(keys::RECKLESS.by(held.id).anywhere()) {}
    }
    if cx.is(strike.victim.out) && cx.facts().pool_size(ask).is_none() {
        cx.rolls().allow_section();
        return Ok(0);
    }
    let printed = attacker.stat(cx, attacker.stats.weapon_skill, "WS", RULE)?;
    let skill = scene.value(cx, Value::WeaponSkill, printed);
    let need = scene.value(cx, Value::ScoreToHit, skill - strike.modifier).clamp(2, 7) as u8;
    cx.working().step(
        RULE,
        say!("{}, with WS {}+, hits {} on {}+", attacker.id, skill, strike.victim.id, need),
    );
    if parries > 0 && cx.facts().pool_size(ask).is_none() {
        cx.forks().ask_the_table(ask, parry::Parries { dice, need, parries }.clue())?;
    }
    let reroll = scene.reroll(cx, Value::HitDice);
    let is_rerolled = reroll.is_some()
        && cx.facts().is_rerolled(ask)
        && (parries == 0 || rerolls_a_miss(cx, ask, reroll, (need, parries))?);
    ask = match reroll {
        None => ask.rerolling(parries, Some(true)),
        Some(_) if parries == 0 => ask.rerolled(reroll),
        Some(own) => ask.rerolling(parries + if own.is_single { 1 } else { dice }, None),
    };
    let (triggers, cuts) = hits::hit_triggers(cx, &scene);
    let mut faces = wounding::in_order(cx, ask, dice, need, cuts)?;
    faces.retain(|&face| face >= need);
    hits::trace_triggers(cx, &triggers, &faces, need);
    if is_rerolled {
        scene.happen(cx, Moment::Rerolls)?;
    }
    let missed = (dice - faces.len() as i32).max(0);
    if strike.arm.sidearm.is_some() {
        let hits = ammo::fire(cx, &scene, strike.arm, gun)?;
        faces.extend(faces.first().map_or(Vec::new(), |&face| vec![face; hits as usize - 1]));
    }
    Ok(missed + hits::resolve(cx, strike, &faces)?)
}

#[cfg(test)]
mod tests;
