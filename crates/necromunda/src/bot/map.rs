//! Where the bot has each fighter, and what state it is in.

use std::ops::Index;

use provost_engine::geometry::{Battlefield, Footprint, Outline, Point};
use provost_engine::{Dice, ModelId, Muster};

use crate::prelude::*;
use crate::procedures::darkness;
use crate::survey::{self, INCH};

/// Left over in every measurement, for rounding.
pub const SPARE: i32 = 80;

#[derive(Clone)]
pub struct Piece {
    pub id: UnitId,
    pub player: PlayerId,
    pub base: Footprint,
    /// Whether the log has its position.
    pub placed: bool,
    pub facing: Option<i32>,
    pub out: bool,
    pub down: bool,
    pub pinned: bool,
    pub broken: bool,
    pub burning: bool,
    pub ready: bool,
    pub hidden: bool,
    /// How far it makes out those who are Hidden.
    pub sight: i32,
    pub opponents: Vec<UnitId>,
}

impl Piece {
    pub fn is_casualty(&self) -> bool {
        self.out || self.down
    }

    pub fn is_prone(&self) -> bool {
        self.pinned || self.down
    }

    pub fn is_active(&self) -> bool {
        !self.out && !self.is_prone() && self.opponents.is_empty()
    }
}

#[derive(Clone)]
pub struct Map<'a> {
    pub muster: &'a Muster,
    pub table: Battlefield,
    pieces: Vec<Piece>,
}

impl Index<UnitId> for Map<'_> {
    type Output = Piece;

    fn index(&self, id: UnitId) -> &Piece {
        &self.pieces[id.index()]
    }
}

pub fn rounded(point: Point, step: i32) -> Point {
    let round = |length: i32| (length + step / 2).div_euclid(step) * step;
    Point::new(round(point.x), round(point.y))
}

impl<'a> Map<'a> {
    pub fn new(muster: &'a Muster) -> Map<'a> {
        let side = super::TABLE * INCH;
        let piece = |id: UnitId| {
            let model = (muster[id].size() > 0).then_some(ModelId { unit: id, index: 0 });
            let base = model.and_then(|it| muster.base(it));
            Piece {
                id,
                player: muster[id].player,
                base: base.unwrap_or(Outline::Round { across: INCH }).at(Point::new(-side, 0), 0),
                placed: false,
                facing: None,
                out: false,
                down: false,
                pinned: false,
                broken: false,
                burning: false,
                ready: true,
                hidden: false,
                sight: 0,
                opponents: Vec::new(),
            }
        };
        let table = muster.battlefield().unwrap_or(Battlefield { width: side, depth: side });
        Map { muster, table, pieces: muster.units().map(piece).collect() }
    }

    /// Catches up with the table, and gives the fighters who have just gone down or out.
    pub fn refresh(&mut self, game: &Necromunda, cx: &mut Cx) -> Vec<UnitId> {
        let mut fallen = Vec::new();
        for (piece, it) in self.pieces.iter_mut().zip(&game.fighters) {
            let (out, down, model) = (cx.is(it.out), cx.is(it.down), it.model());
            if out && !piece.out && !cx.is(it.fled) || down && !piece.down {
                fallen.push(it.id);
            }
            (piece.out, piece.down, piece.pinned) = (out, down, cx.is(it.pinned));
            (piece.broken, piece.burning) = (cx.is(it.broken), cx.is(it.burning));
            piece.ready = !out && !cx.is(it.activated);
            piece.hidden = cx.is(it.hidden);
            piece.sight = darkness::sight(cx, &game.scene(it)).0;
            piece.opponents = game.opponents(cx, it);
            (piece.placed, piece.facing) =
                (cx.positions().is_placed(it.id), cx.positions().facing(model));
            if let Some(base) = cx.positions().footprint(model) {
                piece.base = base;
            }
        }
        fallen
    }

    pub fn name(&self, who: UnitId) -> &'a str {
        &self.muster[who].name
    }

    /// A detail's list of fighters.
    pub fn names(&self, units: &[UnitId]) -> String {
        let names: Vec<&str> = units.iter().map(|&it| self.name(it)).collect();
        if names.is_empty() { "none".to_owned() } else { names.join(" ") }
    }

    /// Everyone on the table who passes a test.
    pub fn all(&self, test: impl Fn(&Piece) -> bool) -> Vec<UnitId> {
        self.pieces.iter().filter(|it| !it.out && test(it)).map(|it| it.id).collect()
    }

    /// The others on the table who pass a test, nearest first.
    pub fn around(&self, who: UnitId, test: impl Fn(&Piece) -> bool) -> Vec<UnitId> {
        let mut others = self.all(|it| it.id != who && test(it));
        others.sort_by_cached_key(|&it| self.gap(who, it));
        others
    }

