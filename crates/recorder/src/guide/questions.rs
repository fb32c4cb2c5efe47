//! What players are asked, and the ways in which they can answer.

use std::ops::RangeInclusive;

use provost_engine::{self as engine, Due, Enquiry, Key, Roll, Shape, UnitId, Unstated};
use serde::Serialize;

use super::draft::BY_UNIT;
use super::entry::{Answer, Spot};
use super::labels::spelt_out;
use super::slots::Scene;
use super::weapons::Armoury;
use crate::console::rerolls;

const MOST_INCHES: i32 = 48;
const MOST_MODELS: i32 = 23;
/// More wounds than this are told by the models that they cost.
const MOST_WOUNDS: i32 = 29;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Question {
    pub label: String,
    pub note: Option<String>,
    pub input: Input,
    /// How to leave it unanswered, if it may be.
    pub pass: Option<Choice>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind")]
pub enum Input {
    /// One of these. The open ones come first.
    List { choices: Vec<Choice> },
    /// The same, where each is a number.
    Grid { choices: Vec<Choice> },
    /// For [`Answer::Weapons`].
    Weapons { armoury: Armoury },
    /// For [`Answer::Count`], or faces or a total as [`Answer::Values`].
    Dice { pool: Pool },
    /// Any number of them, as [`Answer::Values`].
    Units { spot: Spot, units: Vec<Named> },
    /// One or more, as [`Answer::Words`].
    Friends { slot: usize, units: Vec<Named> },
    /// For [`Answer::Shares`].
    Shares { spot: Spot, units: Vec<Named> },
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Choice {
    pub label: String,
    pub note: Option<String>,
    /// Why it isn't open. It can be chosen all the same.
    pub barred: Option<String>,
    pub answer: Answer,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Named {
    pub name: String,
    pub label: String,
    pub barred: Option<String>,
}

/// Dice that are due.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Pool {
    pub spot: Spot,
    pub dice: i32,
    /// The face that passes; 7 if none does.
    pub score: Option<u8>,
    pub goal: Option<Goal>,
    pub reading: Reading,
    /// How a die's faces are written.
    pub faces: Vec<String>,
    /// The faces of a die of another kind that comes before these; empty if none does.
    pub lead: Vec<String>,
    /// Whether it is the failures that players look for.
    pub is_a_defence: bool,
    /// Which dice may be re-rolled, in words.
    pub rerolls: Option<String>,
    /// Whether the recorder rolls them.
    pub is_seeded: bool,
}

/// What the dice of a check or a charge have to make.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Goal {
    pub number: i32,
    /// Whether lower passes too, and not higher.
    pub is_most: bool,
    /// What the number is, or which dice count.
    pub note: String,
}

/// The least that can be said of a pool for the action to be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Reading {
    Count,
    /// The faces, in any order.
    Tally,
    Faces,
    Total,
}

impl Choice {
    pub(super) fn new(label: impl Into<String>, answer: Answer) -> Choice {
        Choice { label: label.into(), note: None, barred: None, answer }
    }
}

impl Question {
    pub(super) fn new(label: &str, input: Input) -> Question {
        Question { label: label.to_owned(), note: None, input, pass: None }
    }
}

impl Input {
    pub(super) fn grid(numbers: RangeInclusive<i32>, answer: impl Fn(i32) -> Answer) -> Input {
        let choices = numbers.map(|number| Choice::new(number.to_string(), answer(number)));
        Input::Grid { choices: choices.collect() }
    }
}

impl Goal {
    fn of(goal: engine::Goal) -> Goal {
        let (engine::Goal::AtMost(number, note) | engine::Goal::AtLeast(number, note)) = goal;
        Goal { number, is_most: matches!(goal, engine::Goal::AtMost(..)), note: note.to_owned() }
    }
}

impl Pool {
    pub(super) fn of(due: &Due, spot: Spot, is_seeded: bool) -> Pool {
        let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        let (die, lead) = match due.key.shape {
            Shape::Dice(die) => (die, Vec::new()),
            _ => (&engine::D6, owned(&["arrow", "hit"])),
        };
        // Where a die with words on it takes six numbers too, those are for a stand-in.
        let numerals =
            if die.names.is_empty() || die.numerals.len() < 6 { die.numerals.len() } else { 0 };
        let names = die.names.iter().map(|name| name.0.to_owned());
        let reading = match due.reading {
            // One tap gives a lone die's face as well as whether it passed.
            _ if due.dice == 1 || !lead.is_empty() => Reading::Faces,
            engine::Reading::Count => Reading::Count,
            engine::Reading::Tally => Reading::Tally,
            engine::Reading::Faces => Reading::Faces,
            engine::Reading::Total => Reading::Total,
        };
        Pool {
            spot,
            dice: due.dice,
            score: due.score,
            goal: due.goal.map(Goal::of),
            reading,
            faces: names.chain((1..=numerals).map(|face| face.to_string())).collect(),
            lead,
            is_a_defence: due.key.roll == Roll::Defence,
            rerolls: due
                .rerolls
                .map(|(most, reroll)| super::labels::capitalised(&rerolls(most, reroll))),
            is_seeded,
        }
    }
}

