//! Who can use a rule in an action, and at what moment each of them stands.

use provost_engine::terms::Moments;
use provost_engine::{Cx, Flow, Lack, Party, Situation, UnitId, say};
use smallvec::{SmallVec, smallvec};

use super::turn::Phase;
use crate::Heresy;
use crate::action::{Action, Fighter, Gait, Occasion};
use crate::core_rules::{GAMBITS, REACTIONS};
use crate::vocabulary::{Moment, Use, Value};
use crate::witness::Context;

/// A party and the one that it is dealing with.
type User = (Party, Option<Party>);

fn pair(one: Party, other: Party) -> SmallVec<[User; 4]> {
    smallvec![(one, Some(other)), (other, Some(one))]
}

/// The moments of a unit's own turn, each with the first of its sub-phases.
pub const OWN_PHASES: [(Moment, Phase); 5] = [
    (Moment::StartPhase, Phase::Start),
    (Moment::MovementPhase, Phase::Reserves),
    (Moment::ShootingPhase, Phase::Attack),
    (Moment::AssaultPhase, Phase::Charge),
    (Moment::EndPhase, Phase::Statuses),
];

/// The phase that play has to have reached, for a use that is only for phases of its unit's turn.
fn first_phase(moments: Moments) -> Option<Phase> {
    let mut phases = OWN_PHASES.into_iter().filter(|phase| moments.has(phase.0));
    let is_only_for_them = phases.clone().count() == moments.each().count();
    phases.next().filter(|_| is_only_for_them).map(|phase| phase.1)
}

impl Heresy {
    pub(super) fn declare_uses(&self, cx: &mut Cx, action: &Action) -> Flow {
        if let Action::FaceOff(duellists) = action {
            self.end_gambits(cx, duellists)?;
        }
        if !cx.names_a_use() {
            return Ok(());
        }
        if let Action::Use(user, _) = action {
            self.stop_at_a_second_naming(cx, user.unit)?;
        }
        let (mut users, phase, mut context) =
            (self.users(cx, action), self.phase_of(cx, action), self.context());
        self.add_onlookers(cx, &mut users);
        let users: SmallVec<[User; 4]> = users
            .into_iter()
            .map(|user| self.in_its_window(cx, user, matches!(action, Action::Use(..))))
            .collect();
        // What lasts for the phase has to start in the action's own.
        if let Some(phase) = phase.filter(|&phase| phase as usize > cx.turns().phase()) {
            self.advance_to(cx, phase)?;
        }
        match *action {
            Action::Shoot(ref attack) => context.occasion = Some(attack.occasion),
            Action::Check(_, status) | Action::Rally(_, status) => {
                context = Context { status: Some(status), nerve: Some(status.nerve()), ..context }
            }
            _ => {}
        }
        context.names_a_reaction = cx.uses_named(Use::Reaction).next().is_some();
        let users: SmallVec<[Situation; 4]> =
            users.iter().map(|&(own, other)| context.of(own).against(other)).collect();
        cx.rules().declare_uses(&users, &mut |cx, done| self.perform(cx, done))?;
        if !matches!(action, Action::Use(..)) {
            users.iter().for_each(|user| self.note_a_named_reaction(cx, user));
        }
        let is_picking = |user: &Situation| cx.is_using(Use::Gambit, user.own.unit);
        if !matches!(action, Action::FaceOff(_)) && users.iter().any(is_picking) {
            cx.faults().gap(GAMBITS, say!("a gambit is picked in a face-off"))?;
        }
        Ok(())
    }

    fn note_a_named_reaction(&self, cx: &mut Cx, user: &Situation) {
        let named = cx.uses_named(Use::Reaction).next();
        if let Some(((rule, _), enemy)) = named.zip(user.other)
            && cx.is_using(Use::Reaction, user.own.unit)
        {
            let [own, enemy] = [user.own.unit, enemy.unit].map(|unit| self.host(cx, unit));
            cx.reset(self[own].turn.answer, rule.stored());
            cx.reset(self[own].turn.answer_to, enemy.stored());
        }
    }

