//! Questions about a log that go beyond its verdict: what other rules would make of it, the odds
//! of an action, which rules it exercises, and how to open it in the middle.

mod allowed;
mod bridge;
mod changes;
mod chronicle;
mod contrast;
mod desk;
mod ending;
mod odds;
mod opening;
mod prospect;
mod switches;
mod thrown;
mod trace;
mod usage;

use provost_log::Log;

use crate::game::Game;
use crate::problem::{Problem, in_order};
use crate::ruleset::Ruleset;

pub use crate::play::Laid;
pub use allowed::Conduct;
pub use changes::Outcome;
pub use chronicle::{Chronicle, Condition, Force, Scene, SceneKind};
pub use contrast::{Contrast, Shift};
pub use ending::Ending;
pub use odds::Odds;
pub use opening::Opening;
pub use prospect::Prospect;
pub use switches::Switch;
pub use thrown::{Pool, Thrown};
pub use trace::{Class, Entry, Mark, Trace};
pub use usage::{Rolls, Usage};

type Studied<T> = Result<T, Vec<Problem>>;

/// How much of a study is wanted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Focus {
    /// A line of the only action that is of interest.
    pub line: Option<u32>,
    /// Whether a contrast is to give the odds of the first action that is undetermined.
    pub odds: bool,
    /// Estimate odds from this many samples, even where they could be exact.
    pub samples: Option<usize>,
}

impl Focus {
    pub fn on(line: Option<u32>) -> Focus {
        Focus { line, ..Focus::default() }
    }
}

/// The studies of one game, with its type erased.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Studies {
    traces: fn(&Log, &Ruleset) -> Studied<Vec<Trace>>,
    conduct: fn(&Log, &Ruleset, &mut Conduct) -> Studied<()>,
    contrast: fn(&Log, [&Ruleset; 2], Focus) -> Studied<Contrast>,
    prospect: fn(&Log, [&Ruleset; 2], Focus) -> Studied<Option<Prospect>>,
    chronicle: fn(&Log, &Ruleset) -> Studied<Chronicle>,
    usage: fn(&Log, &Ruleset) -> Studied<Usage>,
    openings: fn(&Log, &Ruleset, &[u32]) -> Studied<Vec<Opening>>,
}

impl Studies {
    pub fn of<G: Game>() -> Studies {
        Studies {
            traces: allowed::traces::<G>,
            conduct: allowed::conduct::<G>,
            contrast: contrast::contrast::<G>,
            prospect: prospect::prospect::<G>,
            chronicle: chronicle::chronicle::<G>,
            usage: usage::usage::<G>,
            openings: opening::openings::<G>,
        }
    }
}

/// What the rules make of each action, what they would have allowed, and its findings.
pub fn traces(log: &Log, ruleset: &Ruleset) -> Studied<Vec<Trace>> {
    (ruleset.game.studies.traces)(log, ruleset).map_err(in_order)
}

/// Plays a log by `from`, and derives each action by `to` as well, from the same table. Both
/// rulesets have to be of the log's game.
pub fn contrast(log: &Log, from: &Ruleset, to: &Ruleset, focus: Focus) -> Studied<Contrast> {
    (from.game.studies.contrast)(log, [from, to], focus).map_err(in_order)
}

/// The odds by `to` of the action in focus, or else of the last, once the log up to it is played
/// by `from`. `None` if there is no such action.
pub fn prospect(
    log: &Log,
    from: &Ruleset,
    to: &Ruleset,
    focus: Focus,
) -> Studied<Option<Prospect>> {
    (from.game.studies.prospect)(log, [from, to], focus).map_err(in_order)
}

/// Each action's dice and steps, and the table after it.
pub fn chronicle(log: &Log, ruleset: &Ruleset) -> Studied<Chronicle> {
    (ruleset.game.studies.chronicle)(log, ruleset).map_err(in_order)
}

/// Which rules a log exercises, and how its dice fell.
pub fn usage(log: &Log, ruleset: &Ruleset) -> Studied<Usage> {
    (ruleset.game.studies.usage)(log, ruleset).map_err(in_order)
}

/// The table before each of the actions on these lines, in the order of play.
pub fn openings(log: &Log, ruleset: &Ruleset, lines: &[u32]) -> Studied<Vec<Opening>> {
    (ruleset.game.studies.openings)(log, ruleset, lines).map_err(in_order)
}
