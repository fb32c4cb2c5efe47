//! A verb as its game declares it. Reading, completion, short names, who takes part and the
//! manual's tables all come from this.

use smallvec::SmallVec;

use super::{Bearing, Key, Shape};
use crate::game::Game;
use crate::lexicon::is_same;
use crate::muster::{ModelId, Muster, PlayerId, UnitId};
use crate::number::Inches;
use crate::phrase::WeaponName;
use crate::problem::{Place, Problem};

type Build<G> = fn(&G, Args) -> Result<<G as Game>::Action, Problem>;

pub struct Verb<G: Game> {
    pub signature: Signature,
    pub(crate) build: Build<G>,
}

/// How a verb is written, and whom it concerns.
#[derive(Debug)]
pub struct Signature {
    pub name: &'static str,
    /// Other words for it. A space may be typed for a hyphen, here and in the name.
    pub synonyms: &'static [&'static str],
    /// What a verdict counts it among: "moves", "attacks".
    pub kind: &'static str,
    pub timing: Timing,
    pub params: &'static [Param],
    details: &'static [&'static [&'static Key]],
    /// How it bears on the units that its details and claims name, and on its crowd.
    pub(crate) others: Bearing,
    pub(crate) crowd: Crowd,
    /// The rule that its first unit uses by making it.
    pub(crate) rule: Option<&'static str>,
}

/// The units that take part in an action without being named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Crowd {
    /// Those that lose wounds, gain a status or come to owe something.
    Affected,
    /// Those of which anything changes, as it does for all in a combat.
    Touched,
    All,
}

/// How an action sits among its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// If it is resumed, it is played whole, before the reactions.
    Plain,
    /// It answers another action, so a bare `resume` skips it.
    Reaction,
    /// As `Reaction`, and so are the plain actions that follow it inside a split one.
    Provoking,
    /// If it is resumed, it is played in two [`Part`](crate::Part)s around the reactions.
    Split,
    /// Like `turn`, it starts a stretch of play, and a checkpoint comes before it.
    Boundary,
}

