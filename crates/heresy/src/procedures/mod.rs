//! The core rules as procedures, and which of them plays each action.

pub mod aftermath;
mod allocation;
mod batches;
mod blows;
mod challenge;
pub mod charge;
mod charge_move;
mod charge_steps;
pub mod checks;
mod combat;
mod damage_table;
mod declare;
pub mod deeds;
pub mod extras;
mod face_off;
mod fall_back;
mod fight;
mod firers;

mod gambits;
mod ground;
mod group_end;
mod harm;
mod hazards;
pub mod hits;
pub mod joining;
pub mod markers;
pub mod measure;
mod misfire;
pub mod mission;
pub mod morale;
mod movement;
#[cfg(test)]
mod position_tests;
pub mod rally;
pub mod reactions;
mod recovery;
pub mod reserves;
pub mod resolution;
mod saves;
pub mod scene;
mod scoring;
mod secondaries;
mod shooting;
mod sidesteps;
mod sighting;
mod split_fire;
mod strike;
mod strikers;
mod transports;
mod travel;
pub mod turn;
pub mod uses;
mod wounds;

use provost_engine::{Cell, Cx, Flow, UnitId};

use crate::action::{Action, Gait};
use crate::status::Status;
use crate::vocabulary::Value;
use crate::{Heresy, native};

impl Heresy {
    pub(crate) fn play_action(&self, cx: &mut Cx, action: &Action) -> Flow {
        self.declare_uses(cx, action)?;
        match *action {
            Action::Use(user, target) => self.use_alone(cx, user, target),
            Action::Hold(unit) => self.hold(cx, unit),
            Action::Move(gait, unit, inches) => match gait {
                Gait::Move | Gait::Rush => self.advance(cx, unit, inches, gait == Gait::Rush),
                Gait::FallBack => self.fall_back(cx, unit, inches),
                Gait::Disembark => self.disembark(cx, unit, inches),
                Gait::Reposition => self.reposition(cx, unit, inches),
                Gait::Evade => self.evade(cx, unit, inches),
                Gait::Disengage => self.disengage(cx, unit, inches),
                Gait::Consolidate => self.consolidate(cx, unit, inches),
            },
            Action::Reserves(unit) => self.call_reserve(cx, unit),
            Action::Arrive(unit, inches) => self.arrive(cx, unit, inches),
            Action::Embark(unit, transport) => self.embark(cx, unit, transport),
            Action::Join(leader, host) => self.join(cx, leader, host),
            Action::Leave(leader) => self.leave(cx, leader),
            Action::Drive(vehicle, unit) => self.drive_through(cx, vehicle, unit),
            Action::Shoot(ref attack) => self.shoot(cx, attack),
            Action::Misfire(unit, ref weapon) => self.misfire(cx, unit, weapon.as_ref()),
            Action::Explode(unit) => self.explode(cx, unit),
            Action::Check(unit, status) => self.check(cx, unit, status),
            Action::Rally(unit, status) => self.rally(cx, unit, status),
            Action::DeathOrGlory(ref hero, vehicle) => self.death_or_glory(cx, hero, vehicle),
            Action::Nullify(unit) => self.nullify(cx, unit),
            Action::Charge(unit, target) => self.charge(cx, unit, target),
            Action::Challenge(model, foe, is_reaction) => {
                self.challenge(cx, model, foe, is_reaction)
            }
            Action::FaceOff(ref duellists) => self.face_off(cx, duellists),
            Action::Strike(model, foe) => self.strike(cx, model, foe),
            Action::Fight(ref fight) => self.fight(cx, fight),
            Action::Resolve(unit) => self.resolve(cx, unit),
            Action::Pursue(unit, target) => self.pursue(cx, unit, target),
            Action::Objective(marker) => self.score_objective(cx, marker),
            Action::Vanguard(unit, marker) => self.score_vanguard(cx, unit, marker),
            Action::Victory => self.score_secondaries(cx),
            Action::Seize(player) => self.seize(cx, player),
        }
    }

    pub(crate) fn settle_action(&self, cx: &mut Cx, action: &Action) {
        match *action {
            Action::Shoot(ref attack) => match self.duel_of_a_shot(cx, attack) {
                Some([model, foe]) => self.settle_strike(cx, model, foe),
                None => self.settle_attack(cx, attack),
            },

            Action::Strike(model, foe) => self.settle_strike(cx, model, foe),
            Action::Fight(ref fight) => self.settle_fight(cx, fight),
            // The battle is over, so what a rule destroys then neither explodes nor spills passengers.
            Action::Victory => {}
            _ => {
                match *action {
                    Action::Check(unit, status) => self.settle_check(cx, unit, status),
                    Action::Charge(unit, target) => self.settle_charge(cx, unit, target),
                    _ => {}
                }
                for unit in self.victims(cx, self.hurt_by(cx, action).into_iter()) {
                    self.settle_losses(cx, unit, None);
                }
            }
        }
    }

