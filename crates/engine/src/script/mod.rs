//! A log's actions with every name resolved, in the order of play.

mod cast;
mod claims;
mod common;
mod details;
mod slots;

use std::ops::Range;

use provost_log::{Event, Kind, limits};

use crate::claim::Claim;
use crate::cx::Part;
use crate::evidence::{Body, Evidence, Shape};
use crate::game::{Game, Timing};
use crate::lexicon::{Lexicon, is_same};
use crate::muster::{Muster, PlayerId, UnitId};
use crate::phrase::{Phrase, unquoted};
use crate::problem::{MOST_PROBLEMS, Place, Problem, nearest};
use crate::report::Intervention;
use crate::rule::{Bearing, RuleId, key};
use crate::table::Layout;
use slots::{Slot, Slots};

pub(crate) use cast::Cast;
pub(crate) use common::{Decision, Ruling, VERBS as COMMON_VERBS};

pub(crate) enum Act<A> {
    Play(A),
    /// A verb that the game doesn't know, with the units that the action names.
    Unknown(Vec<UnitId>),
    Turn(i32, PlayerId),
    State,
    Place(UnitId),
    Score(PlayerId, i32),
    Result(Vec<(PlayerId, i32)>),
    /// A concession, or time being called.
    End(Option<PlayerId>),
    Ruling(Box<Ruling>),
    /// What is left of a `resume` whose details went to its action.
    Claims,
}

impl<A> Act<A> {
    /// Whether it only says how things are, so that it has no outcome to state.
    pub fn is_agreed(&self) -> bool {
        !matches!(self, Act::Play(_))
    }
}

/// Something brought into an action that the engine may not know: a card, or a detail's key.
#[derive(Debug)]
pub(crate) struct Outsider {
    pub name: String,
    pub bears: Bearing,
    /// The implemented rule of that name, which the game may ask about.
    pub rule: Option<RuleId>,
}

/// Everything about an action but what it does.
#[derive(Debug, Default)]
pub(crate) struct Header {
    pub line: u32,
    pub last_line: u32,
    pub details: Range<u32>,
    pub claims: Vec<(Place, Claim)>,
    pub outsiders: Vec<Outsider>,
    /// Each verb, key or claim that the game doesn't know: its place, a message and any help.
    pub unknowns: Vec<Problem>,
    pub part: Part,
}

pub(crate) struct Entry<A> {
    pub act: Act<A>,
    pub header: Header,
    /// How many events come before it.
    pub event: usize,
    /// Its line, or that of the action that it corrects.
    pub stands_at: u32,
    pub is_boundary: bool,
    /// The entry that a `resume` goes on with.
    pub resumes: Option<usize>,
}

pub(crate) struct Script<A> {
    pub entries: Vec<Entry<A>>,
    pub evidence: Evidence,
    pub corrections: Vec<Intervention>,
    pub rewritten: Vec<Range<usize>>,
}

struct Reader<'a, G> {
    game: &'a G,
    muster: &'a Muster,
    layout: &'a Layout,
    lexicon: &'a Lexicon<'a>,
    slots: &'a Slots<'a>,
    evidence: Evidence,
    problems: &'a mut Vec<Problem>,
}

pub(crate) fn read<G: Game>(
    game: &G,
    muster: &Muster,
    layout: &Layout,
    lexicon: &Lexicon,
    problems: &mut Vec<Problem>,
) -> Script<G::Action> {
    let mut slots = Slots::read(lexicon, muster, problems);
    slots.tie(G::timing, problems);
    let evidence = Evidence::with_room_for(slots.lines.len());
    let mut reader = Reader { game, muster, layout, lexicon, slots: &slots, evidence, problems };
    let mut entries = Vec::with_capacity(slots.slots.len());
    for index in 0..slots.slots.len() {
        if reader.problems.len() >= MOST_PROBLEMS {
            break;
        }
        match reader.entry(index) {
            Ok(entry) => entries.push(entry),
            Err(problem) => reader.problems.push(problem),
        }
    }
    let evidence = reader.evidence;
    Script { entries, evidence, corrections: slots.corrections, rewritten: slots.rewritten }
}

