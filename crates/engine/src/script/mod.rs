//! A log's actions with every name resolved, in the order of play.

mod args;
mod cast;
mod claims;
mod common;
mod details;
mod header;
mod losses;
mod named;
mod pools;
mod scene;
mod slots;
mod values;

use std::ops::Range;

use provost_log::{Event, Kind, Limit};

use crate::evidence::{Evidence, Subject, Value, slice};
use crate::game::Game;
use crate::lexicon::{Lexicon, is_same};
use crate::muster::{Muster, PlayerId, UnitId};
use crate::phrase::{Lean, Phrase};
use crate::play::Part;
use crate::problem::{MOST_PROBLEMS, Place, Problem};
use crate::report::Intervention;
use crate::schema::{Bearing, Clause, Timing, Verb};
use crate::table::Layout;
use claims::ClaimReader;
use named::Lasting;
use scene::Scene;
use slots::{Slot, Slots};

pub(crate) use cast::Cast;
pub(crate) use common::{Decision, Ruling, VERBS as COMMON_VERBS};
pub(crate) use header::{Header, Question};
pub(crate) use named::{NamedKind, NamedUse};

pub(crate) enum Act<A> {
    Play(A),
    /// Play that Provost doesn't model: `other`, or the name of a rule that it lacks.
    Other,
    /// A verb that can't be read.
    Unread,
    Turn(i32, PlayerId),
    EndTurn,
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

    /// Whether it is something done on the table.
    pub fn is_play(&self) -> bool {
        matches!(self, Act::Play(_) | Act::Other | Act::Unread)
    }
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
    scene: Scene,
    lasting: Lasting,
    problems: &'a mut Vec<Problem>,
}

/// Claims are held against each other, so their cost is quadratic.
const CLAIMS: Limit = Limit { most: 2_000, what: "claims in an action" };

pub(crate) fn read<G: Game>(
    game: &G,
    muster: &Muster,
    layout: &Layout,
    lexicon: &Lexicon,
    problems: &mut Vec<Problem>,
) -> Script<G::Action> {
    let mut slots = Slots::read::<G>(lexicon, muster, problems);
    slots.tie(timing::<G>, problems);
    let mut reader = Reader {
        game,
        muster,
        layout,
        lexicon,
        slots: &slots,
        evidence: Evidence::with_room_for(slots.lines.len()),
        scene: Scene::default(),
        lasting: Lasting::default(),
        problems,
    };
    let mut entries = Vec::with_capacity(slots.slots.len());
    for index in 0..slots.slots.len() {
        if reader.problems.len() >= MOST_PROBLEMS {
            break;
        }
        // An entry is large, so it is read where it will stay.
        let Slot { event, stands_at, resumes, .. } = slots.slots[index];
        entries.push(Entry {
            act: Act::Claims,
            header: Header::default(),
            event,
            stands_at,
            is_boundary: false,
            resumes,
        });
        if let Some(entry) = entries.last_mut()
            && let Err(problem) = reader.entry(index, entry)
        {
            entries.pop();
            reader.problems.push(problem);
        }
    }
    let evidence = reader.evidence;
    Script { entries, evidence, corrections: slots.corrections, rewritten: slots.rewritten }
}

fn verb_named<G: Game>(name: &str) -> Option<&'static Verb<G>> {
    G::VERBS.iter().find(|verb| is_same(verb.signature.name, name))
}

/// The timing of a verb, given by its own name. Nothing that Provost doesn't model can be resumed.
fn timing<G: Game>(name: &str) -> Timing {
    match (verb_named::<G>(name), name) {
        (Some(verb), _) => verb.signature.timing,
        (None, "turn" | "end") => Timing::Boundary,
        (None, _) if name != "other" && common::VERBS.contains(&name) => Timing::Plain,
        (None, _) => Timing::Reaction,
    }
}

impl<'a, G: Game> Reader<'a, G> {
    fn entry(&mut self, index: usize, entry: &mut Entry<G::Action>) -> Result<(), Problem> {
        let slots = &self.slots.slots;
        let slot = &slots[index];
        let whole = slot.resumes.map_or(slot, |target| &slots[target]);
        let verb = match whole.is_shorthand {
            true => verb_named::<G>(whole.verb),
            false => whole.words.line_start().verb::<G>(),
        };
        let timing = verb.map_or_else(|| timing::<G>(whole.verb), |verb| verb.signature.timing);
        let is_split = !whole.resumed_by.is_empty() && timing == Timing::Split;
        let header = &mut entry.header;
        (header.line, header.order) = (slot.line, index as u32);
        header.last_line = self.lines(slot).last().map_or(slot.line, |event| event.line);
        header.is_boundary = slot.resumes.is_none() && timing == Timing::Boundary;
        header.part = match (is_split, slot.resumes) {
            (true, None) => Part::Opening,
            (true, Some(_)) => Part::Rest,
            (false, _) => Part::Whole,
        };
        let is_rest = is_split && whole.resumed_by.last() == Some(&index);
        entry.act = if slot.verb == "resume" && !is_rest {
            // The action itself reports any problem with its words.
            if let Some(Verb { signature, .. }) = verb
                && let Ok(args) =
                    args::read(signature, self.muster, &self.scene, &mut whole.words.clone())
            {
                args.fill(signature, header);
            }
            self.read_outcomes(slot, header);
            header.claims.retain(|(_, claim)| !claim.is_change());
            Act::Claims
        } else {
            let act = self.act(verb, whole, header);
            if act.is_ok() || !header.parties.is_empty() {
                self.read_outcomes(slot, header);
            }
            for &resume in whole.resumed_by.iter().filter(|_| !is_split) {
                self.take_changes(&slots[resume], header);
            }
            act?
        };
        let within = CLAIMS.check(header.claims.len());
        within.map_err(|limit| Problem::past(Place::line(slot.line), limit))?;
        header.guesses_side = self.lexicon.guessed_side.take() && !self.muster.complete;
        self.scene.note(header, self.layout);
        self.note_who_is_named(header);
        self.lasting.pass(self.muster, header);
        entry.is_boundary = header.is_boundary;
        Ok(())
    }

