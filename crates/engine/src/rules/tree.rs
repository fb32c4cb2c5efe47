//! A rule's clauses once read: a closed, typed tree with no loop and no variable.

use smallvec::SmallVec;

use super::mask::Mask;
use super::terms::{Duration, FactKind, Id, Moments, TableKind, UseKind, ValueKind};
use crate::play::Reroll;
use crate::schema::{self, Key};

/// The place of some of a rule's own words in [`Body::wordings`].
pub(crate) type Wording = u16;

/// What one revision of a rule does.
#[derive(Debug, Default)]
pub(crate) struct Body {
    pub clauses: Vec<Clause>,
    /// The reach of whatever its clauses leave out.
    pub unchecked: Vec<schema::Clause>,
    pub natives: Vec<Id<()>>,
    /// Each cell that it gives a table, by its place in reading order.
    pub cells: Vec<(Id<TableKind>, usize, i32)>,
    pub using: Option<Using>,
    /// The rules that its clauses name. An effect holds a place in this.
    pub mentions: Vec<Mention>,
    /// The marks and counters that its clauses name. A test or an effect holds a place in this.
    pub counters: Vec<Counter>,
    /// The key of its own dice.
    pub dice: Option<&'static Key>,
    /// Whether, of several variants, its owner picks one.
    pub has_one_variant: bool,
    pub tests_names: bool,
    /// Whether another rule's clauses ask for it by name, and play it.
    pub is_played_by_another: bool,
    /// The quantities that it may read, a bit each.
    pub quantities: u64,
    pub wordings: Vec<String>,
}

impl Body {
    /// Whether Provost does anything for it.
    pub fn is_live(&self) -> bool {
        self.is_played_by_another
            || !self.clauses.is_empty()
            || !self.natives.is_empty()
            || !self.cells.is_empty()
    }
}

/// Another rule, as a clause names it.
#[derive(Debug)]
pub(crate) struct Mention {
    pub name: String,
    /// As written; `X` passes on the naming rule's own.
    pub brackets: String,
    pub is_granted: bool,
}

impl Mention {
    pub fn passes_x(&self) -> bool {
        matches!(self.brackets.trim_end_matches(['+', '"']), "X" | "x")
    }
}

/// A number that each unit has. A mark is one that is either set or not.
#[derive(Clone, Debug)]
pub(crate) struct Counter {
    /// Any rule of the game may use it by this name.
    pub name: String,
    pub is_mark: bool,
    pub lasts: Duration,
    /// What it starts at for a unit that has the declaring rule; `None` for X.
    pub start: Option<i32>,
}

/// How a rule is brought into play by name.
#[derive(Debug)]
pub(crate) struct Using {
    pub kind: Id<UseKind>,
    pub cost: i32,
    pub limit: Option<UseLimit>,
    /// The mark that says that it is in use, which holds the choice plus 1.
    pub mark: usize,
    /// As keys.
    pub choices: Vec<String>,
    /// A pool whose presence may stand for naming it.
    pub shown_by: Option<&'static Key>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct UseLimit {
    pub times: i32,
    /// The counter of uses so far.
    pub counter: usize,
    pub is_for_army: bool,
    pub wording: Wording,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Clause {
    pub wording: Wording,
    pub scope: Scope,
    /// It applies at any of these, or at every moment if there are none.
    pub moments: Moments,
    pub moments_wording: Wording,
    pub is_event: bool,
    /// Whether it counts again for each place that the rule comes from.
    pub is_for_each_source: bool,
    /// All have to hold.
    pub conditions: Vec<Condition>,
    pub die: Option<DieTest>,
    pub effects: Vec<Effect>,
    pub role: Role,
    /// What it can change itself, leaving aside the rules that it grants.
    pub mask: Mask,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Always,
    /// It says when the rule may be used.
    Use,
    /// It applies only while the rule is in use.
    InUse,
}

impl Clause {
    /// Whether it holds for its bearer whatever happens.
    pub fn is_standing(&self) -> bool {
        (self.scope, self.role, self.moments) == (Scope::Bearer, Role::Always, Moments::NONE)
            && self.conditions.is_empty()
            && self.die.is_none()
    }

