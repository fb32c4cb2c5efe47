//! What a game offers to players who are logging it as they play.
//!
//! A game only lists what could be offered, and when that is worth trying. Whether it is open is
//! for the game's own procedures to say: see [`Tableside`].

mod tableside;

use std::ops::RangeInclusive;

use crate::muster::{UnitId, WeaponId};
use crate::play::Cx;
use crate::schema::Key;
use crate::simulate::Bot;

pub(crate) use tableside::sit;
pub use tableside::{Objection, Tableside};

/// A game that can guide its players.
pub trait Guide: Bot {
    /// In the order in which they are shown.
    const OFFERS: &'static [Offer<Self>];
    /// The details that players are asked for in other words than their key's.
    const ENQUIRIES: &'static [Enquiry];

    /// Whether a unit has left the battle.
    fn is_gone(&self, cx: &mut Cx, unit: UnitId) -> bool {
        cx.alive(unit) == 0
    }

    /// What players may say of a unit by agreement, besides its losses and its statuses.
    fn states(&self, cx: &mut Cx, unit: UnitId) -> Vec<Saying>;
}

/// Claims, and what players call them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saying {
    pub label: String,
    pub claims: String,
}

impl Saying {
    pub fn new(label: impl Into<String>, claims: impl Into<String>) -> Saying {
        Saying { label: label.into(), claims: claims.into() }
    }

    /// That a unit is with another. If it seems to be, that may be in doubt, and so players can
    /// say that it isn't or that it still is. `claims` is given "not " or nothing.
    pub fn both_ways(
        holds: bool,
        (link, other): (&str, &str),
        claims: impl Fn(&str) -> String,
    ) -> Vec<Saying> {
        let ways: &[_] = if holds { &[("not ", "not "), ("still ", "")] } else { &[("", "")] };
        ways.iter()
            .map(|(lead, not)| Saying::new(format!("{lead}{link} {other}"), claims(not)))
            .collect()
    }
}

/// Where an offer is shown while it is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prominence {
    /// Above everything, since the rules call for it.
    Owed,
    /// Likewise, as an answer to the last action that a player may make.
    Reaction,
    /// Beside its unit.
    Usual,
    /// Among all that its unit could do.
    Rare,
    /// As the way on to the next round.
    Boundary,
}

/// What is said of an offer, whatever the table.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub verb: &'static str,
    /// No two of a game's are the same.
    pub label: &'static str,
    pub prominence: Prominence,
    /// Whether it is only worth trying for some units.
    pub is_narrowed: bool,
    /// Whether it is shown beside a unit only in that unit's own player's turn.
    pub is_for_its_turn: bool,
    /// The word for the verb's choice or flag.
    pub choice: Option<&'static str>,
    /// The facts that are asked for before any dice, and those that can be given then.
    pub asks: &'static [&'static Key],
    pub mentions: &'static [&'static Key],
    /// Whether its inches have to be given.
    pub is_measured: bool,
    /// Whether several weapons may be used in one action.
    pub mixes_weapons: bool,
    /// What naming no weapon is called, where that is a choice of its own.
    pub unarmed: Option<&'static str>,
    /// Whether its result is its last unit's losses.
    pub causes_losses: bool,
    /// Other results, in which `{unit}` and `{target}` stand for its first unit and its last.
    pub results: &'static [(&'static str, &'static str)],
}

/// One thing that a player can do.
pub struct Offer<G> {
    pub listing: Listing,
    /// Whether it is worth trying for a unit.
    when: fn(&G, &mut Cx, UnitId) -> bool,
    /// Whether one of a unit's weapons is of any use for it.
    takes: fn(&G, &mut Cx, UnitId, WeaponId) -> bool,
    /// The numbers that it could take.
    numbers: fn(&G, &mut Cx) -> RangeInclusive<i32>,
    /// The results that hang on the state of its last unit.
    results: fn(&G, &mut Cx, UnitId) -> Vec<Saying>,
}

impl<G> Offer<G> {
    pub const fn new(prominence: Prominence, verb: &'static str, label: &'static str) -> Self {
        let listing = Listing {
            verb,
            label,
            prominence,
            is_narrowed: false,
            is_for_its_turn: false,
            choice: None,
            asks: &[],
            mentions: &[],
            is_measured: false,
            mixes_weapons: false,
            unarmed: None,
            causes_losses: false,
            results: &[],
        };
        Offer {
            listing,
            when: |_, _, _| true,
            takes: |_, _, _, _| true,
            numbers: |_, _| 1..=1,
            results: |_, _, _| vec![],
        }
    }

    pub const fn when(mut self, when: fn(&G, &mut Cx, UnitId) -> bool) -> Self {
        self.listing.is_narrowed = true;
        Offer { when, ..self }
    }

    pub const fn in_its_turn(mut self) -> Self {
        self.listing.is_for_its_turn = true;
        self
    }

    pub const fn taking(self, takes: fn(&G, &mut Cx, UnitId, WeaponId) -> bool) -> Self {
        Offer { takes, ..self }
    }

    pub const fn numbered(self, numbers: fn(&G, &mut Cx) -> RangeInclusive<i32>) -> Self {
        Offer { numbers, ..self }
    }

    pub const fn choosing(mut self, word: &'static str) -> Self {
        self.listing.choice = Some(word);
        self
    }

    pub const fn asking(mut self, facts: &'static [&'static Key]) -> Self {
        self.listing.asks = facts;
        self
    }

    pub const fn mentioning(mut self, facts: &'static [&'static Key]) -> Self {
        self.listing.mentions = facts;
        self
    }

    pub const fn measured(mut self) -> Self {
        self.listing.is_measured = true;
        self
    }

    pub const fn mixing_weapons(mut self) -> Self {
        self.listing.mixes_weapons = true;
        self
    }

    pub const fn or_unarmed(mut self, label: &'static str) -> Self {
        self.listing.unarmed = Some(label);
        self
    }

    pub const fn causing_losses(mut self) -> Self {
        self.listing.causes_losses = true;
        self
    }

    pub const fn ending(mut self, results: &'static [(&'static str, &'static str)]) -> Self {
        self.listing.results = results;
        self
    }

    pub const fn ending_as(self, results: fn(&G, &mut Cx, UnitId) -> Vec<Saying>) -> Self {
        Offer { results, ..self }
    }
}

/// How much a table fact is wanted, once a procedure has looked for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Always,
    /// Only if the action turns out to hang on something unstated.
    IfOpen,
    /// It can be given, and isn't asked for.
    Optional,
}

/// How players are asked for one detail.
#[derive(Clone, Copy, Debug)]
pub struct Enquiry {
    pub key: &'static Key,
    pub label: &'static str,
    pub need: Need,
    /// Whether one answer holds for every weapon of an attack.
    pub is_shared: bool,
    /// Whether it has a line for each unit.
    pub is_by_unit: bool,
    /// How many of its words differ in meaning. Any after those are synonyms.
    pub words: usize,
}

impl Enquiry {
    pub const fn new(key: &'static Key, label: &'static str) -> Enquiry {
        Enquiry {
            key,
            label,
            need: Need::Optional,
            is_shared: false,
            is_by_unit: false,
            words: usize::MAX,
        }
    }

    pub const fn needed(self, need: Need) -> Enquiry {
        Enquiry { need, ..self }
    }

    pub const fn shared(self) -> Enquiry {
        Enquiry { is_shared: true, ..self }
    }

    pub const fn among(self, words: usize) -> Enquiry {
        Enquiry { words, ..self }
    }

    pub const fn by_unit(self) -> Enquiry {
        Enquiry { is_by_unit: true, ..self }
    }
}
