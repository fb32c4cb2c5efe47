//! Optional positions: where each model stands, and what can be measured from that.
//!
//! A unit is either placed or not. Everything here gives `None` for one that isn't, and the game
//! then falls back on what the log declares.

mod measure;
mod memo;
mod moves;
pub(crate) mod read;

use provost_geometry::{Battlefield, Footprint, Outline, Point, Polygon};

use crate::muster::{ModelId, Muster, NameId, UnitId};
use crate::number::Inches;
use crate::ruleset::Setting;
use crate::schema::{Key, Shape};
use crate::table::{Cell, Field, Holds, Layout, Row, Unlogged};

pub use measure::Positions;
pub use moves::Moved;

/// `to:`, where a unit's models end up. A game that moves units lists it in its keys.
pub static TO: Key = Key::new("to", Shape::Points);

/// A game that measures lists this in its settings.
pub static TOLERANCE: Setting = Setting {
    name: "tolerance",
    summary: "How far, in inches, a measurement may be out before it counts against a player.",
    default: "0.125",
};

/// A game with a flame template lists this and the next two in its settings.
pub static FLAME_LENGTH: Setting = Setting {
    name: "flame-length",
    summary: "The flame template's length in inches.",
    default: "8.25",
};

pub static FLAME_TIP: Setting = Setting {
    name: "flame-tip",
    summary: "The width in inches of the flame template's narrow end.",
    default: "0.25",
};

pub static FLAME_END: Setting = Setting {
    name: "flame-end",
    summary: "The width in inches of the flame template's round end.",
    default: "2.75",
};

/// The models of a unit that are on the table, in order, each with its index.
pub type Footprints = Vec<(usize, Footprint)>;

/// A `terrain` line that has an outline.
#[derive(Clone, Debug)]
pub struct Terrain {
    pub name: NameId,
    /// The items before the outline, in lower case, such as `medium area`.
    pub kinds: Vec<String>,
    pub outline: Polygon,
}

impl Terrain {
    /// Whether one of its kinds has this lower-case word.
    pub fn is(&self, word: &str) -> bool {
        self.kinds.iter().any(|kind| kind.split(' ').any(|it| it == word))
    }
}

/// What the set-up says of the table.
#[derive(Debug, Default)]
pub(crate) struct Ground {
    battlefield: Option<Battlefield>,
    terrain: Vec<Terrain>,
    tolerance: Inches,
    memo: memo::Memo,
}

impl Muster {
    pub fn battlefield(&self) -> Option<Battlefield> {
        self.ground.battlefield
    }

    #[inline]
    pub fn terrain(&self) -> &[Terrain] {
        &self.ground.terrain
    }

    pub fn tolerance(&self) -> Inches {
        self.ground.tolerance
    }

    /// The flame template, as the ruleset's settings give it.
    pub fn flame(&self) -> Outline {
        let [length, tip, end] =
            [&FLAME_LENGTH, &FLAME_TIP, &FLAME_END].map(|it| self.ruleset.setting(it).0);
        Outline::Flame { length, tip, end }
    }

    /// A model's base or hull.
    pub fn base(&self, model: ModelId) -> Option<Outline> {
        self[self.kind_of(model)].base
    }
}

/// The cells of a unit whose models all have bases.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub placed: Cell,
    /// Whether the log has placed it, and there is no telling which model stands where.
    pub lost: Cell,
    /// A [`Stance`] for each model.
    pub stances: Row,
}

impl Layout {
    pub(crate) fn add_positions(&mut self, muster: &Muster) {
        for unit in muster.units() {
            let based = muster[unit].groups.iter().all(|it| muster[it.kind].base.is_some());
            let size = muster[unit].size();
            let position = (based && size > 0).then(|| Position {
                placed: self
                    .cell(Field::table("placed").of(unit).up_to(1).unlogged(Unlogged::Down)),
                lost: self.cell(Field::control("lost position")),
                stances: self
                    .row(Field { holds: Holds::Stances, ..Field::table("at").of(unit) }, 3 * size),
            });
            self.positions.push(position);
        }
    }

    #[inline]
    pub(crate) fn position(&self, unit: UnitId) -> Option<Position> {
        self.positions[unit.index()]
    }
}

/// Where a model stands, and its bearing if the log has given one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    pub point: Point,
    pub bearing: Option<i32>,
}

impl Stance {
    /// The third cell is 0 for no position, 1 for no bearing, or else the bearing plus 2.
    fn cells(self) -> [i32; 3] {
        [self.point.x, self.point.y, self.bearing.map_or(1, |it| it.rem_euclid(360) + 2)]
    }

    pub fn of(row: &[i32], model: usize) -> Option<Stance> {
        let &[x, y, third] = row.get(3 * model..)?.first_chunk()?;
        let bearing = (third > 1).then_some(third - 2);
        (third > 0).then_some(Stance { point: Point::new(x, y), bearing })
    }
}

/// A row of stances as a log would write them, each after a space; `-` for a model with none.
pub(crate) fn shown(row: &[i32]) -> String {
    let one = |model: usize| match Stance::of(row, model) {
        Some(Stance { point, bearing: Some(bearing) }) => {
            format!(" {}, {bearing})", point.to_string().trim_end_matches(')'))
        }
        Some(Stance { point, .. }) => format!(" {point}"),
        None => " -".to_owned(),
    };
    (0..row.len() / 3).map(one).collect()
}
