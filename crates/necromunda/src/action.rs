//! Necromunda's actions, as read from the log.

use provost_engine::WeaponName;

use crate::prelude::*;
use crate::procedures::activation::Cost;
use crate::procedures::fight::Bout;
use crate::procedures::movement::Gait;
use crate::procedures::shoot::Volley;

pub enum Action {
    Round(i32),
    Group(UnitId, Vec<UnitId>),
    Activate(UnitId),
    Move(UnitId, Gait, Option<Inches>),
    Aim(UnitId),
    Stand(UnitId),
    Operate(UnitId, Cost),
    Reload(UnitId, WeaponName),
    Shoot(Volley),
    Charge(UnitId, Vec<UnitId>),
    Fight(Bout),
    Coup(UnitId, UnitId),
    Fall(UnitId, Inches),
    Nerve(UnitId),
    /// With whether the player chose to fail.
    Bottle(PlayerId, bool),
    Flee(UnitId),
    Recover(UnitId),
    Rally(UnitId),
    /// The End phase's roll for each cloud.
    Clouds,
    /// A roll that a fighter's rule calls for as the End phase starts.
    Upkeep(UnitId),
    /// A rule that a fighter uses, and on whom.
    Use(UnitId, Option<UnitId>),
    /// An attack whose weapon isn't named, once for each that it could be.
    AnyOf(Vec<Action>),
}
