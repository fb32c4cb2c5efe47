//! A volley's dice: how many shots, what they need, and whom they hit.

use super::presence::measured;
use provost_engine::{Cuts, Cx, Flow, Lack, UnitId, say};

use super::damage::Hits;
use super::pools::{self, Batch, Batches, open_pool, roll, roll_each};
use super::shooting::Volley;
use super::turn::are_friends;
use crate::Fantasy;
use crate::charts::{Score, shooting_to_hit};
use crate::core_rules::{ALLOCATION, SHOOTING, SHOOTING_TO_HIT, STAND_AND_SHOOT};
use crate::keys::{self, AGAIN, HIT, HITS, LOOK_OUT, NEAR};
use crate::profile::Stat;
use crate::vocabulary::{Die, Moment, Value};

const USUAL_RANKS: i32 = 2;
const LOOK_OUT_SIR: u8 = 4;
const LOOK_OUT_REACH: i32 = 3;

impl Fantasy {
    pub(super) fn fire(&self, cx: &mut Cx, mut volley: Volley) -> Flow {
        let (attack, shooter) = (volley.attack, volley.shooter);
        let range = self.range(cx, &volley.scene);
        let range = cx.faults().require(
            range,
            SHOOTING,
            say!("the weapon of {} has no range", attack.unit),
        )?;
        let (is_long, cover) = self.sight_lines(cx, &volley, range)?;
        if is_long {
            volley.scene = volley.scene.during(Moment::LongRange.alone());
        }
        let Some((dice, from_the_rear)) = self.shots(cx, &mut volley)? else { return Ok(()) };
        let scene = volley.scene;
        let skill = self.stat(cx, shooter, Stat::Bs, SHOOTING)?;
        let skill = scene.value(cx, Value::Bs, skill);
        let manner =
            Moment::Shot.alone().and_if(scene.has(cx, Value::Ghostly), Moment::NonPhysical);
        let mut hits =
            Hits { victim: attack.victim, ..Hits::new(scene.own, attack.target, manner) };
        hits.strength = self.strength(cx, &scene, shooter, SHOOTING)?;
        let mut strays = 0;
        let mut batches = if scene.has(cx, Value::AlwaysHits) {
            hits.manner = hits.manner.and(Moment::Automatic);
            Batches::from_slice(&[Batch { count: dice, ..Batch::default() }])
        } else {
            let needed = 7 - skill + self.penalties(cx, &volley, cover) + from_the_rear
                - scene.value(cx, Value::HitRoll, 0);
            let needed = scene.value(cx, Value::HitScore, needed);
            cx.working().step(SHOOTING_TO_HIT, say!("BS {} needs {} to hit", skill, needed));
            self.roll_shots(cx, &volley, dice, [skill, needed], &mut strays)?
        };
        if let Some((each, rule)) = scene.dice(cx, Value::HitsEach) {
            for batch in &mut batches {
                batch.count = roll_each(cx, HITS.by(rule.id), each, batch.count, i32::MAX)?;
            }
        }
        hits.later[0] = strays;
        if !self.instead_of_allocating(
            cx,
            &volley,
            &Hits { count: pools::count(&batches), ..hits },
        )? {
            self.land(cx, &volley, hits, batches)?;
        }
        let friend = volley.endangered.unwrap_or(attack.target);
        self.wound(
            cx,
            &Hits { unit: friend, is_target: false, victim: None, count: strays, ..hits },
        )
    }

    /// Resolves the hits, once any have been passed to the models around their victim.
    fn land(&self, cx: &mut Cx, volley: &Volley, hits: Hits, mut batches: Batches) -> Flow {
        let (scene, all) = (&volley.scene, Hits { count: pools::count(&batches), ..hits });
        let Some(rest) = self.passed_on(cx, &all)? else {
            return self.wound_each(cx, &hits, &batches, scene, volley.shooter);
        };
        let (mut left, mut passed) = (rest.count, batches.clone());
        for (kept, passed) in batches.iter_mut().zip(&mut passed) {
            passed.count = left.min(kept.count);
            (kept.count, left) = (kept.count - passed.count, left - passed.count);
        }
        let later = [hits.later[0] * 1_009 + pools::count(&passed), 0];
        self.wound_each(cx, &Hits { later, ..hits }, &batches, scene, volley.shooter)?;

        self.wound_each(cx, &rest, &passed, scene, volley.shooter)
    }

    /// Rolls to look out for a missile's victim, if anyone may, and gives the hits that they take.
    pub(crate) fn passed_on(&self, cx: &mut Cx, hits: &Hits) -> Flow<Option<Hits>> {
        let Some(guard) = self.bodyguard(cx, hits)? else { return Ok(None) };
        let ask = hits.ask(&LOOK_OUT, ALLOCATION);
        let count =
            cx.rolls().test(ask, hits.count, LOOK_OUT_SIR, Cuts::NONE)?.at_least(LOOK_OUT_SIR);
        Ok(Some(Hits { unit: guard, is_target: guard == hits.unit, victim: None, count, ..*hits }))
    }

