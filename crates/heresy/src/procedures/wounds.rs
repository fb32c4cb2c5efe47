//! Step 7: wound tests, and armour penetration against vehicles.

use provost_engine::{
    Ask, Cuts, Flow, Held, ModelId, Party, RuleId, Situation, Tally, Trigger, say,
};
use smallvec::SmallVec;

use super::hits::{ALWAYS, NEVER, modified};
use super::scene::{Batch, Scene};
use crate::action::Occasion;
use crate::core_rules::{PENETRATION, WOUND_TEST};
use crate::keys::{BREAK, FACING, PEN, WOUND};
use crate::labels;
use crate::model::{Model, withered};
use crate::vocabulary::{Die, Table, Value};

const FACINGS: [&str; 3] = ["front", "side", "rear"];
const SIDE: usize = 1;
const REAR: usize = 2;

/// The commonest value among the living, or the higher on a tie.
pub fn majority(values: impl Iterator<Item = (Option<i32>, i32)> + Clone) -> Option<i32> {
    let heads =
        |value: i32| values.clone().filter(|it| it.0 == Some(value)).map(|it| it.1).sum::<i32>();
    let ranked = values.clone().map(|(value, _)| value.map(|value| (heads(value), value)));
    ranked.reduce(|best, next| Some(best?.max(next?)))?.map(|(_, value)| value)
}

impl Scene<'_, '_> {
    pub(super) fn wound(&mut self, batch: Batch) -> Flow {
        let context = self.context();
        let aim = self.hitting(&context, &batch, self.defender());
        let triggers = self.cx.rules().triggers(Die::Wound, &aim);
        let by_strength = if batch.hits > 0 { self.score_to_wound(&batch, &aim)? } else { NEVER };
        let mut need = by_strength;
        for trigger in triggers
            .iter()
            .filter(|trigger| trigger.touches(Value::WoundsRegardless) && batch.hits > 0)
        {
            let (held, from) = (trigger.held, trigger.lowest().max(2));
            if from < need
                && self
                    .cx
                    .rules()
                    .given(Value::WoundsRegardless, &aim.firing(trigger.bit))
                    .is_some()
            {
                self.cx.working().fired(
                    held.id,
                    say!("{} wounds on {}+ whatever the Toughness", held.printed, from),
                );
                need = from;
            }
        }
        let hit = self.hit_by(&context, &batch, self.defender());
        let least = self.cx.rules().value(Value::LeastWoundDie, 0, &hit) as u8;
        let (need, by_strength) = (need.max(least), by_strength.max(least));
        let splits = |trigger: &Trigger| trigger.touches_more_than(&[Value::WoundsRegardless.id()]);
        let matters =
            |trigger: &&Trigger| splits(trigger) || !trigger.touches(Value::WoundsRegardless);
        let cuts = triggers
            .iter()
            .filter(matters)
            .fold(Cuts::NONE, |cuts, trigger| trigger.cuts(cuts, need));
        let tally = match need {
            NEVER => Tally::default(),
            ALWAYS => Tally::all(batch.hits, 1),
            _ => {
                let ask = self.ask(&WOUND, WOUND_TEST).labelled(batch.labels);
                let ask = ask.rerolled(self.cx.rules().reroll(Value::WoundRolls, &aim));
                self.cx.rolls().test(ask, batch.hits, need, cuts)?
            }
        };
        for trigger in &triggers {
            let dice = match matters(&trigger) {
                true => {
                    trigger.count(&tally, need)
                        + if trigger.fires_on(6) { batch.sure_hits } else { 0 }
                }
                false => trigger.count(&tally, need) - trigger.count(&tally, by_strength),
            };
            self.note_trigger(trigger, dice, need);
        }
        let written = self.cx.facts().labels_written();
        let rolled = (need..NEVER).map(|face| (face, tally.showing(face)));
        for (face, wounds) in rolled.chain([(6, batch.sure_hits)]).filter(|group| group.1 > 0) {
            let mut split = Batch { hits: 0, sure_hits: 0, wounds, ..batch };
            for trigger in triggers.iter().filter(|trigger| trigger.fires_on(face)) {
                split.fired |= if splits(trigger) { trigger.bit } else { 0 };
                split.labels |=
                    if splits(trigger) { trigger.label } else { trigger.label & written };
            }
            self.queue(split);
            self.struck(batch.unit).into_iter().for_each(|struck| struck.is_wounded = true);
        }
        Ok(())
    }

