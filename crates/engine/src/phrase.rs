//! Reading the words of one line against the set-up.

use std::collections::BTreeMap;

use provost_log::{Event, Word, limits};
use smallvec::SmallVec;

use crate::lexicon::Lexicon;
use crate::muster::{ModelId, Muster, Names, PlayerId, UnitId, WeaponId};
use crate::number::{self, Inches};
use crate::problem::{Place, Problem};

#[inline]
pub(crate) fn unquoted(word: &str) -> &str {
    word.strip_prefix('"').map_or(word, |rest| rest.strip_suffix('"').unwrap_or(rest))
}

/// The profiles that a weapon's name stands for in one unit's hands.
#[derive(Clone, Debug)]
pub struct WeaponName {
    /// Never empty. More than one for a weapon's family name, or for namesakes on other mounts.
    pub profiles: SmallVec<[WeaponId; 2]>,
    /// False when the log defines it but the unit has none, which is a fault of play.
    pub carried: bool,
    pub place: Place,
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
        let mut rest = self.clone();
        std::iter::from_fn(move || {
            let is_comma = |word: &Word| rest.lexicon.is_comma(*word);
            rest.at += rest.words.iter().skip(rest.at).take_while(|it| is_comma(it)).count();
            let mut item = rest.clone();
            rest.at += rest.words.iter().skip(rest.at).take_while(|it| !is_comma(it)).count();
            item.words = &item.words[..rest.at];
            item.has_full_stop &= rest.is_done();
            (!item.is_done()).then_some(item)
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
    fn muster(&self) -> Result<&'a Muster, Problem> {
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

    /// Whether a unit or a model is named next.
    #[inline]
    pub fn at_piece(&self) -> bool {
        let word = self.words.get(self.at).zip(self.muster);
        word.is_some_and(|(&word, muster)| self.lexicon.piece(word, muster).is_some())
    }

    /// Takes a unit or one of its models.
    pub fn piece(&mut self) -> Result<(UnitId, Option<usize>), Problem> {
        let muster = self.muster()?;
        let found = self.words.get(self.at).and_then(|&word| self.lexicon.piece(word, muster));
        let known = || muster.names.units.keys().chain(muster.names.aliases.keys());
        let (unit, model) = found.ok_or_else(|| self.unknown("unit", known()))?;
        let (name, size) = (&muster[unit].name, muster[unit].size());
        // A unit with no models has an error of its own.
        if model.is_some_and(|index| index >= size) && size > 0 {
            let message = format!("the models of {name} are numbered 1 to {size}");
            return Err(Problem::new(self.place(), message));
        }
        self.at += 1;
        Ok((unit, model.filter(|_| size > 0)))
    }

    /// Takes a unit. The only model of a unit may stand for it.
    pub fn unit(&mut self) -> Result<UnitId, Problem> {
        let (unit, model) = self.piece()?;
        let whole = &self.muster()?[unit];
        if model.is_some() && whole.size() > 1 {
            return Err(Problem::new(
                self.last_place(),
                "expected a unit, found one of its models",
            )
            .help(format!("write `{}`", whole.name)));
        }
        Ok(unit)
    }

    /// Takes a model. A unit of one may stand for it.
    pub fn model(&mut self) -> Result<ModelId, Problem> {
        let (unit, model) = self.piece()?;
        let whole = &self.muster()?[unit];
        if model.is_none() && whole.size() > 1 {
            return Err(Problem::new(self.last_place(), "expected a model, found a whole unit")
                .help(format!("name one, as in `{}.1`", whole.name)));
        }
        Ok(ModelId { unit, index: model.unwrap_or(0) })
    }

    /// Whether a weapon is named next.
    pub fn at_weapon(&self) -> bool {
        self.next_weapon().is_some()
    }

    fn next_weapon(&self) -> Option<&'a [(WeaponId, bool)]> {
        let (names, name) = (&self.muster?.names, self.peek()?);
        let find = || names.weapons.get(names.unalias(name)).copied();
        let found = match self.has_full_stop {
            true => find(),
            false => self.lexicon.weapon(self.words[self.at], find),
        };
        Some(&names.namesakes[found?])
    }

    /// Takes a weapon's name, preferring the namesakes that `unit` carries.
    pub fn weapon(&mut self, unit: UnitId) -> Result<WeaponName, Problem> {
        let (muster, place) = (self.muster()?, self.place());
        let Some(all) = self.next_weapon() else {
            let profiles = muster[unit].carried().flat_map(|family| &muster[family].profiles);
            let mut carried: Vec<&String> = profiles.map(|&it| &muster[it].short).collect();
            carried.sort();
            carried.dedup();
            let problem = self.unknown("weapon", carried.iter().copied());
            let carried: Vec<&str> = carried.into_iter().map(String::as_str).collect();
            return Err(match problem.help.is_none() && !carried.is_empty() {
                true => problem.help(format!("{} has {}", muster[unit].name, carried.join(", "))),
                false => problem,
            });
        };
        self.at += 1;
        for own in [true, false] {
            let carries = |id: WeaponId| muster[unit].carried().any(|it| it == muster[id].family);
            let mut profiles = SmallVec::new();
            all.iter().filter(|it| it.1 == own && carries(it.0)).for_each(|it| profiles.push(it.0));
            if !profiles.is_empty() {
                return Ok(WeaponName { profiles, carried: true, place });
            }
        }
        Ok(WeaponName {
            profiles: all.iter().take(1).map(|it| it.0).collect(),
            carried: false,
            place,
        })
    }

    /// As [`Phrase::weapon`], where the name has to pick one profile of a weapon that has several.
    pub fn weapon_profile(&mut self, unit: UnitId) -> Result<WeaponName, Problem> {
        let (name, muster) = (self.weapon(unit)?, self.muster()?);
        let first = &muster[name.profiles[0]];
        if name.profiles[1..].iter().all(|&it| muster[it].family != first.family) {
            return Ok(name);
        }
        let profiles = muster[first.family].profiles.iter();
        let profiles: Vec<String> = profiles.map(|&it| format!("`{}`", muster[it].short)).collect();
        Err(Problem::new(name.place, "this weapon has several profiles")
            .help(format!("write {}", profiles.join(" or "))))
    }
}
