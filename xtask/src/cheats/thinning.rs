//! Leaving things out of a legal game, as real logs do.

use std::collections::BTreeMap;

use provost_engine::{Dice, Explanation, Remark, StepKind};

use super::transcript::{Action, Detail, Transcript};

/// How many in a hundred of the possible cuts are made.
pub const RATES: [usize; 4] = [2, 10, 40, 90];

pub const METHODS: [Method; 4] = [
    Method { name: "dice dropped", sorts: &[Sort::Dice] },
    Method { name: "faces as counts", sorts: &[Sort::Count] },
    Method { name: "actions dropped", sorts: &[Sort::Action] },
    Method { name: "all three", sorts: &[Sort::Count, Sort::Dice, Sort::Action] },
];

/// Pools that are read a die at a time, which the trace doesn't call rolls.
const READ_BY_THE_DIE: [&str; 6] = ["wound", "save", "ward", "mitigate", "injury", "damage"];

pub struct Method {
    pub name: &'static str,
    /// A later one wins where two cut the same line.
    sorts: &'static [Sort],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Dice,
    Count,
    Action,
}

/// One thing that a log could leave out.
pub struct Cut {
    sort: Sort,
    lines: Vec<usize>,
    /// What the lines become; empty for nothing.
    text: String,
}

pub fn cuts(text: &Transcript, explanations: &[Explanation]) -> Vec<Cut> {
    let mut remarks: BTreeMap<usize, Vec<&Remark>> = BTreeMap::new();
    for step in explanations.iter().flat_map(|it| &it.steps) {
        if let (Some(place), StepKind::Roll | StepKind::Die) = (step.place, step.kind) {
            remarks.entry(place.line as usize - 1).or_default().push(step);
        }
    }
    let mut cuts = Vec::new();
    for action in text.actions() {
        for pool in action.details() {
            let remarks = remarks.get(&pool.line).map_or(&[][..], Vec::as_slice);
            if !remarks.is_empty() || READ_BY_THE_DIE.contains(&pool.key()) {
                cuts.push(Cut {
                    sort: Sort::Dice,
                    lines: with_repeats(action, pool),
                    text: String::new(),
                });
            }
            if let Some(count) = count(pool, remarks) {
                let text = format!("  {}: {count}", pool.heading);
                cuts.push(Cut { sort: Sort::Count, lines: vec![pool.line], text });
            }
        }
        if !action.is_boundary() {
            cuts.push(Cut { sort: Sort::Action, lines: with_sequels(action), text: String::new() });
        }
    }
    cuts
}

/// A repeated key is read in order, so a pool kept after its forerunner is dropped would lie.
fn with_repeats(action: Action, pool: Detail) -> Vec<usize> {
    let rest = action.details().skip_while(|it| it.line < pool.line);
    let group = rest.take_while(|it| !matches!(it.key(), "fire" | "strike"));
    group.filter(|it| it.heading == pool.heading).map(|it| it.line).collect()
}

/// A `resume` is the rest of the charge before it.
fn with_sequels(action: Action) -> Vec<usize> {
    let rest = action.rest_of_turn().take_while(|it| action.is("charge") && !it.is("charge"));
    action.span().chain(rest.filter(|it| it.is("resume")).flat_map(Action::span)).collect()
}

/// A pool as a count, where the trace gives the one score that all its dice needed.
fn count(pool: Detail, remarks: &[&Remark]) -> Option<String> {
    let (faces, first) = (pool.faces()?, remarks.first()?);
    let need =
        |text: &str, before: &str| text.split_once(before)?.1.split_once('+')?.0.parse::<u8>().ok();
    let failed = |need: u8| faces.iter().filter(|&&face| face < need).count();
    if first.kind == StepKind::Roll {
        let need = need(&first.text, "` on ")?;
        let is_whole = first.text.starts_with(&format!("{} di", faces.len()));
        return is_whole.then(|| format!("{} of {}", faces.len() - failed(need), faces.len()));
    }
    let needs: Vec<u8> = remarks.iter().filter_map(|it| need(&it.text, " fails ")).collect();
    let is_alike = needs.iter().all(|&it| it == needs[0]) && needs.len() == failed(*needs.first()?);
    is_alike.then(|| format!("{} failed of {}", needs.len(), faces.len()))
}

impl Method {
    pub fn choose<'a>(&self, all: &'a [Cut], rate: usize, dice: &mut Dice) -> Vec<&'a Cut> {
        let cuts = self.sorts.iter().flat_map(|&sort| all.iter().filter(move |it| it.sort == sort));
        cuts.filter(|_| dice.chance(rate)).collect()
    }

    /// The thinned game, as far as a line. What it leaves out stays as comments, so the lines keep
    /// their numbers.
    pub fn apply(&self, text: &Transcript, cuts: &[&Cut], end: usize) -> String {
        let lines = cuts.iter().flat_map(|cut| cut.lines.iter().map(|&line| (line, &cut.text[..])));
        let mut cut: BTreeMap<usize, &str> = lines.collect();
        if self.sorts.contains(&Sort::Action) {
            cut.extend(text.lines.iter().position(|&it| it == "complete").map(|line| (line, "")));
        }
        let lines =
            text.lines.iter().take(end).enumerate().map(|(index, line)| match cut.get(&index) {
                Some(new) => format!("{new}  # cut: {}\n", line.trim()),
                None => format!("{line}\n"),
            });
        lines.collect()
    }
}

/// As few of the cuts as still fail, so that the cause is plain in the saved game.
pub fn fewest<T: Copy>(mut cuts: Vec<T>, fails: impl Fn(&[T]) -> bool) -> Vec<T> {
    let mut run = cuts.len();
    while run > 1 {
        run = run.div_ceil(2);
        let mut from = 0;
        while from < cuts.len() {
            let rest = [&cuts[..from], &cuts[cuts.len().min(from + run)..]].concat();
            if fails(&rest) { cuts = rest } else { from += run }
        }
    }
    cuts
}

#[test]
fn only_the_cuts_that_matter_are_kept() {
    assert_eq!(fewest((0..50).collect(), |it| it.contains(&7) && it.contains(&31)), [7, 31]);
}

#[test]
fn counts_agree_with_the_faces() {
    let count = |values, kind, texts: &[&str]| {
        let remark = |text: &&str| Remark { kind, rule: "", place: None, text: (*text).to_owned() };
        let remarks: Vec<_> = texts.iter().map(remark).collect();
        count(Detail { line: 0, heading: "hit", values }, &remarks.iter().collect::<Vec<_>>())
    };
    let roll = ["3 dice for `hit` on 4+: 2 passed"];
    assert_eq!(count("6 4 3", StepKind::Roll, &roll).as_deref(), Some("2 of 3"));
    assert_eq!(count("6 4 3 1", StepKind::Roll, &roll), None);
    assert_eq!(count("6 2", StepKind::Die, &["a 2 fails 3+"]).as_deref(), Some("1 failed of 2"));
    assert_eq!(count("1 2", StepKind::Die, &["a 1 fails 3+", "a 2 fails 4+"]), None);
}