    /// The target's commonest value, or the duellist's own. Blows of one step all count the models
    /// that stood when it began.
    pub(super) fn target_value(
        &mut self,
        value: Value,
        stat: fn(&Model) -> Option<i32>,
    ) -> Option<i32> {
        let (game, unit, context) = (self.game, self.victim, self.context());
        let (attacker, moments) = (self.attacker(), self.occasion.moments()[1]);
        let seen = |party: Party| context.of(party.during(moments)).against(attacker);
        let lone = (self.cx.muster[unit].size() == 1
            && game.band_size(self.cx, unit) == 1
            && self.cx.alive(unit) == 1)
            .then_some(0);
        if let Some(index) = self.shot.duellist.or(lone.filter(|_| value == Value::WeaponSkill)) {
            let model = ModelId { unit, index };
            let base = if value == Value::WeaponSkill {
                game.skill_of(self.cx, model)
            } else {
                stat(game.model(self.cx, model))
            };
            let party = Party::model(self.cx.muster, model);
            return Some(self.cx.rules().value(value, base?, &seen(party)));
        }
        let mut heads: SmallVec<[(Option<i32>, i32); 6]> = SmallVec::new();
        for member in game.band(self.cx, unit) {
            let living = match self.occasion {
                Occasion::Melee => game.fighting(self.cx, member, game[member].standing),
                _ => game.living(self.cx, member),
            };
            for (group, model, count) in living {
                let models = seen(Party::group(member, group));
                let own = stat(model).map(|base| self.cx.rules().value(value, base, &models));
                if value == Value::Toughness
                    && self.cx.rules().given(Value::SetsMajority, &models).is_some()
                {
                    return own;
                }
                heads.push((own, count));
            }
        }
        majority(heads.iter().copied())
    }

    fn strength(&mut self, batch: &Batch, aim: &Situation, rule: RuleId) -> Flow<i32> {
        let strength = self.needs(batch.bare.or(self.shot.stats.strength), "Strength", rule)?;
        Ok(self.cx.rules().value(Value::Strength, strength, aim))
    }

    fn score_to_wound(&mut self, batch: &Batch, aim: &Situation) -> Flow<u8> {
        let strength = self.strength(batch, aim, WOUND_TEST)?;
        let toughness = self.target_value(Value::Toughness, |model| model.toughness);
        let lowered = self.game.is_withered(self.cx, batch.unit, withered::TOUGHNESS);
        let toughness = toughness.map(|toughness| (toughness - i32::from(lowered)).max(0));
        let toughness = self.cx.faults().require(
            toughness,
            WOUND_TEST,
            say!("{} has no T that can be read", batch.unit),
        )?;
        let need = match strength - toughness {
            _ if strength == 0 => NEVER,
            _ if toughness == 0 => ALWAYS,
            lead => self
                .cx
                .rules()
                .look_up(Table::ToWound, (4 - lead).clamp(0, 9) as usize, 0)
                .clamp(1, NEVER.into()) as u8,
        };
        self.step(
            WOUND_TEST,
            match need {
                NEVER => say!("Strength {} can't wound Toughness {}", strength, toughness),
                ALWAYS => say!("Toughness {} is wounded with no roll", toughness),
                _ => say!("Strength {} wounds Toughness {} on {}+", strength, toughness, need),
            },
        );
        let need = modified(need, self.cx.rules().value(Value::WoundRoll, 0, aim));
        Ok(self.cx.rules().value(Value::WoundScore, need.into(), aim) as u8)
    }

    /// A critical hit on a vehicle still has to penetrate, and keeps its extra Damage.
    /// Whether the log has no dice for a hopeless roll. Those that follow a rule's own hits may be
    /// the attack's.
    fn has_spared(&mut self, ask: Ask) -> bool {
        self.cx.facts().pool_size(ask).is_none_or(|size| size == 0)
            || self.shot.dealt_by.is_some() && self.cx.forks().option(2) == 0
    }

