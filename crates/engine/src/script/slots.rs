//! Putting actions in the order of play: corrections take the place of what they correct, and a
//! `resume` is tied to the action that it goes on with.

use std::collections::BTreeMap;
use std::ops::Range;

use provost_log::{Event, Kind};

use crate::game::Game;
use crate::lexicon::Lexicon;
use crate::muster::Muster;
use crate::number;
use crate::phrase::Phrase;
use crate::problem::{Place, Problem};
use crate::report::Intervention;
use crate::schema::{Timing, find_verb};

/// An action and the lines under it.
pub(super) struct Slot<'a> {
    /// The index of the event that first stood here.
    pub event: usize,
    /// The line of that event.
    pub stands_at: u32,
    pub line: u32,
    /// By its own name, however it was typed.
    pub verb: &'a str,
    /// Whether it was typed as a synonym, which may have been meant as some other play.
    pub is_shorthand: bool,
    /// The words after the verb.
    pub words: Phrase<'a>,
    /// Its details and outcomes, in [`Slots::lines`].
    pub body: Range<usize>,
    /// The slots of the `resume` lines that go on with it.
    pub resumed_by: Vec<usize>,
    /// Its label, and those of the actions that it replaces.
    labels: Vec<&'a str>,
    /// For a `resume`, the slot that it goes on with.
    pub resumes: Option<usize>,
}

pub(super) struct Slots<'a> {
    pub slots: Vec<Slot<'a>>,
    pub lines: Vec<Event<'a>>,
    pub corrections: Vec<Intervention>,
    /// Runs of events within which the state isn't what it was when they were written.
    pub rewritten: Vec<Range<usize>>,
    labels: BTreeMap<&'a str, Vec<(u32, usize)>>,
    /// The first line, last line and slot of each action as written.
    written: Vec<(u32, u32, usize)>,
}

