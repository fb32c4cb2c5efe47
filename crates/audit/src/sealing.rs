//! A game as a sealed file, and as text that stands alone.

use std::collections::BTreeSet;

use provost_engine::{RuleId, Ruleset, Watch, rules_met, ruleset_of};
use provost_log::{Kind, Limit, Log};

use crate::setup::{self, Edits};
use crate::{Game, Head, Refusal, games};

/// A sealed file, not yet written anywhere.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sealing {
    pub bytes: Vec<u8>,
    pub head: Head,
    /// The number of bytes that the head covers.
    pub length: usize,
}

impl Game {
    /// Seals the game, legal or not, with the rules that it uses and this build's state hashes.
    pub fn seal(&self) -> Result<Sealing, Refusal> {
        let is_rules = |it| setup::starts_with(&self.log, it, "ruleset");
        let carries_rules = self.log.events().any(|it| it.kind == Kind::Embedded && is_rules(it));
        let mut whole = self.as_written();
        if !carries_rules || self.rules_replaced {
            let closed = whole.ruleset.closed_over(&rules_met(&whole.log, &whole.ruleset));
            whole.log = self.with_ruleset(closed.lines())?;
        }
        let replay = whole.replay(&Watch { marks: true, ..Watch::default() })?;
        let bytes = provost_log::seal(&whole.log, &replay.marks)?;
        let opened = provost_log::open(&bytes)?;
        Ok(Sealing { head: Head(opened.head), length: opened.length, bytes })
    }

    /// The game as text that needs no other file and has the same line numbers.
    pub fn show(&self) -> String {
        if self.counted.is_some() {
            return self.as_written().show();
        }
        let ruleset = self.portable_ruleset();
        let shown = self.with_ruleset(Vec::new()).and_then(|bare| {
            // Where the log's own `ruleset` lines say it all, nothing is said twice.
            let base = games::built_in(self.ruleset.base());
            let own = base.and_then(|base| ruleset_of(&bare, base).ok());
            let own =
                own.map(|own| if ruleset.is_closed() { own.lines() } else { own.opened().lines() });
            let mut changes = ruleset.lines();
            if own.as_ref() == Some(&changes) {
                return Ok(bare);
            }
            let is_of_profile = |line: &[String]| ["weapon", "model"].contains(&&*line[1]);
            let own: BTreeSet<_> = own.iter().flatten().collect();
            changes.retain(|line| !(is_of_profile(line) && own.contains(line)));
            self.with_ruleset(changes)
        });
        // Only a log at the limit of events has no room, and it is shown as it stands.
        provost_notation::show(shown.as_ref().unwrap_or(&self.log))
    }

    /// The ruleset for a copy as text. It lists its rules only if the game lacks some that it meets.
    pub(crate) fn portable_ruleset(&self) -> Ruleset {
        let ruleset = &self.ruleset;
        match ruleset.is_closed() && !self.withheld_rules().is_empty() {
            true => ruleset.clone(),
            false => ruleset.opened(),
        }
    }

    /// The rules that this build would apply to the log, had it not been sealed without them.
    pub fn withheld_rules(&self) -> Vec<RuleId> {
        self.ruleset.lacking(&rules_met(&self.log, &self.ruleset.opened()))
    }

    /// The log with these as its only embedded `ruleset` lines.
    pub fn with_ruleset(&self, lines: Vec<Vec<String>>) -> Result<Log, Limit> {
        let line = setup::lines(&self.log, "game").next().map_or(1, |it| it.line);
        let embedded = lines.into_iter().map(|words| (line, words)).collect();
        Edits { embedded, ..Edits::default() }.apply(&self.log)
    }
}

/// A ruleset as the lines that start a log.
pub fn ruleset_as_log(ruleset: &Ruleset) -> Vec<String> {
    let line = |words: Vec<String>| words.join(" ").replacen(" : ", ": ", 1);
    let game = format!("game {}", ruleset.base());
    [game].into_iter().chain(ruleset.lines().into_iter().map(line)).collect()
}
