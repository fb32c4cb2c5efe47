//! What a game declares for its rules to be written in. The manual's reference comes from this.
//!
//! A term's first words are its name, and the rest are synonyms. `#` stands for an amount.
//! Articles and plural endings never matter.

use std::marker::PhantomData;
use std::ops::{BitOr, Range};

use crate::schema::Bearing;

#[derive(Debug)]
pub struct Term<K> {
    pub words: &'static [&'static str],
    pub about: &'static str,
    pub kind: K,
}

impl<K> Term<K> {
    pub fn name(&self) -> &'static str {
        self.words[0]
    }
}

/// A term's place among those of its kind.
#[derive(Debug)]
pub struct Id<K>(u8, PhantomData<K>);

impl<K> Id<K> {
    pub const fn new(index: u8) -> Id<K> {
        Id(index, PhantomData)
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl<K> Clone for Id<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Id<K> {}

impl<K> Eq for Id<K> {}

impl<K> PartialEq for Id<K> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// Declares an enum with a variant for each term, and `TERMS` for the [`Vocabulary`]. Each is
/// `Variant ["words", "synonym"] "What it means." = kind;`.
#[macro_export]
macro_rules! terms {
    ($(#[$doc:meta])* $vis:vis enum $name:ident: $kind:ty {
        $($variant:ident [$($word:literal),+] $about:literal = $value:expr;)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name { $($variant),* }

        impl $name {
            pub const TERMS: &'static [$crate::terms::Term<$kind>] =
                &[$($crate::terms::Term { words: &[$($word),+], about: $about, kind: $value }),*];

            pub const fn id(self) -> $crate::terms::Id<$kind> {
                $crate::terms::Id::new(self as u8)
            }
        }

        impl From<$name> for $crate::terms::Id<$kind> {
            #[inline]
            fn from(term: $name) -> Self {
                term.id()
            }
        }

        impl From<$crate::terms::Id<$kind>> for $name {
            #[inline]
            fn from(id: $crate::terms::Id<$kind>) -> Self {
                [$($name::$variant),*][id.index()]
            }
        }
    };
}

/// Everything that a game's rules can speak of.
#[derive(Debug)]
pub struct Vocabulary {
    /// At most 127.
    pub moments: &'static [Term<MomentKind>],
    /// At most 188.
    pub values: &'static [Term<ValueKind>],
    pub facts: &'static [Term<FactKind>],
    /// Numbers that a clause can read, as printed or as they stand on the table.
    pub quantities: &'static [Term<()>],
    pub deeds: &'static [Term<()>],
    /// The dice whose natural faces a clause can ask about. At most 4.
    pub dice: &'static [Term<()>],
    pub uses: &'static [Term<UseKind>],
    pub tables: &'static [Term<TableKind>],
    /// What the game does in its own code for a rule that names it.
    pub natives: &'static [Term<()>],
    /// Kinds of model, which a clause may name without quotes. A rule of the same name is another thing.
    pub types: &'static [&'static str],
    /// The bits of a detail's labels that the game leaves for rules' names.
    pub label_bits: Range<u32>,
    /// The steps of a turn, as [`Turns::phase`](crate::Turns::phase) numbers them, that start a phase.
    pub phase_starts: &'static [usize],
}

impl Vocabulary {
    pub const NONE: Vocabulary = Vocabulary {
        moments: &[],
        values: &[],
        facts: &[],
        quantities: &[],
        deeds: &[],
        dice: &[],
        uses: &[],
        tables: &[],
        natives: &[],
        types: &[],
        label_bits: 0..0,
        phase_starts: &[],
    };
}

/// The side of an attack or a charge that a moment or a value belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Attacker,
    Defender,
    Either,
}

#[derive(Debug)]
pub struct MomentKind {
    pub stance: Stance,
    /// The part that the unit plays then.
    pub bears: Bearing,
    /// Whether it is an instant, at which a rule can roll dice and do things.
    pub is_event: bool,
    /// The value that is settled at that instant.
    pub settles: Option<Id<ValueKind>>,
}

impl MomentKind {
    /// A stretch of play, during which a rule can change values.
    pub const fn during(stance: Stance, bears: Bearing) -> MomentKind {
        MomentKind { stance, bears, is_event: false, settles: None }
    }

