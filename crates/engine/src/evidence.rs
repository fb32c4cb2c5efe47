//! The details of an action: the keys that a game reads, and their values once read.

use std::ops::Range;

use provost_geometry::Point;

use crate::muster::{ModelId, PlayerId, UnitId};
use crate::number::Inches;
use crate::problem::Place;

/// A detail that a game reads. Keys are compared by address, so each is one `static`.
#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
}

impl Key {
    /// A pool of plain six-sided dice.
    pub const fn dice(name: &'static str) -> Key {
        Key { name, shape: Shape::Dice(&D6) }
    }
}

/// What may follow a key's colon.
#[derive(Debug)]
pub enum Shape {
    Dice(&'static Die),
    /// `arrow` or `hit`, then any distance dice.
    Scatter,
    Length,
    YesNo,
    /// One of these words, read as its index.
    Choice(&'static [&'static str]),
    /// `5+`, or none, read as 7.
    Target,
    Numbers,
    /// Models, where a unit of one stands for its model.
    Models,
    Units,
    /// Units that each have a number: `grim 2, vex 1`.
    Shares,
    /// `(10, 5) (11.5, 5, 90)`: x and y in inches, and perhaps a bearing.
    Points,
    /// Whole degrees clockwise from +y, read as a number from 0 to 359.
    Bearing,
    /// Starts a section of the details. The game reads the words itself.
    Section,
}

/// A six-sided die, whose faces may bear other numbers or words.
#[derive(Debug)]
pub struct Die {
    /// The face, 1 to 6, that each numeral from 1 up stands for.
    pub numerals: &'static [u8],
    /// The face that each word stands for.
    pub names: &'static [(&'static str, u8)],
}

pub static D6: Die = Die { numerals: &[1, 2, 3, 4, 5, 6], names: &[] };

/// The key of a detail that has been set aside. No rule asks for it.
pub(crate) static UNREAD: Key = Key { name: "", shape: Shape::Numbers };

/// One value of a detail that isn't dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Number(i32),
    Length(Inches),
    Model(ModelId),
    Unit(UnitId),
    Share(UnitId, i32),
    /// With its bearing, if one was written.
    Point(Point, Option<i32>),
}

impl Value {
    /// The number, or 0 for a value of another kind.
    #[inline]
    pub fn number(self) -> i32 {
        match self {
            Value::Number(number) | Value::Share(_, number) => number,
            _ => 0,
        }
    }
}

/// Whom a detail's labels name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Nobody,
    Unit(UnitId),
    Player(PlayerId),
}

/// One die as written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    /// 0 when it was forgotten.
    pub face: u8,
    /// How often it was re-rolled.
    pub rerolls: u8,
    /// Its first face if re-rolled; 0 when that was forgotten.
    pub first: u8,
    /// The index of its word on the line.
    pub word: u16,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    Values(Range<u32>),
    /// `lone` is the number, when that was all there was: it may be a face, a count or a total.
    /// Then the range is empty if its digits aren't faces.
    Faces {
        faces: Range<u32>,
        lone: Option<i32>,
    },
    Count {
        passed: i32,
        of: i32,
    },
    NotRolled,
}

#[derive(Clone, Debug)]
pub(crate) struct Detail {
    pub key: &'static Key,
    pub subject: Subject,
    pub labels: u32,
    pub section: usize,
    /// The place of the values.
    pub place: Place,
    pub body: Body,
    /// For a scatter roll, whether the scatter die showed a hit.
    pub on_target: bool,
}

/// The details of every action of a log.
#[derive(Debug, Default)]
pub(crate) struct Evidence {
    pub details: Vec<Detail>,
    pub faces: Vec<Face>,
    pub values: Vec<Value>,
}

impl Evidence {
    /// Sized for so many lines of the usual kinds.
    pub fn with_room_for(lines: usize) -> Evidence {
        Evidence {
            details: Vec::with_capacity(lines),
            faces: Vec::with_capacity(4 * lines),
            values: Vec::with_capacity(lines / 2),
        }
    }
}

#[inline]
pub(crate) fn slice<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}
