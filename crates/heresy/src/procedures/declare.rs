//! Steps 1 to 4 of an attack: its targets, its fire groups and their profiles.

use provost_engine::{
    Cx, Flow, KindId, Lack, ModelId, Party, RuleId, UnitId, WeaponId, WeaponName, say,
};
use smallvec::SmallVec;

use super::firers::{Firer, Picker};
use super::reserves::{STRAFING, STRIKE};
use super::scene::{Progress, Scene, Shot};
use crate::action::{Attack, FireLine, Occasion};
use crate::core_rules::{FLYERS, HIT_TEST, REACTIONS, SHOOTING, VOLLEYS, WEAPONS};
use crate::keys::{HIT, RANGE, SIGHT};
use crate::model::Is;
use crate::status::Status;
use crate::vocabulary::{Moment, Quantity, Value};
use crate::weapon::{Amount, DEFENSIVE_STRENGTH, Range};
use crate::{Heresy, native};

pub type Shots = SmallVec<[Shot; 2]>;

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
        let splits = lines.iter().any(|line| line.target != lines[0].target);
        let splits = splits && !self.is_free_to_split(cx, attack.unit);
        if splits && !self.splits_as_a_vehicle(cx, attack) {
            cx.faults().breach(SHOOTING, say!("{} can shoot at only one unit", attack.unit))?;
        }
        for (index, line) in lines.iter().enumerate() {
            if lines[..index].iter().all(|earlier| earlier.target != line.target) {
                self.check_target(cx, attack, line.target)?;
            }
        }
        let splits = splits || self.may_be_part_of_a_split(cx, attack, lines);
        let standing = self.firing_models(cx, attack);
        let mut picker = Picker {
            game: self,
            unit: attack.unit,
            occasion: attack.occasion,
            standing,
            picked: SmallVec::new(),
        };
        for (index, line) in lines.iter().enumerate() {
            if self[line.weapon.profiles[0]].is_melee {
                let say = say!("{} is a melee weapon", line.weapon.profiles[0]);
                cx.faults().breach_at(line.weapon.place, WEAPONS, say)?;
                return Err(cx.halt());
            }
            picker.pick(cx, index, line)?;
        }
        picker.commit(cx);
        let (mut shots, mut greedy) =
            (Shots::new(), SmallVec::<[(Option<WeaponId>, i32); 1]>::new());
        let weapons_fired =
            picker.picked.iter().map(|firer| firer.count).fold(0, i32::saturating_add);
        for shot in self.fire_groups(cx, attack.unit, lines, &picker.picked) {
            let wielders =
                cx.muster.could_read(Quantity::Firers).then(|| picker.wielders(cx, shot.profile));
            let shot = Shot { weapons_fired, wielders, ..shot };
            cx.enter(shot.section);
            let (occasion, victim) = (attack.occasion, shot.target);
            let mut scene = Scene { game: self, cx, occasion, shot, victim, progress };
            scene.check_own_rules()?;
            scene.apply_profile_rules();
            scene.check_reach()?;
            scene.check_aim(splits)?;
            greedy.extend(
                scene.overruled(Value::HurriesOthers, false).map(|_| (shot.profile, shot.firers)),
            );
            shots.push(scene.shot);
        }
        let is_starved = |shot: &&mut Shot| {
            greedy
                .iter()
                .any(|&(weapon, firers)| weapon != shot.profile && firers & shot.firers != 0)
        };
        for shot in shots.iter_mut().filter(is_starved) {
            shot.snap = shot.snap.or(Some("another weapon takes the power"));
        }
        Ok(shots)
    }

    /// With no weapon named, a unit fires the only one that it has, or any that fits one pool.
    fn only_weapon(&self, cx: &mut Cx, attack: &Attack) -> Flow<FireLine> {
        let profiles = cx.muster[attack.unit].carried().flat_map(|it| &cx.muster[it].profiles);
        let mut ranged: SmallVec<[WeaponId; 4]> =
            profiles.copied().filter(|&weapon| !self[weapon].is_melee).collect();
        ranged.sort_by_cached_key(|&weapon| {
            (std::cmp::Reverse(self.bearers(cx, attack.unit, weapon)), weapon)
        });
        ranged.dedup();
        let is_one_group = cx.facts().pools_left(HIT.by(WEAPONS)) == 1;
        if ranged.len() > 1 && is_one_group {
            cx.forks().guess_the_weapon();
            ranged = SmallVec::from_elem(ranged[cx.forks().option(ranged.len())], 1);
        }
        let [first] = ranged[..] else {
            self.check_target(cx, attack, attack.target)?;
            cx.faults().hint("add `with WEAPON`, or a `fire:` line for each weapon");
            return Err(cx.faults().need(
                Lack::Fact,
                WEAPONS,
                say!("the log doesn't say what {} fired", attack.unit),
            ));
        };
        let weapon =
            WeaponName { profiles: SmallVec::from_elem(first, 1), carried: true, place: cx.here() };
        Ok(FireLine { section: 0, count: None, weapon, target: attack.target })
    }

    fn check_target(&self, cx: &mut Cx, attack: &Attack, target: UnitId) -> Flow {
        let context = self.context();
        if cx.muster[target].player == cx.muster[attack.unit].player
            && cx
                .rules()
                .given(
                    Value::ShootFriends,
                    &context.unit(attack.unit, Moment::Shooting).against(Party::unit(target)),
                )
                .is_none()
        {
            cx.faults()
                .foul(SHOOTING, say!("{} and {} are on the same side", attack.unit, target))?;
        }
        self.suppose_joined(cx, target);
        self.exposed(cx, target, SHOOTING)?;
        let [own, theirs] = attack.occasion.moments();
        self.forbid(
            cx,
            Value::BeShot,
            Party::unit(target).during(theirs),
            Some(Party::unit(attack.unit).during(own)),
            "be shot at",
        )?;
        if attack.occasion == Occasion::Shooting {
            if let Some(other) = self.locked_with(cx, target) {
                cx.faults().gap(
                    SHOOTING,
                    say!("{} is in combat with {} and can't be shot at", target, other),
                )?;
            }
            let attacker = self.host(cx, attack.unit).stored();
            // A joined model's shots are part of its unit's attack, whichever is logged first.
            let goes_on = cx.get(self[target].turn.attacked_by) == attacker
                && self.band(cx, attack.unit).len() > 1;
            for member in self.band(cx, target).into_iter().filter(|_| !goes_on) {
                cx.copy(cx.wounds(member), self[member].standing);
                cx.reset(self[member].turn.attacked_by, attacker);
                cx.reset(self[member].turn.just_gained, 0);
            }
        } else if (attack.occasion.is_volley() || attack.occasion == Occasion::Overwatch)
            && [Quantity::ModelsJustLost, Quantity::WoundsJustLost]
                .into_iter()
                .any(|lost| cx.muster.could_read(lost))
        {
            self.band(cx, target)
                .into_iter()
                .for_each(|member| cx.copy(cx.wounds(member), self[member].standing));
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
        let mut keys: SmallVec<[(usize, KindId); 2]> = SmallVec::new();
        // Like firers, one after another, go to the same group.
        let like = |it: &Firer| (it.line, it.weapon, cx.muster[unit].models[it.model]);
        for run in firers.chunk_by(|one, other| like(one) == like(other)) {
            let firer = Firer { count: run.iter().map(|it| it.count).sum(), ..run[0] };
            let (line, model) = (&lines[firer.line], ModelId { unit, index: firer.model });
            let (weapon, own) = (&self[firer.weapon], cx.muster.kind_of(model));
            let skill = self.model(cx, model).ballistic_skill;
            let bit = 1 << cx.muster[unit].models[firer.model].min(30);
            let fits = |shot: &Shot, &(at, kind): &(usize, KindId)| {
                let no_test = weapon.stats.range == Some(Range::Template)
                    && skill > Some(0)
                    && shot.skill > Some(0);
                let other = shot.profile.map_or(weapon, |profile| &self[profile]);
                at == firer.line
                    && (shot.skill == skill || no_test)
                    && (shot.profile == Some(firer.weapon)
                        || other.stats == weapon.stats
                            && other.stats.strength <= Some(DEFENSIVE_STRENGTH))
                    && cx.muster.attack_alike(unit, kind, own)
            };
            if let Some((shot, _)) = shots.iter_mut().zip(&keys).find(|(shot, key)| fits(shot, key))
            {
                (shot.count, shot.firers) = (shot.count + firer.count, shot.firers | bit);
                shot.bearers = shot.count;
                continue;
            }
            keys.push((firer.line, own));
            shots.push(Shot {
                section: line.section,
                profile: Some(firer.weapon),
                count: firer.count,
                firers: bit,
                skill,
                bearers: firer.count,
                group: Some(cx.muster[unit].models[firer.model]),
                ..Shot::plain(firer.weapon, unit, line.target, weapon.stats)
            });
        }
        put_in_order(cx, &mut shots);
        shots
    }
}

