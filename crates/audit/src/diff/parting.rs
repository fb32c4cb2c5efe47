//! Two traces of one action, lined up.

use std::hash::Hash;

use provost_engine::Ruleset;
use provost_engine::study::{Entry, Mark};
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::Differing;

/// Which trace has an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Both,
    Old,
    New,
}

/// The first entries that differ. One is missing where a step was only added or dropped.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Parting<'a> {
    pub old: Option<&'a Entry>,
    pub new: Option<&'a Entry>,
}

/// Two lists as one.
pub(super) fn lined_up<'a, T: Ord + Hash>(old: &'a [T], new: &'a [T]) -> Vec<(Side, &'a T)> {
    let [old, new] = [old, new].map(|list| list.iter().collect::<Vec<_>>());
    let edits = capture_diff_slices(Algorithm::Myers, &old, &new);
    let changes = edits.iter().flat_map(|edit| edit.iter_changes(&old, &new));
    let side = |tag: ChangeTag| match tag {
        ChangeTag::Equal => Side::Both,
        ChangeTag::Delete => Side::Old,
        ChangeTag::Insert => Side::New,
    };
    changes.map(|change| (side(change.tag()), change.value())).collect()
}

impl Differing {
    /// Both traces, as one list.
    pub fn lined_up(&self) -> Vec<(Side, &Entry)> {
        lined_up(&self.old.entries, &self.new.entries)
    }

    pub fn parting(&self) -> Parting<'_> {
        let all = self.lined_up();
        let run =
            || all.iter().skip_while(|it| it.0 == Side::Both).take_while(|it| it.0 != Side::Both);
        let first = |side: Side| run().find(|it| it.0 == side).map(|it| it.1);
        // A step that has only moved is set against what it has become.
        let moved = |side: Side, like: Option<&Entry>| {
            let is_like = |it: &Entry| {
                like.is_some_and(|like| (like.mark, &like.rule) == (it.mark, &it.rule))
            };
            all.iter().find(|it| it.0 == side && is_like(it.1)).map(|it| it.1)
        };
        let (old, new) = (first(Side::Old), first(Side::New));
        Parting {
            old: old.or_else(|| moved(Side::Old, new)),
            new: new.or_else(|| moved(Side::New, old)),
        }
    }

    /// The rule on the first step that differs. A special rule comes before a core one, whose
    /// step has only taken the place of one that is gone.
    pub(super) fn first_rule(&self, ruleset: &Ruleset) -> Option<&str> {
        let Parting { old, new } = self.parting();
        let is_special = |it: &&Entry| ruleset.rule(&it.rule).is_some_and(|rule| rule.is_special());
        let is_of_the_game =
            |it: &&Entry| ruleset.rule(&it.rule).is_some_and(|rule| !rule.is_keeping());
        let parted = || old.into_iter().chain(new);
        // What differs may be only the outcome, or a pool that the last effect has resized.
        let shared = self.old.entries.iter().zip(&self.new.entries).take_while(|it| it.0 == it.1);
        let before: Vec<&Entry> = shared.map(|it| it.0).collect();
        let last_effect = || before.iter().copied().rfind(|it| it.mark == Mark::Fired);
        let found = parted().find(is_special).or_else(|| parted().find(is_of_the_game));
        let found =
            found.or_else(last_effect).or_else(|| before.iter().copied().rfind(is_of_the_game));
        found.or_else(|| parted().find(|it| !it.rule.is_empty())).map(|it| &*it.rule)
    }
}
