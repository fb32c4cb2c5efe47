//! Steps 1 to 4 of an attack: its targets, its fire groups and their profiles.

use provost_engine::{Bearing, Cx, Flow, ModelId, Scope, UnitId, WeaponName, say};
use smallvec::SmallVec;

use super::firers::{Firer, Picker};
use super::scene::{Progress, Scene, Shot};
use crate::Heresy;
use crate::action::{Attack, FireLine, Occasion};
use crate::core_rules::{HIT_TEST, REACTIONS, SHOOTING, WEAPONS};
use crate::hook::{Change, Held, Hook, Request};
use crate::keys::{RANGE, SIGHT};
use crate::model::Is;
use crate::squad::moved;
use crate::status::Status;
use crate::weapon::Range;

pub type Shots = SmallVec<[Shot; 2]>;

/// The most Strength that a vehicle's weapon can have and be Defensive without a mount that is.
const DEFENSIVE_STRENGTH: i32 = 6;

impl Heresy {
    pub(crate) fn declare(
        &self,
        cx: &mut Cx,
        attack: &Attack,
        progress: &mut Progress,
    ) -> Flow<Shots> {
        let implied =
            if attack.lines.is_empty() { Some(self.only_weapon(cx, attack)?) } else { None };
        let lines: &[FireLine] = implied.as_ref().map_or(&attack.lines, std::slice::from_ref);
        for &weapon in lines.iter().flat_map(|line| &line.weapon.profiles) {
            cx.involve(Scope::Weapon(weapon), Bearing::SHOOTING);
        }
        let splits = lines.iter().any(|line| line.target != lines[0].target);
        if splits
            && (attack.occasion != Occasion::Shooting || !self.any(cx, attack.unit, Is::VEHICLE))
        {
            cx.breach(SHOOTING.id, say!("{} can shoot at only one unit", attack.unit))?;
        }
        for (index, line) in lines.iter().enumerate() {
            if lines[..index].iter().all(|earlier| earlier.target != line.target) {
                self.check_target(cx, attack, line.target)?;
            }
        }
        let standing = self.firing_models(cx, attack);
        let mut picker =
            Picker { game: self, unit: attack.unit, standing, picked: SmallVec::new() };
        for (index, line) in lines.iter().enumerate() {
            if self[line.weapon.profiles[0]].is_melee {
                let say = say!("{} is a melee weapon", line.weapon.profiles[0]);
                cx.breach_at(line.weapon.place, WEAPONS.id, say)?;
                return Err(cx.halt());
            }
            picker.pick(cx, index, line)?;
        }
        picker.commit(cx);
        let mut shots = Shots::new();
        for shot in self.fire_groups(cx, attack.unit, lines, &picker.picked) {
            cx.enter(shot.section);
            let (occasion, victim) = (attack.occasion, shot.target);
            let mut scene = Scene { game: self, cx, occasion, shot, victim, progress };
            scene.check_own_rules()?;
            scene.apply_profile_rules();
            scene.check_reach()?;
            scene.check_aim(splits)?;
            shots.push(scene.shot);
        }
        Ok(shots)
    }

    /// With no weapon named, a unit that has only one fires that.
    fn only_weapon(&self, cx: &mut Cx, attack: &Attack) -> Flow<FireLine> {
        let profiles = cx.muster[attack.unit].carried().flat_map(|it| &cx.muster[it].profiles);
        let mut ranged = profiles.copied().filter(|&weapon| !self[weapon].is_melee);
        let Some(first) = ranged.next().filter(|&first| ranged.all(|other| other == first)) else {
            self.check_target(cx, attack, attack.target)?;
            cx.hint("add `with WEAPON`, or a `fire:` line for each weapon");
            return Err(cx.need(WEAPONS.id, say!("the log doesn't say what {} fired", attack.unit)));
        };
        let weapon =
            WeaponName { profiles: SmallVec::from_elem(first, 1), carried: true, place: cx.here() };
        Ok(FireLine { section: 0, count: None, weapon, target: attack.target })
    }

    fn check_target(&self, cx: &mut Cx, attack: &Attack, target: UnitId) -> Flow {
        if cx.muster[target].player == cx.muster[attack.unit].player {
            cx.foul(SHOOTING.id, say!("{} and {} are on the same side", attack.unit, target))?;
        }
        self.on_the_table(cx, target, SHOOTING.id)?;
        if attack.occasion == Occasion::Shooting {
            if let Some(other) = self.locked_with(cx, target) {
                cx.gap(
                    SHOOTING.id,
                    say!("{} is in combat with {} and can't be shot at", target, other),
                )?;
            }
            cx.copy(cx.wounds(target), self[target].standing);
            cx.reset(self[target].turn.attacked_by, attack.unit.stored());
            cx.reset(self[target].turn.just_gained, 0);
        }
        Ok(())
    }

