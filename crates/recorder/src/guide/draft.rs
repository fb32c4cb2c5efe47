//! An entry as lines of the notation.

use provost_audit::Diagnostic;
use provost_engine::{Param, Side, UnitId};

use super::entry::{Answer, Entry, Group, Share, Spot, Start};
use super::questions::{Choice, Input, Named, Question};
use super::slots::{Attempt, Pick, Scene, Slot};

/// What an entry comes to so far.
#[derive(Default)]
pub(super) struct Draft {
    pub title: String,
    /// The action's line, and then one for each section. Empty while it names too few units.
    pub heads: Vec<String>,
    /// The label of each section's weapon, from section 0.
    pub weapons: Vec<String>,
    /// What the action's own line still lacks.
    pub question: Option<Question>,
    /// What it may gain.
    pub extras: Vec<Question>,
    pub offer: Option<usize>,
}

impl Draft {
    /// The lines that aren't in the log yet, each with its section.
    pub fn unlogged(&self, entry: &Entry) -> Vec<(usize, String)> {
        let (open, logged) = entry.logged.map_or((0, 0), |logged| (logged.section, logged.answers));
        let first = entry.logged.map_or(0, |logged| logged.section + 1);
        let mut lines: Vec<_> = self.heads.iter().cloned().enumerate().skip(first).collect();
        let last = self.heads.len().saturating_sub(1);
        for answer in entry.answers.iter().skip(logged) {
            let (section, texts) = details(answer);
            lines.extend(texts.into_iter().map(|text| (section.min(last).max(open), text)));
        }
        lines.sort_by_key(|line| line.0);
        lines
    }
}

fn details(answer: &Answer) -> (usize, Vec<String>) {
    let one = |spot: &Spot, values: &str| {
        let values = if values.is_empty() { "none" } else { values };
        (spot.section, vec![format!("{}: {values}", spot.heading)])
    };
    match answer {
        Answer::Values { spot, values } => one(spot, &values.join(" ")),
        Answer::Count { spot, passed, of } => one(spot, &format!("{passed} of {of}")),
        Answer::Shares { spot, shares } => match spot.heading.strip_suffix(BY_UNIT) {
            Some(key) => {
                let line = |Share { name, number }: &Share| format!("{key} {name}: {number}");
                (spot.section, shares.iter().map(line).collect())
            }
            None => {
                let words = |Share { name, number }: &Share| format!("{name} {number}");
                one(spot, &shares.iter().map(words).collect::<Vec<_>>().join(", "))
            }
        },
        Answer::Claims { claims } => (usize::MAX, vec![format!("=> {claims}")]),
        _ => (0, Vec::new()),
    }
}

/// Ends the heading of a detail that has a line for each unit.
pub(super) const BY_UNIT: &str = " UNIT";