    pub(super) fn penetrate(&mut self, batch: Batch) -> Flow {
        let armour = self.armour_value()?;
        let context = self.context();
        let (aim, hull) = (
            self.hitting(&context, &batch, self.defender()),
            self.hit_by(&context, &batch, self.defender()),
        );
        let strength = self.strength(&batch, &aim, PENETRATION)?;
        let (armour, bonus) = (
            self.cx.rules().value(Value::Armour, armour, &hull),
            self.cx.rules().value(Value::PenetrationRoll, 0, &aim),
        );
        let lowest = if self.cx.reading(Value::OneFailsToPenetrate) { 2 } else { 1 };
        let score = |total: i32| match total - strength {
            ..=6 => (total - strength - bonus).clamp(lowest, NEVER.into()) as u8,
            // A modifier takes no die past 6.
            _ => NEVER,
        };
        let glance = score(armour);
        let pierce = if glance < NEVER && self.cx.rules().given(Value::NeverGlances, &aim).is_some()
        {
            glance
        } else {
            score(armour + 1)
        };
        let (hits, ask) =
            (batch.hits + batch.sure_hits, self.ask(&PEN, PENETRATION).labelled(batch.labels));
        let ask = ask.rerolled(self.cx.rules().reroll(Value::PenetrationRolls, &aim));
        let tally = match glance {
            // The dice are due, but nobody can be blamed for sparing them.
            NEVER if self.has_spared(ask) => {
                self.step(PENETRATION, say!("Strength {} can't harm armour {}", strength, armour));
                return Ok(());
            }
            _ => self.cx.rolls().test(ask, hits, glance, Cuts::NONE.at(pierce))?,
        };
        let (penetrating, glancing) =
            (tally.at_least(pierce), tally.at_least(glance) - tally.at_least(pierce));
        let say = say!(
            "Strength {} against armour {}: {} penetrating, {} glancing",
            strength,
            armour,
            penetrating,
            glancing
        );
        self.cx.working().step_on_pool(PENETRATION, say);
        let next = Batch { hits: 0, sure_hits: 0, ..batch };
        let written = self.cx.facts().labels_written() & labels::PENETRATING;
        let mut broken = 0;
        let breaking = self.cx.rules().changes(Value::BreakingScore, &aim);
        if let Some(held) = breaking.by() {
            let need = breaking.on(NEVER.into()) as u8;
            let ask = self.ask(&BREAK, held.id).labelled(batch.labels);
            broken = self
                .cx
                .rolls()
                .test(ask, penetrating, need, Cuts::NONE)?
                .at_least(need)
                .min(penetrating);
            match broken {
                0 => self
                    .cx
                    .working()
                    .idle(held.id, say!("{} does nothing: no die is high enough", held.printed)),
                _ => self.cx.working().fired_on(
                    held.id,
                    need,
                    say!("{} adds 1 Damage to {} of them", held.printed, broken),
                ),
            }
            let (labels, extra_damage) =
                (next.labels | written | self.cx.muster.label_of(held), next.extra_damage + 1);
            self.queue(Batch { wounds: broken, labels, extra_damage, ..next });
        }
        self.queue(Batch { wounds: penetrating - broken, labels: next.labels | written, ..next });
        self.queue(Batch {
            wounds: glancing,
            is_glancing: true,
            labels: next.labels | labels::GLANCING,
            ..next
        });
        Ok(())
    }

    /// The facing that is hit, for a rule that asks before the armour does.
    pub fn facing_for(&mut self, rule: Held) -> Option<usize> {
        let unit = self.victim;
        match self.cx.facts().number(self.ask(&FACING, rule.id)) {
            _ if self.occasion == Occasion::DeathOrGlory => Some(0),
            _ if self.occasion.is_melee() => Some(REAR),
            _ if self.shot.out_of_sight => Some(SIDE),
            Some(stated) => Some(stated as usize),
            // A unit's own weapon hits it from no direction.
            None if self.occasion == Occasion::Misfire => None,
            None => {
                let seen = self.facings_seen();
                Some(self.cx.forks().once(("facing", unit, self.shot.section), |cx| match seen {
                    Some(seen) => seen[cx.forks().option(seen.len())],
                    None => {
                        cx.faults().hint("add `facing: front`, `side` or `rear`");
                        cx.forks().unstated(
                            3,
                            rule.id,
                            say!("{} hangs on which facing of {} was hit", rule.printed, unit),
                        )
                    }
                }))
            }
        }
    }