    /// A `use` line for the reaction that was named under the action that it answers is the rest of
    /// that one use. Which of its effects are still to come isn't kept.
    fn stop_at_a_second_naming(&self, cx: &mut Cx, unit: UnitId) -> Flow {
        let Some((rule, _)) = cx.uses_named(Use::Reaction).next() else { return Ok(()) };
        let turn = &self[self.host(cx, unit)].turn;
        if cx.get(turn.answer) != rule.stored() || cx.get(turn.answer_to) != cx.get(self.provoker) {
            return Ok(());
        }
        cx.reset(turn.answer, 0);
        cx.declared()?;
        cx.faults().hint("move this line's dice and outcome up to its `using:`, and delete it");
        let why = say!("{} is named above too, and is taken as one use", rule.printed);
        Err(cx.faults().need(Lack::Fact, REACTIONS, why))
    }

    /// Adds the friends of the acting unit that the action names as users, with it as their target.
    fn add_onlookers(&self, cx: &mut Cx, users: &mut SmallVec<[User; 4]>) {
        let Some(&(Party { unit: actor, .. }, _)) = users.first() else { return };
        let named = Use::ALL.into_iter().flat_map(|kind| cx.uses_named(kind));
        for unit in named.filter_map(|named| named.1).collect::<SmallVec<[UnitId; 2]>>() {
            let band = self.band(cx, unit);
            if cx.muster[unit].player == cx.muster[actor].player
                && users.iter().all(|user| user.0.unit != unit && !band.contains(&user.0.unit))
            {
                users.push((Party::unit(unit), Some(Party::unit(actor))));
            }
        }
    }

    /// The phase that an action of the Active player's moves play on to.
    fn phase_of(&self, cx: &mut Cx, action: &Action) -> Option<Phase> {
        let (unit, phase) = match *action {
            Action::Move(Gait::Move | Gait::Rush, unit, _) => (unit, Phase::Move),
            Action::Shoot(ref attack) if attack.occasion == Occasion::Shooting => {
                (attack.unit, Phase::Attack)
            }
            Action::Charge(unit, _) => (unit, Phase::Charge),
            Action::Use(user, _) => {
                let named = Use::ALL.into_iter().flat_map(|kind| cx.uses_named(kind));
                (
                    user.unit,
                    named
                        .filter_map(|rule| first_phase(cx.moments_of_use(rule.0)))
                        .max_by_key(|&phase| phase as usize)?,
                )
            }
            Action::Fight(_) | Action::FaceOff(_) | Action::Strike(..) | Action::Resolve(_) => {
                return Some(Phase::Charge);
            }
            _ => return None,
        };
        cx.turns().active().is_none_or(|active| active == cx.muster[unit].player).then_some(phase)
    }

