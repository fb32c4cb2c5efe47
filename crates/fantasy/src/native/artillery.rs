//! Artillery: bolts that pierce ranks, shots that cover models, and misfires.
//!
//! Where a shot scatters and bounces to is taken on trust, as the models under a breath are.

use crate::procedures::formation::narrowest;
use provost_engine::geometry::Answer;
use provost_engine::{Arg, Cuts, Cx, Flow, Held, Inches, ModelId, Rolled, UnitId, say};

use crate::Fantasy;
use crate::core_rules::MISFIRE;
use crate::keys::{self, ARTILLERY, COVERED, DIRECT, SHOTS, SIDE};
use crate::positions::footings;
use crate::procedures::contact::{FRONT, REAR};
use crate::procedures::damage::Hits;
use crate::procedures::shooting::Volley;
use crate::procedures::sighting::logged_range;
use crate::scene::Scene;
use crate::vocabulary::{Moment, Native, Table, Value};

const FACES: [i32; 5] = [2, 4, 6, 8, 10];

/// Whether nothing shows that the shot left the machine.
fn is_untold(cx: &Cx) -> bool {
    [&COVERED, &ARTILLERY, &SHOTS, &keys::HIT, &keys::WOUND]
        .into_iter()
        .all(|key| !cx.facts().mentions(key))
}

impl Fantasy {
    /// Whether a shot could harm the unit that makes it. It opens no doubt.
    pub(crate) fn may_backfire(&self, cx: &Cx, unit: UnitId) -> bool {
        let muster = cx.muster;
        let weapons = || muster[unit].carried().flat_map(|family| &muster[family].profiles);
        let is_artillery = [Value::Aim, Value::RandomShots].into_iter().any(|value| {
            self.could_have(cx, unit, value)
                || weapons().any(|&weapon| muster[weapon].profile.rules.could_change(value))
        });
        cx.facts().mentions(&keys::MISFIRE) || is_artillery && is_untold(cx)
    }

    /// The rule with this code, if it is that of the weapon that a model fires.
    fn fired(&self, cx: &mut Cx, scene: &Scene, model: ModelId, wanted: Native) -> Option<Held> {
        let (muster, weapon) = (cx.muster, scene.own.weapon);
        let own = [&muster[muster.kind_of(model)].rules, &muster[model.unit].rules];
        let lines = weapon.map(|weapon| &muster[weapon].profile.rules).into_iter().chain(own);
        let is_a_weapon =
            |held: &Held| self[model].missiles.iter().any(|missile| missile.rule == held.id);
        let mut all = lines.flat_map(|line| super::on_line(muster, line, wanted));
        let rule =
            all.find(|held| !is_a_weapon(held) || self.wields(cx, model, weapon, held.id))?;
        cx.played_native(rule.id, wanted);
        Some(rule)
    }

    /// Plays a shot that takes no roll to hit, and says whether this is one.
    pub(crate) fn instead_of_rolling_to_hit(&self, cx: &mut Cx, volley: &Volley) -> Flow<bool> {
        let Some(rule) = self.fired(cx, &volley.scene, volley.shooter, Native::Template) else {
            return Ok(false);
        };
        self.bombard(cx, volley, rule).map(|()| true)
    }

    /// Resolves hits that aren't shared out as usual, and says whether these are such.
    pub(crate) fn instead_of_allocating(
        &self,
        cx: &mut Cx,
        volley: &Volley,
        hits: &Hits,
    ) -> Flow<bool> {
        let scene = &volley.scene;
        let is_single = !scene.own.moments.has(Moment::MultipleShots);
        let Some(rule) = self.fired(cx, scene, volley.shooter, Native::Bolt).filter(|_| is_single)
        else {
            return Ok(false);
        };
        self.with_a_look_out(cx, hits, |cx, kept| self.skewer(cx, rule, kept)).map(|()| true)
    }

    /// Resolves the hits that their victim keeps, and then any that others take for it.
    fn with_a_look_out(
        &self,
        cx: &mut Cx,
        hits: &Hits,
        resolve: impl FnOnce(&mut Cx, &Hits) -> Flow,
    ) -> Flow {
        let Some(passed) = self.passed_on(cx, hits)? else { return resolve(cx, hits) };
        cx.forks().keep_apart();
        resolve(cx, &Hits { count: hits.count - passed.count, ..*hits })?;
        self.wound(cx, &passed)
    }

