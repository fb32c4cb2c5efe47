//! Where everything is on the table: flat cells, grouped into fields.

use crate::rules::Counters;
use std::ops::Range;

use crate::muster::{Muster, PlayerId, UnitId};
use crate::positions::Position;
use crate::say::Arg;

/// One number on the table. Cells of one [`Row`] are known or in doubt together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub(crate) field: u32,
    pub(crate) at: u32,
}

impl Cell {
    #[inline]
    pub(crate) fn whole(field: u32) -> Cell {
        Cell { field, at: u32::MAX }
    }
}

/// A run of cells, usually one for each model of a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Row {
    pub(crate) first: Cell,
    pub(crate) len: u32,
}

impl Row {
    #[inline]
    pub fn cell(self, index: usize) -> Cell {
        debug_assert!(index < self.len as usize);
        Cell { at: self.first.at + index as u32, ..self.first }
    }

    /// Stands for the whole row in [`Game::writes`](crate::Game::writes). It has no value of its own.
    #[inline]
    pub fn whole(self) -> Cell {
        Cell::whole(self.first.field)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Game,
    Player(PlayerId),
    Unit(UnitId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Wounds,
    Status,
    Table,
    Owed,
    Control,
}

impl Role {
    /// Whether someone looking at the table could see it, and so whether the state hash covers it.
    #[inline]
    pub fn is_visible(self) -> bool {
        matches!(self, Role::Wounds | Role::Status | Role::Table)
    }

    /// Whether a change to it is something that happens to its unit.
    pub fn is_felt(self) -> bool {
        matches!(self, Role::Wounds | Role::Status | Role::Owed)
    }
}

/// What an action left out of a partial log could have done to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unlogged {
    Never,
    /// Given it any value up to its most.
    Any,
    /// Raised it, up to its most.
    Up,
    /// Lowered it, down to 0.
    Down,
}

/// Describes a cell or a row for [`Layout`].
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) item: Option<Arg>,
    pub(crate) owner: Owner,
    pub(crate) role: Role,
    pub(crate) unlogged: Unlogged,
    pub(crate) most: Option<i32>,
    pub(crate) holds: Holds,
    pub(crate) claimed_as: Option<&'static str>,
    pub(crate) start: u32,
    pub(crate) len: u32,
}

/// What a field's numbers stand for, where they aren't plain numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holds {
    Number,
    Player,
    Unit,
    /// A yes or no for each unit.
    Units,
    /// Where each model stands.
    Stances,
}

impl Field {
    #[inline]
    fn new(name: &'static str, role: Role) -> Field {
        let (item, owner, unlogged, holds) = (None, Owner::Game, Unlogged::Never, Holds::Number);
        Field {
            name,
            item,
            owner,
            role,
            unlogged,
            most: None,
            holds,
            claimed_as: None,
            start: 0,
            len: 1,
        }
    }

    /// Yes or no. `UNIT NAME` and `UNIT not NAME` claim it, and an unlogged action may flip it.
    #[inline]
    pub fn status(name: &'static str) -> Field {
        Field::new(name, Role::Status).up_to(1).unlogged(Unlogged::Any)
    }

    /// Anything else that can be seen on the table. Its name is part of the state hash.
    #[inline]
    pub fn table(name: &'static str) -> Field {
        Field::new(name, Role::Table)
    }

    /// Something that the rules still ask for. `state` shows its name while it isn't 0.
    #[inline]
    pub fn owed(name: &'static str) -> Field {
        Field::new(name, Role::Owed)
    }

    /// The reducer's own bookkeeping, which is never shown or hashed.
    #[inline]
    pub fn control(name: &'static str) -> Field {
        Field::new(name, Role::Control)
    }

    #[inline]
    pub fn of(self, unit: UnitId) -> Field {
        Field { owner: Owner::Unit(unit), ..self }
    }

    pub fn of_player(self, player: PlayerId) -> Field {
        Field { owner: Owner::Player(player), ..self }
    }

    /// Tells apart fields of one name and owner, such as each weapon's ammunition.
    pub fn about(self, item: impl Into<Arg>) -> Field {
        Field { item: Some(item.into()), ..self }
    }

    /// Bounds a cell at `0..=most`, so that a doubt about it can list its values.
    #[inline]
    pub fn up_to(self, most: i32) -> Field {
        Field { most: Some(most), ..self }
    }