    /// One group for each line, profile, Ballistic Skill and set of bearers' rules.
    fn fire_groups(
        &self,
        cx: &mut Cx,
        unit: UnitId,
        lines: &[FireLine],
        firers: &[Firer],
    ) -> Shots {
        let mut shots = Shots::new();
        let mut keys: SmallVec<[(usize, &[Held]); 2]> = SmallVec::new();
        for firer in firers {
            let (line, model) = (&lines[firer.line], ModelId { unit, index: firer.model });
            let (weapon, own) = (&self[firer.weapon], self.rules_of(cx, model));
            let skill = self.model(cx, model).ballistic_skill;
            let bit = 1 << cx.muster[unit].models[firer.model].min(30);
            let fits = |shot: &Shot, &(at, rules): &(usize, &[Held])| {
                let no_test = weapon.stats.range == Some(Range::Template)
                    && skill > Some(0)
                    && shot.skill > Some(0);
                let other = &self[shot.weapon];
                at == firer.line
                    && (shot.skill == skill || no_test)
                    && (shot.weapon == firer.weapon
                        || other.stats == weapon.stats
                            && other.stats.strength <= Some(DEFENSIVE_STRENGTH))
                    && (std::ptr::eq(rules, own) || attacking(rules).eq(attacking(own)))
            };
            if let Some((shot, _)) = shots.iter_mut().zip(&keys).find(|(shot, key)| fits(shot, key))
            {
                (shot.count, shot.firers) = (shot.count + firer.count, shot.firers | bit);
                continue;
            }
            keys.push((firer.line, own));
            shots.push(Shot {
                section: line.section,
                unit,
                target: line.target,
                weapon: firer.weapon,
                count: firer.count,
                firers: bit,
                skill,
                stats: weapon.stats,
                rules: weapon
                    .rules
                    .iter()
                    .chain(own.iter().filter(|it| bears_on_attacks(it)))
                    .copied()
                    .collect(),
                snap: None,
                out_of_sight: false,
            });
        }
        // The groups of one line are rolled in the attacker's order.
        for index in 0..shots.len() {
            let rest =
                shots[index..].iter().take_while(|it| it.section == shots[index].section).count();
            let next = index + cx.option(rest);
            shots.swap(index, next);
        }
        shots
    }
}

fn bears_on_attacks(held: &Held) -> bool {
    held.hooks.iter().any(|hook| {
        !matches!(
            hook,
            Hook::Mitigate(_)
                | Hook::Damage(_)
                | Hook::Nerve(_)
                | Hook::Repair(_)
                | Hook::EarlyRally(_)
                | Hook::Targeted(_)
        )
    })
}

fn attacking(rules: &[Held]) -> impl Iterator<Item = (&str, i32)> {
    rules.iter().filter(|held| bears_on_attacks(held)).map(|held| (held.id, held.x))
}

impl Scene<'_, '_> {
    fn check_own_rules(&mut self) -> Flow {
        for index in 0..self.shot.rules.len() {
            let held = self.shot.rules[index];
            for hook in held.hooks {
                if let Hook::Declare(run) = hook {
                    run(&held, self)?;
                }
            }
        }
        Ok(())
    }

    /// Grants rules, and then changes characteristics: doublings come before additions.
    pub(super) fn apply_profile_rules(&mut self) {
        for (held, (rule, x)) in
            self.effects(|hook| if let Hook::Grant(run) = hook { Some(*run) } else { None })
        {
            let Some(granted) = self.game.granted(rule.id, x) else {
                self.cx.unchecked(
                    held.id,
                    say!("{} grants a rule that this log's ruleset lacks", held.printed),
                );
                continue;
            };
            self.cx.fired(
                held.id,
                say!("{} gives {} {}", held.printed, self.shot.weapon, granted.printed),
            );
            self.shot.rules.push(granted);
        }
        let mut changes =
            self.effects(|hook| if let Hook::Profile(run) = hook { Some(*run) } else { None });
        // Two variants of one rule never add up; the owner keeps either.
        while let Some(twin) = (0..changes.len()).find_map(|one| {
            (one + 1..changes.len())
                .find(|&other| changes[one].0.id == changes[other].0.id)
                .map(|other| (other, one))
        }) {
            let keeps_first = changes[twin.0].1 == changes[twin.1].1 || self.cx.option(2) == 0;
            changes.remove(if keeps_first { twin.0 } else { twin.1 });
        }
        changes.sort_by_key(|(_, change)| matches!(change, Change::PlusOne(_)));
        for (held, change) in changes {
            let (verb, stats) = match change {
                Change::Double(stats) => ("doubles", stats),
                Change::PlusOne(stats) => ("improves", stats),
            };
            match change {
                Change::Double(_) => self.shot.stats.double(stats),
                Change::PlusOne(_) => self.shot.stats.improve(stats),
            }
            let names = ["Range", "Firepower", "Strength", "AP", "Damage"];
            for (_, name) in (0..).zip(names).filter(|(bit, _)| stats >> bit & 1 == 1) {
                self.cx.fired(
                    held.id,
                    say!("{} {} the {} of {}", held.printed, verb, name, self.shot.weapon),
                );
            }
        }
    }

