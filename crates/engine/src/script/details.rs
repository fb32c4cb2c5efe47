//! Reading an action's details: their keys, their labels, and what they bring in.

use provost_log::{Kind, Limit, limits};
use smallvec::SmallVec;

use super::named::NamedKind;
use super::slots::Slot;
use super::{Header, Question, Reader, values};
use crate::evidence::{Body, Detail, Subject, Value, slice};
use crate::game::Game;

use crate::phrase::{Lean, Phrase};
use crate::problem::{Place, Problem, nearest};
use crate::schema::{Clause, Key, Shape, Unstated};

type Groups<'a> = SmallVec<[Phrase<'a>; 1]>;

const DETAILS: Limit = Limit { most: 2_000, what: "details in an action" };

impl<'a, G: Game> Reader<'a, G> {
    /// Reads the details of an action and of its `resume` lines. Gives those that start a group.
    pub(super) fn read_details(&mut self, slot: &Slot, header: &mut Header) -> Groups<'a> {
        let (start, mut groups, slots) = (self.evidence.details.len(), Groups::new(), self.slots);
        let lean = header.lean();
        for part in [slot].into_iter().chain(slot.resumed_by.iter().map(|&at| &slots.slots[at])) {
            for &event in self.lines(part).iter().filter(|event| event.kind == Kind::Detail) {
                let mut words = self.phrase(event);
                words.lean = lean;
                let read = self.read_detail(words, &mut groups, header);
                self.problems.extend(read.err());
            }
        }
        let size = |detail: &Detail| match &detail.body {
            Body::Faces { faces, .. } => faces.len(),
            Body::Count { of, .. } => *of as usize,
            _ => 0,
        };
        let details = &self.evidence.details[start..];
        let within = limits::ACTION_DICE.check(details.iter().map(size).sum());
        match within.and(DETAILS.check(details.len() + groups.len())) {
            Ok(()) => self.question_facts(details, header),
            Err(limit) => self.problems.push(Problem::past(Place::line(slot.line), limit)),
        }
        header.details = start as u32..self.evidence.details.len() as u32;
        groups
    }

    fn read_detail(
        &mut self,
        mut words: Phrase<'a>,
        groups: &mut Groups<'a>,
        header: &mut Header,
    ) -> Result<(), Problem> {
        let own = header.signature.and_then(|signature| words.key(signature));
        let (key, is_in_full) = match own {
            Some(key) => (key, true),
            None => match self.other_key(&mut words, header)? {
                Some(found) => found,
                None => return Ok(()),
            },
        };
        let Some(labels) = self.read_labels(&mut words)? else {
            let units = self.muster.names.units.keys().map(String::as_str);
            self.unread(
                words.line_start(),
                nearest(words.peek().unwrap_or_default(), units),
                header,
            );
            return Ok(());
        };
        match key.shape {
            Shape::Section => groups.push(words),
            Shape::Rule if values::chosen(&["none"], &words).is_some() => {}
            Shape::Rule => self.name_rule(&words, labels.0, header)?,
            _ if is_in_full => self.evidence.read(key, labels, groups.len(), words)?,
            _ => {
                let text = head_of(words.line_start()).0;
                // A word such as `dice` may start a line about anything, so this is no error.
                if let Err(problem) = self.evidence.read(key, labels, groups.len(), words) {
                    self.pass_over(&text, problem, header);
                }
            }
        }
        Ok(())
    }

    /// Takes a word that isn't the name of one of the verb's own details, and says whether it is a
    /// key in full. `None` if that has dealt with the line.
    fn other_key(
        &mut self,
        words: &mut Phrase<'a>,
        header: &mut Header,
    ) -> Result<Option<(&'static Key, bool)>, Problem> {
        let (place, name) = (words.place(), words.word().unwrap_or_default());
        if name == "note" {
            return Ok(None);
        }
        if name == "using"
            && let Some((subject, 0)) = self.read_labels(words)?
        {
            words.items().try_for_each(|item| self.name_rule(&item, subject, header))?;
            return Ok(None);
        }
        let own = header.signature.and_then(|signature| Key::find(name, signature.details()));
        let any = || {
            Key::find(name, G::KEYS.iter().copied().chain([&crate::TO, &crate::WITHIN]))
                .or_else(|| self.muster.rule_key(name))
        };
        let is_read = |key: &&Key| key.name == name || self.muster.reads_shorthand();
        let Some(key) = own.filter(is_read).or_else(any).filter(is_read) else {
            let near = nearest(name, G::KEYS.iter().map(|key| key.name));
            self.unread(words.line_start(), near, header);
            return Ok(None);
        };
        if key.name != name {
            words.spell_out(place, || key.name.to_owned());
        }
        Ok(Some((key, key.name == name)))
    }

    fn name_rule(
        &mut self,
        words: &Phrase,
        subject: Subject,
        header: &mut Header,
    ) -> Result<(), Problem> {
        let user = if let Subject::Unit(unit) = subject { Some(unit) } else { None };
        let named = self.evidence.named_rule(self.muster, words.text(), user);
        header.named.extend(named.map_err(|message| Problem::new(words.rest_place(), message))?);
        Ok(())
    }

    /// Reads the labels up to the colon. `None` if one of them is neither a name nor the game's.
    #[inline]
    fn read_labels(&self, words: &mut Phrase) -> Result<Option<(Subject, u32)>, Problem> {
        if words.eat(":") { Ok(Some((Subject::Nobody, 0))) } else { self.read_each_label(words) }
    }

    fn read_each_label(&self, words: &mut Phrase) -> Result<Option<(Subject, u32)>, Problem> {
        let (mut subject, mut labels, names) = (Subject::Nobody, 0, &self.muster.names);
        while !words.eat(":") {
            let Some(word) = words.peek() else { return Err(words.expected("`:`")) };
            let label = || self.game.label(word).or_else(|| self.muster.rule_label(word));
            if let Some(bit) = (!words.at_piece()).then(label).flatten() {
                labels |= bit;
                words.word();
            } else if word == "," {
                words.word();
            } else if subject != Subject::Nobody {
                return Ok(None);
            } else if words.at_piece()
                || self.muster.reads_shorthand()
                    && !words.candidates().is_empty()
                    && words.clone().piece().is_ok()
            {
                subject = Subject::Unit(words.piece()?.0);
            } else if names.players.contains_key(names.unalias(word)) {
                subject = Subject::Player(words.player()?);
            } else {
                return Ok(None);
            }
        }
        Ok(Some((subject, labels)))
    }

    fn unread(&mut self, head: Phrase, near: Option<&str>, header: &mut Header) {
        let (text, place) = head_of(head);
        let message = format!("`{text}:` is not a detail that Provost knows in this game");
        let help = match near {
            Some(name) => format!("did you mean `{name}`?"),
            None => {
                "a remark goes after `note:`, and a card or an ability after `using:`".to_owned()
            }
        };
        self.pass_over(&text, Problem::new(place, message).help(help), header);
    }

    fn pass_over(&mut self, text: &str, why: Problem, header: &mut Header) {
        header.questions.push(Question::Unread(why));
        let name = format!("the `{text}:` line");
        header.named.push(self.evidence.bring_in(name, Clause::BROUGHT_IN, NamedKind::Unread));
    }

    /// Questions the facts that play would pass over, or that no known rule gives.
    fn question_facts(&self, details: &[Detail], header: &mut Header) {
        let values = |detail: &Detail| match &detail.body {
            Body::Values(range) => slice(&self.evidence.values, range),
            _ => &[],
        };
        for (index, fact) in details.iter().enumerate().filter(|(_, fact)| !fact.key.is_pool()) {
            let (key, name) = (fact.key, fact.key.name);
            let contradicts = |other: &&Detail| {
                std::ptr::eq(other.key, key)
                    && (other.section, other.subject, other.labels)
                        == (fact.section, fact.subject, fact.labels)
                    && values(other) != values(fact)
            };
            let is_taken = match header.signature {
                Some(signature) => signature.takes(key),
                None => std::ptr::eq(key, &crate::TO),
            };
            let message = match (&key.shape, key.unstated, values(fact)) {
                _ if !is_taken => format!("this action takes no `{name}:`, so no rule has read it"),
                (
                    Shape::Target,
                    Unstated::OneOf(allowed) | Unstated::Forked(allowed),
                    &[Value::Number(need @ ..=6)],
                ) if !allowed.contains(&need) => {
                    format!("no rule that Provost knows gives `{name}: {need}+`; what gave it?")
                }
                _ => match details[..index].iter().find(contradicts).filter(|_| key.is_single()) {
                    Some(other) => {
                        format!(
                            "line {} gives another `{name}:`; which is right?",
                            other.place.line
                        )
                    }
                    None => continue,
                },
            };
            header.questions.push(Question::Unfounded(Problem::new(fact.place, message)));
        }
    }
}

/// A detail's words up to its colon, and their place.
fn head_of(mut words: Phrase) -> (String, Place) {
    let all: Vec<&str> = std::iter::from_fn(|| words.word_before(":")).collect();
    (all.join(" "), Place { from: 0, ..words.last_place() })
}

impl Header {
    /// A short name under an action is likeliest to be one of those that take part.
    pub(super) fn lean(&self) -> Lean {
        Lean {
            recent: [0, 1].map(|at| self.parties.get(at).map(|party| party.0)),
            ..Lean::default()
        }
    }
}
