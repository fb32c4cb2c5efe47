//! What would be too long to write out, as a short digest for each rule that had a part in it.

use super::cases::{Cases, Course, Kind, Said};
use crate::rule::RuleId;
use crate::study::trace::{Entry, Mark};

const DIGITS: usize = 6;

#[derive(Default)]
pub(super) struct Digests {
    /// Each rule, the earliest place that it has had among the steps of a case, and what it said.
    rules: Vec<(RuleId, usize, String)>,
    /// What was forbidden and what came of it, in no rule's words.
    results: String,
}

impl Digests {
    pub fn add(&mut self, rule: RuleId, place: usize, text: &str) {
        let at = self.rules.iter().position(|own| own.0 == rule).unwrap_or_else(|| {
            self.rules.push((rule, place, String::new()));
            self.rules.len() - 1
        });
        let (_, earliest, all) = &mut self.rules[at];
        *earliest = place.min(*earliest);
        all.extend([text, "\n"]);
    }

    pub fn add_result(&mut self, text: &str) {
        self.results.extend([text, "\n"]);
    }

    /// Adds what sets a case apart from the one that it was made from, or with none, all of it.
    pub fn add_case(&mut self, cases: &Cases, name: &str, course: &Course, from: Option<&Course>) {
        let old = from.map_or(&[][..], |from| &from.said);
        // What a case supposes is its name, and no result of it.
        let counts = |said: &&Said| from.is_none() || !said.rule.starts_with("log.");
        for (these, those, sign) in [(&course.said[..], old, '+'), (old, &course.said, '-')] {
            let same = these.iter().zip(those).take_while(|pair| pair.0 == pair.1).count();
            for (place, said) in these.iter().enumerate().skip(same) {
                if counts(&said) && !those[same..].contains(said) {
                    let text =
                        if sign == '+' { said.say.render(cases.muster) } else { String::new() };
                    self.add(said.rule, place, &format!("{name} {sign}{text}"));
                }
            }
        }
        let bars = |course: &Course| -> Vec<RuleId> {
            course.said.iter().filter(|said| said.kind == Kind::Bar).map(|said| said.rule).collect()
        };
        let differs = |are_seen: bool| {
            from.is_none_or(|from| {
                !cases.changes(from, are_seen).eq(cases.changes(course, are_seen))
            })
        };
        let changes = |are_seen: bool| -> String {
            cases.changes(course, are_seen).map(|change| cases.change_text(change) + ";").collect()
        };
        if differs(true) || from.is_some_and(|from| bars(from) != bars(course)) {
            self.add_result(&format!("{name} {} {}", bars(course).join(" "), changes(true)));
        }
        // The reducer's notes are no step's, so they go with the last.
        let last = course.said.iter().rfind(|said| !said.rule.starts_with("log."));
        let is_remarked =
            from.is_none_or(|from| from.remarks != course.remarks && from.said == course.said);
        if differs(false) || is_remarked {
            let rule = last.map_or(crate::rule::log_rules::TURNS, |said| said.rule);
            self.add(
                rule,
                course.said.len(),
                &format!("{name} {} {}", changes(false), course.remarks.text()),
            );
        }
    }

    /// The rules that come earlier in play come first.
    pub fn entries(mut self) -> Vec<Entry> {
        self.rules.sort_by_key(|own| own.1);
        let digest = |text: &str| blake3::hash(text.as_bytes()).to_hex()[..DIGITS].to_owned();
        let steps = self.rules.iter().map(|(rule, _, text)| Entry::digest(rule, &digest(text)));
        let results = (!self.results.is_empty()).then(|| Entry {
            mark: Mark::Results,
            rule: "".into(),
            text: format!("the cases end as {}", digest(&self.results)),
        });
        steps.chain(results).collect()
    }
}
