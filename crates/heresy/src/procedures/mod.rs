//! The core rules as procedures, and which of them plays each action.

mod allocation;
mod damage_table;
mod declare;
mod firers;
pub mod hits;
pub mod markers;
mod misfire;
pub mod morale;
mod movement;
pub mod reactions;
mod saves;
pub mod scene;
mod shooting;
mod turn;
mod wounds;

use provost_engine::{Cell, Cx, Flow};

use crate::Heresy;
use crate::action::{Action, Occasion};

impl Heresy {
    pub(crate) fn play_action(&self, cx: &mut Cx, action: &Action) -> Flow {
        match action {
            Action::Hold(unit) => self.hold(cx, *unit),
            Action::Move(unit, inches) => self.advance(cx, *unit, *inches, false),
            Action::Rush(unit, inches) => self.advance(cx, *unit, *inches, true),
            Action::FallBack(unit, inches) => self.fall_back(cx, *unit, *inches),
            Action::Arrive(unit) => self.arrive(cx, *unit),
            Action::Shoot(attack) => self.shoot(cx, attack),
            Action::Misfire(unit, weapon) => self.misfire(cx, *unit, weapon.as_ref()),
            Action::Check(unit, status) => self.check(cx, *unit, *status),
            Action::Rally(unit, status) => self.rally(cx, *unit, *status),
        }
    }

    pub(crate) fn settle_action(&self, cx: &mut Cx, action: &Action) {
        match action {
            Action::Shoot(attack) if attack.occasion == Occasion::Shooting => {
                self.settle_attack(cx, attack)
            }
            Action::Check(unit, status) => self.settle_check(cx, *unit, *status),
            _ => {}
        }
    }

    pub(crate) fn reach_of(&self, cx: &Cx, action: &Action) -> Vec<Cell> {
        match action {
            Action::Hold(_) | Action::Move(..) | Action::Rush(..) | Action::Arrive(_) => Vec::new(),
            Action::Shoot(attack) => self.reach_of_attack(cx, attack),
            Action::FallBack(unit, _) | Action::Misfire(unit, _) => self.reach_of_hits(cx, *unit),
            Action::Check(unit, crate::status::Status::Routed) => self[*unit].statuses.to_vec(),
            Action::Check(unit, status) | Action::Rally(unit, status) => {
                vec![self[*unit].statuses[*status as usize]]
            }
        }
    }
}