    /// The units that an action other than an attack can hurt.
    fn hurt_by(&self, cx: &Cx, action: &Action) -> Vec<UnitId> {
        match *action {
            Action::Move(gait, unit, _)
                if gait == Gait::FallBack || cx.facts().mentions(&crate::keys::TERRAIN) =>
            {
                vec![unit]
            }
            Action::Move(_, unit, _) | Action::Pursue(unit, _)
                if self.rules_make_ground_dangerous =>
            {
                vec![unit]
            }
            Action::Misfire(unit, _) | Action::Drive(_, unit) => vec![unit],
            Action::DeathOrGlory(ref hero, vehicle) => vec![hero.model.unit, vehicle],
            Action::Explode(_) => hazards::caught(cx).collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn writes_of(&self, cx: &Cx, action: &Action) -> Vec<Cell> {
        let mut cells = self.writes_of_procedures(cx, action);
        cells.extend(self.writes_of_a_kill(cx, action, &cells));
        if let Action::Move(_, unit, _)
        | Action::Arrive(unit, _)
        | Action::Charge(unit, _)
        | Action::Pursue(unit, _) = *action
        {
            for member in self.possible_victims(cx, [unit].into_iter()) {
                cells.extend(cx.placed_cell(member));
                // A unit that lost its coherency is said to be Suppressed.
                let suppressed = self[member].statuses[Status::Suppressed as usize];
                cells.extend(cx.is_claimed(suppressed, 1).then_some(suppressed));
            }
        }
        cells
    }

    /// What [`Heresy::note_kill`] can change, given the action's other writes.
    fn writes_of_a_kill(&self, cx: &Cx, action: &Action, others: &[Cell]) -> Vec<Cell> {
        let may_die = |&unit: &UnitId| {
            others.contains(&cx.wounds(unit).whole()) && !cx.claims_survivors_of(unit)
        };
        let losers: Vec<_> =
            cx.muster.units().filter(may_die).map(|it| cx.muster[it].player).collect();
        if !self.mission.is_named() || losers.is_empty() {
            return Vec::new();
        }
        let killer = match *action {
            Action::Shoot(ref attack) => Some(attack.unit),
            Action::Fight(ref fight) => Some(fight.unit),
            Action::Strike(model, _) => Some(model.unit),
            _ => None,
        };
        let band = killer.into_iter().flat_map(|unit| cx.companions(unit)).chain(killer);
        let strikers = cx
            .muster
            .players()
            .filter(|&player| cx.peek_round() <= 1 && losers.iter().any(|&loser| loser != player));
        let first_strikes = strikers.map(|player| self.mission.first_strike[player.index()]);
        let kills = |unit: UnitId| {
            let discounts = self.counts_discounts(cx).then_some(self[unit].turn.discounts);
            discounts.into_iter().chain([self[unit].turn.broke])
        };
        band.flat_map(kills).chain(first_strikes).collect()
    }

    fn writes_of_procedures(&self, cx: &Cx, action: &Action) -> Vec<Cell> {
        let statuses = |unit: UnitId, status: Status| -> Vec<Cell> {
            let of = |it: UnitId| {
                if status == Status::Routed {
                    self[it].statuses.to_vec()
                } else {
                    vec![self[it].statuses[status as usize]]
                }
            };
            self.possible_victims(cx, [unit].into_iter()).into_iter().flat_map(of).collect()
        };
        let hits = |units: Vec<UnitId>| -> Vec<Cell> {
            self.possible_victims(cx, units.into_iter())
                .into_iter()
                .flat_map(|unit| self.writes_of_hits(cx, unit))
                .collect()
        };
        match *action {
            Action::Shoot(ref attack) => self.writes_of_attack(cx, attack),
            Action::Check(unit, status) | Action::Rally(unit, status) => statuses(unit, status),
            Action::Move(Gait::FallBack, unit, _) => {
                [hits(vec![unit]), statuses(unit, Status::Routed)].concat()
            }
            Action::Reserves(unit) => vec![self[unit].turn.called],
            Action::Charge(unit, target) | Action::Pursue(unit, target) => {
                let (own, stun) = (&self[unit], Status::Stunned as usize);
                let mut cells = vec![own.turn.impetus, own.checks[stun]];
                cells.extend(hits(self.hurt_by(cx, action)));
                // Either may be named by a leader who has joined it.
                let host = |unit: UnitId| {
                    self[unit].joined.and_then(|cell| UnitId::from_stored(cx.peek(cell)))
                };
                for one in [unit].into_iter().chain(host(unit)) {
                    for other in [target].into_iter().chain(host(target)) {
                        cells.push(self[one].engaged.cell(other.index()));
                        cells.push(self[other].engaged.cell(one.index()));
                    }
                }
                cells
            }
            Action::FaceOff(ref duellists) => {
                let turns = duellists.iter().map(|it| &self[it.model.unit].turn);
                turns.flat_map(|it| [it.to_strike, it.advantage, it.cheered]).collect()
            }
            Action::Strike(model, foe) => [
                hits(match cx.muster.could_change(Value::SpillsWounds) {
                    true => self.possible_opponents(cx, model.unit).chain([foe.unit]).collect(),
                    false => vec![foe.unit],
                }),
                vec![self[model.unit].turn.dealt, self[foe.unit].turn.poised],
                native::writes_of_attacker(self, cx, model.unit, true),
            ]
            .concat(),
            Action::Fight(ref fight) => {
                let tallies = fight
                    .targets()
                    .flat_map(|it| self[it].withered.into_iter().chain([self[it].turn.slain]));
                let perils = native::writes_of_attacker(self, cx, fight.unit, true);
                hits(fight.targets().collect()).into_iter().chain(tallies).chain(perils).collect()
            }
            Action::Resolve(unit) => {
                let units = self.possible_combat(cx, unit);
                units
                    .flat_map(|it| {
                        statuses(it, Status::Routed).into_iter().chain([self[it].turn.outcome])
                    })
                    .collect()
            }
            Action::Objective(_) | Action::Vanguard(..) | Action::Victory => {
                let scores = cx.muster.players().map(|player| cx.score(player));
                scores.chain(self.mission.spent_by(action)).collect()
            }
            Action::Seize(_) => vec![self.mission.first],
            _ => hits(self.hurt_by(cx, action)),
        }
    }
}
