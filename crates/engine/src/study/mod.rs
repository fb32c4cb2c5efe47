//! Questions about a log that go beyond its verdict: what other rules would make of it, the odds
//! of an action, which rules it exercises, and how to open it in the middle.

mod allowed;
mod bridge;
mod changes;
mod chronicle;
mod contrast;
mod desk;
mod ending;
mod lane;
mod odds;
mod opening;
mod overlay;
mod prospect;
mod review;
mod stakes;
mod switches;
mod thrown;
mod toll;
mod trace;
mod usage;
mod wording;

use provost_log::Log;

use crate::game::Game;
use crate::problem::{Problem, in_order};
use crate::ruleset::Ruleset;
use crate::script::Header;

pub use crate::play::Laid;
pub use allowed::Conduct;
pub use changes::Outcome;
pub use chronicle::{Chronicle, Condition, Force, Scene, SceneKind};
pub use contrast::{Contrast, Effect};
pub use ending::Ending;
pub use lane::Shift;
pub use odds::{Odds, Shares};
pub use opening::Opening;
pub use overlay::{Picked, overlay};
pub use prospect::Prospect;
pub use review::{Review, Single};
pub use stakes::{Stake, Tolls, Weighed};
pub use switches::Switch;
pub use thrown::{Pool, Thrown};
pub use toll::{Harm, Measure, Toll};
pub use trace::{Class, Entry, Mark, Trace};
pub use usage::{Rolls, Usage};
pub use wording::Wording;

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
    /// Less work than is usual for odds, where many are wanted.
    pub odds_work: Option<usize>,
    /// How much work a contrast puts into the sizes of changes. At 0 it gives none.
    pub effort: usize,
}

impl Focus {
    pub fn on(line: Option<u32>) -> Focus {
        Focus { line, ..Focus::default() }
    }

    fn covers(&self, action: &Header) -> bool {
        self.line.is_none_or(|line| (action.line..=action.last_line).contains(&line))
    }
}

/// The studies of one game, with its type erased.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Studies {
    traces: fn(&Log, &Ruleset) -> Studied<Vec<Trace>>,
    conduct: fn(&Log, &Ruleset, &mut Conduct) -> Studied<()>,

    shift: fn(&Log, [&Ruleset; 2], u32) -> Studied<Option<Shift>>,
    review: fn(&Log, [&Ruleset; 2], Focus) -> Studied<Review>,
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

            shift: review::shift::<G>,
            review: review::review::<G>,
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

/// As [`review`], for the action on one line and all the changes together. `None` if it is the same.
pub fn shift(log: &Log, from: &Ruleset, to: &Ruleset, line: u32) -> Studied<Option<Shift>> {
    (from.game.studies.shift)(log, [from, to], line).map_err(in_order)
}

/// Plays a log by `from`, and derives each action by `to` as well, and by each change between them
/// alone, from the same table. Both rulesets have to be of the log's game.
pub fn review(log: &Log, from: &Ruleset, to: &Ruleset, focus: Focus) -> Studied<Review> {
    (from.game.studies.review)(log, [from, to], focus).map_err(in_order)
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
