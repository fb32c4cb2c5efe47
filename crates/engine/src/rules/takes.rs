//! What a rule has in its brackets.

use crate::number;
use crate::rule::has_key;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Takes {
    Nothing,
    /// `(2)`, `(5+)` or `(3")`; `(-)` is 0. It holds the value for no brackets, if those may be left out.
    Number(Option<i32>),
    /// As `Number`, or dice.
    Dice(Option<i32>),
    /// Any of these keys, a bit each, and whether there may be none.
    Words(Vec<String>, bool),
    /// Names of types, traits or rules.
    Names,
    Text,
}

impl Takes {
    /// The value of X for lower-case brackets, or `None` when they can't be understood.
    pub fn read(&self, text: &str) -> Option<i32> {
        match self {
            Takes::Nothing => text.is_empty().then_some(0),
            Takes::Text => Some(0),
            Takes::Names => (!text.is_empty()).then_some(0),
            Takes::Number(bare) | Takes::Dice(bare) if text.is_empty() => *bare,
            Takes::Number(_) | Takes::Dice(_) if number::is_none(text) => Some(0),
            Takes::Number(_) => number::target(text.trim_start_matches('+').trim_end_matches('"')),
            Takes::Dice(_) => Rolled::read(text).map(Rolled::stored),
            Takes::Words(_, may_be_bare) if text.is_empty() => may_be_bare.then_some(0),
            Takes::Words(known, _) => {
                let bit = |word: &str| Some(1 << known.iter().position(|own| has_key(word, own))?);
                let each = || {
                    let words = text.split([' ', ',', '&', '/']);
                    let mut words = words.filter(|word| !matches!(*word, "" | "and"));
                    words.try_fold(0, |all, word| Some(all | bit(word)?))
                };
                bit(text).or_else(each)
            }
        }
    }
}

/// The names in brackets such as `Traitors, Automata and Psykers`.
pub(crate) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split([',', '&', '/']).flat_map(|piece| piece.split(" and "));
    pieces.flat_map(|piece| piece.split(" or ")).map(str::trim).filter(|name| !name.is_empty())
}

/// A number that may be rolled for, as `D3+1` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rolled {
    pub dice: i32,
    /// Whether each die is a D3, which is written as the D6 rolled.
    pub halved: bool,
    pub plus: i32,
}

impl Rolled {
    const PLUS_BITS: i32 = 20;

    pub const fn fixed(plus: i32) -> Rolled {
        Rolled { dice: 0, halved: false, plus }
    }

    /// Reads lower-case `3`, `d6`, `2d6` or `d3+1`.
    pub fn read(text: &str) -> Option<Rolled> {
        let mut rolled = Rolled::fixed(0);
        for term in text.split('+').map(str::trim) {
            match term.split_once('d') {
                Some((dice, sides @ ("3" | "6"))) if rolled.dice == 0 => {
                    rolled.dice = if dice.is_empty() { 1 } else { number::count(dice)? };
                    rolled.halved = sides == "3";
                }
                _ => rolled.plus = rolled.plus.checked_add(number::count(term)?)?,
            }
        }
        Some(rolled).filter(|_| rolled.dice < 1 << 8 && rolled.plus < 1 << Rolled::PLUS_BITS)
    }

    /// As one number, which for no dice is the number itself.
    pub fn stored(self) -> i32 {
        (self.dice << 1 | i32::from(self.halved)) << Rolled::PLUS_BITS | self.plus
    }

    /// Twice its mean, by which one roll is better than another.
    pub fn weight(self) -> i32 {
        self.dice * if self.halved { 4 } else { 7 } + 2 * self.plus
    }

    pub fn from_stored(stored: i32) -> Rolled {
        let (dice, plus) = (stored >> Rolled::PLUS_BITS, stored & ((1 << Rolled::PLUS_BITS) - 1));
        Rolled { dice: dice >> 1, halved: dice & 1 == 1, plus }
    }
}

#[test]
fn brackets_are_read_by_what_the_rule_takes() {
    assert_eq!(Takes::Number(None).read("5+"), Some(5));
    assert_eq!(Takes::Number(None).read("3\""), Some(3));
    assert_eq!(Takes::Number(None).read("-"), Some(0));
    assert_eq!(Takes::Number(None).read(""), None);
    assert_eq!(Takes::Number(Some(1)).read(""), Some(1));
    let stats = Takes::Words(vec!["fp".into(), "ap".into()], false);
    assert_eq!(stats.read("fp & ap"), Some(3));
    assert_eq!(stats.read("fp & zz"), None);
    assert_eq!(stats.read(""), None);
    let dice = Takes::Dice(None).read("2d3+1").map(Rolled::from_stored);
    assert_eq!(dice, Some(Rolled { dice: 2, halved: true, plus: 1 }));
}
