//! Matching the pools that rules ask for with those in the log.

use crate::Faults;
use std::hash::{Hash, Hasher};

use provost_log::limits;

use super::{Ask, Code, Cx, Flow, Lack, Stop, Wanted};
use crate::evidence::{Body, Detail, Face, slice};
use crate::problem::Place;
use crate::rule::{RuleId, log_rules};
use crate::say;
use crate::say::Arg::{Count, Due};

/// How much of one pool a run has used.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Taken {
    pub opened: bool,
    /// Whether nothing more is to be said of its size.
    pub settled: bool,
    /// Whether it was passed over, as belonging to a later roll.
    pub deferred: bool,
    pub dice: i32,
    /// How many of those passed, for a count.
    pub passed: i32,
    /// How many of each face have been used, for sorted dice.
    pub faces: [u16; 7],
    /// How many more may have been rolled for a target that was already gone.
    pub spare: i32,
    /// The number of steps when the pool before it was read.
    pub since: usize,
    /// The number of steps before its first die, if they are used one by one.
    pub first_used: usize,
}

/// Every join digests every pool, so this packs it. The numbers of steps only serve a message.
impl Hash for Taken {
    #[inline]
    fn hash<H: Hasher>(&self, digest: &mut H) {
        let Taken { opened, settled, deferred, dice, passed, faces, spare, .. } = *self;
        let flags = u64::from(opened) | u64::from(settled) << 1 | u64::from(deferred) << 2;
        let pair = |high: i32, low: i32| {
            u64::from(high.cast_unsigned()) << 32 | u64::from(low.cast_unsigned())
        };
        digest.write_u64(pair(spare, 0) | flags);
        digest.write_u64(pair(dice, passed));
        if faces != [0; 7] {
            faces.hash(digest);
        }
    }
}

impl Detail {
    /// The number of dice written; `None` if it isn't a pool.
    #[inline]
    pub(crate) fn size(&self) -> Option<i32> {
        match &self.body {
            Body::Faces { faces, lone: Some(_) } if faces.is_empty() => Some(1),
            Body::Faces { faces, .. } => Some(faces.len() as i32),
            Body::Count { of, .. } => Some(*of),
            Body::NotRolled => Some(0),
            Body::Values(_) => None,
        }
    }

    /// For a count with no total, whether the dice that it doesn't mention passed.
    #[inline]
    pub(crate) fn rest(&self) -> Option<bool> {
        if let Body::Count { rest, .. } = self.body { rest } else { None }
    }
}

impl Faults<'_, '_> {
    /// Stops a roll of more dice than a pool may hold, as unreadable input.
    #[inline]
    pub fn within_pool_limit(&mut self, rule: RuleId, due: i32) -> Flow {
        let most = limits::POOL_DICE.most as i32;
        if due <= most {
            return Ok(());
        }
        let say = say!("{} are due, past the limit of {} dice in a pool", Count(due, "die"), most);
        Err(self.reject(self.cx.here(), rule, say))
    }
}

impl<'a> Cx<'a> {
    /// The unread pool that fits best; with `part_read`, also one that has dice left.
    pub(super) fn find(&self, ask: Ask, part_read: bool) -> Option<usize> {
        let section = self.run.marks.section;
        let mut best: Option<(usize, (bool, u32))> = None;
        for (index, (detail, taken)) in self.details.iter().zip(&self.run.taken).enumerate() {
            if !ask.fits(detail) || !ask.fits_section(detail, section) || taken.settled {
                continue;
            }
            // A simulation gives each group a line of its own.
            if self.search.is_rolling() && (detail.labels != ask.labels || taken.opened)
                || taken.deferred && detail.labels != ask.labels
            {
                continue;
            }
            let rank = (detail.section == section, detail.labels.count_ones());
            let has_more =
                part_read && (Some(taken.dice) < detail.size() || detail.rest().is_some());
            if (!taken.opened || has_more) && best.is_none_or(|(_, other)| rank > other) {
                best = Some((index, rank));
            }
        }
        best.map(|(index, _)| index)
    }

    /// Takes a whole pool, whose size the caller answers for.
    pub(super) fn take(&mut self, ask: Ask) -> Option<usize> {
        let found = self.find(ask, false).filter(|&index| !self.defers(ask, index));
        self.run.marks.last_pool = found;
        self.run.taken[found?] = Taken { opened: true, settled: true, ..Taken::default() };
        found
    }

