//! Rolling a pool at once. Dice that the log lacks fork over the bands of faces that matter.

use std::ops::Range;

use smallvec::SmallVec;

use super::chance::Chance;
use super::{Ask, Cx, Flow, Lack, Reading, Spot, Wanted};
use crate::evidence::{Body, Face};
use crate::report::StepKind;
use crate::say;
use crate::say::{Arg::Count, Say};

/// The faces at which a die starts to mean something else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cuts(u8);

impl Cuts {
    pub const NONE: Cuts = Cuts(0);
    pub const EVERY_FACE: Cuts = Cuts(0b111_1100);

    /// Adds a cut between `face` and the face below it.
    #[inline]
    pub const fn at(self, face: u8) -> Cuts {
        if face >= 2 && face <= 6 { Cuts(self.0 | 1 << face) } else { self }
    }

    /// The lowest face of each band from `from` up to but not including `to`.
    pub(super) fn bands(self, from: u8, to: u8) -> SmallVec<[u8; 6]> {
        (from..to).filter(|&face| face == from || self.0 >> face & 1 == 1).collect()
    }
}

/// How many dice show each face. Where the log hides the faces, a band's lowest stands for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tally([i32; 7]);

impl Tally {
    /// `count` dice that all show `face`.
    pub fn all(count: i32, face: u8) -> Tally {
        let mut tally = Tally::default();
        tally.0[usize::from(face.clamp(1, 6))] = count;
        tally
    }

    #[inline]
    pub fn showing(&self, face: u8) -> i32 {
        self.0.get(usize::from(face)).copied().unwrap_or(0)
    }

    #[inline]
    pub fn at_least(&self, face: u8) -> i32 {
        self.0.iter().skip(usize::from(face.max(1))).sum()
    }

    #[inline]
    pub fn at_most(&self, face: u8) -> i32 {
        self.at_least(1) - self.at_least(face.saturating_add(1))
    }
}

/// A scatter die and its distance dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scatter {
    pub on_target: bool,
    /// `None` when the log doesn't give it.
    pub inches: Option<i32>,
    /// The line that it is written on, if it is.
    pub line: Option<u32>,
}

/// An action's dice. Each roll uses up a pool of the log, or forks over the dice that it lacks.
pub struct Rolls<'c, 'a> {
    pub(super) cx: &'c mut Cx<'a>,
}

impl<'a> Cx<'a> {
    #[inline]
    pub fn rolls(&mut self) -> Rolls<'_, 'a> {
        Rolls { cx: self }
    }
}

impl Rolls<'_, '_> {
    /// Accepts the next such pool, if there is one, as dice that may be rolled but decide nothing.
    pub fn allow(&mut self, ask: Ask) -> bool {
        self.cx.take(ask).is_some()
    }

    /// Accepts every pool of this section that is still unread, as when the target is already gone.
    pub fn allow_section(&mut self) {
        for (detail, taken) in self.cx.details.iter().zip(&mut self.cx.run.taken) {
            taken.settled |= detail.section == self.cx.run.marks.section && !taken.opened;
        }
    }