impl<'a, G: Game> Reader<'a, G> {
    fn entry(&mut self, index: usize) -> Result<Entry<G::Action>, Problem> {
        let slots = &self.slots.slots;
        let slot = &slots[index];
        let whole = slot.resumes.map_or(slot, |target| &slots[target]);
        let split = !whole.resumed_by.is_empty() && G::timing(whole.verb) == Timing::Split;
        let last_line = self.lines(slot).last().map_or(slot.line, |event| event.line);
        let mut header = Header { line: slot.line, last_line, ..Header::default() };
        header.part = match (split, slot.resumes) {
            (true, None) => Part::Opening,
            (true, Some(_)) => Part::Rest,
            (false, _) => Part::Whole,
        };
        self.read_outcomes(slot, &mut header);
        let act = if slot.verb == "resume" && !(split && whole.resumed_by.last() == Some(&index)) {
            header.claims.retain(|(_, claim)| !claim.is_change());
            Act::Claims
        } else {
            for &resume in whole.resumed_by.iter().filter(|_| !split) {
                // The `resume` itself reports any problem with these lines.
                let (mut later, problems) = (Header::default(), self.problems.len());
                self.read_outcomes(&slots[resume], &mut later);
                self.problems.truncate(problems);
                header.claims.extend(later.claims.into_iter().filter(|it| it.1.is_change()));
            }
            let mut sections = self.read_details(whole, &mut header);
            self.act(whole, &mut sections, &mut header)?
        };
        CLAIMS
            .check(header.claims.len())
            .map_err(|it| Problem::past(Place::line(slot.line), it))?;
        let is_boundary = slot.verb == "turn" || G::timing(slot.verb) == Timing::Boundary;
        let Slot { event, stands_at, resumes, .. } = *slot;
        Ok(Entry { act, header, event, stands_at, is_boundary, resumes })
    }