    /// Step 2, and the range of step 3.
    fn check_reach(&mut self) -> Flow {
        let Shot { unit, target, weapon, .. } = self.shot;
        match self.cx.number(self.ask(&SIGHT, SHOOTING.id)) {
            None => self.cx.trust(),
            Some(0) if self.occasion.is_reaction() => {
                self.cx.breach(
                    REACTIONS.id,
                    say!("{} can't see {}, and a reaction needs sight", unit, target),
                )?;
                self.shot.out_of_sight = true;
            }
            Some(0)
                if self.permit(Request::OutOfSight, "fire at a unit out of sight").is_none() =>
            {
                self.cx.breach(
                    SHOOTING.id,
                    say!("{} can't be fired at {}, which is out of sight", weapon, target),
                )?;
            }
            Some(sight) => self.shot.out_of_sight = sight == 0,
        }
        let Some((range, place)) = self.cx.length(self.ask(&RANGE, SHOOTING.id)) else {
            self.cx.trust();
            return Ok(());
        };
        match self.shot.stats.range {
            Some(Range::Between(least, most)) if !(least..=most).contains(&range.rounded_up()) => {
                let say = match range.rounded_up() > most {
                    true => say!("{} reaches {}\", and {} is {} away", weapon, most, target, range),
                    false => say!(
                        "{} needs at least {}\", and {} is {} away",
                        weapon,
                        least,
                        target,
                        range
                    ),
                };
                self.cx.breach_at(place, SHOOTING.id, say)?;
            }
            Some(_) => {}
            None => self.cx.unchecked(SHOOTING.id, say!("{} has no R that can be read", weapon)),
        }
        Ok(())
    }

    /// Whether the weapon may be fired at all, and whether as Snap Shots.
    fn check_aim(&mut self, splits: bool) -> Flow {
        let (game, Shot { unit, weapon, .. }) = (self.game, &self.shot);
        let (unit, weapon) = (*unit, *weapon);
        if self.shot.skill == Some(0) {
            self.cx.breach(HIT_TEST.id, say!("a model with BS 0 can't shoot"))?;
            return Err(self.cx.halt());
        }
        let is_battle_weapon = !game[weapon].is_defensive
            && self.shot.stats.strength > Some(DEFENSIVE_STRENGTH)
            && game.any(self.cx, unit, Is::VEHICLE);
        if is_battle_weapon
            && self.occasion.is_reaction()
            && self
                .permit(Request::BattleWeapon(self.occasion), "a Battle weapon to react")
                .is_none()
        {
            self.cx.hint(
                "give a sponson or pintle weapon the item `Mount (Sponson)` or `Mount (Pintle)`",
            );
            self.cx.breach(
                REACTIONS.id,
                say!("a vehicle reacts only with Defensive weapons, and {} isn't one", weapon),
            )?;
        }
        self.shot.snap = if self.attacker_has(Status::Suppressed) {
            Some("the unit is suppressed")
        } else if self.attacker_has(Status::Routed) {
            Some("the unit is routed")
        } else if self.occasion == Occasion::Shooting
            && self.cx.get(game[unit].turn.moved) == moved::RUSHED
        {
            // One that may not shoot at all is faulted for that alone.
            game.all(self.cx, unit, Is::LIGHT.or(Is::RAPID)).then_some("the unit rushed")
        } else if splits
            && is_battle_weapon
            && !game.all(self.cx, unit, Is::STABLE.or(Is::SUPER_HEAVY))
        {
            Some("the vehicle splits its fire")
        } else {
            None
        };
        if self.target_is(Is::FLYER) {
            let has_status = Status::ALL.into_iter().any(|status| self.attacker_has(status));
            if self.permit(Request::AimAtFlyer { has_status }, "aimed fire at a flyer").is_none() {
                self.shot.snap = self.shot.snap.or(Some("the target is a flyer"));
            }
        } else if self.occasion == Occasion::Intercept {
            self.shot.snap = Some("it is an Intercept");
        }
        Ok(())
    }
}
