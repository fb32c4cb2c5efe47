//! The cases next to an action, made from what its details and the table's fields are declared to be:
//! other dice, lengths and facts, a repeat, and each one thing that a partial log could have left out.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use provost_geometry::Point;

use super::cases::{Branch, Cases, Course, Said};
use super::digests::Digests;
use crate::evidence::{Body, Detail, Value};
use crate::number::Inches;
use crate::play::{Keep, Latitude, Pass};
use crate::problem::Place;
use crate::schema::Shape;
use crate::study::trace::{Entry, Mark};

/// Lengths are tried in half inches, up to this many.
const HALF_INCHES: i32 = 96;
/// How far models are moved from where the log puts them, in thousandths of an inch.
const SHIFT: i32 = 1_500;
const MOST_DETAILS: usize = 24;
const MOST_TRIES_A_SWEEP: usize = 20;
const MOST_BRANCHES: usize = 40;

/// Which cases are made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Those of the lengths that the action gives.
    Lengths,
    All,
}

struct Nearby<'c, 'a> {
    cases: &'c mut Cases<'a>,
    logged: Course,
    digests: &'c mut Digests,
    limits: Vec<Entry>,
}

/// Gives the lengths and totals at which the action turns out otherwise, and digests the rest.
pub(super) fn explore(cases: &mut Cases, reach: Reach, digests: &mut Digests) -> Vec<Entry> {
    let logged = cases.as_logged();
    let (details, watched) = (cases.details, &cases.run.watched);
    let scored: Vec<usize> = watched.tests.iter().map(|test| test.pool).collect();
    let (as_faces, mut unstated) = (watched.read_as_faces.clone(), Vec::<Detail>::new());
    for (key, subject) in watched.missed.take() {
        let (place, body) = (Place::line(cases.header.line), Body::Values(0..0));
        let is_new = !unstated.iter().any(|other| std::ptr::eq(other.key, key));
        if is_new && cases.header.signature.is_some_and(|signature| signature.takes(key)) {
            let (labels, section, on_target, is_sorted) = Default::default();
            unstated.push(Detail {
                key,
                subject,
                labels,
                section,
                place,
                body,
                on_target,
                is_sorted,
            });
        }
    }
    let mut nearby = Nearby { cases, logged, digests, limits: Vec::new() };
    for (index, detail) in details.iter().enumerate().take(MOST_DETAILS) {
        match (&detail.key.shape, reach) {
            (Shape::Length, _) => nearby.lengths(index, detail),
            (_, Reach::Lengths) => {}
            (Shape::Dice(_) | Shape::Scatter, _) => {
                let is_scored = scored.contains(&index);
                nearby.dice(index, detail, is_scored, is_scored || as_faces.contains(&index))
            }
            _ => nearby.facts(index, detail),
        }
    }
    if reach == Reach::All {
        for detail in &unstated {
            match detail.key.shape {
                Shape::Length => nearby.lengths(details.len(), detail),
                _ => nearby.facts(details.len(), detail),
            }
        }
        nearby.digests.add_case(nearby.cases, "", &nearby.logged, None);
        let repeated = nearby.cases.repeated();
        nearby.digests.add_case(nearby.cases, "again", &repeated, Some(&nearby.logged));
        nearby.branches();
    }
    nearby.limits
}

impl Nearby<'_, '_> {
    /// Plays the action with a detail in place of the one at `index`, or after them all, or without it.
    fn with(&mut self, index: usize, detail: Option<Detail>, name: &str) -> Course {
        let mut details = self.cases.details.to_vec();
        details.splice(index..details.len().min(index + 1), detail);
        let course = self.cases.course(&details, self.cases.branch.clone(), Keep::Steps);
        let name = format!("{index} {name}");
        self.digests.add_case(self.cases, &name, &course, Some(&self.logged));
        course
    }

