//! Damage and Injury dice.

use provost_engine::{Ask, Reroll};

use crate::prelude::*;

pub const RULE: RuleId = "necromunda.injury";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Injury {
    Flesh,
    Serious,
    Out,
}

pub fn roll(cx: &mut Cx, ask: Ask, dice: i32) -> Flow<Vec<Injury>> {
    let result = |face: u8| match face {
        ..=2 => Injury::Flesh,
        3..=5 => Injury::Serious,
        _ => Injury::Out,
    };
    Ok(cx.rolls().faces(ask, dice, Cuts::NONE.at(3).at(6))?.into_iter().map(result).collect())
}

/// One fighter's Injury dice, which may be on one line for several hits or on a line each.
#[derive(Hash)]
pub struct InjuryDice {
    whom: facts::Whom,
    unused: Vec<Injury>,
    /// Whether a line of them has been read.
    opened: bool,
    /// How many more may have been rolled for a fighter who was already gone.
    spare: i32,
}

impl InjuryDice {
    pub fn new(strike: &Strike) -> InjuryDice {
        InjuryDice { whom: strike.whom(), unused: Vec::new(), opened: false, spare: 0 }
    }

    fn ask(&self) -> Ask {
        keys::INJURY.by(RULE).about(self.whom.0, self.whom.1)
    }

    fn take(&mut self, cx: &mut Cx, due: usize, reroll: Option<Reroll>) -> Flow<Vec<Injury>> {
        while self.unused.len() < due {
            let (lacking, written) =
                ((due - self.unused.len()) as i32, cx.facts().pool_size(self.ask()));
            if written.is_none() && self.opened {
                cx.forks().ask_the_table(self.ask(), lacking)?;
                let dice = Count(lacking, "more Injury die");
                cx.faults().too_few(
                    &keys::INJURY,
                    RULE,
                    say!("{} should have been rolled for {}", dice, self.whom.0),
                )?;
            }
            self.opened = written.is_some();
            self.unused.extend(roll(
                cx,
                self.ask().rerolled(reroll),
                written.filter(|&it| it > 0).unwrap_or(lacking),
            )?);
        }
        Ok(self.unused.drain(..due).collect())
    }

    /// Allows for wounds that came too late to matter.
    pub fn spare(&mut self, wounds: &[Blow]) {
        self.spare += wounds.iter().map(|it| it.damage.max(1)).sum::<i32>();
    }

    pub fn close(mut self, cx: &mut Cx) -> Flow {
        self.spare -= self.unused.len() as i32;
        while let Some(size) =
            cx.facts().pool_size(self.ask()).filter(|&it| it > 0 && it <= self.spare)
        {
            cx.rolls().allow(self.ask());
            self.spare -= size;
        }
        if self.spare < 0 {
            let dice = Count(-self.spare, "Injury die");
            cx.faults().too_many(
                &keys::INJURY,
                RULE,
                say!("{} too many for {}", dice, self.whom.0),
            )?;
        }
        Ok(())
    }
}

/// Applies one unsaved wound.
pub fn damage(cx: &mut Cx, strike: &Strike, blow: &Blow, dice: &mut InjuryDice) -> Flow {
    let attack = strike.sides(blow).0;
    if !attack.is_some_and(|scene| scene.has(cx, Value::NoDamage)) {
        hurt(cx, strike, blow, dice)?;
    }
    attack.map_or(Ok(()), |scene| scene.happen(cx, Moment::Unsaved).map(drop))
}

fn hurt(cx: &mut Cx, strike: &Strike, blow: &Blow, dice: &mut InjuryDice) -> Flow {
    let (victim, (attack, defence)) = (strike.victim, strike.sides(blow));
    let mut due = 1;
    if blow.damage > 0 {
        victim.stat(cx, victim.stats.wounds, "W", RULE)?;
        let model = victim.model();
        let had = cx.wounds_of(model);
        let left = cx.hurt(model, blow.damage);
        due = blow.damage - (had - 1).max(0);
        cx.working().step(
            RULE,
            say!("Damage {} leaves {} with {}", blow.damage, victim.id, Count(left, "Wound")),
        );
    }
    if due <= 0 {
        return Ok(());
    }
    let (natives, has) =
        (strike.natives(cx), |cx: &mut Cx, value| attack.is_some_and(|scene| scene.has(cx, value)));
    let is_fatal = has(cx, Value::TakesOut);
    if is_fatal || has(cx, Value::NoInjury) || natives.replaces_injury_dice(cx, strike)? {
        // Dice that were rolled all the same change nothing.
        dice.spare += due;
        if is_fatal {
            inflict(cx, &defence, vec![Injury::Out; due as usize])?;
        }
    } else {
        let count = defence.value(cx, Value::InjuryDice, due);
        let reroll = attack.and_then(|scene| scene.reroll(cx, Value::InjuryRoll));
        let mut results = dice.take(cx, count.max(2 - count) as usize, reroll)?;
        if count < 1 {
            results = vec![keep_one(cx, results)];
        }
        natives.on_injuries(cx, strike, &mut results)?;
        inflict(cx, &defence, results)?;
        defence.happen(cx, Moment::Injured)?;
    }
    attack.map_or(Ok(()), |scene| scene.happen(cx, Moment::Injures).map(drop))
}

