//! What an action lacks, put as questions.

use provost_engine::{Prompt, Timing};

use super::draft::{Draft, texts};
use super::entry::{Answer, Entry, Spot};
use super::questions::{Choice, Input, Pool, Question, Wording};
use super::slots::Scene;
use super::step::Given;

pub(super) struct Asker<'a> {
    pub entry: &'a Entry,
    pub draft: &'a Draft,
    pub prompt: &'a Prompt,
    pub wording: Wording,
}

impl Asker<'_> {
    /// The facts to ask for now, and those that can be given.
    pub fn facts(&self, scene: &Scene, given: &[Given]) -> (Vec<Question>, Vec<Question>) {
        let Prompt { unsaid, due, section, units, .. } = self.prompt;
        let listing = self.draft.offer.map(|offer| scene.listings[offer]);
        let listed = listing.into_iter().flat_map(|listing| {
            let asked = listing.asks.iter().map(|&key| (key, true));
            asked.chain(listing.mentions.iter().map(|&key| (key, false)))
        });
        let listed = listed
            .filter(|(key, _)| {
                given.iter().all(|given| given.label != self.wording.label(key.name, scene))
            })
            .map(|(key, is_needed)| {
                (key, Spot { heading: key.name.to_owned(), section: 0 }, is_needed)
            });
        let looked_for = unsaid.iter().filter_map(|fact| {
            let own = if fact.section == usize::MAX { *section } else { fact.section };
            let spot = Spot { heading: fact.heading.clone(), section: own };
            due.as_ref().is_none_or(|due| own <= due.section).then_some((
                fact.key,
                spot,
                fact.is_needed,
            ))
        });
        let mut all: Vec<_> = listed.chain(looked_for).collect();
        all.sort_by_key(|fact| !fact.2);
        let (mut needed, mut optional, mut seen) = (Vec::new(), Vec::new(), Vec::new());
        for (key, spot, is_needed) in all {
            if seen.contains(&spot.heading) {
                continue;
            }
            seen.push(spot.heading.clone());
            let Some(question) = self.wording.fact(key, spot, scene, units) else { continue };
            let Some(Choice { answer: Answer::Pass { spot }, .. }) = &question.pass else {
                continue;
            };
            match self.entry.answers.iter().any(|answer| answer.is_for(spot)) {
                false if is_needed => needed.push(question),
                true if !self.entry.passes_over(spot) => {}
                _ => optional.push(Question { pass: None, ..question }),
            }
        }
        (needed, optional)
    }

    pub fn dice(&self, scene: &Scene, is_seeded: bool) -> Option<Question> {
        let (due, last) = (self.prompt.due.as_ref()?, self.draft.heads.len() - 1);
        let spot = Spot { heading: due.heading.clone(), section: due.section.min(last) };
        if self.entry.passes_over(&spot) {
            return None;
        }
        let is_split = self.draft.offer.is_some()
            && self.prompt.verb.is_some_and(|verb| verb.timing == Timing::Split);
        let label = if is_split { "Volleys or reactions first" } else { "Skip the dice" };
        let pass = (is_split || !is_seeded)
            .then(|| Choice::new(label, Answer::Pass { spot: spot.clone() }));
        Some(Question {
            label: self.wording.label(&due.heading, scene),
            note: self.draft.weapons.get(due.section).filter(|label| !label.is_empty()).cloned(),
            input: Input::Dice { pool: Pool::of(due, spot, is_seeded) },
            pass,
        })
    }

    /// The rules that a unit in the action could bring in.
    pub fn rules(&self, scene: &mut Scene) -> Option<Question> {
        if self.draft.offer.is_none()
            || self.entry.logged.is_some()
            || self.prompt.objection.is_some()
        {
            return None;
        }
        let (lines, mut choices) = (texts(&self.draft.unlogged(self.entry)), Vec::new());
        for rule in scene.table.muster().usable_rules() {
            for &unit in &self.prompt.units {
                let heading = format!("using {}", scene.table.muster()[unit].name);
                let line = format!("{heading}: {rule}");
                if lines.contains(&line)
                    || scene.try_lines(&[&lines[..], &[line]].concat()).is_some()
                {
                    continue;
                }
                let answer = Answer::Values {
                    spot: Spot { heading, section: 0 },
                    values: vec![rule.clone()],
                };
                let note = Some(scene.labels.unit(unit).to_owned());
                choices.push(Choice { note, ..Choice::new(&rule, answer) });
            }
        }
        (!choices.is_empty()).then(|| Question::new("Use a rule", Input::List { choices }))
    }
}
