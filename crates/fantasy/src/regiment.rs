//! A unit's models, and its cells on the table.

use std::ops::Index;

use provost_engine::{
    Arg, Cell, Cx, Field, Held, Layout, ModelId, Muster, Problem, Row, UnitId, Unlogged, WeaponId,
};

use smallvec::SmallVec;

use crate::Fantasy;
use crate::procedures::contact::Bout;
use crate::procedures::formation::narrowest;
use crate::procedures::movement::Moved;
use crate::procedures::pursuit::Chase;
use crate::procedures::turn::Phase;
use crate::profile::{Model, Weapon};
use crate::vocabulary::Native;

pub struct Regiment {
    unit: UnitId,
    groups: Vec<Model>,
    group_of: Vec<usize>,
    /// The rule that gives its first frontage, if one does.
    pub deployed_in_ranks: Option<Held>,
    pub fleeing: Cell,
    /// Models in the front rank; 0 while the log hasn't said.
    pub frontage: Cell,
    pub engaged: Row,
    /// Which side of each enemy it is fighting, as an index of `SIDES`.
    pub sides: Row,
    /// The breaths and one-use weapons of each model, and whether each has been used.
    used: Vec<(usize, WeaponId, Cell)>,
    /// The round in which each model last ran out of breath.
    pub winded: Row,
    /// A `Bout`.
    pub bout: Cell,
    /// Whether it pursued into a combat that is fought in the next turn.
    pub charges_on: Cell,
    /// Its model in a challenge, from 1, and the unit of that model's rival.
    pub duellist: Cell,
    pub rival: Cell,
    /// Whether its flight is a ruse that it hasn't yet tried to rally from.
    pub feigning: Cell,
    /// How many more of its own turns end before it may shoot again.
    pub silenced: Cell,
    /// The attacks that each kind of mount has made this turn.
    mounts: Vec<(WeaponId, Cell)>,
    pub turn: Turn,
}

fn flag(name: &'static str) -> Field {
    Field::control(name).up_to(1)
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
            fn new(layout: &mut Layout, unit: UnitId, size: usize) -> Turn {
                Turn {
                    $($cell: layout.cell($field.of(unit)),)*
                    $($model: layout.row(Field::control($model_name).of(unit), size),)*
                    $($enemy: layout.unit_row(Field::control($enemy_name).of(unit)),)*
                }
            }

            pub fn forget(&self, cx: &mut Cx) {
                $(cx.reset(self.$cell, 0);)*
                $(cx.clear(self.$model);)*
                $(cx.clear(self.$enemy);)*
            }
        }
    };
}

