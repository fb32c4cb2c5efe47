//! Step 6: hit tests, and sorting the hits into groups.

use provost_engine::{Arg, Cuts, Flow, Held, Tally, Trigger, UnitId, say};
use smallvec::SmallVec;

use super::scene::{Batch, Scene};
use crate::core_rules::{HIT_TEST, SNAP_SHOTS};
use crate::keys::{HIT, OVERLOAD, SHOTS};
use crate::vocabulary::{Die, Table, Value};
use crate::{labels, native};

/// The score that no die can make.
pub const NEVER: u8 = 7;
/// The score that needs no die.
pub const ALWAYS: u8 = 1;

/// The natural roll that makes a score once it is modified. A 1 never does.
pub fn modified(need: u8, modifier: i32) -> u8 {
    match need {
        ALWAYS | NEVER => need,
        _ => (i32::from(need) - modifier).clamp(2, NEVER.into()) as u8,
    }
}

/// A fire group's hit dice.
pub struct HitDice<'c> {
    tally: Tally,
    need: u8,
    /// The natural roll that Ballistic Skill makes critical.
    critical: u8,
    triggers: SmallVec<[Trigger<'c>; 2]>,
}

impl HitDice<'_> {
    pub fn hits(&self) -> i32 {
        self.tally.at_least(self.need)
    }

    pub fn misses(&self) -> i32 {
        self.tally.at_least(1) - self.hits()
    }
}