/// One of the things that follow a verb. Each unit comes with the part that it plays.
#[derive(Clone, Copy, Debug)]
pub enum Param {
    Unit(Side, Bearing),
    Model(Side, Bearing),
    /// A unit, or one of its models.
    Piece(Side, Bearing),
    /// One or more units.
    Units(Side, Bearing),
    /// A unit, or this word in its place.
    UnitOr(&'static str, Side, Bearing),
    /// A player, all of whose units take part.
    Player(Bearing),
    /// A joining word, and others for it.
    Word(&'static [&'static str]),
    /// A word that may be left out.
    Flag(&'static str),
    /// One of several things, each with its words.
    Choice(&'static [&'static [&'static str]]),
    /// As `Choice`, where the first may be left out.
    ChoiceOrFirst(&'static [&'static [&'static str]]),
    Number,
    /// A length that may be left out.
    Inches,
    /// One of the first unit's weapons, with all its profiles.
    Weapon,
    With(With),
    /// Free text, in which the units after `at` or `on` take part.
    Text(Bearing),
    /// The name of a rule that the first unit uses, and perhaps `on UNIT`.
    Rule(Bearing),
}

/// `with WEAPON`, which may be left out. A line that starts a group is read the same way.
#[derive(Clone, Copy, Debug)]
pub struct With {
    /// The place of its bearer among the action's units.
    pub of: usize,
    /// Whether a number may come first, and a group may end in `at UNIT`.
    pub counted: bool,
    /// The least that the number may be.
    pub least: i32,
    /// Whether it may be `unarmed`.
    pub melee: bool,
    /// Whether the name may stand for every profile of the weapon.
    pub whole: bool,
}

impl With {
    pub const ONE: With = With { of: 0, counted: false, least: 1, melee: false, whole: false };
    pub const SOME: With = With { counted: true, ..With::ONE };
}

/// Whose unit a short name is, where it fits units of several players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The player's whose turn it is.
    Active,
    /// Any other player's.
    Waiting,
    /// Not of the first unit's player.
    Enemy,
    Friend,
    /// Anyone's that the log shows to be in such a combat, or else as `Active`.
    InCombat,
    /// Anyone's. One that took part in the last attack is meant, if there is just one.
    Either,
}

impl<G: Game> Verb<G> {
    pub const fn new(
        name: &'static str,
        kind: &'static str,
        params: &'static [Param],
        build: Build<G>,
    ) -> Self {
        let signature = Signature {
            name,
            synonyms: &[],
            kind,
            timing: Timing::Plain,
            params,
            details: &[],
            others: Bearing::NOTHING,
            crowd: Crowd::Affected,
            rule: None,
        };
        Verb { signature, build }
    }

    pub const fn also(mut self, synonyms: &'static [&'static str]) -> Self {
        self.signature.synonyms = synonyms;
        self
    }

    pub const fn timed(mut self, timing: Timing) -> Self {
        self.signature.timing = timing;
        self
    }

    /// Makes the verb stand for a `using:` line with this rule too.
    pub const fn using(mut self, rule: &'static str) -> Self {
        self.signature.rule = Some(rule);
        self
    }

    /// Its details, in sets that verbs can share.
    pub const fn taking(mut self, details: &'static [&'static [&'static Key]]) -> Self {
        self.signature.details = details;
        self
    }

    /// How it bears on the others in a combat.
    pub const fn among(mut self, others: Bearing) -> Self {
        (self.signature.others, self.signature.crowd) = (others, Crowd::Touched);
        self
    }

    /// How it bears on any other unit that its details name or that it affects.
    pub const fn catching(mut self, others: Bearing) -> Self {
        self.signature.others = others;
        self
    }

    /// How it bears on every unit.
    pub const fn concerning_all(mut self, others: Bearing) -> Self {
        (self.signature.others, self.signature.crowd) = (others, Crowd::All);
        self
    }
}

impl Signature {
    pub fn details(&self) -> impl Iterator<Item = &'static Key> + Clone + use<> {
        self.details.iter().flat_map(|set| set.iter().copied())
    }

    pub(crate) fn takes(&self, key: &Key) -> bool {
        self.details().chain([&crate::WITHIN]).any(|own| std::ptr::eq(own, key))
    }

    pub(crate) fn has_groups(&self) -> bool {
        self.details().any(|key| matches!(key.shape, Shape::Section))
    }

    /// The verb and its words, as the manual gives them: `move UNIT [INCHES]`.
    pub fn usage(&self) -> String {
        let firsts = |choices: &[&[&str]]| {
            choices.iter().map(|words| words[0]).collect::<Vec<_>>().join("|")
        };
        let shown = self.params.iter().map(|param| match *param {
            Param::Unit(..) | Param::Piece(..) => "UNIT".to_owned(),
            Param::Model(..) => "MODEL".to_owned(),
            Param::Units(..) => "UNIT [and UNIT]".to_owned(),
            Param::UnitOr(word, ..) => format!("UNIT|{word}"),
            Param::Player(_) => "PLAYER".to_owned(),
            Param::Word(words) => words[0].to_owned(),
            Param::Flag(word) => format!("[{word}]"),
            Param::Choice(choices) => firsts(choices),
            Param::ChoiceOrFirst(choices) => format!("[{}]", firsts(choices)),
            Param::Number => "N".to_owned(),
            Param::Inches => "[INCHES]".to_owned(),
            Param::Weapon => "WEAPON".to_owned(),
            Param::With(With { counted: true, .. }) => "[with [N] WEAPON]".to_owned(),
            Param::With(_) => "[with WEAPON]".to_owned(),
            Param::Text(_) => "WORDS [at UNIT]".to_owned(),
            Param::Rule(_) => "RULE [on UNIT]".to_owned(),
        });
        [self.name.to_owned()].into_iter().chain(shown).collect::<Vec<_>>().join(" ")
    }
}

/// The verb that a line starts with, and how many of its words that takes.
pub(crate) fn find_verb<'w, G: Game>(
    words: impl Iterator<Item = &'w str> + Clone,
) -> Option<(&'static Verb<G>, usize)> {
    let first = words.clone().next()?;
    if let Some(verb) = G::VERBS.iter().find(|verb| is_same(verb.signature.name, first)) {
        return Some((verb, 1));
    }
    let spelt = |name: &str| {
        let mut rest = name;
        for (count, word) in (1..).zip(words.clone()) {
            match rest.strip_prefix(word)? {
                "" => return Some(count),
                more => rest = more.strip_prefix('-')?,
            }
        }
        None
    };
    let mut longest: Option<(&Verb<G>, usize)> = None;
    for verb in G::VERBS {
        for name in [&verb.signature.name].into_iter().chain(verb.signature.synonyms) {
            let may_be_it = name.as_bytes().first() == first.as_bytes().first();
            let count = may_be_it.then(|| spelt(name)).flatten();
            if let Some(count) = count.filter(|&count| longest.is_none_or(|old| old.1 <= count)) {
                longest = Some((verb, count));
            }
        }
    }
    longest
}

/// A unit that an action names.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Named {
    pub unit: UnitId,
    pub model: Option<usize>,
    pub bears: Bearing,
    pub place: Place,
}

/// A `fire:` or `strike:` line, or the `with` that stands for one.
#[derive(Clone, Debug)]
pub struct WeaponGroup {
    /// The section of the details that holds its dice; 0 for `with`.
    pub section: usize,
    /// The place of its bearer among the action's units.
    pub of: usize,
    pub count: Option<i32>,
    /// `None` for bare hands.
    pub weapon: Option<WeaponName>,
    /// Its own target, if it has one.
    pub target: Option<UnitId>,
}

/// What was written for a verb's [`Param`]s.
pub struct Args<'a> {
    pub muster: &'a Muster,
    pub(crate) named: SmallVec<[Named; 2]>,
    pub player: PlayerId,
    pub number: i32,
    pub inches: Option<Inches>,
    pub choice: usize,
    pub flag: bool,
    pub(crate) rule: Option<String>,
    pub groups: SmallVec<[WeaponGroup; 1]>,
    /// The place of the line's last word.
    pub end: Place,
}