/// The groups of one line are rolled in the attacker's order.
pub(super) fn put_in_order(cx: &mut Cx, shots: &mut [Shot]) {
    for index in 0..shots.len() {
        let section = shots[index].section;
        let rest = shots[index..].iter().take_while(|shot| shot.section == section).count();
        shots.swap(index, index + cx.forks().option(rest));
    }
}

/// Whether a line's groups have one `hit:` line for all their dice.
pub(super) fn are_written_as_one(cx: &mut Cx, groups: &[Shot]) -> bool {
    let [first, _, ..] = groups else { return false };
    cx.enter(first.section);
    let dice =
        |shot: &Shot| shot.count.saturating_mul(shot.stats.firepower.map_or(0, |each| each.plus));
    cx.facts().pool_size(HIT.by(SHOOTING))
        == Some(groups.iter().map(dice).fold(0, i32::saturating_add))
}

/// Dice of two groups that were written as one pool can't be told apart.
pub(super) fn check_pooled_groups(
    cx: &mut Cx,
    shots: &[Shot],
    rule: RuleId,
    kind: &'static str,
) -> Flow {
    for groups in shots.chunk_by(|one, other| one.section == other.section) {
        if are_written_as_one(cx, groups) {
            cx.faults().hint("give each its own `hit:`, `wound:` and `save:` lines");
            let why = say!(
                "these {} are {} {} groups, written as one",
                groups[0].weapon,
                groups.len() as i32,
                kind
            );
            return Err(cx.faults().need(Lack::Fact, rule, why));
        }
    }
    Ok(())
}

