//! The re-rolls that rules give.

use std::ops::Range;

use super::chance::Chance;
use super::{Ask, Code, Cuts, Cx, Flow};
use crate::evidence::Face;
use crate::rule::log_rules;
use crate::say;

/// Which dice are re-rolled, the widest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rerolled {
    Any,
    Failed,
    Passed,
    Ones,
    Sixes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reroll {
    pub which: Rerolled,
    pub is_compulsory: bool,
    /// Whether only one die of the pool is.
    pub is_single: bool,
}

impl Reroll {
    /// The faces that it allows to be re-rolled, in a pool that passes on `need`.
    pub fn allowed(self, need: u8) -> Range<u8> {
        match self.which {
            Rerolled::Any => 1..7,
            Rerolled::Failed if need == 0 => 1..7,
            _ => self.worthwhile(need),
        }
    }

    /// Those that a player would re-roll.
    pub fn worthwhile(self, need: u8) -> Range<u8> {
        match self.which {
            Rerolled::Any | Rerolled::Failed => 1..need.max(1),
            Rerolled::Passed => need.max(1)..7,
            Rerolled::Ones => 1..2,
            Rerolled::Sixes => 6..7,
        }
    }
}

impl Cx<'_> {
    /// Faults re-rolls that no rule allows, and one that a rule demands and that wasn't made. `need`
    /// is the lowest face that passes, or 0 where none is asked for.
    pub(super) fn check_rerolls(
        &mut self,
        ask: Ask,
        index: usize,
        dice: &[Face],
        need: u8,
    ) -> Flow {
        let (mut left, by_rule) = (ask.rerolls.most, ask.rerolls.by_rule);
        for die in dice.iter().filter(|die| die.rerolls > 0) {
            left -= 1;
            let is_wrong = die.first > 0
                && match by_rule {
                    Some(reroll) => ![reroll]
                        .iter()
                        .chain(&ask.rerolls.besides)
                        .any(|own| own.allowed(need).contains(&die.first)),
                    None => ask.rerolls.passed.is_some_and(|passed| (die.first >= need) != passed),
                };
            let say = match die.rerolls {
                _ if left < 0 || is_wrong => say!("no rule allows this die to be re-rolled"),
                1 => continue,
                _ => say!("a die is re-rolled at most once"),
            };
            self.faults().hint("name a card or ability that allows it with `using:`");
            return self.fault(Code::Resolution, self.place_of(index, die), log_rules::DICE, say);
        }
        let Some(reroll) = by_rule.filter(|reroll| reroll.is_compulsory && left > 0) else {
            return Ok(());
        };
        match dice
            .iter()
            .find(|die| die.rerolls == 0 && reroll.worthwhile(need).contains(&die.face))
        {
            Some(die) => {
                // Players often write only the face that stood.
                self.faults().hint("write a re-rolled die with both its faces, as in `6>2`");
                let rule = self.blame(self.run.marks.last_roll, log_rules::DICE);
                self.gap_at(
                    Code::Omitted,
                    self.place_of(index, die),
                    rule,
                    say!("this die had to be re-rolled"),
                )
            }
            None => Ok(()),
        }
    }

    /// While odds are weighed, the faces of a missing pool that are rolled again. For a verdict, a
    /// re-roll allows no face that a first roll doesn't.
    pub(super) fn weighed_reroll(&self, ask: Ask, need: u8) -> Option<(Range<u8>, bool)> {
        let reroll = ask.rerolls.by_rule.filter(|_| self.search.scales().is_some())?;
        Some((reroll.worthwhile(need), reroll.is_single)).filter(|again| !again.0.is_empty())
    }

    /// Forks over whether a missing die passes.
    pub(super) fn passes_by_chance(&mut self, ask: Ask, need: u8) -> bool {
        if let Some((again, _)) = self.weighed_reroll(ask, need).filter(|_| ask.rerolls.most > 0) {
            let bands = Cuts::NONE.at(need).at(again.start).at(again.end).bands(1, 7);
            let first = bands[self.by_chance(bands.len(), Chance::band(&bands))];
            if !again.contains(&first) {
                return first >= need;
            }
        }
        self.by_chance(2, Chance::pass(need)) == 0
    }
}
