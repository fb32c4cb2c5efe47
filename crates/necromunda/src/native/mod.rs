//! The parts of special rules that need code. A rule asks for one with `native:`.

pub mod blast;
mod blaze;
mod drag;
mod impale;
mod knockback;
pub mod pets;
mod pulverise;
mod rad_phage;
mod rapid_fire;
pub mod smoke;
mod steps;
mod template;
mod toxin;
mod unstable;

use provost_engine::terms::Id;
use smallvec::SmallVec;

use crate::prelude::*;
use crate::procedures::aiming::Sighting;
use crate::procedures::injury::Injury;
use crate::procedures::shoot::{Share, Shot};

pub use steps::*;

/// What a rule did, or else why it did nothing.
pub type Fires = Result<Say, Say>;

/// The native parts of the rules that an attack has.
#[derive(Clone, Default)]
pub struct Natives(pub SmallVec<[(Id<()>, Held); 2]>);

/// Traces a native part's answer under its rule.
fn trace(cx: &mut Cx, (native, held): (Native, Held), fires: Fires) {
    match fires {
        Ok(effect) => {
            cx.played_native(held.id, native);
            cx.working().fired(held.id, effect);
        }
        Err(reason) => cx.working().idle(held.id, reason),
    }
}

impl Natives {
    /// The rule that has a native part; of its variants, the greatest.
    fn get(&self, native: Native) -> Option<Held> {
        let having = self.0.iter().filter(|own| own.0 == native.id());
        having.map(|own| own.1).max_by_key(|held| held.x)
    }

    fn has(&self, native: Native) -> bool {
        self.get(native).is_some()
    }

    /// Finds who is hit, where that isn't by an ordinary shot.
    pub fn area(&self, cx: &mut Cx, shot: &Shot) -> Option<Flow<Vec<Share>>> {
        if let Some(held) = self.get(Native::Template) {
            cx.played_native(held.id, Native::Template);
            return Some(template::flame(cx, shot, held.id));
        }
        let held = self.get(Native::Blast)?;
        cx.played_native(held.id, Native::Blast);
        Some(blast::burst(cx, shot, held))
    }

    /// Whether a shot may be aimed at a point.
    pub fn lays_a_marker(&self) -> bool {
        self.has(Native::Blast) || self.has(Native::Smoke)
    }

    /// Leaves so many clouds in place of any hits, and says whether it did.
    pub fn billows(&self, game: &Necromunda, cx: &mut Cx, clouds: i32) -> bool {
        let Some(held) = self.get(Native::Smoke) else { return false };
        (0..clouds).for_each(|_| smoke::billow(game, cx, held.id));
        true
    }

    /// Whether the hit roll is compared with something other than the score needed.
    pub fn reads_the_hit_roll(&self) -> bool {
        self.has(Native::Knockback)
    }

    /// Whether the Firepower die matters even to a weapon that never runs out.
    pub fn reads_firepower(&self) -> bool {
        self.has(Native::Burst) || self.has(Native::Overheating)
    }

    /// How many Firepower dice are rolled, and the faces that count for more than one hit.
    pub fn firepower(&self, cx: &mut Cx, scene: &Scene) -> Flow<(i32, Cuts)> {
        let Some(held) = self.get(Native::Burst) else { return Ok((1, Cuts::NONE)) };
        Ok((rapid_fire::dice(cx, scene, held)?, Cuts::NONE.at(4).at(6)))
    }

    /// The hits that a successful hit roll scores with these Firepower dice.
    pub fn count_hits(&self, cx: &mut Cx, faces: &[u8]) -> i32 {
        self.get(Native::Burst).map_or(1, |held| rapid_fire::hits(cx, faces, held))
    }

    /// Shares out a shot's hits, where they needn't all be on its target.
    pub fn allocate(
        &self,
        cx: &mut Cx,
        shot: &Shot,
        seen: &Sighting,
        all: Share,
    ) -> Option<Flow<Vec<Share>>> {
        Some(rapid_fire::split(cx, shot, seen, all, self.get(Native::Burst)?.id))
    }

    pub fn on_ammo_symbols(&self, cx: &mut Cx, scene: &Scene, symbols: i32) -> Flow {
        let Some(held) = self.get(Native::Overheating) else { return Ok(()) };
        let fires = unstable::overheat(cx, scene, symbols, held.id)?;
        trace(cx, (Native::Overheating, held), fires);
        Ok(())
    }

    pub fn before_wounding(&self, cx: &mut Cx, strike: &Strike, blows: &mut [Blow]) -> Flow {
        let Some(held) = self.get(Native::Knockback) else { return Ok(()) };
        let fires = knockback::push(cx, strike, blows, held.id)?;
        trace(cx, (Native::Knockback, held), fires);
        Ok(())
    }

    /// Says whether something took the place of an Injury roll.
    pub fn replaces_injury_dice(&self, cx: &mut Cx, strike: &Strike) -> Flow<bool> {
        let Some(held) = self.get(Native::ToxinContest) else { return Ok(false) };
        let effect = toxin::contest(cx, strike, held.id)?;
        trace(cx, (Native::ToxinContest, held), Ok(effect));
        Ok(true)
    }

    pub fn on_injuries(&self, cx: &mut Cx, strike: &Strike, results: &mut [Injury]) -> Flow {
        let Some(held) = self.get(Native::Pulverise) else { return Ok(()) };
        let fires = pulverise::crush(cx, strike, results, held.id)?;
        trace(cx, (Native::Pulverise, held), fires);
        Ok(())
    }

    pub fn after_hits(&self, cx: &mut Cx, strike: &Strike, mut landed: Landed) -> Flow {
        type After = fn(&mut Cx, &Strike, Landed, RuleId) -> Flow<Fires>;
        const ALL: [(Native, After); 4] = [
            (Native::Blaze, blaze::ignite),
            (Native::Impale, impale::run_through),
            (Native::Drag, drag::pull),
            (Native::Radiation, rad_phage::irradiate),
        ];
        for (native, after) in ALL {
            if let Some(held) = self.get(native) {
                let fires = after(cx, strike, landed, held.id)?;
                landed.went_on |= native == Native::Impale && fires.is_ok();
                trace(cx, (native, held), fires);
            }
        }
        Ok(())
    }
}
