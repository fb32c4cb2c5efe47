//! Where a game comes out otherwise under other rules, and which rule is to blame.

mod allowances;
mod baseline;
mod parting;
mod supplier;

use provost_engine::study::{self, Class, Ending, Focus, Outcome, Shift, Switch, Trace};
use provost_engine::{Ruleset, rules_met};

use crate::{Distribution, Game, Refusal};

pub use allowances::TestedRule;
pub use baseline::{Baseline, Listing, Recorded};
pub use parting::{Parting, Side};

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

/// How one game differs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Difference {
    /// That of its first action past `route`; else `route` or `same`.
    pub class: Class,
    pub action: Option<Differing>,
    pub blame: Vec<Blame>,
    /// The line and class of every action that differs.
    pub actions: Vec<(u32, Class)>,
    pub ending: Ending,
    pub warnings: Vec<String>,
}

impl Difference {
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
        let mut contrast = self.study(|log| study::contrast(log, &self.ruleset, to, focus))?;
        let actions = contrast.shifts.iter().map(|it| (it.old.line, it.class)).collect();
        let (ending, warnings) = (contrast.ending, contrast.warnings);
        let same = Difference { actions, ending, warnings, ..Difference::default() };
        let Some(at) = deciding(contrast.shifts.iter().map(|it| it.class)) else { return Ok(same) };
        let shift = contrast.shifts.swap_remove(at);
        let blame = self.blame(to, &shift);
        let Shift { class, old, new, target, happened, odds } = shift;
        let odds = odds.map(|odds| odds.map(Distribution::of));
        let action = Some(Differing { old, new, target, happened: Some(happened), odds });
        Ok(Difference { class, action, blame, ..same })
    }

    /// The switches that alone make the action differ, or failing that, those that it can't do without.
    fn blame(&self, to: &Ruleset, shift: &Shift) -> Vec<Blame> {
        let from = &self.ruleset;
        let under = |ruleset: Ruleset| {
            let focus = Focus::on(Some(shift.old.line));
            study::contrast(self.counted_log(), from, &ruleset, focus).ok()?.shifts.pop()
        };
        let least = shift.class.min(Class::Outcome);
        let suffices = |it: &Switch| under(it.thrown(from, to)).is_some_and(|it| it.class >= least);
        let is_needed = |it: &Switch| under(it.thrown(to, from)).is_none_or(|it| it.class < least);
        let met = [from, to].map(|ruleset| rules_met(self.counted_log(), ruleset)).concat();
        let all = Switch::between(from, to, &met);
        let mut guilty: Vec<&Switch> =
            all.iter().filter(|it| all.len() == 1 || suffices(it)).collect();
        if guilty.is_empty() {
            guilty = all.iter().filter(|it| is_needed(it)).collect();
        }
        let blame = |it: &Switch| Blame {
            name: it.name.clone(),
            change: Some((it.was.clone(), it.now.clone())),
        };
        guilty.into_iter().map(blame).collect()
    }
}
