//! One change between two rulesets: what it says, and what it does to a game by itself.

use std::collections::BTreeSet;

use provost_engine::Ruleset;
use provost_engine::study::{Class, Shift, Single, Switch};

use super::parting::lined_up;
use super::{Differing, Side, Size};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// As [`Blame`](super::Blame) has them.
    pub name: String,
    pub was: String,
    pub now: String,
    /// For a characteristic, the values that the log's profiles had.
    pub listed: BTreeSet<String>,
    /// The changed rules that only this one puts in play.
    pub brings: Vec<String>,
    /// The lines of its rule that differ, and of those that it brings, among their neighbours.
    pub clauses: Vec<(Side, String)>,
    /// What each revision or setting says of itself, after its name.
    pub notes: Vec<(&'static str, String)>,
    /// The log's rules with only this change, unless the game has nothing that it changes.
    pub rules: Option<Ruleset>,
    /// Why the log can't be read with only this change.
    pub obstacle: Option<String>,
    /// The line and class of every action that it makes differ.
    pub actions: Vec<(u32, Class)>,
    /// The first action of each class.
    pub examples: Vec<(Class, Differing)>,
    pub size: Option<Size>,
}

impl Change {
    /// `units` are given if it is to have a size.
    pub(super) fn of(single: Single, units: Option<&[(String, usize)]>) -> Change {
        let Single { switch, brings, listed, rules, effect } = single;
        let (obstacle, effect) = (effect.as_ref().err().cloned(), effect.unwrap_or_default());
        let switches = || [&switch].into_iter().chain(&brings);
        let mut notes = Vec::new();
        for note in switches().flat_map(|own| &own.wording).flat_map(|wording| &wording.notes) {
            notes.extend((!notes.contains(note)).then(|| note.clone()));
        }
        let actions = effect.shifts.iter().map(|shift| (shift.old.line, shift.class)).collect();
        let mut classes = BTreeSet::new();
        let firsts = effect.shifts.into_iter().filter(|shift| classes.insert(shift.class));
        let example = |shift: Shift| (shift.class, Differing::of(shift).without_idle_rules());
        Change {
            clauses: switches().flat_map(clauses).collect(),
            size: units.filter(|_| obstacle.is_none()).map(|units| Size::of(&effect.stakes, units)),
            examples: firsts.map(example).collect(),
            listed: listed.into_iter().collect(),
            brings: brings.into_iter().map(|rule| rule.name).collect(),
            name: switch.name,
            was: switch.was,
            now: switch.now,
            notes,
            rules,
            obstacle,
            actions,
        }
    }

    pub fn touched(&self) -> usize {
        self.size.as_ref().map_or(0, |size| size.touched).max(self.actions.len())
    }
}

fn clauses(switch: &Switch) -> Vec<(Side, String)> {
    let [old, new] = &switch.wording;
    let all = lined_up(&old.lines, &new.lines);
    let is_near = |at: usize| {
        all.iter().take(at + 2).skip(at.saturating_sub(1)).any(|(side, _)| *side != Side::Both)
    };
    let near = all.iter().enumerate().filter(|(at, _)| is_near(*at));
    near.map(|(_, (side, line))| (*side, (*line).clone())).collect()
}