    /// Rolls `due` dice that each pass on `need` or more (7 if none can). `cuts` marks the other
    /// faces that matter. A pool of the wrong size is a fault, and is then used as it was rolled.
    pub fn test(&mut self, ask: Ask, due: i32, need: u8, cuts: Cuts) -> Flow<Tally> {
        if due <= 0 {
            return Ok(Tally::default());
        }
        self.cx.faults().within_pool_limit(ask.rule, due)?;
        let (need, mut tally) = (need.clamp(1, 7), Tally::default());
        let cuts = cuts.at(need);
        let found =
            self.cx.take(ask).filter(|&it| self.cx.keeping(it, self.cx.keeps(it, due, Some(need))));
        match found.map(|index| (index, &self.cx.details[index])) {
            None => {
                self.cx.run.marks.score = Some((need, false));
                self.cx.would_read(Reading::of(cuts, need));
                self.cx.absent(ask, due)?;
                let afresh = self.spread_first_roll(ask, &mut tally, due, need, cuts);
                self.spread(&mut tally, afresh, cuts, 1..7);
            }
            Some((index, detail)) => match detail.body {
                Body::Faces { lone: Some(lone), .. } if due > 1 && lone <= due => {
                    self.cx.ambiguous(ask, lone, due, detail.place);
                    self.spread(&mut tally, due, cuts, 1..7);
                }
                Body::Faces { ref faces, lone: Some(lone) } if faces.is_empty() => {
                    return Err(self.cx.no_such_face(ask, lone, detail.place));
                }
                Body::Count { passed, of, rest } => {
                    self.cx.check_size(ask, index, due)?;
                    let more = rest.map_or(0, |_| (due - of).max(0));
                    let (passed, of) = (passed + more * i32::from(rest == Some(true)), of + more);
                    self.cx.tested(ask, index, need, (passed, of));
                    self.spread_count(ask, &mut tally, (passed, of), need, cuts)?;
                }
                _ => {
                    self.cx.check_size(ask, index, due)?;
                    let dice = self.cx.faces_of(index);
                    self.cx.check_rerolls(ask, index, dice, need)?;
                    dice.iter().for_each(|die| tally.0[usize::from(die.face)] += 1);
                    let forgotten = std::mem::take(&mut tally.0[0]);
                    if forgotten > 0 {
                        self.cx.invent(
                            Lack::Faces,
                            ask.rule,
                            say!("a die was forgotten"),
                            detail.place,
                        );
                        self.spread(&mut tally, forgotten, cuts, 1..7);
                    }
                    self.cx.tested(ask, index, need, (tally.at_least(need), tally.at_least(1)));
                }
            },
        }
        let (rolled, passed) = (Count(tally.at_least(1), "die"), tally.at_least(need));
        self.rolled(
            ask,
            match need {
                7 => say!("{} for `{}`, where no face is enough", rolled, ask.key.name),
                _ => say!("{} for `{}` on {}+: {} passed", rolled, ask.key.name, need, passed),
            },
        );
        Ok(tally)
    }

    /// Rolls one die that passes on `need` or more.
    pub fn passes(&mut self, ask: Ask, need: u8) -> Flow<bool> {
        let tally = self.test(ask, 1, need, Cuts::NONE)?;
        if tally.at_least(1) == 0 { Err(self.cx.halt()) } else { Ok(tally.at_least(need) > 0) }
    }

    /// Rolls `due` dice whose faces are looked up or compared, and gives them in order. Only
    /// the bands between `cuts` are told apart where the log lacks a face.
    pub fn faces(&mut self, ask: Ask, due: i32, cuts: Cuts) -> Flow<SmallVec<[u8; 8]>> {
        if due <= 0 {
            return Ok(SmallVec::new());
        }
        self.cx.faults().within_pool_limit(ask.rule, due)?;
        let mut faces: SmallVec<[u8; 8]> = SmallVec::from_elem(0, due as usize);
        let found =
            self.cx.take(ask).filter(|&it| self.cx.keeping(it, self.cx.keeps(it, due, None)));
        match found.map(|index| (index, &self.cx.details[index])) {
            None => {
                self.cx.would_read(Reading::Faces);
                self.cx.absent(ask, due)?
            }
            Some((index, detail)) => {
                if let Body::Faces { ref faces, lone: Some(lone) } = detail.body
                    && faces.is_empty()
                {
                    return Err(self.cx.no_such_face(ask, lone, detail.place));
                }
                self.cx.check_size(ask, index, due)?;
                if matches!(detail.body, Body::NotRolled) {
                    return Err(self.cx.halt());
                }
                let dice = self.cx.faces_of(index);
                self.cx.check_rerolls(ask, index, dice, 0)?;
                self.cx.run.marks.misrolled |=
                    detail.size() != Some(due) && detail.rest().is_none();
                faces.iter_mut().zip(dice).for_each(|(face, die)| *face = die.face);
                if faces.contains(&0) {
                    self.cx.invent(
                        Lack::Faces,
                        ask.rule,
                        say!("the log doesn't give every face"),
                        detail.place,
                    );
                }
            }
        }
        if faces.contains(&0) {
            let bands = cuts.bands(1, 7);
            for face in faces.iter_mut().filter(|face| **face == 0) {
                *face = bands[self.cx.by_chance(bands.len(), Chance::band(&bands))];
            }
        }
        self.trace_pool(StepKind::Faces, ask, say!("{} for `{}`", Count(due, "die"), ask.key.name));
        Ok(faces)
    }

    /// Rolls one die and gives its face.
    pub fn die(&mut self, ask: Ask, cuts: Cuts) -> Flow<u8> {
        Ok(self.faces(ask, 1, cuts)?[0])
    }