/// Applies the results of one Injury roll, the mildest first.
pub fn inflict(cx: &mut Cx, scene: &Scene, mut results: Vec<Injury>) -> Flow {
    shrug_off(cx, scene, &mut results)?;
    results.sort();
    results.into_iter().try_for_each(|injury| suffer(scene.game, cx, scene.fighter(), injury))
}

/// One Injury die that no attack caused.
pub fn roll_alone(game: &Necromunda, cx: &mut Cx, fighter: &Fighter, rule: RuleId) -> Flow {
    let scene = game.scene(fighter).when(Moment::Attacked);
    let count = scene.value(cx, Value::InjuryDice, 1);
    let mut results =
        roll(cx, keys::INJURY.by(rule).about(fighter.id, true), count.max(2 - count))?;
    if count < 1 {
        results = vec![keep_one(cx, results)];
    }
    inflict(cx, &scene, results)?;
    scene.happen(cx, Moment::Injured).map(drop)
}

/// Turns a grave result into a Flesh Wound, if a rule has it so. Dice that are rolled together
/// have no order, so it may be any of them.
pub fn shrug_off(cx: &mut Cx, scene: &Scene, results: &mut [Injury]) -> Flow {
    let grave = [Injury::Out, Injury::Serious].into_iter();
    let grave: Vec<usize> =
        grave.filter_map(|kind| results.iter().position(|&result| result == kind)).collect();
    if !grave.is_empty() && scene.has(cx, Value::ShrugsOff) {
        results[grave[cx.forks().option(grave.len())]] = Injury::Flesh;
        scene.happen(cx, Moment::ShrugsOff)?;
    }
    Ok(())
}

/// The result that a fighter's player keeps, which by default is the mildest.
pub fn keep_one(cx: &mut Cx, mut results: Vec<Injury>) -> Injury {
    results.sort();
    results.dedup();
    results[cx.forks().option(results.len())]
}

pub fn suffer(game: &Necromunda, cx: &mut Cx, victim: &Fighter, injury: Injury) -> Flow {
    match injury {
        _ if cx.is(victim.out) => {}
        Injury::Flesh => flesh_wound(game, cx, victim)?,
        Injury::Serious if !cx.is(victim.down) => {
            game.put_down(cx, victim);
            cx.working().step(RULE, say!("{} is Seriously Injured", victim.id));
        }
        Injury::Serious if cx.reading(Value::SeriousAddsNoFlesh) => {}
        Injury::Serious => flesh_wound(game, cx, victim)?,
        Injury::Out => take_out(game, cx, victim, RULE)?,
    }
    Ok(())
}

pub fn take_out(game: &Necromunda, cx: &mut Cx, victim: &Fighter, rule: RuleId) -> Flow {
    game.remove(cx, victim);
    cx.working().step(rule, say!("{} goes Out of Action", victim.id));
    game.scene(victim).happen(cx, Moment::GoesOut).map(drop)
}

pub fn flesh_wound(game: &Necromunda, cx: &mut Cx, victim: &Fighter) -> Flow {
    let left = (game.scene(victim).full_toughness(cx, RULE)? - cx.get(victim.flesh) - 1).max(0);
    cx.add(victim.flesh, 1);
    cx.working().step(RULE, say!("a Flesh Wound leaves {} with Toughness {}", victim.id, left));
    if left == 0 { suffer(game, cx, victim, Injury::Out) } else { Ok(()) }
}

#[test]
fn damage_past_the_last_wound_rolls_more_dice() {
    weapon(
        "Short 8, Long 24, AccS -, AccL -, Str 3, AP -3, D 3, Ammo 4+",
        "state grim wounds 2
         shoot kade at grim with it
           hit: 4
           firepower: 1
           wound: 4
           injury: serious serious
           => grim took 2, grim down, grim flesh 1, grim not pinned",
    );
    weapon(
        "Short 8, Long 24, AccS -, AccL -, Str 3, AP -3, D 3, Ammo 4+",
        "state grim wounds 2
         shoot kade at grim with it # breach: necromunda.injury
           hit: 4
           firepower: 1
           wound: 4
           injury: 1",
    );
    weapon(
        "Short 8, Long 24, AccS -, AccL -, Str 3, AP -3, D 3, Ammo 4+",
        "state grim wounds 2
         shoot kade at grim with it # breach: necromunda.injury
           hit: 4
           firepower: 1
           wound: 4
           injury: 1 1 3",
    );
}

#[test]
fn no_toughness_left_is_out_of_action() {
    weapon(
        "Short 8, Long 24, AccS -, AccL -, Str 3, AP -3, D 3, Ammo 4+",
        "shoot kade at vex with it
           hit: 4
           firepower: 1
           wound: 4
           injury: 1 2 flesh
           => vex out",
    );
}

#[test]
fn dice_may_stop_or_go_on_when_the_fighter_is_gone() {
    gun(
        "Rapid Fire (1)",
        "state grim wounds 1
         shoot kade at grim with it
           hit: 4
           firepower: 3
           wound: 4 4 4
           save: 1 1 6
           injury: out flesh
           => grim out, grim took 1",
    );
    gun(
        "Rapid Fire (1)",
        "state grim wounds 1
         shoot kade at grim with it
           hit: 4
           firepower: 3
           wound: 4 4 4
           save: 1
           injury: out
           => grim out, grim took 1",
    );
    gun(
        "Rapid Fire (1)",
        "state grim wounds 1
         shoot kade at grim with it
           hit: 4
           firepower: 3
           wound: 4
           save: 1
           injury: out
           => grim out, grim took 1",
    );
}
