//! The details that a game reads: pools of dice, and facts of the table.

/// A detail that a game reads. Keys are compared by address, so each is one `static`.
#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub synonyms: &'static [&'static str],
    pub shape: Shape,
    pub roll: Roll,
    pub unstated: Unstated,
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
    /// `none`, or the name of a rule, which the action then uses.
    Rule,
    /// The name of a rule, read as its [`Held::stored`](crate::Held::stored), or 0 if it isn't in play.
    RuleName,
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
    /// Starts a group of weapons, whose details follow.
    Section,
}

/// A detail's place in an attack, which says who rolls it and which rules can change its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Roll {
    Hit,
    Wound,
    /// The dice or the choice of the player whose unit is attacked.
    Defence,
    /// A test of nerve or of a characteristic, inside another action.
    Check,
    Other,
}

/// What a partial log may have left out by not stating a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unstated {
    /// Nothing that could excuse a mismatch, so the fact is taken on trust.
    Trusted,
    /// Any of these, which are all the values that the known rules allow besides none.
    OneOf(&'static [i32]),
    /// The same, where the usual value often fits by chance. The procedure forks over them itself,
    /// so that later actions allow for the others.
    Forked(&'static [i32]),
    /// The units that the dice and the outcome speak of, besides those that the action names.
    Bystanders,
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
pub(crate) static UNREAD: Key = Key::new("", Shape::Numbers);

impl Key {
    pub const fn new(name: &'static str, shape: Shape) -> Key {
        Key { name, synonyms: &[], shape, roll: Roll::Other, unstated: Unstated::Trusted }
    }

    /// A pool of plain six-sided dice.
    pub const fn dice(name: &'static str) -> Key {
        Key::new(name, Shape::Dice(&D6))
    }

    pub const fn also(self, synonyms: &'static [&'static str]) -> Key {
        Key { synonyms, ..self }
    }

    pub const fn rolled_as(self, roll: Roll) -> Key {
        Key { roll, ..self }
    }

    pub const fn if_unstated(self, unstated: Unstated) -> Key {
        Key { unstated, ..self }
    }

    pub(crate) fn is_pool(&self) -> bool {
        matches!(self.shape, Shape::Dice(_) | Shape::Scatter)
    }

    /// Whether it has one value for a group, which a second line could contradict.
    pub(crate) fn is_single(&self) -> bool {
        matches!(self.shape, Shape::Length | Shape::YesNo | Shape::Choice(_) | Shape::Target)
    }

    /// The key that a word stands for: by its name, or else by a synonym.
    pub fn find(
        word: &str,
        mut among: impl Iterator<Item = &'static Key> + Clone,
    ) -> Option<&'static Key> {
        let named = among.clone().find(|key| crate::lexicon::is_same(key.name, word));
        named.or_else(|| among.find(|key| key.synonyms.contains(&word)))
    }
}
