//! What a unit has done this turn, and what has happened to it.

use provost_engine::{Cell, Cx, Field, Layout, ModelId, Row, UnitId, Unlogged};

use crate::Fantasy;
use crate::procedures::movement::Moved;
use crate::procedures::pursuit::Chase;
use crate::procedures::turn::Phase;

pub fn flag(name: &'static str) -> Field {
    Field::control(name).up_to(1)
}

/// What [`note_unit`] leaves once there is more than one.
pub const SEVERAL: i32 = -1;

/// Adds a unit to a cell that holds none, one or [`SEVERAL`].
pub fn note_unit(cx: &mut Cx, cell: Cell, unit: UnitId) {
    let is_first = [0, unit.stored()].contains(&cx.get(cell));
    cx.set(cell, if is_first { unit.stored() } else { SEVERAL });
}

/// Lays out what is forgotten when the turn ends.
macro_rules! turn {
    (cells { $($(#[$doc:meta])* $cell:ident: $field:expr,)* }
     models { $($(#[$model_doc:meta])* $model:ident: $model_name:literal,)* }
     enemies { $($(#[$enemy_doc:meta])* $enemy:ident: $enemy_name:literal,)* }) => {
        pub struct Turn {
            $($(#[$doc])* pub $cell: Cell,)*
            $($(#[$model_doc])* pub $model: Row,)*
            $($(#[$enemy_doc])* pub $enemy: Row,)*
        }

        impl Turn {
            pub fn new(layout: &mut Layout, unit: UnitId, size: usize) -> Turn {
                Turn {
                    $($cell: layout.cell($field.of(unit)),)*
                    $($model: layout.row(Field::control($model_name).of(unit), size),)*
                    $($enemy: layout.unit_row(Field::control($enemy_name).of(unit)),)*
                }
            }

            pub fn forget(&self, cx: &mut Cx) {
                let [first, .., last] = [$(self.$cell,)* $(self.$enemy.whole(),)*];
                cx.forget_all(first, last);
            }
        }
    };
}

turn! {
    cells {
        /// A `Moved`.
        moved: Field::control("move").up_to(Moved::Absent as i32),
        charged: flag("charging").unlogged(Unlogged::Up),
        /// The unit that it charged, as [`note_unit`] keeps it.
        quarry: Field::control("unit that it charged"),
        disordered: flag("disordered charge").unlogged(Unlogged::Up),
        /// It has to charge if it can.
        goaded: flag("bound to charge"),
        /// It may charge, and do nothing else.
        squabbling: flag("squabbling"),
        /// It makes a move for nothing.
        surging: flag("free move"),
        /// It may reform outside its move, having run down a fleeing enemy.
        may_reform: flag("free reform").unlogged(Unlogged::Up),
        /// It rallied from a ruse, and goes on as if it had only moved.
        regrouped: flag("regrouped"),
        /// It is in its second combat of the turn.
        fought_twice: flag("second combat"),
        /// `Chore` bits.
        chores: Field::control("checks and manoeuvres made"),
        /// The thousandths of an inch that its move cost.
        spent: Field::control("movement spent"),
        /// The unit that it didn't dare to charge.
        balked: Field::control("charge not dared"),
        reacted: flag("charge reaction"),
        shot_at: Field::control("target"),
        /// 1 once its rank and file have fired singly, and 2 once they have fired multiple shots.
        rate: Field::control("rate of fire").up_to(2),
        /// 1 once it has chosen one hand for its weapon, and 2 for both.
        grip: Field::control("grip").up_to(2),
        /// The cause of its losses, as [`note_unit`] keeps it.
        hurt_by: Field::control("cause of losses"),
        began_flight: flag("start of flight"),
        ran: flag("flight"),
        /// The inches of its latest flight; 0 while the log hasn't said.
        flight: Field::control("distance fled"),
        /// The latest step that its combat has reached; 0 before any blow.
        step: Field::control("Initiative step"),
        /// The attacks that its rank and file have made together.
        attacks: Field::control("attacks made"),
        inflicted: Field::control("wounds caused in combat"),
        /// What challenges add to its combat result.
        overkill: Field::control("overkill"),
        unanswered: flag("challenge refused"),
        /// The model, from 1, that hides from a challenge.
        retired: Field::control("character retired"),
        won: Field::control("won the combat by"),
        suffered: Field::control("wounds suffered in combat"),
        decided: flag("combat result"),
        total: Field::control("a combat result of"),
        beaten: Field::control("lost the combat by"),
        steadfast: flag("steadfast"),
        owes_break: Field::owed("break test").up_to(1),
        tested_break: flag("break test taken"),
        owes_pursuit: Field::owed("pursuit").up_to(1),
        /// A `Chase`.
        chase: Field::control("pursuit made").up_to(Chase::Pursued as i32),
        owes_panic: Field::owed("panic test").up_to(3),
        /// Whether something happened that calls for a panic test if it was close enough.
        may_panic: flag("cause for panic"),
        /// The phase, from 1, of its latest panic test.
        panic_phase: Field::control("phase of panic").up_to(Phase::Combat as i32),
        breathed_on: flag("hurt by breath"),
        scorched: flag("fear of fire"),
        /// The Unit Strength lost in `loss_phase`.
        losses: Field::control("losses this phase"),
        loss_phase: Field::control("phase of losses").up_to(Phase::Combat as i32),
    }
    models {
        /// `Feat` bits.
        feats: "deeds this turn",
        own_attacks: "attacks made alone",
        /// The step of this turn's combat in which each model fell.
        fell: "models slain in combat",
    }
    enemies {
        /// Enemies that it fought this turn and no longer touches.
        parted: "former opponents",
        /// A bit for each weapon that its rank and file have used on each enemy.
        struck: "enemies attacked",
    }
}

/// What a model may do once a turn.
#[derive(Clone, Copy)]
pub enum Feat {
    Shot = 1,
    TriedBreath = 2,
    BreathedInCombat = 4,
    Stomped = 8,
    Impacted = 16,
    /// Its own mount has attacked apart from the others.
    Spurred = 32,
    /// It has struck as it fell.
    Avenged = 64,
    /// It has been given a Wound that isn't due until the round ends.
    Mended = 128,
    /// It was slain this turn. Only a general's fall is noted.
    Fell = 256,
}

/// What a unit may declare once a turn, besides its move. What dice decide has a cell of its own,
/// so that it can be in doubt alone.
#[derive(Clone, Copy)]
pub enum Chore {
    CheckedStupidity = 1,
    CheckedAnimosity = 2,
    CheckedRage = 4,
    Surged = 8,
    Reformed = 16,
    ReformedInCombat = 32,
    /// It has joined a unit, or a character has joined it.
    Joined = 64,
    ChargedOutOf = 128,
}

impl Fantasy {
    pub(crate) fn has_had(&self, cx: &mut Cx, unit: UnitId, chore: Chore) -> bool {
        cx.get(self[unit].turn.chores) & chore as i32 != 0
    }

    /// Notes a chore, and says whether it is the first of its kind this turn.
    pub(crate) fn note(&self, cx: &mut Cx, unit: UnitId, chore: Chore) -> bool {
        let before = cx.get(self[unit].turn.chores);
        cx.set(self[unit].turn.chores, before | chore as i32);
        before & chore as i32 == 0
    }

    pub(crate) fn has_done(&self, cx: &mut Cx, model: ModelId, feat: Feat) -> bool {
        cx.get(self[model.unit].turn.feats.cell(model.index)) & feat as i32 != 0
    }

    pub(crate) fn mark(&self, cx: &mut Cx, model: ModelId, feat: Feat) {
        let cell = self[model.unit].turn.feats.cell(model.index);
        let feats = cx.get(cell) | feat as i32;
        cx.set(cell, feats);
    }
}