impl Scene<'_, '_> {
    /// Faults a group that its rules forbid, and lets them answer to its being declared.
    pub(super) fn check_own_rules(&mut self) -> Flow {
        if let Some(by) = self.overruled(Value::UseWeapon, true) {
            self.cx.faults().breach(
                by.id,
                say!("{} doesn't allow this attack with {}", by.printed, self.shot.weapon),
            )?;
        }
        native::declare(self)?;
        let context = self.context();
        let aim = self.aim(&context);
        self.happen(Moment::BeforeAttacking, &aim)
    }

    /// Settles what has to be known of a fire group before its dice.
    pub(super) fn apply_profile_rules(&mut self) {
        let Shot { stats, skill, .. } = self.shot;
        if let Some(Range::Between(least, most)) = stats.range {
            self.shot.stats.range = Some(Range::Between(least, self.value(Value::Range, most)));
        }
        self.shot.skill = skill.map(|skill| self.value(Value::BallisticSkill, skill));
        self.settle_attacks(Value::Firepower);
    }

    /// Attacks that are rolled for are changed once they have been.
    pub(super) fn settle_attacks(&mut self, value: Value) {
        if let Some(fixed) = self.shot.stats.firepower.filter(|amount| amount.dice == 0) {
            self.shot.stats.firepower = Some(Amount::fixed(self.value(value, fixed.plus)));
        }
    }

