//! What a Heresy rule can speak of.

mod deeds;
mod facts;
mod moments;
mod values;

pub use deeds::Deed;
pub use facts::{Fact, Quantity};
pub use moments::Moment;
use provost_engine::terms;
use provost_engine::terms::{Duration, TableKind, UseKind, Vocabulary};
pub use values::Value;

use crate::labels;
use crate::model::{Is, NONE};
use crate::procedures::turn::Phase;

pub static VOCABULARY: Vocabulary = Vocabulary {
    moments: Moment::TERMS,
    values: Value::TERMS,
    facts: Fact::TERMS,
    quantities: Quantity::TERMS,
    deeds: Deed::TERMS,
    dice: Die::TERMS,
    uses: Use::TERMS,
    tables: Table::TERMS,
    natives: Native::TERMS,
    types: Is::NAMES,
    label_bits: labels::FIRST_RULE..32,
    phase_starts: &[
        Phase::Reserves as usize,
        Phase::Attack as usize,
        Phase::Charge as usize,
        Phase::Statuses as usize,
    ],
};

terms! {
    pub enum Die: () {
        Hit ["hit die", "hit roll", "hit test", "roll to hit"] "The natural face of a die that hit." = ();
        AnyHit ["rolled hit die"] "The natural face of a hit die, even one that missed. It serves for `after attacking`." = ();
        Wound ["wound die", "wound roll", "wound test", "roll to wound"] "The natural face of a die that wounded. A hit that needs no roll counts as a 6." = ();
    }
}

terms! {
    pub enum Use: UseKind {
        Ability ["ability"] "Its owner may choose to use it." = UseKind { lasts: Duration::Action, paid_by: None, is_replaced: false };
        Power ["power", "rite"] "A psychic power or a cybertheurgic rite, whose check is a condition of its line." = UseKind { lasts: Duration::Action, paid_by: None, is_replaced: false };
        Reaction ["reaction"] "An advanced reaction. It costs 1 reaction point unless its line says otherwise, and is the unit's one reaction of the turn." = UseKind { lasts: Duration::Action, paid_by: Some(Deed::React.id()), is_replaced: false };
        Gambit ["gambit"] "It is picked in a face-off, with `gambit UNIT: NAME`, and lasts until the next." = UseKind { lasts: Duration::Turn, paid_by: None, is_replaced: true };
    }
}

impl Use {
    pub const ALL: [Use; 4] = [Use::Ability, Use::Power, Use::Reaction, Use::Gambit];
}

/// The markers that a mission can have.
pub const MARKERS: usize = 8;

terms! {
    pub enum Table: TableKind {
        ToHit ["to hit"] "For each Ballistic Skill: the score to hit, the natural roll that is critical, and the score for Snap Shots. A score of 1 needs no die." = TableKind {
            rows: &["1", "2", "3", "4", "5", "6", "7", "8", "9", "10"],
            columns: &["aimed", "critical", "Snap Shots"],
            none: NONE,
        };
        ToStrike ["to hit in melee"] "The score to hit, by how the attacker's Weapon Skill stands to the defender's." = TableKind {
            rows: &["double or more", "higher", "equal", "lower", "half or less"],
            columns: &[],
            none: NONE,
        };
        ToWound ["to wound"] "The score to wound, by Strength less Toughness." = TableKind {
            rows: &["4 or more", "3", "2", "1", "0", "-1", "-2", "-3", "-4", "-5 or less"],
            columns: &[],
            none: NONE,
        };
        Objectives ["objectives"] "What each marker of a mission is worth, and how much of that it loses each time that it is scored." = TableKind {
            rows: &["marker 1", "marker 2", "marker 3", "marker 4", "marker 5", "marker 6", "marker 7", "marker 8", "lost when scored"],
            columns: &[],
            none: 0,
        };
        Secondaries ["secondaries"] "What a mission pays when the battle ends." = TableKind {
            rows: &["Slay the Warlord", "Giant Killer", "Last Man Standing", "First Strike", "Sudden Death"],
            columns: &[],
            none: 0,
        };
        Length ["length"] "How long a mission lasts." = TableKind { rows: &["Battle Turns"], columns: &[], none: 0 };
    }
}

terms! {
    /// In the order in which they get to make a fire group's hits.
    pub enum Native: () {
        Template ["template"] "Hits go by who is under a flame template." = ();
        Barrage ["indirect fire"] "A blast at a unit out of sight scatters X dice, with no hit test." = ();
        Blast ["blast marker"] "Hits go by who is under a marker X inches across, and misses scatter." = ();
        Force ["force check"] "A Willpower check for each bearer doubles the characteristic X." = ();
        OneSelection ["one selection"] "Every `select:` of an attack has to be the same." = ();
    }
}
