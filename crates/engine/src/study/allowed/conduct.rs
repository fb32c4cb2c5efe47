//! What one rule does in the tests beside it, on both sides of each condition that they reach.

use std::collections::{BTreeSet, VecDeque};

use provost_log::Log;

use super::cases::{Cases, Course, Kind, Start};
use super::digests::Digests;
use super::{made, rows};
use crate::game::Game;
use crate::play::{Cx, Heed, Heeded};
use crate::replay::{Observer, Stage};
use crate::report::Watch;
use crate::rule::RuleId;
use crate::rules::Rule;
use crate::ruleset::Ruleset;
use crate::study::Studied;
use crate::study::trace::{Entry, Mark};

/// For one action. A clause seldom has more conditions than are turned together here.
const MOST_CASES: usize = 40;
const MOST_TURNED: usize = 5;

pub struct Conduct {
    rule: RuleId,
    /// What it allows, in words.
    own: Vec<Entry>,
    digests: Digests,
    /// The questions that have been turned, each with what the rule had allowed.
    tried: BTreeSet<(String, Vec<String>)>,
}

impl Conduct {
    /// It starts with every row that the rule gives a table, in each revision.
    pub fn new(ruleset: &Ruleset, rule: &Rule) -> Conduct {
        let (own, digests, tried) = Default::default();
        let mut conduct = Conduct { rule: rule.id, own, digests, tried };
        for (index, revision) in rule.revisions.iter().enumerate() {
            let under = match rule.revisions.len() {
                1 => String::new(),
                _ => format!("in {}, ", revision.name),
            };
            for row in rows(ruleset.game.vocabulary, &rule.body(ruleset.game, index).cells) {
                conduct.note(Mark::Limit, format!("{under}{row}"));
            }
        }
        conduct
    }

    /// Plays one more log, under each revision of the rule.
    pub fn add(&mut self, log: &Log, ruleset: &Ruleset) {
        let revisions = ruleset.rule(self.rule).into_iter().flat_map(|rule| &rule.revisions);
        let names = revisions
            .map(|revision| revision.name)
            .filter(|&name| ruleset.revision_name(self.rule) != Some(name));
        let revised = |name| {
            let mut other = ruleset.clone();
            other.revise(self.rule, name).is_ok().then_some(other)
        };
        let others: Vec<Ruleset> = names.filter_map(revised).collect();
        for ruleset in [ruleset].into_iter().chain(&others) {
            if (ruleset.game.studies.conduct)(log, ruleset, self).is_err() {
                self.add_unreadable();
            }
        }
    }

    pub fn add_unreadable(&mut self) {
        self.note(Mark::Lacks, "a test can't be read".to_owned());
    }

    pub fn entries(mut self) -> Vec<Entry> {
        self.own.sort_by_key(|entry| entry.mark);
        self.own.extend(self.digests.entries());
        self.own
    }

    fn note(&mut self, mark: Mark, text: String) {
        if !self.has(mark, &text) {
            self.own.push(Entry { mark, rule: self.rule.into(), text });
        }
    }

    fn has(&self, mark: Mark, text: &str) -> bool {
        self.own.iter().any(|entry| entry.mark == mark && entry.text == text)
    }

