//! Each change between two rulesets, summed over games.

use std::collections::{BTreeMap, BTreeSet};

use provost_audit::{Change, Difference, Shortfall, Side, Size};
use provost_engine::study::{Class, Measure, Switch};

use super::words;
use crate::summary::count;

/// A change's name, and its old and new values. Logs with other rules of their own differ in the old.
pub type ChangeKey = [String; 3];

pub fn key_of(change: &Change) -> ChangeKey {
    [&change.name, &change.was, &change.now].map(String::clone)
}

/// The actions of one class.
#[derive(Default)]
pub struct Group {
    pub actions: usize,
    pub games: usize,
    /// The first of them, and its first step that differs.
    pub place: String,
    pub headline: String,
}

/// One change, or all together.
#[derive(Default)]
pub struct Tally {
    /// `None` for all together.
    pub key: Option<ChangeKey>,
    listed: BTreeSet<String>,
    pub notes: Vec<(&'static str, String)>,
    pub clauses: Vec<(Side, String)>,
    games: usize,
    pub touched: usize,
    pub classes: BTreeMap<Class, Group>,
    size: Option<Size>,
    /// The games in which it couldn't be tried by itself, and why not in the first.
    untried: (usize, String),
    /// The actions that only several changes together alter.
    joint: usize,
}

#[derive(Default)]
pub struct Changes {
    each: BTreeMap<ChangeKey, Tally>,
    whole: Tally,
    /// The rules that some change puts in play, and that are told with it.
    brought: BTreeSet<String>,
    games: usize,
    played: [f64; 4],
}

impl Changes {
    pub fn add(&mut self, file: &str, difference: &Difference) {
        self.games += 1;
        (0..4).for_each(|at| self.played[at] += f64::from(difference.played[at]));
        if !difference.changes.is_empty() {
            self.whole.count(&difference.actions, difference.size.as_ref());
            self.whole.joint += difference.joint_actions();
        }
        for change in &difference.changes {
            let tally = self.each.entry(key_of(change)).or_default();
            tally.key.get_or_insert_with(|| key_of(change));
            tally.listed.extend(change.listed.iter().cloned());
            self.brought.extend(change.brings.iter().cloned());
            // Only a game that it bears on has the rules that it brings.
            if tally.clauses.len() + tally.notes.len() < change.clauses.len() + change.notes.len() {
                (tally.clauses, tally.notes) = (change.clauses.clone(), change.notes.clone());
            }
            if let Some(why) = &change.obstacle {
                if tally.untried.0 == 0 {
                    tally.untried.1.clone_from(why);
                }
                tally.untried.0 += 1;
            }
            for (class, action) in &change.examples {
                tally.classes.entry(*class).or_insert_with(|| Group {
                    place: format!("{file}:{}", action.old.line),
                    headline: words::parting(action),
                    ..Group::default()
                });
            }
            tally.count(&change.actions, change.size.as_ref());
        }
    }

    /// Those that touch an action, the greatest first.
    pub fn each(&self) -> Vec<&Tally> {
        let mut all: Vec<&Tally> = self.each.values().filter(|tally| !tally.is_idle()).collect();
        let wounds = |tally: &Tally| {
            let change = tally.size.as_ref().map(|size| size.total[Measure::Wounds].change);
            change.filter(|change| change.is_clear()).map_or(0.0, |change| change.value.abs())
        };
        all.sort_by(|one, other| {
            wounds(other).total_cmp(&wounds(one)).then(other.touched.cmp(&one.touched))
        });
        all
    }

    /// All together, unless that is only one change again.
    pub fn whole(&self) -> Option<&Tally> {
        let is_its_own = match self.each()[..] {
            [only] => only.touched != self.whole.touched || self.whole.joint > 0,
            _ => true,
        };
        (is_its_own && self.whole.touched > 0).then_some(&self.whole)
    }

    /// The titles of those that touch no action by themselves.
    pub fn idle(&self) -> Vec<String> {
        let idle = self.each.iter().filter(|(_, tally)| tally.is_idle());
        idle.filter(|(key, _)| !self.brought.contains(&key[0]))
            .map(|(_, own)| own.title())
            .collect()
    }

    /// What the sizes are for.
    pub fn per(&self) -> &'static str {
        if self.games == 1 { "in the game" } else { "per game" }
    }

    pub fn size_of(&self, tally: &Tally) -> Option<Size> {
        tally.size.as_ref().map(|size| size.per_game(self.games))
    }

    /// What a game came to as it was played.
    pub fn played(&self) -> [f64; 4] {
        self.played.map(|sum| sum / self.games.max(1) as f64)
    }

    pub fn reach(&self, tally: &Tally) -> String {
        let actions = count(tally.touched, "action");
        match self.games {
            1 => format!("touches {actions}"),
            all => format!("touches {actions} in {} of {all} games", tally.games),
        }
    }
}

impl Tally {
    fn count(&mut self, actions: &[(u32, Class)], size: Option<&Size>) {
        let touched = size.map_or(0, |size| size.touched).max(actions.len());
        self.touched += touched;
        self.games += usize::from(touched > 0);
        for (class, actions) in words::by_class(actions) {
            let group = self.classes.entry(class).or_default();
            (group.actions, group.games) = (group.actions + actions, group.games + 1);
        }
        if let Some(size) = size {
            self.size.get_or_insert_default().add(size);
        }
    }

    fn is_idle(&self) -> bool {
        self.touched == 0 && self.untried.0 == 0
    }

    pub fn title(&self) -> String {
        let Some([name, was, now]) = &self.key else {
            return "all the changes together".to_owned();
        };
        match was == Switch::AS_LISTED && !self.listed.is_empty() {
            true => words::change(name, &Vec::from_iter(self.listed.clone()).join(" or "), now),
            false => words::change(name, was, now),
        }
    }

    /// Those that change play come first, and then the largest.
    pub fn groups(&self) -> Vec<(Class, &Group)> {
        let mut all: Vec<_> = self.classes.iter().map(|(class, group)| (*class, group)).collect();
        all.sort_by_key(|(class, group)| {
            (*class == Class::Route, std::cmp::Reverse(group.actions))
        });
        all
    }

    /// "12 outcome, 3 route, 5 same as played".
    pub fn counts(&self) -> String {
        words::counts(
            self.groups().into_iter().map(|(class, group)| (class, group.actions)),
            self.touched,
        )
    }

    /// What its figures leave out.
    pub fn caveats(&self) -> Vec<String> {
        let (mut all, (untried, why)) = (Vec::new(), &self.untried);
        if *untried > 0 {
            all.push(format!(
                "{} can't be read with only this change: {why}",
                count(*untried, "log")
            ));
        }
        if let Some(Size { unweighed, guessed, .. }) = &self.size {
            let told = |Shortfall { actions, first }: &Shortfall, what: &str| {
                Some(format!(
                    "{what} {}; in the first, {}",
                    count(*actions, "action"),
                    first.as_ref()?
                ))
            };
            all.extend(told(unweighed, "for want of odds, the figures leave out"));
            all.extend(told(guessed, "a fact that the log lacks takes its first value in"));
        }
        if self.classes.contains_key(&Class::Legality)
            && self.size.as_ref().is_some_and(|size| !size.total.is_nothing())
        {
            all.push("an action counts for nothing under rules that forbid it, though its player would do something else".to_owned());
        }
        if self.joint > 0 {
            all.push(format!("no one change accounts for {}", count(self.joint, "action")));
        }
        all
    }
}
