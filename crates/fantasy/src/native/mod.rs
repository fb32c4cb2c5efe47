//! The special rules that need code. Procedures reach them through steps named for a point in play.

mod animosity;
mod artillery;
pub mod breath_weapon;
pub mod frontage;
mod last_blows;
pub mod necromancy;
mod one_use;

use provost_engine::{Cx, Held, Muster, Rules, UnitId};

use crate::Fantasy;
use crate::scene::Scene;
use crate::vocabulary::Native;

pub fn on_line<'m>(
    muster: &'m Muster,
    line: &'m Rules,
    wanted: Native,
) -> impl Iterator<Item = Held> {
    muster.natives_on(line).filter(move |native| native.0 == wanted.id()).map(|native| native.1)
}

/// The first such rule on the lines of a unit, its models and its player.
fn on_unit(muster: &Muster, unit: UnitId, wanted: Native) -> Option<Held> {
    let kinds = muster[unit].groups.iter().map(|group| &muster[group.kind].rules);
    let mut lines = kinds.chain([&muster[unit].rules, &muster[muster[unit].player].rules]);
    lines.find_map(|line| on_line(muster, line, wanted).next())
}

pub fn has_animosity(muster: &Muster, unit: UnitId) -> bool {
    on_unit(muster, unit, Native::Animosity).is_some()
}

/// The rules on a weapon's line that settle what kind of weapon it is.
pub struct OfWeapon {
    pub breath: Option<Held>,
    pub one_use: Option<Held>,
    pub is_artillery: bool,
}

impl OfWeapon {
    pub fn read(muster: &Muster, line: &Rules) -> OfWeapon {
        OfWeapon {
            breath: on_line(muster, line, Native::Breath).next(),
            one_use: on_line(muster, line, Native::OneUse).next(),
            is_artillery: on_line(muster, line, Native::Template).next().is_some(),
        }
    }
}

impl Fantasy {
    /// The party's rule for which the game has this code.
    fn native(&self, cx: &mut Cx, scene: &Scene, wanted: Native) -> Option<Held> {
        let mut natives = cx.rules().natives(&scene.situation()).into_iter();
        natives.find(|native| native.0 == wanted.id()).map(|native| native.1)
    }
}