    fn with_values(
        &mut self,
        index: usize,
        detail: &Detail,
        values: &[Value],
        case: i32,
    ) -> Course {
        let body = Body::Values(self.cases.add_values(values));
        let name = format!("{} {case}", detail.key.name);
        self.with(index, Some(Detail { body, ..detail.clone() }), &name)
    }

    fn stated(&self, detail: &Detail) -> Vec<Value> {
        let Body::Values(range) = &detail.body else { return Vec::new() };
        self.cases.values(range).to_vec()
    }

    fn lengths(&mut self, index: usize, detail: &Detail) {
        let length = |halves: i32| Inches(halves * 500);
        let stated = match self.stated(detail)[..] {
            [Value::Length(stated)] => stated.0 / 500,
            _ => 0,
        };
        let turns = self.sweep(0..=HALF_INCHES, stated, |nearby, halves| {
            nearby.with_values(index, detail, &[Value::Length(length(halves))], halves)
        });
        for (halves, [shorter, longer]) in turns {
            let said = parting(&shorter, &longer, Said::is_like);
            self.limit(said, format!("`{}:` turns past {}", detail.key.name, length(halves)));
        }
    }

    /// A score is in the trace already, so only another kind of turn is written out.
    fn dice(&mut self, index: usize, detail: &Detail, is_scored: bool, has_faces: bool) {
        let is_total = !has_faces && matches!(detail.body, Body::Faces { lone: Some(_), .. });
        let dice = if is_total { 2 } else { detail.size().unwrap_or(0) };
        if matches!(detail.key.shape, Shape::Scatter) && !matches!(detail.body, Body::NotRolled) {
            let turned = Detail { on_target: !detail.on_target, ..detail.clone() };
            self.with(index, Some(turned), "scatter");
        }
        // Two dice take each total, and more all show one face.
        let range = match dice {
            0 => return,
            2 => 2..=12,
            _ => 1..=6,
        };
        let turns = self.sweep(range, 0, |nearby, number| {
            let face = |die: i32| if dice == 2 { (number + die) / 2 } else { number } as u8;
            let faces = nearby.cases.add_faces((0..dice).map(face));
            let pool = Detail { body: Body::Faces { faces, lone: None }, ..detail.clone() };
            nearby.with(index, Some(pool), &number.to_string())
        });
        for (number, [lower, higher]) in turns.into_iter().filter(|_| !is_scored) {
            let said = parting(&lower, &higher, Said::eq);
            self.limit(said, format!("`{}:` turns past {number}", detail.key.name));
        }
    }

    fn limit(&mut self, said: Option<Said>, text: String) {
        let rule = said.map_or("", |said| said.rule).into();
        self.limits.push(Entry { mark: Mark::Limit, rule, text });
    }

    /// Halves a range until it has each number after which play takes another turn, with both sides.
    fn sweep(
        &mut self,
        range: RangeInclusive<i32>,
        stated: i32,
        mut play: impl FnMut(&mut Self, i32) -> Course,
    ) -> Vec<(i32, [Course; 2])> {
        let (least, most) = range.into_inner();
        let mut tried = BTreeMap::new();
        for number in [least, stated.clamp(least, most), most] {
            tried.entry(number).or_insert_with(|| play(self, number));
        }
        let mut gaps = vec![(least, stated.clamp(least, most)), (stated.clamp(least, most), most)];
        let mut turns = Vec::new();
        while let Some((low, high)) = gaps.pop() {
            if self.is_alike(&tried[&low], &tried[&high]) {
            } else if high == low + 1 {
                turns.insert(0, (low, [tried[&low].clone(), tried[&high].clone()]));
            } else if tried.len() < MOST_TRIES_A_SWEEP {
                let middle = low.midpoint(high);
                tried.insert(middle, play(self, middle));
                gaps.extend([(low, middle), (middle, high)]);
            }
        }
        turns
    }

    fn is_alike(&self, one: &Course, other: &Course) -> bool {
        parting(one, other, Said::is_like).is_none()
            && self.cases.changes(one, true).eq(self.cases.changes(other, true))
    }