    /// Step 2, and the range of step 3.
    fn check_reach(&mut self) -> Flow {
        let Shot { unit, target, weapon, .. } = self.shot;
        let stated = self.cx.facts().number(self.ask(&SIGHT, SHOOTING));
        if stated == Some(0) && self.game.is_surely_seen(self.cx, unit, target) {
            self.cx
                .faults()
                .breach(SHOOTING, say!("the positions give {} a clear line to {}", unit, target))?;
        }
        let is_hidden =
            !self.occasion.answers_fire() && self.game.is_surely_hidden(self.cx, unit, target);
        if stated == Some(1) && is_hidden {
            self.cx
                .faults()
                .breach(SHOOTING, say!("the terrain hides {} from {}", target, unit))?;
        }
        match stated.or(is_hidden.then_some(0)) {
            None => native::sight_unstated(self),
            Some(0) if self.occasion.is_reaction() => {
                self.cx.faults().breach(
                    REACTIONS,
                    say!("{} can't see {}, and a reaction needs sight", unit, target),
                )?;
                self.shot.out_of_sight = true;
            }
            Some(0) if self.overruled(Value::FireOutOfSight, false).is_none() => {
                self.cx.faults().breach(
                    SHOOTING,
                    say!("{} can't be fired at {}, which is out of sight", weapon, target),
                )?;
            }
            Some(sight) => self.shot.out_of_sight = sight == 0,
        }
        self.check_declared_range()?;
        self.check_arc()?;
        let Some(range) = self.range() else {
            self.cx.forks().trust();
            return Ok(());
        };
        let place =
            self.cx.facts().length(self.ask(&RANGE, SHOOTING)).map_or(self.cx.here(), |it| it.1);
        match self.shot.stats.range {
            Some(Range::Between(_, most)) if range.is_over(self.cx, most) => {
                let say =
                    say!("{} reaches {}\", and {} is {} away", weapon, most, target, range.inches);
                self.cx.faults().breach_at(place, SHOOTING, say)?;
            }
            Some(Range::Between(least @ 1.., _)) if !range.is_over(self.cx, least - 1) => {
                let say = say!(
                    "{} needs at least {}\", and {} is {} away",
                    weapon,
                    least,
                    target,
                    range.inches
                );
                self.cx.faults().breach_at(place, SHOOTING, say)?;
            }
            Some(_) => {}
            None => self.cx.faults().unchecked(
                Lack::Characteristic,
                SHOOTING,
                say!("{} has no R that can be read", weapon),
            ),
        }
        Ok(())
    }

    fn check_trait(&mut self) -> Flow {
        let Some(weapon) = self.shot.profile.filter(|_| self.occasion.is_volley()) else {
            return Ok(());
        };
        let is_assault = self.game[weapon].is_assault;
        match is_assault {
            None => self.cx.forks().trust(),
            Some(usual) if usual == self.overruled(Value::FireInVolley, usual).is_some() => {
                self.cx.faults().breach(
                    VOLLEYS,
                    say!("a volley takes Assault weapons, and {} isn't one", weapon),
                )?;
            }
            Some(_) => {}
        }
        Ok(())
    }