    pub const fn event(stance: Stance, bears: Bearing) -> MomentKind {
        MomentKind { is_event: true, ..MomentKind::during(stance, bears) }
    }

    pub const fn settling(self, value: Id<ValueKind>) -> MomentKind {
        MomentKind { settles: Some(value), ..self }
    }
}

/// A set of a game's moments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Moments(u128);

/// The instant at which a rule is used, which every game has.
pub(crate) const USED: Id<MomentKind> = Id::new(127);

impl Moments {
    pub const NONE: Moments = Moments(0);

    #[inline]
    pub fn and(self, moment: impl Into<Id<MomentKind>>) -> Moments {
        Moments(self.0 | 1 << moment.into().index())
    }

    #[inline]
    pub fn and_if(self, is_so: bool, moment: impl Into<Id<MomentKind>>) -> Moments {
        if is_so { self.and(moment) } else { self }
    }

    #[inline]
    pub fn has(self, moment: impl Into<Id<MomentKind>>) -> bool {
        self.0 >> moment.into().index() & 1 == 1
    }

    #[inline]
    pub(crate) fn overlaps(self, other: Moments) -> bool {
        self.0 & other.0 != 0
    }

    pub fn each(self) -> impl Iterator<Item = Id<MomentKind>> {
        let rest = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|&bits| bits != 0).map(|bits| Id::new(bits.trailing_zeros() as _))
    }
}

impl BitOr for Moments {
    type Output = Moments;

    #[inline]
    fn bitor(self, other: Moments) -> Moments {
        Moments(self.0 | other.0)
    }
}

/// How a value is changed, and which way is better for whoever it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// A number of which more is better.
    More,
    /// A number of which less is better.
    Less,
    /// A score that a die has to reach, or the like. It improves or worsens, and takes no sign.
    Score,
    /// A number that may be dice, as [`Rolled::stored`](crate::Rolled::stored). It is only set.
    Dice,
    /// `may` or `can't`, of which `can't` prevails.
    Permission,
    /// `must` or `needn't`, of which `must` prevails.
    Duty,
    /// Its words alone, or after `never`, which prevails.
    Property,
    /// Dice that a rule can have re-rolled.
    Reroll,
}

#[derive(Debug)]
pub struct ValueKind {
    pub scale: Scale,
    pub stance: Stance,
    /// The parts of play in which it is asked for.
    pub bears: Bearing,
    /// Rules take a number no lower or higher than these.
    pub least: i32,
    pub most: i32,
    /// Whether a rule that changes it makes a pool of its own, which its name then labels.
    pub splits: bool,
}

impl ValueKind {
    pub const fn new(scale: Scale, stance: Stance, bears: Bearing) -> ValueKind {
        ValueKind { scale, stance, bears, least: 0, most: 10_000, splits: false }
    }

    pub const fn between(self, least: i32, most: i32) -> ValueKind {
        ValueKind { least, most, ..self }
    }

    /// For a modifier, which may be negative.
    pub const fn signed(self) -> ValueKind {
        self.between(-1_000, 1_000)
    }

    pub const fn splitting(self) -> ValueKind {
        ValueKind { splits: true, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactKind {
    /// It is read from the table or the log.
    Seen,
    /// It takes a roll, as passing a check does. Only an event can ask for it.
    Rolled,
}

/// How long a mark, a counter or a use lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duration {
    Action,
    Phase,
    Turn,
    /// This turn and the next.
    TwoTurns,
    /// Until the unit's own player next starts a turn.
    UntilOwnTurn,
    Round,
    Battle,
}

/// A way in which a player brings a rule into play by naming it.
#[derive(Debug)]
pub struct UseKind {
    pub lasts: Duration,
    /// The deed that pays for it, which is given the rule's cost.
    pub paid_by: Option<Id<()>>,
    /// Whether the game ends it, with [`Dispatcher::end_uses`](crate::Dispatcher::end_uses).
    pub is_replaced: bool,
}

#[derive(Debug)]
pub struct TableKind {
    pub rows: &'static [&'static str],
    /// Empty for a table with one number in each row.
    pub columns: &'static [&'static str],
    /// What `-` stands for, and a cell that no rule gives.
    pub none: i32,
}

impl TableKind {
    pub(crate) fn width(&self) -> usize {
        self.columns.len().max(1)
    }
}
