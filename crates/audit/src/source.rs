//! A log's text, for pointing at its words.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use provost_engine::Place;
use provost_log::{Kind, Log};
use provost_notation::token_spans;

use crate::Diagnostic;

/// The lines of a log as typed, or as `show` prints a sealed one.
#[derive(Clone, Debug)]
pub struct Source {
    /// Those that aren't empty, in order.
    lines: Vec<(u32, String)>,
    /// Lines that stand for embedded events, so that a place on one counts other words.
    borrowed: BTreeSet<u32>,
    /// The last line of each action, by its first.
    ends: BTreeMap<u32, u32>,
}

impl Source {
    pub(crate) fn new(text: &str, log: &Log) -> Source {
        let numbered = (1..).zip(provost_notation::lines(text));
        let lines = numbered.filter(|(_, it)| !it.is_empty()).map(|(n, it)| (n, it.to_owned()));
        let (mut borrowed, mut ends, mut action) = (BTreeSet::new(), BTreeMap::new(), 0);
        for event in log.events() {
            match event.kind {
                Kind::Embedded => _ = borrowed.insert(event.line),
                Kind::Action => {
                    action = event.line;
                    ends.insert(action, action);
                }
                Kind::Detail | Kind::Outcome => _ = ends.insert(action, event.line),
                Kind::Setup | Kind::Note => {}
            }
        }
        Source { lines: lines.collect(), borrowed, ends }
    }

    /// Empty if there is no such line.
    pub fn line(&self, number: u32) -> &str {
        let index = self.lines.binary_search_by_key(&number, |(line, _)| *line);
        index.map_or("", |index| &self.lines[index].1)
    }

    /// A line without its indent, its arrow or its comment.
    pub fn words(&self, number: u32) -> &str {
        &self.line(number)[self.span(Place::line(number))]
    }

    /// The lines of an action with its details and outcomes.
    pub fn action(&self, line: u32) -> RangeInclusive<u32> {
        line..=self.ends.get(&line).copied().unwrap_or(line)
    }

    /// The first line of the action that a line belongs to.
    pub fn action_at(&self, line: u32) -> Option<u32> {
        self.ends.range(..=line).next_back().filter(|it| line <= *it.1).map(|it| *it.0)
    }

    /// The bytes of its line that a place covers.
    pub fn span(&self, place: Place) -> Range<usize> {
        let all = token_spans(self.line(place.line));
        let own = !self.borrowed.contains(&place.line);
        let run = all.get(place.from.into()..usize::from(place.to).min(all.len()));
        let words = run.filter(|run| own && !run.is_empty()).unwrap_or(&all);
        words.first().zip(words.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }

    pub(crate) fn point(&self, place: Place, error: Diagnostic) -> Diagnostic {
        error.at(place.line, self.line(place.line), self.span(place))
    }
}

#[test]
fn a_place_on_a_line_that_stands_for_others_covers_all_of_it() {
    let mut log = Log::default();
    log.push(Kind::Embedded, 2, ["unit", "x", ":", "ada"]).unwrap();
    let source = Source::new("player ada\narmy ada \"a.ros\"\n", &log);
    assert_eq!(source.span(Place { line: 1, from: 1, to: 2 }), 7..10);
    assert_eq!(source.span(Place { line: 2, from: 1, to: 2 }), 0..16);
    assert_eq!(source.span(Place::line(9)), 0..0);
}