turn! {
    cells {
        /// A `Moved`.
        moved: Field::control("move").up_to(Moved::Absent as i32),
        charged: flag("charging").unlogged(Unlogged::Up),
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
}

impl Regiment {
    pub fn new(
        muster: &mut Muster,
        layout: &mut Layout,
        unit: UnitId,
        weapons: &[Weapon],
    ) -> Result<Regiment, Problem> {
        let (size, group_of) = (muster[unit].size(), muster[unit].models.clone());
        let groups: Vec<Model> =
            (0..muster[unit].groups.len()).map(|it| Model::read(muster, unit, it)).collect();
        let kinds = muster[unit].groups.iter().map(|group| &muster[group.kind].rules);
        let lines = kinds.chain([&muster[unit].rules, &muster[muster[unit].player].rules]);
        let mut natives = lines.flat_map(|line| muster.natives_on(line));
        let deployed_in_ranks =
            natives.find(|native| native.0 == Native::Frontage.id()).map(|native| native.1);
        drop(natives);
        let files = deployed_in_ranks.map(|held| held.x.min(size as i32));
        let least = narrowest(size as i32);
        if files.is_some_and(|files| files < least) {
            let message = format!("{} would have more ranks than files", muster[unit].name);
            let help = format!("{size} models stand at least {least} wide");
            return Err(Problem::new(muster[unit].place, message).help(help));
        }
        let frontage = Field::table("frontage").of(unit).up_to(size as i32);
        let frontage =
            layout.cell(if size > 1 { frontage.unlogged(Unlogged::Any) } else { frontage });
        layout.start_at(frontage, files.unwrap_or(0));
        let mut used = Vec::new();
        for (index, &group) in group_of.iter().enumerate() {
            for &id in &groups[group].weapons {
                let weapon = &weapons[id.index()];
                if weapon.is_breath() || weapon.one_use.is_some() {
                    let item = match size {
                        1 => Arg::Weapon(id),
                        _ => muster.intern(&format!("{} ({})", muster[id].short, index + 1)).into(),
                    };
                    let field = Field::table("used").of(unit).about(item).up_to(1);
                    used.push((index, id, layout.cell(field.unlogged(Unlogged::Up))));
                }
            }
        }
        let mut mounts: Vec<WeaponId> =
            groups.iter().flat_map(|model| &model.weapons).copied().collect();
        mounts.retain(|weapon| weapons[weapon.index()].is_mount);
        mounts.sort_unstable();
        mounts.dedup();
        let mut own = |field: Field| layout.cell(field.of(unit));
        Ok(Regiment {
            unit,
            deployed_in_ranks,
            mounts: mounts
                .into_iter()
                .map(|mount| (mount, own(Field::control("mounts' attacks made"))))
                .collect(),
            bout: own(Field::control("rounds of combat").up_to(Bout::Later as i32)),
            charges_on: own(flag("pursuit into combat")),
            duellist: own(Field::control("challenge")),
            rival: own(Field::control("rival in a challenge")),
            feigning: own(flag("feigned flight")),
            silenced: own(Field::control("shots lost").up_to(2)),
            fleeing: layout.cell(Field::status("fleeing").of(unit)),
            engaged: layout.unit_row(Field::table("engaged").of(unit)),
            sides: layout.unit_row(Field::control("fighting in that side").of(unit)),
            winded: layout.row(Field::control("out of breath").of(unit), size),
            turn: Turn::new(layout, unit, size),
            frontage,
            used,
            groups,
            group_of,
        })
    }

    pub fn size(&self) -> usize {
        self.group_of.len()
    }

    pub fn model(&self, index: usize) -> &Model {
        &self.groups[self.group_of[index]]
    }

    pub fn first_with(&self, is_it: fn(&Model) -> bool) -> Option<ModelId> {
        let group = self.groups.iter().position(is_it)?;
        self.one_of_each().nth(group)
    }

    /// The first model of each group.
    pub fn one_of_each(&self) -> impl Iterator<Item = ModelId> {
        let first = |group: usize| self.group_of.iter().position(|&own| own == group);
        (0..self.groups.len()).filter_map(first).map(|index| ModelId { unit: self.unit, index })
    }

    /// The attacks that its mounts of one kind have made this turn.
    pub fn mount_attacks(&self, weapon: WeaponId) -> Option<Cell> {
        self.mounts.iter().find(|mount| mount.0 == weapon).map(|mount| mount.1)
    }

    /// The cells that a round of combat fills.
    fn combat_cells(&self) -> impl Iterator<Item = Cell> {
        let turn = &self.turn;
        let cells = [
            turn.step,
            turn.attacks,
            turn.suffered,
            turn.inflicted,
            turn.overkill,
            turn.unanswered,
            turn.decided,
            turn.total,
            turn.won,
            turn.chase,
        ];
        cells.into_iter().chain(self.mounts.iter().map(|mount| mount.1))
    }

    fn combat_rows(&self) -> [Row; 5] {
        let turn = &self.turn;
        [turn.feats, turn.own_attacks, turn.fell, turn.parted, turn.struck]
    }

    /// All that [`Regiment::forget_combat`] writes.
    pub fn of_its_combat(&self) -> impl Iterator<Item = Cell> {
        self.combat_cells().chain(self.combat_rows().map(Row::whole))
    }

    /// Forgets the round of combat that it has fought.
    pub fn forget_combat(&self, cx: &mut Cx) {
        self.combat_cells().for_each(|cell| cx.reset(cell, 0));
        self.combat_rows().into_iter().for_each(|row| cx.clear(row));
    }

    pub fn forget_mounts(&self, cx: &mut Cx) {
        self.mounts.iter().for_each(|mount| cx.reset(mount.1, 0));
    }

    /// Whether the model has used the weapon before, for a weapon where that matters.
    pub fn used(&self, model: usize, weapon: WeaponId) -> Option<Cell> {
        self.used.iter().find(|it| (it.0, it.1) == (model, weapon)).map(|it| it.2)
    }

    /// One of these models from their largest group: the rank and file.
    pub fn commonest(&self, among: &[ModelId]) -> Option<ModelId> {
        let mut counts = vec![0; self.groups.len()];
        among.iter().for_each(|it| counts[self.group_of[it.index]] += 1);
        let rank = |model: &ModelId| {
            (!self.model(model.index).is_character, counts[self.group_of[model.index]])
        };
        among.iter().copied().max_by_key(rank)
    }
}

impl Index<UnitId> for Fantasy {
    type Output = Regiment;

    fn index(&self, id: UnitId) -> &Regiment {
        &self.regiments[id.index()]
    }
}

impl Fantasy {
    pub(crate) fn living(&self, cx: &mut Cx, unit: UnitId) -> Vec<ModelId> {
        let wounds = cx.row(cx.wounds(unit)).iter().enumerate();
        let mut living = Vec::with_capacity(wounds.len());
        living.extend(wounds.filter(|it| *it.1 > 0).map(|(index, _)| ModelId { unit, index }));
        living
    }

    /// A model of the unit's rank and file, dead if all are.
    pub(crate) fn trooper(&self, cx: &mut Cx, unit: UnitId) -> ModelId {
        let living = self.living(cx, unit);
        self[unit].commonest(&living).unwrap_or(ModelId { unit, index: 0 })
    }

    /// The living models of each group.
    pub(crate) fn head_count(&self, cx: &mut Cx, unit: UnitId) -> SmallVec<[i32; 4]> {
        let mut counts = SmallVec::from_elem(0, self[unit].groups.len());
        let models = cx.row(cx.wounds(unit)).iter().zip(&self[unit].group_of);
        models.for_each(|(&left, &group)| counts[group] += i32::from(left > 0));
        counts
    }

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
