//! Fantasy's actions, as read from the log.

use provost_engine::{Inches, ModelId, UnitId, WeaponId};
use smallvec::smallvec;

use crate::procedures::contact::Units;

#[derive(Clone)]
pub enum Action {
    Deploy(UnitId),
    Move(UnitId, Option<Inches>),
    March(UnitId, Option<Inches>),
    Reform(UnitId),
    /// A character, and the unit that it joins.
    Join(UnitId, UnitId),
    Leave(UnitId),
    Charge(UnitId, UnitId),
    Shoot(Attack),
    Fight(Attack),
    Breathe(Attack),
    Stomp(Attack),
    Impact(Attack),
    /// With no rival, it is refused.
    Challenge {
        model: ModelId,
        target: UnitId,
        rival: Option<ModelId>,
    },
    Arrive(UnitId, Option<Inches>),
    /// An ability that is an action of its own, and its target.
    Use(UnitId, Option<UnitId>),
    Stupidity(UnitId),
    Animosity(UnitId),
    Rage(UnitId),
    Resolve(UnitId),
    Break(UnitId),
    Panic(UnitId),
    /// Whichever of those two tests is due.
    Morale(UnitId),
    /// With no quarry, an overrun.
    Pursue(UnitId, Option<UnitId>),
    Restrain(UnitId),
    Flee(UnitId),
    Rally(UnitId),
    /// The units that the spell is cast at.
    Cast(Vec<UnitId>),
}

#[derive(Clone, Copy)]
pub struct Attack {
    pub unit: UnitId,
    /// The one model that attacks, if it is named or alone.
    pub model: Option<ModelId>,
    pub target: UnitId,
    /// The model that is picked out of a larger unit.
    pub victim: Option<ModelId>,
    pub weapon: Option<WeaponId>,
    /// How many models shoot, if the log says.
    pub count: Option<i32>,
    pub is_reaction: bool,
}

impl Action {
    /// The units that its line names.
    pub fn units(&self) -> Units {
        let mut all = match *self {
            Action::Deploy(own)
            | Action::Move(own, _)
            | Action::March(own, _)
            | Action::Join(own, _)
            | Action::Leave(own)
            | Action::Charge(own, _)
            | Action::Use(own, _) => smallvec![own],
            Action::Challenge { model, .. } => smallvec![model.unit],
            _ => Units::new(),
        };
        self.of_hosts(|unit| {
            all.push(unit);
            unit
        });
        all
    }

    /// The same action with each character's host in its place, but for one that goes its own way.
    pub fn of_hosts(&self, mut host: impl FnMut(UnitId) -> UnitId) -> Action {
        let mut action = self.clone();
        match &mut action {
            Action::Deploy(_)
            | Action::Move(..)
            | Action::March(..)
            | Action::Leave(_)
            | Action::Cast(_) => {}
            Action::Shoot(attack) | Action::Fight(attack) => {
                let alone = ModelId { unit: attack.target, index: 0 };
                (attack.unit, attack.target) = (host(attack.unit), host(attack.target));
                attack.victim = attack.victim.or((attack.target != alone.unit).then_some(alone));
            }
            Action::Breathe(attack) | Action::Stomp(attack) | Action::Impact(attack) => {
                (attack.unit, attack.target) = (host(attack.unit), host(attack.target));
            }
            Action::Pursue(unit, quarry) => (*unit, *quarry) = (host(*unit), quarry.map(&mut host)),
            Action::Use(_, target) => *target = target.map(host),

            Action::Join(_, unit)
            | Action::Charge(_, unit)
            | Action::Challenge { target: unit, .. }
            | Action::Reform(unit)
            | Action::Arrive(unit, _)
            | Action::Stupidity(unit)
            | Action::Animosity(unit)
            | Action::Rage(unit)
            | Action::Resolve(unit)
            | Action::Break(unit)
            | Action::Panic(unit)
            | Action::Morale(unit)
            | Action::Restrain(unit)
            | Action::Flee(unit)
            | Action::Rally(unit) => *unit = host(*unit),
        }
        action
    }
}
