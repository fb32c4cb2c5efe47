//! Reading bases, points, terrain and the battlefield's size.

use provost_geometry::{Battlefield, Outline, Point, Polygon};
use provost_log::Limit;

use super::{TOLERANCE, Terrain};
use crate::evidence::Value;
use crate::muster::Muster;
use crate::number::{self, Inches};
use crate::phrase::{Phrase, unquoted};
use crate::problem::Problem;

const CORNERS: Limit = Limit { most: 200, what: "corners in an outline" };
const PIECES: Limit = Limit { most: 500, what: "pieces of terrain" };

/// Each unit of length, with the thousandths of an inch in 127 of it.
const MILLIMETRE: i64 = 5_000;
const INCH: i64 = 127_000;
const FOOT: i64 = 12 * INCH;
const UNITS: [(&str, i64); 9] = [
    ("mm", MILLIMETRE),
    ("cm", 10 * MILLIMETRE),
    ("inches", INCH),
    ("inch", INCH),
    ("in", INCH),
    ("\"", INCH),
    ("feet", FOOT),
    ("ft", FOOT),
    ("'", FOOT),
];

/// Reads `32mm`, `60x35mm` or `3"x2"` as lengths above 0. `usual` gives the unit where none is
/// written, from the first number in thousandths.
fn sizes(text: &str, usual: fn(i32) -> i64) -> Option<Vec<i32>> {
    let one = |text: &str| {
        let unit = UNITS.iter().find_map(|&(name, unit)| Some((text.strip_suffix(name)?, unit)));
        Some((Inches::parse(unit.map_or(text, |it| it.0))?.0, unit.map(|it| it.1)))
    };
    let all: Vec<(i32, Option<i64>)> = text.split(['x', '×']).map(one).collect::<Option<_>>()?;
    let shared = all.iter().rev().find_map(|it| it.1).unwrap_or_else(|| usual(all[0].0));
    let length = |&(number, unit): &(i32, Option<i64>)| {
        let length = (i64::from(number) * unit.unwrap_or(shared) + INCH / 2) / INCH;
        (1..=1_000_000_000).contains(&length).then_some(length as i32)
    };
    all.iter().map(length).collect()
}

/// Reads a model's `base` or `hull` item; `None` if the item is something else.
pub(crate) fn base(item: &Phrase) -> Result<Option<Outline>, Problem> {
    let mut words = item.clone();
    let is_hull = words.eat("hull");
    let named = is_hull || words.eat("base");
    words.eat(":");
    if !named
        || !words
            .peek()
            .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == '-'))
    {
        return Ok(None);
    }
    let (mut size, mut square) = (String::new(), is_hull);
    while let Some(word) = words.word() {
        match word {
            "square" | "rectangle" | "rectangular" => square = true,
            "round" | "oval" => square = false,
            _ => size.push_str(word),
        }
    }
    // No base is under 10mm or as much as 10" across.
    let sizes = sizes(&size, |first| if first < 10_000 { INCH } else { MILLIMETRE });
    Ok(Some(match (sizes.as_deref(), square) {
        (Some(&[across]), false) => Outline::Round { across },
        (Some(&[width, depth]), false) if width == depth => Outline::Round { across: width },
        (Some(&[width, depth]), false) => Outline::Oval { width, depth },
        (Some(&[width]), true) if !is_hull => Outline::Rectangle { width, depth: width },
        (Some(&[width, depth]), true) => Outline::Rectangle { width, depth },
        _ if size == "-" => return Ok(None),
        _ => {
            return Err(Problem::new(item.rest_place(), "this size can't be read").help(
                "write `base 32mm`, `base 60x35mm`, `base 25x50mm square` or `hull 75x120mm`",
            ));
        }
    }))
}

fn degrees(text: &str) -> Option<i32> {
    number::signed(text.trim_end_matches('°'))
        .filter(|it| it.abs() <= 360)
        .map(|it| it.rem_euclid(360))
}

pub(crate) fn bearing(words: &mut Phrase) -> Result<Value, Problem> {
    let bearing = words.peek().and_then(degrees);
    let bearing = bearing.ok_or_else(|| words.expected("a bearing in whole degrees, 0 to 360"))?;
    words.word();
    words.eat("degrees");
    Ok(Value::Number(bearing))
}

