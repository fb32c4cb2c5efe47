//! Changes to what both players have already seen: a breach that is cleared after its turn, and
//! seeded dice that are taken back. They apply, and are queries until they are signed over.

use std::collections::{BTreeMap, BTreeSet};

use provost_engine::{Bookmark, Cause, FindingKind, Lines, Replay, Timing, replay_from};

use super::action::Action;
use super::query;
use crate::{Finding, Game, Memory, Seeded, games, setup};

/// Each late change takes two replays to weigh. Any more than this are queried unseen.
const MOST_WEIGHED: usize = 32;
const REMEDY: &str = "it stands once both players or a judge have signed the game";

/// A correction or a `resume` that reaches back into an earlier turn.
struct LateChange {
    line: u32,
    /// How many events come before it, and before whatever follows it.
    events: [usize; 2],
    /// The line of the action that it replaces, and of the one that takes its place.
    replaces: Option<(u32, u32)>,
}

impl Game {
    pub(super) fn rewrites(
        &self,
        replay: &Replay,
        seeded: Option<&Seeded>,
        memory: &mut Memory,
    ) -> Vec<Finding> {
        let log = self.counted_log();
        let resumes = log.words().any(|word| word.eq_ignore_ascii_case("resume"));
        if replay.interventions.is_empty() && !resumes {
            return Vec::new();
        }
        let actions: Vec<Action> = Action::all(log).collect();
        let approved = actions.partition_point(|action| action.index < self.authority.approved);
        let Some(first_open) = actions.get(approved).map(|action| action.line) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        let mut late = self.late_changes(&actions, replay);
        late.retain(|change| change.line >= first_open);
        if let Some(unseen) = late.get(MOST_WEIGHED) {
            let message = format!(
                "who agreed to so many changes to earlier turns? There are {}, and from here they aren't weighed",
                late.len()
            );
            found.push(query(unseen.line, message, REMEDY));
        }
        for change in late.iter().take(MOST_WEIGHED) {
            let weigh = || self.cleared_by(change, memory.bookmark.clone());
            let cleared = memory.cleared.entry(self.digest_up_to(change)).or_insert_with(weigh);
            found.extend(cleared.as_ref().map(|what| {
                query(
                    change.line,
                    format!("who agreed to this change to an earlier turn? {what}"),
                    REMEDY,
                )
            }));
        }
        let withdrawals = seeded.iter().flat_map(|seeded| &seeded.withdrawals);
        for (&line, action) in withdrawals.filter(|&(&line, _)| line >= first_open) {
            let message = format!(
                "who agreed to take back seeded dice? Those of line {action} had been rolled"
            );
            found.push(query(line, message, REMEDY));
        }
        found
    }

    fn late_changes(&self, actions: &[Action], replay: &Replay) -> Vec<LateChange> {
        let timing = games::prompter(self.ruleset.game()).map(|prompter| prompter.timing);
        let ends_a_turn = |action: &Action| {
            let verb = action.verb().to_lowercase();
            ["turn", "time"].contains(&&*verb)
                || action.ends_the_game()
                || timing.is_some_and(|timing| timing(&verb) == Timing::Boundary)
        };
        let changes = replay.interventions.iter();
        let replaced: BTreeMap<u32, u32> =
            changes.filter_map(|change| Some((change.line, change.replaced?))).collect();
        let index_of = |at: usize| actions.get(at).map_or(usize::MAX, |action| action.index);
        // The line at which each replacement stands in the order of play, and each label's line.
        let (mut stands_at, mut labels) = (BTreeMap::new(), BTreeMap::new());
        let (mut late, mut turn_began) = (Vec::new(), 0);
        for (at, action) in actions.iter().enumerate() {
            let place = |line: u32| {
                let above = &actions[..actions.partition_point(|action| action.line <= line)];
                let line = above.last().map_or(0, |action| action.line);
                stands_at.get(&line).copied().unwrap_or(line)
            };
            let line = action.line;
            if let Some(&old) = replaced.get(&line).filter(|_| action.is("correct")) {
                let new = actions.get(at + 1).filter(|_| !action.withdraws());
                let events = [action.index, index_of(at + 1 + usize::from(new.is_some()))];
                let (place, replaces) = (place(old), new.map(|new| (old, new.line)));
                late.extend((place < turn_began).then_some(LateChange { line, events, replaces }));
                stands_at.extend(new.map(|new| (new.line, place)));
            } else if let Some(name) = action.target().filter(|_| action.is("resume")) {
                let old = labels.get(&name).copied().or(name.parse().ok());
                if old.is_some_and(|old| place(old) < turn_began) {
                    let events = [action.index, index_of(at + 1)];
                    late.push(LateChange { line, events, replaces: None });
                }
            } else if ends_a_turn(action) && !stands_at.contains_key(&line) {
                turn_began = line;
            }
            labels.extend(action.label().map(|label| (label, line)));
        }
        late
    }

    /// Of everything that weighing a change reads.
    fn digest_up_to(&self, change: &LateChange) -> [u8; 32] {
        let (log, mut bytes) = (self.counted_log(), change.line.to_le_bytes().to_vec());
        for (index, event) in log.events().enumerate() {
            if index < change.events[1]
                || event.kind.is_set_up() && !setup::starts_with(log, event, "dice")
            {
                bytes.push(event.kind as u8);
                bytes.extend(event.line.to_le_bytes());
                // No text has this byte.
                setup::words(log, event).for_each(|word| bytes.extend(word.bytes().chain([0xff])));
            }
        }
        blake3::hash(&bytes).into()
    }

    /// The fault that a change does away with, in words.
    fn cleared_by(&self, change: &LateChange, mut bookmark: Bookmark) -> Option<String> {
        let faults = change.events.map(|events| {
            let log = self.counted_log().keeping(|index, kind| index < events || kind.is_set_up());
            let mut found =
                replay_from(&log, &self.ruleset, Lines::None, &mut bookmark).ok()?.findings;
            found.retain(|finding| {
                finding.kind != FindingKind::Unchecked && finding.cause != Cause::Unauthorised
            });
            Some(found)
        });
        let [Some(before), Some(after)] = faults else {
            return Some("The log up to it can't be read, so it may hide a breach".to_owned());
        };
        let actions_with = |kind: FindingKind| -> BTreeSet<u32> {
            let of_kind = after.iter().filter(|finding| finding.kind == kind);
            let former =
                |line| change.replaces.filter(|&(_, new)| new == line).map_or(line, |(old, _)| old);
            of_kind.map(|finding| former(finding.action)).collect()
        };
        let [breaches, queries, waived] =
            [FindingKind::Breach, FindingKind::Query, FindingKind::Waived].map(actions_with);
        let cleared = before.iter().find(|fault| {
            let remains = match fault.kind {
                FindingKind::Query => &queries,
                FindingKind::Waived => &waived,
                _ => &breaches,
            };
            !remains.contains(&fault.action) && !breaches.contains(&fault.action)
        })?;
        Some(format!("It clears a finding on line {}: {}", cleared.place.line, cleared.message))
    }
}
