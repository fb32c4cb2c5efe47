//! The words that Fantasy's rules are written in.

mod facts;
mod moments;
mod values;

use provost_engine::terms;
use provost_engine::terms::{Duration, TableKind, UseKind, Vocabulary};

pub use facts::{Fact, Quantity};
pub use moments::Moment;
pub use values::Value;

use crate::procedures::turn::Phase;
use crate::profile::NO_SAVE;
use crate::troop;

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
    types: troop::NAMES,
    label_bits: 1..32,
    phase_starts: &[Phase::Magic as usize, Phase::Shooting as usize, Phase::Combat as usize],
};

terms! {
    pub enum Deed: () {
        Wounds ["suffers # wounds"] "It loses so many Wounds, with no save." = ();
        FewerWounds ["suffers # wounds with a D3 spared"] "The same, less a D3 that is rolled only if there are any." = ();
        WoundsPastArmour ["suffers # wounds that ignore armour"]
            "It takes so many wounds from a magical attack, which only a ward can stop." = ();
        Hits ["suffers # hits at Strength #", "suffers # hits at S #"]
            "It takes so many automatic hits, shared out as shooting is." = ();
        Dies ["dies"] "Its models are removed, with no save." = ();
        Heals ["regains # wounds", "recovers # wounds"]
            "Its wounded model gets Wounds back, up to those that it began with." = ();
        Panics ["owes a panic test"] "It has to take a panic test, unless it is exempt." = ();
    }
}

terms! {
    pub enum Die: () {
        Hit ["hit die", "hit roll", "roll to hit"] "The face of a die that hit." = ();
        Wound ["wound die", "wound roll", "roll to wound"] "The face of a die that wounded." = ();
    }
}

terms! {
    pub enum Use: UseKind {
        Ability ["ability"] "A rule that counts when the log names it, with `using:` or `use`."
            = UseKind { lasts: Duration::Action, paid_by: None, is_replaced: false };
    }
}

const SCALE: &[&str] = &["1", "2", "3", "4", "5", "6", "7", "8", "9", "10"];

/// The cell of the wound table for a hit that can do no harm.
pub const NEVER_WOUNDS: i32 = 12;

terms! {
    pub enum Table: TableKind {
        ToHit ["to hit"] "The score to hit in combat, by the attacker's WS and then the target's."
            = TableKind { rows: SCALE, columns: SCALE, none: 6 };
        ToWound ["to wound"]
            "The score to wound, by S and then T. From 7 to 11 it is a 6, and then a 2+ to a 6."
            = TableKind { rows: SCALE, columns: SCALE, none: NEVER_WOUNDS };
        LongShots ["long shots"] "What a second die needs after a 6, for a shot that needs 7 or more."
            = TableKind { rows: &["7", "8", "9", "10"], columns: &[], none: NO_SAVE };
        Troops ["troop types"] "The figures of each troop type."
            = TableKind { rows: troop::NAMES, columns: troop::FIGURES, none: 0 };
        Misfire ["misfire"]
            "What a misfire does: 1 loses the next shot, 2 a Wound as well, and 3 the machine."
            = TableKind {
                rows: &["1", "2", "3", "4", "5", "6"],
                columns: &["black powder", "stone thrower"],
                none: 0,
            };
    }
}

terms! {
    pub enum Native: () {
        Breath ["breath"] "The `breathe` action." = ();
        OneUse ["one use"] "Spending a weapon." = ();
        Frontage ["frontage"] "Drawing a unit up X models wide." = ();
        Animosity ["animosity"] "The animosity check and its table." = ();
        Bolt ["bolt"] "A hit that goes on through the ranks, weaker at each." = ();
        Template ["template"] "A war machine's shot that hits the models that it covers." = ();
    }
}
