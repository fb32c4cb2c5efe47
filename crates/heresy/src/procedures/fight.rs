//! The Fight sub-phase: strike groups and Initiative steps.

use provost_engine::{Cx, Flow, Lack, ModelId, Muster, Say, UnitId, WeaponId, say};
use smallvec::SmallVec;

use super::declare::{Shots, are_written_as_one, check_pooled_groups, put_in_order};
use super::extras::Extra;
use super::scene::{Progress, Scene, Shot};
use super::strikers::StrikeLine;
use super::turn::Phase;
use crate::Heresy;
use crate::action::{Fight, Occasion};
use crate::core_rules::FIGHT;
use crate::vocabulary::{Moment, Value};
use crate::weapon::{Amount, Stats};

/// In `step`, one above the highest Combat Initiative.
const BEFORE_ANY_STEP: i32 = 102;

impl Heresy {
    pub(crate) fn fight(&self, cx: &mut Cx, fight: &Fight) -> Flow {
        let unit = fight.unit;
        let is_extra =
            self.take_extra(cx, unit, Extra::Fight).is_some() && !self.sits_out(cx, fight);
        if !is_extra {
            self.enter(cx, Phase::Fight)?;
        }
        if self.is_a_hull(cx, unit) {
            cx.faults().breach(FIGHT, say!("{} is a vehicle and strikes no blows", unit))?;
            return Err(cx.halt());
        }
        cx.reset(self[unit].turn.struck, true);
        let host = self.host(cx, unit);
        if !is_extra
            && cx.muster.units().any(|any| cx.awaits(Moment::FightBegins, any))
            && !cx.is(self[host].turn.step)
        {
            self.happen_in_combat(cx, unit, Moment::FightBegins)?;
            if self.is_over_before_a_blow(cx, fight) {
                return cx.declared();
            }
        }
        let implied =
            if fight.lines.is_empty() { Some(self.implied_weapon(cx, fight)?) } else { None };
        let lines: &[StrikeLine] = implied.as_ref().map_or(&fight.lines, std::slice::from_ref);
        let (progress, mut shots) = (&mut Progress::default(), Shots::new());
        // The models cut down earlier in this same step still strike.
        let struck_at = cx.get(self[unit].turn.struck_at);
        let same_step = struck_at > 0
            && !is_extra
            && (self.likely_step(cx, unit, &lines[0]) == Some(struck_at - 1))
                != (cx.forks().option(2) == 1);
        let standing = if same_step { self[unit].standing } else { cx.wounds(unit) };
        for line in lines {
            let target = if is_extra {
                self.host(cx, line.target)
            } else {
                self.check_foe(cx, unit, line.target)?
            };
            for (models, weapon) in self.pick_strikers(cx, unit, line, standing, is_extra)? {
                let shot = self.blow(cx, ModelId { unit, index: models[0] }, weapon, target);
                let shot = Shot {
                    section: line.section,
                    count: models.len() as i32,
                    bearers: models.len() as i32,
                    model: None,
                    is_extra,
                    ..shot
                };
                cx.enter(line.section);
                let mut scene = Scene {
                    game: self,
                    cx,
                    occasion: Occasion::Melee,
                    shot,
                    victim: target,
                    progress,
                };
                scene.check_own_rules()?;
                scene.settle_blows();
                shots.push(scene.shot);
            }
        }
        if is_extra {
            for member in
                shots.iter().flat_map(|shot| self.band(cx, shot.target)).collect::<Vec<_>>()
            {
                cx.copy(cx.wounds(member), self[member].standing);
            }
        } else {
            self.enter_step(cx, unit, &shots, same_step)?;
        }
        cx.declared()?;
        let mut shots = pool_alike(cx.muster, shots);
        for groups in shots.chunk_by_mut(|one, other| one.section == other.section) {
            if are_written_as_one(cx, groups) {
                self.level_skills(cx, groups);
            }
        }
        let mut shots = pool_alike(cx.muster, shots);
        check_pooled_groups(cx, &shots, FIGHT, "strike")?;
        put_in_order(cx, &mut shots);
        progress.plan = shots.iter().map(Shot::planned).collect();
        for shot in shots {
            cx.enter(shot.section);
            let victim = shot.target;
            let mut scene =
                Scene { game: self, cx, occasion: Occasion::Melee, shot, victim, progress };
            if scene.game.band_size(scene.cx, victim) == 0 {
                scene.cx.rolls().allow_section();
                continue;
            }
            let against = scene.skill_against();
            scene.strike_blows(against)?;
        }
        let target = self.host_before(cx, fight.target);
        self.finish_attack(cx, target, Occasion::Melee, progress)?;
        self.end_attack(cx, unit, target, Occasion::Melee)
    }

