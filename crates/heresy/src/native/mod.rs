//! The special rules that are procedures. A rule's `native:` line names one.
//!
//! The core procedures call the steps here, each of which is named for a point in an attack.

mod barrage;
mod blast;
mod force;
mod template;

use provost_engine::{Cell, Cx, Flow, Held, Muster, UnitId, WeaponId, say};
use smallvec::SmallVec;

use crate::Heresy;
use crate::keys::SELECT;
use crate::procedures::scene::Scene;
use crate::vocabulary::Native;

impl Scene<'_, '_> {
    /// The attack's rules that are played in Rust, in the order of [`Native`].
    #[inline]
    fn natives(&mut self) -> SmallVec<[(Native, Held); 2]> {
        let attacker = self.attacker();
        if self.cx.rules().could_have_natives(&attacker) {
            self.natives_held()
        } else {
            SmallVec::new()
        }
    }

    fn natives_held(&mut self) -> SmallVec<[(Native, Held); 2]> {
        let context = self.context();
        let aim = self.aim(&context);
        let mut all: SmallVec<[(Native, Held); 2]> = self
            .cx
            .rules()
            .natives(&aim)
            .into_iter()
            .map(|(native, held)| (native.into(), held))
            .collect();
        all.sort_by_key(|native| native.0 as u8);
        all.dedup_by_key(|native| native.0);
        all
    }

    fn native(&mut self, wanted: Native) -> Option<Held> {
        self.natives().into_iter().find(|native| native.0 == wanted).map(|native| native.1)
    }
}

/// Whether a weapon's own line has it fired with a template, whatever its Range says.
pub fn is_a_template(muster: &Muster, weapon: WeaponId) -> bool {
    muster.natives_on(&muster[weapon].profile.rules).any(|native| native.0 == Native::Template.id())
}

/// A group is declared. This faults one that its rules forbid.
pub fn declare(scene: &mut Scene) -> Flow {
    scene.natives().into_iter().try_for_each(|(native, rule)| match native {
        Native::Template => template::reach(rule, scene),
        Native::OneSelection => one_selection(rule, scene),
        _ => Ok(()),
    })
}

/// Nothing says whether the target is in sight.
pub fn sight_unstated(scene: &mut Scene) {
    let may_be_unseen = !scene.cx.is_complete() && !scene.occasion.is_reaction();
    match may_be_unseen.then(|| scene.native(Native::Barrage)).flatten() {
        Some(rule) => barrage::suppose_unseen(rule, scene),
        None => scene.cx.forks().trust(),
    }
}

/// A group's dice are about to be rolled.
pub fn before_dice(scene: &mut Scene) -> Flow {
    if let Some(rule) = scene.native(Native::Force) {
        force::channel(scene, rule)?;
        scene.progress.plan.push(scene.shot.planned());
    }
    Ok(())
}

/// The inches across of the marker that a fire group places, if it places one.
pub fn marker_width(scene: &mut Scene) -> Option<i32> {
    Some(scene.native(Native::Blast)?.x)
}

/// The most dice that a fire group's marker can scatter by.
pub fn scatter_dice(scene: &mut Scene) -> i32 {
    scene.native(Native::Barrage).map_or(1, |rule| rule.x.clamp(1, 100))
}

/// What an attack can change in the unit that makes it.
pub fn writes_of_attacker(game: &Heresy, cx: &Cx, unit: UnitId, is_melee: bool) -> Vec<Cell> {
    force::writes(game, cx, unit, is_melee)
}

/// A fire group's hits are to be made. False if that is left to the hit test.
pub fn make_hits(scene: &mut Scene) -> Flow<bool> {
    for (native, rule) in scene.natives() {
        let has_made_them = match native {
            Native::Template => template::flame(rule, scene).map(|()| true)?,
            Native::Barrage => barrage::indirect(rule, scene)?,
            Native::Blast => blast::blast(rule, scene).map(|()| true)?,
            Native::Force | Native::OneSelection => false,
        };
        if has_made_them {
            scene.cx.played_native(rule.id, native);
            return Ok(true);
        }
    }
    Ok(false)
}

fn one_selection(rule: Held, scene: &mut Scene) -> Flow {
    let ask = SELECT.by(rule.id).anywhere();
    let here = scene.cx.facts().number(ask);
    scene.cx.enter(0);
    let elsewhere = scene.cx.facts().number(ask);
    scene.cx.enter(scene.shot.section);
    scene.cx.played_native(rule.id, Native::OneSelection);
    if here != elsewhere {
        scene
            .cx
            .faults()
            .breach(rule.id, say!("one choice serves every {} in an attack", rule.printed))?;
    }
    Ok(())
}
