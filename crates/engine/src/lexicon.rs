//! What each distinct word of a log may mean, worked out once and not at every use.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

use provost_log::{Log, Word};

use crate::game::Game;
use crate::muster::{ModelId, Muster, UnitId};
use crate::number;
use crate::phrase::short_names::Fit;
use crate::problem::Place;
use crate::schema::{Key, Signature, Verb};

pub(crate) struct Lexicon<'a> {
    pub log: &'a Log,
    terms: Vec<Term<'a>>,
    short_names: RefCell<BTreeMap<String, Fitting>>,
    /// The models that have been named since they were last taken.
    models: RefCell<Vec<ModelId>>,
    /// Whether the turn has settled the side of a short name, since this was last taken.
    pub guessed_side: Cell<bool>,
    /// If given, gathers each synonym and short name as it is written in full.
    pub spellings: Option<RefCell<BTreeMap<Place, String>>>,
}

/// The units that a short name fits best, and how well.
type Fitting = Option<(Fit, Vec<UnitId>)>;

struct Term<'a> {
    folded: Cow<'a, str>,
    /// Its value if it is one digit from 1 up, as most words are; else 0.
    numeral: u8,
    is_comma: bool,
    piece: OnceCell<Option<Piece>>,
    weapon: OnceCell<Option<usize>>,
    verb: OnceCell<Option<u16>>,
    /// The detail that it last named in full, and the verb under which it did.
    key: Cell<Option<(&'static Signature, &'static Key)>>,
}

/// A unit, or one of its models.
pub(crate) type Piece = (UnitId, Option<usize>);

/// The text in lower case, copied only if that changes it.
pub(crate) fn fold(text: &str) -> Cow<'_, str> {
    // With no early exit, this is a few vector instructions.
    if !text.bytes().fold(false, |any, it| any | it.is_ascii_uppercase() | !it.is_ascii()) {
        Cow::Borrowed(text)
    } else if text.is_ascii() {
        Cow::Owned(text.to_ascii_lowercase())
    } else {
        Cow::Owned(text.to_lowercase())
    }
}

/// As `==`. Words are so short that comparing them here beats a call to `memcmp`.
#[inline]
pub(crate) fn is_same(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.bytes().zip(other.bytes()).all(|(one, other)| one == other)
}

impl<'a> Lexicon<'a> {
    pub fn new(log: &'a Log) -> Lexicon<'a> {
        let term = |text: &'a str| Term {
            folded: fold(text),
            numeral: if let &[digit @ b'1'..=b'9'] = text.as_bytes() { digit - b'0' } else { 0 },
            is_comma: text == ",",
            piece: OnceCell::new(),
            weapon: OnceCell::new(),
            verb: OnceCell::new(),
            key: Cell::new(None),
        };
        let (terms, short_names, models) =
            (log.words().map(term).collect(), RefCell::default(), RefCell::default());
        Lexicon { log, terms, short_names, models, guessed_side: Cell::default(), spellings: None }
    }

    /// What a short name fits, which `find` is asked for once.
    pub fn short_name(&self, typed: &str, find: impl FnOnce() -> Fitting) -> Fitting {
        self.short_names.borrow_mut().entry(typed.to_owned()).or_insert_with(find).clone()
    }

    pub fn note_model(&self, model: ModelId) {
        self.models.borrow_mut().push(model);
    }

    pub fn take_models(&self) -> Vec<ModelId> {
        self.models.take()
    }

    #[inline]
    pub fn is_spelling_out(&self) -> bool {
        self.spellings.is_some()
    }

    /// Notes the full form of some words, in place of any noted for a part of them.
    pub fn spell_out(&self, place: Place, text: String) {
        let Some(mut all) = self.spellings.as_ref().map(RefCell::borrow_mut) else { return };
        let within = Place { to: 0, ..place }..Place { from: place.to, to: 0, ..place };
        let parts: Vec<Place> = all.range(within).map(|(&part, _)| part).collect();
        parts.iter().for_each(|part| drop(all.remove(part)));
        all.insert(place, text);
    }

    #[inline]
    pub fn folded(&self, word: Word) -> &str {
        &self.terms[word.index()].folded
    }

    #[inline]
    pub fn numeral(&self, word: Word) -> u8 {
        self.terms[word.index()].numeral
    }

    #[inline]
    pub fn is_comma(&self, word: Word) -> bool {
        self.terms[word.index()].is_comma
    }

    /// The word's place among the set-up's namesakes, which `find` is asked for once.
    #[inline]
    pub fn weapon(&self, word: Word, find: impl FnOnce() -> Option<usize>) -> Option<usize> {
        *self.terms[word.index()].weapon.get_or_init(find)
    }

    /// The verb whose own name this is.
    #[inline]
    pub fn verb<G: Game>(&self, word: Word) -> Option<&'static Verb<G>> {
        let Term { folded, verb, .. } = &self.terms[word.index()];
        let find = || G::VERBS.iter().position(|verb| verb.signature.name == folded);
        G::VERBS.get(usize::from((*verb.get_or_init(|| find().map(|at| at as u16)))?))
    }

    /// The detail of a verb's whose own name this is.
    #[inline]
    pub fn key(&self, word: Word, verb: &'static Signature) -> Option<&'static Key> {
        let Term { folded, key, .. } = &self.terms[word.index()];
        let find = || Some((verb, verb.details().find(|key| is_same(key.name, folded))?));
        key.set(key.get().filter(|known| std::ptr::eq(known.0, verb)).or_else(find));
        Some(key.get()?.1)
    }

    /// The unit or model that a word names. The model may be past the unit's size.
    #[inline]
    pub fn piece(&self, word: Word, muster: &Muster) -> Option<Piece> {
        let Term { folded, piece, .. } = &self.terms[word.index()];
        *piece.get_or_init(|| {
            find(folded, muster).or_else(|| find(folded.strip_suffix('.')?, muster))
        })
    }
}

fn find(name: &str, muster: &Muster) -> Option<Piece> {
    let names = &muster.names;
    let name = names.unalias(name);
    if let Some(&unit) = names.units.get(name) {
        return Some((unit, None));
    }
    let (unit, index) = name.rsplit_once('.')?;
    let index = (number::count(index)? as usize).wrapping_sub(1);
    Some((*names.units.get(names.unalias(unit))?, Some(index)))
}