    /// Gives one Weapon Skill to the groups that hit on the same score, so that they can be pooled.
    fn level_skills(&self, cx: &mut Cx, groups: &mut [Shot]) {
        let mut known: SmallVec<[(u8, Option<i32>); 2]> = SmallVec::new();
        for group in groups {
            let (shot, victim, progress) = (*group, group.target, &mut Progress::default());
            let mut scene =
                Scene { game: self, cx, occasion: Occasion::Melee, shot, victim, progress };
            let Some((skill, against)) = shot.skill.zip(scene.skill_against()) else { continue };
            let need = scene.score_to_strike(skill, against);
            known.push((need, shot.skill));
            group.skill = known.iter().find(|other| other.0 == need).and_then(|other| other.1);
        }
    }

    /// A leader whose weapon has no part in its unit's extra fight is striking its ordinary blows.
    fn sits_out(&self, cx: &mut Cx, fight: &Fight) -> bool {
        let named =
            fight.lines.first().map(|line| line.weapon.as_ref().map(|name| name.profiles[0]));
        let Some(weapon) = named.filter(|_| self.host(cx, fight.unit) != fight.unit) else {
            return false;
        };
        let victim = self.host(cx, fight.target);
        let blow = self.blow(cx, ModelId { unit: fight.unit, index: 0 }, weapon, victim);
        let (shot, progress) = (Shot { is_extra: true, ..blow }, &mut Progress::default());
        let mut scene = Scene { game: self, cx, occasion: Occasion::Melee, shot, victim, progress };
        scene.overruled(Value::UseWeapon, true).is_some()
    }

    /// Whether a rule has wiped out the strikers or their target as the fight began. The combat has
    /// then begun, and any step may follow.
    fn is_over_before_a_blow(&self, cx: &mut Cx, fight: &Fight) -> bool {
        let has_just_fallen =
            |unit: UnitId| cx.alive_before(unit) > 0 && self.band_size(cx, unit) == 0;
        let is_over = [fight.unit, fight.target].into_iter().any(has_just_fallen);
        for member in self.combat(cx, fight.unit).into_iter().filter(|_| is_over) {
            cx.reset(self[member].turn.step, BEFORE_ANY_STEP);
        }
        is_over
    }

    /// The step at which a model would strike with a weapon.
    pub(crate) fn step_of(
        &self,
        cx: &mut Cx,
        model: ModelId,
        weapon: Option<WeaponId>,
        target: UnitId,
    ) -> Option<i32> {
        let (shot, progress) = (self.blow(cx, model, weapon, target), &mut Progress::default());
        let mut scene =
            Scene { game: self, cx, occasion: Occasion::Melee, shot, victim: target, progress };
        let usual = scene.settle_step();
        self.slowed(cx, model.unit, usual)
    }

    /// A status puts a unit's blows last, but one that blows give comes only as their step ends.
    pub(crate) fn slowed(&self, cx: &mut Cx, unit: UnitId, usual: Option<i32>) -> Option<i32> {
        let is_slowed =
            self.has_any_status(cx, unit) && usual != Some(cx.get(self[unit].turn.shaken_at) - 1);
        if is_slowed { Some(1) } else { usual }
    }

    /// The step of the quickest model that may yet strike on a line.
    fn likely_step(&self, cx: &mut Cx, unit: UnitId, line: &StrikeLine) -> Option<i32> {
        let weapon = line.weapon.as_ref().map(|name| name.profiles[0]);
        let may_strike = |model: &ModelId| {
            cx.peek(self[unit].standing.cell(model.index)) > 0
                && cx.peek(self[unit].fought.cell(model.index)) == 0
                && weapon.is_none_or(|weapon| self.holds(cx, *model, weapon))
        };
        let models = (0..cx.muster[unit].size()).map(|index| ModelId { unit, index });
        let quickest =
            models.filter(may_strike).max_by_key(|&model| self.model(cx, model).initiative)?;
        self.step_of(cx, quickest, weapon, line.target)
    }

    fn check_foe(&self, cx: &mut Cx, unit: UnitId, target: UnitId) -> Flow<UnitId> {
        self.suppose_left(cx, target);
        let (named, target) = (target, self.host(cx, target));
        self.suppose_joined(cx, target);
        self.still_leads(cx, named, target)?;
        if cx.muster[unit].player == cx.muster[target].player {
            // A curse that Provost doesn't check can turn a model on its friends in the combat.
            let say = say!("{} and {} are on the same side", unit, target);
            let combat = self.combat(cx, unit);
            if combat.len() > 1 && combat.contains(&target) {
                cx.faults().breach(FIGHT, say)
            } else {
                cx.faults().foul(FIGHT, say)
            }?;
        } else if !self.combat(cx, unit).contains(&target) {
            if cx.turns().has_begun() || !cx.turns().opened_mid_turn() {
                cx.faults().gap(FIGHT, say!("{} isn't in combat with {}", unit, target))?;
            }
            let host = self.host(cx, unit);
            self.engage(cx, host, target, true);
        }
        Ok(target)
    }

    /// Faults a blow for the losses that a unit has had. If any came of this combat, an unlogged
    /// status could have slowed both blows to the same step.
    pub(super) fn out_of_step(&self, cx: &mut Cx, hurt: UnitId, say: Say) -> Flow {
        let was_struck = cx.is(self[hurt].turn.struck_at);
        if was_struck { cx.faults().gap(FIGHT, say) } else { cx.faults().breach(FIGHT, say) }
    }

