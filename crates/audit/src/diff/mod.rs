//! Where a game comes out otherwise under other rules, and which rule is to blame.

mod allowances;
mod baseline;
mod blame;
mod change;
mod parting;
mod size;
mod supplier;

use std::collections::BTreeSet;

use provost_engine::Ruleset;
use provost_engine::study::{
    self, Class, Ending, Focus, Harm, Mark, Outcome, Review, Shift, Trace,
};

use crate::{Distribution, Game, Refusal};

pub use allowances::TestedRule;
pub use baseline::{Baseline, Listing, Recorded};
pub use change::Change;
pub use parting::{Parting, Side};
pub use size::{Estimate, Exchange, Expected, Figures, Shortfall, Size};

/// A rule, setting or characteristic whose change makes a difference.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Blame {
    pub name: String,
    /// Its value under each ruleset. Two builds have none.
    pub change: Option<(String, String)>,
}

/// The action that a game takes its class from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Differing {
    pub old: Trace,
    pub new: Trace,
    pub target: Option<String>,
    /// What came of it as played.
    pub happened: Option<Outcome>,
    /// For an undetermined action, its odds under the new rules, or why it has none.
    pub odds: Option<Result<Distribution, String>>,
}

impl Differing {
    fn of(Shift { old, new, target, happened, odds, .. }: Shift) -> Differing {
        let odds = odds.map(|odds| odds.map(Distribution::of));
        Differing { old, new, target, happened: Some(happened), odds }
    }

    /// Leaves out that a rule does nothing, unless it does something under the other ruleset.
    fn without_idle_rules(mut self) -> Differing {
        let (old, new) = (self.old.clone(), self.new.clone());
        for (own, other) in [(&mut self.old, new), (&mut self.new, old)] {
            let fires = |rule: &str| other.marked(Mark::Fired).any(|fired| fired.rule == rule);
            own.entries.retain(|entry| entry.mark != Mark::Idle || fires(&entry.rule));
        }
        self
    }
}

/// How one game differs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Difference {
    /// That of its first action past `route`; else `route` or `same`.
    pub class: Class,
    pub action: Option<Differing>,
    pub blame: Vec<Blame>,
    /// The same action with only the blamed changes, where those can be made apart.
    pub blamed: Option<Differing>,
    /// The line and class of every action that differs.
    pub actions: Vec<(u32, Class)>,
    /// The number of those that don't.
    pub same: usize,
    /// Each change between two rulesets. Two builds have none.
    pub changes: Vec<Change>,
    /// That of all the changes together, if sizes are wanted.
    pub size: Option<Size>,
    /// What the actions did as they were played, if sizes are wanted.
    pub played: Harm,
    pub ending: Ending,
    pub warnings: Vec<String>,
}

impl Difference {
    /// The action whose first differing step is the one to show.
    pub fn shown(&self) -> Option<&Differing> {
        self.blamed.as_ref().or(self.action.as_ref())
    }

    /// The actions that change play under all the changes, and under none of them alone.
    pub fn joint_actions(&self) -> usize {
        let alone = self.changes.iter().flat_map(|change| &change.actions);
        let alone: BTreeSet<u32> =
            alone.filter(|action| action.1 > Class::Route).map(|action| action.0).collect();
        let past_route = self.actions.iter().filter(|action| action.1 > Class::Route);
        past_route.filter(|action| !self.changes.is_empty() && !alone.contains(&action.0)).count()
    }

    /// Whether the new scores have another winner, where that is known.
    pub fn changes_the_winner(&self) -> Option<bool> {
        let Ending::Changed(scores) = &self.ending else {
            return (self.ending == Ending::Unchanged).then_some(false);
        };
        let leaders = |score: fn(&(String, i32, i32)) -> i32| -> Vec<bool> {
            let best = scores.iter().map(score).max();
            scores.iter().map(|it| Some(score(it)) == best).collect()
        };
        Some(leaders(|it| it.1) != leaders(|it| it.2))
    }
}

/// The place of the first of these classes that is past `route`, or else of the first.
fn deciding(classes: impl Iterator<Item = Class>) -> Option<usize> {
    classes.enumerate().min_by_key(|(_, class)| *class <= Class::Route).map(|it| it.0)
}

impl Game {
    /// Plays the game by its own ruleset, and derives each action by `to` as well.
    pub fn diff(&self, to: &Ruleset, focus: Focus) -> Result<Difference, Refusal> {
        self.check_is_of(to)?;
        let Review { whole, singles, units } =
            self.study(|log| study::review(log, &self.ruleset, to, focus))?;
        let (mut shifts, units) = (whole.effect.shifts, (focus.effort > 0).then_some(&units[..]));
        let actions = shifts.iter().map(|shift| (shift.old.line, shift.class)).collect();
        let decider =
            deciding(shifts.iter().map(|shift| shift.class)).map(|at| shifts.swap_remove(at));
        let (blame, blamed) =
            decider.as_ref().map(|shift| self.blame(to, &singles, shift)).unwrap_or_default();
        Ok(Difference {
            class: decider.as_ref().map_or(Class::Same, |shift| shift.class),
            action: decider.map(Differing::of),
            blame,
            blamed: blamed.map(|shift| Differing::of(shift).without_idle_rules()),
            actions,
            same: whole.same,
            changes: singles.into_iter().map(|single| Change::of(single, units)).collect(),
            size: units.map(|units| Size::of(&whole.effect.stakes, units)),
            played: whole.played,
            ending: whole.ending,
            warnings: whole.warnings,
        })
    }
}