impl<'a> Slots<'a> {
    pub fn read<G: Game>(
        lexicon: &'a Lexicon,
        muster: &'a Muster,
        problems: &mut Vec<Problem>,
    ) -> Slots<'a> {
        let events = lexicon.log.events().len();
        let mut all = Slots {
            slots: Vec::with_capacity(events / 3),
            lines: Vec::with_capacity(events),
            corrections: Vec::new(),
            rewritten: Vec::new(),
            labels: BTreeMap::new(),
            written: Vec::with_capacity(events / 3),
        };
        let reads_shorthand = muster.reads_shorthand();
        let mut open: Option<usize> = None;
        let mut correcting: Option<(u32, usize)> = None;
        for (index, event) in lexicon.log.events().enumerate() {
            match (event.kind, open) {
                (Kind::Detail | Kind::Outcome, Some(slot)) => {
                    all.lines.push(event);
                    all.slots[slot].body.end = all.lines.len();
                    all.written.last_mut().into_iter().for_each(|it| it.1 = event.line);
                }
                (Kind::Detail | Kind::Outcome, None) => problems.push(Problem::new(
                    Place::line(event.line),
                    "this line needs an action above it",
                )),
                (Kind::Action, _) => {
                    let mut words = Phrase::new(lexicon, Some(muster), event);
                    let (verb, is_shorthand) = take_verb::<G>(&mut words, reads_shorthand);
                    if verb != "correct" {
                        let slot = all.add(index, event.line, verb, words, correcting.take());
                        all.slots[slot].is_shorthand = is_shorthand || verb == "end";
                        open = Some(slot);
                        continue;
                    }
                    open = None;
                    problems.extend(correcting.take().map(nothing_follows));
                    match all.corrected(words, event.line) {
                        Ok((slot, false)) => correcting = Some((event.line, slot)),
                        Ok((slot, true)) => {
                            problems.extend(all.withdraw(slot, index, event.line).err())
                        }
                        Err(problem) => problems.push(problem),
                    }
                }
                _ => {}
            }
        }
        problems.extend(correcting.map(nothing_follows));
        all
    }

    fn add(
        &mut self,
        event: usize,
        line: u32,
        verb: &'a str,
        mut words: Phrase<'a>,
        correcting: Option<(u32, usize)>,
    ) -> usize {
        let place = correcting.map_or(self.slots.len(), |(_, slot)| slot);
        let mut labels =
            correcting.map_or_else(Vec::new, |_| std::mem::take(&mut self.slots[place].labels));
        // The `@X` of a bare `resume` names another action.
        if (verb != "resume" || words.written().count() > 1)
            && let Some((label, _)) = words.take_label()
        {
            self.labels.entry(label).or_default().push((line, place));
            labels.push(label);
        }
        self.written.push((line, line, place));
        let body = self.lines.len()..self.lines.len();
        let slot = Slot {
            event,
            stands_at: line,
            line,
            verb,
            is_shorthand: false,
            words,
            body,
            resumed_by: Vec::new(),
            labels,
            resumes: None,
        };
        match correcting {
            None => self.slots.push(slot),
            Some((at, _)) => {
                let old = &self.slots[place];
                let text = format!("line {line} replaces the action on line {}", old.line);
                let replaced = Some(old.line);
                self.corrections.push(Intervention { line: at, judge: None, replaced, text });
                self.rewritten.push(old.event..event);
                self.slots[place] = Slot { event: old.event, stands_at: old.stands_at, ..slot };
            }
        }
        place
    }

    /// The slot that a `correct` line is about, and whether nothing is to take its place.
    fn corrected(&self, mut words: Phrase, line: u32) -> Result<(usize, bool), Problem> {
        let (named, is_withdrawn) = (self.target(&mut words, line)?, words.eat("withdrawn"));
        words.end()?;
        let last = self.written.last().map(|it| it.2);
        let slot = named.or(last).map(|slot| (slot, is_withdrawn));
        slot.ok_or(Problem::new(Place::line(line), "there is no action to correct"))
    }

    fn withdraw(&mut self, slot: usize, event: usize, line: u32) -> Result<(), Problem> {
        let is_last = slot + 1 == self.slots.len();
        let old = self.slots.pop_if(|_| is_last).ok_or_else(|| {
            Problem::new(Place::line(line), "only the last action can be withdrawn")
                .help("replace an earlier one with `correct`, or have a judge rewind to it")
        })?;
        // The next action gets this slot, and must not answer to the old one's lines or label.
        let first = self.written.partition_point(|it| it.0 < old.stands_at);
        let later = self.written.split_off(first);
        self.written.extend(later.into_iter().filter(|it| it.2 != slot));
        for label in &old.labels {
            if let Some(uses) = self.labels.get_mut(label) {
                let later = uses.split_off(uses.partition_point(|it| it.0 < old.stands_at));
                uses.extend(later.into_iter().filter(|it| it.1 != slot));
            }
        }
        self.rewritten.push(old.event..event);
        let text = format!("the action on line {} is withdrawn", old.line);
        self.corrections.push(Intervention { line, judge: None, replaced: Some(old.line), text });
        Ok(())
    }

    /// Takes `@X`, if it is next: the latest action above `line` with that label, or on that line.
    pub fn target(&self, words: &mut Phrase, line: u32) -> Result<Option<usize>, Problem> {
        let Some(name) = words.peek().and_then(|word| word.strip_prefix('@')) else {
            return Ok(None);
        };
        words.word();
        let labelled = self.labels.get(name).and_then(|uses| {
            uses[..uses.partition_point(|&(at, _)| at < line)].last().map(|&(_, slot)| slot)
        });
        let numbered = || {
            let wanted = u32::try_from(number::count(name)?).ok().filter(|&it| it < line)?;
            let above = &self.written[..self.written.partition_point(|it| it.0 <= wanted)];
            above.last().filter(|it| wanted <= it.1).map(|it| it.2)
        };
        labelled.or_else(numbered).map(Some).ok_or_else(|| {
            Problem::new(words.last_place(), format!("no earlier action is `@{name}`"))
                .suggest(name, self.labels.keys().copied())
        })
    }

    /// Ties each `resume` to its action.
    pub fn tie(&mut self, timing: fn(&str) -> Timing, problems: &mut Vec<Problem>) {
        if self.slots.iter().all(|slot| slot.verb != "resume") {
            return;
        }
        let (mut interrupted, mut is_held_open) = (None::<usize>, false);
        for index in 0..self.slots.len() {
            let Slot { verb, line, event, .. } = self.slots[index];
            if verb != "resume" {
                match timing(verb) {
                    Timing::Provoking => {
                        is_held_open = interrupted
                            .is_some_and(|at| timing(self.slots[at].verb) == Timing::Split)
                    }
                    Timing::Reaction => {}
                    Timing::Plain if is_held_open || verb == "ruling" => {}
                    _ => (interrupted, is_held_open) = (Some(index), false),
                }
                continue;
            }
            is_held_open = false;
            let mut words = self.slots[index].words.clone();
            let target = self.target(&mut words, line).and_then(|named| {
                words.end()?;
                let target = named.or(interrupted).filter(|&it| it < index);
                let target = target.map(|it| self.slots[it].resumes.unwrap_or(it));
                let resumable = |&it: &usize| !matches!(self.slots[it].verb, "ruling" | "resume");
                let none = || Problem::new(Place::line(line), "there is no action to resume");
                target.filter(resumable).ok_or_else(none)
            });
            match target {
                Ok(target) => {
                    self.slots[index].resumes = Some(target);
                    self.slots[target].resumed_by.push(index);
                    self.rewritten.push(self.slots[target].event..event);
                }
                Err(problem) => problems.push(problem),
            }
        }
    }
}

fn nothing_follows((line, _): (u32, usize)) -> Problem {
    Problem::new(Place::line(line), "the action that replaces it must follow `correct`")
}

/// Takes a line's verb, and says whether it was a synonym. One of the game's is given by its own name.
fn take_verb<'a, G: Game>(words: &mut Phrase<'a>, reads_shorthand: bool) -> (&'a str, bool) {
    let may_be_a_synonym = reads_shorthand && words.verb::<G>().is_none();
    let found = may_be_a_synonym.then(|| find_verb::<G>(words.folded())).flatten();
    let first = words.word().unwrap_or_default();
    let Some((verb, count)) = found else { return (first, false) };
    for _ in 1..count {
        words.word();
    }
    words.spell_out(Place { from: 0, ..words.last_place() }, || verb.signature.name.to_owned());
    (verb.signature.name, true)
}