    /// The unit that takes a hit on a 4+.
    fn bodyguard(&self, cx: &mut Cx, hits: &Hits) -> Flow<Option<UnitId>> {
        let target = hits.unit;
        if hits.attacker.moments.has(Moment::Sniping) {
            return Ok(None);
        } else if hits.victim.is_some() && self.models_left(cx, target) > 1 {
            return Ok(Some(target));
        } else if !cx.facts().mentions(&LOOK_OUT)
            || !hits.is_target && cx.facts().pools_left(hits.ask(&LOOK_OUT, ALLOCATION)) == 0
        {
            return Ok(None);
        }
        let victim = hits.victim.unwrap_or_else(|| self.trooper(cx, target));
        let Some(rule) = self.under(cx, hits, victim).given(cx, Value::PassHits) else {
            return Ok(None);
        };
        let mut near = keys::units(cx, &NEAR, rule.id).into_iter().chain(cx.facts().bystanders());
        let guard = near.find(|&unit| unit != target && are_friends(cx, unit, target));
        let guard = cx.faults().require(
            guard,
            rule.id,
            say!("`near:` doesn't say which unit looks out for {}", target),
        )?;
        let guard = self.host(cx, guard);
        let (own, trooper) = (self.trooper(cx, target), self.trooper(cx, guard));
        if self[own].troop != self[trooper].troop
            || cx.alive(guard) < super::allocation::SHIELD as i32
        {
            cx.faults().breach(
                rule.id,
                say!("{} hasn't five models of the troop type of {}", guard, target),
            )?;
        } else if measured(cx, [target, guard], LOOK_OUT_REACH) == Some(false) {
            cx.faults().gap(rule.id, say!("{} isn't within 3\" of {}", guard, target))?;
        }
        Ok(Some(guard))
    }

    fn roll_shots(
        &self,
        cx: &mut Cx,
        volley: &Volley,
        dice: i32,
        [skill, needed]: [i32; 2],
        strays: &mut i32,
    ) -> Flow<Batches> {
        let (scene, score) = (&volley.scene, shooting_to_hit(cx, needed));
        let (plain, reroll) =
            (HIT.by(SHOOTING_TO_HIT).sole(true), scene.reroll(cx, Value::HitRolls));
        let mut ask = plain.rerolled(reroll);
        if volley.endangered.is_some() {
            // Every 1 hits a friend, so the misses have to be told apart.
            let (need, second) = match score {
                Score::Plain(need) => (need, 1),
                Score::SixThen(second) => (6, second),
                Score::Never => (7, 1),
            };
            let tally = cx.rolls().test(ask, dice, need, Cuts::NONE.at(2))?;
            let mut count = tally.at_least(need);
            if second > 1 {
                count = cx
                    .rolls()
                    .test(plain.labelled(AGAIN), count, second, Cuts::NONE)?
                    .at_least(second);
            }
            *strays = tally.showing(1);
            return Ok(Batches::from_slice(&[Batch { count, ..Batch::default() }]));
        }
        let triggers = cx.rules().triggers(Die::Hit, &scene.situation());
        let mut marksman = needed <= 1 && skill >= 6;
        if marksman
            && cx.facts().pools_left(plain.labelled(AGAIN)) == 1
            && (reroll.is_some() || cx.forks().option(2) == 1)
        {
            // A re-roll written in place can't be held to its own, harder score.
            if reroll.is_none() {
                cx.faults().unchecked(
                    Lack::Fact,
                    SHOOTING_TO_HIT,
                    say!("write re-rolls for high BS as `hit again:`"),
                );
                ask = plain.rerolling(dice, Some(false));
            }
            marksman = false;
        }
        let mut batches = roll(cx, ask, dice, score, &triggers)?;
        if marksman && reroll.is_none() {
            let (missed, second) =
                (dice - pools::count(&batches), Score::Plain((12 - skill).max(2) as u8));
            roll(cx, plain.labelled(AGAIN), missed, second, &triggers)?
                .into_iter()
                .for_each(|batch| pools::add(&mut batches, batch));
        }
        Ok(batches)
    }

