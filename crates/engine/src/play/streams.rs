//! Pools that are used one die at a time, in the order written, as saves are.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::chance::Chance;
use super::{Ask, Code, Facts, Flow, Lack, Reading, Reroll, Rolls, Spot, Wanted};
use crate::evidence::{Body, Face};
use crate::report::StepKind;
use crate::say;
use crate::say::Arg::{Count, Due};

/// A pool being used die by die. It finds its line when the first die is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Stream {
    ask: Ask,
    /// The most dice that it could be asked for.
    most: i32,
    source: Source,
    rolled: i32,
    failed: i32,
    /// How many of those rolled aren't in the log.
    unwritten: i32,
    /// Whether the order of a count's passes and failures can change nothing.
    uniform: bool,
    /// The score that the last die of a count needed.
    need: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Source {
    Unopened,
    Line(usize),
    /// A lone number that is being tried as faces, and has to be enough.
    Lone(usize),
    /// The dice aren't in the log, or have run out.
    Missing,
    /// They weren't rolled, so none passes.
    Failing,
}

impl Hash for Stream {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.source, self.need).hash(state);
    }
}

impl Stream {
    /// A stream of up to `most` dice. `uniform` says that every die will need the same score and
    /// have the same effect, so that a count is as good as the faces.
    #[inline]
    pub fn new(ask: Ask, most: i32, uniform: bool) -> Stream {
        Stream {
            ask,
            most,
            source: Source::Unopened,
            rolled: 0,
            failed: 0,
            unwritten: 0,
            uniform,
            need: None,
        }
    }

    /// Allows a re-roll, if none is allowed yet. It has to come before the first die.
    pub fn reroll_too(&mut self, reroll: Option<Reroll>) {
        self.ask = self.ask.rerolled(self.ask.rerolls.by_rule.or(reroll));
    }
}

impl Facts<'_, '_> {
    /// The labels on the line that the stream is or would be read from.
    pub fn labels_of(self, stream: &Stream) -> u32 {
        let index = match stream.source {
            Source::Unopened => self.cx.find(stream.ask, true),
            Source::Line(index) | Source::Lone(index) => Some(index),
            Source::Missing | Source::Failing => None,
        };
        index.map_or(0, |index| self.cx.details[index].labels)
    }
}