    /// Moves the combat on to the step at which these groups strike.
    fn enter_step(&self, cx: &mut Cx, unit: UnitId, shots: &[Shot], same_step: bool) -> Flow {
        let steps: SmallVec<[Option<i32>; 4]> =
            shots.iter().map(|shot| self.slowed(cx, unit, shot.stats.initiative)).collect();
        let first = cx.faults().require(
            steps.first().copied().flatten(),
            FIGHT,
            say!("{} has no I or IM that can be read", unit),
        )?;
        if steps.iter().any(|&step| step != Some(first)) {
            cx.faults().hint("give each Initiative step a `fight` line of its own");
            return Err(cx.faults().need(
                Lack::Fact,
                FIGHT,
                say!("these groups of {} strike at different steps", unit),
            ));
        }
        let struck_at = cx.get(self[unit].turn.struck_at);
        if struck_at > 0 && same_step != (struck_at == first + 1) {
            return Err(cx.impossible());
        }
        let combat = self.combat(cx, unit);
        let reached =
            combat.iter().map(|&it| cx.get(self[it].turn.step)).filter(|&it| it > 0).min();
        if let Some(reached) = reached.filter(|&reached| first + 1 > reached) {
            let say = say!(
                "{} strikes at Initiative {}, but the combat has reached {}",
                unit,
                first,
                reached - 1
            );
            // A status that was shaken off unlogged would have made the earlier blows quicker.
            if reached - 1 == 1 {
                cx.faults().gap(FIGHT, say)
            } else {
                cx.faults().breach(FIGHT, say)
            }?;
        }
        cx.working().step(FIGHT, say!("{} strikes at Initiative {}", unit, first));
        for &member in &combat {
            cx.reset(self[member].turn.step, first + 1);
            // Piling in moves models by amounts that nobody writes down.
            self.take_off_the_table(cx, member);
        }
        for shot in shots {
            if cx.get(self[shot.target].turn.struck_at) != first + 1
                && self.band_size(cx, shot.target) == 0
            {
                self.out_of_step(cx, shot.target, say!("{} has been destroyed", shot.target))?;
                return Err(cx.halt());
            }
            for member in self.band(cx, shot.target) {
                if cx.get(self[member].turn.struck_at) != first + 1 {
                    cx.copy(cx.wounds(member), self[member].standing);
                    cx.reset(self[member].turn.struck_at, first + 1);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn settle_fight(&self, cx: &mut Cx, fight: &Fight) {
        for unit in self.victims(cx, fight.targets().chain([fight.unit])) {
            let is_own = cx.muster[unit].player == cx.muster[fight.unit].player;
            // The sources don't say whether a loss to a unit's own weapon scores for the enemy.
            if cx.has_changed(cx.wounds(unit).whole()) && (!is_own || cx.forks().option(2) == 0) {
                let mut slain = 0;
                for model in (0..cx.muster[unit].size()).map(|index| ModelId { unit, index }) {
                    if cx.wounds_of(model) == 0 && cx.before(cx.wounds(unit).cell(model.index)) > 0
                    {
                        slain += self.model(cx, model).weight();
                    }
                }
                let host = self.host_before(cx, unit);
                cx.add(self[host].turn.slain, slain);
            }
            let statuses = self[unit].statuses;
            if statuses.iter().any(|&status| cx.has_changed(status))
                && statuses.iter().all(|&status| cx.before(status) == 0)
            {
                let step = cx.get(self[unit].turn.struck_at);
                cx.reset(self[unit].turn.shaken_at, step);
            }
            self.settle_losses(cx, unit, Some(fight.unit).filter(|_| !is_own));
        }
    }
}

/// Models of different kinds share a strike group when only their number of Attacks differs.
fn pool_alike(muster: &Muster, shots: Shots) -> Shots {
    let mut pooled = Shots::new();
    let kind = |it: &Shot| {
        (it.section, it.profile, it.target, it.skill, Stats { firepower: None, ..it.stats })
    };
    let total = |it: &Shot| {
        it.stats.firepower.filter(|it| it.dice == 0).map(|each| each.plus.saturating_mul(it.count))
    };
    for shot in shots {
        let alike = {
            let of = |shot: &Shot| muster[shot.unit].groups[shot.group.unwrap_or(0)].kind;
            pooled.iter_mut().find(|other| {
                kind(other) == kind(&shot) && muster.attack_alike(shot.unit, of(other), of(&shot))
            })
        };
        match alike.and_then(|other| Some((total(other)?.saturating_add(total(&shot)?), other))) {
            Some((attacks, other)) => {
                (other.count, other.firers) = (1, other.firers | shot.firers);
                other.bearers += shot.bearers;
                other.stats.firepower = Some(Amount::fixed(attacks));
            }
            None => pooled.push(shot),
        }
    }
    pooled
}

#[cfg(test)]
#[path = "fight_tests.rs"]
mod tests;
