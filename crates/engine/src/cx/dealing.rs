//! Asking for dice and facts while a game is being simulated.

use super::{Ask, Cx, Flow, Stop, Why};
use crate::evidence::{Key, Subject};

/// What a run lacked. It is added to the action, which is then run again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Want {
    pub key: &'static Key,
    pub subject: Subject,
    pub unnamed: bool,
    pub labels: u32,
    pub section: usize,
    pub what: Wanted,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Wanted {
    Dice(i32),
    /// Only so many dice of one of the details, as the rest went unused.
    Fewer(usize, i32),
    Fact(i32),
}

impl Cx<'_> {
    /// Call this on finding that the log lacks a fact or a choice that follows from the dice, such
    /// as who is under a scattered marker. In a replay it does nothing. In a simulation the bot is
    /// asked, with the `clue`, and the action starts again with its answer.
    pub fn ask_the_table(&mut self, ask: Ask, clue: i32) -> Flow {
        self.deal(ask, Wanted::Fact(clue))
    }

    pub(super) fn deal(&mut self, ask: Ask, what: Wanted) -> Flow {
        if let (Some(scales), Wanted::Fact(_)) = (&mut self.search.scales, what)
            && !scales.defaults.contains(&ask.key.name)
        {
            scales.defaults.push(ask.key.name);
        }
        if !self.search.dealing {
            return Ok(());
        }
        let Ask { key, subject, unnamed, labels, .. } = ask;
        // Dice for the whole action follow those that led to them.
        let section = if ask.anywhere { usize::MAX } else { self.run.marks.section };
        self.run.marks.want.get_or_insert(Want { key, subject, unnamed, labels, section, what });
        Err(Stop(Why::Pruned))
    }
}
