//! Everything about an action but what it does.

use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::named::{InForce, NamedRule};
use crate::claim::Claim;
use crate::muster::{ModelId, PlayerId, UnitId, WeaponId};
use crate::play::Part;
use crate::problem::{Place, Problem};
use crate::schema::{Bearing, Signature};

#[derive(Debug, Default)]
pub(crate) struct Header {
    pub line: u32,
    pub last_line: u32,
    /// Its place in the order of play.
    pub order: u32,
    /// `None` for an action that isn't one of the game's own verbs.
    pub signature: Option<&'static Signature>,
    /// The player who makes it, if it names one or a unit.
    pub player: Option<PlayerId>,
    /// The units that it names, the one that acts first, each with the part that it plays.
    pub parties: SmallVec<[(UnitId, Bearing); 2]>,
    /// A player all of whose units play a part.
    pub side: Option<(PlayerId, Bearing)>,
    /// The weapons that it names, each with its bearer; `None` for bare hands.
    pub weapons: SmallVec<[(UnitId, Option<WeaponId>); 2]>,
    pub details: Range<u32>,
    pub claims: Vec<(Place, Claim)>,
    /// Among the evidence's values: the units that its dice and claims speak of, besides its parties.
    pub bystanders: Range<u32>,
    /// The models that no earlier action has named.
    pub first_named: Vec<ModelId>,
    /// The rules that it brings in by name.
    pub named: Vec<NamedRule>,
    /// What is left of the rules that earlier actions brought in.
    pub in_force: Option<Rc<[InForce]>>,
    /// What a person has to look at, whatever the play.
    pub questions: Vec<Question>,
    /// Whether only the last `turn` line of a partial log says whose unit a short name is.
    pub guesses_side: bool,
    pub part: Part,
    /// Whether it starts a turn or a round.
    pub is_boundary: bool,
}

#[derive(Debug)]
pub(crate) enum Question {
    /// A verb, a key or a claim that the game doesn't have.
    Unread(Problem),
    /// A fact that the action doesn't take, or that no known rule allows.
    Unfounded(Problem),
}

impl Question {
    pub fn problem(&self) -> &Problem {
        let (Question::Unread(problem) | Question::Unfounded(problem)) = self;
        problem
    }
}

impl Header {
    pub fn names_the_use_of(&self, rule: u16) -> bool {
        self.named
            .iter()
            .any(|named| matches!(named.kind, super::NamedKind::Use(own) if own.rule == rule))
    }

    /// What a verdict counts it among.
    pub fn kind(&self) -> &'static str {
        self.signature.map_or("other actions", |signature| signature.kind)
    }

    /// The unit that is attacked.
    pub fn target(&self) -> Option<UnitId> {
        let hit = Bearing::SHOT | Bearing::FOUGHT;
        self.parties.iter().skip(1).find(|party| party.1.overlaps(hit)).map(|party| party.0)
    }

    /// The unit that a claim with no subject is about.
    pub fn subject(&self) -> Option<UnitId> {
        self.target().or(if let [(only, _)] = self.parties[..] { Some(only) } else { None })
    }
}
