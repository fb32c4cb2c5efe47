//! Wide arithmetic. Coordinates stay under 2^36, so every product fits an `i128`.

use std::ops::{Add, Neg, Sub};

use crate::Point;

/// The sine of each degree from 0 to 90, times 2^30.
const SINES: [i32; 91] = [
    0, 18739379, 37473049, 56195305, 74900443, 93582766, 112236583, 130856211, 149435979,
    167970228, 186453311, 204879599, 223243478, 241539355, 259761657, 277904834, 295963357,
    313931728, 331804471, 349576144, 367241333, 384794656, 402230767, 419544355, 436730145,
    453782903, 470697435, 487468587, 504091252, 520560366, 536870912, 553017922, 568996477,
    584801711, 600428808, 615873009, 631129609, 646193961, 661061475, 675727625, 690187940,
    704438018, 718473518, 732290163, 745883746, 759250125, 772385229, 785285058, 797945680,
    810363241, 822533958, 834454122, 846120104, 857528349, 868675383, 879557810, 890172315,
    900515665, 910584710, 920376381, 929887697, 939115760, 948057759, 956710970, 965072759,
    973140576, 980911966, 988384560, 995556083, 1002424350, 1008987269, 1015242840, 1021189159,
    1026824413, 1032146887, 1037154959, 1041847103, 1046221891, 1050277989, 1054014162, 1057429273,
    1060522280, 1063292242, 1065738315, 1067859754, 1069655912, 1071126243, 1072270298, 1073087729,
    1073578288, 1073741824,
];

fn sine(degrees: i32) -> i128 {
    let (half, degrees) = (degrees.rem_euclid(360) / 180, degrees.rem_euclid(180));
    i128::from(SINES[degrees.min(180 - degrees) as usize] * (1 - 2 * half))
}

/// A length for callers, capped at what an `i32` holds.
pub(crate) fn narrow(length: i64) -> i32 {
    length.clamp((-i32::MAX).into(), i32::MAX.into()) as i32
}

/// The nearest whole number to the square root.
pub(crate) fn root(square: i128) -> i64 {
    let floor = u64::try_from(square).map_or_else(|_| square.isqrt(), |it| it.isqrt().into());
    (floor + i128::from(square - floor * floor > floor)) as i64
}

/// The nearest whole number to the quotient; 0 if `by` is 0.
pub(crate) fn divide(number: i128, by: i128) -> i64 {
    let number = number + number.signum() * (by.abs() / 2);
    // Wide division is several times slower, and seldom needed.
    let narrow = i64::try_from(number).ok().zip(i64::try_from(by).ok());
    let quotient = narrow.and_then(|(number, by)| number.checked_div(by));
    quotient.unwrap_or_else(|| number.checked_div(by).unwrap_or(0) as i64)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Vector {
    pub x: i64,
    pub y: i64,
}

impl Vector {
    pub fn new(x: i64, y: i64) -> Vector {
        Vector { x, y }
    }

    pub fn along(bearing: i32, length: i64) -> Vector {
        Vector::new(0, length).turned(bearing)
    }

    /// Turned clockwise.
    pub fn turned(self, degrees: i32) -> Vector {
        let (sin, cos) = (sine(degrees), sine(degrees % 360 + 90));
        let (x, y) = (i128::from(self.x), i128::from(self.y));
        let unscaled = |it: i128| ((it + (1 << 29)) >> 30) as i64;
        Vector::new(unscaled(x * cos + y * sin), unscaled(y * cos - x * sin))
    }

    pub fn dot(self, other: Vector) -> i128 {
        i128::from(self.x) * i128::from(other.x) + i128::from(self.y) * i128::from(other.y)
    }

    /// Positive when `other` points to the left of this.
    pub fn cross(self, other: Vector) -> i128 {
        i128::from(self.x) * i128::from(other.y) - i128::from(self.y) * i128::from(other.x)
    }

    pub fn length(self) -> i64 {
        root(self.dot(self))
    }

    pub fn scaled(self, times: i64, over: i64) -> Vector {
        let scale = |it: i64| divide(i128::from(it) * i128::from(times), over.into());
        Vector::new(scale(self.x), scale(self.y))
    }

    /// A function that divides a dot or cross product with this by its length. The length is kept
    /// to 16 binary places, as a short edge's would otherwise be too coarse.
    pub fn per_length(self) -> impl Fn(i128) -> i64 {
        let length = i128::from(root(self.dot(self) << 32));
        move |product| divide(product << 16, length)
    }

    pub fn distance_to_segment(self, from: Vector, to: Vector) -> i64 {
        let (edge, offset) = (to - from, self - from);
        match edge.dot(offset) {
            ..=0 => offset.length(),
            along if along >= edge.dot(edge) => (self - to).length(),
            _ => edge.per_length()(edge.cross(offset).abs()),
        }
    }
}

/// Each corner with the next, and the last with the first.
pub(crate) fn edges(ring: &[Vector]) -> impl Iterator<Item = (Vector, Vector)> {
    (0..ring.len()).map(|at| (ring[at], *ring.get(at + 1).unwrap_or(&ring[0])))
}

impl Add for Vector {
    type Output = Vector;

    fn add(self, other: Vector) -> Vector {
        Vector::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Vector;

    fn sub(self, other: Vector) -> Vector {
        self + -other
    }
}

impl Neg for Vector {
    type Output = Vector;

    fn neg(self) -> Vector {
        Vector::new(-self.x, -self.y)
    }
}

impl From<Point> for Vector {
    fn from(point: Point) -> Vector {
        Vector::new(point.x.into(), point.y.into())
    }
}

impl From<Vector> for Point {
    fn from(vector: Vector) -> Point {
        Point::new(narrow(vector.x), narrow(vector.y))
    }
}