impl<'a> Rolls<'_, 'a> {
    /// Uses the next die, which passes on `need` or more.
    pub fn next(&mut self, stream: &mut Stream, need: u8) -> Flow<bool> {
        if stream.source == Source::Unopened {
            self.open(stream, need)?;
        }
        if let Source::Line(index) | Source::Lone(index) = stream.source
            && Some(self.cx.run.taken[index].dice) >= self.cx.details[index].size()
            && self.cx.details[index].rest().is_none()
        {
            self.run_out(stream, index, need)?;
        }
        let passed = match stream.source {
            Source::Line(index) | Source::Lone(index) => {
                let passed = self.read_next(stream, index, need)?;
                self.cx.tested(stream.ask, index, need, (passed.into(), 1));
                passed
            }
            Source::Failing => false,
            _ => self.cx.passes_by_chance(stream.ask, need),
        };
        stream.rolled += 1;
        stream.unwritten += i32::from(stream.source == Source::Missing);
        stream.failed += i32::from(!passed);
        Ok(passed)
    }

    /// Ends a stream. `spare` more dice may have been rolled along with those that were used.
    pub fn close(&mut self, stream: Stream, spare: i32) {
        self.end(stream, spare, true);
    }

    /// Ends a stream whose line may hold dice for later ones.
    pub(crate) fn pause(&mut self, stream: Stream) {
        self.end(stream, 0, false);
    }

    fn end(&mut self, stream: Stream, spare: i32, is_last: bool) {
        let index = match stream.source {
            Source::Line(index) | Source::Lone(index) => Some(index),
            Source::Unopened if spare > 0 => self.cx.find(stream.ask, true),
            _ => None,
        };
        self.cx.counted(stream.ask, stream.unwritten);
        if let Some(index) = index {
            let taken = &mut self.cx.run.taken[index];
            (taken.opened, taken.spare) = (true, taken.spare + spare);
            let used = taken.dice;
            if is_last && Some(used) < self.cx.details[index].size() && used > 0 {
                // The run goes on, but only its first want is looked at.
                let _ = self.cx.deal(stream.ask, Wanted::Fewer(index, used));
            }
        }
        if stream.rolled > 0 {
            self.cx.run.marks.last_pool = index;
            self.cx.run.marks.progress += 1;
            let (rolled, name) = (Count(stream.rolled, "die"), stream.ask.key.name);
            self.rolled(stream.ask, say!("{} for `{}`: {} failed", rolled, name, stream.failed));
        }
    }

    fn open(&mut self, stream: &mut Stream, need: u8) -> Flow {
        let (ask, most) = (stream.ask, stream.most);
        self.cx.faults().within_pool_limit(ask.rule, most)?;
        let found = self.cx.find(ask, true).filter(|&index| !self.cx.defers(ask, index));
        let Some(index) = found.filter(|&index| self.keeps_for(stream, index, need)) else {
            self.cx.run.marks.score = Some((need, true));
            self.cx.would_read(Reading::Count);
            self.cx.absent(ask, most)?;
            stream.source = Source::Missing;
            return Ok(());
        };
        let (detail, fresh) = (&self.cx.details[index], !self.cx.run.taken[index].opened);
        self.cx.run.taken[index].opened = true;
        stream.source = Source::Line(index);
        if !fresh {
            return Ok(());
        }
        self.cx.run.taken[index].since = self.cx.run.marks.last_roll;
        self.cx.run.taken[index].first_used = self.cx.run.steps.len();
        match detail.body {
            Body::Faces { ref faces, lone: Some(lone) } if most > 1 && lone <= most => {
                if !faces.is_empty() && self.cx.forks().option(2) == 0 {
                    stream.source = Source::Lone(index);
                } else {
                    self.cx.ambiguous(ask, lone, most, detail.place);
                    (stream.source, self.cx.run.taken[index].settled) = (Source::Missing, true);
                }
            }
            Body::Faces { ref faces, lone: Some(lone) } if faces.is_empty() => {
                return Err(self.cx.no_such_face(ask, lone, detail.place));
            }
            Body::NotRolled => {
                self.cx.check_size(ask, index, most)?;
                stream.source = Source::Failing;
            }
            _ => {}
        }
        Ok(())
    }

    /// As `Cx::keeps`. Until dice are rolled afresh, a line may also serve several groups.
    fn keeps_for(&mut self, stream: &Stream, index: usize, need: u8) -> bool {
        let is_count = matches!(self.cx.details[index].body, Body::Count { .. });
        let keeps = self.cx.search.scales().is_none()
            || match is_count || self.cx.is_adrift() {
                true => {
                    self.cx.keeps(index, stream.most, Some(need))
                        && !self.cx.run.taken[index].opened
                        && (stream.uniform || !is_count)
                }
                false => !self.cx.is_set_aside(index),
            };
        self.cx.run.taken[index].settled |= !keeps;
        self.cx.keeping(index, keeps)
    }

    fn run_out(&mut self, stream: &mut Stream, index: usize, need: u8) -> Flow {
        if matches!(stream.source, Source::Lone(_)) {
            return Err(self.cx.impossible());
        }
        // The dice for one group may be written on several lines, a model at a time.
        let same = |it: &usize| self.cx.details[*it].labels == self.cx.details[index].labels;
        if let Some(next) = self.cx.find(stream.ask, false).filter(same) {
            self.cx.run.taken[next].opened = true;
            stream.source = Source::Line(next);
            if self.cx.details[next].size() > Some(0) && !self.is_unreadable(next) {
                return Ok(());
            }
        }
        if self.cx.search.asking().is_some() {
            self.cx.run.marks.score = Some((need, true));
            self.cx.would_read(Reading::Count);
            self.cx.deal(stream.ask, Wanted::Dice((stream.most - stream.rolled).max(1)))?;
        }
        let (detail, name) = (&self.cx.details[index], stream.ask.key.name);
        let given = detail.size().unwrap_or(0);
        let due = given + stream.most - stream.rolled;
        let say = say!("`{}:` has {}, but {} due", name, Count(given, "die"), Due(due));
        let rule = self.cx.blame(self.cx.run.taken[index].since, stream.ask.rule);
        self.cx.gap_at(Code::Size(stream.ask.key.roll), detail.place, rule, say)?;
        self.cx.run.marks.invented.get_or_insert(self.cx.run.steps.len());
        stream.source = Source::Missing;
        Ok(())
    }

    fn is_unreadable(&self, index: usize) -> bool {
        matches!(&self.cx.details[index].body, Body::Faces { faces, .. } if faces.is_empty())
    }

    fn read_next(&mut self, stream: &mut Stream, index: usize, need: u8) -> Flow<bool> {
        let (detail, ask) = (&self.cx.details[index], stream.ask);
        if let Body::Count { passed, of, rest } = detail.body {
            return Ok(self.next_of_count(stream, index, need, (passed, of, rest)));
        }
        let die = match detail.is_sorted {
            true => self.next_of_sorted(stream, index, need),
            false => self.cx.faces_of(index).get(self.cx.run.taken[index].dice as usize),
        };
        self.cx.run.taken[index].dice += 1;
        let Some(die) = die else { return Ok(false) };
        if die.rerolls > 0 || ask.rerolls.by_rule.is_some() {
            self.cx.check_rerolls(ask, index, &[*die], need)?;
            stream.ask.rerolls.most -= i32::from(die.rerolls > 0);
        }
        let place = self.cx.place_of(index, die);
        if die.face == 0 {
            self.cx.invent(Lack::Faces, ask.rule, say!("a die was forgotten"), place);
            return Ok(self.cx.by_chance(2, Chance::pass(need)) == 0);
        }
        if die.face < need {
            let say = say!("a {} fails {}+", die.face, need);
            self.cx.trace(StepKind::Die, ask.rule, say, Spot::Word(place));
        }
        Ok(die.face >= need)
    }

    /// Whether the order of a pool's dice matters: they need different scores, or groups share them.
    fn is_mixed(&self, stream: &mut Stream, index: usize, need: u8) -> bool {
        let is_shared = self.cx.details[index].size() > Some(stream.most);
        stream.need.replace(need).is_some_and(|last| last != need) || is_shared
    }

    fn lacks_order(&mut self, stream: &Stream, index: usize) {
        self.cx.faults().hint("write each face in the order rolled");
        let why = say!(
            "the order of `{}:` matters here, and the log doesn't give it",
            stream.ask.key.name
        );
        self.cx.invent(Lack::Faces, stream.ask.rule, why, self.cx.details[index].place);
    }

    fn next_of_count(
        &mut self,
        stream: &mut Stream,
        index: usize,
        need: u8,
        (passed, of, rest): (i32, i32, Option<bool>),
    ) -> bool {
        let (taken, is_mixed) = (self.cx.run.taken[index], self.is_mixed(stream, index, need));
        let passes = passed > taken.passed || rest == Some(true);
        let fails = of - passed > taken.dice - taken.passed || rest == Some(false);
        if is_mixed && (passed > 0 && passed < of || rest.is_some() && of > 0) {
            self.lacks_order(stream, index);
        }
        // A short count stopped when the target died, so it ends in a failure. Where the total is
        // left out, the dice that are counted come first.
        let first = rest != Some(true);
        let did_pass = match (passes, fails) {
            (true, true) => {
                first == (stream.uniform && !is_mixed || self.cx.forks().option(2) == 0)
            }
            _ => passes,
        };
        if rest != Some(did_pass) {
            self.cx.run.taken[index].dice += 1;
            self.cx.run.taken[index].passed += i32::from(did_pass);
        }
        did_pass
    }

    /// Any of a sorted pool's unused dice, the highest by default.
    fn next_of_sorted(&mut self, stream: &mut Stream, index: usize, need: u8) -> Option<&'a Face> {
        let (dice, used) = (self.cx.faces_of(index), self.cx.run.taken[index].faces);
        let unused = |face: u8| {
            dice.iter().filter(|die| die.face == face).nth(used[usize::from(face)].into())
        };
        let left: SmallVec<[&Face; 7]> = (0..=6).rev().filter_map(unused).collect();
        let is_mixed = self.is_mixed(stream, index, need);
        if is_mixed && dice.iter().any(|die| die.face != dice[0].face) {
            self.lacks_order(stream, index);
        }
        let pick = if stream.uniform && !is_mixed { 0 } else { self.cx.forks().option(left.len()) };
        let die = *left.get(pick)?;
        self.cx.run.taken[index].faces[usize::from(die.face)] += 1;
        Some(die)
    }
}