    pub fn enemies(&self, who: UnitId) -> Vec<UnitId> {
        self.around(who, |it| it.player != self[who].player)
    }

    pub fn friends(&self, who: UnitId, inches: i32, test: impl Fn(&Piece) -> bool) -> Vec<UnitId> {
        let near = |it: &Piece| it.base.is_within(&self[who].base, inches * INCH);
        self.around(who, |it| it.player == self[who].player && near(it) && test(it))
    }

    /// A count of friends, where the log can't measure it.
    pub fn counted(&self, key: &str, who: UnitId, friends: &[UnitId]) -> String {
        let measured = self[who].placed && friends.iter().all(|&it| self[it].placed);
        if measured || friends.is_empty() {
            String::new()
        } else {
            format!("{key}: {}", friends.len())
        }
    }

    pub fn steady_friends(&self, who: UnitId) -> String {
        self.counted("friends", who, &self.friends(who, 3, |it| !it.down && !it.broken))
    }

    /// Whether darkness leaves a fighter in another's sight.
    pub fn makes_out(&self, who: UnitId, other: UnitId) -> bool {
        !self[other].hidden || self.gap(who, other) + SPARE <= self[who].sight
    }

    pub fn gap(&self, one: UnitId, other: UnitId) -> i32 {
        self[one].base.gap(&self[other].base).max(0)
    }

    /// A line that declares the gap between two fighters, where the log can't measure it.
    pub fn declared(&self, key: &str, one: UnitId, other: UnitId) -> String {
        match self[one].placed && self[other].placed {
            true => String::new(),
            false => format!("{key}: {}\n", tape(self.gap(one, other))),
        }
    }

    pub fn bearing(&self, from: UnitId, to: UnitId) -> i32 {
        self[from].base.point().bearing_to(self[to].base.point())
    }

    pub fn put(&mut self, who: UnitId, point: Point) {
        let base = &mut self.pieces[who.index()].base;
        *base = base.outline().at(point, base.bearing());
    }

    /// The `to:` line of a move, if the fighter is placed. Only a round base turns freely.
    pub fn to(&self, who: UnitId, point: Point, bearing: i32) -> String {
        match self[who].base.outline() {
            _ if !self[who].placed => String::new(),
            Outline::Round { .. } => {
                format!("to: {}\n", point.to_string().replace(')', &format!(", {bearing})")))
            }
            _ => format!("to: {point}\n"),
        }
    }

    /// Whether a fighter fits at a point, `keep` from each enemy who isn't Seriously Injured.
    pub fn has_room(&self, who: UnitId, point: Point, keep: i32) -> bool {
        let base = self[who].base.outline().at(point, self[who].base.bearing());
        let crowds = |it: &Piece| {
            let wary = it.player != self[who].player && !it.down;
            it.id != who && !it.out && it.base.is_within(&base, if wary { keep } else { 0 })
        };
        self.table.inset(&base) >= 0
            && !self.pieces.iter().any(crowds)
            && self.muster.terrain().iter().all(|it| it.outline.gap(&base) > 0)
    }

    pub fn is_walled_off(&self, who: UnitId, point: Point) -> bool {
        survey::walls(self.muster).any(|it| it.outline.gap_to_path(&self[who].base, point) < 0)
    }

    /// The end of a move of up to `most`, as near to a bearing as there is room for.
    pub fn stride(&self, who: UnitId, bearing: i32, most: i32) -> Point {
        let base = &self[who].base;
        let enemies = self.all(|it| it.player != self[who].player && !it.down);
        let ends = [0, 25, -25, 55, -55, 90, -90].into_iter().flat_map(|turn| {
            let bases = enemies.iter().map(|&it| &self[it].base);
            let free = base.slide(bearing + turn, most - SPARE, bases, INCH + SPARE);
            [free, free * 2 / 3].map(|it| rounded(base.point().moved(bearing + turn, it), 100))
        });
        let fits = |it: &Point| self.has_room(who, *it, INCH) && !self.is_walled_off(who, *it);
        { ends }.find(fits).unwrap_or(base.point())
    }

    /// Finds a fighter a place near its player's edge, or failing that anywhere.
    pub fn deploy(&mut self, who: UnitId, dice: &mut Dice) -> Point {
        let Battlefield { width, depth } = self.table;
        for tries in 0..200 {
            let back = dice.between(depth / 12, if tries < 100 { depth / 4 } else { depth });
            let y = if self[who].player.index().is_multiple_of(2) { back } else { depth - back };
            let point = rounded(Point::new(dice.between(width / 5, width - width / 5), y), 500);
            if self.has_room(who, point, INCH) {
                self.put(who, point);
                break;
            }
        }
        self[who].base.point()
    }
}

/// A length as a tape gives it, to the tenth of an inch below.
pub fn tape(length: i32) -> String {
    Inches(length / 100 * 100).to_string().replace('"', "")
}