    /// What a flyer may fire depends on what it came to do.
    fn check_assignment(&mut self, is_battle_weapon: bool) -> Flow {
        let Some(weapon) =
            self.shot.profile.filter(|_| self.game.any(self.cx, self.shot.unit, Is::FLYER))
        else {
            return Ok(());
        };
        let profile = &self.cx.muster[weapon].profile;
        let says = |mark: &str, word: &str| {
            profile.mark(mark).is_some_and(|all| all.iter().any(|it| it.contains(word)))
        };
        match self.cx.get(self.game[self.shot.unit].turn.assignment) {
            0 | STRAFING => {}
            STRIKE if says("Traits", "guided missile") => {}
            STRIKE if says("Mount", "centreline") => {
                self.shot.snap = Some("it is a Centreline weapon on a Strike")
            }
            STRIKE if profile.mark("Mount").is_none() => {
                self.cx.faults().unchecked(
                    Lack::Characteristic,
                    FLYERS,
                    say!("what a Strike may fire hangs on {}'s mount", weapon),
                );
            }
            STRIKE => self.cx.faults().breach(
                FLYERS,
                say!("a Strike fires only Centreline weapons and guided missiles"),
            )?,
            _ if is_battle_weapon => self
                .cx
                .faults()
                .breach(FLYERS, say!("a Drop or Extraction fires only Defensive weapons"))?,
            _ => {}
        }
        Ok(())
    }

    /// Whether the weapon may be fired at all, and whether as Snap Shots.
    fn check_aim(&mut self, splits: bool) -> Flow {
        let (game, Shot { unit, weapon, .. }) = (self.game, &self.shot);
        let (unit, weapon) = (*unit, *weapon);
        if self.shot.skill == Some(0) {
            self.cx.faults().breach(HIT_TEST, say!("a model with BS 0 can't shoot"))?;
            return Err(self.cx.halt());
        }
        let is_battle_weapon =
            !self.shot.profile.is_some_and(|profile| game[profile].is_defensive)
                && game.any(self.cx, unit, Is::VEHICLE)
                && self.shot.stats.strength.is_some_and(|printed| {
                    self.value(Value::Strength, printed) > DEFENSIVE_STRENGTH
                });
        if is_battle_weapon
            && self.occasion.is_reaction()
            && self.overruled(Value::ReactWithWeapon, false).is_none()
        {
            self.cx.faults().hint(
                "give a sponson or pintle weapon the item `Mount (Sponson)` or `Mount (Pintle)`",
            );
            self.cx.faults().breach(
                REACTIONS,
                say!("a vehicle reacts only with Defensive weapons, and {} isn't one", weapon),
            )?;
        }
        self.check_trait()?;
        self.shot.snap = if self.occasion.is_volley() {
            Some("it is a volley")
        } else if self.attacker_has(Status::Suppressed) {
            Some("the unit is suppressed")
        } else if self.attacker_has(Status::Routed) {
            Some("the unit is routed")
        } else if self.occasion == Occasion::Shooting && game.has_rushed(self.cx, unit) {
            // One that may not shoot at all is faulted for that alone.
            game.may_rush_and_shoot(self.cx, unit).then_some("the unit rushed")
        } else if splits
            && is_battle_weapon
            && !game.all(self.cx, unit, Is::STABLE.or(Is::SUPER_HEAVY))
        {
            Some("the vehicle splits its fire")
        } else {
            None
        };
        self.check_assignment(is_battle_weapon)?;
        if self.occasion == Occasion::Intercept && !self.target_is(Is::FLYER) {
            self.shot.snap = Some("it is an Intercept");
        }
        if self.overruled(Value::SnapShots, self.shot.snap.is_some()).is_some() {
            let aims = self.overruled(Value::AlwaysAims, false).is_some();
            self.shot.snap = self.shot.snap.xor(Some("a rule says so")).filter(|_| !aims);
        }
        if self.target_is(Is::FLYER) && self.cx.get(game[self.victim].turn.assignment) == STRAFING {
            self.step(
                FLYERS,
                say!("{} is on a Strafing Run, so it is shot at as any unit is", self.victim),
            );
        } else if self.target_is(Is::FLYER) && self.overruled(Value::AimAtFlyers, false).is_none() {
            self.shot.snap = self.shot.snap.or(Some("the target is a flyer"));
        }
        Ok(())
    }
}
