//! Sets of the things that a procedure can ask about, so that most rules are passed over at once.

use std::ops::BitOrAssign;

use super::terms::{Id, MomentKind, ValueKind};

/// One thing that can be asked about.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slot {
    Value(Id<ValueKind>),
    /// A value of the other side's.
    Theirs(Id<ValueKind>),
    Event(Id<MomentKind>),
    Die(Id<()>),
    Grant,
    Alter,
    Use,
    Native,
}

const MOST_VALUES: usize = 188;

impl Slot {
    #[inline]
    fn bit(self) -> usize {
        match self {
            Slot::Value(value) => value.index(),
            Slot::Theirs(value) => MOST_VALUES + value.index(),
            Slot::Event(moment) => 2 * MOST_VALUES + moment.index(),
            Slot::Die(die) => 2 * MOST_VALUES + 128 + die.index(),

            Slot::Grant => 508,
            Slot::Alter => 509,
            Slot::Use => 510,
            Slot::Native => 511,
        }
    }
}

/// A slot's place in a mask, worked out once for the many masks that a question meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bit(usize, u64);

impl From<Slot> for Bit {
    #[inline]
    fn from(slot: Slot) -> Bit {
        Bit(slot.bit() / 64, 1 << (slot.bit() % 64))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mask([u64; 8]);

impl Mask {
    #[inline]
    pub fn of(slot: Slot) -> Mask {
        Mask::default().and(slot)
    }

    #[inline]
    pub fn and(mut self, slot: Slot) -> Mask {
        self.0[slot.bit() / 64] |= 1 << (slot.bit() % 64);
        self
    }

    #[inline]
    pub fn has(&self, slot: impl Into<Bit>) -> bool {
        let Bit(word, bit) = slot.into();
        self.0[word % 8] & bit != 0
    }

    #[inline]
    pub fn overlaps(&self, other: &Mask) -> bool {
        self.0.iter().zip(&other.0).fold(0, |any, (own, other)| any | own & other) != 0
    }
}

impl BitOrAssign for Mask {
    #[inline]
    fn bitor_assign(&mut self, other: Mask) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
    }
}