/// The game's words for its details.
#[derive(Clone, Copy)]
pub(super) struct Wording(pub &'static [Enquiry]);

impl Wording {
    fn of(self, key: &str) -> Option<&'static Enquiry> {
        self.0.iter().find(|enquiry| enquiry.key.name == key)
    }

    /// "Saves (breaching)".
    pub fn label(self, heading: &str, scene: &Scene) -> String {
        let (key, rest) = heading.split_once(' ').unwrap_or((heading, ""));
        let label = self.of(key).map_or_else(|| spelt_out(key), |enquiry| enquiry.label.to_owned());
        if rest.is_empty() { label } else { format!("{label} ({})", scene.labels.prose(rest)) }
    }

    /// `None` for a fact that only the notation can give, such as a position.
    pub fn fact(
        self,
        key: &Key,
        mut spot: Spot,
        scene: &Scene,
        about: &[UnitId],
    ) -> Option<Question> {
        let (label, enquiry) = (self.label(&spot.heading, scene), self.of(key.name));
        // A fact that is given for one unit is likeliest to be about that unit's side.
        let subject = spot.heading.split_once(' ').and_then(|(_, name)| scene.unit_named(name));
        let about = if subject.is_some() { subject.as_slice() } else { about };
        let value = |text: String| Answer::Values { spot: spot.clone(), values: vec![text] };
        let list = |words: Vec<String>| {
            let choice = |word: String| Choice::new(spelt_out(&word), value(word));
            Input::List { choices: words.into_iter().map(choice).collect() }
        };
        let input = match key.shape {
            Shape::YesNo => list(vec!["yes".to_owned(), "no".to_owned()]),
            Shape::Choice(words) => {
                let words = words.iter().take(enquiry.map_or(usize::MAX, |enquiry| enquiry.words));
                list(words.map(|&word| word.to_owned()).collect())
            }
            Shape::Target => {
                let (Unstated::OneOf(scores) | Unstated::Forked(scores)) = key.unstated else {
                    return None;
                };
                let scores = scores.iter().map(|score| format!("{score}+"));
                list(["none".to_owned()].into_iter().chain(scores).collect())
            }
            Shape::Length => Input::grid(1..=MOST_INCHES, |inches| value(inches.to_string())),
            Shape::Numbers if enquiry.is_some_and(|enquiry| enquiry.is_by_unit) => {
                spot.heading.push_str(BY_UNIT);
                Input::Shares { spot: spot.clone(), units: scene.named(about) }
            }
            Shape::Numbers => Input::grid(0..=MOST_MODELS, |number| value(number.to_string())),
            Shape::Units => Input::Units { spot: spot.clone(), units: scene.named(about) },
            Shape::Shares => Input::Shares { spot: spot.clone(), units: scene.named(about) },
            _ => return None,
        };
        let note = matches!(key.shape, Shape::Length).then(|| "In inches, rounded up".to_owned());
        Some(Question {
            label,
            note,
            input,
            pass: Some(Choice::new("Skip", Answer::Pass { spot })),
        })
    }
}

impl Scene<'_> {
    /// The units on the table, starting with the side of the last that an action names.
    fn named(&self, about: &[UnitId]) -> Vec<Named> {
        let (muster, mut units) = (self.table.muster(), self.units_present());
        let last = about.last().copied();
        let side = last.map(|unit| muster[unit].player);
        units.sort_by_key(|&unit| (Some(muster[unit].player) != side, Some(unit) != last));
        let named = |unit: UnitId| {
            let name = muster[unit].name.clone();
            Named { label: self.labels.prose(&name), name, barred: None }
        };
        units.into_iter().map(named).collect()
    }

    /// The ways to say what came of an action, with or without its dice.
    pub fn results(&mut self, offer: usize, units: &[UnitId]) -> Vec<Question> {
        let (Some(&unit), Some(&target)) = (units.first(), units.last()) else { return Vec::new() };
        let (listing, own) = (self.listings[offer], self.table.results(offer, target));
        let (muster, state) = (self.table.muster(), &self.view.units[target.index()]);
        let (name, mut all) = (&muster[target].name, Vec::new());
        let losses = |label, word: &str, most: i32| {
            let claim = |number| Answer::Claims { claims: format!("{name} {word} {number}") };
            Question::new(label, Input::grid(0..=most, claim))
        };
        if listing.causes_losses && state.wounds.len() > 1 {
            all.push(losses("Models lost", "lost", *state.strength.models.end()));
        }
        if listing.causes_losses && (all.is_empty() || state.wounds.iter().any(|model| model.1 > 1))
        {
            all.push(losses("Wounds lost", "took", MOST_WOUNDS.min(*state.strength.wounds.end())));
        }
        let filled =
            |text: &str| text.replace("{unit}", &muster[unit].name).replace("{target}", name);
        let listed =
            listing.results.iter().map(|&(label, claims)| (label.to_owned(), filled(claims)));
        let sayings = listed.chain(own.into_iter().map(|saying| (saying.label, saying.claims)));
        let choices: Vec<Choice> =
            sayings.map(|(label, claims)| Choice::new(label, Answer::Claims { claims })).collect();
        all.extend((!choices.is_empty()).then(|| Question::new("Result", Input::List { choices })));
        all
    }
}
