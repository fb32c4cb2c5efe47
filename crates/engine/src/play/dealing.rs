//! Asking for dice and facts while a game is being simulated or recorded.

use std::cell::RefCell;

use super::{Ask, Cuts, Cx, Flow, Mode, Stop, Why};
use super::{Reroll, Rerolled};
use crate::evidence::Subject;
use crate::schema::Key;
use crate::{Forks, Rolls};

/// What a run lacked. It is added to the action, which is then run again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Want {
    pub key: &'static Key,
    pub subject: Subject,
    pub unnamed: bool,
    pub labels: u32,
    pub section: usize,
    pub what: Wanted,
    /// The faces that a rule has re-rolled, from the first up to the second, and whether only one die is.
    pub again: Option<(u8, u8, bool)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Wanted {
    Dice(i32),
    /// Only so many dice of one of the details, as the rest went unused.
    Fewer(usize, i32),
    Fact(i32),
}

/// How much the rules need to know of a pool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    /// How many passed.
    Count,
    /// How many show each face.
    Tally,
    /// Each face, in order.
    #[default]
    Faces,
    Total,
}

impl Reading {
    /// For a test that passes on `need`.
    pub(super) fn of(cuts: Cuts, need: u8) -> Reading {
        if cuts == Cuts::NONE.at(need) { Reading::Count } else { Reading::Tally }
    }
}

/// The number that dice have to make, where they don't each pass or fail. Its words say what that
/// number is, as "Leadership" does, or which dice count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    AtMost(i32, &'static str),
    AtLeast(i32, &'static str),
}

/// What an action that is being recorded lacks: any facts, and then at most one pool.
#[derive(Debug, Default)]
pub(crate) struct Asking {
    /// The section that a line added now would be in.
    pub section: usize,
    pub facts: Vec<Want>,
    /// The facts that were looked for and aren't stated, whether or not anything hangs on them.
    pub unsaid: RefCell<Vec<Want>>,
    pub reading: Reading,
    /// The lines that have more dice than could be rolled, each with how many could.
    pub surplus: Vec<(u32, i32)>,
    /// Whether the pool is used die by die, so that its size shows only once it is done with.
    pub is_counting: bool,
    pub pool: Option<Want>,
    /// The pool's face that passes, and how many of which dice may be re-rolled.
    pub score: Option<u8>,
    pub rerolls: Option<(i32, Reroll)>,
    pub goal: Option<Goal>,
}

impl<'a> Rolls<'_, 'a> {
    /// Makes a roll. Players who are asked for its dice are told the goal, which judges nothing.
    pub fn towards<T>(&mut self, goal: Option<Goal>, roll: impl FnOnce(&mut Cx<'a>) -> T) -> T {
        let was_open = self.cx.search.asking().is_some_and(|asking| asking.pool.is_none());
        let rolled = roll(self.cx);
        let asking = self.cx.search.asking().filter(|asking| was_open && asking.pool.is_some());
        asking.into_iter().for_each(|asking| asking.goal = goal);
        rolled
    }
}

impl Forks<'_, '_> {
    /// Call this on finding that the log lacks a fact or a choice that follows from the dice, such
    /// as who is under a scattered marker. In a replay it does nothing. In a simulation the bot is
    /// asked, with the `clue`, and the action starts again with its answer.
    pub fn ask_the_table(&mut self, ask: Ask, clue: i32) -> Flow {
        self.cx.deal(ask, Wanted::Fact(clue))
    }
}

impl Cx<'_> {
    fn want(&self, ask: Ask, what: Wanted) -> Want {
        let Ask { key, subject, unnamed, labels, .. } = ask;
        // Dice for the whole action follow those that led to them.
        let section = if ask.anywhere { usize::MAX } else { self.run.marks.section };
        let need = self.run.marks.score.map_or(0, |score| score.0);
        let again = ask.rerolls.by_rule.map(|reroll| {
            (reroll.worthwhile(need).start, reroll.worthwhile(need).end, reroll.is_single)
        });
        Want { key, subject, unnamed, labels, section, what, again }
    }

    /// Notes a fact that the log doesn't state, for players who may want to.
    #[inline]
    pub(super) fn miss(&self, ask: Ask) {
        if self.is_heeding() {
            self.heed_missed(ask);
        }
        if let Mode::Asking(asking) = &self.search.mode
            && self.run.marks.invented.is_none()
        {
            asking.unsaid.borrow_mut().push(self.want(ask, Wanted::Fact(0)));
        }
    }

    /// Says how a pool that is about to be found missing would be read.
    pub(super) fn would_read(&mut self, reading: Reading) {
        if let Some(asking) = self.search.asking().filter(|asking| asking.pool.is_none()) {
            asking.reading = reading;
        }
    }

    pub(super) fn deal(&mut self, ask: Ask, what: Wanted) -> Flow {
        if let Some(scales) = self.search.scales_mut() {
            match (what, &mut scales.roller) {
                (Wanted::Fact(_), _) if !scales.defaults.contains(&ask.key.name) => {
                    scales.defaults.push(ask.key.name);
                }
                (Wanted::Dice(_), Some(roller)) => roller.begin_pool(ask, self.run.marks.section),
                _ => {}
            }
        }
        if !matches!(self.search.mode, Mode::Rolling | Mode::Asking(_)) {
            return Ok(());
        }
        let want @ Want { section, unnamed, .. } = self.want(ask, what);
        let Mode::Asking(asking) = &mut self.search.mode else {
            self.run.marks.want.get_or_insert(want);
            return Err(Stop(Why::Pruned));
        };
        let (score, is_stream) = self.run.marks.score.take().unzip();
        let is_stream = is_stream == Some(true);
        // Nothing is due on the strength of dice that weren't logged, or where no line can now go.
        let is_open = section >= asking.section || !unnamed && matches!(what, Wanted::Dice(_));
        match what {
            _ if self.run.marks.invented.is_some() || !is_open => {}
            Wanted::Fact(_) => asking.facts.push(want),
            Wanted::Dice(_) => {
                let by_the_game = ask.rerolls.passed.map(|passed| Reroll {
                    which: if passed { Rerolled::Passed } else { Rerolled::Failed },
                    is_compulsory: false,
                    is_single: false,
                });
                let reroll = ask.rerolls.by_rule.or(by_the_game).filter(|_| ask.rerolls.most > 0);
                asking.rerolls = reroll.map(|reroll| (ask.rerolls.most, reroll));
                (asking.pool, asking.score) = (Some(want), score);
                asking.is_counting = is_stream;
                return if is_stream { Ok(()) } else { Err(Stop(Why::Pruned)) };
            }
            Wanted::Fewer(index, _) => {
                let (detail, taken) = (&self.details[index], self.run.taken[index]);
                let most = taken.dice + taken.spare;
                asking
                    .surplus
                    .extend((Some(most) < detail.size()).then_some((detail.place.line, most)));
            }
        }
        Ok(())
    }

    /// A stream has ended, after this many dice that no line gave.
    pub(super) fn counted(&mut self, ask: Ask, dice: i32) {
        if let Some(asking) = self.search.asking().filter(|it| it.is_counting && dice > 0)
            && let Some(Want { key, what: Wanted::Dice(due), .. }) = &mut asking.pool
            && std::ptr::eq(*key, ask.key)
        {
            (*due, asking.is_counting) = (dice.min(*due), false);
        }
    }
}
