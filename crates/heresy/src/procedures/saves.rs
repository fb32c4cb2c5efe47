//! Step 9: saves, mitigation and Damage, one wound at a time.

use provost_engine::{Arg, Cx, Flow, Held, Key, ModelId, Situation, Stream, say};

use super::scene::{Batch, Protection, Scene};
use crate::action::Occasion;
use crate::core_rules::{ALLOCATION, GLANCING, SAVES};
use crate::keys::{COVER, MITIGATE, SAVE};
use crate::labels;
use crate::model::{Is, NONE};
use crate::vocabulary::{Moment, Quantity, Value};

/// Terrain gives at best this cover save.
const BEST_TERRAIN: i32 = 4;

/// Stands for a score that a model lacks, which no rule can improve into one.
const NEVER_GIVEN: i32 = 100;

/// A save as the rules leave it.
fn score(cx: &mut Cx, value: Value, base: i32, hit: &Situation) -> i32 {
    let changes = cx.rules().changes(value, hit);
    if base == NONE && changes.on(NEVER_GIVEN) >= NONE {
        NONE
    } else {
        cx.rules().changed(&changes, base)
    }
}

/// What stands between a group's wounds and one model.
#[derive(Clone, Copy)]
struct Defence {
    model: ModelId,
    save: i32,
    /// The dice of its kind of save.
    rolls: Value,
    mitigation: Option<(Held, u8)>,
}

impl Scene<'_, '_> {
    /// `locals` are the caller's, for joining branches.
    pub(super) fn suffer(&mut self, batch: Batch, locals: impl std::hash::Hash + Copy) -> Flow {
        if batch.is_glancing
            && !self.cx.reading(Value::GlancesAreSaved)
            && !self.defender_has(Value::GlancesAreSaved)
        {
            self.step(GLANCING, say!("a glancing hit allows no save"));
            self.note_glances(&batch, batch.wounds);
            return Ok(());
        }
        let (uniform, further) =
            (self.is_uniform(), self.further_hits().filter(|_| batch.bare.is_none()));
        let is_counted = batch.is_glancing || further.is_some() || self.counts_unsaved_wounds();
        let (mut saves, mut mitigations) = self.streams(&batch, uniform);
        let counts_saves = self.cx.muster.could_read(Quantity::Saved);
        let (mut left, mut unsaved, mut defence) = (batch.wounds, 0, None::<Defence>);
        let mut told = None;
        while left > 0 {
            let current = match defence {
                Some(current) => current,
                None => match self.next_model(&batch)? {
                    Some(model) => self.defence(&batch, model, &saves, &mut told)?,
                    None => break,
                },
            };
            if left == batch.wounds {
                self.allow_rerolls(&batch, &mut saves, uniform.then_some(current.rolls));
            }
            (left, defence) = (left - 1, Some(current));
            let saved =
                current.save < NONE && self.cx.rolls().next(&mut saves, current.save as u8)?;
            let mitigated = match current.mitigation.filter(|_| !saved) {
                Some((_, need)) => self.cx.rolls().next(&mut mitigations, need)?,
                None => false,
            };
            if let Some(struck) = self.struck(batch.unit).filter(|_| saved && counts_saves) {
                struck.saved += 1;
            }
            if saved
                && current.rolls != Value::CoverRolls
                && self.cx.awaits(Moment::PassesSave, current.model.unit)
            {
                let context = self.context();
                let hit = self.hit_by(&context, &batch, self.defending(current.model));
                self.happen(Moment::PassesSave, &hit)?;
            }
            if !saved && !mitigated {
                unsaved += 1;
                if !batch.is_glancing && self.deal_damage(&batch, current.model)? == 0 {
                    defence = None;
                }
            }
            // Few rules care just how many got through.
            let tally = if is_counted { unsaved } else { unsaved.min(1) };
            self.join((
                locals,
                batch_kind(&batch),
                left,
                tally,
                defence.map(|it| it.model),
                saves,
                mitigations,
            ))?;
        }
        self.cx.rolls().close(saves, left);
        self.cx.rolls().close(mitigations, left);
        if let Some(struck) =
            self.struck(batch.unit).filter(|_| batch.bare.is_none() && !batch.is_glancing)
        {
            struck.unsaved = if is_counted {
                struck.unsaved + unsaved
            } else {
                struck.unsaved.max(unsaved.min(1))
            };
        }
        if batch.is_glancing {
            self.note_glances(&batch, unsaved);
        } else if let Some(further) = further {
            self.add_further_hits(&batch, further, unsaved);
        }
        Ok(())
    }

