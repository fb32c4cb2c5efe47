//! The rulebook's procedures, a file each.

mod abilities;
pub mod allocation;
pub mod arms;
mod attacks;
pub mod band;
mod break_test;
mod challenge;
pub mod charge;
mod combat_result;
pub mod compulsion;
pub mod contact;
pub mod damage;
mod distances;
mod fight;
mod flight;
pub mod formation;
mod impact;
pub mod initiative;
mod joining;
pub mod leadership;
pub mod movement;
mod nearby;
mod panic;
pub mod pools;
pub mod presence;
pub mod pursuit;
mod reactions;
mod reform;
mod saves;
mod settle;
pub mod shooting;
pub mod sighting;
pub mod turn;
pub mod unlogged;
mod volley;
mod writes;

use provost_engine::{Cx, Flow, Lack, say};

use crate::Fantasy;
use crate::action::Action;
use crate::core_rules::MAGIC;
use crate::native::breath_weapon;
use turn::Phase;

impl Fantasy {
    pub(crate) fn play_action(&self, cx: &mut Cx, action: &Action) -> Flow {
        if self.joiners.is_empty() {
            return self.play_as_hosts(cx, action);
        }
        let action = self.among_bands(cx, action);
        self.play_as_hosts(cx, &action)?;
        self.joiners.iter().for_each(|&character| self.as_players_say(cx, character));
        Ok(())
    }

    fn play_as_hosts(&self, cx: &mut Cx, action: &Action) -> Flow {
        if cx.names_a_use() {
            self.declare_uses(cx, action)?;
        }
        match *action {
            Action::Deploy(unit) => self.deploy(cx, unit),
            Action::Arrive(unit, inches) => self.arrive(cx, unit, inches),
            Action::Move(unit, inches) => self.advance(cx, unit, inches),
            Action::March(unit, inches) => self.march(cx, unit, inches),
            Action::Reform(unit) => self.reform(cx, unit),
            Action::Join(character, unit) => self.join(cx, character, unit),
            Action::Leave(character) => self.leave(cx, character),
            Action::Charge(unit, target) => self.charge(cx, unit, target),
            Action::Shoot(ref attack) => self.shoot(cx, attack),
            Action::Fight(ref attack) => self.fight(cx, attack),
            Action::Breathe(ref attack) => breath_weapon::breathe(self, cx, attack),
            Action::Stomp(ref attack) => self.stomp(cx, attack),
            Action::Impact(ref attack) => self.impact(cx, attack),
            Action::Challenge { model, target, rival } => self.challenge(cx, model, target, rival),
            Action::Resolve(unit) => self.resolve(cx, unit),
            Action::Break(unit) => self.break_test(cx, unit),
            Action::Panic(unit) => self.panic_test(cx, unit),
            Action::Morale(unit)
                if turn::in_combat_phase(cx) && !cx.is(self[unit].turn.owes_panic) =>
            {
                self.break_test(cx, unit)
            }
            Action::Morale(unit) => self.panic_test(cx, unit),
            Action::Stupidity(unit) => self.check_stupidity(cx, unit),
            Action::Animosity(unit) => self.check_animosity(cx, unit),
            Action::Rage(unit) => self.check_rage(cx, unit),
            Action::Pursue(unit, quarry) => self.pursue(cx, unit, quarry),
            Action::Restrain(unit) => self.restrain(cx, unit),
            Action::Flee(unit) => self.keep_fleeing(cx, unit),
            Action::Rally(unit) => self.rally(cx, unit),
            Action::Use(..) => cx.declared(),
            Action::Cast(_) => {
                if cx.turns().phase() < Phase::Magic as usize {
                    self.enter(cx, Phase::Magic)?;
                }
                cx.consulted(MAGIC);
                cx.declared()?;
                Err(cx.faults().need(
                    Lack::Procedure,
                    MAGIC,
                    say!("magic isn't checked, so its claims are applied as given"),
                ))
            }
        }
    }
}