    /// Rolls `due` dice and adds them up. The log may give only the total.
    pub fn total(&mut self, ask: Ask, due: i32) -> Flow<i32> {
        self.cx.faults().within_pool_limit(ask.rule, due)?;
        let total =
            match self.cx.take(ask).filter(|&it| self.cx.keeping(it, self.keeps_total(it, due))) {
                Some(index) => self.total_of(ask, index, due)?,
                None => {
                    self.cx.would_read(Reading::Total);
                    self.cx.absent(ask, due)?;
                    self.any_total(due)
                }
            };
        self.rolled(ask, say!("{} for `{}`, totalling {}", Count(due, "die"), ask.key.name, total));
        Ok(total)
    }

    /// What the last pool showed before its re-rolls, if it had any. A total is re-rolled whole,
    /// so only the game can say whether it might be.
    pub fn before_rerolls(&self) -> Option<SmallVec<[u8; 8]>> {
        let dice = self.cx.faces_of(self.cx.run.marks.last_pool?);
        let first = |die: &Face| if die.rerolls > 0 { die.first } else { die.face };
        dice.iter().any(|die| die.rerolls > 0).then(|| dice.iter().map(first).collect())
    }

    /// Whether some dice of the last pool were re-rolled, and others weren't.
    pub fn is_partly_rerolled(&self) -> bool {
        let dice = self.cx.run.marks.last_pool.map_or(&[][..], |pool| self.cx.faces_of(pool));
        dice.iter().any(|die| die.rerolls > 0) && dice.iter().any(|die| die.rerolls == 0)
    }

    /// Rolls a scatter die and `due` distance dice. With `stays_on_hit`, a hit needs no distance.
    pub fn scatter(&mut self, ask: Ask, due: i32, stays_on_hit: bool) -> Flow<Scatter> {
        let Some(index) = self.cx.take(ask).filter(|&index| !self.cx.is_set_aside(index)) else {
            self.cx.deal(ask, Wanted::Dice(due))?;
            self.cx.invent(
                Lack::Dice,
                ask.rule,
                say!("`{}:` isn't in the log", ask.key.name),
                self.cx.here(),
            );
            // Two of the scatter die's faces show a hit.
            let on_target = self.cx.by_chance(2, Chance::band(&[1, 5])) == 1;
            let dice = if on_target && stays_on_hit { 0 } else { due };
            let inches = self.cx.search.scales().is_some().then(|| self.any_total(dice));
            return Ok(Scatter { on_target, inches, line: None });
        };
        let detail = &self.cx.details[index];
        let (on_target, line) = (detail.on_target, Some(detail.place.line));
        if matches!(detail.body, Body::NotRolled) {
            self.cx.faults().breach_at(detail.place, ask.rule, say!("a scatter roll is due"))?;
            return Err(self.cx.halt());
        }
        let stays = on_target && stays_on_hit;
        let inches = match detail.size() {
            Some(0) if stays || due == 0 => Some(0),
            Some(0) if !on_target => {
                self.cx.invent(
                    Lack::Dice,
                    ask.rule,
                    say!("the distance dice aren't in the log"),
                    detail.place,
                );
                None
            }
            _ => Some(self.total_of(ask, index, due).map(|it| if stays { 0 } else { it })?),
        };
        self.rolled(
            ask,
            match inches {
                Some(inches) => say!("the marker moves {}\"", inches),
                None => say!("the marker moves"),
            },
        );
        Ok(Scatter { on_target, inches, line })
    }

    fn total_of(&mut self, ask: Ask, index: usize, due: i32) -> Flow<i32> {
        let detail = &self.cx.details[index];
        match detail.body {
            Body::Faces { lone: Some(total), .. } if (due..=6 * due).contains(&total) => {
                if due == 1 {
                    self.cx.read_as_faces(index);
                }
                self.cx.run.marks.progress += 1;
                return Ok(total);
            }
            Body::Faces { ref faces, lone: Some(lone) } if faces.is_empty() => {
                let say = say!("{} can't total {}", Count(due, "die"), lone);
                return Err(self.cx.faults().reject(detail.place, ask.rule, say));
            }
            _ => self.cx.check_size(ask, index, due)?,
        }
        if matches!(detail.body, Body::NotRolled) {
            return Err(self.cx.halt());
        }
        let dice = self.cx.faces_of(index);
        self.cx.check_rerolls(ask, index, dice, 0)?;
        self.cx.run.marks.misrolled |= detail.size() != Some(due) && detail.rest().is_none();
        let known = dice.iter().filter(|die| die.face > 0).take(due as usize);
        let (count, sum) =
            known.fold((0, 0), |(count, sum), die| (count + 1, sum + i32::from(die.face)));
        if count < due {
            self.cx.invent(
                Lack::Faces,
                ask.rule,
                say!("the log doesn't give every face"),
                detail.place,
            );
        }
        Ok(sum + self.any_total(due - count))
    }