    /// Allows the dice that were rolled for wounds on a unit that was already gone.
    pub(super) fn spare_saves(&mut self, batch: &Batch) {
        let (saves, mitigations) = self.streams(batch, true);
        let most = batch.wounds + batch.sure_hits + batch.hits;
        self.cx.rolls().close(saves, most);
        self.cx.rolls().close(mitigations, most);
    }

    fn streams(&mut self, batch: &Batch, uniform: bool) -> (Stream, Stream) {
        let context = self.context();
        let hit = self.hit_by(&context, batch, self.defender());
        let mut stream = |key: &'static Key, choice: u32, rolls: Value| {
            let ask = self.ask(key, SAVES).labelled(batch.labels).maybe_labelled(choice);
            Stream::new(ask.rerolled(self.cx.rules().reroll(rolls, &hit)), batch.wounds, uniform)
        };
        (
            stream(&SAVE, labels::SAVES, Value::SaveRolls),
            stream(&MITIGATE, 0, Value::MitigationRolls),
        )
    }

    /// Adds a re-roll of one kind of save. Models that differ may each take another kind.
    fn allow_rerolls(&mut self, batch: &Batch, saves: &mut Stream, only: Option<Value>) {
        for rolls in [Value::ArmourRolls, Value::InvulnerableRolls, Value::CoverRolls] {
            if self.cx.muster.could_change(rolls) && only.is_none_or(|only| only == rolls) {
                let context = self.context();
                let hit = self.hit_by(&context, batch, self.defender());
                saves.reroll_too(self.cx.rules().reroll(rolls, &hit));
            }
        }
    }

    /// Whether every model of the unit defends itself alike.
    fn is_uniform(&mut self) -> bool {
        if self.shot.duellist.is_some() {
            return !self.cx.muster.could_change(Value::SpillsWounds);
        }
        let in_terrain =
            !self.cx.muster.terrain().is_empty() && self.cx.positions().is_placed(self.victim);
        if in_terrain || self.game.band(self.cx, self.victim).len() > 1 {
            return false;
        }
        let (living, muster) = (self.game.living(self.cx, self.victim), self.cx.muster);
        let kind = |group: usize| muster[self.victim].groups[group].kind;
        living.windows(2).all(|pair| {
            let [(one_group, one, _), (other_group, other, _)] = [pair[0], pair[1]];
            (one.armour_save, one.invulnerable_save) == (other.armour_save, other.invulnerable_save)
                && one.is.meets(Is::CAVALRY) == other.is.meets(Is::CAVALRY)
                && muster.defend_alike(kind(one_group), kind(other_group))
        })
    }

    /// A model takes its best save, unless the pool's label picks another. `told` is the last
    /// defence that was traced, which isn't said again for each model.
    fn defence(
        &mut self,
        batch: &Batch,
        model: ModelId,
        saves: &Stream,
        told: &mut Option<(i32, Option<u8>)>,
    ) -> Flow<Defence> {
        let profile = self.game.model(self.cx, model);
        let unreadable = say!("{} has a save that can't be read", model);
        let context = self.context_of(profile.is.meets(Is::VEHICLE).then_some(batch.is_glancing));
        let (hit, is_bare) = (
            self.hit_by(&context, batch, self.defending(model)),
            batch.protection != Protection::Any,
        );
        let invulnerable =
            self.cx.faults().require(profile.invulnerable_save, SAVES, unreadable)?;
        let invulnerable = match batch.protection {
            Protection::None => NONE,
            _ => score(self.cx, Value::InvulnerableSave, invulnerable, &hit),
        };
        let worn = match profile.is.meets(Is::VEHICLE) || is_bare {
            true => NONE,
            false => {
                let printed = self.cx.faults().require(profile.armour_save, SAVES, unreadable)?;
                score(self.cx, Value::ArmourSave, printed, &hit)
            }
        };
        let ap = if worn == NONE || batch.bare.is_some() {
            NONE
        } else {
            let (printed, aim) = (
                self.needs(self.shot.stats.ap, "AP", SAVES)?,
                self.hitting(&context, batch, hit.own),
            );
            self.cx.rules().value(Value::Penetration, printed, &aim)
        };
        let armour = if ap > worn { worn } else { NONE };
        let chosen = self.cx.facts().labels_of(saves) & labels::SAVES;
        let to_beat = if chosen == labels::COVER { NONE } else { armour.min(invulnerable) };
        let to_beat = if self.cx.muster.could_change_for(model.unit, None, Value::CoverSave) {
            to_beat + 1
        } else {
            to_beat
        };
        let cover = if profile.is.meets(Is::CAVALRY) || is_bare {
            NONE
        } else {
            self.cover(model, to_beat)?
        };
        let cover = if is_bare || !self.allows_cover() {
            NONE
        } else {
            score(self.cx, Value::CoverSave, cover, &hit)
        };
        let kinds = [
            (armour, labels::ARMOUR, "armour", Value::ArmourRolls),
            (invulnerable, labels::INVULNERABLE, "invulnerable", Value::InvulnerableRolls),
            (cover, labels::COVER, "cover", Value::CoverRolls),
        ];
        let allowed = kinds.into_iter().filter(|it| chosen == 0 || chosen & it.1 != 0);
        let (save, _, kind, rolls) = allowed.min_by_key(|it| it.0).unwrap_or(kinds[0]);
        let mitigation = (!is_bare).then(|| self.cx.rules().changes(Value::Mitigation, &hit));
        let mitigation = mitigation
            .and_then(|changes| Some((changes.by()?, changes.on(NEVER_GIVEN))))
            .filter(|test| test.1 < NONE)
            .filter(|_| {
                !self.cx.facts().is_declined(self.ask(&MITIGATE, SAVES).labelled(batch.labels))
            })
            .map(|(held, need)| (held, need as u8));
        if told.replace((save, mitigation.map(|it| it.1)))
            != Some((save, mitigation.map(|it| it.1)))
        {
            let wounds = Arg::Count(
                batch.wounds,
                if profile.is.meets(Is::VEHICLE) { "hit" } else { "wound" },
            );
            self.step(
                SAVES,
                match save {
                    NONE if worn < NONE && armour == NONE => {
                        say!("{} at AP {}: {}+ armour gives no save", wounds, ap, worn)
                    }
                    NONE => say!("{} with no save", wounds),
                    _ => say!("{} against a {}+ {} save", wounds, save, kind),
                },
            );
            if let Some((held, need)) = mitigation {
                self.cx.working().fired(
                    held.id,
                    say!("{} discards an unsaved wound on {}+", held.printed, need),
                );
            }
        }
        Ok(Defence { model, save, rolls, mitigation })
    }

    fn allows_cover(&self) -> bool {
        !matches!(self.occasion, Occasion::Overwatch | Occasion::Hazard | Occasion::DuelShot)
            && !self.occasion.is_melee()
    }

    /// The unit's cover save, which is supposed only where it would be better than `to_beat`.
    fn cover(&mut self, model: ModelId, to_beat: i32) -> Flow<i32> {
        let unit = self.victim;
        if !self.allows_cover() {
            return Ok(NONE);
        }
        let stated = self.cx.facts().number(self.ask(&COVER, SAVES));
        if to_beat <= BEST_TERRAIN && stated.is_none() {
            return Ok(NONE);
        }
        if let Some(cover) = self.measured_cover(model, stated)?.or(stated) {
            return Ok(cover);
        }
        if let Some(&(_, supposed)) = self.progress.covers.iter().find(|it| it.0 == unit) {
            return Ok(supposed);
        }
        if self.cx.is_complete() {
            return Ok(NONE);
        }
        let why = say!("this fits only if {} had cover, which the log doesn't say", unit);
        let cover =
            NONE - self.cx.forks().suppose((NONE - BEST_TERRAIN + 1) as usize, SAVES, why) as i32;
        self.progress.covers.push((unit, cover));
        Ok(cover)
    }

    /// Gives the wounds that the model has left.
    fn deal_damage(&mut self, batch: &Batch, model: ModelId) -> Flow<i32> {
        let has_wounds = self.game.model(self.cx, model).wounds;
        self.cx.faults().require(
            has_wounds,
            ALLOCATION,
            say!("{} has no W or HP that can be read", model),
        )?;
        let mut context =
            self.context_of(self.game.model(self.cx, model).is.meets(Is::VEHICLE).then_some(false));
        let dealt = match batch.bare.map(|_| 1).or(self.shot.fixed_damage) {
            Some(fixed) => fixed,
            None => {
                let aim = self.hitting(&context, batch, self.defending(model));
                let changes = self.cx.rules().changes(Value::Damage, &aim);
                // A rule may give the Damage that a profile prints as `*`.
                let is_given = !changes.is_empty() && changes.on(0) == changes.on(NEVER_GIVEN);
                let printed =
                    self.needs(self.shot.stats.damage.or(is_given.then_some(0)), "D", ALLOCATION)?;
                self.cx.rules().changed(&changes, printed) + batch.extra_damage
            }
        };
        context.attack.iter_mut().for_each(|attack| attack.damage = dealt);
        let hit = self.hit_by(&context, batch, self.defending(model));
        let damage = if dealt > 0 { self.settle(Moment::TakingDamage, dealt, &hit)? } else { 0 };
        self.note_patient(model, damage, &hit);
        let left = self.cx.hurt(model, damage);
        self.cx.working().aside(
            ALLOCATION,
            match left {
                0 => say!("{} takes {} Damage and is removed", model, damage),
                _ => say!("{} takes {} Damage and has {} left", model, damage, left),
            },
        );
        Ok(left)
    }

    /// The rule by which unsaved wounds bring further hits, and their Strength.
    fn further_hits(&mut self) -> Option<(Held, i32)> {
        if !self.cx.muster.could_change_for(self.shot.unit, self.shot.profile, Value::FurtherHits) {
            return None;
        }
        let context = self.context();
        let aim = self.aim(&context);
        let changes = self.cx.rules().changes(Value::FurtherHits, &aim);
        Some((changes.by()?, changes.on(0))).filter(|further| further.1 > 0)
    }

    fn add_further_hits(&mut self, batch: &Batch, (held, strength): (Held, i32), unsaved: i32) {
        // A penetrating hit isn't a wound.
        if unsaved == 0 || self.target_is(Is::VEHICLE) {
            return self
                .cx
                .working()
                .idle(held.id, say!("{} does nothing: no wound went unsaved", held.printed));
        }
        let hits = Arg::Count(unsaved, "hit");
        self.cx
            .working()
            .fired(held.id, say!("{} adds {} at Strength {}", held.printed, hits, strength));
        let parent = if self.overruled(Value::PoolsFurtherHits, false).is_some() {
            0
        } else {
            batch.labels & self.cx.facts().labels_written()
        };
        let labels = self.cx.muster.label_of(held) | parent;
        self.queue(Batch {
            unit: batch.unit,
            labels,
            hits: unsaved,
            bare: Some(strength),
            ..Batch::default()
        });
    }

    fn note_glances(&mut self, batch: &Batch, count: i32) {
        match self.progress.glances.iter_mut().find(|it| it.0 == batch.unit) {
            Some(known) => known.1 += count,
            None if count > 0 => self.progress.glances.push((batch.unit, count)),
            None => {}
        }
    }
}