    fn facts(&mut self, index: usize, detail: &Detail) {
        let (stated, muster) = (self.stated(detail), self.cases.muster);
        let numbers = |all: RangeInclusive<i32>| all.map(|one| vec![Value::Number(one)]).collect();
        let each = |change: &dyn Fn(Value) -> Value| stated.iter().copied().map(change).collect();
        let counted = |by: i32| {
            each(&|value| match value {
                Value::Number(number) => Value::Number((number + by).max(0)),
                Value::Share(unit, number) => Value::Share(unit, (number + by).max(1)),
                other => other,
            })
        };
        let moved = |(x, y): (i32, i32)| {
            each(&|value| match value {
                Value::Point(point, bearing) => {
                    Value::Point(Point::new(point.x + x, point.y + y), bearing)
                }
                other => other,
            })
        };
        let others: Vec<Vec<Value>> = match detail.key.shape {
            Shape::YesNo => numbers(0..=1),
            Shape::Choice(words) => numbers(0..=words.len() as i32 - 1),
            Shape::Target => numbers(4..=5),
            Shape::Numbers if stated.is_empty() => numbers(1..=2),
            Shape::Numbers | Shape::Shares => [-1, 1].map(counted).into(),
            Shape::Points => [(SHIFT, 0), (-SHIFT, 0), (0, SHIFT), (0, -SHIFT)].map(moved).into(),
            Shape::Units => {
                let parties = &self.cases.header.parties;
                let apart =
                    || muster.units().filter(|&unit| parties.iter().all(|own| own.0 != unit));
                let of = |player| apart().find(|&unit| muster[unit].player == player);
                muster.players().filter_map(of).map(|unit| vec![Value::Unit(unit)]).collect()
            }
            _ => return,
        };
        for (values, case) in others.iter().zip(0..).filter(|other| *other.0 != stated) {
            self.with_values(index, detail, values, case);
        }
        if index < self.cases.details.len() {
            self.with(index, None, "left out");
        }
    }

    /// Takes the log for a partial one, and at each fork in turn, takes another branch.
    fn branches(&mut self) {
        let latitude =
            Latitude { changes: 1, lost: self.cases.muster.units().next(), ..Latitude::default() };
        let play = |nearby: &mut Self, forks: Vec<(usize, usize)>| {
            let branch = Branch { pass: Pass::Careful, latitude, forks };
            nearby.cases.course(nearby.cases.details, branch, Keep::Steps)
        };
        let usual = play(self, Vec::new());
        self.digests.add_case(self.cases, "partial", &usual, Some(&self.logged));
        let others = |at: usize| (1..usual.forks[at].1.min(4)).map(move |pick| (at, pick));
        let all: Vec<(usize, usize)> = (0..usual.forks.len()).flat_map(others).collect();
        for &(at, pick) in all.iter().step_by(all.len().div_ceil(MOST_BRANCHES).max(1)) {
            let mut course =
                play(self, [&usual.forks[..at], &[(pick, usual.forks[at].1)]].concat());
            // A unit is supposed to have had losses at one fork, and the next says how many.
            let is_plain =
                course.changes == usual.changes && course.forks.len() > usual.forks.len();
            if let Some(&(_, of)) = course.forks.get(at + 1).filter(|_| is_plain) {
                course = play(self, [&course.forks[..=at], &[(of / 2, of)]].concat());
            }
            let supposed = course
                .said
                .iter()
                .find(|said| said.rule.starts_with("log.") && !usual.said.contains(said));
            let name = supposed.map(|said| said.say.render(self.cases.muster)).unwrap_or_default();
            self.digests.add_case(self.cases, &name, &course, Some(&usual));
        }
    }
}

/// What is said where two cases part: by the second if it says anything there.
fn parting(one: &Course, other: &Course, is_same: fn(&Said, &Said) -> bool) -> Option<Said> {
    let same = one.said.iter().zip(&other.said).take_while(|pair| is_same(pair.0, pair.1)).count();
    other.said.get(same).or(one.said.get(same)).copied()
}