impl Args<'_> {
    fn named(&self, index: usize) -> Named {
        debug_assert!(index < self.named.len(), "the verb declares no such unit");
        self.named.get(index).copied().unwrap_or_default()
    }

    pub fn unit(&self, index: usize) -> UnitId {
        self.named(index).unit
    }

    /// The units from this place on.
    pub fn units(&self, from: usize) -> Vec<UnitId> {
        self.named.iter().skip(from).map(|named| named.unit).collect()
    }

    /// The model that was named, or the only one of its unit.
    pub fn model_if_named(&self, index: usize) -> Option<ModelId> {
        let Named { unit, model, .. } = self.named(index);
        let index = model.or((self.muster[unit].size() <= 1).then_some(0))?;
        Some(ModelId { unit, index })
    }

    pub fn model(&self, index: usize) -> Result<ModelId, Problem> {
        let Named { unit, place, .. } = self.named(index);
        self.model_if_named(index)
            .ok_or_else(|| crate::phrase::not_a_model(self.muster, unit, place))
    }

    pub fn place(&self, index: usize) -> Place {
        self.named(index).place
    }

    /// The weapon that was named for one of the units.
    pub fn weapon(&self, of: usize) -> Option<WeaponName> {
        self.groups.iter().find(|group| group.of == of)?.weapon.clone()
    }

    /// The error for something that has to come at the end of the line.
    pub fn expected(&self, what: &str) -> Problem {
        Problem::new(self.end, format!("expected {what} after this"))
    }
}