pub(crate) fn coordinates(word: &str) -> Option<(Point, Option<i32>)> {
    let parts: Vec<&str> =
        word.strip_prefix('(')?.strip_suffix(')')?.split(',').map(str::trim).collect();
    let (x, y, bearing) = match parts[..] {
        [x, y] => (x, y, None),
        [x, y, bearing] => (x, y, Some(degrees(bearing)?)),
        _ => return None,
    };
    Some((Point::new(Inches::parse(x)?.0, Inches::parse(y)?.0), bearing))
}

pub(crate) fn point(words: &mut Phrase) -> Result<Value, Problem> {
    let (point, bearing) = words.peek().and_then(coordinates).ok_or_else(|| {
        let help =
            "write `(10, 5.5)` in inches, or `(10, 5.5, 90)` with a bearing in whole degrees";
        words.expected("a point").help(help)
    })?;
    words.word();
    Ok(Value::Point(point, bearing))
}

impl Muster {
    /// A line with no point on it only describes the table, in any words.
    pub(crate) fn read_terrain(&mut self, mut words: Phrase) -> Result<(), Problem> {
        let place = words.whole_place();
        if words.written().all(|word| coordinates(word).is_none()) {
            return Ok(());
        }
        let name =
            words.written().take_while(|&word| word != ":").map(unquoted).collect::<Vec<_>>();
        while words.word_before(":").is_some() {}
        if !words.eat(":") {
            return Err(Problem::new(place, "write `terrain NAME: KIND, (x, y) (x, y) (x, y)`"));
        }
        let (mut kinds, mut corners) = (Vec::new(), Vec::new());
        for mut item in words.items() {
            let mut kind = Vec::new();
            while let Some(word) = item.peek() {
                // Brackets after a word may be a rule's, as in `cover (5+)`.
                if !word.starts_with('(') || !kind.is_empty() && !word.contains(',') {
                    kind.extend(item.word().map(unquoted));
                } else if let Value::Point(corner, None) = point(&mut item)? {
                    corners.push(corner);
                } else {
                    return Err(Problem::new(item.last_place(), "a corner has no bearing"));
                }
            }
            kinds.extend((!kind.is_empty()).then(|| kind.join(" ")));
        }
        let within = CORNERS.check(corners.len()).and(PIECES.check(self.ground.terrain.len() + 1));
        within.map_err(|it| Problem::past(place, it))?;
        let outline = Polygon::new(&corners).ok_or_else(|| {
            Problem::new(place, "this outline crosses itself or encloses nothing")
                .help("give three corners or more, in order around the edge")
        })?;
        let name = self.intern(&name.join(" "));
        self.ground.terrain.push(Terrain { name, kinds, outline });
        Ok(())
    }

    /// `meta` is free text, so a battlefield that isn't a size is at most a warning.
    pub(crate) fn read_ground(&mut self) {
        self.ground.tolerance = self.ruleset.setting(&TOLERANCE);
        let Some((text, _)) = self.meta("battlefield") else { return };
        // Players give a table's size in feet, as in 6x4.
        let usual = |first| if first <= 12_000 { FOOT } else { INCH };
        if let Some(&[width, depth]) =
            sizes(&text.to_lowercase().replace(' ', ""), usual).as_deref()
        {
            self.ground.battlefield = Some(Battlefield { width, depth });
        } else if self.kinds().any(|kind| self[kind].base.is_some()) {
            let warning =
                "`meta battlefield` isn't a size such as 72x48, so the table has no edges";
            self.warnings.push(warning.to_owned());
        }
    }
}

#[test]
fn sizes_are_read_in_any_unit() {
    for (text, expected) in [
        ("32mm", &[1_260][..]),
        ("60x35mm", &[2_362, 1_378]),
        ("3\"x1.5\"", &[3_000, 1_500]),
        ("6x4ft", &[72_000, 48_000]),
        ("2×1", &[2_000, 1_000]),
    ] {
        assert_eq!(sizes(text, |_| INCH).as_deref(), Some(expected), "{text}");
    }
    for text in ["", "0mm", "-3", "3x", "9999999mm", "1000000ft"] {
        assert_eq!(sizes(text, |_| INCH), None, "{text}");
    }
}