    /// The places among its rule's mentions of the rules that it grants.
    pub fn grants(&self) -> impl Iterator<Item = usize> {
        self.effects.iter().filter_map(|effect| match effect.kind {
            EffectKind::Grant(mention) => Some(mention),
            _ => None,
        })
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.conditions.iter().flat_map(|condition| &condition.any_of)
    }
}

/// Whom a clause applies to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scope {
    /// The model that has the rule, or the attacks of the weapon that has it.
    #[default]
    Bearer,
    /// Every model of its unit, leaders too.
    Unit,
    Aura(Allegiance, Extent),
    /// Any unit with this mark.
    Marked(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Allegiance {
    Friends,
    OtherFriends,
    Enemies,
    Everyone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Wherever the bearer is, and whatever has become of it.
    Army,
    /// While the bearer is on the table.
    Table,
    /// So many inches; `None` for X.
    Within(Option<i32>),
    Combat,
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub any_of: Vec<Test>,
    pub wording: Wording,
    /// Whether it follows `unless`.
    pub is_denied: bool,
    pub rolls: bool,
}

impl Condition {
    /// Conditions are read in this order, so that one which may fork is read only if it matters.
    pub fn cost(&self) -> u8 {
        let cost = |test: &Test| match test.kind {
            _ if self.rolls => 5,
            TestKind::Variant(_) | TestKind::Choice(_) => 0,
            TestKind::Moment(..) | TestKind::Logged(..) => 1,
            TestKind::Named(..) | TestKind::Marked(..) => 2,
            TestKind::Compare(..) | TestKind::Fact(..) => 3,
            TestKind::Chosen => 4,
        };
        self.any_of.iter().map(cost).max().unwrap_or(0)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub kind: TestKind,
    pub is_denied: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum TestKind {
    Moment(Whose, Moments),
    Fact(Whose, Id<FactKind>, Amount),
    Named(Who, Vec<Name>),
    Marked(Whose, usize),
    Compare(Amount, Comparison, Amount),
    /// X has one of these bits.
    Variant(i32),
    /// The use was with one of these choices, a bit each.
    Choice(i32),
    /// A detail of the action has one of these values, a bit each.
    Logged(&'static Key, i32),
    /// The player's to say, and not written down.
    Chosen,
}

/// One of the units that a clause can speak of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Whose {
    /// The one that it applies to.
    #[default]
    Own,
    /// The same, where a clause says `the model`.
    Model,
    Enemy,
    /// The one that has the rule.
    Bearer,
}

/// The models or the weapon whose names a condition asks about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Who {
    /// The one model, or any of the unit where there is no one model.
    Model(Whose),
    Unit(Whose, Share),
    Weapon(Whose),
    /// The weapon that is attacking, and its bearer's rules.
    Attack,
    /// Models of every enemy unit in the combat.
    Opponents(Share),
    /// Any friendly model on the table.
    Friend,
    /// Any model of the army, wherever it is.
    Army,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Share {
    Any,
    Most,
    All,
}

#[derive(Clone, Debug)]
pub(crate) enum Name {
    /// As a stem.
    Type(String),
    /// A rule, a trait or a printed name, as a stem.
    Other(String),
    /// A rule, as a stem, with this X before any other rule changes it.
    Variant(String, i32),
    /// Part of a printed name, as a key.
    Part(String),
    X,
    ThisRule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Equal,
    AtLeast,
    More,
}

impl Comparison {
    pub fn holds(self, left: i32, right: i32) -> bool {
        match self {
            Comparison::Less => left < right,
            Comparison::AtMost => left <= right,
            Comparison::Equal => left == right,
            Comparison::AtLeast => left >= right,
            Comparison::More => left > right,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct DieTest {
    pub die: Id<()>,
    pub comparison: Comparison,
    pub face: Amount,
}

/// A sum. Each operand has a whole factor.
#[derive(Clone, Debug, Default)]
pub(crate) struct Amount(pub SmallVec<[(i32, Operand); 1]>);

impl Amount {
    pub fn number(number: i32) -> Amount {
        Amount([(number, Operand::One)].into())
    }

    pub fn times(mut self, factor: i32) -> Amount {
        self.0.iter_mut().for_each(|operand| operand.0 *= factor);
        self
    }

    pub fn rolls(&self) -> bool {
        self.0.iter().any(|operand| matches!(operand.1, Operand::Dice { .. }))
    }

    /// Whether the game has to be asked for it.
    pub fn is_witnessed(&self) -> bool {
        self.0.iter().any(|operand| matches!(operand.1, Operand::Quantity(..)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    One,
    X,
    Dice { count: i32, halved: bool },
    Counter(Whose, usize),
    Quantity(Whose, Id<()>),
}

/// In the order in which they are applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Operation {
    /// A score that is taken if it is the better.
    Offer,
    Set,
    Multiply,
    /// Rounding up.
    Halve,
    Add,
    AtLeast,
    AtMost,
}

impl Operation {
    pub fn apply(self, value: i32, amount: i32) -> i32 {
        match self {
            Operation::Offer if amount <= 0 => value,
            Operation::Offer | Operation::AtMost => value.min(amount),
            Operation::Set => amount,
            Operation::Multiply => value.saturating_mul(amount),
            Operation::Halve => value.saturating_add(amount).div_euclid(2),
            Operation::Add => value.saturating_add(amount),
            Operation::AtLeast => value.max(amount),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Effect {
    pub kind: EffectKind,
    /// Whether it falls on the enemy of the unit that the clause applies to.
    pub is_theirs: bool,
    /// Whether, at an event, it falls on the unit that has the rule.
    pub is_bearers: bool,
    pub wording: Wording,
}

#[derive(Clone, Debug)]
pub(crate) enum EffectKind {
    Change(Id<ValueKind>, Operation, Amount),
    Switch(Id<ValueKind>, bool),
    Reroll(Id<ValueKind>, Reroll),
    Grant(usize),
    /// A type or a trait, as a stem.
    Become(String),
    /// Another rule does nothing, or has another X. `is_others` says that it is one that others have.
    Alter {
        rule: usize,
        change: Option<(Operation, Amount)>,
        is_others: bool,
    },
    Count(usize, Operation, Amount),
    Mark(usize, bool),
    Deed(Id<()>, SmallVec<[Amount; 1]>),
}

impl EffectKind {
    /// Whether it happens once, at an event, where the others hold for as long as their clause does.
    pub fn is_done(&self) -> bool {
        matches!(self, EffectKind::Count(..) | EffectKind::Mark(..) | EffectKind::Deed(..))
    }

    pub fn value(&self) -> Option<Id<ValueKind>> {
        match *self {
            EffectKind::Change(value, ..)
            | EffectKind::Switch(value, _)
            | EffectKind::Reroll(value, _) => Some(value),
            _ => None,
        }
    }
}
