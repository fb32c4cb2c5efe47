//! Arcs, as polygons that reach past any table. A shape touches one if [`Polygon::gap`] is 0 or
//! less, and lies wholly in it if [`Polygon::inset`] is 0 or more.

use crate::vector::Vector;
use crate::{Answer, Footprint, Point, Polygon};

const FAR: i64 = 1 << 33;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Front,
    Right,
    Rear,
    Left,
}

impl Side {
    pub const ALL: [Side; 4] = [Side::Front, Side::Right, Side::Rear, Side::Left];
}

/// How the lines between a model's four sides leave its corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corners {
    /// At 45 degrees to its edges.
    Mitred,
    /// Along its diagonals.
    Diagonal,
}

impl Polygon {
    /// Everything within `half_angle` degrees (0 to 179) either side of a bearing from a point.
    pub fn arc(from: Point, bearing: i32, half_angle: i32) -> Polygon {
        let (from, half) = (Vector::from(from), half_angle.clamp(0, 179));
        let turns = (-half..half).step_by(90).chain([half]);
        let rim = turns.map(|turn| from + Vector::along(bearing % 360 + turn, FAR));
        Polygon::of(rim.chain([from]).collect())
    }
}

impl Footprint {
    /// The quarter of the table on one side. A round or oval base has the corners of its box.
    pub fn zone(&self, side: Side, corners: Corners) -> Polygon {
        let mut half = self.outline().half();
        if matches!(side, Side::Right | Side::Left) {
            half = Vector::new(half.y, half.x);
        }
        let (left, right) = (Vector::new(-half.x, half.y), half);
        let far = |corner: Vector, sign: i64| match corners {
            Corners::Mitred => corner + Vector::new(sign * FAR, FAR),
            Corners::Diagonal => corner.scaled(FAR, half.x.max(half.y)),
        };
        let ahead = Vector::new(0, 2 * FAR);
        let outline = [Vector::default(), left, far(left, -1), ahead, far(right, 1), right];
        self.area(&outline, 90 * side as i32)
    }

    /// The sides on which some of another shape may lie, each `Yes` or `Borderline`.
    pub fn sides(
        &self,
        other: &Footprint,
        corners: Corners,
        tolerance: i32,
    ) -> Vec<(Side, Answer)> {
        let touches = |side| Answer::at_most(self.zone(side, corners).gap(other), 0, tolerance);
        Side::ALL.into_iter().map(|it| (it, touches(it))).filter(|it| it.1 != Answer::No).collect()
    }

    /// The strip as wide as the shape that runs straight ahead from its centre.
    pub fn corridor(&self) -> Polygon {
        let half = self.outline().half().x;
        let outline = [(-half, 0), (-half, FAR), (half, FAR), (half, 0)];
        self.area(&outline.map(|(x, y)| Vector::new(x, y)), 0)
    }

    fn area(&self, outline: &[Vector], turn: i32) -> Polygon {
        let placed = |it: &Vector| Vector::from(self.point()) + it.turned(self.bearing() + turn);
        Polygon::of(outline.iter().map(placed).collect())
    }
}