    /// Where a key is repeated and a partial log has left one out, the next line is a later roll's.
    /// In any log, a line under a later heading may be that heading's own.
    #[inline]
    pub(super) fn defers(&mut self, ask: Ask, index: usize) -> bool {
        let taken = self.run.taken[index];
        if !self.search.is_careful() || taken.opened {
            return false;
        }
        let is_later = self.details[index].section > self.run.marks.section;
        let defers = match is_later {
            true => self.forks().option(2) == 1,
            false => !self.is_complete() && !ask.is_sole && self.forks().may_suppose(),
        };
        self.run.taken[index].deferred |= defers;
        defers
    }

    #[inline]
    pub(super) fn faces_of(&self, index: usize) -> &'a [Face] {
        match &self.details[index].body {
            Body::Faces { faces, .. } => slice(&self.evidence.faces, faces),
            _ => &[],
        }
    }

    pub(super) fn absent(&mut self, ask: Ask, due: i32) -> Flow {
        self.deal(ask, Wanted::Dice(due))?;
        let why = say!("`{}:` isn't in the log, and {} due", ask.key.name, Due(due));
        self.invent(Lack::Dice, ask.rule, why, self.here());
        Ok(())
    }

    pub(super) fn ambiguous(&mut self, ask: Ask, lone: i32, due: i32, place: Place) {
        let why = say!(
            "with {} due, {} may be faces or a count: write every face, or `{} of {}`",
            Count(due, "die"),
            lone,
            lone,
            due
        );
        self.invent(Lack::Faces, ask.rule, why, place);
    }

    pub(super) fn no_such_face(&mut self, ask: Ask, lone: i32, place: Place) -> Stop {
        self.faults().hint("write each face, or a count as in `7 of 12`");
        self.faults().reject(
            place,
            ask.rule,
            say!("{} is neither these dice's faces nor a count of them", lone),
        )
    }

    /// Faults a pool that hasn't the size that is due.
    pub(super) fn check_size(&mut self, ask: Ask, index: usize, due: i32) -> Flow {
        let detail = &self.details[index];
        let (given, name) = (detail.size().unwrap_or(0), ask.key.name);
        self.read_as_faces(index);
        let code = Code::Size(ask.key.roll);
        if given <= due && detail.rest().is_some() {
            self.forks().trust();
        } else if given != due {
            let rule = self.blame(self.run.marks.last_roll, ask.rule);
            if matches!(detail.body, Body::NotRolled) {
                self.run.marks.misrolled = true;
                let say = say!("`{}:` wasn't rolled, but {} due", name, Due(due));
                self.fault(Code::Resolution, detail.place, rule, say)?;
            } else {
                let say = say!("`{}:` has {}, but {} due", name, Count(given, "die"), Due(due));
                match given < due {
                    true => self.gap_at(code, detail.place, rule, say)?,
                    false => self.fault(code, detail.place, rule, say)?,
                }
            }
        }
        self.run.marks.progress += 1;
        Ok(())
    }

    pub(crate) fn place_of(&self, index: usize, die: &Face) -> Place {
        Place { from: die.word, to: die.word.saturating_add(1), ..self.details[index].place }
    }

    /// Faults the dice that the action has not used.
    pub(crate) fn check_leftovers(&mut self) -> Flow {
        for (index, detail) in self.details.iter().enumerate() {
            let taken = self.run.taken[index];
            if taken.deferred && !taken.opened {
                return Err(self.impossible());
            }
            let Some(given) = detail.size().filter(|_| !taken.settled) else { continue };
            let is_scatter = matches!(detail.key.shape, crate::Shape::Scatter)
                && !matches!(detail.body, Body::NotRolled);
            // A lone 0 says that nothing was rolled.
            let is_zero = matches!(detail.body, Body::Faces { lone: Some(0), .. });
            if (given <= taken.dice + taken.spare || is_zero) && !is_scatter {
                continue;
            }
            let (name, due) = (detail.key.name, taken.dice + taken.spare);
            let (code, say) = match taken.opened {
                true => (
                    Code::Size(detail.key.roll),
                    say!("`{}:` has {}, but {} due", name, Count(given, "die"), Due(due)),
                ),
                false => (Code::Resolution, say!("no rule asks for this `{}:` roll", name)),
            };
            self.run.marks.misrolled = true;
            self.fault(code, detail.place, self.blame(taken.since, log_rules::DICE), say)?;
        }
        Ok(())
    }
}