    fn users(&self, cx: &mut Cx, action: &Action) -> SmallVec<[User; 4]> {
        let muster = cx.muster;
        let unit = |unit: UnitId, moment: Moment| Party::unit(unit).when(moment);
        let alone = |party: Party| smallvec![(party, None)];
        let duellist = |cx: &mut Cx, fighter: &Fighter| {
            let named = fighter.weapon.as_ref().map(|name| name.profiles[0]);
            let weapon = named.or_else(|| self.unnamed_weapon(cx, fighter, true));
            Party::model(muster, fighter.model).with(weapon).when(Moment::Duelling)
        };
        match *action {
            Action::Use(user, target) => smallvec![(user, target)],
            Action::Shoot(ref attack) => {
                let [own, theirs] = attack.occasion.moments();
                let (own, theirs) = (Party::unit(attack.unit).during(own), |target: UnitId| {
                    Party::unit(target).during(theirs)
                });
                let others = attack
                    .targets()
                    .filter(|&target| target != attack.target)
                    .map(|target| (theirs(target), Some(own)));
                pair(own, theirs(attack.target)).into_iter().chain(others).collect()
            }
            Action::Fight(ref fight) => {
                let [own, theirs] = Occasion::Melee.moments();
                pair(Party::unit(fight.unit).during(own), Party::unit(fight.target).during(theirs))
            }
            Action::Strike(model, foe) => {
                let [own, theirs] = Occasion::Challenge.moments();
                pair(
                    Party::model(muster, model).during(own),
                    Party::model(muster, foe).during(theirs),
                )
            }
            Action::FaceOff([ref one, ref other]) => pair(duellist(cx, one), duellist(cx, other)),
            Action::Challenge(model, foe, _) => {
                let [model, foe] =
                    [model, foe].map(|model| Party::model(muster, model).when(Moment::Challenging));
                pair(model, foe)
            }
            Action::Charge(charger, target) => {
                pair(unit(charger, Moment::Charging), unit(target, Moment::Charged))
            }
            Action::Pursue(pursuer, target) => {
                pair(unit(pursuer, Moment::Pursuing), unit(target, Moment::Pursued))
            }
            Action::Drive(vehicle, target) => {
                pair(unit(vehicle, Moment::Driving), unit(target, Moment::Attacked))
            }
            Action::Embark(own, transport) => {
                pair(unit(own, Moment::Embarking), unit(transport, Moment::Carrying))
            }
            Action::Join(leader, host) => {
                pair(unit(leader, Moment::Joining), unit(host, Moment::Joined))
            }
            Action::Move(gait, own, _) => alone(Party::unit(own).during(gait.moments())),
            Action::Reserves(own) => alone(unit(own, Moment::Arriving)),
            Action::Arrive(own, _) => alone(unit(own, Moment::Arriving).when(Moment::Moving)),
            Action::Check(own, _) | Action::Nullify(own) => alone(unit(own, Moment::Checking)),
            Action::Rally(own, _) => alone(unit(own, Moment::Checking).when(Moment::Rallying)),
            Action::Misfire(own, _) | Action::Explode(own) => alone(unit(own, Moment::Attacked)),
            Action::DeathOrGlory(ref hero, vehicle) => {
                let [own, theirs] = Occasion::DeathOrGlory.moments();
                pair(
                    Party::model(muster, hero.model).during(own),
                    Party::unit(vehicle).during(theirs),
                )
            }
            Action::Resolve(own) => {
                let combat = self.combat(cx, own);
                let enemy = |of: UnitId| {
                    combat.iter().find(|&&other| muster[other].player != muster[of].player)
                };
                let user = |&own: &UnitId| {
                    (
                        unit(own, Moment::Resolving).when(Moment::Checking),
                        enemy(own).map(|&enemy| Party::unit(enemy)),
                    )
                };
                combat.iter().map(user).collect()
            }
            Action::Hold(own) | Action::Leave(own) => alone(Party::unit(own)),
            Action::Vanguard(own, _) => alone(unit(own, Moment::Scoring)),
            Action::Objective(_) | Action::Victory => {
                muster.units().map(|own| (unit(own, Moment::Scoring), None)).collect()
            }
            Action::Seize(_) => SmallVec::new(),
        }
    }

