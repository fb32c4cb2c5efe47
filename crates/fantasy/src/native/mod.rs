//! The special rules that need code. Procedures reach them through steps named for a point in play.

mod animosity;
mod artillery;
pub mod breath_weapon;
pub mod frontage;
mod last_blows;
mod one_use;

use provost_engine::{Cx, Held, Muster, Rules};

use crate::Fantasy;
use crate::scene::Scene;
use crate::vocabulary::Native;

fn on_line(muster: &Muster, line: &Rules, wanted: Native) -> Option<Held> {
    muster.natives_on(line).find(|native| native.0 == wanted.id()).map(|native| native.1)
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
            breath: on_line(muster, line, Native::Breath),
            one_use: on_line(muster, line, Native::OneUse),
            is_artillery: on_line(muster, line, Native::Template).is_some(),
        }
    }
}

impl Fantasy {
    /// The party's rule for which the game has this code.
    fn native(&self, cx: &mut Cx, scene: &Scene, wanted: Native) -> Option<Held> {
        let mut natives = cx.rules().natives(&scene.situation()).into_iter();
        natives.find(|native| native.0 == wanted.id()).map(|native| native.1)
    }

    /// As [`Fantasy::native`], for a rule that then has its say.
    fn played(&self, cx: &mut Cx, scene: &Scene, wanted: Native) -> Option<Held> {
        self.native(cx, scene, wanted).inspect(|rule| cx.played_native(rule.id, wanted))
    }
}