/// A batch without its size, which no longer matters once some of it is resolved.
fn batch_kind(batch: &Batch) -> Batch {
    Batch { wounds: 0, ..*batch }
}

#[cfg(test)]
mod tests {
    use crate::bench::check;

    fn volley(weapon: &str, target: &str, mark: &str, dice: &str) -> String {
        format!(
            "unit trio: ada, 3 legionary with {weapon}
             unit last: bo, 2 legionary
             model biker: Cavalry, M 14, T 4, W 1, LD 7, SAV 3+
             unit riders: bo, 5 biker
             turn 1 ada
             shoot trio at {target} with {weapon} {mark}
             {dice}"
        )
    }

    #[test]
    fn ap_equal_to_the_armour_denies_it_and_cover_stands_in() {
        let dice = "hit: 3 3 3\nwound: 2 2 1";
        check(&volley("krak", "tactical", "", &format!("{dice}\n=> tactical lost 2")));
        check(&volley(
            "krak",
            "tactical",
            "",
            &format!("cover: 5+\n{dice}\nsave: 5 4\n=> tactical lost 1"),
        ));
        check(&volley("krak", "riders", "", &format!("cover: 5+\n{dice}\n=> riders lost 2")));
    }

    #[test]
    fn the_defender_may_pick_a_worse_save() {
        let dice = "hit: 3 3 1\nwound: 3 3";
        check(&volley("krak", "guard", "", &format!("{dice}\nsave: 3 2\n=> guard took 0")));
        check(&volley(
            "krak",
            "guard",
            "",
            &format!("{dice}\nsave invulnerable: 3 2\n=> guard took 2"),
        ));
    }