    /// Adds the moments that come of whose turn it is, and of what the enemy has just done.
    fn in_its_window(&self, cx: &mut Cx, (own, other): User, is_alone: bool) -> User {
        let (phase, player) = (cx.turns().phase(), cx.muster[own.unit].player);
        let until = |last: Phase| phase <= last as usize;
        let mut moments = Moments::NONE;
        if cx.turns().active().is_none_or(|active| active == player) {
            moments = moments
                .and_if(until(Phase::Start), Moment::StartPhase)
                .and_if(until(Phase::Rout), Moment::MovementPhase)
                .and_if(until(Phase::Morale), Moment::ShootingPhase)
                .and_if(until(Phase::Resolution), Moment::AssaultPhase)
                .and(Moment::EndPhase);
        }
        let turn = &self[own.unit].turn;
        let was_shot = is_alone
            && (cx.is(turn.attacked_by)
                || cx.is(turn.charging)
                || cx.is(turn.shot)
                || cx.is(turn.arrived));
        let is_spared = phase == Phase::Charge as usize
            && UnitId::from_stored(cx.get(turn.attacked_by))
                .is_some_and(|enemy| self.has_fallen_short(cx, enemy));
        let moments = moments.and_if(was_shot, Moment::JustShot).and_if(is_spared, Moment::Spared);
        let provoker = UnitId::from_stored(cx.get(self.provoker))
            .filter(|&enemy| cx.muster[enemy].player != player);
        let Some(enemy) = provoker else { return (own.during(moments), other) };
        // What one enemy has done is no cause to act against another.
        if let Some(named) = other.filter(|named| cx.muster[named.unit].player != player)
            && self.host_before(cx, named.unit) != self.host_before(cx, enemy)
        {
            return (own.during(moments), other);
        }
        let is_target = cx.get(self[own.unit].turn.attacked_by) == enemy.stored();
        let is_shooting = phase == Phase::Attack as usize;
        let is_charging = phase == Phase::Charge as usize && !self.has_fallen_short(cx, enemy);
        let moments = moments
            .and_if(until(Phase::Rout), Moment::EnemyMoved)
            .and_if(until(Phase::Move) && cx.is(self[enemy].turn.arrived), Moment::EnemyArrived)
            .and_if(is_shooting && is_target, Moment::Shot)
            .and_if(is_shooting && !is_target, Moment::FriendShot)
            .and_if(is_charging && is_target, Moment::Charged)
            .and_if(
                is_charging && is_target && self.has_overrun(cx, enemy, own.unit),
                Moment::Overrun,
            )
            .and_if(is_charging && !is_target, Moment::FriendCharged);
        (own.during(moments), other.or(Some(Party::unit(enemy))))
    }

    /// A rule that answers a charge is used before the roll, unless its line says otherwise.
    fn fault_a_late_use(&self, cx: &mut Cx) -> Flow {
        let comes_first = |moments: Moments| {
            (moments.has(Moment::Charged) || moments.has(Moment::FriendCharged))
                && !moments.has(Moment::Overrun)
        };
        let mut named = Use::ALL.into_iter().flat_map(|kind| cx.uses_named(kind));
        let rule = named.find(|named| comes_first(cx.moments_of_use(named.0)));
        drop(named);
        let Some((rule, _)) = rule else { return Ok(()) };
        match UnitId::from_stored(cx.get(self.provoker)) {
            Some(charger) => self.fault_a_late_reaction(cx, charger, rule.id),
            None => Ok(()),
        }
    }

    /// An action that is nothing but the use of a rule, which has been declared by now.
    pub(super) fn use_alone(&self, cx: &mut Cx, user: Party, target: Option<Party>) -> Flow {
        // The refusal is the one mistake, so the dice and the outcome under it are no second.
        let is_named = Use::ALL.into_iter().any(|kind| cx.uses_named(kind).next().is_some());
        if is_named && !Use::ALL.into_iter().any(|kind| cx.is_using(kind, user.unit)) {
            cx.declared()?;
            return Err(cx.halt());
        }
        if let Some(target) = target.filter(|_| cx.is_using(Use::Power, user.unit)) {
            self.forbid(cx, Value::BeCursed, target, Some(user), "be the target of a power")?;
            if cx.muster[target.unit].player != cx.muster[user.unit].player {
                cx.reset(self.cursed, target.unit.stored());
            }
        }
        if let Some(charger) = UnitId::from_stored(cx.get(self[user.unit].turn.attacked_by)) {
            self.fault_a_skipped_step(
                cx,
                user.when(Moment::Charged),
                Party::unit(charger),
                charger,
            )?;
        }
        self.fault_a_late_use(cx)?;
        self.waive_needless_checks(cx, user.unit);
        if cx.alive_before(user.unit) == 0
            && !cx.is(self[user.unit].turn.attacked_by)
            && !cx.is(self[user.unit].turn.struck_at)
        {
            cx.faults().breach(REACTIONS, say!("{} has been destroyed", user.unit))?;
        }
        cx.declared()
    }
}

#[cfg(test)]
#[path = "use_tests.rs"]
mod tests;
