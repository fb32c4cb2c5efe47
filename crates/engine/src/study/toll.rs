//! What an action costs each unit.

use crate::game::Game;
use crate::muster::UnitId;
use crate::play::Cx;
use crate::table::Owner;

/// What a change's size is given in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Hull points too.
    Wounds,
    Losses,
    /// The checks that fall due, to be taken in a later action.
    ChecksDue,
    FailedChecks,
}

impl Measure {
    pub const ALL: [Measure; 4] =
        [Measure::Wounds, Measure::Losses, Measure::ChecksDue, Measure::FailedChecks];

    pub fn words(self) -> &'static str {
        ["wounds", "losses", "checks due", "failed checks"][self as usize]
    }
}

/// An amount of each [`Measure`].
pub type Harm = [i32; 4];

/// The units that an action harms, in order.
pub type Toll = Vec<(UnitId, Harm)>;

/// That of the run which has just ended.
pub(super) fn toll<G: Game>(game: &G, cx: &mut Cx) -> Toll {
    let mut units = cx.run.watched.failed_checks.clone();
    for touch in &cx.run.touches {
        if let Owner::Unit(unit) = cx.layout.fields[touch.field as usize].owner
            && !units.contains(&unit)
            && cx.differs(touch)
        {
            units.push(unit);
        }
    }
    units.sort_unstable();
    units.dedup();
    let harm = |unit: UnitId| {
        let is_hurt = cx.has_changed(cx.wounds(unit).first);
        let wounds = if is_hurt { cx.wounds_taken(unit) } else { 0 };
        let losses = if is_hurt || !G::REMOVED_AT_ZERO { game.lost(cx, unit) } else { 0 };
        let failed = cx.run.watched.failed_checks.iter().filter(|&&own| own == unit).count();
        let harm = [wounds, losses, game.checks_due(cx, unit), failed as i32];
        (harm != Harm::default()).then_some((unit, harm))
    };
    units.into_iter().filter_map(harm).collect()
}