    fn armour_value(&mut self) -> Flow<i32> {
        let unit = self.victim;
        let living = self.game.living(self.cx, unit);
        let armour = living
            .iter()
            .map(|it| it.1.armour)
            .find(|it| it.iter().any(Option::is_some))
            .unwrap_or_default();
        let given: SmallVec<[usize; 3]> =
            (0..3).filter(|&facing| armour[facing].is_some()).collect();
        let known = self.progress.facings.iter().find(|it| it.0 == unit).map(|it| it.1);
        let stated =
            self.cx.facts().number(self.ask(&FACING, PENETRATION)).map(|facing| facing as usize);
        let facing = match known.or(stated) {
            _ if given.is_empty() => 0,
            _ if self.occasion == Occasion::Misfire => {
                given.iter().copied().min_by_key(|&it| armour[it]).unwrap_or(0)
            }
            // A flyer has one armour value, wherever the list puts it.
            _ if given.iter().all(|&it| armour[it] == armour[given[0]])
                && (given.len() == 3 || self.target_is(crate::model::Is::FLYER)) =>
            {
                given[0]
            }
            _ if self.overruled(Value::StrikesRear, false).is_some() => REAR,
            _ if self.overruled(Value::StrikesSide, false).is_some() => SIDE,
            _ if self.occasion == Occasion::DeathOrGlory => 0,
            _ if self.occasion.is_melee() => REAR,
            _ if self.shot.out_of_sight => SIDE,
            Some(facing) => {
                if stated.is_some()
                    && self.facings_seen().is_some_and(|seen| {
                        !seen.contains(&facing) && (seen.len() == 1 || facing != SIDE)
                    })
                {
                    self.cx.faults().breach(
                        PENETRATION,
                        say!("no firer stands to the {} of {}", FACINGS[facing], unit),
                    )?;
                }
                facing
            }
            None if self.facings_seen().is_some() => {
                let seen = self.facings_seen().unwrap_or_default();
                let facing = seen[self.cx.forks().option(seen.len())];
                self.progress.facings.push((unit, facing));
                facing
            }
            None => {
                let ask = self.ask(&FACING, PENETRATION);
                self.cx.forks().ask_the_table(ask, 0)?;
                self.cx.faults().hint("add `facing: front`, `side` or `rear`");
                let why = say!("this hangs on which facing of {} was hit", unit);
                let facing = given[self.cx.forks().unstated(given.len(), PENETRATION, why)];
                self.progress.facings.push((unit, facing));
                facing
            }
        };
        let facing = if facing == SIDE && armour[SIDE].is_none() && self.game[unit].strides {
            REAR
        } else {
            facing
        };
        let why = say!("{} has no {} armour that can be read", unit, FACINGS[facing]);
        self.cx.faults().require(armour[facing], PENETRATION, why)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::check;

    #[test]
    fn the_wound_table_is_as_printed() {
        let at_toughness_five = |strength: i32, dice: &str| {
            crate::bench::shot(
                &format!("R 24, FP 1, RS {strength}, AP -, D 1"),
                "",
                "guard",
                &format!("hit: 6 6\n{dice}"),
            );
        };
        for (strength, need) in (2..).zip([6, 6, 5, 4, 3, 2, 2]) {
            at_toughness_five(
                strength,
                &format!("wound: {need} {}\nsave: 1\n=> guard took 1", need - 1),
            );
        }
        at_toughness_five(1, "=> nothing");
    }

    #[test]
    fn the_commonest_toughness_counts_and_the_higher_on_a_tie() {
        let of = |groups: &[(i32, i32)]| {
            majority(groups.iter().map(|&(value, heads)| (Some(value), heads)))
        };
        assert_eq!(of(&[(4, 2), (5, 1), (6, 1)]), Some(4));
        assert_eq!(of(&[(4, 2), (5, 1), (5, 1)]), Some(5));
    }

    fn lance(strength: i32, line: &str, rest: &str) -> String {
        format!(
            "weapon lance: R 24, FP 1, RS {strength}, AP 2, D 2
             unit lancer: ada, 1 legionary with lance
             turn 1 ada
             shoot lancer at carrier with lance {line}
               hit: 4
               {rest}"
        )
    }

    #[test]
    fn a_total_above_the_armour_penetrates() {
        check(&lance(8, "", "facing: side\npen: 4\n=> carrier took 2"));
        check(&lance(8, "", "facing: front\npen: 3\n=> nothing"));
    }

    #[test]
    fn a_natural_one_fails_only_since_the_faq() {
        check(&lance(10, "", "facing: rear\npen: 1\n=> carrier took 0"));
        check(&lance(
            10,
            "",
            "facing: rear\npen: 1\n=> carrier took 2\nruleset revision heresy.penetration: 2025",
        ));
    }

    #[test]
    fn an_unstated_facing_matters_only_where_the_outcome_hangs_on_it() {
        check(&lance(8, "", "pen: 5\n=> carrier took 2"));
        check(&lance(8, "# unchecked", "pen: 4\n=> carrier took 2"));
        check(&lance(8, "# breach", "pen: 1\n=> carrier took 2"));
    }

    #[test]
    fn hits_that_cannot_wound_roll_nothing() {
        let shot = "unit ancient: bo, 1 dreadnought
                    weapon las: R 24, FP 1, RS 3, AP -, D 1
                    unit one: ada, 1 legionary with las
                    turn 1 ada
                    shoot one at ancient with las";
        check(&format!("{shot}\nhit: 6\n=> ancient took 0"));
        check(&format!("{shot}  # breach\nhit: 6\nwound: 6\nsave: 1\n=> ancient took 1"));
    }
}