impl<'c> Scene<'_, 'c> {
    /// Makes the fire group's hits, by a rule's own procedure if it has one.
    pub(super) fn make_hits(&mut self) -> Flow {
        native::before_dice(self)?;
        if native::make_hits(self)? {
            return Ok(());
        }
        let attacks = self.attacks()?;
        let dice = self.hit_tests(attacks)?;
        self.land(&dice, self.shot.target, 1);
        Ok(())
    }

    /// The fire group's total Firepower, or a strike group's Attacks.
    pub fn attacks(&mut self) -> Flow<i32> {
        let firepower = self.needs(
            self.shot.stats.firepower,
            if self.occasion.is_melee() { "Attacks" } else { "FP" },
            HIT_TEST,
        )?;
        let count = self.shot.count;
        let dice = self.cx.rolls().faces(
            SHOTS.by(HIT_TEST),
            firepower.dice.saturating_mul(count),
            Cuts::EVERY_FACE,
        )?;
        let value = |face: u8| i32::from(if firepower.halved { face.div_ceil(2) } else { face });
        let mut attacks = firepower.plus.saturating_mul(count);
        if firepower.dice > 0 {
            let (context, what) = (
                self.context(),
                if self.occasion.is_melee() { Value::Attacks } else { Value::Firepower },
            );
            let aim = self.aim(&context);
            let changes = self.cx.rules().changes(what, &aim);
            attacks = 0;
            for own in dice.chunks(firepower.dice as usize) {
                let rolled =
                    own.iter().copied().map(value).sum::<i32>().saturating_mul(firepower.times);
                attacks = attacks.saturating_add(
                    self.cx.rules().changed(&changes, rolled.saturating_add(firepower.plus)),
                );
            }
        }
        let (total, weapon) = (Arg::Count(attacks, "attack"), self.shot.weapon);
        // Strikers with different Attacks are pooled, and no longer counted.
        let made = if self.occasion.is_melee() {
            say!("{} with {}", total, weapon)
        } else {
            say!("{} from {} × {}", total, count, weapon)
        };
        self.step(HIT_TEST, made);
        self.join(attacks)?;
        Ok(attacks)
    }

    /// Rolls to hit, and applies what follows from the dice alone.
    pub fn hit_tests(&mut self, attacks: i32) -> Flow<HitDice<'c>> {
        let why = say!("{} has no BS that can be read", self.shot.unit);
        let skill = self.cx.faults().require(self.shot.skill, HIT_TEST, why)?;
        let row = skill.clamp(1, 10) as usize - 1;
        let mut cell = |column: usize| {
            self.cx.rules().look_up(Table::ToHit, row, column).clamp(1, NEVER.into()) as u8
        };
        let (need, critical) =
            if self.shot.snap.is_some() { (cell(2), NEVER) } else { (cell(0), cell(1)) };
        if let Some(why) = self.shot.snap {
            self.step(SNAP_SHOTS, say!("Snap Shots, since {}", why));
        }
        self.roll_to_hit(attacks, need, critical)
    }

    pub(super) fn roll_to_hit(
        &mut self,
        attacks: i32,
        need: u8,
        critical: u8,
    ) -> Flow<HitDice<'c>> {
        let need = modified(need, self.value(Value::HitRoll, 0));
        let need = self.value(Value::HitScore, need.into()) as u8;
        if self.overruled(Value::HitsAutomatically, false).is_some() {
            self.step(HIT_TEST, say!("every attack hits with no roll"));
            self.roll_for_misfires(attacks)?;
            return Ok(HitDice {
                tally: Tally::all(attacks, 6),
                need: ALWAYS,
                critical: NEVER,
                triggers: SmallVec::new(),
            });
        }
        let context = self.context();
        let aim = self.aim(&context);
        let (triggers, any_face) =
            (self.cx.rules().triggers(Die::Hit, &aim), self.cx.rules().triggers(Die::AnyHit, &aim));
        let all = || {
            triggers
                .iter()
                .map(|trigger| (trigger, need))
                .chain(any_face.iter().map(|trigger| (trigger, 1)))
        };
        let misfire = self.misfire_score();
        let cuts = Cuts::NONE.at(misfire.map_or(0, |misfire| misfire.1 + 1)).at(critical.max(need));
        let cuts = all().fold(cuts, |cuts, (trigger, least)| trigger.cuts(cuts, least));
        let tally = match need {
            NEVER | ALWAYS => {
                let what = if need == NEVER { "misses" } else { "hits" };
                self.step(HIT_TEST, say!("every attack {} with no roll", what));
                // Nobody can be blamed for rolling dice that a modifier has made hopeless.
                if need == NEVER && self.cx.muster.could_change(Value::HitRoll) {
                    let ask = self.ask(&HIT, HIT_TEST);
                    self.cx.rolls().allow(ask);
                }
                Tally::all(attacks, if need == NEVER { 1 } else { 6 })
            }
            _ => {
                let groups = self.progress.plan.iter().filter(|group| group.0 == self.shot.section);
                let ask = self.ask(&HIT, HIT_TEST).sole(groups.count() == 1);
                let ask = ask.rerolled(self.cx.rules().reroll(Value::HitRolls, &aim));
                self.cx.rolls().test(ask, attacks, need, cuts)?
            }
        };
        if let Some((held, at_most)) = misfire.filter(|_| need != NEVER) {
            self.note_misfires(held, at_most, &tally);
        }
        for (trigger, least) in all() {
            self.note_trigger(trigger, trigger.count(&tally, least), least);
        }
        let (from, by_skill) = (critical.max(need), tally.at_least(critical.max(need)));
        if critical < NEVER && by_skill > 0 {
            let hits = Arg::Count(by_skill, "critical hit");
            self.cx.working().fired_on(
                HIT_TEST,
                from,
                say!("Ballistic Skill above 5 gives {}", hits),
            );
        }
        Ok(HitDice { tally, need, critical, triggers })
    }

    /// Traces a trigger, and keeps for the group's end one that waits for an event.
    pub(super) fn note_trigger(&mut self, trigger: &Trigger, dice: i32, least: u8) {
        self.cx.rules().triggered(trigger, dice, least);
        if dice > 0 && !trigger.touches_more_than(&[]) {
            self.progress.fired |= trigger.bit;
            self.progress.dice_counted = self.progress.dice_counted.max(dice);
        }
    }

    /// Puts `each` hits on a unit for every die that hit, split by the rules that the die set off.
    pub fn land(&mut self, dice: &HitDice, unit: UnitId, each: i32) {
        let written = self.cx.facts().labels_written();
        for face in dice.need..NEVER {
            let hits = dice.tally.showing(face).saturating_mul(each);
            let (mut batch, mut fired) = (Batch { unit, hits, ..Batch::default() }, 0);
            for trigger in dice.triggers.iter().filter(|trigger| hits > 0 && trigger.fires_on(face))
            {
                fired |= trigger.bit;
                if trigger
                    .touches_more_than(&[Value::WoundsAutomatically.id(), Value::Critical.id()])
                {
                    (batch.fired, batch.labels) =
                        (batch.fired | trigger.bit, batch.labels | trigger.label);
                } else {
                    // These wound like the rest, so they stay with them unless the log parts them.
                    batch.labels |= trigger.label & written;
                }
            }
            self.queue_hits(batch, fired, face >= dice.critical);
        }
    }

    /// `fired` is all that their die set off.
    fn queue_hits(&mut self, mut batch: Batch, fired: u64, is_critical: bool) {
        let may_change = [Value::Critical, Value::WoundsAutomatically]
            .map(|value| batch.hits > 0 && self.cx.muster.could_change(value));
        let (mut is_critical, mut is_sure) = (is_critical, false);
        if may_change != [false; 2] {
            let context = self.context();
            let aim = self.aim(&context).firing(fired);
            is_critical = is_critical || self.cx.rules().given(Value::Critical, &aim).is_some();
            is_sure = self.cx.rules().given(Value::WoundsAutomatically, &aim).is_some();
        }
        if is_critical {
            (batch.extra_damage, batch.labels) = (1, batch.labels | labels::CRITICAL);
        }
        self.queue(if is_critical || is_sure {
            Batch { sure_hits: batch.hits, hits: 0, ..batch }
        } else {
            batch
        });
    }

    /// Puts hits that had no die of their own on a unit.
    pub fn land_plain(&mut self, unit: UnitId, hits: i32) {
        self.queue_hits(Batch { unit, hits, ..Batch::default() }, 0, false);
    }

    /// For attacks that make no hit test, rolls a die each for misfires.
    pub fn roll_for_misfires(&mut self, attacks: i32) -> Flow {
        if let Some((held, at_most)) = self.misfire_score() {
            let tally =
                self.cx.rolls().test(OVERLOAD.by(held.id), attacks, at_most + 1, Cuts::NONE)?;
            self.note_misfires(held, at_most, &tally);
        }
        Ok(())
    }

    fn misfire_score(&mut self) -> Option<(Held, u8)> {
        self.game[self.shot.unit]
            .misfires
            .iter()
            .find(|group| Some(group.weapon) == self.shot.profile)?;
        let context = self.context();
        let aim = self.aim(&context);
        let changes = self.cx.rules().changes(Value::MisfireNumber, &aim);
        Some((changes.by()?, changes.on(0) as u8)).filter(|score| score.1 > 0)
    }

    fn note_misfires(&mut self, held: Held, at_most: u8, tally: &Tally) {
        let misfires = tally.at_most(at_most);
        let owed = self.game[self.shot.unit]
            .misfires
            .iter()
            .find(|it| Some(it.weapon) == self.shot.profile);
        let Some(group) = owed.filter(|_| misfires > 0) else {
            return self
                .cx
                .working()
                .idle(held.id, say!("{} does nothing: no die is low enough", held.printed));
        };
        self.cx.working().fired_under(
            held.id,
            at_most,
            say!("{}: {} owed", held.printed, Arg::Count(misfires, "misfire")),
        );
        self.cx.add(group.owed, misfires);
        self.cx.reset(group.firers, self.shot.firers);
    }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    #[test]
    fn the_hit_table_is_as_printed() {
        let one_hit = |need: i32| format!("hit: {need} {}\nwound: 1\n=> nothing", need - 1);
        for (skill, need) in (1..).zip([6, 5, 4, 3, 2, 2, 2, 2, 2]) {
            check(&marksman(skill, "", &one_hit(need)));
        }
        for (skill, need) in (2..).zip([6, 6, 5, 5, 4, 4, 3, 3, 2]) {
            check(&marksman(skill, "state ace suppressed", &one_hit(need)));
        }
        for (skill, critical) in (6..).zip([6, 5, 4, 3]) {
            let dice = format!("hit: {critical} {}\nwound: 1\nsave critical: 3", critical - 1);
            check(&marksman(skill, "", &format!("{dice}\n=> nothing")));
        }
    }

    fn marksman(skill: i32, state: &str, dice: &str) -> String {
        format!(
            "model ace: Infantry, BS {skill}, T 4, W 1
             unit ace: ada, 1 ace with bolter
             {state}
             turn 1 ada
             shoot ace at guard with bolter
             {dice}"
        )
    }

    #[test]
    fn high_skill_makes_criticals_except_in_snap_shots() {
        check(&marksman(7, "", "hit: 5 4\nwound: 1\nsave critical: 1\n=> guard took 2"));
        check(&marksman(7, "state ace suppressed", "hit: 6 3\nwound: 5\nsave: 1\n=> guard took 1"));
    }

    #[test]
    fn the_ends_of_the_table_roll_no_dice() {
        check(&marksman(10, "", "save: 1 2\n=> guard took 2"));
        check(&marksman(1, "state ace routed", "=> guard took 0"));
    }

    #[test]
    fn firepower_may_be_rolled_for() {
        check(
            "weapon scatter-gun: R 12, FP D3, RS 4, AP -, D 1
             unit pair: ada, 2 legionary with scatter-gun
             turn 1 ada
             shoot pair at tactical with scatter-gun
               shots: 6 3
               hit: 3 2 2 1 1
               wound: 4
               save: 1
               => tactical lost 1",
        );
    }
}
