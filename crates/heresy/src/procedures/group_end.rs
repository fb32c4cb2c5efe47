//! The events of an attack, and what rules do at them.

use provost_engine::{Arg, Cx, Done, Flow, Party, Situation, UnitId, WeaponId, say};

use super::deeds::Doing;
use super::morale::Threat;
use super::scene::{Batch, Progress, Scene, Struck};
use crate::Heresy;
use crate::action::Occasion;
use crate::model::Is;
use crate::vocabulary::{Deed, Moment, Quantity};
use crate::witness::{Attacking, Context};

impl Heresy {
    /// Statuses, checks and lowered characteristics wait until the attack ends.
    fn perform_in_attack(
        &self,
        cx: &mut Cx,
        occasion: Occasion,
        progress: &mut Progress,
        done: Done,
    ) -> Flow {
        let (unit, by) = (done.to.unit, done.by);
        // A status that the target's own rule gives it is no effect of the attack's.
        let is_a_target = done.to.moments.has(Moment::Attacked) && !done.is_own;
        match Doing::of(done.deed) {
            Doing::Gain(_) if is_a_target && occasion.gives_no_status() => {
                cx.working().idle(
                    by.id,
                    say!("{} does nothing: this kind of attack gives no status", by.printed),
                );
            }
            Doing::Gain(status) => {
                cx.working().fired(by.id, say!("{} makes {} {}", by.printed, unit, status.name()));
                progress.shocks.push((unit, status));
            }
            Doing::Threaten(_) if !occasion.causes_checks() => {
                cx.working().idle(
                    by.id,
                    say!("{} does nothing: this kind of attack causes no checks", by.printed),
                );
            }
            Doing::Threaten(status) => {
                // Within an attack the greatest penalty counts.
                let threat =
                    Threat { unit, status, modifier: done.amounts[0].saturating_neg(), by };
                match progress
                    .threats
                    .iter_mut()
                    .find(|known| (known.unit, known.status) == (unit, status))
                {
                    Some(known) if known.modifier < threat.modifier => *known = threat,
                    Some(_) => {}
                    None => progress.threats.push(threat),
                }
            }
            Doing::Wither(stat) if !progress.withered.contains(&(unit, stat)) => {
                cx.working().fired(
                    by.id,
                    say!("{} weakens {} for the rest of the battle", by.printed, unit),
                );
                progress.withered.push((unit, stat));
            }
            Doing::Wither(_) => {}
            Doing::Other(Deed::SufferFurtherHits) => {
                let [hits, strength, ..] = done.amounts;
                cx.faults().within_pool_limit(by.id, hits)?;
                cx.working().fired(
                    by.id,
                    say!(
                        "{} adds {} at Strength {}",
                        by.printed,
                        Arg::Count(hits, "hit"),
                        strength
                    ),
                );
                let batch = Batch {
                    unit,
                    labels: cx.muster.label_of(by),
                    hits,
                    bare: Some(strength),
                    ..Batch::default()
                };
                progress.batches.extend((hits > 0).then_some(batch));
            }
            _ => self.perform(cx, done)?,
        }
        Ok(())
    }
}

impl Heresy {
    /// Lets the rules of the units that were attacked answer to the attack's end.
    pub(super) fn end_attack(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        target: UnitId,
        occasion: Occasion,
    ) -> Flow {
        let (context, [own, theirs]) =
            (Context { occasion: Some(occasion), ..self.context() }, occasion.moments());
        let attacked =
            context.of(Party::unit(target).during(theirs)).against(Party::unit(unit).during(own));
        self.happen(cx, Moment::AttackEnds, &attacked)
    }
}

impl Scene<'_, '_> {
    pub(super) fn happen(&mut self, moment: Moment, situation: &Situation) -> Flow {
        let (game, occasion, progress) = (self.game, self.occasion, &mut *self.progress);
        self.cx.rules().happen(moment, situation, &mut |cx, done| {
            game.perform_in_attack(cx, occasion, progress, done)
        })
    }

    pub(super) fn settle(&mut self, moment: Moment, base: i32, situation: &Situation) -> Flow<i32> {
        let (game, occasion, progress) = (self.game, self.occasion, &mut *self.progress);
        self.cx.rules().settle(moment, base, situation, &mut |cx, done| {
            game.perform_in_attack(cx, occasion, progress, done)
        })
    }

    pub(super) fn struck(&mut self, unit: UnitId) -> Option<&mut Struck> {
        self.progress.struck.iter_mut().find(|struck| struck.unit == unit)
    }

    pub(super) fn counts_unsaved_wounds(&self) -> bool {
        self.cx.muster.could_read(Quantity::Unsaved)
    }

    /// Lets both sides' rules answer to what a group has done.
    pub(super) fn end_group(&mut self) -> Flow {
        let (game, shot) = (self.game, self.shot);
        if shot.group.is_none() || self.occasion == Occasion::Misfire {
            return Ok(());
        }
        let may_cause_checks = |weapon: WeaponId| {
            [Moment::Hits, Moment::Wounds]
                .into_iter()
                .any(|moment| self.cx.muster[weapon].profile.rules.awaits(moment))
        };
        if let Some(weapon) = shot.profile.filter(|&weapon| may_cause_checks(weapon)) {
            self.cx.reset(game[shot.target].last_weapon, weapon.stored());
        }
        let mut all = std::mem::take(&mut self.progress.struck);
        let was_missed = all.iter().all(|struck| struck.unit != shot.target);
        all.extend(was_missed.then(|| Struck { unit: shot.target, ..Struck::default() }));
        for struck @ Struck { unit, is_wounded, unsaved, .. } in all {
            let is_hit = !was_missed || unit != shot.target;
            let events = [
                (Moment::Hits, is_hit),
                (Moment::Wounds, is_wounded),
                (Moment::Hurts, unsaved > 0),
                (Moment::Penetrates, unsaved > 0),
                (Moment::AfterAttacking, unit == shot.target),
                (Moment::Destroys, is_hit),
                (Moment::AfterAttacked, true),
                (Moment::IsHit, is_hit),
                (Moment::IsHurt, unsaved > 0),
                (Moment::IsDestroyed, is_hit),
            ];
            for (moment, _) in events.into_iter().filter(|event| event.1) {
                self.answer(moment, struck)?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, moment: Moment, struck: Struck) -> Flow {
        let unit = struck.unit;
        let is_defenders = matches!(
            moment,
            Moment::AfterAttacked | Moment::IsHit | Moment::IsHurt | Moment::IsDestroyed
        );
        if !self.cx.awaits(moment, if is_defenders { unit } else { self.shot.unit }) {
            return Ok(());
        }
        self.victim = unit;
        let has_happened = match moment {
            Moment::Hurts => !self.target_is(Is::VEHICLE),
            Moment::Penetrates => self.target_is(Is::VEHICLE),
            Moment::Destroys | Moment::IsDestroyed => self.is_gone(unit),
            _ => true,
        };
        let context = self.context();
        let context = Context {
            attack: context.attack.map(|attack| Attacking { struck, ..attack }),
            ..context
        };
        let aim = self.aim(&context).firing(self.progress.fired);
        match if is_defenders { aim.turned() } else { Some(aim) } {
            Some(situation) if has_happened => self.happen(moment, &situation),
            _ => Ok(()),
        }
    }
}
