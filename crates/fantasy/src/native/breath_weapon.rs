//! Breath Weapons.

use provost_engine::geometry::Answer;
use provost_engine::{Arg::Count, Cx, Flow, Inches, Lack, ModelId, UnitId, WeaponId, say};

use crate::Fantasy;
use crate::action::Attack;
use crate::bookkeeping::Feat;
use crate::core_rules::{BREATH_BARS, BREATH_ROUND};
use crate::keys::{self, ARC, BREATH, COVERED, HITS, TEMPLATE, WOUND};
use crate::positions::template::{Covered, Template};
use crate::positions::{block, footings, is_current};
use crate::procedures::damage::Hits;
use crate::procedures::movement::Moved;
use crate::procedures::turn::{Phase, are_friends, dead_end};
use crate::scene::Scene;
use crate::vocabulary::{Moment, Native, Value};

const ID: &str = "fantasy.breath-weapon";

struct Breath<'a> {
    game: &'a Fantasy,
    /// The model's unit, or the one that it has joined.
    unit: UnitId,
    model: ModelId,
    weapon: WeaponId,
    target: UnitId,
    scene: Scene<'a>,
}

impl Fantasy {
    /// Takes out of a fight the models that breathed in place of their attacks.
    pub(crate) fn before_attacks_are_counted(
        &self,
        cx: &mut Cx,
        models: &mut Vec<ModelId>,
        by_mounts: bool,
    ) -> Flow {
        if models.iter().all(|&model| !self.has_done(cx, model, Feat::BreathedInCombat)) {
            return Ok(());
        }
        let mut free = models.clone();
        free.retain(|&model| {
            // A rider or its monster may have breathed, which leaves the other its attacks.
            let is_replaced = |cx: &mut Cx| match (self[model].ridden_monster(), by_mounts) {
                (None, _) => !by_mounts,
                (Some(_), true) => self.has_attacked(cx, model),
                (Some(_), false) => self.has_mount_attacked(cx, model),
            };
            !(self.has_done(cx, model, Feat::BreathedInCombat) && is_replaced(cx))
        });
        if free.len() < models.len() {
            cx.working().caused_by(ID);
        }
        if free.is_empty() {
            return cx
                .faults()
                .repeated(ID, say!("{} breathed in place of its attacks this turn", models[0]));
        }
        *models = free;
        Ok(())
    }

    fn has_mount_attacked(&self, cx: &mut Cx, model: ModelId) -> bool {
        let made = self[model].mount.and_then(|mount| self[model.unit].mount_attacks(mount));
        made.is_some_and(|made| cx.is(made))
    }

    /// Names the breath that a unit's tests this turn stem from.
    pub(crate) fn name_causes(&self, cx: &mut Cx, unit: UnitId) {
        if cx.peek(self[unit].turn.breathed_on) != 0 {
            cx.working().caused_by(ID);
        }
    }
}

pub fn breathe(game: &Fantasy, cx: &mut Cx, attack: &Attack) -> Flow {
    let named = attack.model.zip(attack.weapon);
    let (model, weapon) =
        cx.faults().require(named, ID, say!("the model and its breath aren't named"))?;
    let Some(rule) = game[weapon].breath else {
        return dead_end(cx, ID, say!("{} isn't a Breath Weapon", weapon));
    };
    cx.played_native(rule.id, Native::Breath);
    let scene = game.scene(game.attacker(model, Some(weapon), Moment::Breathing));
    let breath = Breath { game, unit: attack.unit, model, weapon, target: attack.target, scene };
    if attack.is_reaction {
        return dead_end(cx, ID, say!("a Breath Weapon can't be used to stand and shoot"));
    }
    if !game[model].weapons.contains(&weapon) {
        cx.faults().breach(ID, say!("{} has no {}", model, weapon))?;
    }
    let in_combat = breath.is_in_combat(cx);
    if in_combat {
        breath.declare_in_combat(cx)?
    } else {
        breath.declare_as_shooting(cx)?
    }
    if game.has_done(cx, model, Feat::TriedBreath) {
        cx.faults().repeated(ID, say!("{} has already tried to breathe this turn", model))?;
        // Whether a second attempt in one turn called for the 4+ is beside the point.
        cx.rolls().allow(BREATH.by(ID));
    } else if !breath.draw(cx)? {
        game.mark(cx, model, Feat::TriedBreath);
        return cx.declared();
    }
    game.mark(cx, model, Feat::TriedBreath);
    game.after_using_weapon(cx, &[model], weapon)?;
    if let Some(used) = game[model.unit].used(model.index, weapon) {
        cx.reset(used, true);
    }
    if in_combat {
        game.mark(cx, model, Feat::BreathedInCombat);
    }
    cx.declared()?;
    if in_combat { breath.engulf(cx) } else { breath.lay_template(cx) }
}

