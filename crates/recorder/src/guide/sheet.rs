//! All that there is to know of one unit, and all that it could do.

use provost_audit::Diagnostic;
use provost_engine::Prominence;
use provost_engine::{Changed, Profile, UnitId};
use serde::Serialize;

use super::labels::{self, capitalised};
use super::next::{Offer, Unit};
use super::slots::{Scene, is_of_a_unit};
use crate::Recorder;

/// A longer row of numbers than this is cut short.
const MOST_NUMBERS: i32 = 60;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sheet {
    /// With every offer, the open ones first.
    pub unit: Unit,
    /// What its strength is counted in: "Models left" or "Wounds left".
    pub counted: String,
    /// To set the table by agreement: its strength, its statuses, and whom it is with.
    pub strengths: Vec<Offer>,
    pub statuses: Vec<Offer>,
    pub states: Vec<Offer>,
    pub rules: Vec<String>,
    pub cards: Vec<Card>,
}

/// A model's profile, or a weapon's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Card {
    pub label: String,
    pub stats: Vec<(String, String)>,
    pub rules: Vec<String>,
}

impl Recorder<'_> {
    pub fn sheet(&self, name: &str) -> Result<Sheet, Box<Diagnostic>> {
        let sheet = self.scene(None, |scene| Some(scene.sheet(scene.unit_named(name)?)))?;
        sheet.ok_or_else(|| Diagnostic::new(format!("there is no unit `{name}`")).into())
    }
}

impl Scene<'_> {
    fn sheet(&mut self, id: UnitId) -> Sheet {
        let unit = Unit { offers: self.offers(id), ..self.unit(id) };
        let state = |label: String, claims: &str| Offer::typed(label, format!("state {claims}"));
        let (name, wounds) = (&unit.name, &self.view.units[id.index()].wounds);
        let (counted, word, most) = match wounds[..] {
            [(_, full)] => ("Wounds left", "wounds", full),
            _ => ("Models left", "left", wounds.len() as i32),
        };
        let left = |number: i32| state(number.to_string(), &format!("{name} {word} {number}"));
        let status = |(status, holds): (&str, bool)| {
            let words = format!("{}{status}", if holds { "not " } else { "" });
            state(capitalised(&words), &format!("{name} {words}"))
        };
        let (states, muster) = (self.table.states(id), self.table.muster());
        Sheet {
            counted: counted.to_owned(),
            strengths: (0..=most.min(MOST_NUMBERS)).map(left).collect(),
            statuses: self.table.statuses(id).into_iter().map(status).collect(),
            states: states
                .iter()
                .map(|saying| state(self.labels.sentence(&saying.label), &saying.claims))
                .collect(),
            rules: muster.printed_rules(&muster[id].rules).into_iter().map(str::to_owned).collect(),
            cards: self.cards(id),
            unit,
        }
    }

    fn offers(&mut self, unit: UnitId) -> Vec<Offer> {
        let mut all = Vec::new();
        for offer in 0..self.listings.len() {
            let attempt =
                self.attempt(offer, Some(unit)).filter(|attempt| is_of_a_unit(attempt.verb));
            let Some(attempt) = attempt else { continue };
            let objection = self.objection(&attempt, &mut Vec::new());
            let barred = objection.map(|objection| self.reason(&objection)).or_else(|| {
                (!self.table.is_worth_trying(offer, unit))
                    .then(|| "Nothing calls for it now".to_owned())
            });
            let rank = (barred.is_some(), attempt.listing.prominence != Prominence::Usual);
            all.push((rank, self.offer(&attempt, barred)));
        }
        all.sort_by_key(|ranked| ranked.0);
        all.into_iter().map(|ranked| ranked.1).collect()
    }

    fn cards(&self, id: UnitId) -> Vec<Card> {
        let muster = self.table.muster();
        let card = |label: String, profile: &Profile, of: Changed| Card {
            label,
            stats: self.stats(profile, of),
            rules: muster.printed_rules(&profile.rules).into_iter().map(str::to_owned).collect(),
        };
        let player = &muster[muster[id].player].name;
        let models = muster[id].groups.iter().map(|group| &muster[group.kind]);
        let models = models
            .map(|model| card(labels::printed(&model.printed, player), model, Changed::Model));
        let weapons = self.weapons_of(id).into_iter().map(|(weapon, _)| {
            card(labels::weapon(muster, id, weapon), &muster[weapon].profile, Changed::Weapon)
        });
        let mut cards: Vec<Card> = models.chain(weapons).collect();
        cards.dedup();
        cards
    }
}
