//! The words in which Necromunda's rules are written.

mod deeds;
mod facts;
mod moments;
mod values;

use provost_engine::terms;
use provost_engine::terms::{Duration, TableKind, UseKind, Vocabulary};

pub use deeds::Deed;
pub use facts::{Fact, Quantity};
pub use moments::Moment;
pub use values::Value;

pub const VOCABULARY: Vocabulary = Vocabulary {
    moments: Moment::TERMS,
    values: Value::TERMS,
    facts: Fact::TERMS,
    quantities: Quantity::TERMS,
    deeds: Deed::TERMS,
    dice: Natural::TERMS,
    uses: Use::TERMS,
    tables: Table::TERMS,
    natives: Native::TERMS,
    types: TYPES,
    label_bits: 0..0,
    // The End phase starts with the Bottle tests.
    phase_starts: &[1],
};

/// The kinds of fighter that have no rule of their own.
pub const TYPES: &[&str] = &["Fighter", "Ganger", "Specialist", "Hanger-on", "Brute"];

terms! {
    pub enum Natural: () {
        Hit ["hit die", "natural hit roll"] "The face of the die that scored a hit." = ();
        Wound ["wound die", "natural wound roll"] "The face of the die that wounded." = ();
    }
}

terms! {
    pub enum Use: UseKind {
        Ability ["ability"] "Something that a fighter declares, and that takes no action."
            = UseKind { lasts: Duration::Action, paid_by: None, is_replaced: false };
        Action ["action"] "An action of the rule's own, which costs 0, 1 or 2 of the fighter's two."
            = UseKind { lasts: Duration::Action, paid_by: Some(Deed::Spends.id()), is_replaced: false };
        Single ["single action"] "The same, for one that can't be repeated in an activation, as a Basic one can't."
            = UseKind { lasts: Duration::Action, paid_by: Some(Deed::SpendsOnce.id()), is_replaced: false };
    }
}

impl Use {
    pub const ACTIONS: [Use; 2] = [Use::Action, Use::Single];
}

terms! {
    pub enum Table: TableKind {
        Wound ["to wound", "wound"] "The score that wounds, by how Strength compares with Toughness."
            = TableKind { rows: &["double", "greater", "equal", "lower", "half"], columns: &[], none: 7 };
        Falling ["falling"] "The hit from a fall of at least so many inches."
            = TableKind { rows: &["3", "6", "8", "10"], columns: &["Strength", "AP", "Damage"], none: 0 };
    }
}

terms! {
    pub enum Native: () {
        Blast ["blast"] "Lays a marker, which scatters on a miss." = ();
        Template ["template"] "Hits everyone under the Flame template." = ();
        Burst ["burst"] "Scores a hit for each bullet hole, and lets them be shared out." = ();
        Smoke ["smoke"] "Leaves a cloud, and hits nobody." = ();
        Blaze ["blaze"] "Sets a fighter alight, and plays its activations while it burns." = ();
        Drag ["drag"] "Pulls a fighter towards the attacker." = ();
        Impale ["impale"] "Carries a shot on into the next fighter." = ();
        Knockback ["knockback"] "Pushes a fighter away, or into something." = ();
        Pulverise ["pulverise"] "Turns a Flesh Wound result into a Serious Injury." = ();
        Radiation ["radiation"] "Rolls for a Flesh Wound with each hit." = ();
        ToxinContest ["toxin contest"] "Rolls off against Toughness, in place of the Injury dice." = ();
        Overheating ["overheating"] "Risks the firer on an Ammo symbol." = ();
        Pet ["pet"] "Ties a beast to the owner whom its brackets name." = ();
    }
}
