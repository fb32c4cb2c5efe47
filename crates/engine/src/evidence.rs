//! The details of an action, once read.

use std::ops::Range;

use provost_geometry::Point;

use crate::muster::{ModelId, PlayerId, UnitId};
use crate::number::Inches;
use crate::problem::Place;
use crate::schema::Key;
use crate::script::Cast;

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
    /// The unit that it speaks of.
    pub fn unit(&self) -> Option<UnitId> {
        match *self {
            Value::Unit(unit) | Value::Share(unit, _) | Value::Model(ModelId { unit, .. }) => {
                Some(unit)
            }
            _ => None,
        }
    }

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
    /// If `rest` is given, the log doesn't say how many were rolled, as in `3 failed`. Any dice
    /// besides these then all passed, or all failed.
    Count {
        passed: i32,
        of: i32,
        rest: Option<bool>,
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
    /// Whether the order of its faces says nothing, as a dice bot sorted them.
    pub is_sorted: bool,
}

/// The details of every action of a log.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub details: Vec<Detail>,
    pub faces: Vec<Face>,
    pub values: Vec<Value>,
    /// The rules that actions bring in, as written.
    pub names: Vec<String>,
    /// The ids of those that a book has.
    pub rules_named: Vec<crate::RuleId>,
    pub cast: Cast,
}

impl Evidence {
    /// Sized for so many lines of the usual kinds.
    pub fn with_room_for(lines: usize) -> Evidence {
        Evidence {
            details: Vec::with_capacity(lines),
            faces: Vec::with_capacity(4 * lines),
            values: Vec::with_capacity(lines / 2),
            ..Evidence::default()
        }
    }
}

#[inline]
pub(crate) fn slice<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}