fn has_template(cx: &Cx) -> bool {
    cx.facts().mentions(&COVERED) || cx.facts().mentions(&TEMPLATE)
}

impl Breath<'_> {
    /// The form of the attack: as its details show, or else as the table does.
    fn is_in_combat(&self, cx: &mut Cx) -> bool {
        if cx.facts().mentions(&HITS) != has_template(cx) {
            return cx.facts().mentions(&HITS);
        }
        let is_unknown = cx.is_unknown(self.game[self.unit].engaged.whole());
        let engaged = !self.game.opponents(cx, self.unit).is_empty();
        if is_unknown {
            return engaged != (cx.forks().option(2) == 1);
        }
        let why = say!("this fits only if an unlogged action began or ended a combat");
        engaged != (cx.forks().suppose_if_partial(2, ID, why) == 1)
    }

    fn declare_as_shooting(&self, cx: &mut Cx) -> Flow {
        let (game, model, unit) = (self.game, self.model, self.unit);
        game.act(cx, unit, Phase::Shooting, ID)?;
        game.must_have_arrived(cx, self.target)?;
        let moved = game.moved(cx, model.unit);
        if cx.wounds_of(model) == 0 {
            return dead_end(cx, ID, say!("{} is dead", model));
        } else if game.is_engaged(cx, unit) {
            cx.faults().gap(
                ID,
                say!("{} is in close combat, where a breath is 2D6 hits and no template", model),
            )?;
        } else if cx.is(game[unit].fleeing) {
            cx.faults().breach(ID, say!("{} is fleeing", unit))?;
        } else if let Some(by) =
            game.scene(game.party(model).when(Moment::Breathing)).denied(cx, Value::Shoot)
        {
            cx.faults().breach(by.id, say!("{}: {} can't breathe now", by.printed, model))?;
        } else if matches!(moved, Moved::Charged | Moved::Rallied)
            && cx.reading(Value::BreathAsShooting)
        {
            cx.faults().hint("the rule leaves this open; the revision `none` allows it");
            cx.faults().breach(
                BREATH_BARS,
                say!("{} has {} this turn, so it can't breathe", unit, moved.words()),
            )?;
        } else if matches!(moved, Moved::Marched | Moved::Reformed) {
            cx.working().fired(ID, say!("{} may breathe though it has {}", model, moved.words()));
        }
        Ok(())
    }

    fn declare_in_combat(&self, cx: &mut Cx) -> Flow {
        let (game, model) = (self.game, self.model);
        let step = |cx: &mut Cx| {
            cx.reading(Value::BreathAtInitiative)
                .then(|| {
                    let beast = game[model].ridden_monster().filter(|_| cx.forks().option(2) == 0);
                    game.step_of(cx, model, beast, self.target)
                })
                .flatten()
        };
        game.join_combat(cx, self.unit, self.target, step, ID)?;
        if !game.standing(cx, model.unit).contains(&model) {
            return dead_end(cx, ID, say!("{} fell before its turn to strike", model));
        }
        let is_ridden = game[model].ridden_monster().is_some();
        if game.has_attacked(cx, model) && (!is_ridden || game.has_mount_attacked(cx, model)) {
            cx.faults().repeated(
                ID,
                say!("{} has made its attacks, which a breath would replace", model),
            )?;
        }
        Ok(())
    }

    /// Whether the model has the breath for it.
    fn draw(&self, cx: &mut Cx) -> Flow<bool> {
        let (game, model, weapon, ask) = (self.game, self.model, self.weapon, BREATH.by(ID));
        let winded = game[model.unit].winded.cell(model.index);
        let round = cx.turns().round();
        if cx.reading(Value::WindedForRound) && round > 0 && cx.get(winded) == round {
            cx.faults().hint("the rule leaves this open; the revision `player-turn` allows it");
            cx.faults().breach(BREATH_ROUND, say!("{} is out of breath for this round", model))?;
        }
        // A breath that leaves no hits in a partial log may have failed for an unlogged first use.
        let why = say!("this fits only if an unlogged action used {}", weapon);
        let may_have_failed = cx.facts().pools_left(ask) > 0
            || cx.facts().pools_left(HITS.by(ID)) + cx.facts().pools_left(WOUND.by(ID)) == 0;
        let is_used = game[model.unit].used(model.index, weapon).is_some_and(|it| cx.is(it))
            || may_have_failed && cx.forks().suppose_if_partial(2, ID, why) == 1;
        if !is_used {
            cx.working().fired(ID, say!("the first use of {} needs no roll", weapon));
            return Ok(true);
        }
        if game[weapon].is_temporary && self.scene.has(cx, Value::FreeIfTemporary) {
            cx.working().fired(ID, say!("{} is temporary, so it needs no roll", weapon));
            return Ok(true);
        }
        cx.working().fired(ID, say!("{} has been used before, so it needs a 4+", weapon));
        if cx.facts().is_declined(ask) {
            cx.rolls().allow(ask);
            cx.faults().breach(
                ID,
                say!("{} has been used before, and the 4+ for it wasn't rolled", weapon),
            )?;
            return Ok(true);
        }
        if cx.rolls().passes(ask, 4)? {
            return Ok(true);
        }
        cx.working().fired(ID, say!("{} is out of breath", model));
        if [WOUND.by(ID), HITS.by(ID)].into_iter().any(|it| cx.facts().pool_size(it) > Some(0)) {
            cx.faults().breach(ID, say!("{} is out of breath, so the attack isn't made", model))?;
            return Ok(true);
        }
        cx.set(winded, round);
        Ok(false)
    }

    /// Hits that carry the breath's own Strength and rules, and none of the model's.
    fn hits(&self, cx: &mut Cx, unit: UnitId, count: i32, met: Moment) -> Flow<Hits> {
        let weapon = &self.game[self.weapon];
        let named = Some(self.scene.value(cx, Value::WeaponStrength, 0)).filter(|&named| named > 0);
        let Some(strength) = weapon.strength.fixed().or(named) else {
            return Err(cx.faults().need(
                Lack::Characteristic,
                ID,
                say!("{} has no Strength of its own", self.weapon),
            ));
        };
        let manner = met
            .and(Moment::Automatic)
            .and(Moment::NonPhysical)
            .and_if(met == Moment::Template, Moment::Shot);
        let strength = self.scene.value(cx, Value::S, strength);
        Ok(Hits {
            count,
            strength,
            is_target: unit == self.target,
            ..Hits::new(self.scene.own, unit, manner)
        })
    }

    fn engulf(&self, cx: &mut Cx) -> Flow {
        let (game, target) = (self.game, self.target);
        if has_template(cx) {
            cx.faults().breach(ID, say!("no template is placed in close combat"))?;
        }
        if game.is_overkill(cx, target, ID)? {
            return Ok(());
        }
        let mut count = cx.rolls().total(HITS.by(ID), 2)?;
        let models = match cx.reading(Value::CapByEveryModel) {
            true => game.models_left(cx, target),
            false => {
                game.exposed(cx, target, &[], false).iter().map(|group| group.len() as i32).sum()
            }
        };
        if count > models && self.scene.has(cx, Value::OneHitEach) {
            count = models;
            cx.working().fired(
                ID,
                say!("no model is hit twice, so {} takes {}", target, Count(count, "hit")),
            );
        } else {
            cx.working().fired(ID, say!("{} takes {}", target, Count(count, "hit")));
        }
        let hits = self.hits(cx, target, count, Moment::Fought)?;
        let manner = hits.manner.and_if(self.is_before_their_blows(cx), Moment::Outpaced);
        game.wound(cx, &Hits { manner, ..hits })
    }

    /// Only a dodge hangs on that.
    fn is_before_their_blows(&self, cx: &mut Cx) -> bool {
        let game = self.game;
        if !game.could_have(cx, self.target, Value::Dodge) {
            return false;
        }
        let (trooper, own) = (game.trooper(cx, self.target), game.party(self.model));
        let weapon = game.in_hand(cx, trooper);
        let enemy = own.during(Moment::Fought.and(Moment::Attacked));
        let theirs = game.timing(cx, trooper, weapon, Some(enemy));
        theirs.is_some_and(|theirs| cx.get(game[self.unit].turn.step) < theirs.step())
    }

    fn lay_template(&self, cx: &mut Cx) -> Flow {
        if keys::denied(cx, &ARC, ID) {
            cx.faults().breach(
                ID,
                say!("the template must lie wholly in the forward arc of {}", self.model),
            )?;
        }
        let template = Template::logged(cx, ID).filter(|_| is_current(cx, ID));
        match &template {
            Some(template) => self.check_mouth(cx, template)?,
            None => self.check_reach(cx)?,
        }
        let mut near = template.as_ref().map_or(Vec::new(), |it| it.near(cx));
        near.retain(|&it| it != self.unit);
        let mut units = vec![self.target];
        // A partial log may give a bystander's dice or losses, and not how many of it were covered.
        let unlisted = cx.facts().bystanders().filter(|_| !cx.is_complete());
        for unit in cx.facts().units_under(&COVERED).chain(near).chain(unlisted) {
            units.extend((!units.contains(&unit)).then_some(unit));
        }
        for unit in units {
            // A character that has joined it stands somewhere in the front rank.
            let unplaced = self.game.leaders(cx, unit).len() as i32;
            let measured = template.as_ref().and_then(|flame| flame.covers(cx, unit));
            let measured = measured.map(|due| Covered { perhaps: due.perhaps + unplaced, ..due });
            let count = self.covered(cx, unit, measured)?;
            cx.working().fired(ID, say!("the template gives {} {}", unit, Count(count, "hit")));
            let hits = self.hits(cx, unit, count, Moment::Template)?;
            self.game.wound(cx, &hits)?;
        }
        Ok(())
    }

    /// Holds a template to the base and the arc of the model that breathes.
    fn check_mouth(&self, cx: &mut Cx, template: &Template) -> Flow {
        let Some(mouth) = template.mouth(cx, self.model) else { return Ok(()) };
        if cx.at_most(mouth.gap, Inches(0)) == Answer::No {
            cx.faults().breach(
                ID,
                say!(
                    "the template's narrow end is {} from the edge of {}'s base",
                    mouth.gap,
                    self.model
                ),
            )
        } else if mouth.is_in_arc == Answer::No {
            cx.faults().breach(
                ID,
                say!("the template must lie wholly in the forward arc of {}", self.model),
            )
        } else if mouth.scorches_own {
            cx.faults()
                .breach(ID, say!("the template may not touch {}, a friendly unit", self.unit))
        } else {
            Ok(())
        }
    }

    /// Where the template isn't given, faults a target that no template could touch.
    fn check_reach(&self, cx: &mut Cx) -> Flow {
        let (unit, target) = (self.unit, self.target);
        if cx.facts().mentions(&TEMPLATE) && Template::logged(cx, ID).is_none() {
            cx.faults().hint("write its narrow end and its bearing, as in `template: (10, 5, 90)`");
            cx.faults().unchecked(Lack::Fact, ID, say!("the template has no bearing"));
        }
        if cx.facts().number(COVERED.by(ID).about(target, true)) == Some(0) {
            return Ok(());
        }
        let Some([ours, theirs]) = footings(cx, [unit, target], ID) else { return Ok(()) };
        let (gap, length) = (ours.gap(&theirs), Inches(block::size(cx.muster.flame()).1));
        if cx.at_most(gap, length) == Answer::No {
            cx.faults().breach(
                ID,
                say!("{} is {} away, and the template is {} long", target, gap, length),
            )?;
        } else if ours
            .block
            .is_some_and(|it| it.faces(&theirs.bases, cx.muster.tolerance().0) == Answer::No)
        {
            cx.faults()
                .breach(ID, say!("{} is outside the forward arc of {}", target, self.model))?;
        }
        Ok(())
    }

    /// The models of a unit that are under the template, even in part.
    fn covered(&self, cx: &mut Cx, unit: UnitId, measured: Option<Covered>) -> Flow<i32> {
        let alive = self.game.models_under(cx, unit);
        let is_about = |named: Option<UnitId>| named.unwrap_or(self.target) == unit;
        let lines: Vec<_> = cx.facts().each(&COVERED).filter(|it| is_about(it.0)).collect();
        let count = match measured {
            _ if !lines.is_empty() => {
                lines.iter().flat_map(|it| it.1).map(|it| it.number()).fold(0, i32::saturating_add)
            }
            Some(Covered { surely, exactly, perhaps }) => {
                // A unit that the players didn't name is likeliest to have been missed.
                cx.forks()
                    .option_in(surely..=perhaps, if unit == self.target { exactly } else { surely })
            }
            None if unit != self.target => {
                let why = say!("the log doesn't say how many models of {} were covered", unit);
                cx.forks().suppose_if_partial(alive as usize + 1, ID, why) as i32
            }
            None => {
                let why = say!("`covered:` isn't in the log");
                cx.forks().missing_in(0..=alive, 1, ID, why)
            }
        };
        if let Some(due) = measured.filter(|it| !(it.surely..=it.perhaps).contains(&count)) {
            let say = say!(
                "the template covers {} of {}, not {}",
                Count(due.exactly, "model"),
                unit,
                count
            );
            cx.faults().breach(ID, say)?;
        }
        if count == 0 {
            return Ok(0);
        }
        let host = self.game.host(cx, unit);
        if are_friends(cx, self.unit, unit) {
            cx.faults().breach(ID, say!("the template may not touch {}, a friendly unit", unit))?;
        } else if self.game.is_engaged(cx, host) && !self.game.is_engaged(cx, self.unit) {
            cx.faults()
                .gap(ID, say!("the template may not touch {}, which is in close combat", unit))?;
        }
        if count > alive {
            cx.faults().breach(
                ID,
                say!("{} has {}, so {} can't be covered", unit, Count(alive, "model"), count),
            )?;
        }
        Ok(count)
    }
}