    fn lines(&self, slot: &Slot) -> &'a [Event<'a>] {
        &self.slots.lines[slot.body.clone()]
    }

    fn phrase(&self, event: Event<'a>) -> Phrase<'a> {
        Phrase::new(self.lexicon, Some(self.muster), event)
    }

    fn act(
        &mut self,
        slot: &Slot<'a>,
        sections: &mut [Phrase<'a>],
        header: &mut Header,
    ) -> Result<Act<G::Action>, Problem> {
        let mut words = slot.words.clone();
        if slot.verb == "state" {
            if words.is_done() {
                return Err(words.expected("a claim"));
            }
            self.read_claims(words, header);
            return Ok(Act::State);
        }
        if let Some(action) = self.game.read(slot.verb, &mut words, sections)? {
            return words.end().map(|()| Act::Play(action));
        }
        if let Some(act) = common::read(slot.verb, &mut words, self.slots, slot.line)? {
            if matches!(act, Act::Ruling(_)) && !slot.body.is_empty() {
                return Err(Problem::new(
                    Place::line(slot.line),
                    "a ruling takes no lines under it",
                )
                .help("to change the table, correct the action or rewind to it"));
            }
            return words.end().map(|()| act);
        }
        let message = format!("`{}` is not an action that Provost knows in this game", slot.verb);
        let verbs = G::VERBS.iter().copied().chain(common::VERBS);
        let unknown =
            Problem::new(Place::words(slot.line, 0, 1), message).suggest(slot.verb, verbs);
        header.unknowns.retain(|it| it.message.contains("claim"));
        header.unknowns.insert(0, unknown);
        let mut units = Vec::new();
        for mut line in
            [words].into_iter().chain(self.lines(slot).iter().map(|&it| self.phrase(it)))
        {
            while !line.is_done() {
                match line.at_piece().then(|| line.piece().ok()).flatten() {
                    Some((unit, _)) => units.push(unit),
                    None => drop(line.word()),
                }
            }
        }
        units.sort();
        units.dedup();
        Ok(Act::Unknown(units))
    }

    fn read_outcomes(&mut self, slot: &Slot, header: &mut Header) {
        for &event in self.lines(slot).iter().filter(|event| event.kind == Kind::Outcome) {
            self.read_claims(self.phrase(event), header);
        }
    }

    fn read_claims(&mut self, words: Phrase, header: &mut Header) {
        for item in words.without_full_stop().items() {
            let place = item.rest_place();
            match claims::read(self.game, self.muster, self.layout, item.clone()) {
                Ok(Some(claims)) => claims.iter().for_each(|&it| header.claims.push((place, it))),
                Ok(None) => {
                    let text = item.written().collect::<Vec<_>>().join(" ");
                    let message =
                        format!("`{text}` is not a claim that Provost knows in this game");
                    header.unknowns.push(Problem::new(place, message));
                }
                Err(problem) => self.problems.push(problem),
            }
        }
    }

    /// Returns the words of each line that starts a section.
    fn read_details(&mut self, slot: &Slot, header: &mut Header) -> Vec<Phrase<'a>> {
        let (start, mut sections) = (self.evidence.details.len(), Vec::new());
        // The details of an unknown verb may mean anything, so they aren't held to the keys' shapes.
        let is_known = || {
            G::VERBS.iter().any(|it| is_same(it, slot.verb)) || common::VERBS.contains(&slot.verb)
        };
        if slot.body.is_empty() && slot.resumed_by.is_empty() || !is_known() {
            header.details = start as u32..start as u32;
            return sections;
        }
        let slots = self.slots;
        for part in [slot].into_iter().chain(slot.resumed_by.iter().map(|&it| &slots.slots[it])) {
            for &event in self.lines(part).iter().filter(|it| it.kind == Kind::Detail) {
                let read = self.read_detail(slot.verb, self.phrase(event), &mut sections, header);
                if let Err(problem) = read {
                    self.problems.push(problem);
                }
            }
        }
        let size = |body: &Body| match body {
            Body::Faces { faces, .. } => faces.len(),
            Body::Count { of, .. } => *of as usize,
            _ => 0,
        };
        let dice = self.evidence.details[start..].iter().map(|it| size(&it.body)).sum();
        let within = limits::ACTION_DICE.check(dice);
        let within =
            within.and(DETAILS.check(self.evidence.details.len() - start + sections.len()));
        self.problems.extend(within.err().map(|it| Problem::past(Place::line(slot.line), it)));
        header.details = start as u32..self.evidence.details.len() as u32;
        sections
    }

    fn read_detail(
        &mut self,
        verb: &str,
        mut words: Phrase<'a>,
        sections: &mut Vec<Phrase<'a>>,
        header: &mut Header,
    ) -> Result<(), Problem> {
        let mut head = words.clone();
        let name = words.word().unwrap_or_default();
        if name == "using" && words.eat(":") {
            header.outsiders.extend(words.items().filter_map(|item| self.outsider(&item)));
            return Ok(());
        }
        let key = match (verb, name) {
            ("place", "to") => Some(&crate::TO),
            _ => G::KEYS.iter().copied().find(|key| is_same(key.name, name)),
        };
        match (key, key.map(|_| details::read_labels(self.game, self.muster, &mut words))) {
            (_, Some(Err(problem))) => Err(problem),
            (Some(key), Some(Ok(Some(_)))) if matches!(key.shape, Shape::Section) => {
                sections.push(words);
                Ok(())
            }
            (Some(key), Some(Ok(Some(labels)))) => {
                self.evidence.read(key, labels, sections.len(), words)
            }
            _ => {
                let all: Vec<&str> = std::iter::from_fn(|| head.word_before(":")).collect();
                let (text, place) = (all.join(" "), Place { from: 0, ..head.last_place() });
                let near = match key {
                    None => nearest(name, G::KEYS.iter().map(|key| key.name)),
                    Some(_) => nearest(
                        words.peek().unwrap_or_default(),
                        self.muster.names.units.keys().map(String::as_str),
                    ),
                };
                let message = format!("`{text}:` is not a detail that Provost knows in this game");
                let help = near.map(|name| format!("did you mean `{name}`?"));
                header.unknowns.push(Problem { place, message, help });
                let name = format!("`{text}:`");
                header.outsiders.push(Outsider { name, bears: Bearing::ANYTHING, rule: None });
                Ok(())
            }
        }
    }

    fn outsider(&self, item: &Phrase) -> Option<Outsider> {
        let name = item.written().map(unquoted).collect::<Vec<_>>().join(" ");
        let (ruleset, wanted) = (&self.muster.ruleset, key(name.split('(').next()?));
        if ruleset.ignored.iter().any(|it| key(it) == wanted) {
            return None;
        }
        let game = ruleset.game;
        let listed = game.unimplemented_keys.iter().position(|it| *it == wanted);
        let bears = listed.map_or(Bearing::ANYTHING, |index| game.unimplemented[index].bears);
        let rule = game.rules.iter().find(|rule| rule.keys.contains(&wanted)).map(|rule| rule.id);
        Some(Outsider { name, bears, rule: rule.filter(|id| ruleset.revision_name(id).is_some()) })
    }
}

/// Claims are held against each other, so their cost is quadratic.
const CLAIMS: provost_log::Limit = provost_log::Limit { most: 2_000, what: "claims in an action" };
const DETAILS: provost_log::Limit =
    provost_log::Limit { most: 2_000, what: "details in an action" };