    /// What the rule was held to or gave in a case, apart from the questions that it asked.
    fn allowed<'c>(&self, course: &'c Course) -> impl Iterator<Item = &'c Heeded> + use<'c> {
        let rule = self.rule;
        course.heeded.iter().filter(move |own| own.rule == rule && own.kind != Heed::Question)
    }

    fn questions(&self, course: &Course) -> Vec<String> {
        let asked =
            course.heeded.iter().filter(|own| (own.rule, own.kind) == (self.rule, Heed::Question));
        asked.map(|own| own.text.clone()).collect()
    }

    fn note_allowed(&mut self, cases: &Cases, course: &Course) {
        for Heeded { kind, text, .. } in self.allowed(course) {
            self.note(if *kind == Heed::Limit { Mark::Limit } else { Mark::Gives }, text.clone());
        }
        let rule = self.rule;
        for said in course.said.iter().filter(|said| (said.rule, said.kind) == (rule, Kind::Step)) {
            let quoted = said.say.quotation(cases.muster);
            if let Some(effect) = quoted.filter(|effect| !self.gives(effect)) {
                self.note(Mark::Gives, effect);
            }
        }
    }

    fn gives(&self, effect: &str) -> bool {
        self.own.iter().any(|entry| entry.mark == Mark::Gives && entry.text.starts_with(effect))
    }

    fn add_action(&mut self, cases: &mut Cases) {
        let logged = cases.as_logged();
        let line = cases.header.line.to_string();
        self.digests.add_case(cases, &line, &logged, None);
        self.note_allowed(cases, &logged);
        // Each is some questions to turn round, and how the action goes with all but the last turned.
        let (mut courses, mut queue) = (Vec::new(), VecDeque::new());
        queue.extend(self.questions(&logged).into_iter().map(|question| (vec![question], 0)));
        courses.push(logged);
        while let Some((turned, from)) = queue.pop_front().filter(|_| courses.len() <= MOST_CASES) {
            let question = &turned[turned.len() - 1];
            // Once a question has mattered, it is worth turning only where the rule allows something new.
            let allowed = self.allowed(&courses[from]).map(|own| own.text.clone()).collect();
            if !self.tried.insert((question.clone(), allowed))
                && turned.len() > 1
                && self.has(Mark::Hinges, question)
            {
                continue;
            }
            cases.run.watched.turned = turned.iter().map(|own| (self.rule, own.clone())).collect();
            let (course, old): (_, &Course) = (cases.as_logged(), &courses[from]);
            let (is_asked, asked) = (self.questions(old), self.questions(&course));
            let differs = (&course.said, &course.changes) != (&old.said, &old.changes)
                || !self.allowed(&course).eq(self.allowed(old));
            if differs {
                self.note(Mark::Hinges, question.clone());
                self.note_allowed(cases, &course);
                let allowed: Vec<&str> = self.allowed(&course).map(|own| &*own.text).collect();
                let text = format!("{line} {}: {}", turned.join(", "), allowed.join(", "));
                self.digests.add(self.rule, 0, &text);
            }
            for next in asked.into_iter().filter(|_| turned.len() < MOST_TURNED) {
                if !turned.contains(&next) && (differs || !is_asked.contains(&next)) {
                    queue.push_back(([&turned[..], &[next]].concat(), courses.len()));
                }
            }
            courses.push(course);
        }
    }
}

#[derive(Default)]
struct Starts(Vec<Start>);

impl Observer for Starts {
    fn start(&mut self) {
        self.0.clear();
    }

    fn played(&mut self, index: usize, cx: &mut Cx, moment: usize) {
        self.0.push(Start::of(index, cx, moment));
    }
}

pub(in crate::study) fn conduct<G: Game>(
    log: &Log,
    ruleset: &Ruleset,
    conduct: &mut Conduct,
) -> Studied<()> {
    let (stage, mut starts) = (Stage::<G>::set(log, ruleset)?, Starts::default());
    for finding in stage.play(&Watch::default(), Some(&mut starts))?.findings {
        let text = format!("{} {} {}", finding.action, Mark::of(finding.kind).word(), finding.rule);
        conduct.digests.add_result(&text);
    }
    for entry in made(&stage.muster) {
        if entry.rule == conduct.rule {
            conduct.note(entry.mark, entry.text);
        }
    }
    let mut evidence = stage.script.evidence.clone();
    for start in starts.0 {
        if !matches!(stage.script.entries[start.index].act, crate::script::Act::State) {
            conduct.add_action(&mut Cases::new(&stage, start, &mut evidence));
        }
    }
    Ok(())
}