    /// The dice to roll, and their penalty for coming from the rear ranks. `None` for a misfire.
    fn shots(&self, cx: &mut Cx, volley: &mut Volley) -> Flow<Option<(i32, i32)>> {
        let (attack, scene, armed) = (volley.attack, volley.scene, volley.armed);
        if let Some(random) = scene.dice(cx, Value::RandomShots) {
            return Ok(self.roll_for_shots(cx, volley, random)?.map(|shots| (shots, 0)));
        }
        let files = self.frontage(cx, volley.shooter.unit);
        let in_ranks = |ranks: i32| {
            files.map_or(armed, |files| {
                armed.min(ranks.saturating_mul(files) - volley.earlier).max(0)
            })
        };
        let usual = in_ranks(USUAL_RANKS);
        // Characters with no part in the volley take up places in the front rank.
        let idle = self.models_left(cx, attack.unit) - armed - volley.earlier;
        let fewest =
            files.map_or(1, |files| usual.min(USUAL_RANKS * files - volley.earlier - idle));
        let mut most = if usual < armed {
            in_ranks(scene.value(cx, Value::ShootingRanks, USUAL_RANKS))
        } else {
            usual
        };
        let penalty = if most > usual { scene.value(cx, Value::RearPenalty, 0) } else { 0 };
        if penalty > 0 && usual > 0 {
            cx.faults().hint("the rear ranks need another score, so give them a line of their own, after `with N`");
            let each = cx.rules().changes(Value::Shots, &scene.situation()).on(1).clamp(1, 100);
            let rolled = cx.facts().pool_size(HIT.by(SHOOTING));
            let shooters = attack.count.or(rolled.map(|dice| (dice + each - 1) / each));
            if shooters.is_some_and(|count| count > usual && count <= most) {
                cx.faults().omitted(
                    SHOOTING,
                    say!("the log doesn't say which dice are the rear ranks'"),
                )?;
                return Err(cx.halt());
            }
            most = usual;
        }
        if attack.count.is_some_and(|count| count > most) || most == 0 {
            let count = attack.count.unwrap_or(armed);
            cx.faults().breach(
                SHOOTING,
                say!("{} can shoot with {} models, not {}", attack.unit, most, count),
            )?;
        }
        let (least, most) = match attack.count {
            Some(count) => (count.min(armed), count.min(armed)),
            None if most == 0 => (1, armed),
            None => (fewest.clamp(1, most), most),
        };
        let (ask, penalty) = (HIT.by(SHOOTING), if usual == 0 { penalty } else { 0 });
        let changes = cx.rules().changes(Value::Shots, &scene.situation());
        let (each, rolled) = (changes.on(1).clamp(1, 100), cx.facts().pool_size(ask));
        if let Some(rule) = changes.by().filter(|_| each > 1) {
            // A pool that either rate of fire could give is the player's choice.
            let single = rolled.is_none_or(|rolled| rolled <= most);
            let multiple = rolled
                .is_none_or(|rolled| rolled > most || rolled % each == 0 && rolled >= least * each);
            // The rank and file all fire at one rate.
            let rate = Some(self[volley.shooter.unit].turn.rate)
                .filter(|_| !self[volley.shooter].is_character);
            let is_multiple = match rate.map_or(0, |rate| cx.get(rate)) {
                0 => multiple && (!single || cx.forks().option(2) == 0),
                kept => kept == 2,
            };
            if let Some(rate) = rate {
                cx.set(rate, 1 + i32::from(is_multiple));
            }
            if is_multiple {
                cx.rules().changed(&changes, 1);
                volley.scene = scene.during(Moment::MultipleShots.alone());
                return Ok(Some((open_pool(cx, ask, least * each, most * each), penalty)));
            }
            cx.working().idle(rule.id, say!("{}: each model fires once", rule.printed));
        }
        Ok(Some((open_pool(cx, ask, least, most), penalty)))
    }

    fn penalties(&self, cx: &mut Cx, volley: &Volley, cover: i32) -> i32 {
        let (unit, target, moments) =
            (volley.attack.unit, volley.attack.target, volley.scene.own.moments);
        let (stands, charges) = (moments.has(Moment::Standing), moments.has(Moment::QuickShot));
        if stands {
            cx.working().step(STAND_AND_SHOOT, say!("{} stands and shoots", unit));
        }
        let multiple = match moments.has(Moment::MultipleShots) {
            true => volley.scene.value(cx, Value::MultiplePenalty, 0),
            false => 0,
        };
        let all = [
            (i32::from(stands), "standing and shooting"),
            (i32::from(charges), "shooting on the charge"),
            (i32::from(!stands && !charges && self.has_moved(cx, volley.shooter.unit)), "moving"),
            (i32::from(moments.has(Moment::LongRange)), "long range"),
            (
                i32::from(
                    self.models_left(cx, target) == 1
                        && self.unit_strength(cx, target) <= 2
                        && !self.is_machine(target),
                ),
                "a small lone target",
            ),
            (multiple, "multiple shots"),
            (cover, "cover"),
        ];
        for (penalty, cause) in all.into_iter().filter(|part| part.0 > 0) {
            cx.working().step(SHOOTING_TO_HIT, say!("-{} to hit for {}", penalty, cause));
        }
        all.iter().map(|part| part.0).sum()
    }
}
