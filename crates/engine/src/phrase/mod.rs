//! Reading the words of one line against the set-up.

mod pieces;
pub(crate) mod short_names;
mod weapons;

use std::collections::BTreeMap;

use provost_log::{Event, Word, limits};

use crate::game::Game;
use crate::lexicon::{Lexicon, is_same};
use crate::muster::{Muster, Names, PlayerId};
use crate::number::{self, Inches};
use crate::problem::{Place, Problem};
use crate::schema::{Key, Signature, Verb};

pub(crate) use pieces::{Lean, not_a_model};
pub use weapons::WeaponName;

#[inline]
pub(crate) fn unquoted(word: &str) -> &str {
    word.strip_prefix('"').map_or(word, |rest| rest.strip_suffix('"').unwrap_or(rest))
}

/// A cursor over the words of one line.
#[derive(Clone)]
pub struct Phrase<'a> {
    lexicon: &'a Lexicon<'a>,
    /// Absent while the set-up itself is being read.
    muster: Option<&'a Muster>,
    words: &'a [Word],
    at: usize,
    line: u32,
    /// Whether the last word ends in a full stop that is no part of it.
    has_full_stop: bool,
    pub(crate) lean: Lean,
}

impl<'a> Phrase<'a> {
    #[inline]
    pub(crate) fn new(
        lexicon: &'a Lexicon<'a>,
        muster: Option<&'a Muster>,
        event: Event<'a>,
    ) -> Phrase<'a> {
        Phrase {
            lexicon,
            muster,
            words: event.words,
            at: 0,
            line: event.line,
            has_full_stop: false,
            lean: Lean::default(),
        }
    }

    /// The next word in lower case, without taking it.
    #[inline(always)]
    pub fn peek(&self) -> Option<&'a str> {
        let word = self.lexicon.folded(*self.words.get(self.at)?);
        let is_stopped = self.has_full_stop && self.at + 1 == self.words.len();
        Some(if is_stopped { &word[..word.len() - 1] } else { word })
    }

    /// Takes the next word, in lower case.
    #[inline]
    pub fn word(&mut self) -> Option<&'a str> {
        let word = self.peek()?;
        self.at += 1;
        Some(word)
    }

    #[inline]
    pub(crate) fn word_before(&mut self, stop: &str) -> Option<&'a str> {
        if self.peek()? == stop { None } else { self.word() }
    }

    /// Takes the next word if it is this one.
    #[inline(always)]
    pub fn eat(&mut self, word: &str) -> bool {
        let found = self.peek() == Some(word);
        self.at += usize::from(found);
        found
    }

    #[inline]
    pub fn expect(&mut self, word: &str) -> Result<(), Problem> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.at >= self.words.len()
    }

    #[inline]
    pub fn end(&self) -> Result<(), Problem> {
        if self.is_done() { Ok(()) } else { Err(self.unexpected()) }
    }

    #[cold]
    fn unexpected(&self) -> Problem {
        let word = self.written().next().unwrap_or_default();
        Problem::new(self.rest_place(), format!("`{word}` is unexpected here"))
    }

    /// An error at the next word, or after the last.
    #[cold]
    pub fn expected(&self, what: &str) -> Problem {
        match self.written().next() {
            Some(word) => Problem::new(self.place(), format!("expected {what}, found `{word}`")),
            None => Problem::new(self.last_place(), format!("expected {what} after this")),
        }
    }

    /// The place of the next word.
    #[inline]
    pub fn place(&self) -> Place {
        Place::words(self.line, self.at, self.at + 1)
    }

    /// The place of the word last taken.
    #[inline]
    pub fn last_place(&self) -> Place {
        Place::words(self.line, self.at.saturating_sub(1), self.at)
    }

    #[inline]
    pub fn rest_place(&self) -> Place {
        match self.is_done() {
            true => self.whole_place(),
            false => Place::words(self.line, self.at, self.words.len()),
        }
    }

    pub(crate) fn line_start(&self) -> Phrase<'a> {
        Phrase { at: 0, ..*self }
    }

    pub(crate) fn whole_place(&self) -> Place {
        Place::line(self.line)
    }

    /// The remaining words as they were written.
    pub(crate) fn written(&self) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
        let log = self.lexicon.log;
        self.words[self.at.min(self.words.len())..].iter().map(move |&word| log.text(word))
    }

    /// Each remaining word's place on the line, and its value if it is a digit from 1 up; else 0.
    #[inline]
    pub(crate) fn numerals(&self) -> impl ExactSizeIterator<Item = (usize, u8)> + use<'a> {
        let (lexicon, at) = (self.lexicon, self.at.min(self.words.len()));
        self.words[at..].iter().enumerate().map(move |(it, &word)| (at + it, lexicon.numeral(word)))
    }

    /// The remaining words, split at commas.
    pub(crate) fn items(&self) -> impl Iterator<Item = Phrase<'a>> + use<'a> {
        let (whole, mut next) = (self.clone(), self.at);
        std::iter::from_fn(move || {
            let is_comma =
                |at: usize| whole.words.get(at).map(|&word| whole.lexicon.is_comma(word));
            while is_comma(next)? {
                next += 1;
            }
            let at = next;
            while is_comma(next) == Some(false) {
                next += 1;
            }
            let has_full_stop = whole.has_full_stop && next == whole.words.len();
            Some(Phrase { words: &whole.words[..next], at, has_full_stop, ..whole })
        })
    }

    /// Passes over a full stop at the end, unless it belongs to a name.
    pub(crate) fn without_full_stop(mut self) -> Phrase<'a> {
        let Some((&last, front)) = self.words.split_last() else { return self };
        match self.lexicon.folded(last) {
            "." => self.words = front,
            last => {
                self.has_full_stop =
                    last.ends_with('.') && self.muster.is_some_and(|it| !it.names.knows(last));
            }
        }
        self
    }

    /// Takes a closing `@label` off the end, unless it is all that is left.
    pub(crate) fn take_label(&mut self) -> Option<(&'a str, Place)> {
        let (&last, front) = self.words.split_last().filter(|it| !it.1.is_empty())?;
        let label = self.lexicon.folded(last).strip_prefix('@')?;
        self.words = front;
        Some((label, Place::words(self.line, front.len(), front.len() + 1)))
    }

    pub(crate) fn quoted(&mut self) -> Option<&'a str> {
        let text = self.written().next().filter(|word| word.starts_with('"'))?;
        self.at += 1;
        Some(unquoted(text))
    }

    /// A name being defined: in lower case, as written, and its place.
    pub(crate) fn new_name(&mut self, what: &str) -> Result<(&'a str, &'a str, Place), Problem> {
        let place = self.place();
        let usable = |word: &&str| {
            !word.starts_with(['"', '(', '@', ':', ',', '[', ']', '/']) && !number::is_digits(word)
        };
        let written = self.written().next().filter(usable).ok_or_else(|| self.expected(what))?;
        limits::NAME_BYTES.check(written.len()).map_err(|it| Problem::past(place, it))?;
        Ok((self.word().unwrap_or_default(), written, place))
    }

    pub(crate) fn look_up<T: Copy>(
        &mut self,
        what: &str,
        names: &Names,
        among: &BTreeMap<String, T>,
    ) -> Result<T, Problem> {
        let found = self.peek().and_then(|name| among.get(names.unalias(name)));
        let found = found.ok_or_else(|| self.unknown(what, among.keys()))?;
        self.at += 1;
        Ok(*found)
    }

    #[cold]
    fn unknown<'k>(&self, what: &str, known: impl Iterator<Item = &'k String>) -> Problem {
        match self.peek().filter(|word| !matches!(*word, "," | ":")) {
            Some(name) => Problem::new(self.place(), format!("there is no {what} called `{name}`"))
                .suggest(name, known.map(String::as_str)),
            None => self.expected(&format!("a {what}")),
        }
    }

    #[inline]
    pub(crate) fn muster(&self) -> Result<&'a Muster, Problem> {
        self.muster.ok_or_else(|| self.expected("set-up"))
    }

    /// Takes a whole number from 0 up, if one is next.
    #[inline]
    pub fn count(&mut self) -> Result<Option<i32>, Problem> {
        let Some(word) = self.peek().filter(|word| number::is_digits(word)) else {
            return Ok(None);
        };
        let count =
            number::count(word).ok_or_else(|| Problem::past(self.place(), limits::NUMBER))?;
        self.at += 1;
        Ok(Some(count))
    }

    #[inline]
    pub fn number(&mut self) -> Result<i32, Problem> {
        self.count()?.ok_or_else(|| self.expected("a whole number"))
    }

    /// Takes a length, if one is next. A comma between two numbers is a decimal comma.
    pub fn inches(&mut self) -> Result<Option<Inches>, Problem> {
        let Some(word) = self.peek() else { return Ok(None) };
        if number::too_large(word) {
            return Err(Problem::past(self.place(), limits::NUMBER));
        }
        let Some(mut length) = Inches::parse(word).filter(|it| it.0 >= 0) else { return Ok(None) };
        self.at += 1;
        if self.is_done() {
            return Ok(Some(length));
        }
        let mut ahead = self.clone();
        if let (true, Some(part)) = (number::is_digits(word) && ahead.eat(","), ahead.word())
            && let Some(joined) = Inches::parse(&format!("{word}.{part}"))
        {
            (length, self.at) = (joined, ahead.at);
        }
        let _ = self.eat("inches") || self.eat("inch") || self.eat("in");
        Ok(Some(length))
    }

    /// Takes one of these words and gives its index.
    #[inline]
    pub fn choice(&mut self, choices: &[&str]) -> Result<usize, Problem> {
        let found = choices.iter().position(|choice| self.peek() == Some(choice));
        let found =
            found.ok_or_else(|| self.expected(&format!("one of {}", choices.join(", "))))?;
        self.at += 1;
        Ok(found)
    }

    pub fn player(&mut self) -> Result<PlayerId, Problem> {
        let names = &self.muster()?.names;
        self.look_up("player", names, &names.players)
    }

    /// Takes a word of one of these lists, and gives that list's index. Each starts with its own word.
    pub(crate) fn one_of(&mut self, lists: &[&[&str]]) -> Result<usize, Problem> {
        let next = self.peek().unwrap_or_default();
        let Some(index) = lists.iter().position(|list| list.iter().any(|word| is_same(word, next)))
        else {
            let own: Vec<&str> = lists.iter().map(|list| list[0]).collect();
            return Err(self.expected(&match own[..] {
                [only] => format!("`{only}`"),
                _ => format!("one of {}", own.join(", ")),
            }));
        };
        if !is_same(next, lists[index][0]) {
            self.lexicon.spell_out(self.place(), lists[index][0].to_owned());
        }
        self.at += 1;
        Ok(index)
    }

    /// Takes the next word if it is one of these.
    #[inline(always)]
    pub fn eat_any(&mut self, words: &[&str]) -> bool {
        let found = self.peek().is_some_and(|next| words.iter().any(|word| is_same(word, next)));
        self.at += usize::from(found);
        found
    }

    /// The verb that is named next, in full.
    #[inline]
    pub(crate) fn verb<G: Game>(&self) -> Option<&'static Verb<G>> {
        self.lexicon.verb(*self.words.get(self.at)?)
    }

    /// Takes one of a verb's details, if it is named next in full.
    #[inline]
    pub(crate) fn key(&mut self, verb: &'static Signature) -> Option<&'static Key> {
        let key = self.lexicon.key(*self.words.get(self.at)?, verb)?;
        self.at += 1;
        Some(key)
    }

    /// The remaining words in lower case.
    pub(crate) fn folded(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let lexicon = self.lexicon;
        self.words[self.at.min(self.words.len())..].iter().map(move |&word| lexicon.folded(word))
    }

    /// The remaining words as one text, without quotes.
    pub(crate) fn text(&self) -> String {
        self.written().map(unquoted).collect::<Vec<_>>().join(" ")
    }

    /// Takes this word off the end, if it is there and isn't all that is left.
    pub(crate) fn eat_last(&mut self, word: &str) -> bool {
        let found = self
            .words
            .split_last()
            .filter(|&(&last, front)| front.len() > self.at && self.lexicon.folded(last) == word);
        found.inspect(|&(_, front)| self.words = front).is_some()
    }

    /// Notes how some words of the line are written in full, for whoever asked.
    pub(crate) fn spell_out(&self, place: Place, text: impl FnOnce() -> String) {
        if self.lexicon.is_spelling_out() {
            self.lexicon.spell_out(place, text());
        }
    }
}