    /// Needs [`Field::up_to`], except for [`Unlogged::Down`]. Of the rows, only wounds can change so.
    #[inline]
    pub fn unlogged(self, unlogged: Unlogged) -> Field {
        Field { unlogged, ..self }
    }

    /// It holds [`UnitId::stored`], which is shown and hashed as the unit's name.
    pub fn holds_unit(self) -> Field {
        Field { holds: Holds::Unit, ..self }
    }

    /// It holds [`PlayerId::stored`], which is shown and hashed as the player's name.
    pub fn holds_player(self) -> Field {
        Field { holds: Holds::Player, ..self }
    }

    /// The words that claim it, where they aren't its name.
    pub fn claimed_as(self, words: &'static str) -> Field {
        Field { claimed_as: Some(words), ..self }
    }

    /// The unit whose wounds it holds, if it does.
    pub(crate) fn wounds_of(&self) -> Option<UnitId> {
        match (self.role, self.owner) {
            (Role::Wounds, Owner::Unit(unit)) => Some(unit),
            _ => None,
        }
    }

    /// The greatest value of a cell that has few enough to list.
    pub(crate) fn listed_values(&self) -> Option<i32> {
        self.most.filter(|&most| self.len == 1 && most < 16)
    }

    #[inline]
    pub(crate) fn span(&self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

/// The cells that every game has.
#[derive(Debug, Default)]
pub(crate) struct Common {
    pub round: Cell,
    pub active: Cell,
    /// The round and the player of the last turn that the log gives for certain.
    pub written_round: Cell,
    pub written_active: Cell,
    /// Whether the last action was `end turn`, so that a `turn` line now only names the new one.
    pub just_ended: Cell,
    /// The player who takes the first turn of each round, once the log shows it.
    pub leader: Cell,
    /// The players who have had a turn in this round, a bit each.
    pub played: Cell,
    pub phase: Cell,
    pub turns_seen: Cell,
    /// Whether any action but `state`, `place`, `turn` or `round` has been played.
    pub begun: Cell,
    /// Whether the log's first turn is the game's.
    pub from_the_start: Cell,
    /// 1 after `concede` or `time`, 2 after `result`.
    pub ended: Cell,
    /// The line of this turn's last action whose result is a guess.
    pub guessed: Cell,
    /// Whether some action has fitted only if the log left another out.
    pub omits: Cell,
    pub scored: Cell,
    pub scores: Vec<Cell>,
    pub penalties: Vec<Cell>,
    pub wounds: Vec<Row>,
    /// For each unit, the line of the last unreadable action that named it.
    pub disturbed: Vec<Cell>,
}

/// Where everything is on the table, and how it starts.
#[derive(Debug, Default)]
pub struct Layout {
    pub(crate) fields: Vec<Field>,
    pub(crate) initial: Vec<i32>,
    pub(crate) common: Common,
    /// Each unit's fields.
    pub(crate) of_unit: Vec<Vec<u32>>,
    /// The rows, besides wounds, that tell a unit's models apart.
    pub(crate) telling: Vec<Vec<Row>>,
    pub(crate) positions: Vec<Option<Position>>,
    /// The units that can join others, each with the cell that holds the one it has joined.
    pub(crate) joiners: Vec<(UnitId, Cell)>,
    pub(crate) counters: Counters,
    /// Whether an action can give back wounds that it has taken.
    pub wounds_can_return: bool,
    /// Whether a rule that isn't checked may add models to a unit.
    pub units_can_grow: bool,
}

/// Room for a unit's fields in any game.
const USUAL_FIELDS: usize = 64;

impl Layout {
    pub(crate) fn new(muster: &Muster) -> Layout {
        let units = muster.units().len();
        let of_unit = (0..units).map(|_| Vec::with_capacity(USUAL_FIELDS)).collect();
        let telling = vec![Vec::new(); units];
        let fields = Vec::with_capacity(USUAL_FIELDS * (units + 1));
        let mut layout = Layout { fields, of_unit, telling, ..Layout::default() };
        let mut each_player = |name: &'static str| -> Vec<Cell> {
            muster.players().map(|it| layout.cell(Field::table(name).of_player(it))).collect()
        };
        let (scores, penalties) = (each_player("score"), each_player("penalty"));
        let full: Vec<i32> = muster.kinds().map(|it| muster[it].wounds().unwrap_or(1)).collect();
        let mut wounds = Vec::with_capacity(units);
        for unit in muster.units() {
            let field = Field::new("wounds", Role::Wounds).of(unit).unlogged(Unlogged::Down);
            let row = layout.row(field, muster[unit].size());
            for (index, &group) in muster[unit].models.iter().enumerate() {
                layout.start_at(row.cell(index), full[muster[unit].groups[group].kind.index()]);
            }
            wounds.push(row);
        }
        layout.common = Common {
            round: layout.cell(Field::table("round")),
            active: layout.cell(Field::table("active").holds_player()),
            written_round: layout.cell(Field::control("written round")),
            written_active: layout.cell(Field::control("written turn")),
            just_ended: layout.cell(Field::control("turn ended")),
            leader: layout.cell(Field::control("leader")),
            played: layout.cell(Field::control("played")),
            phase: layout.cell(Field::control("phase")),
            turns_seen: layout.cell(Field::control("turns seen")),
            begun: layout.cell(Field::control("begun")),
            from_the_start: layout.cell(Field::control("from the start")),
            ended: layout.cell(Field::control("ended")),
            guessed: layout.cell(Field::control("last guess")),
            omits: layout.cell(Field::control("actions left out")),
            scored: layout.cell(Field::control("scored")),
            disturbed: muster
                .units()
                .map(|_| layout.cell(Field::control("unknown action")))
                .collect(),
            scores,
            penalties,
            wounds,
        };
        layout.add_positions(muster);
        layout.counters = Counters::lay_out(muster, &mut layout);
        layout
    }

    /// Adds a cell that starts at 0.
    #[inline]
    pub fn cell(&mut self, field: Field) -> Cell {
        let cell = self.add(field, 1);
        self.initial.push(0);
        cell
    }

    /// Adds a row of cells that start at 0.
    pub fn row(&mut self, field: Field, len: usize) -> Row {
        let first = self.add(field, len);
        self.initial.resize(self.initial.len() + len, 0);
        Row { first, len: len as u32 }
    }

    #[inline]
    fn add(&mut self, field: Field, len: usize) -> Cell {
        let first = Cell { field: self.fields.len() as u32, at: self.initial.len() as u32 };
        if let Owner::Unit(unit) = field.owner {
            self.of_unit[unit.index()].push(first.field);
        }
        self.fields.push(Field { start: first.at, len: len as u32, ..field });
        first
    }

    /// Adds a row with a cell for each model, by which otherwise equal models differ.
    pub fn model_row(&mut self, field: Field, unit: UnitId) -> Row {
        let row = self.row(field.of(unit), self.wounds(unit).len as usize);
        self.telling[unit.index()].push(row);
        row
    }

    /// Adds a row with a yes or no for each unit, at [`UnitId::index`]. It is shown as their names.
    pub fn unit_row(&mut self, field: Field) -> Row {
        self.row(Field { holds: Holds::Units, ..field }, self.of_unit.len())
    }

    /// Adds a cell for the unit that a leader has joined. The two then share their rules' reach.
    pub fn joining(&mut self, field: Field, leader: UnitId) -> Cell {
        let cell = self.cell(field.of(leader).holds_unit());
        self.joiners.push((leader, cell));
        cell
    }

    pub fn start_at(&mut self, cell: Cell, value: i32) {
        self.initial[cell.at as usize] = value;
    }

    /// Each model's wounds or hull points left.
    #[inline]
    pub fn wounds(&self, unit: UnitId) -> Row {
        self.common.wounds[unit.index()]
    }

    /// The number of the round; 0 until the log gives one.
    pub fn round(&self) -> Cell {
        self.common.round
    }

    /// Whether a field says whom a unit is fighting or aboard.
    pub(crate) fn is_a_tie(&self, index: u32) -> bool {
        let field = &self.fields[index as usize];
        field.role == Role::Table
            && matches!(field.holds, Holds::Unit | Holds::Units)
            && self.joiners.iter().all(|joiner| joiner.1.field != index)
    }

    pub(crate) fn status(&self, unit: UnitId, name: &str) -> Option<Cell> {
        self.of_unit[unit.index()].iter().find_map(|&index| {
            let field = &self.fields[index as usize];
            let found = field.role == Role::Status && field.name == name && field.item.is_none();
            found.then_some(Cell { field: index, at: field.start })
        })
    }
}