impl Scene<'_> {
    pub fn draft(&mut self, entry: &Entry) -> Result<Draft, Box<Diagnostic>> {
        let Start::Offer { label, unit } = &entry.start else {
            let lines = entry.start.lines();
            let title = self.labels.sentence(lines.first().map_or("", String::as_str));
            // Any lines under it stay with it, as if they were one.
            return Ok(Draft { title, heads: vec![lines.join("\n")], ..Draft::default() });
        };
        let offer = self.listings.iter().position(|listing| listing.label == label);
        let actor = unit.as_deref().and_then(|name| self.unit_named(name));
        let attempt = offer.and_then(|offer| self.attempt(offer, actor));
        let attempt =
            attempt.ok_or_else(|| Diagnostic::new(format!("this game has no `{label}`")))?;
        let mut draft = Draft { offer, ..Draft::default() };
        let mut picks = Vec::new();
        self.fill(&attempt, entry, &mut picks, &mut draft);
        draft.title = self.title(&attempt, &picks);
        Ok(draft)
    }

    fn fill(&mut self, attempt: &Attempt, entry: &Entry, picks: &mut Vec<Pick>, draft: &mut Draft) {
        for (at, &slot) in attempt.slots.iter().enumerate() {
            let pick = match slot {
                Slot::Param(Param::With(with)) if with.counted => {
                    return self.arm(attempt, entry, picks, draft);
                }
                Slot::Param(Param::Inches) => inches(attempt, entry, draft),
                _ => self
                    .pick(attempt, entry, picks, at)
                    .map_err(|asked| draft.question = Some(*asked))
                    .ok(),
            };
            let Some(pick) = pick else { return };
            picks.push(pick);
        }
        draft.heads = vec![attempt.line(picks)];
    }

    /// What was answered for a slot, or the only thing that could be. Otherwise it is asked.
    fn pick(
        &mut self,
        attempt: &Attempt,
        entry: &Entry,
        before: &[Pick],
        at: usize,
    ) -> Result<Pick, Box<Question>> {
        let mut all = self.picks(attempt, before);
        let answered = entry.answers.iter().rev().find_map(|answer| match answer {
            Answer::Words { slot, words } if *slot == at && !words.is_empty() => Some(words),
            _ => None,
        });
        if let Some(words) = answered {
            let first = all.into_iter().find(|pick| pick.text == words[0]).unwrap_or_default();
            return Ok(Pick { text: words.join(" and "), ..first });
        }
        if all.len() == 1 {
            return Ok(all.remove(0));
        }
        let mut judged = self.judged(attempt, before);
        judged.sort_by_key(|(_, barred)| barred.is_some());
        if let [(only, None), (_, Some(_)), ..] = &judged[..] {
            return Ok(only.clone());
        }
        Err(Box::new(self.which(attempt.slots[at], at, before.is_empty(), judged)))
    }

    fn which(
        &self,
        slot: Slot,
        at: usize,
        is_first: bool,
        judged: Vec<(Pick, Option<String>)>,
    ) -> Question {
        let label = match slot {
            Slot::Param(Param::Units(Side::Friend, _)) => {
                let named = |(pick, barred): (Pick, _)| Named {
                    name: pick.text,
                    label: pick.label,
                    barred,
                };
                let units = judged.into_iter().map(named).collect();
                return Question::new("With whom?", Input::Friends { slot: at, units });
            }
            Slot::Param(Param::Weapon | Param::With(_)) => "Which weapon?",
            Slot::Param(Param::Rule(_)) => "Which rule?",
            Slot::Param(Param::Player(_)) => "Which player?",
            Slot::Param(Param::Number | Param::Choice(_) | Param::ChoiceOrFirst(_)) => "Which?",
            Slot::Param(Param::Unit(Side::Friend, _)) => "Which unit?",
            _ if is_first && !matches!(slot, Slot::Param(Param::Text(_))) => "Who?",
            _ => "Target",
        };
        let choice = |(pick, barred): (Pick, _)| Choice {
            note: pick.unit.map(|unit| self.summary(unit)),
            answer: Answer::Words { slot: at, words: vec![pick.text] },
            label: pick.label,
            barred,
        };
        Question::new(label, Input::List { choices: judged.into_iter().map(choice).collect() })
    }

    /// Fills the last slot, which takes any number of weapons.
    fn arm(&mut self, attempt: &Attempt, entry: &Entry, picks: &[Pick], draft: &mut Draft) {
        let mut groups = entry.answers.iter().rev().find_map(|answer| match answer {
            Answer::Weapons { groups } => Some(groups.clone()),
            _ => None,
        });
        let mut known = self.picks(attempt, picks);
        if groups.is_none() || !entry.has_details() {
            let armoury = self.armoury(attempt, picks);
            let open: Vec<_> =
                armoury.weapons.iter().filter(|weapon| weapon.barred.is_none()).collect();
            if let [only] = open[..] {
                groups.get_or_insert_with(|| vec![Group { name: only.name.clone(), count: None }]);
            }
            let question = Question::new("Weapons", Input::Weapons { armoury });
            match &groups {
                None if !entry.has_claims() => draft.question = Some(question),
                Some(_) if !entry.has_details() => draft.extras.push(question),
                _ => {}
            }
        }
        let groups = groups.unwrap_or_default();
        known.retain(|pick| !pick.text.is_empty());
        let label = |group: &Group| {
            let pick =
                known.iter().find(|pick| pick.text.strip_prefix("with ") == Some(&group.name));
            pick.map_or_else(String::new, |pick| pick.label.clone())
        };
        let unsectioned = (groups.len() > 1).then(String::new);
        draft.weapons = unsectioned.into_iter().chain(groups.iter().map(label)).collect();
        draft.heads = attempt.armed(picks, &groups);
    }

    /// "Tactical Squad: Shoot → Terminators".
    fn title(&self, attempt: &Attempt, picks: &[Pick]) -> String {
        let actor = attempt.actor.map(|unit| format!("{}: ", self.owner(attempt, unit)));
        let target =
            picks.iter().filter_map(|pick| pick.unit).find(|&unit| Some(unit) != attempt.actor);
        let target = target.map(|unit| format!(" → {}", self.labels.unit(unit)));
        [actor, Some(attempt.listing.label.to_owned()), target].into_iter().flatten().collect()
    }

    /// The unit that makes an action, or its player if the verb is a player's.
    pub fn owner(&self, attempt: &Attempt, unit: UnitId) -> &str {
        match attempt.verb.params.first() {
            Some(Param::Player(_)) => self.labels.player(self.table.muster()[unit].player),
            _ => self.labels.unit(unit),
        }
    }
}

/// `None` if they have to be given and haven't been.
fn inches(attempt: &Attempt, entry: &Entry, draft: &mut Draft) -> Option<Pick> {
    let given = entry.answers.iter().rev().find_map(|answer| match answer {
        Answer::Inches { inches } => Some(inches.to_string()),
        _ => None,
    });
    let question =
        || Question::new("Inches", Input::grid(1..=30, |inches| Answer::Inches { inches }));
    match given {
        None if attempt.listing.is_measured => {
            draft.question = Some(question());
            return None;
        }
        None if entry.logged.is_none() => draft.extras.push(question()),
        _ => {}
    }
    Some(Pick { text: given.unwrap_or_default(), ..Pick::default() })
}

pub(super) fn texts(lines: &[(usize, String)]) -> Vec<String> {
    lines.iter().flat_map(|line| line.1.lines()).map(str::to_owned).collect()
}
