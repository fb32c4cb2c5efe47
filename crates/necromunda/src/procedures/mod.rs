//! The core rules, a procedure a file.

pub mod activation;
pub mod ammo;
pub mod attack_dice;
pub mod bottle;
pub mod charge;
pub mod coup;
pub mod falling;
pub mod fight;
pub mod hits;
pub mod injury;
pub mod movement;
pub mod nerve;
pub mod paths;
pub mod recovery;
pub mod round;
pub mod saves;
pub mod shoot;
pub mod stray;
pub mod targeting;
pub mod wounding;

use crate::prelude::*;

pub const CORE: &[&Rule<Hook>] = &[
    &round::PRIORITY,
    &round::END_PHASE,
    &activation::RULE,
    &activation::ACTIONS,
    &movement::RULE,
    &targeting::RULE,
    &shoot::RULE,
    &shoot::TWIN_PISTOLS,
    &stray::RULE,
    &ammo::RULE,
    &hits::PINNING,
    &wounding::RULE,
    &saves::RULE,
    &injury::RULE,
    &falling::RULE,
    &charge::RULE,
    &fight::RULE,
    &fight::REACTIONS,
    &coup::RULE,
    &nerve::RULE,
    &bottle::RULE,
    &recovery::RULE,
    &nerve::RALLY,
];