    /// Each hit goes on through the ranks, a point of Strength weaker at each.
    fn skewer(&self, cx: &mut Cx, rule: Held, hits: &Hits) -> Flow {
        let (unit, models) = (hits.unit, self.models_left(cx, hits.unit));
        if hits.count == 0 {
            return Ok(());
        }
        let files = self.frontage(cx, unit).or((models == 1).then_some(1));
        let files = cx.faults().require(
            files,
            rule.id,
            say!("{} has no frontage, so its ranks are unknown", unit),
        )?;
        let depth = match cx.facts().number(SIDE.by(rule.id).about(unit, true)).unwrap_or(FRONT) {
            _ if hits.victim.is_some() => 1,
            FRONT | REAR => (models + files - 1) / files,
            _ => files.min(models),
        };
        for left in (0..hits.count).rev() {
            for strength in (1..=hits.strength).rev().take(depth as usize) {
                if self.models_left(cx, unit) > 0 {
                    cx.working().fired(rule.id, say!("{}: a hit at S {}", rule.printed, strength));
                    self.wound(
                        cx,
                        &Hits {
                            count: 1,
                            strength,
                            is_one_of_a_run: true,
                            later: [left, depth],
                            ..*hits
                        },
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Plays the misfire that the log gives, or may have left out.
    fn misfires(&self, cx: &mut Cx, volley: &Volley) -> Flow<bool> {
        if !(cx.facts().mentions(&keys::MISFIRE) || is_untold(cx) && cx.forks().option(2) == 1) {
            return Ok(false);
        }
        let (unit, chart) = (volley.attack.unit, usize::from(volley.scene.has(cx, Value::Stones)));
        let face = cx.rolls().die(keys::MISFIRE.by(MISFIRE), Cuts::EVERY_FACE)?;
        let harm = cx.rules().look_up(Table::Misfire, usize::from(face) - 1, chart);
        let words = [
            "loses this shot",
            "loses this shot and the next",
            "is damaged, and loses the next shot too",
            "is destroyed",
        ];
        cx.working()
            .step(MISFIRE, say!("{} misfires and {}", unit, words[harm.clamp(0, 3) as usize]));
        if harm > 0 {
            self.silence(cx, unit);
        }
        self.cut_down(
            cx,
            unit,
            match harm {
                ..=1 => 0,
                2 => 1,
                _ => i32::MAX,
            },
        )
        .map(|()| true)
    }

    /// An artillery die and some others. `None` for a misfire.
    pub(crate) fn roll_for_shots(
        &self,
        cx: &mut Cx,
        volley: &Volley,
        (dice, rule): (Rolled, Held),
    ) -> Flow<Option<i32>> {
        if self.misfires(cx, volley)? {
            cx.rolls().allow(SHOTS.by(rule.id));
            return Ok(None);
        }
        let number = match cx.facts().number(ARTILLERY.by(rule.id)) {
            Some(number) => number,
            None => {
                FACES[cx.forks().missing(
                    FACES.len(),
                    rule.id,
                    say!("`artillery:` isn't in the log"),
                )]
            }
        };
        if !FACES.contains(&number) {
            cx.faults().breach(rule.id, say!("an artillery die has no {}", number))?;
        }
        Ok(Some(number.clamp(0, 10) + cx.rules().roll(SHOTS.by(rule.id), dice)?))
    }

    /// Holds a template's target to the weapon's range, as logged or as measured.
    fn must_reach(&self, cx: &mut Cx, volley: &Volley, rule: Held) -> Flow {
        let (scene, unit, target) = (&volley.scene, volley.attack.unit, volley.attack.target);
        let Some(mut range) = self.range(cx, scene).filter(|_| !volley.attack.is_reaction) else {
            return Ok(());
        };
        if scene.has(cx, Value::Flame) {
            if cx.facts().number(COVERED.by(rule.id).about(target, true)).unwrap_or(0) == 0 {
                range.most = Inches(i32::MAX);
                return logged_range(cx, target, range).map(drop);
            } else if scene.own.weapon.is_some_and(|weapon| self[weapon].range.is_some()) {
                range.most.0 += Inches::whole(scene.value(cx, Value::Reach, 0)).0;
            }
        }
        if logged_range(cx, target, range)?.is_none()
            && let Some([ours, theirs]) = footings(cx, [unit, target], rule.id)
            && cx.at_most(ours.gap(&theirs), range.most) == Answer::No
        {
            let why = say!(
                "{} is {} away, and the weapon reaches {}",
                target,
                ours.gap(&theirs),
                range.most
            );
            cx.faults().gap(rule.id, why)?;
        }
        Ok(())
    }

    fn bombard(&self, cx: &mut Cx, volley: &Volley, rule: Held) -> Flow {
        let (scene, target) = (volley.scene, volley.attack.target);
        self.must_reach(cx, volley, rule)?;
        if self.misfires(cx, volley)? {
            return Ok(());
        }
        let manner = Moment::Shot
            .and(Moment::Template)
            .and(Moment::Automatic)
            .and_if(scene.has(cx, Value::Ghostly), Moment::NonPhysical);
        let mut units = vec![target];
        for unit in cx
            .facts()
            .units_under(&COVERED)
            .chain(cx.facts().bystanders().filter(|_| !cx.is_complete()))
        {
            units.extend((!units.contains(&unit)).then_some(unit));
        }
        let mut has_struck = false;
        for unit in units {
            let (is_target, covered) =
                (unit == target, self.under_the_shot(cx, rule, unit, unit == target)?);
            let direct = cx
                .facts()
                .number(DIRECT.by(rule.id).about(unit, is_target))
                .unwrap_or(0)
                .min(covered);
            if direct > 0 && std::mem::replace(&mut has_struck, true) {
                cx.faults().breach(rule.id, say!("only one model takes the direct hit"))?;
            }
            if covered > 1 && scene.has(cx, Value::OneARank) {
                self.along_a_line(cx, rule, unit, is_target, covered)?;
            }
            for (count, is_direct) in
                [(direct, true), (covered - direct, false)].into_iter().filter(|part| part.0 > 0)
            {
                let scene = if is_direct { scene.during(Moment::DirectHit.alone()) } else { scene };
                let strength = self.strength(cx, &scene, volley.shooter, rule.id)?;
                let hits = Hits {
                    count,
                    strength,
                    is_target,
                    later: [covered, 0],
                    ..Hits::new(scene.own, unit, manner)
                };
                self.with_a_look_out(cx, &hits, |cx, kept| self.suffer_hits(cx, rule, kept))?;
            }
        }
        Ok(())
    }

    /// Holds a shot to one model of each rank, or of each file from the flank.
    fn along_a_line(
        &self,
        cx: &mut Cx,
        rule: Held,
        unit: UnitId,
        is_target: bool,
        covered: i32,
    ) -> Flow {
        let (models, files) = (self.models_left(cx, unit), self.frontage(cx, unit));
        let ranks = files.map_or(narrowest(models), |files| (models + files - 1) / files);
        let stated = cx.facts().number(SIDE.by(rule.id).about(unit, is_target));
        let is_frontal = match stated {
            Some(side) => matches!(side, FRONT | REAR),
            None if covered <= ranks => true,
            None => {
                let why =
                    say!("this fits only if {} was shot in the flank: say so with `side:`", unit);
                cx.forks().suppose(2, rule.id, why) == 0
            }
        };
        let most = if is_frontal { ranks } else { files.unwrap_or(models) };
        if covered > most {
            cx.faults().gap(
                rule.id,
                say!(
                    "the shot passes through {} of {} at most, not {}",
                    Arg::Count(most, "model"),
                    unit,
                    covered
                ),
            )?;
        }
        Ok(())
    }

    fn under_the_shot(&self, cx: &mut Cx, rule: Held, unit: UnitId, is_target: bool) -> Flow<i32> {
        let alive = self.models_under(cx, unit);
        let Some(covered) = cx.facts().number(COVERED.by(rule.id).about(unit, is_target)) else {
            return Ok(cx.forks().missing_in(
                0..=alive,
                1,
                rule.id,
                say!("`covered:` isn't in the log"),
            ));
        };
        cx.forks().trust();
        if covered > alive {
            cx.faults().breach(
                rule.id,
                say!(
                    "{} has {}, so {} can't be covered",
                    unit,
                    Arg::Count(alive, "model"),
                    covered
                ),
            )?;
        }
        Ok(covered)
    }
}