    fn any_total(&mut self, dice: i32) -> i32 {
        dice + self.cx.by_chance(5 * dice as usize + 1, Chance::Total(dice as u32)) as i32
    }

    fn keeps_total(&self, index: usize, due: i32) -> bool {
        let is_total = |lone: i32| (due..=6 * due).contains(&lone) && !self.cx.is_set_aside(index);
        matches!(self.cx.details[index].body, Body::Faces { lone: Some(lone), .. } if is_total(lone))
            || self.cx.keeps(index, due, None)
    }

    fn spread_count(
        &mut self,
        ask: Ask,
        tally: &mut Tally,
        (passed, of): (i32, i32),
        need: u8,
        cuts: Cuts,
    ) -> Flow {
        let place =
            self.cx.run.marks.last_pool.map_or(self.cx.here(), |it| self.cx.details[it].place);
        for (count, faces) in [(of - passed, 1..need), (passed, need..7)] {
            let bands = cuts.bands(faces.start, faces.end);
            if count > 0 && bands.is_empty() {
                self.cx.faults().breach_at(
                    place,
                    ask.rule,
                    say!("no faces could give this count"),
                )?;
                return Err(self.cx.halt());
            }
            if count > 0 && bands.len() > 1 {
                let why = say!("a rule needs the faces of `{}:`, and it is a count", ask.key.name);
                self.cx.invent(Lack::Faces, ask.rule, why, place);
            }
            self.spread(tally, count, cuts, faces);
        }
        Ok(())
    }

    /// Where a missing pool has a re-roll, tallies the dice that stand. Gives the number left to roll.
    fn spread_first_roll(
        &mut self,
        ask: Ask,
        tally: &mut Tally,
        due: i32,
        need: u8,
        cuts: Cuts,
    ) -> i32 {
        let Some((again, is_single)) = self.cx.weighed_reroll(ask, need) else { return due };
        let faces = again.end - again.start;
        let chance = Chance::Share { dice: due as u32, faces, among: 6, is_highest: false };
        let poor =
            if again.len() == 6 { due } else { self.cx.by_chance(due as usize + 1, chance) as i32 };
        let afresh = if is_single { poor.min(1) } else { poor };
        self.spread(
            tally,
            due - poor,
            cuts,
            if again.start == 1 { again.end..7 } else { 1..again.start },
        );
        self.spread(tally, poor - afresh, cuts, again);
        afresh
    }

    /// Forks over the ways to share `count` dice among the bands of these faces.
    fn spread(&mut self, tally: &mut Tally, mut count: i32, cuts: Cuts, faces: Range<u8>) {
        let bands = cuts.bands(faces.start, faces.end);
        let Some((&lowest, higher)) = bands.split_first() else { return };
        let mut among = faces.end - faces.start;
        for (index, &face) in higher.iter().enumerate() {
            let width = higher.get(index + 1).unwrap_or(&faces.end) - face;
            let is_highest = index + 1 == higher.len();
            let chance = Chance::Share { dice: count as u32, faces: width, among, is_highest };
            let some = self.cx.by_chance(count as usize + 1, chance) as i32;
            among -= width;
            tally.0[usize::from(face)] += some;
            count -= some;
        }
        tally.0[usize::from(lowest)] += count;
    }

    #[inline]
    pub(super) fn rolled(&mut self, ask: Ask, say: Say) {
        self.trace_pool(StepKind::Roll, ask, say);
    }

    #[inline]
    fn trace_pool(&mut self, kind: StepKind, ask: Ask, say: Say) {
        let spot = self.cx.run.marks.last_pool.map_or(Spot::Nowhere, Spot::Pool);
        self.cx.trace(kind, ask.rule, say, spot);
        self.cx.run.marks.last_roll = self.cx.run.steps.len();
    }
}