    #[test]
    fn saves_may_stop_when_the_target_dies_but_not_before() {
        let dice = "hit: 6 of 6\nwound: 5 of 6";
        check(&volley("bolter", "last", "", &format!("{dice}\nsave: 1 4 2\n=> last lost 2")));
        check(&volley("bolter", "last", "", &format!("{dice}\nsave: 1 4 2 6 1\n=> last lost 2")));
        check(&volley(
            "bolter",
            "last",
            "",
            &format!("{dice}\nsave: 3 failed of 5\n=> last lost 2"),
        ));
        check(&volley(
            "bolter",
            "last",
            "# breach",
            &format!("{dice}\nsave: 1 4 3\n=> last lost 1"),
        ));
        check(&volley(
            "bolter",
            "last",
            "# breach",
            &format!("{dice}\nsave: 1 4 2 6 1 1\n=> last lost 2"),
        ));
    }

    #[test]
    fn a_re_roll_of_one_kind_of_save_is_of_no_other() {
        // AP 3 leaves a Terminator its 2+ armour, and AP 2 only its 4+ invulnerable save.
        let shot = |kind: &str, ap: i32, mark: &str| {
            check(&format!(
                "ruleset text: \"core rule `Grit`\"
                 ruleset text: \"when being shot: re-roll failed {kind} saves\"
                 weapon gun: R 24, FP 1, RS 5, AP {ap}, D 1
                 unit gunner: ada, 1 legionary with gun
                 turn 1 ada
                 shoot gunner at guard with gun {mark}
                   hit: 4
                   wound: 4
                   save: 1>5"
            ))
        };
        shot("armour", 3, "");
        shot("armour", 2, "# breach");
        shot("invulnerable", 2, "");
        shot("invulnerable", 3, "# breach");
    }

    #[test]
    fn saves_are_used_in_order_on_models_that_differ() {
        let shot = "unit led: bo, 1 centurion, 9 legionary
                    unit trio: ada, 3 legionary with bolter
                    turn 1 ada
                    shoot trio at led with bolter
                      hit: 3 of 6
                      wound: 3 of 3
                      allocate: led.10 led.1";
        check(&format!("{shot}\nsave: 2 2 2\n=> led took 1"));
        check(&format!("{shot}\nsave: 3 3 2\n=> led took 1"));
        check(&format!("{shot}\nsave: 1 1 2\n=> led took 2, led.1 wounds 2"));
    }
}