    fn lines(&self, slot: &Slot) -> &'a [Event<'a>] {
        &self.slots.lines[slot.body.clone()]
    }

    fn phrase(&self, event: Event<'a>) -> Phrase<'a> {
        Phrase::new(self.lexicon, Some(self.muster), event)
    }

    fn act(
        &mut self,
        verb: Option<&'static Verb<G>>,
        slot: &Slot<'a>,
        header: &mut Header,
    ) -> Result<Act<G::Action>, Problem> {
        let problems = self.problems.len();
        let act = match verb {
            Some(verb) => self.play(verb, slot, header),
            None if slot.is_shorthand && !self.muster.reads_shorthand() => {
                self.unmodelled(slot, header)
            }
            None => self.common_act(slot, header),
        };
        if !slot.is_shorthand || act.is_ok() && self.problems.len() == problems {
            return act;
        }
        // A word such as `run` or `test` may start a line about anything, so this is no error.
        let why = self.problems.split_off(problems).into_iter().chain(act.err()).next();
        let Header { line, last_line, order, .. } = *header;
        *header = Header { line, last_line, order, ..Header::default() };
        header.questions.extend(why.map(Question::Unread));
        self.name_units_in_text(slot, header);
        Ok(Act::Unread)
    }

    fn play(
        &mut self,
        Verb { signature, build }: &'static Verb<G>,
        slot: &Slot<'a>,
        header: &mut Header,
    ) -> Result<Act<G::Action>, Problem> {
        header.signature = Some(signature);
        let args = args::read(signature, self.muster, &self.scene, &mut slot.words.clone());
        args.iter().for_each(|args| args.fill(signature, header));
        let mut groups = self.read_details(slot, header);
        let mut args = args?;
        if !groups.is_empty() {
            args.read_groups(signature, &mut groups)?;
            args.fill(signature, header);
        }
        if let Some(name) = args.rule.take().or(signature.rule.map(str::to_owned)) {
            let named = self.evidence.named_rule(self.muster, name, Some(args.unit(0)));
            let named = named.map_err(|message| Problem::new(args.end, message))?;
            let is_applied = named.iter().any(|named| matches!(named.kind, NamedKind::Use(_)));
            header.named.extend(named);
            if !is_applied {
                header.signature = None;
                header.parties.iter_mut().for_each(|party| party.1 = Bearing::ANYTHING);
                return Ok(Act::Other);
            }
        }
        build(self.game, args).map(Act::Play)
    }

    fn common_act(
        &mut self,
        slot: &Slot<'a>,
        header: &mut Header,
    ) -> Result<Act<G::Action>, Problem> {
        let (mut words, here) = (slot.words.clone(), Place::line(slot.line));
        let act = match common::read(slot.verb, &mut words, self.slots, slot.line)? {
            Some(act) => words.end().map(|()| act)?,
            None if slot.verb != "state" => return self.unmodelled(slot, header),
            None if words.is_done() => return Err(words.expected("a claim")),
            None => {
                self.read_claims(words, header);
                Act::State
            }
        };
        match act {
            Act::Ruling(_) if !slot.body.is_empty() => {
                return Err(Problem::new(here, "a ruling takes no lines under it")
                    .help("to change the table, correct the action or rewind to it"));
            }
            Act::EndTurn if !G::PLAYER_TURNS => {
                return Err(Problem::new(here, "this game has no player turns")
                    .help("start the next round with `round N`; an activation needs no end"));
            }
            Act::EndTurn => {
                let (mut players, last) = (self.muster.players(), self.scene.active);
                let is_pair = players.len() == 2 && last.is_some();
                self.scene.active = players.find(|&player| is_pair && Some(player) != last);
            }
            Act::Turn(_, player) => self.scene.active = Some(player),
            Act::Score(player, _) => header.player = Some(player),
            _ => {}
        }
        match self.read_details(slot, header).first() {
            Some(group) => {
                Err(Problem::new(group.rest_place(), "this action has no groups of weapons"))
            }
            None => Ok(act),
        }
    }

    /// An action that isn't one of the game's. Its details may mean anything, so they aren't read.
    fn unmodelled(
        &mut self,
        slot: &Slot<'a>,
        header: &mut Header,
    ) -> Result<Act<G::Action>, Problem> {
        self.name_units_in_text(slot, header);
        if slot.verb == "other" {
            if slot.words.is_done() {
                return Err(slot.words.expected("what was played"));
            }
            let name = format!("the play on line {}", slot.line);
            header.named.push(self.evidence.bring_in(
                name,
                Clause::BROUGHT_IN,
                NamedKind::Unimplemented,
            ));
            return Ok(Act::Other);
        }
        if let Some((id, name, reach)) = named::rule_as_verb(self.muster, slot.verb, &slot.words) {
            let named = (!reach.is_empty())
                .then(|| self.evidence.bring_in(name, &reach, NamedKind::Unimplemented));
            header.named.extend(named.map(|named| named::NamedRule { id: Some(id), ..named }));
            return Ok(Act::Other);
        }
        let message = format!("`{}` is not an action that Provost knows in this game", slot.verb);
        let verbs = G::VERBS.iter().map(|verb| verb.signature.name).chain(common::VERBS);
        let problem = Problem::new(Place::words(slot.line, 0, 1), message)
            .help("start the line with `other` if it is play that Provost doesn't model");
        header.questions.push(Question::Unread(problem.suggest(slot.verb, verbs)));
        Ok(Act::Unread)
    }

    fn name_units_in_text(&self, slot: &Slot<'a>, header: &mut Header) {
        let lines = self.lines(slot).iter().map(|&event| self.phrase(event));
        let lines = lines.filter(|line| line.peek() != Some("note"));
        let mut seen = std::collections::BTreeSet::new();
        let units =
            [slot.words.clone()].into_iter().chain(lines).flat_map(|mut line| line.units_in_text());
        header.parties =
            units.filter(|&unit| seen.insert(unit)).map(|unit| (unit, Bearing::ANYTHING)).collect();
        header.player = header.parties.first().map(|party| self.muster[party.0].player);
    }

    fn read_outcomes(&mut self, slot: &Slot, header: &mut Header) {
        for &event in self.lines(slot).iter().filter(|event| event.kind == Kind::Outcome) {
            self.read_claims(self.phrase(event), header);
        }
    }

    /// Adds what a `resume` says that its action did. The `resume` reports any problem with that.
    fn take_changes(&mut self, resume: &Slot, header: &mut Header) {
        let (parties, problems) = (header.parties.clone(), self.problems.len());
        let mut later = Header { parties, player: header.player, ..Header::default() };
        self.read_outcomes(resume, &mut later);
        self.problems.truncate(problems);
        header.claims.extend(later.claims.into_iter().filter(|(_, claim)| claim.is_change()));
    }

    fn read_claims(&mut self, mut words: Phrase, header: &mut Header) {
        let reader = ClaimReader { game: self.game, muster: self.muster, layout: self.layout };
        words.lean = Lean { side: None, ..header.lean() };
        // Of two namesakes in one attack, it is the target's losses that people write down.
        if header.target().is_some() && header.lean().recent[1] == header.target() {
            words.lean.side = header.target().map(|unit| (self.muster[unit].player, true));
        }
        for item in words.without_full_stop().items() {
            let place = item.rest_place();
            let is_shorthand = losses::is_shorthand(&item);
            let is_read = !is_shorthand || self.muster.reads_shorthand();
            match if is_read { reader.read(header, item.clone()) } else { Ok(None) } {
                Ok(Some(claims)) => {
                    claims.iter().for_each(|&claim| header.claims.push((place, claim)))
                }
                Ok(None) => {
                    let text = item.written().collect::<Vec<_>>().join(" ");
                    let message =
                        format!("`{text}` is not a claim that Provost knows in this game");
                    header.questions.push(Question::Unread(Problem::new(place, message)));
                }
                Err(problem) if is_shorthand => header.questions.push(Question::Unread(problem)),
                Err(problem) => self.problems.push(problem),
            }
        }
    }

    fn note_who_is_named(&mut self, header: &mut Header) {
        let mut models = self.lexicon.take_models();
        models.retain(|&model| self.evidence.cast.name(model, header.order));
        header.first_named = models;
        let start = self.evidence.values.len();
        let rolled_for = slice(&self.evidence.details, &header.details).iter().filter_map(|pool| {
            match pool.subject {
                Subject::Unit(unit) if pool.key.is_pool() => Some(unit),
                _ => None,
            }
        });
        for unit in
            rolled_for.chain(header.claims.iter().filter_map(|(_, claim)| claim.unit(self.layout)))
        {
            let is_listed = self.evidence.values[start..].contains(&Value::Unit(unit));
            if !is_listed && header.parties.iter().all(|party| party.0 != unit) {
                self.evidence.values.push(Value::Unit(unit));
            }
        }
        header.bystanders = start as u32..self.evidence.values.len() as u32;
    }
}
