//! An action's odds, to be drawn as bars.

use std::collections::BTreeMap;

use provost_audit::Forecast;
use provost_recorder::guide::Labels;
use provost_report::count;
use serde::Serialize;

/// Rarer outcomes than this aren't worth a row.
const LEAST_CHANCE: f64 = 0.005;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Odds {
    /// The target's mean losses, if it can have any.
    pub mean: Option<String>,
    /// Each outcome, and its chance from 0 to 1.
    pub rows: Vec<(String, f64)>,
    pub notes: Vec<String>,
}

impl Odds {
    pub fn of(forecast: &Forecast, labels: &Labels) -> Odds {
        let odds = &forecast.distribution;
        // A lone model's wounds say more than whether it falls.
        let by_models =
            odds.losses.keys().any(|&(took, lost)| lost > 1 || took == lost && lost > 0);
        let (noun, mean) =
            if by_models { ("model", &odds.mean_lost) } else { ("wound", &odds.mean_took) };
        let mut losses: BTreeMap<i32, f64> = BTreeMap::new();
        for (&(took, lost), chance) in odds.losses.iter().filter(|_| mean.value > 0.0) {
            *losses.entry(if by_models { lost } else { took }).or_default() += chance.value;
        }
        let losses = losses.into_iter().map(|(number, chance)| {
            (format!("{} lost", count(number.max(0) as usize, noun)), chance)
        });
        let changes = odds.changes.iter().map(|(text, chance)| (labels.prose(text), chance.value));
        let sampled = odds.samples.map(|samples| format!("Estimated from {samples} rolls"));
        Odds {
            mean: (mean.value > 0.0).then(|| format!("{:.1} {noun}s lost, on average", mean.value)),
            rows: losses.chain(changes).filter(|row| row.1 >= LEAST_CHANCE).collect(),
            notes: odds.assumes.iter().map(|text| labels.prose(text)).chain(sampled).collect(),
        }
    }
}
